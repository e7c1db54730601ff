/* Bounds on one water over a rectangle, found without summing its waves. */
#ifndef SW_KERNEL_WATER_ENVELOPE_H
#define SW_KERNEL_WATER_ENVELOPE_H

#include "kernel/water/store.h"

typedef struct sw_envelope {
    sw_range levels;
    double level_slope;
    sw_sea_sums sums;
    double per_depth;
    double gain, gain_slope; /* of its storms */
    double bound;            /* on its waves, storms included */
    bool may_flood;          /* it has a tide, or has been moved, so it may raise a river's mouth */
} sw_envelope;

/* For a basin with a path, of the segments from `first` to `last`. */
sw_envelope sw_envelope_of(const sw_water *water, sw_time time, const sw_basin *basin,
                           uint32_t first, uint32_t last, const sw_rect *rect);

#endif

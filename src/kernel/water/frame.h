/* The forward displacement, laid open for code that repeats it, such as a shader.
 *
 * For the point that rests at u, in one water alone:
 *
 *   (shift, lift) = sw_waves_displace(frame.mix, sw_spot_at(u))        see waves_displace.c
 *   p    = u + shift                                                   in double
 *   spot = sw_spot_at(u), with the shift added to its offset           in float
 *   gain = sw_shore_gain(sw_storm_gain(frame.discs, spot),             see gain.h
 *                        (float)(level - bed), frame.per_depth)        level and bed at p
 *   y    = level + (float)(gain.lift * lift)                           in double */
#ifndef SW_KERNEL_WATER_FRAME_H
#define SW_KERNEL_WATER_FRAME_H

#include "kernel/water/gain.h"

/* What is the same all over one water at one time. */
typedef struct sw_water_frame {
    double level; /* with the tide; of a river, at its first point */
    double rise;  /* of the level above the definition's */
    sw_mix mix;   /* sw_block_phase gives each block's phases at this time */
    float per_depth;
    uint32_t disc_count;
    sw_disc discs[SW_MAX_STORMS_AT_ONCE];
} sw_water_frame;

/* False if that is no ocean, lake, pool or river, or is absent at that time. */
bool sw_water_frame_at(const sw_water *water, sw_time time, sw_water_id id, sw_water_frame *frame);

#endif

/* The oriented box around a body, and how far the body may move before the step after next. */
#ifndef SW_SIM_ISLANDS_BOX_H
#define SW_SIM_ISLANDS_BOX_H

#include "kernel/vec.h"
#include "sim/store/bodies.h"

/* Bodies are paired within this many metres, or within two ticks' travel. */
#define SW_CONTACT_MARGIN 0.04
#define SW_LOOKAHEAD_TICKS 2.0

typedef struct sw_box {
    sw_v3 center;
    sw_v3 axes[3];
    double half[3];
    sw_v3 travel; /* of its centre of mass, over the lookahead */
    double swing; /* the most that turning moves any point of it, likewise */
} sw_box;

/* For a body that the kernel has moved. */
sw_box sw_box_of(const sw_bodies *bodies, uint32_t slot, double tick_rate);

/* Half the box's width along a unit vector. */
double sw_box_extent(const sw_box *box, sw_v3 direction);

/* False only if the boxes stay apart. */
bool sw_boxes_may_meet(const sw_box *a, const sw_box *b);

/* How far the second box now lies beyond the first one's faces; negative if they overlap. */
double sw_boxes_gap(const sw_box *a, const sw_box *b);

#endif

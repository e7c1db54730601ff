/* Where water comes to rest in an interior's box, at any tilt. */
#ifndef SW_KERNEL_BODY_FLOOD_LEVEL_H
#define SW_KERNEL_BODY_FLOOD_LEVEL_H

#include "kernel/body/traits.h"
#include "kernel/vec.h"

/* Heights are along `up`, from the model's origin. */
typedef struct sw_level {
    double height;       /* of the surface */
    double surface_area; /* 0 where the water lies in an edge or a corner */
    double bottom, top;  /* the heights of the box's lowest and highest points */
    sw_v3 centroid;      /* of the water, in the model's frame */
} sw_level;

/* `up` is a unit vector in the model's frame, and `fill` the fraction of the box that is wet. */
sw_level sw_interior_level(const sw_interior *box, sw_v3 up, double fill);

#endif

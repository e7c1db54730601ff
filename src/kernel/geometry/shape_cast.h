/* A sphere, a capsule or a box that moves in a straight line, or stands still, against one model or
 * the terrain. Everything is in the frame of that model. */
#ifndef SW_KERNEL_GEOMETRY_SHAPE_CAST_H
#define SW_KERNEL_GEOMETRY_SHAPE_CAST_H

#include "kernel/body/model.h"
#include "kernel/geometry/solid.h"
#include "kernel/water/relief.h"

typedef struct sw_shape_cast {
    sw_solid shape;  /* where it starts; its core is a box */
    sw_v3 direction; /* of unit length, unless `length` is 0 */
    double length;
} sw_shape_cast;

/* The first touch. Of those at the start, it is the one nearest to the shape's core. */
typedef struct sw_shape_hit {
    double travel; /* infinite for none */
    double gap;    /* from the core to `point`; 0 where the core itself is in the solid */
    sw_v3 point;   /* of what was touched */
    sw_v3 normal;  /* from there to the core; zero where the two meet */
} sw_shape_hit;

/* A model has the surface that rays meet, and is solid where sw_model_holds says so. */
sw_shape_hit sw_shape_cast_model(const sw_shape_cast *cast, const sw_model *model);

/* The ground is met from either side, as a cave may lie under it. */
sw_shape_hit sw_shape_cast_terrain(const sw_shape_cast *cast, const sw_relief *relief);

#endif

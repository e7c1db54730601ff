/* The manifold between two convex shapes, from a rough answer to "which way do they lie apart?".
 * Every separation here is measured on our own faces, in double precision, along some axis. So it
 * never exceeds the true distance, however poor the rough answer was. */
#ifndef SW_KERNEL_GEOMETRY_COLLIDE_H
#define SW_KERNEL_GEOMETRY_COLLIDE_H

#include "kernel/geometry/manifold.h"

/* The axis along which two shapes last lay apart: a face's normal, or else a fixed direction. */
typedef struct sw_axis_hint {
    float normal[3];
    float separation;
    uint16_t face; /* or SW_NO_FACE */
    uint16_t side; /* the shape that has that face: 0 or 1 */
} sw_axis_hint;

typedef struct sw_convex_pair {
    sw_placed shapes[2];
    double reach; /* points with a wider gap are left out */
    sw_v3 travel; /* of the first shape, as the second sees it, while the manifold is in use */
} sw_convex_pair;

typedef struct sw_collision {
    sw_manifold manifold; /* its normal is set even if it has no points */
    double separation;    /* along that normal */
    sw_axis_hint hint;
} sw_collision;

/* Succeeds where no closest-point query is needed: both shapes are round, or `hint`, which may be
 * NULL, still proves that they lie apart or shows faces that lie flat together. */
bool sw_collide_known(const sw_convex_pair *pair, const sw_axis_hint *hint, sw_collision *found);

/* From a closest-point query: its axis, either way round, and a point between the shapes. */
void sw_collide_along(const sw_convex_pair *pair, sw_v3 direction, sw_v3 witness,
                      sw_collision *found);

/* gjk.c: such a query, for two shapes that are each shrunk by their inset. False if they overlap.
 */
bool sw_gjk_shapes(const sw_placed shapes[2], sw_v3 *axis, sw_v3 *nearest);

#endif

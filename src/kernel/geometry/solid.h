/* Convex solids that need no preparation, and the gap between two of them. */
#ifndef SW_KERNEL_GEOMETRY_SOLID_H
#define SW_KERNEL_GEOMETRY_SOLID_H

#include "kernel/body/geometry.h"
#include "kernel/geometry/frame.h"

typedef enum sw_core_kind {
    SW_CORE_BOX,      /* `half`; with sides of 0, a segment or a point */
    SW_CORE_CYLINDER, /* along y: `half.x` is its radius, and `half.y` half its height */
    SW_CORE_HULL,     /* around the vertices of `hull` */
    SW_CORE_TRIANGLE  /* `corners`, which `transform` does not move */
} sw_core_kind;

/* All that lies within `radius` of a core. */
typedef struct sw_solid {
    sw_core_kind kind;
    sw_transform transform;
    sw_v3 half;
    const sw_trimesh *hull;
    const sw_v3 *corners;
    double radius;
} sw_solid;

sw_solid sw_solid_of_collider(const sw_collider *collider);

/* The point of its core that lies furthest in a direction. */
sw_v3 sw_solid_support(const sw_solid *solid, sw_v3 direction);

/* gjk.c: the distance between two cores, and the second's nearest point. `axis` is the unit vector
 * from there to the first. Cores that overlap give 0, a point of both and a zero axis. */
double sw_gjk_solids(const sw_solid *first, const sw_solid *second, sw_v3 *axis, sw_v3 *nearest);

#endif

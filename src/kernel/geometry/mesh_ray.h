/* Rays against triangles. A ray has no end, and its distances are in lengths of its direction. */
#ifndef SW_KERNEL_GEOMETRY_MESH_RAY_H
#define SW_KERNEL_GEOMETRY_MESH_RAY_H

#include "kernel/geometry/collision_mesh.h"
#include "kernel/vec.h"

/* The distance to a triangle, from either side; infinite for a miss. No ray slips between two
 * triangles that share an edge. */
double sw_ray_triangle(sw_v3 origin, sw_v3 direction, const sw_v3 corners[3]);

/* The distance to the nearest triangle; infinite for a miss. `normal` is that triangle's, of any
 * length and to either side. */
double sw_ray_mesh(const sw_collision_mesh *mesh, sw_v3 origin, sw_v3 direction, sw_v3 *normal);

/* How many triangles the ray passes through. */
uint32_t sw_ray_mesh_crossings(const sw_collision_mesh *mesh, sw_v3 origin, sw_v3 direction);

#endif

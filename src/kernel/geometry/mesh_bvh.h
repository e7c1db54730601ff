/* Building a collision mesh's bounding volume hierarchy. */
#ifndef SW_KERNEL_GEOMETRY_MESH_BVH_H
#define SW_KERNEL_GEOMETRY_MESH_BVH_H

#include "kernel/geometry/collision_mesh.h"

/* Fills the nodes of a mesh that has a triangle or more, and puts its triangles in the order of
 * the leaves. False if memory ran out. */
bool sw_mesh_bvh_build(sw_collision_mesh *mesh);

#endif

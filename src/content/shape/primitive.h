/* Meshes for boxes, spheres, capsules and cylinders. */
#ifndef SW_CONTENT_SHAPE_PRIMITIVE_H
#define SW_CONTENT_SHAPE_PRIMITIVE_H

#include "content/shape/mesh.h"

/* Fills an empty mesh with any collider, in the model's frame. The mesh of a curved one has its
 * exact volume, so its vertices lie slightly outside it. */
sw_status sw_collider_mesh(const sw_collider *collider, sw_mesh *mesh, sw_error *error);

#endif

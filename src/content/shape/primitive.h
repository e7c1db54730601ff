/* Meshes for boxes, spheres, capsules and cylinders. */
#ifndef SW_CONTENT_SHAPE_PRIMITIVE_H
#define SW_CONTENT_SHAPE_PRIMITIVE_H

#include "content/shape/mesh.h"

/* Any collider, in the model's frame. The mesh of a curved one has its exact volume, so its
 * vertices lie slightly outside it. */
sw_mesh sw_collider_mesh(const sw_collider *collider);

#endif

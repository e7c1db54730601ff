/* The parts of a convex shape that lie furthest in a direction. Directions are unit vectors, and
 * everything is in the space that the shape is placed in. */
#ifndef SW_KERNEL_GEOMETRY_SUPPORT_H
#define SW_KERNEL_GEOMETRY_SUPPORT_H

#include "kernel/geometry/convex.h"

typedef struct sw_placed {
    const sw_convex *shape;
    const sw_transform *transform; /* of its model */
} sw_placed;

/* A point, a segment or a face. */
typedef struct sw_feature {
    sw_v3 points[SW_MAX_FACE_CORNERS];
    sw_v3 normal; /* of a face, outwards */
    uint32_t count;
    uint16_t face; /* of a polyhedron, or SW_NO_FACE */
} sw_feature;

static inline sw_v3 sw_placed_centre(sw_placed placed)
{
    return sw_transform_to_world(placed.transform, placed.shape->centre);
}

sw_v3 sw_support_point(sw_placed placed, sw_v3 direction);

/* The same for the shape shrunk by its inset. */
sw_v3 sw_support_inner(sw_placed placed, sw_v3 direction);

/* The feature at the support point that best faces the direction. Gives the support point. */
sw_v3 sw_support_feature(sw_placed placed, sw_v3 direction, sw_feature *feature);

/* The direction of the edge at the support point that lies most nearly across `direction`; zero if
 * none nearly does. */
sw_v3 sw_support_edge(sw_placed placed, sw_v3 direction);

/* One of a polyhedron's faces. */
void sw_face_feature(sw_placed placed, uint32_t face, sw_feature *feature);

#endif

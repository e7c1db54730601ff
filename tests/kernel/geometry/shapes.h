/* Seeded convex shapes, and what is known of them without the code under test. */
#ifndef SW_TESTS_KERNEL_GEOMETRY_SHAPES_H
#define SW_TESTS_KERNEL_GEOMETRY_SHAPES_H

#include "kernel/geometry/support.h"
#include "tests/support/vectors.h"

enum { SHAPE_KIND_COUNT = SW_COLLIDER_CONVEX + 1, MOST_SIDES = 40 };

/* It points into itself, so it cannot be copied. Free `convex`. */
typedef struct test_shape {
    sw_collider collider;
    float vertices[2 * MOST_SIDES + 2][3];
    uint32_t triangles[4 * MOST_SIDES][3];
    sw_convex convex;
    sw_frame frame; /* of the collider, in the space that `placed` is in */
    sw_transform transform;
    sw_placed placed;
} test_shape;

/* Of any size, within its model and within space. A mesh is a prism of 3 to 12 sides. */
void make_shape(sw_random *random, sw_collider_kind kind, test_shape *shape);

/* A regular prism along y. Its first 2 * `sides` vertices are corners, and the last two lie in the
 * middle of its caps. */
void make_prism(sw_random *random, uint32_t sides, test_shape *shape);

/* How far the shape reaches along a unit direction. */
double shape_reach(const test_shape *shape, sw_v3 direction);

/* Negative inside, and 0 on the surface. It is the true distance for round shapes. */
double shape_level(const test_shape *shape, sw_v3 point);

#endif

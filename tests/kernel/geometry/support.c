#include "tests/kernel/geometry/shapes.h"

/* A mesh's vertices are floats. */
#define ROUNDING 1e-6

TEST_LOOP(support_point_is_on_the_surface_and_reaches_furthest, SHAPE_KIND_COUNT)
{
    sw_random random = {1};
    for (int round = 0; round < 100; round++) {
        test_shape shape;
        make_shape(&random, (sw_collider_kind)_i, &shape);
        for (int i = 0; i < 20; i++) {
            /* The first is straight along its axis, where a cylinder's whole cap ties. */
            const sw_v3 direction = i == 0 ? sw_quat_rotate(shape.frame.rotation, (sw_v3){0, 1, 0})
                                           : any_direction(&random);
            const sw_v3 point = sw_support_point(shape.placed, direction);
            ASSERT_NEAR(sw_v3_dot(point, direction), shape_reach(&shape, direction), ROUNDING);
            ASSERT_NEAR(shape_level(&shape, point), 0.0, ROUNDING);
        }
        sw_convex_free(&shape.convex);
    }
}

TEST_LOOP(inner_support_point_lies_the_inset_under_the_surface, SHAPE_KIND_COUNT)
{
    sw_random random = {2};
    for (int round = 0; round < 500; round++) {
        test_shape shape;
        make_shape(&random, (sw_collider_kind)_i, &shape);
        const sw_v3 direction = any_direction(&random);
        const sw_v3 point = sw_support_inner(shape.placed, direction);
        const double inset = shape.convex.inset;
        ASSERT_NEAR(shape_level(&shape, point) / inset, -1.0, 0.01);
        ASSERT_NEAR((shape_reach(&shape, direction) - sw_v3_dot(point, direction)) / inset, 2.0,
                    1.01);
        sw_convex_free(&shape.convex);
    }
}

static void assert_outward_face(const test_shape *shape, const sw_feature *face)
{
    for (uint32_t i = 0; i < face->count; i++) {
        const sw_v3 a = face->points[i], b = face->points[(i + 1) % face->count];
        const sw_v3 turn =
            sw_v3_cross(sw_v3_sub(b, a), sw_v3_sub(face->points[(i + 2) % face->count], b));
        ASSERT_NEAR(sw_v3_dot(a, face->normal), shape_reach(shape, face->normal), 10 * ROUNDING);
        REQUIRE(sw_v3_dot(turn, face->normal) > 0.0, "it turns clockwise at corner %u", i);
    }
}

TEST_LOOP(feature_lies_on_the_surface_and_has_the_support_point, SHAPE_KIND_COUNT)
{
    sw_random random = {3};
    for (int round = 0; round < 500; round++) {
        test_shape shape;
        make_shape(&random, (sw_collider_kind)_i, &shape);
        const sw_v3 direction = any_direction(&random);
        sw_feature feature;
        const sw_v3 support = sw_support_feature(shape.placed, direction, &feature);
        ASSERT_NEAR(sw_v3_dot(support, direction), shape_reach(&shape, direction), ROUNDING);
        double nearest = INFINITY;
        for (uint32_t i = 0; i < feature.count; i++) {
            /* A capsule's segment is parallel to its axis, so the far end lies inside it. */
            const double level = shape_level(&shape, feature.points[i]);
            ASSERT_NEAR(_i == SW_COLLIDER_CAPSULE ? fmax(level, 0.0) : level, 0.0, ROUNDING);
            nearest = fmin(nearest, sw_v3_distance(feature.points[i], support));
        }
        ASSERT_NEAR(nearest, 0.0, ROUNDING);
        if (feature.count > 2) {
            assert_outward_face(&shape, &feature);
        }
        sw_convex_free(&shape.convex);
    }
}

TEST(box_shows_the_face_that_best_faces_and_the_edge_that_lies_across)
{
    sw_random random = {4};
    test_shape box;
    make_shape(&random, SW_COLLIDER_BOX, &box);
    const sw_transform axes = sw_transform_of(box.frame);
    const sw_v3 at_edge = sw_transform_rotate(&axes, sw_v3_unit((sw_v3){0.6, -0.8, 0.05}));
    const sw_v3 at_corner = sw_transform_rotate(&axes, sw_v3_unit((sw_v3){0.6, -0.5, 0.4}));
    sw_feature face;
    sw_support_feature(box.placed, at_edge, &face);
    ASSERT_WITHIN(1e-9, face.normal, sw_v3_negate(axes.y));
    sw_support_feature(box.placed, at_corner, &face);
    ASSERT_WITHIN(1e-9, face.normal, axes.x);
    ASSERT_NEAR(fabs(sw_v3_dot(sw_support_edge(box.placed, at_edge), axes.z)), 1.0, 1e-9);
    ASSERT_WITHIN(0.0, sw_support_edge(box.placed, at_corner), (sw_v3){0});
    sw_convex_free(&box.convex);
}

#include "kernel/geometry/triangle.h"

#include "tests/kernel/geometry/shapes.h"

/* The distance from a point to the shape shrunk by its inset, in closed form. A box's inner corners
 * are found by least squares, so its half extents are read from one of them. */
static double inner_distance(const test_shape *shape, sw_v3 inner_corner, sw_v3 point)
{
    const sw_v3 p = sw_frame_to_local(shape->frame, point);
    const sw_v3 size = sw_v3_loadf(shape->collider.size);
    const double inset = shape->convex.inset;
    switch (shape->collider.kind) {
    case SW_COLLIDER_BOX:
        return sw_v3_length(
            sw_v3_max(sw_v3_sub(sw_v3_max(p, sw_v3_negate(p)), inner_corner), (sw_v3){0}));
    case SW_COLLIDER_CYLINDER:
        return hypot(fmax(hypot(p.x, p.z) - size.x + inset, 0.0),
                     fmax(fabs(p.y) - size.y + inset, 0.0));
    default:
        return shape_level(shape, point) + size.x;
    }
}

typedef struct search {
    const test_shape *shape;
    sw_v3 inner_corner;
    const sw_v3 *corners;
    double along; /* from the first corner to the opposite side */
} search;

/* The least of a convex function from 0 to 1, by ternary search. */
static double least(double (*function)(search, double), search within)
{
    double low = 0.0, high = 1.0;
    for (int step = 0; step < 45; step++) {
        const double third = (high - low) / 3.0;
        if (function(within, low + third) < function(within, high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return function(within, low);
}

static double distance_at(search s, double across)
{
    const sw_v3 far = sw_v3_lerp(s.corners[1], s.corners[2], across);
    return inner_distance(s.shape, s.inner_corner, sw_v3_lerp(s.corners[0], far, s.along));
}

static double least_across(search s, double along)
{
    s.along = along;
    return least(distance_at, s);
}

/* Small, large and sliver triangles, from inside the shape to a few metres off. */
static void any_triangle(sw_random *random, const test_shape *shape, sw_v3 corners[3])
{
    const sw_v3 middle = sw_v3_add(shape->frame.origin, any_point(random, shape->convex.extent));
    const double size = exp(sw_random_between(random, log(0.05), log(20.0)));
    for (int i = 0; i < 3; i++) {
        corners[i] = sw_v3_add(middle, any_point(random, size));
    }
    if (sw_random_below(random, 5) == 0) {
        corners[2] = sw_v3_lerp(sw_v3_lerp(corners[0], corners[1], 0.4), corners[2], 1e-3);
    }
}

/* The gap between the triangle and the shrunk shape along an axis. */
static double gap_along(const test_shape *shape, const sw_v3 corners[3], sw_v3 axis)
{
    const sw_v3 lowest = sw_support_inner(shape->placed, sw_v3_negate(axis));
    double gap = INFINITY;
    for (int i = 0; i < 3; i++) {
        gap = fmin(gap, sw_v3_dot(sw_v3_sub(lowest, corners[i]), axis));
    }
    return gap;
}

TEST_LOOP(axis_and_nearest_point_give_the_distance_that_a_search_finds, SW_COLLIDER_CONVEX)
{
    sw_random random = {1};
    int overlaps = 0;
    for (int round = 0; round < 300; round++) {
        test_shape shape;
        sw_v3 corners[3], axis, nearest;
        make_shape(&random, (sw_collider_kind)_i, &shape);
        any_triangle(&random, &shape, corners);
        const sw_v3 diagonal = sw_quat_rotate(shape.frame.rotation, sw_v3_unit((sw_v3){1, 1, 1}));
        const sw_v3 corner =
            sw_frame_to_local(shape.frame, sw_support_inner(shape.placed, diagonal));
        const double distance = least(least_across, (search){&shape, corner, corners, 0.0});
        if (sw_gjk_triangle(shape.placed, corners, &axis, &nearest)) {
            ASSERT_NEAR(inner_distance(&shape, corner, nearest), distance, 1e-5);
            ASSERT_NEAR(gap_along(&shape, corners, axis), distance, 1e-4);
        } else {
            ASSERT_NEAR(distance, 0.0, 1e-5);
            overlaps++;
        }
        sw_convex_free(&shape.convex);
    }
    /* A sphere shrinks to a point, which no triangle holds. */
    ck_assert_int_eq(overlaps > 0, _i != SW_COLLIDER_SPHERE);
    ck_assert_int_le(overlaps, 200);
}

/* The triangle lies in a plane that is a known gap under the shape, and spans its lowest point. */
TEST_LOOP(shape_just_over_a_wide_triangle_gives_its_normal_and_just_through_it_overlaps,
          SHAPE_KIND_COUNT)
{
    sw_random random = {2};
    for (int round = 0; round < 300; round++) {
        test_shape shape;
        make_shape(&random, (sw_collider_kind)_i, &shape);
        const sw_v3 flat = sw_quat_rotate(shape.frame.rotation, (sw_v3){0, 1, 0});
        const sw_v3 up = round % 3 == 0 ? flat : any_direction(&random);
        const sw_v3 u = sw_v3_across(up), v = sw_v3_cross(up, u);
        const sw_v3 lowest = sw_support_inner(shape.placed, sw_v3_negate(up));
        const bool through = round % 2 && _i != SW_COLLIDER_SPHERE;
        const sw_v3 foot = through ? sw_v3_lerp(lowest, shape.frame.origin, 0.01)
                                   : sw_v3_along(lowest, up, -0.002);
        const sw_v3 corners[3] = {sw_v3_along(foot, u, 30.0),
                                  sw_v3_along(sw_v3_along(foot, u, -20.0), v, 25.0),
                                  sw_v3_along(sw_v3_along(foot, u, -20.0), v, -35.0)};
        sw_v3 axis, nearest;
        ck_assert_int_eq(sw_gjk_triangle(shape.placed, corners, &axis, &nearest), !through);
        if (!through) {
            ASSERT_WITHIN(1e-4, axis, up);
            ASSERT_NEAR(sw_v3_dot(sw_v3_sub(nearest, foot), up), 0.0, 1e-9);
        }
        sw_convex_free(&shape.convex);
    }
}

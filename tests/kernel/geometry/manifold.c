#include "kernel/geometry/manifold.h"

#include "tests/support/vectors.h"

static const sw_v3 up = {0.0, 1.0, 0.0};

/* A level, regular polygon that faces up (1) or down (-1), with a corner at `turn` radians. */
static sw_feature polygon(sw_v3 centre, double radius, uint32_t count, double turn, double facing)
{
    sw_feature face = {.normal = {0.0, facing, 0.0}, .count = count, .face = SW_NO_FACE};
    for (uint32_t i = 0; i < count; i++) {
        const double angle = turn - facing * SW_TAU * i / count;
        face.points[i] = sw_v3_along(centre, (sw_v3){cos(angle), 0.0, sin(angle)}, radius);
    }
    return face;
}

static sw_feature square(sw_v3 centre, double half, double facing)
{
    return polygon(centre, half * sqrt(2.0), 4, SW_PI / 4.0, facing);
}

static sw_feature segment(sw_v3 from, sw_v3 to)
{
    return (sw_feature){.points = {from, to}, .count = 2, .face = SW_NO_FACE};
}

static void assert_has(const sw_manifold *manifold, sw_v3 at, double gap)
{
    for (uint32_t i = 0; i < manifold->count; i++) {
        if (sw_v3_distance(manifold->points[i].at, at) < 1e-9) {
            ASSERT_NEAR(manifold->points[i].gap, gap, 1e-9);
            return;
        }
    }
    ck_abort_msg("no point is at (%g, %g, %g)", at.x, at.y, at.z);
}

TEST(squares_touch_at_the_corners_of_their_overlap)
{
    const sw_feature upper = square((sw_v3){1.5, -0.01, 0.5}, 1.0, -1.0);
    const sw_feature lower = square((sw_v3){0}, 1.0, 1.0);
    sw_manifold manifold;
    ASSERT_NEAR(sw_manifold_clip(&upper, &lower, up, 0.0, &manifold), -0.01, 1e-12);
    ck_assert_uint_eq(manifold.count, 4);
    for (int i = 0; i < 4; i++) {
        assert_has(&manifold, (sw_v3){i & 1 ? 0.5 : 1.0, -0.01, i & 2 ? -0.5 : 1.0}, -0.01);
    }
}

TEST(faces_side_by_side_or_out_of_reach_have_no_points)
{
    const sw_feature lower = square((sw_v3){0}, 1.0, 1.0);
    const sw_feature beside = square((sw_v3){2.1, 0.0, 0.0}, 1.0, -1.0);
    const sw_feature above = square((sw_v3){0.0, 0.3, 0.0}, 1.0, -1.0);
    sw_manifold manifold;
    ck_assert(isinf(sw_manifold_clip(&beside, &lower, up, 1.0, &manifold)));
    ck_assert_uint_eq(manifold.count, 0);
    ASSERT_NEAR(sw_manifold_clip(&above, &lower, up, 0.2, &manifold), 0.3, 1e-12);
    ck_assert_uint_eq(manifold.count, 0);
}

TEST(sloping_rod_is_cut_at_a_faces_edges_and_its_points_lie_on_the_first_feature)
{
    const sw_feature rod = segment((sw_v3){3.0, 0.4, 0.0}, (sw_v3){-3.0, -0.2, 0.0});
    const sw_feature face = square((sw_v3){0}, 1.0, 1.0);
    sw_manifold manifold;
    sw_manifold_clip(&rod, &face, up, 1.0, &manifold);
    ck_assert_uint_eq(manifold.count, 2);
    assert_has(&manifold, (sw_v3){-1.0, 0.0, 0.0}, 0.0);
    assert_has(&manifold, (sw_v3){1.0, 0.2, 0.0}, 0.2);
    ASSERT_NEAR(manifold.points[0].gap, 0.0, 1e-9);
    sw_manifold_clip(&face, &rod, sw_v3_negate(up), 1.0, &manifold);
    assert_has(&manifold, (sw_v3){1.0, 0.0, 0.0}, 0.2);
}

TEST(rods_that_lie_along_each_other_touch_at_both_ends_of_their_overlap)
{
    const sw_feature upper = segment((sw_v3){0.0, 0.01, 0.0}, (sw_v3){3.0, 0.01, 0.0});
    const sw_feature lower = segment((sw_v3){2.0, 0.0, 0.0}, (sw_v3){-2.0, 0.0, 0.0});
    sw_manifold manifold;
    sw_manifold_clip(&upper, &lower, up, 1.0, &manifold);
    ck_assert_uint_eq(manifold.count, 2);
    assert_has(&manifold, (sw_v3){0.0, 0.01, 0.0}, 0.01);
    assert_has(&manifold, (sw_v3){2.0, 0.01, 0.0}, 0.01);
}

/* How far inside a polygon's outline a point lies, as seen from above. */
static double depth_within(const sw_feature *face, sw_v3 point)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < face->count; i++) {
        const sw_v3 side = sw_v3_sub(face->points[(i + 1) % face->count], face->points[i]);
        const sw_v3 inward = sw_v3_unit(sw_v3_cross((sw_v3){0.0, face->normal.y, 0.0}, side));
        least = fmin(least, sw_v3_dot(sw_v3_sub(point, face->points[i]), inward));
    }
    return least;
}

static sw_feature any_polygon(sw_random *random, double facing)
{
    const sw_v3 centre = any_point(random, 0.7);
    const double radius = sw_random_between(random, 0.3, 1.5);
    const uint32_t count = 3 + sw_random_below(random, SW_MAX_FACE_CORNERS - 2);
    return polygon((sw_v3){centre.x, 0.0, centre.z}, radius, count,
                   sw_random_between(random, 0.0, SW_TAU), facing);
}

/* The upper face is sheared, so that its height over the lower is linear. */
TEST(points_lie_in_both_faces_and_no_sample_of_their_overlap_is_deeper_than_the_first)
{
    sw_random random = {1};
    int touching = 0;
    for (int round = 0; round < 300; round++) {
        sw_feature upper = any_polygon(&random, -1.0);
        const sw_feature lower = any_polygon(&random, 1.0);
        sw_v3 slope = any_point(&random, 0.2);
        slope.y = 0.0;
        upper.normal = sw_v3_unit(sw_v3_sub(slope, up));
        for (uint32_t i = 0; i < upper.count; i++) {
            upper.points[i].y = sw_v3_dot(slope, upper.points[i]);
        }
        sw_manifold manifold;
        const double least = sw_manifold_clip(&upper, &lower, up, 1.0, &manifold);
        for (uint32_t i = 0; i < manifold.count; i++) {
            const sw_v3 at = manifold.points[i].at;
            ASSERT_NEAR(fmin(depth_within(&upper, at), depth_within(&lower, at)), 0.0, 1e-9);
            ASSERT_NEAR(at.y, sw_v3_dot(slope, at), 1e-9);
            ASSERT_NEAR(manifold.points[i].gap, at.y, 1e-9);
        }
        REQUIRE(manifold.count == 0 || manifold.points[0].gap == least, "the deepest is not first");
        for (int i = 0; i < 500; i++) {
            const sw_v3 at = any_point(&random, 2.0);
            REQUIRE(depth_within(&upper, at) < 0.0 || depth_within(&lower, at) < 0.0 ||
                        sw_v3_dot(slope, at) >= least,
                    "round %d misses a deeper point", round);
        }
        touching += manifold.count >= 3;
    }
    ck_assert_int_gt(touching, 200);
}

TEST(disc_is_reduced_to_the_largest_square_in_it)
{
    const sw_feature disc = polygon((sw_v3){0}, 1.0, 16, 0.3, -1.0);
    const sw_feature floor = square((sw_v3){0}, 5.0, 1.0);
    sw_manifold manifold;
    sw_manifold_clip(&disc, &floor, up, 0.1, &manifold);
    ck_assert_uint_eq(manifold.count, 4);
    const sw_contact_point *p = manifold.points;
    const sw_v3 twice = sw_v3_cross(sw_v3_sub(p[1].at, p[0].at), sw_v3_sub(p[3].at, p[2].at));
    ASSERT_NEAR(0.5 * sw_v3_length(twice), 2.0, 1e-9);
}

TEST(tilted_disc_that_has_sunk_is_held_all_round)
{
    sw_feature disc = polygon((sw_v3){0}, 1.0, 16, 0.0, -1.0);
    const sw_feature floor = square((sw_v3){0}, 5.0, 1.0);
    for (uint32_t i = 0; i < disc.count; i++) {
        disc.points[i].y = -0.03 - 0.02 * disc.points[i].x;
    }
    disc.normal = sw_v3_unit((sw_v3){-0.02, -1.0, 0.0});
    sw_manifold manifold;
    sw_manifold_clip(&disc, &floor, up, 0.005, &manifold);
    assert_has(&manifold, (sw_v3){1.0, -0.05, 0.0}, -0.05);
    assert_has(&manifold, (sw_v3){-1.0, -0.01, 0.0}, -0.01);
    assert_has(&manifold, (sw_v3){0.0, -0.03, 1.0}, -0.03);
    assert_has(&manifold, (sw_v3){0.0, -0.03, -1.0}, -0.03);
}

static sw_manifold one_point(sw_v3 normal, sw_v3 at, double gap)
{
    return (sw_manifold){normal, 1, {{at, gap}}};
}

TEST(manifolds_of_one_normal_merge_and_keep_the_outline_of_their_points)
{
    sw_manifold_set set = {0};
    for (int x = 0; x < 9; x++) {
        for (int z = 0; z < 9; z++) {
            const sw_manifold tile = one_point(up, (sw_v3){x, 0.0, z}, 0.0);
            sw_manifold_set_add(&set, &tile);
        }
    }
    ck_assert(set.count == 1 && set.cut == 0);
    const sw_manifold_group *group = sw_manifold_set_reduce(&set, 0);
    sw_manifold merged = {.count = group->count};
    memcpy(merged.points, group->points, sizeof merged.points);
    for (int i = 0; i < 4; i++) {
        assert_has(&merged, (sw_v3){i & 1 ? 8.0 : 0.0, 0.0, i & 2 ? 8.0 : 0.0}, 0.0);
    }
}

TEST(full_set_keeps_the_deepest_manifolds_and_counts_the_rest)
{
    enum { COUNT = SW_MAX_MANIFOLDS + 3 };
    sw_manifold_set set = {0};
    for (int i = 0; i < COUNT; i++) {
        const sw_v3 normal = {cos(SW_TAU * i / COUNT), sin(SW_TAU * i / COUNT), 0.0};
        const sw_manifold manifold = one_point(normal, normal, (i * 4 + 3) % COUNT);
        sw_manifold_set_add(&set, &manifold);
    }
    ck_assert(set.count == SW_MAX_MANIFOLDS && set.cut == 3);
    for (uint32_t i = 0; i < set.count; i++) {
        ck_assert_double_lt(set.groups[i].gap, SW_MAX_MANIFOLDS);
    }
}

TEST(no_points_of_two_segments_are_nearer_than_their_nearest)
{
    sw_random random = {2};
    for (int round = 0; round < 400; round++) {
        sw_v3 ends[4], nearest[2];
        for (int i = 0; i < 4; i++) {
            ends[i] = any_point(&random, 1.0);
        }
        /* Skew, parallel, and with no length to the one and to the other. */
        if (round % 4 == 1) {
            ends[3] = sw_v3_along(ends[2], sw_v3_sub(ends[1], ends[0]), -0.7);
        } else if (round % 4 > 1) {
            ends[2 * (round % 2) + 1] = ends[round % 2 ? 2 : 0];
        }
        sw_segments_nearest(ends, ends + 2, nearest);
        for (size_t side = 0; side < 2; side++) {
            const sw_v3 from = ends[2 * side], to = ends[2 * side + 1];
            ASSERT_NEAR(sw_v3_distance(from, nearest[side]) + sw_v3_distance(nearest[side], to),
                        sw_v3_distance(from, to), 1e-12);
        }
        const double least = sw_v3_distance(nearest[0], nearest[1]);
        for (int i = 0; i <= 30; i++) {
            for (int k = 0; k <= 30; k++) {
                REQUIRE(sw_v3_distance(sw_v3_lerp(ends[0], ends[1], i / 30.0),
                                       sw_v3_lerp(ends[2], ends[3], k / 30.0)) >= least - 1e-12,
                        "round %d has nearer points", round);
            }
        }
    }
}

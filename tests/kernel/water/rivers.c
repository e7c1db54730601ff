#include "tests/kernel/water/support.h"

#define POINT(x, y, z) "{at: [" #x ", " #y ", " #z "], width: 8, depth: 2, speed: 2}, "

TEST(a_straight_river_varies_evenly_between_its_points)
{
    sw_world *world = test_world("water: [{name: creek, kind: river, path: [" POINT(
        0, 10, 0) "{at: [200, 6, 0], width: 16, depth: 4, speed: 1}]}]");
    const sw_sample middle = column_at(world, 0, 100, 5.9);
    ASSERT_NEAR(middle.height, 8.0, 1e-9);
    ASSERT_NEAR(middle.bed, 5.0, 1e-2);
    ASSERT_NEAR(middle.velocity[0], 1.5, 1e-2);
    ASSERT_NEAR(middle.velocity[1], -0.03, 1e-3);
    ASSERT_NEAR(middle.normal[0] / middle.normal[1], 0.02, 1e-6);
    ASSERT_NEAR(height_at(world, 0, 0, 0), 10.0, 1e-9);
    ASSERT_NEAR(height_at(world, 0, 200, 0), 6.0, 1e-9);
    ck_assert(isnan(height_at(world, 0, 100, 6.1)) && isnan(height_at(world, 0, -0.01, 0)));
    ck_assert(isnan(height_at(world, 0, 200.01, 0)));
    sw_world_destroy(world);
}

#define BENDS                                                                                      \
    POINT(0, 9, 0)                                                                                 \
    POINT(40, 8, 0)                                                                                \
    POINT(40, 7, 30) POINT(25, 6.9, 30) POINT(20, 2, 60) POINT(90, 0, 70) POINT(130, 0, 70)

TEST(a_leaf_rides_the_flow_round_the_bends_and_into_the_sea)
{
    sw_world *world = test_world("water:\n- {name: creek, kind: river, path: [" BENDS "]}\n"
                                 "- {name: sea, kind: ocean, current: [0.5, 0.5], outline: [[80, "
                                 "-99], [300, -99], [300, 200], [80, 200]]}");
    double x = 0.0;
    double z = 0.0;
    sw_sample last = column_at(world, 0, x, z);
    for (int step = 0; step < 100000 && x < 140.0; step++) {
        x += 0.005 * last.velocity[0];
        z += 0.005 * last.velocity[2];
        const sw_sample now = column_at(world, 0, x, z);
        REQUIRE(now.water, "aground at %g, %g", x, z);
        ASSERT_NEAR(now.height, last.height - 0.0025, 0.0026);
        ASSERT_NEAR(now.velocity[0], last.velocity[0], 0.02);
        ASSERT_NEAR(now.velocity[2], last.velocity[2], 0.02);
        last = now;
    }
    ck_assert(x >= 140.0 && last.height == 0.0 && last.velocity[0] == 0.5f);
    sw_world_destroy(world);
}

TEST(a_river_passes_through_its_points)
{
    sw_world *world = test_world("water: [{name: creek, kind: river, path: [" BENDS "]}]");
    const sw_basin_def *def = sw_water_basin(sw_world_water(world), 1);
    for (const sw_path_point *point = def->path; point < def->path + def->path_count; point++) {
        const sw_sample sample = column_at(world, 0, point->at[0], point->at[2]);
        ASSERT_NEAR(sample.height, point->at[1], 0.02);
        ASSERT_NEAR(hypotf(sample.velocity[0], sample.velocity[2]), 2.0, 0.04);
    }
    sw_world_destroy(world);
}

TEST_LOOP(a_waterfall_is_a_drop_with_nothing_between, 2)
{
    sw_world *world = test_world(
        "water: [{name: creek, kind: river, path: [" POINT(0, 10, 0) POINT(50, 10, 0) "%s]}]",
        _i ? POINT(50, 0, 0) POINT(90, 0, 0)
           : "]}, {name: lower, kind: river, path: [" POINT(45, 0, 0) POINT(90, 0, 0));
    ASSERT_NEAR(height_at(world, 0, 49.99, 1), 10.0, 1e-9);
    ASSERT_NEAR(column_at(world, 0, 49.99, 1).velocity[0], 2.0, 1e-6);
    ASSERT_NEAR(height_at(world, 0, 50.01, 1), 0.0, 1e-9);
    ck_assert(!(point_at(world, 0, 50.01, 9.5, 1).flags & SW_SAMPLE_WET));
    sw_world_destroy(world);
}

TEST(a_high_tide_floods_a_river_mouth_smoothly)
{
    sw_world *world = test_world(
        "water: [{name: sea, kind: ocean}, {name: creek, kind: river, path: [" POINT(0, 0, 0)
            POINT(90, 0, 0) "]}]\n"
                            "levels: [{water: sea, level: 3, over: 10}]");
    double last = 0.0;
    for (uint64_t tick = 0; tick <= 600; tick++) {
        const double height = height_at(world, tick, 40, 0);
        ASSERT_NEAR(height, last, 0.05);
        last = height;
    }
    ASSERT_NEAR(last, 3.0, 0.0);
    sw_world_destroy(world);
}

/* Rivers that run into a water with a tide. */
#include "kernel/visual/tile.h"
#include "tests/kernel/water/support.h"

#define RIVER(keys, from, to)                                                                      \
    "{name: mouth, kind: river, " keys "path: [{at: [0, " #from ", 0], width: 12, speed: 1},"      \
    " {at: [100, " #to ", 0], width: 12, speed: 1}]}"
#define SEA "{name: sea, kind: ocean}"
#define BAY                                                                                        \
    "{name: sea, kind: ocean, blend: 8, outline: [[40, -99], [300, -99], [300, 99], [40, 99]]}"
#define TIDE "\ntides: [{water: sea, amplitude: 1.5, period: 100}]\n"
#define RIPPLE "seas: {ripple: {waves: [{length: 9, amplitude: 0.2}]}}\n"

TEST_LOOP(tide_leaves_no_trench_at_any_height, 4)
{
    static const double amplitudes[] = {0.1, 1.5, 2.2, 5};
    sw_world *world = test_world(
        "water: [" SEA ", " RIVER("", 0, 0) "]\ntides: [{water: sea, amplitude: %g, period: 100}]",
        amplitudes[_i]);
    for (uint64_t tick = 0; tick <= 1500; tick += 50) {
        const double tide = amplitudes[_i] * cos(2 * M_PI * (double)tick / 6000);
        for (int z = 0; z <= 10; z++) {
            const sw_sample sample = column_at(world, tick, 50, z);
            ASSERT_NEAR(sample.height, tide, 1e-6);
            ASSERT_NEAR(sample.normal[1], 1, 1e-6);
        }
    }
    sw_world_destroy(world);
}

TEST(flooded_mouth_keeps_its_flow_and_its_bed)
{
    sw_world *world = test_world("water: [" SEA ", " RIVER("", 0, 0) "]" TIDE);
    const sw_sample sample = point_at(world, 0, 50, 1.4, 0);
    ck_assert(sample.flags & SW_SAMPLE_WET);
    ASSERT_NEAR(sample.velocity[0], 1, 1e-6);
    ASSERT_NEAR(sample.bed, -2, 1e-9);
    sw_world_destroy(world);
}

TEST(tide_runs_up_a_sloping_river_as_far_as_its_own_level)
{
    sw_world *world = test_world("water: [" SEA ", " RIVER("", 3, -1) "]" TIDE);
    for (int x = 15; x < 100; x += 5) {
        const sw_sample sample = column_at(world, 0, x, 0);
        ASSERT_NEAR(sample.height, fmax(3 - 0.04 * x, 1.5), 1e-6);
        ASSERT_NEAR(sample.normal[0] / sample.normal[1], x < 37.5 ? 0.04 : 0, 1e-5);
        ASSERT_NEAR(sample.velocity[1], x < 37.5 ? -0.04 : 0, 1e-5);
    }
    ASSERT_NEAR(height_at(world, 1500, 85, 0), 0, 1e-6); /* at half tide */
    sw_world_destroy(world);
}

TEST(tide_floods_a_tributary_through_its_river)
{
    sw_world *world = test_world(
        "water: [" SEA ", " RIVER("", 0, 0) ", {name: brook, kind: river, path: ["
                                            "{at: [50, 0, 40], width: 10}, {at: [50, 0, 0], "
                                            "width: 10}]}]\ntides: [{water: sea, amplitude: 1}]");
    for (int z = 0; z < 40; z++) {
        ASSERT_NEAR(height_at(world, 0, 50, z), 1, 1e-6);
    }
    sw_world_destroy(world);
}

TEST(flood_eases_in_across_the_edge_of_the_sea)
{
    sw_world *world = test_world("water: [" BAY ", " RIVER("", 0, 0) "]" TIDE);
    ASSERT_NEAR(height_at(world, 0, 40.01, 0), 0, 1e-4);
    ASSERT_NEAR(height_at(world, 0, 48, 0), 1.5, 1e-9);
    const sw_sample middle = column_at(world, 0, 44, 0);
    ASSERT_NEAR(middle.height, 0.75, 1e-9);
    ASSERT_NEAR(-middle.normal[0] / middle.normal[1], 1.5 * 1.5 / 8, 1e-4);
    sw_world_destroy(world);
}

TEST(level_that_rises_floods_a_mouth_as_a_tide_does)
{
    sw_world *world =
        test_world("water: [" SEA
                   ", " RIVER("", 0, 0) "]\n"
                                        "levels: [{tick: 60, water: sea, level: 1.5, over: 10}]");
    for (uint64_t tick = 0; tick <= 700; tick += 10) {
        ASSERT_NEAR(height_at(world, tick, 50, 0), height_at(world, tick, 50, 20), 1e-9);
    }
    sw_world_destroy(world);
}

TEST_LOOP(river_that_is_no_tidal_mouth_keeps_its_own_level, 4)
{
    static const char *const worlds[] = {
        "water: [{name: sea, kind: ocean, level: 1}, " RIVER("", 0, 0) "]",
        "water: [" SEA ", " RIVER("priority: 1, ", 0, 0) "]" TIDE,
        "water: [" SEA ", " RIVER("", 0, 0) "]\ntides: [{water: sea, amplitude: 1, phase: 180}]",
        "water: [{name: sea, kind: lake, outline: [[-99, -99], [70, -99], [70, 99], [-99, 99]]},"
        " " RIVER("", 0, 0) "]" TIDE};
    sw_world *world = test_world("%s", worlds[_i]);
    ck_assert(height_at(world, 0, 50, 0) == 0.0);
    sw_world_destroy(world);
}

TEST(every_query_finds_the_waves_of_a_flooded_mouth)
{
    sw_world *world = test_world(RIPPLE "water: [" SEA ", " RIVER("sea: ripple, ", 0, 0) "]" TIDE);
    const sw_water *water = sw_world_water(world);
    double highest = 0;
    for (int i = 0; i < 40; i++) {
        const double rest[2] = {40 + 0.5 * i, 0.15 * i};
        double at[3];
        sw_water_displace(water, at_tick(0), 0, rest, 1, at);
        const double height = height_at(world, 0, at[0], at[2]);
        highest = fmax(highest, height);
        ASSERT_NEAR(at[1], height, 1e-3);
        ck_assert(height <= sw_water_ceiling(water, at_tick(0), at[0], at[2], 0));
        const double ray[6] = {at[0], 9, at[2], at[0], -1, at[2]};
        sw_hit hit;
        sw_water_raycast(water, at_tick(0), 0, ray, 1, &hit);
        ASSERT_NEAR(hit.position[1], height, 2e-3);
    }
    ASSERT_NEAR(highest, 1.7, 0.01);
    sw_world_destroy(world);
}

TEST(mesh_of_a_flooded_mouth_has_the_level_of_the_tide)
{
    static sw_mesh_tile tile;
    sw_world *world = test_world("water: [" SEA ", " RIVER("", 0, 0) "]" TIDE);
    sw_mesh_tile_sample(sw_world_water(world), at_tick(0), (double[2]){20, -32}, 64, &tile);
    size_t wet = 0;
    for (size_t i = 0; i < tile.layer_count * SW_MESH_SIDE * SW_MESH_SIDE; i++) {
        const float level =
            tile.layers[i % tile.layer_count].samples[i / tile.layer_count][SW_MESH_LEVEL];
        REQUIRE(isnan(level) || level == 1.5F, "a level of %g", level);
        wet += isnan(level) ? 0 : 1;
    }
    ck_assert_uint_eq(wet, (size_t)SW_MESH_SIDE * SW_MESH_SIDE);
    sw_world_destroy(world);
}

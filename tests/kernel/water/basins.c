#include <stdio.h>

#include "tests/kernel/water/support.h"

#define SEA "{name: sea, kind: ocean, density: 1025}"
#define AQUEDUCT                                                                                   \
    "{name: aqueduct, kind: pool, level: 20, bed: 18, outline: [[-2, -90], [2, -90], [2, 90], "    \
    "[-2, 90]]}"
#define SQUARE(r)                                                                                  \
    "outline: [[-" #r ", -" #r "], [" #r ", -" #r "], [" #r ", " #r "], [-" #r ", " #r "]]"
#define CAVE "{name: cave, kind: dry, min: [-10, -30, -10], max: [10, -20, 10]}"

#define ASSERT_POINT(world, x, y, z, name, wet)                                                    \
    do {                                                                                           \
        const sw_sample sample_ = point_at(world, 0, x, y, z);                                     \
        ck_assert_str_eq(water_of(world, sample_), name);                                          \
        ck_assert_uint_eq(sample_.flags &SW_SAMPLE_WET, wet);                                      \
    } while (0)

TEST_LOOP(an_aqueduct_stands_over_the_sea_in_either_order, 2)
{
    sw_world *world = test_world("water: [%s]", _i ? SEA ", " AQUEDUCT : AQUEDUCT ", " SEA);
    ASSERT_POINT(world, 0, 25, 0, "aqueduct", 0);
    ASSERT_POINT(world, 0, 19, 0, "aqueduct", 1);
    ASSERT_POINT(world, 0, 10, 0, "sea", 0);
    ASSERT_POINT(world, 0, -1, 0, "sea", 1);
    const sw_sample top = column_at(world, 0, 1.999, 0);
    ck_assert(top.height == 20.0 && top.bed == 18.0 && top.density == 1000.0f);
    const sw_sample open = column_at(world, 0, 2.001, 0);
    ck_assert(open.height == 0.0 && open.bed == -INFINITY && open.density == 1025.0f);

    const sw_water *water = sw_world_water(world);
    double heights[2];
    sw_water_heights(water, at_tick(0), sw_water_find(water, "sea"), (double[]){0, 0, 5, 0}, 2,
                     heights);
    ck_assert(heights[0] == 0.0 && heights[1] == 0.0);
    sw_water_heights(water, at_tick(0), sw_water_find(water, "aqueduct"), (double[]){0, 0, 5, 0}, 2,
                     heights);
    ck_assert(heights[0] == 20.0 && isnan(heights[1]));
    sw_world_destroy(world);
}

static double seabed(double x, double z)
{
    return -15.0 + 0.0 * (x + z);
}

TEST_LOOP(a_cave_under_the_sea_is_dry_but_for_its_pool, 3)
{
    sw_world *world =
        test_world("%swater: [" SEA ", " CAVE ", {name: pool, kind: pool, level: -26, %s}]",
                   _i == 1 ? test_terrain(seabed) : "", _i == 2 ? SQUARE(10) : SQUARE(5));
    ASSERT_POINT(world, 0, -10, 0, "sea", 1);
    ASSERT_POINT(world, 0, -22, 0, "pool", 0);
    ASSERT_POINT(world, 0, -27, 0, "pool", 1);
    ASSERT_POINT(world, 8, -27, 0, _i == 2 ? "pool" : "none", _i == 2);
    ASSERT_POINT(world, 11, -27, 0, _i == 1 ? "none" : "sea", _i != 1);
    ck_assert(height_at(world, 0, 0, 0) == 0.0 && point_at(world, 0, 0, -22, 0).height == -26.0);
    sw_world_destroy(world);
}

TEST(a_dry_dock_opens_the_surface_and_leaves_the_water_beneath)
{
    sw_world *world =
        test_world("water: [" SEA ", {name: dock, kind: dry, min: [0, -8, 0], max: [9, 2, 9]}]");
    ck_assert(isnan(height_at(world, 0, 4, 4)));
    ASSERT_POINT(world, 4, 30, 4, "none", 0);
    ASSERT_POINT(world, 4, -3, 4, "none", 0);
    ASSERT_POINT(world, 4, -9, 4, "sea", 1);
    sw_world_destroy(world);
}

TEST(overlaps_go_by_priority_then_area_then_name)
{
    sw_world *world = test_world(
        "water:\n- {name: b, kind: lake, " SQUARE(20) "}\n- {name: a, kind: lake, " SQUARE(
            20) "}\n"
                "- {name: large, kind: lake, " SQUARE(
                    50) "}\n"
                        "- {name: boss, kind: lake, priority: 1, level: -3, outline: [[10, -99], "
                        "[99, -99], [99, 99], [10, 99]]}");
    ASSERT_POINT(world, -30, -5, 0, "large", 1);
    ASSERT_POINT(world, 0, -5, 0, "a", 1);
    ASSERT_POINT(world, 15, -5, 0, "boss", 1);
    ASSERT_POINT(world, 15, -1, 0, "boss", 0);
    ASSERT_NEAR(height_at(world, 0, 15, 0), -3.0, 0.0);
    sw_world_destroy(world);
}

TEST(a_pool_on_the_seabed_leaves_the_sea_above_it)
{
    sw_world *world = test_world(
        "water: [" SEA
        ", {name: brine, kind: pool, level: -20, bed: -25, density: 1200, " SQUARE(9) "}]");
    ASSERT_NEAR(height_at(world, 0, 0, 0), 0.0, 0.0);
    ASSERT_POINT(world, 0, -10, 0, "sea", 1);
    ASSERT_NEAR(point_at(world, 0, 0, -22, 0).density, 1200.0, 0.0);
    ASSERT_POINT(world, 0, -26, 0, "sea", 1);
    sw_world_destroy(world);
}

TEST(a_harbour_calms_the_sea_across_its_blend)
{
    sw_world *world = test_world("seas: {sea: " W1 "}\nwater: [" OCEAN
                                 ", {name: harbour, kind: lake, blend: 10, " SQUARE(50) "}]");
    ASSERT_NEAR(height_at(world, 0, 0, 39), 0.0, 0.0);
    ASSERT_NEAR(height_at(world, 0, 0, 45), 0.5, 1e-5);
    ASSERT_NEAR(height_at(world, 0, 0, 49.99), 1.0, 1e-4);
    const sw_sample middle = column_at(world, 0, 0, 45);
    ASSERT_NEAR(-middle.normal[2] / middle.normal[1], 0.15, 1e-4);
    sw_world_destroy(world);
}

TEST(an_island_cuts_the_sea_but_not_its_own_pond)
{
    sw_world *world = test_world("water: [" SEA ", {name: isle, kind: island, " SQUARE(
        30) "}, {name: pond, kind: lake, level: 3, " SQUARE(5) "}]");
    ck_assert(isnan(height_at(world, 0, 20, 0)));
    ck_assert(height_at(world, 0, 0, 0) == 3.0 && height_at(world, 0, 31, 0) == 0.0);
    sw_world_destroy(world);
}

TEST(currents_add_up_and_fade_at_their_edges)
{
    sw_world *world =
        test_world("water:\n- {name: sea, kind: ocean, current: [0.5, 0]}\n- " AQUEDUCT "\n"
                   "- {name: gyre, kind: current, current: [0, 2], blend: 10, " SQUARE(
                       50) "}\n"
                           "- {name: duct, kind: current, water: aqueduct, current: [0, -1]}\n"
                           "- {name: rip, kind: current, path: [{at: [200, 0, 0], width: 20, "
                           "speed: 3}, {at: [400, 0, 0], width: 20, speed: 3}]}");
    ASSERT_NEAR(column_at(world, 0, 20, 0).velocity[0], 0.5, 0.0);
    ASSERT_NEAR(column_at(world, 0, 20, 0).velocity[2], 2.0, 0.0);
    ASSERT_NEAR(column_at(world, 0, 45, 0).velocity[2], 1.0, 1e-6);
    ASSERT_NEAR(column_at(world, 0, 51, 0).velocity[2], 0.0, 0.0);
    ASSERT_NEAR(column_at(world, 0, 0, 0).velocity[2], -1.0, 0.0);
    ASSERT_NEAR(column_at(world, 0, 300, 0).velocity[0], 3.5, 1e-6);
    sw_world_destroy(world);
}

/* The star's radius is known at each angle, which gives the answer without a polygon test. */
TEST(a_long_outline_holds_what_it_should)
{
    static char outline[4000 * 32];
    size_t size = 0;
    for (int i = 0; i <= 4000; i++) {
        const double angle = -2.0 * M_PI * (i % 4000) / 4000.0;
        const double radius = 300.0 + 100.0 * sin(9.0 * angle);
        size += (size_t)sprintf(outline + size, "[%.3f, %.3f],", radius * cos(angle),
                                radius * sin(angle));
    }
    sw_world *world = test_world("water: [{name: star, kind: lake, outline: [%s]}]", outline);
    sw_random random = {4};
    for (int i = 0; i < 20000; i++) {
        const double x = sw_random_between(&random, -450, 450);
        const double z = sw_random_between(&random, -450, 450);
        const double outside = hypot(x, z) - (300.0 + 100.0 * sin(9.0 * atan2(z, x)));
        REQUIRE(fabs(outside) < 0.02 || (outside > 0.0) == (bool)isnan(height_at(world, 0, x, z)),
                "wrong at %g, %g", x, z);
    }
    sw_world_destroy(world);
}

TEST(an_outline_includes_its_edge)
{
    sw_world *world = test_world("water: [{name: tarn, kind: lake, level: 4, " SQUARE(5) "}]");
    for (int i = 0; i < 9; i++) {
        const int row = i / 3;
        ASSERT_NEAR(height_at(world, 0, 5.0 * (i % 3 - 1), 5.0 * (row - 1)), 4.0, 0.0);
    }
    ck_assert(isnan(height_at(world, 0, 5.0, 5.0000001)));
    sw_world_destroy(world);
}

/* A tight cluster and a few far away make the grid nest; late additions stay outside it. */
TEST(each_of_many_pools_is_found)
{
    enum { POOLS = 1500 };
    static double corners[POOLS][3][2];
    static sw_basin_def defs[POOLS];
    sw_water *water;
    ASSERT_OK(sw_water_create(&(sw_settings){.tick_rate = 60, .gravity = 9.81}, &water, &error));
    for (int i = 0; i < POOLS; i++) {
        const int row = i / 40;
        const double x = (i % 97 ? 3.0 : 20000.0) * (i % 40);
        const double z = (i % 97 ? 3.0 : -20000.0) * (row + 1);
        memcpy(corners[i], (double[3][2]){{x, z}, {x + 2, z}, {x, z + 2}}, sizeof corners[i]);
        defs[i] = (sw_basin_def){.kind = SW_BASIN_POOL,
                                 .level = i,
                                 .bed = NAN,
                                 .density = 1000,
                                 .outline = corners[i],
                                 .outline_count = 3};
        sprintf(defs[i].name, "%d", i);
        const sw_change add = change_of(SW_CHANGE_ADD, 0, defs[i].name);
        ASSERT_OK(sw_water_add_basin(water, &defs[i], &error));
        ASSERT_OK(sw_water_add_change(water, &add, &error));
        ASSERT_OK(i < POOLS - 50 ? SW_OK : sw_water_commit(water, &error));
    }
    for (int i = 0; i < POOLS; i++) {
        const double *at = corners[i][0];
        double heights[2];
        sw_water_heights(water, at_tick(0), 0,
                         (double[]){at[0] + 0.5, at[1] + 0.5, at[0] + 1.5, at[1] + 1.5}, 2,
                         heights);
        REQUIRE(heights[0] == i && isnan(heights[1]), "pool %d", i);
        ASSERT_NEAR(sw_water_ceiling(water, at_tick(0), at[0] - 0.2, at[1] - 0.2, 0.3), i, 0.0);
    }
    sw_water_destroy(water);
}

static float immersion(const sw_world *world, double x, double y, float radius, float height)
{
    float share;
    sw_water_immersions(sw_world_water(world), at_tick(0), 0, (double[]){x, y, 0}, 1, radius,
                        height, &share);
    return share;
}

TEST(immersion_is_the_share_of_a_capsules_volume)
{
    sw_world *world = test_world("water: [" SEA ", " AQUEDUCT ", " CAVE "]");
    const double whole = M_PI * 0.25 * 1.0 + 4.0 / 3.0 * M_PI * 0.125;
    ASSERT_NEAR(immersion(world, 50, 1.1, 0.5f, 2.0f), 0.0, 0.0);
    ASSERT_NEAR(immersion(world, 50, 0.75, 0.5f, 2.0f), M_PI * 0.0625 * (0.5 - 0.25 / 3.0) / whole,
                1e-6);
    ASSERT_NEAR(immersion(world, 50, -0.3, 0.5f, 2.0f), 0.5 + M_PI * 0.25 * 0.3 / whole, 1e-6);
    ASSERT_NEAR(immersion(world, 50, -9.0, 0.5f, 2.0f), 1.0, 0.0);
    ASSERT_NEAR(immersion(world, 50, 0.5, 1.0f, 0.0f), 0.15625, 1e-6);
    ASSERT_NEAR(immersion(world, 50, 0.5, 0.0f, 2.0f), 0.25, 1e-6);
    ASSERT_NEAR(immersion(world, 0, 18.0, 0.5f, 2.0f), 0.5, 1e-6);
    ASSERT_NEAR(immersion(world, 0, -20.0, 0.5f, 2.0f), 0.5, 1e-6);
    ASSERT_NEAR(immersion(world, 0, NAN, 0.5f, 2.0f), 0.0, 0.0);
    sw_world_destroy(world);
}

TEST(a_probe_reaches_up_to_a_bed)
{
    sw_world *world = test_world("water: [" AQUEDUCT "]");
    const sw_probe probes[2] = {{.point = {0, 17.5, 0}, .reach = 0.4f},
                                {.point = {0, 17.5, 0}, .reach = 0.6f}};
    sw_probe_answer answers[2];
    sw_water_probe(sw_world_water(world), at_tick(0), probes, 2, answers);
    ck_assert(answers[0].water == 0 && answers[1].water == 1 && answers[1].level == 20.0);
    sw_world_destroy(world);
}

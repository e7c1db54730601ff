#include "tests/kernel/water/support.h"

static double beach(double x, double z)
{
    return x / 8.0 + 0.0 * z;
}

static double cliffs(double x, double z)
{
    return 25.0 * sin(x / 9.0) * cos(z / 13.0) - 8.0;
}

TEST(a_cell_is_two_triangles_and_its_edge_continues)
{
    uint16_t samples[] = {0, 10, 20, 100};
    const sw_terrain terrain = {2, 2, 100, {0, 0, 0}, {2, 100, 4}, samples};
    float normal[3];
    ASSERT_NEAR(sw_terrain_height(&terrain, 0.5, 1.0, normal), 7.5, 1e-12);
    ASSERT_NEAR(normal[0] / normal[1], -5.0, 1e-5);
    ASSERT_NEAR(sw_terrain_height(&terrain, 1.0, 2.0, NULL), 15.0, 1e-12);
    ASSERT_NEAR(sw_terrain_height(&terrain, 1.5, 3.0, normal), 57.5, 1e-12);
    ASSERT_NEAR(normal[2] / normal[1], -22.5, 1e-4);
    ASSERT_NEAR(sw_terrain_height(&terrain, 900.0, 2.0, normal), 55.0, 1e-12);
    ASSERT_NEAR(normal[0], 0.0, 0.0);
    ASSERT_NEAR(sw_terrain_height(&terrain, -6.0, 20.0, NULL), 20.0, 1e-12);
}

TEST(waves_fade_to_nothing_up_a_beach_and_land_is_no_water)
{
    sw_world *world =
        test_world("%sseas: {sea: " SWELL "}\nwater: [" OCEAN "]", test_terrain(beach));
    sw_world *open = ocean_world(SWELL);
    double last = 1.0;
    for (int step = -1000; step < 0; step++) {
        const double x = 0.1 * step;
        const sw_sample sample = column_at(world, 9, x, 3);
        const double unfaded = height_at(open, 9, x, 3);
        ASSERT_NEAR(sample.bed, x / 8.0, 1e-3);
        REQUIRE(sample.height > sample.bed, "a trough is under the bed at %g", x);
        REQUIRE(x > -60.0 || sample.height == unfaded, "deep water differs at %g", x);
        float bounds[2];
        sw_water_wave_bounds(sw_world_water(world), at_tick(9), 0, (double[]){x, 3, -200, 3}, 2,
                             bounds);
        const double fade = bounds[0] / bounds[1];
        ASSERT_NEAR(sample.height, fade * unfaded, 1e-5);
        ASSERT_NEAR(fade, last - 0.002, 0.002001);
        last = fade;
    }
    ASSERT_NEAR(last, 0.0, 1e-4);
    const sw_sample land = column_at(world, 9, 40, 3);
    ck_assert(land.water == 0 && isnan(land.height) && isnan(height_at(world, 9, 0.1, 3)));
    ASSERT_NEAR(land.bed, 5.0, 1e-3);
    ck_assert(point_at(world, 9, -40, -6, 3).water == 0);
    sw_world_destroy(open);
    sw_world_destroy(world);
}

/* A fold would show as a displaced point that is not on the surface. */
TEST(the_surface_never_folds_at_cliffs_in_a_storm_during_a_blend)
{
    sw_world *world =
        test_world("%sseas: {sea: " STEEP ", next: " G2 "}\nwater: [" OCEAN "]\n"
                   "weather: [{water: ocean, sea: next, over: 10}]\n"
                   "storms: [{water: ocean, at: [0, 0], radius: 120, gain: 3, over: 0}]",
                   test_terrain(cliffs));
    sw_random random = {5};
    int checked = 0;
    for (int i = 0; i < 6000; i++) {
        const uint64_t tick = sw_random_below(&random, 700);
        const double rest[2] = {sw_random_between(&random, -150, 150),
                                sw_random_between(&random, -150, 150)};
        double at[3];
        sw_water_displace(sw_world_water(world), at_tick(tick), 0, rest, 1, at);
        const sw_sample sample = column_at(world, tick, at[0], at[2]);
        if (sample.water) {
            ASSERT_NEAR(sample.height, at[1], 1e-3);
            REQUIRE(sample.height > sample.bed, "a trough is under the bed");
            checked++;
        }
    }
    ck_assert_int_gt(checked, 3000);
    sw_world_destroy(world);
}

TEST(the_normal_follows_the_fade_and_the_storm)
{
    sw_world *world =
        test_world("%sseas: {sea: " W1 "}\nwater: [{name: ocean, kind: ocean, sea: sea, fade: 3}]\n"
                   "storms: [{water: ocean, at: [-30, 20], radius: 40, gain: 2, over: 0}]",
                   test_terrain(beach));
    for (int step = -90; step < 0; step++) {
        const double x = step + 0.5;
        const sw_sample sample = column_at(world, 5, x, 1);
        ASSERT_NEAR(-sample.normal[0] / sample.normal[1],
                    (height_at(world, 5, x + 0.02, 1) - height_at(world, 5, x - 0.02, 1)) / 0.04,
                    1e-3);
        ASSERT_NEAR(-sample.normal[2] / sample.normal[1],
                    (height_at(world, 5, x, 1.02) - height_at(world, 5, x, 0.98)) / 0.04, 1e-3);
    }
    sw_world_destroy(world);
}

TEST(the_ground_ceiling_covers_its_radius_and_is_tight)
{
    sw_world *world = test_world("%s", test_terrain(cliffs));
    sw_random random = {6};
    for (int i = 0; i < 20000; i++) {
        const double x = sw_random_between(&random, -300, 300);
        const double z = sw_random_between(&random, -300, 300);
        const double radius = exp(sw_random_between(&random, -3, 7));
        const double ground = sw_terrain_height(
            sw_world_terrain(world), x + sw_random_between(&random, -radius, radius),
            z + sw_random_between(&random, -radius, radius), NULL);
        const double ceiling = sw_ground_ceiling(sw_world_water(world), x, z, radius);
        REQUIRE(ground <= ceiling + 1e-9 && (radius > 0.1 || ceiling < ground + 20.0), "at %g, %g",
                x, z);
    }
    sw_world_destroy(world);
}

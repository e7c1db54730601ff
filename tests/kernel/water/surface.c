#include <stdio.h>

#include "tests/kernel/water/support.h"

#define DAY (86400ULL * 60)

TEST(one_wave_has_its_known_heights)
{
    sw_world *world = ocean_world(W1);
    ASSERT_NEAR(height_at(world, 60, 0, 0), -0.183689, 1e-4);
    ASSERT_NEAR(height_at(world, 594, 0, 0), 0.100863, 1e-4);
    ASSERT_NEAR(height_at(world, 600, 0, 0), 0.273075, 1e-4);
    ASSERT_NEAR(height_at(world, DAY, 0, 0), -0.515511, 1e-4);
    ASSERT_NEAR(height_at(world, 30 * DAY, 0, 0), 0.857638, 1e-4);
    ASSERT_NEAR(height_at(world, 1ULL << 32, 0, 0), 0.989348, 1e-4);
    ASSERT_NEAR(height_at(world, 0, 999985.03, 0), -0.009425, 2e-4);
    sw_world_destroy(world);
}

TEST(the_height_is_that_of_the_displaced_surface)
{
    sw_world *world = ocean_world(G2);
    ASSERT_NEAR(height_at(world, 0, 0, 0), 2.0, 1e-3);
    ASSERT_NEAR(height_at(world, 0, 3, 0), 0.0, 1e-3);
    ASSERT_NEAR(height_at(world, 0, 5, 0), -1.026864, 1e-3);
    ASSERT_NEAR(height_at(world, 0, 10, 0), -2.0, 1e-3);
    sw_world_destroy(world);
}

/* Points within 1,000 km at times within ten years. */
static double worst_error(const sw_world *world, uint64_t seed, int places, int points)
{
    static reference sea;
    sw_random random = {seed};
    double worst = 0.0;
    for (int place = 0; place < places; place++) {
        const sw_time time = {sw_random_next(&random) % (3653 * DAY),
                              (uint16_t)sw_random_next(&random)};
        reference_start(&sea, sw_random_between(&random, -999000, 999000),
                        sw_random_between(&random, -999000, 999000));
        reference_add(&sea, find_sea(world, "sea"), 1.0, time);
        for (int i = 0; i < points; i++) {
            const double xz[2] = {sea.origin[0] + sw_random_between(&random, -400, 400),
                                  sea.origin[1] + sw_random_between(&random, -400, 400)};
            double height;
            sw_water_heights(sw_world_water(world), time, 0, xz, 1, &height);
            const double error =
                fabs(height - reference_height(&sea, xz[0], xz[1], (double[]){xz[0], xz[1]}));
            worst = error <= worst ? worst : error;
        }
    }
    return worst;
}

static const char *const steep_seas[] = {
    "{waves: [{length: 20, amplitude: 2.546479, choppiness: 1, direction: 17}]}",
    "{waves: [{length: 300, amplitude: 38.19718, choppiness: 1, direction: 200}]}",
    "{waves: [{length: 300, amplitude: 76.39437, choppiness: 0.5, direction: 45}]}",
    "{waves: [{length: 300, amplitude: 9.549296, choppiness: 4}]}",
    "{waves: [{length: 0.5, amplitude: 0.0636619, choppiness: 1}]}",
    "{choppiness: 1, waves: [{length: 200, amplitude: 12.7}, {length: 3, amplitude: 0.191}]}",
    ("{choppiness: 1, waves: [{length: 90, amplitude: 3.8}, {length: 31, amplitude: 1.3}, "
     "{length: 11, amplitude: 0.47, direction: 5}]}"),
    STEEP,
    "{spectrum: pierson-moskowitz, height: 8, period: 9, choppiness: 10, count: 8, spread: 0}",
    "{beaufort: 12, choppiness: 10, count: 64}",
    "{spectrum: jonswap, height: 1.5, period: 7, depth: 4, choppiness: 10, count: 19}",
};

TEST_LOOP(heights_are_within_a_millimetre_at_the_steepness_bound, SW_COUNT(steep_seas))
{
    sw_world *world = ocean_world(steep_seas[_i]);
    const double worst = worst_error(world, (uint64_t)_i, test_size(20, 2000), 200);
    if (test_size(0, 1)) {
        printf("worst error %.3f mm: %s\n", worst * 1e3, steep_seas[_i]);
        fflush(stdout);
    }
    ASSERT_NEAR(worst, 0.0, 1e-3);
    sw_world_destroy(world);
}

/* A few waves of very different lengths in one direction are what makes Newton's method cycle. */
TEST(random_seas_at_the_bound_are_within_a_millimetre)
{
    sw_random random = {11};
    for (int trial = 0; trial < test_size(60, 3000); trial++) {
        char sea[600];
        const uint32_t count = 2 + sw_random_below(&random, 3);
        int size = snprintf(sea, sizeof sea, "{choppiness: 1, waves: [");
        for (uint32_t i = 0; i < count; i++) {
            const double length = exp(sw_random_between(&random, 0.0, 5.7));
            size += snprintf(sea + size, sizeof sea - (size_t)size,
                             "{length: %.17g, amplitude: %.17g, direction: %g}, ", length,
                             0.8 / count * length / (2.0 * M_PI),
                             trial % 2 * sw_random_between(&random, -40.0, 40.0));
        }
        snprintf(sea + size, sizeof sea - (size_t)size, "]}");
        sw_world *world = ocean_world(sea);
        const double worst = worst_error(world, (uint64_t)trial, 2, 300);
        REQUIRE(worst <= 1e-3, "%g m wrong in %s", worst, sea);
        sw_world_destroy(world);
    }
}

TEST(displacement_matches_the_reference_and_lies_on_the_surface)
{
    static reference sea;
    sw_world *world = ocean_world(STEEP);
    sw_random random = {2};
    reference_start(&sea, 900000, -900000);
    reference_add(&sea, find_sea(world, "sea"), 1.0, at_tick(30 * DAY));
    for (int i = 0; i < 2000; i++) {
        const double rest[2] = {sw_random_between(&random, 899000, 901000),
                                sw_random_between(&random, -901000, -899000)};
        double got[3];
        double wanted[3];
        sw_water_displace(sw_world_water(world), at_tick(30 * DAY), 0, rest, 1, got);
        reference_displace(&sea, rest, wanted);
        for (int axis = 0; axis < 3; axis++) {
            ASSERT_NEAR(got[axis], wanted[axis], 1e-4);
        }
        ASSERT_NEAR(height_at(world, 30 * DAY, got[0], got[2]), got[1], 1e-3);
    }
    sw_world_destroy(world);
}

TEST_LOOP(normals_and_velocities_match_the_reference_at_any_depth, 2)
{
    static reference sea;
    sw_world *world = ocean_world(_i ? "{height: 1.5, period: 7, depth: 9}" : STEEP);
    sw_random random = {3};
    reference_start(&sea, 0, 0);
    reference_add(&sea, find_sea(world, "sea"), 1.0, at_tick(77));
    for (int i = 0; i < 500; i++) {
        const double x = sw_random_between(&random, -300, 300);
        const double z = sw_random_between(&random, -300, 300);
        const double below = i % 2 * sw_random_between(&random, 0, 9);
        double rest[2] = {x, z};
        const double east =
            reference_height(&sea, x + 0.02, z, rest) - reference_height(&sea, x - 0.02, z, rest);
        const double south =
            reference_height(&sea, x, z + 0.02, rest) - reference_height(&sea, x, z - 0.02, rest);
        const double height = reference_height(&sea, x, z, rest);
        double velocity[3];
        reference_velocity(&sea, rest, below, velocity);
        const sw_sample got =
            i % 2 ? point_at(world, 77, x, height - below, z) : column_at(world, 77, x, z);
        ASSERT_NEAR(-got.normal[0] / got.normal[1], east / 0.04, 2e-3);
        ASSERT_NEAR(-got.normal[2] / got.normal[1], south / 0.04, 2e-3);
        for (int axis = 0; axis < 3; axis++) {
            ASSERT_NEAR(got.velocity[axis], velocity[axis], 3e-3);
        }
    }
    sw_world_destroy(world);
}

static sw_probe_answer probe_at(const sw_world *world, double x, double y, float shortest)
{
    sw_probe_answer answer;
    const sw_probe probe = {.point = {x, y, 0.0}, .shortest = shortest};
    sw_water_probe(sw_world_water(world), at_tick(0), &probe, 1, &answer);
    return answer;
}

TEST(a_probe_gives_the_pressure_and_acceleration_of_linear_theory)
{
    sw_world *world = ocean_world(G2);
    const double k = 2.0 * M_PI / 20.0;
    const sw_probe_answer crest = probe_at(world, 0.0, -1.0, 0.0f);
    ASSERT_NEAR(crest.elevation, 2.0, 1e-4);
    ASSERT_NEAR(crest.head, 2.0 * exp(-3.0 * k), 1e-4);
    ASSERT_NEAR(crest.acceleration[1], -2.0 * 9.81 * k * exp(-3.0 * k), 1e-3);
    ASSERT_NEAR(crest.curvature, -2.0 * k * k, 1e-5);
    const sw_probe_answer face = probe_at(world, 3.0, 5.0, 0.0f);
    ASSERT_NEAR(face.acceleration[0], 2.0 * 9.81 * k, 1e-2);
    ck_assert(face.head == face.elevation);
    sw_world_destroy(world);
}

TEST(a_probe_fades_out_waves_that_are_too_short)
{
    sw_world *world = ocean_world(
        "{choppiness: 0, waves: [{length: 3, amplitude: 0.1}, {length: 40, amplitude: 1}]}");
    ASSERT_NEAR(probe_at(world, 0.0, 5.0, 1.5f).elevation, 1.1, 1e-5);
    ASSERT_NEAR(probe_at(world, 0.0, 5.0, 2.0f).elevation, 1.05, 1e-5);
    ASSERT_NEAR(probe_at(world, 0.0, 5.0, 3.0f).elevation, 1.0, 1e-5);
    ASSERT_NEAR(probe_at(world, 0.0, 5.0, 40.0f).elevation, 0.0, 0.0);
    sw_world_destroy(world);
}

TEST(places_outside_the_world_have_no_water)
{
    sw_world *world = ocean_world(W1);
    ck_assert(!isnan(height_at(world, 0, 1e6, -1e6)));
    ck_assert(isnan(height_at(world, 0, 1.000001e6, 0)) && isnan(height_at(world, 0, 0, NAN)));
    ck_assert(isnan(height_at(world, 0, INFINITY, 0)));
    ck_assert(point_at(world, 0, 0, NAN, 0).water == 0 &&
              point_at(world, 0, 0, -2e6, 0).water == 0);
    ck_assert(isfinite(height_at(world, UINT64_MAX, 0, 0)));
    sw_world_destroy(world);
}

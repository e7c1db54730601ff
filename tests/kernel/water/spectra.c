#include <stdio.h>

#include "tests/kernel/water/support.h"

#define POINTS 40000

/* Four standard deviations of the surface, over a wide area. */
static double significant_height(const sw_world *world)
{
    static double xz[2 * POINTS];
    static double heights[POINTS];
    sw_random random = {1};
    for (size_t i = 0; i < SW_COUNT(xz); i++) {
        xz[i] = sw_random_between(&random, -1e5, 1e5);
    }
    sw_water_heights(sw_world_water(world), at_tick(0), 0, xz, POINTS, heights);
    double sum = 0.0;
    double squares = 0.0;
    for (size_t i = 0; i < POINTS; i++) {
        sum += heights[i] / POINTS;
        squares += heights[i] * heights[i] / POINTS;
    }
    return 4.0 * sqrt(squares - sum * sum);
}

/* In degrees: a travelling surface rises where it falls away ahead. */
static double travel_direction(const sw_world *world)
{
    sw_random random = {2};
    double sum[2] = {0.0, 0.0};
    for (int i = 0; i < 4000; i++) {
        const double x = sw_random_between(&random, -1e5, 1e5);
        const double z = sw_random_between(&random, -1e5, 1e5);
        const double here = height_at(world, 0, x, z);
        const double rise = height_at(world, 3, x, z) - here;
        sum[0] += rise * (here - height_at(world, 0, x + 0.2, z));
        sum[1] += rise * (here - height_at(world, 0, x, z + 0.2));
    }
    return atan2(sum[1], sum[0]) * 180.0 / M_PI;
}

TEST_LOOP(a_spectrum_has_its_height_and_direction, 8)
{
    char sea[200];
    snprintf(sea, sizeof sea,
             "{spectrum: %s, height: 2, period: 8, direction: 120, count: %d, seed: %d}",
             _i < 4 ? "jonswap" : "pierson-moskowitz", 8 << _i % 4, _i);
    sw_world *world = ocean_world(sea);
    ck_assert_uint_eq(find_sea(world, "sea")->wave_count, 8U << _i % 4);
    ASSERT_NEAR(significant_height(world), 2.0, 0.04);
    ASSERT_NEAR(travel_direction(world), 120.0, 5.0);
    sw_world_destroy(world);
}

/* The energy-weighted mean of a power of the frequency, in Hz. */
static double moment(const sw_sea_def *sea, int power)
{
    double sum = 0.0;
    double energy = 0.0;
    for (const sw_wave_def *wave = sea->waves; wave < sea->waves + sea->wave_count; wave++) {
        const double k = 2.0 * M_PI / wave->length;
        const double omega = sqrt(9.81 * k * (isnan(sea->depth) ? 1.0 : tanh(k * sea->depth)));
        sum += wave->amplitude * wave->amplitude * pow(omega / (2.0 * M_PI), power);
        energy += wave->amplitude * wave->amplitude;
    }
    return sum / energy;
}

/* The energy period m(-1) / m(0) is 0.857 of the peak's for Pierson-Moskowitz, which is
 * Gamma(5/4) / (5/4)^(1/4), and about 0.9 for JONSWAP. */
TEST(a_spectrum_has_its_period_and_spread)
{
    sw_world *world = test_world("seas:\n  pm: {spectrum: pm, height: 2, period: 10, count: 64}\n"
                                 "  jonswap: {height: 2, period: 10, count: 64, spread: 31}\n"
                                 "  tma: {height: 2, period: 10, count: 64, depth: 4}");
    const sw_sea_def *jonswap = find_sea(world, "jonswap");
    ASSERT_NEAR(moment(find_sea(world, "pm"), -1), 10.0 * tgamma(1.25) / pow(1.25, 0.25), 0.1);
    ASSERT_NEAR(moment(jonswap, -1), 9.0, 0.1);
    ck_assert(moment(find_sea(world, "tma"), 1) > 1.1 * moment(jonswap, 1));
    double variance = 0.0;
    for (const sw_wave_def *wave = jonswap->waves; wave < jonswap->waves + 64; wave++) {
        variance += pow(wave->amplitude * wave->direction, 2) / 0.5;
    }
    ASSERT_NEAR(sqrt(variance), 31.0, 1e-6);
    sw_world_destroy(world);
}

TEST(a_steep_spectrum_loses_choppiness_and_keeps_its_height)
{
    sw_world *world = ocean_world("{height: 4, period: 5, choppiness: 1}");
    const sw_sea_def *sea = find_sea(world, "sea");
    double steepness = 0.0;
    for (const sw_wave_def *wave = sea->waves; wave < sea->waves + sea->wave_count; wave++) {
        steepness += wave->choppiness * wave->amplitude * 2.0 * M_PI / wave->length;
    }
    ASSERT_NEAR(steepness, 0.8, 1e-9);
    ASSERT_NEAR(significant_height(world), 4.0, 0.08);
    sw_world_destroy(world);
}

TEST_LOOP(a_beaufort_number_gives_its_probable_height, 3)
{
    static const struct {
        const char *sea;
        double height;
    } cases[] = {{"{beaufort: 0}", 0.0}, {"{beaufort: 4}", 1.0}, {"{beaufort: 8}", 5.5}};
    sw_world *world = ocean_world(cases[_i].sea);
    ASSERT_NEAR(significant_height(world), cases[_i].height, 0.02 * cases[_i].height);
    sw_world_destroy(world);
}

TEST_LOOP(an_eight_second_wave_has_the_length_of_its_depth, 3)
{
    static const struct {
        const char *sea;
        double length;
    } cases[] = {{"{depth: 2, waves: [{period: 8, amplitude: 0.2}]}", 34.6915},
                 {"{depth: 10, waves: [{period: 8, amplitude: 0.2}]}", 70.8984},
                 {"{waves: [{period: 8, amplitude: 0.2}]}", 99.9238}};
    sw_world *world = ocean_world(cases[_i].sea);
    ASSERT_NEAR(find_sea(world, "sea")->waves[0].length, cases[_i].length, 1e-4);
    ASSERT_NEAR(height_at(world, 100 * 480, 0, 0), 0.2, 1e-5);
    ASSERT_NEAR(height_at(world, 120, cases[_i].length / 4.0, 0), 0.2, 1e-5);
    sw_world_destroy(world);
}

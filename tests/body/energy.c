/* Still water only ever takes energy. SEAWAY_FULL_SIZE=1 tries a hundred times as many throws. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/random.h"
#include "tests/body/tank.h"
#include "tests/support/energy.h"

/* Per kilogram. */
static double energy(const tank *t)
{
    return kinetic_energy(t->model, &t->state) + GRAVITY * sw_body_centre(t->model, &t->state).y +
           GRAVITY * t->model->water_density / t->model->mass *
               displaced_moment(t->model, &t->state, 0.0);
}

/* The most that the energy ever exceeds what the body was thrown with, as a share of that. */
static double greatest_gain(tank *t, double seconds)
{
    const double start = energy(t);
    double most = -INFINITY;
    for (int i = tank_ticks(t, seconds); i > 0; i--) {
        tank_step(t);
        ASSERT_OK(sw_state_check(&t->state, &error));
        most = fmax(most, energy(t) / start - 1);
    }
    return most;
}

static double log_between(sw_random *random, double low, double high)
{
    return exp(sw_random_between(random, log(low), log(high)));
}

static sw_v3 random_vector(sw_random *random, double length)
{
    double v[3];
    for (int i = 0; i < 3; i++) {
        v[i] = sw_random_between(random, -1, 1);
    }
    return sw_v3_scale(sw_v3_unit(sw_v3_load(v)), length);
}

static void random_shape(sw_random *random, char *text, size_t size)
{
    const double a = log_between(random, 0.1, 5);
    const double b = a * log_between(random, 0.1, 1);
    const double c = a * log_between(random, 0.1, 1);
    static const char *const modes[] = {"", "", ", pontoon_preset: raft", ", float: column"};
    const uint32_t kind = sw_random_below(random, 8);
    if (kind < 4) {
        snprintf(text, size, "shapes: [{box: [%g, %g, %g]}]%s", a, b, c, modes[kind]);
    } else if (kind == 4) {
        snprintf(text, size, "shapes: [{sphere: %g}]", b);
    } else if (kind == 5) {
        snprintf(text, size, "shapes: [{capsule: {radius: %g, height: %g}}]", b / 2.1, a);
    } else if (kind == 6) {
        snprintf(text, size, "shapes: [{cylinder: {radius: %g, height: %g}}]", c, b);
    } else {
        snprintf(text, size, "shapes: [{box: [%g, %g, %g]}, {box: [%g, %g, %g], at: [%g, %g, 0]}]",
                 a, b, c, b, a, b, a / 3, a / 3);
    }
}

TEST(random_throws_stay_finite_and_gain_no_energy)
{
    static const int rates[] = {20, 30, 60, 120, 240};
    const long throws = getenv("SEAWAY_FULL_SIZE") ? 20000 : 200;
    for (long seed = 0; seed < throws; seed++) {
        sw_random random = {(uint64_t)seed};
        char shape[256];
        random_shape(&random, shape, sizeof shape);
        const int rate = rates[sw_random_below(&random, 5)];
        const double density = log_between(&random, 0.001, 8);
        const uint32_t damping = sw_random_below(&random, 2);
        tank t = tank_in(test_world("tick_rate: %d\n" CALM
                                    "models: {it: {%s, density: %g, damping: %u}}",
                                    rate, shape, density, damping),
                         "it");
        const sw_v3 axis = random_vector(&random, 1);
        tank_turn(&t, axis, sw_random_between(&random, 0, 180));
        t.state.position[1] = 2 * t.model->radius + sw_random_between(&random, 0, 1);
        sw_v3_storef(random_vector(&random, log_between(&random, 0.1, 50)), t.state.velocity);
        sw_v3_storef(random_vector(&random, log_between(&random, 0.1, 20)), t.state.spin);
        t.state.velocity[1] = -fabsf(t.state.velocity[1]);
        const double gain = greatest_gain(&t, 5);
        REQUIRE(gain < 1e-5, "seed %ld: %s, density %g, %d Hz: gains %g", seed, shape, density,
                rate, gain);
        tank_close(&t);
    }
}

/* Long hulls skim the surface, where their lines act most. A tethered one takes whole steps.
 * The water ahead of a sloping face turns a little of a step's fall into speed, which the next
 * takes back. */
TEST(hulls_thrown_along_the_surface_gain_no_energy)
{
    static const int rates[] = {20, 30, 60, 120, 240};
    const long throws = getenv("SEAWAY_FULL_SIZE") ? 20000 : 200;
    for (long seed = 0; seed < throws; seed++) {
        sw_random random = {(uint64_t)seed};
        const double length = log_between(&random, 0.5, 12);
        const double height = length * log_between(&random, 0.02, 0.4);
        const double beam = length * log_between(&random, 0.05, 0.6);
        const double stem = length * sw_random_between(&random, 0, 0.6);
        const int rate = rates[sw_random_below(&random, 5)];
        const double density = log_between(&random, 0.002, 3);
        tank t = tank_in(test_world("tick_rate: %d\n" CALM
                                    "models: {it: {density: %g, shapes: [{convex: ["
                                    "[0, 0, 0], [%g, 0, 0], [%g, %g, 0], [0, %g, %g], [0, %g, %g], "
                                    "[%g, %g, %g], [%g, %g, %g]]}]}}",
                                    rate, density, length - stem, length, height, height, beam / 2,
                                    height, -beam / 2, length - stem, height, beam / 2,
                                    length - stem, height, -beam / 2),
                         "it");
        const sw_v3 axis = random_vector(&random, 1);
        const double tilt = log_between(&random, 1, 90);
        tank_turn(&t, axis, tilt);
        t.state.position[1] = 0.1 + (length + beam) * sin(tilt * SW_PI / 180);
        const sw_v3 slant = random_vector(&random, log_between(&random, 0.01, 1));
        const sw_v3 course = {seed % 4 ? 1 : -1, -fabs(slant.y), slant.z};
        sw_v3_storef(sw_v3_scale(course, log_between(&random, 2, 120)), t.state.velocity);
        sw_v3_storef(random_vector(&random, log_between(&random, 0.01, 3)), t.state.spin);
        t.load.tethered = seed % 3 == 0;
        const double gain = greatest_gain(&t, 3);
        REQUIRE(gain < 1e-3, "seed %ld: %g m, density %g, %d Hz: gains %g", seed, length, density,
                rate, gain);
        tank_close(&t);
    }
}

TEST_LOOP(hull_thrown_at_50_metres_a_second_comes_to_rest, 12)
{
    static const int rates[] = {20, 60, 240};
    static const double densities[] = {0.001, 0.1, 0.5, 8};
    tank t = tank_in(test_world("tick_rate: %d\n" CALM
                                "models: {it: {shapes: [{box: [1.5, 0.5, 1]}], density: %g}}",
                                rates[_i % 3], densities[_i / 3]),
                     "it");
    t.state.position[1] = 3;
    sw_v3_storef((sw_v3){30, -40, 0}, t.state.velocity);
    sw_v3_storef((sw_v3){12, 0, 16}, t.state.spin);
    ck_assert(greatest_gain(&t, 60) <= 0);
    ck_assert(tank_speed(&t) < (densities[_i / 3] > 1 ? 15 : 0.05));
    tank_close(&t);
}

TEST_LOOP(light_bodies_dropped_at_the_slowest_tick_rate_settle, 12)
{
    static const char *const models[] = {
        "shapes: [{box: [1.5, 0.5, 1]}]", "shapes: [{box: [6, 1, 2]}]",
        "shapes: [{box: [1, 0.3, 1]}], pontoon_preset: raft", "shapes: [{box: 1}], float: column"};
    static const double densities[] = {0.001, 0.05, 0.6};
    tank t =
        tank_open("tick_rate: 20\n" CALM, "%s, density: %g", models[_i % 4], densities[_i / 4]);
    t.state.position[1] = 4;
    tank_turn(&t, (sw_v3){1, 0, 2}, 40);
    ck_assert(greatest_gain(&t, 60) <= 0);
    ASSERT_NEAR(t.state.velocity[1], 0, 0.001);
    ASSERT_NEAR(tank_spin(&t), 0, 0.05);
    ASSERT_NEAR(t.report.flotation.submerged, densities[_i / 4], 0.01 * densities[_i / 4]);
    tank_close(&t);
}

/* Smooth flow gives energy back to a rising sphere, and with no damping nothing else takes any. */
TEST_LOOP(undamped_sphere_never_bobs_higher, 4 * 3 * 3 * 2)
{
    static const int rates[] = {20, 30, 60, 240};
    static const double radii[] = {0.1, 0.3, 1}, densities[] = {0.25, 0.5, 0.85};
    const double radius = radii[_i / 4 % 3];
    tank t = tank_in(test_world("tick_rate: %d\n" CALM
                                "models: {it: {shapes: [{sphere: %g}], density: %g, damping: 0}}",
                                rates[_i % 4], radius, densities[_i / 12 % 3]),
                     "it");
    const double start = radius * (_i < 36 ? 1.0 : 0.5);
    t.state.position[1] = start;
    for (int i = tank_ticks(&t, 100); i > 0; i--) {
        tank_step(&t);
        REQUIRE(t.state.position[1] <= start, "it rises to %g radii", t.state.position[1] / radius);
    }
    tank_close(&t);
}

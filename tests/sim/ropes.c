/* A rope's stiffness, and its winch. */
#include "tests/sim/measure.h"

#define MASS 200.0
#define WEIGHT (MASS * GRAVITY)
#define LOAD "models: {load: {shapes: [{box: 0.5}], mass: 200}}\n"

/* A load that hangs 10 m under the origin, by a rope with further keys. */
static sw_sim *hang(int tick_rate, const char *keys)
{
    return sim_of("tick_rate: %d\n" LOAD "bodies: [{name: load, model: load, at: [0, -10, 0]}]\n"
                  "joints: [{kind: rope, between: [load], at: [0, -10, 0], to: [0, 0, 0], %s}]",
                  tick_rate, keys);
}

static void wind(sw_sim *sim, double length, double speed, double force)
{
    sw_command command = sw_command_default(SW_COMMAND_WINCH);
    command.as.winch =
        (sw_winch){joint_at(sim, 0).id, (float)length, (float)speed, .force = (float)force};
    give(sim, &command);
}

static double depth(const sw_sim *sim)
{
    return -position_of(sim, "load").y;
}

static const struct {
    const char *keys;
    double stretch;
} ropes[] = {
    {"length: 10", 0.0},
    {"stiffness: 4000", WEIGHT / 4000.0},
    {"stiffness: 2e5", WEIGHT / 2e5},
    {"breaking_force: 5000", 0.01 * 10.0 * WEIGHT / 5000.0},
    {"breaking_force: 5000, stiffness: 1e4", WEIGHT / 1e4},
};

/* The rest wind alike. */
enum { ROPE_COUNT = sizeof ropes / sizeof *ropes, WOUND_COUNT = 3 };

TEST_LOOP(rope_stretches_by_its_load_over_its_stiffness, ROPE_COUNT *TICK_RATE_COUNT)
{
    const double stretch = ropes[_i % ROPE_COUNT].stretch;
    sw_sim *sim = hang(tick_rates[_i / ROPE_COUNT], ropes[_i % ROPE_COUNT].keys);
    run_seconds(sim, 6.0);
    ASSERT_NEAR(depth(sim) - 10.0, stretch, 0.01 * stretch + 1e-4);
    ASSERT_NEAR(joint_at(sim, 0).force / WEIGHT, 1.0, 0.01);
    sw_sim_destroy(sim);
}

/* A weightless load that runs out 0.37 m of slack at 3 m/s. */
static sw_sim *snatch(int tick_rate, double stiffness, double breaking_force)
{
    return sim_of("tick_rate: %d\n" LOAD
                  "bodies: [{name: load, model: load, at: [10, 0, 0], velocity: [3, 0, 0],"
                  " gravity_scale: 0}]\n"
                  "joints: [{kind: rope, between: [load], at: [10, 0, 0], to: [0, 0, 0],"
                  " length: 10.37, stiffness: %g, breaking_force: %g}]",
                  tick_rate, stiffness, breaking_force);
}

static const double stiffnesses[] = {2e3, 5e4, 5e5};

TEST_LOOP(snatch_peaks_at_the_speed_times_the_root_of_stiffness_and_mass, 3 * TICK_RATE_COUNT)
{
    const double stiffness = stiffnesses[_i % 3];
    sw_sim *sim = snatch(tick_rates[_i / 3], stiffness, 1e8);
    double peak = 0.0;
    for (int tick = ticks_in(sim, 2.0); tick > 0; tick--) {
        run_ticks(sim, 1);
        peak = fmax(peak, joint_at(sim, 0).force);
    }
    note_figure("peak over v sqrt(k m)", peak / (3.0 * sqrt(stiffness * MASS)));
    ASSERT_NEAR(peak / (3.0 * sqrt(stiffness * MASS)), 1.0, 0.15);
    /* It comes back, and no faster than it went. */
    ASSERT_NEAR(velocity_of(sim, "load").x, -1.5, 1.5);
    sw_sim_destroy(sim);
}

TEST_LOOP(snatch_breaks_a_rope_that_is_weaker_than_its_peak_and_no_other, 2 * TICK_RATE_COUNT)
{
    const bool weak = _i % 2;
    sw_sim *sim = snatch(tick_rates[_i / 2], 5e4, (weak ? 0.8 : 1.2) * 3.0 * sqrt(5e4 * MASS));
    run_seconds(sim, 1.0);
    ck_assert_uint_eq(sw_sim_statistics(sim).joints, !weak);
    ck_assert_int_eq(velocity_of(sim, "load").x > 0.0, weak);
    sw_sim_destroy(sim);
}

TEST_LOOP(winch_lifts_a_sleeping_load_and_lowers_it_at_its_speed, WOUND_COUNT *TICK_RATE_COUNT)
{
    const double stretch = ropes[_i % WOUND_COUNT].stretch;
    sw_sim *sim = hang(tick_rates[_i / WOUND_COUNT], ropes[_i % WOUND_COUNT].keys);
    run_seconds(sim, 5.0);
    wind(sim, 7.0, 0.5, 0.0);
    run_seconds(sim, 4.0);
    ASSERT_NEAR(joint_at(sim, 0).length, 8.0, 0.001);
    ASSERT_NEAR(depth(sim), 8.0 + stretch, 0.005);
    ASSERT_NEAR(velocity_of(sim, "load").y, 0.5, 0.005);
    ASSERT_NEAR(joint_at(sim, 0).force / WEIGHT, 1.0, 0.01);
    run_seconds(sim, 6.0);
    ASSERT_NEAR(joint_at(sim, 0).length, 7.0, 1e-5);
    ASSERT_NEAR(depth(sim), 7.0 + stretch, 0.005);

    wind(sim, 20.0, 1.0, 0.0);
    run_seconds(sim, 4.0);
    ASSERT_NEAR(depth(sim), 11.0 + stretch, 0.005);
    ASSERT_NEAR(velocity_of(sim, "load").y, -1.0, 0.005);
    wind(sim, 20.0, 0.0, 0.0);
    run_seconds(sim, 4.0);
    ASSERT_NEAR(depth(sim), 11.0 + stretch, 0.005);
    sw_sim_destroy(sim);
}

TEST_LOOP(winch_too_weak_for_its_load_holds_it_and_a_stronger_one_lifts_it,
          WOUND_COUNT *TICK_RATE_COUNT)
{
    const double stretch = ropes[_i % WOUND_COUNT].stretch;
    sw_sim *sim = hang(tick_rates[_i / WOUND_COUNT], ropes[_i % WOUND_COUNT].keys);
    run_seconds(sim, 5.0);
    wind(sim, 2.0, 0.5, 0.9 * WEIGHT);
    run_seconds(sim, 3.0);
    ASSERT_NEAR(joint_at(sim, 0).length, 10.0, 0.002);
    ASSERT_NEAR(depth(sim), 10.0 + stretch, 0.005);
    wind(sim, 2.0, 0.5, 1.2 * WEIGHT);
    run_seconds(sim, 5.0);
    ASSERT_NEAR(velocity_of(sim, "load").y, 0.5, 0.005);
    sw_sim_destroy(sim);
}

/* Far below the winch's speed, the load feels just its force. */
TEST_LOOP(winch_at_its_limit_draws_a_free_load_with_that_force, WOUND_COUNT *TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" LOAD
                         "bodies: [{name: load, model: load, at: [20, 0, 0], gravity_scale: 0}]\n"
                         "joints: [{kind: rope, between: [load], at: [20, 0, 0], to: [0, 0, 0],"
                         " %s}]",
                         tick_rates[_i / WOUND_COUNT],
                         _i % WOUND_COUNT ? ropes[_i % WOUND_COUNT].keys : "length: 20");
    wind(sim, 1.0, 3.0, 100.0);
    run_seconds(sim, 2.0);
    ASSERT_NEAR(velocity_of(sim, "load").x, -100.0 / MASS * 2.0, 0.05);
    sw_sim_destroy(sim);
}

/* Friction could hold 1,177 N. */
TEST_LOOP(winch_takes_in_slack_and_stalls_at_its_force_on_a_load_that_stays,
          WOUND_COUNT *TICK_RATE_COUNT)
{
    static const char *const keys[] = {"", ", stiffness: 4000", ", stiffness: 2e5"};
    static const double stretches[] = {0.0, 800.0 / 4000.0, 800.0 / 2e5};
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {load: {shapes: [{box: [2, 0.2, 2]}], mass: 200},"
                         " quay: {shapes: [{box: [40, 1, 40]}]}}\n"
                         "bodies: [{name: load, model: load, at: [10, 0.1, 0]},"
                         " {model: quay, motion: static, at: [0, -0.5, 0]}]\n"
                         "joints: [{kind: rope, between: [load], at: [10, 0.1, 0],"
                         " to: [0, 0.1, 0], length: 11%s}]",
                         tick_rates[_i / WOUND_COUNT], keys[_i % WOUND_COUNT]);
    wind(sim, 2.0, 0.5, 800.0);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(joint_at(sim, 0).length, 10.5, 0.001);
    run_seconds(sim, 4.0);
    ASSERT_NEAR(position_of(sim, "load").x, 10.0, 0.002);
    ASSERT_NEAR(joint_at(sim, 0).force / 800.0, 1.0, 0.03);
    ASSERT_NEAR(joint_at(sim, 0).length, 10.0 - stretches[_i % WOUND_COUNT], 0.01);
    sw_sim_destroy(sim);
}

TEST_LOOP(load_that_hangs_from_a_hull_afloat_is_at_rest_and_pulls_with_its_weight, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" CALM "models: {load: {shapes: [{box: 0.5}], mass: 200},"
                         " hull: {shapes: [{box: [8, 1, 4]}], mass: 15800}}\n"
                         "bodies: [{name: hull, model: hull},"
                         " {name: load, model: load, at: [0, 3, 0]}]\n"
                         "joints: [{kind: rope, between: [hull, load], at: [0, 6, 0],"
                         " stiffness: 5e4}]",
                         tick_rates[_i]);
    run_seconds(sim, 10.0);
    ASSERT_NEAR(speed_of(sim, "load"), 0.0, 0.001);
    ASSERT_NEAR(joint_at(sim, 0).force / WEIGHT, 1.0, 0.01);
    sw_sim_destroy(sim);
}

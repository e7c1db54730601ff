/* Bumps, rams, tows and moorings afloat. Momentum includes that of the water a hull carries. */
#include "tests/sim/measure.h"

/* With no drag and no wave making, the water takes no momentum for good. */
#define GLIDING_BARGE "{shapes: [{box: [16, 1.5, 6]}], mass: 20000, damping: 0, drag: 0}"
#define GLIDING_BALL "{shapes: [{sphere: 2.12}], mass: 20000, damping: 0, drag: 0}"
#define GLIDING_TUG                                                                                \
    "{shapes: [{box: [6, 0.6, 2.4]}], mass: 800, damping: 0, drag: 0,"                             \
    " propellers: [{at: [-3, -0.45, 0], thrust: 5000}]}"
#define LAUNCH                                                                                     \
    "{shapes: [{convex: [[3.5, 0.7, 0], [2.7, -0.3, 0], [2, 0.7, 1.2], [2, 0.7, -1.2],"            \
    " [-3, 0.7, 1.2], [-3, 0.7, -1.2], [1.6, -0.3, 1], [1.6, -0.3, -1], [-3, -0.3, 1],"            \
    " [-3, -0.3, -1]]}], mass: 1800, friction: 1, center_of_mass: [-0.5, -0.1, 0],"                \
    " foils: [{at: [-2.9, -0.5, 0], area: 0.2, steer: 15},"                                        \
    " {at: [-1, -0.4, 0], area: 0.5, span: 0.3}]}"

static void check_momentum(const char *what, double actual, double expected)
{
    note_figure(what, actual / expected);
    REQUIRE(fabs(actual / expected - 1.0) < 0.05, "%s is %.3f", what, actual / expected);
}

TEST_LOOP(barge_that_bumps_a_ball_of_its_mass_shares_its_momentum, TICK_RATE_COUNT)
{
    const double barge = surge_mass(GLIDING_BARGE, 0.5417);
    const double ball = surge_mass(GLIDING_BALL, 0.0);
    sw_sim *sim =
        sim_of("tick_rate: %d\n" CALM "models: {barge: " GLIDING_BARGE ", ball: " GLIDING_BALL "}\n"
               "bodies: [{name: barge, model: barge, at: [0, 0.5417, 0],"
               " velocity: [1, 0, 0]}, {name: ball, model: ball, at: [11, 0, 0]}]",
               tick_rates[_i]);
    run_seconds(sim, 1.5);
    const double speeds[2] = {velocity_of(sim, "barge").x, velocity_of(sim, "ball").x};
    check_momentum("share of momentum kept in a bump", barge * speeds[0] + ball * speeds[1], barge);
    ASSERT_NEAR(speeds[0], speeds[1], 0.02);
    ASSERT_NEAR(speeds[1], 0.45, 0.05);
    sw_sim_destroy(sim);
}

/* A second launch, which hits nothing, shows what the water takes meanwhile. */
TEST_LOOP(launch_that_rams_a_block_of_its_mass_gives_it_half_its_speed, TICK_RATE_COUNT)
{
    const double launch = surge_mass(LAUNCH, 0.12);
    sw_sim *sim =
        sim_of("tick_rate: %d\n" CALM "models: {launch: " LAUNCH
               ", block: {shapes: [{box: [1, 1, 2]}], mass: 1800, friction: 0}}\n"
               "bodies: [{name: launch, model: launch, at: [0, 0.12, 0], velocity: [5, 0, 0]},"
               " {name: block, model: block, at: [4.6, 0.82, 0], gravity_scale: 0},"
               " {name: clear, model: launch, at: [0, 0.12, 50], velocity: [5, 0, 0]}]",
               tick_rates[_i]);
    run_seconds(sim, 0.2);
    const double speeds[2] = {velocity_of(sim, "launch").x, velocity_of(sim, "block").x};
    check_momentum("share of momentum kept in a ram", launch * speeds[0] + 1800.0 * speeds[1],
                   launch * velocity_of(sim, "clear").x);
    ASSERT_NEAR(speeds[0], 2.4, 0.2);
    ASSERT_NEAR(speeds[1], 2.4, 0.2);
    sw_sim_destroy(sim);
}

static sw_sim *gliding_tow(int tick_rate, const char *tug_start, double rope_length)
{
    return sim_of("tick_rate: %d\n" CALM "models: {tug: " GLIDING_TUG ", barge: " GLIDING_BARGE
                  "}\nbodies: [{name: tug, model: tug, at: [0, 0.244, 0], %s},"
                  " {name: barge, model: barge, at: [-21, 0.542, 0]}]\n"
                  "joints: [{kind: rope, between: [tug, barge], at: [-3, 0.3, 0],"
                  " to: [-13, 0.3, 0], length: %g}]",
                  tick_rate, tug_start, rope_length);
}

static double momentum_of_tow(const sw_sim *sim)
{
    return surge_mass(GLIDING_TUG, 0.244) * velocity_of(sim, "tug").x +
           surge_mass(GLIDING_BARGE, 0.542) * velocity_of(sim, "barge").x;
}

TEST_LOOP(tow_gathers_the_momentum_that_its_thrust_gives, TICK_RATE_COUNT)
{
    sw_sim *sim = gliding_tow(tick_rates[_i], "controls: {throttle: 1}", 10.0);
    run_seconds(sim, 4.0);
    check_momentum("share of its thrust's impulse that a tow has", momentum_of_tow(sim),
                   5000.0 * 4.0);
    ASSERT_NEAR(position_of(sim, "tug").x - position_of(sim, "barge").x, 21.0, 0.2);
    sw_sim_destroy(sim);
}

TEST_LOOP(rope_that_snatches_taut_keeps_the_tows_momentum, TICK_RATE_COUNT)
{
    sw_sim *sim = gliding_tow(tick_rates[_i], "velocity: [2, 0, 0]", 10.5);
    const double before = momentum_of_tow(sim);
    run_seconds(sim, 1.5);
    ck_assert_double_lt(velocity_of(sim, "tug").x, 0.2);
    check_momentum("share of momentum kept in a snatch", momentum_of_tow(sim), before);
    sw_sim_destroy(sim);
}

/* The tow has the same thrust, 4% more mass and the drag of two hulls. */
TEST_LOOP(towed_barge_is_a_little_slower_than_one_that_drives_itself, TICK_RATE_COUNT)
{
    sw_sim *sim =
        sim_of("tick_rate: %d\n" CALM "models:\n"
               "  tug: {shapes: [{box: [6, 0.6, 2.4]}], mass: 800,"
               " propellers: [{at: [-3, -0.45, 0], thrust: 5000}]}\n"
               "  barge: {shapes: [{box: [16, 1.5, 6]}], mass: 20000,"
               " propellers: [{at: [-8, -0.9, 0], thrust: 5000}]}\n"
               "bodies:\n"
               "- {name: tug, model: tug, at: [0, 0.244, 0], controls: {throttle: 1}}\n"
               "- {name: towed, model: barge, at: [-21, 0.542, 0]}\n"
               "- {name: driven, model: barge, at: [-21, 0.542, 100], controls: {throttle: 1}}\n"
               "joints: [{kind: rope, between: [tug, towed], at: [-3, 0.3, 0], to: [-13, 0.3, 0]}]",
               tick_rates[_i]);
    run_seconds(sim, 5.0);
    const double share = velocity_of(sim, "towed").x / velocity_of(sim, "driven").x;
    note_figure("a towed barge's speed over a driven one's", share);
    ASSERT_NEAR(share, 0.93, 0.06);
    sw_sim_destroy(sim);
}

TEST_LOOP(mooring_holds_a_skiff_that_drifts_onto_it, TICK_RATE_COUNT)
{
    sw_sim *sim =
        sim_of("tick_rate: %d\nwater: [{name: ocean, kind: ocean, current: [0.5, 0]}]\n"
               "models: {skiff: {shapes: [{box: [6, 0.6, 2.4]}], mass: 800}}\n"
               "bodies: [{name: skiff, model: skiff, at: [0, 0.2444, 0], velocity: [0.5, 0, 0]}]\n"
               "joints: [{kind: rope, between: [skiff, world], at: [-3, 0.244, 0],"
               " to: [-13, 0.244, 0], length: 10.3, breaking_force: 200000}]",
               tick_rates[_i]);
    double peak = 0.0;
    for (int tick = 0; tick < ticks_in(sim, 60.0); tick++) {
        run_ticks(sim, 1);
        REQUIRE(count_events(sim, SW_EVENT_JOINT_BROKEN) == 0, "it breaks in tick %d", tick + 1);
        peak = fmax(peak, joint_at(sim, 0).force);
    }
    note_figure("newtons at the peak of a mooring's snatch", peak);
    ASSERT_NEAR(position_of(sim, "skiff").x, 0.3, 0.02);
    sw_sim_destroy(sim);
}

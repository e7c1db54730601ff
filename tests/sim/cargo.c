/* A boat that carries loose cargo is still a boat. */
#include "tests/sim/measure.h"

static double share_off(double actual, double expected)
{
    return fabs(actual / expected - 1.0);
}

TEST_LOOP(light_parcel_changes_a_skiffs_speed_by_under_two_percent, TICK_RATE_COUNT)
{
    sw_sim *sim =
        sim_of("tick_rate: %d\n" CALM "models:\n"
               "  parcel: {shapes: [{box: 0.3}], mass: 5}\n"
               "  skiff:\n"
               "    shapes: [{box: [6, 0.6, 2.4]}]\n"
               "    mass: 800\n"
               "    propellers: [{at: [-3, -0.45, 0], thrust: 1500, steer: 20}]\n"
               "    foils: [{at: [-2.8, -0.5, 0], area: 0.2}]\n"
               "bodies:\n"
               "- {name: empty, model: skiff, at: [0, 0.244, 0], controls: {throttle: 1}}\n"
               "- {name: laden, model: skiff, at: [0, 0.244, 300], controls: {throttle: 1}}\n"
               "- {name: parcel, model: parcel, at: [0, 0.694, 300]}\n"
               "- {name: empty_turn, model: skiff, at: [0, 0.244, 600],"
               " controls: {throttle: 1, rudder: 1}}\n"
               "- {name: laden_turn, model: skiff, at: [0, 0.244, 900],"
               " controls: {throttle: 1, rudder: 1}}\n"
               "- {name: parcel_turn, model: parcel, at: [0, 0.694, 900]}",
               tick_rates[_i]);
    double worst = 0.0;
    for (int second = 1; second <= (full_size() || tick_rates[_i] == 60 ? 60 : 20); second++) {
        run_seconds(sim, 1.0);
        const double straight = share_off(speed_of(sim, "laden"), speed_of(sim, "empty"));
        const double turning = share_off(speed_of(sim, "laden_turn"), speed_of(sim, "empty_turn"));
        REQUIRE(straight < 0.02 && turning < 0.02,
                "at %d s the speed is off by %.1f%%, and by %.1f%% in the turn", second,
                100.0 * straight, 100.0 * turning);
        worst = fmax(worst, fmax(straight, turning));
    }
    note_figure("share by which a parcel changes a skiff's speed", worst);
    ASSERT_NEAR(state_of(sim, "laden_turn").spin[1] / state_of(sim, "empty_turn").spin[1], 1.0,
                0.02);
    const sw_v3 stowed = {0.0, 0.45, 0.0};
    ASSERT_NEAR(sw_v3_distance(position_on(sim, "parcel", "laden"), stowed), 0.0, 0.02);
    ASSERT_NEAR(sw_v3_distance(position_on(sim, "parcel_turn", "laden_turn"), stowed), 0.0, 0.02);
    sw_sim_destroy(sim);
}

TEST_LOOP(stacked_cargo_sinks_a_barge_by_its_weight, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" CALM "models: {" BARGE
                         ", load: {shapes: [{box: [1, 0.5, 1]}], mass: 750}}\n"
                         "bodies: [{name: barge, model: barge, at: [0, 0.375, 0]},"
                         " {model: load, at: [-2, 1.125, -0.75],"
                         " grid: {count: [2, 2, 2], step: [4, 0.5, 1.5]}}]",
                         tick_rates[_i]);
    run_seconds(sim, 20.0);
    const double draft = (4000.0 + 8 * 750.0) / (1000.0 * 8.0 * 4.0);
    note_figure("metres by which a laden barge's draft is off",
                0.5 - position_of(sim, "barge").y - draft);
    ASSERT_NEAR(0.5 - position_of(sim, "barge").y, draft, 0.001);
    sw_sim_destroy(sim);
}

/* The sea gets up from a calm, so that nothing is thrown at the start. */
#define LIGHTER_IN_A_RISING_SEA                                                                    \
    "tick_rate: %d\n" CALM "seas: {swell: {height: 1.5, period: 7, direction: 160, count: 8}}\n"   \
    "weather: [{water: ocean, sea: swell, over: 4}]\n"                                             \
    "models:\n"                                                                                    \
    "  load: {shapes: [{box: [1.5, 0.4, 1.5]}], mass: 1000}\n"                                     \
    "  lighter:\n"                                                                                 \
    "    shapes: [{box: [8, 1, 4]}]\n"                                                             \
    "    propellers: [{at: [-4, -0.8, 0], thrust: 6000}]\n"                                        \
    "    foils: [{at: [-3.8, -0.9, 0], area: 1}]\n"

TEST_LOOP(laden_boat_in_waves_keeps_its_cargo_and_moves_like_one_of_the_same_mass, TICK_RATE_COUNT)
{
    sw_sim *laden =
        sim_of(LIGHTER_IN_A_RISING_SEA
               "    mass: 11000\n"
               "bodies: [{name: boat, model: lighter, at: [0, 0.125, 0], controls: {throttle: 1}},"
               " {name: load, model: load, at: [0, 0.825, 0]}]",
               tick_rates[_i]);
    sw_sim *solid =
        sim_of(LIGHTER_IN_A_RISING_SEA
               "    mass: 12000\n    center_of_mass: [0, %g, 0]\n"
               "bodies: [{name: boat, model: lighter, at: [0, 0.125, 0], controls: {throttle: 1}}]",
               tick_rates[_i], 0.7 * 1000.0 / 12000.0);
    double highest = 0.0;
    for (int look = 0; look < 80; look++) {
        run_seconds(laden, 0.25);
        run_seconds(solid, 0.25);
        ASSERT_NEAR(position_of(laden, "boat").y, position_of(solid, "boat").y, 0.05);
        ASSERT_NEAR(sw_v3_distance(position_on(laden, "load", "boat"), (sw_v3){0.0, 0.7, 0.0}), 0.0,
                    0.02);
        highest = fmax(highest, position_of(solid, "boat").y);
    }
    ck_assert_double_gt(highest, 0.4);
    const double run = sw_v3_length(position_of(solid, "boat"));
    const double apart = sw_v3_distance(position_of(laden, "boat"), position_of(solid, "boat"));
    note_figure("share of its run by which a laden boat in waves parts from a solid one",
                apart / run);
    ck_assert_double_gt(run, 20.0);
    ASSERT_NEAR(apart / run, 0.0, 0.02);
    sw_sim_destroy(laden);
    sw_sim_destroy(solid);
}

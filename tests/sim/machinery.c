/* Kinematic bodies that carry things round, or squeeze them. */
#include "tests/sim/measure.h"

#define MODELS                                                                                     \
    "models: {floor: {shapes: [{box: [30, 2, 30], at: [0, -1, 0]}]}, door: {shapes: [{box: [0.2, " \
    "3, 3]}]},"                                                                                    \
    " press: {shapes: [{box: [3, 0.2, 3]}]}, crate: {shapes: [{box: 1}], mass: 50},"               \
    " person: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}}\n"

TEST_LOOP(crate_keeps_its_place_on_a_turntable, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of(
        "tick_rate: %d\n" MODELS
        "bodies: [{name: table, model: floor, motion: kinematic, spin: [0, 0.5, 0]},"
        " {name: crate, model: crate, at: [5, 0.5, 0], velocity: [0, 0, -2.5], spin: [0, 0.5, 0]}]",
        tick_rates[_i]);
    run_seconds(sim, 30.0);
    ASSERT_NEAR(sw_v3_distance(position_on(sim, "crate", "table"), (sw_v3){5.0, 0.5, 0.0}), 0.0,
                0.01);
    sw_sim_destroy(sim);
}

TEST_LOOP(what_a_kinematic_body_squeezes_stays_out_of_static_ones, TICK_RATE_COUNT)
{
    sw_sim *sim =
        sim_of("tick_rate: %d\n" MODELS "bodies:\n- {model: floor, motion: static}\n"
               "- {model: door, motion: static, at: [2, 1.5, 0]}\n"
               "- {model: door, motion: kinematic, at: [-1, 1.5, 0], velocity: [0.5, 0, 0]}\n"
               "- {name: crate, model: crate, at: [0, 0.5, 0]}\n"
               "- {model: press, motion: kinematic, at: [10, 2.5, 0], velocity: [0, -0.5, 0]}\n"
               "- {name: person, model: person, at: [10, 0.9, 0]}\n",
               tick_rates[_i]);
    double furthest = 0.0, lowest = 1.0;
    for (int tick = ticks_in(sim, 8.0); tick > 0; tick--) {
        run_ticks(sim, 1);
        furthest = fmax(furthest, position_of(sim, "crate").x);
        lowest = fmin(lowest, position_of(sim, "person").y);
    }
    ASSERT_NEAR(furthest, 1.4, 0.01);
    ASSERT_NEAR(lowest, 0.9, 0.01);
    sw_sim_destroy(sim);
}

/* Balls, logs and coins come to rest, and stay stacked. */
#include "tests/sim/measure.h"

#define FLOOR "floor: {shapes: [{box: [200, 2, 200], at: [0, -1, 0]}]}"

/* The resistance is 0.007 of the friction, and a rolling ball has 7/5 of its mass. */
TEST_LOOP(rolling_ball_stops_in_the_distance_that_its_resistance_gives, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of(
        "tick_rate: %d\nmodels: {" FLOOR ", ball: {shapes: [{sphere: 0.1}], mass: 30}}\n"
        "bodies: [{model: floor, motion: static},"
        " {name: ball, model: ball, at: [0, 0.1, 0], velocity: [0.3, 0, 0], spin: [0, 0, -3]},"
        " {name: top, model: ball, at: [0, 0.1, 5], spin: [0, 10, 0]}]",
        tick_rates[_i]);
    run_seconds(sim, 12.0);
    ASSERT_NEAR(position_of(sim, "ball").x, 0.09 / (2.0 * 0.007 * 0.6 * GRAVITY / 1.4), 0.03);
    ck_assert(speed_of(sim, "ball") == 0.0 && state_of(sim, "top").spin[1] == 0.0f);
    sw_sim_destroy(sim);
}

TEST_LOOP(chocked_pile_of_logs_sleeps, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of(
        "tick_rate: %d\nmodels: {" FLOOR ", chock: {shapes: [{box: [0.5, 0.5, 4]}]},"
        " log: {shapes: [{cylinder: {radius: 0.25, height: 4}, rotation: [1, 0, 0, 1]}], mass: "
        "400}}\n"
        "bodies:\n- {model: floor, motion: static}\n"
        "- {model: chock, motion: static, at: [-0.5, 0.25, 0], grid: {count: [2, 1, 1], step: 3}}\n"
        "- {model: log, at: [0, 0.25, 0], grid: {count: [5, 1, 1], step: 0.5}}\n"
        "- {model: log, at: [0.25, 0.684, 0.1], grid: {count: [4, 1, 1], step: 0.5}}\n"
        "- {model: log, at: [0.5, 1.118, -0.1], grid: {count: [3, 1, 1], step: 0.5}}\n"
        "- {model: log, at: [0.75, 1.552, 0], grid: {count: [2, 1, 1], step: 0.5}}\n"
        "- {name: top, model: log, at: [1, 1.986, 0]}\n",
        tick_rates[_i]);
    run_seconds(sim, 3.0);
    ASSERT_NEAR(top_speed(sim), 0.0, 0.0);
    ASSERT_NEAR(sw_v3_distance(position_of(sim, "top"), (sw_v3){1.0, 0.25 + sqrt(3.0), 0.0}), 0.0,
                0.005);
    sw_sim_destroy(sim);
}

TEST_LOOP(stack_of_coins_stands, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of(
        "tick_rate: %d\nmodels: {" FLOOR
        ", coin: {shapes: [{cylinder: {radius: 0.015, height: 0.003}}], mass: 0.02}}\n"
        "bodies: [{model: floor, motion: static},"
        " {name: coin, model: coin, at: [0, 0.0015, 0], grid: {count: [1, 4, 1], step: 0.003}}]",
        tick_rates[_i]);
    run_seconds(sim, 2.0);
    ASSERT_NEAR(sw_v3_distance(position_of(sim, "coin-4"), (sw_v3){0.0, 0.0105, 0.0}), 0.0, 0.0005);
    sw_sim_destroy(sim);
}

/* Its lowest point passes a centimetre outside the face, so it meets the edge almost squarely. */
TEST_LOOP(ball_that_falls_just_past_a_ledge_is_stopped_by_its_edge, TICK_RATE_COUNT)
{
    sw_sim *sim =
        sim_of("tick_rate: %d\nmodels: {" FLOOR ", ball: {shapes: [{sphere: 1}], mass: 30}}\n"
               "bodies: [{model: floor, motion: static},"
               " {name: ball, model: ball, at: [100.01, 1.2, 0], velocity: [0, -3, 0]}]",
               tick_rates[_i]);
    for (int tick = 0; tick < tick_rates[_i] / 4; tick++) {
        run_ticks(sim, 1);
        ck_assert_double_gt(sw_v3_distance(position_of(sim, "ball"), (sw_v3){100.0, 0.0, 0.0}),
                            0.99);
    }
    sw_sim_destroy(sim);
}

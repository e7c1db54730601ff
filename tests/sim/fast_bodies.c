/* Shots that the water slows within a tick, and what is in their way. */
#include "tests/sim/measure.h"

#define SHOT "shot: {shapes: [{sphere: 0.009}], density: 11.3}"
#define PLATE "plate: {shapes: [{box: [6, 0.02, 6]}]}"

static sw_sim *fire_at_plate(int rate, double from, double plate)
{
    return sim_of("tick_rate: %d\n" CALM "models: {" SHOT ", " PLATE "}\n"
                  "bodies: [{model: plate, at: [0, %g, 0], motion: static},"
                  " {name: shot, model: shot, at: [0, %g, 0], velocity: [0, -300, 0]}]",
                  rate, plate, from);
}

TEST_LOOP(shot_is_stopped_by_a_plate_above_or_under_the_water, 8 * TICK_RATE_COUNT)
{
    static const double cases[][2] = {{1, 0.5},  {4, 0.05}, {0.5, -0.1},  {3, -1},
                                      {9, -1.8}, {0.1, -2}, {-0.1, -0.3}, {-0.1, -2}};
    const double *heights = cases[_i / TICK_RATE_COUNT];
    sw_sim *sim = fire_at_plate(tick_rates[_i % TICK_RATE_COUNT], heights[0], heights[1]);
    int contacts = 0;
    for (int tick = 0; tick < ticks_in(sim, 0.3); tick++) {
        run_ticks(sim, 1);
        contacts += count_events(sim, SW_EVENT_CONTACT);
        REQUIRE(position_of(sim, "shot").y > heights[1], "it is at y = %g in tick %d",
                position_of(sim, "shot").y, tick + 1);
        ck_assert(heights[1] < 0 || count_events(sim, SW_EVENT_SPLASH) == 0);
    }
    ck_assert_int_ge(contacts, 1);
    sw_sim_destroy(sim);
}

TEST_LOOP(shot_strikes_at_full_speed_just_above_the_water, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" CALM "models: {" SHOT
                         ", block: {shapes: [{box: [1, 0.1, 1]}], mass: 100}}\n"
                         "bodies: [{name: block, model: block, at: [0, 0.5, 0], gravity_scale: 0},"
                         " {name: shot, model: shot, at: [0, 0.8, 0], velocity: [0, -300, 0]}]",
                         tick_rates[_i]);
    const double mass = 11300 * 4 * M_PI / 3 * pow(0.009, 3);
    run_ticks(sim, 1);
    ASSERT_NEAR(velocity_of(sim, "block").y / (-300 * mass / 100), 1, 0.01);
    sw_sim_destroy(sim);
}

TEST_LOOP(shot_that_the_water_stops_short_moves_as_if_alone, TICK_RATE_COUNT)
{
    sw_sim *sims[2] = {fire_at_plate(tick_rates[_i], 1, -3.2),
                       fire_at_plate(tick_rates[_i], 1, -90)};
    for (int tick = 0; tick < ticks_in(sims[0], 0.1); tick++) {
        run_ticks(sims[0], 1);
        run_ticks(sims[1], 1);
        ck_assert_int_eq(count_events(sims[0], SW_EVENT_CONTACT), 0);
        ck_assert(position_of(sims[0], "shot").y == position_of(sims[1], "shot").y);
        ck_assert(velocity_of(sims[0], "shot").y == velocity_of(sims[1], "shot").y);
    }
    ASSERT_NEAR(position_of(sims[0], "shot").y, -2.4, 0.2);
    ASSERT_NEAR(velocity_of(sims[0], "shot").y, -6, 1);
    sw_sim_destroy(sims[0]);
    sw_sim_destroy(sims[1]);
}

TEST_LOOP(ball_that_ricochets_strikes_the_wall_beyond, TICK_RATE_COUNT)
{
    sw_sim *sim =
        sim_of("tick_rate: %d\n" CALM "models: {ball: {shapes: [{sphere: 0.075}], density: 7.2},"
               " wall: {shapes: [{box: [0.05, 4, 20]}]}}\n"
               "bodies: [{model: wall, at: [7, 0, 0], motion: static},"
               " {name: ball, model: ball, at: [0, 0.2, 0], velocity: [149.9, -5.23, 0]}]",
               tick_rates[_i]);
    run_seconds(sim, 0.2);
    ASSERT_NEAR(position_of(sim, "ball").x, 7 - 0.1, 0.05);
    sw_sim_destroy(sim);
}

/* The coefficient is that of a sphere's front and back, and of its skin. */
TEST_LOOP(rope_bears_the_whole_drag_of_a_small_float_in_a_race, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nwater: [{name: sea, kind: ocean, current: [4, 0]}]\n"
                         "models: {float: {shapes: [{sphere: 0.05}], density: 1}}\n"
                         "bodies: [{name: float, model: float, at: [2, -10, 0]}]\n"
                         "joints: [{kind: rope, between: [float, world], at: [2, -10, 0],"
                         " to: [0, -10, 0], length: 2}]",
                         tick_rates[_i]);
    run_seconds(sim, 2);
    const double drag = 0.5 * 1000 * (0.95 * 2 / 3 + 4 * 0.005) * M_PI * 0.05 * 0.05 * 4 * 4;
    ASSERT_NEAR(joint_at(sim, 0).force / drag, 1, 0.02);
    sw_sim_destroy(sim);
}

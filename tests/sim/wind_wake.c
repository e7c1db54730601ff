/* Wind on bodies that stand on a quay or lie in a hold. */
#include "tests/sim/measure.h"

#define QUAY                                                                                       \
    "models:\n  quay: {shapes: [{box: [400, 1, 400]}]}\n"                                          \
    "  crate: {shapes: [{box: 1}], mass: 500}\n  carton: {shapes: [{box: 1}], mass: 20}\n"         \
    "  ball: {shapes: [{sphere: 0.5}], mass: 20}\n"                                                \
    "bodies:\n- {model: quay, motion: static, at: [0, -0.5, 0]}\n"                                 \
    "- {name: lower, model: crate, at: [0, 0.5, 0]}\n"                                             \
    "- {name: upper, model: crate, at: [0.1, 1.5, 0]}\n"                                           \
    "- {name: carton, model: carton, at: [0, 0.5, 5]}\n"

static void assert_sleeps_through(sw_sim *sim, const char *name, double seconds)
{
    const sw_body_state before = state_of(sim, name);
    ck_assert(speed_of(sim, name) == 0.0);
    for (int tick = 0; tick < ticks_in(sim, seconds); tick++) {
        run_ticks(sim, 1);
        const sw_body_state now = state_of(sim, name);
        ck_assert_mem_eq(&before, &now, sizeof before);
    }
}

TEST_LOOP(bodies_fall_asleep_in_a_steady_wind, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nwind: {speed: 10, direction: 20}\n" QUAY, tick_rates[_i]);
    run_seconds(sim, 3);
    assert_sleeps_through(sim, "upper", 2);
    assert_sleeps_through(sim, "carton", 2);
    ASSERT_NEAR(position_of(sim, "carton").x, 0, 0.005);
    sw_sim_destroy(sim);
}

TEST(crates_sleep_on_while_an_ordinary_wind_gets_up)
{
    sw_sim *sim = sim_of("weather: [{tick: 180, wind: {speed: 15}, over: 5}]\n" QUAY);
    run_seconds(sim, 2);
    assert_sleeps_through(sim, "upper", 10);
    sw_sim_destroy(sim);
}

/* Friction holds the carton with 118 N, which the wind passes at 14.2 m/s. */
TEST_LOOP(wind_that_gets_up_blows_away_what_it_can_move, 2)
{
    sw_sim *sim = sim_of("weather: [{tick: 180, wind: {speed: %d}, over: 2}]\n" QUAY
                         "- {name: ball, model: ball, at: [0, 0.5, 10]}\n",
                         _i ? 16 : 13);
    run_seconds(sim, 2);
    assert_sleeps_through(sim, "carton", 0.4);
    assert_sleeps_through(sim, "ball", 0.4);
    run_seconds(sim, 6);
    ck_assert(position_of(sim, "ball").x > 5);
    ck_assert_int_eq(position_of(sim, "carton").x > 0.01, _i);
    ASSERT_NEAR(position_of(sim, "lower").x, 0, 0.001);
    sw_sim_destroy(sim);
}

TEST(interior_keeps_the_wind_off)
{
    sw_sim *sim =
        sim_of("wind: {speed: 20}\nmodels:\n  ball: {shapes: [{sphere: 0.2}], mass: 1}\n"
               "  shed: {shapes: [{box: [9, 1, 9]}],"
               " interiors: [{min: [-4, 0, -4], max: [4, 4, 4]}]}\n"
               "bodies: [{model: shed, motion: static},"
               " {name: in, model: ball, at: [0, 2, 0]}, {name: out, model: ball, at: [0, 9, 0]}]");
    run_seconds(sim, 0.4);
    ck_assert(position_of(sim, "in").x == 0.0 && position_of(sim, "out").x > 0.5);
    sw_sim_destroy(sim);
}

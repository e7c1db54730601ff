/* A ball that is dropped on a floor. */
#include "tests/sim/measure.h"

#define RADIUS 0.2

static sw_sim *drop(int tick_rate, double height, double restitution)
{
    return sim_of("tick_rate: %d\nmodels: {floor: {shapes: [{box: [20, 1, 20]}], restitution: %g},"
                  " ball: {shapes: [{sphere: %g}], mass: 1, restitution: %g}}\n"
                  "bodies: [{model: floor, motion: static, at: [0, -0.5, 0]},"
                  " {name: ball, model: ball, at: [0, %g, 0]}]",
                  tick_rate, restitution, RADIUS, restitution, height + RADIUS);
}

/* Runs until the ball has bounced and starts to fall again, and gives the height that it reached.
 */
static double next_apex(sw_sim *sim)
{
    const uint64_t deadline = sw_sim_tick(sim) + (uint64_t)ticks_in(sim, 5.0);
    double apex = 0.0;
    while (velocity_of(sim, "ball").y > 0.0 || apex == 0.0) {
        REQUIRE(sw_sim_tick(sim) < deadline, "it does not bounce");
        run_ticks(sim, 1);
        if (velocity_of(sim, "ball").y > 0.0) {
            apex = position_of(sim, "ball").y - RADIUS;
        }
    }
    return apex;
}

static const double restitutions[] = {0.5, 0.8, 1.0};

/* From several heights, so that it lands at every part of a tick. */
TEST_LOOP(rebound_reaches_the_height_times_the_square_of_the_restitution, 3 * TICK_RATE_COUNT)
{
    const double restitution = restitutions[_i % 3];
    for (int step = 0; step < 8; step++) {
        const double height = 2.0 + 0.04 * step;
        sw_sim *sim = drop(tick_rates[_i / 3], height, restitution);
        const double share = next_apex(sim) / (restitution * restitution * height);
        note_figure("rebound over that expected", share);
        ASSERT_NEAR(share, 1.0, 0.02);
        sw_sim_destroy(sim);
    }
}

/* The flights are a geometric series. */
TEST_LOOP(bouncing_ball_is_at_rest_once_its_flights_have_summed, 3 * TICK_RATE_COUNT)
{
    const double restitution = (const double[]){0.5, 0.8, 0.9}[_i % 3];
    sw_sim *sim = drop(tick_rates[_i / 3], 2.0, restitution);
    run_seconds(sim, sqrt(2.0 * 2.0 / GRAVITY) * (1.0 + restitution) / (1.0 - restitution) + 0.2);
    ASSERT_NEAR(speed_of(sim, "ball"), 0.0, 0.005);
    run_seconds(sim, 0.6);
    ASSERT_NEAR(speed_of(sim, "ball"), 0.0, 0.0);
    ASSERT_NEAR(position_of(sim, "ball").y, RADIUS, 0.002);
    sw_sim_destroy(sim);
}

TEST_LOOP(perfectly_elastic_ball_never_rises_above_its_start, TICK_RATE_COUNT)
{
    sw_sim *sim = drop(tick_rates[_i], 1.0, 1.0);
    for (int tick = ticks_in(sim, 30.0); tick > 0; tick--) {
        run_ticks(sim, 1);
        REQUIRE(position_of(sim, "ball").y - RADIUS < 1.02, "it reaches %g m at tick %d",
                position_of(sim, "ball").y - RADIUS, (int)sw_sim_tick(sim));
    }
    sw_sim_destroy(sim);
}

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

/* The top of the arc that the ball is on, which no tick need fall at. */
static double apex(const sw_sim *sim)
{
    return body_energy(sim, id_of(sim, "ball")) / GRAVITY - RADIUS;
}

static const double restitutions[] = {0.5, 0.8, 1.0};

TEST_LOOP(each_rebound_reaches_the_square_of_the_restitution, 3 * TICK_RATE_COUNT)
{
    const double restitution = restitutions[_i % 3];
    double height = 5.0;
    sw_sim *sim = drop(tick_rates[_i / 3], height, restitution);
    int bounces = 0;
    for (int tick = ticks_in(sim, 6.0); tick > 0 && bounces < 3; tick--) {
        const bool falling = velocity_of(sim, "ball").y < 0.0;
        run_ticks(sim, 1);
        if (falling && velocity_of(sim, "ball").y > 0.0) {
            ASSERT_NEAR(apex(sim), restitution * restitution * height, 0.02 * height);
            height = apex(sim);
            bounces++;
        }
    }
    ck_assert_int_eq(bounces, 3);
    sw_sim_destroy(sim);
}

/* The flights are a geometric series. Half a second more lets it fall asleep. */
TEST_LOOP(bouncing_ball_is_at_rest_once_its_flights_have_summed, 3 * TICK_RATE_COUNT)
{
    const double restitution = (const double[]){0.5, 0.8, 0.9}[_i % 3];
    sw_sim *sim = drop(tick_rates[_i / 3], 2.0, restitution);
    run_seconds(sim, sqrt(2.0 * 2.0 / GRAVITY) * (1.0 + restitution) / (1.0 - restitution) + 0.6);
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

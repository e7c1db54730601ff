/* Single fast or thin bodies against thin decks and walls. */
#include "tests/sim/measure.h"

#define DECK "deck: {shapes: [{box: [30, 0.1, 30]}]}"

TEST_LOOP(deck_stops_a_fast_tumbling_box, TICK_RATE_COUNT)
{
    sw_sim *sim =
        sim_of("tick_rate: %d\nmodels: {" DECK ", box: {shapes: [{box: 0.3}], mass: 10}}\n"
               "bodies: [{model: deck, motion: static},"
               " {name: box, model: box, at: [0, 2.99, 0], velocity: [0, -40, 0],"
               " rotation: [-0.194, 0.194, 0.955, 0.112], spin: [1.2, -1.2, -3.3]}]",
               tick_rates[_i]);
    for (int tick = 0; tick < ticks_in(sim, 0.5); tick++) {
        run_ticks(sim, 1);
        REQUIRE(position_of(sim, "box").y > 0.15, "it is at y = %g in tick %d",
                position_of(sim, "box").y, tick + 1);
    }
    sw_sim_destroy(sim);
}

TEST_LOOP(thin_rod_that_lands_on_its_end_comes_to_lie_on_the_deck, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {" DECK
                         ", rod: {shapes: [{capsule: {radius: 0.03, height: 1}}], mass: 2}}\n"
                         "bodies: [{model: deck, motion: static},"
                         " {name: rod, model: rod, at: [0, 2, 0], rotation: [0, 0, 0.383, 0.924]}]",
                         tick_rates[_i]);
    run_seconds(sim, 3.0);
    ASSERT_NEAR(position_of(sim, "rod").y, 0.05 + 0.03, 0.003);
    ASSERT_NEAR(velocity_of(sim, "rod").y, 0.0, 0.01);
    sw_sim_destroy(sim);
}

/* Each ball starts further off, so that they strike at all phases of a tick. A bounce may be late
 * or early by the shortest tick that there is. */
TEST_LOOP(ball_that_bounces_keeps_the_rest_of_its_tick, TICK_RATE_COUNT)
{
    enum { BALLS = 12 };
    const double toward = 20.0, along = 30.0, restitution = 0.5, seconds = 0.2;
    sw_sim *sim =
        sim_of("tick_rate: %d\nmodels:\n"
               "  wall: {shapes: [{box: [0.05, 60, 60]}], friction: 0, restitution: %g}\n"
               "  ball: {shapes: [{sphere: 0.1}], mass: 1, friction: 0, restitution: %g}\n"
               "bodies: [{model: wall, at: [-0.125, 0, 0], motion: static}]",
               tick_rates[_i], restitution, restitution);
    for (int i = 0; i < BALLS; i++) {
        sw_command spawn = spawn_command("ball", "", (sw_v3){1.0 + 0.087 * i, 2.0 * i, 0.0});
        sw_v3_storef((sw_v3){-toward, 0.0, along}, spawn.as.spawn.velocity);
        spawn.as.spawn.gravity_scale = 0.0f;
        give(sim, &spawn);
    }
    run_seconds(sim, seconds);
    for (int i = 0; i < BALLS; i++) {
        const sw_body_state ball = sw_sim_table(sim).states[1 + i];
        const double since_strike = seconds - (1.0 + 0.087 * i) / toward;
        ASSERT_NEAR(ball.velocity[0], restitution * toward, 0.1);
        ASSERT_NEAR(ball.position[2], along * seconds, 0.005);
        ASSERT_NEAR(ball.position[0], restitution * toward * since_strike,
                    restitution * toward / 240.0 + 0.005);
    }
    sw_sim_destroy(sim);
}

static const struct {
    const char *shape;
    double hammer_mass, restitution;
    double gap; /* between the struck body and the wall */
} blows[] = {
    {"box: 0.2", 1.0, 1.0, 0.0},    {"box: 0.2", 1.0, 1.0, 0.4},
    {"sphere: 0.1", 1.0, 1.0, 0.4}, {"box: 0.2", 100.0, 0.0, 0.0},
    {"box: 0.2", 100.0, 0.0, 0.4},  {"box: 0.2", 100.0, 0.5, 2.0},
    {"box: 0.2", 1000.0, 0.0, 1.0}, {"sphere: 0.1", 100.0, 0.5, 1.0},
};

TEST_LOOP(body_struck_hard_does_not_pass_through_the_wall_behind_it,
          TICK_RATE_COUNT *(sizeof blows / sizeof blows[0]))
{
    const int blow = _i / TICK_RATE_COUNT;
    sw_sim *sim =
        sim_of("tick_rate: %d\nmodels:\n"
               "  wall: {shapes: [{box: [0.05, 200, 200]}]}\n"
               "  hammer: {shapes: [{box: 0.4}], mass: %g, restitution: %g}\n"
               "  struck: {shapes: [{%s}], mass: 1, restitution: %g}\n"
               "bodies: [{model: wall, at: [0.025, 0, 0], motion: static},"
               " {name: struck, model: struck, at: [%g, 0, 0], gravity_scale: 0},"
               " {name: hammer, model: hammer, at: [-8.3, 0, 0], velocity: [100, 0, 0],"
               " gravity_scale: 0}]",
               tick_rates[_i % TICK_RATE_COUNT], blows[blow].hammer_mass, blows[blow].restitution,
               blows[blow].shape, blows[blow].restitution, -0.1 - blows[blow].gap);
    const double energy = total_energy(sim);
    for (int tick = 0; tick < ticks_in(sim, 0.4); tick++) {
        run_ticks(sim, 1);
        REQUIRE(position_of(sim, "struck").x < 0.0 && position_of(sim, "hammer").x < 0.0,
                "in tick %d the struck body is at x = %g, and the hammer at %g", tick + 1,
                position_of(sim, "struck").x, position_of(sim, "hammer").x);
        ASSERT_NEAR(total_energy(sim) / energy, 0.0, 1.01);
    }
    ck_assert_double_lt(velocity_of(sim, "hammer").x, 1.0);
    sw_sim_destroy(sim);
}

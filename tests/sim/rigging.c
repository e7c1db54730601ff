/* Ropes and chains under loads far heavier than their links. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/sim/measure.h"

/* Of any rope, past its length. */
static double greatest_stretch(sw_sim *sim, double seconds)
{
    double most = 0.0;
    for (int tick = ticks_in(sim, seconds); tick > 0; tick--) {
        run_ticks(sim, 1);
        sw_joint joint;
        for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
            const double span =
                sw_v3_distance(sw_v3_load(joint.ends[0]), sw_v3_load(joint.ends[1]));
            most = fmax(most, span - joint.length);
        }
    }
    return most;
}

TEST_LOOP(rope_bridge_bears_a_crate_sixty_times_heavier_than_a_plank, 3 * TICK_RATE_COUNT)
{
    const int planks = (const int[]){6, 10, 20}[_i / TICK_RATE_COUNT];
    char *ropes = NULL;
    size_t size = 0;
    FILE *yaml = open_memstream(&ropes, &size);
    for (int i = 0; i < 2 * (planks + 1); i++) {
        const int gap = i / 2;
        const double x = 0.5 * gap, side = gap == 0 ? 0.05 : -0.05, z = i % 2 ? 0.7 : -0.7;
        fprintf(yaml,
                "- {kind: rope, length: 0.11, at: [%g, 5, %g], to: [%g, 5, %g], between: [p-%d",
                x + side, z, x - side, z, gap == 0 ? 1 : gap);
        if (gap > 0 && gap < planks) {
            fprintf(yaml, ", p-%d", gap + 1);
        }
        fputs("]}\n", yaml);
    }
    fclose(yaml);
    sw_sim *sim = sim_of(
        "tick_rate: %d\nmodels: {plank: {shapes: [{box: [0.4, 0.05, 1.5]}], mass: 8},"
        " crate: {shapes: [{box: 0.8}], mass: 500}}\n"
        "bodies: [{name: p, model: plank, at: [0.25, 5, 0], grid: {count: [%d, 1, 1], step: 0.5}},"
        " {name: crate, model: crate, at: [%g, 5.5, 0]}]\njoints:\n%s",
        tick_rates[_i % TICK_RATE_COUNT], planks, 0.25 * planks, ropes);
    free(ropes);
    ASSERT_NEAR(greatest_stretch(sim, 6.0), 0.0, 0.01);
    ASSERT_NEAR(position_of(sim, "crate").x, 0.25 * planks, 0.1);
    ASSERT_NEAR(top_speed(sim), 0.0, 0.01);
    sw_sim_destroy(sim);
}

TEST_LOOP(slings_hold_twenty_tonnes_snatched_through_a_light_hook, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of(
        "tick_rate: %d\nmodels: {hook: {shapes: [{box: 0.2}], mass: 2},"
        " container: {shapes: [{box: [6, 2.5, 2.5]}], mass: 20000}}\n"
        "bodies: [{name: hook, model: hook, at: [0, 5, 0]}, {name: load, model: container, at: [0, "
        "0, 0]}]\n"
        "joints:\n- {kind: rope, between: [hook], at: [0, 5.1, 0], to: [0, 12, 0], length: 7.1}\n"
        "- {kind: rope, between: [hook, load], at: [0, 4.9, 0], to: [3, 1.25, 1.25]}\n"
        "- {kind: rope, between: [hook, load], at: [0, 4.9, 0], to: [-3, 1.25, 1.25]}\n"
        "- {kind: rope, between: [hook, load], at: [0, 4.9, 0], to: [3, 1.25, -1.25]}\n"
        "- {kind: rope, between: [hook, load], at: [0, 4.9, 0], to: [-3, 1.25, -1.25]}\n",
        tick_rates[_i]);
    ASSERT_NEAR(greatest_stretch(sim, 3.0), 0.0, 0.02);
    ASSERT_NEAR(position_of(sim, "load").y, -0.2, 0.005);
    sw_sim_destroy(sim);
}

TEST(pendulum_on_a_rope_keeps_its_energy)
{
    sw_sim *sim = sim_of("models: {bob: {shapes: [{sphere: 0.2}], mass: 50}}\n"
                         "bodies: [{name: bob, model: bob, at: [7.071, -7.071, 0]}]\n"
                         "joints: [{kind: rope, between: [bob], to: [0, 0, 0]}]");
    run_seconds(sim, 30.0);
    const double lowest = -50.0 * GRAVITY * 10.0, start = 50.0 * GRAVITY * (10.0 - 7.071);
    ASSERT_NEAR((body_energy(sim, id_of(sim, "bob")) - lowest) / start, 0.975, 0.025);
    sw_sim_destroy(sim);
}

TEST(link_that_spins_on_a_ball_joint_comes_to_rest)
{
    sw_sim *sim =
        sim_of("models: {link: {shapes: [{capsule: {radius: 0.04, height: 0.4}}], mass: 2}}\n"
               "bodies: [{name: link, model: link, at: [0, -0.2, 0], spin: [0, 10, 0]}]\n"
               "joints: [{kind: ball, between: [link], at: [0, 0, 0]}]");
    run_seconds(sim, 5.0);
    ck_assert(state_of(sim, "link").spin[1] == 0.0f);
    sw_sim_destroy(sim);
}

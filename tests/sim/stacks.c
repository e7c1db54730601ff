/* Stacks and walls of crates stand still, and light bodies bear heavy ones. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/random.h"
#include "tests/sim/measure.h"

#define CALM_SPEED 0.01

/* The quay's top is at y = 0, and the origin lies 8 m from one of its corners. */
static sw_sim *quay_with(int tick_rate, double side, const char *bodies)
{
    return sim_of("tick_rate: %d\n"
                  "models: {quay: {shapes: [{box: [%g, 1, %g]}]},"
                  " crate: {shapes: [{box: 1}], mass: 100}}\n"
                  "bodies:\n- {model: quay, motion: static, at: [%g, -0.5, %g]}\n%s",
                  tick_rate, side, side, 8.0 - side / 2.0, 8.0 - side / 2.0, bodies);
}

/* Checks that everything is calm by `seconds`, stays so, and is then near where it started. */
static void check_stands(sw_sim *sim, double seconds, double shift)
{
    const sw_body_table table = sw_sim_table(sim);
    const uint32_t count = table.body_count;
    sw_body_state *starts = calloc(count, sizeof *starts);
    REQUIRE(starts, "out of memory");
    memcpy(starts, table.states, count * sizeof *starts);
    run_seconds(sim, seconds);
    double fastest = top_speed(sim);
    for (int tick = 0; tick < ticks_in(sim, full_size() ? 60.0 : 1.0); tick++) {
        run_ticks(sim, 1);
        fastest = fmax(fastest, top_speed(sim));
    }
    double furthest = 0.0;
    for (uint32_t i = 0; i < count; i++) {
        furthest = fmax(furthest, sw_v3_distance(sw_v3_load(sw_sim_table(sim).states[i].position),
                                                 sw_v3_load(starts[i].position)));
    }
    free(starts);
    note_figure("m/s of the fastest body in a stack", fastest);
    note_figure("metres that the furthest has moved", furthest);
    ASSERT_NEAR(fastest, 0.0, CALM_SPEED);
    ASSERT_NEAR(furthest, 0.0, shift);
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies, count);
}

TEST(stack_of_ten_is_at_rest_within_seconds)
{
    sw_sim *sim = sim_of("models: {floor: {shapes: [{box: [30, 1, 30]}]},"
                         " crate: {shapes: [{box: 1}], mass: 100}}\n"
                         "bodies: [{model: floor, motion: static, at: [0, -0.5, 0]},"
                         " {model: crate, at: [0, 0.5, 0], grid: {count: [1, 10, 1], step: 1}}]");
    check_stands(sim, 5.0, 0.02);
    sw_sim_destroy(sim);
}

TEST_LOOP(stack_of_twenty_is_calm_within_ten_seconds_on_any_quay, 2 * TICK_RATE_COUNT)
{
    sw_sim *sim =
        quay_with(tick_rates[_i / 2], _i % 2 ? 500.0 : 20.0,
                  "- {model: crate, at: [0, 0.5, 0], grid: {count: [1, 20, 1], step: 1}}");
    check_stands(sim, 10.0, 0.03);
    sw_sim_destroy(sim);
}

/* Each crate is up to 3 cm and 10 degrees out, and drops 2 mm onto the one below. */
TEST_LOOP(untidy_stack_of_twenty_is_calm_within_ten_seconds, 2 * TICK_RATE_COUNT)
{
    sw_random random = {7};
    char bodies[4096];
    size_t used = 0;
    for (int i = 0; i < 20; i++) {
        const double x = sw_random_between(&random, -0.03, 0.03);
        const double z = sw_random_between(&random, -0.03, 0.03);
        const double turn = sw_random_between(&random, -0.087, 0.087);
        used += (size_t)snprintf(bodies + used, sizeof bodies - used,
                                 "- {model: crate, at: [%f, %f, %f], rotation: [0, %f, 0, 1]}\n", x,
                                 0.502 + 1.002 * i, z, turn);
    }
    sw_sim *sim = quay_with(tick_rates[_i / 2], _i % 2 ? 500.0 : 20.0, bodies);
    check_stands(sim, 10.0, 0.1);
    sw_sim_destroy(sim);
}

TEST_LOOP(wall_of_stacks_side_by_side_stands, TICK_RATE_COUNT)
{
    sw_sim *sim =
        quay_with(tick_rates[_i], 20.0,
                  "- {model: crate, at: [-3, 0.5, 0], grid: {count: [6, 10, 1], step: 1}}");
    check_stands(sim, 10.0, 0.03);
    sw_sim_destroy(sim);
}

/* Each crate lies across two, so the contacts form loops. */
TEST_LOOP(pyramid_stands, TICK_RATE_COUNT)
{
    char bodies[2048];
    size_t used = 0;
    for (int row = 0; row < 10; row++) {
        used += (size_t)snprintf(
            bodies + used, sizeof bodies - used,
            "- {model: crate, at: [%f, %f, 0], grid: {count: [%d, 1, 1], step: 1.05}}\n",
            0.525 * row - 5.0, row + 0.5, 10 - row);
    }
    sw_sim *sim = quay_with(tick_rates[_i], 20.0, bodies);
    check_stands(sim, 10.0, 0.02);
    sw_sim_destroy(sim);
}

static const char *const burdens[] = {
    "at: [0, 1.5, 0]", "at: [0.2, 1.5, -0.1], rotation: [0, 0.3, 0, 1]",
    "at: [0.1, 1.6, 0]", /* dropped 10 cm */
};

TEST_LOOP(body_bears_one_a_thousand_times_heavier, 3 * TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {quay: {shapes: [{box: [20, 1, 20]}]},"
                         " light: {shapes: [{box: 1}], mass: 10},"
                         " heavy: {shapes: [{box: 1}], mass: 10000}}\n"
                         "bodies: [{model: quay, motion: static, at: [0, -0.5, 0]},"
                         " {name: light, model: light, at: [0, 0.5, 0]},"
                         " {name: heavy, model: heavy, %s}]",
                         tick_rates[_i % TICK_RATE_COUNT], burdens[_i / TICK_RATE_COUNT]);
    sw_v3 rest = position_of(sim, "heavy");
    rest.y = 1.5;
    run_seconds(sim, 10.0);
    note_figure("metres that a body sinks on one 1,000 times lighter",
                1.5 - position_of(sim, "heavy").y);
    ASSERT_NEAR(sw_v3_distance(position_of(sim, "light"), (sw_v3){0.0, 0.5, 0.0}), 0.0, 0.01);
    ASSERT_NEAR(sw_v3_distance(position_of(sim, "heavy"), rest), 0.0, 0.01);
    ASSERT_NEAR(top_speed(sim), 0.0, CALM_SPEED);
    sw_sim_destroy(sim);
}

/* Each raft is 16 logs and lies across the one below, so 256 pairs of logs touch between them. */
TEST(ten_stacks_of_log_rafts_stand_on_a_quay)
{
    char *text = NULL;
    size_t size = 0;
    FILE *yaml = open_memstream(&text, &size);
    fputs("models:\n  quay: {shapes: [{box: [200, 1, 200]}]}\n"
          "  lid: {shapes: [{box: 0.5}], mass: 10}\n  raft:\n    mass: 200\n    shapes:\n",
          yaml);
    for (int log = 0; log < 16; log++) {
        fprintf(yaml, "    - {box: [4, 0.2, 0.2], at: [0, 0, %g]}\n", 0.25 * log - 1.875);
    }
    fputs("bodies:\n- {model: quay, motion: static, at: [0, -0.5, 0]}\n", yaml);
    for (int stack = 0; stack < 10; stack++) {
        for (int level = 0; level < 6; level++) {
            fprintf(yaml, "- {name: r%d_%d, model: raft, at: [%d, %g, %d], rotation: [0, %s]}\n",
                    stack, level, stack % 5 * 5, 0.1 + 0.2 * level, stack / 5 * 5,
                    level % 2 ? "0.70710678, 0, 0.70710678" : "0, 0, 1");
        }
    }
    fputs("- {name: lid, model: lid, at: [0, 1.45, 0]}\n"
          "joints: [{kind: ball, between: [lid, r0_5]}]\n",
          yaml);
    fclose(yaml);
    sw_sim *sim = sim_of("%s", text);
    free(text);
    check_stands(sim, 1.0, 0.01);
    sw_sim_destroy(sim);
}

/* Long chains and rope bridges neither stretch nor gain energy. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/sim/measure.h"

enum { LINKS = 30, PLANKS = 12 };

#define LINK_MASS 2.0
#define CHAIN_LENGTH 15.3 /* from the hook to the middle of the end */
#define ROUNDING 1.0e-4   /* as a share of the energy that a fall by the whole length gives */

typedef struct chain {
    int tick_rate;
    bool ropes; /* between the links, or else ball joints */
    bool hangs; /* straight down, or else it starts level and swings */
    double end_mass;
} chain;

/* Links of 0.4 m with 0.1 m between them, from a hook at the origin. The last body is the end. */
static sw_sim *chain_sim(chain made)
{
    const double x = made.hangs ? 0.0 : 1.0;
    const double y = made.hangs ? -1.0 : 0.0;
    char *text = NULL;
    size_t size = 0;
    FILE *yaml = open_memstream(&text, &size);
    fprintf(yaml,
            "tick_rate: %d\nmodels: {link: {shapes: [{box: [%s]}], mass: %g},"
            " end: {shapes: [{box: 0.4}], mass: %g}}\nbodies:\n",
            made.tick_rate, made.hangs ? "0.1, 0.4, 0.1" : "0.4, 0.1, 0.1", LINK_MASS,
            made.end_mass);
    for (int i = 0; i <= LINKS; i++) {
        const double along = 0.3 + 0.5 * i;
        fprintf(yaml, "- {name: l%d, model: %s, at: [%g, %g, 0]}\n", i, i < LINKS ? "link" : "end",
                x * along, y * along);
    }
    fputs("joints:\n", yaml);
    for (int i = 0; i <= LINKS; i++) {
        char above[16] = "world";
        if (i > 0) {
            snprintf(above, sizeof above, "l%d", i - 1);
        }
        const double upper = 0.5 * i;
        if (made.ropes) {
            fprintf(yaml, "- {kind: rope, between: [l%d, %s], at: [%g, %g, 0], to: [%g, %g, 0]}\n",
                    i, above, x * (upper + 0.1), y * (upper + 0.1), x * upper, y * upper);
        } else {
            fprintf(yaml, "- {kind: ball, between: [l%d, %s], at: [%g, %g, 0]}\n", i, above,
                    x * upper, y * upper);
        }
    }
    fclose(yaml);
    sw_sim *sim = sim_of("%s", text);
    free(text);
    return sim;
}

/* By how many metres all the joints together have opened. */
static double stretch(const sw_sim *sim)
{
    double sum = 0.0;
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
        const double apart = sw_v3_distance(sw_v3_load(joint.ends[0]), sw_v3_load(joint.ends[1]));
        sum += fmax(0.0, apart - (joint.kind == SW_JOINT_ROPE ? joint.length : 0.0));
    }
    return sum;
}

/* The worst that a run saw. */
typedef struct extremes {
    double stretch; /* metres */
    double gain;    /* joules over the energy at the start */
    double reach;   /* of any body from the origin */
    double depth;   /* of any body under the origin */
    double speed;
} extremes;

static extremes watch(sw_sim *sim, double seconds)
{
    const sw_sim_stats before = sw_sim_statistics(sim);
    const double energy = total_energy(sim);
    extremes most = {0};
    for (int tick = 0; tick < ticks_in(sim, seconds); tick++) {
        run_ticks(sim, 1);
        most.stretch = fmax(most.stretch, stretch(sim));
        most.gain = fmax(most.gain, total_energy(sim) - energy);
        most.speed = fmax(most.speed, top_speed(sim));
        sw_body body;
        for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
            most.reach = fmax(most.reach, sw_v3_length(sw_v3_load(body.state.position)));
            most.depth = fmax(most.depth, -body.state.position[1]);
        }
    }
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies, before.bodies);
    ck_assert_uint_eq(sw_sim_statistics(sim).joints, before.joints);
    return most;
}

static double fall_energy(chain made)
{
    return (LINKS * LINK_MASS + made.end_mass) * GRAVITY * CHAIN_LENGTH;
}

/* Each tick rate with ball joints and with ropes, hanging and swinging. */
TEST_LOOP(chain_with_a_heavy_end_stretches_under_two_percent_and_gains_no_energy,
          4 * TICK_RATE_COUNT)
{
    const chain made = {.tick_rate = tick_rates[_i / 4],
                        .ropes = _i & 1,
                        .hangs = _i & 2,
                        .end_mass = 100.0 * LINK_MASS};
    sw_sim *sim = chain_sim(made);
    const extremes most = watch(sim, full_size() ? 60.0 : made.hangs ? 3.0 : 10.0);
    note_figure(made.ropes ? "stretch of a chain on ropes" : "stretch of a chain on ball joints",
                most.stretch / CHAIN_LENGTH);
    note_figure("share of energy that it gains", most.gain / fall_energy(made));
    ASSERT_NEAR(most.stretch / CHAIN_LENGTH, 0.0, 0.02);
    ASSERT_NEAR(most.gain / fall_energy(made), 0.0, ROUNDING);
    if (!made.hangs) { /* It is not merely damped: the end passes the bottom as a pendulum would. */
        ASSERT_NEAR(most.depth, CHAIN_LENGTH, 0.03 * CHAIN_LENGTH);
        ck_assert_double_gt(most.speed, 0.9 * sqrt(2.0 * GRAVITY * CHAIN_LENGTH));
    }
    sw_sim_destroy(sim);
}

TEST_LOOP(whipping_chain_on_ropes_stays_within_its_length_of_the_hook, TICK_RATE_COUNT)
{
    const chain made = {.tick_rate = tick_rates[_i], .ropes = true, .end_mass = LINK_MASS};
    sw_sim *sim = chain_sim(made);
    const extremes most = watch(sim, full_size() || made.tick_rate == 60 ? 60.0 : 10.0);
    note_figure("metres from the hook that a chain of 15.3 m reaches", most.reach);
    ASSERT_NEAR(most.reach, CHAIN_LENGTH, 0.2);
    ASSERT_NEAR(most.gain / fall_energy(made), 0.0, ROUNDING);
    sw_sim_destroy(sim);
}

/* Planks 0.1 m apart, tied at both edges with ropes of 0.11 m, between banks 4.9 m apart. */
static sw_sim *bridge_sim(int tick_rate)
{
    char *text = NULL;
    size_t size = 0;
    FILE *yaml = open_memstream(&text, &size);
    fprintf(yaml,
            "tick_rate: %d\nmodels: {plank: {shapes: [{box: [0.3, 0.05, 1.2]}], mass: 8}}\n"
            "bodies: [{name: p, model: plank, at: [0.2, 0, 0],"
            " grid: {count: [%d, 1, 1], step: 0.4}}]\njoints:\n",
            tick_rate, PLANKS);
    for (int edge = 0; edge < 2; edge++) {
        const double z = edge ? 0.55 : -0.55;
        fprintf(yaml,
                "- {kind: rope, between: [p-1, world], at: [0.05, 0, %g], to: [-0.05, 0, %g],"
                " length: 0.11}\n",
                z, z);
        for (int i = 1; i <= PLANKS; i++) {
            char next[16] = "world";
            if (i < PLANKS) {
                snprintf(next, sizeof next, "p-%d", i + 1);
            }
            fprintf(yaml,
                    "- {kind: rope, between: [p-%d, %s], at: [%g, 0, %g], to: [%g, 0, %g],"
                    " length: 0.11}\n",
                    i, next, 0.4 * i - 0.05, z, 0.4 * i + 0.05, z);
        }
    }
    fclose(yaml);
    sw_sim *sim = sim_of("%s", text);
    free(text);
    return sim;
}

TEST_LOOP(rope_bridge_settles_in_its_catenary, TICK_RATE_COUNT)
{
    const double span = 4.9, slack = 0.01 * (PLANKS + 1);
    const double rounding = ROUNDING * PLANKS * 8.0 * GRAVITY * span;
    sw_sim *sim = bridge_sim(tick_rates[_i]);
    const extremes settling = watch(sim, 30.0);
    const extremes settled = watch(sim, full_size() || tick_rates[_i] == 60 ? 30.0 : 2.0);
    note_figure("m/s of a rope bridge after 30 s", settled.speed);
    ASSERT_NEAR(settling.gain, 0.0, rounding);
    ASSERT_NEAR(settled.gain, 0.0, rounding);
    ASSERT_NEAR(settled.speed, 0.0, 0.05);
    /* A shallow catenary is a parabola, which is longer than its span by 8 sag^2 / (3 span). */
    ASSERT_NEAR(settled.depth, sqrt(3.0 * span * slack / 8.0), 0.03);
    sw_sim_destroy(sim);
}

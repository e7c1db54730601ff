/* A water's stated `bed` is solid. */
#include "tests/sim/measure.h"

#define STONES                                                                                     \
    "models: {block: {shapes: [{box: 1}], density: 3},"                                            \
    " ball: {shapes: [{sphere: 0.3}], density: 3}}\n"

/* An L, whose notch is the square from (10, 10) to (20, 20). */
#define LAKE                                                                                       \
    "water: [{name: tarn, kind: lake, level: 10, bed: 7,"                                          \
    " outline: [[0, 0], [20, 0], [20, 10], [10, 10], [10, 20], [0, 20]]}]\n"

TEST_LOOP(stones_sink_to_an_oceans_bed_and_rest_there, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nwater: [{name: ocean, kind: ocean, bed: -5}]\n" STONES
                         "bodies: [{name: block, model: block, rotation: [0.1, 0, 0.2, 1]},"
                         " {name: ball, model: ball, at: [900000, 0, -900000]}]",
                         tick_rates[_i]);
    run_seconds(sim, 8.0);
    ASSERT_NEAR(position_of(sim, "block").y, -4.5, 0.003);
    ASSERT_NEAR(position_of(sim, "ball").y, -4.7, 0.003);
    ASSERT_NEAR(top_speed(sim), 0.0, 0.01);
    sw_sim_destroy(sim);
}

TEST_LOOP(lakes_bed_is_solid_within_its_outline_and_nowhere_else, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" LAKE STONES "bodies:\n"
                         "- {name: middle, model: block, at: [5, 11, 5]}\n"
                         "- {name: near_edge, model: block, at: [19, 11, 9]}\n"
                         "- {name: in_notch, model: block, at: [15, 11, 15]}\n"
                         "- {name: beyond, model: block, at: [-2, 11, 5]}",
                         tick_rates[_i]);
    run_seconds(sim, 5.0);
    ASSERT_NEAR(position_of(sim, "middle").y, 7.5, 0.003);
    ASSERT_NEAR(position_of(sim, "near_edge").y, 7.5, 0.003);
    ASSERT_NEAR(velocity_of(sim, "in_notch").y, -GRAVITY * 5.0, 0.01);
    ASSERT_NEAR(velocity_of(sim, "beyond").y, -GRAVITY * 5.0, 0.01);
    sw_sim_destroy(sim);
}

TEST(body_that_is_already_under_a_bed_is_left_alone)
{
    sw_sim *sim =
        sim_of(LAKE STONES "bodies:\n"
                           "- {name: hovers, model: block, at: [5, 6, 5], gravity_scale: 0}\n"
                           "- {name: falls, model: block, at: [5, 6, 15]}\n"
                           "- {name: passes, model: block, at: [-3, 6, 2], gravity_scale: 0,"
                           " velocity: [5, 0, 0]}");
    run_seconds(sim, 2.0);
    ASSERT_NEAR(position_of(sim, "hovers").y, 6.0, 0.0);
    ASSERT_NEAR(velocity_of(sim, "falls").y, -GRAVITY * 2.0, 0.01);
    ASSERT_NEAR(sw_v3_distance(position_of(sim, "passes"), (sw_v3){7.0, 6.0, 2.0}), 0.0, 1.0e-4);
    sw_sim_destroy(sim);
}

static double ramp(double u, double v)
{
    (void)v;
    return u;
}

/* The terrain rises from -6 to -2 along x, through the bed at x = 0. */
TEST(stone_rests_on_the_higher_of_the_bed_and_the_terrain)
{
    write_heightmap("ramp.r16", 2, ramp);
    sw_sim *sim =
        sim_of("terrain: {heightmap: ramp.r16, min: [-100, -6, -100], max: [100, -2, 100]}\n"
               "water: [{name: ocean, kind: ocean, bed: -4}]\n" STONES
               "bodies: [{name: on_bed, model: block, at: [-50, 0, 0]},"
               " {name: on_terrain, model: block, at: [50, 0, 0]}]");
    run_seconds(sim, 6.0);
    ASSERT_NEAR(position_of(sim, "on_bed").y, -3.5, 0.003);
    ASSERT_NEAR(position_of(sim, "on_terrain").y, -2.5, 0.005);
    sw_sim_destroy(sim);
}

TEST(barge_takes_the_ground_when_the_water_falls)
{
    sw_sim *sim =
        sim_of("water: [{name: ocean, kind: ocean, bed: -1}]\n"
               "levels: [{water: ocean, level: -0.95, over: 5}]\n"
               "models: {" BARGE "}\nbodies: [{name: barge, model: barge, at: [0, 0.375, 0]}]");
    run_seconds(sim, 8.0);
    ASSERT_NEAR(position_of(sim, "barge").y, -0.5, 0.003);
    sw_sim_destroy(sim);
}

/* The level falls from 2 to -2 and returns, so the bed is dry from 13.3 s to 26.7 s. */
TEST_LOOP(bed_that_the_tide_leaves_dry_stays_solid, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nwater: [{name: ocean, kind: ocean, bed: -1}]\n"
                         "tides: [{water: ocean, amplitude: 2, period: 40}]\n"
                         "models: {" BARGE ", " CRATE "}\n"
                         "bodies: [{name: barge, model: barge, at: [0, 2.375, 0]}]",
                         tick_rates[_i]);
    run_seconds(sim, 17.0);
    const sw_command drop = spawn_command("crate", "dropped", (sw_v3){20.0, 3.0, 0.0});
    give(sim, &drop);
    run_seconds(sim, 6.0);
    ASSERT_NEAR(position_of(sim, "barge").y, -0.5, 0.003);
    ASSERT_NEAR(position_of(sim, "dropped").y, -0.5, 0.003);
    ASSERT_NEAR(top_speed(sim), 0.0, 0.0);
    run_seconds(sim, 17.0);
    ASSERT_NEAR(position_of(sim, "barge").y, 2.375, 0.02);
    sw_sim_destroy(sim);
}

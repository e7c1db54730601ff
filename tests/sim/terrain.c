#include "kernel/body/model.h"
#include "kernel/geometry/trace.h"
#include "kernel/random.h"
#include "tests/sim/scene.h"

static double ground_at(const sw_sim *sim, sw_v3 at)
{
    const double column[2] = {at.x, at.z};
    sw_sample sample;
    sw_water_columns(sw_world_water(sw_sim_world(sim)), (sw_time){0}, 0, column, 1, &sample);
    return sample.bed;
}

static double rough(double u, double v)
{
    sw_random random = {(uint64_t)(u * 1000.0) * 1009 + (uint64_t)(v * 1000.0)};
    return sw_random_between(&random, 0.0, 1.0);
}

static double beach(double u, double v)
{
    (void)v;
    return u;
}

/* Cells are oblong and rough, so that swapped axes or the other diagonal would be far out. Some of
 * the balls fall beyond the heightmap's edge. */
TEST(balls_touch_the_ground_where_the_query_says_it_is)
{
    write_heightmap("rough.r16", 17, rough);
    sw_sim *sim = sim_of("terrain: {heightmap: rough.r16, min: [900000, -1, -16],"
                         " max: [900048, 0, 16]}\n"
                         "models: {ball: {shapes: [{sphere: 0.05}], mass: 1}}\n"
                         "bodies: [{model: ball, at: [899994.3, 0.3, -20.4],"
                         " grid: {count: [9, 1, 9], step: [7.1, 1, 5.3]}}]");
    size_t seen = 0;
    for (int tick = 0; tick < 60; tick++) {
        run_ticks(sim, 1);
        size_t count;
        const sw_contact *contacts = sw_sim_contacts(sim, &count);
        for (size_t i = 0; i < count; i++, seen++) {
            ck_assert_uint_eq(contacts[i].bodies[1], 0);
            REQUIRE(contacts[i].normal[1] > 0.0f, "the ground pushes downwards");
            /* The point is on the ball or on the ground, which overlap a little at impact. */
            const sw_v3 at = sw_v3_load(contacts[i].position);
            ASSERT_NEAR(at.y, ground_at(sim, at), tick < 45 ? 0.04 : 0.02);
        }
    }
    ck_assert_uint_gt(seen, 1000);
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        const sw_v3 at = sw_v3_load(body.state.position);
        ck_assert_double_gt(at.y - ground_at(sim, at), 0.03);
    }
    sw_sim_destroy(sim);
}

TEST(boat_runs_aground_where_the_water_is_as_shallow_as_its_draft)
{
    write_heightmap("beach.r16", 33, beach);
    sw_sim *sim =
        sim_of("terrain: {heightmap: beach.r16, min: [-32, -3.2, -32], max: [32, 3.2, 32]}\n"
               "water: [{name: ocean, kind: ocean, current: [0.5, 0]}]\n"
               "models: {boat: {shapes: [{box: [4, 1, 2]}], density: 0.5}}\n"
               "bodies: [{name: boat, model: boat, at: [-10, 0, 3], velocity: [0.5, 0, 0]}]");
    for (int tick = 0; !slot_of(sim, "boat").touching; tick++) {
        REQUIRE(tick < 1200, "it never touches");
        run_ticks(sim, 1);
    }
    const sw_v3 bow = sw_v3_add(position_of(sim, "boat"), (sw_v3){2.0, 0.0, 0.0});
    ASSERT_NEAR(ground_at(sim, bow), -0.5, 0.005);
    run_ticks(sim, 600);
    const sw_body_state boat = state_of(sim, "boat");
    const sw_v3 keel = sw_frame_to_world(sw_frame_of(&boat), (sw_v3){2.0, -0.5, 0.0});
    ASSERT_NEAR(keel.y, ground_at(sim, keel), 0.003);
    ASSERT_NEAR(state_of(sim, "boat").velocity[0], 0.0, 0.01);
    sw_sim_destroy(sim);
}

static const char *const shots[] = {"0, -100, 0", "70, -70, 10", "99, -10, 0"};

TEST_LOOP(fast_ball_does_not_pass_through_the_terrain, 6)
{
    write_heightmap("rough.r16", 33, rough);
    sw_sim *sim = sim_of("terrain: {heightmap: rough.r16, min: [-32, -1, -32], max: [32, 0, 32]}\n"
                         "models: {ball: {shapes: [{sphere: %g}], mass: 1}}\n"
                         "bodies: [{model: ball, at: [-30, 1, -30], velocity: [%s],"
                         " grid: {count: [3, 2, 12], step: [7.7, 2.9, 4.3]}}]",
                         _i < 3 ? 0.05 : 0.1, shots[_i % 3]);
    for (int tick = 0; tick < 45; tick++) {
        run_ticks(sim, 1);
        sw_body body;
        for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
            const sw_v3 at = sw_v3_load(body.state.position);
            REQUIRE(at.y > ground_at(sim, at), "ball %zu is %g m under at tick %d", cursor,
                    ground_at(sim, at) - at.y, tick);
        }
    }
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies, 72);
    sw_sim_destroy(sim);
}

TEST(boat_in_deep_water_never_reaches_the_solver)
{
    write_heightmap("beach.r16", 33, beach);
    sw_sim *sim =
        sim_of("terrain: {heightmap: beach.r16, min: [-32, -3.2, -32], max: [32, 3.2, 32]}\n" CALM
               "models: {" BARGE "}\nbodies: [{model: barge, at: [-12, 0.375, 0]}]");
    run_ticks(sim, 30);
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies_in_solver, 0);
    sw_sim_destroy(sim);
}

static const char *const sliders[] = {
    "{box: [2, 0.5, 1]}",
    "{cylinder: {radius: 0.8, height: 0.5}}",
    "{convex: [[-1, -0.25, -1], [1, -0.25, -1], [0, -0.25, 1], [0, 0.25, 0]]}",
    "{capsule: {radius: 0.25, height: 2}, rotation: [0, 0, 1, 1]}",
};

TEST_LOOP(shapes_slide_over_level_ground_without_catching_on_its_cells, 4)
{
    write_heightmap("level.r16", 65, beach);
    sw_sim *sim =
        sim_of("terrain: {heightmap: level.r16, min: [-16, 0, -16], max: [16, 0.0001, 16]}\n"
               "models: {m: {shapes: [%s], mass: 100, friction: 0}}\n"
               "bodies: [{name: a, model: m, at: [-12, 0.25, 0], velocity: [8, 0, 0.5]}]",
               sliders[_i]);
    for (int tick = 0; tick < 180; tick++) {
        run_ticks(sim, 1);
        ASSERT_NEAR(position_of(sim, "a").y, 0.25, 0.003);
        ASSERT_NEAR(state_of(sim, "a").velocity[0], 8.0, 0.05);
    }
    sw_sim_destroy(sim);
}

/* The default friction, 0.6, against the terrain's 0.8. */
#define FRICTION sqrt(0.6 * 0.8)

TEST_LOOP(ground_stops_a_slab_in_one_distance_on_any_heading, 3)
{
    const double heading = 0.39 * _i;
    write_heightmap("level.r16", 65, beach);
    sw_sim *sim =
        sim_of("terrain: {heightmap: level.r16, min: [-16, 0, -16], max: [16, 0.0001, 16]}\n"
               "models: {m: {shapes: [{box: [1, 0.4, 1]}]}}\n"
               "bodies: [{name: a, model: m, at: [0, 0.2, 0], velocity: [%f, 0, %f]}]",
               5.0 * cos(heading), 5.0 * sin(heading));
    run_ticks(sim, 60);
    const sw_v3 rest = position_of(sim, "a");
    ASSERT_NEAR(hypot(rest.x, rest.z), 25.0 / (2.0 * FRICTION * 9.81), 0.06);
    sw_sim_destroy(sim);
}

TEST(cube_slides_down_a_slope_too_steep_for_its_friction)
{
    write_heightmap("ramp.r16", 2, beach);
    sw_sim *sim = sim_of(
        "terrain: {heightmap: ramp.r16, min: [-50, -50, -50], max: [50, 50, 50]}\n"
        "models: {m: {shapes: [{box: 1}]}}\n"
        "bodies: [{name: a, model: m, at: [0, 0.7071, 0], rotation: [0, 0, 0.382683, 0.92388]}]");
    run_ticks(sim, 120);
    ASSERT_NEAR(state_of(sim, "a").velocity[1], -9.81 * (1.0 - FRICTION), 0.2);
    sw_sim_destroy(sim);
}

TEST_LOOP(thin_body_rests_on_the_ground_at_a_slow_tick, 6)
{
    static const char *const shapes[] = {"box: [2, 0.02, 0.3]", "box: 0.02", "sphere: 0.01"};
    write_heightmap("level.r16", 65, beach);
    sw_sim *sim =
        sim_of("tick_rate: 20\n"
               "terrain: {heightmap: level.r16, min: [-16, 0, -16], max: [16, 0.0001, 16]}\n"
               "models: {m: {shapes: [{%s}]}}\n"
               "bodies: [{name: a, model: m, at: [0, 1, 0], gravity_scale: %d}]",
               shapes[_i % 3], _i < 3 ? 1 : 3);
    run_ticks(sim, 200);
    ASSERT_NEAR(position_of(sim, "a").y, 0.01, 0.003);
    sw_sim_destroy(sim);
}

/* How far the ground reaches into a body, from vertical rays on a fine grid. */
static double deepest_intrusion(const sw_sim *sim)
{
    const sw_body_state state = state_of(sim, "a");
    const sw_frame frame = sw_frame_of(&state);
    const sw_v3 up = sw_quat_unrotate(frame.rotation, (sw_v3){0.0, 1.0, 0.0});
    double deepest = -INFINITY;
    for (int i = 0; i < 150 * 150; i++) {
        sw_v3 at = sw_v3_add(frame.origin,
                             (sw_v3){0.02 * (i % 150 - 75), 0.0, 0.02 * floor(i / 150.0 - 75)});
        at.y = ground_at(sim, at) - 1.0;
        const sw_trace_ray ray = {sw_frame_to_local(frame, at), up};
        deepest = sw_max(deepest, 1.0 - sw_trace_model(slot_of(sim, "a").model, ray).distance);
    }
    return deepest;
}

/* Cells smaller than the body, so that it lies on peaks, and larger, so that it lies over ridges.
 */
TEST_LOOP(shapes_come_to_rest_on_rough_ground_and_not_in_it, 8)
{
    const double half = _i < 4 ? 8.0 : 40.0;
    write_heightmap("rough.r16", 33, rough);
    sw_sim *sim = sim_of("terrain: {heightmap: rough.r16, min: [%g, %g, %g], max: [%g, 0, %g]}\n"
                         "models: {m: {shapes: [%s], mass: 100, friction: 1}}\n"
                         "bodies: [{name: a, model: m, at: [0.3, 0.5, 0.2]}]",
                         -half, -half / 40.0, -half, half, half, sliders[_i % 4]);
    run_ticks(sim, 480);
    const sw_v3 rest = position_of(sim, "a");
    for (int look = 0; look < 4; look++) {
        run_ticks(sim, 41);
        ASSERT_NEAR(deepest_intrusion(sim), 0.0, 0.012);
        if (_i % 4 != 3) { /* the capsule may still be rolling to and fro */
            ASSERT_NEAR(sw_v3_distance(position_of(sim, "a"), rest), 0.0, 0.003);
        }
    }
    sw_sim_destroy(sim);
}

TEST(half_buried_body_rises_and_one_in_a_cave_is_left_alone)
{
    write_heightmap("beach.r16", 33, beach);
    sw_sim *sim =
        sim_of("terrain: {heightmap: beach.r16, min: [-32, 0, -32], max: [32, 0.001, 32]}\n"
               "models: {" CRATE "}\nbodies: [{name: buried, model: crate, at: [0, -0.3, 0]},"
               " {name: caver, model: crate, at: [9, -5, 0], gravity_scale: 0}]");
    run_ticks(sim, 120);
    ASSERT_NEAR(position_of(sim, "buried").y, 0.5, 0.003);
    ck_assert_uint_eq(slot_of(sim, "caver").disturbed_tick, 0);
    sw_sim_destroy(sim);
}

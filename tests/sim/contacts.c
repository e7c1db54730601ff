#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/sim/scene.h"

#define FLOOR "floor: {shapes: [{box: [40, 1, 40]}], mass: 1}"

static double draft_of_barge(const sw_sim *sim)
{
    return 0.5 - position_of(sim, "barge").y;
}

static double speed_of(const sw_sim *sim, const char *name)
{
    const sw_body_state state = state_of(sim, name);
    return sw_v3_length(sw_v3_loadf(state.velocity));
}

static const int rates[] = {20, 60, 240};

TEST_LOOP(loose_crate_sinks_the_barge_by_its_own_weight, 3)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" CALM "models: {" BARGE
                         ", load: {shapes: [{box: [1, 1, 1]}], mass: 2000}}\n"
                         "bodies: [{name: barge, model: barge, at: [0, 0.375, 0]},"
                         " {name: load, model: load, at: [0, 1.4, 0]}]",
                         rates[_i]);
    run_ticks(sim, 19 * rates[_i]);
    for (int tick = 0; tick < 2 * rates[_i]; tick++) {
        run_ticks(sim, 1);
        ASSERT_NEAR(draft_of_barge(sim), 0.1875, 0.001);
        ASSERT_NEAR(position_of(sim, "load").y - position_of(sim, "barge").y, 1.0, 0.002);
    }
    size_t count;
    const sw_contact *contacts = sw_sim_contacts(sim, &count);
    double carried = 0.0;
    for (size_t i = 0; i < count; i++) {
        carried += contacts[i].force;
        ASSERT_NEAR(contacts[i].position[1], 1.0 - 0.1875, 0.003);
    }
    ASSERT_NEAR(carried, 2000 * 9.81, 200.0);
    sw_sim_destroy(sim);
}

TEST(crates_stack_on_a_raft_and_stay_stacked)
{
    sw_sim *sim =
        sim_of(CALM "models: {raft: {shapes: [{box: [5, 0.5, 5]}], mass: 2500},"
                    " box: {shapes: [{box: [1, 1, 1]}], mass: 200}}\n"
                    "bodies: [{name: raft, model: raft, at: [0, 0.15, 0]},"
                    " {model: box, at: [0, 1, 0], grid: {count: [1, 3, 1], step: [1, 1.1, 1]}},"
                    " {name: top, model: box, at: [0.1, 4.5, 0]}]");
    run_ticks(sim, 25 * 60);
    const sw_v3 offset = sw_v3_sub(position_of(sim, "top"), position_of(sim, "raft"));
    ASSERT_NEAR(offset.y, 3.75, 0.01);
    ASSERT_NEAR(hypot(offset.x - 0.1, offset.z), 0.0, 0.05);
    ASSERT_NEAR(0.25 - position_of(sim, "raft").y, 3.3 / 25.0, 0.001);
    ASSERT_NEAR(speed_of(sim, "top"), 0.0, 0.02);
    sw_sim_destroy(sim);
}

TEST(near_miss_keeps_the_kernels_bits_and_is_not_disturbed)
{
    const char *scene =
        CALM "models: {tray: {shapes: [{box: [1, 0.4, 1]}], density: 0.5}}\n"
             "bodies:\n- {name: a, model: tray, at: [-2, 0, 0], velocity: [3, 0, 0],"
             " spin: [0, 0, 0.3]}\n";
    sw_sim *sims[2] = {sim_of("%s", scene),
                       sim_of("%s- {name: b, model: tray, at: [0, 0, 1.03]}", scene)};
    uint32_t ticks_paired = 0;
    for (int tick = 0; tick < 120; tick++) {
        run_ticks(sims[0], 1);
        run_ticks(sims[1], 1);
        const sw_body_state states[2] = {state_of(sims[0], "a"), state_of(sims[1], "a")};
        REQUIRE(memcmp(&states[0], &states[1], sizeof states[0]) == 0, "differs at %d", tick);
        ticks_paired += sw_sim_statistics(sims[1]).islands == 1;
    }
    ck_assert_uint_gt(ticks_paired, 10);
    ck_assert_uint_eq(slot_of(sims[1], "a").disturbed_tick, 0);
    ck_assert_uint_eq(slot_of(sims[1], "b").disturbed_tick, 0);
    sw_sim_destroy(sims[0]);
    sw_sim_destroy(sims[1]);
}

/* A blow at the end of a rod at rest: the closed form needs the rod's true inertia, which Bullet
 * takes on a step late. The two start in contact, so there is no earlier step. */
TEST_LOOP(first_touch_uses_the_true_inertia, 2)
{
    sw_sim *sim = sim_of("gravity: 9.81\nmodels: {" CRATE
                         ", rod: {shapes: [{box: [4, 0.2, 0.2]}], mass: 12, restitution: 0, "
                         "friction: 0},"
                         " ball: {shapes: [{sphere: 0.1}], mass: 3, restitution: 0, friction: 0}}\n"
                         "bodies: [{model: crate, at: [90, 0, 0], gravity_scale: 0},"
                         " {model: crate, at: [%d, 0, 0], gravity_scale: 0}]",
                         _i == 0 ? 91 : 99); /* with the solver already running, and not */
    run_ticks(sim, 3);
    sw_command rod = spawn_command("rod", "rod", (sw_v3){0.0, 0.0, 0.0});
    sw_command ball = spawn_command("ball", "ball", (sw_v3){1.5, 0.0, 0.1996});
    rod.as.spawn.gravity_scale = ball.as.spawn.gravity_scale = 0.0f;
    ball.as.spawn.velocity[2] = -1.0f;
    give(sim, &rod);
    give(sim, &ball);
    run_ticks(sim, 1);
    const double moment = 12.0 * (16.0 + 0.04) / 12.0;
    const double impulse = 1.0 / (1.0 / 3.0 + 1.0 / 12.0 + 1.5 * 1.5 / moment);
    ASSERT_NEAR(state_of(sim, "rod").velocity[2], -impulse / 12.0, 0.003);
    ASSERT_NEAR(state_of(sim, "rod").spin[1], impulse * 1.5 / moment, 0.003);
    sw_sim_destroy(sim);
}

static const struct {
    const char *shapes;
    double rest_height;
} resting[] = {
    {"{sphere: 0.4}", 0.4},
    {"{cylinder: {radius: 0.6, height: 0.5}}", 0.25},
    {"{capsule: {radius: 0.3, height: 2}, rotation: [0, 0, 1, 1]}", 0.3},
    {"{box: [1, 0.2, 1], at: [3, -0.4, 0]}, {sphere: 3, sensor: true}", 0.5},
    /* A table of three convex pieces, whose legs alone reach the floor. */
    {"{convex: [[-2, 0, -1], [2, 0, -1], [2, 0, 1], [-2, 0, 1], [0, 0.3, 0]]},"
     " {convex: [[-2, -0.7, -1], [-2, -0.7, 1], [-2, 0, -1], [-2, 0, 1], [-1.5, 0, 0]]},"
     " {convex: [[2, -0.7, -1], [2, -0.7, 1], [2, 0, -1], [2, 0, 1], [1.5, 0, 0]]}",
     0.7},
};

TEST_LOOP(every_kind_of_shape_rests_at_its_own_height, sizeof resting / sizeof resting[0])
{
    /* The stone lies in the table's gap, where the hull of all its pieces would hit it. */
    sw_sim *sim = sim_of("models: {" FLOOR ", thing: {shapes: [%s], mass: 50},"
                         " stone: {shapes: [{sphere: 0.3}], mass: 1}}\n"
                         "bodies: [{model: floor, at: [0, -0.5, 0], motion: static},"
                         " {model: stone, at: [0, 0.3, %d], motion: static},"
                         " {name: thing, model: thing, at: [0, 1, 0]}]",
                         resting[_i].shapes, _i == 4 ? 0 : 9);
    run_ticks(sim, 9 * 60);
    for (int tick = 0; tick < 120; tick++) {
        run_ticks(sim, 1);
        ASSERT_NEAR(position_of(sim, "thing").y, resting[_i].rest_height, 0.005);
    }
    sw_sim_destroy(sim);
}

TEST(kinematic_body_pushes_and_is_not_pushed)
{
    sw_sim *sim = sim_of("models: {" CRATE ", " FLOOR "}\n"
                         "bodies: [{name: ram, model: crate, at: [0, 0.4, 0], motion: kinematic,"
                         " velocity: [1, 0, 0]}, {name: box, model: crate, at: [2, 0.5, 0]},"
                         " {model: floor, at: [0, -0.5, 0], motion: static},"
                         " {model: crate, at: [4, 0.5, 0], motion: disabled}]");
    run_ticks(sim, 300);
    ASSERT_NEAR(position_of(sim, "ram").x, 5.0, 1.0e-5);
    ASSERT_NEAR(position_of(sim, "box").x, 6.0, 0.02);
    ck_assert_uint_eq(slot_of(sim, "ram").disturbed_tick, 0);
    sw_sim_destroy(sim);
}

TEST(sliding_box_stops_in_the_distance_that_friction_gives)
{
    sw_sim *sim =
        sim_of("models: {slab: {shapes: [{box: [1, 0.2, 1]}], mass: 9, friction: 0.1},"
               " floor: {shapes: [{box: [40, 1, 40]}], mass: 1, friction: 0.4}}\n"
               "bodies: [{name: slab, model: slab, at: [0, 0.0996, 0], velocity: [4, 0, 0]},"
               " {model: floor, at: [0, -0.5, 0], motion: static}]");
    run_ticks(sim, 200);
    ASSERT_NEAR(position_of(sim, "slab").x, 16.0 / (2.0 * 0.2 * 9.81), 0.06);
    sw_sim_destroy(sim);
}

TEST(bodies_spawned_inside_each_other_part_gently)
{
    sw_sim *sim =
        sim_of(CALM "models: {" CRATE "}\nbodies: [{name: a, model: crate, at: [0, 0, 0]},"
                    " {name: b, model: crate, at: [0.3, 0, 0]}]");
    for (int tick = 0; tick < 90; tick++) {
        run_ticks(sim, 1);
        ASSERT_NEAR(speed_of(sim, "a"), 0.0, 0.5);
    }
    ck_assert_double_gt(sw_v3_distance(position_of(sim, "a"), position_of(sim, "b")), 0.99);
    sw_sim_destroy(sim);
}

static const char *const missiles[] = {
    "{sphere: 0.05}", "{sphere: 0.1}", "{box: [0.1, 0.1, 0.1]}",
    "{sphere: 0.05}, {capsule: {radius: 0.03, height: 0.2}, at: [0, 0.05, 0]}"};

TEST_LOOP(fast_ball_does_not_pass_through_a_thin_wall, 8)
{
    /* Each ball starts a little further off, so that they arrive at all phases of a tick. */
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {ball: {shapes: [%s], mass: 1},"
                         " wall: {shapes: [{box: [0.1, 60, 120]}], mass: 1e6}}\n"
                         "bodies: [{model: wall, at: [0, 0, 0], motion: %s, gravity_scale: 0},"
                         " {model: ball, at: [-12, 0, -20], velocity: [%s], gravity_scale: 0,"
                         " grid: {count: [20, 1, 1], step: [0.27, 0, 0]}}]",
                         _i < 4 ? 60 : 20, missiles[_i % 4], _i % 2 ? "static" : "dynamic",
                         _i < 4 ? "100, 0, 0" : "70, 10, 70");
    sw_body body;
    for (size_t cursor = 1; sw_sim_next_body(sim, &cursor, &body);) {
        sw_command place = sw_command_default(SW_COMMAND_PLACE);
        place.body = body.id;
        place.as.place.set = SW_PLACE_POSITION;
        sw_v3_store((sw_v3){body.state.position[0], 2.0 * (double)cursor - 25.0, -20.0},
                    place.as.place.position);
        give(sim, &place);
    }
    for (int tick = 0; tick < 30; tick++) {
        run_ticks(sim, 1);
        for (size_t cursor = 1; sw_sim_next_body(sim, &cursor, &body);) {
            REQUIRE(body.state.position[0] < 0.0, "ball %zu passed at tick %d", cursor, tick);
        }
    }
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies, 21);
    sw_sim_destroy(sim);
}

TEST(fast_balls_meet_head_on)
{
    sw_sim *sim = sim_of("models: {ball: {shapes: [{sphere: 0.05}], mass: 1, restitution: 1}}\n"
                         "bodies: [{name: a, model: ball, at: [-7, 0, 0], velocity: [100, 0, 0]},"
                         " {name: b, model: ball, at: [7.3, 0, 0], velocity: [-100, 0, 0]}]");
    run_ticks(sim, 10);
    ASSERT_NEAR(state_of(sim, "a").velocity[0], -100.0, 1.0);
    ASSERT_NEAR(state_of(sim, "b").velocity[0], 100.0, 1.0);
    sw_sim_destroy(sim);
}

TEST(bullet_prints_nothing)
{
    const char *path = test_scratch_path("printed");
    fflush(NULL);
    const int saved[2] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    FILE *file = fopen(path, "w");
    REQUIRE(file && saved[0] >= 0 && saved[1] >= 0, "cannot redirect the output");
    dup2(fileno(file), STDOUT_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    sw_sim *sim = sim_on_threads(busy_world(), 1);
    run_ticks(sim, 60);
    sw_sim_destroy(sim);
    fflush(NULL);
    dup2(saved[0], STDOUT_FILENO);
    dup2(saved[1], STDERR_FILENO);
    fclose(file);
    struct stat about;
    ck_assert_int_eq(stat(path, &about), 0);
    ck_assert_int_eq(about.st_size, 0);
}

TEST(each_of_sixteen_convex_pieces_collides_as_itself)
{
    /* Sixteen pillars of rising height, with a ball on each and one dropped beside each. */
    char shapes[4096];
    int used = 0;
    for (int i = 0; i < 16; i++) {
        used += snprintf(shapes + used, sizeof shapes - (size_t)used,
                         "{convex: [[-1, 0, -1], [1, 0, -1], [0, 0, 1], [-1, %d, -1], [1, %d, -1],"
                         " [0, %d, 1]], at: [%d, 0, 0]},",
                         i + 1, i + 1, i + 1, 4 * i);
    }
    sw_sim *sim =
        sim_of("models: {comb: {shapes: [%s], mass: 1}, ball: {shapes: [{sphere: 0.2}], mass: 1}}\n"
               "bodies: [{model: ball, at: [0, 17, 0], grid: {count: [32, 1, 1], step: [2, 1, 1]}},"
               " {model: comb, at: [0, 0, 0], motion: static}]",
               shapes);
    run_ticks(sim, 240);
    const sw_body_state *states = sw_sim_table(sim).states;
    for (int i = 0; i < 16; i++) {
        ASSERT_NEAR(states[2 * i].position[1], i + 1.2, 0.005);
        ck_assert_double_lt(states[2 * i + 1].position[1], -50.0);
    }
    sw_sim_destroy(sim);
}

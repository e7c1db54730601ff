#include "sim/commands/handlers.h"
#include "tests/sim/scene.h"

#define MODELS "models: {" CRATE "}\n"
#define TRAIN                                                                                      \
    MODELS "bodies: [{name: a, model: crate, velocity: [1, 0, 0]},"                                \
           " {name: b, model: crate, at: [2, 0, 0], velocity: [1, 0, 0], spin: [3, 0, 0]},"        \
           " {name: c, model: crate, at: [9, 0, 0], velocity: [0.5, 0, 0], motion: kinematic},"    \
           " {name: d, model: crate, at: [0, 0, 5]}]\n"                                            \
           "joints: [{kind: rope, between: [c, b]}, {kind: ball, between: [a, b], at: [1, 0, 0]}]"

/* About y: +x goes to -z. */
#define QUARTER_TURN .rotation = {0, 1, 0, 1}

/* The command alone, without the step that follows it. */
static sw_status teleport(sw_sim *sim, const char *name, sw_place place, sw_error *error)
{
    sw_command command = command_for(sim, SW_COMMAND_PLACE, name);
    command.as.place = place;
    command.as.place.teleport = true;
    sw_result result;
    const sw_status status = sw_do_command(sim, &command, &result);
    *error = result.error;
    return status;
}

#define TELEPORT(name, ...) teleport(sim, name, (sw_place){__VA_ARGS__}, &error)

static void assert_close(sw_v3 got, sw_v3 wanted)
{
    REQUIRE(sw_v3_distance(got, wanted) < 1e-5, "(%g, %g, %g) is not (%g, %g, %g)", got.x, got.y,
            got.z, wanted.x, wanted.y, wanted.z);
}

static void assert_moves(const sw_sim *sim, const char *name, sw_v3 velocity, sw_v3 spin)
{
    const sw_body_state state = state_of(sim, name);
    assert_close(sw_v3_loadf(state.velocity), velocity);
    assert_close(sw_v3_loadf(state.spin), spin);
}

static sw_v3 anchor_of(const sw_sim *sim, size_t index)
{
    const sw_joint joint = joint_at(sim, index);
    return sw_v3_load(joint.ends[1]);
}

TEST(two_fixed_crates_arrive_together_and_at_rest)
{
    sw_sim *sim = sim_of(
        CALM MODELS "bodies: [{name: a, model: crate}, {name: b, model: crate, at: [1.1, 0, 0]}]\n"
                    "joints: [{kind: fixed, between: [a, b], at: [0.55, 0, 0]}]");
    run_ticks(sim, 30);
    sw_command command = command_for(sim, SW_COMMAND_PLACE, "a");
    command.as.place = (sw_place){.position = {200}, .set = SW_PLACE_POSITION, .teleport = true};
    carry_out(sim, &command);
    for (int tick = 0; tick < 120; tick++) {
        const sw_body_state b = state_of(sim, "b");
        ASSERT_NEAR(sw_v3_length(sw_v3_loadf(b.velocity)), 0.0, 0.01);
        run_ticks(sim, 1);
    }
    ASSERT_NEAR(position_of(sim, "a").x, 200.0, 0.001);
    ASSERT_NEAR(position_of(sim, "b").x, 201.1, 0.001);
    sw_sim_destroy(sim);
}

TEST(all_that_is_joined_turns_with_it_and_nothing_else_moves)
{
    sw_sim *sim = sim_of(TRAIN);
    ASSERT_OK(TELEPORT("a", .position = {100, 0, 0}, QUARTER_TURN,
                       .set = SW_PLACE_POSITION | SW_PLACE_ROTATION));
    assert_close(position_of(sim, "b"), (sw_v3){100, 0, -2});
    assert_close(position_of(sim, "c"), (sw_v3){100, 0, -9});
    assert_close(position_of(sim, "d"), (sw_v3){0, 0, 5});
    assert_close(anchor_of(sim, 1), (sw_v3){100, 0, -1});
    assert_moves(sim, "a", (sw_v3){0, 0, -1}, (sw_v3){0, 0, 0});
    assert_moves(sim, "b", (sw_v3){0, 0, -1}, (sw_v3){0, 0, -3});
    assert_moves(sim, "c", (sw_v3){0, 0, -0.5}, (sw_v3){0, 0, 0});
    ck_assert_uint_eq(slot_of(sim, "c").teleported_tick, 1);
    ck_assert_uint_eq(slot_of(sim, "c").disturbed_tick, 1);
    ck_assert_uint_eq(slot_of(sim, "d").teleported_tick, 0);
    sw_sim_destroy(sim);
}

TEST(a_velocity_and_a_spin_carry_to_the_rest_as_a_rigid_motion)
{
    sw_sim *sim = sim_of(TRAIN);
    ASSERT_OK(TELEPORT("a", .velocity = {0, 2, 0}, .set = SW_PLACE_VELOCITY));
    assert_moves(sim, "b", (sw_v3){0, 2, 0}, (sw_v3){3, 0, 0});
    assert_moves(sim, "c", (sw_v3){-0.5, 2, 0}, (sw_v3){0, 0, 0});
    ASSERT_OK(TELEPORT("a", .velocity = {4, 0, 0}, .spin = {0, 1, 0},
                       .set = SW_PLACE_VELOCITY | SW_PLACE_SPIN));
    assert_moves(sim, "b", (sw_v3){4, 0, -2}, (sw_v3){0, 1, 0});
    assert_moves(sim, "c", (sw_v3){4, 0, -9}, (sw_v3){0, 1, 0});
    sw_sim_destroy(sim);
}

TEST(a_mooring_moves_only_when_its_rope_would_not_reach)
{
    sw_sim *sim = sim_of(MODELS "bodies: [{name: a, model: crate}]\n"
                                "joints: [{kind: rope, between: [a], at: [0, -6, 0], length: 10}]");
    ASSERT_OK(TELEPORT("a", .position = {8, 0, 0}, .set = SW_PLACE_POSITION));
    assert_close(anchor_of(sim, 0), (sw_v3){0, -6, 0});
    ck_assert_uint_eq(sw_sim_joints_changed_tick(sim), 0);
    const uint64_t digest = sw_joint_digest(&sim->joints.at[0]);
    ASSERT_OK(TELEPORT("a", .position = {9, 0, 0}, .set = SW_PLACE_POSITION));
    assert_close(anchor_of(sim, 0), (sw_v3){1, -6, 0});
    ck_assert_uint_eq(sw_sim_joints_changed_tick(sim), 1);
    ck_assert_uint_ne(sw_joint_digest(&sim->joints.at[0]), digest);
    sw_sim_destroy(sim);
}

TEST(a_hinge_on_the_world_turns_within_its_limits_and_is_taken_along_beyond_them)
{
    sw_sim *sim = sim_of(MODELS "bodies: [{name: a, model: crate}]\n"
                                "joints: [{kind: hinge, between: [a], limits: [0, 100]}]");
    ASSERT_OK(TELEPORT("a", QUARTER_TURN, .set = SW_PLACE_ROTATION));
    ASSERT_NEAR(joint_at(sim, 0).angle, 90.0, 1e-3);
    ASSERT_OK(TELEPORT("a", .rotation = {0, 1, 0, 0}, .set = SW_PLACE_ROTATION));
    ASSERT_NEAR(joint_at(sim, 0).angle, 90.0, 1e-3);
    ASSERT_OK(TELEPORT("a", .rotation = {1, 0, 0, 1}, .set = SW_PLACE_ROTATION));
    ASSERT_NEAR(joint_at(sim, 0).angle, 90.0, 1e-3);
    const sw_frame anchor = sw_joint_end(&sim->bodies, &sim->joints.at[0], 1);
    assert_close(sw_quat_rotate(anchor.rotation, (sw_v3){1, 0, 0}), (sw_v3){0, 0, 1});
    sw_sim_destroy(sim);
}

TEST(a_static_body_stays_and_holds_unless_it_is_the_one_teleported)
{
    sw_sim *sim = sim_of(
        MODELS "bodies: [{name: pier, model: crate, motion: static},"
               " {name: a, model: crate, at: [5, 0, 0]}, {name: b, model: crate, at: [-5, 0, 0]}]\n"
               "joints: [{kind: rope, between: [a], at: [5, -1, 0]},"
               " {kind: rope, between: [pier, a], length: 7}, {kind: rope, between: [b, pier]}]");
    const sw_body_state before = state_of(sim, "a");
    ASSERT_FAILS(TELEPORT("a", .position = {8, 0, 0}, .set = SW_PLACE_POSITION), SW_INVALID,
                 "joint 2, a rope joint to the static body 131072");
    const sw_body_state after = state_of(sim, "a");
    ck_assert_mem_eq(&before, &after, sizeof after);
    assert_close(anchor_of(sim, 0), (sw_v3){5, -1, 0});
    ck_assert_uint_eq(slot_of(sim, "a").teleported_tick, 0);

    ASSERT_OK(TELEPORT("a", .position = {7, 0, 0}, .set = SW_PLACE_POSITION));
    assert_close(position_of(sim, "b"), (sw_v3){-5, 0, 0});
    ASSERT_OK(TELEPORT("pier", .position = {0, 0, 50}, .set = SW_PLACE_POSITION));
    assert_close(position_of(sim, "a"), (sw_v3){7, 0, 50});
    assert_close(position_of(sim, "b"), (sw_v3){-5, 0, 50});
    sw_sim_destroy(sim);
}

TEST(a_move_that_takes_a_joined_body_past_a_limit_is_refused_whole)
{
    sw_sim *sim = sim_of(TRAIN);
    ASSERT_FAILS(TELEPORT("a", .position = {999995, 0, 0}, .set = SW_PLACE_POSITION), SW_LIMIT,
                 "joined body 131074: position");
    assert_close(position_of(sim, "a"), (sw_v3){0, 0, 0});
    assert_close(position_of(sim, "b"), (sw_v3){2, 0, 0});
    sw_sim_destroy(sim);
}

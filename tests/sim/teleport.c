#include "sim/commands/handlers.h"
#include "tests/sim/measure.h"
#include "tests/support/ferry.h"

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

/* The barge's deck is at y = 0.5 of its frame, with a hold from x = 2 to 5 that is 0.9 deep. */
#define LADEN_MODELS                                                                               \
    "models:\n"                                                                                    \
    "  barge: {shapes: [{box: [8, 1, 6], at: [-2, 0, 0]}, {box: [3, 0.1, 6], at: [3.5, -0.45, "    \
    "0]},"                                                                                         \
    " {box: [1, 1, 6], at: [5.5, 0, 0]}], hull: {box: [12, 1, 6]}, mass: 30000,"                   \
    " interiors: [{min: [2, -0.4, -3], max: [5, 0.5, 3]}]}\n"                                      \
    "  box: {shapes: [{box: 0.6}], mass: 60}\n"                                                    \
    "  ghost: {shapes: [{box: 0.6}], mass: 60, mask: []}\n"                                        \
    "  bridge: {shapes: [{box: [2, 0.2, 40]}]}\n"                                                  \
    "  " SAILOR "\n"

static void assert_same_places(const sw_sim *sim, const sw_sim *other, const char *const *names,
                               double tolerance)
{
    for (; *names; names++) {
        const double off =
            sw_v3_distance(position_on(sim, *names, "barge"), position_on(other, *names, "barge"));
        REQUIRE(off < tolerance, "%s is %g m from its place on the barge", *names, off);
    }
}

static sw_sim *laden_barge(void)
{
    sw_sim *sim = sim_of(CALM LADEN_MODELS "bodies: [{name: barge, model: barge, at: [0, 0.08, 0]},"
                                           " {name: top, model: box, at: [-3, 1.49, 1]},"
                                           " {name: low, model: box, at: [-3, 0.88, 1]},"
                                           " {name: held, model: box, at: [3.5, -0.02, 0]},"
                                           " {name: left, model: box, at: [0, 0.88, -2]},"
                                           " {name: right, model: box, at: [1, 0.88, -2]},"
                                           " {name: stand, model: box, at: [0, 0.88, 1]},"
                                           " {name: man, model: sailor, at: [0, 2.1, 1]}]\n"
                                           "joints: [{kind: fixed, between: [left, right]}]");
    run_seconds(sim, 2.0);
    sw_command lob = command_for(sim, SW_COMMAND_PLACE, "top");
    lob.as.place = (sw_place){.velocity = {0, 3, 0}, .set = SW_PLACE_VELOCITY};
    carry_out(sim, &lob);
    run_seconds(sim, 0.2);
    return sim;
}

TEST(cargo_and_crew_go_on_as_if_the_ship_had_not_been_teleported)
{
    static const char *const names[] = {"top",   "low",   "held", "left",
                                        "right", "stand", "man",  NULL};
    sw_sim *sim = laden_barge(), *twin = laden_barge();
    const sw_body_state before = state_of(sim, "barge");
    sw_command jump = command_for(sim, SW_COMMAND_PLACE, "barge");
    jump.as.place = (sw_place){
        .position = {5000, before.position[1], -300}, .set = SW_PLACE_POSITION, .teleport = true};
    give(sim, &jump);
    jump.as.place.set = SW_PLACE_ROTATION;
    sw_quat_storef(sw_quat_mul(sw_quat_unit((sw_quat){0, 1, 0, 1}), sw_quat_loadf(before.rotation)),
                   jump.as.place.rotation);
    give(sim, &jump);
    run_ticks(sim, 1);
    run_ticks(twin, 1);
    assert_same_places(sim, twin, names, 0.005);
    for (const char *const *name = names; *name; name++) {
        ck_assert_uint_eq(slot_of(sim, *name).teleported_tick, sw_sim_tick(sim));
    }
    run_seconds(sim, 2.0);
    run_seconds(twin, 2.0);
    assert_same_places(sim, twin, names, 0.03);
    sw_sim_destroy(sim);
    sw_sim_destroy(twin);
}

TEST(cargo_takes_the_velocity_that_its_ship_is_given)
{
    sw_sim *sim = laden_barge();
    ASSERT_OK(TELEPORT("barge", .velocity = {20, 0, 0}, .set = SW_PLACE_VELOCITY | SW_PLACE_SPIN));
    assert_moves(sim, "held", (sw_v3){20, 0, 0}, (sw_v3){0, 0, 0});
    sw_sim_destroy(sim);
}

TEST(what_is_only_near_a_ship_stays_behind)
{
    static const char *const names[] = {"afloat", "bridged", "shot", "tied", "ghost", "high", NULL};
    sw_sim *sim =
        sim_of(CALM LADEN_MODELS
               "bodies: [{name: barge, model: barge, at: [0, 0.08, 0]},"
               " {name: cargo, model: box, at: [-1, 0.88, 0]},"
               " {name: afloat, model: box, at: [0, 0.1, 3.31]},"
               " {model: bridge, motion: static, at: [-4, 2, 0]},"
               " {name: bridged, model: box, at: [-4, 2.4, 0]},"
               " {name: shot, model: box, at: [1, 2, 0], velocity: [0, 0, 30]},"
               " {name: tied, model: box, at: [0, 0.88, -2]},"
               " {name: ghost, model: ghost, at: [0, 1.5, 2]},"
               " {name: high, model: box, at: [0, 20, 0]}]\n"
               "joints: [{kind: rope, between: [tied, world], to: [0, 1, -9], length: 9}]");
    run_ticks(sim, 1);
    ASSERT_OK(TELEPORT("barge", .position = {500, 0, 0}, .set = SW_PLACE_POSITION));
    ASSERT_NEAR(position_of(sim, "cargo").x, 499.0, 0.01);
    for (const char *const *name = names; *name; name++) {
        REQUIRE(position_of(sim, *name).x < 10.0, "%s came along", *name);
    }
    sw_sim_destroy(sim);
}

TEST(a_crate_leaves_its_like_that_is_stacked_on_it_and_a_wreck_what_floats_over_it)
{
    sw_sim *sim = laden_barge();
    ASSERT_OK(TELEPORT("low", .position = {500, 0, 0}, .set = SW_PLACE_POSITION));
    ASSERT_NEAR(position_of(sim, "top").x, -3.0, 0.2);
    sw_sim_destroy(sim);
    sim = sim_of(CALM LADEN_MODELS "bodies: [{name: barge, model: barge, at: [0, -2, 0],"
                                   " motion: kinematic}, {name: afloat, model: box}]");
    run_ticks(sim, 1);
    ASSERT_OK(TELEPORT("barge", .position = {500, -2, 0}, .set = SW_PLACE_POSITION));
    ASSERT_NEAR(position_of(sim, "afloat").x, 0.0, 0.01);
    sw_sim_destroy(sim);
}

TEST(two_laden_ships_change_places_within_a_tick)
{
    sw_sim *sim = sim_of(CALM LADEN_MODELS "bodies: [{name: a, model: barge, at: [0, 0.08, 0]},"
                                           " {name: b, model: barge, at: [50, 0.08, 0]},"
                                           " {name: of_a, model: box, at: [-1, 0.88, 0]},"
                                           " {name: of_b, model: box, at: [47, 0.88, 0]}]");
    run_ticks(sim, 1);
    ASSERT_OK(TELEPORT("a", .position = {50, 0.08, 0}, .set = SW_PLACE_POSITION));
    ASSERT_OK(TELEPORT("b", .position = {0, 0.08, 0}, .set = SW_PLACE_POSITION));
    ASSERT_NEAR(position_of(sim, "of_a").x, 49.0, 0.01);
    ASSERT_NEAR(position_of(sim, "of_b").x, -3.0, 0.01);
    sw_sim_destroy(sim);
}

TEST_LOOP(crew_that_boards_or_leaves_in_the_tick_of_a_teleport_does_so_where_the_ship_arrives, 2)
{
    sw_sim *sim = sim_of(CALM LADEN_MODELS "bodies: [{name: barge, model: barge, at: [0, 0.08, 0]},"
                                           " {name: man, model: sailor, at: [-2, 1.5, 1]%s}]",
                         _i ? ", carrier: barge" : "");
    run_seconds(sim, 0.5);
    ASSERT_OK(TELEPORT("barge", .position = {500, 0.08, 0}, .set = SW_PLACE_POSITION));
    sw_command board = command_for(sim, SW_COMMAND_BOARD, "man");
    board.as.carrier = _i ? 0 : id_of(sim, "barge");
    carry_out(sim, &board);
    ASSERT_NEAR(position_of(sim, "man").x, 498.0, 0.05);
    sw_sim_destroy(sim);
}

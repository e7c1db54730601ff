/* How joints are stated, commanded, saved and hashed. How they then move is in joints.c. */
#include <stdlib.h>

#include "kernel/dmath.h"
#include "sim/commands/handlers.h"
#include "tests/sim/scene.h"

/* Body a is turned a quarter about y, which takes its +x to the world's -z. */
#define PAIR                                                                                       \
    "models: {" CRATE "}\n"                                                                        \
    "bodies: [{name: a, model: crate, at: [10, 0, 0], rotation: [0, 1, 0, 1]},"                    \
    " {name: b, model: crate, at: [10, 0, -4]}]\n"
#define GEARED                                                                                     \
    PAIR "joints: [{kind: rope, between: [a, b], stiffness: 5000},"                                \
         " {kind: hinge, between: [b], limits: [-30, 180], motor: {speed: -90, torque: 7}}]"

static void assert_at(const double point[3], sw_v3 expected)
{
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(point), expected), 0.0, 1e-6);
}

static const struct {
    const char *keys;
    sw_v3 ends[2];
} anchors[] = {
    {"ball, between: [a, b], local_at: [2, 0, 0]", {{10, 0, -2}, {10, 0, -2}}},
    {"ball, between: [a, b], local_to: [0, 1, 0]", {{10, 1, -4}, {10, 1, -4}}},
    {"fixed, between: [a, b], local_at: [1, 0, 0], local_to: [0, 0, 1]",
     {{10, 0, -1}, {10, 0, -3}}},
    {"ball, between: [a, b], at: [9, 0, 0], local_to: [0, 0, 1]", {{9, 0, 0}, {10, 0, -3}}},
    {"ball, between: [a], local_at: [1, 0, 0]", {{10, 0, -1}, {10, 0, -1}}},
    {"ball, between: [world, a], local_to: [1, 0, 0]", {{10, 0, -1}, {10, 0, -1}}},
    {"ball, between: [world, a], at: [3, 3, 3], local_to: [1, 0, 0]", {{10, 0, -1}, {3, 3, 3}}},
    {"rope, between: [a, b], local_at: [1, 0, 0]", {{10, 0, -1}, {10, 0, -4}}},
    {"rope, between: [a, b], local_to: [1, 0, 0]", {{10, 0, 0}, {11, 0, -4}}},
    {"rope, between: [a], local_at: [1, 0, 0], to: [0, 5, 0]", {{10, 0, -1}, {0, 5, 0}}},
    {"rope, between: [world, a], at: [0, 5, 0], local_to: [1, 0, 0]", {{10, 0, -1}, {0, 5, 0}}},
};

TEST_LOOP(anchors_can_be_stated_in_a_bodys_own_frame, sizeof anchors / sizeof *anchors)
{
    sw_sim *sim = sim_of(PAIR "joints: [{kind: %s}]", anchors[_i].keys);
    const sw_joint joint = joint_at(sim, 0);
    assert_at(joint.ends[0], anchors[_i].ends[0]);
    assert_at(joint.ends[1], anchors[_i].ends[1]);
    const double apart = sw_v3_distance(anchors[_i].ends[0], anchors[_i].ends[1]);
    ASSERT_NEAR(joint.length, joint.kind == SW_JOINT_ROPE ? apart : 0.0, 1e-5);
    sw_sim_destroy(sim);
}

TEST(a_hinges_angle_is_that_of_the_first_body_about_the_axis_right_handed)
{
    sw_sim *sim = sim_of(PAIR "joints: [{kind: hinge, between: [a, b], local_axis: [1, 0, 0]}]");
    ASSERT_NEAR(joint_at(sim, 0).angle, 0.0, 1e-4);
    /* The axis is the world's -z, so turning b about +z turns a forwards against it. */
    for (int degrees = -170; degrees < 180; degrees += 68) {
        sw_command turn = command_for(sim, SW_COMMAND_PLACE, "b");
        const double half = degrees * SW_PI / 360.0;
        turn.as.place = (sw_place){.rotation = {0, 0, (float)sin(half), (float)cos(half)},
                                   .set = SW_PLACE_ROTATION};
        ASSERT_OK(sw_do_place(sim, SW_SLOT_OF(turn.body), &turn.as.place, &error));
        ASSERT_NEAR(joint_at(sim, 0).angle, degrees, 1e-3);
    }
    sw_sim_destroy(sim);
}

TEST(a_files_degrees_are_kept_as_radians)
{
    sw_sim *sim = sim_of(GEARED);
    const sw_joint_state *rope = &sim->joints.at[0], *hinge = &sim->joints.at[1];
    ASSERT_NEAR(rope->stiffness, 5000.0, 0.0);
    ASSERT_NEAR(hinge->limits[0], -SW_PI / 6.0, 1e-6);
    ASSERT_NEAR(hinge->limits[1], SW_PI, 1e-6);
    ASSERT_NEAR(hinge->motor_speed, -SW_PI / 2.0, 1e-6);
    ASSERT_NEAR(hinge->motor_torque, 7.0, 0.0);
    sw_sim_destroy(sim);
}

TEST(a_winch_and_a_motor_are_set_by_command_and_wake_their_bodies)
{
    sw_sim *sim = sim_of(GEARED);
    ASSERT_OK(sw_do_winch(sim, &(sw_winch){1, 9.0f, 0.5f, .force = 300.0f}, &error));
    ck_assert_uint_eq(slot_of(sim, "a").disturbed_tick, 1);
    ck_assert_uint_eq(slot_of(sim, "b").disturbed_tick, 1);
    const sw_joint_state *rope = &sim->joints.at[0];
    ck_assert(rope->winch_length == 9.0f && rope->winch_speed == 0.5f &&
              rope->winch_force == 300.0f);

    sw_command command = sw_command_default(SW_COMMAND_MOTOR);
    command.as.motor = (sw_motor){2, 45.0f, 100.0f};
    carry_out(sim, &command);
    ASSERT_NEAR(sim->joints.at[1].motor_speed, SW_PI / 4.0, 1e-6);
    ASSERT_NEAR(sim->joints.at[1].motor_torque, 100.0, 0.0);

    command = sw_command_default(SW_COMMAND_WINCH);
    command.as.winch.joint = 1;
    carry_out(sim, &command);
    ASSERT_NEAR(rope->winch_speed, 0.0, 0.0);
    sw_sim_destroy(sim);
}

static sw_status try_join(sw_sim *sim, sw_joint_def joint, sw_error *error)
{
    sw_command command = sw_command_default(SW_COMMAND_JOIN);
    command.as.joint = joint;
    sw_result result = {0};
    const sw_status status = sw_do_command(sim, &command, &result);
    *error = result.error;
    return status;
}

TEST(bad_gear_is_refused_by_name_and_changes_nothing)
{
    sw_sim *sim = sim_of(GEARED);
    const uint64_t digests[2] = {sw_joint_digest(&sim->joints.at[0]),
                                 sw_joint_digest(&sim->joints.at[1])};
    ASSERT_FAILS(sw_do_winch(sim, &(sw_winch){3, 1, 1, .force = 0}, &error), SW_NOT_FOUND,
                 "the ID 3");
    ASSERT_FAILS(sw_do_winch(sim, &(sw_winch){2, 1, 1, .force = 0}, &error), SW_INVALID,
                 "only a rope");
    ASSERT_FAILS(sw_do_winch(sim, &(sw_winch){1, 0, 1, .force = 0}, &error), SW_INVALID, "length");
    ASSERT_FAILS(sw_do_winch(sim, &(sw_winch){1, NAN, 1, .force = 0}, &error), SW_INVALID,
                 "length");
    ASSERT_FAILS(sw_do_winch(sim, &(sw_winch){1, 1, -1, .force = 0}, &error), SW_INVALID, "speed");
    ASSERT_FAILS(sw_do_winch(sim, &(sw_winch){1, 1, 1, .force = INFINITY}, &error), SW_INVALID,
                 "winch_force");
    ASSERT_FAILS(sw_do_motor(sim, &(sw_motor){1, 0, 0}, &error), SW_INVALID, "only a hinge");
    ASSERT_FAILS(sw_do_motor(sim, &(sw_motor){2, NAN, 1}, &error), SW_INVALID, "speed");
    ASSERT_FAILS(sw_do_motor(sim, &(sw_motor){2, 1, -1}, &error), SW_INVALID, "torque");

#define JOIN(type, ...)                                                                            \
    try_join(sim, (sw_joint_def){type, {id_of(sim, "a")}, .axis = {1}, .length = 1, __VA_ARGS__},  \
             &error)
    ASSERT_FAILS(JOIN(SW_JOINT_BALL, .local = 8), SW_INVALID, "local: 8");
    ASSERT_FAILS(JOIN(SW_JOINT_BALL, .local = SW_JOINT_LOCAL_TO, .to = {NAN}), SW_INVALID,
                 "finite");
    ASSERT_FAILS(JOIN(SW_JOINT_BALL, .stiffness = 1), SW_INVALID, "only a rope");
    ASSERT_FAILS(JOIN(SW_JOINT_ROPE, .stiffness = -1), SW_INVALID, "stiffness");
    ASSERT_FAILS(JOIN(SW_JOINT_ROPE, .limits = {0, 1}), SW_INVALID, "only a hinge");
    ASSERT_FAILS(JOIN(SW_JOINT_HINGE, .limits = {5, -5}), SW_INVALID, "the lower first");
    ASSERT_FAILS(JOIN(SW_JOINT_HINGE, .limits = {0, 181}), SW_INVALID, "-180 and 180");

    ck_assert_uint_eq(sim->joints.count, 2);
    ck_assert_uint_eq(sw_joint_digest(&sim->joints.at[0]), digests[0]);
    ck_assert_uint_eq(sw_joint_digest(&sim->joints.at[1]), digests[1]);
    ck_assert_uint_eq(slot_of(sim, "a").disturbed_tick, 0);
    sw_sim_destroy(sim);
}

TEST(every_lasting_field_is_saved_and_hashed)
{
    sw_sim *sim = sim_of(GEARED);
    const sw_joint_state first = sim->joints.at[0];
    const size_t end = offsetof(sw_joint_state, loads) + sizeof first.loads;
    for (size_t at = offsetof(sw_joint_state, bodies); at < end; at += 4) {
        sw_joint_state changed = first, back;
        ((uint8_t *)&changed)[at] ^= 1;
        sw_joint_rehash(&changed);
        REQUIRE(sw_joint_digest(&changed) != sw_joint_digest(&first), "byte %zu is not hashed", at);
        sw_writer writer = {0};
        sw_joint_write(&changed, &writer);
        sw_reader reader = {.bytes = writer.bytes, .size = writer.size};
        sw_joint_read(&reader, 2, &back);
        REQUIRE(reader.at == writer.size && ((uint8_t *)&back)[at] == ((uint8_t *)&changed)[at],
                "byte %zu is not saved", at);
        free(writer.bytes);
    }
    sw_sim_destroy(sim);
}

TEST(a_saved_state_keeps_a_running_winch_and_is_refused_with_a_bad_load)
{
    sw_sim *sim = sim_of(GEARED), *restored;
    ASSERT_OK(sw_do_winch(sim, &(sw_winch){1, 9.0f, 0.5f, .force = 300.0f}, &error));
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    ASSERT_OK(sw_sim_restore(test_world(GEARED), NULL, saved.bytes, saved.size, &restored, &error));
    ck_assert_uint_eq(sw_joint_digest(&restored->joints.at[0]),
                      sw_joint_digest(&sim->joints.at[0]));
    sw_sim_destroy(restored);

    sim->joints.at[1].loads[SW_JOINT_LOADS - 1] = INFINITY;
    saved.size = 0;
    sw_sim_save(sim, &saved);
    ASSERT_FAILS(
        sw_sim_restore(test_world(GEARED), NULL, saved.bytes, saved.size, &restored, &error),
        SW_MALFORMED, "loads: must be a finite");
    free(saved.bytes);
    sw_sim_destroy(sim);
}

/* As a later revision finds today's. */
TEST(a_joint_with_fewer_settings_and_other_loads_is_read_cold)
{
    const sw_joint_state whole = {.id = 7, .length = 12.0F, .force = 80.0F, .loads = {5.0F}};
    sw_writer writer = {0};
    sw_joint_write(&whole, &writer);
    writer.size -= 2 + (11 + SW_JOINT_LOADS) * sizeof(float);
    sw_write_uint(&writer, 2, 1);
    sw_write_f32s(&writer, (float[]){12, 5000}, 2);
    sw_write_uint(&writer, 3, 1);
    sw_write_f32s(&writer, (float[]){1, 2, 3}, 3);
    sw_reader reader = {.bytes = writer.bytes, .size = writer.size};
    sw_joint_state joint;
    sw_joint_read(&reader, 2, &joint);
    ck_assert(!reader.failed && reader.at == writer.size && joint.id == 7);
    ck_assert(joint.length == 12.0F && joint.breaking_force == 5000.0F);
    ck_assert(joint.stiffness == 0.0F && joint.loads[0] == 0.0F);
    free(writer.bytes);
}

TEST(a_joint_of_the_first_layout_is_read_with_no_gear)
{
    sw_writer writer = {0};
    sw_write_bytes(&writer, (uint8_t[]){7, SW_JOINT_ROPE}, 2);
    for (int side = 0; side < 2; side++) {
        sw_write_varint(&writer, side == 0 ? 131072 : 0);
        sw_write_f64s(&writer, (double[]){1, 2, 3 + side}, 3);
        sw_write_f32s(&writer, (float[]){0, 0, 0, 1}, 4);
    }
    sw_write_f32s(&writer, (float[]){12, 5000, 80}, 3);
    sw_reader reader = {.bytes = writer.bytes, .size = writer.size};
    sw_joint_state joint;
    sw_joint_read(&reader, 1, &joint);
    ck_assert(!reader.failed && reader.at == writer.size);
    ck_assert(joint.id == 7 && joint.bodies[0] == 131072 && joint.points[1][2] == 4.0);
    ck_assert(joint.length == 12.0f && joint.breaking_force == 5000.0f && joint.force == 80.0f);
    ck_assert(joint.stiffness == 0.0f && joint.winch_speed == 0.0f);
    free(writer.bytes);
}

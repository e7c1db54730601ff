/* Reading a recording with no simulation. This program is linked without Bullet, so it would fail
 * to build if reading came to need one. Expected values are from the fixture's world file. */
#include <stdlib.h>

#include "replay/file/body_list.h"
#include "tests/support/test.h"

static sw_recording *open_fixture(sw_cursor *cursor)
{
    sw_recording *recording;
    ASSERT_OK(
        sw_recording_open(test_source_path("tests/fixtures/v1/session.swr"), &recording, &error));
    sw_cursor_init(cursor, recording);
    ASSERT_OK(sw_cursor_seek(cursor, sw_recording_describe(recording)->checkpoints, &error));
    return recording;
}

TEST(the_commands_are_listed_in_order)
{
    static const sw_command_kind kinds[] = {SW_COMMAND_CHANGE_WATER, SW_COMMAND_SPAWN,
                                            SW_COMMAND_SPAWN, SW_COMMAND_IMPULSE,
                                            SW_COMMAND_REMOVE};
    sw_cursor cursor;
    sw_recording *recording = open_fixture(&cursor);
    size_t count = 0;
    while (cursor.entry.kind != SW_CHUNK_END) {
        for (sw_reader commands = cursor.entry.record.commands; sw_reader_has_more(&commands);) {
            sw_command command;
            ASSERT_OK(sw_cursor_command(&cursor, &commands, &command, &error));
            ck_assert_uint_lt(count, SW_COUNT(kinds));
            ck_assert_int_eq(command.kind, kinds[count++]);
        }
        ASSERT_OK(sw_cursor_next(&cursor, &error));
    }
    ck_assert_uint_eq(count, SW_COUNT(kinds));
    sw_cursor_free(&cursor);
    sw_recording_close(recording);
}

TEST(the_water_follows_its_timeline)
{
    sw_cursor cursor;
    sw_recording *recording = open_fixture(&cursor);
    sw_world *world;
    ASSERT_OK(sw_recording_world(recording, &world, &error));
    double aqueduct[2];
    sw_water_heights(sw_world_water(world), (sw_time){30, 0}, 0, (double[]){0, 0}, 1, &aqueduct[0]);
    sw_water_heights(sw_world_water(world), (sw_time){150, 0}, 0, (double[]){0, 0}, 1,
                     &aqueduct[1]);
    ASSERT_NEAR(aqueduct[0], 20, 1e-9);
    ASSERT_NEAR(aqueduct[1], 19.5, 1e-9);
    sw_world_destroy(world);
    sw_cursor_free(&cursor);
    sw_recording_close(recording);
}

TEST(the_first_checkpoint_holds_the_scenes_bodies_and_joints)
{
    sw_cursor cursor;
    sw_recording *recording = open_fixture(&cursor);
    sw_stored_tick stored;
    ASSERT_OK(sw_cursor_decode(&cursor, &stored, &error));
    const sw_bodies *bodies = &stored.state.bodies;
    ck_assert_uint_eq(bodies->count, 11);
    const sw_body barrel = sw_bodies_describe(bodies, 4), anchor = sw_bodies_describe(bodies, 10);
    ck_assert_str_eq(barrel.name, "barrel");
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(barrel.state.position), (sw_v3){-100, 5, 60}), 0, 0);
    ASSERT_NEAR(bodies->slots[4].model->mass, 90, 0);

    ck_assert_uint_eq(stored.state.joints.count, 1);
    const sw_joint joint = sw_joint_describe(bodies, stored.state.joints.at);
    ck_assert(joint.kind == SW_JOINT_BALL && joint.bodies[0] == anchor.id && joint.bodies[1] == 0);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(joint.ends[1]), (sw_v3){-180, -10, 150}), 0, 1e-9);
    sw_stored_tick_free(&stored);
    sw_cursor_free(&cursor);
    sw_recording_close(recording);
}

TEST(two_checkpoints_differ_in_every_body_but_the_disabled_one)
{
    sw_cursor cursor;
    sw_recording *recording = open_fixture(&cursor);
    sw_body_list lists[2] = {0};
    ASSERT_OK(sw_body_list_decode(&lists[0], &cursor, &error));
    ASSERT_OK(sw_cursor_seek(&cursor, sw_recording_describe(recording)->checkpoints + 1, &error));
    ASSERT_OK(sw_body_list_decode(&lists[1], &cursor, &error));
    const sw_body_difference found = sw_body_list_compare(&lists[0], &lists[1]);
    ck_assert_str_eq(found.name, "crate");
    ck_assert_uint_eq(found.body_count, 10 + 1); /* and one that was spawned */
    ck_assert_uint_eq(sw_body_list_compare(&lists[1], &lists[1]).body_count, 0);
    free(lists[0].at);
    free(lists[1].at);
    sw_cursor_free(&cursor);
    sw_recording_close(recording);
}

TEST(a_checkpoint_that_is_cut_short_is_refused_with_its_tick)
{
    sw_cursor cursor;
    sw_recording *recording = open_fixture(&cursor);
    cursor.entry.state.size /= 2;
    sw_stored_tick stored;
    sw_error error;
    ck_assert_int_eq(sw_cursor_decode(&cursor, &stored, &error), SW_MALFORMED);
    ck_assert_ptr_nonnull(strstr(error.message, "tick 0: saved state: it is cut short"));
    sw_stored_tick_free(&stored);
    sw_cursor_free(&cursor);
    sw_recording_close(recording);
}

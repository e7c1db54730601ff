/* Joints that change after a client has heard of them. */
#include "client/replica/replica.h"
#include "net/snapshot/snapshot.h"
#include "sim/state.h"
#include "tests/replication/pair.h"
#include "tests/support/test.h"

#define MOORED                                                                                     \
    "bodies: [{name: a, model: crate, at: [0, 0, 0], motion: kinematic}]\n"                        \
    "joints: [{kind: rope, between: [a], at: [0, -5, 0], length: 20}]\n"

static sw_drawn_joint drawn_rope(const test_pair *pair)
{
    sw_drawn_joint joint;
    size_t cursor = 0;
    REQUIRE(sw_replica_next_joint(pair->replica, &cursor, &joint), "no joint is drawn");
    return joint;
}

/* As the step does for a winch at 3 m/s. */
static void pay_out(test_pair *pair)
{
    pair->sim->joints.at[0].length += 0.05f;
    pair->sim->joints.changed_tick = pair->sim->tick;
}

TEST(a_rope_on_a_winch_is_drawn_with_its_length_at_the_render_time)
{
    test_pair *pair = pair_create(MOORED, 0, (sw_view_options){.joint_updates = true});
    const double start = (double)sw_sim_tick(pair->sim);
    pair->stepped = pay_out;
    pair_run(pair, 60);
    for (int tick = 0; tick < 60; tick++) {
        pair_run(pair, 1);
        const sw_time now = sw_replica_render_time(pair->replica);
        const double ticks = (double)now.tick + now.fraction / 65536.0 - start;
        ASSERT_NEAR(drawn_rope(pair).length, 20.0 + 0.05 * ticks, 0.01);
    }
    pair_destroy(pair);
}

TEST_LOOP(the_last_length_arrives_whichever_snapshots_are_lost, 4)
{
    test_pair *pair = pair_create(MOORED, 0, (sw_view_options){.joint_updates = true});
    pair->snapshots_lost_in = 2;
    pair->stepped = pay_out;
    pair_run(pair, 30 + 3 * _i);
    pair->stepped = NULL;
    pair_run(pair, 120);
    ASSERT_NEAR(drawn_rope(pair).length, pair->sim->joints.at[0].length, 0.002);
    pair_destroy(pair);
}

/* A client of 1.0 keeps the first record of a joint until it hears that the joint is gone. */
static void read_as_the_first_release(test_pair *pair)
{
    float *length = pair->user;
    sw_bit_reader reader = {.bytes = pair->snapshot, .size = pair->snapshot_size};
    const uint64_t tick = sw_get_heading(&reader).tick;
    sw_event event;
    while (sw_get_event(&reader, tick, &event, &(sw_event_detail){0})) {
    }
    for (sw_joint_record joint; sw_get_joint(&reader, &joint);) {
        *length = joint.gone ? 0.0f : *length == 0.0f ? joint.length : *length;
    }
    REQUIRE(*length >= 20.0f, "a snapshot left the rope removed");
}

TEST(a_client_that_takes_no_updates_learns_the_length_too)
{
    test_pair *pair = pair_create(MOORED, 0, (sw_view_options){.plain = true});
    float length = 20.0f;
    pair->user = &length;
    pair->updated = read_as_the_first_release;
    pair->stepped = pay_out;
    pair_run(pair, 40);
    pair->stepped = NULL;
    pair_run(pair, 20);
    ASSERT_NEAR(length, 22.0, 0.004);
    pair_destroy(pair);
}

TEST(a_teleported_mooring_is_drawn_to_jump_with_its_body)
{
    test_pair *pair = pair_create(MOORED, 0, (sw_view_options){.joint_updates = true});
    sw_command command = sw_command_default(SW_COMMAND_PLACE);
    command.body = sw_sim_find_body(pair->sim, "a");
    command.as.place = (sw_place){.position = {300}, .set = SW_PLACE_POSITION, .teleport = true};
    ASSERT_OK(sw_sim_command(pair->sim, &command, NULL, &error));
    for (int tick = 0; tick < 60; tick++) {
        pair_run(pair, 1);
        const sw_drawn_joint rope = drawn_rope(pair);
        ASSERT_NEAR(rope.ends[1][0], rope.ends[0][0], 0.01);
    }
    ASSERT_NEAR(drawn_rope(pair).ends[1][0], 300.0, 0.01);
    pair_destroy(pair);
}

TEST_LOOP(a_ropes_gear_goes_only_to_a_client_that_announces_it, 2)
{
    test_pair *pair =
        pair_create("bodies: [{name: a, model: crate}]\n"
                    "joints: [{kind: rope, between: [a], at: [0, -5, 0], stiffness: 700}]\n",
                    0, (sw_view_options){.joint_detail = _i});
    const sw_joint_record *record = &pair->replica->joints.at[0].record;
    ck_assert(record->geared == _i && record->gear.stiffness == (_i ? 700.0F : 0.0F));
    pair_destroy(pair);
}

TEST_LOOP(gear_that_no_joint_can_have_is_malformed, 3)
{
    static const float stiffnesses[] = {700.0F, -1.0F, NAN};
    sw_joint_record joint = {
        .id = 1, .kind = SW_JOINT_ROPE, .geared = true, .gear.stiffness = stiffnesses[_i]};
    sw_bit_writer writer;
    uint8_t bytes[SW_MIN_DATAGRAM];
    sw_bit_writer_start(&writer, sizeof bytes);
    sw_put_joint(&writer, &joint);
    sw_bit_reader reader = {.bytes = bytes, .size = sw_bit_writer_finish(&writer, bytes)};
    ck_assert(sw_get_joint(&reader, &joint) == (_i == 0));
}

/* The two ends when the other, or the reliable channel beside them, misbehaves. */
#include <stdio.h>

#include "net/snapshot/input.h"
#include "server/replication/view.h"
#include "tests/replication/pair.h"
#include "tests/replication/witness.h"
#include "tests/support/test.h"

static const char one_crate[] = "bodies: [{name: crate, model: crate}]\n";
static const sw_view_options defaults = {0};

/* Holds the replica at the server's present tick, and compares every body there. */
static void require_exact(test_pair *pair, size_t expected)
{
    sw_body truths[16];
    size_t count = 0;
    for (size_t cursor = 0; sw_sim_next_body(pair->sim, &cursor, &truths[count]);) {
        count++;
    }
    ck_assert_uint_eq(count, expected);
    const uint64_t tick = sw_sim_tick(pair->sim);
    sw_replica_hold(pair->replica, tick);
    pair_run(pair, (int)sw_world_tick_rate(pair->world) / 2);
    for (size_t i = 0; i < count; i++) {
        sw_drawn_body drawn;
        ck_assert(sw_replica_body(pair->replica, truths[i].id, &drawn));
        ck_assert_uint_eq(drawn.tick, tick);
        ck_assert(drawn.flags & SW_DRAWN_EXACT);
        ck_assert(witness_same_bits(&drawn.body.state, &truths[i].state));
    }
}

static uint32_t flags_of(const test_pair *pair, const char *name)
{
    sw_drawn_body drawn;
    ck_assert(sw_replica_body(pair->replica, sw_sim_find_body(pair->sim, name), &drawn));
    return drawn.flags;
}

TEST_LOOP(replication_works_at_any_tick_rate_and_after_ten_years, 3)
{
    char text[128];
    const unsigned rate = (unsigned[]){20, 60, 240}[_i];
    snprintf(text, sizeof text, "%stick_rate: %u\n", one_crate, rate);
    test_pair *pair = pair_create(text, 315360000ULL * rate, defaults);
    pair_run(pair, 100);
    require_exact(pair, 1);
    pair_destroy(pair);
}

TEST(sequence_numbers_wrap)
{
    test_pair *pair = pair_create("bodies: [{model: buoy, at: [0, 5000, 0], motion: kinematic, "
                                  "spin: [0, 1, 0]}]\ntick_rate: 20\n",
                                  0, (sw_view_options){.plain = true});
    pair_run(pair, 134000);
    sw_replica_stats stats;
    sw_replica_statistics(pair->replica, &stats);
    ck_assert_uint_gt(stats.snapshots, 66000);
    ck_assert_uint_eq(stats.snapshots_lost, 0);
    ck_assert_uint_eq(sw_view_statistics(pair->view).mismatches, 0);
    pair_destroy(pair);
}

TEST(a_prediction_on_water_that_changed_unheard_is_made_again_for_nothing)
{
    test_pair *pair = pair_create(one_crate, 0, defaults);
    pair->content_stalled = true;
    sw_command command = sw_command_default(SW_COMMAND_CHANGE_WATER);
    command.as.change = (sw_change){SW_CHANGE_WEATHER, .over = 1, .water = "ocean", .sea = "chop"};
    ASSERT_OK(sw_sim_command(pair->sim, &command, NULL, &error));
    pair_run(pair, 240);
    ck_assert_uint_eq(flags_of(pair, "crate"), SW_DRAWN_PREDICTED);
    pair->content_stalled = false;
    pair_run(pair, 10);
    require_exact(pair, 1);
    ck_assert_uint_eq(sw_view_statistics(pair->view).exact_states, 1);
    pair_destroy(pair);
}

TEST(a_body_whose_model_comes_late_appears_with_it)
{
    test_pair *pair = pair_create("", 0, defaults);
    pair->content_stalled = true;
    sw_world *extra = test_world("models: {log: {shapes: [{box: [3, 0.4, 0.4]}], density: 0.6}}");
    sw_command command = sw_command_default(SW_COMMAND_DEFINE);
    ASSERT_OK(sw_world_export(extra, SW_CONTENT_MODEL, "log", &command.as.content.bytes,
                              &command.as.content.size, &error));
    ASSERT_OK(sw_sim_command(pair->sim, &command, NULL, &error));
    command = sw_command_default(SW_COMMAND_SPAWN);
    strcpy(command.as.spawn.model, "log");
    ASSERT_OK(sw_sim_command(pair->sim, &command, NULL, &error));
    pair_run(pair, 40);
    ck_assert(!sw_replica_next_body(pair->replica, &(size_t){0}, &(sw_drawn_body){0}));
    pair->content_stalled = false;
    require_exact(pair, 1);
    sw_world_destroy(extra);
    pair_destroy(pair);
}

TEST(a_rider_group_too_large_for_one_datagram_goes_as_poses)
{
    test_pair *pair = pair_create("bodies:\n  - {name: raft, model: raft}\n  - {name: hand, model: "
                                  "person, carrier: raft, grid: {count: [5, 1, 1], step: 0.5}}\n",
                                  0, defaults);
    for (int tick = 0; tick < 180; tick++) {
        pair_run(pair, 1);
        ck_assert(!(flags_of(pair, "raft") & SW_DRAWN_EXACT));
    }
    ck_assert_uint_gt(sw_view_statistics(pair->view).poses, 6 * 25);
    pair_destroy(pair);
}

TEST(many_rider_groups_all_come_to_be_predicted_on_a_small_budget)
{
    test_pair *pair = pair_create(
        "bodies:\n"
        "  - {name: raft, model: raft, grid: {count: [20, 1, 1], step: 30}}\n"
        "  - {name: hand, model: person, at: [0, 1.2, 0], grid: {count: [20, 1, 1], step: 30}}\n",
        0, (sw_view_options){.budget = 24000});
    sw_body body;
    for (size_t cursor = 20; sw_sim_next_body(pair->sim, &cursor, &body);) {
        sw_command command = sw_command_default(SW_COMMAND_BOARD);
        command.body = body.id;
        command.as.carrier = body.id - 20;
        ASSERT_OK(sw_sim_command(pair->sim, &command, NULL, &error));
    }
    pair_run(pair, 600);
    ck_assert_uint_eq(sw_view_statistics(pair->view).predicted, 40);
    ck_assert_uint_eq(sw_view_statistics(pair->view).mismatches, 0);
    ck_assert(sw_sim_next_body(pair->sim, &(size_t){39}, &body) && body.state.carrier != 0);
    pair_destroy(pair);
}

/* Ropes keep them from running, so the steered ones alone would take several times the budget. */
TEST(steered_bodies_starve_neither_the_rest_nor_each_other)
{
    test_pair *pair = pair_create(
        "bodies: [{name: bob, model: crate, at: [0, 50, 0], grid: {count: [8, 1, 1], step: 20}}]\n",
        0, (sw_view_options){.budget = 32000});
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(pair->sim, &cursor, &body);) {
        sw_command rope = sw_command_default(SW_COMMAND_JOIN);
        rope.as.joint =
            (sw_joint_def){.kind = SW_JOINT_ROPE, .bodies = {body.id}, .local = SW_JOINT_LOCAL_AT};
        memcpy(rope.as.joint.to, body.state.position, sizeof rope.as.joint.to);
        rope.as.joint.to[0] += 3.0;
        rope.as.joint.to[1] += 4.0;
        ASSERT_OK(sw_sim_command(pair->sim, &rope, NULL, &error));
        ASSERT_OK(sw_view_steer(pair->view, body.id, cursor > 2, &error));
    }
    pair_run(pair, 120);
    for (int tick = 0; tick < 240; tick++) {
        pair_run(pair, 1);
        for (size_t cursor = 0; sw_sim_next_body(pair->sim, &cursor, &body);) {
            const sw_entry *entry = sw_view_entry(pair->view, SW_SLOT_OF(body.id));
            ck_assert(!entry->running);
            ck_assert_uint_le(sw_ticks_since_sent(pair->view, entry), 30);
        }
    }
    pair_destroy(pair);
}

TEST(a_large_view_gets_fewer_snapshots_whatever_its_budget)
{
    test_pair *pair = pair_create("bodies: [{model: buoy, motion: static, at: [5000, 0, 0],\n"
                                  "          grid: {count: [90, 1, 70], step: 5}}]\n",
                                  0, (sw_view_options){.budget = 10000000});
    ASSERT_OK(sw_replica_look_from(pair->replica, (double[]){5000, 0, 0}, &error));
    pair_run(pair, 20);
    const uint64_t before = sw_view_statistics(pair->view).datagrams;
    pair_run(pair, 40);
    ck_assert_uint_eq(sw_view_statistics(pair->view).bodies, 6300);
    ck_assert_uint_eq(sw_view_statistics(pair->view).datagrams - before, 40 / (1 + 6300 / 2048));
    pair_destroy(pair);
}

TEST(a_limited_view_holds_the_nearest_bodies_whatever_its_radius)
{
    test_pair *pair = pair_create("bodies: [{name: buoy, model: buoy, motion: static,\n"
                                  "          grid: {count: [30, 1, 30], step: 5}}]\n",
                                  0, (sw_view_options){.radius = 1e6, .max_in_view = 100});
    pair_run(pair, 180);
    const uint32_t in_view = sw_view_statistics(pair->view).bodies;
    ck_assert(in_view >= 60 && in_view <= 100);
    ck_assert(sw_replica_find_body(pair->replica, "buoy-1") != 0);
    ck_assert(sw_replica_find_body(pair->replica, "buoy-900") == 0);
    pair_destroy(pair);
}

TEST(a_body_keeps_its_bits_until_it_is_removed)
{
    test_pair *pair = pair_create(one_crate, 0, defaults);
    sw_body truth;
    ASSERT_OK(sw_sim_body(pair->sim, sw_sim_find_body(pair->sim, "crate"), &truth, &error));
    sw_replica_hold(pair->replica, sw_sim_tick(pair->sim));
    sw_command command = sw_command_default(SW_COMMAND_REMOVE);
    command.body = truth.id;
    ASSERT_OK(sw_sim_command(pair->sim, &command, NULL, &error));
    pair_run(pair, 30);
    sw_drawn_body drawn;
    ck_assert(sw_replica_body(pair->replica, truth.id, &drawn));
    ck_assert(witness_same_bits(&drawn.body.state, &truth.state));
    pair_destroy(pair);
}

TEST(a_damaged_datagram_is_named_and_does_no_harm)
{
    test_pair *pair = pair_create(one_crate, 0, defaults);
    sw_view_controls controls;
    pair->snapshot[0]++;
    for (size_t size = 0; size < 3; size++) {
        ASSERT_FAILS(sw_replica_read(pair->replica, pair->now_ns, pair->snapshot, size, &error),
                     SW_MALFORMED, "snapshot");
    }
    for (size_t size = 0; size < pair->input_size; size++) {
        ASSERT_FAILS(sw_view_read(pair->view, pair->now_ns, pair->input, size, &controls, &error),
                     SW_MALFORMED, "input");
    }
    pair_run(pair, 30);
    require_exact(pair, 1);
    pair_destroy(pair);
}

/* The replica's last input, renumbered to be its next. */
static sw_input next_input(const test_pair *pair)
{
    sw_input input;
    ASSERT_OK(sw_input_decode(pair->input, pair->input_size, &input, &error));
    input.sequence++;
    return input;
}

static sw_status give(test_pair *pair, const sw_input *input, sw_view_controls *controls,
                      sw_error *error)
{
    pair->input_size = sw_input_encode(input, pair->input);
    return sw_view_read(pair->view, pair->now_ns, pair->input, pair->input_size, controls, error);
}

TEST(an_acknowledgement_of_what_was_never_sent_is_refused)
{
    test_pair *pair = pair_create(one_crate, 0, defaults);
    sw_input input = next_input(pair);
    input.newest += 1000;
    ASSERT_FAILS(give(pair, &input, &(sw_view_controls){0}, &error), SW_MALFORMED, "was not sent");
    pair_destroy(pair);
}

TEST(controls_pass_once_and_at_ticks_that_the_door_accepts)
{
    test_pair *pair = pair_create(one_crate, 1000, defaults);
    const uint64_t now = sw_sim_tick(pair->sim);
    sw_input input = next_input(pair);
    input.change_count = 2;
    input.changes[0] = (sw_control_change){.body = 5, .tick = now - 3};
    input.changes[1] = (sw_control_change){.body = 5, .tick = now + 4};
    input.changes[2] = (sw_control_change){.body = 5, .tick = now + 100000};
    sw_view_controls controls;
    ASSERT_OK(give(pair, &input, &controls, &error));
    ck_assert_uint_eq(controls.count, 2);
    ck_assert_uint_eq(controls.changes[0].tick, now + 1);
    ck_assert_uint_eq(controls.changes[1].tick, now + 4);
    ck_assert_uint_eq(sw_view_statistics(pair->view).late_controls, 1);

    input.change_count = 3;
    ASSERT_OK(give(pair, &input, &controls, &error));
    ck_assert_uint_eq(controls.count, 0);
    input.sequence++;
    ASSERT_OK(give(pair, &input, &controls, &error));
    ck_assert_uint_eq(controls.count, 1);
    ck_assert_uint_eq(controls.changes[0].tick, now + 120);
    pair_destroy(pair);
}

TEST(what_a_client_says_it_sees_is_bounded_by_its_round_trip)
{
    test_pair *pair = pair_create(one_crate, 1000, defaults);
    const uint64_t now = sw_sim_tick(pair->sim);
    const struct {
        sw_time claimed, believed;
    } cases[] = {{{now - 12, 0x4000}, {now - 12, 0x4000}},
                 {{now - 500, 0}, {now - 21, 0}}, /* 100 ms, the draw delay and the slack */
                 {{now + 9, 0}, {now, 0}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sw_input input = next_input(pair);
        input.seen = cases[i].claimed;
        ASSERT_OK(give(pair, &input, &(sw_view_controls){0}, &error));
        sw_time seen;
        ck_assert(sw_view_seen(pair->view, 100000000, &seen));
        ck_assert_double_eq(witness_ticks(seen), witness_ticks(cases[i].believed));
    }
    pair_destroy(pair);
}

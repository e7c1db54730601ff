/* Past poses, sweeps and overlaps, as clients and the game ask a server for them. */
#include <stdio.h>

#include "client/client.h"
#include "sim/access.h"
#include "tests/net/harbor.h"

static sw_body_pose pose_at(const test_rig *rig, sw_time time, sw_body_id id)
{
    sw_body_pose pose;
    ASSERT_OK(sw_sim_body_pose(rig->sim, time, id, &pose, &error));
    return pose;
}

TEST_LOOP(an_inspection_is_for_the_time_asked_even_once_the_body_has_gone, 4)
{
    test_rig *rig = harbor_rig((network_conditions){.round_trip_ms = 150}, false);
    sw_client *player = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 42);
    sw_client *game = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    rig_run(rig, 3);
    sw_command removal = sw_command_default(SW_COMMAND_REMOVE);
    removal.body = sw_sim_find_body(rig->sim, "second");
    ASSERT_OK(sw_sim_command(rig->sim, &removal, NULL, &error));
    sw_query query = sw_query_default(SW_QUERY_BODY);
    snprintf(query.name, sizeof query.name, "second");
    query.when = (sw_when)_i;
    query.ago = 20;
    query.player = 42;
    query.time = sw_replica_render_time(sw_client_replica(player));
    const sw_reply reply = rig_query(rig, game, &query);
    assert_done(reply);
    const sw_inspection *seen = reply.answers;
    const sw_body_pose pose = pose_at(rig, reply.time, removal.body);
    ck_assert(seen->id == removal.body && seen->pose_only && pose.velocity[1] != 0.0F);
    ck_assert(seen->force_count == 0 && isnan(seen->flotation.submerged) && !seen->detail);
    ck_assert_mem_eq(seen->state.position, pose.position, sizeof pose.position);
    ck_assert_mem_eq(seen->state.velocity, pose.velocity, sizeof pose.velocity);
    ck_assert_mem_eq(seen->state.spin, pose.spin, sizeof pose.spin);

    query.when = SW_WHEN_LATEST;
    query.ago = 50;
    assert_refused(rig_query(rig, player, &query), SW_OUT_OF_WINDOW, "can have been seeing");
    query.ago = 61;
    assert_refused(rig_query(rig, game, &query), SW_OUT_OF_WINDOW, "rewind window");
    query.when = SW_WHEN_TIME;
    query.time.tick += 600;
    assert_refused(rig_query(rig, game, &query), SW_OUT_OF_WINDOW, "rewind window");
    rig_destroy(rig);
}

static test_rig *crowded_rig(network_conditions network, const char *rewind)
{
    return rig_create(
        test_world("rewind: %s\nmodels: {crate: {shapes: [{box: [1, 1, 1]}], mass: 1}}\n"
                   "bodies: [{model: crate, motion: kinematic, velocity: [0, 6, 0],"
                   " grid: {count: [40, 1, 30], step: [4, 1, 4]}}]",
                   rewind),
        (rig_def){.seed = 7, .network = network});
}

TEST(all_bodies_come_for_one_tick_though_it_leaves_the_window_meanwhile)
{
    test_rig *rig = crowded_rig(ROUGH, "0.1");
    sw_client *game = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_query query = sw_query_default(SW_QUERY_BODIES);
    query.ago = 5;
    const sw_reply reply = rig_query(rig, game, &query);
    assert_done(reply);
    ck_assert_uint_eq(reply.count, 1200);
    ck_assert_uint_lt(reply.time.tick + 12, sw_sim_oldest_tick(rig->sim));
    const sw_body_pose *poses = reply.answers;
    for (size_t i = 0; i < reply.count; i++) {
        REQUIRE(poses[i].id == sw_sim_table(rig->sim).slots[i].id, "body %zu is another", i);
        ASSERT_NEAR(poses[i].position[1], 0.1 * (double)reply.time.tick, 1.0e-6);
    }
    sw_client *observer = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    assert_refused(rig_query(rig, observer, &query), SW_FORBIDDEN, "bodies");
    rig_destroy(rig);
}

static sw_reply ask(test_rig *rig, sw_client *client, const sw_query *query)
{
    sw_reply reply;
    if (client) {
        return rig_query(rig, client, query);
    }
    (void)sw_server_query(rig->server, query, &reply, NULL);
    return reply;
}

/* From a client, and from the game in the server's own process. */
TEST_LOOP(long_lists_of_poses_and_overlaps_and_a_sweep_are_the_simulations_own, 2)
{
    test_rig *rig = crowded_rig(NEARBY, "3");
    sw_client *client = _i == 0 ? harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0) : NULL;
    rig_run(rig, 0.2);
    static double ids[1000];
    for (size_t i = 0; i < 1000; i++) {
        ids[i] = i == 700 ? 5.0 : (double)sw_sim_table(rig->sim).slots[999 - i].id;
    }
    sw_query query = sw_query_default(SW_QUERY_POSES);
    query.when = SW_WHEN_TIME;
    query.time = (sw_time){5, 32768};
    query.numbers = ids;
    query.count = 1000;
    sw_reply reply = ask(rig, client, &query);
    ck_assert_uint_eq(reply.count, 1000);
    for (size_t i = 0; i < 1000; i++) {
        const sw_body_pose expected =
            i == 700 ? (sw_body_pose){0} : pose_at(rig, query.time, (sw_body_id)ids[i]);
        const sw_body_pose *found = (const sw_body_pose *)reply.answers + i;
        REQUIRE(memcmp(found, &expected, offsetof(sw_body_pose, reserved)) == 0, "pose %zu differs",
                i);
    }
    ids[0] = 0.5;
    assert_refused(ask(rig, client, &query), SW_INVALID, "not a body's ID");

    query.kind = SW_QUERY_OVERLAPS;
    query.details = true;
    query.at[1] = 10.0;
    query.radius = 500.0F;
    reply = ask(rig, client, &query);
    ck_assert_uint_eq(reply.count, 1200);
    for (size_t i = 0; i < reply.count; i++) {
        const sw_hit *hit = (const sw_hit *)reply.answers + i;
        REQUIRE(hit->body == sw_sim_table(rig->sim).slots[i].id, "hit %zu is another", i);
        ASSERT_NEAR(hit->position[1], 1.05, 1.0e-6);
        ASSERT_NEAR(hit->detail->local_point[1], 0.5, 1.0e-6);
    }
    query.radius = 1.0F;
    reply = ask(rig, client, &query);
    ck_assert(reply.error.status == SW_OK && reply.count == 0);

    query.kind = SW_QUERY_SWEEPS;
    query.numbers = (const double[]){0.0, 10.0, 0.0, 0.0, -10.0, 0.0};
    query.count = 1;
    const sw_hit *hit = ask(rig, client, &query).answers;
    ASSERT_NEAR(hit->distance, 10.0 - 1.05 - 1.0, 1.0e-5);
    ASSERT_NEAR(hit->detail->local_point[1], 0.5, 1.0e-6);
    rig_destroy(rig);
}

TEST(a_server_of_1_0_is_not_asked_about_the_past_and_wide_sweeps_are_refused)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_query query = sw_query_default(SW_QUERY_SWEEPS);
    query.numbers = (const double[]){0.0, 9.0, 0.0, 6000.0, 9.0, 0.0};
    query.count = 1;
    assert_refused(rig_query(rig, client, &query), SW_LIMIT, "limit of 5 km");
    query.radius = 101.0F;
    assert_refused(rig_query(rig, client, &query), SW_LIMIT, "limit of 100 m");
    client->requests.minor = 0;
    assert_refused(rig_query(rig, client, &query), SW_VERSION, "sweeps: the server is too old");
    query = sw_query_default(SW_QUERY_BODY);
    query.body = sw_sim_find_body(rig->sim, "first");
    assert_done(rig_query(rig, client, &query));
    query.ago = 1;
    assert_refused(rig_query(rig, client, &query), SW_VERSION, "past pose: the server is too old");
    rig_destroy(rig);
}

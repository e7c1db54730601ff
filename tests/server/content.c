/* The world on its way to clients, and what waits for the recorder. */
#include <stdio.h>

#include "content/world.h"
#include "kernel/random.h"
#include "tests/net/harbor.h"

#define SIDE 1025
#define TERRAIN_BYTES (2U * SIDE * SIDE)
#define TERRAIN "terrain: {heightmap: bed.r16, min: [-512, -60, -512], max: [512, -20, 512]}\n"

/* Noise in the low bytes, so that it compresses by less than half. */
static void write_terrain(void)
{
    static uint8_t bytes[TERRAIN_BYTES];
    sw_random random = {9};
    for (size_t i = 0; i < sizeof bytes; i += 2) {
        bytes[i] = (uint8_t)sw_random_next(&random);
    }
    test_scratch_file("bed.r16", bytes, sizeof bytes);
}

static uint64_t bytes_to(const sw_client *client)
{
    return network_traffic_of(sw_client_socket(client)).bytes_to;
}

static uint64_t settled_for(const sw_client *client)
{
    return sw_water_settled_tick(sw_world_water(sw_client_world(client)));
}

static double height_at(const sw_world *world, uint64_t tick)
{
    double height;
    sw_water_heights(sw_world_water(world), (sw_time){tick, 0}, 0, (const double[]){3, 4}, 1,
                     &height);
    return height;
}

TEST(a_large_terrain_is_compressed_and_paced_and_holds_up_no_reply)
{
    write_terrain();
    test_rig *rig = rig_create(harbor_world(TERRAIN), (rig_def){.network = NEARBY, .sealed = true});
    const sw_client_def def = harbor_def(SW_FOLLOW_WATER, SW_ROLE_OBSERVER, 0);
    for (int i = 0; i < 8; i++) {
        rig_add(rig, &def);
    }
    sw_client *client = rig->clients[7];
    rig_run(rig, 0.4);
    const sw_query status = sw_query_default(SW_QUERY_STATUS);
    const uint64_t asked = sw_sim_tick(rig->sim);
    assert_done(rig_query(rig, client, &status));
    ck_assert_uint_le(sw_sim_tick(rig->sim) - asked, 8);
    const sw_connection loading = connection_of(client);
    ck_assert(loading.state == SW_CLIENT_LOADING && loading.loaded > 0 && loading.loaded < 1);
    for (int i = 0; i < 120; i++) {
        const uint64_t before = sw_server_statistics(rig->server).traffic.bytes_sent;
        rig_tick(rig);
        ck_assert_uint_le(sw_server_statistics(rig->server).traffic.bytes_sent - before, 600000);
    }
    for (size_t i = 0; i < rig->client_count; i++) {
        assert_same_world(rig, rig->clients[i]);
    }
    ck_assert_uint_lt(bytes_to(client), TERRAIN_BYTES * 9 / 10);
    rig_destroy(rig);
}

static sw_sim *start_sim(sw_world *world)
{
    sw_sim *sim;
    ASSERT_OK(sw_sim_create(world, NULL, &sim, &error));
    return sim;
}

TEST(a_new_epoch_with_another_world_sends_only_what_the_client_lacks)
{
    write_terrain();
    test_rig *rig = rig_create(harbor_world(TERRAIN), (rig_def){.network = NEARBY});
    sw_client *client = rig_join(rig, NULL);
    const sw_command storm = change_weather("storm");
    assert_done(rig_command(rig, client, &storm));
    rig_run(rig, 5);
    const sw_connection before = connection_of(client);
    const uint64_t bytes_before = bytes_to(client);

    rig_restart(rig, start_sim(harbor_world(TERRAIN "gravity: 9")));
    rig_run(rig, 2);
    const sw_connection after = connection_of(client);
    ck_assert(after.state == SW_CLIENT_JOINED && after.last_loss == SW_SHUTDOWN);
    ck_assert(after.joins == 2 && after.epoch != before.epoch);
    assert_same_world(rig, client);
    ck_assert_uint_lt(bytes_to(client) - bytes_before, 10000);
    ASSERT_NEAR((double)sw_replica_server_time(sw_client_replica(client)).tick,
                (double)sw_sim_tick(rig->sim), 2);
    rig_destroy(rig);
}

TEST(a_catalog_longer_than_a_message_arrives)
{
    sw_world *world = harbor_world("");
    sw_change wind = {.kind = SW_CHANGE_WIND, .over = 1, .speed = 5};
    for (wind.tick = 600; wind.tick < 600 + 5000 * 120; wind.tick += 120) {
        ASSERT_OK(sw_world_add_change(world, &wind, &error));
    }
    ASSERT_OK(sw_world_commit(world, &error));
    test_rig *rig = rig_create(world, (rig_def){.network = ROUGH});
    assert_same_world(rig, harbor_join(rig, SW_FOLLOW_WATER, SW_ROLE_OBSERVER, 0));
    rig_destroy(rig);
}

TEST(a_model_defined_live_reaches_every_client)
{
    test_rig *rig = harbor_rig(ROUGH, true);
    sw_client *watcher = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_OBSERVER, 0);
    sw_client *admin = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_world *other = test_world("models: {ball: {shapes: [{sphere: 1}], density: 0.3}}");
    sw_command command = sw_command_default(SW_COMMAND_DEFINE);
    ASSERT_OK(sw_world_export(other, SW_CONTENT_MODEL, "ball", &command.as.content.bytes,
                              &command.as.content.size, &error));
    ck_assert_uint_eq(rig_command(rig, admin, &command).id, sw_world_find_model(other, "ball"));
    rig_run(rig, 2);
    ck_assert_uint_eq(sw_world_find_model(sw_client_world(watcher), "ball"),
                      sw_world_find_model(other, "ball"));
    sw_world_destroy(other);
    rig_destroy(rig);
}

/* Each height is taken as soon as the client calls its tick settled, and compared at the end. */
TEST_LOOP(what_a_client_calls_settled_never_changes, 6)
{
    network_conditions network = ROUGH;
    network.loss = 0.15;
    test_rig *rig =
        rig_create(harbor_world(""), (rig_def){.seed = (uint64_t)_i, .network = network});
    sw_client *client =
        harbor_join(rig, _i % 2 ? SW_FOLLOW_BODIES : SW_FOLLOW_WATER, SW_ROLE_OBSERVER, 0);
    enum { TICKS = 2400 };
    static double heights[TICKS + 600];
    uint64_t known = 0;
    for (uint64_t tick = sw_sim_tick(rig->sim); tick < TICKS; tick++) {
        if (tick % 100 == 0) {
            const sw_command command = change_weather(tick % 200 ? "storm" : "swell");
            ASSERT_OK(sw_sim_command(rig->sim, &command, NULL, &error));
        }
        network_cut(sw_client_socket(client), tick > 900 && tick < 1300);
        rig_tick(rig);
        for (; known <= settled_for(client); known++) {
            heights[known] = height_at(sw_client_world(client), known);
        }
    }
    ck_assert_uint_ge(connection_of(client).joins, 2);
    ck_assert_uint_gt(known, TICKS - 120);
    const sw_client *late = harbor_join(rig, SW_FOLLOW_WATER, SW_ROLE_OBSERVER, 0);
    for (uint64_t tick = 0; tick < known; tick++) {
        ASSERT_NEAR(heights[tick], height_at(sw_sim_world(rig->sim), tick), 0);
        ASSERT_NEAR(heights[tick], height_at(sw_client_world(late), tick), 0);
    }
    rig_destroy(rig);
}

TEST_LOOP(the_present_is_always_settled_for_a_client, 2)
{
    test_rig *rig = harbor_rig(NETWORK_POOR, true);
    sw_client *client = harbor_join(rig, _i ? SW_FOLLOW_BODIES : SW_FOLLOW_WATER, SW_ROLE_ADMIN, 0);
    rig_run(rig, 1);
    for (int i = 0; i < 1200; i++) {
        rig_tick(rig);
        REQUIRE(settled_for(client) >= sw_sim_tick(rig->sim), "not at tick %d", i);
    }
    rig_destroy(rig);
}

static bool has_reply(sw_client *client)
{
    sw_reply reply;
    return sw_client_next_reply(client, &reply);
}

TEST(a_durable_command_is_acknowledged_only_once_it_is_safe)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_command command = spawn_crate(50, 0);
    uint64_t ticket;
    ASSERT_OK(sw_client_command(client, &command, SW_DURABLE, &ticket, &error));
    assert_refused(rig_wait(rig, client, ticket), SW_NOT_READY, "not recording");
    ck_assert_uint_eq(sw_server_statistics(rig->server).commands, 0);

    sw_server_set_durable(rig->server, true, 99);
    command.tick = 100;
    ASSERT_OK(sw_client_command(client, &command, SW_DURABLE, &ticket, &error));
    rig_run(rig, 3);
    ck_assert(!has_reply(client));
    command = spawn_crate(60, 0);
    assert_done(rig_command(rig, client, &command));
    sw_server_set_durable(rig->server, true, 100);
    ck_assert_uint_eq(rig_wait(rig, client, ticket).time.tick, 100);

    ASSERT_OK(sw_client_command(client, &command, SW_DURABLE, &ticket, &error));
    rig_run(rig, 0.5);
    sw_server_set_durable(rig->server, false, 100);
    assert_refused(rig_wait(rig, client, ticket), SW_IO, "is not durable");
    rig_destroy(rig);
}

TEST(a_durable_reply_that_falls_due_at_shutdown_is_sent)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_server_set_durable(rig->server, true, 0);
    const sw_command command = spawn_crate(50, 0);
    uint64_t ticket;
    ASSERT_OK(sw_client_command(client, &command, SW_DURABLE, &ticket, &error));
    rig_run(rig, 0.5);
    sw_server_set_durable(rig->server, true, sw_sim_tick(rig->sim));
    rig_restart(rig, start_sim(harbor_world("")));
    assert_done(rig_wait(rig, client, ticket));
    rig_destroy(rig);
}

TEST_LOOP(a_timeline_entry_is_announced_once_it_is_durable_or_the_recorder_fails, 2)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_WATER, SW_ROLE_ADMIN, 0);
    const size_t items = sw_world_item_count(sw_client_world(client));
    sw_server_set_durable(rig->server, true, sw_sim_tick(rig->sim));
    const sw_command command = change_weather("storm");
    uint64_t ticket;
    ASSERT_OK(sw_client_command(client, &command, 0, &ticket, &error));
    rig_run(rig, 2);
    const sw_client *late = harbor_join(rig, SW_FOLLOW_WATER, SW_ROLE_OBSERVER, 0);
    ck_assert_uint_eq(sw_world_item_count(sw_client_world(client)), items);
    ck_assert_uint_eq(sw_world_item_count(sw_client_world(late)), items);
    ck_assert(!has_reply(client));
    const uint64_t settled = settled_for(client);

    sw_server_set_durable(rig->server, _i == 0, _i == 0 ? sw_sim_tick(rig->sim) : 0);
    ck_assert_uint_gt(rig_wait(rig, client, ticket).time.tick, settled);
    rig_run(rig, 0.5);
    assert_same_world(rig, client);
    assert_same_world(rig, late);
    ck_assert_uint_gt(settled_for(late), sw_sim_tick(rig->sim));
    rig_destroy(rig);
}

TEST(an_answer_that_rests_on_an_entry_not_yet_durable_is_provisional)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_server_set_durable(rig->server, true, sw_sim_tick(rig->sim));
    const sw_command command = change_weather("storm");
    ASSERT_OK(sw_client_command(client, &command, 0, NULL, &error));
    rig_run(rig, 2);
    sw_query query = sw_query_default(SW_QUERY_COLUMNS);
    query.numbers = (const double[]){0, 0};
    query.count = 1;
    for (int durable = 0; durable <= 1; durable++) {
        const sw_reply reply = rig_query(rig, client, &query);
        const sw_sample *sample = reply.answers;
        ck_assert(reply.provisional == !durable);
        ck_assert(((sample->flags & SW_SAMPLE_PROVISIONAL) != 0) == !durable);
        sw_server_set_durable(rig->server, true, sw_sim_tick(rig->sim));
        rig_tick(rig);
    }
    rig_destroy(rig);
}

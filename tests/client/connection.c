#include "tests/net/harbor.h"

TEST(an_absent_server_is_named_and_fails_every_request)
{
    network_start(1, NEARBY);
    const sw_client_def def = sw_client_def_default();
    sw_client *client;
    ASSERT_OK(sw_client_create(&def, &client, &error));
    const sw_query query = sw_query_default(SW_QUERY_STATUS);
    ASSERT_OK(sw_client_query(client, &query, NULL, &error));
    int frames = 0;
    while (sw_client_update(client, network_now_ns(), NULL) == SW_OK && frames++ < 1000) {
        network_advance(10000000);
    }
    ASSERT_NEAR(frames / 100.0, 5, 0.3);
    sw_reply reply;
    ck_assert(sw_client_next_reply(client, &reply));
    assert_refused(reply, SW_UNREACHABLE, "no answer from 127.0.0.1:7447");
    ASSERT_FAILS(sw_client_query(client, &query, NULL, &error), SW_UNREACHABLE, "no answer");
    sw_client_destroy(client);
}

TEST(a_bad_definition_is_refused)
{
    network_start(1, NEARBY);
    sw_client *client = NULL;
    sw_client_def def = sw_client_def_default();
    def.token = "not a token";
    ASSERT_FAILS(sw_client_create(&def, &client, &error), SW_INVALID, "not a whole join token");
    def.server = "127.0.0.1";
    ASSERT_FAILS(sw_client_create(&def, &client, &error), SW_INVALID, "not HOST:PORT");
    def.server = "127.0.0.1:70000";
    ASSERT_FAILS(sw_client_create(&def, &client, &error), SW_INVALID, "0 to 65535");
    def.server = "[::1]:7447";
    ASSERT_FAILS(sw_client_create(&def, &client, &error), SW_INVALID, "only IPv4");
    def.size += 8;
    ASSERT_FAILS(sw_client_create(&def, &client, &error), SW_VERSION, "this release");
}

static void raise_revision(void *user, int from, int to, uint8_t *bytes, size_t size)
{
    (void)user, (void)from, (void)to;
    const uint8_t hello[] = {0x08, 1, 0x10, (uint8_t)sw_simulation_revision(), 0x18};
    uint8_t *found = memmem(bytes, size, hello, sizeof hello);
    if (found) {
        found[3]++;
    }
}

TEST_LOOP(only_a_client_of_the_servers_revision_predicts, 2)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    network_tap(_i == 1 ? raise_revision : NULL, NULL);
    sw_client *client = rig_join(rig, NULL);
    rig_run(rig, 3);
    sw_replica_stats stats;
    sw_replica_statistics(sw_client_replica(client), &stats);
    ck_assert_uint_eq(stats.bodies, 2);
    ck_assert_uint_eq(stats.predicted, _i == 1 ? 0 : 2);
    rig_destroy(rig);
}

static void cut_off(test_rig *rig, sw_client *client, double seconds)
{
    network_cut(sw_client_socket(client), true);
    rig_run(rig, seconds);
    network_cut(sw_client_socket(client), false);
}

TEST_LOOP(a_client_comes_back_by_itself_as_the_same_player, 2)
{
    test_rig *rig = rig_create(harbor_world(""),
                               (rig_def){.network = ROUGH, .sealed = _i == 1, .max_clients = 1});
    sw_client *client = rig_join(rig, NULL);
    const sw_connection before = connection_of(client);
    const sw_world *world = sw_client_world(client);
    const sw_command command = spawn_crate(50, 0);
    uint64_t lost;
    ASSERT_OK(sw_client_command(client, &command, 0, &lost, &error));
    const sw_command storm = change_weather("storm");
    ASSERT_OK(sw_sim_command(rig->sim, &storm, NULL, &error));
    cut_off(rig, client, 7); /* the server still holds the old connection */
    assert_refused(rig_wait(rig, client, lost), SW_TIMED_OUT, "stopped answering");
    ck_assert_int_eq(connection_of(client).state, SW_CLIENT_CONNECTING);

    assert_done(rig_command(rig, client, &command));
    rig_run(rig, 2);
    const sw_connection after = connection_of(client);
    ck_assert(after.joins == 2 && after.player == before.player && after.epoch == before.epoch);
    ck_assert_uint_eq(sw_server_statistics(rig->server).clients, 1);
    ck_assert_ptr_eq(sw_client_world(client), world);
    assert_same_world(rig, client);
    rig_destroy(rig);
}

TEST(a_freeze_of_ten_seconds_does_not_end_the_connection)
{
    test_rig *rig = harbor_rig(NETWORK_POOR, true);
    sw_client *client = rig_join(rig, NULL);
    rig->frozen[0] = true;
    rig_run(rig, 10);
    rig->frozen[0] = false;
    rig_run(rig, 10);
    ck_assert(connection_of(client).joins == 1 && connection_of(client).last_loss == SW_OK);
    rig_destroy(rig);
}

TEST(an_expired_token_outlasts_a_short_outage_and_a_new_one_mends_a_long_one)
{
    test_rig *rig = harbor_rig(NEARBY, true);
    sw_token_def claims = sw_token_def_default();
    claims.expires = rig_now().unix_seconds + 3;
    char token[SW_TOKEN_SIZE];
    ASSERT_OK(sw_token_make(rig->key, &claims, token, &error));
    sw_client_def def = harbor_def(SW_FOLLOW_WATER, SW_ROLE_PLAYER, 0);
    def.token = token;
    sw_client *client = rig_join(rig, &def);
    cut_off(rig, client, 30);
    rig_run(rig, 4);
    ck_assert_uint_eq(connection_of(client).joins, 2);

    cut_off(rig, client, 80);
    rig_run(rig, 4);
    ASSERT_FAILS(sw_client_update(client, network_now_ns(), &error), SW_TOKEN_EXPIRED, "expired");
    claims.expires = rig_now().unix_seconds + 60;
    ASSERT_OK(sw_token_make(rig->key, &claims, token, &error));
    ASSERT_OK(sw_client_set_token(client, token, &error));
    rig_run(rig, 3);
    ck_assert_uint_eq(connection_of(client).joins, 3);
    rig_destroy(rig);
}

TEST(the_library_paces_a_heap_of_queries_so_that_all_are_answered)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    static const double origins[2 * 100];
    sw_query query = sw_query_default(SW_QUERY_HEIGHTS);
    query.numbers = origins;
    enum { COUNT = 3000 };
    for (size_t i = 0; i < COUNT; i++) {
        query.count = 1 + i % 100;
        ASSERT_OK(sw_client_query(client, &query, NULL, &error));
    }
    rig_run(rig, 15);
    size_t answered = 0;
    for (sw_reply reply; sw_client_next_reply(client, &reply); answered++) {
        assert_done(reply);
        REQUIRE(reply.count == 1 + (reply.ticket - 1) % 100, "a reply is not its query's");
    }
    ck_assert_uint_eq(answered, COUNT);
    ck_assert_uint_eq(connection_of(client).joins, 1);
    rig_destroy(rig);
}

TEST(the_library_paces_a_players_heap_of_commands_so_that_none_is_refused)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *admin = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_client *player = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 42);
    sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
    command.body = sw_sim_find_body(rig->sim, "first");
    uint64_t ticket;
    ASSERT_OK(sw_client_grant(admin, 42, command.body, SW_GRANT_STEER, &ticket, &error));
    assert_done(rig_wait(rig, admin, ticket));
    enum { COUNT = 2000 };
    for (size_t i = 0; i < COUNT; i++) {
        ASSERT_OK(sw_client_command(player, &command, 0, NULL, &error));
    }
    rig_run(rig, 5);
    size_t done = 0;
    for (sw_reply reply; sw_client_next_reply(player, &reply); done++) {
        assert_done(reply);
    }
    ck_assert_uint_eq(done, COUNT);
    ck_assert_uint_eq(refusals_of(rig, SW_RATE_LIMITED), 0);
    rig_destroy(rig);
}

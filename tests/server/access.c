#include <stdio.h>

#include "net/ticket.h"
#include "sim/access.h"
#include "tests/net/harbor.h"
#include "tests/net/raw.h"

typedef struct token_text {
    char text[SW_TOKEN_SIZE];
} token_text;

static token_text make_token(const uint8_t *key, sw_token_def def, int64_t lifetime)
{
    token_text token;
    def.expires = (uint64_t)((int64_t)rig_now().unix_seconds + lifetime);
    ASSERT_OK(sw_token_make(key, &def, token.text, &error));
    return token;
}

static sw_client *add_with(test_rig *rig, const char *token)
{
    sw_client_def def = sw_client_def_default();
    def.token = token;
    sw_client *client = rig_add(rig, &def);
    rig_run(rig, 2);
    return client;
}

static void assert_turned_away(test_rig *rig, const char *token, sw_status reason, const char *text)
{
    const uint64_t before = refusals_of(rig, reason);
    sw_client *client = add_with(rig, token);
    /* On a lossy link, a handshake may have to be repeated. */
    for (int tick = 0; tick < 180 && connection_of(client).state != SW_CLIENT_CLOSED; tick++) {
        rig_tick(rig);
    }
    ASSERT_FAILS(sw_client_update(client, network_now_ns(), &error), reason, text);
    ck_assert_uint_eq(refusals_of(rig, reason), before + 1);
    ck_assert_ptr_nonnull(strstr(rig->last_log, sw_status_name(reason)));
    rig_remove(rig, client);
}

/* On time: within one round trip and the frames on either side of it. */
static void assert_served(test_rig *rig, sw_client *client)
{
    const uint64_t asked = sw_sim_tick(rig->sim);
    sw_query query = sw_query_default(SW_QUERY_HEIGHTS);
    query.numbers = (const double[]){0, 0};
    query.count = 1;
    assert_done(rig_query(rig, client, &query));
    ck_assert_uint_le(sw_sim_tick(rig->sim) - asked, 4);
    ck_assert_uint_eq(connection_of(client).joins, 1);
}

TEST(missing_expired_forged_and_reused_tokens_are_refused_by_name)
{
    test_rig *rig = harbor_rig(NETWORK_POOR, true);
    const sw_token_def def = sw_token_def_default();
    const token_text good = make_token(rig->key, def, 600);
    sw_client *client = add_with(rig, good.text);
    assert_turned_away(rig, "", SW_TOKEN_REQUIRED, "needs a join token");
    assert_turned_away(rig, make_token(rig->key, def, -5).text, SW_TOKEN_EXPIRED, "expired");
    assert_turned_away(rig, make_token((uint8_t[SW_KEY_SIZE]){9}, def, 600).text, SW_TOKEN_FORGED,
                       "not made with this server's key");
    assert_turned_away(rig, good.text, SW_TOKEN_REUSED, "another client");
    network_set_conditions(NEARBY);
    assert_served(rig, client);
    rig_remove(rig, client);
    rig_run(rig, 90);
    assert_turned_away(rig, good.text, SW_TOKEN_REUSED, "another client");
    rig_destroy(rig);
}

TEST(a_ticket_overheard_without_its_secret_neither_admits_nor_spends_the_token)
{
    test_rig *rig = harbor_rig(NEARBY, true);
    const token_text good = make_token(rig->key, sw_token_def_default(), 600);
    token_text overheard = good;
    memset(overheard.text + strlen(good.text) - 20, 'A', 20);
    assert_turned_away(rig, overheard.text, SW_TOKEN_FORGED, "key");
    ck_assert_int_eq(connection_of(add_with(rig, good.text)).state, SW_CLIENT_JOINED);
    rig_destroy(rig);
}

TEST(a_reusable_token_admits_several_clients_as_different_players)
{
    test_rig *rig = harbor_rig(NEARBY, true);
    sw_token_def def = sw_token_def_default();
    def.reusable = true;
    const token_text token = make_token(rig->key, def, 600);
    const sw_connection first = connection_of(add_with(rig, token.text));
    const sw_connection second = connection_of(add_with(rig, token.text));
    ck_assert(first.state == SW_CLIENT_JOINED && second.state == SW_CLIENT_JOINED);
    ck_assert(first.player != second.player && second.role == SW_ROLE_PLAYER);
    rig_destroy(rig);
}

TEST(a_client_with_a_token_never_falls_back_to_the_clear)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    assert_turned_away(rig, make_token(rig->key, sw_token_def_default(), 600).text, SW_INVALID,
                       "has no key");
    rig_destroy(rig);
}

static void look_for_name(void *user, int from, int to, uint8_t *bytes, size_t size)
{
    (void)from, (void)to;
    *(size_t *)user += memmem(bytes, size, "Mary Celeste", 12) != NULL;
}

TEST_LOOP(only_sealed_traffic_is_unreadable, 2)
{
    test_rig *rig = harbor_rig(NEARBY, _i == 1);
    size_t sightings = 0;
    network_tap(look_for_name, &sightings);
    sw_command command = spawn_crate(5, 5);
    snprintf(command.as.spawn.name, SW_NAME_SIZE, "Mary Celeste");
    assert_done(rig_command(rig, rig_join(rig, NULL), &command));
    rig_run(rig, 1);
    ck_assert(rig->def.sealed ? sightings == 0 : sightings > 0);
    rig_destroy(rig);
}

static void alter_long_datagrams(void *user, int from, int to, uint8_t *bytes, size_t size)
{
    (void)to;
    if (from == *(int *)user && size > 50) {
        bytes[size - 20] ^= 1;
    }
}

TEST(an_altered_command_is_not_carried_out)
{
    test_rig *rig = harbor_rig(NEARBY, true);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    int socket = sw_client_socket(client);
    network_tap(alter_long_datagrams, &socket);
    const sw_command command = spawn_crate(5, 5);
    assert_refused(rig_command(rig, client, &command), SW_MALFORMED, "connection");
    ck_assert_uint_eq(sw_server_statistics(rig->server).commands, 0);
    rig_destroy(rig);
}

TEST(without_a_key_only_loopback_clients_are_admins)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *local = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 42);
    network_use_address("192.0.2.1");
    sw_client *remote = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 42);
    ck_assert(connection_of(local).role == SW_ROLE_ADMIN && connection_of(local).player == 42);
    ck_assert(connection_of(remote).role == SW_ROLE_OBSERVER && connection_of(remote).player != 42);
    const sw_command command = spawn_crate(5, 5);
    assert_refused(rig_command(rig, remote, &command), SW_FORBIDDEN, "observer");
    const sw_query clients = sw_query_default(SW_QUERY_CLIENTS);
    assert_refused(rig_query(rig, remote, &clients), SW_FORBIDDEN, "only an admin");
    ck_assert_uint_eq(rig_query(rig, local, &clients).count, 2);

    sw_server *open = NULL;
    sw_core_def def = {.listen = "192.0.2.9:1"};
    ASSERT_FAILS(sw_core_create(rig->sim, &def, &open, &error), SW_INVALID, "--insecure");
    def.listen = RIG_ADDRESS;
    ASSERT_FAILS(sw_core_create(rig->sim, &def, &open, &error), SW_UNREACHABLE, "already in use");
    rig_destroy(rig);
}

static int8_t throttle_of(const test_rig *rig, sw_body_id id)
{
    sw_body body;
    ASSERT_OK(sw_sim_body(rig->sim, id, &body, &error));
    return body.state.controls.axes[SW_AXIS_THROTTLE];
}

static sw_reply grant(test_rig *rig, sw_client *client, sw_body_id body, uint32_t rights)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_grant(client, 42, body, rights, &ticket, &error));
    return rig_wait(rig, client, ticket);
}

TEST(a_player_steers_only_what_it_was_given)
{
    test_rig *rig = harbor_rig(NETWORK_POOR, true);
    const sw_body_id own = sw_sim_find_body(rig->sim, "first");
    const sw_body_id other = sw_sim_find_body(rig->sim, "second");
    sw_token_def def = sw_token_def_default();
    def.player = 42;
    def.steers[0] = own;
    sw_client *player = add_with(rig, make_token(rig->key, def, 600).text);
    size_t count;
    ck_assert(sw_client_steerable(player, &count)[0] == own && count == 1);

    const sw_controls ahead = {{100}};
    ASSERT_OK(sw_replica_steer(sw_client_replica(player), own, &ahead, &error));
    ASSERT_OK(sw_replica_steer(sw_client_replica(player), other, &ahead, &error));
    assert_refused(rig_wait(rig, player, 0), SW_FORBIDDEN, "was not given body");
    rig_run(rig, 1);
    ck_assert(throttle_of(rig, own) == 100 && throttle_of(rig, other) == 0);

    sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
    command.body = other;
    assert_refused(rig_command(rig, player, &command), SW_FORBIDDEN, "was not given body");
    assert_refused(grant(rig, player, other, SW_GRANT_STEER), SW_FORBIDDEN, "only an admin");
    sw_client *admin = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    assert_done(grant(rig, admin, other, SW_GRANT_STEER));
    assert_done(grant(rig, admin, own, 0));
    assert_done(rig_command(rig, player, &command));
    ck_assert(sw_client_steerable(player, &count)[0] == other && count == 1);
    command.kind = SW_COMMAND_REMOVE;
    assert_refused(rig_command(rig, player, &command), SW_FORBIDDEN, "only an admin");

    network_cut(sw_client_socket(player), true); /* its token does not give the body back */
    rig_run(rig, 6);
    network_cut(sw_client_socket(player), false);
    rig_run(rig, 4);
    ck_assert_uint_eq(connection_of(player).joins, 2);
    ck_assert(sw_client_steerable(player, &count)[0] == other && count == 1);
    rig_destroy(rig);
}

TEST(a_body_granted_to_see_is_in_view_at_any_distance)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *admin = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    const sw_command command = spawn_crate(50000, 0);
    const sw_body_id far = rig_command(rig, admin, &command).id;
    ASSERT_FAILS(sw_client_grant(admin, 42, far, 4, NULL, &error), SW_INVALID, "mean nothing");
    assert_done(grant(rig, admin, far, SW_GRANT_SEE));
    const sw_replica *replica =
        sw_client_replica(harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_OBSERVER, 42));
    rig_run(rig, 2);
    sw_drawn_body drawn;
    ck_assert(sw_replica_body(replica, far, &drawn));
    assert_done(grant(rig, admin, far, 0));
    rig_run(rig, 2);
    ck_assert(!sw_replica_body(replica, far, &drawn));
    rig_destroy(rig);
}

static sw_query heights(size_t count)
{
    static const double origins[2 * SW_MAX_QUERY_POINTS];
    sw_query query = sw_query_default(SW_QUERY_HEIGHTS);
    query.numbers = origins;
    query.count = count;
    return query;
}

TEST(a_flood_of_query_work_is_refused_while_a_good_client_is_served)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *good = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 0);
    raw_client raw = raw_join(rig, SW_ROLE_OBSERVER);
    sw_query query = sw_query_default(SW_QUERY_WATER_RAYS);
    query.numbers = (const double[]){0, 1.9, 0, 20000, 1.9, 0};
    query.count = 1;
    for (int i = 0; i < 60; i++) {
        for (int each = 0; each < 5; each++) {
            raw_ask(&raw, 1, &query);
        }
        raw_run(rig, &raw, 1 / 59.0);
    }
    assert_served(rig, good);
    raw_run(rig, &raw, 1);
    ck_assert_uint_gt(raw.refusals[SW_QUERY_LIMITED], 250);
    ck_assert_uint_eq(raw.refusals[SW_QUERY_LIMITED] + raw.messages[sw_pb_ServerMessage_answer_tag],
                      300);
    raw_close(&raw);
    rig_destroy(rig);
}

TEST(many_clients_together_cannot_fill_a_tick_with_queries)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    const sw_client_def def = harbor_def(SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    const sw_query query = heights(SW_MAX_QUERY_POINTS);
    for (int i = 0; i < 40; i++) {
        ASSERT_OK(sw_client_query(rig_add(rig, &def), &query, NULL, &error));
    }
    sw_client *good = rig_join(rig, &def);
    assert_served(rig, good);
    for (uint64_t before = sw_server_statistics(rig->server).queries, ticks = 0; before < 41;) {
        rig_tick(rig);
        const uint64_t after = sw_server_statistics(rig->server).queries;
        ck_assert(after - before <= 7 && ++ticks < 120); /* 0.8 ms each, in 30% of a tick */
        before = after;
    }
    ck_assert_uint_gt(sw_server_statistics(rig->server).queries_delayed, 30);
    rig_destroy(rig);
}

TEST(a_flood_of_messages_is_refused_and_then_cut_off)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *good = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 0);
    raw_client raw = raw_join(rig, SW_ROLE_PLAYER);
    const sw_query query = heights(1);
    for (int i = 0; i < 2000; i++) {
        raw_ask(&raw, 1, &query);
    }
    raw_service(&raw);
    assert_served(rig, good);
    raw_run(rig, &raw, 2);
    ck_assert_uint_le(raw.messages[sw_pb_ServerMessage_answer_tag], 620);
    ck_assert(raw.disconnected && raw.reason == SW_RATE_LIMITED);
    raw_close(&raw);
    rig_destroy(rig);
}

TEST(a_client_that_never_reads_is_dropped)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *good = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 0);
    raw_client raw = raw_join(rig, SW_ROLE_OBSERVER);
    sw_query query = heights(100);
    query.kind = SW_QUERY_COLUMNS;
    for (int i = 0; i < 600 && refusals_of(rig, SW_BACKLOG) == 0; i++) {
        raw.peer->reliableDataInTransit = 0; /* it does not wait for acknowledgements either */
        for (int each = 0; each < 10; each++) {
            raw_ask(&raw, 1, &query);
        }
        enet_host_flush(raw.host);
        assert_served(rig, good);
    }
    ck_assert_uint_eq(refusals_of(rig, SW_BACKLOG), 1);
    ck_assert_uint_lt(sw_sim_tick(rig->sim), 10 * 60);
    ck_assert_uint_eq(sw_server_statistics(rig->server).clients, 1);
    raw_close(&raw);
    rig_destroy(rig);
}

TEST(abandoned_handshakes_are_reaped_while_a_good_client_joins)
{
    test_rig *rig = harbor_rig(NEARBY, true);
    raw_client mute = raw_connect(rig);
    for (int i = 0; i < 1500; i++) { /* more than there are links */
        raw_client vanishing = raw_dial(1400);
        raw_close(&vanishing);
    }
    rig_run(rig, 0.1);
    const uint64_t start = sw_sim_tick(rig->sim);
    sw_client *good = rig_join(rig, NULL);
    ck_assert_uint_le(sw_sim_tick(rig->sim) - start, 15);
    assert_served(rig, good);
    raw_run(rig, &mute, 5.5);
    ck_assert(mute.disconnected && mute.reason == SW_HANDSHAKE_ABANDONED);
    ck_assert_uint_eq(refusals_of(rig, SW_HANDSHAKE_ABANDONED), 1501);
    raw_close(&mute);
    rig_destroy(rig);
}

TEST(another_protocol_and_a_full_server_are_named)
{
    test_rig *rig = rig_create(harbor_world(""),
                               (rig_def){.network = NEARBY, .sealed = true, .max_clients = 1});
    raw_client raw = raw_connect(rig);
    raw_say(&raw, 0, sw_pb_ClientMessage_hello_tag, sw_pb_Hello_fields,
            &(sw_pb_Hello){.protocol = 2});
    raw_run(rig, &raw, 1.1);
    ck_assert(raw.disconnected && raw.reason == SW_VERSION);
    ck_assert_str_eq(raw.last_refusal.message, "the client speaks protocol 2, and the server 1");
    raw_close(&raw);
    sw_client *first = rig_join(rig, NULL);
    const token_text token = make_token(rig->key, sw_token_def_default(), 600);
    assert_turned_away(rig, token.text, SW_SERVER_FULL, "limit of 1 clients");
    rig_remove(rig, first);
    assert_served(rig, add_with(rig, token.text));
    rig_destroy(rig);
}

/* Clients and a server, joined by a game's own transport. */
#include <stdlib.h>
#include <time.h>

#include "client/client.h"
#include "net/query_codec.h"
#include "net/transports/custom_peer.h"
#include "tests/net/harbor.h"
#include "tests/net/wire.h"

static const uint8_t key[SW_KEY_SIZE] = {1, 2, 3};
static test_wire wire;

static void serve(bool sealed)
{
    wire = (test_wire){.round_trip_ms = 150, .loss = 0.05, .max_packet = sealed ? 512 : 0};
    sw_server_def def = sw_server_def_default();
    def.key = sealed ? key : NULL;
    wire_serve(&wire, def);
}

/* With a `token_key`, the client brings an admin's token that was made with it. */
static sw_client *join(uint64_t peer, sw_role role, const uint8_t *token_key)
{
    char token[SW_TOKEN_SIZE] = "";
    if (token_key) {
        sw_token_def claims = sw_token_def_default();
        claims.role = SW_ROLE_ADMIN;
        claims.expires = (uint64_t)time(NULL) + 86400;
        ASSERT_OK(sw_token_make(token_key, &claims, token, &error));
    }
    sw_client *client = wire_connect(&wire, peer, role, 7 + peer, token);
    wire_run(&wire, 2);
    return client;
}

static sw_reply spawn(sw_client *client)
{
    const sw_command command = spawn_crate(5, 5);
    ASSERT_OK(sw_client_command(client, &command, 0, NULL, &error));
    return wire_wait(&wire, client);
}

static uint64_t refusals(sw_status reason)
{
    return sw_server_statistics(wire.server).refusals[reason];
}

static size_t players(void)
{
    size_t count;
    sw_server_clients(wire.server, &count);
    return count;
}

TEST_LOOP(a_client_joins_commands_and_predicts_over_a_poor_transport_sealed_or_not, 2)
{
    serve(_i);
    sw_client *client = join(0, _i ? SW_ROLE_OBSERVER : SW_ROLE_ADMIN, _i ? key : NULL);
    ck_assert_int_eq(connection_of(client).state, SW_CLIENT_JOINED);
    ck_assert_int_eq(client->link->seal.on, _i);
    ck_assert_uint_eq(sw_world_item_count(sw_client_world(client)),
                      sw_world_item_count(sw_sim_world(sw_server_sim(wire.server))));
    const sw_reply reply = spawn(client);
    assert_done(reply);
    wire_run(&wire, 20);
    sw_drawn_body drawn;
    ck_assert(sw_replica_body(sw_client_replica(client), reply.id, &drawn));
    ck_assert(drawn.flags & SW_DRAWN_PREDICTED);
    ck_assert_uint_eq(sw_server_statistics(wire.server).prediction_mismatches, 0);
    ck_assert_uint_eq(connection_of(client).joins, 1);
    ASSERT_NEAR(connection_of(client).round_trip_ms, 160, 15); /* with a frame's wait at each end */
    ck_assert(sw_server_socket(wire.server) == -1 && !sw_server_address(wire.server));
    wire_finish(&wire);
}

TEST(a_batch_of_many_windows_arrives_whole_and_equals_the_games_own_answer)
{
    serve(true);
    sw_client *client = join(0, SW_ROLE_OBSERVER, key);
    enum { POINTS = 60000 };
    static double numbers[2 * POINTS];
    for (size_t i = 0; i < SW_COUNT(numbers); i++) {
        numbers[i] = (double)(i % 977) - 500;
    }
    sw_query query = sw_query_default(SW_QUERY_HEIGHTS);
    query.when = SW_WHEN_TIME;
    query.time.tick = 100;
    query.numbers = numbers;
    query.count = POINTS;
    ASSERT_OK(sw_client_query(client, &query, NULL, &error));
    const sw_reply far = wire_wait(&wire, client);
    assert_done(far);
    sw_reply near;
    ASSERT_OK(sw_server_query(wire.server, &query, &near, &error));
    ck_assert(far.count == POINTS && near.count == POINTS);
    ck_assert(memcmp(far.answers, near.answers, POINTS * sizeof(double)) == 0);
    wire_finish(&wire);
}

TEST_LOOP(without_a_key_a_peer_is_what_the_game_says_and_not_what_it_claims, 2)
{
    serve(false);
    sw_client *client = join(0, (sw_role)_i, NULL);
    ck_assert_int_eq(connection_of(client).role, _i);
    ck_assert_uint_eq(connection_of(client).player, 7);
    assert_refused(spawn(client), SW_FORBIDDEN, "only an admin");
    ASSERT_FAILS(sw_server_connected(wire.server, 0, SW_ROLE_ADMIN, 1, &error), SW_EXISTS,
                 "peer 0");
    wire_finish(&wire);
}

TEST(with_a_key_a_peer_needs_a_token_of_that_key_whatever_the_game_says)
{
    serve(true);
    const sw_client *forger = join(0, SW_ROLE_ADMIN, (const uint8_t[SW_KEY_SIZE]){9});
    ck_assert_int_eq(connection_of(forger).state, SW_CLIENT_CLOSED);
    ck_assert_int_eq(connection_of(forger).last_loss, SW_TOKEN_FORGED);
    ck_assert_uint_eq(refusals(SW_TOKEN_FORGED), 1);
    ck_assert_int_eq(wire.ends[0].disconnects, SW_TOKEN_FORGED);
    ck_assert_int_eq(connection_of(join(1, SW_ROLE_ADMIN, NULL)).last_loss, SW_TOKEN_REQUIRED);
    wire_finish(&wire);
}

static void open_silent_link(void)
{
    ASSERT_OK(sw_server_connected(wire.server, 1, SW_ROLE_PLAYER, 0, &error));
    sw_server_received(wire.server, 1, (uint8_t[]){4, 9, 0, 1}, 4);
}

TEST(a_handshake_is_limited_to_five_seconds_by_the_link_and_not_the_transport)
{
    serve(false);
    open_silent_link();
    wire_run(&wire, 4.8);
    ck_assert_uint_eq(refusals(SW_HANDSHAKE_ABANDONED), 0);
    wire_run(&wire, 0.4);
    ck_assert_uint_eq(refusals(SW_HANDSHAKE_ABANDONED), 1);
    wire_finish(&wire);
}

TEST(bad_packets_are_counted_and_a_long_message_before_the_handshake_ends_the_link)
{
    serve(false);
    open_silent_link();
    static const uint8_t large[SW_MAX_PACKET + 1];
    sw_server_received(wire.server, 1, large, sizeof large);
    sw_server_received(wire.server, 1, NULL, 0);
    sw_server_received(wire.server, 1, (uint8_t[]){77, 9, 0}, 3);
    sw_server_received(wire.server, 2, large, 5);
    wire_run(&wire, 0.1);
    ck_assert(refusals(SW_MALFORMED) == 3 && wire.ends[1].disconnects == SW_OK);
    sw_server_received(wire.server, 1, (uint8_t[]){0, 9, 0, 1, 4, 0, 0}, 7); /* 1,025 bytes */
    wire_run(&wire, 0.1);
    ck_assert_int_eq(wire.ends[1].disconnects, SW_MALFORMED);
    wire_finish(&wire);
}

TEST_LOOP(either_side_hears_that_the_other_has_gone, 2)
{
    serve(false);
    sw_client *client = join(0, SW_ROLE_PLAYER, NULL);
    ck_assert_uint_eq(players(), 1);
    if (_i == 0) {
        sw_client_destroy(client);
        wire.ends[0].client = NULL;
        wire_run(&wire, 0.5);
        ck_assert_uint_eq(players(), 0);
    } else {
        ASSERT_OK(sw_server_destroy(wire.server, &error));
        wire.server = NULL;
        wire_run(&wire, 0.5);
        ck_assert_int_eq(connection_of(client).last_loss, SW_SHUTDOWN);
    }
    wire_finish(&wire);
}

TEST(a_client_joins_again_once_the_games_connection_is_back)
{
    serve(false);
    sw_client *client = join(0, SW_ROLE_ADMIN, NULL);
    sw_server_lost(wire.server, 0);
    sw_client_lost(client);
    wire_run(&wire, 1);
    ck_assert(players() == 0 && connection_of(client).state == SW_CLIENT_CONNECTING);
    ASSERT_OK(sw_server_connected(wire.server, 0, SW_ROLE_ADMIN, 7, &error));
    wire_run(&wire, 7);
    ck_assert_uint_eq(connection_of(client).joins, 2);
    assert_done(spawn(client));
    wire_finish(&wire);
}

TEST(what_the_game_has_no_room_for_waits_and_a_silent_peer_is_dropped)
{
    serve(false);
    sw_client *client = join(0, SW_ROLE_ADMIN, NULL);
    const sw_command command = spawn_crate(5, 5);
    ASSERT_OK(sw_client_command(client, &command, 0, NULL, &error));
    wire.ends[0].full = true;
    wire_run(&wire, 2);
    ck_assert(!sw_client_next_reply(client, &(sw_reply){0}));
    wire.ends[0].full = false;
    assert_done(wire_wait(&wire, client));
    wire.ends[0].frozen = true;
    wire_run(&wire, 16);
    ck_assert(players() == 0 && wire.ends[0].disconnects == SW_TIMED_OUT);
    wire_finish(&wire);
}

TEST(a_peer_that_asks_on_and_takes_nothing_is_dropped_for_its_backlog)
{
    serve(false);
    sw_client *client = join(0, SW_ROLE_ADMIN, NULL);
    static const double points[2 * 1024];
    sw_query query = sw_query_default(SW_QUERY_COLUMNS);
    query.numbers = points;
    query.count = 1024;
    wire.ends[0].full = wire.ends[0].frozen = true;
    for (uint32_t i = 1; i < 1000 && wire.ends[0].disconnects == SW_OK; i++) {
        sw_writer message = {.size = 0};
        ASSERT_OK(sw_query_write(&message, i, &query, 0, &error));
        sw_link_send(client->link, SW_CHANNEL_CONTROL, (sw_span){message.bytes, message.size});
        free(message.bytes);
        /* It hears nothing, so it must send past its window. */
        sw_custom_flush((sw_custom_transport *)client->endpoint.transport,
                        ((sw_custom_transport *)client->endpoint.transport)->peers, SIZE_MAX);
        wire_run(&wire, 0.02);
    }
    ck_assert_int_eq(wire.ends[0].disconnects, SW_BACKLOG);
    wire_finish(&wire);
}

TEST(a_kicked_peer_cannot_come_back_on_the_same_connection)
{
    serve(false);
    const sw_client *client = join(1, SW_ROLE_PLAYER, NULL);
    ASSERT_OK(sw_server_kick(wire.server, 8, &error));
    wire_run(&wire, 1);
    ck_assert(connection_of(client).last_loss == SW_KICKED &&
              wire.ends[1].disconnects == SW_KICKED);
    const uint64_t before = refusals(SW_KICKED);
    sw_server_received(wire.server, 1, (uint8_t[]){4, 9, 0, 1}, 4);
    wire_run(&wire, 0.1);
    ck_assert_uint_eq(refusals(SW_KICKED), before + 1);
    wire_finish(&wire);
}

TEST(one_server_has_clients_on_enet_and_on_the_games_transport)
{
    network_start(1, NEARBY);
    sw_server_def def = sw_server_def_default();
    def.listen = RIG_ADDRESS;
    wire = (test_wire){0};
    wire_serve(&wire, def);
    sw_client *local = wire_connect(&wire, 0, SW_ROLE_PLAYER, 1, NULL);
    sw_client_def remote = sw_client_def_default();
    remote.server = sw_server_address(wire.server);
    ASSERT_OK(sw_client_create(&remote, &wire.ends[1].client, &error));
    const sw_command command = spawn_crate(5, 5);
    ASSERT_OK(sw_client_command(wire.ends[1].client, &command, 0, NULL, &error));
    for (int i = 0; i < 200; i++) {
        network_advance(WIRE_FRAME_NS);
        wire_run(&wire, 0.01);
    }
    ck_assert_uint_eq(players(), 2);
    const sw_body_id id = wire_wait(&wire, wire.ends[1].client).id;
    ck_assert(sw_replica_body(sw_client_replica(local), id, &(sw_drawn_body){0}));
    wire_finish(&wire);
}

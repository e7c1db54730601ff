/* A real client and a real server, joined by a transport that is not ENet. */
#include "client/client.h"
#include "tests/net/harbor.h"
#include "tests/net/memory_transport.h"

#define TICK_NS 16666667

static const uint8_t key[SW_KEY_SIZE] = {1, 2, 3};

static struct {
    sw_sim *sim;
    sw_server *server;
    sw_client *client;
    sw_server_time now;
} game;

static void run(double seconds)
{
    for (int i = 0; i < (int)lround(seconds * 60); i++) {
        game.now.ns += TICK_NS;
        if (game.client) {
            sw_client_update(game.client, game.now.ns, NULL);
        }
        if (game.server) {
            ASSERT_OK(sw_core_tick(game.server, game.now, &error));
        }
    }
}

/* Returns the client's end. */
static sw_transport *start_server(bool sealed, bool local)
{
    memset(&game, 0, sizeof game);
    game.now.unix_seconds = RIG_UNIX_START;
    const sw_sim_def sim = sw_sim_def_default();
    ASSERT_OK(sw_sim_create(harbor_world(""), &sim, &game.sim, &error));
    sw_core_def def = {.key = sealed ? key : NULL};
    sw_transport *client_end;
    memory_transport_pair(local, &def.transport, &client_end);
    ASSERT_OK(sw_core_create(game.sim, &def, &game.server, &error));
    return client_end;
}

/* With a `token_key`, the client brings an admin's token that was made with it. */
static void join(sw_transport *transport, const uint8_t *token_key)
{
    sw_client_def def = sw_client_def_default();
    char token[SW_TOKEN_SIZE];
    if (token_key) {
        sw_token_def claims = sw_token_def_default();
        claims.role = SW_ROLE_ADMIN;
        claims.expires = RIG_UNIX_START + 60;
        ASSERT_OK(sw_token_make(token_key, &claims, token, &error));
        def.token = token;
    }
    ASSERT_OK(sw_client_create_on(transport, &def, &game.client, &error));
    run(1);
}

static sw_reply spawn(void)
{
    const sw_command command = spawn_crate(5, 5);
    ASSERT_OK(sw_client_command(game.client, &command, 0, NULL, &error));
    run(1);
    sw_reply reply;
    ck_assert(sw_client_next_reply(game.client, &reply));
    return reply;
}

static void finish(void)
{
    sw_client_destroy(game.client);
    sw_core_destroy(game.server);
    sw_sim_destroy(game.sim);
}

TEST_LOOP(a_client_joins_commands_and_predicts_over_another_transport_sealed_or_not, 2)
{
    join(start_server(_i, true), _i ? key : NULL);
    ck_assert_int_eq(connection_of(game.client).state, SW_CLIENT_JOINED);
    ck_assert_int_eq(game.client->link->seal.on, _i);
    ck_assert_uint_eq(sw_world_item_count(sw_client_world(game.client)),
                      sw_world_item_count(sw_sim_world(game.sim)));
    const sw_reply reply = spawn();
    assert_done(reply);
    run(2);
    sw_drawn_body drawn;
    ck_assert(sw_replica_body(sw_client_replica(game.client), reply.id, &drawn));
    ck_assert(drawn.flags & SW_DRAWN_PREDICTED);
    ck_assert_uint_eq(sw_server_statistics(game.server).prediction_mismatches, 0);
    finish();
}

TEST(only_a_peer_that_its_transport_calls_local_is_an_admin_without_a_key)
{
    join(start_server(false, false), NULL);
    ck_assert_int_eq(connection_of(game.client).role, SW_ROLE_OBSERVER);
    assert_refused(spawn(), SW_FORBIDDEN, "only an admin");
    finish();
}

TEST(a_token_of_another_key_is_refused_over_another_transport)
{
    join(start_server(true, true), (const uint8_t[SW_KEY_SIZE]){9});
    ck_assert_int_eq(connection_of(game.client).state, SW_CLIENT_CLOSED);
    ck_assert_int_eq(connection_of(game.client).last_loss, SW_TOKEN_FORGED);
    ck_assert_uint_eq(sw_server_statistics(game.server).refusals[SW_TOKEN_FORGED], 1);
    finish();
}

TEST(a_handshake_is_limited_to_five_seconds_by_the_link_and_not_the_transport)
{
    sw_transport *silent = start_server(false, true);
    sw_peer_id peer;
    ck_assert(silent->ops->connect(silent, NULL, &peer));
    run(4.8);
    ck_assert_uint_eq(sw_server_statistics(game.server).refusals[SW_HANDSHAKE_ABANDONED], 0);
    run(0.4);
    ck_assert_uint_eq(sw_server_statistics(game.server).refusals[SW_HANDSHAKE_ABANDONED], 1);
    silent->ops->destroy(silent, SW_OK);
    finish();
}

TEST_LOOP(either_side_hears_that_the_other_has_gone_over_another_transport, 2)
{
    join(start_server(false, true), NULL);
    ck_assert_uint_eq(sw_server_statistics(game.server).clients, 1);
    if (_i == 0) {
        sw_client_destroy(game.client);
        game.client = NULL;
        run(0.05);
        ck_assert_uint_eq(sw_server_statistics(game.server).clients, 0);
    } else {
        sw_core_destroy(game.server);
        game.server = NULL;
        run(0.05);
        ck_assert_int_eq(connection_of(game.client).last_loss, SW_SHUTDOWN);
    }
    finish();
}

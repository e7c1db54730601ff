/* The client's side of the protocol: the handshake, and where each message from the server goes. */
#include <sodium.h>
#include <string.h>

#include "client/client.h"
#include "client/replica/driver.h"
#include "kernel/error.h"
#include "net/game_codec.h"

/* After a longer gap, or a step back, what the replica has is of no use. */
#define LONGEST_FAILOVER_SECONDS 15

static const sw_requirement for_values = {1, "values"};

static sw_status send_on(sw_client *client, sw_link *link, uint32_t tag, const pb_msgdesc_t *fields,
                         const void *body, sw_error *error)
{
    SW_TRY(sw_message_write(&client->message, 0, tag, fields, body, error));
    sw_link_send(link, SW_CHANNEL_CONTROL, (sw_span){client->message.bytes, client->message.size});
    return SW_OK;
}

sw_status sw_protocol_send(sw_client *client, uint32_t tag, const pb_msgdesc_t *fields,
                           const void *body, sw_error *error)
{
    return send_on(client, client->link, tag, fields, body, error);
}

static bool has_token(const sw_client *client)
{
    return client->link_token.ticket_size > 0;
}

static sw_pb_Hello_Values values_wanted(const sw_client_def *def)
{
    const bool in_view = def->values == SW_VALUES_IN_VIEW ||
                         (def->values == SW_VALUES_AUTO && def->follow == SW_FOLLOW_BODIES);
    return def->values == SW_VALUES_ALL ? sw_pb_Hello_Values_ALL_VALUES
           : in_view                    ? sw_pb_Hello_Values_IN_VIEW
                                        : sw_pb_Hello_Values_NO_VALUES;
}

static sw_status expect_values(sw_client *client, const sw_pb_Welcome *welcome, sw_error *error)
{
    if (client->def.values >= SW_VALUES_IN_VIEW) {
        SW_TRY(sw_requests_check(&client->requests, for_values, error));
    }
    if (client->def.values == SW_VALUES_ALL && welcome->role != sw_pb_Role_ADMIN) {
        return sw_fail(error, SW_FORBIDDEN, "only an admin may have the values of every body");
    }
    const bool coming = welcome->minor >= for_values.minor &&
                        values_wanted(&client->def) != sw_pb_Hello_Values_NO_VALUES;
    return sw_value_copy_restart(&client->values, coming, welcome->tick, error);
}

sw_status sw_client_follow_holder(sw_client *client, sw_holder_kind holder, uint64_t id,
                                  sw_error *error)
{
    if (!client->link) {
        return sw_fail(error, client->ending.status, "%s", client->ending.message);
    }
    SW_TRY(sw_requests_check(&client->requests, for_values, error));
    client->values.ready = false;
    return sw_protocol_send(client, sw_pb_ClientMessage_follow_holder_tag, sw_pb_Value_fields,
                            &(sw_pb_Value){.holder = (sw_pb_Value_Holder)holder, .id = id}, error);
}

static sw_status send_hello(sw_client *client, sw_link *link, sw_error *error)
{
    const sw_client_def *def = &client->def;
    sw_pb_Hello hello = {.protocol = SW_PROTOCOL_VERSION,
                         .revision = sw_simulation_revision(),
                         .follow = (sw_pb_Hello_Follow)def->follow,
                         .has_role = true,
                         .role = (sw_pb_Role)def->role,
                         .player = def->player,
                         .instance.size = sizeof client->instance,
                         .takes_messages = true,
                         .can_move = client->move.can_dial,
                         .moving = link != client->link,
                         .plain = def->plain,
                         .radius = def->radius,
                         .budget = def->budget,
                         .max_predicted = def->max_predicted,
                         .values = values_wanted(def),
                         .extensions = sw_pb_Extension_TOUCHES | sw_pb_Extension_JOINT_UPDATES |
                                       sw_pb_Extension_FLOODWATER | sw_pb_Extension_GEAR |
                                       sw_pb_Extension_COMPACT | sw_pb_Extension_JOINT_DETAIL |
                                       sw_pb_Extension_PEOPLE};
    memcpy(hello.instance.bytes, client->instance, sizeof client->instance);
    if (hello.moving) {
        hello.steers_count = (pb_size_t)sw_replica_steered_ids(client->replica, hello.steers);
    }
    return send_on(client, link, sw_pb_ClientMessage_hello_tag, sw_pb_Hello_fields, &hello, error);
}

sw_status sw_protocol_start(sw_client *client, sw_link *link, sw_error *error)
{
    if (link == client->link) { /* a move keeps the token, which is part of who the client is */
        client->link_token = client->token;
    }
    if (!has_token(client)) {
        return send_hello(client, link, error);
    }
    const sw_token_parts *token = &client->link_token;
    randombytes_buf(client->random, sizeof client->random);
    sw_pb_Hello hello = {.protocol = SW_PROTOCOL_VERSION,
                         .ticket.size = (pb_size_t)token->ticket_size,
                         .random.size = sizeof client->random};
    memcpy(hello.ticket.bytes, token->ticket, token->ticket_size);
    memcpy(hello.random.bytes, client->random, sizeof client->random);
    return send_on(client, link, sw_pb_ClientMessage_hello_tag, sw_pb_Hello_fields, &hello, error);
}

sw_status sw_protocol_take_challenge(sw_client *client, sw_link *link, sw_span body,
                                     sw_error *error)
{
    sw_pb_Challenge challenge = sw_pb_Challenge_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Challenge_fields, &challenge, error));
    if (!has_token(client) || link->seal.on || challenge.random.size != SW_RANDOM_SIZE) {
        return sw_fail(error, SW_MALFORMED, "the server's challenge is out of place");
    }
    sw_seal_start(&link->seal, client->link_token.secret, client->random, challenge.random.bytes,
                  false);
    return send_hello(client, link, error);
}

static void join(sw_client *client)
{
    client->connection.state = SW_CLIENT_JOINED;
    client->connection.joins++;
    client->joined_epoch = client->connection.epoch;
    client->retry_delay_ns = 0;
}

sw_status sw_protocol_read_welcome(const sw_client *client, const sw_link *link, sw_span body,
                                   sw_pb_Welcome *welcome, sw_error *error)
{
    *welcome = (sw_pb_Welcome){0};
    SW_TRY(sw_message_decode(body, sw_pb_Welcome_fields, welcome, error));
    if (has_token(client) && !link->seal.on) {
        return sw_fail(error, SW_FORBIDDEN, "the server did not show that it has the token's key");
    }
    if (welcome->protocol != SW_PROTOCOL_VERSION) {
        return sw_fail(error, SW_VERSION, "the server speaks protocol %u, and this client %d",
                       welcome->protocol, SW_PROTOCOL_VERSION);
    }
    return SW_OK;
}

static void note_cluster(sw_client *client, const sw_pb_Welcome *welcome)
{
    sw_replica_stats replica = {0};
    if (client->replica) {
        sw_replica_statistics(client->replica, &replica);
    }
    const bool same = welcome->cluster != 0 && welcome->cluster == client->move.cluster;
    client->same_cluster = same && replica.newest_tick != 0 &&
                           welcome->player == client->connection.player &&
                           welcome->tick + welcome->tick_rate - replica.newest_tick <
                               (uint64_t)LONGEST_FAILOVER_SECONDS * welcome->tick_rate;
    client->move.cluster = welcome->cluster;
    if (!same) {
        client->move.others.nodes_count = 0;
    }
}

static sw_status take_welcome(sw_client *client, sw_span body, sw_error *error)
{
    sw_pb_Welcome welcome;
    SW_TRY(sw_protocol_read_welcome(client, client->link, body, &welcome, error));
    note_cluster(client, &welcome);
    client->requests.minor = welcome.minor;
    SW_TRY(expect_values(client, &welcome, error));
    sw_connection *connection = &client->connection;
    connection->state = SW_CLIENT_LOADING;
    connection->role = (sw_role)welcome.role;
    connection->player = welcome.player;
    connection->epoch = welcome.epoch;
    connection->tick_rate = welcome.tick_rate;
    connection->revision = welcome.revision;
    sw_link_trust(client->link);
    client->steered_count = 0;
    client->meshes.requests_out = 0;
    client->requests.rate = sw_message_rate_of(connection->role);
    if (client->def.follow == SW_FOLLOW_NOTHING) {
        join(client);
    }
    return sw_client_feed_start(client, error);
}

static sw_status take_refusal(sw_client *client, const sw_message *message, sw_error *error)
{
    sw_pb_Refusal refusal = sw_pb_Refusal_init_zero;
    SW_TRY(sw_message_decode(message->body, sw_pb_Refusal_fields, &refusal, error));
    if (refusal.status == SW_OK || refusal.status > UINT8_MAX) {
        return sw_fail(error, SW_MALFORMED, "the server's refusal has no reason");
    }
    const sw_status status = (sw_status)refusal.status;
    if (refusal.closing) {
        return sw_fail(error, status, "%s refused the connection: %s", client->server,
                       refusal.message);
    }
    if (sw_is_mesh_request(message->id)) {
        sw_meshes_refused(&client->meshes, status);
        return SW_OK;
    }
    sw_error why;
    sw_error_set(&why, status, "%s", refusal.message);
    sw_requests_refused(&client->requests, message->id, &why, client->now_ns);
    return SW_OK;
}

static sw_status take_rights(sw_client *client, sw_span body, sw_error *error)
{
    sw_packed steers = sw_packed_of(client->steered, sizeof *client->steered, SW_MAX_GRANTS);
    sw_pb_Rights rights = {.steers = sw_packed_decoder(&steers)};
    SW_TRY(sw_message_decode(body, sw_pb_Rights_fields, &rights, error));
    client->steered_count = steers.numbers;
    return SW_OK;
}

static sw_status take_catalog(sw_client *client, sw_span body, sw_error *error)
{
    sw_download *download = &client->download;
    SW_TRY(sw_download_catalog(download, body, error));
    if (!download->target) {
        return SW_OK;
    }
    sw_span wanted = {download->wanted.bytes, download->wanted.size};
    return sw_protocol_send(client, sw_pb_ClientMessage_want_tag, sw_pb_Want_fields,
                            &(sw_pb_Want){sw_span_encoder(&wanted)}, error);
}

static sw_status take_settled(sw_client *client, sw_span body, sw_error *error)
{
    sw_world *replaced;
    SW_TRY(sw_download_finish(&client->download, body, &replaced, error));
    if (client->replica && client->same_cluster && !replaced) {
        sw_replica_change_node(client->replica);
        sw_meshes_join(&client->meshes, client->download.world, true, false);
    } else if (client->replica) {
        const bool new_epoch =
            client->connection.joins == 0 || client->joined_epoch != client->connection.epoch;
        if (replaced) {
            sw_replica_reset(client->replica, NULL, new_epoch);
        }
        sw_replica_reset(client->replica, client->download.world, new_epoch);
        sw_meshes_join(&client->meshes, client->download.world, client->requests.minor >= 1,
                       new_epoch);
    }
    sw_world_destroy(replaced);
    join(client);
    return sw_protocol_send(client, sw_pb_ClientMessage_ready_tag, sw_pb_Ready_fields,
                            &(sw_pb_Ready){0}, error);
}

/* A damaged one is as good as lost: the server sends again what is not acknowledged. */
static void take_unreliable(sw_client *client, sw_span packet)
{
    if (sw_take_message_prefix(&packet)) {
        if (client->link->trusted) {
            sw_client_take_message(client, packet, NULL);
        }
        return;
    }
    sw_settled settled;
    if (!client->download.whole || sw_settled_read(&packet, &settled, NULL) != SW_OK) {
        return;
    }
    sw_download_settle(&client->download, settled);
    if (client->replica && packet.size > 0) {
        sw_replica_read(client->replica, client->now_ns, packet.bytes, packet.size, NULL);
    }
}

sw_status sw_protocol_take(sw_client *client, const sw_message *message, sw_error *error)
{
    switch (message->tag) {
    case sw_pb_ServerMessage_refusal_tag:
        return take_refusal(client, message, error);
    case sw_pb_ServerMessage_nodes_tag:
    case sw_pb_ServerMessage_move_tag:
        return sw_move_take(client, message, error);
    case sw_pb_ServerMessage_result_tag:
    case sw_pb_ServerMessage_answer_tag:
        return sw_requests_take(&client->requests, message, error);
    case sw_pb_ServerMessage_triangles_tag:
        return sw_meshes_take(&client->meshes, message, error);
    case sw_pb_ServerMessage_rights_tag:
        return take_rights(client, message->body, error);
    case sw_pb_ServerMessage_values_tag:
        return sw_value_copy_take(&client->values, message->body, error);
    case sw_pb_ServerMessage_catalog_tag:
        return take_catalog(client, message->body, error);
    case sw_pb_ServerMessage_block_tag:
        return sw_download_block(&client->download, message->body, error);
    case sw_pb_ServerMessage_settled_tag:
        return take_settled(client, message->body, error);
    case sw_pb_ServerMessage_message_tag:
        return sw_client_take_message(client, message->body, error);
    case sw_pb_ServerMessage_feed_tag:
        return sw_client_feed_take(client, message->body, error);
    default:
        return SW_OK; /* a later server may have more to say */
    }
}

sw_status sw_protocol_receive(sw_client *client, sw_net_channel channel, sw_span bytes,
                              sw_error *error)
{
    if (channel == SW_CHANNEL_SNAPSHOTS) {
        take_unreliable(client, bytes);
        return SW_OK;
    }
    sw_message message;
    SW_TRY(sw_message_open(bytes, &message, error));
    if (client->link->trusted || message.tag == sw_pb_ServerMessage_refusal_tag) {
        return sw_protocol_take(client, &message, error);
    }
    if (message.tag == sw_pb_ServerMessage_challenge_tag) {
        return sw_protocol_take_challenge(client, client->link, message.body, error);
    }
    if (message.tag == sw_pb_ServerMessage_welcome_tag) {
        return take_welcome(client, message.body, error);
    }
    return sw_fail(error, SW_MALFORMED, "%s did not answer as a Seaway server", client->server);
}

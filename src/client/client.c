#include <sodium.h>
#include <stdio.h>

#include "client/client.h"
#include "client/replica/driver.h"
#include "kernel/error.h"
#include "kernel/sized.h"
#include "net/transports/custom.h"
#include "net/transports/enet.h"

#define FIRST_RETRY_NS 100000000ULL
#define LONGEST_RETRY_NS 2000000000ULL

void sw_client_def_init(sw_client_def *def, uint32_t size)
{
    const sw_client_def full = {.size = size,
                                .follow = SW_FOLLOW_BODIES,
                                .server = SW_DEFAULT_ADDRESS,
                                .role = SW_ROLE_ADMIN,
                                .timeout_ms = 5000,
                                .reconnect = true};
    sw_sized_give(def, size, &full, sizeof full);
}

static void end_link(sw_client *client, const sw_error *why)
{
    if (client->ending.status == SW_OK) {
        client->ending = *why;
    }
    sw_link_end(client->link, why->status);
}

/* A link that is neither the client's own nor that of its move is ending, and is passed over. */

static void on_opened(void *user, sw_link *link)
{
    sw_client *client = user;
    sw_error error;
    if (link == client->link && sw_protocol_start(client, link, &error) != SW_OK) {
        end_link(client, &error);
    } else if (link == client->move.link && sw_protocol_start(client, link, &error) != SW_OK) {
        sw_move_end(client, &error);
    }
}

static void on_received(void *user, sw_link *link, sw_net_channel channel, sw_span bytes)
{
    sw_client *client = user;
    sw_error error;
    if (client->ending.status != SW_OK) {
        return;
    }
    if (link == client->link) {
        client->move.heard_ns = client->now_ns;
        if (sw_protocol_receive(client, channel, bytes, &error) != SW_OK) {
            end_link(client, &error);
        }
    } else if (link == client->move.link &&
               sw_move_receive(client, channel, bytes, &error) != SW_OK) {
        sw_move_end(client, &error);
    }
}

static bool is_transient(sw_status status)
{
    switch (status) {
    case SW_UNREACHABLE:
    case SW_TIMED_OUT:
    case SW_SHUTDOWN:
    case SW_SERVER_FULL:
    case SW_RATE_LIMITED:
    case SW_BACKLOG:
    case SW_HANDSHAKE_ABANDONED:
    case SW_MALFORMED:
    case SW_NO_MEMORY:
        return true;
    default:
        return false;
    }
}

static void explain_loss(sw_client *client, sw_status reason)
{
    if (reason == SW_UNREACHABLE && !client->has_custom_transport) {
        sw_error_set(&client->ending, reason,
                     "no answer from %s in %g s; is seawayd running there?", client->server,
                     client->def.timeout_ms / 1000.0);
    } else {
        reason = reason == SW_OK ? SW_SHUTDOWN : reason;
        sw_error_set(&client->ending, reason, "the connection to %s ended: %s", client->server,
                     sw_status_description(reason));
    }
}

static void on_closed(void *user, sw_link *link, sw_status reason)
{
    sw_client *client = user;
    if (link == client->move.link) {
        sw_move_end(client, &(sw_error){SW_TIMED_OUT, "the connection to the last node ended"});
    }
    if (link != client->link) {
        return;
    }
    /* A link that this side has ended may have missed messages. */
    const bool whole = client->ending.status == SW_OK;
    if (whole) {
        explain_loss(client, reason);
    }
    if (sw_move_replaces_link(client, whole && is_transient(client->ending.status))) {
        return;
    }
    sw_connection *connection = &client->connection;
    connection->last_loss = client->ending.status;
    const bool again =
        client->def.reconnect && connection->joins > 0 && is_transient(connection->last_loss);
    connection->state = again ? SW_CLIENT_CONNECTING : SW_CLIENT_CLOSED;
    client->link = NULL;
    sw_download_restart(&client->download);
    sw_requests_fail(&client->requests, !again, &client->ending);
    const uint64_t delay = client->retry_delay_ns ? 2 * client->retry_delay_ns : FIRST_RETRY_NS;
    client->retry_delay_ns = delay < LONGEST_RETRY_NS ? delay : LONGEST_RETRY_NS;
    client->retry_ns = client->now_ns + client->retry_delay_ns;
}

static sw_status check_def(const sw_client_def *def, sw_error *error)
{
    if (!def->server && !def->transport) {
        return sw_fail(error, SW_INVALID, "server: a client needs one");
    }
    if ((unsigned)def->follow > SW_FOLLOW_BODIES || (unsigned)def->role > SW_ROLE_ADMIN) {
        return sw_fail(error, SW_INVALID, "follow or role is not one of its constants");
    }
    if ((unsigned)def->values > SW_VALUES_ALL) {
        return sw_fail(error, SW_INVALID, "values: it is not one of its constants");
    }
    if (def->timeout_ms < 2000) {
        return sw_fail(error, SW_INVALID, "timeout_ms: must be at least 2000, which is two pings");
    }
    return SW_OK;
}

static sw_status open_transport(sw_client *client, const sw_client_def *def, const char *url,
                                uint64_t timeout_ns, sw_error *error)
{
    sw_pb_Node *given = &client->move.given;
    client->move.can_dial = url || !def->transport;
    snprintf(client->server, sizeof client->server, "%s",
             url              ? url
             : def->transport ? "the server"
                              : def->server);
    memcpy(given->url, client->server, sizeof given->url);
    if (def->transport) {
        client->has_custom_transport = true;
        return sw_custom_create(def->transport, false, url ? SW_CLIENT_LINKS : 1, timeout_ns,
                                &client->endpoint.transport, error);
    }
    sw_address address;
    SW_TRY(sw_address_resolve(def->server, &address, error));
    if (address.port == 0) {
        return sw_fail(error, SW_INVALID, "%s: a server's port cannot be 0", def->server);
    }
    given->ip = address.ip ? address.ip : SW_LOOPBACK_IP; /* a server on every interface prints 0 */
    given->port = address.port;
    return sw_enet_create(NULL, SW_CLIENT_LINKS, timeout_ns, &client->endpoint.transport, error);
}

static sw_status start(sw_client *client, const sw_client_def *given, const char *url,
                       sw_error *error)
{
    sw_client_def full = sw_client_def_default();
    const sw_client_def *def = &full;
    SW_TRY(sw_sized_take(&full, sizeof full, given, error));
    SW_TRY(check_def(def, error));
    client->def = *def;
    client->def.server = client->def.token = NULL;
    client->def.transport = NULL;
    const uint64_t timeout_ns = def->timeout_ms * 1000000ULL;
    SW_TRY(open_transport(client, def, url, timeout_ns, error));
    const sw_link_hooks hooks = {client, on_opened, on_received, on_closed, NULL};
    SW_TRY(sw_endpoint_open(&client->endpoint, hooks, 2 * timeout_ns, error));
    randombytes_buf(client->instance, sizeof client->instance);
    if (def->token && def->token[0]) {
        SW_TRY(sw_client_set_token(client, def->token, error));
    }
    if (def->follow == SW_FOLLOW_BODIES) {
        client->replica = sw_replica_create();
        if (!client->replica) {
            return sw_fail_memory(error);
        }
        sw_replica_fetch_with(client->replica, &client->meshes);
    }
    return SW_OK;
}

sw_status sw_client_create(const sw_client_def *def, sw_client **client, sw_error *error)
{
    return sw_client_create_dialling(def, NULL, client, error);
}

sw_status sw_client_create_dialling(const sw_client_def *def, const char *url, sw_client **client,
                                    sw_error *error)
{
    sw_client *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    const sw_status status = start(made, def, url, error);
    if (status != SW_OK) {
        sw_client_destroy(made);
        return status;
    }
    *client = made;
    return SW_OK;
}

void sw_client_destroy(sw_client *client)
{
    if (!client) {
        return;
    }
    sw_move_end(client, NULL); /* so that its new node knows whose leaving this is */
    if (client->link && client->link->trusted) {
        sw_requests_send(&client->requests, client->link, client->now_ns, &client->message);
    }
    sw_endpoint_close(&client->endpoint, SW_OK);
    sw_replica_destroy(client->replica);
    sw_download_free(&client->download);
    sw_meshes_free(&client->meshes);
    sw_requests_free(&client->requests);
    sw_value_copy_free(&client->values);
    free(client->message.bytes);
    free(client->inbox.queue.bytes);
    free(client->feed.inbox.queue.bytes);
    sodium_memzero(client, sizeof *client);
    free(client);
}

sw_status sw_client_set_token(sw_client *client, const char *token, sw_error *error)
{
    SW_TRY(sw_token_split(token, &client->token, error));
    if (client->connection.state == SW_CLIENT_CLOSED) {
        client->connection.state = SW_CLIENT_CONNECTING;
    }
    return SW_OK;
}

sw_status sw_client_check_open(const sw_client *client, sw_error *error)
{
    if (client->connection.state == SW_CLIENT_CLOSED) {
        return sw_fail(error, client->ending.status, "%s", client->ending.message);
    }
    return SW_OK;
}

static sw_status advance_replica(sw_client *client, sw_error *error)
{
    SW_TRY(sw_replica_update(client->replica, client->now_ns, error));
    if (client->connection.state == SW_CLIENT_JOINED) {
        uint8_t input[SW_MAX_DATAGRAM];
        const size_t size =
            sw_replica_write(client->replica, client->now_ns, input, sw_link_room(client->link));
        if (size > 0) {
            sw_link_send(client->link, SW_CHANNEL_SNAPSHOTS, (sw_span){input, size});
            sw_move_probe(client);
        }
        return sw_meshes_update(&client->meshes, &client->requests, client->link, client->now_ns,
                                &client->message, error);
    }
    return SW_OK;
}

sw_status sw_client_update(sw_client *client, uint64_t now_ns, sw_error *error)
{
    client->now_ns = now_ns > client->now_ns ? now_ns : client->now_ns;
    sw_value_copy_begin(&client->values);
    if (client->connection.state == SW_CLIENT_CONNECTING && !client->link &&
        client->now_ns >= client->retry_ns) {
        client->ending.status = SW_OK;
        sw_move_connect(client);
    }
    sw_endpoint_service(&client->endpoint, client->now_ns);
    sw_move_update(client);
    if (client->link && client->link->trusted) {
        sw_requests_send(&client->requests, client->link, client->now_ns, &client->message);
        sw_client_feed_give_credit(client);
    }
    sw_error trouble;
    if (client->replica && advance_replica(client, &trouble) != SW_OK && client->link) {
        end_link(client, &trouble);
    }
    const uint64_t shown =
        client->replica ? sw_replica_render_time(client->replica).tick : UINT64_MAX;
    if (sw_value_copy_apply(&client->values, shown, &trouble) != SW_OK && client->link) {
        end_link(client, &trouble);
    }
    sw_endpoint_flush(&client->endpoint);
    return sw_client_check_open(client, error);
}

int sw_client_socket(const sw_client *client)
{
    return client->endpoint.transport->socket;
}

void sw_client_received_from(sw_client *client, uint64_t peer, const void *bytes, size_t size)
{
    if (client && client->has_custom_transport) {
        sw_custom_receive(client->endpoint.transport, peer, bytes, size);
    }
}

void sw_client_lost_peer(sw_client *client, uint64_t peer)
{
    if (client && client->has_custom_transport) {
        sw_custom_lose(client->endpoint.transport, peer);
    }
}

void sw_client_received(sw_client *client, const void *bytes, size_t size)
{
    sw_client_received_from(client, 0, bytes, size);
}

void sw_client_lost(sw_client *client)
{
    sw_client_lost_peer(client, 0);
}

void sw_client_connection(const sw_client *client, sw_connection *connection)
{
    const sw_traffic traffic = client->endpoint.transport->traffic;
    *connection = client->connection;
    connection->round_trip_ms = client->link ? sw_link_state(client->link).round_trip_ms : 0;
    connection->loaded =
        connection->state == SW_CLIENT_JOINED ? 1.0f : sw_download_progress(&client->download);
    connection->bytes_sent = traffic.bytes_sent;
    connection->bytes_received = traffic.bytes_received;
}

const sw_world *sw_client_world(const sw_client *client)
{
    return client->download.world;
}

sw_replica *sw_client_replica(sw_client *client)
{
    return client->replica;
}

const sw_body_id *sw_client_steerable(const sw_client *client, size_t *count)
{
    *count = client->steered_count;
    return client->steered;
}

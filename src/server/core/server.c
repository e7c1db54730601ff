#include "server/core/server.h"

#include <sodium.h>

#include "server/core/core.h"

#define SPARE_LINKS 256 /* beyond the clients, for handshakes */
#define TIMEOUT_NS (15 * SW_SECOND_NS)
#define GRANT_PRUNING_SECONDS 10

/* A message past the allowance is refused, and a client that keeps on is dismissed. */
static sw_status charge_message(sw_server *server, sw_session *session, size_t size,
                                sw_error *error)
{
    session->messages.balance -= sw_messages_in(size);
    if (session->messages.balance >= 0) {
        return SW_OK;
    }
    sw_error_set(error, SW_RATE_LIMITED, "this client is over its limit of %u messages a second",
                 (unsigned)session->messages.per_tick * server->tick_rate);
    if (session->messages.balance < -session->messages.burst) {
        sw_session_dismiss(server, session, error);
    }
    return SW_RATE_LIMITED;
}

static sw_status take_request(sw_server *server, sw_session *session, const sw_message *message,
                              sw_error *error)
{
    switch (message->tag) {
    case sw_pb_ClientMessage_command_tag:
    case sw_pb_ClientMessage_durable_command_tag:
        return sw_commands_request(server, session, message, error);
    case sw_pb_ClientMessage_query_tag:
        return sw_queries_request(server, session, message, error);
    case sw_pb_ClientMessage_grant_tag:
        return sw_grants_request(server, session, message, error);
    case sw_pb_ClientMessage_part_tag:
        return sw_parts_take(server, session, message, error);
    case sw_pb_ClientMessage_triangles_tag:
        return sw_triangles_request(server, session, message, error);
    default:
        return sw_fail(error, SW_INVALID, "field %u of ClientMessage is not a request",
                       message->tag);
    }
}

/* A failure here ends the connection; that of a request is only its reply. */
static sw_status take_message(sw_server *server, sw_session *session, sw_span bytes,
                              sw_error *error)
{
    sw_message message;
    SW_TRY(sw_message_open(bytes, &message, error));
    if (!session->link->trusted) {
        return message.tag == sw_pb_ClientMessage_hello_tag
                   ? sw_admission_hello(server, session, message.body, error)
                   : sw_fail(error, SW_MALFORMED, "the first message must be a Hello");
    }
    if (message.tag == sw_pb_ClientMessage_want_tag) {
        return sw_feed_want(server, session, message.body, error);
    }
    if (message.tag == sw_pb_ClientMessage_ready_tag) {
        return sw_snapshots_start(server, session, error);
    }
    if (message.id == 0 && message.tag == sw_pb_ClientMessage_part_tag) {
        /* A part that is not kept gets the last one refused. */
        if (charge_message(server, session, bytes.size, error) == SW_OK) {
            sw_parts_take(server, session, &message, error);
        }
        return SW_OK;
    }
    if (message.id == 0 && message.tag > sw_pb_ClientMessage_grant_tag) {
        charge_message(server, session, bytes.size, error); /* a later client's notice */
        return SW_OK;
    }
    if (message.id == 0) {
        return sw_fail(error, SW_MALFORMED, "a request needs an id other than 0");
    }
    if (charge_message(server, session, bytes.size, error) != SW_OK ||
        take_request(server, session, &message, error) != SW_OK) {
        sw_session_refuse(server, session, message.id, error);
    }
    return SW_OK;
}

static void on_received(void *user, sw_link *link, sw_net_channel channel, sw_span bytes)
{
    sw_server *server = user;
    sw_session *session = link->user;
    if (!session) {
        return;
    }
    sw_error error;
    if (channel == SW_CHANNEL_SNAPSHOTS && link->trusted) {
        if (charge_message(server, session, bytes.size, &error) != SW_OK ||
            sw_snapshots_input(server, session, bytes, &error) != SW_OK) {
            sw_session_refuse(server, session, 0, &error);
        }
    } else if (take_message(server, session, bytes, &error) != SW_OK) {
        sw_session_dismiss(server, session, &error);
    }
}

static void on_opened(void *user, sw_link *link)
{
    sw_session_open(user, link);
}

static void on_closed(void *user, sw_link *link, sw_status reason)
{
    if (link->user) {
        sw_session_close(user, link->user, reason);
    }
}

static void on_refused(void *user, const ENetAddress *from, sw_status status, const char *why)
{
    sw_server_count_refusal(user, from, status, why);
}

void sw_server_service(sw_server *server, sw_server_time now)
{
    server->now = now;
    sw_transport_service(server->transport, now.ns);
    sw_feed_send(server);
    sw_transport_flush(server->transport);
}

static void keep_house(sw_server *server)
{
    for (size_t i = 0; i < server->session_count; i++) {
        sw_allowance_tick(&server->sessions[i]->messages);
        sw_allowance_tick(&server->sessions[i]->work);
    }
    sw_queries_new_tick(server);
    sw_ledger_prune(&server->ledger, server->now);
    if (sw_sim_tick(server->sim) % (GRANT_PRUNING_SECONDS * server->tick_rate) == 0) {
        sw_grants_prune(server);
    }
}

sw_status sw_server_tick(sw_server *server, sw_server_time now, sw_error *error)
{
    server->now = now;
    sw_transport_service(server->transport, now.ns);
    SW_TRY(sw_sim_step(server->sim, error));
    const bool reply_waits = sw_commands_collect(server);
    const bool entry_waits = sw_feed_note_step(server);
    if ((reply_waits || entry_waits) && server->def.hurry_recorder) {
        server->def.hurry_recorder(server->def.user);
    }
    sw_feed_announce(server);
    sw_feed_send(server);
    sw_commands_reply(server);
    sw_snapshots_send(server);
    keep_house(server);
    sw_transport_flush(server->transport);
    return SW_OK;
}

static sw_status listen_on(sw_server *server, sw_error *error)
{
    const sw_server_def *def = &server->def;
    ENetAddress address;
    SW_TRY(sw_address_resolve_own(def->listen, &address, error));
    if (!def->key && !def->insecure && !sw_address_is_loopback(&address)) {
        return sw_fail(error, SW_INVALID,
                       "%s is not a loopback address, so anyone could connect; give --key-file, "
                       "or --insecure to allow that",
                       def->listen);
    }
    const sw_transport_def transport = {
        .listen = &address,
        .link_count = def->max_clients + SPARE_LINKS,
        .timeout_ns = TIMEOUT_NS,
        .hooks = {server, on_opened, on_received, on_closed, on_refused}};
    SW_TRY(sw_transport_create(&transport, &server->transport, error));
    address = sw_transport_address(server->transport);
    server->address = sw_address_format(&address);
    return SW_OK;
}

static sw_status start(sw_server *server, sw_error *error)
{
    sw_server_def *def = &server->def;
    if (def->max_clients > SW_MAX_CLIENTS) {
        return sw_fail(error, SW_LIMIT, "%u clients are over the limit of %d", def->max_clients,
                       SW_MAX_CLIENTS);
    }
    def->max_clients = def->max_clients ? def->max_clients : SW_MAX_CLIENTS;
    if (def->key) {
        def->key = memcpy(server->key, def->key, SW_KEY_SIZE);
    }
    server->sessions = calloc(def->max_clients + SPARE_LINKS, sizeof *server->sessions);
    server->numbers = malloc(SW_MAX_QUERY_NUMBERS * sizeof *server->numbers);
    server->scratch = calloc(1, SW_SCRATCH_BYTES);
    server->compressor = ZSTD_createCCtx();
    if (!server->sessions || !server->numbers || !server->scratch || !server->compressor) {
        return sw_fail_memory(error);
    }
    SW_TRY(listen_on(server, error));
    SW_TRY(sw_replicator_create(server->sim, &server->replicator, error));
    randombytes_buf(&server->epoch, sizeof server->epoch);
    server->ledger = sw_ledger_of(server->epoch);
    sw_feed_note_step(server);
    sw_feed_announce(server);
    sw_queries_new_tick(server);
    return SW_OK;
}

sw_status sw_server_create(sw_sim *sim, const sw_server_def *def, sw_server **server,
                           sw_error *error)
{
    sw_server *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->def = *def;
    made->sim = sim;
    made->world = sw_sim_world(sim);
    made->tick_rate = sw_world_tick_rate(made->world);
    const sw_status status = start(made, error);
    if (status != SW_OK) {
        sw_server_destroy(made);
        return status;
    }
    *server = made;
    return SW_OK;
}

void sw_server_destroy(sw_server *server)
{
    if (!server) {
        return;
    }
    sw_commands_reply(server);
    while (server->session_count > 0) {
        sw_session_close(server, server->sessions[0], SW_SHUTDOWN);
    }
    sw_transport_destroy(server->transport, SW_SHUTDOWN);
    if (server->replicator) {
        sw_replicator_destroy(server->replicator);
    }
    sw_grants_free(server);
    sw_ledger_free(&server->ledger);
    ZSTD_freeCCtx(server->compressor);
    free(server->sessions);
    free(server->errands);
    free(server->holds);
    free(server->message.bytes);
    free(server->numbers);
    free(server->scratch);
    sodium_memzero(server->key, sizeof server->key);
    free(server);
}

int sw_server_socket(const sw_server *server)
{
    return sw_transport_socket(server->transport);
}

const char *sw_server_address(const sw_server *server)
{
    return server->address.text;
}

void sw_server_set_durable(sw_server *server, bool healthy, uint64_t tick)
{
    server->recording = healthy;
    server->durable_tick = tick;
}

sw_server_stats sw_server_statistics(const sw_server *server)
{
    sw_server_stats stats = server->stats;
    const sw_traffic traffic = sw_transport_traffic(server->transport);
    stats.bytes_sent = traffic.bytes_sent;
    stats.bytes_received = traffic.bytes_received;
    stats.datagrams_sent = traffic.datagrams_sent;
    stats.datagrams_received = traffic.datagrams_received;
    for (size_t i = 0; i < server->session_count; i++) {
        sw_session_add_counts(server->sessions[i], &stats);
    }
    return stats;
}

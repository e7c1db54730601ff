#include "server/core/dispatch.h"

#include "net/rates.h"
#include "server/core/messages.h"
#include "server/core/state.h"

/* A message past the rate limit is refused, and a client that keeps on is kicked. */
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
        sw_session_kick(session, error);
    }
    return SW_RATE_LIMITED;
}

static sw_status take_request(sw_server *server, sw_session *session, const sw_message *message,
                              sw_error *error)
{
    switch (message->tag) {
    case sw_pb_ClientMessage_command_tag:
    case sw_pb_ClientMessage_durable_command_tag:
    case sw_pb_ClientMessage_player_command_tag:
    case sw_pb_ClientMessage_durable_player_command_tag:
        return sw_commands_request(&server->commands, session, message, error);
    case sw_pb_ClientMessage_query_tag:
        return sw_queries_request(&server->queries, session, message, error);
    case sw_pb_ClientMessage_grant_tag:
        return sw_moderation_grant(&server->moderation, session, message, error);
    case sw_pb_ClientMessage_sight_tag:
    case sw_pb_ClientMessage_hide_tag:
        return sw_moderation_sight(&server->moderation, session, message, error);
    case sw_pb_ClientMessage_kick_tag:
        return sw_moderation_kick(&server->moderation, session, message, error);
    case sw_pb_ClientMessage_reload_tag:
        return sw_server_take_reload(server, session, message->id, error);
    case sw_pb_ClientMessage_send_tag:
        return sw_messages_take(server, session, message->id, message->body, error);
    case sw_pb_ClientMessage_part_tag:
        return sw_commands_take_part(&server->commands, session, message, error);
    case sw_pb_ClientMessage_triangles_tag:
        return sw_triangles_request(server->uploads.world, session, message, error);
    default:
        return sw_fail(error, SW_INVALID, "field %u of ClientMessage is not a request",
                       message->tag);
    }
}

void sw_dispatch_early_request(void *user, sw_session *session, const sw_message *request)
{
    sw_error error;
    if (take_request(user, session, request, &error) != SW_OK) {
        sw_session_refuse(session, request->id, &error);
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
                   ? sw_admission_hello(&server->admission, session, message.body, error)
                   : sw_fail(error, SW_MALFORMED, "the first message must be a Hello");
    }
    if (message.tag == sw_pb_ClientMessage_depart_tag ||
        message.tag == sw_pb_ClientMessage_arrive_tag) {
        return sw_moves_take(server, session, &message, error);
    }
    if (message.tag == sw_pb_ClientMessage_want_tag) {
        return sw_uploads_take_want(&server->uploads, session, message.body, error);
    }
    if (message.tag == sw_pb_ClientMessage_follow_holder_tag) {
        return sw_value_updates_follow(session, message.body, error);
    }
    if (message.tag == sw_pb_ClientMessage_ready_tag) {
        return sw_snapshots_start(&server->snapshots, session, error);
    }
    if (message.id == 0 && message.tag == sw_pb_ClientMessage_part_tag) {
        /* A part that is not kept gets the last one refused. */
        if (charge_message(server, session, bytes.size, error) == SW_OK) {
            sw_commands_take_part(&server->commands, session, &message, error);
        }
        return SW_OK;
    }
    if (message.tag == sw_pb_ClientMessage_subscribe_tag ||
        message.tag == sw_pb_ClientMessage_credit_tag) {
        charge_message(server, session, bytes.size, error);
        return sw_feed_take(&server->feed, session, &message, error);
    }
    const bool needs_id = message.tag != sw_pb_ClientMessage_send_tag;
    if (message.id == 0 && needs_id && message.tag > sw_pb_ClientMessage_grant_tag) {
        charge_message(server, session, bytes.size, error); /* a later client's notice */
        return SW_OK;
    }
    if (message.id == 0 && needs_id) {
        return sw_fail(error, SW_MALFORMED, "a request needs an id other than 0");
    }
    if (charge_message(server, session, bytes.size, error) != SW_OK ||
        take_request(server, session, &message, error) != SW_OK) {
        sw_session_refuse(session, message.id, error);
    }
    return SW_OK;
}

static void on_received(void *user, sw_link *link, sw_net_channel channel, sw_span bytes)
{
    sw_server *server = user;
    sw_session *session = link->user;
    if (!session || session->visitor.stage >= SW_VISITOR_DEPARTING) {
        return;
    }
    sw_error error;
    if (channel == SW_CHANNEL_SNAPSHOTS && link->trusted) {
        if (charge_message(server, session, bytes.size, &error) != SW_OK ||
            (sw_take_message_prefix(&bytes)
                 ? sw_messages_take(server, session, 0, bytes, &error)
                 : sw_snapshots_input(&server->snapshots, session, bytes, &error)) != SW_OK) {
            sw_session_refuse(session, 0, &error);
        }
    } else if (take_message(server, session, bytes, &error) != SW_OK) {
        sw_session_kick(session, &error);
    }
}

static void on_opened(void *user, sw_link *link)
{
    sw_server *server = user;
    sw_session_open(&server->sessions, link);
}

static void on_closed(void *user, sw_link *link, sw_status reason)
{
    sw_server *server = user;
    if (link->user) {
        sw_admission_leave(&server->admission, link->user, reason);
        sw_moderation_forget(&server->moderation, link->user);
        sw_commands_forget(&server->commands, link->user);
        sw_query_queue_forget(&server->queries.queue, link->user);
        sw_routing_forget(server->routing, link->user);
        sw_session_close(link->user, reason);
    }
}

static void on_refused(void *user, const sw_address *from, sw_status status, const char *why)
{
    sw_server *server = user;
    sw_logger_count_refusal(&server->logger, server->sessions.now.ns, from, status, why);
}

sw_link_hooks sw_dispatch_hooks(sw_server *server)
{
    return (sw_link_hooks){server, on_opened, on_received, on_closed, on_refused};
}

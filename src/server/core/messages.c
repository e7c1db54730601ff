#include "server/core/messages.h"

#include <inttypes.h>
#include <stdio.h>

#include "net/game_codec.h"
#include "net/rates.h"
#include "server/core/state.h"

/* A player with this much on its way is sent no unreliable message, and none of its own. */
#define CROWDED_BYTES (1U << 20)

static bool is_on_team(const sw_sim *sim, sw_player_id player, const char *team)
{
    sw_value value;
    if (!sw_sim_value(sim, SW_HOLDER_PLAYER, player, "team", &value)) {
        return false;
    }
    if (value.type == SW_VALUE_NUMBER) {
        char *end;
        return strtod(team, &end) == value.number && *end == '\0';
    }
    return strcmp(team, value.type == SW_VALUE_TEXT ? value.text
                        : value.boolean             ? "true"
                                                    : "false") == 0;
}

static bool is_addressed(const sw_sim *sim, const sw_session *session,
                         const sw_game_message *message)
{
    return sw_session_is_welcomed(session) && !session->link->ending &&
           (message->to == SW_TO_ALL ||
            (message->to == SW_TO_PLAYER ? session->player == message->player
                                         : is_on_team(sim, session->player, message->team)));
}

/* One message, encoded once for all who get it. */
typedef struct delivery {
    const sw_game_message *message;
    sw_span reliable, unreliable;
} delivery;

static sw_status deliver(sw_session *session, const delivery *each)
{
    if (!session->takes_messages) {
        return SW_VERSION;
    }
    const sw_peer_state link = sw_link_state(session->link);
    if (each->message->unreliable && link.has_all_channels &&
        each->unreliable.size <= sw_link_room(session->link)) {
        sw_link_send(session->link, SW_CHANNEL_SNAPSHOTS, each->unreliable);
    } else if (link.queued[SW_CHANNEL_CONTROL] > CROWDED_BYTES &&
               (each->message->unreliable || each->message->to == SW_TO_PLAYER)) {
        return SW_BACKLOG;
    } else {
        sw_link_send(session->link, SW_CHANNEL_CONTROL, each->reliable);
    }
    return SW_OK;
}

static sw_status explain(sw_status status, sw_player_id player, sw_error *error)
{
    return sw_fail(error, status, "player %" PRIu64 " %s", player,
                   status == SW_NOT_FOUND ? "is not connected"
                   : status == SW_VERSION
                       ? "has a client that takes no messages"
                       : "has over 1 MiB on its way already; send less, or wait");
}

sw_status sw_messages_deliver(sw_server *server, const sw_game_message *message, sw_stamp stamp,
                              const sw_session *only, sw_error *error)
{
    const sw_sim *sim = server->sim;
    sw_sessions *sessions = &server->sessions;
    const sw_time now = {.tick = sw_sim_tick(sim)};
    sw_writer *reliable = &sessions->message, *unreliable = &sessions->datagram;
    SW_TRY(
        sw_game_message_write(reliable, 0, sw_pb_ServerMessage_message_tag, message, now, error));
    if (message->unreliable) {
        SW_TRY(sw_game_message_write_unreliable(unreliable, message, now, error));
    }
    const delivery each = {
        message, {reliable->bytes, reliable->size}, {unreliable->bytes, unreliable->size}};
    sw_status best = SW_NOT_FOUND;
    for (size_t i = 0; i < sessions->list.count; i++) {
        sw_session *session = sessions->list.at[i];
        const bool is_for = is_addressed(sim, session, message);
        if ((only && session != only) || (!is_for && sw_session_is_welcomed(session))) {
            continue;
        }
        const bool is_kept =
            server->routing && sw_routing_intercepts(server->routing, session, message, stamp);
        if (!is_for) {
            continue;
        }
        const sw_status status = is_kept ? SW_OK : deliver(session, &each);
        sessions->messages_sent += status == SW_OK && !is_kept;
        best = best == SW_OK ? best : status;
    }
    return best == SW_OK || message->to != SW_TO_PLAYER ? SW_OK
                                                        : explain(best, message->player, error);
}

static sw_status send_to_players(sw_server *server, const sw_game_message *message, sw_error *error)
{
    sw_stamp stamp = {0};
    const bool posted = server->routing && sw_routing_post(server->routing, message, &stamp);
    const sw_status status = sw_messages_deliver(server, message, stamp, NULL, error);
    return posted && status == SW_NOT_FOUND ? SW_OK : status;
}

static sw_event_detail detail_of(const sw_game_message *message, sw_role role, sw_time seen)
{
    return (sw_event_detail){.size = sizeof(sw_event_detail),
                             .player = message->player,
                             .name = message->name,
                             .data = message->data,
                             .seen = seen,
                             .data_size = (uint32_t)message->data_size,
                             .role = role};
}

static sw_status send_to_game(sw_sessions *sessions, const sw_event_detail *detail, sw_error *error)
{
    if (!sw_journal_add(&sessions->journal, SW_EVENT_MESSAGE, detail)) {
        return sw_fail_memory(error);
    }
    sessions->messages_received++;
    return SW_OK;
}

sw_status sw_server_send(sw_server *server, const sw_game_message *given, sw_error *error)
{
    sw_game_message message;
    SW_TRY(sw_game_message_take(given, &message, error));
    const sw_event_detail detail =
        detail_of(&message, SW_ROLE_ADMIN, (sw_time){.tick = sw_sim_tick(server->sim)});
    return message.to == SW_TO_GAME ? send_to_game(&server->sessions, &detail, error)
                                    : send_to_players(server, &message, error);
}

static sw_status check_sender(sw_session *session, const sw_game_message *message, sw_error *error)
{
    if (!sw_session_is_welcomed(session)) {
        return sw_fail(error, SW_NOT_READY, "a message must wait for the welcome");
    }
    if (session->role == SW_ROLE_ADMIN) {
        return SW_OK;
    }
    if (session->role == SW_ROLE_OBSERVER) {
        return sw_fail(
            error, SW_FORBIDDEN,
            "only a player or an admin may send a message, and this client's role is observer");
    }
    if (message->to != SW_TO_GAME) {
        return sw_session_need_admin(session, "send to players", error);
    }
    if (message->player != 0 && message->player != session->player) {
        return sw_session_need_admin(session, "send in another's name", error);
    }
    const uint32_t cost = sw_game_messages_in(message->data_size);
    if (session->game_messages.balance < cost) {
        return sw_fail(error, SW_RATE_LIMITED, SW_GAME_RATE_REFUSAL, SW_GAME_MESSAGES_A_SECOND);
    }
    session->game_messages.balance -= cost;
    return SW_OK;
}

sw_status sw_messages_take(sw_server *server, sw_session *session, uint64_t request, sw_span body,
                           sw_error *error)
{
    const sw_sim *sim = server->sim;
    sw_read_message read;
    sw_game_message *message = &read.message;
    SW_TRY(sw_game_message_read(body, &read, error));
    const bool early = sw_hitch_explains(session->all, sim, read.time);
    if (early || sw_hitch_is_holding(session)) {
        return sw_hitch_hold(session, &(sw_message){request, sw_pb_ClientMessage_send_tag, body},
                             early ? read.time : (sw_time){0}, error);
    }
    SW_TRY(check_sender(session, message, error));
    if (!SW_LIST_ROOM(session->unanswered, request != 0)) {
        return sw_fail_memory(error);
    }
    if (message->to == SW_TO_GAME) {
        message->player = message->player ? message->player : session->player;
        const sw_event_detail detail =
            detail_of(message, session->role, sw_claims_check(session, sim, read.time));
        if (server->routing) {
            return sw_routing_tell_game(server->routing, SW_EVENT_MESSAGE, &detail, session,
                                        request, error);
        }
        SW_TRY(send_to_game(session->all, &detail, error));
    } else {
        SW_TRY(send_to_players(server, message, error));
    }
    if (request != 0) {
        session->unanswered.at[session->unanswered.count++] = request;
        session->all->any_unanswered = true;
    }
    return SW_OK;
}

void sw_messages_reply(sw_sessions *sessions, uint64_t tick)
{
    const bool any = sessions->any_unanswered;
    sessions->any_unanswered = false;
    for (size_t i = 0; any && i < sessions->list.count; i++) {
        sw_session *session = sessions->list.at[i];
        SW_LIST_EACH (const uint64_t, request, session->unanswered) {
            sw_session_send(session, *request, sw_pb_ServerMessage_result_tag, sw_pb_Result_fields,
                            &(sw_pb_Result){.tick = tick});
        }
        session->unanswered.count = 0;
    }
}

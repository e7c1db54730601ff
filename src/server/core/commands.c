#include "server/core/commands.h"

#include <inttypes.h>

#include "kernel/assert.h"
#include "kernel/sort.h"
#include "kernel/tables/commands.h"
#include "net/command_codec.h"
#include "sim/access.h"

#define MOST_WAITING 16384 /* of one client */
#define STEERING_AHEAD_SECONDS 2

/* A command whose sender has yet to hear what became of it. */
typedef struct sw_pending_command {
    uint64_t ticket;
    sw_session *session; /* NULL once there is nothing more to say */
    uint64_t request;
    bool durable;       /* the sender asked for that */
    bool timeline;      /* its result tells of a timeline entry */
    uint64_t done_tick; /* 0 until it has been carried out */
    sw_pb_Result result;
} sw_pending_command;

static sw_status check_rights(const sw_commands *commands, const sw_session *session,
                              const sw_command *command, sw_error *error)
{
    SW_TRY(sw_command_check_public(command, error));
    if (!sw_command_type_of(command->kind)->steers) {
        return sw_session_need_admin(session, "give commands other than controls", error);
    }
    SW_TRY(sw_grants_check_steering(commands->grants, session, command->body, error));
    if (session->role != SW_ROLE_ADMIN &&
        command->tick >
            sw_sim_tick(commands->sim) +
                STEERING_AHEAD_SECONDS * sw_world_tick_rate(sw_sim_world(commands->sim))) {
        return sw_fail(error, SW_LIMIT, "a player's controls may be at most %d s ahead",
                       STEERING_AHEAD_SECONDS);
    }
    return SW_OK;
}

sw_status sw_commands_need_recorder(const sw_commands *commands, sw_error *error)
{
    if (!commands->durability->recording) {
        return sw_fail(error, SW_NOT_READY,
                       "the command cannot be made durable: the server is not recording, or its "
                       "recorder has failed");
    }
    return SW_OK;
}

static sw_status submit(sw_commands *commands, const sw_session *session, sw_command *command,
                        uint64_t *ticket, sw_error *error)
{
    SW_TRY(check_rights(commands, session, command, error));
    SW_TRY(sw_sim_command(commands->sim, command, ticket, error));
    commands->total++;
    return SW_OK;
}

/* Only a command that asks for it keeps its source, which a program of release 1.0 may leave stale.
 */
static sw_status name_source(const sw_session *session, uint32_t tag, sw_command *command,
                             sw_error *error)
{
    if (tag != sw_pb_ClientMessage_player_command_tag &&
        tag != sw_pb_ClientMessage_durable_player_command_tag) {
        command->source = session->player;
        return SW_OK;
    }
    SW_TRY(sw_session_need_admin(session, "give a command in a player's name", error));
    return command->source == 0 || command->source > SW_MAX_ID
               ? sw_fail(error, SW_INVALID, "source: a player's ID runs from 1 to below 2^53")
               : SW_OK;
}

sw_status sw_commands_request(sw_commands *commands, sw_session *session, const sw_message *message,
                              sw_error *error)
{
    sw_command command;
    SW_TRY(sw_command_decode(message->body.bytes, message->body.size, &command, error));
    SW_TRY(name_source(session, message->tag, &command, error));
    sw_pending_command pending = {
        .session = session,
        .request = message->id,
        .durable = message->tag == sw_pb_ClientMessage_durable_command_tag ||
                   message->tag == sw_pb_ClientMessage_durable_player_command_tag,
        .timeline = command.kind == SW_COMMAND_CHANGE_WATER};
    if (pending.durable) {
        SW_TRY(sw_session_need_admin(session, "ask for a durable command", error));
        SW_TRY(sw_commands_need_recorder(commands, error));
    }
    if (session->commands_waiting == MOST_WAITING) {
        return sw_fail(error, SW_LIMIT, "this client has the limit of %d commands waiting",
                       MOST_WAITING);
    }
    if (!SW_LIST_ROOM(commands->pending, 1) || !SW_LIST_ROOM(commands->streams->settings, 1)) {
        return sw_fail_memory(error);
    }
    SW_TRY(submit(commands, session, &command, &pending.ticket, error));
    commands->pending.at[commands->pending.count++] = pending;
    session->commands_waiting++;
    sw_streams_note_command(commands->streams, &command, pending.ticket);
    sw_logger_write(session->all->logger, SW_LOG_DEBUG, "client_command",
                    "player %" PRIu64 " gave %s, body %" PRIu64, session->player,
                    sw_command_type_of(command.kind)->name, command.body);
    return SW_OK;
}

static bool has_controls(const sw_commands *commands, sw_body_id id)
{
    static const sw_controls centred;
    sw_body body;
    return sw_sim_body(commands->sim, id, &body, NULL) == SW_OK &&
           memcmp(&body.state.controls, &centred, sizeof centred) != 0;
}

/* In `steered`: the body's own, or the oldest's whose controls are centred, or the oldest's. */
static size_t index_for(const sw_commands *commands, const sw_session *session, sw_body_id body)
{
    for (size_t i = 0; i < SW_MAX_STEERED; i++) {
        if (session->steered[i] == body) {
            return i;
        }
    }
    for (size_t i = SW_MAX_STEERED; i-- > 0;) {
        if (!has_controls(commands, session->steered[i])) {
            return i;
        }
    }
    return SW_MAX_STEERED - 1;
}

sw_status sw_commands_note_steered(const sw_commands *commands, sw_session *session,
                                   sw_body_id body, sw_error *error)
{
    const size_t at = index_for(commands, session, body);
    const sw_body_id dropped = session->steered[at];
    memmove(&session->steered[1], session->steered, at * sizeof body);
    session->steered[0] = body;
    if (dropped != body && !sw_grants_allow_steering(commands->grants, session->player, dropped)) {
        SW_TRY(sw_view_steer(session->view, dropped, false, error));
    }
    return sw_view_steer(session->view, body, true, error);
}

sw_status sw_commands_steer(sw_commands *commands, sw_session *session,
                            const sw_control_change *change, sw_error *error)
{
    sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
    command.source = session->player;
    command.body = change->body;
    command.tick = change->tick;
    command.as.controls = change->controls;
    SW_TRY(submit(commands, session, &command, NULL, error));
    SW_TRY(sw_streams_note_input(commands->streams, session, change, error));
    if (change->channels.given != 0) {
        command.kind = SW_COMMAND_CHANNELS;
        command.as.channels = sw_channel_change_values(&change->channels);
        SW_TRY(submit(commands, session, &command, NULL, error));
        sw_claims_note_change(&session->claims, change);
    }
    return session->role == SW_ROLE_ADMIN
               ? sw_commands_note_steered(commands, session, change->body, error)
               : SW_OK;
}

static void finish(sw_pending_command *pending)
{
    SW_ASSERT(pending->session->commands_waiting > 0);
    pending->session->commands_waiting--;
    pending->session = NULL;
}

/* NULL if nobody waits to hear of it. */
static sw_pending_command *find_pending(const sw_commands *commands, uint64_t ticket)
{
    sw_pending_command *pending =
        commands->pending.count == 0
            ? NULL
            : bsearch(&ticket, commands->pending.at, commands->pending.count, sizeof *pending,
                      sw_compare_keys);
    return pending && pending->session ? pending : NULL;
}

bool sw_commands_awaits(const sw_commands *commands, uint64_t ticket, bool *durable)
{
    const sw_pending_command *pending = find_pending(commands, ticket);
    *durable = pending && pending->durable;
    return pending != NULL;
}

typedef struct cancellation {
    sw_commands *commands;
    sw_player_id player;
    sw_body_id body;
} cancellation;

static bool refuse_if_cancelled(void *user, const sw_command *command, uint64_t ticket)
{
    const cancellation *which = user;
    if (command->source != which->player ||
        (which->body != 0 &&
         (command->body != which->body || !sw_command_type_of(command->kind)->steers))) {
        return false;
    }
    sw_pending_command *pending = find_pending(which->commands, ticket);
    if (pending) {
        sw_error error;
        sw_error_set(&error, SW_FORBIDDEN,
                     "player %" PRIu64 " lost the right to give this command before tick %" PRIu64,
                     which->player, command->tick);
        sw_session_refuse(pending->session, pending->request, &error);
        finish(pending);
    }
    return true;
}

void sw_commands_cancel(sw_commands *commands, sw_player_id player, sw_body_id body)
{
    sw_sim_cancel(commands->sim, refuse_if_cancelled, &(cancellation){commands, player, body});
    sw_streams_end_grant(commands->streams, player, body);
}

bool sw_commands_collect(sw_commands *commands)
{
    size_t count;
    const sw_result *results = sw_sim_results(commands->sim, &count);
    bool waiting = false;
    for (size_t i = 0; i < count && commands->pending.count > 0; i++) {
        sw_pending_command *pending = find_pending(commands, results[i].ticket);
        if (!pending) {
            continue;
        }
        if (results[i].error.status != SW_OK) {
            sw_session_refuse(pending->session, pending->request, &results[i].error);
            finish(pending);
            continue;
        }
        pending->done_tick = sw_sim_tick(commands->sim);
        pending->result = (sw_pb_Result){.tick = results[i].tick, .id = results[i].id};
        waiting |= pending->durable;
    }
    return waiting;
}

static void reply_if_due(const sw_commands *commands, sw_pending_command *pending)
{
    const bool safe = commands->durability->tick >= pending->done_tick;
    if (!safe && commands->durability->recording && (pending->durable || pending->timeline)) {
        return;
    }
    if (!safe && pending->durable) {
        sw_error error;
        sw_error_set(&error, SW_IO,
                     "the command was carried out at tick %" PRIu64
                     ", but is not durable: the recorder has failed",
                     pending->done_tick);
        sw_session_refuse(pending->session, pending->request, &error);
    } else {
        sw_session_send(pending->session, pending->request, sw_pb_ServerMessage_result_tag,
                        sw_pb_Result_fields, &pending->result);
    }
    finish(pending);
}

void sw_commands_reply(sw_commands *commands)
{
    size_t kept = 0;
    SW_LIST_EACH (sw_pending_command, pending, commands->pending) {
        if (pending->session && pending->done_tick != 0) {
            reply_if_due(commands, pending);
        }
        if (pending->session) {
            commands->pending.at[kept++] = *pending;
        }
    }
    commands->pending.count = kept;
}

void sw_commands_forget(sw_commands *commands, const sw_session *session)
{
    for (size_t i = 0; i < commands->pending.count && session->commands_waiting > 0; i++) {
        if (commands->pending.at[i].session == session) {
            finish(&commands->pending.at[i]);
        }
    }
}

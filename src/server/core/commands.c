/* Clients' commands on their way to the simulation, and their results on the way back. */
#include <inttypes.h>

#include "kernel/array.h"
#include "kernel/labels.h"
#include "net/command_codec.h"
#include "server/core/core.h"

#define MOST_WAITING 16384 /* of one client */
#define STEERING_AHEAD_SECONDS 2

static sw_status check_rights(const sw_server *server, const sw_session *session,
                              const sw_command *command, sw_error *error)
{
    if (command->kind != SW_COMMAND_CONTROLS && command->kind != SW_COMMAND_CHANNELS) {
        return sw_session_need_admin(session, "give commands other than controls", error);
    }
    SW_TRY(sw_grants_check_steering(server, session, command->body, error));
    if (session->role != SW_ROLE_ADMIN &&
        command->tick > sw_sim_tick(server->sim) + STEERING_AHEAD_SECONDS * server->tick_rate) {
        return sw_fail(error, SW_LIMIT, "a player's controls may be at most %d s ahead",
                       STEERING_AHEAD_SECONDS);
    }
    return SW_OK;
}

static sw_status check_durability(const sw_server *server, const sw_session *session,
                                  sw_error *error)
{
    SW_TRY(sw_session_need_admin(session, "ask for a durable command", error));
    if (!server->recording) {
        return sw_fail(error, SW_NOT_READY,
                       "the command cannot be made durable: the server is not recording, or its "
                       "recorder has failed");
    }
    return SW_OK;
}

static sw_status give(sw_server *server, const sw_session *session, sw_command *command,
                      uint64_t *ticket, sw_error *error)
{
    SW_TRY(check_rights(server, session, command, error));
    command->source = session->player;
    SW_TRY(sw_sim_command(server->sim, command, ticket, error));
    server->stats.commands++;
    return SW_OK;
}

sw_status sw_commands_request(sw_server *server, sw_session *session, const sw_message *message,
                              sw_error *error)
{
    sw_command command;
    SW_TRY(sw_command_decode(message->body.bytes, message->body.size, &command, error));
    sw_errand errand = {.session = session,
                        .request = message->id,
                        .durable = message->tag == sw_pb_ClientMessage_durable_command_tag,
                        .timeline = command.kind == SW_COMMAND_CHANGE_WATER};
    if (errand.durable) {
        SW_TRY(check_durability(server, session, error));
    }
    if (session->commands_waiting == MOST_WAITING) {
        return sw_fail(error, SW_LIMIT, "this client has the limit of %d commands waiting",
                       MOST_WAITING);
    }
    if (!SW_RESERVE(server->errands, server->errand_capacity, server->errand_count + 1)) {
        return sw_fail_memory(error);
    }
    SW_TRY(give(server, session, &command, &errand.ticket, error));
    server->errands[server->errand_count++] = errand;
    session->commands_waiting++;
    sw_server_log(server, SW_LOG_DEBUG, "client_command",
                  "player %" PRIu64 " gave %s, body %" PRIu64, session->player,
                  sw_label(sw_command_labels, command.kind), command.body);
    return SW_OK;
}

static bool is_under_way(const sw_server *server, sw_body_id id)
{
    static const sw_controls centred;
    sw_body body;
    return sw_sim_body(server->sim, id, &body, NULL) == SW_OK &&
           memcmp(&body.state.controls, &centred, sizeof centred) != 0;
}

/* The body's own place, or that of the oldest whose controls are centred, or of the oldest. */
static size_t place_for(const sw_server *server, const sw_session *session, sw_body_id body)
{
    for (size_t i = 0; i < SW_MAX_STEERED; i++) {
        if (session->helms[i] == body) {
            return i;
        }
    }
    for (size_t i = SW_MAX_STEERED; i-- > 0;) {
        if (!is_under_way(server, session->helms[i])) {
            return i;
        }
    }
    return SW_MAX_STEERED - 1;
}

/* An admin needs no grant, so its view steers the bodies that it has steered most lately. */
static sw_status take_helm(const sw_server *server, sw_session *session, sw_body_id body,
                           sw_error *error)
{
    const size_t at = place_for(server, session, body);
    const sw_body_id dropped = session->helms[at];
    memmove(&session->helms[1], session->helms, at * sizeof body);
    session->helms[0] = body;
    if (dropped != body && !sw_grants_allow_steering(server, session->player, dropped)) {
        SW_TRY(sw_view_steer(session->view, dropped, false, error));
    }
    return sw_view_steer(session->view, body, true, error);
}

sw_status sw_commands_steer(sw_server *server, sw_session *session, const sw_control_change *change,
                            sw_error *error)
{
    sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
    command.body = change->body;
    command.tick = change->tick;
    command.as.controls = change->controls;
    SW_TRY(give(server, session, &command, NULL, error));
    if (change->channels.given != 0) {
        command.kind = SW_COMMAND_CHANNELS;
        command.as.channels = sw_channel_change_values(&change->channels);
        SW_TRY(give(server, session, &command, NULL, error));
    }
    return session->role == SW_ROLE_ADMIN ? take_helm(server, session, change->body, error) : SW_OK;
}

static int compare_ticket(const void *ticket, const void *errand)
{
    const uint64_t a = *(const uint64_t *)ticket;
    const uint64_t b = ((const sw_errand *)errand)->ticket;
    return (a > b) - (a < b);
}

static void finish(sw_errand *errand)
{
    errand->session->commands_waiting--;
    errand->session = NULL;
}

bool sw_commands_collect(sw_server *server)
{
    size_t count;
    const sw_result *results = sw_sim_results(server->sim, &count);
    bool waiting = false;
    for (size_t i = 0; i < count && server->errand_count > 0; i++) {
        sw_errand *errand = bsearch(&results[i].ticket, server->errands, server->errand_count,
                                    sizeof *errand, compare_ticket);
        if (!errand || !errand->session) {
            continue;
        }
        if (results[i].error.status != SW_OK) {
            sw_session_refuse(server, errand->session, errand->request, &results[i].error);
            finish(errand);
            continue;
        }
        errand->done_tick = sw_sim_tick(server->sim);
        errand->result = (sw_pb_Result){.tick = results[i].tick, .id = results[i].id};
        waiting |= errand->durable;
    }
    return waiting;
}

static void reply_if_due(sw_server *server, sw_errand *errand)
{
    const bool safe = server->durable_tick >= errand->done_tick;
    if (!safe && server->recording && (errand->durable || errand->timeline)) {
        return;
    }
    if (!safe && errand->durable) {
        sw_error error;
        sw_error_set(&error, SW_IO,
                     "the command was carried out at tick %" PRIu64
                     ", but is not durable: the recorder has failed",
                     errand->done_tick);
        sw_session_refuse(server, errand->session, errand->request, &error);
    } else {
        sw_session_send(server, errand->session, errand->request, sw_pb_ServerMessage_result_tag,
                        sw_pb_Result_fields, &errand->result);
    }
    finish(errand);
}

void sw_commands_reply(sw_server *server)
{
    size_t kept = 0;
    for (size_t i = 0; i < server->errand_count; i++) {
        sw_errand *errand = &server->errands[i];
        if (errand->session && errand->done_tick != 0) {
            reply_if_due(server, errand);
        }
        if (errand->session) {
            server->errands[kept++] = *errand;
        }
    }
    server->errand_count = kept;
}

void sw_commands_forget(sw_server *server, const sw_session *session)
{
    for (size_t i = 0; i < server->errand_count && session->commands_waiting > 0; i++) {
        if (server->errands[i].session == session) {
            finish(&server->errands[i]);
        }
    }
}

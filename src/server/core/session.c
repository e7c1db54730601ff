#include <inttypes.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>

#include "kernel/labels.h"
#include "kernel/text.h"
#include "server/core/core.h"

void sw_server_log(const sw_server *server, sw_log_level level, const char *event,
                   const char *format, ...)
{
    if (!server->def.log) {
        return;
    }
    char text[sizeof(sw_error) + 128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sw_text_mend(text);
    server->def.log(server->def.user, level, event, text);
}

void sw_server_count_refusal(sw_server *server, const ENetAddress *from, sw_status status,
                             const char *why)
{
    const size_t reason = (size_t)status % SW_STATUS_LIMIT;
    server->stats.refusals[reason]++;
    if (server->now.ns >= server->next_log_ns[reason]) {
        server->next_log_ns[reason] = server->now.ns + SW_SECOND_NS;
        sw_server_log(server, SW_LOG_WARNING, "client_refused", "refused %s: %s: %s",
                      from ? sw_address_format(from).text : "a sender", sw_status_name(status),
                      why);
    }
}

void sw_session_open(sw_server *server, sw_link *link)
{
    sw_session *session = calloc(1, sizeof *session);
    if (!session) {
        sw_link_end(link, SW_NO_MEMORY);
        return;
    }
    session->link = link;
    session->index = server->session_count++;
    server->sessions[session->index] = session;
    link->user = session;
}

static void note_departure(sw_server *server, const sw_session *session, sw_status reason)
{
    const sw_link *link = session->link;
    if (!session->dismissed && !link->gone && reason != SW_OK && reason != SW_SHUTDOWN) {
        sw_server_count_refusal(server, &link->address, reason, sw_status_description(reason));
    }
    if (link->trusted) {
        server->stats.clients--;
        sw_server_log(server, SW_LOG_INFO, "client_left", "player %" PRIu64 " left%s%s",
                      session->player, reason == SW_OK ? "" : ": ",
                      reason == SW_OK ? "" : sw_status_name(reason));
    }
}

void sw_session_add_counts(const sw_session *session, sw_server_stats *stats)
{
    const sw_view_stats view =
        session->view ? sw_view_statistics(session->view) : (sw_view_stats){0};
    stats->prediction_mismatches += view.mismatches;
    stats->late_controls += view.late_controls;
    stats->events_unsent += view.events_dropped;
}

void sw_session_close(sw_server *server, sw_session *session, sw_status reason)
{
    note_departure(server, session, reason);
    sw_commands_forget(server, session);
    if (session->visit) {
        session->visit->session = NULL;
        session->visit->left_ns = server->now.ns;
    }
    if (session->view) {
        sw_session_add_counts(session, &server->stats);
        sw_view_destroy(session->view);
    }
    sw_session *last = server->sessions[--server->session_count];
    last->index = session->index;
    server->sessions[last->index] = last;
    session->link->user = NULL;
    free(session->feed.wanted);
    free(session->parts.bytes);
    sodium_memzero(&session->ticket, sizeof session->ticket);
    free(session);
}

void sw_session_send(sw_server *server, sw_session *session, uint64_t request, uint32_t tag,
                     const pb_msgdesc_t *fields, const void *body)
{
    /* The catalog goes with the welcome, which it must not overtake. */
    const bool content =
        tag == sw_pb_ServerMessage_block_tag || tag == sw_pb_ServerMessage_settled_tag;
    const sw_status status = sw_message_write(&server->message, request, tag, fields, body, NULL);
    if (status != SW_OK) {
        sw_link_end(session->link, status);
        return;
    }
    sw_link_send(session->link, content ? SW_CHANNEL_CONTENT : SW_CHANNEL_CONTROL,
                 (sw_span){server->message.bytes, server->message.size});
}

static void send_refusal(sw_server *server, sw_session *session, uint64_t request,
                         const sw_error *error, bool closing)
{
    sw_pb_Refusal refusal = {.status = error->status, .closing = closing};
    snprintf(refusal.name, sizeof refusal.name, "%s", sw_status_name(error->status));
    snprintf(refusal.message, sizeof refusal.message, "%s", error->message);
    sw_session_send(server, session, request, sw_pb_ServerMessage_refusal_tag, sw_pb_Refusal_fields,
                    &refusal);
}

void sw_session_refuse(sw_server *server, sw_session *session, uint64_t request,
                       const sw_error *error)
{
    sw_server_count_refusal(server, &session->link->address, error->status, error->message);
    if (request == 0) {
        if (server->now.ns < session->next_notice_ns) {
            return;
        }
        session->next_notice_ns = server->now.ns + SW_SECOND_NS;
    }
    send_refusal(server, session, request, error, false);
}

void sw_session_dismiss(sw_server *server, sw_session *session, const sw_error *error)
{
    sw_server_count_refusal(server, &session->link->address, error->status, error->message);
    send_refusal(server, session, 0, error, true);
    session->dismissed = true;
    sw_link_end(session->link, error->status);
}

sw_status sw_session_need_admin(const sw_session *session, const char *deed, sw_error *error)
{
    if (session->role != SW_ROLE_ADMIN) {
        return sw_fail(error, SW_FORBIDDEN, "only an admin may %s, and this client's role is %s",
                       deed, sw_role_labels[session->role]);
    }
    return SW_OK;
}

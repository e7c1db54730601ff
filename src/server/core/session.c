#include "server/core/session.h"

#include <sodium.h>
#include <stdio.h>

#include "kernel/assert.h"
#include "kernel/labels.h"
#include "sim/support/clock.h"

void sw_session_open(sw_sessions *sessions, sw_link *link)
{
    sw_session *session = calloc(1, sizeof *session);
    if (!session || !SW_LIST_PUSH(sessions->list, session)) {
        free(session);
        sw_link_end(link, SW_NO_MEMORY);
        return;
    }
    session->all = sessions;
    session->index = sessions->list.count - 1;
    session->link = link;
    link->user = session;
}

static void count_refusal(const sw_session *session, sw_status status, const char *why)
{
    sw_logger_count_refusal(session->all->logger, session->all->now.ns, &session->link->address,
                            status, why);
}

void sw_session_stop_sending(sw_session *session)
{
    sw_value_view_destroy(session->values);
    sw_view_destroy(session->view);
    session->values = NULL;
    session->view = NULL;
    session->ready = session->feed.subscribed = false;
    session->upload.stage = SW_UPLOAD_OFF;
}

void sw_session_close(sw_session *session, sw_status reason)
{
    sw_sessions *sessions = session->all;
    SW_ASSERT(sessions->list.at[session->index] == session);
    SW_ASSERT(!session->identity);
    if (!session->kicked && !session->link->ended_by_peer && reason != SW_OK &&
        reason != SW_SHUTDOWN) {
        count_refusal(session, reason, sw_status_description(reason));
    }
    sw_session_stop_sending(session);
    sw_session *last = sessions->list.at[--sessions->list.count];
    last->index = session->index;
    sessions->list.at[last->index] = last;
    session->link->user = NULL;
    free(session->sight);
    free(session->visitor.hello);
    free(session->upload.wanted);
    free(session->parts.bytes);
    free(session->early.queue.bytes);
    free(session->unanswered.at);
    sodium_memzero(&session->ticket, sizeof session->ticket);
    free(session);
}

void sw_sessions_free(sw_sessions *sessions)
{
    for (size_t i = sessions->list.count; i-- > 0;) {
        sw_session_close(sessions->list.at[i], SW_SHUTDOWN);
    }
    free(sessions->list.at);
    free(sessions->message.bytes);
    free(sessions->datagram.bytes);
    sw_journal_free(&sessions->journal);
}

void sw_session_send(sw_session *session, uint64_t request, uint32_t tag,
                     const pb_msgdesc_t *fields, const void *body)
{
    /* The catalog goes with the welcome, which it must not overtake. */
    const bool content =
        tag == sw_pb_ServerMessage_block_tag || tag == sw_pb_ServerMessage_settled_tag;
    const sw_status status =
        sw_message_write(&session->all->message, request, tag, fields, body, NULL);
    if (status != SW_OK) {
        sw_link_end(session->link, status);
        return;
    }
    sw_link_send(session->link, content ? SW_CHANNEL_CONTENT : SW_CHANNEL_CONTROL,
                 (sw_span){session->all->message.bytes, session->all->message.size});
}

static void send_refusal(sw_session *session, uint64_t request, const sw_error *error, bool closing)
{
    sw_pb_Refusal refusal = {.status = error->status, .closing = closing};
    snprintf(refusal.name, sizeof refusal.name, "%s", sw_status_name(error->status));
    snprintf(refusal.message, sizeof refusal.message, "%s", error->message);
    sw_session_send(session, request, sw_pb_ServerMessage_refusal_tag, sw_pb_Refusal_fields,
                    &refusal);
}

void sw_session_refuse(sw_session *session, uint64_t request, const sw_error *error)
{
    count_refusal(session, error->status, error->message);
    if (request == 0) {
        if (session->all->now.ns < session->next_notice_ns) {
            return;
        }
        session->next_notice_ns = session->all->now.ns + SW_SECOND_NS;
    }
    send_refusal(session, request, error, false);
}

void sw_session_kick(sw_session *session, const sw_error *error)
{
    count_refusal(session, error->status, error->message);
    send_refusal(session, 0, error, true);
    session->kicked = true;
    sw_link_end(session->link, error->status);
}

sw_status sw_session_need_admin(const sw_session *session, const char *action, sw_error *error)
{
    if (session->role != SW_ROLE_ADMIN) {
        return sw_fail(error, SW_FORBIDDEN, "only an admin may %s, and this client's role is %s",
                       action, sw_role_labels[session->role]);
    }
    return SW_OK;
}

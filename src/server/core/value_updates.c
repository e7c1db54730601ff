#include "server/core/value_updates.h"

#include "kernel/error.h"
#include "net/value_codec.h"
#include "sim/access.h"

typedef struct pass {
    sw_sessions *sessions;
    uint64_t tick;
} pass;

sw_status sw_value_updates_follow(sw_session *session, sw_span body, sw_error *error)
{
    sw_value value;
    SW_TRY(sw_value_decode(body, &value, error));
    if (session->wants_values != sw_pb_Hello_Values_NO_VALUES || session->wants_content) {
        return sw_fail(error, SW_MALFORMED,
                       "follow_holder comes once, from a client that follows nothing else");
    }
    if ((unsigned)value.holder > SW_HOLDER_PLAYER || value.id > SW_MAX_ID) {
        return sw_fail(error, SW_MALFORMED, "follow_holder names no holder");
    }
    session->wants_values = sw_pb_Hello_Values_IN_VIEW;
    session->wants_one_holder = true;
    session->visitor.withheld = session->visitor.connection != 0;
    session->visitor.wanted_tick = 0;
    session->holder = sw_holder_key_of(value.holder, value.id);
    return SW_OK;
}

static void start_if_due(const sw_audiences *audiences, const sw_sim *sim, sw_session *session)
{
    if (session->values || session->wants_values == sw_pb_Hello_Values_NO_VALUES ||
        !sw_session_is_welcomed(session) || (session->wants_content && !session->ready) ||
        session->visitor.withheld || session->visitor.stage != SW_VISITOR_HERE) {
        return;
    }
    const sw_value_view_def def = {.audiences = audiences,
                                   .bodies = session->view,
                                   .sight = session->sight,
                                   .every_body =
                                       session->role == SW_ROLE_ADMIN &&
                                       session->wants_values == sw_pb_Hello_Values_ALL_VALUES,
                                   .only = session->wants_one_holder ? &session->holder : NULL,
                                   .player = session->player,
                                   .role = session->role,
                                   .tick_rate = sw_world_tick_rate(sw_sim_world(sim))};
    session->values = sw_value_view_create(&def);
    if (!session->values) {
        sw_link_end(session->link, SW_NO_MEMORY);
    }
}

static void write_values(void *user, size_t index)
{
    const pass *now = user;
    const sw_session *session = now->sessions->list.at[index];
    if (session->values && !session->link->ending) {
        sw_value_view_write(session->values, now->tick, session->control_queued);
    }
}

static void send_values(sw_session *session, bool judged)
{
    sw_writer *packet = &session->all->message;
    sw_span body;
    if (!judged || !sw_value_view_message(session->values, &body) ||
        (body.size > 0 &&
         sw_message_wrap(packet, 0, sw_pb_ServerMessage_values_tag, body, NULL) != SW_OK)) {
        sw_link_end(session->link, SW_NO_MEMORY);
    } else if (body.size > 0) {
        sw_link_send(session->link, SW_CHANNEL_CONTROL, (sw_span){packet->bytes, packet->size});
        if (sw_value_view_is_urgent(session->values)) {
            sw_link_hurry(session->link);
        }
    }
}

void sw_value_updates_send(sw_audiences *audiences, sw_sim *sim, sw_sessions *sessions)
{
    bool any = false;
    for (size_t i = 0; i < sessions->list.count; i++) {
        sw_session *session = sessions->list.at[i];
        start_if_due(audiences, sim, session);
        if (session->values && !session->link->ending) {
            session->control_queued = sw_link_state(session->link).queued[SW_CHANNEL_CONTROL];
            any = true;
        }
    }
    const bool judged = any && sw_audiences_update(audiences);
    if (judged) {
        sw_sim_parallel(sim, sessions->list.count, write_values,
                        &(pass){sessions, sw_sim_tick(sim)});
    }
    for (size_t i = 0; any && i < sessions->list.count; i++) {
        if (sessions->list.at[i]->values && !sessions->list.at[i]->link->ending) {
            send_values(sessions->list.at[i], judged);
        }
    }
}

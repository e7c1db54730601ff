#include "server/core/value_updates.h"

#include "kernel/error.h"
#include "net/value_codec.h"
#include "sim/access.h"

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

static bool is_due_to_start(const sw_session *session)
{
    return !session->values && session->wants_values != sw_pb_Hello_Values_NO_VALUES &&
           sw_session_is_welcomed(session) && (!session->wants_content || session->ready) &&
           !session->visitor.withheld && session->visitor.stage == SW_VISITOR_HERE;
}

static sw_value_view *create_view(const sw_audiences *audiences, const sw_sim *sim,
                                  const sw_session *session)
{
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
    return sw_value_view_create(&def);
}

void sw_value_updates_write(const sw_audiences *audiences, const sw_sim *sim, sw_session *session)
{
    const bool starts = is_due_to_start(session);
    if (starts) {
        session->values = create_view(audiences, sim, session);
    }
    if (!session->values || session->link->ending) {
        session->has_values_to_send = starts && !session->values; /* which fails */
        return;
    }
    session->has_values_to_send = sw_value_view_look(session->values, sw_sim_tick(sim));
    if (session->has_values_to_send) {
        sw_value_view_write(session->values,
                            sw_link_state(session->link).queued[SW_CHANNEL_CONTROL]);
    }
}

void sw_value_updates_send(sw_session *session)
{
    sw_writer *packet = &session->all->message;
    sw_span body;
    if (!session->values || !sw_value_view_message(session->values, &body) ||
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

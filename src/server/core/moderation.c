#include "server/core/moderation.h"

#include <inttypes.h>

#include "server/cluster/node.h"
#include "sim/share/anywhere.h"

#define MIRROR_SECONDS 2 /* within which a body that exists comes from its holder */

static sw_status prepare(sw_moderation *moderation, sw_player_id player, sw_error *error)
{
    if (player == 0 || player > SW_MAX_ID) {
        return sw_fail(error, SW_INVALID, "a player's ID runs from 1 to below 2^53");
    }
    return SW_LIST_ROOM(moderation->pending, 1) ? SW_OK : sw_fail_memory(error);
}

static void send_result(const sw_pending_change *change)
{
    sw_session_send(change->session, change->request, sw_pb_ServerMessage_result_tag,
                    sw_pb_Result_fields, &(sw_pb_Result){.tick = change->tick});
}

static void acknowledge(sw_moderation *moderation, sw_session *session, uint64_t request,
                        sw_body_id body)
{
    const sw_sim *sim = moderation->commands->sim;
    const sw_pending_change change = {session, request, sw_sim_tick(sim) + 1,
                                      sw_sim_has_body(sim, body) ? 0 : body};
    if (moderation->commands->durability->has_recorder || moderation->node) {
        moderation->pending.at[moderation->pending.count++] = change;
    } else {
        send_result(&change);
    }
}

void sw_moderation_acknowledge(sw_moderation *moderation, sw_session *session, uint64_t request)
{
    acknowledge(moderation, session, request, 0);
}

sw_status sw_moderation_set_grant(sw_moderation *moderation, sw_player_id admin,
                                  const sw_pb_Grant *grant, sw_error *error)
{
    SW_TRY(prepare(moderation, grant->player, error));
    const uint32_t allowed = (grant->steer ? SW_MAY_STEER : 0U) | (grant->see ? SW_MAY_SEE : 0U);
    SW_TRY(sw_grants_set(moderation->admission->grants, admin, grant->player, grant->body, allowed,
                         error));
    if (!grant->steer) {
        sw_commands_cancel(moderation->commands, grant->player, grant->body);
    }
    return SW_OK;
}

sw_status sw_moderation_grant(sw_moderation *moderation, sw_session *session,
                              const sw_message *message, sw_error *error)
{
    SW_TRY(sw_session_need_admin(session, "grant bodies", error));
    sw_pb_Grant request = sw_pb_Grant_init_zero;
    SW_TRY(sw_message_decode(message->body, sw_pb_Grant_fields, &request, error));
    SW_TRY(sw_moderation_set_grant(moderation, session->player, &request, error));
    acknowledge(moderation, session, message->id, request.body);
    return SW_OK;
}

sw_status sw_moderation_set_sight(sw_moderation *moderation, sw_player_id admin,
                                  const sw_pb_Sight *sight, sw_error *error)
{
    SW_TRY(prepare(moderation, sight->player, error));
    return sw_sights_set(moderation->sights, admin, sight, error);
}

sw_status sw_moderation_hide(sw_moderation *moderation, sw_player_id admin, const sw_pb_Hide *hide,
                             sw_error *error)
{
    SW_TRY(prepare(moderation, hide->player, error));
    return sw_sights_hide(moderation->sights, admin, hide, error);
}

sw_status sw_moderation_sight(sw_moderation *moderation, sw_session *session,
                              const sw_message *message, sw_error *error)
{
    SW_TRY(sw_session_need_admin(session, "change what a player sees", error));
    sw_pb_Hide hide = sw_pb_Hide_init_zero;
    if (message->tag == sw_pb_ClientMessage_hide_tag) {
        SW_TRY(sw_message_decode(message->body, sw_pb_Hide_fields, &hide, error));
        SW_TRY(sw_moderation_hide(moderation, session->player, &hide, error));
    } else {
        sw_pb_Sight sight = sw_pb_Sight_init_zero;
        SW_TRY(sw_message_decode(message->body, sw_pb_Sight_fields, &sight, error));
        SW_TRY(sw_moderation_set_sight(moderation, session->player, &sight, error));
    }
    acknowledge(moderation, session, message->id, hide.body);
    return SW_OK;
}

static bool is_known(const sw_rights *rights, sw_player_id player)
{
    const sw_used_token *token = rights->tokens;
    while (token && token->player != player) {
        token = token->hh.next;
    }
    return token || sw_rights_holder(rights, player);
}

sw_status sw_moderation_remove(sw_moderation *moderation, sw_player_id admin, sw_player_id player,
                               sw_error *error)
{
    sw_admission *admission = moderation->admission;
    SW_TRY(prepare(moderation, player, error));
    if (player == admin) {
        return sw_fail(error, SW_INVALID,
                       "this client is player %" PRIu64 ", and cannot kick itself", player);
    }
    if (!is_known(admission->rights, player)) {
        return sw_fail(error, SW_NOT_FOUND,
                       "player %" PRIu64 " has no connection, token or grant on this server",
                       player);
    }
    const sw_rights_entry entry = {.kind = SW_RIGHTS_KICKED, .player = player, .admin = admin};
    SW_TRY(sw_rights_change(admission->rights, &entry, sw_sim_tick(admission->sim), error));
    sw_moderation_expel(moderation, player);
    return SW_OK;
}

void sw_moderation_expel(sw_moderation *moderation, sw_player_id player)
{
    sw_admission *admission = moderation->admission;
    const sw_sessions *sessions = admission->grants->sessions;
    sw_commands_cancel(moderation->commands, player, 0);
    sw_error why;
    sw_error_set(&why, SW_KICKED, "an admin has removed player %" PRIu64, player);
    for (size_t i = 0; i < sessions->list.count; i++) {
        sw_session *each = sessions->list.at[i];
        if (each->identity && each->player == player) {
            sw_admission_leave(admission, each, SW_KICKED);
            sw_session_kick(each, &why);
        }
    }
}

sw_status sw_moderation_kick(sw_moderation *moderation, sw_session *session,
                             const sw_message *message, sw_error *error)
{
    SW_TRY(sw_session_need_admin(session, "kick a player", error));
    sw_pb_Kick request = sw_pb_Kick_init_zero;
    SW_TRY(sw_message_decode(message->body, sw_pb_Kick_fields, &request, error));
    SW_TRY(sw_moderation_remove(moderation, session->player, request.player, error));
    sw_moderation_acknowledge(moderation, session, message->id);
    return SW_OK;
}

/* A change is made for a body that may be on another node. Its mirror shows that there is one; if
 * its holder is down, nothing can. Fails with SW_NOT_READY until it is known. */
static sw_status confirm_body(const sw_moderation *moderation, sw_pending_change *change,
                              sw_error *error)
{
    const sw_sim *sim = moderation->commands->sim;
    if (change->body == 0 || sw_sim_has_body(sim, change->body) ||
        !sw_node_holder(moderation->node, sw_sim_holder(sim, change->body))) {
        change->body = 0;
        return SW_OK;
    }
    sw_node_want_body(moderation->node, change->body);
    sw_body body;
    return sw_is_within(sim, change->tick, MIRROR_SECONDS)
               ? SW_NOT_READY
               : sw_sim_body(sim, change->body, &body, error);
}

bool sw_moderation_reply(sw_moderation *moderation)
{
    size_t kept = 0;
    SW_LIST_EACH (sw_pending_change, change, moderation->pending) {
        const sw_durability *durability = moderation->commands->durability;
        if (!change->session) {
            continue;
        }
        sw_error error;
        const sw_status status = confirm_body(moderation, change, &error);
        if (status != SW_OK && status != SW_NOT_READY) {
            sw_session_refuse(change->session, change->request, &error);
        } else if (status == SW_OK && durability->tick >= change->tick) {
            send_result(change);
        } else if (status != SW_OK || durability->recording) {
            moderation->pending.at[kept++] = *change;
        } else {
            sw_error_set(&error, SW_IO,
                         "the change is in force, but is not durable: the recorder has failed");
            sw_session_refuse(change->session, change->request, &error);
        }
    }
    moderation->pending.count = kept;
    return kept > 0 &&
           moderation->pending.at[kept - 1].tick == sw_sim_tick(moderation->commands->sim);
}

void sw_moderation_forget(sw_moderation *moderation, const sw_session *session)
{
    SW_LIST_EACH (sw_pending_change, change, moderation->pending) {
        change->session = change->session == session ? NULL : change->session;
    }
}

void sw_moderation_free(sw_moderation *moderation)
{
    sw_moderation_reply(moderation);
    free(moderation->pending.at);
}

#include "server/core/moderation.h"

#include <inttypes.h>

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

void sw_moderation_acknowledge(sw_moderation *moderation, sw_session *session, uint64_t request)
{
    const sw_pending_change change = {session, request, sw_sim_tick(moderation->commands->sim) + 1};
    if (moderation->commands->durability->has_recorder) {
        moderation->pending.at[moderation->pending.count++] = change;
    } else {
        send_result(&change);
    }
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
    sw_moderation_acknowledge(moderation, session, message->id);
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
    if (message->tag == sw_pb_ClientMessage_hide_tag) {
        sw_pb_Hide hide = sw_pb_Hide_init_zero;
        SW_TRY(sw_message_decode(message->body, sw_pb_Hide_fields, &hide, error));
        SW_TRY(sw_moderation_hide(moderation, session->player, &hide, error));
    } else {
        sw_pb_Sight sight = sw_pb_Sight_init_zero;
        SW_TRY(sw_message_decode(message->body, sw_pb_Sight_fields, &sight, error));
        SW_TRY(sw_moderation_set_sight(moderation, session->player, &sight, error));
    }
    sw_moderation_acknowledge(moderation, session, message->id);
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
    const sw_sessions *sessions = admission->grants->sessions;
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
    return SW_OK;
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

bool sw_moderation_reply(sw_moderation *moderation)
{
    size_t kept = 0;
    SW_LIST_EACH (const sw_pending_change, change, moderation->pending) {
        const sw_durability *durability = moderation->commands->durability;
        if (!change->session) {
            continue;
        }
        if (durability->tick >= change->tick) {
            send_result(change);
        } else if (durability->recording) {
            moderation->pending.at[kept++] = *change;
        } else {
            sw_error error;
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

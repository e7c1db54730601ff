#include "server/core/grants.h"

#include <inttypes.h>

#include "sim/share/anywhere.h"

#define GUEST_SECONDS 3600 /* away, after which a guest will not come back under its ID */

static bool exists(const sw_grants *grants, sw_body_id id)
{
    return sw_sim_may_have_body(grants->sim, id);
}

/* True if one of them allowed anything. */
static bool drop_empty_grants(const sw_grants *grants, sw_holder *holder)
{
    size_t kept = 0;
    bool lost = false;
    SW_LIST_EACH (const sw_grant, each, holder->grants) {
        if ((each->allowed || each->denied) && (each->missed || exists(grants, each->body))) {
            holder->grants.at[kept++] = *each;
        } else {
            lost |= each->allowed != 0;
        }
    }
    holder->grants.count = kept;
    return lost;
}

static sw_status check_room(const sw_grants *grants, uint64_t id, sw_body_id body, sw_error *error)
{
    const sw_holder *holder = sw_rights_holder(grants->rights, id);
    size_t others = 0;
    for (size_t i = 0; holder && i < holder->grants.count; i++) {
        const sw_grant each = holder->grants.at[i];
        others += each.allowed && each.body != body && exists(grants, each.body);
    }
    if (others >= SW_MAX_GRANTS) {
        return sw_fail(error, SW_LIMIT, "player %" PRIu64 " has the limit of %d bodies", id,
                       SW_MAX_GRANTS);
    }
    return SW_OK;
}

static sw_status change(sw_grants *grants, sw_player_id admin, uint64_t holder, sw_grant grant,
                        uint32_t flags, sw_error *error)
{
    if (grant.allowed) {
        SW_TRY(check_room(grants, holder, grant.body, error));
    }
    const sw_rights_entry entry = {.kind = SW_RIGHTS_GRANTED,
                                   .holder = holder,
                                   .admin = admin,
                                   .flags = flags,
                                   .body = grant.body,
                                   .allowed = grant.allowed,
                                   .denied = grant.denied};
    return sw_rights_change(grants->rights, &entry, sw_sim_tick(grants->sim), error);
}

static void apply_to_view(const sw_session *session, sw_grant given)
{
    if (session->view) {
        /* A view has room for every grant, and a body that has just gone does not matter. */
        sw_view_steer(session->view, given.body,
                      given.allowed & SW_MAY_STEER && session->role != SW_ROLE_OBSERVER, NULL);
        sw_view_show(session->view, given.body, given.allowed & SW_MAY_SEE, NULL);
    }
}

static void send_rights(const sw_grants *grants, sw_session *session, const sw_holder *holder)
{
    sw_body_id steers[SW_MAX_GRANTS] = {0};
    sw_body_id sees[SW_MAX_GRANTS] = {0};
    sw_packed steer_column = sw_packed_of(steers, sizeof *steers, 0);
    sw_packed see_column = sw_packed_of(sees, sizeof *sees, 0);
    size_t listed = 0; /* a recording's grants are outside input, and may be past the limit */
    SW_LIST_EACH (const sw_grant, each, holder->grants) {
        if (!each->allowed || !exists(grants, each->body) || listed++ >= SW_MAX_GRANTS) {
            continue;
        }
        if (each->allowed & SW_MAY_STEER && session->role != SW_ROLE_OBSERVER) {
            steers[steer_column.most++] = each->body;
        }
        if (each->allowed & SW_MAY_SEE) {
            sees[see_column.most++] = each->body;
        }
        apply_to_view(session, *each);
    }
    const sw_pb_Rights rights = {sw_packed_encoder(&steer_column), sw_packed_encoder(&see_column)};
    sw_session_send(session, 0, sw_pb_ServerMessage_rights_tag, sw_pb_Rights_fields, &rights);
}

void sw_grants_announce(sw_grants *grants, sw_session *session)
{
    const sw_holder *holder = sw_rights_holder(grants->rights, session->player);
    if (holder && holder->grants.count > 0) {
        send_rights(grants, session, holder);
    }
}

/* `changed` may be NULL. */
static void announce_to_player(const sw_grants *grants, const sw_holder *holder,
                               const sw_grant *changed)
{
    for (size_t i = 0; i < grants->sessions->list.count; i++) {
        sw_session *session = grants->sessions->list.at[i];
        if (!sw_session_is_welcomed(session) || session->player != holder->id) {
            continue;
        }
        if (changed) {
            apply_to_view(session, *changed);
        }
        send_rights(grants, session, holder);
    }
}

/* A guest could come back as another with the same reusable token, so that loses the body too. */
static sw_status deny_to_token(sw_grants *grants, sw_player_id admin, sw_player_id player,
                               sw_body_id body, uint8_t lost, sw_error *error)
{
    const sw_holder *holder = sw_rights_holder(grants->rights, player);
    const sw_used_token *token = holder ? sw_rights_token(grants->rights, holder->token) : NULL;
    if (!lost || !token || token->player != 0) {
        return SW_OK;
    }
    sw_grant grant = sw_rights_grant(grants->rights, token->token, body);
    grant.denied |= lost;
    return change(grants, admin, token->token, grant, SW_IS_FROM_TOKEN, error);
}

sw_status sw_grants_set(sw_grants *grants, sw_player_id admin, sw_player_id player, sw_body_id body,
                        uint32_t allowed, sw_error *error)
{
    SW_TRY(sw_sim_need_body_anywhere(grants->sim, body, error));
    const sw_grant grant = {body, (uint8_t)allowed, (uint8_t)(SW_MAY_ALL & ~allowed), false};
    const uint8_t lost = sw_rights_grant(grants->rights, player, body).allowed & grant.denied;
    SW_TRY(deny_to_token(grants, admin, player, body, lost, error));
    SW_TRY(change(grants, admin, player, grant, 0, error));
    sw_grants_announce_change(grants, player, body);
    return SW_OK;
}

void sw_grants_announce_change(sw_grants *grants, uint64_t holder, sw_body_id body)
{
    const sw_grant grant = sw_rights_grant(grants->rights, holder, body);
    announce_to_player(grants, sw_rights_holder(grants->rights, holder), &grant);
}

static sw_status add_from_token(sw_grants *grants, const sw_session *session, sw_body_id body,
                                uint8_t right, sw_error *error)
{
    if (body == 0) {
        return SW_OK;
    }
    SW_TRY(sw_sim_need_body_anywhere(grants->sim, body, error));
    sw_grant grant = sw_rights_grant(grants->rights, session->player, body);
    const sw_grant shared = sw_rights_grant(grants->rights, session->identity->token, body);
    if ((grant.denied | shared.denied) & right) {
        return sw_fail(error, SW_FORBIDDEN, "body %" PRIu64 " was revoked", body);
    }
    if (grant.allowed & right) {
        return SW_OK;
    }
    grant.allowed |= right;
    return change(grants, 0, session->player, grant, SW_IS_FROM_TOKEN, error);
}

void sw_grants_add_from_token(sw_grants *grants, const sw_session *session)
{
    const sw_token_def *def = &session->ticket.def;
    for (size_t i = 0; i < 2 * (size_t)SW_TOKEN_BODIES; i++) {
        const bool steer = i % 2 == 0;
        sw_error error;
        if (add_from_token(grants, session, (steer ? def->steers : def->sees)[i / 2],
                           steer ? SW_MAY_STEER : SW_MAY_SEE, &error) != SW_OK) {
            sw_logger_write(grants->sessions->logger, SW_LOG_WARNING, "token_warning",
                            "the token of player %" PRIu64 ": %s", session->player, error.message);
        }
    }
}

bool sw_grants_allow_steering(const sw_grants *grants, sw_player_id player, sw_body_id body)
{
    return sw_rights_grant(grants->rights, player, body).allowed & SW_MAY_STEER;
}

sw_status sw_grants_check_steering(const sw_grants *grants, const sw_session *session,
                                   sw_body_id body, sw_error *error)
{
    if (session->role == SW_ROLE_OBSERVER) {
        return sw_fail(error, SW_FORBIDDEN, "an observer may not steer");
    }
    if (session->role == SW_ROLE_PLAYER &&
        !sw_grants_allow_steering(grants, session->player, body)) {
        return sw_fail(error, SW_FORBIDDEN,
                       "player %" PRIu64 " was not given body %" PRIu64 " to steer",
                       session->player, body);
    }
    return SW_OK;
}

static bool still_matters(const sw_grants *grants, const sw_holder *holder)
{
    if (holder->id & SW_TOKEN_BIT) {
        return holder->grants.count > 0 && sw_rights_token(grants->rights, holder->id);
    }
    if (holder->grants.count == 0 && holder->hidden.count == 0 && !sw_holder_has_sight(holder)) {
        return sw_is_within(grants->sim, holder->seen_tick, SW_GRACE_SECONDS);
    }
    return !(holder->flags & SW_IS_GUEST) ||
           sw_is_within(grants->sim, holder->seen_tick, GUEST_SECONDS);
}

/* Only the node that holds a body's slot knows that it is gone, and tells the rest by a change. It
 * waits for a second look, since a standby would bring back a body whose removal was not stored. */
static void withdraw_from_cluster(sw_grants *grants, sw_holder *holder)
{
    SW_LIST_EACH (sw_grant, each, holder->grants) {
        const bool gone = (each->allowed || each->denied) && !exists(grants, each->body);
        if (!gone || !each->missed) {
            each->missed = gone;
        } else if (change(grants, 0, holder->id, (sw_grant){.body = each->body}, 0, NULL) ==
                   SW_OK) {
            sw_grants_announce_change(grants, holder->id, each->body);
        }
    }
}

void sw_grants_note_present(sw_grants *grants, sw_player_id player)
{
    sw_holder *holder = sw_rights_holder(grants->rights, player);
    if (holder) {
        holder->seen_tick = sw_sim_tick(grants->sim);
    }
}

void sw_grants_prune(sw_grants *grants)
{
    for (size_t i = 0; i < grants->sessions->list.count; i++) {
        sw_grants_note_present(grants, grants->sessions->list.at[i]->player);
    }
    for (sw_holder *holder = grants->rights->holders, *next; holder; holder = next) {
        next = holder->hh.next;
        if (sw_sim_is_shared(grants->sim)) {
            withdraw_from_cluster(grants, holder);
        }
        if (drop_empty_grants(grants, holder)) {
            announce_to_player(grants, holder, NULL);
        }
        if (!still_matters(grants, holder)) {
            sw_rights_forget_holder(grants->rights, holder);
        }
    }
}

#include "server/core/grants.h"

#include <inttypes.h>

#include "sim/access.h"

typedef struct grant {
    sw_body_id body;
    bool steer, see;
} grant;

typedef struct sw_player_grants {
    sw_player_id player;
    SW_LIST_OF(grant) list;
    uint64_t seen_ns; /* when the player was last connected, or given a grant */
    UT_hash_handle hh;
} sw_player_grants;

static sw_player_grants *find_player(const sw_grants *grants, sw_player_id player)
{
    sw_player_grants *found;
    HASH_FIND(hh, grants->players, &player, sizeof player, found);
    return found;
}

static grant *find_grant(const sw_player_grants *owner, sw_body_id body)
{
    for (size_t i = 0; owner && i < owner->list.count; i++) {
        if (owner->list.at[i].body == body) {
            return &owner->list.at[i];
        }
    }
    return NULL;
}

static bool exists(const sw_grants *grants, sw_body_id id)
{
    const sw_body_table table = sw_sim_table(grants->sim);
    return id != 0 && SW_SLOT_OF(id) < table.slot_count && table.slots[SW_SLOT_OF(id)].id == id;
}

static void drop_empty_grants(const sw_grants *grants, sw_player_grants *owner)
{
    size_t kept = 0;
    for (size_t i = 0; i < owner->list.count; i++) {
        const grant each = owner->list.at[i];
        if ((each.steer || each.see) && exists(grants, each.body)) {
            owner->list.at[kept++] = each;
        }
    }
    owner->list.count = kept;
}

/* The player's grant of that body, which starts empty. */
static sw_status find_or_add(sw_grants *grants, sw_player_id player, sw_body_id body, grant **out,
                             sw_error *error)
{
    sw_player_grants *owner = find_player(grants, player);
    if (!owner) {
        owner = calloc(1, sizeof *owner);
        if (!owner) {
            return sw_fail_memory(error);
        }
        owner->player = player;
        HASH_ADD(hh, grants->players, player, sizeof player, owner);
    }
    owner->seen_ns = grants->sessions->now.ns;
    drop_empty_grants(grants, owner);
    *out = find_grant(owner, body);
    if (*out) {
        return SW_OK;
    }
    if (owner->list.count == SW_MAX_GRANTS) {
        return sw_fail(error, SW_LIMIT, "player %" PRIu64 " has the limit of %d bodies", player,
                       SW_MAX_GRANTS);
    }
    if (!SW_LIST_PUSH(owner->list, (grant){.body = body})) {
        return sw_fail_memory(error);
    }
    *out = &owner->list.at[owner->list.count - 1];
    return SW_OK;
}

static void apply_to_view(const sw_session *session, grant given)
{
    if (session->view) {
        /* A view has room for every grant, and a body that has just gone does not matter. */
        sw_view_steer(session->view, given.body, given.steer && session->role != SW_ROLE_OBSERVER,
                      NULL);
        sw_view_show(session->view, given.body, given.see, NULL);
    }
}

static void send_rights(sw_session *session, const sw_player_grants *owner)
{
    sw_body_id steers[SW_MAX_GRANTS] = {0};
    sw_body_id sees[SW_MAX_GRANTS] = {0};
    sw_packed steer_column = sw_packed_of(steers, sizeof *steers, 0);
    sw_packed see_column = sw_packed_of(sees, sizeof *sees, 0);
    for (size_t i = 0; i < owner->list.count; i++) {
        const grant each = owner->list.at[i];
        if (each.steer && session->role != SW_ROLE_OBSERVER) {
            steers[steer_column.most++] = each.body;
        }
        if (each.see) {
            sees[see_column.most++] = each.body;
        }
        apply_to_view(session, each);
    }
    const sw_pb_Rights rights = {sw_packed_encoder(&steer_column), sw_packed_encoder(&see_column)};
    sw_session_send(session, 0, sw_pb_ServerMessage_rights_tag, sw_pb_Rights_fields, &rights);
}

void sw_grants_announce(sw_grants *grants, sw_session *session)
{
    sw_player_grants *owner = find_player(grants, session->player);
    if (owner) {
        drop_empty_grants(grants, owner);
        send_rights(session, owner);
    }
}

static void announce_to_player(const sw_grants *grants, const sw_player_grants *owner)
{
    for (size_t i = 0; i < grants->sessions->list.count; i++) {
        sw_session *session = grants->sessions->list.at[i];
        if (session->link->trusted && session->player == owner->player) {
            send_rights(session, owner);
        }
    }
}

sw_status sw_grants_request(sw_grants *grants, sw_session *session, const sw_message *message,
                            sw_error *error)
{
    SW_TRY(sw_session_need_admin(session, "grant bodies", error));
    sw_pb_Grant request = sw_pb_Grant_init_zero;
    SW_TRY(sw_message_decode(message->body, sw_pb_Grant_fields, &request, error));
    if (request.player == 0 || request.player > SW_MAX_ID) {
        return sw_fail(error, SW_INVALID, "a player's ID runs from 1 to below 2^53");
    }
    sw_body body;
    SW_TRY(sw_sim_body(grants->sim, request.body, &body, error));
    grant *given;
    SW_TRY(find_or_add(grants, request.player, request.body, &given, error));
    given->steer = request.steer;
    given->see = request.see;
    announce_to_player(grants, find_player(grants, request.player));
    const sw_pb_Result result = {.tick = sw_sim_tick(grants->sim)};
    sw_session_send(session, message->id, sw_pb_ServerMessage_result_tag, sw_pb_Result_fields,
                    &result);
    return SW_OK;
}

static void add_from_token(sw_grants *grants, sw_player_id player, sw_body_id body, bool steer)
{
    if (body == 0) {
        return;
    }
    sw_body found;
    grant *given;
    sw_error error;
    if (sw_sim_body(grants->sim, body, &found, &error) != SW_OK ||
        find_or_add(grants, player, body, &given, &error) != SW_OK) {
        sw_logger_write(grants->sessions->logger, SW_LOG_WARNING, "token_warning",
                        "the token of player %" PRIu64 ": %s", player, error.message);
        return;
    }
    given->steer |= steer;
    given->see |= !steer;
}

void sw_grants_add_from_token(sw_grants *grants, const sw_session *session)
{
    for (size_t i = 0; i < SW_TOKEN_BODIES; i++) {
        add_from_token(grants, session->player, session->ticket.def.steers[i], true);
        add_from_token(grants, session->player, session->ticket.def.sees[i], false);
    }
}

bool sw_grants_allow_steering(const sw_grants *grants, sw_player_id player, sw_body_id body)
{
    const grant *given = find_grant(find_player(grants, player), body);
    return given && given->steer;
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

static void remove_player(sw_grants *grants, sw_player_grants *owner)
{
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it supposes a head with a predecessor */
    HASH_DEL(grants->players, owner);
    free(owner->list.at);
    free(owner);
}

void sw_grants_prune(sw_grants *grants, const sw_identities *identities)
{
    for (size_t i = 0; grants->players && i < grants->sessions->list.count; i++) {
        sw_player_grants *owner = find_player(grants, grants->sessions->list.at[i]->player);
        if (owner) {
            owner->seen_ns = grants->sessions->now.ns;
        }
    }
    for (sw_player_grants *owner = grants->players, *next; owner && grants->players; owner = next) {
        next = owner->hh.next;
        const size_t before = owner->list.count;
        drop_empty_grants(grants, owner);
        if (owner->list.count != before) {
            announce_to_player(grants, owner);
        }
        /* A guest that has been away for an hour will not come back under that ID. */
        const bool forgotten = sw_identities_is_guest(identities, owner->player) &&
                               grants->sessions->now.ns - owner->seen_ns > 60 * SW_GRACE_NS;
        if (owner->list.count == 0 || forgotten) {
            remove_player(grants, owner);
        }
    }
}

void sw_grants_free(sw_grants *grants)
{
    for (sw_player_grants *owner = grants->players, *next; owner && grants->players; owner = next) {
        next = owner->hh.next;
        remove_player(grants, owner);
    }
}

/* What the game hears of players, and reloads of its rules. A player's joins, messages and leaves
 * are told on the node that holds its boat, since only there can the rules be sure to see that. */
#include "kernel/text.h"
#include "server/routing/state.h"
#include "sim/share/anywhere.h"

/* A body that is known to be there comes before one that may be, and then one that is held here. */
static int standing_as_boat(const sw_routing *routing, sw_body_id body, sw_body_id steered)
{
    const bool is_there = sw_sim_has_body(routing->sim, body);
    return !sw_sim_may_have_body(routing->sim, body)
               ? 0
               : 1 + 4 * is_there + 2 * (body == steered) + sw_sim_holds(routing->sim, body);
}

/* 0 if it may steer none. */
static sw_body_id boat_of(const sw_routing *routing, sw_player_id player, const sw_session *session)
{
    const sw_holder *holder = sw_rights_holder(&routing->server->rights, player);
    const sw_body_id steered = session ? session->visitor.steered[0].id : 0;
    sw_body_id boat = 0;
    int best = 1;
    for (size_t i = 0; holder && i < holder->grants.count; i++) {
        const sw_grant *grant = &holder->grants.at[i];
        const int standing =
            grant->allowed & SW_MAY_STEER ? standing_as_boat(routing, grant->body, steered) : 0;
        if (standing >= best) {
            best = standing;
            boat = grant->body;
        }
    }
    return boat;
}

/* Without a boat, it is the territory whose game heard it join. */
static sw_call_head head_for(const sw_routing *routing, sw_player_id player,
                             const sw_session *session)
{
    const sw_body_id boat = boat_of(routing, player, session);
    const sw_visit *visit = session ? sw_agreed_visit(&sw_node_commons(routing->node)->agreed,
                                                      session->visitor.join.client)
                                    : NULL;
    const sw_territory home = visit ? visit->home : sw_sim_territory(routing->sim);
    return (sw_call_head){SW_CALL_EVENT, boat != 0 ? SW_TARGET_BODY : SW_TARGET_RULES,
                          boat != 0 ? boat : home, .tick = sw_sim_tick(routing->sim) + 1};
}

sw_status sw_routing_tell_game(sw_routing *routing, sw_event_kind kind,
                               const sw_event_detail *detail, sw_session *session, uint64_t request,
                               sw_error *error)
{
    sw_call_head head = head_for(routing, detail->player, session);
    head.newcomer = kind == SW_EVENT_JOIN ? detail->player : 0;
    if (session) {
        head.seen = sw_claims_last_told(&session->claims);
    }
    sw_call *call;
    SW_TRY(sw_calls_add(routing, head, &call, error));
    call->order = sw_key_mix(UINT64_MAX, detail->player);
    call->repeatable = kind != SW_EVENT_MESSAGE;
    call->session = request != 0 ? session : NULL;
    call->request = request;
    const uint64_t numbers[] = {kind, detail->player, detail->role, detail->reason};
    for (size_t i = 0; i < SW_COUNT(numbers); i++) {
        sw_write_varint(&call->payload, numbers[i]);
    }
    sw_write_text(&call->payload, detail->name ? detail->name : "");
    sw_write_span(&call->payload, (sw_span){detail->data, detail->data_size});
    return SW_OK;
}

sw_status sw_carry_out_event(sw_routing *routing, const sw_task *task, sw_error *error)
{
    sw_reader payload = sw_reader_of(sw_span_of(&task->payload));
    const uint64_t kind = sw_read_varint(&payload), player = sw_read_varint(&payload);
    const uint64_t role = sw_read_varint(&payload), reason = sw_read_varint(&payload);
    char name[SW_NAME_SIZE];
    sw_read_text(&payload, name, sizeof name);
    const sw_span data = sw_read_span(&payload);
    if (payload.failed || kind < SW_EVENT_JOIN || kind > SW_EVENT_MESSAGE || player > SW_MAX_ID ||
        role > SW_ROLE_ADMIN || reason >= SW_STATUS_LIMIT || data.size > SW_MAX_MESSAGE_DATA) {
        return sw_fail(error, SW_MALFORMED, "another node sent an event that cannot be read");
    }
    SW_TRY(sw_name_check(name, error));
    sw_sessions *sessions = &routing->server->sessions;
    sw_event_detail detail = {.size = sizeof detail,
                              .player = player,
                              .role = (sw_role)role,
                              .reason = (sw_status)reason};
    if (kind == SW_EVENT_MESSAGE) {
        detail.name = name;
        detail.data = data.bytes;
        detail.data_size = (uint32_t)data.size;
        detail.seen = sw_claims_note_relayed(sessions, routing->sim, player, 0, task->head.seen);
    }
    if (!sw_journal_add(&sessions->journal, (sw_event_kind)kind, &detail)) {
        return sw_fail_memory(error);
    }
    sessions->messages_received += kind == SW_EVENT_MESSAGE;
    return SW_OK;
}

sw_status sw_routing_reload(sw_routing *routing, sw_session *session, uint64_t request,
                            sw_error *error)
{
    sw_calls *calls = &routing->calls;
    const size_t before = calls->count;
    const sw_peer_node *peer;
    for (size_t cursor = 1; (peer = sw_node_next_peer(routing->node, &cursor));) {
        sw_call *call;
        const sw_status status = sw_calls_add(
            routing, (sw_call_head){SW_CALL_RELOAD, SW_TARGET_NODE, .id = peer->id}, &call, error);
        if (status != SW_OK) {
            calls->count = before;
            return status;
        }
        call->repeatable = call->with_next = true;
        call->session = session;
        call->request = request;
    }
    if (calls->count > before) {
        calls->at[calls->count - 1].with_next = false;
    } else {
        sw_moderation_acknowledge(&routing->server->moderation, session, request);
    }
    return SW_OK;
}

sw_status sw_carry_out_reload(sw_routing *routing, sw_error *error)
{
    return sw_locate(sw_server_reload_rules(routing->server, error), error, "node \"%s\"",
                     sw_node_self(routing->node)->name);
}

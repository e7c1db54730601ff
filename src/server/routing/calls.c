#include <inttypes.h>

#include "server/routing/state.h"
#include "sim/share/anywhere.h"

#define RETRY_NS (SW_SECOND_NS / 10) /* once every territory has been tried */

void sw_calls_free(sw_calls *calls)
{
    SW_EACH (sw_call, call, calls->at, calls->capacity) {
        free(call->payload.bytes);
    }
    free(calls->at);
    free(calls->out.cells);
    free(calls->held.cells);
}

/* A mirror says who holds it. Without one, the last to answer is the better guess. */
static sw_territory first_guess(const sw_routing *routing, const sw_call_head *head)
{
    const sw_territory known = sw_target_holder(routing, head);
    if (head->target == SW_TARGET_BODY && SW_SLOT_OF(head->id) < SW_MAX_BODIES &&
        !sw_sim_has_body(routing->sim, head->id)) {
        const sw_territory last = routing->calls.holders[SW_SLOT_OF(head->id)];
        return last != 0 ? last : known;
    }
    /* A joint's ID ends with the territory that made it. */
    return known != 0 ? known : (sw_territory)(head->id & SW_MAX_TERRITORY);
}

sw_status sw_calls_add(sw_routing *routing, sw_call_head head, sw_call **call, sw_error *error)
{
    sw_calls *calls = &routing->calls;
    if (calls->count == SW_MAX_CALLS) {
        return sw_fail(error, SW_LIMIT, "at most %d commands and messages may wait for other nodes",
                       SW_MAX_CALLS);
    }
    if (!SW_LIST_ROOM(*calls, 1)) {
        return sw_fail_memory(error);
    }
    sw_call *made = *call = &calls->at[calls->count++];
    head.serial = ++calls->last_serial;
    head.items = sw_world_item_count(sw_sim_world(routing->sim));
    head.via = sw_sim_territory(routing->sim);
    *made = (sw_call){.serial = head.serial,
                      .head = head,
                      .payload = sw_writer_emptied(made->payload),
                      .order = sw_key_mix(head.serial, 0),
                      .guess = first_guess(routing, &head),
                      .ends_ns = sw_routing_now(routing) + sw_routing_patience(routing)};
    calls->due = true;
    return SW_OK;
}

static void finish(sw_calls *calls, sw_call *call)
{
    call->stage = SW_CALL_DONE;
    call->pipe = NULL;
    calls->due = true;
}

static bool is_vacant(const sw_routing *routing, sw_territory territory)
{
    return territory != 0 && !sw_node_holder(routing->node, territory) &&
           !sw_node_is_closed(routing->node, territory);
}

static void give_up(sw_routing *routing, sw_call *call)
{
    /* The game must hear of a join or a leave, though the player's boat is out of reach. */
    if (call->head.kind == SW_CALL_EVENT && call->repeatable) {
        call->head.target = SW_TARGET_RULES;
        call->head.id = call->guess = sw_sim_territory(routing->sim);
        call->ends_ns = sw_routing_now(routing) + sw_routing_patience(routing);
        call->stage = SW_CALL_WAITING;
        call->pipe = NULL;
        return;
    }
    sw_error *error = &call->result.error;
    if (call->pipe) {
        sw_error_set(error, SW_TIMED_OUT,
                     "node \"%s\" was sent it and has not answered, so it may or may not have been "
                     "carried out",
                     call->pipe->name);
    } else if (is_vacant(routing, call->guess)) {
        sw_error_set(error, SW_UNREACHABLE,
                     "it was not carried out: no node holds \"%s\"; start a standby",
                     sw_node_territory_name(routing->node, call->guess));
    } else {
        sw_error_set(error, SW_UNREACHABLE,
                     "it was not carried out: no node of the cluster could take it in time");
    }
    routing->calls.failed++;
    finish(&routing->calls, call);
}

static void take_back(sw_calls *calls, sw_call *call)
{
    call->stage = SW_CALL_WAITING;
    call->pipe = NULL;
    calls->due = true;
    if (call->cancelled) {
        sw_error_set(&call->result.error, SW_FORBIDDEN, "it was cancelled");
        finish(calls, call);
    }
}

void sw_call_cancel(sw_routing *routing, sw_call *call)
{
    call->cancelled = true;
    if (call->stage == SW_CALL_WAITING) {
        take_back(&routing->calls, call);
    } else if (call->stage == SW_CALL_OUT) {
        sw_write_varint(sw_begin_frame(routing, SW_FRAME_CANCEL), call->serial);
        sw_pipe_send(call->pipe, &routing->frame);
    }
}

static const sw_peer_node *untried_holder(const sw_routing *routing, const sw_call *call,
                                          sw_territory territory)
{
    const sw_peer_node *holder = sw_node_holder(routing->node, territory);
    return holder && !holder->leaving && !(call->tried >> territory & 1) ? holder : NULL;
}

/* A body's slot always has a holder, but there may be no such joint, and no vacancy. */
static void refuse_if_nowhere(sw_routing *routing, sw_call *call)
{
    const uint64_t all = sw_node_territories(routing->node);
    if (call->exists || all == 0 || (all & ~call->tried) != 0) {
        return;
    }
    if (call->head.target == SW_TARGET_JOINT) {
        sw_error_set(&call->result.error, SW_NOT_FOUND, "no joint has the ID %" PRIu64,
                     call->head.id);
        finish(&routing->calls, call);
    } else if (call->head.target == SW_TARGET_VACANCY) {
        sw_error_set(&call->result.error, SW_LIMIT, "a cluster holds at most %d bodies",
                     SW_MAX_BODIES);
        finish(&routing->calls, call);
    }
}

/* One that has gone has nothing left to do. */
static const sw_peer_node *node_unless_gone(sw_routing *routing, sw_call *call)
{
    const sw_peer_node *peer = sw_node_peer(routing->node, call->head.id);
    if (!peer || peer->leaving) {
        finish(&routing->calls, call);
        return NULL;
    }
    return peer;
}

/* A guess may be stale, or its territory between holders, so the others are asked too. */
static const sw_peer_node *choose_node(sw_routing *routing, sw_call *call)
{
    if (call->head.target == SW_TARGET_NODE) {
        return node_unless_gone(routing, call);
    }
    if (call->head.target == SW_TARGET_TERRITORY &&
        sw_node_is_closed(routing->node, (sw_territory)call->head.id)) {
        finish(&routing->calls, call);
        return NULL;
    }
    const sw_territory own = sw_sim_territory(routing->sim);
    if (own != 0 && sw_target_holder(routing, &call->head) == own) {
        return sw_node_self(routing->node);
    }
    if (sw_routing_now(routing) < call->retry_ns) {
        return NULL;
    }
    if (call->head.target == SW_TARGET_BODY && sw_sim_has_body(routing->sim, call->head.id)) {
        const sw_territory mirrored = sw_sim_holder(routing->sim, call->head.id);
        if (is_vacant(routing, mirrored)) { /* any other would have sent the mirror */
            call->guess = mirrored;
            return NULL;
        }
    }
    const sw_peer_node *chosen = untried_holder(routing, call, call->guess);
    for (uint64_t left = sw_node_territories(routing->node);
         !chosen && call->head.target != SW_TARGET_TERRITORY && left != 0; left &= left - 1) {
        chosen = untried_holder(routing, call, (sw_territory)__builtin_ctzll(left));
    }
    if (!chosen) {
        refuse_if_nowhere(routing, call);
        call->tried = 0;
        call->exists = false;
        call->retry_ns = sw_routing_now(routing) + RETRY_NS;
    }
    return chosen;
}

static bool send_call(sw_routing *routing, sw_call *call, sw_pipe *pipe, uint64_t run)
{
    sw_call_head head = call->head;
    head.run = run;
    sw_writer *frame = sw_begin_frame(routing, SW_FRAME_CALL);
    sw_call_head_write(&head, frame);
    sw_write_span(frame, sw_span_of(&call->payload));
    frame->failed |= call->payload.failed;
    if (!sw_pipe_send(pipe, frame)) {
        return false;
    }
    routing->calls.forwarded +=
        call->head.run == 0 && pipe->node != sw_node_self(routing->node)->id;
    call->head.run = run;
    call->stage = SW_CALL_OUT;
    call->pipe = pipe;
    call->frame = pipe->next - 1;
    return true;
}

static bool has_earlier(const sw_keymap *orders, uint64_t order, uint32_t index)
{
    return order != 0 && sw_keymap_get(orders, order) < index;
}

/* False if it must wait. */
static bool try_to_send(sw_routing *routing, uint32_t index)
{
    sw_calls *calls = &routing->calls;
    sw_call *call = &calls->at[index];
    if (has_earlier(&calls->held, call->order, index) ||
        has_earlier(&calls->held, call->after, index) ||
        has_earlier(&calls->out, call->after, index)) {
        return false;
    }
    const uint32_t last = sw_keymap_get(&calls->out, call->order);
    if (last == SW_NONE) {
        const sw_peer_node *peer = choose_node(routing, call);
        return peer &&
               send_call(routing, call, sw_pipe_to(&routing->pipes, peer), ++calls->last_run);
    }
    const sw_call *before = &calls->at[last];
    return last < index && before->pipe && before->head.run != call->head.run &&
           sw_pipe_is_open(&routing->pipes, before->pipe) &&
           send_call(routing, call, before->pipe, before->head.run);
}

/* Where memory runs out, no more is sent until the next time. */
void sw_calls_dispatch(sw_routing *routing)
{
    sw_calls *calls = &routing->calls;
    if (calls->count == 0) {
        calls->due = false;
        return;
    }
    sw_keymap_clear(&calls->out);
    sw_keymap_clear(&calls->held);
    bool has_room = true;
    for (uint32_t i = 0; i < calls->count; i++) {
        sw_call *call = &calls->at[i];
        if (call->stage != SW_CALL_DONE && sw_routing_now(routing) > call->ends_ns) {
            give_up(routing, call);
        }
        has_room &= call->stage != SW_CALL_OUT || sw_keymap_put(&calls->out, call->order, i);
    }
    for (uint32_t i = 0; has_room && i < calls->count; i++) {
        if (calls->at[i].stage == SW_CALL_WAITING) {
            const bool sent = try_to_send(routing, i);
            has_room = calls->at[i].stage == SW_CALL_DONE ||
                       sw_keymap_put(sent ? &calls->out : &calls->held, calls->at[i].order, i);
        }
    }
    calls->due = false;
}

void sw_calls_list_orders(sw_calls *calls)
{
    sw_keymap_clear(&calls->held);
    for (uint32_t i = 0; i < calls->count; i++) {
        if (calls->at[i].stage != SW_CALL_DONE) {
            (void)sw_keymap_put(&calls->held, calls->at[i].order, i);
        }
    }
}

static sw_call *find_out(sw_calls *calls, const sw_pipe *pipe, uint64_t serial)
{
    sw_call *call = calls->count == 0
                        ? NULL
                        : bsearch(&serial, calls->at, calls->count, sizeof *call, sw_compare_keys);
    return call && call->pipe == pipe ? call : NULL;
}

void sw_calls_hear_result(sw_routing *routing, const sw_pipe *from, sw_reader *frame)
{
    sw_call *call = find_out(&routing->calls, from, sw_read_varint(frame));
    sw_result result = {0};
    result.tick = sw_read_varint(frame);
    result.id = sw_read_varint(frame);
    sw_read_error(frame, &result.error);
    if (!call || frame->failed) {
        return;
    }
    if (call->head.target == SW_TARGET_BODY && SW_SLOT_OF(call->head.id) < SW_MAX_BODIES) {
        routing->calls.holders[SW_SLOT_OF(call->head.id)] = (uint8_t)from->territory;
    }
    call->result = result;
    finish(&routing->calls, call);
}

void sw_calls_hear_redirect(sw_routing *routing, const sw_pipe *from, sw_reader *frame)
{
    sw_call *call = find_out(&routing->calls, from, sw_read_varint(frame));
    const uint64_t guess = sw_read_varint(frame);
    if (!call || frame->failed || guess > SW_MAX_TERRITORY) {
        return;
    }
    /* One that was only behind another in its run may well be for that node. */
    call->tried |= guess != from->territory ? 1ULL << from->territory & ~1ULL : 0;
    call->exists |= guess != 0;
    if (guess != 0 && !(call->tried >> guess & 1)) {
        call->guess = (sw_territory)guess;
        call->head.via = from->territory;
    }
    take_back(&routing->calls, call);
}

void sw_calls_lose(sw_routing *routing, const sw_pipe *pipe, uint64_t untaken)
{
    SW_LIST_EACH (sw_call, call, routing->calls) {
        if (call->pipe != pipe) {
            continue;
        }
        if (call->frame >= untaken || call->repeatable) {
            take_back(&routing->calls, call);
        } else {
            give_up(routing, call);
        }
    }
}

/* A result waits for its tick, by which the mirrors here show what it did. */
static bool is_over(const sw_routing *routing, const sw_call *call)
{
    return call->stage == SW_CALL_DONE && !call->queued &&
           (call->result.tick <= sw_sim_tick(routing->sim) ||
            sw_routing_now(routing) > call->ends_ns);
}

static void report(sw_routing *routing, const sw_call *call, sw_result result)
{
    result.ticket = call->ticket;
    if (call->ticket != 0) {
        sw_sim_add_result(routing->sim, &result);
    } else if (call->session && result.error.status != SW_OK) {
        sw_session_refuse(call->session, call->request, &result.error);
    } else if (call->session) {
        sw_session_send(
            call->session, call->request, sw_pb_ServerMessage_result_tag, sw_pb_Result_fields,
            &(sw_pb_Result){.tick = result.tick ? result.tick : sw_sim_tick(routing->sim)});
    }
}

void sw_calls_conclude(sw_routing *routing)
{
    sw_calls *calls = &routing->calls;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < calls->count; first = end) {
        bool over = true;
        const sw_call *telling = &calls->at[first];
        do {
            over &= is_over(routing, &calls->at[end]);
            telling = telling->result.error.status == SW_OK ? &calls->at[end] : telling;
        } while (calls->at[end++].with_next && end < calls->count);
        if (over) {
            report(routing, telling, telling->result);
        }
        for (size_t i = first; !over && i < end; i++) {
            SW_LIST_KEEP(*calls, kept, &calls->at[i]);
        }
    }
    calls->count = kept;
}

#include "server/routing/state.h"
#include "sim/rewind/queries.h"

#define WAIT_NS (2 * SW_SECOND_NS)
#define PART_NS 20000 /* of work, to ask one more node and to merge what it says */

enum { MOST_GATHERINGS = 8192 };

void sw_gather_free(sw_gather *gather)
{
    SW_EACH (sw_gathering, each, gather->gatherings.at, gather->gatherings.capacity) {
        free(each->numbers.bytes);
        free(each->parts.bytes);
    }
    SW_EACH (sw_inquiry, each, gather->inquiries.at, gather->inquiries.capacity) {
        free(each->rest.bytes);
    }
    free(gather->gatherings.at);
    free(gather->inquiries.at);
    free(gather->encoded.bytes);
    free(gather->items.at);
    free(gather->claims.at);
    free(gather->details.at);
    free(gather->order.at);
}

/* Writes the frame that asks `query`, and keeps what is needed to reply. */
static sw_status begin(sw_routing *routing, const sw_asking *asking, const sw_query *query,
                       const sw_answer *place, sw_gathering **gathering, sw_error *error)
{
    sw_gather *gather = &routing->gather;
    if (gather->gatherings.count == MOST_GATHERINGS) {
        return sw_fail(error, SW_QUERY_LIMITED,
                       "too many queries are waiting for other nodes; ask again shortly");
    }
    if (!SW_LIST_ROOM(gather->gatherings, 1)) {
        return sw_fail_memory(error);
    }
    SW_TRY(sw_query_write(&gather->encoded, 0, query, asking->cursor, error));
    sw_gathering *made = *gathering = &gather->gatherings.at[gather->gatherings.count];
    *made = (sw_gathering){.serial = ++gather->last_serial,
                           .asking = *asking,
                           .numbers = sw_writer_emptied(made->numbers),
                           .time = place ? place->time : (sw_time){0},
                           .judging = !place,
                           .ends_ns = sw_routing_now(routing) + WAIT_NS,
                           .parts = sw_writer_emptied(made->parts)};
    const size_t numbers = asking->query.count * sw_query_type_of(asking->query.kind)->numbers;
    if (numbers > 0) {
        sw_write_f64s(&made->numbers, asking->query.numbers, numbers);
    }
    made->asking.query.numbers = (const void *)made->numbers.bytes;
    sw_writer *frame = sw_begin_frame(routing, SW_FRAME_INQUIRY);
    sw_write_varint(frame, made->serial);
    sw_write_uint(frame, made->judging, 1);
    sw_write_time(frame, made->time);
    sw_inquiry_write_sight(frame, asking->session->player, place ? place->sight : NULL);
    sw_write_span(frame, sw_span_of(&gather->encoded));
    if (made->numbers.failed || frame->failed) {
        return sw_fail_memory(error);
    }
    gather->gatherings.count++;
    return SW_OK;
}

static void note_absence(sw_gathering *gathering, const sw_pipe *pipe)
{
    sw_error_set(&gathering->absence, SW_UNREACHABLE,
                 "node \"%s\" may know, and has not answered; ask again shortly", pipe->name);
}

static void ask(sw_routing *routing, sw_gathering *gathering, const sw_peer_node *peer)
{
    sw_pipe *pipe = sw_pipe_to(&routing->pipes, peer);
    if (!sw_pipe_send(pipe, &routing->frame)) {
        note_absence(gathering, pipe);
        return;
    }
    gathering->awaited[pipe - routing->pipes.at] = true;
    gathering->awaited_count++;
    gathering->asking.session->work.balance -= PART_NS;
}

static void ask_holders(sw_routing *routing, sw_gathering *gathering, uint64_t territories)
{
    for (; territories != 0; territories &= territories - 1) {
        const sw_territory territory = (sw_territory)__builtin_ctzll(territories);
        const sw_peer_node *holder = sw_node_holder(routing->node, territory);
        if (holder && !holder->leaving) {
            ask(routing, gathering, holder);
        } else {
            sw_error_set(&gathering->absence, SW_UNREACHABLE,
                         "no node holds \"%s\" now, and the answer may lie there",
                         sw_node_territory_name(routing->node, territory));
        }
    }
}

sw_status sw_routing_gather(sw_routing *routing, const sw_asking *asking, const sw_answer *place,
                            bool *taken, sw_error *error)
{
    sw_query query = asking->query;
    const uint64_t territories = sw_query_reach(routing, &query, place->time);
    *taken = territories != 0;
    if (!*taken) {
        return SW_OK;
    }
    /* The later pages of a list are answered from copies. */
    if (asking->cursor == 0) {
        SW_TRY(sw_sim_check_time(routing->sim, place->time, error));
    }
    const bool is_latest =
        query.when == SW_WHEN_LATEST && query.ago == 0 && query.time.fraction == 0;
    query.when = is_latest ? SW_WHEN_LATEST : SW_WHEN_TIME;
    query.player = query.ago = 0;
    sw_gathering *gathering;
    SW_TRY(begin(routing, asking, &query, place, &gathering, error));
    if (query.kind != SW_QUERY_CLIENTS) {
        ask_holders(routing, gathering, territories);
        return SW_OK;
    }
    const sw_peer_node *peer;
    for (size_t cursor = 0; (peer = sw_node_next_peer(routing->node, &cursor));) {
        if (!peer->leaving) {
            ask(routing, gathering, peer);
        }
    }
    return SW_OK;
}

bool sw_routing_judge(sw_routing *routing, const sw_asking *asking)
{
    size_t count;
    const sw_presence *connections = sw_players_find(routing, asking->query.player, &count);
    const sw_peer_node *peer = NULL;
    SW_EACH (const sw_presence, each, connections, count) {
        if (each->node != sw_node_self(routing->node)->id &&
            (!peer || each->role == SW_ROLE_PLAYER)) {
            peer = sw_node_peer(routing->node, each->node);
        }
    }
    /* The claim has also been on the asker's link. */
    sw_query query = asking->query;
    query.held += (float)sw_link_state(asking->session->link).round_trip_ms * 1e-3F;
    query.count = 0;
    sw_gathering *gathering;
    if (!peer || begin(routing, asking, &query, NULL, &gathering, NULL) != SW_OK) {
        return false;
    }
    ask(routing, gathering, peer);
    return true;
}

static void stop_waiting(sw_gathering *gathering, size_t pipe)
{
    gathering->awaited[pipe] = false;
    gathering->awaited_count--;
}

/* One node's "not found" is of little weight beside another's answer, or its other complaint. */
static void note_refusal(sw_gathering *gathering, const sw_pipe *from, const sw_error *refusal)
{
    if (gathering->refusal.status == SW_OK || gathering->refusal.status == SW_NOT_FOUND) {
        gathering->refusal = *refusal;
        if (refusal->status == SW_OUT_OF_WINDOW && !gathering->judging) {
            sw_error_locate(&gathering->refusal, "node \"%s\"", from->name);
        }
    }
}

void sw_gather_hear_answer(sw_routing *routing, const sw_pipe *from, sw_reader *frame)
{
    const sw_gather *gather = &routing->gather;
    const uint64_t serial = sw_read_varint(frame);
    sw_error refusal;
    sw_read_error(frame, &refusal);
    const sw_time time = sw_read_time(frame);
    const sw_span claims = sw_read_span(frame), answer = sw_read_span(frame);
    const size_t place = SW_LIST_COUNT_UP_TO(gather->gatherings, serial);
    const size_t pipe = (size_t)(from - routing->pipes.at);
    sw_gathering *gathering = place > 0 ? &gather->gatherings.at[place - 1] : NULL;
    if (frame->failed || !gathering || gathering->serial != serial || !gathering->awaited[pipe]) {
        return;
    }
    stop_waiting(gathering, pipe);
    const sw_query *query = &gathering->asking.query;
    if (refusal.status != SW_OK) {
        note_refusal(gathering, from, &refusal);
    } else if (gathering->judging) {
        gathering->time = time;
    } else {
        sw_write_span(&gathering->parts, claims);
        sw_write_span(&gathering->parts, answer);
        gathering->settled |= query->kind == SW_QUERY_BODY && query->body != 0 &&
                              claims.size == 1 && claims.bytes[0] == SW_CLAIM_HELD;
    }
}

void sw_gather_lose(sw_routing *routing, const sw_pipe *pipe)
{
    const size_t index = (size_t)(pipe - routing->pipes.at);
    SW_LIST_EACH (sw_gathering, gathering, routing->gather.gatherings) {
        if (gathering->awaited[index]) {
            stop_waiting(gathering, index);
            note_absence(gathering, pipe);
        }
    }
    SW_LIST_EACH (sw_inquiry, inquiry, routing->gather.inquiries) {
        inquiry->pipe = inquiry->pipe != pipe ? inquiry->pipe : NULL;
    }
}

static bool is_ready(const sw_routing *routing, sw_gathering *gathering)
{
    for (size_t i = 0; gathering->awaited_count > 0 && i < SW_MAX_PIPES; i++) {
        const sw_pipe *pipe = &routing->pipes.at[i];
        if (gathering->awaited[i] && (sw_routing_now(routing) > gathering->ends_ns ||
                                      !sw_pipe_is_open(&routing->pipes, pipe))) {
            stop_waiting(gathering, i);
            note_absence(gathering, pipe);
        }
    }
    return gathering->settled || gathering->awaited_count == 0;
}

/* After a judgement this may begin another gathering, and so move this one. */
static sw_status reply(sw_routing *routing, const sw_gathering *gathering, sw_error *error)
{
    sw_queries *queries = &routing->server->queries;
    sw_asking asking = gathering->asking;
    if (gathering->judging) {
        *error = gathering->refusal.status != SW_OK ? gathering->refusal : gathering->absence;
        asking.query.when = SW_WHEN_TIME;
        asking.query.time = gathering->time;
        return error->status != SW_OK ? error->status : sw_queries_serve(queries, &asking, error);
    }
    sw_hit_detail details[SW_MAX_QUERY_BODIES];
    sw_answer answer = {.kind = asking.query.kind,
                        .time = gathering->time,
                        .items = queries->answers,
                        .details = sw_query_wants_details(&asking.query) ? details : NULL};
    SW_TRY(sw_gather_merge(routing, gathering, &answer, error));
    return sw_queries_reply(queries, &asking, &answer, error);
}

/* A time that another node has judged may be one that this node has yet to reach. */
bool sw_gather_finish(sw_routing *routing)
{
    sw_gather *gather = &routing->gather;
    bool replied = false;
    for (size_t i = 0; i < gather->gatherings.count; i++) {
        sw_gathering *gathering = &gather->gatherings.at[i];
        const sw_asking asking = gathering->asking;
        if (!asking.session || !is_ready(routing, gathering) ||
            (!sw_has_reached(routing, gathering->time) &&
             sw_routing_now(routing) <= gathering->ends_ns)) {
            continue;
        }
        sw_error error;
        if (reply(routing, gathering, &error) != SW_OK) {
            sw_session_refuse(asking.session, asking.request, &error);
        }
        gather->gatherings.at[i].asking.session = NULL;
        replied = true;
    }
    size_t kept = 0;
    SW_LIST_EACH (sw_gathering, gathering, gather->gatherings) {
        if (gathering->asking.session) {
            SW_LIST_KEEP(gather->gatherings, kept, gathering);
        }
    }
    gather->gatherings.count = kept;
    return replied;
}

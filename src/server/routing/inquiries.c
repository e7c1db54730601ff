/* Answers other nodes' queries, from all that this simulation has. */
#include "server/routing/state.h"

#define WAIT_NS (2 * SW_SECOND_NS)

enum { MOST_INQUIRIES = 65536 };

static void write_set(sw_writer *writer, const sw_sight_set *set)
{
    sw_write_varint(writer, set->count);
    SW_EACH (const sw_body_id, body, set->at, set->count) {
        sw_write_varint(writer, *body);
    }
}

static void read_set(sw_reader *reader, sw_sight_set *set)
{
    for (uint64_t left = sw_read_varint(reader); left > 0 && !reader->failed; left--) {
        sw_sight_set_add(set, sw_read_varint(reader));
    }
}

/* Every node knows what is hidden from a player, but not where its boats are. */
void sw_inquiry_write_sight(sw_writer *writer, sw_player_id player, const sw_sight *sight)
{
    sw_write_varint(writer, sight ? sight->centre_count : 0);
    if (sight) {
        sw_write_varint(writer, player);
        sw_write_f64s(writer, &sight->range, 1);
        sw_write_bytes(writer, sight->centres, sight->centre_count * sizeof *sight->centres);
        write_set(writer, &sight->own);
        write_set(writer, &sight->shown);
    }
}

static const sw_sight *read_sight(sw_sights *sights, sw_reader *reader)
{
    const uint64_t centres = sw_read_varint(reader);
    reader->failed |= centres > SW_COUNT(sights->spare.centres);
    if (centres == 0 || reader->failed) {
        return NULL;
    }
    sw_sights_of_player(sights, sw_read_varint(reader));
    sw_sight *sight = &sights->spare;
    sw_read_f64s(reader, &sight->range, 1);
    sight->centre_count = centres;
    sw_read_into(reader, sight->centres, centres * sizeof *sight->centres);
    read_set(reader, &sight->own);
    read_set(reader, &sight->shown);
    return sight;
}

void sw_inquiries_hear(sw_routing *routing, sw_pipe *from, sw_reader *frame)
{
    sw_gather *gather = &routing->gather;
    const uint64_t serial = sw_read_varint(frame);
    const bool judging = sw_read_uint(frame, 1);
    const sw_time time = sw_read_time(frame);
    const sw_span rest = sw_rest_of(frame);
    if (rest.size == 0 || gather->inquiries.count == MOST_INQUIRIES ||
        !SW_LIST_ROOM(gather->inquiries, 1)) {
        return;
    }
    sw_inquiry *inquiry = &gather->inquiries.at[gather->inquiries.count++];
    *inquiry = (sw_inquiry){from, serial,  sw_routing_now(routing),
                            time, judging, sw_writer_emptied(inquiry->rest)};
    sw_write_bytes(&inquiry->rest, rest.bytes, rest.size);
}

/* Water or ground is claimed where it is in this territory, since a hull may keep the water out. */
static sw_claim claim_to(const sw_routing *routing, const sw_answer *answer, size_t index)
{
    const sw_schema *schema = sw_query_type_of(answer->kind)->answer;
    const void *item = (const uint8_t *)answer->items + index * schema->size;
    const sw_hit *hit = item;
    if (schema == &sw_client_info_schema) {
        return SW_CLAIM_HELD;
    }
    if (schema == &sw_hit_schema && hit->body == 0) {
        const bool is_here =
            hit->kind != SW_HIT_NOTHING &&
            sw_node_territory_at(routing->node, hit->position) == sw_sim_territory(routing->sim);
        return is_here ? SW_CLAIM_HELD : SW_CLAIM_NONE;
    }
    /* An inspection and a pose each start with their ID. */
    const sw_body_id body = schema == &sw_hit_schema     ? hit->body
                            : schema == &sw_joint_schema ? ((const sw_joint *)item)->bodies[0]
                                                         : *(const sw_body_id *)item;
    return sw_sim_claim(routing->sim, body, answer->time.tick);
}

/* In a cluster a list of joints goes on from an ID, and one of clients from a player. */
static sw_status find_answer(sw_routing *routing, const sw_query *query, uint64_t cursor,
                             sw_answer *answer, sw_error *error)
{
    const bool of_joints = query->kind == SW_QUERY_JOINTS;
    const uint64_t start = of_joints ? sw_sim_joint_cursor(routing->sim, cursor) : cursor;
    SW_TRY(sw_queries_answer_node(&routing->server->queries, query, start, answer, error));
    size_t next = answer->next;
    sw_joint joint;
    if (of_joints && next != 0) {
        answer->next = sw_sim_next_joint(routing->sim, &next, &joint) ? joint.id : 0;
    }
    return SW_OK;
}

static sw_status answer_inquiry(sw_routing *routing, const sw_inquiry *inquiry, sw_answer *answer,
                                sw_error *error)
{
    sw_server *server = routing->server;
    sw_reader rest = sw_reader_of(sw_span_of(&inquiry->rest));
    answer->sight = read_sight(&server->sights, &rest);
    sw_message message;
    sw_query query;
    uint64_t cursor;
    SW_TRY(sw_message_open(sw_read_span(&rest), &message, error));
    SW_TRY(sw_query_read(message.body, &query, server->queries.numbers, &cursor, error));
    const sw_query_type *type = sw_query_type_of(query.kind);
    if (inquiry->judging) {
        const sw_session admin = {.all = &server->sessions, .role = SW_ROLE_ADMIN};
        return sw_claims_judge(&admin, routing->sim, &query, &answer->time, error);
    }
    if (type->scope == SW_SCOPE_WATER || query.kind == SW_QUERY_STATUS) {
        return sw_fail(error, SW_MALFORMED, "no node asks another such a query");
    }
    /* Whoever asks for the latest would rather have a later tick than none. */
    const uint64_t least = type->scope == SW_SCOPE_REPORT ? sw_sim_tick(routing->sim)
                                                          : sw_sim_oldest_tick(routing->sim);
    const bool is_latest = query.when == SW_WHEN_LATEST ||
                           (type->scope == SW_SCOPE_REPORT && query.kind != SW_QUERY_BODY);
    answer->kind = query.kind;
    answer->time =
        is_latest && inquiry->time.tick < least ? (sw_time){.tick = least} : inquiry->time;
    answer->details = sw_query_wants_details(&query) ? answer->details : NULL;
    SW_TRY(find_answer(routing, &query, cursor, answer, error));
    return sw_answer_write(&routing->gather.encoded, 0, answer,
                           sw_world_water(sw_sim_world(routing->sim)), error);
}

static void send_answer(sw_routing *routing, const sw_inquiry *inquiry)
{
    sw_hit_detail details[SW_MAX_QUERY_BODIES];
    sw_answer answer = {.items = routing->server->queries.answers, .details = details};
    sw_error error;
    error.status = answer_inquiry(routing, inquiry, &answer, &error);
    const bool has_items = error.status == SW_OK && !inquiry->judging;
    sw_writer *frame = sw_begin_frame(routing, SW_FRAME_ANSWER);
    sw_write_varint(frame, inquiry->serial);
    sw_write_error(frame, &error);
    sw_write_time(frame, error.status == SW_OK ? answer.time : (sw_time){0});
    sw_write_varint(frame, has_items ? answer.count : 0);
    for (size_t i = 0; has_items && i < answer.count; i++) {
        sw_write_uint(frame, claim_to(routing, &answer, i), 1);
    }
    sw_write_span(frame, has_items ? sw_span_of(&routing->gather.encoded) : (sw_span){0});
    sw_pipe_send(inquiry->pipe, frame);
}

/* They share the tick's budget with this node's own clients. */
void sw_inquiries_answer(sw_routing *routing)
{
    sw_gather *gather = &routing->gather;
    size_t kept = 0;
    SW_LIST_EACH (sw_inquiry, inquiry, gather->inquiries) {
        if (!inquiry->pipe || sw_routing_now(routing) - inquiry->came_ns > WAIT_NS) {
            continue;
        }
        if (sw_has_reached(routing, inquiry->time) && routing->server->queries.budget_ns > 0) {
            send_answer(routing, inquiry);
        } else {
            SW_LIST_KEEP(gather->inquiries, kept, inquiry);
        }
    }
    gather->inquiries.count = kept;
}

/* A call's head on the wire, and where its target is. */
#include "server/routing/state.h"

void sw_call_head_write(const sw_call_head *head, sw_writer *writer)
{
    const uint64_t numbers[] = {head->kind,  head->target, head->id,  head->other, head->tick,
                                head->items, head->serial, head->run, head->via,   head->newcomer};
    for (size_t i = 0; i < SW_COUNT(numbers); i++) {
        sw_write_varint(writer, numbers[i]);
    }
    sw_write_uint(writer,
                  head->durable | (uint64_t)head->streamed << 1 | (uint64_t)head->seen.altered << 2,
                  1);
    sw_write_time(writer, head->seen.time);
}

static uint32_t read_below(sw_reader *reader, uint32_t end)
{
    const uint64_t number = sw_read_varint(reader);
    reader->failed |= number >= end;
    return reader->failed ? 0 : (uint32_t)number;
}

void sw_call_head_read(sw_reader *reader, sw_call_head *head)
{
    head->kind = (sw_call_kind)read_below(reader, SW_CALL_KIND_END);
    head->target = (sw_target_kind)read_below(reader, SW_TARGET_KIND_END);
    head->id = sw_read_varint(reader);
    head->other = sw_read_varint(reader);
    head->tick = sw_read_varint(reader);
    head->items = sw_read_varint(reader);
    head->serial = sw_read_varint(reader);
    head->run = sw_read_varint(reader);
    head->via = read_below(reader, SW_MAX_TERRITORY + 1);
    head->newcomer = sw_read_varint(reader);
    const uint64_t flags = sw_read_uint(reader, 1);
    head->durable = flags & 1;
    head->streamed = flags & 2;
    head->seen = (sw_told_time){sw_read_time(reader), flags & 4};
}

static sw_territory rules_for(const sw_routing *routing, uint64_t preferred)
{
    const sw_territory own = sw_sim_territory(routing->sim);
    const sw_peer_node *holder = preferred != own && preferred <= SW_MAX_TERRITORY
                                     ? sw_node_holder(routing->node, (sw_territory)preferred)
                                     : NULL;
    if (holder && !holder->leaving && holder->bodies + holder->vacancies > 0) {
        return holder->territory;
    }
    return sw_sim_is_idle(routing->sim) ? 0 : own;
}

sw_territory sw_target_holder(const sw_routing *routing, const sw_call_head *head)
{
    const sw_sim *sim = routing->sim;
    const sw_joint_state *joint;
    switch (head->target) {
    case SW_TARGET_BODY:
        return sw_sim_holder(sim, head->id);
    case SW_TARGET_JOINT:
        joint = sw_sim_joint_state(sim, head->id);
        return joint ? sw_sim_holder(sim, joint->bodies[0]) : 0;
    case SW_TARGET_VACANCY:
        return sw_sim_share_counts(sim).vacancies > 0 ? sw_sim_territory(sim) : 0;
    case SW_TARGET_TERRITORY:
        return head->id <= SW_MAX_TERRITORY ? (sw_territory)head->id : 0;
    case SW_TARGET_RULES:
        return rules_for(routing, head->id);
    case SW_TARGET_NODE:
    case SW_TARGET_KIND_END:
        break;
    }
    return 0;
}

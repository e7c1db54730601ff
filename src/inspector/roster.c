#include "inspector/roster.h"

#include <string.h>

bool sw_roster_body(const sw_sim *sim, const sw_body_table *table, uint64_t tick, uint32_t slot,
                    sw_past_body *body)
{
    if (slot >= table->slot_count) {
        return false;
    }
    if (tick != sw_sim_tick(sim)) {
        return sw_sim_past_body_in(sim, (sw_time){tick, 0}, slot, body);
    }
    body->id = table->slots[slot].id;
    body->model = table->slots[slot].model;
    memcpy(body->position, table->states[slot].position, sizeof body->position);
    memcpy(body->rotation, table->states[slot].rotation, sizeof body->rotation);
    return body->id != 0;
}

static void push(sw_roster_entry *heap, uint32_t count, sw_roster_entry entry)
{
    uint32_t at = count;
    for (; at > 0 && heap[(at - 1) / 2].distance < entry.distance; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = entry;
}

static void replace_top(sw_roster_entry *heap, uint32_t count, sw_roster_entry entry)
{
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].distance > heap[child].distance;
        if (heap[child].distance <= entry.distance) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = entry;
}

static void offer(sw_roster *roster, sw_roster_entry entry)
{
    if (roster->found_count < SW_ROSTER_BODIES) {
        push(roster->found, roster->found_count++, entry);
    } else if (entry.distance < roster->found[0].distance) {
        replace_top(roster->found, roster->found_count, entry);
    }
}

static void finish_sweep(sw_roster *roster)
{
    roster->shown_count = roster->found_count;
    while (roster->found_count > 0) {
        const uint32_t last = --roster->found_count;
        roster->shown[last] = roster->found[0];
        replace_top(roster->found, last, roster->found[last]);
    }
    roster->next_slot = 0;
}

void sw_roster_sweep(sw_roster *roster, const sw_sim *sim, uint64_t tick, const double target[2])
{
    const sw_body_table table = sw_sim_table(sim);
    const uint32_t end = roster->next_slot + SW_ROSTER_SWEEP;
    for (uint32_t slot = roster->next_slot; slot < end && slot < table.slot_count; slot++) {
        sw_past_body body;
        if (sw_roster_body(sim, &table, tick, slot, &body)) {
            const double dx = body.position[0] - target[0];
            const double dz = body.position[2] - target[1];
            offer(roster, (sw_roster_entry){(float)(dx * dx + dz * dz), slot});
        }
    }
    roster->next_slot = end;
    if (end >= table.slot_count) {
        finish_sweep(roster);
    }
}

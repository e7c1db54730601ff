#include "inspector/nearest.h"

#include <string.h>

bool sw_inspector_body_at(const sw_sim *sim, const sw_sight *sight, const sw_body_table *table,
                          uint64_t tick, uint32_t slot, sw_past_body *body)
{
    if (slot >= table->slot_count) {
        return false;
    }
    if (tick != sw_sim_tick(sim)) {
        return sw_sim_past_body_in(sim, (sw_time){tick, 0}, slot, body) &&
               sw_sight_covers(sight, body->id, body->position, body->model->radius);
    }
    body->id = table->slots[slot].id;
    body->model = table->slots[slot].model;
    memcpy(body->position, table->states[slot].position, sizeof body->position);
    memcpy(body->rotation, table->states[slot].rotation, sizeof body->rotation);
    return body->id != 0 && sw_sight_has(sight, body->id);
}

static void push(sw_nearest_entry *heap, uint32_t count, sw_nearest_entry entry)
{
    uint32_t at = count;
    for (; at > 0 && heap[(at - 1) / 2].distance < entry.distance; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = entry;
}

static void replace_top(sw_nearest_entry *heap, uint32_t count, sw_nearest_entry entry)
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

static void offer(sw_nearest *nearest, sw_nearest_entry entry)
{
    nearest->offered_count++;
    if (nearest->found_count < SW_NEAREST_BODIES) {
        push(nearest->found, nearest->found_count++, entry);
    } else if (entry.distance < nearest->found[0].distance) {
        replace_top(nearest->found, nearest->found_count, entry);
    }
}

static void finish_scan(sw_nearest *nearest)
{
    nearest->shown_count = nearest->found_count;
    nearest->chosen_from = nearest->offered_count;
    nearest->offered_count = 0;
    while (nearest->found_count > 0) {
        const uint32_t last = --nearest->found_count;
        nearest->shown[last] = nearest->found[0];
        replace_top(nearest->found, last, nearest->found[last]);
    }
    nearest->next_slot = 0;
}

void sw_nearest_scan(sw_nearest *nearest, const sw_sim *sim, const sw_sight *sight, uint64_t tick,
                     const double target[2])
{
    const sw_body_table table = sw_sim_table(sim);
    const uint32_t end = nearest->next_slot + SW_NEAREST_SCAN;
    for (uint32_t slot = nearest->next_slot; slot < end && slot < table.slot_count; slot++) {
        sw_past_body body;
        if (sw_inspector_body_at(sim, sight, &table, tick, slot, &body)) {
            const double dx = body.position[0] - target[0];
            const double dz = body.position[2] - target[1];
            offer(nearest, (sw_nearest_entry){(float)(dx * dx + dz * dz), slot});
        }
    }
    nearest->next_slot = end;
    if (end >= table.slot_count) {
        finish_scan(nearest);
    }
}

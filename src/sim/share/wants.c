#include "sim/share/wants.h"

#include <stdlib.h>

#include "sim/state.h"

#define CIRCLE_STEP 64.0 /* metres */
#define CIRCLE_BITS 20
#define CIRCLE_MIDDLE (1 << (CIRCLE_BITS - 1))

/* Around a body that is outside its holder's territory. */
#define STRAY_SIGHT 64.0  /* metres */
#define STRAY_WARNING 1.0 /* seconds at its speed */

static uint64_t steps_in(double metres, double offset)
{
    return (uint64_t)sw_clamp(floor(metres / CIRCLE_STEP + offset), 0.0, 2.0 * CIRCLE_MIDDLE - 1.0);
}

/* The centre moves by less than a step. */
uint64_t sw_circle_key(const double at[3], double radius)
{
    return (steps_in(at[0], CIRCLE_MIDDLE + 0.5) << CIRCLE_BITS |
            steps_in(at[2], CIRCLE_MIDDLE + 0.5))
               << CIRCLE_BITS |
           steps_in(radius, 2.0);
}

sw_circle sw_circle_of(uint64_t key)
{
    const uint64_t mask = (1U << CIRCLE_BITS) - 1;
    return (sw_circle){((double)(key >> 2 * CIRCLE_BITS & mask) - CIRCLE_MIDDLE) * CIRCLE_STEP,
                       ((double)(key >> CIRCLE_BITS & mask) - CIRCLE_MIDDLE) * CIRCLE_STEP,
                       (double)(key & mask) * CIRCLE_STEP};
}

void sw_wants_free(sw_wants *wants)
{
    for (int kind = 0; kind < SW_WANT_KINDS; kind++) {
        free(wants->keys[kind].at);
    }
}

void sw_wants_clear(sw_wants *wants)
{
    for (int kind = 0; kind < SW_WANT_KINDS; kind++) {
        wants->keys[kind].count = 0;
    }
}

/* A body that is alone, and whose region is its holder's, is no further out than the hysteresis. */
static bool is_stray(const sw_sim *sim, const sw_atlas *atlas, uint32_t slot)
{
    const sw_body_meta *meta = &sim->bodies.meta[slot];
    const bool may_lag = meta->pinned || sim->islands.solved.accompanied.at[slot];
    const sw_region_id region =
        may_lag ? sw_region_at(sim->settings, sim->bodies.states[slot].position) : meta->region;
    return sw_atlas_holder(atlas, region) != sw_sim_territory(sim);
}

static bool add_body_needs(sw_wants *wants, const sw_sim *sim, const sw_atlas *atlas, uint32_t slot)
{
    const sw_bodies *bodies = &sim->bodies;
    const sw_body_state *state = &bodies->states[slot];
    const uint64_t group = bodies->meta[slot].cohesion;
    if ((group != 0 && !sw_sorter_add(&wants->keys[SW_WANT_GROUP], group, 0)) ||
        (state->carrier != 0 && !sw_sim_holds(sim, state->carrier) &&
         !sw_sorter_add(&wants->keys[SW_WANT_BODY], state->carrier, 0))) {
        return false;
    }
    if (!is_stray(sim, atlas, slot)) {
        return true;
    }
    const double radius = STRAY_SIGHT + sw_model_reach(bodies->slots[slot].model) +
                          STRAY_WARNING * sw_v3_length(sw_v3_loadf(state->velocity));
    return sw_sorter_add(&wants->keys[SW_WANT_CIRCLE], sw_circle_key(state->position, radius), 0);
}

bool sw_wants_add_needs(sw_wants *wants, const sw_sim *sim, const sw_atlas *atlas)
{
    const sw_bodies *bodies = &sim->bodies;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (sw_bodies_holds(bodies, slot) && bodies->slots[slot].id != 0 &&
            !add_body_needs(wants, sim, atlas, slot)) {
            return false;
        }
    }
    SW_LIST_EACH (const sw_joint_state, joint, sim->joints) {
        const bool first = sw_sim_holds(sim, joint->bodies[0]);
        if (joint->bodies[1] != 0 && first != sw_sim_holds(sim, joint->bodies[1]) &&
            !sw_sorter_add(&wants->keys[SW_WANT_BODY], joint->bodies[first], 0)) {
            return false;
        }
    }
    return true;
}

static void sort_and_thin(sw_sorter *keys)
{
    sw_sorter_sort(keys);
    size_t kept = 0;
    for (size_t i = 0; i < keys->count; i++) {
        if (kept == 0 || keys->at[i].key != keys->at[kept - 1].key) {
            keys->at[kept++] = keys->at[i];
        }
    }
    keys->count = kept;
}

void sw_wants_write(sw_wants *wants, sw_writer *writer)
{
    for (int kind = 0; kind < SW_WANT_KINDS; kind++) {
        sort_and_thin(&wants->keys[kind]);
        sw_write_varint(writer, wants->keys[kind].count);
        uint64_t last = 0;
        SW_LIST_EACH (const sw_keyed, each, wants->keys[kind]) {
            sw_write_varint(writer, each->key - last);
            last = each->key;
        }
    }
}

bool sw_wants_read(sw_wants *wants, sw_reader *reader)
{
    sw_wants_clear(wants);
    for (int kind = 0; kind < SW_WANT_KINDS; kind++) {
        uint64_t key = 0;
        for (uint64_t left = sw_read_varint(reader); left > 0 && !reader->failed; left--) {
            key += sw_read_varint(reader);
            reader->failed |= !sw_sorter_add(&wants->keys[kind], key, 0);
        }
    }
    return !reader->failed;
}

bool sw_wants_have(const sw_wants *wants, sw_want_kind kind, uint64_t key)
{
    const sw_sorter *keys = &wants->keys[kind];
    const size_t place = SW_LIST_COUNT_UP_TO(*keys, key);
    return place > 0 && keys->at[place - 1].key == key;
}

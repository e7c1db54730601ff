#include "sim/share/mirroring.h"

#include <stdlib.h>

#include "sim/state.h"

enum {
    REVIEW_PERIOD = SW_MIRROR_REVIEW_TICKS,
    REVIEWED_TOGETHER = 64,
    TOUCHING_RATE = 10,
    MOST_TILES = 1 << 18
};

/* Bodies in one tile, and of about one size and speed, are in sight of the same watchers. */
#define TILE 32.0       /* metres across */
#define TILE_HEIGHT 8.0 /* also by how much a margin of one tile grows it, up and down */
#define BLOCK_SPAN 8.0  /* tiles */
#define LOOKAHEAD 0.5   /* seconds at a body's speed, on top of its next review */

enum { SEND = 1, SEND_VALUES = 2 };

void sw_mirroring_free(sw_mirroring *mirroring)
{
    for (size_t i = 0; i < SW_MAX_WATCHERS; i++) {
        sw_wants_free(&mirroring->watchers[i].wants);
        free(mirroring->watchers[i].parcel.bytes);
    }
    free(mirroring->slots.at);
    free(mirroring->wanted.at);
    free(mirroring->watched.at);
    free(mirroring->urgency.at);
    free(mirroring->tiles.cells);
    free(mirroring->tile_masks.at);
    sw_parcel_maker_free(&mirroring->maker);
    free(mirroring->entry.bytes);
}

void sw_mirroring_restart(sw_mirroring *mirroring)
{
    SW_LIST_EACH (sw_mirrored_slot, slot, mirroring->slots) {
        *slot = (sw_mirrored_slot){0};
    }
    mirroring->slots.count = 0;
    mirroring->maker.indexed = NULL;
}

void sw_mirroring_forget(sw_mirroring *mirroring, size_t watcher)
{
    SW_LIST_EACH (sw_mirrored_slot, slot, mirroring->slots) {
        slot->shown &= ~(1ULL << watcher);
    }
}

typedef struct update {
    sw_mirroring *mirroring;
    const sw_sim *sim;
    const sw_atlas *atlas;
    uint64_t present; /* of watchers, as are these: */
    uint64_t holding[SW_MAX_TERRITORY + 1];
    uint64_t grouping; /* those that want cohesion groups */
    bool failed;
} update;

static bool any_circle_reaches(const sw_wants *wants, sw_v3 centre, double reach)
{
    SW_LIST_EACH (const sw_keyed, each, wants->keys[SW_WANT_CIRCLE]) {
        const sw_circle circle = sw_circle_of(each->key);
        const double x = circle.x - centre.x, z = circle.z - centre.z, far = circle.radius + reach;
        if (x * x + z * z <= far * far) {
            return true;
        }
    }
    return false;
}

static uint64_t find_watchers(const update *job, sw_v3 centre, double margin)
{
    const double across = (margin + 0.5) * TILE + job->mirroring->border;
    const sw_v3 half = {across, (margin + 0.5) * TILE_HEIGHT, across};
    double min[3], max[3];
    sw_v3_store(sw_v3_sub(centre, half), min);
    sw_v3_store(sw_v3_add(centre, half), max);
    const uint64_t territories = sw_atlas_overlap(job->atlas, job->sim->settings, min, max) & ~1ULL;
    uint64_t found = 0;
    for (uint64_t left = job->present; left != 0; left &= left - 1) {
        const sw_watcher *watcher = &job->mirroring->watchers[__builtin_ctzll(left)];
        if ((territories >> watcher->territory & 1) ||
            any_circle_reaches(&watcher->wants, centre, (margin + 0.75) * TILE)) {
            found |= left & -left;
        }
    }
    return found;
}

/* Of a block of `span` tiles each way. `margin` is in tiles. */
static uint64_t watchers_of_block(update *job, const double at[3], double span, double margin)
{
    sw_mirroring *mirroring = job->mirroring;
    const double across = span * TILE, high = span * TILE_HEIGHT;
    const sw_v3 block = {floor(at[0] / across), floor(at[1] / high), floor(at[2] / across)};
    const uint64_t key =
        sw_key_mix(sw_key_mix((uint64_t)(int64_t)block.x, (uint64_t)(int64_t)block.z),
                   (uint64_t)(int64_t)block.y << 32 | (uint32_t)margin << 1 | (span > 1.0));
    const uint32_t index = sw_keymap_get(&mirroring->tiles, key);
    if (index != SW_NONE) {
        return mirroring->tile_masks.at[index];
    }
    /* Its corner tiles are less than 0.75 of its span further out than its centre. */
    const uint64_t found = find_watchers(
        job, (sw_v3){(block.x + 0.5) * across, (block.y + 0.5) * high, (block.z + 0.5) * across},
        margin + 0.75 * (span - 1.0));
    job->failed |=
        !SW_LIST_PUSH(mirroring->tile_masks, found) ||
        !sw_keymap_put(&mirroring->tiles, key, (uint32_t)mirroring->tile_masks.count - 1);
    return found;
}

/* Most bodies are far from any watcher, and a few large blocks say so. */
static uint64_t watchers_near(update *job, const double at[3], double margin)
{
    return watchers_of_block(job, at, BLOCK_SPAN, margin) != 0
               ? watchers_of_block(job, at, 1.0, margin)
               : 0;
}

/* A body stays in sight for one tile further than it takes to come into it. */
static void review(update *job, uint32_t slot)
{
    const sw_bodies *bodies = &job->sim->bodies;
    sw_mirrored_slot *mirrored = &job->mirroring->slots.at[slot];
    if (bodies->slots[slot].id == 0 || !sw_bodies_holds(bodies, slot)) {
        mirrored->near = 0;
        return;
    }
    const sw_body_state *state = &bodies->states[slot];
    const double seconds = LOOKAHEAD + (double)REVIEW_PERIOD / job->sim->settings->tick_rate;
    const double margin = ceil((sw_model_reach(bodies->slots[slot].model) +
                                seconds * sw_v3_length(sw_v3_loadf(state->velocity))) /
                               TILE);
    const uint64_t near = watchers_near(job, state->position, margin);
    const uint64_t doubtful = mirrored->near & ~near;
    mirrored->near =
        near | (doubtful != 0 ? doubtful & watchers_near(job, state->position, margin + 1.0) : 0);
    const uint64_t group = bodies->meta[slot].cohesion;
    for (uint64_t left = group != 0 ? job->grouping : 0; left != 0; left &= left - 1) {
        if (sw_wants_have(&job->mirroring->watchers[__builtin_ctzll(left)].wants, SW_WANT_GROUP,
                          group)) {
            mirrored->near |= left & -left;
        }
    }
    job->mirroring->watched.at[slot] |= mirrored->near != 0;
}

static void take_commanded(update *job, uint32_t slot)
{
    const sw_sim *sim = job->sim;
    job->mirroring->urgency.at[slot] |= SEND;
    if (sim->bodies.slots[slot].teleported_tick == sim->tick) {
        review(job, slot);
    }
}

/* Any node may have a mirror of a body that has just been handed here, even if it was removed at
 * once. */
static void take_arrival(update *job, uint32_t slot)
{
    sw_mirrored_slot *mirrored = &job->mirroring->slots.at[slot];
    mirrored->id = job->sim->bodies.meta[slot].generation << SW_SLOT_BITS | slot;
    mirrored->shown = job->present;
    job->mirroring->watched.at[slot] = true;
    job->mirroring->urgency.at[slot] |= SEND | SEND_VALUES;
    review(job, slot);
}

static void review_bodies(update *job, uint32_t known)
{
    const sw_sim *sim = job->sim;
    const sw_bodies *bodies = &sim->bodies;
    sw_mirroring *mirroring = job->mirroring;
    for (uint32_t first = (uint32_t)(sim->tick % REVIEW_PERIOD) * REVIEWED_TOGETHER; first < known;
         first += REVIEW_PERIOD * REVIEWED_TOGETHER) {
        for (uint32_t slot = first; slot < first + REVIEWED_TOGETHER && slot < known; slot++) {
            review(job, slot);
        }
    }
    for (uint32_t slot = known; slot < bodies->slot_count; slot++) {
        review(job, slot);
    }
    SW_LIST_EACH (const uint32_t, slot, sim->commanded) {
        take_commanded(job, *slot);
    }
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (bodies->holdings->heard[slot] + 1 == (uint32_t)sim->tick && sim->tick > 1 &&
            sw_bodies_holds(bodies, slot) && mirroring->slots.at[slot].shown == 0) {
            take_arrival(job, slot);
        }
        mirroring->wanted.at[slot] =
            mirroring->watched.at[slot] ? mirroring->slots.at[slot].near & job->present : 0;
    }
}

static void add_bodies_with_values(const update *job, uint64_t watchers)
{
    const sw_values *values = &job->sim->values;
    for (size_t i = 0; watchers != 0 && i < values->holders.count; i++) {
        const sw_holder_key key = values->holders.at[i]->key;
        if (sw_holder_key_kind(key) == SW_HOLDER_BODY) {
            job->mirroring->wanted.at[SW_SLOT_OF(sw_holder_key_id(key))] |= watchers;
        }
    }
}

static void add_named_bodies(const update *job)
{
    const sw_sim *sim = job->sim;
    sw_mirroring *mirroring = job->mirroring;
    uint64_t wanting_values = 0;
    for (uint64_t left = job->present; left != 0; left &= left - 1) {
        const sw_wants *wants = &mirroring->watchers[__builtin_ctzll(left)].wants;
        wanting_values |= sw_wants_have(wants, SW_WANT_BODY, SW_EVERY_HOLDER) ? left & -left : 0;
        SW_LIST_EACH (const sw_keyed, body, wants->keys[SW_WANT_BODY]) {
            const uint32_t slot = sw_bodies_find(&sim->bodies, body->key);
            if (slot != SW_NONE) {
                mirroring->wanted.at[slot] |= left & -left;
            }
        }
    }
    add_bodies_with_values(job, wanting_values);
    SW_LIST_EACH (const sw_joint_state, joint, sim->joints) {
        for (int side = 0; joint->bodies[1] != 0 && side < 2; side++) {
            mirroring->wanted.at[SW_SLOT_OF(joint->bodies[side])] |=
                job->holding[sw_sim_holder(sim, joint->bodies[!side])];
        }
    }
    SW_LIST_EACH (const sw_holder_key, key, sim->values.changed) {
        const uint32_t slot = sw_bodies_find(&sim->bodies, sw_holder_key_id(*key));
        if (sw_holder_key_kind(*key) == SW_HOLDER_BODY && slot != SW_NONE) {
            mirroring->urgency.at[slot] |= SEND_VALUES;
        }
    }
}

/* The holder of a mirror in an island is shown the rest of it. */
static void spread_over_islands(const update *job)
{
    const sw_sim *sim = job->sim;
    uint64_t *wanted = job->mirroring->wanted.at;
    uint8_t *urgency = job->mirroring->urgency.at;
    SW_LIST_EACH (const uint32_t, slot, sim->islands.solved.members) {
        const uint32_t leader = sw_islands_leader(&sim->islands, *slot);
        wanted[leader] |= wanted[*slot] | job->holding[sim->bodies.holdings->holders[*slot]];
        urgency[leader] |= urgency[*slot] & SEND;
    }
    SW_LIST_EACH (const uint32_t, slot, sim->islands.solved.members) {
        const uint32_t leader = sw_islands_leader(&sim->islands, *slot);
        wanted[*slot] = wanted[leader];
        urgency[*slot] |= urgency[leader] & SEND;
    }
}

static void send_entry(update *job, uint64_t to)
{
    const sw_writer *entry = &job->mirroring->entry;
    job->failed |= entry->failed;
    for (; to != 0 && !entry->failed; to &= to - 1) {
        sw_writer *parcel = &job->mirroring->watchers[__builtin_ctzll(to)].parcel;
        if (parcel->size == 0) {
            sw_parcel_write_head(
                &(sw_parcel_head){.tick = job->sim->tick, .from = sw_sim_territory(job->sim)},
                parcel);
        }
        sw_write_bytes(parcel, entry->bytes, entry->size);
    }
}

static void send_gone(update *job, sw_body_id id, uint32_t flags, uint64_t to)
{
    if (to != 0) {
        job->mirroring->entry.size = 0;
        sw_parcel_write_gone(id, sw_sim_territory(job->sim), flags, &job->mirroring->entry);
        send_entry(job, to);
    }
}

static void send_body(update *job, uint32_t slot, uint32_t flags, uint64_t to)
{
    const sw_sim *sim = job->sim;
    if (to != 0) {
        job->mirroring->entry.size = 0;
        sw_parcel_maker_write(&job->mirroring->maker, sim, slot,
                              sim->bodies.holdings->promised[slot], flags, &job->mirroring->entry);
        send_entry(job, to);
    }
}

/* Sleeping counts as a disturbance, but moves nothing. An island's turns fall on the same ticks. */
static uint32_t urgency_of(const update *job, uint32_t slot)
{
    const sw_sim *sim = job->sim;
    const sw_bodies *bodies = &sim->bodies;
    const uint32_t rate = sim->settings->tick_rate;
    const uint64_t turn = sim->tick + sw_islands_leader(&sim->islands, slot);
    const bool moved_by_touch =
        turn % (rate / TOUCHING_RATE) == 0 &&
        bodies->slots[slot].disturbed_tick > job->mirroring->slots.at[slot].sent_tick &&
        memcmp(&bodies->states[slot], &bodies->next[slot], sizeof(sw_body_state)) != 0;
    const bool leaving = bodies->holdings->promised[slot] != bodies->holdings->territory;
    return job->mirroring->urgency.at[slot] | (moved_by_touch || leaving ? SEND : 0U) |
           (turn % rate == 0 ? SEND_VALUES : 0U);
}

static void send_slot(update *job, uint32_t slot)
{
    const sw_sim *sim = job->sim;
    const sw_slot *body = &sim->bodies.slots[slot];
    sw_mirrored_slot *mirrored = &job->mirroring->slots.at[slot];
    mirrored->shown &= job->present;
    const bool is_own = sw_bodies_holds(&sim->bodies, slot);
    if (!is_own || body->id != mirrored->id) {
        send_gone(job, mirrored->id, 0, is_own ? mirrored->shown : 0);
        mirrored->shown = 0;
        mirrored->id = body->id;
    }
    if (!is_own || body->id == 0) {
        return;
    }
    const uint64_t wanted = job->mirroring->wanted.at[slot];
    const uint32_t urgency = urgency_of(job, slot);
    send_gone(job, body->id, SW_PARCEL_OUT_OF_SIGHT, mirrored->shown & ~wanted);
    send_body(job, slot, SW_PARCEL_VALUES, wanted & ~mirrored->shown);
    if (urgency != 0) {
        const bool jumped = body->teleported_tick == sim->tick;
        send_body(job, slot,
                  (urgency & SEND_VALUES ? SW_PARCEL_VALUES : 0U) |
                      (jumped ? SW_PARCEL_JUMPED : 0U),
                  wanted & mirrored->shown);
        mirrored->sent_tick = sim->tick;
    }
    mirrored->shown = wanted;
}

static void list_watchers(update *job)
{
    for (size_t i = 0; i < SW_MAX_WATCHERS; i++) {
        sw_watcher *watcher = &job->mirroring->watchers[i];
        watcher->parcel.size = 0;
        if (watcher->present && watcher->territory != sw_sim_territory(job->sim)) {
            job->present |= 1ULL << i;
            job->holding[watcher->territory] |= 1ULL << i;
            job->grouping |= (uint64_t)(watcher->wants.keys[SW_WANT_GROUP].count > 0) << i;
        }
    }
}

bool sw_mirroring_update(sw_mirroring *mirroring, const sw_sim *sim, const sw_atlas *atlas)
{
    update job = {.mirroring = mirroring, .sim = sim, .atlas = atlas};
    list_watchers(&job);
    const uint32_t count = sim->bodies.slot_count, known = (uint32_t)mirroring->slots.count;
    if (count == 0 || job.present == 0) {
        sw_mirroring_restart(mirroring);
        return true;
    }
    if (!SW_LIST_RESIZE(mirroring->wanted, count) || !SW_LIST_RESIZE(mirroring->urgency, count) ||
        !SW_LIST_RESIZE(mirroring->watched, count) || !SW_LIST_RESIZE(mirroring->slots, count)) {
        return false;
    }
    if (mirroring->stale || mirroring->tile_masks.count > MOST_TILES) {
        mirroring->stale = false;
        mirroring->tile_masks.count = 0;
        sw_keymap_clear(&mirroring->tiles);
    }
    memset(mirroring->urgency.at, 0, count);
    review_bodies(&job, known);
    add_named_bodies(&job);
    spread_over_islands(&job);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (mirroring->wanted.at[slot] == 0 && !mirroring->watched.at[slot]) {
            continue;
        }
        const sw_mirrored_slot *mirrored = &mirroring->slots.at[slot];
        if ((mirroring->wanted.at[slot] | mirrored->shown) != 0) {
            send_slot(&job, slot);
        }
        mirroring->watched.at[slot] = (mirrored->near | mirrored->shown) != 0;
    }
    for (size_t i = 0; i < SW_MAX_WATCHERS; i++) {
        sw_writer *parcel = &mirroring->watchers[i].parcel;
        if (parcel->size > 0) {
            sw_parcel_write_end(parcel);
        }
        job.failed |= parcel->failed;
    }
    return !job.failed;
}

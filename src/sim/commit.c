/* The end of a tick: its poses go into the history, and all lasting state into its hash. */
#define XXH_INLINE_ALL
#include <stdatomic.h>
#include <xxhash.h>

#include "kernel/body/extension.h"
#include "kernel/random.h"
#include "kernel/simd.h"
#include "sim/state.h"

typedef struct hashing {
    sw_sim *sim;
    /* Bodies' digests are added up, so it does not matter which worker finishes first. */
    _Atomic uint64_t sum;
} hashing;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    sw_random random = {hash ^ value};
    return sw_random_next(&random);
}

SW_INLINE uint64_t slot_digest(const sw_bodies *bodies, size_t slot)
{
    const sw_body_meta *meta = &bodies->meta[slot];
    const uint64_t id = meta->generation << SW_SLOT_BITS | slot;
    if (bodies->slots[slot].id == 0) {
        return mix(0, id);
    }
    uint64_t seed = mix(mix(id, meta->name_hash), meta->region << 1 | meta->pinned);
    seed ^= meta->cohesion;
    uint8_t bytes[SW_BODY_MAX_BYTES];
    const size_t size = sw_body_pack(&bodies->states[slot], bodies->slots[slot].extension, bytes);
    return XXH3_64bits_withSeed(bytes, size, seed);
}

static void commit_slots(void *user, size_t first, size_t end)
{
    hashing *all = user;
    sw_sim *sim = all->sim;
    sw_history_keep(&sim->history, &sim->bodies, first, end);
    uint64_t sum = 0;
    for (size_t slot = first; slot < end; slot++) {
        sum += slot_digest(&sim->bodies, slot);
        sim->bodies.meta[slot].loaded = false;
    }
    atomic_fetch_add(&all->sum, sum);
}

bool sw_sim_commit_tick(sw_sim *sim)
{
    if (!sw_history_open(&sim->history, &sim->bodies, sim->tick)) {
        return false;
    }
    sim->bodies.spans_stale = false;
    sim->bodies.next_tick = sim->tick + 1;
    hashing all = {.sim = sim};
    sw_workers_run_chunks(sim->workers, sim->bodies.slot_count, commit_slots, &all);
    if (!sw_history_close(&sim->history)) {
        return false;
    }

    uint64_t hash = sw_world_hash(sim->world, sw_world_item_count(sim->world));
    hash = mix(mix(mix(hash, sim->tick), atomic_load(&all.sum)), sim->joints.last_id);
    for (size_t i = 0; i < sim->joints.count; i++) {
        hash = mix(hash, sw_joint_digest(&sim->joints.at[i]));
    }
    sim->hash = hash + sw_contacts_digest(sim->contacts) + sim->values.digest +
                sw_holdings_digest(sim->bodies.holdings);
    if (!sim->borrows) {
        sw_world_settle(sim->world, sim->tick + sw_sim_notice(sim));
    }
    return true;
}

uint64_t sw_sim_hash(const sw_sim *sim)
{
    return sim->hash;
}

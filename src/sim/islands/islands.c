#include "sim/islands/islands.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "sim/state.h"
#include "sim/support/sets.h"

/* Each body's region is reviewed once in this many ticks, and at once after a teleport. */
#define REVIEW_PERIOD 16
#define MAX_COHESION_RANGE 100.0f

/* Leaves every body alone. */
static bool scatter(sw_partition *partition, uint32_t slot_count)
{
    const uint32_t known = (uint32_t)partition->parents.count;
    if (!SW_LIST_RESIZE(partition->accompanied, slot_count) ||
        !SW_RESERVE(partition->members.at, partition->members.capacity, slot_count) ||
        !SW_LIST_RESIZE(partition->parents, slot_count)) {
        return false;
    }
    for (uint32_t slot = known; slot < slot_count; slot++) {
        partition->parents.at[slot] = slot;
    }
    for (size_t i = 0; i < partition->members.count; i++) {
        const uint32_t slot = partition->members.at[i];
        partition->parents.at[slot] = slot;
        partition->accompanied.at[slot] = false;
    }
    partition->members.count = 0;
    return true;
}

static bool is_pinned(const sw_bodies *bodies, uint32_t slot)
{
    return bodies->ledgers[slot].pinned && bodies->states[slot].carrier == 0;
}

static uint64_t rank(const sw_bodies *bodies, uint32_t slot)
{
    const uint64_t tier = is_pinned(bodies, slot) ? 0 : bodies->states[slot].carrier == 0 ? 1 : 2;
    return tier << 32 | slot;
}

static void enrol(sw_partition *partition, uint32_t slot)
{
    if (!partition->accompanied.at[slot]) {
        partition->accompanied.at[slot] = true;
        partition->members.at[partition->members.count++] = slot;
    }
}

/* False if the two are in islands pinned to different regions. */
static bool unite(sw_partition *partition, const sw_bodies *bodies, uint32_t one, uint32_t other)
{
    const uint32_t a = sw_sets_root(partition->parents.at, one);
    const uint32_t b = sw_sets_root(partition->parents.at, other);
    if (a == b) {
        return true;
    }
    if (is_pinned(bodies, a) && is_pinned(bodies, b) &&
        bodies->ledgers[a].region != bodies->ledgers[b].region) {
        return false;
    }
    const bool a_leads = rank(bodies, a) < rank(bodies, b);
    partition->parents.at[a_leads ? b : a] = a_leads ? a : b;
    enrol(partition, a);
    enrol(partition, b);
    return true;
}

/* Points every member straight at its leader. */
static void flatten(sw_partition *partition)
{
    partition->island_count = 0;
    for (size_t i = 0; i < partition->members.count; i++) {
        const uint32_t slot = partition->members.at[i];
        partition->parents.at[slot] = sw_sets_root(partition->parents.at, slot);
        partition->island_count += partition->parents.at[slot] == slot;
    }
}

/* Joints come before cohesion and contacts, so whether one crosses islands is a lasting fact. */
static void unite_bonded(sw_sim *sim)
{
    sw_partition *partition = &sim->islands.solved;
    const sw_bodies *bodies = &sim->bodies;
    for (size_t i = 0; i < bodies->riders.count; i++) {
        const uint32_t slot = bodies->riders.at[i].index;
        unite(partition, bodies, slot, SW_SLOT_OF(bodies->states[slot].carrier));
    }
    for (size_t i = 0; i < sim->joints.count; i++) {
        sw_kept_joint *joint = &sim->joints.at[i];
        const bool crosses =
            joint->bodies[1] != 0 &&
            !unite(partition, bodies, SW_SLOT_OF(joint->bodies[0]), SW_SLOT_OF(joint->bodies[1]));
        if (crosses != joint->crosses_islands) {
            joint->crosses_islands = crosses;
            sim->joints.changed_tick = sim->tick + 1;
        }
        sim->islands.crossings += crosses;
    }
    const sw_keyed *cohering = bodies->cohering.at;
    for (size_t first = 0, i = 1; i < bodies->cohering.count; i++) {
        if (cohering[i].key == cohering[first].key) {
            unite(partition, bodies, cohering[first].index, cohering[i].index);
        } else {
            first = i;
        }
    }
}

/* A pier or a kinematic hull is an obstacle to many islands, and joins none of them. */
static void unite_near(sw_sim *sim)
{
    const sw_broad_phase *broad = &sim->broad_phase;
    for (size_t i = 0; i < broad->pairs.count; i++) {
        const sw_pair pair = sw_broad_phase_pair(broad, i);
        if (broad->sweeps.at[pair.a].role & broad->sweeps.at[pair.b].role & SW_SWEEP_DYNAMIC) {
            unite(&sim->islands.solved, &sim->bodies, pair.a, pair.b);
        }
    }
}

static void hand_over(sw_sim *sim, uint32_t slot, sw_region_id region)
{
    sw_body_ledger *ledger = &sim->bodies.ledgers[slot];
    if (!ledger->pinned && ledger->region != region) {
        ledger->region = region;
        sim->stats.handovers++;
    }
}

static void review_region(sw_sim *sim, uint32_t slot)
{
    const sw_bodies *bodies = &sim->bodies;
    if (bodies->slots[slot].id != 0 && sw_islands_leader(&sim->islands, slot) == slot) {
        hand_over(sim, slot,
                  sw_region_follow(sim->settings, bodies->ledgers[slot].region,
                                   bodies->states[slot].position));
    }
}

static void assign_regions(sw_sim *sim)
{
    const sw_bodies *bodies = &sim->bodies;
    const sw_partition *partition = &sim->islands.solved;
    for (uint32_t slot = (uint32_t)(sim->tick % REVIEW_PERIOD); slot < bodies->slot_count;
         slot += REVIEW_PERIOD) {
        review_region(sim, slot);
    }
    for (uint32_t slot = 0; sim->stays_changed && slot < bodies->slot_count; slot++) {
        if (bodies->slots[slot].teleported_tick > sim->tick) {
            review_region(sim, slot);
        }
    }
    for (size_t i = 0; i < partition->members.count; i++) {
        const uint32_t slot = partition->members.at[i];
        hand_over(sim, slot, bodies->ledgers[partition->parents.at[slot]].region);
    }
}

static void warn_of_crossings(sw_sim *sim)
{
    for (size_t i = 0; i < sim->joints.count; i++) {
        const sw_kept_joint *joint = &sim->joints.at[i];
        for (int side = 0; joint->crosses_islands && side < 2; side++) {
            const uint32_t slot = SW_SLOT_OF(joint->bodies[side]);
            if (!sim->bodies.ledgers[slot].warned_split) {
                sim->bodies.ledgers[slot].warned_split = true;
                sw_sim_report_body(sim, SW_EVENT_JOINT_SPLIT, slot, joint->id);
            }
        }
    }
}

static bool within_range(const sw_sim *sim, sw_pair pair)
{
    const sw_broad_phase *broad = &sim->broad_phase;
    const double radii =
        (double)sim->bodies.slots[pair.a].model->radius + sim->bodies.slots[pair.b].model->radius;
    return sw_v3_distance(broad->sweeps.at[pair.a].center, broad->sweeps.at[pair.b].center) <=
           radii + broad->extra_range;
}

/* The embedder's test is not recorded, so it joins a copy of the islands that no hash sees. */
static bool apply_cohesion_test(sw_sim *sim)
{
    sw_islands *islands = &sim->islands;
    const sw_bodies *bodies = &sim->bodies;
    if (!scatter(&islands->shown, bodies->slot_count)) {
        return false;
    }
    for (size_t i = 0; i < islands->solved.members.count; i++) {
        const uint32_t slot = islands->solved.members.at[i];
        unite(&islands->shown, bodies, slot, sw_islands_leader(islands, slot));
    }
    for (size_t i = 0; i < sim->broad_phase.neighbours.count; i++) {
        const sw_pair pair = sim->broad_phase.neighbours.at[i];
        if (!within_range(sim, pair)) {
            continue;
        }
        const sw_body a = sw_bodies_describe(bodies, pair.a);
        const sw_body b = sw_bodies_describe(bodies, pair.b);
        if (islands->test(islands->test_user, &a, &b)) {
            unite(&islands->shown, bodies, pair.a, pair.b);
        }
    }
    flatten(&islands->shown);
    return true;
}

static bool form(sw_sim *sim)
{
    sw_islands *islands = &sim->islands;
    if (!scatter(&islands->solved, sim->bodies.slot_count)) {
        return false;
    }
    islands->crossings = 0;
    unite_bonded(sim);
    unite_near(sim);
    flatten(&islands->solved);
    sim->stats.islands = islands->solved.island_count;
    return true;
}

bool sw_islands_bind(sw_sim *sim)
{
    return form(sim); /* the broad phase has found no pairs yet */
}

bool sw_islands_form(sw_sim *sim)
{
    if (!form(sim)) {
        return false;
    }
    assign_regions(sim);
    if (sim->islands.crossings > 0) {
        warn_of_crossings(sim);
    }
    sim->islands.tested = sim->islands.test != NULL;
    return !sim->islands.tested || apply_cohesion_test(sim);
}

static void free_partition(sw_partition *partition)
{
    free(partition->parents.at);
    free(partition->accompanied.at);
    free(partition->members.at);
}

void sw_islands_free(sw_islands *islands)
{
    free_partition(&islands->solved);
    free_partition(&islands->shown);
}

sw_status sw_sim_set_cohesion(sw_sim *sim, sw_cohesion_test *test, void *user, float range,
                              sw_error *error)
{
    if (test && !(range >= 0.0f && range <= MAX_COHESION_RANGE)) {
        return sw_fail(error, SW_LIMIT, "a cohesion test's range must be from 0 to %g m",
                       MAX_COHESION_RANGE);
    }
    sim->islands.test = test;
    sim->islands.test_user = user;
    sim->broad_phase.extra_range = test ? range : 0.0f;
    return SW_OK;
}

static const sw_partition *shown_partition(const sw_sim *sim)
{
    return sim->islands.tested ? &sim->islands.shown : &sim->islands.solved;
}

static sw_region_def region_holding(const sw_sim *sim, uint32_t slot)
{
    const sw_body_ledger *ledgers = sim->bodies.ledgers;
    const uint32_t leader = shown_partition(sim)->parents.at[slot];
    const bool leader_lives = sim->bodies.slots[leader].id != 0;
    return sw_region_describe(sim->settings, ledgers[leader_lives ? leader : slot].region);
}

sw_status sw_sim_authority(const sw_sim *sim, sw_body_id id, sw_authority *authority,
                           sw_error *error)
{
    uint32_t slot;
    SW_TRY(sw_bodies_need(&sim->bodies, id, &slot, error));
    const sw_partition *partition = shown_partition(sim);
    *authority = (sw_authority){
        .island = partition->accompanied.at[slot] ? partition->parents.at[slot] + 1ULL : 0,
        .joint_count = sim->bodies.ledgers[slot].joint_count,
        .pinned = sim->bodies.ledgers[slot].pinned};
    const sw_region_def region = region_holding(sim, slot);
    memcpy(authority->region, region.name, sizeof region.name);
    return SW_OK;
}

#include "sim/islands/islands.h"

#include <stdlib.h>
#include <string.h>

#include "sim/support/sets.h"

/* Each body's region is reviewed once in this many ticks, and at once after a teleport. */
#define REVIEW_PERIOD 16

/* Leaves every body alone. */
static bool reset_partition(sw_partition *partition, uint32_t slot_count)
{
    const uint32_t known = (uint32_t)partition->parents.count;
    if (!SW_LIST_RESIZE(partition->accompanied, slot_count) ||
        !SW_LIST_RESERVE(partition->members, slot_count) ||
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
    return bodies->meta[slot].pinned && bodies->states[slot].carrier == 0;
}

static uint64_t rank(const sw_bodies *bodies, uint32_t slot)
{
    const uint64_t tier = is_pinned(bodies, slot) ? 0 : bodies->states[slot].carrier == 0 ? 1 : 2;
    return tier << 32 | slot;
}

static void add_member(sw_partition *partition, uint32_t slot)
{
    if (!partition->accompanied.at[slot]) {
        SW_ASSERT(partition->members.count < partition->members.capacity);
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
        bodies->meta[a].region != bodies->meta[b].region) {
        return false;
    }
    const bool a_leads = rank(bodies, a) < rank(bodies, b);
    partition->parents.at[a_leads ? b : a] = a_leads ? a : b;
    add_member(partition, a);
    add_member(partition, b);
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
static void unite_bonded(sw_islands *islands, const sw_bodies *bodies, sw_joints *joints)
{
    sw_partition *partition = &islands->solved;
    for (size_t i = 0; i < bodies->riders.count; i++) {
        const uint32_t slot = bodies->riders.at[i].index;
        unite(partition, bodies, slot, SW_SLOT_OF(bodies->states[slot].carrier));
    }
    SW_LIST_EACH (sw_joint_state, joint, *joints) {
        const bool crosses =
            joint->bodies[1] != 0 &&
            !unite(partition, bodies, SW_SLOT_OF(joint->bodies[0]), SW_SLOT_OF(joint->bodies[1]));
        if (crosses != joint->crosses_islands) {
            joint->crosses_islands = crosses;
            joints->changed_tick = bodies->next_tick;
        }
        islands->crossings += crosses;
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
static void unite_near(sw_islands *islands, const sw_broad_phase *broad)
{
    for (size_t i = 0; i < broad->pairs.count; i++) {
        const sw_pair pair = sw_broad_phase_pair(broad, i);
        if (broad->proxies.at[pair.a].role & broad->proxies.at[pair.b].role & SW_PROXY_DYNAMIC) {
            unite(&islands->solved, broad->bodies, pair.a, pair.b);
        }
    }
}

bool sw_islands_form(sw_islands *islands, const sw_bodies *bodies, sw_joints *joints,
                     const sw_broad_phase *broad)
{
    if (!reset_partition(&islands->solved, bodies->slot_count)) {
        return false;
    }
    islands->crossings = 0;
    unite_bonded(islands, bodies, joints);
    unite_near(islands, broad);
    flatten(&islands->solved);
    return true;
}

static void hand_over(sw_islands *islands, sw_body_meta *meta, sw_region_id region)
{
    if (!meta->pinned && meta->region != region) {
        meta->region = region;
        islands->handovers++;
    }
}

static void review_region(sw_islands *islands, const sw_settings *settings, sw_bodies *bodies,
                          uint32_t slot)
{
    if (bodies->slots[slot].id != 0 && sw_islands_leader(islands, slot) == slot) {
        hand_over(
            islands, &bodies->meta[slot],
            sw_region_follow(settings, bodies->meta[slot].region, bodies->states[slot].position));
    }
}

void sw_islands_assign_regions(sw_islands *islands, const sw_step *step, sw_bodies *bodies)
{
    const sw_partition *partition = &islands->solved;
    for (uint32_t slot = (uint32_t)(step->tick % REVIEW_PERIOD); slot < bodies->slot_count;
         slot += REVIEW_PERIOD) {
        review_region(islands, step->settings, bodies, slot);
    }
    for (uint32_t slot = 0; bodies->spans_stale && slot < bodies->slot_count; slot++) {
        if (bodies->slots[slot].teleported_tick > step->tick) {
            review_region(islands, step->settings, bodies, slot);
        }
    }
    for (size_t i = 0; i < partition->members.count; i++) {
        const uint32_t slot = partition->members.at[i];
        hand_over(islands, &bodies->meta[slot], bodies->meta[partition->parents.at[slot]].region);
    }
}

void sw_islands_report_split_joints(const sw_islands *islands, const sw_joints *joints,
                                    sw_bodies *bodies, sw_events *events)
{
    for (size_t i = 0; islands->crossings > 0 && i < joints->count; i++) {
        const sw_joint_state *joint = &joints->at[i];
        for (int side = 0; joint->crosses_islands && side < 2; side++) {
            const uint32_t slot = SW_SLOT_OF(joint->bodies[side]);
            if (!bodies->meta[slot].warned_split) {
                bodies->meta[slot].warned_split = true;
                sw_events_add_body(events, SW_EVENT_JOINT_SPLIT, bodies, slot, joint->id);
            }
        }
    }
}

static bool within_range(const sw_broad_phase *broad, sw_pair pair)
{
    const double radii = (double)broad->bodies->slots[pair.a].model->radius +
                         broad->bodies->slots[pair.b].model->radius;
    return sw_v3_distance(broad->proxies.at[pair.a].center, broad->proxies.at[pair.b].center) <=
           radii + broad->extra_range;
}

/* The embedder's test is not recorded, so it joins a copy of the islands that no hash sees. */
bool sw_islands_apply_test(sw_islands *islands, const sw_broad_phase *broad)
{
    const sw_bodies *bodies = broad->bodies;
    islands->tested = islands->test != NULL;
    if (!islands->tested) {
        return true;
    }
    if (!reset_partition(&islands->shown, bodies->slot_count)) {
        return false;
    }
    for (size_t i = 0; i < islands->solved.members.count; i++) {
        const uint32_t slot = islands->solved.members.at[i];
        unite(&islands->shown, bodies, slot, sw_islands_leader(islands, slot));
    }
    for (size_t i = 0; i < broad->neighbours.count; i++) {
        const sw_pair pair = broad->neighbours.at[i];
        if (!within_range(broad, pair)) {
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

sw_authority sw_islands_authority(const sw_islands *islands, const sw_settings *settings,
                                  const sw_bodies *bodies, uint32_t slot)
{
    const sw_partition *partition = islands->tested ? &islands->shown : &islands->solved;
    const uint32_t leader = partition->parents.at[slot];
    const uint32_t holder = bodies->slots[leader].id != 0 ? leader : slot;
    const sw_region_def region = sw_region_describe(settings, bodies->meta[holder].region);
    sw_authority authority = {.island = partition->accompanied.at[slot] ? leader + 1ULL : 0,
                              .joint_count = bodies->meta[slot].joint_count,
                              .pinned = bodies->meta[slot].pinned};
    memcpy(authority.region, region.name, sizeof region.name);
    return authority;
}

#include "replay/rerun/id_map.h"

#include <stdlib.h>
#include <xxhash.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "content/names.h"
#include "kernel/sort.h"
#include "sim/access.h"

typedef struct sw_id_pair {
    uint64_t then, now;
    UT_hash_handle hh;
} sw_id_pair;

static sw_id_pair *find(const sw_id_map *map, uint64_t then)
{
    sw_id_pair *pair;
    HASH_FIND(hh, map->pairs, &then, sizeof then, pair);
    return pair;
}

bool sw_id_map_set(sw_id_map *map, uint64_t then, uint64_t now)
{
    map->shifted |= then != now;
    sw_id_pair *pair = find(map, then);
    if (pair) {
        pair->now = now;
        return true;
    }
    pair = malloc(sizeof *pair);
    if (!pair) {
        return false;
    }
    *pair = (sw_id_pair){.then = then, .now = now};
    HASH_ADD(hh, map->pairs, then, sizeof then, pair);
    if (!pair->hh.tbl) {
        free(pair);
        return false;
    }
    return true;
}

uint64_t sw_id_map_get(const sw_id_map *map, uint64_t then)
{
    const sw_id_pair *pair = find(map, then);
    return pair ? pair->now : 0;
}

void sw_id_map_free(sw_id_map *map)
{
    sw_id_pair *pair = map->pairs;
    HASH_CLEAR(hh, map->pairs);
    while (pair) {
        sw_id_pair *next = pair->hh.next;
        free(pair);
        pair = next;
    }
}

/* What two bodies must share in each round, beside the name. */
enum { BY_MODEL = 1, BY_PLACE = 2 };
static const unsigned rounds[] = {BY_MODEL | BY_PLACE, BY_MODEL, BY_PLACE, 0};

/* A body or joint, with a hash of what its counterpart must share in each round; 0 for no match. */
typedef struct candidate {
    uint64_t id;
    uint64_t keys[SW_COUNT(rounds)];
    bool paired;
} candidate;

typedef SW_LIST_OF(candidate) candidates;

static bool list_bodies(candidates *list, const sw_sim *sim)
{
    const sw_body_table table = sw_sim_table(sim);
    list->count = 0;
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        const sw_slot *body = &table.slots[slot];
        if (body->id == 0) {
            continue;
        }
        candidate entry = {.id = body->id};
        for (size_t i = 0; i < SW_COUNT(rounds); i++) {
            const double *position = table.states[slot].position;
            const uint64_t parts[] = {
                sw_name_key(body->name),
                rounds[i] & BY_MODEL ? sw_name_key(body->model->def->name) : 0,
                rounds[i] & BY_PLACE ? XXH3_64bits(position, 3 * sizeof *position) : 0};
            entry.keys[i] = rounds[i] || body->name[0] ? XXH3_64bits(parts, sizeof parts) : 0;
        }
        if (!SW_LIST_PUSH(*list, entry)) {
            return false;
        }
    }
    return true;
}

/* `bodies` turns the IDs of its bodies into the rerun's, unless it is NULL. */
static bool list_joints(candidates *list, const sw_sim *sim, const sw_id_map *bodies)
{
    list->count = 0;
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
        uint64_t ends[2];
        bool lacks_a_body = false;
        for (int i = 0; i < 2; i++) {
            ends[i] = bodies ? sw_id_map_get(bodies, joint.bodies[i]) : joint.bodies[i];
            lacks_a_body |= ends[i] == 0 && joint.bodies[i] != 0;
        }
        const uint64_t kind = XXH3_64bits_withSeed(ends, sizeof ends, joint.kind);
        const candidate entry = {
            joint.id, {XXH3_64bits_withSeed(joint.ends, sizeof joint.ends, kind), kind}, false};
        if (!lacks_a_body && !SW_LIST_PUSH(*list, entry)) {
            return false;
        }
    }
    return true;
}

static bool sort_unpaired(sw_sorter *sorter, const candidates *list, size_t round)
{
    sorter->count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const candidate *entry = &list->at[i];
        if (!entry->paired && entry->keys[round] != 0 &&
            !sw_sorter_add(sorter, entry->keys[round], i)) {
            return false;
        }
    }
    sw_sorter_sort(sorter);
    return true;
}

static bool pair_up(candidates sides[2], sw_id_map *map)
{
    sw_sorter then = {0}, now = {0};
    bool fits = true;
    const bool any = sides[0].at && sides[1].at;
    for (size_t round = 0; any && fits && round < SW_COUNT(rounds); round++) {
        fits = sort_unpaired(&then, &sides[0], round) && sort_unpaired(&now, &sides[1], round);
        for (size_t i = 0, j = 0; fits && i < then.count && j < now.count;) {
            if (then.at[i].key != now.at[j].key) {
                ++*(then.at[i].key < now.at[j].key ? &i : &j);
                continue;
            }
            candidate *first = &sides[0].at[then.at[i++].index];
            candidate *second = &sides[1].at[now.at[j++].index];
            first->paired = second->paired = true;
            fits = sw_id_map_set(map, first->id, second->id);
        }
    }
    map->shifted |= sides[0].count != sides[1].count;
    free(then.at);
    free(now.at);
    return fits;
}

bool sw_id_maps_match(const sw_sim *then, const sw_sim *now, sw_id_map *bodies, sw_id_map *joints)
{
    candidates sides[2] = {0};
    const bool fits = list_bodies(&sides[0], then) && list_bodies(&sides[1], now) &&
                      pair_up(sides, bodies) && list_joints(&sides[0], then, bodies) &&
                      list_joints(&sides[1], now, NULL) && pair_up(sides, joints);
    free(sides[0].at);
    free(sides[1].at);
    return fits;
}

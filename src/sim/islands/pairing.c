/* Which neighbours may collide. A body with too many keeps obstacles first, then the deepest. */
#include "sim/islands/broad_phase.h"

typedef struct sw_crowd {
    uint32_t slot, count;
    uint32_t worst; /* the index of the highest key */
    sw_keyed kept[SW_MAX_PAIRS_PER_BODY];
} sw_crowd;

static bool layers_meet(const sw_broad_phase *broad, uint32_t one, uint32_t other)
{
    return sw_layers_meet(broad->bodies->slots[one].model, broad->bodies->slots[other].model);
}

static inline bool spheres_overlap(const sw_broad_phase *broad, sw_pair pair, double extra)
{
    const sw_proxy *a = &broad->proxies.at[pair.a];
    const sw_proxy *b = &broad->proxies.at[pair.b];
    const sw_v3 offset = sw_v3_sub(a->center, b->center);
    const double reach = (double)a->radius + b->radius + extra;
    return sw_v3_dot(offset, offset) <= reach * reach;
}

static bool paths_meet(const sw_broad_phase *broad, uint32_t one, uint32_t other, double extra)
{
    if (!spheres_overlap(broad, (sw_pair){one, other}, extra) || !layers_meet(broad, one, other)) {
        return false;
    }
    sw_box boxes[2] = {sw_broad_phase_box(broad, one), sw_broad_phase_box(broad, other)};
    boxes[0].swing += extra;
    return sw_boxes_may_meet(&boxes[0], &boxes[1]);
}

static bool is_crowded(const sw_proxy *proxy)
{
    return proxy->pairs > SW_MAX_PAIRS_PER_BODY;
}

bool sw_broad_phase_may_meet(const sw_broad_phase *broad, uint32_t one, uint32_t other,
                             double extra)
{
    return sw_broad_phase_can_push(broad, (sw_pair){one, other}) &&
           !is_crowded(&broad->proxies.at[other]) && paths_meet(broad, one, other, extra);
}

bool sw_broad_phase_may_sense(const sw_broad_phase *broad, uint32_t sensor, uint32_t visitor,
                              double extra)
{
    const sw_proxy *proxies = broad->proxies.at;
    return (proxies[sensor].role & SW_PROXY_SENSOR) &&
           ((proxies[sensor].role | proxies[visitor].role) & SW_PROXY_MOVES) &&
           paths_meet(broad, sensor, visitor, extra);
}

/* `boxes` must have room for it. */
static const sw_box *box_of(sw_broad_phase *broad, uint32_t slot)
{
    uint32_t *index = &broad->proxies.at[slot].box;
    if (*index == SW_NONE) {
        SW_ASSERT(broad->boxes.count < broad->boxes.capacity);
        *index = (uint32_t)broad->boxes.count++;
        broad->boxes.at[*index] = sw_broad_phase_box(broad, slot);
    }
    return &broad->boxes.at[*index];
}

/* People meet each other by their own steps, and one who has a deck is on it. */
static bool may_collide(sw_broad_phase *broad, sw_pair pair)
{
    const sw_bodies *bodies = broad->bodies;
    const bool walks[2] = {bodies->meta[pair.a].walking, bodies->meta[pair.b].walking};
    if (walks[0] && walks[1]) {
        return false;
    }
    if ((walks[0] || walks[1]) &&
        bodies->slots[walks[0] ? pair.a : pair.b].extension->person.deck ==
            bodies->slots[walks[0] ? pair.b : pair.a].id) {
        return true;
    }
    if (!spheres_overlap(broad, pair, 0.0) || !sw_broad_phase_can_push(broad, pair) ||
        !layers_meet(broad, pair.a, pair.b)) {
        return false;
    }
    const sw_box *first = box_of(broad, pair.a);
    return sw_boxes_may_meet(first, box_of(broad, pair.b));
}

/* The body that a pair counts against: the dynamic one, or the smaller. Equals share them out. */
static uint32_t owner_of(const sw_broad_phase *broad, sw_pair pair)
{
    const sw_proxy *proxies = broad->proxies.at;
    if (!(proxies[pair.a].role & proxies[pair.b].role & SW_PROXY_DYNAMIC)) {
        return proxies[pair.a].role & SW_PROXY_DYNAMIC ? pair.a : pair.b;
    }
    const float radii[2] = {broad->bodies->slots[pair.a].model->radius,
                            broad->bodies->slots[pair.b].model->radius};
    const bool first = radii[0] != radii[1] ? radii[0] < radii[1] : (pair.a ^ pair.b) & 1;
    return first ? pair.a : pair.b;
}

static bool add_pair(sw_broad_phase *broad, uint32_t one, uint32_t other)
{
    const sw_pair pair = one < other ? (sw_pair){one, other} : (sw_pair){other, one};
    return sw_sorter_add(&broad->pairs, (uint64_t)pair.a << 32 | pair.b, pair.b);
}

/* Lower is better. A hash orders equal gaps, so that a heap at one point is not bound by its first
 * few.
 */
static uint64_t rank_of(sw_broad_phase *broad, uint32_t owner, uint32_t other)
{
    const double gap = sw_boxes_gap(box_of(broad, owner), box_of(broad, other));
    const uint64_t millimetres = (uint64_t)sw_clamp(gap * 1000.0 + 0x1p22, 0.0, 0x1p23 - 1.0);
    const uint64_t dynamic = (broad->proxies.at[other].role & SW_PROXY_DYNAMIC) != 0;
    return ((dynamic << 23 | millimetres) << 23 | sw_key_mix(owner, other) >> 41) << SW_SLOT_BITS |
           other;
}

static bool offer_to_crowd(sw_broad_phase *broad, uint32_t owner, uint32_t other)
{
    uint32_t index = sw_keymap_get(&broad->crowd_indices, owner);
    if (index == SW_NONE) {
        index = (uint32_t)broad->crowds.count;
        if (!SW_LIST_PUSH(broad->crowds, (sw_crowd){.slot = owner}) ||
            !sw_keymap_put(&broad->crowd_indices, owner, index)) {
            return false;
        }
    }
    sw_crowd *crowd = &broad->crowds.at[index];
    const sw_keyed offer = {rank_of(broad, owner, other), other};
    const bool full = crowd->count == SW_MAX_PAIRS_PER_BODY;
    broad->pairs_cut += full;
    if (!full || offer.key < crowd->kept[crowd->worst].key) {
        crowd->kept[full ? crowd->worst : crowd->count++] = offer;
        for (uint32_t i = 0; i < crowd->count; i++) {
            crowd->worst = crowd->kept[i].key > crowd->kept[crowd->worst].key ? i : crowd->worst;
        }
    }
    return true;
}

/* Starts again, now that it is known which bodies have too many. */
static bool thin_crowds(sw_broad_phase *broad)
{
    bool has_room = true;
    broad->pairs.count = broad->crowds.count = 0;
    sw_keymap_clear(&broad->crowd_indices);
    for (size_t i = 0; has_room && i < broad->neighbours.count; i++) {
        const sw_pair pair = broad->neighbours.at[i];
        if (may_collide(broad, pair)) {
            const uint32_t owner = owner_of(broad, pair);
            has_room = is_crowded(&broad->proxies.at[owner])
                           ? offer_to_crowd(broad, owner, pair.a + pair.b - owner)
                           : add_pair(broad, pair.a, pair.b);
        }
    }
    for (size_t i = 0; has_room && i < broad->crowds.count * SW_MAX_PAIRS_PER_BODY; i++) {
        const sw_crowd *crowd = &broad->crowds.at[i / SW_MAX_PAIRS_PER_BODY];
        has_room = add_pair(broad, crowd->slot, crowd->kept[i % SW_MAX_PAIRS_PER_BODY].index);
    }
    return has_room;
}

bool sw_broad_phase_find_pairs(sw_broad_phase *broad)
{
    bool crowded = false;
    broad->pairs.count = broad->boxes.count = 0;
    for (size_t i = 0; i < broad->neighbours.count; i++) {
        const sw_pair pair = broad->neighbours.at[i];
        if (!SW_LIST_ROOM(broad->boxes, 2)) {
            return false;
        }
        if (may_collide(broad, pair)) {
            sw_proxy *owner = &broad->proxies.at[owner_of(broad, pair)];
            owner->pairs++;
            crowded |= is_crowded(owner);
            if (!crowded && !add_pair(broad, pair.a, pair.b)) {
                return false;
            }
        }
    }
    if (crowded && !thin_crowds(broad)) {
        return false;
    }
    sw_sorter_sort(&broad->pairs);
    return true;
}

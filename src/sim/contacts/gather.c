/* Building a tick's constraint graph. */
#include "sim/contacts/graph.h"

/* Takes over what the last tick, or the step, left of this body. */
static void carry_over(const sw_contacts *contacts, uint32_t slot, sw_contact_body *body)
{
    const uint32_t index = contacts->indices.at[slot];
    const sw_contact_body *old =
        index < contacts->last_bodies.count ? &contacts->last_bodies.at[index] : NULL;
    SW_PREFETCH_ITEM(old, 4);
    const bool known = old && old->id == body->id && body->dynamic;
    body->rest = known ? old->rest : 0;
    body->has_inertia = known && old->awake;
    if (body->has_inertia) {
        body->inertia = old->inertia;
    }
}

/* Gives the index of a slot's contact body, which it adds if need be. The list must have room. */
static uint32_t add_body(sw_contacts *contacts, uint32_t slot)
{
    uint32_t index = slot != SW_NONE ? sw_graph_find(contacts, slot) : SW_NONE;
    if (slot == SW_NONE || index != SW_NONE) {
        return index;
    }
    SW_ASSERT(contacts->bodies.count < contacts->bodies.capacity);
    index = (uint32_t)contacts->bodies.count++;
    const sw_slot *place = &contacts->sim.bodies->slots[slot];
    sw_contact_body *body = &contacts->bodies.at[index];
    SW_PREFETCH_ITEM(body, 4);
    const sw_step_job job = sw_bodies_job(contacts->sim.bodies, slot);
    sw_contact_body_start(body, place->id, &job,
                          sw_detector_pieces(contacts->detector, place->model));
    body->restless |= sw_bodies_is_disturbed(contacts->sim.bodies, slot) ||
                      contacts->sim.bodies->meta[slot].walking;
    carry_over(contacts, slot, body);
    contacts->indices.at[slot] = index;
    return index;
}

/* The region that a body's island is pinned to, or 0. */
static sw_region_id pinned_region(const sw_contacts *contacts, uint32_t slot)
{
    const sw_body_meta *leader =
        &contacts->sim.bodies->meta[sw_islands_leader(contacts->sim.islands, slot)];
    return leader->pinned ? leader->region : 0;
}

static bool needs_ghosts(const sw_contacts *contacts, const sw_contact_body *first,
                         const sw_contact_body *second)
{
    if (!second || !first->dynamic || !second->dynamic) {
        return false;
    }
    const sw_region_id one = pinned_region(contacts, SW_SLOT_OF(first->id));
    const sw_region_id other = one != 0 ? pinned_region(contacts, SW_SLOT_OF(second->id)) : 0;
    return other != 0 && other != one;
}

static bool add_pair(sw_contacts *contacts, const uint32_t indices[2], sw_pair_kind kind)
{
    return sw_pair_set_add_bodies(&contacts->now, &contacts->last, contacts->bodies.at, indices,
                                  kind);
}

static uint64_t joined_key(uint32_t one, uint32_t other)
{
    return one < other ? (uint64_t)one << 32 | other : (uint64_t)other << 32 | one;
}

/* A person's own step takes it over the ground, obstacles and its deck, and among other people. */
static bool is_left_to_person(const sw_bodies *bodies, uint32_t slot, uint32_t other)
{
    return slot != SW_NONE && bodies->meta[slot].walking &&
           (other == SW_NONE || bodies->states[other].motion != SW_MOTION_DYNAMIC ||
            bodies->meta[other].walking ||
            bodies->slots[slot].extension->person.deck == bodies->slots[other].id);
}

/* `known_new` spares a search for the pair. */
static bool add_pairs(sw_contacts *contacts, uint32_t slot, uint32_t other, bool known_new)
{
    if (is_left_to_person(contacts->sim.bodies, slot, other) ||
        is_left_to_person(contacts->sim.bodies, other, slot)) {
        return true;
    }
    if (other != SW_NONE && contacts->sim.bodies->meta[slot].joint_count > 0 &&
        sw_keymap_get(&contacts->joined, joined_key(slot, other)) != SW_NONE) {
        return true;
    }
    if (!SW_LIST_ROOM(contacts->bodies, 2)) {
        return false;
    }
    const uint32_t a = add_body(contacts, slot);
    const uint32_t b = add_body(contacts, other);
    const bool in_order =
        b == SW_NONE || sw_comes_first(sw_graph_body(contacts, a), sw_graph_body(contacts, b));
    const uint32_t indices[2] = {in_order ? a : b, in_order ? b : a};
    const sw_contact_body *first = sw_graph_body(contacts, indices[0]),
                          *second = sw_graph_body(contacts, indices[1]);
    const bool ghosts = needs_ghosts(contacts, first, second);
    const sw_pair_kind kind = ghosts ? SW_PAIR_FIRST_GHOST : SW_PAIR_SOLID;
    if (!known_new &&
        sw_pair_set_find(&contacts->now, (const sw_body_id[]){first->id, second ? second->id : 0},
                         kind) != SW_NONE) {
        return true;
    }
    return add_pair(contacts, indices, kind) &&
           (!ghosts || (add_pair(contacts, indices, SW_PAIR_SECOND_GHOST) &&
                        sw_graph_add_crossing(contacts, SW_PAIRS, indices)));
}

bool sw_graph_add_pair(sw_contacts *contacts, uint32_t slot, uint32_t other)
{
    return add_pairs(contacts, slot, other, false);
}

/* A joint is idle while one of its bodies is disabled or lost. */
static bool takes_part(const sw_contacts *contacts, uint32_t slot)
{
    return slot == SW_NONE || (contacts->sim.bodies->states[slot].motion != SW_MOTION_DISABLED &&
                               !sw_step_is_lost(&contacts->sim.bodies->reports[slot]));
}

static bool add_joint(sw_contacts *contacts, uint32_t index)
{
    const sw_joint_state *joint = &contacts->sim.joints->at[index];
    const uint32_t slots[2] = {SW_SLOT_OF(joint->bodies[0]),
                               joint->bodies[1] != 0 ? SW_SLOT_OF(joint->bodies[1]) : SW_NONE};
    if (!SW_LIST_ROOM(contacts->bodies, 2) || !SW_LIST_ROOM(contacts->joints, 2) ||
        (joint->kind != SW_JOINT_ROPE && slots[1] != SW_NONE &&
         !sw_keymap_put(&contacts->joined, joined_key(slots[0], slots[1]), index))) {
        return false;
    }
    const uint32_t a = add_body(contacts, slots[0]);
    const uint32_t b = add_body(contacts, slots[1]);
    sw_contact_body *bodies[2] = {sw_graph_body(contacts, a), sw_graph_body(contacts, b)};
    const bool ghosts = needs_ghosts(contacts, bodies[0], bodies[1]);
    const bool idle = !takes_part(contacts, slots[0]) || !takes_part(contacts, slots[1]) ||
                      !(bodies[0]->dynamic || (bodies[1] && bodies[1]->dynamic));
    const bool acts = !idle && sw_joint_may_act(joint, bodies, contacts->tick_rate);
    const bool wakes = ghosts || sw_joint_is_driven(joint) || bodies[0]->restless ||
                       (bodies[1] && bodies[1]->restless);
    for (int side = 0; side < 2 && bodies[side]; side++) {
        bodies[side]->held |= acts;
        bodies[side]->restless |= wakes && bodies[side]->dynamic;
    }
    for (int copy = 0; !idle && copy < (ghosts ? 2 : 1); copy++) {
        contacts->joints.at[contacts->joints.count++] =
            (sw_graph_joint){.kept = joint,
                             .index = index,
                             .bodies = {a, b},
                             .ghosts = {ghosts && copy == 1, ghosts && copy == 0},
                             .may_act = acts};
    }
    return idle || !ghosts || sw_graph_add_crossing(contacts, SW_JOINTS, (const uint32_t[]){a, b});
}

/* A body that has lost what it was touching may have lost its support. */
static void wake_unsupported(sw_contacts *contacts)
{
    const sw_pair_set *last = &contacts->last;
    SW_LIST_EACH (const sw_contact_pair, pair, last->pairs) {
        const bool gone = !pair->continued && (pair->record.flags & SW_PAIR_TOUCHING);
        for (int side = 0; gone && side < 2 && pair->record.ids[side] != 0; side++) {
            const uint32_t index = sw_graph_find(contacts, SW_SLOT_OF(pair->record.ids[side]));
            if (index != SW_NONE) {
                contacts->bodies.at[index].rest = 0;
            }
        }
    }
}

/* What the last tick made becomes the past, and its memory is used again. */
static void swap_ticks(sw_contacts *contacts)
{
    const sw_contact_bodies bodies = contacts->last_bodies;
    const sw_pair_set pairs = contacts->last;
    contacts->last_bodies = contacts->bodies;
    contacts->last = contacts->now;
    contacts->bodies = bodies;
    contacts->now = pairs;
    contacts->bodies.count = contacts->joints.count = contacts->crossings.count = 0;
    contacts->points_listed = false;
    sw_pair_set_clear(&contacts->now);
    sw_keymap_clear(&contacts->joined);
    sw_keymap_clear(&contacts->crossing_of);
}

bool sw_graph_gather(sw_contacts *contacts)
{
    const sw_broad_phase *broad = contacts->sim.broad_phase;
    bool has_room = true;
    swap_ticks(contacts);
    for (uint32_t i = 0; has_room && i < contacts->sim.joints->count; i++) {
        has_room = add_joint(contacts, i);
    }
    for (size_t i = 0; has_room && i < broad->pairs.count; i++) {
        const sw_pair pair = sw_broad_phase_pair(broad, i);
        has_room = add_pairs(contacts, pair.a, pair.b, true);
    }
    for (size_t i = 0; has_room && i < broad->grounded.count; i++) {
        has_room = add_pairs(contacts, broad->grounded.at[i], SW_NONE, true);
    }
    wake_unsupported(contacts);
    return has_room;
}

#include "sim/commands/aboard.h"

#include <stdlib.h>

#include "kernel/bounds.h"
#include "kernel/geometry/trace.h"
#include "kernel/island/box.h"
#include "kernel/person/person.h"
#include "sim/support/sets.h"

#define FLYING_PAST 10.0 /* m/s over a deck, from which a body is not aboard it */
#define AGROUND 0.1      /* metres over a deck, from which a wet body is afloat */

typedef struct sw_nearby_body {
    uint32_t slot;
    uint32_t support; /* the nearby body that it lies on, or SW_NONE */
    bool aboard;
    sw_v3 centre;
    double radius;
} nearby_body;

void sw_aboard_free(sw_aboard *cargo)
{
    free(cargo->by_x.at);
    free(cargo->carriers.cells);
    free(cargo->nearby.at);
}

static void begin_tick(sw_aboard *cargo, const sw_bodies *bodies)
{
    if (cargo->tick != bodies->next_tick) {
        cargo->tick = bodies->next_tick;
        cargo->indexed = false;
        sw_keymap_clear(&cargo->carriers);
    }
}

static nearby_body describe(const sw_bodies *bodies, uint32_t slot)
{
    const sw_model *model = bodies->slots[slot].model;
    return (nearby_body){slot, SW_NONE, false, sw_body_centre(model, &bodies->states[slot]),
                         model->outer.radius};
}

static bool has_jumped(const sw_bodies *bodies, uint32_t slot)
{
    return bodies->slots[slot].teleported_tick == bodies->next_tick;
}

static bool is_solid(const sw_bodies *bodies, uint32_t slot)
{
    return bodies->slots[slot].id != 0 && bodies->slots[slot].model->solid &&
           bodies->states[slot].carrier == 0 && bodies->states[slot].motion != SW_MOTION_DISABLED;
}

/* A static body is scenery, and carries nothing. */
static bool is_deck(const sw_bodies *bodies, uint32_t slot)
{
    return bodies->states[slot].motion != SW_MOTION_STATIC;
}

sw_body_id sw_aboard_deck_of(const sw_bodies *bodies, uint32_t slot)
{
    const sw_body_id carrier = bodies->states[slot].carrier;
    const sw_slot *body = &bodies->slots[slot];
    return carrier == 0 && body->model->walks ? body->extension->person.deck : carrier;
}

static bool is_loose(const sw_bodies *bodies, uint32_t slot)
{
    return bodies->states[slot].motion == SW_MOTION_DYNAMIC && sw_bodies_holds(bodies, slot) &&
           sw_aboard_deck_of(bodies, slot) == 0;
}

/* How far the box around a body reaches below its centre of mass. */
static double depth_of(const sw_model *model, const sw_body_state *state)
{
    const sw_v3 down = sw_quat_unrotate(sw_quat_loadf(state->rotation), (sw_v3){0.0, -1.0, 0.0});
    const sw_v3 corner = {(down.x > 0.0 ? model->max : model->min)[0],
                          (down.y > 0.0 ? model->max : model->min)[1],
                          (down.z > 0.0 ? model->max : model->min)[2]};
    return sw_v3_dot(sw_v3_sub(corner, sw_v3_load(model->center_of_mass)), down);
}

/* Metres from a body's centre of mass down to a deck: 0 in an interior, and infinite unless it
 * could be lying there. */
static double drop_to(const sw_bodies *bodies, const nearby_body *body, const nearby_body *deck)
{
    const sw_v3 apart = sw_v3_sub(body->centre, deck->centre);
    if (apart.x * apart.x + apart.z * apart.z > deck->radius * deck->radius ||
        body->slot == deck->slot) {
        return INFINITY;
    }
    const sw_model *model = bodies->slots[body->slot].model;
    const sw_model *deck_model = bodies->slots[deck->slot].model;
    const sw_body_state *state = &bodies->states[body->slot];
    const sw_body_state *deck_state = &bodies->states[deck->slot];
    if (!sw_layers_meet(model, deck_model) ||
        sw_v3_distance(sw_v3_loadf(state->velocity),
                       sw_velocity_at(deck_model, deck_state, body->centre)) >= FLYING_PAST) {
        return INFINITY;
    }
    const sw_trace_ray down = sw_trace_ray_to_local(sw_frame_of(deck_state),
                                                    (sw_trace_ray){body->centre, {0.0, -1.0, 0.0}});
    if (body->radius < deck->radius && sw_trace_interior(deck_model, down) >= 0.0) {
        return 0.0;
    }
    const double drop = sw_trace_model(deck_model, down).distance;
    return drop <= depth_of(model, state) + (state->wet ? AGROUND : deck->radius) ? drop : INFINITY;
}

/* In centimetres. */
static uint64_t key_of(double x)
{
    return (uint64_t)(100.0 * (sw_clamp(x, -SW_MAX_DISTANCE, SW_MAX_DISTANCE) + SW_MAX_DISTANCE));
}

static bool index_bodies(sw_aboard *cargo, const sw_bodies *bodies)
{
    cargo->by_x.count = 0;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (bodies->slots[slot].id != 0 &&
            !sw_sorter_add(&cargo->by_x, key_of(describe(bodies, slot).centre.x), slot)) {
            return false;
        }
    }
    sw_sorter_sort(&cargo->by_x);
    return cargo->indexed = true;
}

bool sw_aboard_may_be_any(sw_aboard *cargo, const sw_bodies *bodies, uint32_t slot)
{
    begin_tick(cargo, bodies);
    if (bodies->meta[slot].rider_count > 0) {
        return true;
    }
    if (!is_solid(bodies, slot) || !is_deck(bodies, slot)) {
        return false;
    }
    if (sw_keymap_get(&cargo->carriers, slot) == slot ||
        !(cargo->indexed || index_bodies(cargo, bodies))) {
        return true;
    }
    const nearby_body deck = describe(bodies, slot);
    const sw_keyed *by_x = cargo->by_x.at;
    const uint64_t last = key_of(deck.centre.x + deck.radius);
    for (size_t i = sw_keyed_find(by_x, cargo->by_x.count, key_of(deck.centre.x - deck.radius));
         i < cargo->by_x.count && by_x[i].key <= last; i++) {
        const uint32_t other = by_x[i].index;
        if (!is_solid(bodies, other) || has_jumped(bodies, other) ||
            bodies->slots[other].model->outer.radius >= deck.radius) {
            continue;
        }
        const nearby_body body = describe(bodies, other);
        if (is_loose(bodies, other) ? isfinite(drop_to(bodies, &body, &deck))
                                    : sw_aboard_deck_of(bodies, other) == bodies->slots[slot].id) {
            return true;
        }
    }
    return false;
}

typedef struct search {
    sw_aboard *cargo;
    const sw_bodies *bodies;
    const sw_joints *joints;
    uint32_t *parents;
    uint32_t leader;
    double bulk; /* the sum of the cubes of the radii of the leader and all that is joined to it */
} search;

static bool moves(const search *s, uint32_t slot)
{
    return sw_sets_root(s->parents, slot) == sw_sets_root(s->parents, s->leader);
}

static double cubed(double x)
{
    return x * x * x;
}

/* What another teleport has moved in this tick stays where that put it, so two laden ships can
 * change places. */
static bool list_nearby(search *s)
{
    const sw_bodies *bodies = s->bodies;
    sw_v3 min = {INFINITY, INFINITY, INFINITY}, max = sw_v3_negate(min);
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (moves(s, slot)) {
            const nearby_body body = describe(bodies, slot);
            const sw_v3 reach = {body.radius, 0.0, body.radius};
            min = sw_v3_min(min, sw_v3_sub(body.centre, reach));
            max = sw_v3_max(max, sw_v3_add(body.centre, reach));
            s->bulk += cubed(body.radius);
        }
    }
    s->cargo->nearby.count = 0;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (!is_solid(bodies, slot)) {
            continue;
        }
        nearby_body body = describe(bodies, slot);
        const sw_v3 nearest = sw_v3_min(sw_v3_max(body.centre, min), max);
        body.aboard = moves(s, slot);
        if (fabs(nearest.x - body.centre.x) <= body.radius &&
            fabs(nearest.z - body.centre.z) <= body.radius &&
            (body.aboard || !has_jumped(bodies, slot) ||
             sw_keymap_get(&s->cargo->carriers, slot) == s->leader) &&
            !SW_LIST_PUSH(s->cargo->nearby, body)) {
            return false;
        }
    }
    return true;
}

static void find_support(const search *s, nearby_body *body)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < s->cargo->nearby.count; i++) {
        const nearby_body *below = &s->cargo->nearby.at[i];
        const double drop = drop_to(s->bodies, body, below);
        if (drop < least) {
            body->support = is_deck(s->bodies, below->slot) ? i : SW_NONE;
            least = drop;
        }
    }
}

static void mark_aboard(const search *s)
{
    nearby_body *nearby = s->cargo->nearby.at;
    SW_LIST_EACH (nearby_body, body, s->cargo->nearby) {
        if (!body->aboard && is_loose(s->bodies, body->slot) && cubed(body->radius) < s->bulk) {
            find_support(s, body);
        }
    }
    for (bool spreading = true; spreading;) {
        spreading = false;
        SW_LIST_EACH (nearby_body, body, s->cargo->nearby) {
            if (!body->aboard && body->support != SW_NONE && nearby[body->support].aboard) {
                body->aboard = spreading = true;
            }
        }
    }
}

static double mass_of(const sw_bodies *bodies, uint32_t slot)
{
    return sw_body_mass(bodies->slots[slot].model, &bodies->states[slot]);
}

/* Joined bodies come as one, if most of their mass is aboard and nothing that stays holds them. */
static bool may_bring_its_set(const search *s, uint32_t slot)
{
    const sw_bodies *bodies = s->bodies;
    const uint32_t root = sw_sets_root(s->parents, slot);
    for (size_t i = 0; i < 2 * s->joints->count; i++) {
        const sw_joint_state *joint = &s->joints->at[i / 2];
        const sw_body_id own = joint->bodies[i % 2], other = joint->bodies[!(i % 2)];
        if (!joint->removed && own != 0 && sw_sets_root(s->parents, SW_SLOT_OF(own)) == root &&
            (other == 0 || bodies->states[SW_SLOT_OF(other)].motion != SW_MOTION_DYNAMIC)) {
            return false;
        }
    }
    double balance = 0.0;
    for (uint32_t each = 0; each < bodies->slot_count; each++) {
        balance -= sw_sets_root(s->parents, each) == root ? mass_of(bodies, each) : 0.0;
    }
    SW_LIST_EACH (const nearby_body, body, s->cargo->nearby) {
        if (body->aboard && sw_sets_root(s->parents, body->slot) == root) {
            balance += 2.0 * mass_of(bodies, body->slot);
        }
    }
    return balance > 0.0;
}

bool sw_aboard_unite(sw_aboard *cargo, const sw_bodies *bodies, const sw_joints *joints,
                     uint32_t *parents, uint32_t leader)
{
    search s = {cargo, bodies, joints, parents, leader, 0.0};
    begin_tick(cargo, bodies);
    if (!list_nearby(&s)) {
        return false;
    }
    mark_aboard(&s);
    SW_LIST_EACH (const nearby_body, body, cargo->nearby) {
        if (body->aboard && !moves(&s, body->slot) &&
            (bodies->meta[body->slot].joint_count == 0 || may_bring_its_set(&s, body->slot))) {
            parents[sw_sets_root(parents, body->slot)] = sw_sets_root(parents, leader);
        }
    }
    return true;
}

bool sw_aboard_note_carried(sw_aboard *cargo, uint32_t slot, uint32_t leader)
{
    return sw_keymap_put(&cargo->carriers, slot, leader);
}

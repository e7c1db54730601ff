#include "sim/islands/broad_phase.h"

#include <cglm/vec3.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/body/model.h"
#include "kernel/person/person.h"
#include "kernel/water/probe.h"

enum { REINSERT = 1, NEAR_GROUND = 2, HAS_SENSOR = 4 };

/* Metres that a body may wander before it is filed again: about the orbit of a moderate sea. */
#define ROOM 1.0

static void remove_proxy(sw_broad_phase *broad, uint32_t slot)
{
    broad->proxies.at[slot].role = 0;
    broad->flags.at[slot] = broad->grid.cubes.at[slot].half > 0.0f ? REINSERT : 0;
}

bool sw_broad_phase_open(sw_broad_phase *broad, const sw_world *world, sw_bodies *bodies)
{
    broad->bodies = bodies;
    broad->tick_rate = sw_world_tick_rate(world);
    broad->settings = sw_world_settings(world);
    broad->terrain = sw_world_terrain(world);
    broad->water = sw_world_water(world);
    broad->has_beds = sw_water_states_a_bed(broad->water);
    broad->lookahead = (float)(SW_LOOKAHEAD_TICKS / broad->tick_rate);
    if (!SW_LIST_RESIZE(broad->proxies, bodies->slot_count) ||
        !SW_LIST_RESIZE(broad->flags, bodies->slot_count) ||
        !SW_LIST_RESIZE(broad->moved, bodies->slot_count) ||
        !sw_cube_grid_extend(&broad->grid, bodies->slot_count)) {
        return false;
    }
    for (uint32_t first = 0; bodies->emptied && first < bodies->slot_count; first += 64) {
        for (uint64_t empty = ~bodies->taken[first / 64]; empty != 0; empty &= empty - 1) {
            const uint32_t slot = first + (uint32_t)__builtin_ctzll(empty);
            if (slot < bodies->slot_count) {
                remove_proxy(broad, slot);
            }
        }
    }
    bodies->emptied = false;
    for (size_t i = 0; i < bodies->riders.count; i++) {
        const uint32_t slot = bodies->riders.at[i].index; /* taken to go on as it is */
        bodies->next[slot] = bodies->states[slot];
        sw_broad_phase_measure(broad, slot);
    }
    return true;
}

bool sw_broad_phase_is_near_ground(const sw_broad_phase *broad, uint32_t slot, double extra)
{
    const sw_ground ground = {broad->terrain, broad->water, broad->has_beds};
    const sw_proxy *proxy = &broad->proxies.at[slot];
    const double radius = proxy->radius + extra;
    if (!sw_sphere_is_near_ground(&ground, proxy->center, radius)) {
        return false;
    }
    const sw_box box = sw_broad_phase_box(broad, slot);
    return sw_box_is_near_ground(&ground, &box, proxy->center, radius, extra);
}

static bool cube_holds(const sw_cube *cube, sw_v3 center, double radius)
{
    const double slack = cube->half - radius;
    return fabs(center.x - cube->center[0]) <= slack && fabs(center.y - cube->center[1]) <= slack &&
           fabs(center.z - cube->center[2]) <= slack;
}

static double grid_radius(const sw_broad_phase *broad, const sw_proxy *proxy)
{
    return proxy->radius + 0.5 * broad->extra_range;
}

/* A rider touches nothing, but sensors feel it. */
static uint8_t role_of(const sw_model *model, const sw_body_state *state)
{
    const bool carried = state->carrier != 0;
    return (uint8_t)(SW_PROXY_PRESENT |
                     (carried || state->motion != SW_MOTION_STATIC ? SW_PROXY_MOVES : 0) |
                     (!carried && state->motion == SW_MOTION_DYNAMIC ? SW_PROXY_DYNAMIC : 0) |
                     (!carried && model->solid ? SW_PROXY_SOLID : 0) |
                     (model->has_sensor ? SW_PROXY_SENSOR : 0) |
                     (model->has_interior ? SW_PROXY_INTERIOR : 0));
}

/* A person's last velocity may be far less than the one with which it struck the water. */
static double reach_of(const sw_broad_phase *broad, uint32_t slot)
{
    return sw_person_reach(broad->bodies->slots[slot].model, broad->settings) +
           sw_v3_length(sw_v3_loadf(broad->bodies->states[slot].velocity)) / broad->tick_rate;
}

void sw_broad_phase_measure(sw_broad_phase *broad, uint32_t slot)
{
    const sw_bodies *bodies = broad->bodies;
    const sw_body_state *state = &bodies->states[slot];
    if (state->motion == SW_MOTION_DISABLED ||
        (state->carrier == 0 && sw_step_is_lost(&bodies->reports[slot]))) {
        remove_proxy(broad, slot);
        return;
    }
    const sw_model *model = bodies->slots[slot].model;
    const bool walking = bodies->meta[slot].walking;
    const float travel = glm_vec3_norm(bodies->next[slot].velocity) * broad->lookahead +
                         (walking ? (float)reach_of(broad, slot) : 0.0F);
    const uint8_t role = role_of(model, state);
    const sw_v3 arm = sw_v3_load(model->center_of_mass);
    const sw_v3 center =
        sw_v3_dot(arm, arm) > 0.0 ? sw_body_centre(model, state) : sw_v3_load(state->position);
    sw_proxy *proxy = &broad->proxies.at[slot];
    const bool same_role = proxy->role == role;
    *proxy = (sw_proxy){center, model->outer.radius + travel + (float)SW_CONTACT_MARGIN, SW_NONE, 0,
                        role};

    const sw_cube *cube = &broad->grid.cubes.at[slot];
    const double radius = grid_radius(broad, proxy);
    const bool fits = cube_holds(cube, proxy->center, radius) && cube->half < 2.0 * (radius + ROOM);
    const bool near_ground = (broad->terrain || broad->has_beds) && (role & SW_PROXY_DYNAMIC) &&
                             (role & SW_PROXY_SOLID) && !walking &&
                             sw_broad_phase_is_near_ground(broad, slot, 0.0);
    broad->flags.at[slot] = (same_role && fits ? 0 : REINSERT) | (near_ground ? NEAR_GROUND : 0) |
                            (role & SW_PROXY_SENSOR ? HAS_SENSOR : 0);
}

/* Lists the flagged slots. Most are not, so it looks at eight at a time. */
static bool list_flagged(sw_broad_phase *broad)
{
    broad->moved.count = 0;
    broad->grounded.count = 0;
    broad->has_sensors = false;
    for (uint32_t slot = 0; slot < broad->flags.count; slot++) {
        static const uint8_t none[8];
        const uint8_t *flags = &broad->flags.at[slot];
        broad->has_sensors |= (*flags & HAS_SENSOR) != 0;
        if (slot + 8 <= broad->flags.count && memcmp(flags, none, 8) == 0) {
            slot += 7;
        } else if (((*flags & REINSERT) && !SW_LIST_PUSH(broad->moved, slot)) ||
                   ((*flags & NEAR_GROUND) && !SW_LIST_PUSH(broad->grounded, slot))) {
            return false;
        }
    }
    return true;
}

static void reinsert(sw_broad_phase *broad, uint32_t slot)
{
    const sw_proxy *proxy = &broad->proxies.at[slot];
    sw_cube cube = {0};
    if (proxy->role != 0) {
        sw_v3_storef(proxy->center, cube.center);
        cube.half = (float)(grid_radius(broad, proxy) + ROOM);
    }
    sw_cube_grid_insert(&broad->grid, slot, cube);
}

static bool add_neighbours(sw_broad_phase *broad, uint32_t slot)
{
    const uint8_t role = broad->proxies.at[slot].role;
    if (role == 0) {
        return true;
    }
    sw_cube_grid_search(&broad->grid, &broad->grid.cubes.at[slot]);
    for (size_t i = 0; i < broad->grid.found.count; i++) {
        const uint32_t other = broad->grid.found.at[i];
        const bool other_adds_it = other <= slot && (broad->flags.at[other] & REINSERT);
        const uint8_t either = role | broad->proxies.at[other].role;
        const bool is_trigger =
            (either & (SW_PROXY_SENSOR | SW_PROXY_INTERIOR)) && (either & SW_PROXY_MOVES);
        const sw_pair pair = slot < other ? (sw_pair){slot, other} : (sw_pair){other, slot};
        if (!other_adds_it &&
            ((sw_broad_phase_can_push(broad, pair) && !SW_LIST_PUSH(broad->neighbours, pair)) ||
             (is_trigger && !SW_LIST_PUSH(broad->triggers, pair)))) {
            return false;
        }
    }
    return true;
}

static void drop_reinserted(const sw_broad_phase *broad, sw_pair *pairs, size_t *count)
{
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        const sw_pair pair = pairs[kept] = pairs[i];
        kept += !((broad->flags.at[pair.a] | broad->flags.at[pair.b]) & REINSERT);
    }
    *count = kept;
}

static bool update_neighbours(sw_broad_phase *broad)
{
    drop_reinserted(broad, broad->neighbours.at, &broad->neighbours.count);
    drop_reinserted(broad, broad->triggers.at, &broad->triggers.count);
    for (size_t i = 0; i < broad->moved.count; i++) {
        reinsert(broad, broad->moved.at[i]);
    }
    for (size_t i = 0; i < broad->moved.count; i++) {
        if (!add_neighbours(broad, broad->moved.at[i])) {
            return false;
        }
    }
    return true;
}

bool sw_broad_phase_find_neighbours(sw_broad_phase *broad)
{
    if (!list_flagged(broad) || (broad->moved.count > 0 && !update_neighbours(broad))) {
        return false;
    }
    for (size_t i = 0; i < broad->moved.count; i++) {
        broad->flags.at[broad->moved.at[i]] &= (uint8_t)~REINSERT;
    }
    return true;
}

bool sw_broad_phase_search(sw_broad_phase *broad, uint32_t slot, double range)
{
    const sw_proxy *own = &broad->proxies.at[slot];
    broad->found.count = 0;
    if (own->role == 0 || own->pairs > SW_MAX_PAIRS_PER_BODY) {
        return true;
    }
    sw_cube around = {.half = (float)(own->radius + range + ROOM)};
    sw_v3_storef(own->center, around.center);
    sw_cube_grid_search(&broad->grid, &around);
    for (size_t i = 0; i < broad->grid.found.count; i++) {
        const uint32_t other = broad->grid.found.at[i];
        const sw_proxy *proxy = &broad->proxies.at[other];
        if (other != slot && proxy->role != 0 &&
            sw_v3_distance(proxy->center, own->center) <= own->radius + range + proxy->radius &&
            !sw_sorter_add(&broad->found, other, other)) {
            return false;
        }
    }
    sw_sorter_sort(&broad->found);
    return true;
}

void sw_broad_phase_free(sw_broad_phase *broad)
{
    sw_cube_grid_free(&broad->grid);
    free(broad->proxies.at);
    free(broad->flags.at);
    free(broad->moved.at);
    free(broad->neighbours.at);
    free(broad->triggers.at);
    free(broad->boxes.at);
    free(broad->crowds.at);
    free(broad->crowd_indices.cells);
    free(broad->found.at);
    free(broad->pairs.at);
    free(broad->grounded.at);
}

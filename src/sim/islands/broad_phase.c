#include "sim/islands/broad_phase.h"

#include <cglm/vec3.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/water/probe.h"
#include "sim/state.h"

enum { REFILE = 1, NEAR_GROUND = 2 };

/* Metres that a body may wander before it is filed again: about the orbit of a moderate sea. */
#define ROOM 1.0

static void retire(sw_broad_phase *broad, uint32_t slot)
{
    broad->sweeps.at[slot].role = SW_SWEEP_NONE;
    broad->marks.at[slot] = broad->grid.cubes.at[slot].half > 0.0f ? REFILE : 0;
}

bool sw_broad_phase_open(sw_sim *sim)
{
    sw_broad_phase *broad = &sim->broad_phase;
    const sw_bodies *bodies = &sim->bodies;
    broad->terrain = sw_world_terrain(sim->world);
    broad->lookahead = (float)(SW_LOOKAHEAD_TICKS / sim->settings->tick_rate);
    if (!SW_LIST_RESIZE(broad->sweeps, bodies->slot_count) ||
        !SW_LIST_RESIZE(broad->marks, bodies->slot_count) ||
        !SW_RESERVE(broad->moved.at, broad->moved.capacity, bodies->slot_count) ||
        !sw_cube_grid_extend(&broad->grid, bodies->slot_count)) {
        return false;
    }
    /* The slots that will not be measured: the empty ones and the riders. */
    for (uint32_t first = 0; first < bodies->slot_count; first += 64) {
        for (uint64_t empty = ~bodies->taken[first / 64]; empty != 0; empty &= empty - 1) {
            const uint32_t slot = first + (uint32_t)__builtin_ctzll(empty);
            if (slot < bodies->slot_count) {
                retire(broad, slot);
            }
        }
    }
    for (size_t i = 0; i < bodies->riders.count; i++) {
        retire(broad, bodies->riders.at[i].index);
    }
    return true;
}

static bool is_near_ground(const sw_sim *sim, const sw_terrain *terrain, uint32_t slot)
{
    const sw_sweep *sweep = &sim->broad_phase.sweeps.at[slot];
    const double lowest = sweep->center.y - sweep->radius;
    return lowest <= terrain->max[1] &&
           lowest <= sw_ground_ceiling(sw_world_water(sim->world), sweep->center.x, sweep->center.z,
                                       sweep->radius);
}

static bool cube_holds(const sw_cube *cube, sw_v3 center, double radius)
{
    const double slack = cube->half - radius;
    return fabs(center.x - cube->center[0]) <= slack && fabs(center.y - cube->center[1]) <= slack &&
           fabs(center.z - cube->center[2]) <= slack;
}

static double filed_radius(const sw_broad_phase *broad, const sw_sweep *sweep)
{
    return sweep->radius + 0.5 * broad->extra_range;
}

void sw_broad_phase_measure(sw_sim *sim, uint32_t slot)
{
    sw_broad_phase *broad = &sim->broad_phase;
    const sw_bodies *bodies = &sim->bodies;
    const sw_body_state *state = &bodies->states[slot];
    if (state->motion == SW_MOTION_DISABLED || !bodies->ledgers[slot].solid ||
        bodies->reports[slot].events & 1U << SW_EVENT_LOST) {
        retire(broad, slot);
        return;
    }
    const sw_model *model = bodies->slots[slot].model;
    const float travel = glm_vec3_norm(bodies->next[slot].velocity) * broad->lookahead;
    const uint8_t role = state->motion == SW_MOTION_DYNAMIC ? SW_SWEEP_DYNAMIC : SW_SWEEP_OBSTACLE;
    const sw_v3 arm = sw_v3_load(model->center_of_mass);
    const sw_v3 center =
        sw_v3_dot(arm, arm) > 0.0 ? sw_body_centre(model, state) : sw_v3_load(state->position);
    sw_sweep *sweep = &broad->sweeps.at[slot];
    const bool same_role = sweep->role == role;
    *sweep = (sw_sweep){center, model->radius + travel + (float)SW_CONTACT_MARGIN, SW_NONE, role};

    const sw_cube *cube = &broad->grid.cubes.at[slot];
    const double radius = filed_radius(broad, sweep);
    const bool fits = cube_holds(cube, sweep->center, radius) && cube->half < 2.0 * (radius + ROOM);
    const bool near_ground =
        broad->terrain && role == SW_SWEEP_DYNAMIC && is_near_ground(sim, broad->terrain, slot);
    broad->marks.at[slot] = (same_role && fits ? 0 : REFILE) | (near_ground ? NEAR_GROUND : 0);
}

/* Lists the marked slots. Most are not, so it looks at eight at a time. */
static bool read_marks(sw_broad_phase *broad)
{
    broad->moved.count = 0;
    broad->grounded.count = 0;
    for (uint32_t slot = 0; slot < broad->marks.count; slot++) {
        static const uint8_t unmarked[8];
        const uint8_t *mark = &broad->marks.at[slot];
        if (slot + 8 <= broad->marks.count && memcmp(mark, unmarked, 8) == 0) {
            slot += 7;
        } else if (((*mark & REFILE) && !SW_LIST_PUSH(broad->moved, slot)) ||
                   ((*mark & NEAR_GROUND) && !SW_LIST_PUSH(broad->grounded, slot))) {
            return false;
        }
    }
    return true;
}

static void refile(sw_broad_phase *broad, uint32_t slot)
{
    const sw_sweep *sweep = &broad->sweeps.at[slot];
    sw_cube cube = {0};
    if (sweep->role != SW_SWEEP_NONE) {
        sw_v3_storef(sweep->center, cube.center);
        cube.half = (float)(filed_radius(broad, sweep) + ROOM);
    }
    sw_cube_grid_file(&broad->grid, slot, cube);
}

static bool add_neighbours(sw_broad_phase *broad, uint32_t slot)
{
    const uint8_t role = broad->sweeps.at[slot].role;
    if (role == SW_SWEEP_NONE) {
        return true;
    }
    sw_cube_grid_search(&broad->grid, slot);
    for (size_t i = 0; i < broad->grid.found.count; i++) {
        const uint32_t other = broad->grid.found.at[i];
        const bool other_adds_it = other < slot && (broad->marks.at[other] & REFILE);
        const bool one_moves =
            role == SW_SWEEP_DYNAMIC || broad->sweeps.at[other].role == SW_SWEEP_DYNAMIC;
        const sw_pair pair = slot < other ? (sw_pair){slot, other} : (sw_pair){other, slot};
        if (!other_adds_it && one_moves && !SW_LIST_PUSH(broad->neighbours, pair)) {
            return false;
        }
    }
    return true;
}

static bool update_neighbours(sw_broad_phase *broad)
{
    size_t kept = 0;
    for (size_t i = 0; i < broad->neighbours.count; i++) {
        const sw_pair pair = broad->neighbours.at[i];
        broad->neighbours.at[kept] = pair;
        kept += !((broad->marks.at[pair.a] | broad->marks.at[pair.b]) & REFILE);
    }
    broad->neighbours.count = kept;
    for (size_t i = 0; i < broad->moved.count; i++) {
        refile(broad, broad->moved.at[i]);
    }
    for (size_t i = 0; i < broad->moved.count; i++) {
        if (!add_neighbours(broad, broad->moved.at[i])) {
            return false;
        }
    }
    return true;
}

/* Where a body's box is in `boxes`, which must have room for it. */
static uint32_t box_index(sw_sim *sim, uint32_t slot)
{
    sw_broad_phase *broad = &sim->broad_phase;
    uint32_t *index = &broad->sweeps.at[slot].box;
    if (*index == SW_NONE) {
        *index = (uint32_t)broad->boxes.count++;
        broad->boxes.at[*index] = sw_box_of(sim, slot);
    }
    return *index;
}

static bool spheres_overlap(const sw_broad_phase *broad, sw_pair pair)
{
    const sw_sweep *a = &broad->sweeps.at[pair.a];
    const sw_sweep *b = &broad->sweeps.at[pair.b];
    const sw_v3 offset = sw_v3_sub(a->center, b->center);
    const double reach = (double)a->radius + b->radius;
    return sw_v3_dot(offset, offset) <= reach * reach;
}

static bool pair_if_boxes_may_meet(sw_sim *sim, sw_pair pair)
{
    sw_broad_phase *broad = &sim->broad_phase;
    if (!SW_LIST_ROOM(broad->boxes, 2)) {
        return false;
    }
    const uint32_t a = box_index(sim, pair.a);
    const uint32_t b = box_index(sim, pair.b);
    return !sw_boxes_may_meet(&broad->boxes.at[a], &broad->boxes.at[b]) ||
           sw_sorter_add(&broad->pairs, (uint64_t)pair.a << 32 | pair.b, pair.b);
}

bool sw_broad_phase_find_pairs(sw_sim *sim)
{
    sw_broad_phase *broad = &sim->broad_phase;
    if (!read_marks(broad) || (broad->moved.count > 0 && !update_neighbours(broad))) {
        return false;
    }
    broad->pairs.count = 0;
    broad->boxes.count = 0;
    for (size_t i = 0; i < broad->neighbours.count; i++) {
        const sw_pair pair = broad->neighbours.at[i];
        if (spheres_overlap(broad, pair) && !pair_if_boxes_may_meet(sim, pair)) {
            return false;
        }
    }
    sw_sorter_sort(&broad->pairs);
    return true;
}

void sw_broad_phase_free(sw_broad_phase *broad)
{
    sw_cube_grid_free(&broad->grid);
    free(broad->sweeps.at);
    free(broad->marks.at);
    free(broad->moved.at);
    free(broad->neighbours.at);
    free(broad->boxes.at);
    free(broad->pairs.at);
    free(broad->grounded.at);
}

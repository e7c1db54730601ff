#include "sim/solver/seating.h"

#include <stdlib.h>

#include "sim/support/sets.h"

/* Dynamic solids that a lane takes before the next is opened, since each costs 27 MB. */
#define LANE_LOAD 128

/* Berths are cubes in seven sizes, from 8 m by factors of four. Each size has an octant of Bullet's
 * space, which it fills from the origin outwards. A berth's number is its size and its place. */
#define SMALLEST_BERTH 8.0
enum { BERTH_SIZES = 7, PLACE_BITS = 24 };

static double side_of(uint32_t size)
{
    return SMALLEST_BERTH * (double)(1U << 2 * size);
}

static uint32_t berth_size_for(const sw_seat_group *group)
{
    const sw_v3 extent = sw_v3_sub(group->max, group->min);
    const double longest = sw_max(sw_max(extent.x, extent.y), extent.z);
    uint32_t size = 0;
    while (size + 1 < BERTH_SIZES && longest > 0.75 * side_of(size)) {
        size++;
    }
    return size;
}

/* The offset moves in steps of an eighth of the berth, so on most ticks it does not move. */
static sw_v3 offset_for(const sw_seat_group *group)
{
    const uint32_t size = group->berth >> PLACE_BITS;
    const double side = side_of(size);
    const double step = side / 8.0;
    const double min[3] = {group->min.x, group->min.y, group->min.z};
    const double max[3] = {group->max.x, group->max.y, group->max.z};
    double offset[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t cell = 0; /* every third bit of the place */
        for (uint32_t bit = 0; bit < PLACE_BITS / 3; bit++) {
            cell |= (group->berth >> (3 * bit + axis) & 1) << bit;
        }
        const double start = cell * side + 0.5;
        offset[axis] = size >> axis & 1 ? -start - ceil(max[axis] / step) * step
                                        : start - floor(min[axis] / step) * step;
    }
    return sw_v3_load(offset);
}

static void connect(sw_seating *seating, const uint32_t solids[2])
{
    const uint32_t a = sw_sets_root(seating->parents.at, solids[0]);
    const uint32_t b = sw_sets_root(seating->parents.at, solids[1]);
    seating->parents.at[a > b ? a : b] = a > b ? b : a;
}

static void add_to_group(sw_seating *seating, const sw_solver_solid *solid, uint32_t index,
                         double step)
{
    const uint32_t root = seating->parents.at[index] = sw_sets_root(seating->parents.at, index);
    sw_seat_group *group = &seating->groups.at[root];
    const double reach =
        solid->radius + 2.0 * step * sw_v3_length(sw_v3_loadf(solid->body.velocity));
    const sw_v3 min = sw_v3_sub(solid->frame.origin, (sw_v3){reach, reach, reach});
    const sw_v3 max = sw_v3_add(solid->frame.origin, (sw_v3){reach, reach, reach});
    if (root == index) {
        *group = (sw_seat_group){.min = min, .max = max, .lane = SW_NONE, .berth = SW_NONE};
    }
    group->min = sw_v3_min(group->min, min);
    group->max = sw_v3_max(group->max, max);
    group->size++;
    group->movers += solid->kind == SW_SOLID_DYNAMIC;

    /* Until the group is seated, the seat says where the solid was. */
    const uint32_t last = sw_keymap_get(&seating->last_indices, solid->key);
    sw_seat *seat = &seating->seats.at[index];
    *seat = (sw_seat){.key = solid->key, .lane = SW_NONE, .proxy = SW_NONE};
    if (last != SW_NONE) {
        seat->lane = seating->last_seats.at[last].lane;
        seat->proxy = seating->last_seats.at[last].proxy;
        if (group->votes[seat->lane]++ == 0) {
            group->berths[seat->lane] = seating->last_seats.at[last].berth;
        }
    }
}

static void form_groups(sw_seating *seating, const sw_problem *problem, double step)
{
    for (uint32_t i = 0; i < problem->solids.count; i++) {
        seating->parents.at[i] = i;
    }
    for (size_t i = 0; i < problem->meetings.count; i++) {
        connect(seating, problem->meetings.at[i].solids);
    }
    for (size_t i = 0; i < problem->links.count; i++) {
        connect(seating, problem->links.at[i].solids);
    }
    for (uint32_t i = 0; i < problem->solids.count; i++) {
        add_to_group(seating, &problem->solids.at[i], i, step);
    }
}

typedef struct tally {
    uint32_t loads[SW_LANE_COUNT];
    uint32_t next_places[SW_LANE_COUNT][BERTH_SIZES];
} tally;

static bool berth_is_free(const sw_seating *seating, uint32_t lane, uint32_t berth)
{
    return sw_keymap_get(&seating->taken_berths, (uint64_t)lane << 32 | berth) == SW_NONE;
}

static bool take_berth(sw_seating *seating, sw_seat_group *group, uint32_t berth)
{
    group->berth = berth;
    group->offset = offset_for(group);
    return sw_keymap_put(&seating->taken_berths, (uint64_t)group->lane << 32 | berth, 0);
}

/* A group stays in the lane that had most of it, and in its berth if that is free and fits. */
static bool reseat_group(sw_seating *seating, sw_seat_group *group, tally *counts)
{
    uint32_t lane = 0;
    for (uint32_t other = 1; other < SW_LANE_COUNT; other++) {
        lane = group->votes[other] > group->votes[lane] ? other : lane;
    }
    if (group->votes[lane] == 0) {
        return true;
    }
    group->lane = lane;
    counts->loads[lane] += group->movers;
    const uint32_t berth = group->berths[lane];
    const bool fits = (berth >> PLACE_BITS) - berth_size_for(group) <= 1;
    return !fits || !berth_is_free(seating, lane, berth) || take_berth(seating, group, berth);
}

static bool seat_group(sw_seating *seating, sw_seat_group *group, tally *counts)
{
    if (group->lane == SW_NONE) {
        group->lane = 0;
        for (uint32_t other = 1; other < SW_LANE_COUNT && counts->loads[group->lane] >= LANE_LOAD;
             other++) {
            group->lane = counts->loads[other] < counts->loads[group->lane] ? other : group->lane;
        }
        counts->loads[group->lane] += group->movers;
    }
    const uint32_t size = berth_size_for(group);
    uint32_t *place = &counts->next_places[group->lane][size];
    while (!berth_is_free(seating, group->lane, size << PLACE_BITS | *place)) {
        (*place)++;
    }
    return take_berth(seating, group, size << PLACE_BITS | *place);
}

static bool seat_groups(sw_seating *seating)
{
    tally counts = {0};
    sw_keymap_clear(&seating->taken_berths);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < seating->groups.count; i++) {
            sw_seat_group *group = &seating->groups.at[i];
            if (seating->parents.at[i] == i && group->size > 1 && group->berth == SW_NONE &&
                !(pass == 0 ? reseat_group : seat_group)(seating, group, &counts)) {
                return false;
            }
        }
    }
    return true;
}

static bool seat_solid(sw_seating *seating, uint32_t index, sw_lane lanes[SW_LANE_COUNT])
{
    const sw_seat_group *group = &seating->groups.at[seating->parents.at[index]];
    sw_seat *seat = &seating->seats.at[index];
    seat->proxy = seat->lane == group->lane ? seat->proxy : SW_NONE;
    seat->lane = group->lane;
    if (group->lane == SW_NONE) {
        return true;
    }
    seat->berth = group->berth;
    seat->offset = group->offset;
    sw_lane *lane = &lanes[group->lane];
    lane->largest_group = group->movers > lane->largest_group ? group->movers : lane->largest_group;
    return SW_LIST_PUSH(lane->solids, index) &&
           sw_keymap_put(&seating->last_indices, seat->key, index);
}

static bool share_out(sw_seating *seating, sw_problem *problem, sw_lane lanes[SW_LANE_COUNT])
{
    sw_seat *seats = seating->seats.at;
    for (int i = 0; i < SW_LANE_COUNT; i++) {
        lanes[i].problem = problem;
        lanes[i].seats = seats;
        lanes[i].solids.count = lanes[i].meetings.count = lanes[i].links.count = 0;
        lanes[i].largest_group = 0;
    }
    sw_keymap_clear(&seating->last_indices);
    bool room = true;
    for (uint32_t i = 0; room && i < problem->solids.count; i++) {
        room = seat_solid(seating, i, lanes);
    }
    for (uint32_t i = 0; room && i < problem->meetings.count; i++) {
        sw_lane *lane = &lanes[seats[problem->meetings.at[i].solids[0]].lane];
        room = SW_LIST_PUSH(lane->meetings, i);
    }
    for (uint32_t i = 0; room && i < problem->links.count; i++) {
        const uint32_t *ends = problem->links.at[i].solids;
        sw_lane *lane = &lanes[seats[ends[0]].lane];
        seats[ends[0]].linked = seats[ends[1]].linked = true;
        room = SW_LIST_PUSH(lane->links, i);
    }
    return room;
}

bool sw_seating_arrange(sw_seating *seating, sw_problem *problem, double step,
                        sw_lane lanes[SW_LANE_COUNT])
{
    const sw_seats spare = seating->last_seats;
    seating->last_seats = seating->seats;
    seating->seats = spare;
    const size_t count = problem->solids.count;
    if (!SW_LIST_RESIZE(seating->seats, count) || !SW_LIST_RESIZE(seating->parents, count) ||
        !SW_LIST_RESIZE(seating->groups, count)) {
        return false;
    }
    form_groups(seating, problem, step);
    return seat_groups(seating) && share_out(seating, problem, lanes);
}

void sw_seating_forget(sw_seating *seating)
{
    sw_keymap_clear(&seating->last_indices);
}

void sw_seating_free(sw_seating *seating)
{
    free(seating->seats.at);
    free(seating->last_seats.at);
    free(seating->last_indices.cells);
    free(seating->parents.at);
    free(seating->groups.at);
    free(seating->taken_berths.cells);
}

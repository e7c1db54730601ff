/* Links as Bullet's point joints: one for a ball, two along a hinge's axis, and three for a fixed
 * joint. Its C API has no hinge for rigid bodies, and its fixed joint ignores how they are turned.
 */
#include "sim/solver/lane.h"

/* Pivots about as far apart as the smaller body's mass is spread hold both its position and its
 * rotation within few iterations. */
static double spread_of(const sw_problem *problem, const sw_solver_link *link)
{
    double spread = INFINITY;
    for (int side = 0; side < 2; side++) {
        const sw_solver_solid *solid = &problem->solids.at[link->solids[side]];
        if (solid->kind == SW_SOLID_DYNAMIC) {
            const float *moments = solid->model->moments;
            spread = sw_min(spread, sqrt((moments[0] + moments[1] + moments[2]) / 3.0));
        }
    }
    return spread;
}

static sw_tie make_tie(sw_lane *lane, const sw_solver_link *link)
{
    static const int counts[] = {[SW_JOINT_FIXED] = 3, [SW_JOINT_BALL] = 1, [SW_JOINT_HINGE] = 2};
    static const sw_v3 patterns[3][3] = {
        {{0.0, 0.0, 0.0}},
        {{-1.0, 0.0, 0.0}, {1.0, 0.0, 0.0}},
        {{0.8, -0.4, -0.4}, {-0.4, 0.8, -0.4}, {-0.4, -0.4, 0.8}},
    };
    sw_tie tie = {.key = link->key, .pivot_count = counts[link->kind], .kept = true};
    const double spread = spread_of(lane->problem, link);
    for (int i = 0; i < tie.pivot_count; i++) {
        const sw_v3 local = sw_v3_scale(patterns[tie.pivot_count - 1][i], spread);
        sw_v3 points[2];
        for (int side = 0; side < 2; side++) {
            tie.proxies[side] = (int)lane->seats[link->solids[side]].proxy;
            points[side] = sw_frame_to_local(lane->problem->solids.at[link->solids[side]].frame,
                                             sw_frame_to_world(link->ends[side], local));
        }
        tie.pivots[i] = sw_bullet_add_pivot(&lane->bullet, tie.proxies, points);
    }
    sw_bullet_set_collides(&lane->bullet, tie.proxies[0], tie.proxies[1], false);
    return tie;
}

static void untie(sw_lane *lane, const sw_tie *tie)
{
    for (int i = 0; i < tie->pivot_count; i++) {
        sw_bullet_remove_pivot(&lane->bullet, tie->pivots[i]);
    }
    sw_bullet_set_collides(&lane->bullet, tie->proxies[0], tie->proxies[1], true);
    lane->proxies.at[tie->proxies[0]].untied = true;
    lane->proxies.at[tie->proxies[1]].untied = true;
}

/* The tie that already stands for a link, or SW_NONE. */
static uint32_t standing_tie(const sw_lane *lane, const sw_solver_link *link)
{
    const uint32_t index = sw_keymap_get(&lane->tie_indices, link->key);
    const bool same_proxies =
        !lane->seats[link->solids[0]].fresh && !lane->seats[link->solids[1]].fresh;
    return same_proxies ? index : SW_NONE;
}

static void drop_loose_ties(sw_lane *lane)
{
    for (size_t i = 0; i < lane->ties.count; i++) {
        if (!lane->ties.at[i].kept) {
            untie(lane, &lane->ties.at[i]);
        }
    }
    /* Another joint between the same two bodies still keeps them from colliding. */
    for (size_t i = 0; i < lane->ties.count; i++) {
        const int *ends = lane->ties.at[i].proxies;
        if (lane->ties.at[i].kept && lane->proxies.at[ends[0]].untied &&
            lane->proxies.at[ends[1]].untied) {
            sw_bullet_set_collides(&lane->bullet, ends[0], ends[1], false);
        }
    }
    for (size_t i = 0; i < lane->ties.count; i++) {
        lane->proxies.at[lane->ties.at[i].proxies[0]].untied = false;
        lane->proxies.at[lane->ties.at[i].proxies[1]].untied = false;
    }
}

/* Closes the gaps that dropped ties left, and readies the rest for the next tick. */
static bool index_ties(sw_lane *lane)
{
    size_t count = 0;
    sw_keymap_clear(&lane->tie_indices);
    for (size_t i = 0; i < lane->ties.count; i++) {
        sw_tie tie = lane->ties.at[i];
        if (!tie.kept) {
            continue;
        }
        tie.kept = false;
        lane->ties.at[count] = tie;
        if (!sw_keymap_put(&lane->tie_indices, tie.key, (uint32_t)count++)) {
            return false;
        }
    }
    lane->ties.count = count;
    return true;
}

bool sw_lane_tie_links(sw_lane *lane)
{
    for (size_t i = 0; i < lane->links.count; i++) {
        const uint32_t tie = standing_tie(lane, &lane->problem->links.at[lane->links.at[i]]);
        if (tie != SW_NONE) {
            lane->ties.at[tie].kept = true;
        }
    }
    drop_loose_ties(lane);
    for (size_t i = 0; i < lane->links.count; i++) {
        const sw_solver_link *link = &lane->problem->links.at[lane->links.at[i]];
        if (standing_tie(lane, link) == SW_NONE &&
            !SW_LIST_PUSH(lane->ties, make_tie(lane, link))) {
            return false;
        }
    }
    return index_ties(lane);
}

#include "sim/solver/lane.h"

#include <stdlib.h>

/* Small islands get iterations enough for joints and unequal masses, and mostly stop early. Large
 * ones share a budget, and converge over several ticks as Bullet starts from the last impulses. */
enum { MOST_ITERATIONS = 64, FEWEST_ITERATIONS = 6, ITERATION_BUDGET = 2048 };

/* Bullet overruns its buffer when one answer holds more than about 40,000 contact points, so with
 * more meetings than this it is asked body by body. */
enum { MOST_MEETINGS_FETCHED = 2000 };

#define SLOWEST_SLIP 0.05 /* m/s at which a point counts as sliding over the ground */

static int iterations_for(const sw_lane *lane)
{
    return (int)sw_clamp((double)ITERATION_BUDGET / lane->largest_group, FEWEST_ITERATIONS,
                         MOST_ITERATIONS);
}

static void start_afresh(sw_lane *lane, double step)
{
    sw_bullet_reset(&lane->bullet, step);
    lane->proxies.count = 0;
    lane->pools.count = 0;
    lane->ties.count = 0;
    sw_keymap_clear(&lane->pool_indices);
    sw_keymap_clear(&lane->tie_indices);
    lane->remembers = true;
}

static void place_all(sw_lane *lane)
{
    for (size_t i = 0; i < lane->solids.count; i++) {
        sw_lane_place(lane, lane->solids.at[i],
                      lane->problem->solids.at[lane->solids.at[i]].strike.lead);
    }
}

/* How far Bullet moved a solid beyond its velocity, to get it out of a deep overlap. */
static sw_v3 eviction_of(const sw_lane *lane, const sw_seat *seat)
{
    const sw_v3 start = lane->proxies.at[seat->proxy].position;
    const sw_v3 expected = sw_v3_along(start, seat->solved.velocity, lane->bullet.step);
    const sw_v3 extra = sw_v3_sub(seat->solved.position, expected);
    const double rounding = 1.0e-9 + 1.0e-13 * sw_v3_dot(expected, expected);
    return sw_v3_dot(extra, extra) > rounding ? extra : (sw_v3){0};
}

/* Bullet hands back the very velocity it was given unless something pushed. It rounds the spin. */
static bool was_pushed(const sw_lane *lane, uint32_t index)
{
    const sw_solver_body *given = &lane->problem->solids.at[index].body;
    const sw_seat *seat = &lane->seats[index];
    const sw_v3 spin = sw_v3_loadf(given->spin);
    const sw_v3 kick = sw_v3_sub(seat->solved.velocity, sw_v3_loadf(given->velocity));
    const sw_v3 twist = sw_v3_sub(seat->solved.spin, spin);
    const sw_v3 eviction = eviction_of(lane, seat);
    const double changes = sw_v3_dot(kick, kick) + sw_v3_dot(eviction, eviction);
    if (!isfinite(changes + sw_v3_dot(twist, twist))) {
        return false;
    }
    return seat->linked || lane->problem->solids.at[index].strike.halted || changes > 0.0 ||
           sw_v3_dot(twist, twist) > 1.0e-10 * (1.0 + sw_v3_dot(spin, spin));
}

/* Steps Bullet and reads it. True if it pushed a solid whose inertia it did not have yet. */
static bool step_and_read(sw_lane *lane, int iterations)
{
    bool unready = false;
    sw_bullet_step(&lane->bullet, iterations);
    for (size_t i = 0; i < lane->solids.count; i++) {
        const uint32_t index = lane->solids.at[i];
        sw_seat *seat = &lane->seats[index];
        if (lane->problem->solids.at[index].kind == SW_SOLID_DYNAMIC) {
            seat->solved = sw_bullet_read(&lane->bullet, (int)seat->proxy);
            unready |= seat->fresh && was_pushed(lane, index);
        }
    }
    return unready;
}

static void take_result(sw_lane *lane, uint32_t index)
{
    sw_solver_solid *solid = &lane->problem->solids.at[index];
    const sw_seat *seat = &lane->seats[index];
    const sw_strike *strike = &solid->strike;
    const sw_v3 kick = sw_v3_sub(seat->solved.velocity, sw_v3_loadf(solid->body.velocity));
    const sw_v3 travel = sw_v3_scale(seat->solved.velocity, lane->bullet.step);
    const double allowance = sw_sweep_allowance(sw_lane_thickness(lane, index));
    solid->pushed = true;
    solid->shift = eviction_of(lane, seat);
    if (strike->halted) {
        const double along = strike->cornered ? strike->when : 1.0;
        solid->shift = sw_v3_sub(sw_v3_along(strike->lead, strike->drift, along), travel);
    } else if (!seat->linked && sw_v3_length(kick) * lane->bullet.step > allowance &&
               sw_v3_length(travel) > allowance) {
        /* Struck hard, it is on a path that nobody has swept, so it goes little of the way. */
        solid->shift = sw_v3_along(solid->shift, travel, allowance / sw_v3_length(travel) - 1.0);
    }
    solid->joint_impulse = sw_v3_scale(kick, solid->body.mass);
    sw_v3_storef(seat->solved.velocity, solid->body.velocity);
    sw_v3_storef(seat->solved.spin, solid->body.spin);
}

/* Bullet does not report what its joints carry, so that is the change of momentum that contacts do
 * not explain. */
static void discount_touch(void *user, const sw_touch *touch)
{
    const sw_lane *lane = user;
    const sw_v3 force = sw_v3_along(touch->friction, touch->normal, touch->force);
    for (int side = 0; side < 2; side++) {
        sw_v3 *impulse = &lane->problem->solids.at[touch->solids[side]].joint_impulse;
        *impulse = sw_v3_along(*impulse, force, side == 0 ? -lane->bullet.step : lane->bullet.step);
    }
}

static bool any_moves_over_ground(const sw_lane *lane)
{
    const sw_problem *problem = lane->problem;
    for (size_t i = 0; i < lane->meetings.count; i++) {
        const uint32_t *pair = problem->meetings.at[lane->meetings.at[i]].solids;
        if (problem->solids.at[pair[1]].kind == SW_SOLID_PAD &&
            sw_v3_length(sw_v3_loadf(problem->solids.at[pair[0]].body.velocity)) > SLOWEST_SLIP) {
            return true;
        }
    }
    return false;
}

/* Bullet stops updating a point's friction once an iteration unloads it, and leaves what it had
 * applied. That would hold a cube still on a 45 degree slope, so a sliding body gets it back. */
static void refund_friction(sw_lane *lane, const sw_bullet_point *point)
{
    sw_solver_solid *solids = lane->problem->solids.at;
    const uint32_t a = lane->proxies.at[point->bodies[0]].solid;
    const uint32_t b = lane->proxies.at[point->bodies[1]].solid;
    if (point->force > 0.0 || a == SW_NONE || b == SW_NONE ||
        (solids[a].kind == SW_SOLID_PAD) == (solids[b].kind == SW_SOLID_PAD)) {
        return;
    }
    const uint32_t index = solids[a].kind == SW_SOLID_PAD ? b : a;
    const sw_seat *seat = &lane->seats[index];
    sw_solver_solid *solid = &solids[index];
    if (!solid->pushed) {
        return;
    }
    const sw_v3 arm = sw_v3_sub(point->position, lane->proxies.at[seat->proxy].position);
    const sw_v3 motion = sw_v3_add(seat->solved.velocity, sw_v3_cross(seat->solved.spin, arm));
    const sw_v3 slip = sw_v3_along(motion, point->normal, -sw_v3_dot(motion, point->normal));
    if (sw_v3_length(slip) > SLOWEST_SLIP) {
        const sw_v3 along = sw_v3_unit(slip);
        const double impulse = fabs(sw_v3_dot(point->friction, along)) * lane->bullet.step;
        solid->joint_impulse = sw_v3_along(solid->joint_impulse, along, impulse);
        sw_v3_storef(
            sw_v3_along(sw_v3_loadf(solid->body.velocity), along, impulse / solid->body.mass),
            solid->body.velocity);
    }
}

void sw_lane_solve(sw_lane *lane, double step)
{
    const bool rebuilding = !lane->remembers;
    if (rebuilding) {
        start_afresh(lane, step);
    }
    if (!sw_lane_seat_solids(lane) || !sw_lane_tie_links(lane)) {
        lane->bullet.failed = true;
        return;
    }
    place_all(lane);
    sw_lane_halt_fast_solids(lane);
    if (rebuilding) {
        sw_bullet_step(&lane->bullet, 0); /* only so that it takes on the inertias */
    }
    if (rebuilding || step_and_read(lane, iterations_for(lane))) {
        place_all(lane);
        step_and_read(lane, iterations_for(lane));
    }
    for (size_t i = 0; i < lane->solids.count; i++) {
        const uint32_t index = lane->solids.at[i];
        if (lane->problem->solids.at[index].kind == SW_SOLID_DYNAMIC && was_pushed(lane, index)) {
            take_result(lane, index);
        }
    }
    if (lane->meetings.count <= MOST_MEETINGS_FETCHED && any_moves_over_ground(lane)) {
        const int count = sw_bullet_fetch_contacts(&lane->bullet, -1);
        for (int i = 0; i < count; i++) {
            const sw_bullet_point point = sw_bullet_fetched(&lane->bullet, i);
            refund_friction(lane, &point);
        }
    }
    if (lane->links.count > 0) {
        sw_lane_visit_touches(lane, discount_touch, lane);
    }
}

static void visit_fetched(sw_lane *lane, int body, sw_touch_visitor *visit, void *user)
{
    const int count = sw_bullet_fetch_contacts(&lane->bullet, body);
    for (int i = 0; i < count; i++) {
        const sw_bullet_point point = sw_bullet_fetched(&lane->bullet, i);
        const uint32_t a = lane->proxies.at[point.bodies[0]].solid;
        const uint32_t b = lane->proxies.at[point.bodies[1]].solid;
        const bool seen_from_other = body >= 0 && point.bodies[1] < body;
        if (point.force > 0.0 && a != SW_NONE && b != SW_NONE && !seen_from_other) {
            /* Asked about one body, Bullet turns the normal to suit but not the friction. */
            const sw_touch touch = {{a, b},
                                    sw_v3_sub(point.position, lane->seats[a].offset),
                                    point.normal,
                                    point.force,
                                    body >= 0 ? (sw_v3){0} : point.friction};
            visit(user, &touch);
        }
    }
}

void sw_lane_visit_touches(sw_lane *lane, sw_touch_visitor *visit, void *user)
{
    if (lane->meetings.count <= MOST_MEETINGS_FETCHED) {
        visit_fetched(lane, -1, visit, user);
        return;
    }
    for (size_t i = 0; i < lane->solids.count; i++) {
        visit_fetched(lane, (int)lane->seats[lane->solids.at[i]].proxy, visit, user);
    }
}

void sw_lane_free(sw_lane *lane)
{
    sw_bullet_close(&lane->bullet);
    free(lane->proxies.at);
    free(lane->pools.at);
    free(lane->ties.at);
    free(lane->pool_indices.cells);
    free(lane->tie_indices.cells);
    free(lane->positions.at);
    free(lane->solids.at);
    free(lane->meetings.at);
    free(lane->links.at);
    *lane = (sw_lane){0};
}

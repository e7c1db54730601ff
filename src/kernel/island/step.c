/* An island's tick, in substeps of a fixed length. One is cut short wherever a body could otherwise
 * sink into another unseen. */
#include "kernel/geometry/sweep.h"
#include "kernel/island/box.h"
#include "kernel/island/run.h"
#include "kernel/water/define.h"

#define SHORTEST_SUBSTEP 1.0e-6 /* seconds */
#define HARD_BRAKING 30.0       /* m/s^2 */
#define LEAST_BEND 1.0          /* m/s by which a blow must change a path for sensors to heed it */

/* Shares of the allowed overlap by which a pair may sink: when a substep is planned, and once it
 * has been solved. */
#define PLANNED_TOLERANCE 0.25
#define SOLVED_TOLERANCE 0.75

/* The substeps that may be cut short in one tick. Each costs a solve of the whole island. */
enum { FEWEST_CUTS = 8, MOST_CUTS = 512, CUT_BUDGET = 16384 };

static sw_solver_body *body_of(const sw_island_run *run, const sw_contact_pair *pair, int side)
{
    return &run->work->bodies.at[pair->solver_bodies[side]];
}

static sw_pair_motion expected_motion(const sw_island_run *run, const sw_contact_pair *pair,
                                      double duration)
{
    return sw_expected_motion(body_of(run, pair, 0), body_of(run, pair, 1), duration);
}

static sw_pair_motion solved_motion(const sw_island_run *run, const sw_contact_pair *pair,
                                    double duration)
{
    const sw_solver_body *first = body_of(run, pair, 0), *second = body_of(run, pair, 1);
    return (sw_pair_motion){
        {first->frame, second->frame}, {first->motion, second->motion}, duration, 0.0};
}

/* A bound on how far any point of the first body moves, as the second sees it. */
static double travel_bound(const sw_island_run *run, const sw_contact_pair *pair,
                           const sw_pair_motion *motion)
{
    const sw_twist *twists = motion->twists;
    const double passing = sw_v3_distance(twists[0].linear, twists[1].linear) * motion->duration;
    const double apart = sw_v3_distance(motion->frames[0].origin, motion->frames[1].origin);
    const double radius = run->work->stepped.at[pair->solver_bodies[0]].radius;
    return passing + motion->slack +
           (sw_v3_length(twists[1].angular) * (apart + passing) +
            sw_v3_distance(twists[0].angular, twists[1].angular) * radius) *
               motion->duration;
}

static double time_of_impact(const sw_island_run *run, const sw_contact_pair *pair,
                             const sw_pair_motion *motion, double tolerance)
{
    const sw_shape_pair shapes = sw_pair_shapes(run->graph, pair);
    return sw_time_of_impact(&shapes, motion, sw_pair_hints(run->graph->now, pair),
                             pair->record.hint_count, tolerance);
}

/* A pair that is known to be far apart needs no new look. The ground may gain a bed at any step. */
static void renew_manifolds(const sw_island_run *run, double duration)
{
    for (uint32_t i = 0; i < run->island->count[SW_PAIRS]; i++) {
        sw_contact_pair *pair = sw_run_pair(run, i);
        const sw_pair_motion motion = expected_motion(run, pair, duration);
        if (pair->record.patch_count == 0 && pair->bodies[1] != SW_NONE &&
            pair->separation > SW_PARTING_GAP + travel_bound(run, pair, &motion)) {
            pair->safe_time = duration;
        } else {
            sw_graph_collide(run->graph, pair, &motion);
        }
    }
}

/* The longest substep that the manifolds will do for. A pair that will not press is followed
 * further along its path. */
static double plan_substep(const sw_island_run *run, double longest)
{
    double duration = longest;
    for (uint32_t i = 0; i < run->island->count[SW_PAIRS]; i++) {
        sw_contact_pair *pair = sw_run_pair(run, i);
        if (pair->crushed) {
            continue;
        }
        if (pair->safe_time < duration && !pair->closes) {
            const sw_pair_motion motion = expected_motion(run, pair, duration);
            pair->safe_time = time_of_impact(run, pair, &motion, PLANNED_TOLERANCE);
        }
        duration = sw_min(duration, sw_min(pair->safe_time, pair->impact_time));
    }
    return sw_min(sw_max(duration, SHORTEST_SUBSTEP), longest);
}

/* For how much of a substep a pair can take the motion that was solved. */
static double time_allowed(const sw_island_run *run, const sw_contact_pair *pair, double duration)
{
    const sw_stepped_body *stepped = run->work->stepped.at;
    const double leeway = pair->leeway;
    const double speed_error =
        stepped[pair->solver_bodies[0]].speed_error + stepped[pair->solver_bodies[1]].speed_error;
    if (pair->crushed || (pair->safe_time >= duration && speed_error * duration <= leeway)) {
        return duration;
    }
    const sw_pair_motion motion = solved_motion(run, pair, duration);
    const double clear = pair->bodies[1] != SW_NONE ? sw_max(pair->separation, 0.0) : 0.0;
    return travel_bound(run, pair, &motion) <= clear + leeway
               ? duration
               : time_of_impact(run, pair, &motion, SOLVED_TOLERANCE);
}

/* With no cuts left, the smaller body makes only that share of its way towards the other. */
static void hold_back(const sw_island_run *run, const sw_contact_pair *pair, double share)
{
    const int side = body_of(run, pair, 0)->inertia && !sw_pair_is_ghost(pair, 0) ? 0 : 1;
    sw_solver_body *held = body_of(run, pair, side);
    const sw_solver_body *other = body_of(run, pair, !side);
    const sw_twist carried = {
        sw_twist_at(other->motion, sw_v3_sub(held->frame.origin, other->frame.origin)),
        other->motion.angular};
    held->motion = sw_twist_along(carried, sw_twist_along(held->motion, carried, -1.0), share);
    held->pushed = true;
}

/* Gives the time for which the bodies may move as solved. */
static double check_substep(const sw_island_run *run, double duration, bool may_cut)
{
    const sw_workspace *work = run->work;
    for (size_t i = 0; i < work->bodies.count; i++) {
        sw_stepped_body *stepped = &work->stepped.at[i];
        const sw_twist change = sw_twist_along(work->bodies.at[i].motion, stepped->expected, -1.0);
        stepped->speed_error = sw_twist_top_speed(change, stepped->radius);
    }
    double allowed = duration;
    for (uint32_t i = 0; i < run->island->count[SW_PAIRS]; i++) {
        const sw_contact_pair *pair = sw_run_pair(run, i);
        const double time = time_allowed(run, pair, allowed);
        if (may_cut) {
            allowed = time;
        } else if (time < duration) {
            hold_back(run, pair, time / duration);
        }
    }
    return sw_min(sw_max(allowed, SHORTEST_SUBSTEP), duration);
}

/* Lowers what is known of each pair's separation by what this substep may take of it. */
static void use_up_separations(const sw_island_run *run, double duration)
{
    for (uint32_t i = 0; i < run->island->count[SW_PAIRS]; i++) {
        sw_contact_pair *pair = sw_run_pair(run, i);
        if (pair->record.patch_count == 0) {
            const sw_pair_motion motion = solved_motion(run, pair, duration);
            pair->separation -= travel_bound(run, pair, &motion);
        }
    }
}

/* `elapsed` includes this substep. */
static void move_bodies(const sw_island_run *run, double duration, double elapsed)
{
    sw_workspace *work = run->work;
    const double lookahead = (float)(SW_LOOKAHEAD_TICKS / run->graph->tick_rate);
    for (size_t i = 1; i < work->bodies.count; i++) {
        sw_solver_move_body(&work->bodies.at[i], duration);
    }
    for (uint32_t i = 0; i < run->island->count[SW_BODIES]; i++) {
        sw_contact_body *body = sw_run_body(run, i);
        const sw_solver_body *moved = &work->bodies.at[1 + i];
        sw_stepped_body *stepped = &work->stepped.at[1 + i];
        const sw_twist free = sw_twist_along(body->velocity, body->load, 1.0);
        const double overturned =
            sw_min(moved->turned, 2.0) - sw_v3_length(free.angular) * lookahead;
        const double deviation =
            sw_v3_distance(moved->frame.origin,
                           sw_v3_along(body->frame.origin, free.linear, elapsed)) +
            sw_max(overturned, 0.0) * stepped->radius;
        body->deviation = sw_max(body->deviation, deviation);
        const double blow = sw_v3_distance(moved->velocity.linear, stepped->expected.linear);
        if (blow > sw_max(stepped->hardest_impact, LEAST_BEND)) {
            stepped->hardest_impact = blow;
            body->bend = moved->frame;
            body->bend_time = elapsed;
        }
    }
    sw_solver_wind(&work->solver, duration);
}

static double least_substep_rate(const sw_island_run *run)
{
    for (uint32_t i = 0; i < run->island->count[SW_JOINTS]; i++) {
        if (sw_run_joint(run, i)->may_act) {
            return SW_JOINT_SUBSTEP_RATE;
        }
    }
    for (uint32_t i = 0; i < run->island->count[SW_BODIES]; i++) {
        if (!run->work->bodies.at[1 + i].eager) {
            return SW_CONTACT_SUBSTEP_RATE;
        }
    }
    return 1.0;
}

/* The water also brakes a fast body in the tick before that is wet. */
static bool holds_wet_body(const sw_island_run *run, double tick)
{
    for (uint32_t i = 0; i < run->island->count[SW_BODIES]; i++) {
        const sw_contact_body *body = sw_run_body(run, i);
        if (!run->work->bodies.at[1 + i].eager &&
            (body->to->wet || sw_v3_length(body->load.linear) > HARD_BRAKING * tick)) {
            return true;
        }
    }
    return false;
}

static void note_expectations(const sw_workspace *work)
{
    for (size_t i = 0; i < work->bodies.count; i++) {
        work->stepped.at[i].expected = sw_expected_twist(&work->bodies.at[i]);
    }
}

/* False if memory ran out. */
static bool step(const sw_island_run *run)
{
    sw_solver *solver = &run->work->solver;
    const uint32_t *counts = run->island->count;
    const double rate = run->graph->tick_rate;
    const double tick = 1.0 / rate;
    const double usual = tick / ceil(least_substep_rate(run) / rate);
    double cuts_left = sw_clamp((double)CUT_BUDGET / (counts[SW_BODIES] + counts[SW_PAIRS]),
                                FEWEST_CUTS, MOST_CUTS);
    for (double left = tick; left > 0.0;) {
        const double longest = left / ceil(left / usual - 1.0e-6 * sw_min(left / usual, 1.0));
        const bool may_cut = cuts_left >= 1.0;
        if (left < tick) {
            renew_manifolds(run, longest);
        }
        const double duration = may_cut ? plan_substep(run, longest) : longest;
        if (!sw_run_load_contacts(run, duration)) {
            return false;
        }
        note_expectations(run->work);
        if (left == tick && duration < tick && holds_wet_body(run, tick)) {
            sw_solver_lead(solver, tick);
        }
        sw_solver_solve(solver, (sw_substep){duration, usual, duration / left, tick - left, tick});
        sw_run_stop_runaway(run);
        if (run->work->has_pusher) {
            sw_run_note_crushing(run);
        }
        const double moved = check_substep(run, duration, may_cut);
        cuts_left -= moved < longest;
        left -= moved;
        if (left > 0.0) {
            use_up_separations(run, moved);
        }
        sw_run_store_contacts(run, moved);
        move_bodies(run, moved, tick - left);
    }
    return true;
}

/* Whether its bodies are sure to meet nothing, and so keep the kernel's step. */
static bool stays_clear(const sw_island_run *run)
{
    const double tick = 1.0 / run->graph->tick_rate;
    for (uint32_t i = 0; i < run->island->count[SW_PAIRS]; i++) {
        const sw_contact_pair *pair = sw_run_pair(run, i);
        if (pair->record.patch_count > 0 || pair->safe_time < tick) {
            return false;
        }
    }
    return run->island->count[SW_JOINTS] == 0;
}

void sw_island_step(const sw_graph *graph, const sw_solver_island *island, sw_workspace *work)
{
    const sw_island_run run = {graph, island, work};
    if (stays_clear(&run)) {
        return;
    }
    work->solver.isa = sw_water_isa(graph->step.water);
    if (sw_run_load(&run) && step(&run)) {
        sw_run_store(&run);
    } else {
        work->failed = true;
    }
}

/* From the graph into a solver's arrays, and back. */
#include <string.h>

#include "kernel/island/run.h"

#define GROUND_FRICTION 0.8F
#define GROUND_RESTITUTION 0.25F
#define ROLLING_RESISTANCE 0.007 /* over the coefficient of friction */
#define PARTING_SPEED 3.0        /* m/s at which overlaps are mended */

static void make_solver_body(const sw_graph *graph, const sw_contact_body *body, bool ghost,
                             sw_solver_body *made)
{
    static const sw_contact_body ground;
    const sw_contact_body *own = body ? body : &ground;
    made->inertia = own->dynamic ? &own->inertia : NULL;
    sw_graph_body_motion(body, ghost, made);
    made->pushed = false;
    made->turned = 0.0;
    const double plunge = own->dynamic ? own->model->radius * graph->tick_rate : 0.0;
    const bool tumbles_in = own->dynamic && !isnan(own->report->flotation.waterline) &&
                            sw_v3_length(own->velocity.angular) > SW_TUMBLED * graph->tick_rate;
    made->plunging = own->dynamic && (-own->velocity.linear.y > plunge || tumbles_in) &&
                     !own->from->wet && !own->model->def->traits.swimmer;
    const bool flies = made->eager && own->dynamic && !own->to->wet;
    made->acceleration = sw_v3_scale(made->load.linear, flies ? graph->tick_rate : 0.0);
}

static bool add_body(const sw_island_run *run, const sw_contact_body *body, bool ghost)
{
    sw_workspace *work = run->work;
    const sw_stepped_body stepped = {.radius = body ? body->model->outer.radius : 0.0};
    if (!SW_LIST_ROOM(work->bodies, 1) || !SW_LIST_PUSH(work->stepped, stepped)) {
        return false;
    }
    SW_PREFETCH_ITEM(body, 4);
    SW_PREFETCH_ITEM(&work->bodies.at[work->bodies.count], 4);
    make_solver_body(run->graph, body, ghost, &work->bodies.at[work->bodies.count++]);
    return true;
}

/* Finds a contact body among the solver's. One from outside the island is added as a copy. */
static bool find_body(const sw_island_run *run, uint32_t index, bool ghost, uint32_t *found)
{
    sw_workspace *work = run->work;
    const sw_contact_body *body = sw_body_at(run->graph, index);
    if (!body || (body->dynamic && !ghost)) {
        *found = body ? body->solver_body : SW_SOLVER_GROUND;
        return true;
    }
    *found = sw_keymap_get(&work->external, index);
    if (*found != SW_NONE) {
        return true;
    }
    *found = (uint32_t)work->bodies.count;
    work->has_pusher |= !body->dynamic && body->restless;
    if (!add_body(run, body, ghost)) {
        return false;
    }
    sw_stepped_body *stepped = &work->stepped.at[*found];
    stepped->driving_speed =
        sw_twist_top_speed(sw_expected_twist(&work->bodies.at[*found]), stepped->radius);
    return sw_keymap_put(&work->external, index, *found);
}

static bool add_joint(const sw_island_run *run, const sw_graph_joint *from)
{
    const sw_joint_state *kept = from->kept;
    sw_solver_joint joint = {.kind = kept->kind,
                             .breaking_force = kept->breaking_force,
                             .length = kept->length,
                             .stiffness = kept->stiffness,
                             .winch_length = kept->winch_length,
                             .winch_speed = kept->winch_speed,
                             .winch_force = kept->winch_force,
                             .limits = {kept->limits[0], kept->limits[1]},
                             .motor_speed = kept->motor_speed,
                             .motor_torque = kept->motor_torque};
    memcpy(joint.loads, kept->loads, sizeof joint.loads);
    for (int side = 0; side < 2; side++) {
        const sw_contact_body *body = sw_body_at(run->graph, from->bodies[side]);
        const sw_v3 centre = body ? sw_v3_load(body->model->center_of_mass) : (sw_v3){0};
        joint.anchors[side] = (sw_frame){sw_v3_sub(sw_v3_load(kept->points[side]), centre),
                                         sw_quat_unit(sw_quat_loadf(kept->rotations[side]))};
        if (!find_body(run, from->bodies[side], from->ghosts[side], &joint.bodies[side])) {
            return false;
        }
    }
    return SW_LIST_PUSH(run->work->joints, joint);
}

/* Bodies that begin the tick together are held, though they have yet to press, unless they are in
 * the middle of a bounce. */
static void hold_if_closed(const sw_island_run *run, const sw_contact_pair *pair, int side)
{
    const sw_contact_patch *patches = sw_pair_patches(run->graph->now, pair);
    const sw_contact_body *bodies = run->graph->bodies;
    const sw_v3 passing = sw_v3_sub(
        bodies[pair->bodies[0]].velocity.linear,
        pair->bodies[1] != SW_NONE ? bodies[pair->bodies[1]].velocity.linear : (sw_v3){0});
    sw_solver_body *body = &run->work->bodies.at[pair->solver_bodies[side]];
    for (uint32_t i = 0; i < pair->record.patch_count; i++) {
        if (patches[i].gaps[0] <= SW_CLOSED_GAP &&
            fabs(sw_v3_dot(passing, sw_v3_loadf(patches[i].normal))) < SW_RESTITUTION_THRESHOLD) {
            body->eager = false;
            body->acceleration = (sw_v3){0};
        }
    }
}

bool sw_run_load(const sw_island_run *run)
{
    sw_workspace *work = run->work;
    const uint32_t *counts = run->island->count;
    work->bodies.count = work->stepped.count = work->joints.count = 0;
    work->has_pusher = false;
    sw_keymap_clear(&work->external);
    bool has_room = add_body(run, NULL, false);
    for (uint32_t i = 0; has_room && i < counts[SW_BODIES]; i++) {
        sw_contact_body *body = sw_run_body(run, i);
        body->solver_body = 1 + i;
        body->bend_time = 0.0;
        has_room = add_body(run, body, false);
    }
    for (uint32_t i = 0; has_room && i < 2 * counts[SW_PAIRS]; i++) {
        sw_contact_pair *pair = sw_run_pair(run, i / 2);
        const int side = (int)(i % 2);
        has_room = find_body(run, pair->bodies[side], sw_pair_is_ghost(pair, side),
                             &pair->solver_bodies[side]);
        if (has_room) {
            hold_if_closed(run, pair, side);
        }
    }
    for (uint32_t i = 0; has_room && i < counts[SW_JOINTS]; i++) {
        has_room = add_joint(run, sw_run_joint(run, i));
    }
    if (work->has_pusher) {
        sw_run_sum_momentum(run);
    }
    work->solver.bodies = work->bodies.at;
    work->solver.body_count = (uint32_t)work->bodies.count;
    work->solver.joints = work->joints.at;
    work->solver.joint_count = (uint32_t)work->joints.count;
    return has_room;
}

static const sw_model *model_at(const sw_island_run *run, const sw_contact_pair *pair, int side)
{
    const uint32_t index = pair->bodies[side];
    return index != SW_NONE ? run->graph->bodies[index].model : NULL;
}

/* That of the more sharply curved body. */
static double rolling_radius(const sw_island_run *run, const sw_contact_pair *pair)
{
    double least = 0.0;
    for (int side = 0; side < 2 && pair->bodies[side] != SW_NONE; side++) {
        const sw_contact_body *body = &run->graph->bodies[pair->bodies[side]];
        const double radius = body->dynamic ? body->pieces->roundness : 0.0;
        least = radius > 0.0 && (least == 0.0 || radius < least) ? radius : least;
    }
    return least;
}

bool sw_run_load_contacts(const sw_island_run *run, double duration)
{
    sw_workspace *work = run->work;
    work->contacts.count = 0;
    for (uint32_t i = 0; i < run->island->count[SW_PAIRS]; i++) {
        const sw_contact_pair *pair = sw_run_pair(run, i);
        if (pair->record.patch_count == 0) {
            continue;
        }
        if (!SW_LIST_ROOM(work->contacts, pair->record.patch_count)) {
            return false;
        }
        const sw_traits *first = &model_at(run, pair, 0)->def->traits;
        const sw_traits *second =
            model_at(run, pair, 1) ? &model_at(run, pair, 1)->def->traits : NULL;
        const float friction =
            sqrtf(first->friction * (second ? second->friction : GROUND_FRICTION));
        for (uint32_t k = 0; k < pair->record.patch_count; k++) {
            work->contacts.at[work->contacts.count++] = (sw_solver_contact){
                .bodies = {pair->solver_bodies[0], pair->solver_bodies[1]},
                .rolling = (float)(ROLLING_RESISTANCE * friction * rolling_radius(run, pair)),
                .friction = friction,
                .most_impulse =
                    work->has_pusher ? (float)sw_run_most_impulse(run, pair, duration) : INFINITY,
                .restitution =
                    sqrtf(first->restitution * (second ? second->restitution : GROUND_RESTITUTION)),
                .most_correction = (float)sw_min(pair->allowed_overlap, PARTING_SPEED * duration),
                .patch = sw_pair_patches(run->graph->now, pair)[k]};
        }
    }
    if (work->has_pusher) {
        sw_run_limit_joints(run, duration);
    }
    work->solver.contacts = work->contacts.at;
    work->solver.contact_count = (uint32_t)work->contacts.count;
    return sw_solver_reserve(&work->solver);
}

/* A touch is placed where its greatest impulse of the tick acted. */
static void note_impulse(const sw_island_run *run, sw_contact_pair *pair,
                         const sw_solver_contact *contact, double duration)
{
    pair->impulse += contact->impulse;
    pair->speed = sw_max(pair->speed, contact->approach);
    if (contact->impulse > pair->greatest_impulse) {
        pair->greatest_impulse = contact->impulse;
        sw_run_locate_touch(run, pair, contact, duration);
    }
}

void sw_run_store_contacts(const sw_island_run *run, double duration)
{
    const sw_solver_contact *contact = run->work->contacts.at;
    for (uint32_t i = 0; i < run->island->count[SW_PAIRS]; i++) {
        sw_contact_pair *pair = sw_run_pair(run, i);
        for (uint32_t k = 0; k < pair->record.patch_count; k++, contact++) {
            sw_pair_patches(run->graph->now, pair)[k] = contact->patch;
            note_impulse(run, pair, contact, duration);
        }
    }
}

void sw_run_store(const sw_island_run *run)
{
    for (uint32_t i = 0; i < run->island->count[SW_BODIES]; i++) {
        const sw_solver_body *solved = &run->work->bodies.at[1 + i];
        sw_contact_body *body = sw_run_body(run, i);
        body->end = solved->frame;
        body->end_velocity = solved->velocity;
        body->pushed = solved->pushed;
        body->solved = true;
    }
    for (uint32_t i = 0; i < run->island->count[SW_JOINTS]; i++) {
        sw_run_joint(run, i)->solved = run->work->joints.at[i];
    }
}

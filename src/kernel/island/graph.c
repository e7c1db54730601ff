/* Bodies, joints and pairs on their way into a graph, and out of it. */
#include <stdlib.h>

#include "kernel/island/run.h"

#define ROPE_MARGIN 0.01 /* metres of slack within which a rope may act */

/* Metres by which the kernel's path may differ from the one that was checked for contacts. */
#define SAME_PATH 0.001

void sw_contact_body_start(sw_contact_body *body, sw_body_id id, const sw_step_job *job,
                           const sw_model_pieces *pieces)
{
    body->id = id;
    body->model = job->model;
    body->pieces = pieces;
    body->from = job->from;
    body->to = job->to;
    body->report = job->report;
    body->dynamic = job->from->motion == SW_MOTION_DYNAMIC;
    body->frame = sw_centre_frame(job->model, job->from);
    body->velocity = sw_twist_of(job->from);
    body->load = (sw_twist){0};
    body->deviation = body->bend_time = 0.0;
    body->held = body->paired = body->awake = body->solved = body->pushed = false;
    const sw_twist v = body->velocity;
    body->restless =
        !body->dynamic && sw_v3_dot(v.linear, v.linear) + sw_v3_dot(v.angular, v.angular) > 0.0;
}

bool sw_joint_may_act(const sw_joint_state *joint, sw_contact_body *const bodies[2],
                      double tick_rate)
{
    if (joint->kind != SW_JOINT_ROPE || joint->force > 0.0F || sw_joint_is_driven(joint)) {
        return true;
    }
    sw_v3 ends[2], closing = {0};
    double swing = 0.0;
    for (int side = 0; side < 2; side++) {
        const sw_contact_body *body = bodies[side];
        ends[side] = sw_v3_load(joint->points[side]);
        if (body) {
            const sw_twist twist = sw_twist_of(body->to);
            ends[side] = sw_frame_to_world(sw_frame_of(body->from), ends[side]);
            closing = sw_v3_sub(twist.linear, closing);
            swing += sw_v3_length(twist.angular) * sw_v3_distance(ends[side], body->frame.origin);
        }
    }
    return sw_v3_distance(ends[0], ends[1]) + (sw_v3_length(closing) + swing) / tick_rate +
               ROPE_MARGIN >=
           joint->length;
}

/* Only the second body of a pair collides as its triangles. Otherwise it is the larger. */
bool sw_comes_first(const sw_contact_body *body, const sw_contact_body *other)
{
    if (body->model->mesh || other->model->mesh) {
        const bool shown[2] = {sw_shows_triangles(body, other), sw_shows_triangles(other, body)};
        if (shown[0] != shown[1]) {
            return shown[1];
        }
    }
    const float radii[2] = {body->model->radius, other->model->radius};
    return radii[0] != radii[1] ? radii[0] < radii[1] : body->id < other->id;
}

/* A blow leaves no force behind, so a body that has bounced stays in free flight. */
static bool bore_load(const sw_pair_set *set, uint32_t index)
{
    const sw_contact_pair *pair = &set->pairs.at[index];
    for (uint32_t i = 0; i < SW_MANIFOLD_POINTS * pair->record.patch_count; i++) {
        if (sw_pair_patches(set, pair)[i / SW_MANIFOLD_POINTS].forces[i % SW_MANIFOLD_POINTS] >
            0.0F) {
            return true;
        }
    }
    return false;
}

bool sw_pair_set_add_bodies(sw_pair_set *now, sw_pair_set *last, sw_contact_body *all,
                            const uint32_t indices[2], sw_pair_kind kind)
{
    sw_contact_body *bodies[2] = {&all[indices[0]],
                                  indices[1] != SW_NONE ? &all[indices[1]] : NULL};
    const sw_body_id ids[2] = {bodies[0]->id, bodies[1] ? bodies[1]->id : 0};
    const uint32_t piece_pairs =
        bodies[1] ? bodies[0]->pieces->count * bodies[1]->pieces->count : 0;
    const bool has_surface = !bodies[1] || bodies[1]->model->mesh;
    sw_contact_pair *pair = sw_pair_set_add(
        now, ids, kind,
        has_surface || piece_pairs > SW_MAX_MANIFOLDS ? SW_MAX_MANIFOLDS : piece_pairs,
        piece_pairs < SW_MAX_HINTS ? piece_pairs : SW_MAX_HINTS);
    if (!pair) {
        return false;
    }
    const double thickness =
        bodies[0]->pieces->thickness + (has_surface ? 0.0 : bodies[1]->pieces->thickness);
    pair->leeway = (float)(0.5 * sw_allowed_overlap(thickness));
    sw_pair_continue(pair, last);
    const bool bears = (pair->record.flags & SW_PAIR_TOUCHING) && bore_load(last, pair->previous);
    for (int side = 0; side < 2; side++) {
        pair->bodies[side] = indices[side];
        if (bodies[side]) {
            bodies[side]->paired = true;
            bodies[side]->held |= bears;
            bodies[side]->restless |= kind != SW_PAIR_SOLID;
        }
    }
    return true;
}

void sw_contact_body_find_load(sw_contact_body *body)
{
    body->velocity.angular = sw_v3_loadf(body->inertia.coasting_spin);
    body->load = sw_twist_along(sw_twist_of(body->to), body->velocity, -1.0);
}

void sw_graph_start_pair(const sw_graph *graph, sw_contact_pair *pair)
{
    sw_solver_body bodies[2];
    for (int side = 0; side < 2; side++) {
        sw_graph_body_motion(sw_body_at(graph, pair->bodies[side]), sw_pair_is_ghost(pair, side),
                             &bodies[side]);
    }
    const sw_pair_motion motion =
        sw_expected_motion(&bodies[0], &bodies[1], 1.0 / graph->tick_rate);
    sw_pair_rewind(graph->now, pair, graph->last);
    sw_graph_collide(graph, pair, &motion);
}

static bool left_the_kernels_path(const sw_contact_body *body)
{
    const sw_frame free = sw_centre_frame(body->model, body->to);
    const double cosine = sw_quat_dot(free.rotation, body->end.rotation);
    return sw_v3_distance(free.origin, body->end.origin) +
               2.0 * sqrt(sw_max(1.0 - cosine * cosine, 0.0)) * body->model->radius >
           SAME_PATH;
}

bool sw_contact_body_was_moved(const sw_contact_body *body)
{
    return body->pushed || (body->solved && body->paired && !body->model->def->traits.swimmer &&
                            left_the_kernels_path(body));
}

void sw_workspace_free(sw_workspace *work)
{
    free(work->bodies.at);
    free(work->stepped.at);
    free(work->contacts.at);
    free(work->joints.at);
    free(work->external.cells);
    sw_solver_free_memory(&work->solver);
}

#include "client/replica/surroundings.h"

#include <stdlib.h>

#include "client/meshes.h"
#include "client/replica/replica.h"
#include "kernel/sort.h"

/* Triangles are fetched for what lies within this, and as far again as the body goes in a while. */
#define FETCH_METRES 100.0
#define FETCH_SECONDS 20.0
#define LOOK_SECONDS 0.5

/* No body's newest state is taken further than this, but a kinematic one's. */
#define MAX_COAST_SECONDS 2.0

typedef struct sw_kept_pieces {
    sw_content_id model;
    sw_model_pieces *pieces;
} sw_kept_pieces;

void sw_surroundings_free(sw_surroundings *surroundings)
{
    SW_LIST_EACH (sw_kept_pieces, kept, surroundings->pieces) {
        sw_model_pieces_destroy(kept->pieces);
    }
    free(surroundings->pieces.at);
    free(surroundings->found.at);
}

const sw_model_pieces *sw_surroundings_pieces(sw_replica *replica, const sw_model *model)
{
    sw_surroundings *around = &replica->surroundings;
    const size_t at = SW_LIST_COUNT_UP_TO(around->pieces, model->id - 1);
    if (at < around->pieces.count && around->pieces.at[at].model == model->id) {
        return around->pieces.at[at].pieces;
    }
    sw_model_pieces *made = SW_LIST_ROOM(around->pieces, 1) ? sw_model_pieces_create(model) : NULL;
    if (!made) {
        replica->session.out_of_memory = true;
        return NULL;
    }
    memmove(&around->pieces.at[at + 1], &around->pieces.at[at],
            (around->pieces.count++ - at) * sizeof *around->pieces.at);
    around->pieces.at[at] = (sw_kept_pieces){model->id, made};
    return made;
}

static double seconds_to(const sw_replica *replica, const sw_known_body *body, uint64_t tick)
{
    return ((double)tick - (double)body->tick) / replica->tick_rate;
}

sw_body_state sw_surroundings_state(const sw_replica *replica, const sw_known_body *body,
                                    uint64_t tick)
{
    sw_body_state state = body->state;
    if (tick == body->tick || state.motion >= SW_MOTION_STATIC) {
        return state;
    }
    const sw_steered_body *steered = sw_steering_find(replica, body->id);
    if (!steered && state.motion == SW_MOTION_KINEMATIC && state.carrier == 0 &&
        tick > body->tick) {
        const sw_frame moved = sw_frame_moved(sw_centre_frame(body->model, &state),
                                              sw_twist_of(&state), seconds_to(replica, body, tick));
        sw_v3_store(sw_frame_to_world(moved, sw_v3_negate(sw_v3_load(body->model->center_of_mass))),
                    state.position);
        sw_quat_storef(moved.rotation, state.rotation);
        return state;
    }
    if (steered && tick > body->tick && tick + SW_PATH_POINTS > steered->tick) {
        sw_path_sample(&steered->path, body->model, (double)tick, replica->tick_rate, &state);
    } else {
        sw_body_sample(replica, body, (double)tick, &state);
    }
    return state;
}

sw_body_state sw_surroundings_stepped(const sw_replica *replica, const sw_known_body *body,
                                      uint64_t tick)
{
    if (!(body->running || tick <= body->reckoned_until) || tick < body->tick ||
        seconds_to(replica, body, tick) > MAX_COAST_SECONDS) {
        return sw_surroundings_state(replica, body, tick);
    }
    sw_body_state state = body->state, next;
    sw_step_report report;
    const sw_step_job job = {body->model, &state, NULL, &next, &report, sw_body_extension(body),
                             NULL};
    for (uint64_t from = body->tick; from < tick; from++) {
        const sw_step step = sw_replica_step(replica, from);
        sw_step_bodies(&step, &job, 1);
        state = sw_step_is_lost(&report) ? state : next;
    }
    return state;
}

bool sw_surroundings_blocks(const sw_known_body *body, uint64_t tick)
{
    return body->model && body->model->solid && body->path.count > 0 && body->state.carrier == 0 &&
           body->state.motion != SW_MOTION_DISABLED && body->gone_tick > tick;
}

static double distance_to_box(const sw_model *model, const sw_body_state *state, sw_v3 place)
{
    const sw_v3 local = sw_frame_to_local(sw_frame_of(state), place);
    return sw_v3_distance(local, sw_v3_min(sw_v3_max(local, sw_v3_loadf(model->outer.min)),
                                           sw_v3_loadf(model->outer.max)));
}

bool sw_surroundings_may_be_near(const sw_replica *replica, const sw_known_body *body, sw_v3 place,
                                 double range, uint64_t tick)
{
    const sw_v3 offset = sw_v3_sub(sw_v3_load(body->state.position), place);
    const float *velocity = body->state.velocity;
    const double *centre = body->model->center_of_mass;
    const double speed = fabsf(velocity[0]) + fabsf(velocity[1]) + fabsf(velocity[2]);
    const double seconds =
        fabs(seconds_to(replica, body, tick)) + SW_LOOKAHEAD_TICKS / replica->tick_rate;
    const double reach = range + body->model->outer.radius + fabs(centre[0]) + fabs(centre[1]) +
                         fabs(centre[2]) +
                         (1.0 + speed) * (body->state.motion == SW_MOTION_KINEMATIC
                                              ? seconds
                                              : sw_min(seconds, MAX_COAST_SECONDS));
    return sw_v3_dot(offset, offset) <= reach * reach;
}

static bool has_its_triangles(const sw_replica *replica, const sw_model *model, double distance)
{
    return !replica->surroundings.meshes ||
           sw_meshes_need(replica->surroundings.meshes, model, distance);
}

static int compare_distances(const void *a, const void *b)
{
    const sw_nearby_body *first = a, *second = b;
    return first->distance != second->distance ? (first->distance > second->distance ? 1 : -1)
                                               : sw_compare_keys(a, b);
}

const sw_nearby_body *sw_surroundings_near(sw_replica *replica, sw_v3 place, double range,
                                           uint64_t tick, size_t *count)
{
    sw_surroundings *around = &replica->surroundings;
    around->found.count = 0;
    SW_LIST_EACH (const sw_known_body, body, replica->bodies) {
        if (!sw_surroundings_blocks(body, tick) ||
            !sw_surroundings_may_be_near(replica, body, place, range, tick)) {
            continue;
        }
        sw_nearby_body near = {body->id, body->model,
                               .state = sw_surroundings_state(replica, body, tick)};
        near.distance = distance_to_box(body->model, &near.state, place);
        if (near.distance <= range && has_its_triangles(replica, body->model, near.distance)) {
            near.pieces = sw_surroundings_pieces(replica, body->model);
            replica->session.out_of_memory |= !near.pieces || !SW_LIST_PUSH(around->found, near);
        }
    }
    if (around->found.count > 1) {
        qsort(around->found.at, around->found.count, sizeof *around->found.at, compare_distances);
    }
    *count = around->found.count;
    return around->found.at;
}

static void fetch_around(const sw_replica *replica, const sw_known_body *own)
{
    const sw_v3 place = sw_v3_load(own->state.position);
    const double range = own->model->radius + FETCH_METRES +
                         FETCH_SECONDS * sw_v3_length(sw_v3_loadf(own->state.velocity));
    SW_LIST_EACH (const sw_known_body, body, replica->bodies) {
        if (sw_surroundings_blocks(body, own->tick) &&
            sw_surroundings_may_be_near(replica, body, place, range, body->tick)) {
            has_its_triangles(replica, body->model,
                              distance_to_box(body->model, &body->state, place));
        }
    }
}

void sw_surroundings_look_ahead(sw_replica *replica)
{
    sw_surroundings *around = &replica->surroundings;
    if (replica->steered_count == 0 || replica->render < around->next_look) {
        return;
    }
    for (uint32_t i = 0; i < replica->steered_count; i++) {
        const sw_known_body *own = sw_body_known(replica, replica->steered[i].body);
        if (own && own->model && own->steerable) {
            fetch_around(replica, own);
            around->next_look = replica->render + LOOK_SECONDS * replica->tick_rate;
        }
    }
}

/* A falling person's path runs on until news of its landing comes, and a player's own is drawn with
 * the deck that it has just left. Either can put its feet through a floor. So each frame it is
 * lifted onto the floor that is drawn, and the lift becomes part of its correction. */
#include "client/replica/floors.h"

#include "client/replica/replica.h"
#include "kernel/geometry/scene_query.h"

#define DEPTH 0.01   /* metres of it that are left alone */
#define FALLING 0.3  /* m/s */
#define LEAST_UP 0.5 /* of a floor's normal */

typedef struct search {
    const sw_replica *replica;
    const sw_known_body *person;
} search;

/* Not what a person pushes about, nor a mesh whose triangles this client lacks. */
static bool may_bear(const sw_known_body *body, const sw_known_body *person)
{
    return sw_layers_meet(person->model, body->model) &&
           (body->model->mesh || !sw_model_is_traced_as_hull(body->model)) &&
           (body->state.motion != SW_MOTION_DYNAMIC ||
            body->model->radius > 2.0F * person->model->radius);
}

static bool next_floor(const void *user, sw_trace_ray ray, double length, double radius,
                       size_t *cursor, sw_posed_body *posed)
{
    const search *under = user;
    const sw_replica *replica = under->replica;
    const uint64_t tick = (uint64_t)replica->render;
    while (*cursor < replica->bodies.count) {
        const sw_known_body *body = &replica->bodies.at[(*cursor)++];
        if (sw_surroundings_blocks(body, tick) &&
            sw_surroundings_may_be_near(replica, body, ray.origin, length + radius,
                                        (uint64_t)replica->lead) &&
            sw_body_is_drawn(replica, body) && may_bear(body, under->person)) {
            *posed = (sw_posed_body){body->id, body->model, sw_drawn_pose(replica, body), NULL};
            return true;
        }
    }
    return false;
}

static bool may_sink(const sw_replica *replica, const sw_known_body *body)
{
    const sw_steered_body *steered = sw_steering_find(replica, body->id);
    if (steered) {
        return steered->walking.active && steered->walking.handover.y < -DEPTH;
    }
    if (body->state.mode == SW_MODE_SWIMMING || !sw_body_walks(body->model, &body->state)) {
        return false;
    }
    sw_body_state state;
    sw_path_sample(&body->path, body->model, replica->render, replica->tick_rate, &state);
    return state.velocity[1] < -FALLING;
}

void sw_keep_people_on_floors(sw_replica *replica)
{
    sw_known_body *body;
    for (size_t cursor = 0; (body = sw_next_drawn_person(replica, &cursor));) {
        if (!may_sink(replica, body)) {
            continue;
        }
        const sw_model *model = body->model;
        const sw_v3 middle = sw_v3_lerp(sw_v3_loadf(model->min), sw_v3_loadf(model->max), 0.5);
        const sw_v3 from = sw_frame_to_world(sw_drawn_pose(replica, body), middle);
        const double legs = middle.y - model->min[1] - DEPTH;
        const sw_query_scene scene = {
            sw_world_water(replica->world), sw_world_terrain(replica->world),
            sw_replica_render_time(replica), next_floor, &(search){replica, body}};
        const sw_hit hit =
            sw_scene_raycast(&scene, from, (sw_v3){from.x, from.y - legs, from.z}, body->id);
        if ((hit.kind == SW_HIT_BODY || hit.kind == SW_HIT_TERRAIN) && hit.normal[1] > LEAST_UP &&
            hit.distance < legs) {
            sw_correction_push(replica, body, (sw_v3){0.0, legs - hit.distance, 0.0});
        }
    }
}

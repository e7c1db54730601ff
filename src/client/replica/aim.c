/* Shots at what is drawn, restated for the server, which has each body at the render time. */
#include "client/meshes.h"
#include "client/replica/replica.h"
#include "kernel/error.h"
#include "kernel/geometry/scene_query.h"

#define BACK_OFF_METRES 0.01  /* from a hit, so that a trace back from there does not meet it */
#define CLEARANCE_METRES 0.05 /* more than a replica's poses differ from the server's */

typedef struct view {
    const sw_replica *replica;
    bool as_drawn; /* otherwise as the server had it */
} view;

static sw_frame pose_in(const view *from, const sw_known_body *body)
{
    if (from->as_drawn) {
        return sw_drawn_pose(from->replica, body);
    }
    sw_body_state state;
    sw_body_sample(from->replica, body, from->replica->render, &state);
    return sw_frame_of(&state);
}

static bool next_body_near(const void *user, sw_trace_ray ray, double length, double radius,
                           size_t *cursor, sw_posed_body *posed)
{
    const view *from = user;
    const sw_replica *replica = from->replica;
    while (*cursor < replica->bodies.count) {
        const sw_known_body *body = &replica->bodies.at[(*cursor)++];
        if (!sw_body_is_drawn(replica, body) || body->state.motion == SW_MOTION_DISABLED) {
            continue;
        }
        *posed =
            (sw_posed_body){body->id, body->model, pose_in(from, body), sw_body_extension(body)};
        if (sw_trace_ray_nears(ray, length, posed->frame.origin,
                               sw_model_reach(body->model) + radius)) {
            if (replica->surroundings.meshes) {
                sw_meshes_need(replica->surroundings.meshes, body->model,
                               sw_v3_distance(ray.origin, posed->frame.origin));
            }
            return true;
        }
    }
    return false;
}

static sw_hit trace(const view *in, sw_v3 from, sw_v3 to, double radius, sw_body_id ignore)
{
    const sw_world *world = in->replica->world;
    const sw_query_scene scene = {sw_world_water(world), sw_world_terrain(world),
                                  sw_replica_render_time(in->replica), next_body_near, in};
    return radius > 0.0 ? sw_scene_sweep(&scene, from, to, radius, ignore)
                        : sw_scene_raycast(&scene, from, to, ignore);
}

sw_status sw_replica_sweep(sw_replica *replica, const double from[3], const double to[3],
                           float radius, sw_body_id ignore, sw_hit *hit, sw_error *error)
{
    const sw_v3 start = sw_v3_load(from), end = sw_v3_load(to);
    if (!sw_v3_within(start, SW_MAX_DISTANCE) || !sw_v3_within(end, SW_MAX_DISTANCE)) {
        return sw_fail(error, SW_INVALID, "a segment's ends must be finite and within 1,000 km");
    }
    if (!(radius >= 0.0F && radius <= SW_MAX_DISTANCE)) {
        return sw_fail(error, SW_INVALID, "radius: %g is not from 0 to 1,000 km", radius);
    }
    if (!replica->world || !replica->clock.started) {
        return sw_fail(error, SW_NOT_READY, "nothing is drawn yet; wait for sw_replica_ready");
    }
    *hit = trace(&(view){replica, true}, start, end, radius, ignore);
    return SW_OK;
}

/* Nothing on screen lay between `from` and `reached`. Of what the server had there, the last body
 * is left out, and the start that this gives lies beyond all the rest. */
static sw_v3 clear_way(const view *served, sw_v3 from, sw_v3 reached, double radius,
                       sw_body_id target, sw_body_id *ignore)
{
    sw_hit last = trace(served, reached, from, radius, *ignore);
    if (last.kind == SW_HIT_BODY && last.body != target) {
        *ignore = last.body;
        last = trace(served, reached, from, radius, *ignore);
    }
    const double back = last.distance - sw_min(CLEARANCE_METRES, 0.5 * last.distance);
    return last.kind == SW_HIT_NOTHING
               ? from
               : sw_v3_lerp(reached, from, back / sw_v3_distance(from, reached));
}

sw_status sw_replica_aim(sw_replica *replica, double from[3], double to[3], float radius,
                         sw_body_id *ignore, sw_error *error)
{
    sw_hit hit = {0};
    SW_TRY(sw_replica_sweep(replica, from, to, radius, *ignore, &hit, error));
    const view served = {replica, false};
    sw_v3 start = sw_v3_load(from), end = sw_v3_load(to);
    const sw_known_body *target = hit.kind == SW_HIT_BODY ? sw_body_known(replica, hit.body) : NULL;
    if (target) {
        const sw_frame drawn = sw_drawn_pose(replica, target), then = pose_in(&served, target);
        start = sw_frame_to_world(then, sw_frame_to_local(drawn, start));
        end = sw_frame_to_world(then, sw_frame_to_local(drawn, end));
    }
    const double length = sw_v3_distance(start, end);
    const double clear = (hit.kind == SW_HIT_NOTHING ? length : hit.distance) - BACK_OFF_METRES;
    if (clear > 0.0) {
        start = clear_way(&served, start, sw_v3_lerp(start, end, clear / length), radius,
                          target ? target->id : 0, ignore);
    }
    sw_v3_store(start, from);
    sw_v3_store(end, to);
    return SW_OK;
}

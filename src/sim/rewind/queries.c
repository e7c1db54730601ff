/* Lag compensation: the world as it was at a tick and fraction. */
#include <inttypes.h>

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/geometry/scene_query.h"
#include "kernel/sized.h"
#include "sim/state.h"

uint64_t sw_sim_oldest_tick(const sw_sim *sim)
{
    return sw_history_oldest(&sim->history, sim->tick);
}

static bool in_window(const sw_sim *sim, sw_time time)
{
    return time.tick >= sw_sim_oldest_tick(sim) &&
           (time.tick < sim->tick || (time.tick == sim->tick && time.fraction == 0));
}

bool sw_sim_past_body_in(const sw_sim *sim, sw_time time, uint32_t slot, sw_past_body *body)
{
    const sw_instant instant = sw_history_instant(&sim->history, sim->tick, time);
    const sw_pose_span *span =
        in_window(sim, (sw_time){time.tick, 0}) ? sw_instant_span(&instant, slot) : NULL;
    if (span) {
        *body = (sw_past_body){.id = span->id, .model = span->model};
        sw_v3_store(sw_instant_position(&instant, span), body->position);
        sw_quat_storef(sw_instant_rotation(&instant, span), body->rotation);
    }
    return span != NULL;
}

static sw_status check_time(const sw_sim *sim, sw_time time, sw_error *error)
{
    if (!in_window(sim, time)) {
        return sw_fail(error, SW_OUT_OF_WINDOW,
                       "tick %" PRIu64 "%s is outside the rewind window, which runs from %" PRIu64
                       " to %" PRIu64,
                       time.tick, time.fraction != 0 ? " and a fraction" : "",
                       sw_sim_oldest_tick(sim), sim->tick);
    }
    return SW_OK;
}

static sw_status check_point(const double point[3], sw_error *error)
{
    return sw_v3_within(sw_v3_load(point), SW_MAX_DISTANCE)
               ? SW_OK
               : sw_fail(error, SW_INVALID, "a point must be finite and within 1,000 km");
}

typedef struct past {
    sw_instant instant;
    const sw_bodies *bodies;
} past;

/* The history keeps no floodwater, so it is taken as it is now, in the hull as that lay then. */
static bool next_body_near(const void *user, sw_trace_ray ray, double length, size_t *cursor,
                           sw_posed_body *body)
{
    const past *then = user;
    const sw_instant instant = then->instant;
    size_t at = *cursor;
    for (const sw_pose_span *span; (span = sw_instant_next_span(&instant, &at));) {
        const sw_v3 position = sw_instant_position(&instant, span);
        if (sw_trace_ray_nears(ray, length, position, span->reach) && !span->disabled) {
            const sw_slot *now = &then->bodies->slots[SW_SLOT_OF(span->id)];
            *body = (sw_posed_body){span->id,
                                    span->model,
                                    {position, sw_instant_rotation(&instant, span)},
                                    now->id == span->id ? now->extension : NULL};
            *cursor = at;
            return true;
        }
    }
    return false;
}

/* The scene borrows `then`. */
static sw_query_scene scene_at(const sw_sim *sim, sw_time time, past *then)
{
    *then = (past){sw_history_instant(&sim->history, sim->tick, time), &sim->bodies};
    return (sw_query_scene){sw_world_water(sim->world), sw_world_terrain(sim->world), time,
                            next_body_near, then};
}

sw_status sw_sim_raycast(const sw_sim *sim, sw_time time, const double from[3], const double to[3],
                         sw_body_id ignore, sw_hit *hit, sw_error *error)
{
    SW_TRY(check_time(sim, time, error));
    SW_TRY(check_point(from, error));
    SW_TRY(check_point(to, error));
    past then;
    const sw_query_scene scene = scene_at(sim, time, &then);
    *hit = sw_scene_raycast(&scene, sw_v3_load(from), sw_v3_load(to), ignore);
    return SW_OK;
}

sw_status sw_sim_test_point(const sw_sim *sim, sw_time time, const double point[3],
                            sw_body_id ignore, sw_hit *hit, sw_error *error)
{
    SW_TRY(check_time(sim, time, error));
    SW_TRY(check_point(point, error));
    past then;
    const sw_query_scene scene = scene_at(sim, time, &then);
    *hit = sw_scene_test_point(&scene, sw_v3_load(point), ignore);
    return SW_OK;
}

sw_status sw_sim_hit_detail(const sw_sim *sim, sw_time time, sw_hit *hit, sw_hit_detail *detail,
                            uint32_t size, sw_error *error)
{
    SW_TRY(check_time(sim, time, error));
    if (size < sizeof detail->size) {
        return sw_fail(error, SW_INVALID, "size: give the size of the detail's struct");
    }
    sw_v3 point = sw_v3_load(hit->position);
    if (hit->body != 0) {
        const sw_instant instant = sw_history_instant(&sim->history, sim->tick, time);
        const sw_pose_span *span = sw_instant_span(&instant, SW_SLOT_OF(hit->body));
        if (!span || span->id != hit->body) {
            return sw_fail(error, SW_NOT_FOUND, "no body had the ID %" PRIu64 " at tick %" PRIu64,
                           hit->body, time.tick);
        }
        point = sw_quat_unrotate(sw_instant_rotation(&instant, span),
                                 sw_v3_sub(point, sw_instant_position(&instant, span)));
    }
    sw_hit_detail full = {0};
    sw_v3_store(point, full.local_point);
    sw_sized_give(detail, size < sizeof full ? size : sizeof full, &full, sizeof full);
    hit->detail = detail;
    return SW_OK;
}

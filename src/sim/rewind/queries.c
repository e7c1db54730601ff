/* Lag compensation: the world as it was at a tick and fraction. */
#include <inttypes.h>

#include "kernel/body/flood/level.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/sized.h"
#include "sim/state.h"
#include "sim/trace.h"

/* A ray is cast on from this far beyond an interior, and through at most this many of them. */
#define INTERIOR_STEP 1.0e-3
#define MAX_INTERIORS_CROSSED 64

uint64_t sw_sim_oldest_tick(const sw_sim *sim)
{
    return sw_history_oldest(&sim->history, sim->tick);
}

static bool in_window(const sw_sim *sim, sw_time time)
{
    return time.tick >= sw_sim_oldest_tick(sim) &&
           (time.tick < sim->tick || (time.tick == sim->tick && time.fraction == 0));
}

static bool describe(const sw_moment *moment, const sw_pose_span *span, sw_past_body *body)
{
    if (span) {
        body->id = span->id;
        body->model = span->model;
        sw_v3_store(sw_moment_position(moment, span), body->position);
        sw_quat_storef(sw_moment_rotation(moment, span), body->rotation);
    }
    return span != NULL;
}

bool sw_sim_past_body_in(const sw_sim *sim, sw_time time, uint32_t slot, sw_past_body *body)
{
    const sw_moment moment = sw_history_moment(&sim->history, sim->tick, time);
    return in_window(sim, (sw_time){time.tick, 0}) && slot < sim->bodies.slot_count &&
           describe(&moment, sw_moment_span(&moment, slot), body);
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
    for (int i = 0; i < 3; i++) {
        if (!(fabs(point[i]) <= SW_MAX_DISTANCE)) {
            return sw_fail(error, SW_INVALID, "a point must be finite and within 1,000 km");
        }
    }
    return SW_OK;
}

/* A walk over the bodies that lay near a stretch of a ray. */
typedef struct walk {
    sw_moment moment;
    sw_trace_ray ray;
    double length;
    size_t cursor;
    /* The body that it has come to, and the ray in that body's frame. */
    const sw_pose_span *span;
    sw_quat rotation;
    sw_trace_ray local;
} walk;

static walk start_walk(const sw_sim *sim, sw_time time, sw_trace_ray ray, double length)
{
    return (walk){sw_history_moment(&sim->history, sim->tick, time), ray, length, .cursor = 0};
}

static bool walk_on(walk *w)
{
    const sw_moment moment = w->moment;
    const sw_trace_ray ray = w->ray;
    size_t cursor = w->cursor;
    for (const sw_pose_span *span; (span = sw_moment_next_span(&moment, &cursor));) {
        const sw_v3 from = sw_v3_sub(ray.origin, sw_moment_position(&moment, span));
        const double along = sw_clamp(-sw_v3_dot(from, ray.direction), 0.0, w->length);
        const sw_v3 nearest = sw_v3_along(from, ray.direction, along);
        if (sw_v3_dot(nearest, nearest) <= span->reach * span->reach && !span->disabled) {
            w->cursor = cursor;
            w->span = span;
            w->rotation = sw_moment_rotation(&moment, span);
            w->local = (sw_trace_ray){sw_quat_unrotate(w->rotation, from),
                                      sw_quat_unrotate(w->rotation, ray.direction)};
            return true;
        }
    }
    return false;
}

/* How far the ray runs within an interior that it starts in, and whose that is; negative if none.
 */
static double run_in_interior(const sw_sim *sim, sw_time time, sw_trace_ray ray, sw_body_id *owner)
{
    double longest = -1.0;
    for (walk w = start_walk(sim, time, ray, 0.0); walk_on(&w);) {
        const double run = sw_trace_interior(w.span->model, w.local);
        if (run > longest) {
            longest = run;
            *owner = w.span->id;
        }
    }
    return longest;
}

/* The first of water and terrain. The water's surface does not pass through a dry interior. */
static sw_hit cast_at_water(const sw_sim *sim, sw_time time, sw_trace_ray ray, double length,
                            const double to[3])
{
    double start = 0.0;
    double segment[6];
    sw_v3_store(sw_v3_load(to), segment + 3);
    for (int crossed = 0; start <= length; crossed++) {
        sw_hit hit;
        sw_v3_store(sw_v3_along(ray.origin, ray.direction, start), segment);
        sw_water_raycast(sw_world_water(sim->world), time, 0, segment, 1, &hit);
        hit.distance += start;
        if (hit.kind != SW_HIT_WATER || crossed == MAX_INTERIORS_CROSSED) {
            return hit;
        }
        sw_body_id owner;
        const double run = run_in_interior(
            sim, time, (sw_trace_ray){sw_v3_load(hit.position), ray.direction}, &owner);
        if (run < 0.0) {
            return hit;
        }
        start = hit.distance + run + INTERIOR_STEP;
    }
    return (sw_hit){.kind = SW_HIT_NOTHING};
}

sw_status sw_sim_raycast(const sw_sim *sim, sw_time time, const double from[3], const double to[3],
                         sw_body_id ignore, sw_hit *hit, sw_error *error)
{
    SW_TRY(check_time(sim, time, error));
    SW_TRY(check_point(from, error));
    SW_TRY(check_point(to, error));
    const sw_v3 along = sw_v3_sub(sw_v3_load(to), sw_v3_load(from));
    const sw_trace_ray ray = {sw_v3_load(from), sw_v3_unit(along)};
    const double length = sw_v3_length(along);
    *hit = cast_at_water(sim, time, ray, length, to);

    walk w = start_walk(sim, time, ray, hit->kind != SW_HIT_NOTHING ? hit->distance : length);
    while (length > 0.0 && walk_on(&w)) {
        const sw_trace_hit crossing = sw_trace_model(w.span->model, w.local);
        if (w.span->id != ignore && crossing.distance <= w.length) {
            w.length = crossing.distance;
            *hit = (sw_hit){.kind = SW_HIT_BODY, .body = w.span->id, .distance = crossing.distance};
            sw_v3_store(sw_v3_along(ray.origin, ray.direction, crossing.distance), hit->position);
            sw_v3_storef(sw_quat_rotate(w.rotation, crossing.normal), hit->normal);
        }
    }
    return SW_OK;
}

static sw_body_id body_holding(const sw_sim *sim, sw_time time, sw_trace_ray at, sw_body_id ignore)
{
    for (walk w = start_walk(sim, time, at, 0.0); walk_on(&w);) {
        if (w.span->id != ignore && sw_model_holds(w.span->model, w.local.origin)) {
            return w.span->id;
        }
    }
    return 0;
}

/* Water comes first, since a cave's pool lies under the terrain. */
static void test_water_and_ground(const sw_sim *sim, sw_time time, sw_hit *hit)
{
    const sw_terrain *terrain = sw_world_terrain(sim->world);
    const double *point = hit->position;
    sw_sample sample;
    sw_water_points(sw_world_water(sim->world), time, 0, point, 1, &sample);
    float normal[3];
    if (sample.flags & SW_SAMPLE_WET) {
        hit->kind = SW_HIT_WATER;
        hit->water = sample.water;
        hit->flags = sample.flags;
        sw_v3_storef(sw_v3_loadf(sample.normal), hit->normal);
    } else if (terrain && point[1] < sw_terrain_height(terrain, point[0], point[2], normal)) {
        hit->kind = SW_HIT_TERRAIN;
        sw_v3_storef(sw_v3_loadf(normal), hit->normal);
    }
}

/* The history keeps no floodwater, so it is taken as it is now, in the hull as that lay then. */
static bool under_floodwater(const sw_sim *sim, sw_time time, sw_body_id id, sw_v3 point)
{
    const uint32_t slot = sw_bodies_find(&sim->bodies, id);
    sw_past_body past;
    if (slot == SW_NONE || !sim->bodies.slots[slot].extension ||
        !sw_sim_past_body_in(sim, time, slot, &past)) {
        return false;
    }
    const sw_frame frame = {sw_v3_load(past.position), sw_quat_loadf(past.rotation)};
    const sw_v3 up = sw_quat_unrotate(frame.rotation, (sw_v3){0, 1, 0});
    double local[3];
    sw_v3_store(sw_frame_to_local(frame, point), local);
    const int32_t interior = sw_model_interior_at(past.model, local);
    if (interior == SW_OUTSIDE) {
        return false;
    }
    const double fill =
        sw_flood_fill(&sim->bodies.slots[slot].extension->flood, (uint32_t)interior);
    return fill > 0.0 &&
           point.y - frame.origin.y <=
               sw_interior_level(&past.model->def->traits.interiors[interior], up, fill).height;
}

sw_status sw_sim_test_point(const sw_sim *sim, sw_time time, const double point[3],
                            sw_body_id ignore, sw_hit *hit, sw_error *error)
{
    SW_TRY(check_time(sim, time, error));
    SW_TRY(check_point(point, error));
    const sw_trace_ray at = {sw_v3_load(point), {0.0, 1.0, 0.0}};
    *hit = (sw_hit){.kind = SW_HIT_NOTHING};
    sw_v3_store(at.origin, hit->position);
    if (run_in_interior(sim, time, at, &hit->body) >= 0.0) {
        hit->kind = SW_HIT_INTERIOR;
        hit->flags = under_floodwater(sim, time, hit->body, at.origin) ? SW_SAMPLE_WET : 0;
        return SW_OK;
    }
    hit->body = body_holding(sim, time, at, ignore);
    if (hit->body != 0) {
        hit->kind = SW_HIT_BODY;
    } else {
        test_water_and_ground(sim, time, hit);
    }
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
        const sw_moment moment = sw_history_moment(&sim->history, sim->tick, time);
        const uint32_t slot = SW_SLOT_OF(hit->body);
        const sw_pose_span *span =
            slot < sim->bodies.slot_count ? sw_moment_span(&moment, slot) : NULL;
        if (!span || span->id != hit->body) {
            return sw_fail(error, SW_NOT_FOUND, "no body had the ID %" PRIu64 " at tick %" PRIu64,
                           hit->body, time.tick);
        }
        point = sw_quat_unrotate(sw_moment_rotation(&moment, span),
                                 sw_v3_sub(point, sw_moment_position(&moment, span)));
    }
    sw_hit_detail full = {0};
    sw_v3_store(point, full.local_point);
    sw_sized_give(detail, size < sizeof full ? size : sizeof full, &full, sizeof full);
    hit->detail = detail;
    return SW_OK;
}

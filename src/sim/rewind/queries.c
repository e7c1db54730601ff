#include "sim/rewind/queries.h"

#include <inttypes.h>

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/geometry/scene_query.h"
#include "kernel/sized.h"
#include "sim/state.h"

uint64_t sw_sim_oldest_tick(const sw_sim *sim)
{
    return sw_history_oldest(&sim->history);
}

static bool in_window(const sw_sim *sim, sw_time time)
{
    return time.tick >= sw_sim_oldest_tick(sim) &&
           (time.tick < sim->tick || (time.tick == sim->tick && time.fraction == 0));
}

bool sw_sim_past_body_in(const sw_sim *sim, sw_time time, uint32_t slot, sw_past_body *body)
{
    const sw_instant instant = sw_history_instant(&sim->history, time);
    const sw_pose_span *span =
        in_window(sim, (sw_time){time.tick, 0}) ? sw_instant_span(&instant, slot) : NULL;
    if (span) {
        *body = (sw_past_body){.id = span->id, .model = span->model};
        const sw_frame frame = sw_instant_frame(&instant, span);
        sw_v3_store(frame.origin, body->position);
        sw_quat_storef(frame.rotation, body->rotation);
    }
    return span != NULL;
}

sw_status sw_sim_check_time(const sw_sim *sim, sw_time time, sw_error *error)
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
    const sw_quadtree *tree; /* NULL to look at every ball */
    const sw_sight *sight;
} past;

static past past_at(const sw_sim *sim, const sw_sight *sight, sw_time time)
{
    const bool indexed = sw_past_index_prepare(sim->past_index, &sim->history);
    return (past){sw_history_instant(&sim->history, time), &sim->bodies,
                  indexed ? &sim->past_index->tree : NULL, sight};
}

sw_rewind_load sw_sim_rewind_load(const sw_sim *sim)
{
    const int64_t backlog = sw_past_index_backlog(sim->past_index, &sim->history);
    return backlog < 0 ? (sw_rewind_load){.scanned = sim->bodies.slot_count}
                       : (sw_rewind_load){.followed = backlog};
}

/* The next slot whose ball the search meets, or SW_NONE. */
static uint32_t next_slot_near(const past *then, const sw_quad_search *search, size_t *cursor)
{
    if (then->tree) {
        *cursor = sw_quadtree_next(then->tree, search, (uint32_t)*cursor);
        return *cursor != 0 ? then->tree->entries.at[*cursor].slot : SW_NONE;
    }
    const sw_past_balls *balls = &then->instant.history->balls;
    const sw_past_ball *ball;
    size_t at = *cursor;
    do {
        ball = sw_past_balls_next(balls, search->tick, &at);
    } while (ball && !sw_trace_ray_nears(search->ray, search->length, sw_v3_loadf(ball->centre),
                                         ball->radius + search->radius));
    *cursor = at;
    return ball ? ball->slot : SW_NONE;
}

static const sw_pose_span *next_span_near(const past *then, sw_quad_search search, size_t *cursor)
{
    for (uint32_t slot; (slot = next_slot_near(then, &search, cursor)) != SW_NONE;) {
        const sw_pose_span *span = sw_instant_span(&then->instant, slot);
        SW_ASSERT(span && !span->disabled);
        if (sw_trace_ray_nears(search.ray, search.length, sw_instant_position(&then->instant, span),
                               span->reach + search.radius) &&
            sw_span_is_seen(then->sight, &then->instant, span)) {
            return span;
        }
    }
    return NULL;
}

/* The history keeps no floodwater, so it is taken as it is now, in the hull as that lay then. */
static sw_posed_body posed(const past *then, const sw_pose_span *span)
{
    const sw_slot *now = &then->bodies->slots[SW_SLOT_OF(span->id)];
    return (sw_posed_body){span->id, span->model, sw_instant_frame(&then->instant, span),
                           now->id == span->id ? now->extension : NULL};
}

static bool next_body_near(const void *user, sw_trace_ray ray, double length, double radius,
                           size_t *cursor, sw_posed_body *body)
{
    const past *then = user;
    const sw_pose_span *span =
        next_span_near(then, (sw_quad_search){ray, length, radius, then->instant.tick}, cursor);
    if (span) {
        *body = posed(then, span);
    }
    return span != NULL;
}

/* The scene borrows `then`. */
static sw_query_scene scene_at(const sw_sim *sim, const sw_sight *sight, sw_time time, past *then)
{
    *then = past_at(sim, sight, time);
    return (sw_query_scene){sw_world_water(sim->world), sw_world_terrain(sim->world), time,
                            next_body_near, then};
}

static sw_status check_size(const char *key, float metres, sw_error *error)
{
    return metres >= 0.0F && metres <= SW_MAX_DISTANCE
               ? SW_OK
               : sw_fail(error, SW_INVALID, "%s: %g is not from 0 to 1,000 km", key, metres);
}

sw_status sw_sim_sweep_within(const sw_sim *sim, const sw_sight *sight, sw_time time,
                              const double from[3], const double to[3], float radius,
                              sw_body_id ignore, sw_hit *hit, sw_error *error)
{
    SW_TRY(sw_sim_check_time(sim, time, error));
    SW_TRY(check_point(from, error));
    SW_TRY(check_point(to, error));
    SW_TRY(check_size("radius", radius, error));
    past then;
    const sw_query_scene scene = scene_at(sim, sight, time, &then);
    *hit = radius > 0.0F ? sw_scene_sweep(&scene, sw_v3_load(from), sw_v3_load(to), radius, ignore)
                         : sw_scene_raycast(&scene, sw_v3_load(from), sw_v3_load(to), ignore);
    return SW_OK;
}

sw_status sw_sim_sweep(const sw_sim *sim, sw_time time, const double from[3], const double to[3],
                       float radius, sw_body_id ignore, sw_hit *hit, sw_error *error)
{
    return sw_sim_sweep_within(sim, NULL, time, from, to, radius, ignore, hit, error);
}

sw_status sw_sim_raycast(const sw_sim *sim, sw_time time, const double from[3], const double to[3],
                         sw_body_id ignore, sw_hit *hit, sw_error *error)
{
    return sw_sim_sweep(sim, time, from, to, 0.0F, ignore, hit, error);
}

sw_status sw_sim_test_point_within(const sw_sim *sim, const sw_sight *sight, sw_time time,
                                   const double point[3], sw_body_id ignore, sw_hit *hit,
                                   sw_error *error)
{
    SW_TRY(sw_sim_check_time(sim, time, error));
    SW_TRY(check_point(point, error));
    past then;
    const sw_query_scene scene = scene_at(sim, sight, time, &then);
    *hit = sw_scene_test_point(&scene, sw_v3_load(point), ignore);
    return SW_OK;
}

sw_status sw_sim_test_point(const sw_sim *sim, sw_time time, const double point[3],
                            sw_body_id ignore, sw_hit *hit, sw_error *error)
{
    return sw_sim_test_point_within(sim, NULL, time, point, ignore, hit, error);
}

/* As the box that its radius pads. */
static sw_status read_volume(const sw_volume *volume, sw_frame *frame, sw_v3 *half, sw_error *error)
{
    SW_TRY(check_point(volume->at, error));
    SW_TRY(check_size("radius", volume->radius, error));
    SW_TRY(check_size("height", volume->height, error));
    for (int i = 0; i < 3; i++) {
        SW_TRY(check_size("box", volume->box[i], error));
    }
    *half = sw_v3_scale(sw_v3_loadf(volume->box), 0.5);
    const bool boxed = sw_v3_length(*half) > 0.0;
    if (!boxed && volume->radius == 0.0F) {
        return sw_fail(error, SW_INVALID, "an overlap needs a radius or a box");
    }
    if (volume->height > 0.0F) {
        if (boxed || volume->height < 2.0F * volume->radius) {
            return sw_fail(error, SW_INVALID,
                           "height: a capsule is at least twice its radius high, and has no box");
        }
        half->y = 0.5 * volume->height - volume->radius;
    }
    const sw_quat rotation = sw_quat_loadf(volume->rotation);
    const double square = sw_quat_dot(rotation, rotation);
    *frame = (sw_frame){sw_v3_load(volume->at),
                        square > 0.0 ? sw_quat_unit(rotation) : (sw_quat){.w = 1.0}};
    return isfinite(square) ? SW_OK : sw_fail(error, SW_INVALID, "rotation: it must be finite");
}

sw_status sw_sim_overlap_page(const sw_sim *sim, const sw_sight *sight, sw_time time,
                              const sw_volume *volume, sw_body_id ignore, sw_hit *hits,
                              sw_page *page, sw_error *error)
{
    sw_frame frame;
    sw_v3 half;
    SW_TRY(sw_sim_check_time(sim, time, error));
    SW_TRY(read_volume(volume, &frame, &half, error));
    const past then = past_at(sim, sight, time);
    const sw_quad_search search = {
        {frame.origin, {0.0, 1.0, 0.0}}, 0.0, sw_v3_length(half) + volume->radius, time.tick};
    sw_sorter *found = &sim->past_index->found;
    found->count = 0;
    size_t cursor = 0;
    for (const sw_pose_span *span; (span = next_span_near(&then, search, &cursor));) {
        const uint32_t slot = SW_SLOT_OF(span->id);
        if (span->id != ignore && slot >= page->cursor && !sw_sorter_add(found, slot, slot)) {
            return sw_fail_memory(error);
        }
    }
    sw_sorter_sort(found);
    page->count = 0;
    page->cursor = found->count > page->most ? found->at[page->most].index : 0;
    for (size_t i = 0; i < found->count && i < page->most; i++) {
        const sw_posed_body body = posed(&then, sw_instant_span(&then.instant, found->at[i].index));
        sw_hit hit;
        if (sw_scene_overlap(&body, frame, half, volume->radius, &hit) &&
            page->count++ < page->capacity) {
            hits[page->count - 1] = hit;
        }
    }
    return SW_OK;
}

sw_status sw_sim_overlap(const sw_sim *sim, sw_time time, const sw_volume *volume,
                         sw_body_id ignore, sw_hit *hits, size_t capacity, size_t *count,
                         sw_error *error)
{
    sw_page all = {.most = SIZE_MAX, .capacity = capacity};
    const sw_status status =
        sw_sim_overlap_page(sim, NULL, time, volume, ignore, hits, &all, error);
    *count = all.count;
    return status;
}

sw_status sw_sim_hit_detail(const sw_sim *sim, sw_time time, sw_hit *hit, sw_hit_detail *detail,
                            uint32_t size, sw_error *error)
{
    SW_TRY(sw_sim_check_time(sim, time, error));
    if (size < sizeof detail->size) {
        return sw_fail(error, SW_INVALID, "size: give the size of the detail's struct");
    }
    sw_v3 point = sw_v3_load(hit->position);
    if (hit->body != 0) {
        sw_instant instant;
        const sw_pose_span *span;
        SW_TRY(sw_sim_need_span(sim, NULL, time, hit->body, &instant, &span, error));
        point = sw_frame_to_local(sw_instant_frame(&instant, span), point);
    }
    sw_hit_detail full = {0};
    sw_v3_store(point, full.local_point);
    sw_sized_give(detail, size < sizeof full ? size : sizeof full, &full, sizeof full);
    hit->detail = detail;
    return SW_OK;
}

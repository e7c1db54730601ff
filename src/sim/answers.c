#include "sim/answers.h"

#include <string.h>

#include "content/world.h"
#include "kernel/assert.h"
#include "kernel/error.h"
#include "sim/rewind/queries.h"

void sw_water_answer(const sw_water *water, sw_time time, sw_water_id only, const sw_query *query,
                     void *answers)
{
    const double *numbers = query->numbers;
    const size_t count = query->count;
    switch (query->kind) {
    case SW_QUERY_HEIGHTS:
        sw_water_heights(water, time, only, numbers, count, answers);
        break;
    case SW_QUERY_COLUMNS:
        sw_water_columns(water, time, only, numbers, count, answers);
        break;
    case SW_QUERY_POINTS:
        sw_water_points(water, time, only, numbers, count, answers);
        break;
    case SW_QUERY_DISPLACE:
        sw_water_displace(water, time, only, numbers, count, answers);
        break;
    case SW_QUERY_IMMERSIONS:
        sw_water_immersions(water, time, only, numbers, count, query->radius, query->height,
                            answers);
        break;
    case SW_QUERY_WATER_RAYS:
        sw_water_raycast(water, time, only, numbers, count, answers);
        break;
    case SW_QUERY_WAVE_BOUNDS:
        sw_water_wave_bounds(water, time, only, numbers, count, answers);
        break;
    case SW_QUERY_WIND:
        sw_water_wind(water, time, answers);
        break;
    case SW_QUERY_RAYS: /* with no default, a kind without a case fails the build */
    case SW_QUERY_POINT_TESTS:
    case SW_QUERY_BODY:
    case SW_QUERY_JOINTS:
    case SW_QUERY_STATUS:
    case SW_QUERY_CLIENTS:
    case SW_QUERY_SWEEPS:
    case SW_QUERY_OVERLAPS:
    case SW_QUERY_POSES:
    case SW_QUERY_BODIES:
    case SW_QUERY_KIND_END:
        SW_ASSERT(false);
    }
}

static sw_status answer_water(const sw_world *world, const sw_query *query, sw_answer *answer,
                              sw_error *error)
{
    const sw_water *water = sw_world_water(world);
    const sw_water_id only = query->name[0] ? sw_water_find(water, query->name) : 0;
    if (query->name[0] && only == 0) {
        const sw_item *item;
        SW_TRY(sw_world_need(world, SW_ITEM_WATER, query->name, &item, error));
    }
    if (query->kind == SW_QUERY_IMMERSIONS &&
        !(query->radius > 0.0f && query->height >= 2.0f * query->radius &&
          isfinite(query->height))) {
        return sw_fail(error, SW_INVALID,
                       "a capsule needs a radius above 0, and a height of at least twice that");
    }
    sw_water_answer(water, answer->time, only, query, answer->items);
    return SW_OK;
}

static sw_status answer_probes(const sw_sim *sim, const sw_query *query, sw_answer *answer,
                               sw_error *error)
{
    const float radius = query->kind == SW_QUERY_SWEEPS ? query->radius : 0.0F;
    sw_hit *hits = answer->items;
    for (size_t i = 0; i < query->count; i++) {
        const double *at = query->numbers + i * sw_query_type_of(query->kind)->numbers;
        SW_TRY(query->kind == SW_QUERY_POINT_TESTS
                   ? sw_sim_test_point_within(sim, answer->sight, answer->time, at, query->body,
                                              &hits[i], error)
                   : sw_sim_sweep_within(sim, answer->sight, answer->time, at, at + 3, radius,
                                         query->body, &hits[i], error));
    }
    return SW_OK;
}

static sw_status answer_poses(const sw_sim *sim, const sw_query *query, sw_answer *answer,
                              sw_error *error)
{
    SW_TRY(sw_sim_check_time(sim, answer->time, error));
    sw_body_pose *poses = answer->items;
    for (size_t i = 0; i < query->count; i++) {
        const double id = query->numbers[i];
        if (!(id >= 0.0 && id <= (double)SW_MAX_ID && id == floor(id))) {
            return sw_fail(error, SW_INVALID, "numbers: %g is not a body's ID", id);
        }
        sw_instant instant;
        const sw_pose_span *span;
        const sw_status found = sw_sim_need_span(sim, answer->sight, answer->time, (sw_body_id)id,
                                                 &instant, &span, NULL);
        poses[i] = found == SW_OK ? sw_instant_describe(&instant, span) : (sw_body_pose){0};
    }
    return SW_OK;
}

static sw_status answer_list(const sw_sim *sim, const sw_query *query, uint64_t cursor,
                             sw_answer *answer, sw_error *error)
{
    const size_t most = sw_query_type_of(query->kind)->most;
    sw_page page = {cursor, most, .capacity = most};
    sw_volume volume = {.radius = query->radius, .height = query->height};
    memcpy(volume.at, query->at, sizeof volume.at);
    memcpy(volume.rotation, query->rotation, sizeof volume.rotation);
    memcpy(volume.box, query->box, sizeof volume.box);
    SW_TRY(query->kind == SW_QUERY_BODIES
               ? sw_sim_poses_page(sim, answer->time, answer->items, &page, error)
               : sw_sim_overlap_page(sim, answer->sight, answer->time, &volume, query->body,
                                     answer->items, &page, error));
    answer->count = page.count;
    answer->next = page.cursor;
    return SW_OK;
}

sw_status sw_sim_answer(const sw_sim *sim, const sw_query *query, uint64_t cursor,
                        sw_answer *answer, sw_error *error)
{
    const sw_query_type *type = sw_query_type_of(query->kind);
    SW_ASSERT(type && type->scope != SW_SCOPE_REPORT);
    answer->count = type->numbers > 0 ? query->count : 1;
    answer->next = 0;
    if (type->scope == SW_SCOPE_WATER) {
        return answer_water(sw_sim_world(sim), query, answer, error);
    }
    if (query->name[0]) {
        return sw_fail(error, SW_INVALID, "a query that includes bodies cannot name one water");
    }
    SW_TRY(sw_query_lists(type)            ? answer_list(sim, query, cursor, answer, error)
           : query->kind == SW_QUERY_POSES ? answer_poses(sim, query, answer, error)
                                           : answer_probes(sim, query, answer, error));
    for (size_t i = 0; answer->details && type->answer == &sw_hit_schema && i < answer->count;
         i++) {
        SW_TRY(sw_sim_hit_detail(sim, answer->time, (sw_hit *)answer->items + i,
                                 &answer->details[i], sizeof *answer->details, error));
    }
    return SW_OK;
}

sw_status sw_sim_inspect_past(const sw_sim *sim, const sw_query *query, sw_answer *answer,
                              sw_error *error)
{
    sw_body_id id = query->body;
    if (id == 0 && query->name[0]) {
        SW_TRY(sw_sim_find_past_body(sim, answer->sight, answer->time, query->name, &id, error));
    }
    sw_instant instant;
    const sw_pose_span *span;
    SW_TRY(sw_sim_need_span(sim, answer->sight, answer->time, id, &instant, &span, error));
    const sw_body_pose pose = sw_instant_describe(&instant, span);
    sw_inspection_answer *item = memset(answer->items, 0, sizeof *item);
    sw_inspection *out = &item->body;
    answer->count = 1;
    out->id = id;
    out->pose_only = true;
    out->flotation = (sw_flotation){.waterline = NAN, .submerged = NAN};
    out->state.model = span->model->id;
    out->state.motion = pose.disabled ? SW_MOTION_DISABLED : 0;
    memcpy(out->name, pose.name, sizeof out->name);
    memcpy(out->model, pose.model, sizeof out->model);
    memcpy(out->state.position, pose.position, sizeof pose.position);
    memcpy(out->state.rotation, pose.rotation, sizeof pose.rotation);
    memcpy(out->state.velocity, pose.velocity, sizeof pose.velocity);
    memcpy(out->state.spin, pose.spin, sizeof pose.spin);
    return SW_OK;
}

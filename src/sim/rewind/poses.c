/* Where bodies were, and how they moved. */
#include <inttypes.h>

#include "content/names.h"
#include "kernel/error.h"
#include "sim/rewind/queries.h"
#include "sim/state.h"

sw_status sw_sim_need_span(const sw_sim *sim, const sw_sight *sight, sw_time time, sw_body_id id,
                           sw_instant *instant, const sw_pose_span **span, sw_error *error)
{
    SW_TRY(sw_sim_check_time(sim, time, error));
    *instant = sw_history_instant(&sim->history, time);
    *span = sw_instant_span(instant, SW_SLOT_OF(id));
    if (!*span || (*span)->id != id || !sw_span_is_seen(sight, instant, *span)) {
        return sw_fail(error, SW_NOT_FOUND, "no body had the ID %" PRIu64 " at tick %" PRIu64, id,
                       time.tick);
    }
    return SW_OK;
}

sw_status sw_sim_body_pose(const sw_sim *sim, sw_time time, sw_body_id id, sw_body_pose *pose,
                           sw_error *error)
{
    sw_instant instant;
    const sw_pose_span *span;
    SW_TRY(sw_sim_need_span(sim, NULL, time, id, &instant, &span, error));
    *pose = sw_instant_describe(&instant, span);
    return SW_OK;
}

sw_status sw_sim_poses_page(const sw_sim *sim, sw_time time, sw_body_pose *poses, sw_page *page,
                            sw_error *error)
{
    SW_TRY(sw_sim_check_time(sim, time, error));
    const sw_instant instant = sw_history_instant(&sim->history, time);
    uint64_t slot = page->cursor;
    for (page->count = 0; slot < sim->bodies.slot_count && page->count < page->most; slot++) {
        const sw_pose_span *span = sw_instant_span(&instant, (uint32_t)slot);
        if (span && page->count++ < page->capacity) {
            poses[page->count - 1] = sw_instant_describe(&instant, span);
        }
    }
    page->cursor = slot < sim->bodies.slot_count ? slot : 0;
    return SW_OK;
}

sw_status sw_sim_body_poses(const sw_sim *sim, sw_time time, sw_body_pose *poses, size_t capacity,
                            size_t *count, sw_error *error)
{
    sw_page all = {.most = SIZE_MAX, .capacity = capacity};
    const sw_status status = sw_sim_poses_page(sim, time, poses, &all, error);
    *count = all.count;
    return status;
}

sw_status sw_sim_find_past_body(const sw_sim *sim, const sw_sight *sight, sw_time time,
                                const char *name, sw_body_id *id, sw_error *error)
{
    SW_TRY(sw_sim_check_time(sim, time, error));
    const sw_instant instant = sw_history_instant(&sim->history, time);
    size_t cursor = 0;
    *id = 0;
    for (const sw_pose_span *span; (span = sw_instant_next_span(&instant, &cursor));) {
        if (!span->name || sw_name_compare(span->name, name) != 0 ||
            !sw_span_is_seen(sight, &instant, span)) {
            continue;
        }
        if (*id != 0) {
            return sw_fail(error, SW_INVALID,
                           "bodies %" PRIu64 " and %" PRIu64 " were both named \"%s\"; give an ID",
                           *id, span->id, name);
        }
        *id = span->id;
    }
    return *id != 0 ? SW_OK
                    : sw_fail(error, SW_NOT_FOUND, "no body was named \"%s\" at tick %" PRIu64,
                              name, time.tick);
}

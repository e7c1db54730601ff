/* Lag compensation: the world as it was at a tick and fraction, beyond the public header. */
#ifndef SW_SIM_REWIND_QUERIES_H
#define SW_SIM_REWIND_QUERIES_H

#include <seaway/sim.h>

#include "sim/rewind/history.h"
#include "sim/sight.h"

/* Fails with SW_OUT_OF_WINDOW where the poses are not kept. */
sw_status sw_sim_check_time(const sw_sim *sim, sw_time time, sw_error *error);

/* To each function here that takes a sight, a body that lay outside it then did not exist. */

/* The span of a body at a time; or SW_OUT_OF_WINDOW, or SW_NOT_FOUND. */
sw_status sw_sim_need_span(const sw_sim *sim, const sw_sight *sight, sw_time time, sw_body_id id,
                           sw_instant *instant, const sw_pose_span **span, sw_error *error);

/* The one body that had a name then. It is an error if none or several had. */
sw_status sw_sim_find_past_body(const sw_sim *sim, const sw_sight *sight, sw_time time,
                                const char *name, sw_body_id *id, sw_error *error);

/* As sw_sim_sweep and sw_sim_test_point. */
sw_status sw_sim_sweep_within(const sw_sim *sim, const sw_sight *sight, sw_time time,
                              const double from[3], const double to[3], float radius,
                              sw_body_id ignore, sw_hit *hit, sw_error *error);
sw_status sw_sim_test_point_within(const sw_sim *sim, const sw_sight *sight, sw_time time,
                                   const double point[3], sw_body_id ignore, sw_hit *hit,
                                   sw_error *error);

static inline bool sw_span_is_seen(const sw_sight *sight, const sw_instant *instant,
                                   const sw_pose_span *span)
{
    if (!sight) {
        return true;
    }
    double position[3];
    sw_v3_store(sw_instant_position(instant, span), position);
    return sw_sight_covers(sight, span->id, position, span->model->radius);
}

/* A part of a list of bodies, in the order of their slots. */
typedef struct sw_page {
    uint64_t cursor; /* the slot to start at; afterwards the next page's, or 0 at the end */
    size_t most;     /* bodies to look at */
    size_t capacity; /* answers that there is room for */
    size_t count;    /* answers found, which may be more */
} sw_page;

/* As sw_sim_overlap and sw_sim_body_poses. */
sw_status sw_sim_overlap_page(const sw_sim *sim, const sw_sight *sight, sw_time time,
                              const sw_volume *volume, sw_body_id ignore, sw_hit *hits,
                              sw_page *page, sw_error *error);
sw_status sw_sim_poses_page(const sw_sim *sim, sw_time time, sw_body_pose *poses, sw_page *page,
                            sw_error *error);

/* What the next rays, point tests, sweeps and overlaps will cost beside the bodies near them. */
typedef struct sw_rewind_load {
    int64_t scanned;  /* bodies that each may look at, while the broad phase is not in use */
    int64_t followed; /* as many looks as the first will spend to bring that up to date */
} sw_rewind_load;

sw_rewind_load sw_sim_rewind_load(const sw_sim *sim);

#endif

#include "sim/answers.h"

#include "kernel/assert.h"
#include "kernel/error.h"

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
    case SW_QUERY_KIND_END:
        SW_ASSERT(false);
    }
}

sw_status sw_rewind_answer(const sw_sim *sim, sw_time time, const sw_query *query, sw_hit *hits,
                           sw_hit_detail *details, sw_error *error)
{
    const bool rays = query->kind == SW_QUERY_RAYS;
    for (size_t i = 0; i < query->count; i++) {
        const double *at = query->numbers + i * (rays ? 6 : 3);
        SW_TRY(rays ? sw_sim_raycast(sim, time, at, at + 3, query->body, &hits[i], error)
                    : sw_sim_test_point(sim, time, at, query->body, &hits[i], error));
        if (details) {
            SW_TRY(sw_sim_hit_detail(sim, time, &hits[i], &details[i], sizeof *details, error));
        }
    }
    return SW_OK;
}

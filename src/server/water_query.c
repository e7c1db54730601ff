#include "server/water_query.h"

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
    default:
        break;
    }
}

#include "kernel/water/open_sea.h"

/* NULL if there are several at that tick, or none. */
static const sw_basin *only_edgeless(const sw_water *water, uint64_t tick)
{
    const sw_basin *found = NULL;
    size_t count = 0;
    SW_LIST_EACH (const sw_piece, piece, water->edgeless) {
        const sw_basin *basin = &water->basins.at[piece->basin - 1];
        if (tick >= basin->since && tick < basin->until) {
            found = basin;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

void sw_open_sea_find(const sw_water *water, sw_time time, sw_open_sea *open)
{
    open->water = water;
    open->time = time;
    open->ocean = NULL;
    open->disc_count = 0;
    open->deep = -INFINITY;
    const sw_basin *ocean = only_edgeless(water, time.tick);
    if (!ocean || ocean->kind != SW_BASIN_OCEAN || !sw_basin_is_present(ocean, time.tick)) {
        return;
    }
    open->state = &ocean->rest;
    if (ocean->history) {
        open->changed = sw_basin_state_at(water, ocean, time);
        open->disc_count = sw_storms_at(&ocean->history->storms, time, open->discs);
        open->state = &open->changed;
    }
    open->level = ocean->level + open->state->rise;
    open->deep = open->level - 1.02 / open->state->per_depth;
    open->ocean = open->state->mix.count > 0 && ocean->bed < open->deep ? ocean : NULL;
}

static inline void start_job(const sw_open_sea *open, double x, double z, float shortest,
                             sw_wave_job *job)
{
    job->mix = &open->state->mix;
    job->spot = sw_spot_at(x, z);
    job->shortest = shortest;
}

void sw_open_sea_heights(const sw_open_sea *open, const double *xz, sw_column_mask chosen,
                         double *heights)
{
    sw_wave_job jobs[SW_SAMPLER_COLUMNS];
    size_t count = 0;
    for (sw_column_mask left = chosen; left; left &= left - 1) {
        const size_t i = sw_column_mask_first(left);
        start_job(open, xz[2 * i], xz[2 * i + 1], 0.0f, &jobs[count++]);
    }
    SW_SIMD_FOR(open->water->isa, sw_waves_invert)(open->time, jobs, count);
    for (const sw_wave_job *job = jobs; job < jobs + count; job++, chosen &= chosen - 1) {
        heights[sw_column_mask_first(chosen)] = open->level + (double)job->lift;
    }
}

static inline double bed_at(const sw_open_sea *open, const double point[3])
{
    const sw_relief *relief = &open->water->relief;
    return relief->samples
               ? sw_max(sw_relief_ground(relief, point[0], point[2]).y, open->ocean->bed)
               : open->ocean->bed;
}

sw_column_mask sw_open_sea_probe(const sw_open_sea *open, const sw_probe *probes,
                                 sw_column_mask chosen, sw_probe_answer *answers, double *heights)
{
    sw_wave_job jobs[SW_SAMPLER_COLUMNS];
    const sw_wave_job *listed[SW_SAMPLER_COLUMNS];
    size_t places[SW_SAMPLER_COLUMNS];
    double beds[SW_SAMPLER_COLUMNS];
    float depths[SW_SAMPLER_COLUMNS];
    sw_wave_motion motions[SW_SAMPLER_COLUMNS];
    size_t count = 0;
    sw_column_mask answered = 0;
    for (; chosen; chosen &= chosen - 1) {
        const size_t i = places[count] = sw_column_mask_first(chosen);
        const sw_probe *probe = &probes[i];
        beds[count] = bed_at(open, probe->point);
        if (sw_probe_is_valid(probe) && probe->point[1] >= beds[count] &&
            (!probe->only || probe->only == open->ocean->id)) {
            listed[count] = &jobs[count];
            start_job(open, probe->point[0], probe->point[2], sw_probe_shortest(probe),
                      &jobs[count++]);
            answered |= 1U << i;
        }
    }
    if (count == 0) {
        return 0;
    }
    SW_SIMD_FOR(open->water->isa, sw_waves_invert)(open->time, jobs, count);
    for (size_t n = 0; n < count; n++) {
        heights[places[n]] = open->level + (double)jobs[n].lift;
        depths[n] = (float)sw_max(heights[places[n]] - probes[places[n]].point[1], 0.0);
    }
    SW_SIMD_FOR(open->water->isa, sw_waves_move)(open->time, listed, depths, count, motions);
    sw_sheet sheet = {.basin = open->ocean,
                      .state = open->state,
                      .level = open->level,
                      .gain = {1.0f, 1.0f, {0.0f, 0.0f}},
                      .flow = {open->ocean->current[0], open->ocean->current[1]}};
    for (size_t n = 0; n < count; n++) {
        sheet.job = &jobs[n];
        sheet.height = heights[places[n]];
        sheet.bed = beds[n];
        sw_sheet_read(&sheet, &motions[n], probes[places[n]].point[1], &answers[places[n]]);
    }
    return answered;
}

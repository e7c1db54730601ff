#include "kernel/water/open_sea.h"

#include "kernel/water/reading.h"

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

static inline sw_wave_columns columns_of(const sw_open_sea *open, float shortest, const double *xz,
                                         size_t count)
{
    return (sw_wave_columns){open->time, &open->state->mix, shortest, open->level, xz, count};
}

void sw_open_sea_all_heights(const sw_open_sea *open, const double *xz, size_t count,
                             double *heights)
{
    const sw_wave_columns columns = columns_of(open, 0.0f, xz, count);
    SW_SIMD_FOR(open->water->isa, sw_waves_heights)(&columns, heights);
}

void sw_open_sea_heights(const sw_open_sea *open, const double *xz, sw_column_mask chosen,
                         double *heights)
{
    double places[2 * SW_SAMPLER_COLUMNS], found[SW_SAMPLER_COLUMNS];
    size_t count = 0;
    for (sw_column_mask left = chosen; left; left &= left - 1) {
        memcpy(&places[2 * count++], &xz[2 * sw_column_mask_first(left)], 2 * sizeof *xz);
    }
    sw_open_sea_all_heights(open, places, count, found);
    for (size_t i = 0; i < count; i++, chosen &= chosen - 1) {
        heights[sw_column_mask_first(chosen)] = found[i];
    }
}

static inline double bed_at(const sw_open_sea *open, const double point[3])
{
    const sw_relief *relief = &open->water->relief;
    return relief->samples
               ? sw_max(sw_relief_ground(relief, point[0], point[2]).y, open->ocean->bed)
               : open->ocean->bed;
}

/* The points that the open sea answers for, and what its waves do there. */
typedef struct points {
    double xz[2 * SW_SAMPLER_COLUMNS], ys[SW_SAMPLER_COLUMNS];
    float shortest[SW_SAMPLER_COLUMNS];
    size_t count;
    float lifts[SW_SAMPLER_COLUMNS];
    sw_wave_motion motions[SW_SAMPLER_COLUMNS];
} points;

/* Gives a bit for each point that was in no run. */
static sw_column_mask sample_runs(const sw_open_sea *open, points *at)
{
    sw_column_mask left = sw_column_mask_all(at->count);
    for (size_t first = 0, size; first < at->count; first += size) {
        for (size = 1;
             first + size < at->count && at->shortest[first + size] == at->shortest[first];) {
            size++;
        }
        const size_t taken = sw_run_pays(size % SW_LANES) ? size : size - size % SW_LANES;
        const sw_wave_columns columns =
            columns_of(open, at->shortest[first], &at->xz[2 * first], taken);
        if (taken > 0 && SW_SIMD_FOR(open->water->isa, sw_waves_sample)(
                             &columns, &at->ys[first], &at->lifts[first], &at->motions[first])) {
            left &= ~(sw_column_mask_all(taken) << first);
        }
    }
    return left;
}

static void sample_singly(const sw_open_sea *open, points *at, sw_column_mask chosen)
{
    sw_wave_job jobs[SW_SAMPLER_COLUMNS];
    const sw_wave_job *listed[SW_SAMPLER_COLUMNS];
    size_t places[SW_SAMPLER_COLUMNS];
    float depths[SW_SAMPLER_COLUMNS];
    sw_wave_motion motions[SW_SAMPLER_COLUMNS];
    size_t count = 0;
    for (; chosen; chosen &= chosen - 1, count++) {
        const size_t i = places[count] = sw_column_mask_first(chosen);
        listed[count] = &jobs[count];
        jobs[count].mix = &open->state->mix;
        jobs[count].spot = sw_spot_at(at->xz[2 * i], at->xz[2 * i + 1]);
        jobs[count].shortest = at->shortest[i];
    }
    if (count == 0) {
        return;
    }
    SW_SIMD_FOR(open->water->isa, sw_waves_invert)(open->time, jobs, count);
    for (size_t n = 0; n < count; n++) {
        at->lifts[places[n]] = jobs[n].lift;
        depths[n] = sw_depth_under(open->level, jobs[n].lift, at->ys[places[n]]);
    }
    SW_SIMD_FOR(open->water->isa, sw_waves_move)(open->time, listed, depths, count, motions);
    for (size_t n = 0; n < count; n++) {
        at->motions[places[n]] = motions[n];
    }
}

sw_column_mask sw_open_sea_probe(const sw_open_sea *open, const sw_probe *probes,
                                 sw_column_mask chosen, sw_probe_answer *answers, double *heights)
{
    points at;
    double beds[SW_SAMPLER_COLUMNS];
    size_t count = 0;
    sw_column_mask answered = 0;
    for (; chosen; chosen &= chosen - 1) {
        const size_t i = sw_column_mask_first(chosen);
        const sw_probe *probe = &probes[i];
        beds[count] = bed_at(open, probe->point);
        if (sw_probe_is_valid(probe) && probe->point[1] >= beds[count] &&
            (!probe->only || probe->only == open->ocean->id)) {
            at.xz[2 * count] = probe->point[0];
            at.xz[2 * count + 1] = probe->point[2];
            at.ys[count] = probe->point[1];
            at.shortest[count++] = sw_probe_shortest(probe);
            answered |= 1U << i;
        }
    }
    if (count == 0) {
        return 0;
    }
    at.count = count;
    sample_singly(open, &at, sample_runs(open, &at));
    sw_sheet sheet = {.basin = open->ocean,
                      .state = open->state,
                      .level = open->level,
                      .gain = {1.0f, 1.0f, {0.0f, 0.0f}},
                      .flow = {open->ocean->current[0], open->ocean->current[1]}};
    chosen = answered;
    for (size_t n = 0; n < count; n++, chosen &= chosen - 1) {
        const size_t i = sw_column_mask_first(chosen);
        sheet.height = heights[i] = open->level + (double)at.lifts[n];
        sheet.bed = beds[n];
        sw_sheet_read(&sheet, at.lifts[n], &at.motions[n], &answers[i]);
        sw_sheet_finish(&sheet, at.ys[n], &answers[i]);
    }
    return answered;
}

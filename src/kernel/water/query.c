/* Queries by column and by point, SW_SAMPLER_COLUMNS at a time. */
#include "kernel/water/open_sea.h"

_Static_assert(SW_MAX_WAVE_COLUMNS % SW_SAMPLER_COLUMNS == 0,
               "the waiting columns must fill up exactly");

/* Some of those, sampled together. */
typedef struct batch {
    sw_open_sea open;
    sw_sampler sampler;
    sw_water_column columns[SW_SAMPLER_COLUMNS];
    sw_reading readings[SW_SAMPLER_COLUMNS];
    float reaches[SW_SAMPLER_COLUMNS];
    size_t places[SW_SAMPLER_COLUMNS]; /* of each among them all */
    size_t count;
} batch;

static inline void start(batch *b, const sw_water *water, sw_time time)
{
    sw_open_sea_find(water, time, &b->open);
    sw_sampler_start(&b->sampler, water, time);
}

static inline size_t next_size(size_t left)
{
    return left < SW_SAMPLER_COLUMNS ? left : SW_SAMPLER_COLUMNS;
}

static inline void clear(batch *b)
{
    sw_sampler_clear(&b->sampler);
    b->count = 0;
}

static inline void add_probe(batch *b, size_t place, const sw_probe *probe)
{
    sw_water_column *column = &b->columns[b->count];
    const double x = sw_probe_is_valid(probe) ? probe->point[0] : (double)NAN;
    sw_sampler_column(&b->sampler, x, probe->point[2], probe->only, column);
    sw_sampler_want(&b->sampler, column, probe->point[1], probe->reach, sw_probe_shortest(probe));
    b->places[b->count] = place;
    b->reaches[b->count] = probe->reach;
    b->readings[b->count++] = (sw_reading){column, NULL, probe->point[1]};
}

static inline void solve(batch *b, double *heights)
{
    sw_sampler_solve(&b->sampler);
    for (size_t i = 0; i < b->count; i++) {
        const sw_sheet *sheet = b->readings[i].sheet =
            sw_column_pick(&b->columns[i], b->readings[i].y, b->reaches[i]);
        heights[b->places[i]] = sheet ? sheet->height : (double)NAN;
    }
}

static void find_heights(batch *b, sw_water_id only, const double *xz, size_t size,
                         sw_column_mask in_open, double *heights)
{
    sw_column_mask left = sw_column_mask_all(size) & ~in_open;
    if (in_open) {
        sw_open_sea_heights(&b->open, xz, in_open, heights);
    }
    while (left) {
        for (clear(b); left && sw_sampler_has_room(&b->sampler); left &= left - 1) {
            const size_t i = sw_column_mask_first(left);
            add_probe(b, i,
                      &(sw_probe){.point = {xz[2 * i], INFINITY, xz[2 * i + 1]}, .only = only});
        }
        solve(b, heights);
    }
}

static void find_answers(batch *b, const sw_probe *probes, size_t size, sw_probe_answer *answers,
                         double *heights)
{
    const sw_column_mask in_open = sw_open_sea_filter(&b->open, probes->point, probes->point + 2,
                                                      sizeof *probes / sizeof(double), size, true);
    sw_column_mask left =
        sw_column_mask_all(size) & ~sw_open_sea_probe(&b->open, probes, in_open, answers, heights);
    while (left) {
        sw_probe_answer found[SW_SAMPLER_COLUMNS];
        for (clear(b); left && sw_sampler_has_room(&b->sampler); left &= left - 1) {
            add_probe(b, sw_column_mask_first(left), &probes[sw_column_mask_first(left)]);
        }
        solve(b, heights);
        sw_sampler_read(&b->sampler, b->readings, b->count, found);
        for (size_t i = 0; i < b->count; i++) {
            answers[b->places[i]] = found[i];
        }
    }
}

static void find_samples(batch *b, const sw_probe *probes, size_t size, sw_sample *samples)
{
    sw_probe_answer answers[SW_SAMPLER_COLUMNS];
    double heights[SW_SAMPLER_COLUMNS];
    const uint32_t flags = sw_water_time_flags(b->sampler.water, b->sampler.time);
    find_answers(b, probes, size, answers, heights);
    for (size_t i = 0; i < size; i++) {
        const sw_probe_answer *answer = &answers[i];
        samples[i] =
            (sw_sample){.height = heights[i],
                        .bed = answer->bed,
                        .velocity = {answer->velocity[0], answer->velocity[1], answer->velocity[2]},
                        .density = answer->density,
                        .water = answer->water,
                        .flags = flags | (probes[i].point[1] <= heights[i] ? SW_SAMPLE_WET : 0)};
        sw_slope_normal(answer->slope[0], answer->slope[1], samples[i].normal);
    }
}

void sw_water_heights(const sw_water *water, sw_time time, sw_water_id only, const double *xz,
                      size_t count, double *heights)
{
    batch b;
    start(&b, water, time);
    const bool may_be_open = b.open.ocean && (!only || only == b.open.ocean->id);
    size_t waiting = 0; /* from here on all are in the open sea, and are done together */
    for (size_t done = 0; done < count; done += SW_SAMPLER_COLUMNS) {
        const double *at = xz + 2 * done;
        const size_t size = next_size(count - done);
        const sw_column_mask filtered = sw_open_sea_filter(&b.open, at, at + 1, 2, size, false);
        const sw_column_mask in_open = may_be_open ? filtered : 0;
        const bool all_open = in_open == sw_column_mask_all(size);
        const size_t end = all_open ? done + size : done;
        if (end > waiting && (!all_open || end == count || end - waiting == SW_MAX_WAVE_COLUMNS)) {
            sw_open_sea_all_heights(&b.open, xz + 2 * waiting, end - waiting, heights + waiting);
            waiting = end;
        }
        if (!all_open) {
            find_heights(&b, only, at, size, in_open, heights + done);
            waiting = done + size;
        }
    }
}

/* Of points with three coordinates each, or of columns with two. */
SW_INLINE void sample_all(const sw_water *water, sw_time time, sw_water_id only,
                          const double *places, size_t stride, size_t count, sw_sample *samples)
{
    batch b;
    start(&b, water, time);
    for (size_t done = 0; done < count; done += SW_SAMPLER_COLUMNS) {
        sw_probe probes[SW_SAMPLER_COLUMNS];
        const size_t size = next_size(count - done);
        for (size_t i = 0; i < size; i++) {
            const double *at = places + stride * (done + i);
            const double y = stride == 2 ? (double)INFINITY : isinf(at[1]) ? (double)NAN : at[1];
            probes[i] = (sw_probe){.point = {at[0], y, at[stride - 1]}, .only = only};
        }
        find_samples(&b, probes, size, samples + done);
    }
}

void sw_water_columns(const sw_water *water, sw_time time, sw_water_id only, const double *xz,
                      size_t count, sw_sample *samples)
{
    sample_all(water, time, only, xz, 2, count, samples);
}

void sw_water_points(const sw_water *water, sw_time time, sw_water_id only, const double *xyz,
                     size_t count, sw_sample *samples)
{
    sample_all(water, time, only, xyz, 3, count, samples);
}

void sw_water_probe(const sw_water *water, sw_time time, const sw_probe *probes, size_t count,
                    sw_probe_answer *answers)
{
    batch b;
    double heights[SW_SAMPLER_COLUMNS];
    start(&b, water, time);
    for (size_t done = 0; done < count; done += SW_SAMPLER_COLUMNS) {
        find_answers(&b, probes + done, next_size(count - done), answers + done, heights);
    }
}

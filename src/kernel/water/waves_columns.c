/* Columns that all have one mix and level, from their places to their answers, mostly as runs. */
#include "kernel/assert.h"
#include "kernel/water/phases.h"
#include "kernel/water/waves_run.h"

#define MOST_SINGLES 32

/* The columns that no run has finished. */
typedef struct singles {
    sw_wave_job jobs[MOST_SINGLES];
    size_t places[MOST_SINGLES];
    size_t count;
} singles;

static void finish_singles(singles *left, const sw_wave_columns *columns, double *heights)
{
    SW_SIMD(sw_waves_invert)(columns->time, left->jobs, left->count);
    for (size_t i = 0; i < left->count; i++) {
        heights[left->places[i]] = columns->level + (double)left->jobs[i].lift;
    }
    left->count = 0;
}

static void add_single(singles *left, const sw_wave_columns *columns, size_t place, double *heights)
{
    sw_wave_job *job = &left->jobs[left->count];
    job->mix = columns->mix;
    job->spot = sw_spot_at(columns->xz[2 * place], columns->xz[2 * place + 1]);
    job->shortest = columns->shortest;
    left->places[left->count++] = place;
    if (left->count == MOST_SINGLES) {
        finish_singles(left, columns, heights);
    }
}

/* False if no wave is long enough to count. */
SW_INLINE bool start_runs(sw_block_list *list, sw_weighed *blocks, const sw_wave_columns *columns)
{
    sw_block_list_start(list, columns->time);
    sw_block_list_follow(list, &(sw_wave_job){.mix = columns->mix, .shortest = columns->shortest});
    blocks->copy_count = 0;
    sw_weigh(blocks, &list->table);
    return list->table.count > 0;
}

void SW_SIMD(sw_waves_heights)(const sw_wave_columns *columns, double *heights)
{
    sw_block_list list;
    sw_weighed blocks;
    singles left;
    left.count = 0;
    size_t done = 0;
    if (columns->count >= SW_RUN_LANES && start_runs(&list, &blocks, columns)) {
        uint16_t unfinished[SW_MAX_WAVE_COLUMNS / SW_RUN_LANES];
        SW_ASSERT(columns->count <= SW_MAX_WAVE_COLUMNS);
        SW_SIMD(sw_waves_heights_runs)(&list.table, blocks.shapes, columns, heights, unfinished);
        for (; done + SW_RUN_LANES <= columns->count; done += SW_RUN_LANES) {
            for (uint32_t open = unfinished[done / SW_RUN_LANES]; open; open &= open - 1) {
                add_single(&left, columns, done + (size_t)__builtin_ctz(open), heights);
            }
        }
    }
    for (; done < columns->count; done++) {
        add_single(&left, columns, done, heights);
    }
    finish_singles(&left, columns, heights);
}

bool SW_SIMD(sw_waves_sample)(const sw_wave_columns *columns, const double *ys, float *lifts,
                              sw_wave_motion *motions)
{
    sw_block_list list;
    sw_weighed blocks;
    if (!start_runs(&list, &blocks, columns)) {
        return false;
    }
    for (size_t done = 0; done < columns->count; done += SW_RUN_LANES) {
        SW_SIMD(sw_waves_sample_run)(&list.table, blocks.shapes, columns, done, ys, lifts, motions);
    }
    return true;
}

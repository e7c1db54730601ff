/* Finding the surface point that is carried to a spot.
 *
 * Long runs of like jobs go to waves_run.c. The rest are worked on in groups, one short loop at a
 * time, so that the latency of one job hides behind the next. Sums run across waves; the steps then
 * run across jobs. */
#include "kernel/water/phases.h"
#include "kernel/water/waves_run.h"

#define GROUP_JOBS 32
#define GROUP_TERMS (4 * GROUP_JOBS + SW_MAX_JOB_BLOCKS)

/* A term is one block of waves as one job sees it. */
typedef struct group {
    sw_f8 turns[GROUP_TERMS];
    sw_sincos angles[GROUP_TERMS];
    sw_f8 sums[GROUP_JOBS];
    sw_searches searches[GROUP_JOBS / SW_LANES];
    const sw_wave_block *shapes[GROUP_TERMS];
    uint32_t first[GROUP_JOBS + 1]; /* of each job's terms */
    uint32_t size;
} group;

SW_INLINE void fill_group(group *g, sw_block_list *list, sw_weighed *blocks,
                          sw_wave_job *const *jobs, size_t count)
{
    const sw_block_table *table = &list->table;
    blocks->copy_count = g->first[0] = 0;
    uint32_t size = 0;
    uint32_t terms = 0;
    for (; size < count && terms + SW_MAX_JOB_BLOCKS <= GROUP_TERMS; size++) {
        if (sw_block_list_follow(list, jobs[size]) || size == 0) {
            if (table->weighted && blocks->copy_count + table->count > SW_MAX_JOB_BLOCKS) {
                break;
            }
            sw_weigh(blocks, table);
        }
        const sw_spot spot = jobs[size]->spot;
        for (uint32_t i = 0, end = table->count; i < end; i++, terms++) {
            g->turns[terms] = sw_turns_at(table, i, &spot);
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): set with the list */
            g->shapes[terms] = blocks->shapes[i];
        }
        g->first[size + 1] = terms;
    }
    g->size = size;
}

SW_INLINE sw_f8 sum_roughly(const group *g, uint32_t job)
{
    sw_f8 sums[SW_SEARCH_SUMS] = {0}, terms[SW_SEARCH_SUMS];
    for (uint32_t i = g->first[job]; i < g->first[job + 1]; i++) {
        sw_search_terms(sw_waves_of(g->shapes[i]), sw_rough_sincos(g->turns[i]), terms);
        sw_add_terms(sums, terms, SW_SEARCH_SUMS);
    }
    const sw_f8 *pull = &sums[SW_SUM_PULL_X], *squeeze = &sums[SW_SUM_SQUEEZE_XX];
    return sw_f8_join_sums(sw_f8_half_sums(pull[0], pull[1], pull[0], pull[1]),
                           sw_f8_half_sums(squeeze[0], squeeze[1], squeeze[2], squeeze[2]));
}

SW_INLINE sw_f8 sum_exactly(const group *g, uint32_t job, const sw_sincos *angle)
{
    sw_f8 sums[SW_SEARCH_SUMS] = {0}, terms[SW_SEARCH_SUMS];
    for (uint32_t i = g->first[job]; i < g->first[job + 1]; i++, angle++) {
        sw_search_terms(sw_waves_of(g->shapes[i]), (sw_sincos){angle->sin, angle->cos}, terms);
        sw_add_terms(sums, terms, SW_SEARCH_SUMS);
    }
    return sw_f8_join_sums(sw_f8_half_sums(sums[0], sums[1], sums[2], sums[3]),
                           sw_f8_half_sums(sums[4], sums[5], sums[6], sums[7]));
}

SW_INLINE void sum_open_jobs(group *g, const uint8_t *open, uint32_t count)
{
    sw_sincos *end = g->angles;
    for (const uint8_t *job = open; job < open + count; job++) {
        const sw_searches *s = &g->searches[*job / SW_LANES];
        const sw_f8 x = sw_f8_splat(s->shift[0][*job % SW_LANES]);
        const sw_f8 z = sw_f8_splat(s->shift[1][*job % SW_LANES]);
        for (uint32_t i = g->first[*job]; i < g->first[*job + 1]; i++) {
            (end++)->sin =
                sw_f8_wrap(g->turns[i] - sw_turns_along(sw_waves_of(g->shapes[i]), x, z));
        }
    }
#pragma GCC unroll 2
    for (sw_sincos *angle = g->angles; angle < end; angle++) {
        const sw_sincos found = sw_unscaled_sincos(angle->sin);
        angle->sin = found.sin;
        angle->cos = found.cos;
    }
    const sw_sincos *angle = g->angles;
    for (const uint8_t *job = open; job < open + count; job++) {
        g->sums[*job] = sum_exactly(g, *job, angle);
        angle += g->first[*job + 1] - g->first[*job];
    }
}

SW_INLINE void start_searches(group *g, sw_wave_job *const *jobs)
{
    for (uint32_t first = 0; first < g->size; first += SW_LANES) {
        sw_searches *s = &g->searches[first / SW_LANES];
        s->open = sw_i8_ordinals() < (int32_t)(g->size - first);
        s->curvature = sw_f8_splat(jobs[first]->mix->sums.curvature);
        s->bending = sw_f8_splat(jobs[first]->mix->sums.bending);
    }
    for (uint32_t job = g->size; job % SW_LANES != 0; job++) {
        g->sums[job] = sw_f8_splat(0.0f);
    }
    for (uint32_t job = 0; job < g->size; job++) {
        if (jobs[job]->mix != jobs[job - job % SW_LANES]->mix) {
            g->searches[job / SW_LANES].curvature[job % SW_LANES] = jobs[job]->mix->sums.curvature;
            g->searches[job / SW_LANES].bending[job % SW_LANES] = jobs[job]->mix->sums.bending;
        }
        g->sums[job] = sum_roughly(g, job);
    }
    for (uint32_t first = 0; first < g->size; first += SW_LANES) {
        sw_f8 sums[SW_LANES];
        sw_f8_columns(&g->sums[first], sums);
        sw_take_first_step(sums, &g->searches[first / SW_LANES]);
    }
}

SW_INLINE void invert_group(group *g, sw_wave_job *const *jobs)
{
    uint8_t open[GROUP_JOBS] = {0};
    uint32_t count = g->size;
    for (uint32_t job = 0; job < count; job++) {
        open[job] = (uint8_t)job;
    }
    start_searches(g, jobs);
    for (int step = 0; step < SW_MAX_SEARCH_STEPS && count > 0; step++) {
        sum_open_jobs(g, open, count);
        for (uint32_t first = 0; first < g->size; first += SW_LANES) {
            if (sw_i8_any(g->searches[first / SW_LANES].open)) {
                sw_f8 sums[SW_LANES];
                sw_f8_columns(&g->sums[first], sums);
                sw_take_step(sums, &g->searches[first / SW_LANES]);
            }
        }
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            open[left] = open[i];
            left += (uint32_t)g->searches[open[i] / SW_LANES].open[open[i] % SW_LANES] & 1;
        }
        count = left;
    }
    for (uint32_t job = 0; job < g->size; job++) {
        const sw_searches *s = &g->searches[job / SW_LANES];
        jobs[job]->shift[0] = s->shift[0][job % SW_LANES];
        jobs[job]->shift[1] = s->shift[1][job % SW_LANES];
        jobs[job]->lift = s->lift[job % SW_LANES];
    }
}

/* Of up to GROUP_JOBS. It is not inlined, so that its frame and a run's share the stack. */
__attribute__((noinline)) static void invert_singles(sw_block_list *list, sw_weighed *blocks,
                                                     sw_wave_job *const *jobs, size_t count)
{
    group g;
    for (size_t done = 0; done < count; done += g.size) {
        fill_group(&g, list, blocks, jobs + done, count - done);
        invert_group(&g, jobs + done);
    }
}

/* Gives a bit for each job that is left. */
static uint32_t invert_run(sw_block_list *list, sw_weighed *blocks, sw_wave_job *jobs, size_t count)
{
    sw_block_list_follow(list, jobs);
    if (list->table.count == 0) {
        return (1U << count) - 1;
    }
    blocks->copy_count = 0;
    sw_weigh(blocks, &list->table);
    return SW_SIMD(sw_waves_invert_run)(&list->table, blocks->shapes, jobs, count);
}

void SW_SIMD(sw_waves_invert)(sw_time time, sw_wave_job *jobs, size_t count)
{
    sw_block_list list;
    sw_weighed blocks;
    sw_wave_job *singles[GROUP_JOBS];
    size_t single_count = 0;
    sw_block_list_start(&list, time);
    for (size_t size; count > 0; jobs += size, count -= size) {
        for (size = 1;
             size < count && size < SW_RUN_LANES && sw_wave_jobs_are_alike(jobs, jobs + size);) {
            size++;
        }
        uint32_t left =
            sw_run_pays(size) ? invert_run(&list, &blocks, jobs, size) : (1U << size) - 1;
        for (; left; left &= left - 1) {
            if (single_count == GROUP_JOBS) {
                invert_singles(&list, &blocks, singles, single_count);
                single_count = 0;
            }
            singles[single_count++] = &jobs[__builtin_ctz(left)];
        }
    }
    if (single_count > 0) {
        invert_singles(&list, &blocks, singles, single_count);
    }
}

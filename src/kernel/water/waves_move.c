/* The slope of the surface, and the water's motion under it by Airy's theory.
 *
 * As in waves_invert.c, long runs go to waves_run.c, and the rest are worked on in groups. */
#include "kernel/dmath.h"
#include "kernel/water/phases.h"
#include "kernel/water/waves_run.h"

#define GROUP_JOBS 16
#define GROUP_TERMS (4 * GROUP_JOBS + SW_MAX_JOB_BLOCKS)

/* One block of waves as one job sees it. */
typedef struct term {
    sw_sincos angle;
    sw_f8 weights;
    sw_decay left;
} term;

typedef struct group {
    term terms[GROUP_TERMS];
    const sw_wave_block *blocks[GROUP_TERMS];
    uint32_t first[GROUP_JOBS + 1]; /* of each job's terms */
    uint32_t size;
} group;

/* Leaves each term's phase where its sine will be. */
SW_INLINE void fill_group(group *g, sw_block_list *list, const sw_wave_job *const *jobs,
                          const float *depths, size_t count)
{
    uint32_t size = 0;
    uint32_t terms = g->first[0] = 0;
    for (; size < count && size < GROUP_JOBS && terms + SW_MAX_JOB_BLOCKS <= GROUP_TERMS; size++) {
        const sw_wave_job *job = jobs[size];
        const sw_spot rest = sw_wave_job_rest(job);
        const sw_f8 below = sw_f8_splat(depths[size]);
        const sw_block_table *table = &list->table;
        sw_block_list_follow(list, job);
        for (uint32_t i = 0, end = table->count; i < end; i++, terms++) {
            const sw_wave_block *block = g->blocks[terms] = table->blocks[i];
            const sw_decay left = sw_decay_at(sw_waves_of(block), below, table->sea_depths[i]);
            g->terms[terms].angle.sin = sw_turns_at(table, i, &rest);
            g->terms[terms].weights = sw_f8_load(table->weights[i]);
            g->terms[terms].left.sideways = left.sideways;
            g->terms[terms].left.upward = left.upward;
        }
        g->first[size + 1] = terms;
    }
    g->size = size;
}

SW_INLINE sw_f8 sum_shape(const group *g, uint32_t job)
{
    sw_f8 sums[SW_SHAPE_SUMS] = {0}, terms[SW_SHAPE_SUMS];
    for (uint32_t i = g->first[job]; i < g->first[job + 1]; i++) {
        sw_shape_terms(sw_waves_of(g->blocks[i]), g->terms[i].angle, terms);
        sw_add_terms(sums, terms, SW_SHAPE_SUMS);
    }
    return sw_f8_join_sums(sw_f8_half_sums(sums[0], sums[1], sums[2], sums[3]),
                           sw_f8_half_sums(sums[4], sums[5], sums[4], sums[5]));
}

SW_INLINE sw_f8 sum_flow(const group *g, uint32_t job)
{
    sw_f8 sums[SW_FLOW_SUMS] = {0}, terms[SW_FLOW_SUMS];
    for (uint32_t i = g->first[job]; i < g->first[job + 1]; i++) {
        sw_flow_terms(sw_waves_of(g->blocks[i]), g->terms[i].angle, g->terms[i].left, terms);
        sw_add_terms(sums, terms, SW_FLOW_SUMS);
    }
    return sw_f8_join_sums(sw_f8_half_sums(sums[0], sums[1], sums[2], sums[3]),
                           sw_f8_half_sums(sums[4], sums[5], sums[6], sums[6]));
}

SW_INLINE void move_group(group *g, sw_wave_motion *motions)
{
    for (term *t = g->terms, *end = t + g->first[g->size]; t < end; t++) {
        const sw_sincos angle = sw_unscaled_sincos(t->angle.sin);
        t->angle.sin = angle.sin * t->weights;
        t->angle.cos = angle.cos * t->weights;
    }
    sw_f8 shapes[GROUP_JOBS], flows[GROUP_JOBS];
    for (uint32_t job = 0; job < g->size; job++) {
        shapes[job] = sum_shape(g, job);
        flows[job] = sum_flow(g, job);
    }
    for (uint32_t job = g->size; job % SW_LANES != 0; job++) {
        shapes[job] = flows[job] = sw_f8_splat(0.0f);
    }
    for (uint32_t first = 0; first < g->size; first += SW_LANES) {
        sw_f8 shape[SW_LANES], flow[SW_LANES], numbers[SW_MOTION_NUMBERS];
        sw_f8_columns(&shapes[first], shape);
        sw_f8_columns(&flows[first], flow);
        sw_motions_of(shape, flow, numbers);
        sw_motions_store(numbers, g->size - first < SW_LANES ? g->size - first : SW_LANES,
                         motions + first);
    }
}

/* It is not inlined, so that its frame and a run's share the stack. */
__attribute__((noinline)) static void move_singles(sw_block_list *list,
                                                   const sw_wave_job *const *jobs,
                                                   const float *depths, size_t count,
                                                   sw_wave_motion *motions)
{
    group g;
    for (size_t done = 0; done < count; done += g.size) {
        fill_group(&g, list, jobs + done, depths + done, count - done);
        move_group(&g, motions + done);
    }
}

void SW_SIMD(sw_waves_move)(sw_time time, const sw_wave_job *const *jobs, const float *depths,
                            size_t count, sw_wave_motion *motions)
{
    sw_block_list list;
    sw_block_list_start(&list, time);
    size_t done = 0;
    for (size_t first = 0, size; first < count; first += size) {
        for (size = 1; first + size < count && size < SW_RUN_LANES &&
                       sw_wave_jobs_are_alike(jobs[first], jobs[first + size]);) {
            size++;
        }
        if (!sw_run_pays(size)) {
            continue;
        }
        move_singles(&list, jobs + done, depths + done, first - done, motions + done);
        done = first;
        sw_block_list_follow(&list, jobs[first]);
        if (list.table.count > 0) {
            SW_SIMD(sw_waves_move_run)
            (&list.table, jobs + first, depths + first, size, motions + first);
            done += size;
        }
    }
    move_singles(&list, jobs + done, depths + done, count - done, motions + done);
}

void SW_SIMD(sw_waves_orbit)(sw_time time, const sw_wave_job *job, float depth, const float flow[2],
                             sw_particle *particle)
{
    sw_block_list list;
    sw_block_list_start(&list, time);
    sw_block_list_follow(&list, job);
    sw_f8 sums[3][3] = {0}; /* the offset and its two derivatives */
    for (uint32_t i = 0; i < list.table.count; i++) {
        const sw_waves waves = sw_waves_of(list.table.blocks[i]);
        const sw_decay left = sw_decay_at(waves, sw_f8_splat(depth), list.table.sea_depths[i]);
        const sw_sincos angle = sw_unscaled_sincos(sw_turns_at(&list.table, i, &job->spot));
        const sw_f8 weights = sw_f8_load(list.table.weights[i]);
        const sw_f8 sin = angle.sin * weights * SW_SINE_SCALE;
        const sw_f8 cos = angle.cos * weights * SW_COSINE_SCALE;
        const sw_f8 omega =
            SW_WAVES(waves, omega) - (float)SW_TAU * (SW_WAVES(waves, turns_x) * flow[0] +
                                                      SW_WAVES(waves, turns_z) * flow[1]);
        const sw_f8 sway[3] = {-sin, omega * cos, omega * omega * sin};
        const sw_f8 heave[3] = {cos, omega * sin, -omega * omega * cos};
        for (int order = 0; order < 3; order++) {
            sums[order][0] += SW_WAVES(waves, shift_x) * left.sideways * sway[order];
            sums[order][1] += SW_WAVES(waves, amplitude) * left.upward * heave[order];
            sums[order][2] += SW_WAVES(waves, shift_z) * left.sideways * sway[order];
        }
    }
    float *const results[3] = {particle->offset, particle->velocity, particle->acceleration};
    for (int order = 0; order < 3; order++) {
        const sw_f8 *sum = sums[order];
        const sw_f8 halves = sw_f8_half_sums(sum[0], sum[1], sum[2], sum[2]);
        const sw_f8 totals = sw_f8_join_sums(halves, halves);
        memcpy(results[order], &totals, sizeof particle->offset);
    }
}

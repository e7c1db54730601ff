/* Finding the surface point that is carried to a spot: Newton's method on
 * shift + sum(q a d sin t) = 0.
 *
 * Jobs are worked on in groups, one short loop at a time, so that the latency of one job hides
 * behind the next. Sums run across waves; the steps then run across jobs. */
#include <math.h>

#include "kernel/water/phases.h"

/* A point is left alone once the bound on its height's error is below this, in metres. */
#define TOLERANCE 4.0e-4f
/* One wave at the steepness bound needs 4 steps; the rest is room for halved ones. */
#define MAX_STEPS 24

#define GROUP_JOBS 32
#define GROUP_TERMS (4 * GROUP_JOBS + SW_MAX_JOB_BLOCKS)

/* The lanes of a job's sums. */
enum { PULL_X, PULL_Z, FALL_X, FALL_Z, SQUEEZE_XX, SQUEEZE_XZ, SQUEEZE_ZZ, LIFT };

/* Eight jobs' searches, a lane each. */
typedef struct searches {
    sw_f8 shift[2], lift;
    sw_f8 step[2];            /* the last one taken */
    sw_f8 miss;               /* the squared residual before that step */
    sw_f8 curvature, bending; /* of the mix */
    sw_i8 open;
} searches;

/* A term is one block of waves as one job sees it. */
typedef struct group {
    sw_f8 turns[GROUP_TERMS];
    sw_sincos angles[GROUP_TERMS];
    sw_f8 sums[GROUP_JOBS];
    searches searches[GROUP_JOBS / SW_LANES];
    const sw_wave_block *shapes[GROUP_TERMS];
    uint32_t first[GROUP_JOBS + 1]; /* of each job's terms */
    uint32_t size, copy_count;
    sw_wave_block
        copies[SW_MAX_JOB_BLOCKS]; /* of blocks whose weights are not 1; only what the sums read */
} group;

SW_INLINE const sw_wave_block *weigh(group *g, const sw_wave_block *block, sw_f8 weights)
{
    sw_wave_block *copy = &g->copies[g->copy_count++];
    sw_f8_store(SW_WAVES(block, turns_x), copy->turns_x);
    sw_f8_store(SW_WAVES(block, turns_z), copy->turns_z);
    sw_f8_store(SW_WAVES(block, amplitude) * weights, copy->amplitude);
    sw_f8_store(SW_WAVES(block, shift_x) * weights, copy->shift_x);
    sw_f8_store(SW_WAVES(block, shift_z) * weights, copy->shift_z);
    sw_f8_store(SW_WAVES(block, slope_x) * weights, copy->slope_x);
    sw_f8_store(SW_WAVES(block, slope_z) * weights, copy->slope_z);
    sw_f8_store(SW_WAVES(block, squeeze_xx) * weights, copy->squeeze_xx);
    sw_f8_store(SW_WAVES(block, squeeze_xz) * weights, copy->squeeze_xz);
    sw_f8_store(SW_WAVES(block, squeeze_zz) * weights, copy->squeeze_zz);
    return copy;
}

SW_INLINE void fill_group(group *g, sw_block_list *list, const sw_wave_job *jobs, size_t count)
{
    const sw_wave_block *shapes[SW_MAX_JOB_BLOCKS];
    g->copy_count = g->first[0] = 0;
    uint32_t size = 0;
    uint32_t terms = 0;
    for (; size < count && size < GROUP_JOBS && terms + SW_MAX_JOB_BLOCKS <= GROUP_TERMS; size++) {
        if (sw_block_list_follow(list, &jobs[size]) || size == 0) {
            if (list->weighted && g->copy_count + list->count > SW_MAX_JOB_BLOCKS) {
                break;
            }
            for (uint32_t i = 0; i < list->count; i++) {
                shapes[i] = list->weighted >> i & 1 ? weigh(g, list->blocks[i], list->weights[i])
                                                    : list->blocks[i];
            }
        }
        const sw_spot spot = jobs[size].spot;
        for (uint32_t i = 0, end = list->count; i < end; i++, terms++) {
            g->turns[terms] = sw_turns_at(list->blocks[i], list->origins[i], &spot);
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): set with the list */
            g->shapes[terms] = shapes[i];
        }
        g->first[size + 1] = terms;
    }
    g->size = size;
}

/* Sine and cosine to 0.007 and 0.03, less a factor each, are enough for the first step. */
#define ROUGH_SINE_SCALE 53.513237f
#define ROUGH_COSINE_SCALE 38.934558f

SW_INLINE sw_f8 sum_roughly(const group *g, uint32_t job)
{
    sw_f8 pull_x = {0}, pull_z = {0}, xx = {0}, xz = {0}, zz = {0};
    for (uint32_t i = g->first[job]; i < g->first[job + 1]; i++) {
        const sw_wave_block *block = g->shapes[i];
        const sw_f8 t = g->turns[i];
        const sw_f8 t2 = t * t;
        const sw_f8 sin = ((t2 - 0.711312581f) * t2 + 0.115582370f) * t;
        const sw_f8 cos = (t2 - 0.449500125f) * t2 + 0.0249348300f;
        pull_x += SW_WAVES(block, shift_x) * sin;
        pull_z += SW_WAVES(block, shift_z) * sin;
        xx += SW_WAVES(block, squeeze_xx) * cos;
        xz += SW_WAVES(block, squeeze_xz) * cos;
        zz += SW_WAVES(block, squeeze_zz) * cos;
    }
    return sw_f8_join_sums(sw_f8_half_sums(pull_x, pull_z, pull_x, pull_z),
                           sw_f8_half_sums(xx, xz, zz, zz));
}

SW_INLINE sw_f8 sum_exactly(const group *g, uint32_t job, const sw_sincos *angle)
{
    sw_f8 pull_x = {0}, pull_z = {0}, fall_x = {0}, fall_z = {0};
    sw_f8 xx = {0}, xz = {0}, zz = {0}, lift = {0};
    for (uint32_t i = g->first[job]; i < g->first[job + 1]; i++, angle++) {
        const sw_wave_block *block = g->shapes[i];
        pull_x += SW_WAVES(block, shift_x) * angle->sin;
        pull_z += SW_WAVES(block, shift_z) * angle->sin;
        fall_x += SW_WAVES(block, slope_x) * angle->sin;
        fall_z += SW_WAVES(block, slope_z) * angle->sin;
        xx += SW_WAVES(block, squeeze_xx) * angle->cos;
        xz += SW_WAVES(block, squeeze_xz) * angle->cos;
        zz += SW_WAVES(block, squeeze_zz) * angle->cos;
        lift += SW_WAVES(block, amplitude) * angle->cos;
    }
    return sw_f8_join_sums(sw_f8_half_sums(pull_x, pull_z, fall_x, fall_z),
                           sw_f8_half_sums(xx, xz, zz, lift));
}

SW_INLINE void sum_open_jobs(group *g, const uint8_t *open, uint32_t count)
{
    sw_sincos *end = g->angles;
    for (const uint8_t *job = open; job < open + count; job++) {
        const searches *s = &g->searches[*job / SW_LANES];
        const float x = s->shift[0][*job % SW_LANES];
        const float z = s->shift[1][*job % SW_LANES];
        for (uint32_t i = g->first[*job]; i < g->first[*job + 1]; i++) {
            const sw_wave_block *block = g->shapes[i];
            (end++)->sin = sw_wrap(g->turns[i] - sw_turns_along(block, x, z));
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

/* The inverse of I - squeeze. The steepness bound keeps its determinant away from 0. */
typedef struct stretch {
    sw_f8 xx, xz, zz;
} stretch;

SW_INLINE stretch stretch_of(const sw_f8 sums[SW_LANES], float cosine_scale)
{
    const sw_f8 xx = 1.0f - cosine_scale * sums[SQUEEZE_XX];
    const sw_f8 xz = cosine_scale * sums[SQUEEZE_XZ];
    const sw_f8 zz = 1.0f - cosine_scale * sums[SQUEEZE_ZZ];
    const sw_f8 scale = 1.0f / (xx * zz - xz * xz);
    return (stretch){zz * scale, xz * scale, xx * scale};
}

SW_INLINE void take_first_step(const sw_f8 *rows, searches *s)
{
    sw_f8 sums[SW_LANES];
    sw_f8_columns(rows, sums);
    const stretch m = stretch_of(sums, ROUGH_COSINE_SCALE);
    const sw_f8 x = -ROUGH_SINE_SCALE * sums[PULL_X];
    const sw_f8 z = -ROUGH_SINE_SCALE * sums[PULL_Z];
    s->shift[0] = m.xx * x + m.xz * z;
    s->shift[1] = m.xz * x + m.zz * z;
    s->step[0] = s->step[1] = s->lift = sw_f8_splat(0.0f);
    s->miss = sw_f8_splat(INFINITY);
}

/* Steps the open searches, and closes those whose height is now known well enough. */
SW_INLINE void take_step(const sw_f8 *rows, searches *s)
{
    sw_f8 sums[SW_LANES];
    sw_f8_columns(rows, sums);
    const stretch m = stretch_of(sums, SW_COSINE_SCALE);
    const sw_f8 x = s->shift[0] + SW_SINE_SCALE * sums[PULL_X];
    const sw_f8 z = s->shift[1] + SW_SINE_SCALE * sums[PULL_Z];
    const sw_f8 fall_x = SW_SINE_SCALE * sums[FALL_X];
    const sw_f8 fall_z = SW_SINE_SCALE * sums[FALL_Z];
    const sw_f8 step[2] = {m.xx * x + m.xz * z, m.xz * x + m.zz * z};
    const sw_f8 lift = SW_COSINE_SCALE * sums[LIFT] - (fall_x * step[0] + fall_z * step[1]);

    /* The lift was carried along the step to first order; this bounds the second. */
    const sw_f8 slope =
        sw_f8_abs(m.xx * fall_x + m.xz * fall_z) + sw_f8_abs(m.xz * fall_x + m.zz * fall_z);
    const sw_f8 error =
        (step[0] * step[0] + step[1] * step[1]) * (s->curvature + slope * s->bending);

    /* Newton's method can cycle on a steep sea, so a step that did harm is taken half way back. */
    const sw_f8 miss = x * x + z * z;
    const sw_i8 worse = miss > s->miss;
    for (int axis = 0; axis < 2; axis++) {
        s->step[axis] = sw_f8_select(worse, 0.5f * s->step[axis], step[axis]);
        const sw_f8 back = sw_f8_select(worse, -s->step[axis], step[axis]);
        s->shift[axis] = sw_f8_select(s->open, s->shift[axis] - back, s->shift[axis]);
    }
    s->lift = sw_f8_select(s->open & ~worse, lift, s->lift);
    s->miss = sw_f8_min(miss, s->miss);
    s->open &= worse | (error > 2.0f * TOLERANCE);
}

SW_INLINE void start_searches(group *g, const sw_wave_job *jobs)
{
    for (uint32_t first = 0; first < g->size; first += SW_LANES) {
        searches *s = &g->searches[first / SW_LANES];
        s->open = (sw_i8){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)(g->size - first);
        s->curvature = sw_f8_splat(jobs[first].mix->sums.curvature);
        s->bending = sw_f8_splat(jobs[first].mix->sums.bending);
    }
    for (uint32_t job = g->size; job % SW_LANES != 0; job++) {
        g->sums[job] = sw_f8_splat(0.0f);
    }
    for (uint32_t job = 0; job < g->size; job++) {
        if (jobs[job].mix != jobs[job - job % SW_LANES].mix) {
            g->searches[job / SW_LANES].curvature[job % SW_LANES] = jobs[job].mix->sums.curvature;
            g->searches[job / SW_LANES].bending[job % SW_LANES] = jobs[job].mix->sums.bending;
        }
        g->sums[job] = sum_roughly(g, job);
    }
    for (uint32_t first = 0; first < g->size; first += SW_LANES) {
        take_first_step(&g->sums[first], &g->searches[first / SW_LANES]);
    }
}

SW_INLINE void invert_group(group *g, sw_wave_job *jobs)
{
    uint8_t open[GROUP_JOBS] = {0};
    uint32_t count = g->size;
    for (uint32_t job = 0; job < count; job++) {
        open[job] = (uint8_t)job;
    }
    start_searches(g, jobs);
    for (int step = 0; step < MAX_STEPS && count > 0; step++) {
        sum_open_jobs(g, open, count);
        for (uint32_t first = 0; first < g->size; first += SW_LANES) {
            if (sw_i8_any(g->searches[first / SW_LANES].open)) {
                take_step(&g->sums[first], &g->searches[first / SW_LANES]);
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
        const searches *s = &g->searches[job / SW_LANES];
        jobs[job].shift[0] = s->shift[0][job % SW_LANES];
        jobs[job].shift[1] = s->shift[1][job % SW_LANES];
        jobs[job].lift = s->lift[job % SW_LANES];
    }
}

void SW_SIMD(sw_waves_invert)(sw_time time, sw_wave_job *jobs, size_t count)
{
    sw_block_list list;
    group g;
    sw_block_list_start(&list, time);
    for (size_t done = 0; done < count; done += g.size) {
        fill_group(&g, &list, jobs + done, count - done);
        invert_group(&g, jobs + done);
    }
}

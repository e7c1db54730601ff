/* The slope of the surface, and the water's motion under it by Airy's theory.
 *
 * As in waves_invert.c, short loops over a group of jobs keep more of the processor busy than one
 * long loop would. */
#include "kernel/dmath.h"
#include "kernel/water/phases.h"

#define GROUP_JOBS 16
#define GROUP_TERMS (4 * GROUP_JOBS + SW_MAX_JOB_BLOCKS)

/* One block of waves as one job sees it. */
typedef struct term {
    sw_sincos angle;
    sw_f8 weights;
    sw_f8 sideways, upward; /* how much of that motion is left at the job's depth */
} term;

typedef struct group {
    term terms[GROUP_TERMS];
    const sw_wave_block *blocks[GROUP_TERMS];
    uint32_t first[GROUP_JOBS + 1]; /* of each job's terms */
    uint32_t size;
} group;

/* 2^-x for x >= 0, good to 4 parts in a million. It stops at 2^-40, short of subnormals. */
SW_INLINE sw_f8 halve(sw_f8 x)
{
    x = sw_f8_min(x, sw_f8_splat(40.0f));
    const sw_f8 shifted = x + 0x1.8p23f;
    const sw_f8 t = (shifted - 0x1.8p23f) - x;
    const sw_f8 near = (1.0f + 0.693121483f * t) +
                       t * t * (0.240220243f + t * (0.0559200172f + t * 0.00968175706f));
    return (sw_f8)((sw_u8)near - ((sw_u8)shifted << 23));
}

SW_INLINE void find_decay(const sw_wave_block *block, float below, float sea_depth, term *t)
{
    if (sea_depth == 0.0f) {
        t->sideways = t->upward = halve(SW_WAVES(block, halvings) * below);
        return;
    }
    below = below < sea_depth ? below : sea_depth;
    const sw_f8 direct = halve(SW_WAVES(block, halvings) * below);
    const sw_f8 echo = halve(SW_WAVES(block, halvings) * (2.0f * sea_depth - below));
    t->sideways = (direct + echo) * SW_WAVES(block, cosh_scale);
    t->upward = (direct - echo) * SW_WAVES(block, sinh_scale);
}

/* Leaves each term's phase where its sine will be. */
SW_INLINE void fill_group(group *g, sw_block_list *list, const sw_wave_job *const *jobs,
                          const float *depths, size_t count)
{
    uint32_t size = 0;
    uint32_t terms = g->first[0] = 0;
    for (; size < count && size < GROUP_JOBS && terms + SW_MAX_JOB_BLOCKS <= GROUP_TERMS; size++) {
        const sw_wave_job *job = jobs[size];
        const sw_spot rest = {
            {job->spot.cell[0], job->spot.cell[1]},
            {job->spot.offset[0] - job->shift[0], job->spot.offset[1] - job->shift[1]}};
        const float below = depths[size];
        sw_block_list_follow(list, job);
        for (uint32_t i = 0, end = list->count; i < end; i++, terms++) {
            const sw_wave_block *block = g->blocks[terms] = list->blocks[i];
            g->terms[terms].angle.sin = sw_turns_at(block, list->origins[i], &rest);
            g->terms[terms].weights = list->weights[i];
            find_decay(block, below, list->sea_depths[i], &g->terms[terms]);
        }
        g->first[size + 1] = terms;
    }
    g->size = size;
}

/* The squeeze xx, xz and zz, the curvature, and the fall along x and z. */
SW_INLINE sw_f8 sum_shape(const group *g, uint32_t job)
{
    sw_f8 fall_x = {0}, fall_z = {0}, xx = {0}, xz = {0}, zz = {0}, dome = {0};
    for (uint32_t i = g->first[job]; i < g->first[job + 1]; i++) {
        const sw_wave_block *block = g->blocks[i];
        const sw_sincos *angle = &g->terms[i].angle;
        fall_x += SW_WAVES(block, slope_x) * angle->sin;
        fall_z += SW_WAVES(block, slope_z) * angle->sin;
        xx += SW_WAVES(block, squeeze_xx) * angle->cos;
        xz += SW_WAVES(block, squeeze_xz) * angle->cos;
        zz += SW_WAVES(block, squeeze_zz) * angle->cos;
        dome += SW_WAVES(block, curvature) * angle->cos;
    }
    return sw_f8_join_sums(sw_f8_half_sums(xx, xz, zz, dome),
                           sw_f8_half_sums(fall_x, fall_z, fall_x, fall_z));
}

/* The velocity, the head, and the acceleration with its y downwards. */
SW_INLINE sw_f8 sum_flow(const group *g, uint32_t job)
{
    sw_f8 vx = {0}, vy = {0}, vz = {0}, head = {0}, ax = {0}, sink = {0}, az = {0};
    for (uint32_t i = g->first[job]; i < g->first[job + 1]; i++) {
        const sw_wave_block *block = g->blocks[i];
        const term *t = &g->terms[i];
        const sw_f8 cos = t->angle.cos * t->sideways;
        const sw_f8 sway = cos * SW_WAVES(block, omega);
        const sw_f8 sway_rate = t->angle.sin * t->sideways * SW_WAVES(block, omega_squared);
        const sw_f8 heave = SW_WAVES(block, amplitude) * t->upward;
        vx += SW_WAVES(block, shift_x) * sway;
        vy += heave * (t->angle.sin * SW_WAVES(block, omega));
        vz += SW_WAVES(block, shift_z) * sway;
        head += SW_WAVES(block, amplitude) * cos;
        ax += SW_WAVES(block, shift_x) * sway_rate;
        sink += heave * (t->angle.cos * SW_WAVES(block, omega_squared));
        az += SW_WAVES(block, shift_z) * sway_rate;
    }
    return sw_f8_join_sums(sw_f8_half_sums(vx, vy, vz, head), sw_f8_half_sums(ax, sink, az, az));
}

SW_INLINE void move_group(group *g, sw_wave_motion *motions)
{
    const float s = SW_SINE_SCALE;
    const float c = SW_COSINE_SCALE;
    for (term *t = g->terms, *end = t + g->first[g->size]; t < end; t++) {
        const sw_sincos angle = sw_unscaled_sincos(t->angle.sin);
        t->angle.sin = angle.sin * t->weights;
        t->angle.cos = angle.cos * t->weights;
    }
    float forms[GROUP_JOBS][SW_LANES];
    float flows[GROUP_JOBS][SW_LANES];
    for (uint32_t job = 0; job < g->size; job++) {
        sw_f8_store(sum_shape(g, job) * (sw_f8){-c, c, -c, -c, -s, -s} + (sw_f8){1.0f, 0.0f, 1.0f},
                    forms[job]);
        sw_f8_store(sum_flow(g, job) * (sw_f8){c, s, c, c, s, -c, s}, flows[job]);
    }
    for (uint32_t job = 0; job < g->size; job++) {
        /* The shift squeezes the waves' slope by the inverse of I - squeeze. */
        const float *form = forms[job];
        const float scale = 1.0f / (form[0] * form[2] - form[1] * form[1]);
        sw_wave_motion *motion = &motions[job];
        motion->slope[0] = (form[2] * form[4] + form[1] * form[5]) * scale;
        motion->slope[1] = (form[0] * form[5] + form[1] * form[4]) * scale;
        motion->curvature = form[3];
        memcpy(motion->velocity, flows[job], sizeof motion->velocity);
        motion->head = flows[job][3];
        memcpy(motion->acceleration, flows[job] + 4, sizeof motion->acceleration);
    }
}

void SW_SIMD(sw_waves_move)(sw_time time, const sw_wave_job *const *jobs, const float *depths,
                            size_t count, sw_wave_motion *motions)
{
    sw_block_list list;
    group g;
    sw_block_list_start(&list, time);
    for (size_t done = 0; done < count; done += g.size) {
        fill_group(&g, &list, jobs + done, depths + done, count - done);
        move_group(&g, motions + done);
    }
}

void SW_SIMD(sw_waves_orbit)(sw_time time, const sw_wave_job *job, float depth, const float flow[2],
                             sw_particle *particle)
{
    sw_block_list list;
    sw_block_list_start(&list, time);
    sw_block_list_follow(&list, job);
    sw_f8 sums[3][3] = {0}; /* the offset and its two derivatives */
    for (uint32_t i = 0; i < list.count; i++) {
        const sw_wave_block *block = list.blocks[i];
        term t;
        find_decay(block, depth, list.sea_depths[i], &t);
        const sw_sincos angle = sw_unscaled_sincos(sw_turns_at(block, list.origins[i], &job->spot));
        const sw_f8 sin = angle.sin * list.weights[i] * SW_SINE_SCALE;
        const sw_f8 cos = angle.cos * list.weights[i] * SW_COSINE_SCALE;
        const sw_f8 omega =
            SW_WAVES(block, omega) - (float)SW_TAU * (SW_WAVES(block, turns_x) * flow[0] +
                                                      SW_WAVES(block, turns_z) * flow[1]);
        const sw_f8 sway[3] = {-sin, omega * cos, omega * omega * sin};
        const sw_f8 heave[3] = {cos, omega * sin, -omega * omega * cos};
        for (int order = 0; order < 3; order++) {
            sums[order][0] += SW_WAVES(block, shift_x) * t.sideways * sway[order];
            sums[order][1] += SW_WAVES(block, amplitude) * t.upward * heave[order];
            sums[order][2] += SW_WAVES(block, shift_z) * t.sideways * sway[order];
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

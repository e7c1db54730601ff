#include "kernel/water/waves.h"

#include <math.h>

/* A point is left alone once the bound on its height's error is below this, in metres. */
#define TOLERANCE 2.5e-4f
/* One wave at the steepness bound needs 4 steps; the rest is room for halved ones. */
#define MAX_STEPS 24

/* Jobs are worked on in groups, a step at a time, so that one's latency hides behind the next. */
#define GROUP_JOBS 16
#define MAX_JOB_TERMS (SW_MAX_BLENDED_SEAS * SW_MAX_BLOCKS)
#define GROUP_TERMS (64 + MAX_JOB_TERMS)

#define LOAD(member) sw_f8_load(block->member)

/* To the nearest whole number, for |v| < 2^22. */
#define ROUNDER 0x1.8p23f

SW_INLINE sw_f8 wrap(sw_f8 turns)
{
    return turns - ((turns + ROUNDER) - ROUNDER);
}

/* Minimax polynomials for -0.5 to 0.5 turns, good to 1e-6. */
SW_INLINE sw_f8 sine(sw_f8 t)
{
    const sw_f8 t2 = t * t;
    const sw_f8 t4 = t2 * t2;
    return t * ((6.28318282f - 41.3414213f * t2) +
                t4 * ((81.5961804f - 76.5800646f * t2) + t4 * (41.2052326f - 12.271f * t2)));
}

SW_INLINE sw_f8 cosine(sw_f8 t)
{
    const sw_f8 t2 = t * t;
    const sw_f8 t4 = t2 * t2;
    return (1.0f - 19.7390495f * t2) +
           t4 * ((64.9302755f - 85.2868015f * t2) + t4 * (58.8522723f - 21.1620904f * t2));
}

/* Good to 0.007 and 0.03, which is enough for a first step. */
SW_INLINE sw_f8 rough_sine(sw_f8 t)
{
    const sw_f8 t2 = t * t;
    return t * (6.18518676f + t2 * (-38.0646387f + t2 * 53.513237f));
}

SW_INLINE sw_f8 rough_cosine(sw_f8 t)
{
    const sw_f8 t2 = t * t;
    return 0.970826584f + t2 * (-17.5010887f + t2 * 38.934558f);
}

/* 2^-x for x >= 0, good to 4 parts in a million. It stops at 2^-40, short of subnormals. */
SW_INLINE sw_f8 halve(sw_f8 x)
{
    x = sw_f8_min(x, sw_f8_splat(40.0f));
    const sw_f8 shifted = x + ROUNDER;
    const sw_f8 t = (shifted - ROUNDER) - x;
    const sw_f8 near = (1.0f + 0.693121483f * t) +
                       t * t * (0.240220243f + t * (0.0559200172f + t * 0.00968175706f));
    return (sw_f8)((sw_u8)near - ((sw_u8)shifted << 23));
}

/* The phases of the seas last seen, at the origin. */
typedef struct phase_cache {
    sw_time time;
    const sw_sea *seas[4];
    sw_u8 phases[4][SW_MAX_BLOCKS];
} phase_cache;

SW_INLINE void start_cache(phase_cache *cache, sw_time time)
{
    cache->time = time;
    memset((void *)cache->seas, 0, sizeof cache->seas);
}

SW_INLINE const sw_u8 *origin_phases(phase_cache *cache, const sw_sea *sea)
{
    const uint32_t slot = sea->number % 4;
    if (cache->seas[slot] != sea) {
        cache->seas[slot] = sea;
        for (uint32_t i = 0; i < sea->block_count; i++) {
            cache->phases[slot][i] = sw_block_phase(&sea->blocks[i], cache->time);
        }
    }
    return cache->phases[slot];
}

/* A term is one block of waves as one job sees it. */
typedef struct terms {
    sw_f8 turns[GROUP_TERMS]; /* the phases at the job's spot, wrapped */
    sw_f8 weights[GROUP_TERMS];
    const sw_wave_block *blocks[GROUP_TERMS];
    float depths[GROUP_TERMS]; /* of the term's sea */
    uint32_t count;
} terms;

SW_INLINE sw_f8 turns_at(const sw_wave_block *block, sw_u8 origin, const sw_spot *spot)
{
    const sw_u8 cell = origin + sw_u8_load(block->per_cell_x) * (uint32_t)spot->cell[0] +
                       sw_u8_load(block->per_cell_z) * (uint32_t)spot->cell[1];
    return wrap(__builtin_convertvector((sw_i8)(cell >> 8), sw_f8) * 0x1p-24f +
                (LOAD(turns_x) * spot->offset[0] + LOAD(turns_z) * spot->offset[1]));
}

SW_INLINE sw_f8 fade_short_waves(const sw_wave_block *block, float shortest)
{
    const sw_f8 over = LOAD(length) * (1.0f / shortest) - 1.0f;
    const sw_f8 t = sw_f8_min(sw_f8_max(over, sw_f8_splat(0.0f)), sw_f8_splat(1.0f));
    return t * t * (3.0f - 2.0f * t);
}

SW_INLINE void add_terms(terms *list, phase_cache *cache, const sw_wave_job *job)
{
    const sw_spot spot = job->spot;
    const float shortest = job->shortest;
    uint32_t count = list->count;
    for (uint32_t layer = 0; layer < job->mix->count; layer++) {
        const sw_sea *sea = job->mix->seas[layer];
        const sw_u8 *origin = origin_phases(cache, sea);
        const sw_f8 weight = sw_f8_splat(job->mix->weights[layer]);
        const sw_wave_block *end = sea->blocks + sea->block_count;
        for (const sw_wave_block *block = sea->blocks; block < end && block->length[0] > shortest;
             block++) {
            const bool whole = block->length[SW_LANES - 1] >= 2.0f * shortest;
            list->turns[count] = turns_at(block, *origin++, &spot);
            list->weights[count] = whole ? weight : weight * fade_short_waves(block, shortest);
            list->depths[count] = sea->depth;
            list->blocks[count++] = block;
        }
    }
    list->count = count;
}

/* The phases at the rest position of a point that was carried by `shift`. */
SW_INLINE sw_f8 turns_before(const terms *list, uint32_t i, const float shift[2])
{
    const sw_wave_block *block = list->blocks[i];
    return wrap(list->turns[i] - (LOAD(turns_x) * shift[0] + LOAD(turns_z) * shift[1]));
}

void SW_SIMD(sw_waves_displace)(sw_time time, sw_wave_job *jobs, size_t count)
{
    phase_cache cache;
    terms list;
    start_cache(&cache, time);
    for (sw_wave_job *job = jobs; job < jobs + count; job++) {
        list.count = 0;
        add_terms(&list, &cache, job);
        sw_f8 x = {0};
        sw_f8 y = {0};
        sw_f8 z = {0};
        for (uint32_t i = 0; i < list.count; i++) {
            const sw_wave_block *block = list.blocks[i];
            const sw_f8 s = sine(list.turns[i]) * list.weights[i];
            x -= LOAD(shift_x) * s;
            z -= LOAD(shift_z) * s;
            y += LOAD(amplitude) * (cosine(list.turns[i]) * list.weights[i]);
        }
        const sw_f4 sums = sw_f8_sums(x, y, z, z);
        job->shift[0] = sums[0];
        job->lift = sums[1];
        job->shift[1] = sums[2];
    }
}

/* Newton's method on shift + sum(q a d sin t) = 0, for one job. */
typedef struct search {
    sw_f4 odd;  /* sums with sines: the pull back along x and z, and the fall along x and z */
    sw_f4 even; /* with cosines: the squeeze xx, xz and zz, and the lift */
    sw_wave_job *job;
    uint32_t first, end; /* its terms */
    float step[2];       /* the last one taken */
    float miss;          /* the squared residual before that step */
} search;

SW_INLINE void sum_terms(const terms *list, search *s, bool rough)
{
    sw_f8 pull_x = {0}, pull_z = {0}, fall_x = {0}, fall_z = {0};
    sw_f8 xx = {0}, xz = {0}, zz = {0}, lift = {0};
    for (uint32_t i = s->first; i < s->end; i++) {
        const sw_wave_block *block = list->blocks[i];
        const sw_f8 t = rough ? list->turns[i] : turns_before(list, i, s->job->shift);
        const sw_f8 sin = (rough ? rough_sine(t) : sine(t)) * list->weights[i];
        const sw_f8 cos = (rough ? rough_cosine(t) : cosine(t)) * list->weights[i];
        pull_x += LOAD(shift_x) * sin;
        pull_z += LOAD(shift_z) * sin;
        xx += LOAD(squeeze_xx) * cos;
        xz += LOAD(squeeze_xz) * cos;
        zz += LOAD(squeeze_zz) * cos;
        if (!rough) {
            fall_x += LOAD(slope_x) * sin;
            fall_z += LOAD(slope_z) * sin;
            lift += LOAD(amplitude) * cos;
        }
    }
    s->odd = sw_f8_sums(pull_x, pull_z, fall_x, fall_z);
    s->even = sw_f8_sums(xx, xz, zz, lift);
}

/* Solves (I - squeeze) out = (x, z). The steepness bound keeps the determinant above 0.19. */
SW_INLINE void unsqueeze(sw_f4 squeeze, float x, float z, float out[2])
{
    const float xx = 1.0f - squeeze[0];
    const float zz = 1.0f - squeeze[2];
    const float scale = 1.0f / (xx * zz - squeeze[1] * squeeze[1]);
    out[0] = (zz * x + squeeze[1] * z) * scale;
    out[1] = (xx * z + squeeze[1] * x) * scale;
}

/* Takes one step, and says whether the height is now known well enough. */
SW_INLINE bool take_step(search *s)
{
    sw_wave_job *job = s->job;
    const float miss_x = job->shift[0] + s->odd[0];
    const float miss_z = job->shift[1] + s->odd[1];
    const float miss = miss_x * miss_x + miss_z * miss_z;
    if (miss > s->miss) {
        /* Newton's method can cycle on steep seas; going back half way cannot. */
        for (int axis = 0; axis < 2; axis++) {
            s->step[axis] *= 0.5f;
            job->shift[axis] += s->step[axis];
        }
        return false;
    }
    float slope[2];
    s->miss = miss;
    unsqueeze(s->even, miss_x, miss_z, s->step);
    unsqueeze(s->even, s->odd[2], s->odd[3], slope);
    job->shift[0] -= s->step[0];
    job->shift[1] -= s->step[1];
    job->lift = s->even[3] - (s->odd[2] * s->step[0] + s->odd[3] * s->step[1]);

    /* The lift was carried along the step to first order; this bounds the second. */
    const sw_sea_sums *sums = &job->mix->sums;
    const float curvature = sums->curvature + (fabsf(slope[0]) + fabsf(slope[1])) * sums->bending;
    return (s->step[0] * s->step[0] + s->step[1] * s->step[1]) * curvature <= 2.0f * TOLERANCE;
}

static void invert_group(const terms *list, search *searches, uint32_t count)
{
    search *open[GROUP_JOBS];
    for (uint32_t i = 0; i < count; i++) {
        sum_terms(list, &searches[i], true);
    }
    for (uint32_t i = 0; i < count; i++) {
        search *s = open[i] = &searches[i];
        unsqueeze(s->even, -s->odd[0], -s->odd[1], s->job->shift);
        s->miss = INFINITY;
    }
    for (int step = 0; step < MAX_STEPS && count > 0; step++) {
        for (uint32_t i = 0; i < count; i++) {
            sum_terms(list, open[i], false);
        }
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            open[left] = open[i];
            left += !take_step(open[i]);
        }
        count = left;
    }
}

void SW_SIMD(sw_waves_invert)(sw_time time, sw_wave_job *jobs, size_t count)
{
    phase_cache cache;
    terms list;
    search searches[GROUP_JOBS];
    start_cache(&cache, time);
    for (size_t next = 0; next < count;) {
        uint32_t size = 0;
        list.count = 0;
        while (next < count && size < GROUP_JOBS && list.count + MAX_JOB_TERMS <= GROUP_TERMS) {
            search *s = &searches[size++];
            s->job = &jobs[next++];
            s->first = list.count;
            add_terms(&list, &cache, s->job);
            s->end = list.count;
        }
        invert_group(&list, searches, size);
    }
}

/* How much of a wave's motion is left below the surface, by Airy's theory. */
typedef struct decay {
    sw_f8 sideways; /* also of its pressure */
    sw_f8 upward;
} decay;

SW_INLINE decay decay_at(const sw_wave_block *block, float below, float sea_depth)
{
    if (sea_depth == 0.0f) {
        const sw_f8 left = halve(LOAD(halvings) * below);
        return (decay){left, left};
    }
    below = below < sea_depth ? below : sea_depth;
    const sw_f8 direct = halve(LOAD(halvings) * below);
    const sw_f8 echo = halve(LOAD(halvings) * (2.0f * sea_depth - below));
    return (decay){(direct + echo) * LOAD(cosh_scale), (direct - echo) * LOAD(sinh_scale)};
}

SW_INLINE sw_wave_motion sum_motion(const terms *list, const float shift[2], float below)
{
    sw_f8 fall_x = {0}, fall_z = {0}, xx = {0}, xz = {0}, zz = {0}, curvature = {0}, head = {0};
    sw_f8 vx = {0}, vy = {0}, vz = {0}, ax = {0}, ay = {0}, az = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        const sw_wave_block *block = list->blocks[i];
        const sw_f8 t = turns_before(list, i, shift);
        const sw_f8 sin = sine(t) * list->weights[i];
        const sw_f8 cos = cosine(t) * list->weights[i];
        fall_x += LOAD(slope_x) * sin;
        fall_z += LOAD(slope_z) * sin;
        xx += LOAD(squeeze_xx) * cos;
        xz += LOAD(squeeze_xz) * cos;
        zz += LOAD(squeeze_zz) * cos;
        curvature -= LOAD(curvature) * cos;

        const decay left = decay_at(block, below, list->depths[i]);
        const sw_f8 sway = LOAD(omega) * left.sideways;
        const sw_f8 heave = LOAD(omega) * left.upward * LOAD(amplitude);
        vx += LOAD(shift_x) * (sway * cos);
        vz += LOAD(shift_z) * (sway * cos);
        vy += heave * sin;
        ax += LOAD(shift_x) * (sway * (LOAD(omega) * sin));
        az += LOAD(shift_z) * (sway * (LOAD(omega) * sin));
        ay -= heave * (LOAD(omega) * cos);
        head += LOAD(amplitude) * left.sideways * cos;
    }
    const sw_f4 squeeze = sw_f8_sums(xx, xz, zz, head);
    const sw_f4 v = sw_f8_sums(vx, vy, vz, fall_x);
    const sw_f4 a = sw_f8_sums(ax, ay, az, fall_z);
    sw_wave_motion motion = {.curvature = sw_f8_sum(curvature),
                             .velocity = {v[0], v[1], v[2]},
                             .acceleration = {a[0], a[1], a[2]},
                             .head = squeeze[3]};
    unsqueeze(squeeze, -v[3], -a[3], motion.slope);
    return motion;
}

void SW_SIMD(sw_waves_move)(sw_time time, const sw_wave_job *const *jobs, const float *depths,
                            size_t count, sw_wave_motion *motions)
{
    phase_cache cache;
    terms list;
    start_cache(&cache, time);
    for (size_t i = 0; i < count; i++) {
        list.count = 0;
        add_terms(&list, &cache, jobs[i]);
        motions[i] = sum_motion(&list, jobs[i]->shift, depths[i]);
    }
}

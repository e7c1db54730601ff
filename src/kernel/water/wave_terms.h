/* One wave's part in a sum, and what is made of the sums. The loops for single jobs have a wave in
 * each lane and those for runs a point, and both get their arithmetic from here. */
#ifndef SW_KERNEL_WATER_WAVE_TERMS_H
#define SW_KERNEL_WATER_WAVE_TERMS_H

#include <math.h>

#include "kernel/water/waves.h"

#define SW_MAX_JOB_BLOCKS (SW_MAX_BLENDED_SEAS * SW_MAX_BLOCKS)

/* A block's waves; in a file for runs, the one at `index`. */
typedef struct sw_waves {
    const sw_wave_block *block;
    int index;
} sw_waves;

#define SW_WAVES(waves, member) sw_f8_stored((waves).block->member, (waves).index)

/* The blocks that a job takes, in the order of summation. */
typedef struct sw_block_table {
    _Alignas(32) uint32_t origins[SW_MAX_JOB_BLOCKS][SW_LANES]; /* the phases there */
    float weights[SW_MAX_JOB_BLOCKS][SW_LANES];
    const sw_wave_block *blocks[SW_MAX_JOB_BLOCKS];
    float sea_depths[SW_MAX_JOB_BLOCKS];
    uint32_t count;
    uint32_t weighted; /* a bit for each block whose weights are not all 1 */
} sw_block_table;

SW_INLINE sw_f8 sw_turns_along(sw_waves waves, sw_f8 x, sw_f8 z)
{
    return SW_WAVES(waves, turns_x) * x + SW_WAVES(waves, turns_z) * z;
}

/* The phase is cut to 24 bits, which every platform converts exactly. */
SW_INLINE sw_f8 sw_phase_turns(sw_u8 phase)
{
    return __builtin_convertvector((sw_i8)(phase >> 8), sw_f8) * 0x1p-24f;
}

/* At a cell's centre. */
SW_INLINE sw_f8 sw_cell_turns(sw_u8 origin, sw_u8 per_x, sw_u8 per_z, sw_u8 x, sw_u8 z)
{
    return sw_phase_turns(origin + per_x * x + per_z * z);
}

/* Sine and cosine from those of the half angle, which short polynomials give to 6e-7. Each lacks
 * a constant factor, which is cheaper to apply to their sums. */
typedef struct sw_sincos {
    sw_f8 sin, cos;
} sw_sincos;

#define SW_HALF_SINE_LEAD (-0.55462853f)
#define SW_SINE_SCALE (2.0f * SW_HALF_SINE_LEAD * 0.219694998f)
#define SW_COSINE_SCALE (2.0f * SW_HALF_SINE_LEAD * SW_HALF_SINE_LEAD)

SW_INLINE sw_sincos sw_unscaled_sincos(sw_f8 t)
{
    const sw_f8 t2 = t * t;
    const sw_f8 s = (((t2 - 4.5830607f) * t2 + 9.3164023f) * t2 - 5.66429935f) * t;
    const sw_f8 c = (((t2 - 6.0624022f) * t2 + 18.4729369f) * t2 - 22.4620174f) * t2 + 4.55176477f;
    return (sw_sincos){s * c, 1.0f / SW_COSINE_SCALE - s * s};
}

/* Finding the surface point that is carried to a spot: Newton's method on
 * shift + sum(q a d sin t) = 0. */

/* A point is left alone once the bound on its height's error is below this, in metres. */
#define SW_SEARCH_TOLERANCE 4.0e-4f
/* One wave at the steepness bound needs 4 steps; the rest is room for halved ones. */
#define SW_MAX_SEARCH_STEPS 24

enum {
    SW_SUM_PULL_X,
    SW_SUM_PULL_Z,
    SW_SUM_FALL_X,
    SW_SUM_FALL_Z,
    SW_SUM_SQUEEZE_XX,
    SW_SUM_SQUEEZE_XZ,
    SW_SUM_SQUEEZE_ZZ,
    SW_SUM_LIFT,
    SW_SEARCH_SUMS
};

/* A job in each lane. */
typedef struct sw_searches {
    sw_f8 shift[2], lift;
    sw_f8 step[2];            /* the last one taken */
    sw_f8 miss;               /* the squared residual before that step */
    sw_f8 curvature, bending; /* of the mix */
    sw_i8 open;
} sw_searches;

/* Sine and cosine to 0.007 and 0.03, less a factor each, are enough for the first step. */
#define SW_ROUGH_SINE_SCALE 53.513237f
#define SW_ROUGH_COSINE_SCALE 38.934558f

SW_INLINE sw_sincos sw_rough_sincos(sw_f8 t)
{
    const sw_f8 t2 = t * t;
    return (sw_sincos){((t2 - 0.711312581f) * t2 + 0.115582370f) * t,
                       (t2 - 0.449500125f) * t2 + 0.0249348300f};
}

/* The first step uses neither the fall nor the lift. */
SW_INLINE void sw_search_terms(sw_waves waves, sw_sincos angle, sw_f8 terms[SW_SEARCH_SUMS])
{
    terms[SW_SUM_PULL_X] = SW_WAVES(waves, shift_x) * angle.sin;
    terms[SW_SUM_PULL_Z] = SW_WAVES(waves, shift_z) * angle.sin;
    terms[SW_SUM_FALL_X] = SW_WAVES(waves, slope_x) * angle.sin;
    terms[SW_SUM_FALL_Z] = SW_WAVES(waves, slope_z) * angle.sin;
    terms[SW_SUM_SQUEEZE_XX] = SW_WAVES(waves, squeeze_xx) * angle.cos;
    terms[SW_SUM_SQUEEZE_XZ] = SW_WAVES(waves, squeeze_xz) * angle.cos;
    terms[SW_SUM_SQUEEZE_ZZ] = SW_WAVES(waves, squeeze_zz) * angle.cos;
    terms[SW_SUM_LIFT] = SW_WAVES(waves, amplitude) * angle.cos;
}

/* The inverse of I - squeeze. The steepness bound keeps its determinant away from 0. */
typedef struct sw_stretch {
    sw_f8 xx, xz, zz;
} sw_stretch;

SW_INLINE sw_stretch sw_stretch_of(const sw_f8 sums[SW_SEARCH_SUMS], float cosine_scale)
{
    const sw_f8 xx = 1.0f - cosine_scale * sums[SW_SUM_SQUEEZE_XX];
    const sw_f8 xz = cosine_scale * sums[SW_SUM_SQUEEZE_XZ];
    const sw_f8 zz = 1.0f - cosine_scale * sums[SW_SUM_SQUEEZE_ZZ];
    const sw_f8 scale = 1.0f / (xx * zz - xz * xz);
    return (sw_stretch){zz * scale, xz * scale, xx * scale};
}

SW_INLINE void sw_take_first_step(const sw_f8 sums[SW_SEARCH_SUMS], sw_searches *s)
{
    const sw_stretch m = sw_stretch_of(sums, SW_ROUGH_COSINE_SCALE);
    const sw_f8 x = -SW_ROUGH_SINE_SCALE * sums[SW_SUM_PULL_X];
    const sw_f8 z = -SW_ROUGH_SINE_SCALE * sums[SW_SUM_PULL_Z];
    s->shift[0] = m.xx * x + m.xz * z;
    s->shift[1] = m.xz * x + m.zz * z;
    s->step[0] = s->step[1] = s->lift = sw_f8_splat(0.0f);
    s->miss = sw_f8_splat(INFINITY);
}

/* Steps the open searches, and closes those whose height is now known well enough. */
SW_INLINE void sw_take_step(const sw_f8 sums[SW_SEARCH_SUMS], sw_searches *s)
{
    const sw_stretch m = sw_stretch_of(sums, SW_COSINE_SCALE);
    const sw_f8 x = s->shift[0] + SW_SINE_SCALE * sums[SW_SUM_PULL_X];
    const sw_f8 z = s->shift[1] + SW_SINE_SCALE * sums[SW_SUM_PULL_Z];
    const sw_f8 fall_x = SW_SINE_SCALE * sums[SW_SUM_FALL_X];
    const sw_f8 fall_z = SW_SINE_SCALE * sums[SW_SUM_FALL_Z];
    const sw_f8 step[2] = {m.xx * x + m.xz * z, m.xz * x + m.zz * z};
    const sw_f8 lift = SW_COSINE_SCALE * sums[SW_SUM_LIFT] - (fall_x * step[0] + fall_z * step[1]);

    /* The lift was carried along the step to first order; this bounds the second. */
    const sw_f8 slope =
        sw_f8_abs(m.xx * fall_x + m.xz * fall_z) + sw_f8_abs(m.xz * fall_x + m.zz * fall_z);
    const sw_f8 error =
        (step[0] * step[0] + step[1] * step[1]) * (s->curvature + slope * s->bending);

    /* Newton's method can cycle on a steep sea, so a step that did harm is taken half way back. */
    const sw_f8 miss = x * x + z * z;
    const sw_i8 worse = miss > s->miss;
    SW_UNROLLED
    for (int axis = 0; axis < 2; axis++) {
        s->step[axis] = sw_f8_select(worse, 0.5f * s->step[axis], step[axis]);
        const sw_f8 back = sw_f8_select(worse, -s->step[axis], step[axis]);
        s->shift[axis] = sw_f8_select(s->open, s->shift[axis] - back, s->shift[axis]);
    }
    s->lift = sw_f8_select(s->open & ~worse, lift, s->lift);
    s->miss = sw_f8_min(miss, s->miss);
    s->open &= worse | (error > 2.0f * SW_SEARCH_TOLERANCE);
}

/* The slope of the surface, and the water's motion under it by Airy's theory. */

/* 2^-x for x >= 0, good to 4 parts in a million. It stops at 2^-40, short of subnormals. */
SW_INLINE sw_f8 sw_halve(sw_f8 x)
{
    x = sw_f8_min(x, sw_f8_splat(40.0f));
    const sw_f8 shifted = x + 0x1.8p23f;
    const sw_f8 t = (shifted - 0x1.8p23f) - x;
    const sw_f8 near = (1.0f + 0.693121483f * t) +
                       t * t * (0.240220243f + t * (0.0559200172f + t * 0.00968175706f));
    return (sw_f8)((sw_u8)near - ((sw_u8)shifted << 23));
}

/* How much of each motion is left at a depth. */
typedef struct sw_decay {
    sw_f8 sideways, upward;
} sw_decay;

SW_INLINE sw_decay sw_decay_at(sw_waves waves, sw_f8 below, float sea_depth)
{
    if (sea_depth == 0.0f) {
        const sw_f8 left = sw_halve(SW_WAVES(waves, halvings) * below);
        return (sw_decay){left, left};
    }
    below = sw_f8_min(below, sw_f8_splat(sea_depth));
    const sw_f8 direct = sw_halve(SW_WAVES(waves, halvings) * below);
    const sw_f8 echo = sw_halve(SW_WAVES(waves, halvings) * (2.0f * sea_depth - below));
    return (sw_decay){(direct + echo) * SW_WAVES(waves, cosh_scale),
                      (direct - echo) * SW_WAVES(waves, sinh_scale)};
}

enum { SW_SHAPE_XX, SW_SHAPE_XZ, SW_SHAPE_ZZ, SW_SHAPE_DOME, SW_SHAPE_FALL, SW_SHAPE_SUMS = 6 };

SW_INLINE void sw_shape_terms(sw_waves waves, sw_sincos angle, sw_f8 terms[SW_SHAPE_SUMS])
{
    terms[SW_SHAPE_XX] = SW_WAVES(waves, squeeze_xx) * angle.cos;
    terms[SW_SHAPE_XZ] = SW_WAVES(waves, squeeze_xz) * angle.cos;
    terms[SW_SHAPE_ZZ] = SW_WAVES(waves, squeeze_zz) * angle.cos;
    terms[SW_SHAPE_DOME] = SW_WAVES(waves, curvature) * angle.cos;
    terms[SW_SHAPE_FALL] = SW_WAVES(waves, slope_x) * angle.sin;
    terms[SW_SHAPE_FALL + 1] = SW_WAVES(waves, slope_z) * angle.sin;
}

/* The acceleration's y is downwards. */
enum { SW_FLOW_VELOCITY, SW_FLOW_HEAD = 3, SW_FLOW_ACCELERATION, SW_FLOW_SUMS = 7 };

SW_INLINE void sw_flow_terms(sw_waves waves, sw_sincos angle, sw_decay left,
                             sw_f8 terms[SW_FLOW_SUMS])
{
    const sw_f8 cos = angle.cos * left.sideways;
    const sw_f8 sway = cos * SW_WAVES(waves, omega);
    const sw_f8 sway_rate = angle.sin * left.sideways * SW_WAVES(waves, omega_squared);
    const sw_f8 heave = SW_WAVES(waves, amplitude) * left.upward;
    terms[SW_FLOW_VELOCITY] = SW_WAVES(waves, shift_x) * sway;
    terms[SW_FLOW_VELOCITY + 1] = heave * (angle.sin * SW_WAVES(waves, omega));
    terms[SW_FLOW_VELOCITY + 2] = SW_WAVES(waves, shift_z) * sway;
    terms[SW_FLOW_HEAD] = SW_WAVES(waves, amplitude) * cos;
    terms[SW_FLOW_ACCELERATION] = SW_WAVES(waves, shift_x) * sway_rate;
    terms[SW_FLOW_ACCELERATION + 1] = heave * (angle.cos * SW_WAVES(waves, omega_squared));
    terms[SW_FLOW_ACCELERATION + 2] = SW_WAVES(waves, shift_z) * sway_rate;
}

/* The members of sw_wave_motion, in its order, with a job in each lane. */
enum { SW_MOTION_NUMBERS = sizeof(sw_wave_motion) / sizeof(float) };

SW_INLINE void sw_motions_of(const sw_f8 shape[SW_SHAPE_SUMS], const sw_f8 flow[SW_FLOW_SUMS],
                             sw_f8 motions[SW_MOTION_NUMBERS])
{
    const float s = SW_SINE_SCALE;
    const float c = SW_COSINE_SCALE;
    /* The shift squeezes the waves' slope by the inverse of I - squeeze. Adding 0 clears the sign
     * of a zero. */
    const sw_f8 xx = shape[SW_SHAPE_XX] * -c + 1.0f;
    const sw_f8 xz = shape[SW_SHAPE_XZ] * c + 0.0f;
    const sw_f8 zz = shape[SW_SHAPE_ZZ] * -c + 1.0f;
    const sw_f8 rise_x = shape[SW_SHAPE_FALL] * -s + 0.0f;
    const sw_f8 rise_z = shape[SW_SHAPE_FALL + 1] * -s + 0.0f;
    const sw_f8 scale = 1.0f / (xx * zz - xz * xz);
    motions[0] = (zz * rise_x + xz * rise_z) * scale;
    motions[1] = (xx * rise_z + xz * rise_x) * scale;
    motions[2] = shape[SW_SHAPE_DOME] * -c + 0.0f;
    motions[3] = flow[SW_FLOW_VELOCITY] * c;
    motions[4] = flow[SW_FLOW_VELOCITY + 1] * s;
    motions[5] = flow[SW_FLOW_VELOCITY + 2] * c;
    motions[6] = flow[SW_FLOW_ACCELERATION] * s;
    motions[7] = flow[SW_FLOW_ACCELERATION + 1] * -c;
    motions[8] = flow[SW_FLOW_ACCELERATION + 2] * s;
    motions[9] = flow[SW_FLOW_HEAD] * c;
}

SW_INLINE void sw_motions_store(const sw_f8 motions[SW_MOTION_NUMBERS], size_t count,
                                sw_wave_motion *to)
{
    for (size_t lane = 0; lane < count; lane++) {
        to[lane] = (sw_wave_motion){{motions[0][lane], motions[1][lane]},
                                    motions[2][lane],
                                    {motions[3][lane], motions[4][lane], motions[5][lane]},
                                    {motions[6][lane], motions[7][lane], motions[8][lane]},
                                    motions[9][lane]};
    }
}

SW_INLINE void sw_add_terms(sw_f8 *sums, const sw_f8 *terms, int count)
{
    SW_UNROLLED
    for (int i = 0; i < count; i++) {
        sums[i] += terms[i];
    }
}

#endif

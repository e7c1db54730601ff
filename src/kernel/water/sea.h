/* A sea, in the form that the wave loops read. */
#ifndef SW_KERNEL_WATER_SEA_H
#define SW_KERNEL_WATER_SEA_H

#include "kernel/simd.h"
#include "kernel/water/define.h"

/* A phase is a uint32_t of 2^-32 turns, so it wraps exactly. Time enters it as short digits and
 * place as whole cells, each with its own rate, so that no rate's rounding is multiplied by much.
 * Only the offset within a cell is a float. */
#define SW_CELL_SIZE 256.0
#define SW_TIME_DIGITS 7
#define SW_TIME_DIGIT_BITS 10

#define SW_MAX_BLOCKS (SW_MAX_WAVES / SW_LANES)

/* Eight waves. With a for amplitude, q choppiness, k wavenumber and d direction: */
typedef struct sw_wave_block {
    _Alignas(32) float turns_x[SW_LANES]; /* per metre */
    float turns_z[SW_LANES];
    float amplitude[SW_LANES];                  /* 0 in a lane with no wave */
    float shift_x[SW_LANES], shift_z[SW_LANES]; /* q a d */
    float slope_x[SW_LANES], slope_z[SW_LANES]; /* k a d */
    float squeeze_xx[SW_LANES], squeeze_xz[SW_LANES], squeeze_zz[SW_LANES]; /* q k a d d' */
    uint32_t per_cell_x[SW_LANES], per_cell_z[SW_LANES];
    float length[SW_LANES];
    float omega[SW_LANES], omega_squared[SW_LANES];
    float curvature[SW_LANES];                        /* k k a */
    float halvings[SW_LANES];                         /* per metre of depth: k / ln 2 */
    float cosh_scale[SW_LANES], sinh_scale[SW_LANES]; /* 1 / (1 +- e^(-2 k depth)) */
    uint32_t phase[SW_LANES];
    uint32_t per_digit[SW_TIME_DIGITS][SW_LANES];
} sw_wave_block;

/* Sums over waves, which bound the surface and its derivatives. */
typedef struct sw_sea_sums {
    float height;    /* a */
    float slope;     /* k a */
    float curvature; /* k k a */
    float steepness; /* q k a */
    float bending;   /* q k k a */
} sw_sea_sums;

typedef struct sw_sea {
    sw_wave_block *blocks; /* longest waves first */
    uint32_t block_count;
    uint32_t number; /* from 1, in the order of addition */
    float depth;     /* 0 for deep water */
    sw_sea_sums sums;
} sw_sea;

/* The seas on one water at one time. Their weights sum to at most 1. */
typedef struct sw_mix {
    const sw_sea *seas[SW_MAX_BLENDED_SEAS];
    float weights[SW_MAX_BLENDED_SEAS];
    uint32_t count;
    sw_sea_sums sums;
} sw_mix;

/* In rad/s, for a wavenumber in rad/m. A depth of NaN is deep water. */
double sw_wave_omega(double wavenumber, double depth, double gravity);

double sw_sea_steepness(const sw_sea_def *def);
sw_status sw_sea_check(const sw_sea_def *def, sw_error *error);

sw_status sw_sea_build(const sw_sea_def *def, const sw_settings *settings, sw_sea *sea,
                       sw_error *error);
void sw_sea_free(sw_sea *sea);

/* Leaves out a sea that has no waves or no weight. */
void sw_mix_add(sw_mix *mix, const sw_sea *sea, float weight);

/* How far the surface can stray from its level, with room for the evaluator's error. */
static inline float sw_mix_bound(const sw_mix *mix)
{
    return mix->sums.height * 1.00001f + (mix->sums.steepness > 0.0f ? 5.0e-4f : 0.0f);
}

/* Each wave's phase at the origin. */
SW_INLINE sw_u8 sw_block_phase(const sw_wave_block *block, sw_time time)
{
    const uint64_t low = time.tick << 16 | time.fraction;
    const uint32_t mask = (1U << SW_TIME_DIGIT_BITS) - 1;
    const int last = SW_TIME_DIGITS - 1;
    sw_u8 phase = sw_u8_repeat(block->phase);
#pragma GCC unroll 6
    for (int i = 0; i < last; i++) {
        phase +=
            sw_u8_repeat(block->per_digit[i]) * ((uint32_t)(low >> i * SW_TIME_DIGIT_BITS) & mask);
    }
    return phase + sw_u8_repeat(block->per_digit[last]) *
                       (uint32_t)(time.tick >> (last * SW_TIME_DIGIT_BITS - 16));
}

#endif

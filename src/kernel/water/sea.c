#include "kernel/water/sea.h"

#include <stdlib.h>

#include "kernel/aligned.h"
#include "kernel/dmath.h"
#include "kernel/water/common.h"

/* A file that aims at the bound with rounded numbers is not refused. */
#define STEEPNESS_SLACK 1.0e-4
#define LN2 0.6931471805599453

double sw_wave_omega(double wavenumber, double depth, double gravity)
{
    return sqrt(gravity * wavenumber * (isnan(depth) ? 1.0 : sw_tanh(wavenumber * depth)));
}

double sw_sea_steepness(const sw_sea_def *def)
{
    double sum = 0.0;
    for (uint32_t i = 0; i < def->wave_count; i++) {
        sum += def->waves[i].choppiness * def->waves[i].amplitude * SW_TAU / def->waves[i].length;
    }
    return sum;
}

sw_status sw_sea_check(const sw_sea_def *def, sw_error *error)
{
    const double steepness = sw_sea_steepness(def);
    if (steepness > SW_MAX_STEEPNESS + STEEPNESS_SLACK) {
        return sw_fail(error, SW_LIMIT,
                       "waves: too steep: choppiness x wavenumber x amplitude sums to %.4g, and "
                       "the limit is %g, beyond which crests come close to folding over; multiply "
                       "each choppiness or amplitude by %.3g or less",
                       steepness, SW_MAX_STEEPNESS,
                       floor(SW_MAX_STEEPNESS / steepness * 1.0e6) / 1.0e6 * 0.995);
    }
    return SW_OK;
}

static uint32_t wrap_turns(double turns)
{
    return (uint32_t)(uint64_t)floor((turns - floor(turns)) * 0x1p32 + 0.5);
}

/* Processors and shaders differ on numbers near zero, in speed and in whether they keep them. */
static float flushed(double value)
{
    return fabs(value) < 1.0e-18 ? 0.0f : (float)value;
}

static void set_lane(sw_wave_block *block, uint32_t lane, const sw_wave_def *wave, double depth,
                     const sw_settings *settings)
{
    const double dx = sw_cos_turns(wave->direction / 360.0);
    const double dz = sw_sin_turns(wave->direction / 360.0);
    const double k = SW_TAU / wave->length;
    const double omega = sw_wave_omega(k, depth, settings->gravity);
    const double shift = wave->choppiness * wave->amplitude;
    const double echo = isnan(depth) ? 0.0 : sw_exp(-2.0 * k * depth);

    block->per_cell_x[lane] = wrap_turns(dx * SW_CELL_SIZE / wave->length);
    block->per_cell_z[lane] = wrap_turns(dz * SW_CELL_SIZE / wave->length);
    block->turns_x[lane] = flushed(dx / wave->length);
    block->turns_z[lane] = flushed(dz / wave->length);
    block->amplitude[lane] = flushed(wave->amplitude);
    block->shift_x[lane] = flushed(shift * dx);
    block->shift_z[lane] = flushed(shift * dz);
    block->slope_x[lane] = flushed(k * wave->amplitude * dx);
    block->slope_z[lane] = flushed(k * wave->amplitude * dz);
    block->squeeze_xx[lane] = flushed(k * shift * dx * dx);
    block->squeeze_xz[lane] = flushed(k * shift * dx * dz);
    block->squeeze_zz[lane] = flushed(k * shift * dz * dz);
    block->length[lane] = (float)wave->length;
    block->curvature[lane] = flushed(k * k * wave->amplitude);
    block->omega[lane] = (float)omega;
    block->omega_squared[lane] = (float)(omega * omega);
    block->halvings[lane] = (float)(k / LN2);
    block->cosh_scale[lane] = (float)(1.0 / (1.0 + echo));
    block->sinh_scale[lane] = (float)(1.0 / (1.0 - echo));
    block->phase[lane] = wrap_turns(wave->phase / 360.0);
    for (int i = 0; i < SW_TIME_DIGITS; i++) {
        const double per_tick = -omega / (SW_TAU * settings->tick_rate);
        block->per_digit[i][lane] = wrap_turns(ldexp(per_tick, i * SW_TIME_DIGIT_BITS - 16));
    }
}

static sw_sea_sums sum_waves(const sw_wave_def *waves, uint32_t count)
{
    sw_sea_sums sums = {0};
    for (uint32_t i = 0; i < count; i++) {
        const double k = SW_TAU / waves[i].length;
        const double slope = k * waves[i].amplitude;
        sums.height += flushed(waves[i].amplitude);
        sums.slope += flushed(slope);
        sums.curvature += flushed(k * slope);
        sums.steepness += flushed(waves[i].choppiness * slope);
        sums.bending += flushed(waves[i].choppiness * k * slope);
    }
    return sums;
}

/* An insertion sort, because qsort orders equal items differently on each platform. */
static void sort_longest_first(const sw_sea_def *def, sw_wave_def *sorted)
{
    for (uint32_t i = 0; i < def->wave_count; i++) {
        uint32_t place = i;
        for (; place > 0 && sorted[place - 1].length < def->waves[i].length; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = def->waves[i];
    }
}

sw_status sw_sea_build(const sw_sea_def *def, const sw_settings *settings, sw_sea *sea,
                       sw_error *error)
{
    SW_TRY(sw_sea_check(def, error));
    sw_wave_def waves[SW_MAX_WAVES];
    sort_longest_first(def, waves);
    *sea = (sw_sea){.block_count = (def->wave_count + SW_LANES - 1) / SW_LANES,
                    .depth = isnan(def->depth) ? 0.0f : (float)def->depth,
                    .sums = sum_waves(waves, def->wave_count)};
    if (sea->block_count == 0) {
        return SW_OK;
    }
    const size_t size = sea->block_count * sizeof *sea->blocks;
    sea->blocks = sw_aligned_alloc(_Alignof(sw_wave_block), size);
    if (!sea->blocks) {
        return sw_fail_memory(error);
    }
    memset(sea->blocks, 0, size);
    for (uint32_t i = 0; i < def->wave_count; i++) {
        set_lane(&sea->blocks[i / SW_LANES], i % SW_LANES, &waves[i], def->depth, settings);
    }
    return SW_OK;
}

void sw_sea_free(sw_sea *sea)
{
    sw_aligned_free(sea->blocks);
}

void sw_mix_add(sw_mix *mix, const sw_sea *sea, float weight)
{
    if (sea->sums.height == 0.0f || weight < 1.0e-9f) {
        return;
    }
    mix->seas[mix->count] = sea;
    mix->weights[mix->count++] = weight;
    mix->sums.height += weight * sea->sums.height;
    mix->sums.slope += weight * sea->sums.slope;
    mix->sums.curvature += weight * sea->sums.curvature;
    mix->sums.steepness += weight * sea->sums.steepness;
    mix->sums.bending += weight * sea->sums.bending;
}

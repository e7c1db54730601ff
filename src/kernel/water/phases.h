/* What the wave loops share: each wave's phase at a spot, and its weight. */
#ifndef SW_KERNEL_WATER_PHASES_H
#define SW_KERNEL_WATER_PHASES_H

#include "kernel/water/waves.h"

#define SW_MAX_JOB_BLOCKS (SW_MAX_BLENDED_SEAS * SW_MAX_BLOCKS)
#define SW_CACHED_SEAS 4

#define SW_WAVES(block, member) sw_f8_load((block)->member)

/* The phases at the origin of the seas last seen. */
typedef struct sw_phase_cache {
    sw_u8 phases[SW_CACHED_SEAS][SW_MAX_BLOCKS];
    const sw_sea *seas[SW_CACHED_SEAS];
    sw_time time;
} sw_phase_cache;

SW_INLINE const sw_u8 *sw_origin_phases(sw_phase_cache *cache, const sw_sea *sea)
{
    const uint32_t slot = sea->number % SW_CACHED_SEAS;
    if (cache->seas[slot] != sea) {
        cache->seas[slot] = sea;
        for (uint32_t i = 0; i < sea->block_count; i++) {
            cache->phases[slot][i] = sw_block_phase(&sea->blocks[i], cache->time);
        }
    }
    return cache->phases[slot];
}

/* To -0.5 .. 0.5 turns. */
SW_INLINE sw_f8 sw_wrap(sw_f8 turns)
{
    return turns - sw_f8_round(turns);
}

SW_INLINE sw_f8 sw_turns_along(const sw_wave_block *block, float x, float z)
{
    return SW_WAVES(block, turns_x) * x + SW_WAVES(block, turns_z) * z;
}

/* The phase is cut to 24 bits, which every platform converts exactly. */
SW_INLINE sw_f8 sw_turns_at(const sw_wave_block *block, sw_u8 origin, const sw_spot *spot)
{
    const sw_u8 cell = origin + sw_u8_load(block->per_cell_x) * (uint32_t)spot->cell[0] +
                       sw_u8_load(block->per_cell_z) * (uint32_t)spot->cell[1];
    return sw_wrap(__builtin_convertvector((sw_i8)(cell >> 8), sw_f8) * 0x1p-24f +
                   sw_turns_along(block, spot->offset[0], spot->offset[1]));
}

/* The blocks that hold a wave longer than `shortest`. */
SW_INLINE uint32_t sw_blocks_kept(const sw_sea *sea, float shortest)
{
    uint32_t count = sea->block_count;
    while (count > 0 && sea->blocks[count - 1].length[0] <= shortest) {
        count--;
    }
    return count;
}

SW_INLINE bool sw_block_is_whole(const sw_wave_block *block, float shortest)
{
    return block->length[SW_LANES - 1] >= 2.0f * shortest;
}

/* A sea's weight, less for waves that are too short. */
SW_INLINE sw_f8 sw_block_weights(const sw_wave_block *block, float weight, float shortest)
{
    if (sw_block_is_whole(block, shortest)) {
        return sw_f8_splat(weight);
    }
    const sw_f8 over = SW_WAVES(block, length) * (1.0f / shortest) - 1.0f;
    const sw_f8 t = sw_f8_min(sw_f8_max(over, sw_f8_splat(0.0f)), sw_f8_splat(1.0f));
    return weight * (t * t * (3.0f - 2.0f * t));
}

/* The blocks that a job takes, in the order of summation. The next job is likely to share them. */
typedef struct sw_block_list {
    sw_u8 origins[SW_MAX_JOB_BLOCKS];
    sw_f8 weights[SW_MAX_JOB_BLOCKS];
    const sw_wave_block *blocks[SW_MAX_JOB_BLOCKS];
    float sea_depths[SW_MAX_JOB_BLOCKS];
    uint32_t count;
    uint32_t weighted; /* a bit for each block whose weights are not all 1 */
    const sw_mix *mix;
    float shortest;
    sw_phase_cache cache;
} sw_block_list;

SW_INLINE void sw_block_list_start(sw_block_list *list, sw_time time)
{
    static const sw_mix no_waves = {0};
    list->mix = &no_waves;
    list->shortest = 0.0f;
    list->count = list->weighted = 0;
    list->cache.time = time;
    memset((void *)list->cache.seas, 0, sizeof list->cache.seas);
}

/* Makes the list hold the job's blocks. False if it was already. */
SW_INLINE bool sw_block_list_follow(sw_block_list *list, const sw_wave_job *job)
{
    const float shortest = job->shortest;
    if (job->mix == list->mix && shortest == list->shortest) {
        return false;
    }
    uint32_t count = 0;
    uint32_t weighted = 0;
    for (uint32_t layer = 0; layer < job->mix->count; layer++) {
        const sw_sea *sea = job->mix->seas[layer];
        const float weight = job->mix->weights[layer];
        const sw_u8 *origin = sw_origin_phases(&list->cache, sea);
        for (uint32_t i = 0, kept = sw_blocks_kept(sea, shortest); i < kept; i++, count++) {
            const sw_wave_block *block = list->blocks[count] = &sea->blocks[i];
            list->origins[count] = origin[i];
            list->weights[count] = sw_block_weights(block, weight, shortest);
            list->sea_depths[count] = sea->depth;
            weighted |= (uint32_t)(weight != 1.0f || !sw_block_is_whole(block, shortest)) << count;
        }
    }
    list->count = count;
    list->weighted = weighted;
    list->mix = job->mix;
    list->shortest = shortest;
    return true;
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

#endif

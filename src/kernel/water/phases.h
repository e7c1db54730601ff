/* What the wave loops share: each wave's phase at a spot, and its weight. */
#ifndef SW_KERNEL_WATER_PHASES_H
#define SW_KERNEL_WATER_PHASES_H

#include "kernel/water/wave_terms.h"

#define SW_CACHED_SEAS 4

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

SW_INLINE sw_waves sw_waves_of(const sw_wave_block *block)
{
    return (sw_waves){block, 0};
}

/* The phases of a table's block at a spot, from -0.5 to 0.5 turns. */
SW_INLINE sw_f8 sw_turns_at(const sw_block_table *table, uint32_t i, const sw_spot *spot)
{
    const sw_wave_block *block = table->blocks[i];
    const sw_u8 none = {0};
    const sw_f8 cell =
        sw_cell_turns(sw_u8_repeat(table->origins[i]), sw_u8_repeat(block->per_cell_x),
                      sw_u8_repeat(block->per_cell_z), none + (uint32_t)spot->cell[0],
                      none + (uint32_t)spot->cell[1]);
    return sw_f8_wrap(cell + sw_turns_along(sw_waves_of(block), sw_f8_splat(spot->offset[0]),
                                            sw_f8_splat(spot->offset[1])));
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
    const sw_f8 over = sw_f8_load(block->length) * (1.0f / shortest) - 1.0f;
    const sw_f8 t = sw_f8_min(sw_f8_max(over, sw_f8_splat(0.0f)), sw_f8_splat(1.0f));
    return weight * (t * t * (3.0f - 2.0f * t));
}

/* One job's table, which the next is likely to share. */
typedef struct sw_block_list {
    sw_block_table table;
    const sw_mix *mix;
    float shortest;
    sw_phase_cache cache;
} sw_block_list;

SW_INLINE void sw_block_list_start(sw_block_list *list, sw_time time)
{
    static const sw_mix no_waves = {0};
    list->mix = &no_waves;
    list->shortest = 0.0f;
    list->table.count = list->table.weighted = 0;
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
    sw_block_table *table = &list->table;
    uint32_t count = 0;
    uint32_t weighted = 0;
    for (uint32_t layer = 0; layer < job->mix->count; layer++) {
        const sw_sea *sea = job->mix->seas[layer];
        const float weight = job->mix->weights[layer];
        const sw_u8 *origin = sw_origin_phases(&list->cache, sea);
        for (uint32_t i = 0, kept = sw_blocks_kept(sea, shortest); i < kept; i++, count++) {
            const sw_wave_block *block = table->blocks[count] = &sea->blocks[i];
            memcpy(table->origins[count], &origin[i], sizeof origin[i]);
            sw_f8_store(sw_block_weights(block, weight, shortest), table->weights[count]);
            table->sea_depths[count] = sea->depth;
            weighted |= (uint32_t)(weight != 1.0f || !sw_block_is_whole(block, shortest)) << count;
        }
    }
    table->count = count;
    table->weighted = weighted;
    list->mix = job->mix;
    list->shortest = shortest;
    return true;
}

/* A table's blocks as the sums read them. */
typedef struct sw_weighed {
    const sw_wave_block *shapes[SW_MAX_JOB_BLOCKS];
    uint32_t copy_count;
    /* Of blocks whose weights are not 1; only what the sums read. */
    sw_wave_block copies[SW_MAX_JOB_BLOCKS];
} sw_weighed;

/* Its copies must have room for the table's blocks. */
static inline void sw_weigh(sw_weighed *made, const sw_block_table *table)
{
    for (uint32_t i = 0; i < table->count; i++) {
        const sw_wave_block *block = made->shapes[i] = table->blocks[i];
        if (!(table->weighted >> i & 1)) {
            continue;
        }
        const sw_f8 weights = sw_f8_load(table->weights[i]);
        sw_wave_block *copy = &made->copies[made->copy_count++];
        sw_f8_store(sw_f8_load(block->turns_x), copy->turns_x);
        sw_f8_store(sw_f8_load(block->turns_z), copy->turns_z);
        sw_f8_store(sw_f8_load(block->amplitude) * weights, copy->amplitude);
        sw_f8_store(sw_f8_load(block->shift_x) * weights, copy->shift_x);
        sw_f8_store(sw_f8_load(block->shift_z) * weights, copy->shift_z);
        sw_f8_store(sw_f8_load(block->slope_x) * weights, copy->slope_x);
        sw_f8_store(sw_f8_load(block->slope_z) * weights, copy->slope_z);
        sw_f8_store(sw_f8_load(block->squeeze_xx) * weights, copy->squeeze_xx);
        sw_f8_store(sw_f8_load(block->squeeze_xz) * weights, copy->squeeze_xz);
        sw_f8_store(sw_f8_load(block->squeeze_zz) * weights, copy->squeeze_zz);
        made->shapes[i] = copy;
    }
}

#endif

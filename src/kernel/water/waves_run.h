/* Runs: jobs that take the same waves, worked on with a job in each lane. That needs no sums across
 * lanes and fills the widest vectors, and gives the bits that each job would get alone. */
#ifndef SW_KERNEL_WATER_WAVES_RUN_H
#define SW_KERNEL_WATER_WAVES_RUN_H

#include "kernel/water/wave_terms.h"

/* Of up to SW_RUN_LANES jobs. `shapes` are the table's blocks with their weights applied. Gives a
 * bit for each job that it left, as a few that need more steps are quicker done alone. */
uint32_t SW_SIMD(sw_waves_invert_run)(const sw_block_table *table,
                                      const sw_wave_block *const *shapes, sw_wave_job *jobs,
                                      size_t count);

void SW_SIMD(sw_waves_move_run)(const sw_block_table *table, const sw_wave_job *const *jobs,
                                const float *depths, size_t count, sw_wave_motion *motions);

/* Of as many whole runs as the columns make, which must be one or more. For each, `left` gets a bit
 * for each column that it left. */
void SW_SIMD(sw_waves_heights_runs)(const sw_block_table *table, const sw_wave_block *const *shapes,
                                    const sw_wave_columns *columns, double *heights,
                                    uint16_t *left);

/* Of up to SW_RUN_LANES columns from `first` on. */
void SW_SIMD(sw_waves_sample_run)(const sw_block_table *table, const sw_wave_block *const *shapes,
                                  const sw_wave_columns *columns, size_t first, const double *ys,
                                  float *lifts, sw_wave_motion *motions);

static inline bool sw_wave_jobs_are_alike(const sw_wave_job *a, const sw_wave_job *b)
{
    return a->mix == b->mix && a->shortest == b->shortest;
}

#endif

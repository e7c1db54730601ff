/* A short cut past the sampler for the commonest column: where the one ocean is alone, deep and
 * free of storms. Which way a column goes changes no bit of its answer. */
#ifndef SW_KERNEL_WATER_OPEN_SEA_H
#define SW_KERNEL_WATER_OPEN_SEA_H

#include "kernel/water/sampler.h"

typedef struct sw_open_sea {
    const sw_water *water;
    sw_time time;
    const sw_basin *ocean; /* NULL if there is no open sea, or it has no waves */
    const sw_basin_state *state;
    double level;
    double deep; /* ground below this does not fade its waves */
    uint32_t disc_count;
    sw_disc discs[SW_MAX_STORMS_AT_ONCE];
    sw_basin_state changed; /* what `state` points to, if the ocean has a history */
} sw_open_sea;

/* A bit for each of up to SW_SAMPLER_COLUMNS columns. */
typedef uint32_t sw_column_mask;

static inline sw_column_mask sw_column_mask_all(size_t count)
{
    return (sw_column_mask)((1ULL << count) - 1);
}

static inline size_t sw_column_mask_first(sw_column_mask chosen)
{
    return (size_t)__builtin_ctz(chosen);
}

void sw_open_sea_find(const sw_water *water, sw_time time, sw_open_sea *open);

/* Finds the columns that are in the open sea, and has the processor fetch what the sampler will
 * read for the others, and with `beds` the ground under them all. Column i has its x at x[i *
 * stride], and its z likewise. */
sw_column_mask sw_open_sea_filter(const sw_open_sea *open, const double *x, const double *z,
                                  size_t stride, size_t count, bool beds);

/* Of up to SW_MAX_WAVE_COLUMNS columns that are all in the open sea. */
void sw_open_sea_all_heights(const sw_open_sea *open, const double *xz, size_t count,
                             double *heights);

void sw_open_sea_heights(const sw_open_sea *open, const double *xz, sw_column_mask chosen,
                         double *heights);

/* Gives those that it answered: the rest are under the bed or ask for another water. */
sw_column_mask sw_open_sea_probe(const sw_open_sea *open, const sw_probe *probes,
                                 sw_column_mask chosen, sw_probe_answer *answers, double *heights);

#endif

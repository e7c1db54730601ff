/* Starting, stepping and timing simulations. A failure ends the run. */
#ifndef SW_BENCH_TICKS_H
#define SW_BENCH_TICKS_H

#include <seaway/sim.h>

sw_sim *bench_sim(sw_world *world, uint32_t threads);

void bench_run_ticks(sw_sim *sim, int ticks);

/* Sorts the values. */
double bench_median(double *values, size_t count);

/* Runs that many ticks, and gives the processor seconds of the median one. */
double bench_median_tick(sw_sim *sim, int ticks);

#endif

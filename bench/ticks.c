#include "bench/ticks.h"

#include <stdlib.h>

#include "bench/bench.h"

sw_sim *bench_sim(sw_world *world, uint32_t threads)
{
    sw_sim_def def = sw_sim_def_default();
    def.threads = threads;
    sw_sim *sim = NULL;
    sw_error error;
    bench_require(sw_sim_create(world, &def, &sim, &error), &error);
    return sim;
}

void bench_run_ticks(sw_sim *sim, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        sw_error error;
        bench_require(sw_sim_step(sim, &error), &error);
    }
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

double bench_median_tick(sw_sim *sim, int ticks)
{
    double *seconds = calloc((size_t)ticks, sizeof *seconds);
    if (!seconds) {
        abort();
    }
    for (int i = 0; i < ticks; i++) {
        const double began = bench_cpu_seconds();
        bench_run_ticks(sim, 1);
        seconds[i] = bench_cpu_seconds() - began;
    }
    const double median = bench_median(seconds, (size_t)ticks);
    free(seconds);
    return median;
}

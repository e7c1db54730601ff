/* How the tick scales with threads and bodies, and what it costs beside the forces. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/bench.h"
#include "bench/ticks.h"
#include "sim/access.h"

#define SEA                                                                                        \
    "seas: {swell: {spectrum: jonswap, height: 2, period: 8, direction: 30, spread: 25, seed: "    \
    "7}}\n"                                                                                        \
    "water: [{name: ocean, kind: ocean, sea: swell}]\n"                                            \
    "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5},"                                  \
    " raft: {shapes: [{box: [4, 0.6, 4]}], density: 0.3}}\n"
#define FIELD "- {model: %s, at: [%g, %g, %g], grid: {count: [%d, 1, %d], step: [%g, 1, %g]}}\n"

/* Crates adrift, once the history has filled. */
static sw_sim *free_crates(int columns, int rows, uint32_t threads)
{
    sw_sim *sim = bench_sim(
        bench_world(SEA "bodies:\n" FIELD, "crate", 0.0, 0.0, 0.0, columns, rows, 8.0, 8.0),
        threads);
    bench_run_ticks(sim, 70);
    return sim;
}

/* The seconds of one tick, from the best of several runs of five. */
static double best_tick(sw_sim *sim, int repeats, double (*clock)(void))
{
    double best = INFINITY;
    for (int repeat = 0; repeat < repeats; repeat++) {
        const double began = clock();
        bench_run_ticks(sim, 5);
        best = fmin(best, (clock() - began) / 5.0);
    }
    return best;
}

/* The same, and destroys the simulation. */
static double time_tick(sw_sim *sim, double (*clock)(void))
{
    const double best = best_tick(sim, 12, clock);
    sw_sim_destroy(sim);
    return best;
}

/* The two take turns for some seconds, because a virtual machine's cores are not always its own. */
BENCH(sim_threads)
{
    sw_sim *alone = free_crates(200, 100, 1);
    sw_sim *shared = free_crates(200, 100, 2);
    double one = INFINITY;
    double two = INFINITY;
    for (int turn = 0; turn < 12; turn++) {
        one = fmin(one, best_tick(alone, 5, bench_wall_seconds));
        two = fmin(two, best_tick(shared, 5, bench_wall_seconds));
    }
    sw_sim_destroy(alone);
    sw_sim_destroy(shared);
    bench_report((bench_row){"tick of 20,000 bodies on two threads", two * 1.0e3, "ms",
                             "one thread", one * 1.0e3, .at_least = 1.7});
}

BENCH(sim_scaling)
{
    const double few = time_tick(free_crates(100, 100, 1), bench_cpu_seconds);
    const double many = time_tick(free_crates(400, 250, 1), bench_cpu_seconds);
    bench_report((bench_row){"tick of 100,000 bodies over that of 10,000", many / few, "times",
                             .at_most = 11.0});
}

BENCH(sim_bookkeeping)
{
    sw_sim *sim = free_crates(100, 100, 1);
    double ticks[121];
    for (size_t i = 0; i < 121; i++) {
        bench_run_ticks(sim, 1);
        const sw_sim_stats stats = sw_sim_statistics(sim);
        ticks[i] = 0.0;
        for (int phase = 0; phase < SW_PHASE_COUNT; phase++) {
            ticks[i] += phase != SW_PHASE_FORCES ? (double)stats.phase_ns[phase] : 0.0;
        }
    }
    bench_report((bench_row){"broad phase, islands, events, history and hash of 10,000 crates",
                             bench_median(ticks, 121) / 10000.0, "ns a body", .at_most = 100.0});
    sw_sim_destroy(sim);
}

static double resident_megabytes(void)
{
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    const bool read = file && fgets(text, sizeof text, file);
    if (file) {
        fclose(file);
    }
    char *resident = text;
    strtoul(text, &resident, 10);
    return read ? strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE) / 1.0e6 : NAN;
}

/* 99,000 bodies adrift over 100 km by 100 km, and 500 crates on 500 rafts among them. */
BENCH(sim_memory)
{
    sw_sim *sim =
        bench_sim(bench_world(SEA "bodies:\n" FIELD FIELD FIELD, "crate", -5.0e4, 0.0, -5.0e4, 330,
                              300, 303.0, 333.0, "raft", -49900.0, 1.5, -49900.0, 25, 20, 3939.0,
                              4995.0, "crate", -49900.0, 2.3, -49900.0, 25, 20, 3939.0, 4995.0),
                  2);
    bench_run_ticks(sim, 100);
    bench_report((bench_row){"100,000 bodies over 100 x 100 km, 1% in contact",
                             resident_megabytes(), "MB resident", .at_most = 300.0});
    bench_report((bench_row){.work = "  of them in the solver",
                             .value = sw_sim_statistics(sim).bodies_in_solver,
                             .unit = "bodies"});
    sw_sim_destroy(sim);
}

/* Bodies jammed in a pen in waves: beside Jolt, from tick to tick, and ten times as many. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/jolt/run.h"
#include "bench/ticks.h"
#include "kernel/error.h"

#define LEAST_TOUCHING 0.5 /* the share of bodies below which it is no jam */

enum { SETTLING_TICKS = FLEET_TICK_RATE, WATCHED_TICKS = 10 * FLEET_TICK_RATE, RERUNS = 3 };

static const fleet crates = {
    .shape.size = {1, 1, 1}, .columns = 40, .rows = 25, .gap = 0.01F, .penned = true};

/* A launch with a raked stem, flared sides and a shallow V bottom. */
static const float launch[][3] = {
    {3.0F, 0.6F, 0.0F},   {2.2F, -0.5F, 0.0F},   {0.5F, -0.6F, 0.0F},  {-2.9F, -0.6F, 0.0F},
    {2.0F, 0.6F, 0.8F},   {2.0F, 0.6F, -0.8F},   {0.5F, 0.6F, 1.2F},   {0.5F, 0.6F, -1.2F},
    {-3.0F, 0.6F, 1.1F},  {-3.0F, 0.6F, -1.1F},  {1.7F, -0.3F, 0.65F}, {1.7F, -0.3F, -0.65F},
    {0.4F, -0.4F, 1.05F}, {0.4F, -0.4F, -1.05F}, {-2.9F, -0.4F, 1.0F}, {-2.9F, -0.4F, -1.0F},
};

static const fleet boats = {.shape = {{6.0F, 1.2F, 2.4F}, launch, SW_COUNT(launch)},
                            .columns = 10,
                            .rows = 20,
                            .gap = 0.01F,
                            .penned = true};

static void report_touching(const char *engine, double share)
{
    char work[64];
    snprintf(work, sizeof work, "  of which touch, in %s", engine);
    bench_report((bench_row){work, 100.0 * share, "%", .at_least = 100.0 * LEAST_TOUCHING});
}

/* The bodies lie in rows at first, and the waves then shuffle them, so both are timed. */
static void race_jolt(const char *work, const fleet *bodies, double at_least)
{
    sw_sim *sim = fleet_sim(bodies, "");
    jolt_run *jolt = jolt_start(bodies, sw_sim_world(sim), false);
    runner runners[] = {seaway_runner(sim), jolt_runner(jolt)};
    const size_t count = fleet_count(bodies);
    race(runners, SW_COUNT(runners), (race_def){count, SETTLING_TICKS, 10});
    race_report(work, &runners[0], JOLT_SCALAR, &runners[1], at_least);
    race(runners, SW_COUNT(runners), (race_def){count, 0, WATCHED_TICKS / RACE_TURNS});
    race_report("  over the next 10 s", &runners[0], JOLT_SCALAR, &runners[1], at_least);

    double ours = 0.0, theirs = 0.0;
    for (int tick = 0; tick < FLEET_TICK_RATE; tick++) {
        bench_run_ticks(sim, 1);
        ours += fleet_touching(sim) / FLEET_TICK_RATE;
        theirs += jolt_touching(jolt) / FLEET_TICK_RATE;
    }
    report_touching("Seaway", ours);
    report_touching("Jolt", theirs);
    fleet_require_afloat("Seaway", fleet_freeboard(sim));
    jolt_finish(jolt);
    sw_sim_destroy(sim);
}

static double greatest(const double *values, size_t count)
{
    double most = 0.0;
    for (size_t i = 0; i < count; i++) {
        most = fmax(most, values[i]);
    }
    return most;
}

/* A tick does the same work in every run, so its least time is free of the machine's hiccups. */
static void report_longest_tick(const fleet *bodies)
{
    double seconds[SETTLING_TICKS + WATCHED_TICKS];
    for (int run = 0; run < RERUNS; run++) {
        sw_sim *sim = fleet_sim(bodies, "");
        for (size_t tick = 0; tick < SW_COUNT(seconds); tick++) {
            const double began = bench_cpu_seconds();
            bench_run_ticks(sim, 1);
            const double took = bench_cpu_seconds() - began;
            seconds[tick] = run == 0 ? took : fmin(seconds[tick], took);
        }
        sw_sim_destroy(sim);
    }
    double *watched = seconds + SETTLING_TICKS;
    const double median = bench_median(watched, WATCHED_TICKS);
    bench_report((bench_row){"  longest tick in 10 s, over the median",
                             greatest(watched, WATCHED_TICKS) / median, "times", .at_most = 2.0});
    bench_report((bench_row){.work = "  longest in the second before, from a cold start",
                             .value = greatest(seconds, SETTLING_TICKS) / median,
                             .unit = "times"});
}

BENCH(jam_crates)
{
    race_jolt("tick of 1,000 crates jammed in a pen", &crates, 1.5);
    report_longest_tick(&crates);
}

BENCH(jam_boats)
{
    race_jolt("tick of 200 convex boats jammed in a pen", &boats, 1.2);
    report_longest_tick(&boats);
}

BENCH(jam_scaling)
{
    fleet many = crates;
    many.columns = many.rows = 100;
    runner runners[] = {seaway_runner(fleet_sim(&crates, "")), seaway_runner(fleet_sim(&many, ""))};
    race(runners, SW_COUNT(runners), (race_def){1, SETTLING_TICKS, 10});
    bench_report((bench_row){"tick of 10,000 jammed crates over that of 1,000",
                             runners[1].microseconds / runners[0].microseconds, "times",
                             .at_most = 12.0});
    for (size_t i = 0; i < SW_COUNT(runners); i++) {
        fleet_require_afloat("Seaway", fleet_freeboard(runners[i].user));
        sw_sim_destroy(runners[i].user);
    }
}

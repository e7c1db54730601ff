/* What contacts and joints cost outside a jam: islands, sleep, a stack, a chain and a heap. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "bench/bench.h"
#include "bench/race.h"
#include "bench/ticks.h"
#include "kernel/error.h"

#define QUAY_AND_CRATE                                                                             \
    "models: {quay: {shapes: [{box: [500, 1, 500]}]}, crate: {shapes: [{box: 1}], mass: 100}}\n"

static sw_sim *laden_rafts(int rows)
{
    return bench_sim(
        bench_world("seas: {swell: {height: 0.5, period: 8}}\n"
                    "water: [{name: ocean, kind: ocean}]\n"
                    "weather: [{water: ocean, sea: swell, over: 2}]\n"
                    "models: {raft: {shapes: [{box: [4, 0.6, 4]}], density: 0.3},"
                    " crate: {shapes: [{box: 1}], density: 0.5}}\n"
                    "bodies:\n"
                    "- {model: raft, grid: {count: [25, 1, %d], step: 20}}\n"
                    "- {model: crate, at: [0, 0.8, 0], grid: {count: [25, 1, %d], step: 20}}",
                    rows, rows),
        1);
}

BENCH(contacts_scaling)
{
    runner runners[] = {seaway_runner(laden_rafts(20)), seaway_runner(laden_rafts(200))};
    race(runners, SW_COUNT(runners), (race_def){1, 120, 10});
    bench_report((bench_row){.work = "tick of 500 rafts with a crate on each",
                             .value = runners[0].microseconds / 1000.0,
                             .unit = "us a body"});
    bench_report((bench_row){"tick of 5,000 such rafts over that of 500",
                             runners[1].microseconds / runners[0].microseconds, "times",
                             .at_most = 12.0});
    sw_sim_destroy(runners[0].user);
    sw_sim_destroy(runners[1].user);
}

static double share_at_rest(const sw_sim *sim)
{
    double still = 0.0, count = 0.0;
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        const float *v = body.state.velocity;
        if (body.state.motion == SW_MOTION_DYNAMIC) {
            still += v[0] == 0.0F && v[1] == 0.0F && v[2] == 0.0F;
            count++;
        }
    }
    return still / count;
}

BENCH(contacts_sleep)
{
    sw_sim *sim = bench_sim(bench_world(QUAY_AND_CRATE
                                        "bodies: [{model: quay, motion: static, at: [0, -0.5, 0]},"
                                        " {model: crate, at: [0, 0.5, 0],"
                                        " grid: {count: [50, 2, 50], step: [3, 1, 3]}}]"),
                            1);
    bench_run_ticks(sim, 180);
    bench_report((bench_row){.work = "tick of 5,000 crates asleep on a quay",
                             .value = bench_median_tick(sim, 61) * 1.0e9 / 5000.0,
                             .unit = "ns a body"});
    bench_report((bench_row){"  of which lie exactly still", 100.0 * share_at_rest(sim), "%",
                             .at_least = 100.0});
    sw_sim_destroy(sim);
}

/* The quay creeps along, so that the stack cannot sleep. */
BENCH(contacts_stack)
{
    sw_sim *sim = bench_sim(
        bench_world(QUAY_AND_CRATE "bodies: [{model: quay, motion: kinematic, at: [0, -0.5, 0],"
                                   " velocity: [0.5, 0, 0]}, {model: crate, at: [0, 0.5, 0],"
                                   " velocity: [0.5, 0, 0], grid: {count: [1, 20, 1], step: 1}}]"),
        1);
    bench_run_ticks(sim, 60);
    bench_report((bench_row){.work = "tick of a stack of 20 crates, awake",
                             .value = bench_median_tick(sim, 301) * 1.0e6,
                             .unit = "us"});
    sw_sim_destroy(sim);
}

/* It starts level and swings, with an end 100 times heavier than a link. */
static void report_chain(const char *work, bool ropes)
{
    enum { LINKS = 30 };
    char *text = NULL;
    size_t size = 0;
    FILE *yaml = open_memstream(&text, &size);
    for (int i = 1; i <= LINKS + 1; i++) {
        const double upper = 0.5 * (i - 1);
        fprintf(yaml, "- {kind: %s, between: [l-%d", ropes ? "rope" : "ball", i);
        if (i > 1) {
            fprintf(yaml, ", l-%d", i - 1);
        }
        if (ropes) {
            fprintf(yaml, "], at: [%g, 0, 0], to: [%g, 0, 0]}\n", upper + 0.1, upper);
        } else {
            fprintf(yaml, "], at: [%g, 0, 0]}\n", upper);
        }
    }
    fclose(yaml);
    sw_sim *sim =
        bench_sim(bench_world("models: {link: {shapes: [{box: [0.4, 0.1, 0.1]}], mass: 2},"
                              " end: {shapes: [{box: 0.4}], mass: 200}}\n"
                              "bodies: [{name: l, model: link, at: [0.3, 0, 0],"
                              " grid: {count: [%d, 1, 1], step: 0.5}},"
                              " {name: l-%d, model: end, at: [%g, 0, 0]}]\njoints:\n%s",
                              LINKS, LINKS + 1, 0.3 + 0.5 * LINKS, text),
                  1);
    free(text);
    bench_report(
        (bench_row){.work = work, .value = bench_median_tick(sim, 601) * 1.0e6, .unit = "us"});
    sw_sim_destroy(sim);
}

BENCH(contacts_chain)
{
    report_chain("tick of a swinging chain of 30 links on ball joints", false);
    report_chain("the same on ropes", true);
}

/* The cap keeps a run that is far over its target from taking the machine's memory. */
BENCH(contacts_one_point)
{
    const rlim_t cap = (rlim_t)2 << 30;
    setrlimit(RLIMIT_DATA, &(struct rlimit){cap, cap});
    sw_sim *sim =
        bench_sim(bench_world("water: [{name: ocean, kind: ocean}]\n"
                              "models: {crate: {shapes: [{box: 1}]}}\n"
                              "bodies: [{model: crate, grid: {count: [3000, 1, 1], step: 0}}]"),
                  1);
    bench_run_ticks(sim, 60);
    sw_sim_destroy(sim);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    bench_report((bench_row){"3,000 crates at one point, for a second",
                             (double)usage.ru_maxrss * 1024.0 / 1.0e6, "MB at peak",
                             .at_most = 500.0});
    bench_report(
        (bench_row){"  their mean tick", bench_cpu_seconds() * 1.0e3 / 60.0, .unit = "ms"});
}

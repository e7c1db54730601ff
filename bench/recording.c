#include <malloc.h>
#include <math.h>
#include <seaway/record.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "bench/bench.h"
#include "replay/verify.h"
#include "sim/access.h"

enum { HOUR = 3600 };

typedef struct take {
    char folder[32], path[48];
    sw_sim *sim;
    sw_recorder *recorder;
} take;

static void start(take *run, sw_world *world)
{
    sw_error error = {.message = "cannot make a folder in /tmp"};
    *run = (take){.folder = "/tmp/seaway-bench-XXXXXX"};
    bench_require(mkdtemp(run->folder) ? SW_OK : SW_IO, &error);
    snprintf(run->path, sizeof run->path, "%s/run.swr", run->folder);
    bench_require(sw_sim_create(world, NULL, &run->sim, &error), &error);
    bench_require(sw_recorder_start(run->sim, run->path, NULL, &run->recorder, &error), &error);
}

static void stop(take *run)
{
    sw_error error;
    bench_require(sw_recorder_stop(run->recorder, &error), &error);
    sw_sim_destroy(run->sim);
}

static void clean_up(const take *run)
{
    unlink(run->path);
    rmdir(run->folder);
}

/* Nanoseconds of the last step that were the recorder's, and that were not. */
static void step(take *run, double *recording, double *rest)
{
    sw_error error;
    bench_require(sw_sim_step(run->sim, &error), &error);
    const sw_sim_stats stats = sw_sim_statistics(run->sim);
    for (sw_phase phase = 0; phase < SW_PHASE_COUNT; phase++) {
        *(phase == SW_PHASE_JOURNAL ? recording : rest) += (double)stats.phase_ns[phase];
    }
}

static double heap_megabytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

/* The most heap in use during each half of a verification. */
static void note_heap(void *user, uint64_t done, uint64_t total)
{
    if (done % 1000 == 0) {
        double *peak = (double *)user + (done > total / 2);
        *peak = fmax(*peak, heap_megabytes());
    }
}

static void verify_hour(const take *run)
{
    sw_error error;
    sw_recording *recording;
    sw_verdict verdict;
    double heaps[2] = {0};
    const double began = bench_cpu_seconds();
    bench_require(sw_recording_open(run->path, &recording, &error), &error);
    const sw_recording_info *info = sw_recording_describe(recording);
    const sw_verify_def def = {.to = info->last_tick, .progress = note_heap, .user = heaps};
    bench_require(sw_verify(recording, &def, &verdict, &error), &error);
    const double speed = HOUR / (bench_cpu_seconds() - began);
    bench_report((bench_row){"an hour of the demo, recorded", (double)info->size / 1e6, "MB",
                             .at_most = 30});
    bench_report((bench_row){"verifying it", speed, "x real", .at_least = 20});
    bench_report((bench_row){"heap while verifying the first half hour", heaps[0], .unit = "MB"});
    bench_report(
        (bench_row){"heap while verifying the second", heaps[1], "MB", .at_most = 1.1 * heaps[0]});
    sw_recording_close(recording);
}

/* Seconds to open the file and reach the tick before a checkpoint, the slowest kind. */
static double slowest_seek(const take *run, bool stored)
{
    sw_replay_def def = sw_replay_def_default();
    def.stored = stored;
    double slowest = 0;
    for (uint64_t sixth = 1; sixth <= 6; sixth++) {
        sw_error error;
        sw_replay *replay;
        const sw_sim *sim;
        const double began = bench_cpu_seconds();
        bench_require(sw_replay_open(run->path, &def, &replay, &error), &error);
        const uint64_t tick = sw_replay_last_tick(replay) * sixth / 6 - 1;
        bench_require(sw_replay_seek(replay, tick, &sim, &error), &error);
        slowest = fmax(slowest, bench_cpu_seconds() - began);
        sw_replay_close(replay);
    }
    return slowest;
}

/* A live recorder ends a chunk four times a second, and each adds to the file's size. */
static void end_chunk(const take *run)
{
    sw_error error;
    sw_recorder_flush(run->recorder);
    for (sw_recorder_health health = {0}; health.durable_tick < sw_sim_tick(run->sim);) {
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        bench_require(sw_recorder_check(run->recorder, &health, &error), &error);
    }
}

BENCH(recording_hour)
{
    take run;
    start(&run, bench_example("examples/demo.yaml"));
    const uint64_t rate = sw_world_tick_rate(sw_sim_world(run.sim));
    double recording = 0, rest = 0;
    for (uint64_t tick = 1; tick <= HOUR * rate; tick++) {
        step(&run, &recording, &rest);
        if (tick % (rate / 4) == 0) {
            end_chunk(&run);
        }
    }
    stop(&run);
    bench_report((bench_row){"what recording adds to the demo's tick", 100 * recording / rest, "%",
                             .at_most = 3});
    bench_report((bench_row){"opening it and reaching any tick of its track",
                             slowest_seek(&run, true), "s", .at_most = 0.2});
    bench_report(
        (bench_row){"the same exactly, by simulating", slowest_seek(&run, false), .unit = "s"});
    verify_hour(&run);
    clean_up(&run);
}

BENCH(recording_crates)
{
    take run;
    start(&run, bench_world("seas: {swell: {height: 2, period: 8}}\n"
                            "water: [{name: ocean, kind: ocean, sea: swell}]\n"
                            "models: {crate: {shapes: [{box: 1}], density: 0.5}}\n"
                            "bodies: [{model: crate, grid: {count: [100, 1, 100], step: 20}}]\n"));
    /* They start at y = 0, above or under the swell, and take a few seconds to fall in with it. */
    double recording[2] = {0}, rest[2] = {0};
    for (int tick = 1; tick <= 900; tick++) {
        step(&run, &recording[tick > 300], &rest[tick > 300]);
    }
    stop(&run);
    clean_up(&run);
    bench_report((bench_row){"what recording adds to the tick of 10,000 floating crates",
                             100 * recording[1] / rest[1], "%", .at_most = 3});
    bench_report((bench_row){"the same in the first 5 s, while all of them splash",
                             100 * recording[0] / rest[0], .unit = "%"});
}

BENCH(recording_checkpoint)
{
    take run;
    start(&run, bench_world("tick_rate: 20\n"
                            "seas: {swell: {height: 2, period: 8}}\n"
                            "water: [{name: ocean, kind: ocean, sea: swell}]\n"
                            "models: {buoy: {shapes: [{sphere: 0.4}], density: 0.5, column: {}}}\n"
                            "bodies: [{model: buoy, grid: {count: [400, 1, 250], step: 20}}]\n"));
    enum { TICKS = 200 };
    double before = 0, last = 0, rest = 0;
    for (int tick = 1; tick <= TICKS; tick++) {
        step(&run, tick < TICKS ? &before : &last, &rest);
    }
    stop(&run);
    clean_up(&run);
    bench_report((bench_row){"a tick of 100,000 bodies", rest / TICKS / 1e6, .unit = "ms"});
    bench_report(
        (bench_row){"a checkpoint of them, on the tick's thread", last / 1e6, .unit = "ms"});
    bench_report((bench_row){"what recording adds to their tick", 100 * (before + last) / rest, "%",
                             .at_most = 3});
}

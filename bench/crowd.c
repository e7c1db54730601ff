/* The real daemon under `seaway load`, on loopback sockets. */
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/bench.h"
#include "kernel/dmath.h"

#define SECONDS "15"

static const char sea[] = "seaway: 1\n"
                          "seas: {swell: {spectrum: jonswap, height: 2, period: 8, seed: 7}}\n"
                          "water: [{name: ocean, kind: ocean, sea: swell}]\n"
                          "models:\n"
                          "  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}\n";

static const char drift[] =
    "bodies: [{model: crate, at: [-500, 0.5, -250], grid: {count: [100, 1, 50], step: 10}}]\n";

static const char fleet[] =
    "  ship:\n"
    "    shapes: [{mesh: hull.obj}]\n"
    "    density: 0.4\n"
    "    propellers: [{at: [-14, -1, 0], thrust: 60000, steer: 30}]\n"
    "bodies:\n"
    "  - {model: ship, at: [-350, 0, 60], controls: {throttle: 0.5}, grid: {count: [8, 1, 4], "
    "step: 100}}\n"
    "  - {model: crate, at: [-240, 0.5, -400], grid: {count: [25, 1, 20], step: 20}}\n";

static void require(bool condition, const char *what)
{
    if (!condition) {
        sw_error error = {SW_IO, ""};
        snprintf(error.message, sizeof error.message, "cannot %s", what);
        bench_require(SW_IO, &error);
        abort();
    }
}

typedef struct scratch {
    char folder[32], world[64], hull[64], recording[64];
} scratch;

/* An ellipsoid 30 m long, of 512 triangles. */
static void write_hull(FILE *file)
{
    enum { RINGS = 16, SIDES = 16, POLE = RINGS * SIDES + 1 };
    for (int i = 0; i < RINGS * SIDES; i++) {
        const int ring = i / SIDES;
        const double along = 0.5 * (ring + 1) / (RINGS + 1);
        const double girth = sw_sin_turns(along);
        fprintf(file, "v %.6f %.6f %.6f\n", 15.0 * sw_cos_turns(along),
                2.5 * girth * sw_cos_turns((double)i / SIDES),
                4.0 * girth * sw_sin_turns((double)i / SIDES));
    }
    fputs("v 15 0 0\nv -15 0 0\n", file);
    for (int side = 0; side < SIDES; side++) {
        const int a = side + 1;
        const int b = (side + 1) % SIDES + 1;
        fprintf(file, "f %d %d %d\n", POLE, a, b);
        for (int at = 0; at < (RINGS - 1) * SIDES; at += SIDES) {
            fprintf(file, "f %d %d %d %d\n", at + a, at + SIDES + a, at + SIDES + b, at + b);
        }
        fprintf(file, "f %d %d %d\n", POLE + 1, (RINGS - 1) * SIDES + b, (RINGS - 1) * SIDES + a);
    }
}

static scratch write_world(const char *rest)
{
    scratch files = {.folder = "/tmp/seaway-bench-XXXXXX"};
    require(mkdtemp(files.folder) != NULL, "make a folder");
    snprintf(files.world, sizeof files.world, "%s/world.yaml", files.folder);
    snprintf(files.hull, sizeof files.hull, "%s/hull.obj", files.folder);
    snprintf(files.recording, sizeof files.recording, "%s/recording", files.folder);
    FILE *world = fopen(files.world, "w");
    FILE *hull = fopen(files.hull, "w");
    require(world && hull, "write a world");
    fprintf(world, "%s%s", sea, rest);
    write_hull(hull);
    fclose(world);
    fclose(hull);
    return files;
}

typedef struct child {
    pid_t id;
    FILE *output;
} child;

/* Starts a program of the build, whose name is the first argument. */
static child start(const char *const *arguments)
{
    const char *build = getenv("SEAWAY_BUILD");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", build ? build : "build", arguments[0]);
    int ends[2];
    require(pipe(ends) == 0, "make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    child started;
    require(posix_spawn(&started.id, path, &actions, NULL, (char *const *)arguments, environ) == 0,
            "start a program of the build");
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    started.output = fdopen(ends[0], "r");
    return started;
}

static void finish(child program)
{
    waitpid(program.id, NULL, 0);
    fclose(program.output);
}

/* Gives the report of `seaway load`. The daemon ends by itself even if this program does not. */
static json_t *serve_and_load(const char *rest, const char *clients, const char *radius,
                              const char *threads)
{
    const scratch files = write_world(rest);
    const child daemon = start((const char *[]){"seawayd", files.world, "--listen", "127.0.0.1:0",
                                                "--ticks", "7200", "--threads", threads, "--record",
                                                files.recording, "--log-level", "error", NULL});
    char address[64];
    require(fscanf(daemon.output, "listening on %63s", address) == 1, "start the daemon");
    const child load =
        start((const char *[]){"seaway", "load", "--server", address, "--clients", clients,
                               "--radius", radius, "--seconds", SECONDS, "--json", NULL});
    json_t *report = json_loadf(load.output, 0, NULL);
    finish(load);
    kill(daemon.id, SIGTERM);
    finish(daemon);
    remove(files.world);
    remove(files.hull);
    remove(files.recording);
    remove(files.folder);
    require(report != NULL, "load the daemon");
    return report;
}

static void report_field(const json_t *report, const char *key, bench_row row)
{
    row.value = json_number_value(json_object_get(report, key));
    bench_report(row);
}

BENCH(crowd_of_256)
{
    /* Within 160 m of a corner of the grid there are more than 200 bodies. */
    json_t *report = serve_and_load(drift, "256", "160", "1");
    report_field(report, "ticks_per_second",
                 (bench_row){"256 clients and 5,000 bodies", .unit = "Hz", .at_least = 59.9});
    report_field(report, "tick_p50_ms", (bench_row){"  tick, p50", .unit = "ms"});
    report_field(report, "tick_p99_ms",
                 (bench_row){"  tick, p99", .unit = "ms", .at_most = 1e3 / 60});
    report_field(report, "fewest_in_view",
                 (bench_row){"  fewest in view", .unit = "bodies", .at_least = 200});
    report_field(report, "controls_per_second",
                 (bench_row){"  controls from each", .unit = "Hz", .at_least = 29});
    report_field(report, "queries_per_second",
                 (bench_row){"  query round trips", .unit = "a second"});
    json_decref(report);
}

BENCH(crowd_of_64)
{
    json_t *report = serve_and_load(fleet, "64", "1000", "1");
    report_field(report, "tick_p99_ms",
                 (bench_row){"64 clients, 32 ships, 500 props, recording: tick, p99", .unit = "ms",
                             .at_most = 2.0});
    report_field(report, "tick_p50_ms", (bench_row){"  tick, p50", .unit = "ms"});
    json_decref(report);
}

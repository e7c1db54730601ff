/* The real daemon under `seaway load`, on loopback sockets. */
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <seaway/token.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench/bench.h"
#include "kernel/dmath.h"

#define SECONDS "15"
#define TICK_MS (1e3 / 60)

/* The daemon's processor time is read this often, and the readings of the last 10 s are kept: the
 * time that its own percentiles cover. */
enum { READING_MS = 100, READINGS = 101 };

#define HUGE_PAGES                                                                                 \
    "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432:glibc.malloc.mmap_threshold=33554432"

/* scripts/release-peer builds it. */
#define RELEASE_DAEMON "release-peer/build/seawayd"

static const char sea[] = "seaway: 1\n"
                          "seas: {swell: {spectrum: jonswap, height: 2, period: 8, seed: 7}}\n"
                          "water: [{name: ocean, kind: ocean, sea: swell}]\n"
                          "models:\n"
                          "  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}\n";

static const char drift[] =
    "bodies: [{model: crate, at: [-500, 0.5, -500], grid: {count: [100, 1, 100], step: 10}}]\n";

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
    char folder[32], world[64], hull[64], recording[64], key[64];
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
    snprintf(files.key, sizeof files.key, "%s/key", files.folder);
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

static void find_in_build(const char *name, char path[PATH_MAX])
{
    const char *build = getenv("SEAWAY_BUILD");
    snprintf(path, PATH_MAX, "%s/%s", build ? build : "build", name);
}

/* Starts a program of the build, whose name is the first argument. */
static child start(const char *const *arguments)
{
    char path[PATH_MAX];
    find_in_build(arguments[0], path);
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

/* Writes a key, and makes a token that admits any number of admins. */
static void make_key(const char *path, char token[SW_TOKEN_SIZE])
{
    const uint8_t key[SW_KEY_SIZE] = {1, 2, 3};
    FILE *file = fopen(path, "wb");
    require(file && fwrite(key, sizeof key, 1, file) == 1 && fclose(file) == 0, "write a key");
    sw_token_def def = sw_token_def_default();
    def.role = SW_ROLE_ADMIN;
    def.reusable = true;
    def.expires = (uint64_t)time(NULL) + 3600;
    sw_error error;
    bench_require(sw_token_make(key, &def, token, &error), &error);
}

/* Waits until the load has something to say. Gives the cores that the daemon has lately taken, with
 * all its threads, in its ticks and between them. */
static double watch_cores(child daemon, child load)
{
    clockid_t clock;
    require(clock_getcpuclockid(daemon.id, &clock) == 0, "find the daemon's clock");
    struct {
        double cpu, wall;
    } readings[READINGS];
    size_t count = 0;
    do {
        struct timespec cpu;
        require(clock_gettime(clock, &cpu) == 0, "read the daemon's clock");
        readings[count % READINGS].cpu = (double)cpu.tv_sec + 1e-9 * (double)cpu.tv_nsec;
        readings[count++ % READINGS].wall = bench_wall_seconds();
    } while (poll(&(struct pollfd){.fd = fileno(load.output), .events = POLLIN}, 1, READING_MS) ==
             0);
    const size_t first = count < READINGS ? 0 : count % READINGS, last = (count - 1) % READINGS;
    return (readings[last].cpu - readings[first].cpu) /
           (readings[last].wall - readings[first].wall);
}

typedef struct crowd_def {
    const char *daemon, *bodies;
    const char *clients, *decoders, *radius, *threads;
    bool as_a_game; /* its clients predict, and their traffic is sealed */
} crowd_def;

static double number_in(const json_t *report, const char *key)
{
    return json_number_value(json_object_get(report, key));
}

/* Gives the report of `seaway load`, with the daemon's "cpu_ms" for each tick. The daemon ends by
 * itself even if this program does not. */
static json_t *serve_and_load(crowd_def def)
{
    const scratch files = write_world(def.bodies);
    char token[SW_TOKEN_SIZE];
    make_key(files.key, token);
    const child daemon = start(
        (const char *[]){def.daemon, files.world, "--listen", "127.0.0.1:0", "--ticks", "7200",
                         "--threads", def.threads, "--record", files.recording, "--log-level",
                         "error", def.as_a_game ? "--key-file" : NULL, files.key, NULL});
    char address[64];
    require(fscanf(daemon.output, "listening on %63s", address) == 1, "start the daemon");
    const child load = start(
        (const char *[]){"seaway", "load", "--server", address, "--clients", def.clients,
                         "--decoders", def.decoders, "--radius", def.radius, "--seconds", SECONDS,
                         "--json", def.as_a_game ? "--predict" : NULL, "--token", token, NULL});
    const double cores = watch_cores(daemon, load);
    json_t *report = json_loadf(load.output, 0, NULL);
    finish(load);
    kill(daemon.id, SIGTERM);
    finish(daemon);
    remove(files.world);
    remove(files.hull);
    remove(files.recording);
    remove(files.key);
    remove(files.folder);
    require(report != NULL, "load the daemon");
    require(number_in(report, "mismatches") + number_in(report, "snapshots_malformed") == 0,
            "trust a run in which a client disagreed with the server");
    json_object_set_new(report, "cpu_ms",
                        json_real(1e3 * cores / number_in(report, "ticks_per_second")));
    return report;
}

/* `peer` may be NULL. */
static void report_field(const json_t *report, const json_t *peer, const char *key, bench_row row)
{
    row.value = number_in(report, key);
    row.peer = peer ? "release 1.0" : NULL;
    row.peer_value = peer ? number_in(peer, key) : 0.0;
    bench_report(row);
}

static void report_thousand(const char *work, const char *decoders, bool as_a_game)
{
    /* As docs/operations.md advises for a crowd. */
    setenv("GLIBC_TUNABLES", HUGE_PAGES, 1);
    /* Within 160 m of a corner of the grid there are more than 200 bodies, and elsewhere 800. */
    json_t *report =
        serve_and_load((crowd_def){"seawayd", drift, "1024", decoders, "160", "2", as_a_game});
    unsetenv("GLIBC_TUNABLES");
    const struct {
        const char *key;
        bench_row row;
    } rows[] = {
        {"ticks_per_second", {work, .unit = "Hz", .at_least = 59.9}},
        {"tick_p50_ms", {"  tick, p50", .unit = "ms"}},
        {"tick_p99_ms", {"  tick, p99", .unit = "ms", .at_most = TICK_MS}},
        {"cpu_ms", {"  the daemon's processor time for each tick", .unit = "ms"}},
        {"own_cores", {"  the load's", .unit = "cores"}},
        {"fewest_in_view", {"  fewest in view", .unit = "bodies", .at_least = 200}},
        {"controls_per_second", {"  controls from each", .unit = "Hz", .at_least = 29}},
        {"queries_per_second", {"  query round trips", .unit = "a second", .at_least = 10000}},
        {"kbit_down", {"  to each", .unit = "kbit/s"}},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        report_field(report, NULL, rows[i].key, rows[i].row);
    }
    json_decref(report);
}

BENCH(crowd_of_1024_plain)
{
    report_thousand("1,024 plain clients and 10,000 bodies", "16", false);
}

BENCH(crowd_of_1024_predicting)
{
    report_thousand("1,024 predicting, sealed clients and 10,000 bodies", "3", true);
}

/* Both daemons bear the same load, which is today's. */
BENCH(crowd_of_64)
{
    crowd_def def = {"seawayd", fleet, "64", "16", "1000", "1", false};
    json_t *report = serve_and_load(def);
    char path[PATH_MAX];
    find_in_build(RELEASE_DAEMON, path);
    def.daemon = RELEASE_DAEMON;
    json_t *peer = access(path, X_OK) == 0 ? serve_and_load(def) : NULL;
    if (!peer) {
        puts("Release 1.0 is left out, as scripts/release-peer has not built it");
    }
    report_field(report, peer, "tick_p99_ms",
                 (bench_row){"64 clients, 32 ships, 500 props, recording: tick, p99", .unit = "ms",
                             .at_least = peer ? 2.0 : 0.0});
    report_field(report, peer, "tick_p50_ms", (bench_row){"  tick, p50", .unit = "ms"});
    report_field(report, peer, "cpu_ms",
                 (bench_row){"  the daemon's processor time for each tick", .unit = "ms"});
    json_decref(report);
    json_decref(peer);
}

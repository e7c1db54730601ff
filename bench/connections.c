/* What clients can make the server's thread do, on the virtual network, sealed. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/bench.h"
#include "kernel/error.h"
#include "kernel/random.h"
#include "net/query_codec.h"
#include "tests/support/rig.h"

#define TICK_MS (1000.0 / 60)

static const char sea[] =
    "seas: {swell: {spectrum: jonswap, height: 2, period: 8, seed: 7}}\n"
    "water: [{name: ocean, kind: ocean, sea: swell}]\n"
    "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"
    "bodies: [{model: crate, at: [-200, 0, -125], grid: {count: [40, 1, 25], step: 10}}]\n";

static uint64_t cpu_ns(void)
{
    return (uint64_t)(bench_cpu_seconds() * 1e9);
}

static test_rig *start(const char *more, size_t clients, sw_follow follow)
{
    test_rig *rig =
        rig_create(bench_world("%s%s", sea, more), (rig_def){.sealed = true, .stopwatch = cpu_ns});
    sw_client_def def = sw_client_def_default();
    def.follow = follow;
    def.role = SW_ROLE_OBSERVER;
    for (size_t i = 0; i < clients; i++) {
        rig_add(rig, &def);
    }
    return rig;
}

/* The server's share of one tick, in milliseconds. */
static double timed_tick(test_rig *rig)
{
    network_advance((uint64_t)(TICK_MS * 1e6));
    for (size_t i = 0; i < rig->client_count; i++) {
        sw_client_update(rig->clients[i], network_now_ns(), NULL);
    }
    const double before = bench_cpu_seconds();
    while (network_readable(sw_server_socket(rig->server))) {
        sw_core_service(rig->server, rig_now());
    }
    sw_error error;
    bench_require(sw_core_tick(rig->server, rig_now(), &error), &error);
    return (bench_cpu_seconds() - before) * 1e3;
}

static double longest_tick(test_rig *rig, int ticks)
{
    double longest = 0.0;
    for (int i = 0; i < ticks; i++) {
        const double ms = timed_tick(rig);
        longest = ms > longest ? ms : longest;
    }
    return longest;
}

/* As much as one message holds. Rays skim the crests, which is their worst case. */
static sw_query largest_query(sw_query_kind kind)
{
    static double numbers[SW_MAX_QUERY_NUMBERS];
    const sw_query_type *type = sw_query_type_of(kind);
    sw_random random = {1};
    for (size_t i = 0; i < type->most * type->numbers; i++) {
        const bool is_y = type->numbers != 2 && i % 3 == 1;
        const double y = type->numbers == 6 ? 1.9 : -0.2;
        numbers[i] = is_y ? y : sw_random_between(&random, -300.0, 300.0);
    }
    sw_query query = sw_query_default(kind);
    query.numbers = numbers;
    query.count = type->most;
    query.radius = 0.3f;
    query.height = 1.8f;
    return query;
}

BENCH(connections_query_flood)
{
    double longest = 0.0;
    for (int kind = SW_QUERY_HEIGHTS; kind <= SW_QUERY_SWEEPS; kind++) {
        if (kind > SW_QUERY_POINT_TESTS && kind < SW_QUERY_SWEEPS) {
            continue; /* reports, which have no items */
        }
        test_rig *rig = start("", 64, SW_FOLLOW_NOTHING);
        rig_run(rig, 0.5);
        const sw_query query = largest_query((sw_query_kind)kind);
        for (size_t i = 0; i < 8 * rig->client_count; i++) {
            sw_error error;
            bench_require(sw_client_query(rig->clients[i / 8], &query, NULL, &error), &error);
        }
        const double ms = longest_tick(rig, 45);
        longest = ms > longest ? ms : longest;
        rig_destroy(rig);
    }
    bench_report((bench_row){.work = "Longest tick while 64 clients ask the largest queries",
                             .value = longest,
                             .unit = "ms",
                             .at_most = TICK_MS / 2});
}

static void write_rough_terrain(char *path)
{
    enum { SIDE = 4097 };
    FILE *file = fdopen(mkstemps(path, sizeof ".r16" - 1), "wb");
    sw_random random = {2};
    for (size_t row = 0; file && row < SIDE; row++) {
        uint8_t bytes[2 * SIDE];
        for (size_t i = 0; i < SIDE; i++) {
            sw_store_uint(bytes + 2 * i, 4 * (row + i) + sw_random_below(&random, 64), 2);
        }
        fwrite(bytes, 1, sizeof bytes, file);
    }
    if (!file || fclose(file) != 0) {
        bench_require(SW_IO, &(sw_error){SW_IO, "cannot write a heightmap in /tmp"});
    }
}

BENCH(connections_download)
{
    char path[] = "/tmp/seaway-bench-XXXXXX.r16";
    write_rough_terrain(path);
    char terrain[128];
    snprintf(terrain, sizeof terrain,
             "terrain: {heightmap: %s, min: [-2048, -90, -2048], max: [2048, -20, 2048]}\n", path);
    test_rig *rig = start(terrain, 16, SW_FOLLOW_WATER);
    unlink(path);
    bench_report((bench_row){.work = "Longest tick while 16 clients download a 4,097² terrain",
                             .value = longest_tick(rig, 120),
                             .unit = "ms",
                             .at_most = TICK_MS});
    rig_destroy(rig);
}

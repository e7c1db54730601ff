/* What a rewound ray costs among few bodies and among many, at the same density. */
#include <math.h>
#include <stdio.h>

#include "bench/bench.h"
#include "bench/ticks.h"
#include "kernel/random.h"

#define SPACING 8.0 /* metres */
enum { TICKS = 40, RAYS = 1000 };

typedef struct field {
    sw_sim *sim;
    int columns, rows;
    sw_random random;
} field;

static field crates_adrift(int columns, int rows)
{
    sw_world *world = bench_world(
        "seas: {swell: {spectrum: jonswap, height: 2, period: 8, spread: 25, seed: 7}}\n"
        "water: [{name: ocean, kind: ocean, sea: swell}]\n"
        "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"
        "bodies: [{model: crate, grid: {count: [%d, 1, %d], step: [%g, 1, %g]}}]\n",
        columns, rows, SPACING, SPACING);
    const field made = {bench_sim(world, 1), columns, rows, {1}};
    bench_run_ticks(made.sim, 70);
    return made;
}

/* The processor seconds of some rays down to the water, each at its own place and past time. */
static double shoot(field *at, int rays)
{
    const double began = bench_cpu_seconds();
    for (int i = 0; i < rays; i++) {
        const uint64_t bits = sw_random_next(&at->random);
        const sw_time time = {sw_sim_tick(at->sim) - 1 - (bits >> 16) % 59, (uint16_t)bits};
        const double x = sw_random_between(&at->random, 0.0, SPACING * at->columns - 56.0);
        const double z = sw_random_between(&at->random, 0.0, SPACING * at->rows - 20.0);
        sw_hit hit;
        sw_error error;
        bench_require(sw_sim_raycast(at->sim, time, (double[]){x, 10.0, z},
                                     (double[]){x + 56.0, -10.0, z + 20.0}, 0, &hit, &error),
                      &error);
    }
    return bench_cpu_seconds() - began;
}

typedef struct costs {
    double start, ray, tick;
    double few, many; /* of a ray with 4 and with 256 on each tick, upkeep included */
} costs;

static costs measure(int columns, int rows)
{
    field at = crates_adrift(columns, rows);
    costs found = {.start = shoot(&at, 50), .ray = INFINITY};
    for (int repeat = 0; repeat < 5; repeat++) {
        found.ray = fmin(found.ray, shoot(&at, RAYS) / RAYS);
    }
    for (int tick = 0; tick < 2 * TICKS; tick++) {
        const double began = bench_cpu_seconds();
        bench_run_ticks(at.sim, 1);
        found.tick += (bench_cpu_seconds() - began) / (2 * TICKS);
        const int rays = tick < TICKS ? 4 : 256;
        *(tick < TICKS ? &found.few : &found.many) += shoot(&at, rays) / (rays * TICKS);
    }
    sw_sim_destroy(at.sim);
    return found;
}

BENCH(sim_rewind)
{
    const costs small = measure(40, 25), large = measure(400, 250);
    bench_report((bench_row){"rewound ray among 1,000 bodies", small.ray * 1.0e6, .unit = "us"});
    bench_report((bench_row){"rewound ray among 100,000 bodies over that among 1,000",
                             large.ray / small.ray, "times", .at_most = 2.0});
    bench_report((bench_row){"  with upkeep, at 256 rays a tick", large.many / small.many, "times",
                             .at_most = 2.0});
    bench_report((bench_row){"  with upkeep, at 4 rays a tick", large.few / small.few, "times",
                             .at_most = 2.0});
    bench_report((bench_row){"  those 4 and their upkeep, of a tick of 100,000 bodies",
                             100.0 * 4.0 * large.few / large.tick, "%", .at_most = 2.0});
    bench_report((bench_row){"  the first 50 among 100,000, which build the index",
                             large.start * 1.0e3, .unit = "ms"});
}

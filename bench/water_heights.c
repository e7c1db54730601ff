/* Heights of a 32-wave sea at the steepness bound, beside the peers. */
#include <math.h>
#include <stdio.h>

#include "bench/bench.h"
#include "bench/water_peers.h"
#include "content/world.h"
#include "kernel/error.h"
#include "kernel/random.h"
#include "kernel/water/probe.h"

#define POINTS 4096
#define TICK 600
#define REPEATS 20
#define ROUNDS 4
#define TOLERANCE 1.0e-3

typedef struct trial {
    const sw_water *water;
    peer_sea sea;
    peer_heights *peer;
    int steps;
    double xz[2 * POINTS], exact[POINTS], heights[POINTS];
    sw_sample samples[POINTS];
    sw_probe probes[POINTS];
    sw_probe_answer answers[POINTS];
    double segments[6 * POINTS];
    sw_hit hits[POINTS];
} trial;

static void run_batch(void *user)
{
    trial *t = user;
    sw_water_heights(t->water, (sw_time){TICK, 0}, 0, t->xz, POINTS, t->heights);
}

static void run_singly(void *user)
{
    trial *t = user;
    for (size_t i = 0; i < POINTS; i++) {
        sw_water_heights(t->water, (sw_time){TICK, 0}, 0, t->xz + 2 * i, 1, t->heights + i);
    }
}

static void run_peer(void *user)
{
    trial *t = user;
    t->peer(&t->sea, t->steps, t->xz, POINTS, t->heights);
}

static void run_samples(void *user)
{
    trial *t = user;
    sw_water_columns(t->water, (sw_time){TICK, 0}, 0, t->xz, POINTS, t->samples);
}

static void run_probes(void *user)
{
    trial *t = user;
    sw_water_probe(t->water, (sw_time){TICK, 0}, t->probes, POINTS, t->answers);
}

static void run_rays(void *user)
{
    trial *t = user;
    sw_water_raycast(t->water, (sw_time){TICK, 0}, 0, t->segments, POINTS, t->hits);
}

static double worst_error(const trial *t)
{
    double worst = 0.0;
    for (size_t i = 0; i < POINTS; i++) {
        const double error = fabs(t->heights[i] - t->exact[i]);
        worst = error <= worst ? worst : error;
    }
    return worst;
}

static double nanoseconds(trial *t, int repeats, void (*work)(void *user))
{
    return bench_best(repeats, work, t) * 1.0e9 / POINTS;
}

static double accurate_nanoseconds(trial *t, int repeats, void (*work)(void *user))
{
    const double time = nanoseconds(t, repeats, work);
    sw_error error;
    if (!(worst_error(t) <= TOLERANCE)) {
        bench_require(sw_fail(&error, SW_INVALID, "a height is %g m wrong", worst_error(t)),
                      &error);
    }
    return time;
}

/* With the fewest steps that bring every point within the tolerance. */
static double time_peer(trial *t, peer_heights *peer, const char *name, char label[64])
{
    t->peer = peer;
    t->steps = 0;
    for (run_peer(t); worst_error(t) > TOLERANCE && t->steps < 64; run_peer(t)) {
        t->steps++;
    }
    snprintf(label, 64, "%s, %d steps", name, t->steps);
    return accurate_nanoseconds(t, REPEATS / 4, run_peer);
}

static void prepare(trial *t, const sw_world *world)
{
    size_t index = 0;
    while (sw_world_item(world, index)->kind != SW_ITEM_SEA) {
        index++;
    }
    const sw_sea_def *sea = sw_world_item(world, index)->value;
    sw_random random = {1};
    t->water = sw_world_water(world);
    t->sea = peer_sea_at(sea, TICK / 60.0);
    for (size_t i = 0; i < POINTS; i++) {
        const double x = t->xz[2 * i] = sw_random_between(&random, -500.0, 500.0);
        const double z = t->xz[2 * i + 1] = sw_random_between(&random, -500.0, 500.0);
        const double ends[6] = {x, 3.0, z, x + 80.0, -3.0, z + 60.0};
        t->exact[i] = peer_exact_height(sea, TICK / 60.0, x, z);
        t->probes[i] = (sw_probe){.point = {x, -0.3, z}, .reach = 1.0f, .shortest = 1.0f};
        for (size_t end = 0; end < 6; end++) {
            t->segments[6 * i + end] = ends[end];
        }
    }
}

/* Each side's best time at each width, in turns, so that a busy moment of the machine does not fall
 * on one side alone. */
static void race_libmvec(trial *t, const char *work)
{
    static char names[SW_ISA_AVX512 + 1][64];
    double ours[SW_ISA_AVX512 + 1], theirs[SW_ISA_AVX512 + 1];
    const sw_isa widest = sw_isa_best();
    if (!peer_vector_heights(widest)) {
        return;
    }
    for (int round = 0; round < 4 * ROUNDS; round++) {
        for (sw_isa isa = SW_ISA_AVX2; isa <= widest; isa++) {
            sw_water_use_isa((sw_water *)t->water, isa);
            const double batch = accurate_nanoseconds(t, REPEATS / 4, run_batch);
            const double peer = time_peer(t, peer_vector_heights(isa), "libmvec", names[isa]);
            ours[isa] = round == 0 ? batch : fmin(ours[isa], batch);
            theirs[isa] = round == 0 ? peer : fmin(theirs[isa], peer);
        }
    }
    bench_report((bench_row){work, fmin(ours[SW_ISA_AVX2], ours[widest]), "ns", names[widest],
                             fmin(theirs[SW_ISA_AVX2], theirs[widest]), .at_least = 2.5});
    if (widest != SW_ISA_AVX2) {
        bench_report((bench_row){.work = "  with both held to AVX2",
                                 .value = ours[SW_ISA_AVX2],
                                 .unit = "ns",
                                 .peer = names[SW_ISA_AVX2],
                                 .peer_value = theirs[SW_ISA_AVX2]});
    }
}

BENCH(heights)
{
    static trial t;
    static char scalar[64];
    /* Choppiness is cut down to the steepness bound, 0.8. */
    sw_world *world = bench_world("seas: {sea: {spectrum: jonswap, height: 2, period: 8, count: 32,"
                                  " choppiness: 10, seed: 7}}\n"
                                  "water: [{name: ocean, kind: ocean, sea: sea}]");
    prepare(&t, world);
    double batch = INFINITY;
    double singly = INFINITY;
    double by_scalar = INFINITY;
    double error = 0.0;
    for (int round = 0; round < ROUNDS; round++) {
        batch = fmin(batch, accurate_nanoseconds(&t, REPEATS, run_batch));
        error = worst_error(&t);
        singly = fmin(singly, accurate_nanoseconds(&t, REPEATS, run_singly));
        by_scalar = fmin(by_scalar, time_peer(&t, peer_scalar_heights, "scalar sinf", scalar));
    }
    const char *work = "batch heights, 32 waves, 1 mm";
    race_libmvec(&t, work);
    bench_report((bench_row){work, batch, "ns", scalar, by_scalar, .at_least = 30.0});
    bench_report(
        (bench_row){"one height at a time", singly, "ns", scalar, by_scalar, .at_least = 10.0});
    bench_report((bench_row){"worst error of those heights", error * 1.0e3, "mm", .at_most = 1.0});
    bench_report(
        (bench_row){"batch full samples", nanoseconds(&t, REPEATS, run_samples), .unit = "ns"});
    bench_report(
        (bench_row){"batch probes for forces", nanoseconds(&t, REPEATS, run_probes), .unit = "ns"});
    bench_report(
        (bench_row){"a ray that falls 6 m in 100 m", nanoseconds(&t, 3, run_rays), .unit = "ns"});
    sw_world_destroy(world);
}

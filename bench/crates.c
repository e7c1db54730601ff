/* The whole tick for floating crates, beside Jolt on the same crates, sea and ticks. The engines
 * take turns, so that a busy machine slows both. */
#include <dlfcn.h>
#include <math.h>
#include <seaway/sim.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/jolt/peer.h"
#include "content/world.h"
#include "kernel/dmath.h"
#include "kernel/error.h"
#include "kernel/water/define.h"

enum { TICK_RATE = 60, SETTLING_TICKS = 60, TURNS = 9, TICKS_A_TURN = 10, WALLS = 4 };

#define SEA "{spectrum: jonswap, height: 2, period: 6, spread: 25, choppiness: 1, count: 32}"
#define HULL_CRATE "{shapes: [{box: [1, 1, 1]}], density: 0.5}"

/* Crates in rows from the origin; with `penned`, between walls that keep them jammed. */
typedef struct layout {
    int columns, rows;
    float spacing;
    bool penned;
} layout;

static size_t crate_count(layout crates)
{
    return (size_t)crates.columns * (size_t)crates.rows;
}

static void place_walls(layout crates, peer_box walls[WALLS])
{
    const float x = (float)(crates.columns - 1) * crates.spacing;
    const float z = (float)(crates.rows - 1) * crates.spacing;
    walls[0] = (peer_box){{-1.01F, 0, z / 2}, {1, 16, z + 1}};
    walls[1] = (peer_box){{x + 1.01F, 0, z / 2}, {1, 16, z + 1}};
    walls[2] = (peer_box){{x / 2, 0, -1.01F}, {x + 3, 16, 1}};
    walls[3] = (peer_box){{x / 2, 0, z + 1.01F}, {x + 3, 16, 1}};
}

static sw_sim *start_seaway(layout crates, const char *model)
{
    peer_box w[WALLS];
    place_walls(crates, w);
    char pen[WALLS][96] = {""};
    for (int i = 0; crates.penned && i < WALLS; i++) {
        snprintf(pen[i], sizeof pen[i], ", {model: wall%d, motion: static, at: [%g, 0, %g]}", i / 2,
                 w[i].at[0], w[i].at[2]);
    }
    sw_world *world = bench_world(
        "seas: {swell: " SEA "}\nwater: [{name: ocean, kind: ocean, sea: swell}]\n"
        "models: {crate: %s, wall0: {shapes: [{box: [1, 16, %g]}]},\n"
        "         wall1: {shapes: [{box: [%g, 16, 1]}]}}\n"
        "bodies: [{model: crate, grid: {count: [%d, 1, %d], step: [%g, 0, %g]}}%s%s%s%s]",
        model, w[0].size[2], w[2].size[0], crates.columns, crates.rows, crates.spacing,
        crates.spacing, pen[0], pen[1], pen[2], pen[3]);
    sw_sim_def def = sw_sim_def_default();
    def.threads = 1;
    sw_sim *sim;
    sw_error error;
    bench_require(sw_sim_create(world, &def, &sim, &error), &error);
    return sim;
}

static void step_seaway(void *sim)
{
    sw_error error;
    bench_require(sw_sim_step(sim, &error), &error);
}

typedef struct scalar_wave {
    float dx, dz, k, omega, amplitude, phase;
} scalar_wave;

typedef struct jolt_run {
    const peer_api *api;
    peer_scene *scene;
    size_t count;
    uint64_t tick;
    double *xz;
    peer_water *waters;
    const sw_water *water;
    sw_sample *samples; /* NULL for the scalar sample */
    scalar_wave waves[SW_MAX_WAVES];
    uint32_t wave_count;
} jolt_run;

static const peer_api *load_jolt(void)
{
    const char *folder = getenv("SEAWAY_BUILD");
    char path[4096];
    snprintf(path, sizeof path, "%s/jolt-peer.so", folder ? folder : "build");
    void *library = dlopen(path, RTLD_NOW);
    const peer_api *api = library ? dlsym(library, "jolt_peer") : NULL;
    if (!api) {
        fprintf(stderr, "%s; `make bench` builds it\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return api;
}

static void copy_waves(jolt_run *run, const sw_world *world)
{
    for (size_t i = 0; i < sw_world_item_count(world); i++) {
        const sw_item *item = sw_world_item(world, i);
        const sw_sea_def *sea = item->kind == SW_ITEM_SEA ? item->value : NULL;
        for (; sea && run->wave_count < sea->wave_count; run->wave_count++) {
            const sw_wave_def *wave = &sea->waves[run->wave_count];
            const double k = SW_TAU / wave->length, heading = wave->direction * SW_PI / 180.0;
            run->waves[run->wave_count] = (scalar_wave){(float)cos(heading),
                                                        (float)sin(heading),
                                                        (float)k,
                                                        (float)sqrt(9.81 * k),
                                                        (float)wave->amplitude,
                                                        (float)(wave->phase * SW_PI / 180.0)};
        }
    }
}

static jolt_run start_jolt(layout crates, const sw_world *world, bool batched)
{
    jolt_run run = {.api = load_jolt(), .count = crate_count(crates)};
    peer_box walls[WALLS], *boxes = calloc(run.count, sizeof *boxes);
    run.xz = calloc(run.count, 2 * sizeof *run.xz);
    run.waters = calloc(run.count, sizeof *run.waters);
    run.samples = batched ? calloc(run.count, sizeof *run.samples) : NULL;
    if (!boxes || !run.xz || !run.waters || (batched && !run.samples)) {
        abort();
    }
    for (int i = 0; i < (int)run.count; i++) {
        const int column = i % crates.columns, row = i / crates.columns;
        boxes[i] =
            (peer_box){{(float)column * crates.spacing, 0, (float)row * crates.spacing}, {1, 1, 1}};
    }
    place_walls(crates, walls);
    run.scene = run.api->create(boxes, run.count, walls, crates.penned ? WALLS : 0);
    free(boxes);
    run.water = sw_world_water(world);
    copy_waves(&run, world);
    return run;
}

/* What a game writes for itself: one sum over the waves, with the Gerstner shift not inverted. */
static peer_water sample_scalar(const jolt_run *run, float x, float z)
{
    const float seconds = (float)run->tick / TICK_RATE;
    peer_water water = {.normal = {0, 1, 0}};
    for (const scalar_wave *w = run->waves; w < run->waves + run->wave_count; w++) {
        float sine, cosine;
        sincosf(w->k * (w->dx * x + w->dz * z) - w->omega * seconds + w->phase, &sine, &cosine);
        const float rise = w->amplitude * cosine, lean = w->amplitude * sine;
        water.height += rise;
        water.normal[0] += w->k * w->dx * lean;
        water.normal[2] += w->k * w->dz * lean;
        water.velocity[0] += w->omega * w->dx * rise;
        water.velocity[1] += w->omega * lean;
        water.velocity[2] += w->omega * w->dz * rise;
    }
    const float length =
        sqrtf(1.0F + water.normal[0] * water.normal[0] + water.normal[2] * water.normal[2]);
    for (int i = 0; i < 3; i++) {
        water.normal[i] /= length;
    }
    return water;
}

static void step_jolt(void *user)
{
    jolt_run *run = user;
    run->api->columns(run->scene, run->xz);
    if (run->samples) {
        sw_water_columns(run->water, (sw_time){run->tick, 0}, 0, run->xz, run->count, run->samples);
    }
    for (size_t i = 0; i < run->count; i++) {
        const sw_sample *s = run->samples ? &run->samples[i] : NULL;
        run->waters[i] = s ? (peer_water){(float)s->height,
                                          {s->normal[0], s->normal[1], s->normal[2]},
                                          {s->velocity[0], s->velocity[1], s->velocity[2]}}
                           : sample_scalar(run, (float)run->xz[2 * i], (float)run->xz[2 * i + 1]);
    }
    bench_require(run->api->step(run->scene, run->waters) == 0 ? SW_OK : SW_LIMIT, NULL);
    run->tick++;
}

/* A time counts only if the crates are still afloat. */
static void require_afloat(const char *engine, double mean_height)
{
    if (!(fabs(mean_height) < 0.5)) {
        fprintf(stderr, "%s's crates lie %g m from the surface on average\n", engine, mean_height);
        exit(EXIT_FAILURE);
    }
}

static void finish_jolt(jolt_run *run)
{
    require_afloat("Jolt", run->api->mean_height(run->scene));
    run->api->destroy(run->scene);
    free(run->xz);
    free(run->waters);
    free(run->samples);
}

/* Returns the share of crates that are in an island. */
static double finish_seaway(sw_sim *sim, layout crates)
{
    double heights = 0.0, in_islands = 0.0;
    sw_body body;
    sw_authority authority;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        bench_require(sw_sim_authority(sim, body.id, &authority, NULL), NULL);
        heights += body.state.position[1];
        in_islands += body.state.motion == SW_MOTION_DYNAMIC && authority.island != 0;
    }
    require_afloat("Seaway", heights / (double)crate_count(crates));
    sw_sim_destroy(sim);
    return in_islands / (double)crate_count(crates);
}

typedef struct runner {
    void (*step)(void *user);
    void *user;
    double turns[TURNS];
    double microseconds; /* for one crate and one tick, in the median turn */
} runner;

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void race(runner *runners, size_t count, layout crates)
{
    for (int turn = -1; turn < TURNS; turn++) {
        for (runner *each = runners; each < runners + count; each++) {
            const double start = bench_cpu_seconds();
            for (int tick = 0; tick < (turn < 0 ? SETTLING_TICKS : TICKS_A_TURN); tick++) {
                each->step(each->user);
            }
            each->turns[turn < 0 ? 0 : turn] = bench_cpu_seconds() - start;
        }
    }
    for (runner *each = runners; each < runners + count; each++) {
        qsort(each->turns, TURNS, sizeof each->turns[0], compare_times);
        each->microseconds =
            1e6 * each->turns[TURNS / 2] / TICKS_A_TURN / (double)crate_count(crates);
    }
}

static void report(const char *work, const runner *ours, const char *peer, const runner *theirs,
                   double at_least)
{
    bench_report((bench_row){.work = work,
                             .value = ours->microseconds,
                             .unit = "us a body",
                             .peer = peer,
                             .peer_value = theirs->microseconds,
                             .at_least = at_least});
}

BENCH(crates_free)
{
    enum { HULL, PONTOONS, COLUMN, SCALAR, BATCHED, RUNNERS };
    static const char *const models[] = {
        [HULL] = HULL_CRATE,
        [PONTOONS] = "{shapes: [{box: [1, 1, 1]}], density: 0.5, pontoon_preset: raft}",
        [COLUMN] = "{shapes: [{box: [1, 1, 1]}], density: 0.5, float: column}"};
    const layout crates = {100, 100, 6.0F, false};
    runner runners[RUNNERS];
    for (int i = HULL; i <= COLUMN; i++) {
        runners[i] = (runner){.step = step_seaway, .user = start_seaway(crates, models[i])};
    }
    jolt_run scalar = start_jolt(crates, sw_sim_world(runners[HULL].user), false);
    jolt_run batched = start_jolt(crates, sw_sim_world(runners[HULL].user), true);
    runners[SCALAR] = (runner){.step = step_jolt, .user = &scalar};
    runners[BATCHED] = (runner){.step = step_jolt, .user = &batched};
    race(runners, RUNNERS, crates);
    finish_jolt(&scalar);
    finish_jolt(&batched);
    for (int i = HULL; i <= COLUMN; i++) {
        finish_seaway(runners[i].user, crates);
    }
    const char *peer = "Jolt, one scalar wave sample";
    report("tick of 10,000 free crates", &runners[HULL], peer, &runners[SCALAR], 2.0);
    report("tick of 10,000 free crates", &runners[HULL], "Jolt, our batch query", &runners[BATCHED],
           1.0);
    report("the same on four pontoons each", &runners[PONTOONS], peer, &runners[SCALAR], 4.0);
    report("the same as columns", &runners[COLUMN], peer, &runners[SCALAR], 4.0);
}

BENCH(crates_jam)
{
    const layout crates = {40, 25, 1.01F, true};
    sw_sim *sim = start_seaway(crates, HULL_CRATE);
    jolt_run jolt = start_jolt(crates, sw_sim_world(sim), false);
    runner runners[] = {{.step = step_seaway, .user = sim}, {.step = step_jolt, .user = &jolt}};
    race(runners, SW_COUNT(runners), crates);
    finish_jolt(&jolt);
    const double jammed = finish_seaway(sim, crates);
    report("tick of 1,000 crates jammed in a pen", &runners[0], "Jolt, one scalar wave sample",
           &runners[1], 1.0 / 1.5);
    bench_report((bench_row){.work = "of which in islands", .value = 100.0 * jammed, .unit = "%"});
}

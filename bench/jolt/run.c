#include "bench/jolt/run.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "content/world.h"
#include "kernel/dmath.h"
#include "kernel/water/define.h"

typedef struct scalar_wave {
    float dx, dz, k, omega, amplitude, phase;
} scalar_wave;

struct jolt_run {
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
};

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

jolt_run *jolt_start(const fleet *bodies, const sw_world *world, bool batched)
{
    const size_t count = fleet_count(bodies);
    jolt_run *run = malloc(sizeof *run);
    float(*places)[3] = calloc(count, sizeof *places);
    if (!run || !places) {
        abort();
    }
    *run = (jolt_run){.api = load_jolt(),
                      .count = count,
                      .xz = calloc(count, 2 * sizeof *run->xz),
                      .waters = calloc(count, sizeof *run->waters),
                      .water = sw_world_water(world),
                      .samples = batched ? calloc(count, sizeof *run->samples) : NULL};
    if (!run->xz || !run->waters || (batched && !run->samples)) {
        abort();
    }
    for (size_t i = 0; i < count; i++) {
        fleet_place(bodies, i, places[i]);
    }
    peer_box walls[FLEET_WALLS];
    const size_t wall_count = fleet_walls(bodies, walls);
    run->scene = run->api->create(&bodies->shape, places[0], count, walls, wall_count);
    free(places);
    copy_waves(run, world);
    return run;
}

/* What a game writes for itself: one sum over the waves, with the Gerstner shift not inverted. */
static peer_water sample_scalar(const jolt_run *run, float x, float z)
{
    const float seconds = (float)run->tick / FLEET_TICK_RATE;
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

runner jolt_runner(jolt_run *run)
{
    return (runner){.step = step_jolt, .user = run};
}

double jolt_touching(jolt_run *run)
{
    run->api->start_counting(run->scene);
    step_jolt(run);
    return (double)run->api->stop_counting(run->scene) / (double)run->count;
}

void jolt_finish(jolt_run *run)
{
    double surface = 0.0;
    for (size_t i = 0; i < run->count; i++) {
        surface += run->waters[i].height / (double)run->count;
    }
    fleet_require_afloat("Jolt", run->api->mean_height(run->scene) - surface);
    run->api->destroy(run->scene);
    free(run->xz);
    free(run->waters);
    free(run->samples);
    free(run);
}

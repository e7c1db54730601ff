/* The kernel's share of a tick: the free-body step with its water, and nothing else. */
#include "bench/bench.h"
#include "content/world.h"
#include "kernel/body/state.h"
#include "kernel/body/step.h"
#include "kernel/random.h"

enum { MOST_BODIES = 10000, SETTLING_TICKS = 60, REPEATS = 40 };

typedef struct fleet {
    sw_step step;
    size_t count;
    sw_body_state states[2][MOST_BODIES];
    sw_step_report reports[MOST_BODIES];
    sw_step_job jobs[2][MOST_BODIES];
} fleet;

static void step_fleet(void *user)
{
    fleet *f = user;
    sw_step_bodies(&f->step, f->jobs[f->step.tick % 2], f->count);
    f->step.tick++;
}

/* Seconds for one step of `count` bodies afloat in a 2 m sea of 32 waves. */
static double time_step(const char *keys, size_t count)
{
    sw_world *world = bench_world("seas: {swell: {spectrum: jonswap, height: 2, period: 8}}\n"
                                  "water: [{name: sea, kind: ocean, sea: swell}]\n"
                                  "models: {it: {%s}}",
                                  keys);
    sw_error error;
    const sw_model *model = NULL;
    bench_require(sw_world_need_model(world, "it", &model, &error), &error);
    static fleet f;
    f.step = (sw_step){sw_world_water(world), sw_world_settings(world), 0};
    f.count = count;
    sw_random random = {1};
    for (size_t i = 0; i < count; i++) {
        sw_body_state *state = &f.states[0][i];
        *state = sw_state_default(model->id);
        const double xz[2] = {sw_random_between(&random, -2000, 2000),
                              sw_random_between(&random, -2000, 2000)};
        state->position[0] = xz[0];
        state->position[2] = xz[1];
        sw_water_heights(f.step.water, (sw_time){0}, 0, xz, 1, &state->position[1]);
        for (int side = 0; side < 2; side++) {
            f.jobs[side][i] = (sw_step_job){.model = model,
                                            .from = &f.states[side][i],
                                            .to = &f.states[!side][i],
                                            .report = &f.reports[i]};
        }
    }
    for (int i = 0; i < SETTLING_TICKS; i++) {
        step_fleet(&f);
    }
    const double seconds = bench_best(REPEATS, step_fleet, &f);
    sw_world_destroy(world);
    return seconds;
}

BENCH(step)
{
    static const struct {
        const char *work, *keys;
        size_t count;
    } rows[] = {
        {"kernel step, 1 m crate", "shapes: [{box: 1}]", MOST_BODIES},
        {"kernel step, crate on 4 pontoons", "shapes: [{box: 1}], pontoon_preset: raft",
         MOST_BODIES},
        {"kernel step, crate as a column", "shapes: [{box: 1}], float: column", MOST_BODIES},
        {"kernel step, buoy", "shapes: [{sphere: 0.5}]", MOST_BODIES},
        {"kernel step, barrel", "shapes: [{cylinder: {radius: 0.3, height: 0.9}}]", 1000},
        {"kernel step, 6 m boat", "shapes: [{box: [6, 1, 2]}], mass: 3000", 200},
        {"kernel step, 100 m ship",
         "shapes: [{capsule: {radius: 12, height: 100}, rotation: [0, 0, 1, 1]}]", 32},
    };
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        const double seconds = time_step(rows[i].keys, rows[i].count) / (double)rows[i].count;
        bench_report(
            (bench_row){.work = rows[i].work, .value = seconds * 1e6, .unit = "us a body"});
    }
}

/* A body's bits depend on nothing but itself and the water. */
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "kernel/random.h"
#include "kernel/water/define.h"
#include "tests/body/tank.h"

enum { BODIES = 61 };

static const char *const names[] = {"crate", "log",  "ball",   "raft",  "pier",
                                    "post",  "boat", "person", "stone", "ghost"};

typedef struct fleet {
    sw_world *world;
    sw_step step;
    sw_body_state from[BODIES], to[BODIES];
    sw_step_report reports[BODIES];
    sw_step_job jobs[BODIES];
} fleet;

/* Each `run` bodies in a row have one model, and lie within `range` of the origin. */
static void launch(fleet *f, int run, double range)
{
    f->world = test_world(
        TWO_METRE_SEA
        "wind: {speed: 8, direction: 70}\n"
        "models:\n"
        "  crate: {shapes: [{box: 1}]}\n"
        "  log: {shapes: [{cylinder: {radius: 0.2, height: 3}}]}\n"
        "  ball: {shapes: [{sphere: 0.3}], density: 0.1}\n"
        "  raft: {shapes: [{box: [2, 0.3, 2]}], pontoon_preset: raft}\n"
        "  pier: {shapes: [{box: [9, 0.3, 2]}], pontoon_preset: raft}\n"
        "  post: {shapes: [{box: [0.2, 2, 0.2]}], float: column}\n"
        "  boat: {shapes: [{box: [5, 1, 2]}], mass: 2000, sails: [{at: [0, 2, 0], area: 8}],\n"
        "         propellers: [{at: [-2, -0.7, 0], thrust: 3000, steer: 20}],\n"
        "         foils: [{at: [-2, -0.8, 0], area: 0.3, steer: 30}]}\n"
        "  person: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], swimmer: {}}\n"
        "  stone: {shapes: [{box: 0.3}], density: 3}\n"
        "  ghost: {shapes: [{box: 1}], float: none}\n");
    sw_random random = {5};
    for (int i = 0; i < BODIES; i++) {
        const tank t = tank_in(f->world, names[i / run % 10]);
        f->step = t.step;
        f->from[i] = t.state;
        f->from[i].motion = (uint8_t)(i % 13 < 4 ? i % 13 : SW_MOTION_DYNAMIC);
        for (int axis = 0; axis < 3; axis++) {
            f->from[i].position[axis] =
                sw_random_between(&random, -1, 1) * (axis == 1 ? 4 / sqrt(run) : range);
            f->from[i].spin[axis] = (float)sw_random_between(&random, -1, 1);
        }
        for (int axis = 0; axis < SW_AXIS_COUNT; axis++) {
            f->from[i].controls.axes[axis] = (int8_t)sw_random_between(&random, -127, 127);
        }
        if (i % 7 == 6) {
            sw_v3_storef((sw_v3){90, -30, 0}, f->from[i].velocity);
        }
        f->jobs[i] = (sw_step_job){
            .model = t.model, .from = &f->from[i], .to = &f->to[i], .report = &f->reports[i]};
    }
}

static void require_same(const fleet *f, int body, const sw_body_state *state,
                         const sw_step_report *report)
{
    sw_state_difference difference;
    REQUIRE(!sw_state_differ(&f->to[body], state, &difference),
            "body %d at tick %d: %s is %s or %s", body, (int)f->step.tick, difference.field,
            difference.values[0], difference.values[1]);
    const sw_step_report *own = &f->reports[body];
    REQUIRE(own->events == report->events &&
                memcmp(&own->flotation, &report->flotation, sizeof own->flotation) == 0,
            "body %d reports differently", body);
}

TEST_LOOP(body_steps_alike_alone_and_in_company_on_every_instruction_set, 3)
{
    static fleet f;
    launch(&f, (const int[]){1, 9, 27}[_i], _i == 2 ? 100 : 1e5);
    sw_water *water = (sw_water *)f.step.water;
    for (; f.step.tick < 200; f.step.tick++) {
        sw_inertia together[BODIES];
        sw_water_use_isa(water, (sw_isa)(f.step.tick / 2 % (sw_isa_best() + 1U)));
        sw_inertia *wanted[BODIES];
        for (int i = 0; i < BODIES; i++) {
            wanted[i] = &together[i];
        }
        sw_step_with_inertia(&f.step, f.jobs, BODIES, wanted);
        sw_water_use_isa(water, f.step.tick % 2 ? SW_ISA_BASELINE : sw_isa_best());
        for (int i = 0; i < BODIES; i++) {
            sw_body_state to;
            sw_step_report report;
            sw_inertia alone;
            const sw_step_job job = {
                .model = f.jobs[i].model, .from = &f.from[i], .to = &to, .report = &report};
            sw_step_bodies(&f.step, &job, 1);
            require_same(&f, i, &to, &report);
            sw_step_with_inertia(&f.step, &job, 1, &(sw_inertia *){&alone});
            REQUIRE(memcmp(&alone, &together[i], sizeof alone) == 0, "body %d", i);
        }
        memcpy(f.from, f.to, sizeof f.from);
    }
    sw_world_destroy(f.world);
}

TEST_LOOP(body_that_goes_bad_is_lost_alone, 4)
{
    static fleet clean;
    static fleet spoilt;
    launch(&clean, 1, 1e5);
    launch(&spoilt, 1, 1e5);
    const sw_load bad_load = {.torque = {INFINITY}};
    for (int i = 4; i < BODIES; i += 3) {
        spoilt.from[i].motion = SW_MOTION_DYNAMIC;
        if (_i == 0) {
            spoilt.from[i].velocity[1] = NAN;
        } else if (_i == 1) {
            spoilt.from[i].rotation[0] = NAN;
        } else if (_i == 2) {
            spoilt.jobs[i].load = &bad_load;
        } else {
            spoilt.from[i].position[2] = 1e6;
            spoilt.from[i].velocity[2] = 5;
        }
    }
    sw_step_bodies(&clean.step, clean.jobs, BODIES);
    sw_step_bodies(&spoilt.step, spoilt.jobs, BODIES);
    for (int i = 0; i < BODIES; i++) {
        if (i >= 4 && i % 3 == 1) {
            ck_assert_uint_eq(spoilt.reports[i].events, 1U << SW_EVENT_LOST);
        } else {
            require_same(&clean, i, &spoilt.to[i], &spoilt.reports[i]);
        }
    }
    sw_world_destroy(clean.world);
    sw_world_destroy(spoilt.world);
}

#ifdef __x86_64__
/* Games often run with subnormal numbers flushed to zero. */
TEST(bodies_coming_to_rest_step_alike_with_subnormals_flushed)
{
    static const char *const models[] = {"shapes: [{box: [1, 0.5, 1]}]", "shapes: [{sphere: 0.3}]",
                                         "shapes: [{box: [3, 0.5, 1]}]",
                                         "shapes: [{box: 1}], float: column"};
    const unsigned usual = _mm_getcsr();
    for (int i = 0; i < 4; i++) {
        tank t = tank_open("tick_rate: 20\n" CALM, "%s", models[i]);
        sw_v3_storef((sw_v3){1, 0, 0}, t.state.velocity);
        sw_v3_storef((sw_v3){0, 0, 1}, t.state.spin);
        tank flushed = t;
        tank_run(&t, 300);
        _mm_setcsr(usual | 0x8040);
        tank_run(&flushed, 300);
        _mm_setcsr(usual);
        sw_state_difference difference;
        REQUIRE(!sw_state_differ(&t.state, &flushed.state, &difference), "%s: %s", models[i],
                difference.field);
        tank_close(&t);
    }
}
#endif

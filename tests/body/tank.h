/* One body in a world, stepped by the kernel alone. */
#ifndef SW_TESTS_BODY_TANK_H
#define SW_TESTS_BODY_TANK_H

#include "content/shape/measure.h"
#include "content/world.h"
#include "kernel/body/state.h"
#include "kernel/body/step.h"
#include "kernel/dmath.h"
#include "tests/support/test.h"

#define GRAVITY 9.81
#define CALM "water: [{name: sea, kind: ocean}]\n"
#define SEA(keys) "seas: {waves: {" keys "}}\nwater: [{name: sea, kind: ocean, sea: waves}]\n"
#define TWO_METRE_SEA SEA("spectrum: jonswap, height: 2, period: 8, direction: 30, seed: 7")

typedef struct tank {
    sw_world *world;
    sw_step step;
    const sw_model *model;
    sw_body_state state;
    sw_extension extension;
    sw_step_report report;
    sw_load load;
} tank;

/* A body of the named model, at rest at the origin. The tank takes the world. */
tank tank_in(sw_world *world, const char *model);

/* `water` is the world's other keys; the rest formats the keys of its one model. */
tank tank_open(const char *water, const char *format, ...) __attribute__((format(printf, 2, 3)));

void tank_close(tank *t);

void tank_step(tank *t);
void tank_run(tank *t, double seconds);
int tank_ticks(const tank *t, double seconds);

/* Turns the body about a world axis through its origin. */
void tank_turn(tank *t, sw_v3 axis, double degrees);

/* An axis of the model, in the world. */
sw_v3 tank_axis(const tank *t, sw_v3 axis);

/* Degrees between the model's y axis and the vertical. */
double tank_tilt(const tank *t);

double tank_speed(const tank *t);
double tank_spin(const tank *t);

/* The water at the body's origin, by the public query. */
sw_sample tank_water(const tank *t);

/* One kind of force in the step that the body is about to take. */
sw_load tank_force(const tank *t, sw_force_kind kind);

/* The hull below y = 0, in the model's frame, by the hydrostatics that `seaway hydro` uses. */
sw_immersion tank_displaced(const tank *t);

/* Prints a figure that docs/validation.md quotes, if SEAWAY_FIGURES is set. */
void tank_figure(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Likewise, a point of a curve that scripts/plot-validation draws. */
void tank_point(const char *curve, double x, double found, double reference);

#endif

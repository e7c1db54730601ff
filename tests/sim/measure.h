/* Speeds, energies and masses of bodies, worked out from their states alone. */
#ifndef SW_TESTS_SIM_MEASURE_H
#define SW_TESTS_SIM_MEASURE_H

#include "kernel/body/model.h"
#include "tests/sim/scene.h"

#define GRAVITY 9.81

/* The slowest, the default and the fastest. */
enum { TICK_RATE_COUNT = 3 };
extern const int tick_rates[TICK_RATE_COUNT];

int ticks_in(const sw_sim *sim, double seconds);
void run_seconds(sw_sim *sim, double seconds);

sw_v3 velocity_of(const sw_sim *sim, const char *name);
double speed_of(const sw_sim *sim, const char *name);

/* Where a body's origin lies in another's frame. */
sw_v3 position_on(const sw_sim *sim, const char *name, const char *deck);

/* The speed of the fastest body. */
double top_speed(const sw_sim *sim);

/* Kinetic energy, plus the potential of its weight above y = 0. Only a dynamic body has any. */
double body_energy(const sw_sim *sim, sw_body_id id);
double total_energy(const sw_sim *sim);

/* The mass, with the water that it carries along, that a push along x meets in a body afloat at
 * height `y`: a known impulse over the speed that it gives. `model` is a YAML mapping. */
double surge_mass(const char *model, double y);

#endif

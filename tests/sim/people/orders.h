/* Telling the person named "man" what to do, and seeing what it does. */
#ifndef SW_TESTS_SIM_PEOPLE_ORDERS_H
#define SW_TESTS_SIM_PEOPLE_ORDERS_H

#include "tests/sim/event_log.h"
#include "tests/sim/flooded.h"
#include "tests/support/ferry.h"
#include "tests/support/vectors.h"

#define FLOOR "floor: {shapes: [{box: [60, 1, 60], at: [0, -0.5, 0]}]}"
#define FLOOR_BODY "{name: floor, model: floor, motion: static}"
#define MAN_AT(place) "{name: man, model: sailor, at: [" place "]}"

/* Each axis is from -1 to 1. */
void order_body(sw_sim *sim, const char *name, sw_v3 move, double run);
void order(sw_sim *sim, sw_v3 move, double run);

/* Orders that, and runs so long. */
void go(sw_sim *sim, sw_v3 move, double seconds);

/* The lowest point of the man's capsule. */
sw_v3 sole_of(const sw_sim *sim);

/* The centre of its lower end, in a body's frame. */
sw_v3 foot_on(const sw_sim *sim, const char *deck);

#endif

/* A barge to flood, and reading its water. */
#ifndef SW_TESTS_SIM_FLOODED_H
#define SW_TESTS_SIM_FLOODED_H

#include "tests/sim/measure.h"

/* A model's keys but for its interiors: 20 x 4 x 8 m. It floats at a draft of 1 m, with y at 1. */
#define BOX_BARGE "shapes: [{box: [20, 4, 8]}], mass: 160000"

/* An interior's keys: 5 m long, amidships and of the barge's full width and depth. */
#define MIDSHIP_HOLD "name: hold, min: [-2.5, -2, -4], max: [2.5, 2, 4]"

sw_body_detail detail_of(const sw_sim *sim, const char *name);
double water_in(const sw_sim *sim, const char *name, uint32_t interior);

/* The m3/s that a hole passes under a head. */
double orifice_flow(double area, double head);

/* At a point in the body's frame. */
sw_command hole_command(const sw_sim *sim, const char *name, sw_v3 at, float area);
sw_command patch_command(const sw_sim *sim, const char *name, sw_v3 at);

/* Centres the other axes. It takes effect in the next step. */
void set_axis(sw_sim *sim, const char *name, sw_axis axis, int8_t value);

/* Runs on, and returns how many events of that kind there were. */
int count_events_for(sw_sim *sim, double seconds, sw_event_kind kind);

#endif

/* A model's interiors shelter every smaller body whose centre of mass is in one. Only the
 * floodwater there reaches it. */
#ifndef SW_SIM_INTERIORS_H
#define SW_SIM_INTERIORS_H

#include "sim/state.h"

/* Once bodies have been stepped and the broad phase knows their neighbours: steps those in an
 * interior again, in the water that is there. False if memory ran out. */
bool sw_interiors_shelter(sw_sim *sim);

/* At the end of the step: tells each flooded interior what the bodies in it displace. That raises
 * its level in the next step, and so their weight reaches the hull. */
void sw_interiors_note_displacement(sw_sim *sim);

#endif

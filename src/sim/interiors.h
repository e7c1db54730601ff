/* A model's interiors are dry for every smaller body whose centre of mass is in one. */
#ifndef SW_SIM_INTERIORS_H
#define SW_SIM_INTERIORS_H

#include "sim/state.h"

/* Once bodies have been stepped and the broad phase knows their neighbours: steps those in an
 * interior again, without water. False if memory ran out. */
bool sw_interiors_shelter(sw_sim *sim);

#endif

/* The events of flooding, capsizing and sinking, for bodies that have interiors. */
#ifndef SW_SIM_CASUALTIES_H
#define SW_SIM_CASUALTIES_H

#include "sim/state.h"

/* Once the step's states and extensions are final, and before they become the present ones. */
void sw_casualties_report(sw_sim *sim);

#endif

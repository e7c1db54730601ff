/* Waking the sleeping bodies that a change of wind may move. */
#ifndef SW_SIM_GUSTS_H
#define SW_SIM_GUSTS_H

#include "sim/state.h"

/* Once the kernel has stepped every body. */
void sw_gusts_wake(sw_sim *sim);

#endif

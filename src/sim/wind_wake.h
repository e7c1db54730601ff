/* Waking the sleeping bodies that a change of wind may move. */
#ifndef SW_SIM_WIND_WAKE_H
#define SW_SIM_WIND_WAKE_H

#include "sim/store/bodies.h"

/* Once the kernel has stepped every body. */
void sw_wake_in_wind(const sw_step *step, sw_bodies *bodies);

#endif

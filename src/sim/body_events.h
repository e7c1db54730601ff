/* The events that a step finds in single bodies. */
#ifndef SW_SIM_BODY_EVENTS_H
#define SW_SIM_BODY_EVENTS_H

#include "sim/events.h"

/* Names each model that a dynamic body has and that has nothing to float by, once. */
void sw_report_unfloatable(sw_events *events, const sw_bodies *bodies);

/* What the kernel reported, and then flooding, capsizing and sinking. Call it once the step's
 * states and extensions are final, and before they become the present ones. Gives the number of
 * bodies that were lost. */
uint32_t sw_report_body_events(sw_events *events, const sw_step *step, sw_bodies *bodies);

#endif

/* The simulation's events, in the log. */
#ifndef SW_PROGRAM_EVENTS_H
#define SW_PROGRAM_EVENTS_H

#include <seaway/sim.h>

/* Logs what the last step did that an operator should know of. */
void sw_log_events(const sw_sim *sim);

#endif

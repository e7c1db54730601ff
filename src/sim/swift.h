/* Bodies that the kernel took through the tick in substeps. The broad phase and the solver take a
 * body's path to be a straight line at its last velocity, which theirs is not. So until contacts
 * are solved, each shows a velocity that does give its path. */
#ifndef SW_SIM_SWIFT_H
#define SW_SIM_SWIFT_H

#include "sim/state.h"

/* Before the step. A joint's pull is found over the whole tick, so the drag against it must be too.
 */
void sw_swift_tether(sw_sim *sim);

/* After a body's step, if its report says `swift`, and before the broad phase measures it. */
void sw_swift_show_path(sw_sim *sim, uint32_t slot);

/* Once neighbours are known. False if memory ran out. */
bool sw_swift_aim(sw_sim *sim);

/* Once contacts are solved: gives each the velocity that the water left it. */
void sw_swift_settle(sw_sim *sim);

#endif

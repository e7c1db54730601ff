/* Fast bodies: those that the kernel took through the tick in substeps. The broad phase and the
 * solver take a body's path to be a straight line at its last velocity, which theirs is not. So
 * until contacts are solved, each has a stand-in velocity that does give its path. */
#ifndef SW_SIM_FAST_BODIES_H
#define SW_SIM_FAST_BODIES_H

#include "sim/islands/broad_phase.h"
#include "sim/store/joints.h"

/* Starts zeroed. */
typedef struct sw_fast_bodies {
    _Atomic bool any; /* in the step in progress; most steps have none, and skip the search */
} sw_fast_bodies;

/* Before the step: keeps each body that a joint pulls from taking substeps. The pull is found over
 * the whole tick, so the drag against it must be too. */
void sw_fast_bodies_tether(sw_bodies *bodies, const sw_joints *joints);

/* Gives the stand-in velocity to a body whose report says `fast`, before the broad phase measures
 * it. Different bodies may be added at once. */
void sw_fast_bodies_add(sw_fast_bodies *fast, const sw_step *step, sw_bodies *bodies,
                        uint32_t slot);

/* Once neighbours are known: casts ahead of each that starts in the air, to learn whether it hits
 * something before the water. False if memory ran out. */
bool sw_fast_bodies_cast(const sw_fast_bodies *fast, const sw_step *step, sw_broad_phase *broad);

/* Once contacts are solved: gives each the velocity that the water left it. */
void sw_fast_bodies_finish(sw_fast_bodies *fast, const sw_step *step, const sw_bodies *bodies);

#endif

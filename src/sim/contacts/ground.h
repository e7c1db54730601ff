/* The pads of ground that one body may press on during a step. */
#ifndef SW_SIM_CONTACTS_GROUND_H
#define SW_SIM_CONTACTS_GROUND_H

#include "kernel/bounds.h"
#include "sim/solver/solver.h"
#include "sim/state.h"

#define SW_PADS_PER_COLLIDER 6

typedef struct sw_pad {
    sw_v3 center;
    uint64_t feature; /* among this body's */
} sw_pad;

typedef struct sw_footing {
    sw_pad pads[SW_MAX_COLLIDERS * SW_PADS_PER_COLLIDER];
    uint32_t count;
    sw_strike strike; /* if the body is fast, the pads are where it strikes */
} sw_footing;

/* For a dynamic body that the kernel has moved, in a world with terrain. A body that is well under
 * the terrain, as in a cave, has no pads. */
void sw_find_footing(const sw_sim *sim, uint32_t slot, sw_footing *footing);

#endif

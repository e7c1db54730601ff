/* A tick's problem for the solver, gathered from the broad phase's pairs and the joints.
 *
 * An island that is pinned is solved in the realm of its region, and all others in one shared
 * realm. Obstacles have a solid in each realm that meets them. A dynamic body has one in another
 * realm only as a ghost: it has last tick's velocities, and what becomes of it is thrown away. */
#ifndef SW_SIM_CONTACTS_GATHER_H
#define SW_SIM_CONTACTS_GATHER_H

#include "sim/solver/solver.h"
#include "sim/state.h"

/* What a solid stands for. */
typedef struct sw_source {
    sw_body_id id; /* 0 for the terrain or an anchor */
    bool ghost;
} sw_source;

/* A rope that may be taut by the end of the step. The first solid is dynamic. */
typedef struct sw_rope {
    uint32_t joint;
    uint32_t solids[2];
    sw_v3 ends[2];
    double length;
    double impulse; /* at first, the last step's */
    /* Worked out by sw_ropes_pull. */
    sw_v3 direction; /* from the first end to the second */
    sw_v3 arms[2];   /* the torque of a unit pull along it, on each side */
    sw_v3 turns[2];  /* and the spin that a unit impulse gives */
    double mass, slack_speed;
} sw_rope;

typedef struct sw_gathering {
    sw_problem problem;
    SW_LIST_OF(sw_source) sources;    /* by solid */
    SW_LIST_OF(uint32_t) link_joints; /* by link: the index of its joint */
    SW_LIST_OF(sw_rope) ropes;
    uint32_t body_count; /* dynamic solids that are not ghosts */
    sw_keymap indices;   /* of solids, by key */
} sw_gathering;

/* False if memory ran out. */
bool sw_gather(sw_gathering *gathering, sw_sim *sim);

void sw_gathering_free(sw_gathering *gathering);

#endif

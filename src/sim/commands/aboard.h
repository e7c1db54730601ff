/* The loose bodies that a teleport takes along, because they lie aboard what it moves. They are
 * found from poses alone, so cargo that is in the air for a moment counts too. */
#ifndef SW_SIM_COMMANDS_ABOARD_H
#define SW_SIM_COMMANDS_ABOARD_H

#include "kernel/keymap.h"
#include "sim/store/bodies.h"
#include "sim/store/joints.h"

/* Starts zeroed. None of it outlasts a tick's commands. */
typedef struct sw_aboard {
    uint64_t tick;      /* of the next three */
    bool indexed;       /* no command but a teleport has moved a body since `by_x` was made */
    sw_sorter by_x;     /* so that most teleports need not look at every body */
    sw_keymap carriers; /* by slot: the body whose teleport last moved it */
    SW_LIST_OF(struct sw_nearby_body) nearby;
} sw_aboard;

void sw_aboard_free(sw_aboard *cargo);

/* The body that a rider or a person follows, or 0. It may have been removed in this tick. */
sw_body_id sw_aboard_deck_of(const sw_bodies *bodies, uint32_t slot);

/* False if nothing rides, stands or lies on that body itself. */
bool sw_aboard_may_be_any(sw_aboard *cargo, const sw_bodies *bodies, uint32_t slot);

/* `parents` has the sets of slots that joints hold together. Unites the leader's with those of all
 * that is aboard it. False if memory ran out. */
bool sw_aboard_unite(sw_aboard *cargo, const sw_bodies *bodies, const sw_joints *joints,
                     uint32_t *parents, uint32_t leader);

/* Call for the leader's whole set, once the teleport is certain. False if memory ran out. */
bool sw_aboard_note_carried(sw_aboard *cargo, uint32_t slot, uint32_t leader);

#endif

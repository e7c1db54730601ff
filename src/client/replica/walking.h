/* Predicting a person that this client steers: by the kernel's step, among the bodies around it.
 *
 * Its place on a deck hardly depends on how the deck moves. So it is predicted on a guess at the
 * deck, and drawn in the same place on the deck as that is drawn. */
#ifndef SW_CLIENT_REPLICA_WALKING_H
#define SW_CLIENT_REPLICA_WALKING_H

#include <seaway/replica.h>

#include "kernel/person/person.h"

#define SW_MAX_WALKING_NEIGHBOURS 48

struct sw_steered_body;

/* A body near the person, at the two ends of the last step that was predicted. */
typedef struct sw_walking_neighbour {
    sw_body_id id;
    const sw_model *model;
    sw_body_state from, to;
    bool person;
    bool floats; /* so the kernel steps it, under what it carries */
} sw_walking_neighbour;

/* Starts zeroed. */
typedef struct sw_walking {
    bool active;        /* the steered body walks, as of the last restart */
    double listed_lead; /* the predicted time at which the neighbours were listed */
    sw_walking_neighbour neighbours[SW_MAX_WALKING_NEIGHBOURS]; /* in order of slot */
    uint32_t count;

    sw_body_id anchor; /* the moving body with which it is drawn, or 0 */
    sw_v3 shift;       /* by which that last moved it */
    sw_v3 handover;    /* what is left of the shifts of earlier anchors; it fades */
} sw_walking;

/* Once the steered body has its newest state again. */
void sw_walking_restart(sw_replica *replica, struct sw_steered_body *steered);

/* Whether the neighbours are too old to go on with. */
bool sw_walking_is_stale(const sw_replica *replica, const sw_walking *walking);

/* Takes the person from the steered body's tick to the next. False if it cannot go on. */
bool sw_walking_step(const sw_replica *replica, struct sw_steered_body *steered);

/* After a frame's steps: chooses the anchor. If the prediction `began` in it, nothing is handed
 * over. */
void sw_walking_anchor(const sw_replica *replica, struct sw_steered_body *steered,
                       double elapsed_ticks, bool began);

/* Puts its state at the predicted time into the frame of its anchor, and gives that one, or 0. */
sw_body_id sw_walking_to_anchor(const sw_replica *replica, const struct sw_steered_body *steered,
                                sw_body_state *state);

/* Moves its predicted pose from the anchor as predicted to `anchor` as drawn, which may be NULL. */
sw_frame sw_walking_pose(const sw_replica *replica, const struct sw_steered_body *steered,
                         const sw_frame *anchor, sw_frame pose);

#endif

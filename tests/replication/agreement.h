/* Holds a client's joints and floodwater against those that the server has lately had. */
#ifndef SW_TESTS_REPLICATION_AGREEMENT_H
#define SW_TESTS_REPLICATION_AGREEMENT_H

#include "tests/replication/witness.h"

enum { AGREEMENT_TICKS = 40, AGREEMENT_JOINTS = 64, AGREEMENT_SLOTS = 128 };

typedef struct agreement_range {
    uint64_t id;
    double least, most;
} agreement_range;

/* Starts zeroed. Joints' lengths, and each interior's water by its body's slot. */
typedef struct agreement {
    agreement_range lengths[AGREEMENT_JOINTS];
    agreement_range water[AGREEMENT_SLOTS][SW_MAX_INTERIORS];
} agreement;

/* Call it after each of the last AGREEMENT_TICKS ticks, which reach back past the render time. */
void agreement_note(agreement *lately, const sw_sim *sim);

/* Each fails with SW_DIVERGED. The body must be in view. */
sw_status agreement_check_joints(const agreement *lately, const sw_sim *sim,
                                 const sw_replica *replica, sw_error *error);
sw_status agreement_check_floodwater(const agreement *lately, const sw_sim *sim,
                                     const sw_replica *replica, sw_body_id id, sw_error *error);

#endif

/* Islands and authority. Bodies that may touch, are joined, share a cohesion group or carry one
 * another form an island, and one region holds all of it. The only bond that fails to join two
 * islands is one between islands pinned to different regions. */
#ifndef SW_SIM_ISLANDS_ISLANDS_H
#define SW_SIM_ISLANDS_ISLANDS_H

#include <seaway/sim.h>

#include "sim/events.h"
#include "sim/islands/broad_phase.h"
#include "sim/store/joints.h"

/* An island's root is its leader, which decides its region: a pinned body if it has one, or else
 * the one in the lowest slot that is not carried. */
typedef struct sw_partition {
    SW_LIST_OF(uint32_t) parents; /* by slot */
    SW_LIST_OF(bool) accompanied; /* by slot: its island has other bodies */
    SW_LIST_OF(uint32_t) members; /* the slots for which that is so */
    uint32_t island_count;
} sw_partition;

typedef struct sw_islands {
    sw_partition solved; /* what the step goes by */
    sw_partition shown;  /* those joined further by the embedder's test, while there is one */
    sw_cohesion_test *test;
    void *test_user;
    bool tested;        /* the last step called it */
    size_t crossings;   /* joints that cross islands */
    uint64_t handovers; /* moves of a body to another region, in all */
} sw_islands;

/* Forms islands from riders, joints, cohesion groups and the pairs that the broad phase has found,
 * if any. False if memory ran out. */
bool sw_islands_form(sw_islands *islands, const sw_bodies *bodies, sw_joints *joints,
                     const sw_broad_phase *broad);

/* Hands each island to the region that its leader is in. */
void sw_islands_assign_regions(sw_islands *islands, const sw_step *step, sw_bodies *bodies);

/* Reports each body of a joint that crosses islands, once. */
void sw_islands_report_split_joints(const sw_islands *islands, const sw_joints *joints,
                                    sw_bodies *bodies, sw_events *events);

/* Brings `shown` up to date, if there is a test. False if memory ran out. */
bool sw_islands_apply_test(sw_islands *islands, const sw_broad_phase *broad);

sw_authority sw_islands_authority(const sw_islands *islands, const sw_settings *settings,
                                  const sw_bodies *bodies, uint32_t slot);

/* The slot of the body that leads this one's island, which is itself for a body alone. */
static inline uint32_t sw_islands_leader(const sw_islands *islands, uint32_t slot)
{
    SW_ASSERT(slot < islands->solved.parents.count);
    return islands->solved.parents.at[slot];
}

void sw_islands_free(sw_islands *islands);

#endif

/* Islands and authority. Bodies that may touch, are joined, share a cohesion group or carry one
 * another form an island, and one region holds all of it. The only bond that fails to join two
 * islands is one between islands pinned to different regions. */
#ifndef SW_SIM_ISLANDS_ISLANDS_H
#define SW_SIM_ISLANDS_ISLANDS_H

#include <seaway/sim.h>

#include "kernel/list.h"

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
    bool tested;      /* the last step called it */
    size_t crossings; /* joints that cross islands */
} sw_islands;

/* Forms islands from the lasting bonds alone, as before a first step. It hands nobody over. This
 * and sw_islands_form give false if memory ran out. */
bool sw_islands_bind(sw_sim *sim);

/* Forms the islands of a step from bonds and the broad phase's pairs, and hands bodies over. */
bool sw_islands_form(sw_sim *sim);

/* The slot of the body that leads this one's island, which is itself for a body alone. */
static inline uint32_t sw_islands_leader(const sw_islands *islands, uint32_t slot)
{
    return islands->solved.parents.at[slot];
}

void sw_islands_free(sw_islands *islands);

#endif

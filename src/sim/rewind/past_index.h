/* The broad phase of rewound queries: a ball for each run of ticks that a body spent within one.
 *
 * A step does nothing for it. Queries bring it up to date, and only while they come often enough
 * for that to be cheaper than looking at every body. */
#ifndef SW_SIM_REWIND_PAST_INDEX_H
#define SW_SIM_REWIND_PAST_INDEX_H

#include "sim/rewind/history.h"
#include "sim/rewind/quadtree.h"

/* The ball within which a slot's body has kept its origin since its entry was made. */
typedef struct sw_past_ball {
    float centre[3], radius;
    uint32_t entry; /* 0 if the slot holds nothing that can be hit */
} sw_past_ball;

/* Starts zeroed. */
typedef struct sw_past_index {
    sw_quadtree tree;
    SW_LIST_OF(sw_past_ball) balls;     /* by slot */
    uint32_t first_closed, last_closed; /* the entries whose run has ended, oldest first */
    bool started;
    uint64_t tick;     /* the last that it covers */
    uint64_t rewrites; /* the history's, as of then */
    uint64_t asked_tick;
    uint64_t demand; /* what recent queries would cost without it, in ticks of upkeep */
    sw_sorter found; /* room for the bodies near a volume */
} sw_past_index;

void sw_past_index_free(sw_past_index *index);

/* Notes a query. If it gives true the tree covers the window; otherwise look at every body. */
bool sw_past_index_prepare(sw_past_index *index, const sw_history *history, uint64_t now);

/* The ticks of upkeep that the next query would do, or -1 if it may look at every body. */
int64_t sw_past_index_backlog(const sw_past_index *index, const sw_history *history, uint64_t now);

#endif

/* The broad phase of rewound queries: the history's balls, filed in a quadtree.
 *
 * A step does nothing for it. Queries bring it up to date, and only while they come often enough
 * for that to be cheaper than looking at every ball. */
#ifndef SW_SIM_REWIND_PAST_INDEX_H
#define SW_SIM_REWIND_PAST_INDEX_H

#include "sim/rewind/history.h"
#include "sim/rewind/quadtree.h"

/* Starts zeroed. Costs are in looks at one ball. */
typedef struct sw_past_index {
    sw_quadtree tree;
    SW_LIST_OF(uint32_t) entries;       /* by slot: that of its current ball, or 0 */
    uint32_t first_closed, last_closed; /* the entries whose balls have ended, oldest first */
    bool started;
    uint64_t followed; /* how many ended balls it has heard of */
    uint64_t asked_tick;
    uint64_t demand; /* what recent queries would cost without it, less what it has cost */
    sw_sorter found; /* room for the bodies near a volume */
} sw_past_index;

void sw_past_index_free(sw_past_index *index);

/* Notes a query. If it gives true the tree covers the window; otherwise look at every ball. */
bool sw_past_index_prepare(sw_past_index *index, const sw_history *history);

/* What the next query would pay to bring it up to date, or -1 if it may look at every ball. */
int64_t sw_past_index_backlog(const sw_past_index *index, const sw_history *history);

#endif

/* Queries of the world, as the server, the rules and the offline tools all answer them. */
#ifndef SW_SIM_ANSWERS_H
#define SW_SIM_ANSWERS_H

#include <seaway/sim.h>

#include "kernel/tables/queries.h"

/* For the kinds up to SW_QUERY_WIND. Of `query` it reads the kind, the items and the capsule. */
void sw_water_answer(const sw_water *water, sw_time time, sw_water_id only, const sw_query *query,
                     void *answers);

/* Checks and answers any query that is not a report, for `answer->time`; `when` is not read.
 *
 * `answer->items` needs room for an answer to each item, or with no items for the type's `most`. So
 * does `answer->details`, unless it is NULL. This sets `count` and `next`. A list starts with a
 * `cursor` of 0 and goes on with `next` until that is 0; a page may be empty. */
sw_status sw_sim_answer(const sw_sim *sim, const sw_query *query, uint64_t cursor,
                        sw_answer *answer, sw_error *error);

/* SW_QUERY_BODY for a time within the rewind window: see sw_inspection.pose_only. */
sw_status sw_sim_inspect_past(const sw_sim *sim, const sw_query *query, sw_answer *answer,
                              sw_error *error);

#endif

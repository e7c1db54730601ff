/* Estimates of the work of a query, in nanoseconds of a slow machine. */
#ifndef SW_SERVER_CORE_QUERY_WORK_H
#define SW_SERVER_CORE_QUERY_WORK_H

#include "sim/answers.h"

/* Cuts the query short where the work would be too much for one answer. */
sw_status sw_query_estimate(const sw_sim *sim, sw_query *query, int64_t *work, sw_error *error);

/* Known only once a page of bodies is made. To find that there are more, or to copy them, it
 * may have gone over every body. */
int64_t sw_query_page_work(const sw_sim *sim, const sw_answer *answer, uint64_t cursor);

/* What the broad phase must catch up with first. */
int64_t sw_query_upkeep(const sw_sim *sim, const sw_query *query);

#endif

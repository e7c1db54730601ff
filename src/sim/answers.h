/* Queries of the world, as the server and the offline tools both answer them. */
#ifndef SW_SIM_ANSWERS_H
#define SW_SIM_ANSWERS_H

#include <seaway/query.h>
#include <seaway/sim.h>

/* For the kinds up to SW_QUERY_WIND. Of `query` it reads the kind, the items and the capsule. */
void sw_water_answer(const sw_water *water, sw_time time, sw_water_id only, const sw_query *query,
                     void *answers);

/* For SW_QUERY_RAYS and SW_QUERY_POINT_TESTS. `details` may be NULL. */
sw_status sw_rewind_answer(const sw_sim *sim, sw_time time, const sw_query *query, sw_hit *hits,
                           sw_hit_detail *details, sw_error *error);

#endif

/* A query of the water alone, as the server and the offline tools both answer it. */
#ifndef SW_SERVER_WATER_QUERY_H
#define SW_SERVER_WATER_QUERY_H

#include <seaway/query.h>

/* For the kinds up to SW_QUERY_WIND. Of `query` it reads the kind, the items and the capsule. */
void sw_water_answer(const sw_water *water, sw_time time, sw_water_id only, const sw_query *query,
                     void *answers);

#endif

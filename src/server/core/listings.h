/* A list of all bodies can take longer to send than the rewind window lasts, so its later pages
 * come from a copy. The past is fixed, and clients that ask for one time share the copy. */
#ifndef SW_SERVER_CORE_LISTINGS_H
#define SW_SERVER_CORE_LISTINGS_H

#include "sim/answers.h"

#define SW_LISTINGS 4

typedef struct sw_listing {
    sw_time time;
    uint64_t read_tick;  /* when it was last asked for */
    sw_body_pose *poses; /* by slot; NULL if this listing is not in use */
    size_t count;
} sw_listing;

/* Starts zeroed. */
typedef struct sw_listings {
    sw_listing at[SW_LISTINGS];
    bool keeps_all; /* also lists of one page, since other nodes' may make that many */
} sw_listings;

/* As sw_sim_answer, for SW_QUERY_BODIES. */
sw_status sw_listings_answer(sw_listings *listings, const sw_sim *sim, const sw_query *query,
                             uint64_t cursor, sw_answer *answer, sw_error *error);

/* Frees those that were last read before a tick. */
void sw_listings_forget(sw_listings *listings, uint64_t before);

#endif

/* Answers a query as it arrives: for what time, at what cost, and with what. */
#ifndef SW_SERVER_CORE_QUERIES_H
#define SW_SERVER_CORE_QUERIES_H

#include "server/core/reports.h"

typedef struct sw_queries {
    sw_sim *sim;
    const sw_reports *reports;
    uint32_t tick_rate;
    int64_t budget_ns; /* left in this tick, for all clients */
    uint64_t total;
    double *numbers; /* room for any query */
    void *answers;   /* and for its answers */
} sw_queries;

sw_status sw_queries_init(sw_queries *queries, sw_sim *sim, const sw_reports *reports,
                          sw_error *error);
void sw_queries_free(sw_queries *queries);

/* Renews the budget. */
void sw_queries_new_tick(sw_queries *queries);

sw_status sw_queries_request(sw_queries *queries, sw_session *session, const sw_message *message,
                             sw_error *error);

#endif

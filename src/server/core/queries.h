/* Answers a query: for what time, at what cost, when, and with what. */
#ifndef SW_SERVER_CORE_QUERIES_H
#define SW_SERVER_CORE_QUERIES_H

#include "server/core/listings.h"
#include "server/core/query_queue.h"
#include "server/core/reports.h"
#include "server/core/sights.h"

/* A client's query, or one part or page of it. */
typedef struct sw_asking {
    sw_session *session;
    uint64_t request, cursor;
    sw_query query;
    size_t asked; /* items, before the query was cut short */
    bool judged;  /* the query's `time` is that of a claim which was found fair before it waited */
} sw_asking;

/* Starts zeroed but for the first six. */
typedef struct sw_queries {
    struct sw_routing *routing; /* NULL outside a cluster */
    sw_sim *sim;
    const sw_reports *reports;
    sw_sights *sights;
    uint32_t tick_rate;
    uint64_t (*stopwatch)(void); /* as in sw_core_def */
    int64_t budget_ns;           /* left in this tick, for all clients */
    bool any_large;              /* has been answered in this tick */
    uint64_t bytes_read;         /* from all clients, up to the last tick */
    sw_query_queue queue;
    uint64_t total;
    sw_listings listings;
    double numbers[SW_MAX_QUERY_NUMBERS];   /* room for any query */
    sw_sample answers[SW_MAX_QUERY_POINTS]; /* and for its answers, of any kind */
} sw_queries;

_Static_assert(SW_MAX_QUERY_BODIES * sizeof(sw_body_pose) <=
                   SW_MAX_QUERY_POINTS * sizeof(sw_sample),
               "a page of poses fits in the room for answers");

_Static_assert(sizeof(sw_status_answer) <= SW_MAX_QUERY_POINTS * sizeof(sw_sample),
               "and so does a status");

void sw_queries_free(sw_queries *queries);

/* Call as a tick ends, with all the bytes that have ever been read: answers those that wait, as far
 * as that reading has left any budget. */
void sw_queries_serve_waiting(sw_queries *queries, uint64_t bytes_read);

/* Renews the budget. */
void sw_queries_new_tick(sw_queries *queries);

sw_status sw_queries_request(sw_queries *queries, sw_session *session, const sw_message *message,
                             sw_error *error);

/* Its second half, once the query is paid for; and the end of that. */
sw_status sw_queries_serve(sw_queries *queries, const sw_asking *asking, sw_error *error);
sw_status sw_queries_reply(sw_queries *queries, const sw_asking *asking, const sw_answer *answer,
                           sw_error *error);

/* For another node, at the cost of the tick's budget. `answer` has its time and sight. */
sw_status sw_queries_answer_node(sw_queries *queries, const sw_query *query, uint64_t cursor,
                                 sw_answer *answer, sw_error *error);

/* Answers one message's worth, at no cost to the asker. */
sw_status sw_queries_answer(const sw_queries *queries, const sw_session *asker,
                            const sw_query *query, uint64_t cursor, sw_answer *answer,
                            sw_error *error);

#endif

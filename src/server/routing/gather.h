/* Queries that this node cannot answer alone. Each node that may know is asked for the same time,
 * and says of each answer how good its claim to that body is. The best are put together. */
#ifndef SW_SERVER_ROUTING_GATHER_H
#define SW_SERVER_ROUTING_GATHER_H

#include "server/core/queries.h"
#include "server/routing/pipes.h"
#include "server/routing/routing.h"

typedef struct sw_gathering {
    uint64_t serial;   /* first, for sw_compare_keys */
    sw_asking asking;  /* its session is NULL once it is over */
    sw_writer numbers; /* the query's */
    sw_time time;
    bool judging; /* the node of the query's player is asked only for its time */
    bool settled; /* no other part can change the answer */
    bool awaited[SW_MAX_PIPES];
    uint32_t awaited_count;
    uint64_t ends_ns;
    sw_writer parts;  /* each has a span of claims and one with an answer */
    sw_error refusal; /* a node's */
    sw_error absence; /* why a node that should have answered has not */
} sw_gathering;

/* Another node's query, which waits for its tick. */
typedef struct sw_inquiry {
    sw_pipe *pipe; /* NULL once it is lost */
    uint64_t serial, came_ns;
    sw_time time;
    bool judging;
    sw_writer rest; /* the asker's sight, and the query */
} sw_inquiry;

/* Starts zeroed. */
typedef struct sw_gather {
    SW_LIST_OF(sw_gathering) gatherings; /* by serial */
    SW_LIST_OF(sw_inquiry) inquiries;
    uint64_t last_serial; /* and so their total */
    /* Scratch. */
    sw_writer encoded;
    SW_LIST_OF(uint8_t) items;
    SW_LIST_OF(uint8_t) claims;
    SW_LIST_OF(sw_hit_detail) details;
    sw_sorter order;
} sw_gather;

void sw_gather_free(sw_gather *gather);

void sw_gather_hear_answer(sw_routing *routing, const sw_pipe *from, sw_reader *frame);
void sw_gather_lose(sw_routing *routing, const sw_pipe *pipe);

/* Replies to those that wait for nothing more. True if there were any. */
bool sw_gather_finish(sw_routing *routing);

/* reach.c. A bit for each territory that must be asked, or 0 if this node knows enough. */
uint64_t sw_query_reach(const sw_routing *routing, const sw_query *query, sw_time time);

/* merge.c. `answer` has its kind, and room. */
sw_status sw_gather_merge(sw_routing *routing, const sw_gathering *gathering, sw_answer *answer,
                          sw_error *error);

/* inquiries.c */
void sw_inquiry_write_sight(sw_writer *writer, sw_player_id player, const sw_sight *sight);
void sw_inquiries_hear(sw_routing *routing, sw_pipe *from, sw_reader *frame);
void sw_inquiries_answer(sw_routing *routing);

#endif

/* Queries and their answers as protobuf messages. */
#ifndef SW_NET_QUERY_CODEC_H
#define SW_NET_QUERY_CODEC_H

#include "kernel/tables/queries.h"
#include "net/message.h"

/* Room for the nanopb struct of any one answer. */
typedef sw_pb_Inspection sw_largest_record;

/* Writes a ClientMessage. `cursor` continues a list of joints. */
sw_status sw_query_write(sw_writer *writer, uint64_t id, const sw_query *query, uint64_t cursor,
                         sw_error *error);

/* `numbers` has room for SW_MAX_QUERY_NUMBERS. */
sw_status sw_query_read(sw_span body, sw_query *query, double *numbers, uint64_t *cursor,
                        sw_error *error);

typedef struct sw_answer {
    sw_query_kind kind;
    sw_time time;
    bool provisional;
    uint64_t next; /* the cursor of the joints that follow, or 0 */
    void *items;
    size_t count;
    sw_hit_detail *details; /* one for each item, if the query wants them; otherwise NULL */
} sw_answer;

static inline bool sw_query_wants_details(const sw_query *query)
{
    return query->details && sw_query_rewinds(query);
}

/* Writes a ServerMessage. `water` names the waters that the answers mention. */
sw_status sw_answer_write(sw_writer *writer, uint64_t id, const sw_answer *answer,
                          const sw_water *water, sw_error *error);

typedef struct sw_water_namer {
    void *user;
    void (*name)(void *user, sw_water_id id, const char *name);
} sw_water_namer;

/* Takes `kind`, zeroed `items` and, in `count`, how many there is room for; fills in the rest.
 * A server may answer only the first items of a query. Details that it gives get their `size`. */
sw_status sw_answer_read(sw_span body, sw_answer *answer, const sw_water_namer *namer,
                         sw_error *error);

#endif

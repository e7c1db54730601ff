/* Queries and their answers as protobuf messages. */
#ifndef SW_NET_QUERY_CODEC_H
#define SW_NET_QUERY_CODEC_H

#include "kernel/tables/queries.h"
#include "net/message.h"

/* Room for the nanopb struct of any one answer. */
typedef sw_pb_Inspection sw_largest_record;

/* Writes a ClientMessage. `cursor` continues a list. */
sw_status sw_query_write(sw_writer *writer, uint64_t id, const sw_query *query, uint64_t cursor,
                         sw_error *error);

/* `numbers` has room for SW_MAX_QUERY_NUMBERS. */
sw_status sw_query_read(sw_span body, sw_query *query, double *numbers, uint64_t *cursor,
                        sw_error *error);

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

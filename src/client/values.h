/* A client's copy of the values that it is sent. Messages wait here until they are due. */
#ifndef SW_CLIENT_VALUES_H
#define SW_CLIENT_VALUES_H

#include "content/values.h"
#include "net/message.h"

/* Starts zeroed. */
typedef struct sw_value_copy {
    sw_values copy;
    uint64_t stale_serial; /* a value with no later one came on an earlier connection */
    bool ready;
    uint64_t tick;     /* of the last message that was applied */
    sw_writer waiting; /* each message's tick, size and bytes; an empty one marks a new node */
    SW_LIST_OF(sw_value) changes; /* of this update */
    sw_writer texts;              /* of those, each terminated */
} sw_value_copy;

void sw_value_copy_free(sw_value_copy *values);

/* At the start of an update. */
void sw_value_copy_begin(sw_value_copy *values);

/* At a welcome. What the client has stays until the server's set is complete, or if none is
 * `coming` goes now. */
sw_status sw_value_copy_restart(sw_value_copy *values, bool coming, uint64_t tick, sw_error *error);

/* Between the last message of one node and the first of the next. It stays ready. */
sw_status sw_value_copy_change_node(sw_value_copy *values, sw_error *error);

/* Takes an untrusted `Values` message. */
sw_status sw_value_copy_take(sw_value_copy *values, sw_span body, sw_error *error);

/* At the end of an update: applies the messages up to that tick. */
sw_status sw_value_copy_apply(sw_value_copy *values, uint64_t tick, sw_error *error);

#endif

/* The start of each unreliable packet from the server. It may say how far the water is settled,
 * which costs far less there than in a reliable message of its own. A snapshot may follow. */
#ifndef SW_NET_MARK_H
#define SW_NET_MARK_H

#include "net/message.h"

#define SW_MARK_SIZE 20 /* at most */

/* Whoever has the first `item_count` items has the final water up to `tick`. */
typedef struct sw_mark {
    uint64_t item_count; /* 0 for no mark */
    uint64_t tick;
} sw_mark;

/* Returns its size. */
size_t sw_mark_write(sw_mark mark, uint8_t bytes[SW_MARK_SIZE]);

/* Takes the mark off the front of `packet`. */
sw_status sw_mark_read(sw_span *packet, sw_mark *mark, sw_error *error);

#endif

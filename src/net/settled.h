/* The start of each unreliable packet from the server. It may say how far the water is settled,
 * which costs far less there than in a reliable message of its own. A snapshot may follow.
 * proto/README.md calls it a mark. */
#ifndef SW_NET_SETTLED_H
#define SW_NET_SETTLED_H

#include "net/message.h"

#define SW_SETTLED_SIZE 20 /* at most */

/* Whoever has the first `item_count` items has the final water up to `tick`. */
typedef struct sw_settled {
    uint64_t item_count; /* 0 if the packet does not say */
    uint64_t tick;
} sw_settled;

/* Returns its size. */
size_t sw_settled_write(sw_settled settled, uint8_t bytes[SW_SETTLED_SIZE]);

/* Takes it off the front of `packet`. */
sw_status sw_settled_read(sw_span *packet, sw_settled *settled, sw_error *error);

#endif

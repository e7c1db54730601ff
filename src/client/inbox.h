/* Events that have arrived and are not yet taken, in order. */
#ifndef SW_CLIENT_INBOX_H
#define SW_CLIENT_INBOX_H

#include <seaway/client.h>

#include "kernel/bytes.h"

/* What taking an event means to the feed. */
typedef struct sw_inbox_receipt {
    sw_feed_cursor after; /* its epoch is 0 for an event that leaves the cursor where it is */
    size_t credit;
} sw_inbox_receipt;

/* Starts zeroed. */
typedef struct sw_inbox {
    sw_writer queue;
    size_t first, last; /* offsets of entries */

    /* Of the event that was taken last. */
    sw_event_detail detail;
    char name[SW_NAME_SIZE];
    char data[SW_MAX_MESSAGE_DATA + 1];
} sw_inbox;

static inline size_t sw_inbox_bytes(const sw_inbox *inbox)
{
    return inbox->queue.size - inbox->first;
}

/* Copies the event, with its name and data. False, with nothing added, if memory ran out. */
bool sw_inbox_add(sw_inbox *inbox, const sw_event *event, sw_feed_cursor after);

/* Of the newest event, until another is added or taken. NULL if there is none. */
sw_inbox_receipt *sw_inbox_last_receipt(sw_inbox *inbox);

bool sw_inbox_take(sw_inbox *inbox, sw_event *event, sw_inbox_receipt *receipt);

#endif

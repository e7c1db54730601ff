/* Contact and sensor events in a snapshot. Their list follows the ending and has no end of its own,
 * so a snapshot without any is one that every client reads. */
#ifndef SW_NET_SNAPSHOT_TOUCH_H
#define SW_NET_SNAPSHOT_TOUCH_H

#include "net/snapshot/bits.h"

/* About the size of one, for sharing out a datagram. */
#define SW_TOUCH_BITS 192

/* What each touch is coded against: the snapshot's tick, and the touch before. */
typedef struct sw_touch_context {
    uint64_t tick;
    int64_t position[3]; /* 0 at first */
    uint32_t slot;       /* likewise */
    bool compact;        /* the snapshot is */
} sw_touch_context;

/* The event must have a detail. False, with nothing written, if it does not fit. */
bool sw_put_touch(sw_bit_writer *writer, sw_touch_context *context, const sw_event *event);

/* Points the event at `detail`. False at the list's end or on a failure. */
bool sw_get_touch(sw_bit_reader *reader, sw_touch_context *context, sw_event *event,
                  sw_event_detail *detail);

#endif

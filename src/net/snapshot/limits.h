/* What both ends of the snapshot channel agree on. */
#ifndef SW_NET_SNAPSHOT_LIMITS_H
#define SW_NET_SNAPSHOT_LIMITS_H

#include <seaway/body.h>

#include "kernel/body/gear/channels.h"
#include "kernel/bounds.h"

/* The least room that a transport may offer, and the most that a datagram uses. */
#define SW_MIN_DATAGRAM 400
#define SW_MAX_DATAGRAM 1200

#define SW_MAX_CONTROL_CHANGES 12 /* in one input */
#define SW_MAX_MISMATCH_REPORTS 8 /* likewise */
#define SW_MAX_GRANTS 256         /* to one player */
#define SW_MAX_STEERED 8          /* bodies that one client steers at once */

/* A rider group is a carrier and its riders. One of up to this many is predicted together. */
#define SW_MAX_RIDER_GROUP 8

/* A client draws no further than this behind the newest snapshot that it has. */
#define SW_MAX_DRAW_DELAY 0.2 /* seconds */

typedef struct sw_control_change {
    sw_body_id body;
    uint64_t tick; /* the first that shows its effect */
    sw_controls controls;
    sw_channel_change channels;
    sw_time seen; /* the render time at which a button changed; a tick of 0 if none did */
} sw_control_change;

/* How many sequence numbers, which wrap, `a` is after `b`; negative if it is before. */
static inline int sw_sequence_after(uint16_t a, uint16_t b)
{
    const int ahead = (uint16_t)(a - b);
    return ahead < 0x8000 ? ahead : ahead - 0x10000;
}

#endif

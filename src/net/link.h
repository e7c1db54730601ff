/* One ENet connection that carries sealed packets, with a bounded queue, and time-outs that run on
 * the caller's clock. */
#ifndef SW_NET_LINK_H
#define SW_NET_LINK_H

#include "net/address.h"
#include "net/message.h"
#include "net/seal.h"

#define SW_MTU 1200 /* the most bytes in a datagram: what tunnels and VPNs still carry */
#define SW_MAX_MESSAGE_BYTES (1U << 20)
#define SW_MAX_PARTED_BYTES (48U << 20) /* of a message that is sent in parts */
#define SW_MAX_QUEUED_BYTES (4U << 20)

typedef struct sw_link {
    void *user;
    sw_seal seal;
    bool trusted; /* set by the owner when the handshake is done, which lifts its limits */
    ENetAddress address;
    size_t queued[SW_CHANNEL_COUNT]; /* bytes not yet sent or, if reliable, acknowledged */
    uint64_t bytes_sent, bytes_received;
    bool ending; /* it takes no more packets, because of `reason` */
    sw_status reason;

    /* The rest is for the transport. */
    ENetPeer *peer;
    uint32_t connect_id;
    uint32_t last_acknowledged; /* on ENet's clock */
    bool dialled;               /* this side asked for it */
    bool announced;             /* the owner knows of it */
    bool gone;                  /* the other side has left, and will not answer */
    uint64_t age_ns, silent_ns, deaf_ns, ending_ns;
} sw_link;

/* Queues a packet. One that cannot be queued ends the link, with the reason. */
void sw_link_send(sw_link *link, sw_net_channel channel, sw_span bytes);

/* The largest packet for SW_CHANNEL_SNAPSHOTS. */
size_t sw_link_room(const sw_link *link);

uint32_t sw_link_round_trip_ms(const sw_link *link);

/* Whether the other side opened all the channels. */
bool sw_link_has_channels(const sw_link *link);

/* Ends a link once what is queued has arrived, or after two seconds. */
void sw_link_end(sw_link *link, sw_status reason);

/* For the transport. */

/* Starts afresh on the peer's present connection. */
void sw_link_begin(sw_link *link, ENetPeer *peer);

/* Replaces ENet's own policies. Call it once the peer has connected, and from time to time. */
void sw_link_tune(sw_link *link);

/* Lets time pass. True if the link should now be closed, for its `reason`. */
bool sw_link_age(sw_link *link, uint64_t elapsed_ns, uint64_t timeout_ns);

#endif

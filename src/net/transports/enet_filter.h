/* Checks a datagram before ENet sees it. ENet keeps whatever arrives early or in pieces, in
 * lists that it searches from end to end, so some well-formed datagrams cost it a great deal. */
#ifndef SW_NET_TRANSPORTS_ENET_FILTER_H
#define SW_NET_TRANSPORTS_ENET_FILTER_H

#include <enet/enet.h>

#include "net/transport.h"

typedef struct sw_enet_verdict {
    size_t usable;     /* how much of the datagram ENet may see */
    const char *fault; /* why the rest is refused, or NULL if it is merely early or stale */
    bool connects;     /* it asks for a new connection */
    bool disconnects;  /* its sender has gone without waiting, for this `reason` */
    uint32_t reason;
} sw_enet_verdict;

/* The peer that the datagram in hand belongs to, or NULL. */
ENetPeer *sw_enet_sender(const ENetHost *host);

/* `peer` is from sw_enet_sender. */
sw_enet_verdict sw_enet_filter(const ENetHost *host, const ENetPeer *peer, bool trusted);

#endif

/* Looking over a datagram before ENet does. ENet keeps whatever arrives early or in pieces, in
 * lists that it searches from end to end, so some well-formed datagrams cost it a great deal. */
#ifndef SW_NET_SCREEN_H
#define SW_NET_SCREEN_H

#include <enet/enet.h>
#include <seaway/base.h>

/* The first message of a peer that is not yet trusted is no larger. */
#define SW_UNTRUSTED_MESSAGE_BYTES 1024

typedef struct sw_screening {
    size_t usable;     /* how much of the datagram ENet may see */
    const char *fault; /* why the rest is refused, or NULL if it is merely early or stale */
    bool connects;     /* it asks for a new connection */
    bool parts;        /* its sender has gone without waiting, for this `reason` */
    uint32_t reason;
} sw_screening;

/* The peer that the datagram in hand belongs to, or NULL. */
ENetPeer *sw_screen_sender(const ENetHost *host);

/* `peer` is from sw_screen_sender. */
sw_screening sw_screen(const ENetHost *host, const ENetPeer *peer, bool trusted);

#endif

/* The transport over UDP: ENet, with its memory and its waits bounded. */
#ifndef SW_NET_TRANSPORTS_ENET_H
#define SW_NET_TRANSPORTS_ENET_H

#include "net/transport.h"

#define SW_MTU 1200 /* the most bytes in a datagram: what tunnels and VPNs still carry */
#define SW_HANDSHAKES_PER_ADDRESS 32

/* `listen` is NULL for a client. A peer that is silent for `timeout_ns` is disconnected. */
sw_status sw_enet_create(const sw_address *listen, size_t peer_count, uint64_t timeout_ns,
                         sw_transport **transport, sw_error *error);

#endif

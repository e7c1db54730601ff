/* ENet on every address of the machine. A socket that is bound to 0.0.0.0 answers from the address
 * that routing prefers, which a client that asked another does not know, and ENet cannot choose.
 * So each address gets an ENet host of its own. */
#ifndef SW_NET_TRANSPORTS_ENET_ANY_H
#define SW_NET_TRANSPORTS_ENET_ANY_H

#include "net/transport.h"

/* The most addresses that may have clients at once. */
#define SW_MAX_LOCAL_ADDRESSES 64

/* As sw_enet_create, for a server on 0.0.0.0. */
sw_status sw_enet_any_create(uint16_t port, size_t peer_count, uint64_t timeout_ns,
                             sw_transport **transport, sw_error *error);

#endif

/* A transport with no socket: two ends in one process, which pass packets through lists. */
#ifndef SW_TESTS_NET_MEMORY_TRANSPORT_H
#define SW_TESTS_NET_MEMORY_TRANSPORT_H

#include "net/transport.h"

#define MEMORY_MAX_UNRELIABLE 500

/* Each end has one peer, the other. The server's end reports its peer as `local`, or not. */
void memory_transport_pair(bool local, sw_transport **server, sw_transport **client);

#endif

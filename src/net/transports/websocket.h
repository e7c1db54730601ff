/* A server's transport over WebSockets. Each binary message is one packet of custom.h. An HTTP
 * server makes the opening handshake, and hands each socket over. Nothing here waits for one. */
#ifndef SW_NET_TRANSPORTS_WEBSOCKET_H
#define SW_NET_TRANSPORTS_WEBSOCKET_H

#include "net/transport.h"

/* With `capacity` sockets open, one that has not joined gives way to a new one. The transport's
 * `socket` is readable also when `other_socket` is, unless that is -1. */
sw_status sw_websocket_create(size_t capacity, uint64_t timeout_ns, int other_socket,
                              sw_transport **transport, sw_error *error);

/* Any thread may call this. The next `service` does the work. `fd` is a socket to take, or -1. If
 * `refusal` is not NULL, it is reported, and the socket is closed with it. */
void sw_websocket_arrive(sw_transport *base, int fd, const sw_address *from,
                         const sw_error *refusal);

sw_websocket_stats sw_websocket_statistics(const sw_transport *base);

#endif

/* One WebSocket, which is a peer of the transport in custom.h until it starts to close.
 *
 * TCP loses nothing, so a snapshot that cannot be read soon must not be written. The kernel tells
 * only what has yet to leave this machine. Pings tell of the queues beyond: a proxy's, and those
 * of the client's own kernel and browser. */
#ifndef SW_NET_TRANSPORTS_WEBSOCKET_PEER_H
#define SW_NET_TRANSPORTS_WEBSOCKET_PEER_H

#include "net/transports/custom_peer.h"
#include "net/transports/websocket.h"
#include "net/transports/websocket_frames.h"

typedef struct sw_websocket_ping {
    uint32_t number;
    bool awaited;
    bool stalled; /* the one before was overdue, and no snapshot has followed this one */
    uint64_t sent_ns;
    uint64_t best_ns; /* the round trip with nothing queued */
} sw_websocket_ping;

typedef struct sw_websocket_peer {
    struct sw_websocket_transport *transport;
    sw_custom_peer *custom; /* NULL once it is closing */
    sw_address address;
    uint64_t arrival;    /* a later one's is higher */
    uint64_t waiting_ns; /* spent with no handshake done, or since it began to close */
    bool shut;           /* its last byte has been written */
    bool measured;       /* `unsent` has been since the last flush */
    size_t unsent;
    sw_websocket_ping ping;
    sw_frames frames;
} sw_websocket_peer;

typedef struct sw_websocket_transport {
    sw_transport base;
    sw_custom_transport *custom; /* whose peers' numbers are indices of `peers` */
    int arrivals[2];             /* a pipe */
    uint64_t arrival_count;
    uint64_t caller_ns, now_ns; /* the second leaves out long gaps */
    uint64_t swept_ns;
    uint64_t dropped;
    struct epoll_event *ready; /* scratch */
    size_t capacity;
    size_t peers_used; /* none from here on has been in use */
    sw_websocket_peer *peers[];
} sw_websocket_transport;

static inline bool sw_websocket_peer_has_joined(const sw_websocket_peer *peer)
{
    return peer->custom && peer->custom->link.trusted;
}

/* As the `send` of an sw_transport_def. */
bool sw_websocket_peer_send(sw_websocket_peer *peer, const uint8_t *packet, size_t size);
void sw_websocket_peer_flush(sw_websocket_peer *peer);

/* Tells the client why, and starts to close. Does nothing to one that is closing. */
void sw_websocket_peer_close(sw_websocket_peer *peer, sw_status status, const char *why);

/* These three may report a refusal, so they are for `service` alone. */

/* As sw_websocket_peer_close. */
void sw_websocket_peer_refuse(sw_websocket_peer *peer, sw_status status, const char *why);

/* Takes at most `bytes` from the socket. False if the peer is over. */
bool sw_websocket_peer_read(sw_websocket_peer *peer, size_t bytes);

/* Moves its time-outs on. False if the peer is over. */
bool sw_websocket_peer_age(sw_websocket_peer *peer, uint64_t elapsed_ns);

#endif

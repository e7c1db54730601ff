/* A link is one connection between a client and a server, over any transport: it seals packets,
 * bounds their queue and limits the time for a handshake. An endpoint holds a transport's links. */
#ifndef SW_NET_LINK_H
#define SW_NET_LINK_H

#include "net/message.h"
#include "net/seal.h"

#define SW_MAX_PARTED_BYTES (48U << 20) /* of a message that is sent in parts */
#define SW_MAX_QUEUED_BYTES (4U << 20)

typedef struct sw_link {
    struct sw_endpoint *endpoint; /* NULL while the link is not in use */
    void *user;
    sw_seal seal;
    sw_address address;
    uint64_t bytes_sent, bytes_received;
    uint64_t handshake_ns; /* how long it has been untrusted */
    bool trusted;
    bool hurried;       /* until the next flush */
    bool ending;        /* it takes no more packets */
    bool ended_by_peer; /* for `closed` to read */
} sw_link;

/* Called only from within sw_endpoint_service. A link is valid from `opened`, or from
 * sw_endpoint_connect, until `closed` returns. */
typedef struct sw_link_hooks {
    void *user;
    void (*opened)(void *user, sw_link *link);
    void (*received)(void *user, sw_link *link, sw_net_channel channel, sw_span bytes);
    /* `reason` is SW_OK where the other side simply left. */
    void (*closed)(void *user, sw_link *link, sw_status reason);
    /* A connection or a packet was turned away. The hook, and `from`, may be NULL. */
    void (*refused)(void *user, const sw_address *from, sw_status status, const char *why);
} sw_link_hooks;

/* Starts zeroed but for `transport`, which it owns. It must not move while it is open. */
typedef struct sw_endpoint {
    sw_transport *transport;
    sw_link_hooks hooks;
    uint64_t handshake_limit_ns, checked_ns;
    sw_link *links;    /* by peer */
    size_t links_used; /* none from here on has been in use */
    bool any_hurried;
    sw_writer sealed; /* scratch */
} sw_endpoint;

/* Close the endpoint even if this fails, or was never called. */
sw_status sw_endpoint_open(sw_endpoint *endpoint, sw_link_hooks hooks, uint64_t handshake_limit_ns,
                           sw_error *error);

/* Sends what is queued, and then `reason`, to every link, without waiting. Calls no hook. */
void sw_endpoint_close(sw_endpoint *endpoint, sw_status reason);

/* NULL if no link is free or memory ran out. Failure to connect is reported by `closed`. */
sw_link *sw_endpoint_connect(sw_endpoint *endpoint, const sw_address *address);

/* Takes what has arrived, and closes dead links. Follow it with a flush, to send the replies. */
void sw_endpoint_service(sw_endpoint *endpoint, uint64_t now_ns);
void sw_endpoint_flush(sw_endpoint *endpoint);

/* Queues a packet. One that cannot be queued ends the link, with the reason. */
void sw_link_send(sw_link *link, sw_net_channel channel, sw_span bytes);

/* What the next flush leaves on its way must not wait a round trip to learn that it was lost. */
void sw_link_hurry(sw_link *link);

sw_peer_state sw_link_state(const sw_link *link);

/* The most bytes in a packet on SW_CHANNEL_SNAPSHOTS. */
size_t sw_link_room(const sw_link *link);

/* Call when the handshake is done. */
void sw_link_trust(sw_link *link);

/* Ends a link once what is queued has arrived, or after two seconds. */
void sw_link_end(sw_link *link, sw_status reason);

#endif

/* A UDP socket and its links: ENet, made safe to depend on. */
#ifndef SW_NET_TRANSPORT_H
#define SW_NET_TRANSPORT_H

#include "net/link.h"

#define SW_HANDSHAKES_PER_ADDRESS 32

typedef struct sw_transport sw_transport;

/* Called only from within sw_transport_service. A link is valid from `opened`, or from
 * sw_transport_connect, until `closed` returns. */
typedef struct sw_transport_hooks {
    void *user;
    void (*opened)(void *user, sw_link *link);
    void (*received)(void *user, sw_link *link, sw_net_channel channel, sw_span bytes);
    /* `reason` is SW_OK where the other side simply left. */
    void (*closed)(void *user, sw_link *link, sw_status reason);
    /* Something was turned away by the transport itself. The hook, and `from`, may be NULL. */
    void (*refused)(void *user, const ENetAddress *from, sw_status status, const char *why);
} sw_transport_hooks;

typedef struct sw_transport_def {
    const ENetAddress *listen; /* NULL for a client */
    size_t link_count;
    uint64_t timeout_ns;
    sw_transport_hooks hooks;
} sw_transport_def;

sw_status sw_transport_create(const sw_transport_def *def, sw_transport **transport,
                              sw_error *error);

/* Sends what is queued, and then `reason`, to every link, without waiting. Calls no hook. */
void sw_transport_destroy(sw_transport *transport, sw_status reason);

int sw_transport_socket(const sw_transport *transport);
ENetAddress sw_transport_address(const sw_transport *transport);

/* NULL if no link is free or memory ran out. Failure to connect is reported by `closed`. */
sw_link *sw_transport_connect(sw_transport *transport, const ENetAddress *address);

/* Takes a bounded number of datagrams, repeats what was lost and ends links that are dead. Follow
 * it with a flush, which sends the replies. */
void sw_transport_service(sw_transport *transport, uint64_t now_ns);

void sw_transport_flush(sw_transport *transport);

/* Totals, with UDP and IP headers. */
typedef struct sw_traffic {
    uint64_t bytes_sent, bytes_received;
    uint64_t datagrams_sent, datagrams_received;
} sw_traffic;

sw_traffic sw_transport_traffic(const sw_transport *transport);

#endif

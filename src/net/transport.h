/* A transport carries packets between peers, reliably or not, and knows nothing of what they hold.
 * An implementation starts its own struct with an sw_transport. Only link.c calls the functions. */
#ifndef SW_NET_TRANSPORT_H
#define SW_NET_TRANSPORT_H

#include <seaway/query.h>

#include "net/address.h"

#define SW_MAX_MESSAGE_BYTES (1U << 20) /* the largest reliable packet */
#define SW_UNTRUSTED_MESSAGE_BYTES 1024 /* the largest from a peer that is not yet trusted */

/* Time in which this program was not running, beyond this much, counts towards no time-out. */
#define SW_LONGEST_GAP_NS 250000000ULL

/* The reliable channels are ordered, and separate so that a download holds up no reply. */
typedef enum sw_net_channel {
    SW_CHANNEL_CONTROL,
    SW_CHANNEL_CONTENT,
    SW_CHANNEL_SNAPSHOTS, /* unreliable and unordered */
    SW_CHANNEL_COUNT
} sw_net_channel;

/* Below the transport's `peer_count`. It may be reused once `disconnected` has returned. */
typedef size_t sw_peer_id;

typedef struct sw_peer_state {
    sw_transport_kind transport;
    sw_address address;
    bool local; /* a program on this machine, which a server without a key takes for an admin */
    /* Otherwise such a server takes it for this, as the game has vouched. */
    sw_role role;
    sw_player_id player;
    bool has_all_channels;
    uint32_t round_trip_ms;
    size_t max_unreliable;           /* bytes in one packet */
    size_t queued[SW_CHANNEL_COUNT]; /* bytes not yet sent or, if reliable, acknowledged */
} sw_peer_state;

/* A transport calls these only from within `service`. */
typedef struct sw_transport_events {
    void *user;
    void (*connected)(void *user, sw_peer_id peer);
    /* The bytes may be changed in place, and last until it returns. */
    void (*received)(void *user, sw_peer_id peer, sw_net_channel channel, uint8_t *bytes,
                     size_t size);
    /* Comes once for each peer that connected or was dialled. `by_peer`: the other side left. */
    void (*disconnected)(void *user, sw_peer_id peer, sw_status reason, bool by_peer);
    /* The transport itself turned something away. `from` may be NULL. */
    void (*refused)(void *user, const sw_address *from, sw_status status, const char *why);
} sw_transport_events;

typedef struct sw_transport sw_transport;

typedef struct sw_transport_ops {
    /* False if no peer is free. A failure to connect is reported by `disconnected`. */
    bool (*connect)(sw_transport *transport, const sw_address *address, sw_peer_id *peer);
    /* Queues a copy. A packet for a peer that is not connected, or is leaving, is dropped. */
    sw_status (*send)(sw_transport *transport, sw_peer_id peer, sw_net_channel channel,
                      const uint8_t *bytes, size_t size);
    /* Several threads may call this at once, while no other function runs. */
    sw_peer_state (*state)(const sw_transport *transport, sw_peer_id peer);
    /* Lifts the limits on a peer whose handshake is done. */
    void (*trust)(sw_transport *transport, sw_peer_id peer);
    /* Tells the peer `reason` once what is queued has arrived, or after `linger_ns` at most. */
    void (*disconnect)(sw_transport *transport, sw_peer_id peer, sw_status reason,
                       uint64_t linger_ns);
    /* Takes a bounded number of packets, and disconnects peers that have fallen silent. */
    void (*service)(sw_transport *transport, uint64_t now_ns);
    void (*flush)(sw_transport *transport);
    /* Sends what is queued, and then `reason`, to every peer, without waiting or any event. */
    void (*destroy)(sw_transport *transport, sw_status reason);
    /* Optional. What has been flushed on SW_CHANNEL_CONTROL is worth sending again before it is
     * known to be lost. */
    void (*hurry)(sw_transport *transport, sw_peer_id peer);
} sw_transport_ops;

/* Totals, with the headers of all lower layers. */
typedef struct sw_traffic {
    uint64_t bytes_sent, bytes_received;
    uint64_t datagrams_sent, datagrams_received;
} sw_traffic;

typedef struct sw_websocket_stats {
    uint32_t sockets, clients; /* open now, and of those, joined */
    uint64_t dropped;          /* unreliable packets that were not written, in all */
} sw_websocket_stats;

/* The implementation sets all but `events`. */
struct sw_transport {
    const sw_transport_ops *ops;
    sw_transport_events events;
    size_t peer_count;
    sw_address address; /* that it listens on */
    int socket;         /* readable when `service` has work; -1 if there is none */
    sw_traffic traffic;
};

#endif

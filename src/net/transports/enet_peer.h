/* The ENet transport's state, and the work on one of its connections: the size of its queue, and
 * time-outs that run on the caller's clock. */
#ifndef SW_NET_TRANSPORTS_ENET_PEER_H
#define SW_NET_TRANSPORTS_ENET_PEER_H

#include <enet/enet.h>

#include "net/transports/enet.h"

typedef struct sw_enet_peer {
    ENetPeer *enet;
    sw_address address;
    uint32_t connect_id;
    uint32_t last_acknowledged; /* ms on ENet's clock */
    size_t queued[SW_CHANNEL_COUNT];
    bool trusted;
    bool dialled;   /* this side asked for it */
    bool announced; /* the transport's owner knows of it; until then it is half open */
    bool ending;    /* it takes no more packets, because of `reason` */
    bool gone;      /* the other side has left, and will not answer */
    sw_status reason;
    uint64_t age_ns, silent_ns, unacknowledged_ns, linger_ns;
    ENetPacket *oldest_held, *newest_held; /* these three are kept by enet_intake.c */
    size_t held_bytes;
} sw_enet_peer;

typedef struct sw_enet_buffer sw_enet_buffer;

typedef struct sw_enet_transport {
    sw_transport base;
    ENetHost *host;
    bool listens;
    uint64_t timeout_ns;
    uint64_t swept_ns; /* when the time-outs were last checked */
    bool sweep_now;
    sw_enet_buffer *spare_buffers; /* for the bytes of snapshots */

    /* Kept by enet_intake.c. */
    uint64_t intake_ns;
    int64_t intake_credit; /* bytes */
    size_t next_turn;
    bool any_held;

    sw_enet_peer peers[]; /* one for each of the host's */
} sw_enet_transport;

static inline sw_address sw_address_from_enet(ENetAddress address)
{
    return (sw_address){.ip = ENET_NET_TO_HOST_32(address.host), .port = address.port};
}

/* Starts afresh on ENet's present connection. */
void sw_enet_peer_begin(sw_enet_peer *peer, ENetPeer *enet);

/* Replaces ENet's own policies. Call it once the peer has connected, and from time to time. */
void sw_enet_peer_tune(sw_enet_peer *peer);

/* The first reason stands. */
void sw_enet_peer_end(sw_enet_peer *peer, sw_status reason, uint64_t linger_ns);

/* Those of sw_transport_ops that concern one peer. */
sw_status sw_enet_send(sw_transport *base, sw_peer_id id, sw_net_channel channel,
                       const uint8_t *bytes, size_t size);
sw_peer_state sw_enet_state(const sw_transport *base, sw_peer_id id);
void sw_enet_hurry(sw_transport *base, sw_peer_id id);
void sw_enet_trust(sw_transport *base, sw_peer_id id);
void sw_enet_disconnect(sw_transport *base, sw_peer_id id, sw_status reason, uint64_t linger_ns);

/* Call once ENet has let go of all its packets. */
void sw_enet_free_buffers(sw_enet_transport *transport);

/* Lets time pass. True if the connection should now be closed, for its `reason`. */
bool sw_enet_peer_age(sw_enet_peer *peer, uint64_t elapsed_ns, uint64_t timeout_ns);

#endif

/* One of the game's connections, and the link that it carries. Links come and go within it, so a
 * client can join again without the game's help. proto/README.md describes the packets. */
#ifndef SW_NET_TRANSPORTS_CUSTOM_PEER_H
#define SW_NET_TRANSPORTS_CUSTOM_PEER_H

#include <uthash.h>

#include "kernel/bytes.h"
#include "net/transports/custom.h"

#define SW_CUSTOM_VERSION 1
#define SW_CUSTOM_HEADER 3            /* the kind, and the link's number */
#define SW_CUSTOM_WINDOW (256U << 10) /* reliable bytes given to the game and not acknowledged */
#define SW_CUSTOM_PINGS 8

/* The first three are the channels. */
enum { SW_PACKET_STATUS = SW_CHANNEL_COUNT, SW_PACKET_OPEN, SW_PACKET_CLOSE };

/* A reliable channel is a stream of messages, each after its length in four bytes. */
typedef struct sw_custom_stream {
    sw_writer out, in;
    size_t out_at;                         /* bytes of `out` that have been sent */
    uint32_t sent, acknowledged, received; /* totals, which wrap */
} sw_custom_stream;

typedef struct sw_custom_link {
    bool in_use, announced, trusted;
    bool must_open;    /* it has yet to tell the server */
    bool heard;        /* anything has come */
    bool ending, gone; /* the second, if the other side ended it */
    bool status_due;
    uint16_t number;
    sw_status reason;
    uint64_t linger_ns, silent_ns, stuck_ns;
    sw_custom_stream streams[SW_CHANNEL_SNAPSHOTS];
    uint16_t last_ping, pong;
    uint64_t next_ping_ns, round_trip_ns;
    struct {
        uint16_t number; /* 0 once answered */
        uint64_t sent_ns;
    } pings[SW_CUSTOM_PINGS];
} sw_custom_link;

typedef struct sw_custom_peer {
    uint64_t number;    /* the game's */
    sw_address address; /* with a port of 0, if it has only its number */
    bool in_use, lost, overflowed, kicked;
    sw_status loss; /* what ends its link once it is lost */
    sw_role role;
    sw_player_id player;
    sw_writer inbox; /* packets, each after its length in two bytes */
    uint32_t opens;  /* in the second that ends at `opens_until_ns` */
    uint64_t opens_until_ns;
    sw_custom_link link;
    UT_hash_handle hh;
} sw_custom_peer;

typedef struct sw_custom_transport {
    sw_transport base;
    sw_transport_def def;
    bool listens;
    uint16_t last_link;
    uint64_t timeout_ns, now_ns;
    sw_custom_peer *by_number; /* those that are not lost */
    size_t peers_used;         /* none from here on has been in use */
    sw_custom_peer peers[];
} sw_custom_transport;

static inline sw_address sw_custom_address(const sw_custom_peer *peer)
{
    return peer->address.port ? peer->address : (sw_address){.is_peer = true, .peer = peer->number};
}

/* Bytes that are not yet sent or acknowledged. */
static inline size_t sw_custom_queued(const sw_custom_stream *stream)
{
    return stream->out.size - stream->out_at + (stream->sent - stream->acknowledged);
}

/* NULL if a server has no such peer, or has lost it. */
sw_custom_peer *sw_custom_find(sw_custom_transport *transport, uint64_t number);

/* Gives the game one packet of the peer's link. False if it did not take it. */
bool sw_custom_put(sw_custom_transport *transport, sw_custom_peer *peer, unsigned kind,
                   const uint8_t *bytes, size_t size);

/* Sends what is due, until `window` bytes await acknowledgement. */
void sw_custom_flush(sw_custom_transport *transport, sw_custom_peer *peer, size_t window);

/* Handles one packet, of at least SW_CUSTOM_HEADER bytes. */
void sw_custom_take(sw_custom_transport *transport, sw_custom_peer *peer, uint8_t *packet,
                    size_t size);

/* The first reason stands. */
void sw_custom_end(sw_custom_link *link, sw_status reason, uint64_t linger_ns);

/* Moves a link's time-outs on, and closes it if it is over. */
void sw_custom_age(sw_custom_transport *transport, sw_custom_peer *peer, uint64_t elapsed_ns);

/* Tells the other side the link's reason, unless it ended the link itself, and frees the link. */
void sw_custom_drop(sw_custom_transport *transport, sw_custom_peer *peer);

#endif

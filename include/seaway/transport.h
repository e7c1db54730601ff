/* Seaway over a game's own network, in place of ENet or beside it. The game carries small packets
 * between a server and each of its clients. Seaway splits, paces and seals them, and keeps its own
 * time-outs and round trips.
 *
 * While a connection lasts, its reliable packets must arrive whole, once and in order. The others
 * must arrive whole or not at all, and may be repeated or out of order. */
#ifndef SEAWAY_TRANSPORT_H
#define SEAWAY_TRANSPORT_H

#include <seaway/base.h>

/* The most bytes in a packet that a game's network is asked to carry. */
#define SW_MAX_PACKET 1200

/* How Seaway sends over the game's network. sw_server_def and sw_client_def take one, and copy it.
 * The hooks run inside calls of the server or client, its destruction included. Of any server or
 * client they may call only sw_server_connected, sw_server_received, sw_server_lost,
 * sw_client_received and sw_client_lost. */
typedef struct sw_transport_def {
    uint32_t size;
    uint32_t max_packet; /* for `send`, in bytes: from 512 to SW_MAX_PACKET, the default */
    void *user;          /* given to each hook */
    /* Sends a copy. `peer` is the game's own number for a client; a client's server is 0. Return
     * false if there is no room or no connection now: a reliable packet is then offered again. */
    bool (*send)(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable);
    /* Optional: Seaway's session with the peer is over. The game may close the connection, once
     * what was sent has left. While it stays open, the client can join again, unless it was kicked.
     */
    void (*disconnect)(void *user, uint64_t peer, sw_status reason);
} sw_transport_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_transport_def_init(sw_transport_def *def, uint32_t size);

/* An sw_transport_def with every member at its default. Start from this. */
static inline sw_transport_def sw_transport_def_default(void)
{
    sw_transport_def def;
    sw_transport_def_init(&def, sizeof def);
    return def;
}

#endif

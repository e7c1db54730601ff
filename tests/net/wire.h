/* A game with its own network, written on the public headers alone: a server, and clients that
 * reach it through a seeded wire with delay and loss. A client's peer number is its index. */
#ifndef SW_TESTS_NET_WIRE_H
#define SW_TESTS_NET_WIRE_H

#include <seaway/server.h>

#include "kernel/list.h"

#define WIRE_PEERS 4
#define WIRE_FRAME_NS 10000000

typedef struct wire_end {
    struct test_wire *wire;
    sw_client *client;
    bool frozen, full;     /* it is not updated; the server's sends to it are turned down */
    sw_status disconnects; /* the reason that the server last gave the game */
    uint64_t last_reliable_ns[2];
} wire_end;

/* Starts zeroed but for the first three. */
typedef struct test_wire {
    double round_trip_ms, loss; /* a lost reliable packet comes a round trip late */
    uint32_t max_packet;
    sw_server *server;
    wire_end ends[WIRE_PEERS];
    uint64_t now_ns, random;
    SW_LIST_OF(struct wire_packet) packets;
} test_wire;

/* Fills in the def's transport, and a harbor if it has no world. */
void wire_serve(test_wire *wire, sw_server_def def);

/* Adds a client that asks to be an admin, and player 99. `token` may be NULL. */
sw_client *wire_connect(test_wire *wire, uint64_t peer, sw_role role, sw_player_id player,
                        const char *token);

void wire_run(test_wire *wire, double seconds);
sw_reply wire_wait(test_wire *wire, sw_client *client);
void wire_finish(test_wire *wire);

#endif

/* A stock ENet client on the virtual network, for doing what the client library never would. */
#ifndef SW_TESTS_NET_RAW_H
#define SW_TESTS_NET_RAW_H

#include <enet/enet.h>

#include "net/message.h"
#include "tests/support/rig.h"

typedef struct raw_client {
    ENetHost *host;
    ENetPeer *peer;
    bool connected, disconnected;
    sw_status reason;    /* of the disconnection */
    size_t messages[32]; /* received, by their field of ServerMessage */
    size_t refusals[SW_STATUS_LIMIT];
    sw_pb_Refusal last_refusal;
    sw_writer *triangles; /* if set, gets the data of each Triangles */
} raw_client;

/* Asks to connect to the rig's address, and does not wait. */
raw_client raw_dial(uint32_t mtu);

/* Connects, and with `raw_join` also says hello and waits for the welcome. */
raw_client raw_connect(test_rig *rig);
raw_client raw_join(test_rig *rig, sw_role role);

void raw_send(raw_client *raw, const void *bytes, size_t size);
void raw_say(raw_client *raw, uint64_t id, uint32_t tag, const pb_msgdesc_t *fields,
             const void *body);
void raw_ask(raw_client *raw, uint64_t id, const sw_query *query);

void raw_service(raw_client *raw);

/* Ticks the rig, servicing the client each time. */
void raw_run(test_rig *rig, raw_client *raw, double seconds);

void raw_close(raw_client *raw);

#endif

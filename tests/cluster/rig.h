/* Several nodes, each with a server core, and their clients: on the memory broker and the virtual
 * network, whose clock they share. Whatever goes wrong unasked fails the test. */
#ifndef SW_TESTS_CLUSTER_RIG_H
#define SW_TESTS_CLUSTER_RIG_H

#include <seaway/client.h>

#include "server/cluster/node.h"
#include "server/core/server.h"
#include "tests/support/memory_broker.h"
#include "tests/support/network.h"
#include "tests/support/test.h"

enum { FLEET_NODES = 8, FLEET_CLIENTS = 16 };

typedef struct fleet_def {
    uint64_t seed;
    const char *world; /* as for test_world; it must outlast the fleet */
    double lease;      /* 1 s by default */
    double border;
    double broker_latency_ms; /* each way */
    network_conditions network;
    bool sealed; /* as in rig_def */
} fleet_def;

typedef struct fleet_node {
    struct test_fleet *fleet;
    char name[SW_NAME_SIZE];
    char address[32];
    const char *world;
    sw_broker *broker;
    sw_node *node; /* NULL once it is dead */
    sw_sim *sim;   /* these two are replaced when it gains or loses a territory */
    sw_server *server;
    bool paused;                     /* time passes, but it does nothing */
    uint64_t step_ns, busy_until_ns; /* how long each step takes it, and when the last ends */
    sw_error failure; /* of its node, which is then dead; the test must have set `may_fail` */
    bool may_fail;
    char last_log[1200]; /* its latest warning or error */
} fleet_node;

typedef struct test_fleet {
    fleet_def def;
    memory_hub *hub;
    uint32_t tick_rate;
    uint8_t key[SW_KEY_SIZE];
    /* As in sw_node_def, for the nodes that are added from now on. Each may be left zeroed. */
    uint32_t revision;
    const char *world_path;
    bool removing;
    fleet_node nodes[FLEET_NODES];
    sw_client *clients[FLEET_CLIENTS];
    /* Each may be NULL. They are called once a node has a new server, after each of its steps, and
     * before its server is destroyed. */
    void (*opened)(fleet_node *node), (*stepped)(fleet_node *node), (*closing)(fleet_node *node);
    void *user;
} test_fleet;

test_fleet *fleet_create(fleet_def def);
void fleet_destroy(test_fleet *fleet);

/* Starts a node in the first free place, whose address is that place's. `holds` is NULL for a
 * standby, and `world` for the fleet's. It has yet to join. */
fleet_node *fleet_add(test_fleet *fleet, const char *name, const char *holds, const char *world);

/* The same, and waits until it has a server; a holder also until it has IDs to give. */
fleet_node *fleet_start(test_fleet *fleet, const char *name, const char *holds);

/* With no word to anyone. */
void fleet_kill(fleet_node *node);

/* As on SIGTERM. Time passes until it has left. */
void fleet_drain(fleet_node *node);

/* One tick's worth of time, in quarters. Clients are updated once. */
void fleet_tick(test_fleet *fleet);
void fleet_run(test_fleet *fleet, double seconds);

/* The node that may act and holds a body, or NULL. Fails the test if two do. */
fleet_node *fleet_holder(test_fleet *fleet, sw_body_id body);

/* Adds a client, and ticks until it has joined. `def` may be NULL; its `server` is filled in. */
sw_client *fleet_join(fleet_node *node, const sw_client_def *def);

/* These tick until the reply comes, dropping the client's other replies. */
sw_reply fleet_wait(test_fleet *fleet, sw_client *client, uint64_t ticket);
sw_reply fleet_command(test_fleet *fleet, sw_client *client, const sw_command *command);
sw_reply fleet_query(test_fleet *fleet, sw_client *client, const sw_query *query);

#endif

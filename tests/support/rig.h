/* One server and its clients on the virtual network, for tests and benchmarks. Add $(rig_support)
 * to a program's sources and link $(server_stack). Whatever goes wrong unasked aborts. */
#ifndef SW_TESTS_SUPPORT_RIG_H
#define SW_TESTS_SUPPORT_RIG_H

#include <seaway/client.h>

#include "kernel/bounds.h"
#include "server/core/server.h"
#include "tests/support/network.h"

#define RIG_ADDRESS "127.0.0.1:7447"
#define RIG_UNIX_START 1800000000U

typedef struct rig_def {
    uint64_t seed;
    network_conditions network;
    bool sealed; /* the server has a key, and clients that bring no token are given one */
    const char *match;
    uint32_t max_clients;
    uint32_t threads;
    uint64_t (*stopwatch)(void); /* as in sw_core_def */
} rig_def;

typedef struct test_rig {
    rig_def def;
    sw_sim *sim;
    sw_server *server;
    uint8_t key[SW_KEY_SIZE];
    sw_client *clients[SW_MAX_CLIENTS]; /* NULL where one was removed */
    bool frozen[SW_MAX_CLIENTS];        /* a frozen client is not updated */
    size_t client_count;
    bool server_frozen;  /* time passes, but the server is neither serviced nor ticked */
    uint64_t tick_ns;    /* the network's time at the last tick */
    char last_log[1200]; /* the server's latest warning */
} test_rig;

/* Starts the network, a simulation that takes `world`, and a server. */
test_rig *rig_create(sw_world *world, rig_def def);
void rig_destroy(test_rig *rig);

/* Replaces the server and its simulation with ones on `sim`, which it takes: a new epoch. */
void rig_restart(test_rig *rig, sw_sim *sim);

sw_server_time rig_now(void);

/* Adds a client, which has yet to join. `def` may be NULL; its `server` is filled in. */
sw_client *rig_add(test_rig *rig, const sw_client_def *def);

/* Adds a client and ticks until it has joined. */
sw_client *rig_join(test_rig *rig, const sw_client_def *def);

void rig_remove(test_rig *rig, sw_client *client);

/* One tick's worth of time. The server is serviced whenever it is readable, to the nearest quarter
 * of a tick; each client is updated once, half way; the server ticks at the end. */
void rig_tick(test_rig *rig);
void rig_run(test_rig *rig, double seconds);

/* These tick until the reply comes, dropping the client's other replies. */
sw_reply rig_wait(test_rig *rig, sw_client *client, uint64_t ticket);
sw_reply rig_command(test_rig *rig, sw_client *client, const sw_command *command);
sw_reply rig_query(test_rig *rig, sw_client *client, const sw_query *query);

#endif

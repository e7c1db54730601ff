/* A view and a replica with no transport between them, so that a test decides what arrives. */
#ifndef SW_TESTS_REPLICATION_PAIR_H
#define SW_TESTS_REPLICATION_PAIR_H

#include "client/replica/driver.h"
#include "server/replication/replication.h"

typedef struct test_pair {
    sw_sim *sim;
    sw_replicator *replicator;
    sw_view *view;
    sw_world *world; /* the client's */
    sw_replica *replica;
    uint64_t now_ns;
    bool content_stalled;  /* the reliable channel delivers nothing */
    int snapshots_lost_in; /* every so many snapshots, one is lost; 0 for none */
    bool inputs_lost;
    /* Optional: called after each step, before the replicator looks; and after each update. */
    void (*stepped)(struct test_pair *pair);
    void (*updated)(struct test_pair *pair);
    void *user;
    uint8_t snapshot[SW_MAX_DATAGRAM], input[SW_MAX_DATAGRAM]; /* the last of each */
    size_t snapshot_size, input_size;
} test_pair;

/* On the witness's harbour and `more`. Returns once the replica is ready. */
test_pair *pair_create(const char *more, uint64_t start_tick, sw_view_options options);
void pair_destroy(test_pair *pair);

void pair_run(test_pair *pair, int ticks);

/* A body's floodwater and gear, on the server and as a client draws it. */
sw_body_detail true_detail(const sw_sim *sim, sw_body_id id);
sw_body_detail drawn_detail(const sw_replica *replica, sw_body_id id, sw_drawn_body *drawn);

#endif

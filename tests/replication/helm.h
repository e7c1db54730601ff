/* A player who steers one body, for tests and benchmarks. Whatever goes wrong unasked aborts. */
#ifndef SW_TESTS_REPLICATION_HELM_H
#define SW_TESTS_REPLICATION_HELM_H

#include "tests/replication/witness.h"

typedef struct helmsman {
    witness *w;
    sw_client *client;
    sw_replica *replica;
    sw_body_id body;
} helmsman;

/* A new player, who has been given the body of that name and sees `radius` metres. */
helmsman helm_take(witness *w, const char *name, double radius);

/* Each gives the body as it is then drawn: after one tick, or after that time. */
sw_drawn_body helm_steer(helmsman *h, sw_controls controls);
sw_drawn_body helm_hold(helmsman *h, sw_controls controls, double seconds);

/* Writes an OBJ file of a basin's four walls, without floor or lid, each of `2 cuts^2` triangles.
 * They stand 30 m from the origin, from 3 m below it to 4 m above. */
void helm_write_basin(const char *path, int cuts);

#endif

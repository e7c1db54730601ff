/* What nodes must have alike, beyond the world. It is compared with the nodes that are alive and
 * is in no log, so a cluster that has been stopped may start with another key. */
#ifndef SW_SERVER_CLUSTER_LIKENESS_H
#define SW_SERVER_CLUSTER_LIKENESS_H

#include "server/cluster/node.h"

/* Of one other node. Starts zeroed. */
typedef struct sw_likeness {
    uint64_t peer;           /* its ID */
    uint64_t rules_alike_ns; /* when the two last ran the same rules */
    bool rules_told;
} sw_likeness;

/* Tells one script, with its modules, from another. 0 for none. */
uint64_t sw_digest_rules(const sw_world *world);

/* Logs each difference once. It fails for a node that is joining, and would admit other clients
 * than one that is there. */
sw_status sw_compare_nodes(sw_node *node, sw_error *error);

#endif

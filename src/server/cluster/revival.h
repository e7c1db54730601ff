/* Making a node's simulations: a standby's, a new territory's, or that which a ledger has. */
#ifndef SW_SERVER_CLUSTER_REVIVAL_H
#define SW_SERVER_CLUSTER_REVIVAL_H

#include "server/cluster/post.h"

/* Starts zeroed. */
typedef struct sw_revival {
    sw_sim *sim;
    sw_post post;
    size_t additions; /* that its world has had */
    bool restored;    /* from a ledger */
} sw_revival;

/* `records` are a ledger's, from its last checkpoint on; or none. SW_NOT_READY says that the node
 * has yet to hear of additions to the world. Free the revival even if it fails. */
sw_status sw_revive(sw_node *node, sw_territory territory, sw_span records, sw_revival *revival,
                    sw_error *error);

/* Leaves it zeroed. */
void sw_revival_free(sw_revival *revival);

#endif

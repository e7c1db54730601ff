/* All the nodes of a cluster run one simulation revision and one format. The charter says which. A
 * later one takes the cluster over once no other node runs, and an earlier one is refused.
 *
 * So that any two releases can name each other, these never change: an edition as the charter has
 * it, the head of a message, and a beat up to its node's name. */
#ifndef SW_SERVER_CLUSTER_EDITION_H
#define SW_SERVER_CLUSTER_EDITION_H

#include "server/cluster/node.h"

typedef struct sw_edition {
    uint64_t format, revision;
    char release[SW_NAME_SIZE];
    char node[SW_NAME_SIZE]; /* that brought it */
} sw_edition;

/* The last node that was heard to have another edition, or another cluster of this name. */
typedef struct sw_stranger {
    uint64_t heard_ns;
    char running[SW_NAME_SIZE]; /* the name of one of this cluster that is not leaving; or "" */
} sw_stranger;

/* These have all of it but the format, with which every entry starts. */
void sw_edition_write(const sw_node *node, sw_writer *entry);
sw_status sw_edition_read(sw_node *node, uint64_t format, sw_reader *entry, sw_error *error);

bool sw_edition_is_outdated(const sw_node *node);

/* Whether the node may now bring an outdated cluster to its own. It fails if others still run. */
sw_status sw_edition_may_upgrade(const sw_node *node, bool *may, sw_error *error);

void sw_edition_hear_stranger(sw_node *node, bool is_of_this_cluster, sw_reader *beat);

#endif

/* The nodes that are alive. Each beats 20 times a second with what it holds, its clock, and how
 * many letters its ledger has from each territory. */
#ifndef SW_SERVER_CLUSTER_ROSTER_H
#define SW_SERVER_CLUSTER_ROSTER_H

#include "server/cluster/node.h"

/* Starts zeroed. */
typedef struct sw_node_roster {
    sw_peer_node peers[SW_MAX_NODES];     /* this one first; an ID of 0 is a free place */
    uint64_t terms[SW_MAX_TERRITORY + 1]; /* the latest that has been heard of */
    uint64_t beat_ns;
    bool beat_due;
} sw_node_roster;

void sw_roster_hear_beat(sw_node *node, uint64_t id, sw_reader *message);

/* Forgets the silent, and beats if that is due. */
void sw_roster_service(sw_node *node);

/* Tells the others not to wait for more. */
void sw_roster_sign_off(sw_node *node);

#endif

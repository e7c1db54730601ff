/* A node that holds nothing follows the ledger of each territory whose holder has gone quiet, and
 * claims the first whose lease ends. */
#ifndef SW_SERVER_CLUSTER_WATCH_H
#define SW_SERVER_CLUSTER_WATCH_H

#include "server/cluster/ledger.h"
#include "server/cluster/revival.h"

typedef struct sw_watched {
    bool following, current;
    bool was_held; /* a holder has been heard */
    uint64_t last; /* the number of its last entry */
    uint64_t quiet_since_ns;
    sw_ledger_head head; /* of that entry */
    sw_writer records;   /* from its last checkpoint on */
} sw_watched;

/* Starts zeroed. */
typedef struct sw_watch {
    sw_watched territories[SW_MAX_TERRITORY + 1];
    uint64_t since_ns;

    /* The claim that is being appended. */
    sw_territory claimed;
    uint64_t claimed_term, claimed_ns;
    sw_revival revival;
} sw_watch;

/* Takes what is heard of a ledger that this node does not hold. */
sw_status sw_watch_hear(sw_node *node, const sw_heard *heard, sw_error *error);

/* No holder could renew its lease while the broker was away, so each gets a whole one. */
void sw_watch_note_reconnection(sw_node *node);

sw_status sw_watch_service(sw_node *node, sw_error *error);

/* Whether the territory that the node was started for may be about to be its own. */
bool sw_watch_awaits_home(const sw_node *node);

/* Stops following. */
void sw_watch_end(sw_node *node);

#endif

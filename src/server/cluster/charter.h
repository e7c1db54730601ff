/* The log that all nodes follow: the cluster's world and edition, its territories, and what has
 * been added to the world since. An entry starts with its format and its kind.
 *
 * It also has the horizon, the last tick that any node may step. A change to the water is stored
 * only if it starts after the horizon then stored, so no node can have passed it unawares. */
#ifndef SW_SERVER_CLUSTER_CHARTER_H
#define SW_SERVER_CLUSTER_CHARTER_H

#include "server/cluster/edition.h"
#include "sim/share/atlas.h"

#define SW_CHARTER_LOG "world"

typedef enum sw_charter_entry {
    SW_CHARTER_FOUNDING = 1, /* an edition, and see founding.h */
    SW_CHARTER_UPGRADE,      /* an edition */
    SW_CHARTER_TERRITORY,    /* its regions, as text */
    SW_CHARTER_ADDITION,     /* whose proposal it was, and a command */
    SW_CHARTER_HORIZON,      /* the tick at which it was set, the horizon, the time given up */
    SW_CHARTER_CLOSING,      /* a territory: see territories.h */
    SW_CHARTER_CLOSED
} sw_charter_entry;

/* A command that was taken from the simulation, to be stored. */
typedef struct sw_proposal {
    sw_command command; /* owns its content */
    uint64_t ticket;
    uint64_t given_ticket; /* once it has come back from the log; or 0 */
    bool stored;
} sw_proposal;

/* Starts zeroed. */
typedef struct sw_charter {
    bool current; /* all that the log had at the start has been heard */
    bool was_empty;
    uint64_t last; /* the number of the last entry heard */
    sw_edition edition;
    sw_atlas atlas;
    char *names[SW_MAX_TERRITORY + 1];
    sw_territory closing;
    uint64_t closings; /* how many there have been */
    uint64_t closed;   /* a bit for each */
    uint64_t horizon, horizon_set_tick;
    SW_LIST_OF(sw_writer) additions; /* each entry that adds to the world */
    size_t given;                    /* how many of them the simulation has had */

    bool appending;
    uint64_t appended_after;
    uint64_t awaited;   /* no append until the log has been heard up to here */
    uint64_t proposing; /* the ticket of the one that is being appended, or 0 */
    uint64_t session;   /* marks the proposals of this simulation */
    SW_LIST_OF(sw_proposal) proposals;
} sw_charter;

sw_status sw_charter_hear(sw_node *node, const sw_heard *heard, sw_error *error);

/* Appends whatever is due. */
sw_status sw_charter_service(sw_node *node, sw_error *error);

/* For that: write the rest of an entry, which is then stored only if it follows the last heard. */
sw_writer *sw_charter_begin_entry(sw_node *node, sw_charter_entry kind);
sw_status sw_charter_append(sw_node *node, sw_error *error);

/* Adds the first so many additions to a world that has had none. */
sw_status sw_charter_extend_world(const sw_charter *charter, sw_world *world, size_t count,
                                  sw_error *error);

/* For a new simulation, whose world has had so many. */
void sw_charter_restart(sw_charter *charter, size_t given);

/* Takes the simulation's own additions to be stored, and gives it those that have been. */
sw_status sw_charter_before_step(sw_node *node, sw_error *error);
void sw_charter_after_step(sw_node *node);

void sw_charter_free(sw_charter *charter);

#endif

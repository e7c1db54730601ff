/* Mirrors between nodes: asking for them, sending them, and taking them in. They are not stored or
 * confirmed, since the next makes up for one that is lost. */
#ifndef SW_SERVER_CLUSTER_BORDER_H
#define SW_SERVER_CLUSTER_BORDER_H

#include "server/cluster/node.h"
#include "sim/share/mirroring.h"

typedef struct sw_asked {
    uint64_t key;
    sw_want_kind kind;
    uint64_t until_ns;
} sw_asked;

/* Starts zeroed, but for the mirroring's border. */
typedef struct sw_border {
    sw_mirroring mirroring; /* its watchers have the places of the roster's peers */
    sw_writer inbox;        /* parcels, each as a span */
    uint64_t unsteady_ticks[SW_MAX_TERRITORY + 1]; /* when its holder was last away or astray */

    SW_LIST_OF(sw_asked) asked;
    sw_keymap asked_indices;
    sw_wants wants;
    uint64_t wants_hash, wants_reviewed_ns, wants_sent_ns;
    uint64_t heard_hashes[SW_MAX_NODES];
    bool wants_due;
} sw_border;

void sw_border_free(sw_border *border);

/* For a new simulation. */
void sw_border_restart(sw_node *node);

/* A peer has come, gone or changed its territory. */
void sw_border_note_peer(sw_node *node, size_t place);

void sw_border_hear_wants(sw_node *node, const sw_peer_node *from, sw_reader *message);
void sw_border_hear_mirrors(sw_node *node, const sw_peer_node *from, sw_reader *message);

sw_status sw_border_service(sw_node *node, sw_error *error);
sw_status sw_border_before_step(sw_node *node, sw_error *error);
sw_status sw_border_after_step(sw_node *node, sw_error *error);

#endif

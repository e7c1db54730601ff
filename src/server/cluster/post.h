/* Handovers on their way between territories. Each is a numbered letter, which is sent once the
 * giver's ledger has it, and again until the taker's has it too. So it is taken exactly once,
 * whichever of the two dies. */
#ifndef SW_SERVER_CLUSTER_POST_H
#define SW_SERVER_CLUSTER_POST_H

#include "server/cluster/node.h"
#include "sim/share/departures.h"

/* With one other territory. Letters are numbered from 1. */
typedef struct sw_correspondence {
    uint64_t confirmed; /* the other's ledger has so many of ours */
    sw_writer outbox;   /* the rest, each as a span */
    uint64_t received;  /* the simulation has had so many of theirs */

    /* These are not stored. */
    uint64_t posted;        /* how many of ours have been sent, */
    size_t posted_bytes;    /* where they end in the outbox, */
    uint64_t posted_ns;     /* and since when the first has been waited for */
    sw_writer inbox;        /* those after `received`, likewise */
    uint64_t waiting;       /* how many that is */
    uint64_t acknowledged;  /* our ledger has so many of theirs, */
    uint64_t acknowledging; /* and will have so many once its append is stored */
    uint64_t gift_tick;
    bool complained;
} sw_correspondence;

/* Starts zeroed. */
typedef struct sw_post {
    sw_correspondence with[SW_MAX_TERRITORY + 1];
} sw_post;

/* Leaves it zeroed. */
void sw_post_free(sw_post *post);

/* What a checkpoint keeps. Reading takes an empty post, and untrusted bytes. */
void sw_post_write(const sw_post *post, sw_writer *writer);
void sw_post_read(sw_post *post, sw_reader *reader);

void sw_post_hear_letter(sw_node *node, sw_reader *message);
void sw_post_hear_confirmation(sw_node *node, sw_territory from, uint64_t count);

/* Sends the letters that may go, and those that are overdue. */
void sw_post_service(sw_node *node);

/* Gives the simulation the handovers that have come, and writes those that are to go. */
sw_status sw_post_before_step(sw_node *node, sw_error *error);
sw_status sw_post_after_step(sw_node *node, sw_error *error);

#endif

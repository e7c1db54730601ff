/* A territory's log, as its holder writes it. It has all that a successor needs: a checkpoint, and
 * each tick's commands and handovers since.
 *
 * It is also the lease. Each entry is stored only if it follows the holder's last. The holder acts
 * for one lease from when it sent an entry that was stored, and a standby waits for one lease from
 * when it heard that entry, so the two never act at once. */
#ifndef SW_SERVER_CLUSTER_LEDGER_H
#define SW_SERVER_CLUSTER_LEDGER_H

#include "server/cluster/node.h"

#define SW_LEDGER_NAME_SIZE 16

/* An entry is its format, its head, and then records, each of which starts with its kind. */
typedef struct sw_ledger_head {
    bool whole;    /* its first record is a checkpoint */
    bool released; /* its holder has stopped, and nothing was lost */
    uint64_t term;
    uint64_t lease_ns;
    uint64_t closings; /* that its holder had heard of, and so a successor must have */
    char holder[SW_NAME_SIZE];
} sw_ledger_head;

typedef enum sw_ledger_record {
    SW_LEDGER_CHECKPOINT = 1, /* the revision, the world's additions, the post, a saved state */
    SW_LEDGER_COMMAND,        /* a span, for the next tick */
    SW_LEDGER_RECEIPT,        /* a territory, and how many of its letters have been taken */
    SW_LEDGER_TICK,           /* its hash, and the world's additions by then */
    SW_LEDGER_LETTER,         /* a territory and a span, written after the last tick */
    /* The saved state of a holder that is drained. Another revision starts from it, since it
     * would step to a different one. */
    SW_LEDGER_STOP
} sw_ledger_record;

typedef struct sw_ledger {
    sw_territory territory; /* 0 while none is held */
    uint64_t term;
    char name[SW_LEDGER_NAME_SIZE];
    uint64_t last; /* the number of its last entry */
    uint64_t lease_ends_ns;
    uint64_t stored_tick, stored_closings, checkpoint_tick;

    sw_writer records; /* not yet appended */
    uint64_t records_tick;
    bool whole, urgent;
    /* A checkpoint and the records since. It takes their place after the next tick, so that a
     * successor always steps, and has a last tick's events. */
    sw_writer coming;
    sw_writer encoded;

    /* The append that is under way, or the last. */
    bool appending, releasing;
    uint64_t sent_ns, sent_tick, sent_closings;
} sw_ledger;

void sw_ledger_name(sw_territory territory, char name[SW_LEDGER_NAME_SIZE]);
void sw_ledger_write_head(const sw_ledger_head *head, sw_writer *writer);
void sw_ledger_read_head(sw_reader *reader, sw_ledger_head *head);

/* Follows the node's simulation, from a checkpoint of it if `checkpoint` is set. */
void sw_ledger_follow(sw_node *node, bool checkpoint);

void sw_ledger_note_receipt(sw_ledger *ledger, sw_territory from, uint64_t count);
void sw_ledger_note_letter(sw_ledger *ledger, sw_territory to, sw_span letter);

/* Call after each step, before its letters are written. */
void sw_ledger_note_step(sw_node *node);

/* The outcome of its append. False if the territory has been taken. */
bool sw_ledger_hear(sw_node *node, const sw_heard *heard);

/* Appends what is due. */
sw_status sw_ledger_service(sw_node *node, sw_error *error);

/* Leaves it zeroed. */
void sw_ledger_free(sw_ledger *ledger);

#endif

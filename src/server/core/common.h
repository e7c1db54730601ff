/* A server's side of the commons. Its own changes to rights and values take effect at once, and are
 * proposed. Those of the log follow, but for any that one of its own, still on its way, will
 * replace. So each node ends with the last in the log. An increment replaces nothing: a node has
 * the log's sum, and its own that are still on their way. */
#ifndef SW_SERVER_CORE_COMMON_H
#define SW_SERVER_CORE_COMMON_H

#include <seaway/server.h>

#include "kernel/keymap.h"
#include "server/commons/commons.h"

/* The last batch in which it proposed to change each thing, as an offset from `base`. */
typedef struct sw_proposed {
    sw_keymap batches;
    uint64_t base, last;
} sw_proposed;

/* A SET_VALUE of this server's in the coming step. */
typedef struct sw_due_value {
    uint64_t ticket;
    sw_holder_key holder;
    char name[SW_NAME_SIZE];
    bool increment;
    double amount; /* these two are an increment's */
    sw_audience audience;
} sw_due_value;

/* One of this server's that has yet to be heard. */
typedef struct sw_increment {
    uint64_t key, batch;
    double amount;
    double sum; /* in the first for each key: of them all */
} sw_increment;

/* Starts zeroed. */
typedef struct sw_common {
    sw_commons *commons;     /* NULL outside a cluster */
    sw_proposed proposed[2]; /* the newer first; the older is emptied when all of it is heard */
    bool applying;           /* a change to the rights is the log's */
    bool rights_stale, values_stale;     /* any may differ from what is agreed */
    SW_LIST_OF(sw_holder_key) unsettled; /* holders whose values may differ */
    SW_LIST_OF(sw_due_value) due;        /* by ticket */
    SW_LIST_OF(sw_increment) increments;
    sw_keymap keys; /* before a step, the first of those for each; after it, what it has set */
    sw_writer scratch;
} sw_common;

void sw_common_open(sw_server *server, sw_commons *commons);
void sw_common_close(sw_server *server);

/* Notes a proposal about the thing with that key, and asks whether one has yet to be heard. */
void sw_common_note_proposal(sw_common *common, uint64_t key, uint64_t batch);
bool sw_common_is_pending(const sw_common *common, uint64_t key);

/* Whether the cluster has values that only the coming step brings into the simulation. */
static inline bool sw_common_lacks_values(const sw_common *common)
{
    return common->values_stale && common->commons->agreed.values.holders.count > 0;
}

/* At the start of a tick, and at its end. */
void sw_common_take_news(sw_server *server);
void sw_common_flush(sw_server *server);

/* common_values.c. The first comes before any proposal, and the others around the step. */
void sw_common_seed(sw_server *server);
void sw_common_values_before_step(sw_server *server);
void sw_common_values_after_step(sw_server *server);

#endif

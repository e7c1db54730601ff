/* The commands that the rules have given for the next tick, so that they read their own changes. */
#ifndef SW_RULES_PENDING_H
#define SW_RULES_PENDING_H

#include <seaway/sim.h>

#include "kernel/bytes.h"
#include "kernel/keymap.h"
#include "kernel/list.h"
#include "rules/sandbox/place.h"

typedef struct sw_pending_entry {
    uint64_t ticket; /* first, for sw_compare_keys */
    sw_script_place place;
    size_t text_at;     /* of a value's text */
    sw_command command; /* with an increment as its sum */
    bool away;          /* in a cluster: its result has yet to come */
    uint64_t tick;      /* when it was given */
} sw_pending_entry;

/* Starts zeroed. */
typedef struct sw_pending {
    SW_LIST_OF(sw_pending_entry); /* by ticket */
    sw_writer text;
    sw_keymap latest; /* the last entry for each body and value */
} sw_pending;

void sw_pending_free(sw_pending *pending);

/* Queues the command in the simulation, which gives a spawn or a join its ID. */
sw_status sw_pending_give(sw_pending *pending, sw_sim *sim, sw_command *command,
                          sw_script_place place, sw_error *error);

/* Takes back all but the first `count`. */
void sw_pending_cancel(sw_pending *pending, sw_sim *sim, size_t count);

/* Call once they have been carried out. It keeps those that are `away`. */
void sw_pending_clear(sw_pending *pending);

/* NULL if it is somebody else's. */
sw_pending_entry *sw_pending_find(const sw_pending *pending, uint64_t ticket);

/* The spawn of a body that is yet to be made, or NULL. */
const sw_spawn *sw_pending_spawn(const sw_pending *pending, sw_body_id id);

bool sw_pending_removes(const sw_pending *pending, sw_body_id id);

/* As sw_sim_value, but as the commands will leave it. The text lasts until the next command. */
bool sw_pending_value(const sw_pending *pending, const sw_sim *sim, sw_holder_kind holder,
                      uint64_t id, const char *name, sw_value *value);

#endif

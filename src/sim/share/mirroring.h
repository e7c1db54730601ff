/* Decides which of a simulation's bodies each other node mirrors, and writes their parcels.
 *
 * An island is mirrored whole. It is sent when it comes into sight and when a command changes it;
 * ten times a second while it touches anything; and once a second, against loss. */
#ifndef SW_SIM_SHARE_MIRRORING_H
#define SW_SIM_SHARE_MIRRORING_H

#include "kernel/keymap.h"
#include "sim/share/parcel.h"
#include "sim/share/wants.h"

#define SW_MIRROR_REVIEW_TICKS 16 /* between two looks at who is near a body */
#define SW_MAX_WATCHERS 64

typedef struct sw_watcher {
    bool present;
    sw_territory territory;
    sw_wants wants;
    sw_writer parcel; /* what the last update has for it; empty if nothing */
} sw_watcher;

/* Each mask has a bit for each watcher. */
typedef struct sw_mirrored_slot {
    uint64_t near;  /* by its last review */
    uint64_t shown; /* who has been sent it */
    sw_body_id id;  /* as they know it */
    uint64_t sent_tick;
} sw_mirrored_slot;

/* Starts zeroed, but for `border`. */
typedef struct sw_mirroring {
    double border; /* metres around its territory that a watcher sees unasked */
    sw_watcher watchers[SW_MAX_WATCHERS];
    bool stale; /* set it when the atlas, or a watcher's presence, territory or circles, change */

    SW_LIST_OF(sw_mirrored_slot) slots;
    SW_LIST_OF(uint64_t) wanted; /* by slot */
    SW_LIST_OF(uint8_t) urgency; /* likewise */
    SW_LIST_OF(bool) watched;    /* likewise: false only if it is near and shown to none */
    sw_keymap tiles;             /* indices of `tile_masks` */
    SW_LIST_OF(uint64_t) tile_masks;
    sw_parcel_maker maker;
    sw_writer entry;
} sw_mirroring;

void sw_mirroring_free(sw_mirroring *mirroring);

/* For another simulation, of which the watchers have been sent nothing. */
void sw_mirroring_restart(sw_mirroring *mirroring);

/* That watcher has been sent nothing. */
void sw_mirroring_forget(sw_mirroring *mirroring, size_t watcher);

/* Call after each step, once its handovers are given. False if memory ran out. */
bool sw_mirroring_update(sw_mirroring *mirroring, const sw_sim *sim, const sw_atlas *atlas);

#endif

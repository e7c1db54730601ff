/* What is worked out once a tick for all views. Views only read it. */
#ifndef SW_SERVER_REPLICATION_REPLICATOR_H
#define SW_SERVER_REPLICATION_REPLICATOR_H

#include "kernel/list.h"
#include "net/snapshot/snapshot.h"
#include "server/replication/replication.h"
#include "sim/access.h"

/* The world is cut into strips along x, which repeat, so that any size of world takes one table. */
#define SW_STRIP_WIDTH 64.0
#define SW_STRIP_COUNT 1024

#define SW_EVENT_LOG_SIZE 8192
#define SW_TOUCH_LOG_SIZE 16384

/* A rider group is a body that nothing carries, its leader, and all who ride on it. A group comes
 * into view together and is predicted together. */
typedef struct sw_slot_record {
    sw_body_id id;
    sw_body_id carrier;
    uint64_t disturbed_tick;
    uint64_t predictable_tick;  /* worth predicting from then on; a leader's speaks for its group */
    uint64_t calm_tick;         /* the same for compact views, whose poses cost less than a run */
    uint64_t keyframe_tick;     /* of its reckoning's keyframe, or 0 if it has none */
    uint64_t last_event;        /* the number of this slot's newest event, or 0 */
    uint64_t last_urgent_event; /* likewise; these have a chain of their own */
    uint32_t leader, next_in_group, group_size;
    float x, z, radius;
    bool touching;
    bool restless;    /* it has often been disturbed of late */
    uint8_t sections; /* of its extension: those that it has, or that a step may fill */
    uint16_t section_bytes[SW_SECTION_COUNT]; /* packed */
} sw_slot_record;

/* What holds a body up. */
typedef struct sw_support {
    sw_body_id below; /* 0 for nothing, or the ground */
    sw_body_id deck;
    uint64_t tick; /* when it was last seen to */
    /* While contacts are summed. */
    sw_body_id lifter;
    float lift, greatest_lift;
} sw_support;

typedef struct sw_keyframe {
    sw_packed_pose pose;
    sw_body_id deck; /* in whose frame it is, or 0 */
    bool steps;      /* the kernel carries the body on from it; if not, it coasts */
} sw_keyframe;

/* A body as the clients of compact views draw it. */
typedef struct sw_reckoning {
    sw_body_id id;
    sw_keyframe keyframe;
    uint64_t description; /* a hash of all but its controls */
    double rounding;      /* the error that the keyframe began with */
    bool stepping;        /* `stepped` is kept up, if only to see which way is better */
    bool rests;           /* the keyframe holds for as long as the body keeps this state: */
    sw_body_state resting;
    sw_body_state start;   /* the keyframe, unpacked */
    sw_body_state stepped; /* where the kernel has taken that */
    /* Where the kernel took the keyframe before, and that one's tick; or 0. */
    sw_guess guess;
    uint64_t guess_tick;
} sw_reckoning;

typedef struct sw_logged_event {
    sw_event event; /* points at `detail`, if it has one */
    sw_event_detail detail;
    uint64_t previous; /* in the same chain */
} sw_logged_event;

typedef struct sw_leader {
    float x, z, radius;
    uint32_t slot;
} sw_leader;

struct sw_replicator {
    const sw_sim *sim;
    sw_body_table table;
    uint64_t tick;
    uint32_t tick_rate;
    uint32_t view_count, views_created, compact_view_count;
    bool decks_wanted;

    SW_LIST_OF(sw_slot_record) records; /* one for each of the table's slots */
    uint32_t rider_count;
    uint64_t layout_tick; /* when a body last appeared, jumped or boarded, or joints came or went */

    /* These are by slot too, and are kept up only for compact views. */
    SW_LIST_OF(sw_support) supports;
    SW_LIST_OF(sw_reckoning) reckonings;
    uint64_t decks_tick, reckoned_tick;

    SW_LIST_OF(sw_leader) leaders; /* in order of strip */
    uint32_t strip_starts[SW_STRIP_COUNT + 1];
    float largest_radius;

    sw_logged_event events[SW_EVENT_LOG_SIZE]; /* event n, from 1, is at n modulo the size */
    uint64_t event_count;
    sw_logged_event touches[SW_TOUCH_LOG_SIZE]; /* likewise; apart, so that a jam evicts no other */
    uint64_t touch_count;

    SW_LIST_OF(sw_joint_record) joints; /* in order of ID */
    uint64_t joints_due_tick;           /* a change from then on is not in the list */
};

static inline uint64_t sw_ticks_in(const sw_replicator *replicator, double seconds)
{
    return (uint64_t)(seconds * replicator->tick_rate + 0.5);
}

/* Counted along the whole of x; take it modulo SW_STRIP_COUNT. */
static inline uint32_t sw_strip_of(double x)
{
    return (uint32_t)((x + 0x1p24) / SW_STRIP_WIDTH);
}

/* The record of a body that exists, or NULL. */
const sw_slot_record *sw_replicator_body(const sw_replicator *replicator, sw_body_id id);

/* Each is NULL once its log has forgotten it. */
const sw_logged_event *sw_replicator_event(const sw_replicator *replicator, uint64_t number);
const sw_event *sw_replicator_touch(const sw_replicator *replicator, uint64_t number);

const sw_joint_record *sw_replicator_joint(const sw_replicator *replicator, sw_joint_id id);

/* decks.c. A body's deck is its carrier, or the boat or the like that it rests on; or 0. */
void sw_replicator_find_decks(sw_replicator *replicator);
sw_body_id sw_replicator_deck(const sw_replicator *replicator, uint32_t slot);

/* reckoning.c */
void sw_replicator_reckon(sw_replicator *replicator);

#endif

/* What is worked out once a tick for all views. Views only read it. */
#ifndef SW_SERVER_REPLICATION_REPLICATOR_H
#define SW_SERVER_REPLICATION_REPLICATOR_H

#include <stdatomic.h>

#include "kernel/list.h"
#include "net/snapshot/snapshot.h"
#include "server/replication/replication.h"
#include "sim/access.h"

/* The world is cut into strips along x, which repeat, so that any size of world takes one table. */
#define SW_STRIP_WIDTH 64.0
#define SW_STRIP_COUNT 1024

#define SW_LAYOUT_LOG_SIZE 64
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
    float radius;
    bool restless;    /* it has often been disturbed of late */
    uint8_t calmness; /* how many of `predictable_tick` and `calm_tick` have come */
    uint8_t sections; /* of its extension: those that it has, or that a step may fill */
    uint16_t section_bytes[SW_SECTION_COUNT]; /* packed */
} sw_slot_record;

/* The little of a record that every snapshot of every view reads, kept apart to stay in the cache.
 */
typedef struct sw_slot_summary {
    /* The low bits of the last tick at which anything changed that a plan depends on. */
    uint32_t changed_tick;
    bool touching;
    bool grouped;  /* it rides or carries */
    bool extended; /* its record has `sections` */
} sw_slot_summary;

/* The same for each update of interest. A rider has its leader's disc. */
typedef struct sw_slot_place {
    sw_body_id id;
    float x, z, radius;
} sw_slot_place;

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

/* A keyframe, coded once for all the views whose baseline is the keyframe of `baseline_tick`. */
typedef struct sw_shared_residual {
    uint64_t baseline_tick;
    sw_coded_bits bits;
    bool stepped_guess;
} sw_shared_residual;

/* What a plain pose of this tick needs of its body. */
typedef struct sw_shared_pose {
    sw_packed_pose pose;
    uint64_t description; /* as from sw_slot_description_hash, if the body has no sections */
} sw_shared_pose;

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
    /* Against the keyframe before, and the one before that, which a client still has if its round
     * trip is long. */
    sw_shared_residual residuals[2];
    bool parity;
    sw_baseline earlier; /* the keyframe before */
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
    sw_sim *sim; /* only its workers are used otherwise than to read */
    sw_body_table table;
    uint64_t tick;
    uint32_t tick_rate;
    uint32_t view_count, views_created, compact_view_count;
    bool decks_wanted;

    /* Of all the views that there have been. This is all that a view writes here. */
    uint64_t mismatches, late_controls;
    _Atomic uint64_t events_dropped;

    SW_LIST_OF(sw_slot_record) records; /* one for each of the table's slots */
    SW_LIST_OF(sw_slot_summary) summaries;
    SW_LIST_OF(sw_slot_place) places;
    uint32_t rider_count;
    float longest_step; /* over the ground, of any body in this tick, teleports aside */
    double travel;      /* the sum of those: no body has gone further */
    SW_LIST_OF(sw_shared_pose) poses; /* by slot; none unless plain views are many for the bodies */

    /* The slots of bodies that have appeared, jumped, boarded or left a carrier, and SW_NONE when
     * joints have come or gone. Change n, from 0, is at n modulo the size. */
    uint32_t layout_changes[SW_LAYOUT_LOG_SIZE];
    uint64_t layout_change_count;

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

/* The same, but at least 1. */
static inline uint64_t sw_whole_ticks(const sw_replicator *replicator, double seconds)
{
    const uint64_t ticks = sw_ticks_in(replicator, seconds);
    return ticks > 0 ? ticks : 1;
}

/* Has each view that holds the body look at it afresh. */
static inline void sw_replicator_note_change(sw_replicator *replicator, uint32_t slot)
{
    replicator->summaries.at[slot].changed_tick = (uint32_t)replicator->tick;
}

/* Work on every slot goes to the workers in chunks. */
#define SW_SLOTS_IN_A_CHUNK 1024U

static inline size_t sw_chunk_count(const sw_replicator *replicator)
{
    return (replicator->table.slot_count + SW_SLOTS_IN_A_CHUNK - 1) / SW_SLOTS_IN_A_CHUNK;
}

static inline uint32_t sw_chunk_end(const sw_replicator *replicator, size_t chunk)
{
    const uint32_t end = ((uint32_t)chunk + 1) * SW_SLOTS_IN_A_CHUNK;
    return end < replicator->table.slot_count ? end : replicator->table.slot_count;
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

/* A hash that changes whenever a description of the body in that state would. */
static inline uint64_t sw_slot_description_hash(const sw_slot *slot, const sw_body_state *state,
                                                const sw_extension *extension)
{
    return sw_description_hash(state, extension) + 2 * slot->teleported_tick;
}

static inline sw_packed_pose sw_replicator_pose(const sw_replicator *replicator, uint32_t slot)
{
    return replicator->poses.count > 0
               ? replicator->poses.at[slot].pose
               : sw_pose_pack(&replicator->table.states[slot], replicator->records.at[slot].radius);
}

/* decks.c. A body's deck is its carrier, or the boat or the like that it rests on; or 0. */
void sw_replicator_find_decks(sw_replicator *replicator);
sw_body_id sw_replicator_deck(const sw_replicator *replicator, uint32_t slot);

/* poses.c. Where memory runs out, each view packs its own. */
void sw_replicator_share_poses(sw_replicator *replicator);

/* reckoning.c */
void sw_replicator_reckon(sw_replicator *replicator);

#endif

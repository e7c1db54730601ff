/* One client's view. A snapshot is made in three stages: interest.c chooses the bodies in view,
 * plan.c what each of them needs and how urgently, and write.c sends what the budget allows. */
#ifndef SW_SERVER_REPLICATION_VIEW_H
#define SW_SERVER_REPLICATION_VIEW_H

#include "server/replication/acks.h"
#include "server/replication/replicator.h"

#define SW_URGENCY_LEVELS 64
#define SW_UNIT_WEIGHT 256
#define SW_MAX_QUEUED_EVENTS 128
#define SW_MAX_QUEUED_TOUCHES 512
#define SW_KNOWN_PAIRS 2048

typedef enum sw_need {
    SW_NEED_NOTHING,
    SW_NEED_POSE,
    SW_NEED_KEYFRAME, /* the one that all compact views share */
    SW_NEED_RUN,      /* an exact state, for the client to step */
    SW_NEED_STATE,    /* an exact state, for the client to steer from but not to step */
    SW_NEED_CHECK,
    SW_NEED_GONE
} sw_need;

/* What the client has been told of one slot. */
typedef struct sw_entry {
    /* Every snapshot reads this much of every entry, so it lies together. */
    sw_body_id id;
    bool leaving;
    bool initial; /* it was in view when the client joined */
    bool steered;
    bool within_cap;    /* on predicted bodies */
    bool group_refuses; /* to be predicted, in this snapshot */
    bool group_repeats; /* the run in this snapshot, because one of them needs it */
    bool running;       /* an exact state that still holds has been sent */
    bool moved;         /* the client's newest pose may not be a baseline that stands still */
    bool introduced;
    bool in_flight; /* one of its deliveries is */
    uint8_t need;   /* sw_need, with the next two: the plan for this snapshot */
    uint8_t urgency;
    uint16_t bits;
    uint16_t pose_bits; /* the size of its last pose */
    uint64_t sent_tick, last_event, last_urgent_event;
    uint16_t weight;        /* by its distance, from interest.c: 1 to 3 times SW_UNIT_WEIGHT */
    uint8_t bank;           /* where the client holds `baseline` */
    sw_delivery retraction; /* any record, to end what the client may still be stepping */
    sw_delivery run;
    sw_delivery keyframe;
    uint64_t keyframe_tick; /* of the shared keyframe, if that was its last record; or 0 */

    uint64_t run_tick;
    uint64_t retry_tick; /* no run starts before this */
    sw_delivery introduction, description, keep;
    uint64_t restarted_tick; /* a mismatch from before this is already being mended */
    uint64_t wake_tick;
    uint64_t description_hash;
    sw_content_id model; /* in all its descriptions since it was introduced, unless `remodelled` */
    bool remodelled;
    sw_baseline baseline, candidate;
    double distance; /* at the last update of interest */
} sw_entry;

typedef struct sw_joint_entry {
    sw_joint_id id;
    bool leaving;
    sw_delivery delivery; /* of its coming or leaving */
    sw_delivery update;   /* of its last change */
    uint64_t sent_hash;   /* of what can change, as it was last sent */
} sw_joint_entry;

typedef SW_LIST_OF(sw_joint_entry) sw_joint_entries;

typedef struct sw_queued_event {
    uint64_t number;
    sw_delivery delivery;
} sw_queued_event;

typedef struct sw_queued_touch {
    uint64_t number;
    sw_delivery delivery;
    uint8_t rank; /* the highest go first */
} sw_queued_touch;

/* Two bodies whose contact has begun. */
typedef struct sw_known_pair {
    uint16_t check;   /* more bits of its hash */
    uint8_t end_rank; /* what the contact's end deserves */
} sw_known_pair;

typedef struct sw_id_list {
    sw_body_id ids[SW_MAX_GRANTS];
    uint32_t count;
} sw_id_list;

struct sw_view {
    sw_replicator *replicator;
    sw_view_options options;
    uint32_t phase; /* spreads the views' work over the ticks */
    sw_view_stats stats;

    /* From the client's inputs. */
    bool heard, has_viewpoint, has_seen;
    uint16_t input, next_change;
    uint64_t input_ns;
    uint64_t lossy_until_tick; /* one has lately been lost */
    double seen_lag;           /* ticks from what it saw to the arrival of its report */
    sw_acks acks;

    /* Interest. */
    sw_id_list shown, steered;
    double viewpoint[2];
    double radius;       /* that of the options, or less where that would hold too many bodies */
    bool default_radius; /* the client named none */
    bool has_interest, interest_stale;
    uint64_t sight_serial;
    uint64_t interest_tick;
    SW_LIST_OF(uint64_t) selected; /* scratch: a bit for each slot, clear between uses */

    SW_LIST_OF(sw_entry) entries;          /* in order of slot */
    sw_joint_entries joints, spare_joints; /* in order of ID */
    uint64_t joints_compared_tick;         /* the replicator's `joints_due_tick` at the last look */
    size_t next_joint_update;              /* changes take turns from this index */
    sw_queued_event events[SW_MAX_QUEUED_EVENTS];
    size_t event_count;
    sw_queued_touch touches[SW_MAX_QUEUED_TOUCHES]; /* oldest first */
    size_t touch_count;
    uint64_t last_touch;                 /* the newest of the log that has been considered */
    sw_known_pair pairs[SW_KNOWN_PAIRS]; /* by hash; a later pair may displace one */

    /* Sending. */
    double credit;   /* bytes */
    size_t capacity; /* of the datagram that is being written */
    uint64_t credited_tick, planned_tick, heartbeat_tick, sent_tick;
    uint64_t mismatch_tick;  /* when the client last reported one, or 0 */
    uint64_t planned_losses; /* those of `acks` at the last plan */
    uint32_t next_check;     /* a slot */
    bool steering;           /* a body in view is steered */
    bool backlogged;         /* the last snapshot left something out */
    bool crowded;            /* it was nearly full */
    bool ready;
};

/* What the entries need, in all. */
typedef struct sw_plan {
    uint32_t bits[SW_URGENCY_LEVELS];
    size_t group_bytes;   /* the least room in which the groups that are to be sent fit whole */
    uint32_t retractions; /* that are not yet acknowledged */
    bool news;            /* a body needs more than a check */
    bool pressing;        /* something should not wait for a compact view's next heartbeat */
} sw_plan;

/* view.c */
sw_entry *sw_view_entry(sw_view *view, uint32_t slot); /* or NULL */
void sw_entry_end_run(sw_entry *entry);
void sw_entry_leave(sw_entry *entry);

/* The sections of the body's extension that this client can be sent, and their packed size. */
uint32_t sw_entry_sections(const sw_view *view, const sw_entry *entry);
size_t sw_entry_extension_bytes(const sw_view *view, const sw_entry *entry);

/* Puts those sections in `copy` and returns it, or NULL if there are none. */
const sw_extension *sw_entry_extension(const sw_view *view, const sw_entry *entry,
                                       sw_extension *copy);

/* The state that a description gives, and a hash that changes whenever the description would. */
const sw_body_state *sw_entry_described_state(const sw_view *view, const sw_entry *entry);
uint64_t sw_entry_description_hash(const sw_view *view, const sw_entry *entry);

/* Assumes no longer that the client knows anything of the body. */
void sw_entry_restart(sw_entry *entry, uint64_t tick);

/* interest.c. Where memory runs out, the view stays as it was until the next update of interest. */
void sw_view_update_interest(sw_view *view);

/* Over the ground, from the viewpoint, or from the nearest of several. */
double sw_view_distance(const sw_view *view, double x, double z);

/* plan.c */
void sw_view_plan(sw_view *view, size_t capacity, sw_plan *plan);
void sw_view_plan_checks(sw_view *view, sw_plan *plan);
void sw_entry_catch_up(sw_view *view, sw_entry *entry);
bool sw_entry_may_run(const sw_view *view, const sw_entry *entry);

/* poses.c. The first fills in a record's pose, and the second notes that it was sent. */
sw_baseline sw_entry_code_pose(const sw_view *view, const sw_entry *entry, sw_body_record *record);
void sw_entry_note_pose(sw_view *view, sw_entry *entry, const sw_body_record *record,
                        const sw_baseline *sent);

/* rider_groups.c */
void sw_view_plan_groups(sw_view *view, size_t capacity, sw_plan *plan);

/* After writing: ends the runs of groups that did not fit whole, and says if there were any. */
bool sw_view_undo_split_groups(sw_view *view);

/* events.c. The first queues only what a client cannot make by stepping the body. */
void sw_view_queue_urgent_events(sw_view *view, sw_entry *entry);
void sw_view_queue_events(sw_view *view, sw_entry *entry);
void sw_view_put_events(sw_view *view, sw_bit_writer *writer);

/* joints.c */
void sw_view_update_joint_interest(sw_view *view);
bool sw_view_joints_delivered(const sw_view *view);
void sw_view_put_joints(sw_view *view, sw_bit_writer *writer);
void sw_view_put_joint_updates(sw_view *view, sw_bit_writer *writer);

/* touches.c. The first takes in the new ones, and returns how many wait to be sent. */
size_t sw_view_queue_touches(sw_view *view);
void sw_view_put_touches(sw_view *view, sw_bit_writer *writer);

/* A run is sent once, but in every snapshot while the client may be stepping an older one. */
static inline bool sw_run_is_sent(const sw_entry *entry)
{
    return entry->run != SW_UNSENT && entry->retraction == SW_DELIVERED;
}

static inline bool sw_view_is_selected(const sw_view *view, uint32_t slot)
{
    return view->selected.at[slot / 64] >> slot % 64 & 1;
}

#endif

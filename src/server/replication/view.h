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

/* Most bodies need the same from one snapshot to the next, until the replicator notes a change. A
 * plan then knows their need from the entry alone, without its detail or the body's record. */
typedef enum sw_routine {
    SW_ROUTINE_NONE,
    SW_ROUTINE_IDLE,     /* the client carries it on by itself, and nothing of it is on its way */
    SW_ROUTINE_ON_DECK,  /* the same, for as long as the client keeps its deck */
    SW_ROUTINE_AWAITING, /* its keyframe is on its way, and needs no more unless something is lost
                          */
    SW_ROUTINE_POSES     /* it moves, and gets a pose in its turn */
} sw_routine;

/* One slot in a view. Every plan reads all the entries, so each holds as little as it can. */
typedef struct sw_entry {
    sw_body_id id;
    uint32_t detail;    /* its index in the view's `details` */
    uint32_t sent_tick; /* the low bits */
    uint16_t weight;    /* by its distance, from ranking.c: 1 to 3 times SW_UNIT_WEIGHT */
    uint16_t bits;      /* with the next two: the plan for this snapshot */
    uint8_t need;       /* sw_need */
    uint8_t urgency;
    uint8_t routine; /* sw_routine. Whatever changes the flags or the detail must end it. */
    bool leaving : 1;
    bool initial : 1; /* it was in view when the client joined */
    bool steered : 1;
    bool within_cap : 1;    /* on predicted bodies */
    bool group_refuses : 1; /* to be predicted, in this snapshot */
    bool group_repeats : 1; /* the run in this snapshot, because one of them needs it */
    bool running : 1;       /* an exact state that still holds has been sent */
    bool introduced : 1;
} sw_entry;

/* What the client has been told of an entry's body. */
typedef struct sw_entry_detail {
    uint64_t last_event, last_urgent_event, wake_tick;
    uint64_t run_tick;
    uint64_t retry_tick;     /* no run starts before this */
    uint64_t restarted_tick; /* a mismatch from before this is already being mended */
    uint64_t keyframe_tick;  /* of the shared keyframe, if that was its last record; or 0 */
    sw_content_id model; /* in all its descriptions since it was introduced, unless `remodelled` */

    /* A routine pose uses only what follows. */
    bool moved;     /* the client's newest pose may not be a baseline that stands still */
    bool in_flight; /* one of its deliveries is */
    bool remodelled;
    uint8_t bank;           /* where the client holds `baseline` */
    uint16_t pose_bits;     /* the size of its last pose */
    sw_delivery retraction; /* any record, to end what the client may still be stepping */
    sw_delivery run, keyframe, introduction, description, keep;
    uint64_t description_hash;
    sw_baseline baseline, candidate;
} sw_entry_detail;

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
    uint32_t count;
    sw_body_id ids[SW_MAX_GRANTS];
} sw_id_list;

/* Gives `count` if it is not there. */
static inline uint32_t sw_id_list_find(const sw_id_list *list, sw_body_id id)
{
    uint32_t at = 0;
    while (at < list->count && list->ids[at] != id) {
        at++;
    }
    return at;
}

/* Each tick reads the front of every view, so what is large comes last. */
struct sw_view {
    sw_replicator *replicator;
    sw_view_options options;
    uint32_t phase; /* spreads the views' work over the ticks */

    /* Sending. */
    uint32_t next_check; /* a slot */
    double credit;       /* bytes */
    size_t capacity;     /* of the datagram that is being written */
    uint64_t credited_tick, planned_tick, heartbeat_tick, sent_tick;
    bool steering;   /* a body in view is steered */
    bool backlogged; /* the last snapshot left something out */
    bool crowded;    /* it was nearly full */
    bool ready;
    bool heard;              /* an input has come */
    uint32_t events_dropped; /* in this write */

    /* Interest. */
    bool has_interest, interest_stale;
    bool entry_lost; /* one has left or restarted since the last plan began */
    uint64_t sight_serial;
    uint64_t interest_tick;
    uint64_t members_serial;             /* rises when a body comes into view or leaves it */
    SW_LIST_OF(sw_entry) entries;        /* in order of slot */
    SW_LIST_OF(sw_entry_detail) details; /* in no order, so none moves as bodies come and go */
    SW_LIST_OF(uint32_t) spare_details;  /* it has room for all of them */
    SW_LIST_OF(uint64_t) selected;       /* scratch: a bit for each slot, clear between uses */
    SW_LIST_OF(double) distances;        /* scratch, by entry: for a cap on predicted bodies */
    uint64_t layout_changes_seen;
    uint64_t considered_tick; /* when it was last asked whether an update is due */
    double interest_travel;   /* the replicator's `travel` at the last update, */
    double viewpoint_travel;  /* and how far the client has moved its viewpoint since */
    double viewpoint[2];
    double radius;       /* that of the options, or less where that would hold too many bodies */
    bool default_radius; /* the client named none */

    /* From the client's inputs. */
    bool has_viewpoint, has_seen;
    uint16_t input, next_change;
    uint64_t input_ns;
    uint64_t lossy_until_tick;  /* one has lately been lost */
    uint64_t mismatch_tick;     /* when the client last reported one, or 0 */
    double seen_lag;            /* ticks from what it saw to the arrival of its report */
    uint64_t planned_losses;    /* sw_acks_doubts at the last plan */
    uint64_t reviewed_snapshot; /* the newest when what is awaited was last looked at */
    sw_acks acks;

    sw_view_stats stats;
    sw_joint_entries joints, spare_joints; /* in order of ID */
    uint64_t joints_compared_tick;         /* the replicator's `joints_due_tick` at the last look */
    size_t next_joint_update;              /* changes take turns from this index */
    size_t event_count, touch_count;
    uint64_t last_touch; /* the newest of the log that has been considered */

    sw_id_list steered, shown;
    sw_queued_event events[SW_MAX_QUEUED_EVENTS];
    sw_queued_touch touches[SW_MAX_QUEUED_TOUCHES]; /* oldest first */
    sw_known_pair pairs[SW_KNOWN_PAIRS];            /* by hash; a later pair may displace one */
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
size_t sw_view_entries_before(const sw_view *view, uint32_t slot);
void sw_entry_end_run(sw_view *view, sw_entry *entry);
void sw_entry_leave(sw_view *view, sw_entry *entry);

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
void sw_entry_restart(sw_view *view, sw_entry *entry, uint64_t tick);

/* interest.c. Where memory runs out, the view stays as it was until the next update of interest. */
void sw_view_update_interest(sw_view *view);

/* Over the ground, from the viewpoint, or from the nearest of several. */
double sw_view_distance(const sw_view *view, double x, double z);

/* interest_timing.c. The first makes the interest stale if a body has appeared, jumped or boarded
 * where that may matter. */
void sw_view_follow_layout(sw_view *view);
bool sw_view_interest_is_due(sw_view *view);

/* ranking.c */
void sw_view_rank_entries(sw_view *view);

/* plan.c */
void sw_view_plan(sw_view *view, size_t capacity, sw_plan *plan);
void sw_view_plan_checks(sw_view *view, sw_plan *plan);
void sw_entry_update_deliveries(const sw_view *view, sw_entry *entry);
void sw_entry_plan_after_sending(const sw_view *view, sw_entry *entry);
void sw_entry_catch_up(sw_view *view, sw_entry *entry);
bool sw_entry_may_run(const sw_view *view, const sw_entry *entry);

/* body_list.c. Writes what the room allows, and returns how many retractions that was. */
uint32_t sw_view_put_bodies(sw_view *view, const sw_plan *plan, sw_bit_writer *writer);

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

static inline sw_entry_detail *sw_detail_of(const sw_view *view, const sw_entry *entry)
{
    return &view->details.at[entry->detail];
}

static inline uint32_t sw_ticks_since_sent(const sw_view *view, const sw_entry *entry)
{
    return (uint32_t)view->replicator->tick - entry->sent_tick;
}

/* A run is sent once, but in every snapshot while the client may be stepping an older one. */
static inline bool sw_run_is_sent(const sw_entry_detail *detail)
{
    return detail->run != SW_UNSENT && detail->retraction == SW_DELIVERED;
}

static inline bool sw_view_is_selected(const sw_view *view, uint32_t slot)
{
    return view->selected.at[slot / 64] >> slot % 64 & 1;
}

#endif

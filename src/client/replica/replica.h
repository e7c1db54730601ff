/* The replica's state, and what its parts call in each other.
 *
 * read.c turns snapshots into points on each body's path and into runs; predict.c steps the runs
 * up to the render time, which adds points too; draw.c reads the paths. steering.c predicts the
 * bodies that this client steers further, to the tick at which its controls reach the server. */
#ifndef SW_CLIENT_REPLICA_REPLICA_H
#define SW_CLIENT_REPLICA_REPLICA_H

#include "client/replica/clock.h"
#include "client/replica/driver.h"
#include "client/replica/held_channels.h"
#include "client/replica/island.h"
#include "client/replica/path.h"
#include "client/replica/stairs.h"
#include "client/replica/surroundings.h"
#include "client/replica/walking.h"
#include "content/world.h"
#include "kernel/body/rider.h"
#include "kernel/event_list.h"
#include "kernel/list.h"
#include "net/snapshot/input.h"
#include "net/snapshot/snapshot.h"

#define SW_MAX_PENDING_CHANGES 128
#define SW_INPUTS_KEPT 256
#define SW_NEVER UINT64_MAX

/* A body that is wrong by this and by its own size jumps, as gliding would look worse. */
#define SW_MAX_SMOOTHED_METRES 10.0

/* `now` goes with a known body's `state`, and `final` with its `final_state`. */
typedef struct sw_extensions {
    sw_extension now, final;
    sw_extension next; /* what a step makes */
} sw_extensions;

/* The way from where a body belongs to where it is drawn, as a move and a turn. It dies away. */
typedef struct sw_fade {
    sw_twist offset, rate; /* at `since`; the rate is per second */
    double since;          /* a render time, or -INFINITY */
    double seconds;        /* its time constant */
    bool eased;            /* it keeps its rate through further corrections */
} sw_fade;

typedef struct sw_known_body {
    sw_body_id id;
    const sw_model *model; /* NULL until its content arrives */

    /* The newest state, from a snapshot or a step. */
    uint64_t tick;
    sw_body_state state;
    sw_flotation flotation;
    sw_extensions *extensions; /* NULL for a body that has never needed any */
    bool stepped;              /* so `flotation` is set */
    bool running;              /* it is exact, and this client steps it */
    bool provisional;          /* it has been stepped on water that may yet change */
    bool checking;             /* `checksum` is to be compared at `check_tick` */
    bool steerable;
    bool correcting;
    bool inherited; /* only an earlier node has told of it */
    uint16_t checksum;
    uint64_t run_tick, check_tick;
    uint64_t mismatch_tick;  /* of one that waits to be reported, or 0 */
    uint64_t reckoned_until; /* the kernel carries it on from its keyframe up to this tick; or 0 */

    uint64_t first_tick, told_tick,
        gone_tick;    /* of its first and newest records, and its removal */
    double jumped_at; /* the render time at which it last appeared or teleported */
    uint64_t event_ticks[SW_EVENT_WAKE + 1]; /* of the last event of each kind that steps make */
    sw_baseline baselines[2];
    /* The body that it rests on or is carried by, in whose frame `path` then is; or 0. `state` is
     * still in the world, and each update brings it to the render time. */
    sw_body_id deck;
    bool was_deck; /* of any other */
    sw_path path;

    sw_frame was_drawn; /* while `correcting` */
    bool was_ahead;     /* likewise */
    bool follows;       /* it is drawn from a steered body's island */
    sw_fade fade;
    sw_stairs stairs; /* of a person */
    double clear_at;  /* the render time at which no obstacle last held its fade far back */

    uint64_t final_tick; /* while `provisional`: the last state that came of settled water */
    sw_body_state final_state;
    char name[SW_NAME_SIZE];
} sw_known_body;

typedef struct sw_known_joint {
    sw_joint_record record; /* the newest */
    /* Until the render time reaches a change, what was drawn before it still counts. */
    double length_tick, anchor_tick;
    double earlier_tick;
    float earlier_length;     /* at `earlier_tick` */
    double earlier_anchor[3]; /* the second */
    bool inherited;           /* as of a body */
} sw_known_joint;

/* A body to step from `from` to `to`. */
typedef struct sw_mover {
    sw_body_id id;
    const sw_model *model;
    const sw_body_state *from;
    sw_body_state to;
    sw_step_report report;
    const sw_extension *extension; /* these two as in sw_step_job */
    sw_extension *next_extension;
    sw_load load;
    bool loaded;   /* by riders */
    bool stranded; /* a rider whose carrier was not among the movers */
} sw_mover;

typedef struct sw_group_member {
    sw_body_id id;
    const sw_model *model;
    sw_body_state state;
    bool extended;
    sw_extension extension, next_extension; /* if it is `extended` */
} sw_group_member;

/* One body that this client steers. */
typedef struct sw_steered_body {
    sw_body_id body;
    sw_controls wanted, stamped; /* as the game last set them, and as last queued for sending */
    uint64_t stamped_tick;       /* 0 if this connection has had none */
    bool released;
    sw_held_channels channels;
    uint64_t steerable_tick; /* when the body last took channels, or was first steered */

    bool active; /* the body is drawn from here */
    bool stale;  /* the prediction must be made again */
    uint64_t tick;
    sw_group_member group[SW_MAX_RIDER_GROUP]; /* the body comes first */
    uint32_t group_size;
    sw_flotation flotation;
    sw_path path;
    double afloat;           /* eases between 0 and 1 */
    sw_local_island *island; /* NULL until it is first active */
    sw_walking walking;      /* takes the island's place for a person on foot */
} sw_steered_body;

typedef struct sw_pending_change {
    sw_control_change change;
    uint64_t input; /* the first that carried it */
} sw_pending_change;

typedef struct sw_pending_mismatch {
    sw_mismatch mismatch;
    uint64_t input;
} sw_pending_mismatch;

/* All that starts from nothing with each connection. Inputs are numbered from 1. */
typedef struct sw_replica_session {
    bool heard;
    bool compact;      /* the snapshots are */
    uint16_t snapshot; /* the newest taken */
    uint32_t earlier;  /* as in sw_input */
    bool owes_ack;     /* for something that the server will otherwise repeat */
    bool told_ready;
    uint64_t newest_tick, confirmed_tick, ready_tick;
    uint64_t inherited_tick; /* the newest from an earlier node, or 0 */
    bool inherits;           /* bodies and joints from that one, until this one is ready */

    uint64_t inputs_sent, input_acknowledged;
    uint64_t jump_input; /* the first to carry the viewpoint since it last jumped */
    uint64_t input_ns[SW_INPUTS_KEPT];
    int32_t viewpoint[2]; /* in the last input */
    double input_due;     /* our seconds */

    sw_pending_change changes[SW_MAX_PENDING_CHANGES]; /* that the snapshots may not show yet */
    uint32_t change_count;
    uint16_t first_change;
    sw_pending_mismatch mismatches[SW_MAX_MISMATCH_REPORTS];
    uint32_t mismatch_count;
    bool mismatches_wait; /* with their bodies */

    size_t item_count; /* of the world, when last looked at */
    uint32_t running_count;
    uint64_t next_gone_tick;
    bool out_of_memory; /* since the last update */
} sw_replica_session;

struct sw_replica {
    const sw_world *world;
    uint32_t tick_rate;
    sw_replica_session session;
    sw_clock clock;
    double render, last_render, lead; /* in ticks */
    uint64_t hold_tick;
    bool skims;

    SW_LIST_OF(sw_known_body) bodies;
    SW_LIST_OF(uint32_t) body_index;  /* by slot: 1 + an index into `bodies`, or 0 */
    SW_LIST_OF(sw_body_id) corrected; /* since the last update */
    SW_LIST_OF(sw_body_id) people;    /* the bodies that walk, and perhaps some that have gone */
    SW_LIST_OF(sw_mover) movers;
    SW_LIST_OF(sw_step_job) jobs;
    SW_LIST_OF(sw_ride) rides;

    SW_LIST_OF(sw_known_joint) joints; /* in order of ID */
    sw_event_list coming, events;      /* ahead of the render time, and just passed by it */

    bool has_viewpoint;
    int32_t viewpoint[2];
    sw_steered_body steered[SW_MAX_STEERED];
    uint32_t steered_count;
    sw_surroundings surroundings;

    sw_replica_stats totals;
};

/* bodies.c. Pointers to bodies last until one is added or removed. */
sw_known_body *sw_body_in_slot(const sw_replica *replica, uint32_t slot);
sw_known_body *sw_body_known(const sw_replica *replica, sw_body_id id);
sw_known_body *sw_body_add(sw_replica *replica, sw_body_id id, uint64_t tick);
void sw_body_note_gone(sw_replica *replica, sw_known_body *body, uint64_t tick);
void sw_bodies_remove_gone(sw_replica *replica);
void sw_bodies_remove_all(sw_replica *replica);
void sw_people_add(sw_replica *replica, sw_body_id id);
sw_known_body *sw_next_drawn_person(sw_replica *replica, size_t *cursor); /* from 0, until NULL */
void sw_body_set_running(sw_replica *replica, sw_known_body *body, bool running);
void sw_report_mismatch(sw_replica *replica, uint32_t slot, uint64_t tick);
void sw_report_waiting_mismatches(sw_replica *replica);

/* decks.c. The first is sw_path_sample with its result in the world, whatever the path's frame. */
void sw_body_sample(const sw_replica *replica, const sw_known_body *body, double tick,
                    sw_body_state *state);
sw_frame sw_body_on_deck(const sw_replica *replica, const sw_known_body *body, double tick);
void sw_body_to_world(const sw_replica *replica, const sw_known_body *body, double tick,
                      sw_body_state *state); /* from the path's frame */

/* Moves the path into the frame of `deck`, whose own path is not empty, or of the world if NULL. */
void sw_body_set_deck(sw_replica *replica, sw_known_body *body, sw_known_body *deck);
void sw_decks_carry(sw_replica *replica);
void sw_body_unload(sw_replica *replica, const sw_known_body *deck); /* before it is forgotten */

/* extensions.c. Both may make room for an extension. `extension` is NULL for an empty one. */
void sw_body_find_model(sw_replica *replica, sw_known_body *body, sw_content_id id);
void sw_body_set_extension(sw_replica *replica, sw_known_body *body, const sw_extension *extension);

static inline const sw_extension *sw_body_extension(const sw_known_body *body)
{
    return body->extensions ? &body->extensions->now : NULL;
}

/* predict.c */
void sw_predict_follow_world(sw_replica *replica);
void sw_predict_to_render_time(sw_replica *replica);

/* reckoning.c. The second steps a baseline to `tick`; false if that may not be as on the server. */
void sw_reckon_to_render_time(sw_replica *replica);
bool sw_reckon_guess(const sw_replica *replica, const sw_known_body *body,
                     const sw_baseline *baseline, uint64_t tick, sw_guess *guess);

/* movers.c: one step for bodies and their riders, as the server takes it. `jobs` and `rides` are
 * scratch. With an `island`, they are one steered body and its riders. */
void sw_step_movers(const sw_step *step, sw_mover *movers, sw_step_job *jobs, sw_ride *rides,
                    size_t count, sw_local_island *island);

/* steering.c */
void sw_steering_reset(sw_replica *replica);
void sw_steering_free(sw_replica *replica);
void sw_steering_keep_clear(sw_replica *replica);
void sw_steering_invalidate(sw_replica *replica,
                            const sw_known_body *changed); /* NULL for the water */
void sw_steering_stamp(sw_replica *replica, double new_lead);
void sw_steering_predict(sw_replica *replica, double elapsed_ticks);
const sw_steered_body *sw_steering_find(const sw_replica *replica,
                                        sw_body_id id); /* if active, or NULL */

/* draw.c. Call the first before changing where a body is at the present render time. */
void sw_correction_begin(sw_replica *replica, sw_known_body *body);
void sw_corrections_end(sw_replica *replica);
bool sw_body_is_drawn(const sw_replica *replica, const sw_known_body *body);
sw_frame sw_drawn_pose(const sw_replica *replica, const sw_known_body *body);

/* Whether it is drawn in the time of a steered body: as that, as its tow, or on either's deck. */
bool sw_body_is_ahead(const sw_replica *replica, const sw_known_body *body);

/* Moves where a body is drawn, and gives how far that then is from where it belongs. */
double sw_correction_push(const sw_replica *replica, sw_known_body *body, sw_v3 push);

/* node_change.c: the new node's snapshot of that tick says that it is ready. */
void sw_drop_inherited(sw_replica *replica, uint64_t tick);

/* events.c */
void sw_take_event(sw_replica *replica, const sw_event *event);
void sw_release_events(sw_replica *replica);

/* joints.c */
void sw_take_joint(sw_replica *replica, uint64_t tick, const sw_joint_record *record);
sw_joint_state sw_joint_at(const sw_replica *replica, const sw_known_joint *joint, uint64_t tick);

static inline sw_step sw_replica_step(const sw_replica *replica, uint64_t tick)
{
    return (sw_step){sw_world_water(replica->world), sw_world_settings(replica->world), tick};
}

/* Whether a snapshot has come, from this node or from the one before. */
static inline bool sw_session_has_begun(const sw_replica_session *session)
{
    return session->heard || session->inherited_tick != 0;
}

/* Whether the server has read the input that first carried something. */
static inline bool sw_input_arrived(const sw_replica_session *session, uint64_t input)
{
    return input <= session->input_acknowledged;
}

#endif

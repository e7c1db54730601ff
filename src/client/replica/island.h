/* The island around a steered body: what it tows, carries and may run into. Its prediction takes
 * them through each tick as the server does, with the kernel's geometry in place of Bullet's.
 *
 * island.c chooses the members, island_step.c steps them, and clearance.c keeps what is drawn of
 * them out of what is drawn around them. */
#ifndef SW_CLIENT_REPLICA_ISLAND_H
#define SW_CLIENT_REPLICA_ISLAND_H

#include <seaway/replica.h>

#include "client/replica/cargo.h"
#include "client/replica/path.h"
#include "kernel/island/box.h"
#include "kernel/island/graph.h"

#define SW_MAX_MEMBERS                                                                             \
    24               /* the steered body, those that are joined to it, and those that it meets */
#define SW_MAX_MET 8 /* of the last kind */

struct sw_known_body;

/* A dynamic body that is stepped. */
typedef struct sw_member {
    sw_body_id id;
    const sw_model *model;
    const sw_model_pieces *pieces;
    sw_cargo cargo;
    bool joined;  /* to the steered body, through any others */
    bool aground; /* something that does not float bore it up in the last step */

    /* The steered body keeps its own of these. */
    sw_body_state state, next;
    sw_step_report report;
    sw_path path;
    double afloat;       /* eases between 0 and 1 */
    double pushed_until; /* it is drawn with the steered body up to this lead time */
    bool follows;        /* it is drawn from `path` */
} sw_member;

/* A body that is near enough to matter soon. */
typedef struct sw_neighbour {
    sw_body_id id;
    bool dynamic;
    sw_body_state state; /* during a step */
} sw_neighbour;

typedef struct sw_predicted_joint {
    sw_joint_state state;
    double spans[2]; /* between its ends, after the last two steps */
    bool broken;
    sw_body_state holder; /* during a step: the static or kinematic body at one end, if any */
} sw_predicted_joint;

static inline bool sw_rope_stretches(const sw_joint_state *rope)
{
    return rope->stiffness > 0.0F || rope->breaking_force > 0.0F;
}

typedef struct sw_local_island {
    sw_replica *replica;
    sw_ground ground;
    sw_member
        members[SW_MAX_MEMBERS]; /* the steered body is the first; none if it is not dynamic */
    uint32_t member_count, met_count;
    SW_LIST_OF(sw_predicted_joint) joints;
    SW_LIST_OF(sw_neighbour) neighbours;
    bool ground_is_near; /* enough to matter soon */
    double next_look;    /* the lead time at which neighbours are sought again */
    double started_at;   /* and the one at which the prediction was last made afresh */
    bool touched;        /* since then */

    /* A moving body that is drawn in its own time, and that the steered one leans, lies or pulls
     * on. The island is drawn as it stands to that. Each is 0 for none. */
    sw_body_id host, next_host;
    double hosted_until; /* a lead time */

    /* For one step. */
    sw_contact_bodies bodies; /* the members, and then obstacles */
    sw_pair_set now, last;
    SW_LIST_OF(sw_graph_joint) graph_joints;
    SW_LIST_OF(uint32_t) counting; /* 0, 1, 2, ..., as there is one island */
    sw_workspace work;
} sw_local_island;

/* island.c. NULL if memory ran out. */
sw_local_island *sw_local_island_create(sw_replica *replica);
void sw_local_island_destroy(sw_local_island *island);

/* Starts again from what is known at the steered body's tick. NULL leaves the island empty. */
void sw_local_island_restart(sw_local_island *island, const struct sw_known_body *steered);

/* Whether it has gone on by itself for so long that its guesses should be made again. */
bool sw_local_island_is_stale(const sw_local_island *island);

/* Each frame, before the steps: `state` is the steered body's. And after them. */
void sw_local_island_look(sw_local_island *island, const sw_body_state *state);
void sw_local_island_finish(sw_local_island *island, double elapsed_ticks);

/* Makes a member of a dynamic body that another has met. NULL if it is not to be one. */
sw_member *sw_local_island_meet(sw_local_island *island, const struct sw_known_body *body,
                                uint64_t tick);

/* The index of a member, or SW_NONE. */
uint32_t sw_local_island_find(const sw_local_island *island, sw_body_id id);

/* The member that a body is drawn as, or NULL. */
const sw_member *sw_follower(const sw_replica *replica, const struct sw_known_body *body);

/* The host of the island that a body is drawn from, and where it is at the lead time; or NULL. */
const struct sw_known_body *sw_host_of(const sw_replica *replica, const struct sw_known_body *body,
                                       sw_frame *ahead);

/* A joint as it is predicted, or NULL. */
const sw_predicted_joint *sw_joint_predicted(const sw_replica *replica, sw_joint_id id);

/* A body's share of the way from lying on its own to sitting in the drawn water. */
double sw_ease_afloat(const sw_replica *replica, double afloat, bool floats, double elapsed_ticks);

/* island_step.c: in place of sw_step_bodies for the steered body's job, whose result keeps its bits
 * unless something acts on it. */
void sw_local_island_step(sw_local_island *island, const sw_step *step, const sw_step_job *job);

/* Whether a joint keeps two bodies from colliding. */
bool sw_local_island_joins(const sw_local_island *island, sw_body_id one, sw_body_id other);

bool sw_local_island_is_near_ground(const sw_local_island *island, const sw_model *model,
                                    const sw_box *box);

/* clearance.c: each frame, once corrections have ended. */
void sw_local_island_keep_clear(sw_local_island *island);

#endif

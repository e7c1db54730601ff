/* One tick's constraint graph: the bodies that may touch or are joined, their pairs and their
 * joints. A simulation makes one of all its bodies, and a client one around each body that it
 * steers. Either then takes each island of it through the tick with sw_island_step. */
#ifndef SW_KERNEL_ISLAND_GRAPH_H
#define SW_KERNEL_ISLAND_GRAPH_H

#include "kernel/body/step.h"
#include "kernel/island/joint.h"
#include "kernel/island/pairs.h"
#include "kernel/prefetch.h"

typedef struct sw_contact_body {
    sw_body_id id;
    uint32_t rest; /* ticks for which it has been at rest; the only lasting field */
    const sw_model *model;
    const sw_model_pieces *pieces;
    /* Its step as if it were alone. These are good for one tick. */
    const sw_body_state *from, *to;
    const sw_step_report *report;
    bool dynamic;
    bool restless;    /* something may be about to move it */
    bool held;        /* a touch or a joint bears its loads, so they are spread over the substeps */
    bool paired;      /* it may touch something */
    bool awake;       /* its island is solved in this tick */
    bool has_inertia; /* `inertia` is of this tick */
    bool solved;      /* it may have met something, so the solver took it through the tick */
    bool pushed;      /* a constraint acted on it */
    uint32_t solver_body;
    sw_frame frame; /* its centre of mass, with its model's axes, at the start of the tick */
    sw_twist velocity;
    sw_twist load; /* what water, gravity and commands add to that in the tick */
    sw_frame end;  /* where the solver took it */
    sw_twist end_velocity;
    double deviation; /* metres by which any point of it left the broad phase's path, at most */
    /* Where it was when the tick's hardest blow landed, for sensors. The time is 0 if none did. */
    sw_frame bend;
    double bend_time;
    sw_inertia inertia;
} sw_contact_body;

/* A joint that crosses islands appears twice, each time with a ghost on one side. */
typedef struct sw_graph_joint {
    const sw_joint_state *kept;
    uint32_t index;     /* of that, in its owner's table */
    uint32_t bodies[2]; /* the world is SW_NONE */
    bool ghosts[2];
    bool may_act; /* false for a rope that stays slack if nothing strikes its bodies */
    sw_solver_joint solved;
} sw_graph_joint;

typedef enum sw_member_kind { SW_BODIES, SW_PAIRS, SW_JOINTS, SW_MEMBER_KINDS } sw_member_kind;

/* Dynamic bodies that are solved together. */
typedef struct sw_solver_island {
    uint32_t first[SW_MEMBER_KINDS], count[SW_MEMBER_KINDS]; /* in `members` */
    uint32_t workspace;
    bool unsolved;
    bool asleep;
} sw_solver_island;

/* What a thread needs to step an island. */
typedef struct sw_workspace {
    size_t load; /* an estimate of the work that it has been given */
    SW_LIST_OF(sw_solver_body) bodies;
    SW_LIST_OF(struct sw_stepped_body) stepped; /* beside each */
    SW_LIST_OF(sw_solver_contact) contacts;
    SW_LIST_OF(sw_solver_joint) joints;
    sw_keymap external;    /* the solver's bodies for obstacles and ghosts */
    bool has_pusher;       /* a kinematic body that moves */
    double mass, momentum; /* if so, bounds on those of the whole island */
    sw_solver solver;
    bool failed; /* memory ran out */
} sw_workspace;

typedef SW_LIST_OF(sw_contact_body) sw_contact_bodies;

/* It borrows its owner's lists, so it is good until those grow. */
typedef struct sw_graph {
    sw_step step;
    double tick_rate;
    const sw_terrain *terrain; /* or NULL */
    sw_closest_points closest;
    sw_contact_body *bodies;
    sw_pair_set *now;
    const sw_pair_set *last;
    sw_graph_joint *joints;
    const uint32_t *members[SW_MEMBER_KINDS]; /* indices, island by island */
} sw_graph;

/* graph.c, in the order in which a tick calls them. */

/* Starts a body's tick from its job, and leaves `rest` and the inertia alone. */
void sw_contact_body_start(sw_contact_body *body, sw_body_id id, const sw_step_job *job,
                           const sw_model_pieces *pieces);

/* Whether the joint may pull in this tick. The second body is NULL for the world. */
bool sw_joint_may_act(const sw_joint_state *joint, sw_contact_body *const bodies[2],
                      double tick_rate);

/* Which of two bodies is the first of their pair. */
bool sw_comes_first(const sw_contact_body *body, const sw_contact_body *other);

/* Adds the pair of two of `all`, which goes on from `last` if that has it. The second index is
 * SW_NONE for the ground. False if memory ran out. */
bool sw_pair_set_add_bodies(sw_pair_set *now, sw_pair_set *last, sw_contact_body *all,
                            const uint32_t indices[2], sw_pair_kind kind);

/* For a dynamic body that has its inertia. */
void sw_contact_body_find_load(sw_contact_body *body);

/* Gives a pair its first manifolds of the tick. */
void sw_graph_start_pair(const sw_graph *graph, sw_contact_pair *pair);

/* step.c: takes an island through the tick. */
void sw_island_step(const sw_graph *graph, const sw_solver_island *island, sw_workspace *work);

/* Whether the solver's result replaces that of the body's own step, which otherwise stands bit for
 * bit. */
bool sw_contact_body_was_moved(const sw_contact_body *body);

void sw_workspace_free(sw_workspace *work);

/* manifolds.c */
bool sw_shows_triangles(const sw_contact_body *body, const sw_contact_body *other);

/* The solid shapes of two bodies that are in order. The second is NULL for the ground. */
sw_shape_pair sw_graph_shapes(const sw_graph *graph, const sw_contact_body *first,
                              const sw_contact_body *second);

/* touch.c: keeps where a pair touches, given its bodies' centres of mass and a point of each. */
void sw_pair_locate(sw_pair_record *record, const sw_model *const models[2],
                    const sw_frame frames[2], const sw_v3 points[2], sw_v3 normal);

#endif

/* One tick's constraint graph: the bodies that may touch or are joined, their pairs and joints, and
 * the islands into which those fall. Only this folder sees it. */
#ifndef SW_SIM_CONTACTS_GRAPH_H
#define SW_SIM_CONTACTS_GRAPH_H

#include "kernel/prefetch.h"
#include "sim/collision/detector.h"
#include "sim/contacts/contacts.h"
#include "sim/contacts/pairs.h"

typedef struct sw_contact_body {
    sw_body_id id;
    uint32_t rest; /* ticks for which it has been at rest; the only lasting field */
    const sw_model *model;
    const sw_model_pieces *pieces;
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
    uint32_t index;     /* in the table of joints */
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

struct sw_contacts {
    sw_contact_context sim;
    sw_step step; /* in progress, or the last */
    double tick_rate;
    sw_detector *detector;
    sw_closest_points closest; /* its query */
    sw_contact_bodies bodies, last_bodies;
    SW_LIST_OF(uint32_t) indices; /* by slot: in `bodies`, if the body there has that slot */
    sw_pair_set now, last;
    SW_LIST_OF(sw_graph_joint) joints;
    sw_keymap joined; /* the pairs of slots that a joint keeps from colliding */
    SW_LIST_OF(sw_solver_island) islands;
    SW_LIST_OF(uint32_t) members[SW_MEMBER_KINDS];   /* indices, island by island */
    SW_LIST_OF(uint32_t) island_of[SW_MEMBER_KINDS]; /* the island of each, or SW_NONE */
    SW_LIST_OF(uint32_t) parents;                    /* by body, while islands are formed */
    SW_LIST_OF(uint32_t) unsolved_pairs, woken;      /* in one round of solving */
    sw_sorter sensed;              /* keyed by a sensor's slot, over that of a body near it */
    SW_LIST_OF(sw_contact) points; /* for sw_sim_contacts */
    bool points_listed;
    uint32_t bodies_in_solver; /* in the last step */
    uint64_t manifolds_cut;    /* past SW_MAX_MANIFOLDS, in all */
    uint32_t workspace_count;
    sw_workspace workspaces[];
};

/* The index of a slot's contact body, or SW_NONE. */
static inline uint32_t sw_graph_find(const sw_contacts *contacts, uint32_t slot)
{
    const uint32_t index = contacts->indices.at[slot];
    return index < contacts->bodies.count && SW_SLOT_OF(contacts->bodies.at[index].id) == slot
               ? index
               : SW_NONE;
}

static inline uint32_t sw_island_member(const sw_contacts *contacts, const sw_solver_island *island,
                                        sw_member_kind kind, uint32_t i)
{
    SW_ASSERT(i < island->count[kind]);
    return contacts->members[kind].at[island->first[kind] + i];
}

/* NULL for SW_NONE, which stands for the ground or the world. */
static inline sw_contact_body *sw_graph_body(const sw_contacts *contacts, uint32_t index)
{
    SW_ASSERT(index == SW_NONE || index < contacts->bodies.count);
    return index != SW_NONE ? &contacts->bodies.at[index] : NULL;
}

/* Functions that give a bool give false if memory ran out. */

/* gather.c: starts a tick's graph from the broad phase's pairs and the joints. */
bool sw_graph_gather(sw_contacts *contacts);

/* Adds two bodies' pair, unless it is there or they are joined. `other` is SW_NONE for the ground.
 */
bool sw_graph_add_pair(sw_contacts *contacts, uint32_t slot, uint32_t other);

/* deflected.c: adds the pairs that bodies which were knocked off their paths may have run into. */
bool sw_graph_add_deflected_pairs(sw_contacts *contacts);

/* solver_islands.c: after the first round, only islands with pairs from `first_new_pair` on are
 * solved again. */
bool sw_graph_form_islands(sw_contacts *contacts, bool first_round, size_t first_new_pair);

/* manifolds.c */
bool sw_graph_shows_triangles(const sw_contact_body *body, const sw_contact_body *other);
sw_shape_pair sw_graph_shapes(const sw_contacts *contacts, const sw_contact_pair *pair);

/* Renews a pair's manifolds, and carries their forces over. */
void sw_graph_collide(const sw_contacts *contacts, sw_contact_pair *pair,
                      const sw_pair_motion *motion);

/* island_step.c: takes an island through the tick. Its pairs have their first manifolds. */
void sw_island_step(const sw_contacts *contacts, const sw_solver_island *island,
                    sw_workspace *work);

/* How a body enters its island's solver, as itself or from outside. NULL gives the ground. */
void sw_graph_solver_body(const sw_contacts *contacts, const sw_contact_body *body, bool ghost,
                          sw_solver_body *made);

/* A pair's motion over that time, if no constraint acts. */
sw_pair_motion sw_expected_motion(const sw_solver_body *first, const sw_solver_body *second,
                                  double duration);

/* results.c: gives bodies and joints what the solver made of them. */
void sw_graph_apply(sw_contacts *contacts);

/* sleep.c */
bool sw_island_may_sleep(const sw_contacts *contacts, const sw_solver_island *island);
void sw_count_rest(const sw_contacts *contacts, sw_contact_body *body);

/* touches.c */
void sw_touches_report(sw_contacts *contacts);
void sw_touches_report_ended(sw_contacts *contacts); /* of the pairs that this tick no longer has */
void sw_pair_report(sw_contacts *contacts, const sw_pair_record *record, sw_event_kind kind,
                    double impulse, double speed);

/* Keeps where a pair touches, given the frames of its bodies' centres of mass. */
void sw_pair_locate(sw_pair_record *record, const sw_model *const models[2],
                    const sw_frame frames[2], sw_v3 position, sw_v3 normal);

#endif

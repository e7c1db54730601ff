/* One tick's constraint graph for a whole simulation, and the islands into which it falls. Only
 * this folder sees it. */
#ifndef SW_SIM_CONTACTS_GRAPH_H
#define SW_SIM_CONTACTS_GRAPH_H

#include "kernel/island/graph.h"
#include "sim/collision/detector.h"
#include "sim/contacts/contacts.h"

/* What one island's solver made of a body of another. */
typedef struct sw_ghost {
    sw_frame end;
    sw_twist velocity;
    double depth; /* by which the two overlapped at the start of the tick */
} sw_ghost;

/* A pair or a joint between islands that are pinned apart. The graph has two copies of it. */
typedef struct sw_crossing {
    sw_member_kind kind;
    enum { SW_APART, SW_MERGING, SW_MERGED } stage;
    uint32_t first_copy;
    uint32_t bodies[2];
    double most_error; /* metres */
    sw_ghost ghosts[2];
} sw_crossing;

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
    SW_LIST_OF(sw_crossing) crossings;
    sw_keymap crossing_of; /* each copy's */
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

/* ghosts.c, in the order in which a tick calls them. The first is for the two copies that were last
 * added. The third gives whether any crossings merged, and the last has their new islands solved.
 */
bool sw_graph_add_crossing(sw_contacts *contacts, sw_member_kind kind, const uint32_t bodies[2]);
void sw_island_step_with_ghosts(sw_contacts *contacts, const sw_graph *graph,
                                const sw_solver_island *island, sw_workspace *work);
bool sw_graph_merge_strays(sw_contacts *contacts);
void sw_graph_reopen_merged(sw_contacts *contacts);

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

#endif

/* An island in a solver, on its way through a tick. */
#ifndef SW_SIM_CONTACTS_ISLAND_H
#define SW_SIM_CONTACTS_ISLAND_H

#include "sim/contacts/graph.h"

/* What is tracked beside each of the solver's bodies. */
typedef struct sw_stepped_body {
    double radius;
    sw_twist expected; /* its velocity if no constraint acts in the substep */
    double
        speed_error; /* the most that the solver changed the speed of any point of it from that */
    double hardest_impact; /* the greatest change of speed in one substep */
} sw_stepped_body;

typedef struct sw_island_run {
    const sw_contacts *contacts;
    const sw_solver_island *island;
    sw_workspace *work;
} sw_island_run;

static inline sw_contact_pair *sw_run_pair(const sw_island_run *run, uint32_t i)
{
    sw_contact_pair *pair =
        &run->contacts->now.pairs.at[sw_island_member(run->contacts, run->island, SW_PAIRS, i)];
    SW_PREFETCH_ITEM(pair, 12);
    return pair;
}

static inline sw_graph_joint *sw_run_joint(const sw_island_run *run, uint32_t i)
{
    return &run->contacts->joints.at[sw_island_member(run->contacts, run->island, SW_JOINTS, i)];
}

/* It is the solver's body 1 + i. Obstacles and ghosts follow. */
static inline sw_contact_body *sw_run_body(const sw_island_run *run, uint32_t i)
{
    return &run->contacts->bodies.at[sw_island_member(run->contacts, run->island, SW_BODIES, i)];
}

static inline sw_twist sw_expected_twist(const sw_solver_body *body)
{
    return body->eager ? sw_twist_along(body->velocity, body->load, 1.0) : body->velocity;
}

/* island_load.c. The first two give false if memory ran out. */
bool sw_run_load(const sw_island_run *run);
bool sw_run_load_contacts(const sw_island_run *run, double duration);
void sw_run_store_contacts(const sw_island_run *run); /* once the bodies have moved */
void sw_run_store(const sw_island_run *run);

/* crushing.c, for an island that has a pusher. */
void sw_run_sum_momentum(const sw_island_run *run);
double sw_run_most_impulse(const sw_island_run *run, const sw_contact_pair *pair, double duration);
void sw_run_note_crushing(const sw_island_run *run);

#endif

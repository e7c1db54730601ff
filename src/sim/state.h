/* A simulation: its parts, each of which owns its state. Only the files that join them include
 * this. */
#ifndef SW_SIM_STATE_H
#define SW_SIM_STATE_H

#include "sim/commands/queue.h"
#include "sim/contacts/contacts.h"
#include "sim/fast_bodies.h"
#include "sim/interiors.h"
#include "sim/people.h"
#include "sim/rewind/past_index.h"
#include "sim/store/riders.h"

/* How far a step has come, and how long its phases took. */
typedef struct sw_progress {
    bool mid_step;     /* and for good, once a step has failed */
    uint64_t began_ns; /* the phase in progress */
    uint64_t phase_ns[SW_PHASE_COUNT];
} sw_progress;

struct sw_sim {
    sw_world *world;
    const sw_settings *settings;
    uint64_t tick;
    uint64_t hash; /* of the state at that tick */
    bool borrows;  /* the world, from the simulation beside which it was made */
    bool posed;    /* see sim/posing.h */

    /* What lasts from tick to tick. */
    sw_bodies bodies;
    sw_joints joints;
    sw_values values;
    sw_contacts *contacts;
    sw_command_queue commands;
    sw_history history;
    sw_past_index *past_index; /* which queries update */

    /* What each step works out afresh. */
    sw_riders riders;
    sw_people people;
    sw_fast_bodies fast_bodies;
    sw_occupants occupants;
    sw_broad_phase broad_phase;
    sw_islands islands;
    sw_events events;

    sw_workers *workers;
    sw_sim_listener listener;
    sw_sim_listener tap;            /* a node's, which hears only of commands */
    SW_LIST_OF(uint32_t) commanded; /* while shared: the slots that the last commands disturbed */
    sw_progress progress;
};

/* Ends a tick: keeps its poses in the history, and hashes it. False if memory ran out. */
bool sw_sim_commit_tick(sw_sim *sim);

/* An empty simulation of the same world at an earlier tick. It keeps no past, must not outlive
 * `lender`, and must not step while that does. */
sw_status sw_sim_create_beside(sw_sim *lender, uint64_t tick, sw_sim **sim, sw_error *error);

/* Takes a body out with its joints and values, and lets go of its riders. */
void sw_sim_remove_body(sw_sim *sim, uint32_t slot);

static inline sw_step sw_sim_next_step(const sw_sim *sim)
{
    return (sw_step){sw_world_water(sim->world), sim->settings, sim->tick};
}

/* Whole ticks from a change to the water until it may start. */
static inline uint64_t sw_sim_notice(const sw_sim *sim)
{
    return (uint64_t)ceil(sim->settings->notice * sim->settings->tick_rate);
}

#endif

/* A simulation's parts, and the changes that several of them make. */
#ifndef SW_SIM_STATE_H
#define SW_SIM_STATE_H

#include "kernel/event_list.h"
#include "sim/bodies.h"
#include "sim/commands/queue.h"
#include "sim/islands/broad_phase.h"
#include "sim/islands/islands.h"
#include "sim/joints.h"
#include "sim/rewind/history.h"
#include "sim/support/keymap.h"
#include "sim/support/workers.h"

/* A body in an interior of another, in the step in progress. */
typedef struct sw_guest {
    uint32_t slot, host;
    uint32_t interior;
    float radius; /* its model's outer one */
} sw_guest;

struct sw_sim {
    sw_world *world;
    const sw_settings *settings;
    uint64_t tick;
    uint64_t hash;
    bool mid_step; /* and for good, once a step has failed */
    sw_bodies bodies;
    sw_joints joints;
    sw_command_queue commands;
    sw_broad_phase broad_phase;
    sw_islands islands;
    SW_LIST_OF(sw_guest) guests;
    struct sw_contacts *contacts;
    sw_history history;
    bool stays_changed;     /* a body came, went, jumped or changed shape during this step */
    _Atomic bool any_swift; /* a body took substeps during this step */
    sw_event_list events;
    sw_keymap sinkers; /* the models that SW_EVENT_CANNOT_FLOAT has named */
    sw_workers *workers;
    sw_journal journal;
    sw_sim_stats stats;
};

/* Makes an empty simulation at a tick, or with NULL at the definition's. Takes the world, even on
 * failure. */
sw_status sw_sim_open(sw_world *world, const sw_sim_def *def, const uint64_t *tick, sw_sim **sim,
                      sw_error *error);

/* Derives the rest once the first bodies and joints are in. */
sw_status sw_sim_begin(sw_sim *sim, sw_error *error);

/* Keeps the present tick's poses and hash. False if memory ran out. */
bool sw_sim_seal(sw_sim *sim);

static inline sw_step sw_sim_next_step(const sw_sim *sim)
{
    return (sw_step){sw_world_water(sim->world), sim->settings, sim->tick};
}

/* Whole ticks from a change to the water until it may start. */
static inline uint64_t sw_sim_notice(const sw_sim *sim)
{
    return (uint64_t)ceil(sim->settings->notice * sim->settings->tick_rate);
}

/* Notes that clients cannot compute the body's state at the coming tick. */
static inline void sw_sim_disturb(sw_sim *sim, uint32_t slot)
{
    sim->bodies.slots[slot].disturbed_tick = sim->tick + 1;
}

/* Notes that the body appears or jumps at the coming tick, so that nobody blends its poses. */
static inline void sw_sim_note_jump(sw_sim *sim, uint32_t slot)
{
    sim->bodies.slots[slot].teleported_tick = sim->tick + 1;
    sim->stays_changed = true;
    sw_sim_disturb(sim, slot);
}

/* Reports an event about a body, at the coming tick. */
void sw_sim_report(sw_sim *sim, sw_event event);
void sw_sim_report_body(sw_sim *sim, sw_event_kind kind, uint32_t slot, sw_joint_id joint);

/* What a contact or sensor event tells. */
typedef struct sw_touch_report {
    sw_body_id bodies[2]; /* the second is 0 for the ground; a sensor's body is the first */
    sw_v3 position;       /* in the world */
    sw_v3 points[2];      /* the same in each body's frame, or the world's, as they lay then */
    sw_v3 normal;         /* from the second body towards the first */
    double impulse;       /* N s along the normal, over the tick */
    double speed;         /* at which they closed along it */
} sw_touch_report;

void sw_sim_report_touch(sw_sim *sim, sw_event_kind kind, const sw_touch_report *touch);

/* Takes a body out with its joints, and lets go of its riders. */
void sw_sim_remove_body(sw_sim *sim, uint32_t slot);

#endif

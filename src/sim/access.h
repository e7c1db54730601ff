/* What the daemon, the recorder and the tools see of a simulation, beyond the public header. */
#ifndef SW_SIM_ACCESS_H
#define SW_SIM_ACCESS_H

#include <seaway/sim.h>

#include "content/values.h"
#include "content/world.h"
#include "kernel/island/joint.h"
#include "sim/store/body_table.h"

/* It is valid until the next step. */
sw_body_table sw_sim_table(const sw_sim *sim);

/* Its list of changes is that of the last step. */
const sw_values *sw_sim_values(const sw_sim *sim);

/* False if no joint has that ID. */
bool sw_sim_joint_of(const sw_sim *sim, sw_joint_id id, sw_joint *joint);

/* The last tick at which a joint was made or removed, changed its length, winch, motor or anchor on
 * the world, or began or ceased to cross islands. */
uint64_t sw_sim_joints_changed_tick(const sw_sim *sim);

/* NULL if there is no such joint. It is valid until the next step. */
const sw_joint_state *sw_sim_joint_state(const sw_sim *sim, sw_joint_id id);

/* A body as it was at `time`, within the rewind window: pose only, the rest as it is now. */
typedef struct sw_past_body {
    sw_body_id id;
    const sw_model *model;
    double position[3];
    float rotation[4];
} sw_past_body;

/* The oldest tick whose poses are kept. */
uint64_t sw_sim_oldest_tick(const sw_sim *sim);

/* The body that held one slot at `time`; false if none did. */
bool sw_sim_past_body_in(const sw_sim *sim, sw_time time, uint32_t slot, sw_past_body *body);

typedef struct sw_contact {
    sw_body_id bodies[2]; /* the second is 0 for the ground */
    double position[3];
    float normal[3];
    float force;
} sw_contact;

/* The points that pressed in the last step. They are listed on the first call. */
const sw_contact *sw_sim_contacts(const sw_sim *sim, size_t *count);

typedef enum sw_phase {
    SW_PHASE_COMMANDS,
    SW_PHASE_FORCES,
    SW_PHASE_ISLANDS,
    SW_PHASE_CONTACTS,
    SW_PHASE_HISTORY,
    SW_PHASE_JOURNAL, /* the listener, which is the recorder */
    SW_PHASE_COUNT
} sw_phase;

const char *sw_phase_name(sw_phase phase);

typedef struct sw_sim_stats {
    uint64_t phase_ns[SW_PHASE_COUNT]; /* of the last step */
    uint32_t bodies, joints, islands, bodies_in_solver;
    uint64_t commands_refused, bodies_lost, events_dropped, handovers, contacts_cut; /* totals */
} sw_sim_stats;

sw_sim_stats sw_sim_statistics(const sw_sim *sim);

/* Hears of every change to the world. `command` is called for each one that is carried out,
 * in order, with `tick` (and a change's own tick) filled in. Giving those commands to a simulation
 * in the same state, in that order, repeats the step. `stepped` is called when the step is whole.
 */
typedef struct sw_sim_listener {
    void *user;
    void (*command)(void *user, const sw_command *command);
    void (*stepped)(void *user, const sw_sim *sim);
} sw_sim_listener;

/* False once a step has failed part of the way. Its state is then that of no tick. */
bool sw_sim_is_whole(const sw_sim *sim);

/* NULL removes it. A listener changes no result. */
void sw_sim_set_listener(sw_sim *sim, const sw_sim_listener *listener);

/* Drops each command that is not yet carried out and for which `test` holds. It gets no result. */
typedef bool sw_command_test(void *user, const sw_command *command, uint64_t ticket);
void sw_sim_cancel(sw_sim *sim, sw_command_test *test, void *user);

/* As sw_sim_command, for the rules: it runs in the next tick, as source 0 and before all other
 * commands. A spawn or a join gets its `id` here. No other body or joint ever has that ID, even if
 * the command fails or is cancelled. */
sw_status sw_sim_command_first(sw_sim *sim, sw_command *command, uint64_t *ticket, sw_error *error);

/* Whether a spawn's or a join's `id` could be given now. */
bool sw_sim_id_is_free(const sw_sim *sim, const sw_command *command);

/* May alter a command just before it is carried out, or refuse it. The first `done` of
 * sw_sim_results are then those of the tick's earlier commands. NULL removes it. */
typedef sw_status sw_command_translator(void *user, sw_command *command, uint64_t ticket,
                                        size_t done, sw_error *error);
void sw_sim_set_translator(sw_sim *sim, sw_command_translator *translate, void *user);

/* Appends all lasting state except the world's items and commands that are not yet due.
 * Restored, it gives every later hash. */
void sw_sim_save(const sw_sim *sim, sw_writer *writer);

/* Takes a world that holds just the items it had at the save, even on failure. The bytes are
 * untrusted. `def->start_tick` is not used. */
sw_status sw_sim_restore(sw_world *world, const sw_sim_def *def, const uint8_t *bytes, size_t size,
                         sw_sim **sim, sw_error *error);

/* Runs task(user, i) for each i below `count` on the simulation's workers, and waits. */
void sw_sim_parallel(sw_sim *sim, size_t count, void (*task)(void *user, size_t index), void *user);

#endif

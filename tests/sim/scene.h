/* Making and driving simulations in tests. Each helper fails the test if its call fails. */
#ifndef SW_TESTS_SIM_SCENE_H
#define SW_TESTS_SIM_SCENE_H

#include "kernel/vec.h"
#include "sim/access.h"
#include "tests/support/test.h"

#define CALM "water: [{name: ocean, kind: ocean}]\n"
#define SWELL                                                                                      \
    "seas: {swell: {spectrum: jonswap, height: 2, period: 8, direction: 30, spread: 25, seed: 7,"  \
    " count: 8}}\n"                                                                                \
    "water: [{name: ocean, kind: ocean, sea: swell}]\n"
#define CRATE "crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}"
#define BARGE "barge: {shapes: [{box: [8, 1, 4]}], mass: 4000}"

sw_sim *sim_on_threads(sw_world *world, uint32_t threads);

/* A simulation of formatted YAML. */
#define sim_of(...) sim_on_threads(test_world(__VA_ARGS__), 1)

/* Piles, joints of each kind, riders, pins and border crossings in a swell, over terrain. */
sw_world *busy_world(void);

void run_ticks(sw_sim *sim, int ticks);

sw_body_id id_of(const sw_sim *sim, const char *name);
sw_body_state state_of(const sw_sim *sim, const char *name);
sw_v3 position_of(const sw_sim *sim, const char *name);
sw_slot slot_of(const sw_sim *sim, const char *name);
sw_authority authority_of(const sw_sim *sim, const char *name);
sw_joint joint_at(const sw_sim *sim, size_t index);

/* How many of the last step's events are of this kind. */
int count_events(const sw_sim *sim, sw_event_kind kind);

sw_command command_for(const sw_sim *sim, sw_command_kind kind, const char *name);
sw_command spawn_command(const char *model, const char *name, sw_v3 at);

/* Sets a name in a command. */
void set_name(char field[SW_NAME_SIZE], const char *name);

void give(sw_sim *sim, const sw_command *command);

/* Gives one command and steps. The first hands back its failure, and the second what it made. */
sw_status try_command(sw_sim *sim, const sw_command *command, sw_error *failure);
uint64_t carry_out(sw_sim *sim, const sw_command *command);

/* Whether SEAWAY_FULL_SIZE asks for the long form of a test. Figures are printed only then. */
bool full_size(void);
void note_figure(const char *what, double value);

/* Writes a 16-bit heightmap of that name, `side` samples square, in the scratch folder. */
void write_heightmap(const char *name, int side, double (*share)(double u, double v));

#endif

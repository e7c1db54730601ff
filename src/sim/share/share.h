/* A simulation that shares its world with others. Each slot is held by one territory, so a body has
 * one ID everywhere. A body in another territory's slot is a mirror. It is stepped like any other,
 * and its holder corrects it, so both sides of a border compute the same contact. */
#ifndef SW_SIM_SHARE_SHARE_H
#define SW_SIM_SHARE_SHARE_H

#include "sim/access.h"
#include "sim/store/holdings.h"

/* Call before the first step. Any territory but the first drops the scene's bodies. */
sw_status sw_sim_share(sw_sim *sim, sw_territory territory, sw_error *error);

bool sw_sim_is_shared(const sw_sim *sim);

/* Its own, or 0 if it is not shared. */
sw_territory sw_sim_territory(const sw_sim *sim);

typedef struct sw_share_counts {
    uint32_t bodies, mirrors;
    uint32_t vacancies; /* empty slots that it holds */
} sw_share_counts;

sw_share_counts sw_sim_share_counts(const sw_sim *sim);

/* As sw_sim_set_listener, for a second that hears only of commands. */
void sw_sim_set_tap(sw_sim *sim, const sw_sim_listener *tap);

/* Who holds a body's slot in the coming step, whether or not the body exists. If that is another
 * territory, it is the last that was heard of. */
sw_territory sw_sim_holder(const sw_sim *sim, sw_body_id body);

/* Whether that is this simulation. One that is not shared holds all. */
bool sw_sim_holds(const sw_sim *sim, sw_body_id body);

/* The same for the step that has been taken. */
bool sw_sim_held(const sw_sim *sim, sw_body_id body);

/* Whether it is shared and holds no slot, so that it can make no body. */
bool sw_sim_is_idle(const sw_sim *sim);

/* Whether a handover brought the body for the step that has been taken. */
bool sw_sim_arrived(const sw_sim *sim, sw_body_id body);

/* How far what a simulation has of a body at some tick can be trusted. */
typedef enum sw_claim {
    SW_CLAIM_NONE,    /* it is a mirror, and its holder knows better */
    SW_CLAIM_PASSING, /* it changed hands about then, so its holder may have had no mirror of it */
    SW_CLAIM_HELD
} sw_claim;

sw_claim sw_sim_claim(const sw_sim *sim, sw_body_id body, uint64_t tick);

/* For sw_sim_next_joint to start at the first whose ID is at least this. */
size_t sw_sim_joint_cursor(const sw_sim *sim, sw_joint_id id);

/* Puts off by a tick each command that is due in the next, is not the rules', and passes `test`. */
void sw_sim_postpone(sw_sim *sim, sw_command_test *test, void *user);

/* Adds to a world that has no simulation yet, with the checks of a simulation but for the tick. */
sw_status sw_world_carry_out(sw_world *world, const sw_command *command, sw_error *error);

/* For a command that was cancelled here and carried out elsewhere: the next step's results end with
 * this one. False if memory ran out. */
bool sw_sim_add_result(sw_sim *sim, const sw_result *result);

#endif

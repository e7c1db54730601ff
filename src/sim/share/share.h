/* A simulation that shares its world with others. Each slot is held by one territory, so a body has
 * one ID everywhere. A body in another territory's slot is a mirror. It is stepped like any other,
 * and its holder corrects it, so both sides of a border compute the same contact. */
#ifndef SW_SIM_SHARE_SHARE_H
#define SW_SIM_SHARE_SHARE_H

#include "sim/access.h"

/* From 1. A simulation of territory 0 holds nothing. */
typedef uint32_t sw_territory;

#define SW_FIRST_TERRITORY 1 /* starts with the scene, and every slot */
#define SW_MAX_TERRITORY 63

/* Call before the first step. Any territory but the first drops the scene's bodies. */
sw_status sw_sim_share(sw_sim *sim, sw_territory territory, sw_error *error);

bool sw_sim_is_shared(const sw_sim *sim);

/* Who holds a body's slot in the coming step, whether or not the body exists. If that is another
 * territory, it is the last that was heard of. */
sw_territory sw_sim_holder(const sw_sim *sim, sw_body_id body);

/* Whether that is this simulation. One that is not shared holds all. */
bool sw_sim_holds(const sw_sim *sim, sw_body_id body);

/* For a command that was cancelled here and carried out elsewhere: the next step's results end with
 * this one. False if memory ran out. */
bool sw_sim_add_result(sw_sim *sim, const sw_result *result);

#endif

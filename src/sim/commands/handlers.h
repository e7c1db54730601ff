/* What each command does. Every value is untrusted, and a failure changes nothing. */
#ifndef SW_SIM_COMMANDS_HANDLERS_H
#define SW_SIM_COMMANDS_HANDLERS_H

#include "sim/state.h"

sw_status sw_do_spawn(sw_sim *sim, const sw_spawn *spawn, sw_body_id *id, sw_error *error);

/* Any command that names a body. */
sw_status sw_do_to_body(sw_sim *sim, const sw_command *command, sw_error *error);

/* Gives a body that has joints the state `placed`, and takes along all that is joined to it. `set`
 * is the command's sw_place.set. */
sw_status sw_do_teleport(sw_sim *sim, uint32_t slot, const sw_body_state *placed, uint32_t set,
                         sw_error *error);

sw_status sw_do_hole(sw_sim *sim, uint32_t slot, const sw_hole_def *def, sw_error *error);
sw_status sw_do_patch(sw_sim *sim, uint32_t slot, const sw_hole_patch *patch, sw_error *error);

sw_status sw_do_channels(sw_sim *sim, uint32_t slot, const sw_channel_values *values,
                         sw_error *error);

/* For a new body: sets `channels`, which may be NULL, and puts its gear where its controls ask. */
void sw_start_gear(sw_sim *sim, uint32_t slot, const sw_channel_change *channels);

/* Before the body takes that model, and once it has any extension that the model needs. */
void sw_refit_gear(sw_sim *sim, uint32_t slot, const sw_model *model);

sw_status sw_do_join(sw_sim *sim, const sw_joint_def *def, sw_joint_id *id, sw_error *error);
sw_status sw_do_unjoin(sw_sim *sim, sw_joint_id id, sw_error *error);
sw_status sw_do_winch(sw_sim *sim, const sw_winch *winch, sw_error *error);
sw_status sw_do_motor(sw_sim *sim, const sw_motor *motor, sw_error *error);

sw_status sw_do_define(sw_sim *sim, const uint8_t *bytes, size_t size, sw_content_id *id,
                       sw_error *error);

/* Fills in the change's tick where that is 0. */
sw_status sw_do_change_water(sw_sim *sim, sw_change *change, sw_error *error);

#endif

/* What each command does. Its values are within the ranges of its table, but otherwise
 * untrusted. A failure changes nothing. */
#ifndef SW_SIM_COMMANDS_HANDLERS_H
#define SW_SIM_COMMANDS_HANDLERS_H

#include "sim/state.h"

/* Checks a command of a known kind against its table, finds its body and carries it out. */
sw_status sw_do_command(sw_sim *sim, sw_command *command, sw_result *result);

sw_status sw_do_spawn(sw_sim *sim, const sw_spawn *spawn, sw_body_id *id, sw_error *error);
sw_status sw_do_push(sw_sim *sim, uint32_t slot, const sw_command *command, sw_error *error);
sw_status sw_do_place(sw_sim *sim, uint32_t slot, const sw_place *place, sw_error *error);
sw_status sw_do_model(sw_sim *sim, uint32_t slot, const char *name, sw_error *error);
sw_status sw_do_update_bodies(sw_sim *sim, const char *name, sw_error *error);
sw_status sw_do_bind_water(sw_sim *sim, uint32_t slot, const char *name, sw_error *error);
sw_status sw_do_pin(sw_sim *sim, uint32_t slot, const char *name, sw_error *error);

/* For a command that only sets the fields that its table marks with SW_SETS. */
sw_status sw_do_set_fields(sw_sim *sim, uint32_t slot, const sw_command *command, sw_error *error);

/* Gives a body that has joints the state `placed`, and takes along all that is joined to it. `set`
 * is the command's sw_place.set. */
sw_status sw_do_teleport(sw_sim *sim, uint32_t slot, const sw_body_state *placed, uint32_t set,
                         sw_error *error);

sw_status sw_do_hole(sw_sim *sim, uint32_t slot, const sw_hole_def *def, sw_error *error);
sw_status sw_do_patch(sw_sim *sim, uint32_t slot, const sw_hole_patch *patch, sw_error *error);

sw_status sw_do_channels(sw_sim *sim, uint32_t slot, const sw_command *command, sw_error *error);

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

sw_status sw_do_set_value(sw_sim *sim, const sw_value *value, sw_error *error);

sw_status sw_do_skip_ids(sw_sim *sim, uint32_t count, sw_error *error);

/* share/unpack.c. The second takes only the joints and values of bodies that are there. */
sw_status sw_do_parcel(sw_sim *sim, const uint8_t *bytes, size_t size, sw_error *error);
void sw_pose_parcel(sw_sim *sim, const uint8_t *bytes, size_t size);

/* Fills in the change's tick where that is 0. */
sw_status sw_do_change_water(sw_sim *sim, sw_change *change, sw_error *error);

#endif

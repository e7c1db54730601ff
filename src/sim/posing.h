/* Moves a simulation on by being told where its bodies are, so that recorded motion answers all
 * that a simulation does. One that has been posed must not be stepped, but can be saved.
 *
 * A tick is sw_sim_pose_open, any changes, and sw_sim_pose_close. What it is told is untrusted, but
 * for states, which must pass sw_state_check. */
#ifndef SW_SIM_POSING_H
#define SW_SIM_POSING_H

#include "kernel/body/extension.h"
#include "sim/access.h"

sw_status sw_sim_pose_open(sw_sim *sim, sw_error *error);
sw_status sw_sim_pose_close(sw_sim *sim, sw_error *error);

/* Carries out a command that adds to the world's items, and ignores any other. */
sw_status sw_sim_pose_content(sw_sim *sim, const sw_command *command, sw_error *error);

/* Carries out a command that changes what no body's state shows, such as a joint, a pin or a value,
 * if the bodies allow it. */
void sw_sim_pose_joints(sw_sim *sim, const sw_command *command);

/* Sets a whole body, in place of any other in its slot. Only a new body takes the name.
 * `extension` may be NULL. Its pose is blended with that of the tick before, unless it `jumped`. */
sw_status sw_sim_pose_body(sw_sim *sim, const sw_body *body, const sw_extension *extension,
                           bool jumped, sw_error *error);

/* A living body's state, in which to set the pose and velocities. */
sw_body_state *sw_sim_pose_motion(sw_sim *sim, uint32_t slot);

/* Does nothing to an empty slot. */
void sw_sim_pose_removal(sw_sim *sim, uint32_t slot);

void sw_sim_pose_event(sw_sim *sim, const sw_event *event);

/* Between ticks: takes the bodies and joints of a saved state of the present tick, and keeps the
 * tick's events and the poses before it. A state that cannot be read changes nothing. */
sw_status sw_sim_pose_saved(sw_sim *sim, sw_reader saved, sw_error *error);

/* Between ticks: works out how each body lies in the water. */
void sw_sim_pose_flotation(sw_sim *sim);

#endif

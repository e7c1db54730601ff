/* The table of joints, in order of ID. */
#ifndef SW_SIM_STORE_JOINTS_H
#define SW_SIM_STORE_JOINTS_H

#include <seaway/command.h>

#include "kernel/body/model.h"
#include "kernel/island/joint.h"
#include "sim/store/bodies.h"

typedef struct sw_joints {
    SW_LIST_OF(sw_joint_state);
    size_t removed_count;
    sw_joint_id last_id;
    sw_joint_id skipped_id; /* as sw_bodies.skipped_generation */
    uint64_t changed_tick;  /* see sw_sim_joints_changed_tick */
} sw_joints;

/* How many joint IDs a skip passes over for each generation: all joints share one sequence, but
 * each slot has its own. */
#define SW_JOINTS_FOR_A_SPAWN 4096

/* The highest ID that has been given or skipped. */
static inline sw_joint_id sw_joints_highest_id(const sw_joints *joints)
{
    return joints->last_id > joints->skipped_id ? joints->last_id : joints->skipped_id;
}

/* The next ID to give. A territory's joints have its number in their low bits. */
static inline sw_joint_id sw_joint_id_after(const sw_bodies *bodies, sw_joint_id highest)
{
    return bodies->holdings ? (highest | SW_MAX_TERRITORY) + 1 + bodies->holdings->territory
                            : highest + 1;
}

/* Checks an untrusted definition, and fixes it to the bodies as they now lie. */
sw_status sw_joint_from_def(const sw_bodies *bodies, const sw_joint_def *def, sw_joint_state *joint,
                            sw_error *error);

/* Checks an untrusted record, whose ID must be the highest, and appends it. */
sw_status sw_joints_add(sw_joints *joints, sw_bodies *bodies, const sw_joint_state *joint,
                        sw_error *error);

/* The same for one that another territory made, in place of any that has its ID. */
sw_status sw_joints_put(sw_joints *joints, sw_bodies *bodies, const sw_joint_state *joint,
                        sw_error *error);

/* Each checks an untrusted command, and changes nothing if it fails. */
sw_status sw_joint_set_winch(sw_joint_state *joint, const sw_winch *winch, sw_error *error);
sw_status sw_joint_set_motor(sw_joint_state *joint, const sw_motor *motor, sw_error *error);

/* Moves the end that a joint has on the world. `tick` is the first that shows it. */
void sw_joints_move_anchor(sw_joints *joints, sw_joint_state *joint, sw_frame anchor,
                           uint64_t tick);

/* The living joint with that ID, or NULL. */
sw_joint_state *sw_joints_find(const sw_joints *joints, sw_joint_id id);

void sw_joints_remove(sw_joints *joints, sw_bodies *bodies, sw_joint_state *joint);
void sw_joints_remove_from(sw_joints *joints, sw_bodies *bodies, uint32_t slot);

/* Closes the gaps that removals left. */
void sw_joints_compact(sw_joints *joints);

/* The joint's frame on one side, in the world. */
sw_frame sw_joint_end(const sw_bodies *bodies, const sw_joint_state *joint, int side);

/* How far a hinge's first end is turned about x against its second, from -pi to pi. */
double sw_hinge_angle(sw_quat first, sw_quat second);

sw_joint sw_joint_describe(const sw_bodies *bodies, const sw_joint_state *joint);

/* joint_codec.c */

/* All lasting fields. `version` is that of the saved state's layout, and what was read is
 * untrusted until sw_joints_add has taken it. */
void sw_joint_write(const sw_joint_state *joint, sw_writer *writer);
void sw_joint_read(sw_reader *reader, uint64_t version, sw_joint_state *joint);

/* Brings `digest` up to date. */
void sw_joint_rehash(sw_joint_state *joint);

/* A hash of all lasting fields. */
uint64_t sw_joint_digest(const sw_joint_state *joint);

#endif

/* The table of joints, in order of ID. */
#ifndef SW_SIM_STORE_JOINTS_H
#define SW_SIM_STORE_JOINTS_H

#include <seaway/command.h>

#include "kernel/body/model.h"
#include "kernel/solver/solver.h"
#include "sim/store/bodies.h"

typedef struct sw_sim_joint {
    sw_joint_id id;
    sw_joint_kind kind;
    sw_body_id bodies[2]; /* the second is 0 for the world */
    /* The joint's own frame in each model's, or in the world's. A hinge turns about its x. */
    double points[2][3];
    float rotations[2][4];
    float length;
    float breaking_force;
    float stiffness; /* a rope's, in N/m as stated; 0 for the default */
    float limits[2]; /* a hinge's, in radians; both 0 for none */
    /* Commands set these. */
    float motor_speed;  /* rad/s of the first body about the axis, against the second */
    float motor_torque; /* the most that the motor gives; 0 for no motor */
    float winch_length; /* that `length` moves towards */
    float winch_speed;  /* m/s; 0 while the winch is off */
    float winch_force;  /* above which it stops winding in; 0 for no limit */
    /* The step sets these, and a winch's `length`. */
    float force;                 /* the greatest during the last step */
    float loads[SW_JOINT_LOADS]; /* what the solver carries from step to step */
    /* The rest is derived. */
    uint64_t digest; /* of the fields before `length` */
    bool crosses_islands;
    bool removed; /* it waits for sw_joints_compact */
} sw_sim_joint;

typedef struct sw_joints {
    SW_LIST_OF(sw_sim_joint);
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

/* Checks an untrusted definition, and fixes it to the bodies as they now lie. */
sw_status sw_joint_from_def(const sw_bodies *bodies, const sw_joint_def *def, sw_sim_joint *joint,
                            sw_error *error);

/* Checks an untrusted record, whose ID must be the highest, and appends it. */
sw_status sw_joints_add(sw_joints *joints, sw_bodies *bodies, const sw_sim_joint *joint,
                        sw_error *error);

/* Each checks an untrusted command, and changes nothing if it fails. */
sw_status sw_joint_set_winch(sw_sim_joint *joint, const sw_winch *winch, sw_error *error);
sw_status sw_joint_set_motor(sw_sim_joint *joint, const sw_motor *motor, sw_error *error);

/* Moves the end that a joint has on the world. `tick` is the first that shows it. */
void sw_joints_move_anchor(sw_joints *joints, sw_sim_joint *joint, sw_frame anchor, uint64_t tick);

/* The living joint with that ID, or NULL. */
sw_sim_joint *sw_joints_find(const sw_joints *joints, sw_joint_id id);

void sw_joints_remove(sw_joints *joints, sw_bodies *bodies, sw_sim_joint *joint);
void sw_joints_remove_from(sw_joints *joints, sw_bodies *bodies, uint32_t slot);

/* Closes the gaps that removals left. */
void sw_joints_compact(sw_joints *joints);

/* The joint's frame on one side, in the world. */
sw_frame sw_joint_end(const sw_bodies *bodies, const sw_sim_joint *joint, int side);

/* How far a hinge's first end is turned about x against its second, from -pi to pi. */
double sw_hinge_angle(sw_quat first, sw_quat second);

sw_joint sw_joint_describe(const sw_bodies *bodies, const sw_sim_joint *joint);

/* joint_codec.c */

/* All lasting fields. `version` is that of the saved state's layout, and what was read is
 * untrusted until sw_joints_add has taken it. */
void sw_joint_write(const sw_sim_joint *joint, sw_writer *writer);
void sw_joint_read(sw_reader *reader, uint64_t version, sw_sim_joint *joint);

/* Brings `digest` up to date. */
void sw_joint_rehash(sw_sim_joint *joint);

/* A hash of all lasting fields. */
uint64_t sw_joint_digest(const sw_sim_joint *joint);

#endif

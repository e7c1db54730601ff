/* A joint, as it lasts from tick to tick. */
#ifndef SW_KERNEL_ISLAND_JOINT_H
#define SW_KERNEL_ISLAND_JOINT_H

#include "kernel/solver/solver.h"

typedef struct sw_joint_state {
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
    /* The rest is derived, and only a simulation's. */
    uint64_t digest; /* of the fields before `length` */
    bool crosses_islands;
    bool removed; /* it waits for sw_joints_compact */
} sw_joint_state;

static inline bool sw_joint_is_driven(const sw_joint_state *joint)
{
    return (joint->winch_speed > 0.0F && joint->length != joint->winch_length) ||
           (joint->motor_torque > 0.0F && joint->motor_speed != 0.0F);
}

#endif

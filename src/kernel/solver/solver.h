/* The constraint solver: contacts, friction, restitution and joints of one island, in one solve,
 * through each body's whole inertia.
 *
 * The caller fills the three arrays, and then for each substep solves and moves the bodies.
 * Results depend only on what the arrays hold, and on their order. */
#ifndef SW_KERNEL_SOLVER_SOLVER_H
#define SW_KERNEL_SOLVER_SOLVER_H

#include <seaway/command.h>

#include "kernel/body/inertia.h"
#include "kernel/geometry/manifold.h"
#include "kernel/isa.h"

/* Joints and lasting contacts are stepped at least this many times a second, whatever the tick
 * rate. */
#define SW_JOINT_SUBSTEP_RATE 240
#define SW_CONTACT_SUBSTEP_RATE 60

#define SW_RESTITUTION_THRESHOLD 0.5 /* m/s; nothing slower bounces */

#define SW_JOINT_LOADS 9

/* The first body is the ground: at the origin, at rest, and without inertia. */
#define SW_SOLVER_GROUND 0

/* Radians. The water's part of an inertia holds for the pose in which the tick began. A body that
 * has turned further than this from it has only its own, or the turning would give it energy. */
#define SW_TUMBLED 0.5

typedef struct sw_solver_body {
    const sw_inertia *inertia; /* NULL for a body that nothing moves */
    sw_frame frame;            /* its centre of mass, and its model's axes */
    sw_twist velocity;
    sw_twist load;      /* the change of velocity that outside forces have yet to give it */
    sw_v3 acceleration; /* of a body in free flight; otherwise zero */
    bool eager;         /* it takes all of that in its next substep, as a free body does */
    bool plunging;      /* it starts dry, and falls or turns too far to carry water along */
    double turned;      /* radians, since the tick began */
    bool pushed;        /* set once a constraint has acted on it */

    /* From sw_solver_solve: how it moves during the substep, with what mends overlaps and open
     * joints. `velocity` is that at the end. */
    sw_twist motion;

    /* The solver's own. It works in coordinates in which every inertia is the identity, so that one
     * vector is both a constraint's Jacobian and its effect. */
    sw_twist unconstrained, correction;
    float whitening[SW_FREEDOMS][8];
    float rounded[2][8]; /* `unconstrained` and `velocity`, for the vector units */
    double change[SW_FREEDOMS];
    double stiffness; /* N m per radian, with which taut joints hold it in line */
} sw_solver_body;

/* A manifold and the forces that it last carried, from which the next solve starts. */
typedef struct sw_contact_patch {
    uint32_t count;
    float normal[3];
    float arms[SW_MANIFOLD_POINTS][3]; /* from the first body's centre of mass */
    float gaps[SW_MANIFOLD_POINTS];
    float forces[SW_MANIFOLD_POINTS];
    float friction[3]; /* on the first body */
    float torque;      /* of friction, about the normal */
} sw_contact_patch;

typedef struct sw_solver_contact {
    uint32_t bodies[2];
    float rolling; /* the lever by which its force resists rolling and spinning */
    float friction, restitution;
    float most_correction; /* metres in one substep */
    float most_impulse;    /* at each point */
    sw_contact_patch patch;
    /* From sw_solver_solve. */
    float impulse;  /* along the normal */
    float approach; /* the speed at which the points that pushed were closing */
    float arm[3];   /* to their centre of pressure */
} sw_solver_contact;

typedef struct sw_solver_joint {
    sw_joint_kind kind;
    uint32_t bodies[2];
    sw_frame anchors[2];  /* within each body's frame; a hinge turns about their x */
    float breaking_force; /* 0 for never */
    double length;        /* of a rope; its winch changes it */
    float stiffness;      /* of a rope, in N/m; 0 for the default */
    float winch_length, winch_speed, winch_force;
    float limits[2]; /* of a hinge; both 0 for none */
    float motor_speed, motor_torque;
    float loads[SW_JOINT_LOADS]; /* what it last carried, from which the next solve starts */
    /* These start zeroed. */
    double most_impulse, lever; /* in each row, if not 0; and that times `lever` in turning */
    float greatest_force;
    bool broken; /* from then on it pulls with just its breaking force */
    bool stalled;
    double strain;    /* the force by which it is taken to hold its bodies in line */
    double shortfall; /* m/s by which a stalled winch falls short of its speed */
} sw_solver_joint;

typedef struct sw_solver {
    sw_solver_body *bodies;
    sw_solver_contact *contacts;
    sw_solver_joint *joints;
    uint32_t body_count, contact_count, joint_count;
    sw_isa isa;
    struct sw_solver_memory *memory; /* starts NULL */
} sw_solver;

/* Makes room to solve what the arrays now hold, so that solving allocates nothing. False if memory
 * ran out. */
bool sw_solver_reserve(sw_solver *solver);
void sw_solver_free_memory(sw_solver *solver);

typedef struct sw_substep {
    double duration;
    double usual;         /* the duration when nothing shortens it */
    double share;         /* of each body's remaining load, to apply */
    double elapsed, tick; /* the time at which it starts, within a tick of that length */
} sw_substep;

void sw_solver_solve(sw_solver *solver, sw_substep substep);

/* Each of these takes at most the duration that was solved. The second runs the winches, once every
 * body has moved. */
void sw_solver_move_body(sw_solver_body *body, double duration);
void sw_solver_wind(sw_solver *solver, double duration);

/* In a stretched rope. */
double sw_solver_stored_energy(const sw_solver *solver, const sw_solver_joint *joint);

/* A free body takes a tick's whole change of velocity before it moves, which keeps its bobbing from
 * gaining energy. Before a tick of several substeps, this gives bodies the part of their load that
 * no constraint resists in the same way. */
void sw_solver_lead(sw_solver *solver, double tick_duration);

#endif

/* Constraints as rows, each of which limits one relative speed of two bodies. A pass finds impulses
 * within their bounds that make
 *
 *     error + sides . changes + softness * impulse
 *
 * zero, or leave it with the sign that the bound excuses. */
#ifndef SW_KERNEL_SOLVER_ROWS_H
#define SW_KERNEL_SOLVER_ROWS_H

#include "kernel/assert.h"
#include "kernel/isa.h"
#include "kernel/list.h"
#include "kernel/prefetch.h"
#include "kernel/solver/solver.h"

#define SW_JOINT_ROWS 8

/* Metres or radians. An overlap deeper than the first is mended down to the second. */
#define SW_WORTH_CORRECTING 0.001
#define SW_LEFT_OVERLAP 0.0003

/* An overlap or an open joint beyond this many metres comes of how bodies were placed. Its rows are
 * mended with this share of their weight as softness, so that they give way to the others, and
 * push no body through a third. */
#define SW_MISPLACED 0.05
#define SW_MISPLACED_SLACK 0.01

#define SW_OUT_OF_REACH 1.0e4F /* an error with which a row that only pushes never acts */

/* What a row does when overlaps and open joints are corrected. */
typedef enum sw_row_role {
    SW_ROW_IDLE,   /* nothing */
    SW_ROW_STEADY, /* it resists as it does in the solve */
    SW_ROW_RIGID   /* it closes its gap */
} sw_row_role;

typedef struct sw_row {
    float sides[2][8]; /* the whitened Jacobian of each body, and two zeros */
    double rate;       /* its speed before any impulse */
    double error, impulse, low, high;
    double weight;   /* the speed that a unit impulse gives */
    double softness; /* beyond the share of its weight that every row has */
    float gap;
    sw_row_role role;
} sw_row;

/* The rows between two bodies. A contact's are its points, two of sliding friction, and one of
 * twisting friction. Friction's bounds follow the points' impulses. */
typedef struct sw_block {
    uint32_t bodies[2];
    uint32_t first, count;
    uint32_t points; /* 0 for a joint */
    float friction;
    float radii[SW_MANIFOLD_POINTS]; /* from the centre of friction */
    float directions[3][3];          /* of a joint's rows of rotation */
} sw_block;

/* A body's `change`, as sw_energy_save kept it. */
typedef struct sw_saved_change {
    double parts[SW_FREEDOMS];
} sw_saved_change;

/* Only `rows`, `blocks` and `batches` keep a count; the rest are scratch of a known size. */
typedef struct sw_solver_memory {
    SW_LIST_OF(sw_row) rows;
    SW_LIST_OF(sw_block) blocks; /* for each joint, those that steady, and any unpacked contacts */
    SW_LIST_OF(struct sw_batch) batches;
    SW_LIST_OF(struct sw_spring) springs;
    SW_LIST_OF(struct sw_balance) balances;
    SW_LIST_OF(struct sw_node) nodes;
    SW_LIST_OF(struct sw_edge) edges;
    SW_LIST_OF(struct sw_lane_change) changes; /* by body */
    SW_LIST_OF(uint64_t) colours;      /* by body: a bit for each that one of its contacts has */
    SW_LIST_OF(uint32_t) places;       /* by contact: eight times its batch, and its lane */
    SW_LIST_OF(sw_saved_change) saved; /* by body */
    double slack;                      /* the share of its weight that every row has as softness */
    double deepest_overlap;            /* metres */
} sw_solver_memory;

static inline sw_block *sw_block_add(sw_solver_memory *memory, const uint32_t bodies[2])
{
    SW_ASSERT(memory->blocks.count < memory->blocks.capacity);
    sw_block *block = &memory->blocks.at[memory->blocks.count++];
    *block = (sw_block){.bodies = {bodies[0], bodies[1]}, .first = (uint32_t)memory->rows.count};
    return block;
}

/* A row that can move neither body, such as an upright swimmer's tilt, stays inert. */
static inline double sw_row_weight(double square)
{
    return square > 1.0e-30 ? square : 1.0e30;
}

/* Adds a row to the last block, for the speed that a force and the torques that go with it work
 * against. It starts unbounded, with no impulse, and holds that speed at 0. */
sw_row *sw_row_add(sw_solver *solver, sw_v3 force, sw_v3 first_torque, sw_v3 second_torque);

static inline sw_row *sw_row_add_at(sw_solver *solver, sw_v3 direction, const sw_v3 arms[2])
{
    return sw_row_add(solver, direction, sw_v3_cross(arms[0], direction),
                      sw_v3_cross(arms[1], direction));
}

static inline sw_row *sw_row_add_about(sw_solver *solver, sw_v3 axis)
{
    return sw_row_add(solver, (sw_v3){0}, axis, axis);
}

/* The change in a row's speed that changes of its bodies' velocities make. */
static inline double sw_row_speed(const sw_row *row, const double *first, const double *second)
{
    double even = 0.0, odd = 0.0;
    for (int i = 0; i < SW_FREEDOMS; i += 2) {
        even += row->sides[0][i] * first[i] + row->sides[1][i] * second[i];
        odd += row->sides[0][i + 1] * first[i + 1] + row->sides[1][i + 1] * second[i + 1];
    }
    return even + odd;
}

static inline void sw_row_apply(const sw_row *row, double impulse, double *first, double *second)
{
    for (int i = 0; i < SW_FREEDOMS; i++) {
        first[i] += row->sides[0][i] * impulse;
    }
    for (int i = 0; i < SW_FREEDOMS; i++) {
        second[i] += row->sides[1][i] * impulse;
    }
}

static inline double sw_row_softness(const sw_solver_memory *memory, const sw_row *row)
{
    return row->softness + memory->slack * row->weight;
}

/* The next solve's starting force. A short substep moves it only a little, so that a blow within
 * one is not mistaken for a great force. */
static inline float sw_force_after(double force, double impulse, sw_substep substep)
{
    const double after = substep.duration < substep.usual && impulse > force * substep.duration
                             ? force + (impulse - force * substep.duration) / substep.usual
                             : impulse / substep.duration;
    return (float)sw_clamp(after, -1.0e30, 1.0e30);
}

/* rows.c: sets every body's `change` to what the rows' impulses give. */
void sw_rows_apply(sw_solver *solver);

/* The acceleration with which a contact's bodies fall together along its normal. */
static inline double sw_contact_pull(const sw_solver *solver, const sw_solver_contact *contact)
{
    return sw_v3_dot(sw_v3_sub(solver->bodies[contact->bodies[1]].acceleration,
                               solver->bodies[contact->bodies[0]].acceleration),
                     sw_v3_loadf(contact->patch.normal));
}

/* energy.c: the second goes back towards the solution that the first saved, until the bodies gain
 * no energy. */
double sw_energy_save(sw_solver *solver);
void sw_energy_limit(sw_solver *solver, double saved_work, double tick);

static inline void sw_solver_body_round(sw_solver_body *body)
{
    const sw_twist *twists[2] = {&body->unconstrained, &body->velocity};
    for (int i = 0; i < 2; i++) {
        sw_v3_storef(twists[i]->linear, body->rounded[i]);
        sw_v3_storef(twists[i]->angular, body->rounded[i] + 3);
        body->rounded[i][6] = body->rounded[i][7] = 0.0F;
    }
}

/* rolling.c: slows two bodies' turning against each other, by an angular impulse of at most that.
 * It changes their `unconstrained` velocities. */
void sw_resist_turning(sw_solver *solver, const uint32_t bodies[2], double most);

/* joint.c */
void sw_joint_rows_begin(sw_solver *solver);
void sw_joint_rows_resist_swivelling(sw_solver *solver, double duration);
void sw_joint_rows_add(sw_solver *solver, double duration); /* in place of any rows before */
/* Raises each joint's strain to what the last pass gave it. True if that pass must be made again,
 * because it took a joint to be far slacker. */
bool sw_joint_rows_stiffen(sw_solver *solver, double duration, double per_impulse);
bool sw_joint_rows_need_correcting(const sw_solver *solver);
void sw_joint_rows_aim_at_correction(sw_solver *solver, double duration);
void sw_joint_rows_aim_at_load(sw_solver *solver);
bool sw_joint_rows_break(sw_solver *solver, double duration); /* true if any did */
void sw_joint_rows_take_results(sw_solver *solver, sw_substep substep);

/* passes.c */
typedef enum sw_pass {
    SW_PASS_MOVE,   /* for velocities during the substep; starts from the rows' impulses */
    SW_PASS_SETTLE, /* for those at its end; goes on from the last pass */
    SW_PASS_CORRECT /* for displacements, with no friction; starts from the rows' impulses */
} sw_pass;

/* False if memory ran out. */
bool sw_passes_reserve(sw_solver *solver);

void sw_pass_run(sw_solver *solver, sw_pass pass, double duration);

/* gauss_seidel.c: one pass of projected Gauss-Seidel. Gives the largest change of speed that it
 * made. */
double sw_iterate_blocks(sw_solver *solver, bool backwards);

/* direct.c: solves the rows exactly, or as nearly as its budget allows. */
bool sw_direct_reserve(sw_solver *solver, uint32_t blocks, uint32_t rows);
void sw_direct_solve(sw_solver *solver, double tolerance);

#endif

/* Joints as rows. */
#include "kernel/dmath.h"
#include "kernel/solver/rows.h"

/* A rope with no stated stiffness stretches by this share of its length at its breaking force. */
#define BREAKING_STRAIN 0.01

/* With this damping ratio, a snatch at speed v peaks near v sqrt(stiffness * mass). */
#define ROPE_DAMPING 0.5

/* A ball joint's friction has this share of the lighter body's least gyration as its lever. */
#define SWIVEL_FRICTION 0.01

/* What does not stretch takes a blow at once, so its force is smoothed at this rate, per second. */
#define FORCE_SMOOTHING 60.0

#define MOST_CORRECTION 0.05 /* metres or radians in one substep */

/* The (substep * frequency)^2 past which taut joints swing a body faster than a step can follow. */
#define STIFF 0.25

/* Where `loads` keeps what. A rope has only its tension, in the place of FORCE. */
enum { FORCE = 0, TORQUE = 3, MOTOR = 6, LIMIT = 7, SMOOTHED = 8 };

static const sw_v3 world_axes[3] = {{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};

/* A joint as its bodies now lie. */
typedef struct placed_joint {
    sw_v3 arms[2];
    sw_v3 opening; /* from the second anchor to the first */
} placed_joint;

static placed_joint place(const sw_solver *solver, const sw_solver_joint *joint)
{
    const sw_frame first = solver->bodies[joint->bodies[0]].frame;
    const sw_frame second = solver->bodies[joint->bodies[1]].frame;
    placed_joint placed = {.arms = {sw_quat_rotate(first.rotation, joint->anchors[0].origin),
                                    sw_quat_rotate(second.rotation, joint->anchors[1].origin)}};
    placed.opening = sw_v3_sub(sw_v3_add(first.origin, placed.arms[0]),
                               sw_v3_add(second.origin, placed.arms[1]));
    return placed;
}

static double rope_stiffness(const sw_solver_joint *joint)
{
    return joint->stiffness > 0.0F ? joint->stiffness
                                   : joint->breaking_force / (BREAKING_STRAIN * joint->length);
}

static bool is_elastic(const sw_solver_joint *joint)
{
    return joint->kind == SW_JOINT_ROPE && rope_stiffness(joint) > 0.0;
}

double sw_solver_stored_energy(const sw_solver *solver, const sw_solver_joint *joint)
{
    const double stretch = sw_v3_length(place(solver, joint).opening) - joint->length;
    return is_elastic(joint) && stretch > 0.0 ? 0.5 * rope_stiffness(joint) * stretch * stretch
                                              : 0.0;
}

/* The speed at which the winch lengthens the rope. */
static double winding_speed(const sw_solver_joint *joint, double duration)
{
    return sw_clamp(((double)joint->winch_length - joint->length) / duration, -joint->winch_speed,
                    joint->winch_speed);
}

static void make_rigid(sw_row *row, double gap, double impulse)
{
    row->role = SW_ROW_RIGID;
    row->gap = (float)gap;
    row->impulse = impulse;
}

/* A spring and damper, taken implicitly. The damper never pulls harder than the spring, so a snatch
 * builds up as the rope stretches. */
static void make_elastic(sw_row *row, double stiffness, double slack, double duration)
{
    const double stretch = sw_max(-slack - duration * sw_min(row->rate, 0.0), 0.0);
    const double full = 2.0 * ROPE_DAMPING * sqrt(stiffness / row->weight);
    const double damping = slack >= 0.0 ? 0.0
                           : -row->rate * full > stiffness * stretch
                               ? stiffness * stretch / -row->rate
                               : full;
    const double resistance = duration * stiffness + damping;
    row->error += stiffness * slack / resistance;
    row->softness = 1.0 / (duration * resistance);
    row->role = SW_ROW_IDLE;
}

/* Its rows are the tension, the winch's pull beyond that, and two across it. Those last take the
 * stiffness that tension gives a rope sideways implicitly (Tournier et al., 2015). */
static void add_rope(sw_solver *solver, sw_solver_joint *joint, const placed_joint *placed,
                     double duration)
{
    const double span = sw_v3_length(placed->opening);
    const sw_v3 pull = span > 0.0 ? sw_v3_scale(placed->opening, -1.0 / span) : world_axes[1];
    const double slack = joint->length - span;
    const double tension = joint->loads[FORCE];
    const double winding = winding_speed(joint, duration);
    const bool limited = winding < 0.0 && joint->winch_force > 0.0F;
    sw_row *row = sw_row_add_at(solver, pull, placed->arms);
    sw_row *winch = sw_row_add_at(solver, pull, placed->arms);
    make_rigid(row, slack, tension * duration);
    row->low = winch->low = 0.0;
    winch->high = limited ? joint->winch_force * duration : 0.0;
    if (is_elastic(joint)) {
        make_elastic(row, rope_stiffness(joint), slack, duration);
        winch->softness = row->softness;
        winch->error = row->error + winding;
        row->error += limited ? row->softness * winch->high : winding;
    } else {
        row->error += sw_max(slack, 0.0) / duration;
        winch->error = row->error + winding;
        row->error += limited ? 0.0 : winding;
    }
    winch->impulse = sw_min(row->impulse, winch->high);
    row->impulse -= winch->impulse;
    if (joint->strain > 0.0 && !joint->broken) {
        const sw_v3 across = sw_v3_across(pull);
        for (int i = 0; i < 2; i++) {
            row = sw_row_add_at(solver, i == 0 ? across : sw_v3_cross(pull, across), placed->arms);
            const double inertia = joint->strain * duration * duration / sw_max(span, 1.0e-3);
            row->softness = 1.0 / sw_max(inertia - STIFF / row->weight, 1.0e-6 * inertia);
            row->role = SW_ROW_STEADY;
        }
    }
}

static void add_turning_row(sw_solver *solver, const sw_solver_joint *joint, int index, sw_v3 axis,
                            sw_v3 error, double duration)
{
    sw_v3_storef(axis,
                 solver->memory->blocks.at[solver->memory->blocks.count - 1].directions[index]);
    make_rigid(sw_row_add_about(solver, axis), sw_v3_dot(error, axis),
               sw_v3_dot(sw_v3_loadf(&joint->loads[TORQUE]), axis) * duration);
}

/* Two rows that keep the axes together, then the motor, and the lower and upper limits. */
static void add_hinge(sw_solver *solver, const sw_solver_joint *joint, const sw_quat rotations[2],
                      double duration)
{
    const sw_transform first = sw_transform_of((sw_frame){.rotation = rotations[0]});
    const sw_transform second = sw_transform_of((sw_frame){.rotation = rotations[1]});
    const sw_v3 error = sw_v3_cross(second.x, first.x);
    add_turning_row(solver, joint, 0, second.y, error, duration);
    add_turning_row(solver, joint, 1, second.z, error, duration);

    sw_row *motor = sw_row_add_about(solver, second.x);
    motor->error -= joint->motor_speed;
    motor->high = joint->motor_torque * duration;
    motor->low = -motor->high;
    motor->impulse = sw_clamp(joint->loads[MOTOR] * duration, motor->low, motor->high);
    if (joint->limits[0] == 0.0F && joint->limits[1] == 0.0F) {
        return;
    }
    /* Measured from the middle of its range, an angle just past a limit never wraps round. */
    const double middle = 0.5 * ((double)joint->limits[0] + joint->limits[1]);
    const double turns =
        sw_atan2_turns(sw_v3_dot(first.y, second.z), sw_v3_dot(first.y, second.y)) -
        middle / SW_TAU;
    const double angle = middle + SW_TAU * (turns - floor(turns + 0.5));
    for (int side = 0; side < 2; side++) {
        const double sign = side == 0 ? 1.0 : -1.0;
        const double gap = sign * (angle - joint->limits[side]);
        sw_row *limit = sw_row_add_about(solver, sw_v3_scale(second.x, sign));
        make_rigid(limit, gap, sw_max(sign * joint->loads[LIMIT], 0.0) * duration);
        limit->error += sw_max(gap, 0.0) / duration;
        limit->low = 0.0;
    }
}

/* Both bodies are held at the point between their anchors. Redundant joints, such as two lashings
 * between the same logs, then stay exactly redundant however they have opened. */
static void add_pivot(sw_solver *solver, const sw_solver_joint *joint, const placed_joint *placed,
                      double duration)
{
    const double share = 0.5 * sw_min(MOST_CORRECTION / (sw_v3_length(placed->opening) + 1e-30), 1);
    const sw_v3 arms[2] = {sw_v3_along(placed->arms[0], placed->opening, -share),
                           sw_v3_along(placed->arms[1], placed->opening, share)};
    for (int i = 0; i < 3; i++) {
        make_rigid(sw_row_add_at(solver, world_axes[i], arms),
                   sw_v3_dot(placed->opening, world_axes[i]), joint->loads[FORCE + i] * duration);
    }
    sw_quat rotations[2];
    for (int side = 0; side < 2; side++) {
        rotations[side] = sw_quat_mul(solver->bodies[joint->bodies[side]].frame.rotation,
                                      joint->anchors[side].rotation);
    }
    if (joint->kind == SW_JOINT_HINGE) {
        add_hinge(solver, joint, rotations, duration);
    } else if (joint->kind == SW_JOINT_FIXED) {
        const sw_quat q = sw_quat_mul(rotations[0], sw_quat_inverse(rotations[1]));
        const sw_v3 error = sw_v3_scale((sw_v3){q.x, q.y, q.z}, copysign(2.0, q.w));
        for (int i = 0; i < 3; i++) {
            add_turning_row(solver, joint, i, world_axes[i], error, duration);
        }
    }
}

static void add_joint(sw_solver *solver, sw_solver_joint *joint, double duration)
{
    const placed_joint placed = place(solver, joint);
    sw_block *block = sw_block_add(solver->memory, joint->bodies);
    if (joint->kind == SW_JOINT_ROPE) {
        add_rope(solver, joint, &placed, duration);
    } else {
        add_pivot(solver, joint, &placed, duration);
    }
    for (uint32_t i = 0; joint->most_impulse > 0.0 && i < block->count; i++) {
        sw_row *row = &solver->memory->rows.at[block->first + i];
        const bool turns = joint->kind != SW_JOINT_ROPE && i >= 3;
        const double most = joint->most_impulse * (turns ? joint->lever : 1.0);
        row->low = sw_max(row->low, -most);
        row->high = sw_min(row->high, most);
        row->impulse = sw_clamp(row->impulse, row->low, row->high);
    }
    for (uint32_t i = 0; joint->broken && i < block->count; i++) {
        sw_row *row = &solver->memory->rows.at[block->first + i];
        row->low = row->high = row->impulse;
        row->role = SW_ROW_IDLE;
    }
    for (int side = 0; joint->kind != SW_JOINT_FIXED && side < 2; side++) {
        solver->bodies[joint->bodies[side]].stiffness +=
            joint->strain * sw_v3_length(placed.arms[side]);
    }
}

/* A taut joint swings a light body back into line faster than a step can follow, and would spin it
 * up. That stiffness is taken implicitly too. */
static void steady_body(sw_solver *solver, uint32_t index, double duration)
{
    const sw_solver_body *body = &solver->bodies[index];
    const double inertia = body->stiffness * duration * duration;
    if (!body->inertia || inertia == 0.0) {
        return;
    }
    double give = 0.0;
    for (int axis = 3; axis < SW_FREEDOMS; axis++) {
        for (int i = 3; i < SW_FREEDOMS; i++) {
            give += (double)body->whitening[axis][i] * body->whitening[axis][i];
        }
    }
    if (inertia * give > STIFF) {
        sw_block_add(solver->memory, (const uint32_t[]){index, SW_SOLVER_GROUND});
        for (int axis = 0; axis < 3; axis++) {
            sw_row *row = sw_row_add_about(solver, world_axes[axis]);
            row->softness = 1.0 / (inertia - STIFF / give + 1.0e-30);
            row->role = SW_ROW_STEADY;
        }
    }
}

void sw_joint_rows_begin(sw_solver *solver)
{
    SW_EACH (sw_solver_joint, joint, solver->joints, solver->joint_count) {
        joint->strain = sw_v3_length(sw_v3_loadf(&joint->loads[FORCE]));
    }
}

static double least_moment(const sw_inertia *inertia)
{
    return sw_min(sw_min(inertia->moments[0], inertia->moments[1]), inertia->moments[2]);
}

void sw_joint_rows_resist_swivelling(sw_solver *solver, double duration)
{
    SW_EACH (const sw_solver_joint, joint, solver->joints, solver->joint_count) {
        double moment = INFINITY;
        for (int side = 0; joint->kind == SW_JOINT_BALL && side < 2; side++) {
            const sw_inertia *inertia = solver->bodies[joint->bodies[side]].inertia;
            moment = inertia ? sw_min(moment, least_moment(inertia)) : moment;
        }
        if (isfinite(moment)) {
            const double force = sw_v3_length(sw_v3_loadf(&joint->loads[FORCE]));
            sw_resist_turning(solver, joint->bodies,
                              SWIVEL_FRICTION * sqrt(moment) * force * duration);
        }
    }
}

void sw_joint_rows_add(sw_solver *solver, double duration)
{
    solver->memory->rows.count = solver->memory->blocks.count = 0;
    for (uint32_t i = 0; solver->joint_count > 0 && i < solver->body_count; i++) {
        solver->bodies[i].stiffness = 0.0;
    }
    for (uint32_t i = 0; i < solver->joint_count; i++) {
        add_joint(solver, &solver->joints[i], duration);
    }
    for (uint32_t i = 0; solver->joint_count > 0 && i < solver->body_count; i++) {
        steady_body(solver, i, duration);
    }
}

bool sw_joint_rows_need_correcting(const sw_solver *solver)
{
    const sw_solver_memory *memory = solver->memory;
    SW_LIST_EACH (const sw_row, row, memory->rows) {
        if (row->role == SW_ROW_RIGID &&
            (row->low == 0.0 ? -row->gap : fabsf(row->gap)) > SW_WORTH_CORRECTING) {
            return true;
        }
    }
    return false;
}

/* A row that limits one way may close what is left of its gap after the substep's motion. */
static void aim_at_correction(sw_row *row, double speed, double duration)
{
    row->impulse = row->error = 0.0;
    if (row->role == SW_ROW_RIGID &&
        (row->low == 0.0 ? -row->gap : fabsf(row->gap)) > SW_MISPLACED) {
        row->softness = SW_MISPLACED_SLACK * row->weight;
    }
    if (row->role == SW_ROW_IDLE) {
        row->low = row->high = 0.0;
    } else if (row->role == SW_ROW_RIGID && row->low == 0.0) {
        const double ahead = row->gap + duration * speed;
        const double overlap = sw_max(ahead, row->gap) + SW_LEFT_OVERLAP;
        row->error = ahead >= 0.0 ? ahead : sw_clamp(overlap, -MOST_CORRECTION, 0.0);
    } else if (row->role == SW_ROW_RIGID) {
        row->error = sw_clamp(row->gap, -MOST_CORRECTION, MOST_CORRECTION);
    }
}

void sw_joint_rows_aim_at_correction(sw_solver *solver, double duration)
{
    const sw_solver_memory *memory = solver->memory;
    SW_LIST_EACH (const sw_block, block, memory->blocks) {
        const double *first = solver->bodies[block->bodies[0]].change;
        const double *second = solver->bodies[block->bodies[1]].change;
        sw_row *rows = memory->rows.at + block->first;
        SW_EACH (sw_row, row, rows, block->count) {
            aim_at_correction(row, row->rate + sw_row_speed(row, first, second), duration);
        }
    }
}

/* A spring keeps its force, and what is slack resists nothing. */
void sw_joint_rows_aim_at_load(sw_solver *solver)
{
    const sw_solver_memory *memory = solver->memory;
    SW_LIST_EACH (sw_row, row, memory->rows) {
        const bool slack = row->low == 0.0 && row->impulse == 0.0 && row->gap > SW_WORTH_CORRECTING;
        row->error = slack ? SW_OUT_OF_REACH : row->rate - row->softness * row->impulse;
    }
}

static const sw_row *rows_of(const sw_solver *solver, uint32_t joint)
{
    return &solver->memory->rows.at[solver->memory->blocks.at[joint].first];
}

static sw_v3 impulse_of(const sw_solver_joint *joint, const sw_row *rows)
{
    return joint->kind == SW_JOINT_ROPE
               ? (sw_v3){rows[0].impulse + rows[1].impulse, 0.0, 0.0}
               : (sw_v3){rows[0].impulse, rows[1].impulse, rows[2].impulse};
}

/* The square of the frequency at which a newton in the joint swings one of its bodies into line. */
static double swing_of(const sw_solver *solver, const sw_solver_joint *joint)
{
    double most = 0.0;
    for (int side = 0; joint->kind != SW_JOINT_FIXED && side < 2; side++) {
        const sw_inertia *inertia = solver->bodies[joint->bodies[side]].inertia;
        const double across =
            joint->kind == SW_JOINT_ROPE ? 1.0 / sw_max(joint->length, 1.0e-3) : 0.0;
        if (inertia) {
            const double turning =
                sw_v3_length(joint->anchors[side].origin) / least_moment(inertia);
            most = sw_max(most, (across + turning) / inertia->mass);
        }
    }
    return most;
}

bool sw_joint_rows_stiffen(sw_solver *solver, double duration, double per_impulse)
{
    bool any = false;
    for (uint32_t i = 0; i < solver->joint_count; i++) {
        sw_solver_joint *joint = &solver->joints[i];
        const sw_row *rows = rows_of(solver, i);
        const double force = sw_min(sw_v3_length(impulse_of(joint, rows)) * per_impulse, 1.0e30);
        any |= force > 2.0 * joint->strain &&
               force * duration * duration * swing_of(solver, joint) > 4.0 * STIFF;
        joint->strain = sw_max(joint->strain, force);
    }
    return any;
}

static float force_of(const sw_solver_joint *joint, const sw_row *rows, double duration)
{
    const double impulse = sw_v3_length(impulse_of(joint, rows));
    const double smoothed = joint->loads[SMOOTHED];
    return (float)sw_min(is_elastic(joint)
                             ? impulse / duration
                             : smoothed + (impulse - smoothed * duration) * FORCE_SMOOTHING,
                         1.0e30);
}

static void take_loads(sw_solver_joint *joint, const sw_block *block, const sw_row *rows,
                       double per_second)
{
    sw_v3_storef(sw_v3_scale(impulse_of(joint, rows), per_second), &joint->loads[FORCE]);
    const int turning = joint->kind == SW_JOINT_FIXED ? 3 : joint->kind == SW_JOINT_HINGE ? 2 : 0;
    sw_v3 torque = {0};
    for (int i = 0; i < turning; i++) {
        torque = sw_v3_along(torque, sw_v3_loadf(block->directions[i]), rows[3 + i].impulse);
    }
    sw_v3_storef(sw_v3_scale(torque, per_second), &joint->loads[TORQUE]);
    if (joint->kind == SW_JOINT_HINGE) {
        joint->loads[MOTOR] = (float)(rows[5].impulse * per_second);
        joint->loads[LIMIT] =
            block->count > 6 ? (float)((rows[6].impulse - rows[7].impulse) * per_second) : 0.0F;
    }
}

/* A joint that breaks gives no more than its breaking force, so it cannot stop a ship dead. */
bool sw_joint_rows_break(sw_solver *solver, double duration)
{
    bool any = false;
    for (uint32_t i = 0; i < solver->joint_count; i++) {
        sw_solver_joint *joint = &solver->joints[i];
        const sw_row *rows = rows_of(solver, i);
        const float force = joint->breaking_force > 0.0F ? force_of(joint, rows, duration) : 0.0F;
        if (!joint->broken && force > joint->breaking_force) {
            take_loads(joint, &solver->memory->blocks.at[i], rows,
                       joint->breaking_force / sw_v3_length(impulse_of(joint, rows)));
            joint->greatest_force = force;
            joint->broken = any = true;
        }
    }
    return any;
}

void sw_joint_rows_take_results(sw_solver *solver, sw_substep substep)
{
    for (uint32_t i = 0; i < solver->joint_count; i++) {
        sw_solver_joint *joint = &solver->joints[i];
        const sw_row *rows = rows_of(solver, i);
        if (joint->broken) {
            continue;
        }
        joint->loads[SMOOTHED] = force_of(joint, rows, substep.duration);
        joint->greatest_force = (float)sw_max(joint->greatest_force, joint->loads[SMOOTHED]);
        const double impulse = sw_v3_length(impulse_of(joint, rows));
        const double before = sw_v3_length(sw_v3_loadf(&joint->loads[FORCE]));
        take_loads(joint, &solver->memory->blocks.at[i], rows,
                   impulse > 0.0 ? sw_force_after(before, impulse, substep) / impulse
                                 : 1.0 / substep.usual);
        if (joint->kind == SW_JOINT_ROPE) {
            joint->stalled = rows[1].high > 0.0 && rows[1].impulse >= rows[1].high;
            joint->shortfall = -(rows[1].error + rows[1].softness * rows[1].impulse +
                                 sw_row_speed(&rows[1], solver->bodies[joint->bodies[0]].change,
                                              solver->bodies[joint->bodies[1]].change));
        }
    }
}

/* A stalled winch holds, and takes in only what the rope gives it. */
void sw_solver_wind(sw_solver *solver, double duration)
{
    SW_EACH (sw_solver_joint, joint, solver->joints, solver->joint_count) {
        if (joint->kind == SW_JOINT_ROPE && joint->winch_speed > 0.0F) {
            const double wound = joint->length + winding_speed(joint, duration) * duration;
            const double given = is_elastic(joint) ? wound + joint->shortfall * duration
                                                   : sw_v3_length(place(solver, joint).opening);
            joint->length = joint->stalled ? sw_clamp(given, wound, joint->length) : wound;
        }
    }
}

/* Teleporting a body that has joints or cargo: it, all that is joined to it and all that is aboard
 * make one rigid move. */
#include <inttypes.h>

#include "kernel/body/state.h"
#include "kernel/error.h"
#include "kernel/labels.h"
#include "sim/commands/handlers.h"
#include "sim/support/sets.h"

/* A joint to what stays behind may be left this much further open, in metres or radians. */
#define TOLERANCE 1.0e-3

typedef struct rigid_move {
    sw_sim *sim;
    uint32_t leader;       /* the slot of the body that the command names */
    sw_body_state arrived; /* its state afterwards */
    sw_v3 origin;          /* its position before */
    sw_quat turn;
    /* What is added to the turned velocities, at the leader's centre of mass. */
    sw_v3 centre, velocity, spin;
    bool replaces_motion; /* the old velocities are not kept */
} rigid_move;

/* A static body neither comes along nor passes the move on. */
static bool can_follow(const rigid_move *move, sw_body_id id)
{
    return id != 0 && (SW_SLOT_OF(id) == move->leader ||
                       move->sim->bodies.states[SW_SLOT_OF(id)].motion != SW_MOTION_STATIC);
}

static bool group_bodies(const rigid_move *move)
{
    sw_sim *sim = move->sim;
    if (!SW_LIST_RESIZE(sim->commands.groups, sim->bodies.slot_count)) {
        return false;
    }
    uint32_t *parents = sim->commands.groups.at;
    for (uint32_t slot = 0; slot < sim->bodies.slot_count; slot++) {
        parents[slot] = slot;
    }
    for (size_t i = 0; i < sim->joints.count; i++) {
        const sw_joint_state *joint = &sim->joints.at[i];
        if (!joint->removed && can_follow(move, joint->bodies[0]) &&
            can_follow(move, joint->bodies[1])) {
            const uint32_t root = sw_sets_root(parents, SW_SLOT_OF(joint->bodies[0]));
            parents[sw_sets_root(parents, SW_SLOT_OF(joint->bodies[1]))] = root;
        }
    }
    return sw_aboard_unite(&sim->commands.cargo, &sim->bodies, &sim->joints, parents, move->leader);
}

static bool comes_along(const rigid_move *move, sw_body_id id)
{
    uint32_t *parents = move->sim->commands.groups.at;
    return id != 0 && sw_sets_root(parents, SW_SLOT_OF(id)) == sw_sets_root(parents, move->leader);
}

static sw_frame moved_frame(const rigid_move *move, sw_frame frame)
{
    const sw_v3 arm = sw_quat_rotate(move->turn, sw_v3_sub(frame.origin, move->origin));
    return (sw_frame){sw_v3_add(sw_v3_load(move->arrived.position), arm),
                      sw_quat_unit(sw_quat_mul(move->turn, frame.rotation))};
}

static sw_v3 turned(const rigid_move *move, const float velocity[3])
{
    return move->replaces_motion ? (sw_v3){0.0, 0.0, 0.0}
                                 : sw_quat_rotate(move->turn, sw_v3_loadf(velocity));
}

static sw_body_state moved_state(const rigid_move *move, uint32_t slot)
{
    if (slot == move->leader) {
        return move->arrived;
    }
    const sw_bodies *bodies = &move->sim->bodies;
    sw_body_state state = bodies->states[slot];
    const sw_frame frame = moved_frame(move, sw_frame_of(&state));
    sw_v3_store(frame.origin, state.position);
    sw_quat_storef(frame.rotation, state.rotation);
    const sw_v3 arm = sw_v3_sub(sw_body_centre(bodies->slots[slot].model, &state), move->centre);
    const sw_v3 added = sw_v3_add(move->velocity, sw_v3_cross(move->spin, arm));
    sw_v3_storef(sw_v3_add(turned(move, state.velocity), added), state.velocity);
    sw_v3_storef(sw_v3_add(turned(move, state.spin), move->spin), state.spin);
    return state;
}

/* With both a velocity and a spin, the group moves as one body. With only one of them, each body
 * keeps its motion relative to the leader, so that a rolling tug does not fling a distant barge.
 * A leader with no joint moves just as it would without cargo: its velocities are not turned. */
static rigid_move plan_move(sw_sim *sim, uint32_t slot, const sw_body_state *placed, uint32_t set)
{
    const sw_body_state *before = &sim->bodies.states[slot];
    rigid_move move = {.sim = sim,
                       .leader = slot,
                       .arrived = *placed,
                       .origin = sw_v3_load(before->position),
                       .turn = {0.0, 0.0, 0.0, 1.0},
                       .centre = sw_body_centre(sim->bodies.slots[slot].model, placed),
                       .replaces_motion = (set & SW_PLACE_VELOCITY) && (set & SW_PLACE_SPIN)};
    if (set & SW_PLACE_ROTATION) {
        move.turn = sw_quat_unit(sw_quat_mul(sw_quat_loadf(placed->rotation),
                                             sw_quat_inverse(sw_quat_loadf(before->rotation))));
    }
    set |= sim->bodies.meta[slot].joint_count == 0 ? SW_PLACE_VELOCITY | SW_PLACE_SPIN : 0U;
    if (set & SW_PLACE_VELOCITY) {
        move.velocity = sw_v3_sub(sw_v3_loadf(placed->velocity), turned(&move, before->velocity));
    } else {
        sw_v3_storef(turned(&move, before->velocity), move.arrived.velocity);
    }
    if (set & SW_PLACE_SPIN) {
        move.spin = sw_v3_sub(sw_v3_loadf(placed->spin), turned(&move, before->spin));
    } else {
        sw_v3_storef(turned(&move, before->spin), move.arrived.spin);
    }
    return move;
}

/* Metres by which the anchors are further apart than the joint allows. */
static double gap(const sw_joint_state *joint, const sw_frame ends[2])
{
    return sw_max(sw_v3_distance(ends[0].origin, ends[1].origin) - joint->length, 0.0);
}

/* Radians, while they are few, by which the ends are turned further than the joint allows. */
static double misalignment(const sw_joint_state *joint, const sw_frame ends[2])
{
    const sw_quat turn = sw_quat_mul(sw_quat_inverse(ends[1].rotation), ends[0].rotation);
    if (joint->kind == SW_JOINT_FIXED) {
        return 2.0 * sw_v3_length((sw_v3){turn.x, turn.y, turn.z});
    }
    if (joint->kind != SW_JOINT_HINGE) {
        return 0.0;
    }
    const double swing = 2.0 * sw_v3_length((sw_v3){0.0, turn.y, turn.z});
    if (joint->limits[0] == joint->limits[1]) {
        return swing;
    }
    const double angle = sw_hinge_angle(ends[0].rotation, ends[1].rotation);
    return swing + fabs(angle - sw_clamp(angle, joint->limits[0], joint->limits[1]));
}

/* Whether the move pulls a joint open by taking only one of its ends. */
static bool opens(const rigid_move *move, const sw_joint_state *joint)
{
    if (joint->removed ||
        comes_along(move, joint->bodies[0]) == comes_along(move, joint->bodies[1])) {
        return false;
    }
    sw_frame before[2], after[2];
    for (int side = 0; side < 2; side++) {
        before[side] = sw_joint_end(&move->sim->bodies, joint, side);
        after[side] =
            comes_along(move, joint->bodies[side]) ? moved_frame(move, before[side]) : before[side];
    }
    return gap(joint, after) > gap(joint, before) + TOLERANCE ||
           misalignment(joint, after) > misalignment(joint, before) + TOLERANCE;
}

static sw_frame moved_anchor(const rigid_move *move, const sw_joint_state *joint)
{
    return moved_frame(move, sw_joint_end(&move->sim->bodies, joint, 1));
}

static sw_status check_joint(const rigid_move *move, const sw_joint_state *joint, sw_error *error)
{
    if (!opens(move, joint)) {
        return SW_OK;
    }
    if (joint->bodies[1] != 0) {
        return sw_fail(error, SW_INVALID,
                       "the teleport would pull open joint %" PRIu64
                       ", a %s joint to the static body %" PRIu64
                       "; unjoin it first, or teleport that body",
                       joint->id, sw_joint_labels[joint->kind],
                       joint->bodies[comes_along(move, joint->bodies[0])]);
    }
    const sw_v3 at = moved_anchor(move, joint).origin;
    if (sw_max(fabs(at.x), sw_max(fabs(at.y), fabs(at.z))) > SW_MAX_DISTANCE) {
        return sw_fail(error, SW_LIMIT,
                       "the teleport would take the anchor of joint %" PRIu64 " beyond 1,000 km",
                       joint->id);
    }
    return SW_OK;
}

static sw_status check_move(const rigid_move *move, sw_error *error)
{
    const sw_sim *sim = move->sim;
    for (uint32_t slot = 0; slot < sim->bodies.slot_count; slot++) {
        const sw_body_id id = sim->bodies.slots[slot].id;
        if (!comes_along(move, id)) {
            continue;
        }
        const sw_body_state state = moved_state(move, slot);
        const sw_status status = sw_state_check(&state, error);
        if (status != SW_OK) {
            if (slot != move->leader) {
                sw_error_locate(error, "%s body %" PRIu64,
                                sim->bodies.meta[slot].joint_count > 0 ? "joined" : "loose", id);
            }
            return status;
        }
    }
    for (size_t i = 0; i < sim->joints.count; i++) {
        SW_TRY(check_joint(move, &sim->joints.at[i], error));
    }
    return SW_OK;
}

static bool note_carried(const rigid_move *move)
{
    sw_sim *sim = move->sim;
    for (uint32_t slot = 0; slot < sim->bodies.slot_count; slot++) {
        if (comes_along(move, sim->bodies.slots[slot].id) &&
            !sw_aboard_note_carried(&sim->commands.cargo, slot, move->leader)) {
            return false;
        }
    }
    return true;
}

/* A rider, or a person on deck, would follow in the step. But a later command of this tick may take
 * it off the deck, or fix it there, so it goes at once. */
static void move_crew(const rigid_move *move, uint32_t slot)
{
    sw_bodies *bodies = &move->sim->bodies;
    const sw_body_id deck = sw_aboard_deck_of(bodies, slot);
    if (sw_bodies_find(bodies, deck) != SW_NONE && comes_along(move, deck)) {
        const sw_body_state state = moved_state(move, slot);
        if (sw_state_check(&state, NULL) == SW_OK) {
            bodies->states[slot] = state;
            sw_bodies_note_jump(bodies, slot);
        }
    }
}

sw_status sw_do_teleport(sw_sim *sim, uint32_t slot, const sw_body_state *placed, uint32_t set,
                         sw_error *error)
{
    const rigid_move move = plan_move(sim, slot, placed, set);
    if (!group_bodies(&move)) {
        return sw_fail_memory(error);
    }
    SW_TRY(check_move(&move, error));
    if (!note_carried(&move)) {
        return sw_fail_memory(error);
    }
    /* Joints are judged by where their bodies were, so they go first. */
    for (size_t i = 0; i < sim->joints.count; i++) {
        sw_joint_state *joint = &sim->joints.at[i];
        if (opens(&move, joint)) {
            sw_joints_move_anchor(&sim->joints, joint, moved_anchor(&move, joint), sim->tick + 1);
        }
    }
    for (uint32_t each = 0; each < sim->bodies.slot_count; each++) {
        if (comes_along(&move, sim->bodies.slots[each].id)) {
            sim->bodies.states[each] = moved_state(&move, each);
            sw_bodies_note_jump(&sim->bodies, each);
            if (sim->bodies.slots[each].model->walks) {
                sw_person_let_go(&sim->bodies.slots[each].extension->person);
            }
        } else if (sim->bodies.slots[each].id != 0) {
            move_crew(&move, each);
        }
    }
    return SW_OK;
}

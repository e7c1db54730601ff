/* Commands on joints. */
#include <inttypes.h>

#include "kernel/error.h"
#include "kernel/labels.h"
#include "sim/commands/handlers.h"

sw_status sw_do_join(sw_sim *sim, const sw_joint_def *def, sw_joint_id *id, sw_error *error)
{
    sw_joint_state joint;
    SW_TRY(sw_joint_from_def(&sim->bodies, def, &joint, error));
    joint.id = def->id != 0 ? def->id
                            : sw_joint_id_after(&sim->bodies, sw_joints_highest_id(&sim->joints));
    SW_TRY(joint.id > sim->joints.last_id
               ? sw_joints_add(&sim->joints, &sim->bodies, &joint, error)
               : sw_joints_put(&sim->joints, &sim->bodies, &joint, error));
    *id = joint.id;
    return SW_OK;
}

static sw_status need_joint(sw_sim *sim, sw_joint_id id, sw_joint_state **joint, sw_error *error)
{
    *joint = sw_joints_find(&sim->joints, id);
    return *joint ? SW_OK : sw_fail(error, SW_NOT_FOUND, "no joint has the ID %" PRIu64, id);
}

static sw_status need_kind(const sw_joint_state *joint, sw_joint_kind kind, const char *gear,
                           sw_error *error)
{
    if (joint->kind != kind) {
        return sw_fail(error, SW_INVALID, "joint %" PRIu64 " is a %s joint, and only a %s has a %s",
                       joint->id, sw_joint_labels[joint->kind], sw_joint_labels[kind], gear);
    }
    return SW_OK;
}

static void note_change(sw_sim *sim, const sw_joint_state *joint)
{
    sim->joints.changed_tick = sim->bodies.next_tick;
    for (int side = 0; side < 2 && joint->bodies[side] != 0; side++) {
        sw_bodies_disturb(&sim->bodies, SW_SLOT_OF(joint->bodies[side]));
    }
}

sw_status sw_do_unjoin(sw_sim *sim, sw_joint_id id, sw_error *error)
{
    sw_joint_state *joint;
    SW_TRY(need_joint(sim, id, &joint, error));
    sw_joints_remove(&sim->joints, &sim->bodies, joint);
    return SW_OK;
}

sw_status sw_do_winch(sw_sim *sim, const sw_winch *winch, sw_error *error)
{
    sw_joint_state *joint;
    SW_TRY(need_joint(sim, winch->joint, &joint, error));
    SW_TRY(need_kind(joint, SW_JOINT_ROPE, "winch", error));
    SW_TRY(sw_joint_set_winch(joint, winch, error));
    note_change(sim, joint);
    return SW_OK;
}

sw_status sw_do_motor(sw_sim *sim, const sw_motor *motor, sw_error *error)
{
    sw_joint_state *joint;
    SW_TRY(need_joint(sim, motor->joint, &joint, error));
    SW_TRY(need_kind(joint, SW_JOINT_HINGE, "motor", error));
    SW_TRY(sw_joint_set_motor(joint, motor, error));
    note_change(sim, joint);
    return SW_OK;
}

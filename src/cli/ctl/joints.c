/* The verbs that change joints. */
#include "cli/ctl/ctl.h"
#include "kernel/labels.h"

/* Where both are given, the one in the world is left unread, which is reported. */
static bool read_local_point(ctl_job *job, const char *name, uint32_t bit, double point[3])
{
    const bool given = ctl_doubles(job, name, 3, point);
    job->command.as.joint.local |= given ? bit : 0;
    return given;
}

static void read_hinge(ctl_job *job, sw_joint_def *joint)
{
    if (ctl_floats(job, "--local-axis", 3, joint->axis)) {
        joint->local |= SW_JOINT_LOCAL_AXIS;
    } else {
        ctl_floats(job, "--axis", 3, joint->axis);
    }
    const float *limits = joint->limits;
    if (ctl_floats(job, "--limits", 2, joint->limits) &&
        !(limits[0] >= -180.0f && limits[0] < limits[1] && limits[1] <= 180.0f)) {
        argp_error(job->state, "--limits: give two angles from -180 to 180, the lower first");
    }
    const bool driven = ctl_float(job, "--speed", &joint->motor_speed);
    ctl_require(job, ctl_float(job, "--torque", &joint->motor_torque) || !driven,
                "--torque for a motor");
}

static void read_join(ctl_job *job)
{
    ctl_start_command(job, SW_COMMAND_JOIN);
    sw_joint_def *joint = &job->command.as.joint;
    joint->kind = (sw_joint_kind)ctl_choice(job, ctl_word(job, "KIND"), sw_joint_labels);
    ctl_body_word(job, &joint->bodies[0]);
    if (ctl_has_word(job)) {
        ctl_body_word(job, &joint->bodies[1]);
    }
    ctl_require(job,
                read_local_point(job, "--local-at", SW_JOINT_LOCAL_AT, joint->at) ||
                    ctl_doubles(job, "--at", 3, joint->at),
                "--at or --local-at");
    const bool local_to = read_local_point(job, "--local-to", SW_JOINT_LOCAL_TO, joint->to);
    ctl_float(job, "--breaking-force", &joint->breaking_force);
    if (joint->kind == SW_JOINT_HINGE) {
        read_hinge(job, joint);
    } else if (joint->kind == SW_JOINT_ROPE) {
        ctl_require(job, local_to || ctl_doubles(job, "--to", 3, joint->to),
                    "--to or --local-to for a rope");
        ctl_float(job, "--length", &joint->length);
        ctl_float(job, "--stiffness", &joint->stiffness);
    }
}

static sw_joint_id start_on_joint(ctl_job *job, sw_command_kind kind)
{
    ctl_start_command(job, kind);
    job->joint = ctl_id_word(job, "JOINT");
    return job->joint;
}

static void read_unjoin(ctl_job *job)
{
    const sw_joint_id id = start_on_joint(job, SW_COMMAND_UNJOIN);
    job->command.as.joint_id = id;
}

static void read_winch(ctl_job *job)
{
    sw_winch winch = {.joint = start_on_joint(job, SW_COMMAND_WINCH)};
    ctl_require(job, ctl_float(job, "--speed", &winch.speed), "--speed");
    ctl_require(job, ctl_float(job, "--length", &winch.length) || winch.speed == 0.0f, "--length");
    ctl_float(job, "--force", &winch.force);
    job->command.as.winch = winch;
}

static void read_motor(ctl_job *job)
{
    sw_motor motor = {.joint = start_on_joint(job, SW_COMMAND_MOTOR)};
    ctl_float(job, "--speed", &motor.speed);
    ctl_require(job, ctl_float(job, "--torque", &motor.torque), "--torque");
    job->command.as.motor = motor;
}

const ctl_verb ctl_joint_verbs[] = {
    {"join", "fixed|ball|hinge|rope BODY [BODY] --at|--local-at X,Y,Z [--to]...",
     "Join two bodies, or one to the world", read_join, ctl_run_command},
    {"unjoin", "JOINT", "Remove a joint", read_unjoin, ctl_run_command},
    {"winch", "JOINT --length M --speed M/S [--force N]",
     "Wind a rope in or out; a speed of 0 stops it", read_winch, ctl_run_command},
    {"motor", "JOINT [--speed DEG/S] --torque NM", "Drive or brake a hinge; a torque of 0 frees it",
     read_motor, ctl_run_command},
    {0}};

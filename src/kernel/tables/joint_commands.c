/* The payloads of commands on joints. A world file's joints are read by the first. */
#include "kernel/bounds.h"
#include "kernel/labels.h"
#include "kernel/tables/commands.h"

#define MOTOR_SPEED                                                                                \
    SW_WITHIN(SW_MAX_MOTOR_SPEED), .flag = "[--speed DEG/S]", .help = "A motor's; 0 is a brake"
#define MOTOR_TORQUE                                                                               \
    .max = SW_MAX_JOINT_LOAD, .required = true, .help = "The most that a motor gives; 0 frees it"
#define ROPE_LENGTH .positive = true, .max = SW_MAX_ROPE

static sw_status check_new_motor(void *value, uint64_t given, sw_error *error)
{
    (void)value;
    return given == 1 ? sw_fail(error, SW_INVALID, "needs --torque for a motor") : SW_OK;
}

/* sw_joint_def's motor_speed and motor_torque. */
typedef struct new_motor {
    float speed, torque;
} new_motor;

static const sw_field new_motor_fields[] = {
    {SW_MEMBER(new_motor, speed, F32), MOTOR_SPEED, .tag = 14},
    {SW_MEMBER(new_motor, torque, F32), MOTOR_TORQUE, .tag = 15, .flag = "[--torque NM]"},
};
static const sw_schema new_motor_schema = {SW_SCHEMA(new_motor, new_motor_fields), check_new_motor};

#define DEF(member, key, kind) SW_FIELD(sw_joint_def, member, key, kind)
#define POINT(member, key) DEF(member, key, F64), SW_WITHIN(SW_MAX_DISTANCE)
#define AXIS(key) DEF(axis, key, F32), SW_WITHIN(3.0e38), .unit = true, .fallback = {0, 1, 0}
#define LOCAL(bit) .if_set = {offsetof(sw_joint_def, local), SW_JOINT_LOCAL_##bit}, .since = 1
#define IN_WORLD(bit) .if_clear = {offsetof(sw_joint_def, local), SW_JOINT_LOCAL_##bit}
#define ONLY(kind) .kinds = 1U << SW_JOINT_##kind, .always_printed = true

static const sw_field joint_fields[] = {
    {DEF(kind, "kind", ENUM), .choices = sw_joint_labels, .required = true, .tag = 1,
     .flag = "KIND", .help = "Of joint"},
    {DEF(bodies, "between", BODY)},
    {DEF(bodies[0], "first", BODY), .hidden = true, .tag = 2, .flag = "BODY"},
    {DEF(bodies[1], "second", BODY), .hidden = true, .tag = 3, .flag = "[BODY]"},
    {POINT(at, "local_at"), LOCAL(AT), .tag = 9, .flag = "[--local-at X,Y,Z]",
     .help = "Instead of --at, in the first body's frame"},
    {POINT(at, "at"), IN_WORLD(AT), .tag = 4, .flag = "--at X,Y,Z",
     .help = "The pivot, or a rope's end on the first body"},
    {POINT(to, "local_to"), LOCAL(TO), .tag = 10, .flag = "[--local-to X,Y,Z]",
     .help = "The anchor on the second body, in its own frame"},
    {POINT(to, "to"), IN_WORLD(TO), ONLY(ROPE), .tag = 5, .flag = "--to X,Y,Z",
     .help = "A rope's other end; it needs this or --local-to"},
    {AXIS("local_axis"), LOCAL(AXIS), ONLY(HINGE), .tag = 11, .flag = "[--local-axis X,Y,Z]",
     .help = "A hinge's, in the first body's frame"},
    {AXIS("axis"), IN_WORLD(AXIS), ONLY(HINGE), .tag = 6, .flag = "[--axis X,Y,Z]",
     .help = "A hinge's"},
    {DEF(local, "local", U32), .max = 2 * SW_JOINT_LOCAL_AXIS - 1, .hidden = true},
    {DEF(length, "length", F32), ROPE_LENGTH, ONLY(ROPE), .tag = 7, .flag = "[--length M]",
     .help = "A rope's, if not the distance between its ends"},
    {DEF(breaking_force, "breaking_force", F32), .positive = true, .max = SW_MAX_JOINT_LOAD,
     .tag = 8, .flag = "[--breaking-force N]", .help = "The force that breaks it"},
    {DEF(stiffness, "stiffness", F32), .min = SW_MIN_STIFFNESS, .max = SW_MAX_JOINT_LOAD,
     ONLY(ROPE), .since = 1, .tag = 12, .flag = "[--stiffness N/M]",
     .help = "A rope's; without one it stretches 1% at its breaking force"},
    {DEF(limits, "limits", F32), SW_WITHIN(180), ONLY(HINGE), .since = 1, SW_NULL_AT(0), .tag = 13,
     .hint = "they are the least and greatest angle, in degrees", .flag = "[--limits LOW,HIGH]",
     .help = "A hinge's least and greatest angle, in degrees"},
    {.key = "motor",
     .type = SW_FIELD_STRUCT,
     .offset = offsetof(sw_joint_def, motor_speed),
     .bytes = sizeof(new_motor),
     .schema = &new_motor_schema,
     ONLY(HINGE),
     .since = 1},
    {DEF(id, "id", U64), .max = (double)SW_MAX_ID, .hidden = true, .tag = 16},
};

static sw_status check_joint(void *value, uint64_t given, sw_error *error)
{
    const float *limits = ((const sw_joint_def *)value)->limits;
    return sw_schema_given(&sw_joint_def_schema, given, "limits") && limits[0] >= limits[1]
               ? sw_fail(error, SW_INVALID, "limits: give two angles, the lower first")
               : SW_OK;
}

const sw_schema sw_joint_def_schema = {SW_SCHEMA(sw_joint_def, joint_fields), check_joint};

static const sw_field winch_fields[] = {
    {SW_MEMBER(sw_winch, joint, ID)},
    {SW_MEMBER(sw_winch, length, F32), ROPE_LENGTH, .tag = 1, .flag = "[--length M]",
     .help = "To wind the rope to"},
    {SW_MEMBER(sw_winch, speed, F32), .max = SW_MAX_SPEED, .tag = 2, .flag = "--speed M/S",
     .help = "0 stops the winch"},
    {SW_MEMBER(sw_winch, force, F32), .max = SW_MAX_JOINT_LOAD, .tag = 3, .flag = "[--force N]",
     .help = "The tension at which winding in stalls"},
};

static sw_status check_winch(void *value, uint64_t given, sw_error *error)
{
    const bool winds = ((const sw_winch *)value)->speed != 0.0F;
    return winds && !sw_schema_given(&sw_winch_schema, given, "length")
               ? sw_fail(error, SW_INVALID, "needs --length")
               : SW_OK;
}

const sw_schema sw_winch_schema = {SW_SCHEMA(sw_winch, winch_fields), check_winch};

static const sw_field motor_fields[] = {
    {SW_MEMBER(sw_motor, joint, ID)},
    {SW_MEMBER(sw_motor, speed, F32), MOTOR_SPEED, .tag = 1},
    {SW_MEMBER(sw_motor, torque, F32), MOTOR_TORQUE, .tag = 2, .flag = "--torque NM"},
};
const sw_schema sw_motor_schema = {SW_SCHEMA(sw_motor, motor_fields)};

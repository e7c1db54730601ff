/* The keys of one joint, and their defaults. */
#include <string.h>

#include "import/yaml/loader.h"
#include "kernel/bounds.h"
#include "kernel/labels.h"
#include "kernel/vec.h"

typedef struct motor_source {
    float speed, torque;
} motor_source;

static const sw_field motor_fields[] = {
    {SW_FIELD(motor_source, speed, "speed", F32), SW_WITHIN(SW_MAX_MOTOR_SPEED)},
    {SW_FIELD(motor_source, torque, "torque", F32), .required = true, .max = SW_MAX_JOINT_LOAD},
};
static const sw_schema motor_schema = {SW_SCHEMA(motor_source, motor_fields)};

typedef struct joint_source {
    sw_joint_def def;
    double local_at[3], local_to[3];
    float local_axis[3];
    motor_source motor;
} joint_source;

#define POINT SW_WITHIN(SW_MAX_DISTANCE), SW_UNSTATED
#define AXIS SW_WITHIN(1e3), .unit = true, .fallback = {0, 1, 0}

static const sw_field joint_fields[] = {
    {SW_FIELD(joint_source, def.kind, "kind", ENUM), .choices = sw_joint_labels, .required = true},
    {SW_FIELD(joint_source, def.at, "at", F64), POINT},
    {SW_FIELD(joint_source, def.to, "to", F64), POINT},
    {SW_FIELD(joint_source, def.axis, "axis", F32), AXIS},
    {SW_FIELD(joint_source, local_at, "local_at", F64), POINT},
    {SW_FIELD(joint_source, local_to, "local_to", F64), POINT},
    {SW_FIELD(joint_source, local_axis, "local_axis", F32), AXIS},
    {SW_FIELD(joint_source, def.length, "length", F32), .positive = true, .max = 1e4},
    {SW_FIELD(joint_source, def.breaking_force, "breaking_force", F32), .positive = true,
     .max = SW_MAX_JOINT_LOAD},
    {SW_FIELD(joint_source, def.stiffness, "stiffness", F32), .min = SW_MIN_STIFFNESS,
     .max = SW_MAX_JOINT_LOAD},
    {SW_FIELD(joint_source, def.limits, "limits", F32), SW_WITHIN(180),
     .hint = "they are the least and greatest angle, in degrees"},
    {SW_FIELD(joint_source, motor, "motor", STRUCT), .schema = &motor_schema},
};

static sw_status check_joint(void *value, uint64_t given, sw_error *error);
static const sw_schema joint_schema = {SW_SCHEMA(joint_source, joint_fields), .check = check_joint};

static sw_status check_kind(sw_joint_kind kind, uint64_t given, sw_error *error)
{
    static const struct {
        const char *key;
        sw_joint_kind kind;
    } special[] = {{"to", SW_JOINT_ROPE},          {"length", SW_JOINT_ROPE},
                   {"stiffness", SW_JOINT_ROPE},   {"axis", SW_JOINT_HINGE},
                   {"local_axis", SW_JOINT_HINGE}, {"limits", SW_JOINT_HINGE},
                   {"motor", SW_JOINT_HINGE}};
    for (size_t i = 0; i < SW_COUNT(special); i++) {
        if (kind != special[i].kind && sw_schema_given(&joint_schema, given, special[i].key)) {
            return sw_fail(error, SW_INVALID, "%s: only a %s has this key", special[i].key,
                           sw_joint_labels[special[i].kind]);
        }
    }
    return SW_OK;
}

static sw_status check_joint(void *value, uint64_t given, sw_error *error)
{
    static const struct {
        const char *world, *local;
        uint32_t bit;
    } twins[] = {{"at", "local_at", SW_JOINT_LOCAL_AT},
                 {"to", "local_to", SW_JOINT_LOCAL_TO},
                 {"axis", "local_axis", SW_JOINT_LOCAL_AXIS}};
    sw_joint_def *def = &((joint_source *)value)->def;
    SW_TRY(check_kind(def->kind, given, error));
    for (size_t i = 0; i < SW_COUNT(twins); i++) {
        if (!sw_schema_given(&joint_schema, given, twins[i].local)) {
            continue;
        }
        if (sw_schema_given(&joint_schema, given, twins[i].world)) {
            return sw_fail(error, SW_INVALID, "%s: give this or \"%s\", not both", twins[i].local,
                           twins[i].world);
        }
        def->local |= twins[i].bit;
    }
    if (sw_schema_given(&joint_schema, given, "limits") && def->limits[0] >= def->limits[1]) {
        return sw_fail(error, SW_INVALID, "limits: the first must be below the second");
    }
    return SW_OK;
}

sw_status sw_read_joint_keys(sw_loader *loader, const sw_where *where, sw_joint_def *def)
{
    static const char *const between_key[] = {"between", NULL};
    joint_source source = {0};
    SW_TRY(sw_yaml_read(where, &joint_schema, between_key, &loader->arena, &source, loader->error));
    *def = source.def;
    def->motor_speed = source.motor.speed;
    def->motor_torque = source.motor.torque;
    if (def->local & SW_JOINT_LOCAL_AT) {
        memcpy(def->at, source.local_at, sizeof def->at);
    }
    if (def->local & SW_JOINT_LOCAL_TO) {
        memcpy(def->to, source.local_to, sizeof def->to);
    }
    if (def->local & SW_JOINT_LOCAL_AXIS) {
        memcpy(def->axis, source.local_axis, sizeof def->axis);
    }
    return SW_OK;
}

static bool has_local_point(const sw_joint_def *def)
{
    return def->local & (SW_JOINT_LOCAL_AT | SW_JOINT_LOCAL_TO);
}

/* The simulation takes the world only as a joint's second side, whose frame is the world's own. */
static void put_world_second(sw_joint_def *def)
{
    const sw_joint_def stated = *def;
    def->bodies[0] = stated.bodies[1];
    def->bodies[1] = 0;
    if (!isnan(stated.to[0]) || has_local_point(&stated)) {
        memcpy(def->at, stated.to, sizeof def->at);
        memcpy(def->to, stated.at, sizeof def->to);
    }
    if (has_local_point(&stated)) {
        def->local &= SW_JOINT_LOCAL_AXIS;
        def->local |= stated.local & SW_JOINT_LOCAL_TO ? SW_JOINT_LOCAL_AT : 0;
        def->local |= isnan(def->to[0]) ? 0 : SW_JOINT_LOCAL_TO;
    }
}

/* Where an end lies in the world at the start. */
static sw_v3 end_of(const sw_scene *scene, const sw_joint_def *def, int side)
{
    const sw_v3 point = sw_v3_load(side == 0 ? def->at : def->to);
    if (def->bodies[side] == 0 ||
        !(def->local & (side == 0 ? SW_JOINT_LOCAL_AT : SW_JOINT_LOCAL_TO))) {
        return point;
    }
    const sw_spawn *body = &scene->bodies[def->bodies[side] - 1].spawn;
    return sw_v3_add(sw_v3_load(body->position),
                     sw_quat_rotate(sw_quat_loadf(body->rotation), point));
}

/* An end that is not stated lies at its body's origin, with two exceptions. A pivot that is stated
 * only on the second body lies there. A rope to the world with one point, stated in the world, is
 * anchored there. */
static void fill_in_ends(const sw_scene *scene, sw_joint_def *def)
{
    const bool rope = def->kind == SW_JOINT_ROPE;
    const double *first = scene->bodies[def->bodies[0] - 1].spawn.position;
    if (isnan(def->to[0]) && def->bodies[1] != 0) {
        memcpy(def->to, scene->bodies[def->bodies[1] - 1].spawn.position, sizeof def->to);
    } else if (isnan(def->to[0])) {
        sw_v3_store(isnan(def->at[0]) ? sw_v3_load(first) : end_of(scene, def, 0), def->to);
        def->at[0] = rope && !has_local_point(def) ? (double)NAN : def->at[0];
    }
    if (isnan(def->at[0])) {
        sw_v3_store(!rope && has_local_point(def) ? end_of(scene, def, 1) : sw_v3_load(first),
                    def->at);
    }
}

static sw_status check_levers(const sw_scene *scene, const sw_joint_def *def, sw_error *error)
{
    for (int side = 0; side < 2 && def->bodies[side] != 0; side++) {
        const bool own_end = def->kind == SW_JOINT_ROPE || def->local & SW_JOINT_LOCAL_TO;
        const sw_spawn *body = &scene->bodies[def->bodies[side] - 1].spawn;
        const sw_v3 arm =
            sw_v3_sub(end_of(scene, def, own_end ? side : 0), sw_v3_load(body->position));
        const sw_v3 lever = sw_quat_unrotate(sw_quat_loadf(body->rotation), arm);
        /* In single precision, so that an anchor stated at the limit is not rounded past it. */
        if ((float)sw_max(fabs(lever.x), sw_max(fabs(lever.y), fabs(lever.z))) > SW_MAX_LEVER) {
            return sw_fail(
                error, SW_LIMIT,
                "its anchor is over the limit of 10 km from \"%s\"; \"at\" and \"to\" are in the "
                "world, and \"local_at\" and \"local_to\" in the bodies' own frames",
                body->name);
        }
    }
    return SW_OK;
}

sw_status sw_complete_joint(const sw_scene *scene, sw_joint_def *def, sw_error *error)
{
    if (def->bodies[0] == 0) {
        put_world_second(def);
    }
    fill_in_ends(scene, def);
    if (def->kind == SW_JOINT_ROPE && def->length == 0.0F &&
        sw_v3_distance(end_of(scene, def, 0), end_of(scene, def, 1)) == 0.0) {
        return sw_fail(
            error, SW_INVALID,
            "the rope's ends are at one point; give its \"length\", or its other end as \"to\"");
    }
    return check_levers(scene, def, error);
}

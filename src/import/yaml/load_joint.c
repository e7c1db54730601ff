/* The keys of one joint, and their defaults. */
#include <string.h>

#include "import/yaml/loader.h"
#include "kernel/bounds.h"
#include "kernel/tables/commands.h"
#include "kernel/vec.h"

/* A point that is not stated becomes NaN, for sw_complete_joint. */
sw_status sw_read_joint_keys(const sw_where *where, sw_joint_def *def)
{
    SW_TRY(sw_yaml_read(where, &sw_joint_def_schema, NULL, def));
    if (!(def->local & SW_JOINT_LOCAL_AT) && sw_where_key(where, "at").node->kind == SW_NODE_NULL) {
        sw_v3_store((sw_v3){NAN, NAN, NAN}, def->at);
    }
    if (!(def->local & SW_JOINT_LOCAL_TO) && sw_where_key(where, "to").node->kind == SW_NODE_NULL) {
        sw_v3_store((sw_v3){NAN, NAN, NAN}, def->to);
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

double sw_joint_def_span(const sw_scene *scene, const sw_joint_def *def)
{
    return sw_v3_distance(end_of(scene, def, 0), end_of(scene, def, 1));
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
    if (def->kind == SW_JOINT_ROPE && def->length == 0.0F && sw_joint_def_span(scene, def) == 0.0) {
        return sw_fail(
            error, SW_INVALID,
            "the rope's ends are at one point; give its \"length\", or its other end as \"to\"");
    }
    return check_levers(scene, def, error);
}

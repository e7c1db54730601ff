/* Reading bodies and joints. Those that the rules have just spawned or removed count as such. */
#include <string.h>

#include "content/names.h"
#include "kernel/body/gear/channels.h"
#include "kernel/body/state.h"
#include "kernel/geometry/frame.h"
#include "kernel/tables/body_fields.h"
#include "kernel/tables/commands.h"
#include "kernel/tables/queries.h"
#include "rules/fields.h"
#include "sim/access.h"

sw_body_id sw_lua_find_body(lua_State *lua, const char *name)
{
    const sw_rules *rules = sw_rules_of(lua);
    const sw_pending *pending = &rules->pending;
    const sw_body_table table = sw_sim_table(rules->sim);
    sw_sandbox_charge(lua, 16 + table.slot_count / 8);
    const sw_body_id id = sw_sim_find_body(rules->sim, name);
    if (name[0] == '\0' || (id != 0 && !sw_pending_removes(pending, id))) {
        return id;
    }
    sw_sandbox_charge(lua, table.slot_count / 2 + pending->count);
    for (uint32_t slot = 0; id != 0 && slot < table.slot_count; slot++) {
        const sw_slot *other = &table.slots[slot];
        if (other->id != 0 && sw_name_compare(other->name, name) == 0 &&
            !sw_pending_removes(pending, other->id)) {
            return other->id;
        }
    }
    SW_LIST_EACH (const sw_pending_entry, entry, *pending) {
        const sw_spawn *spawn = &entry->command.as.spawn;
        if (entry->command.kind == SW_COMMAND_SPAWN && sw_name_compare(spawn->name, name) == 0 &&
            !sw_pending_removes(pending, spawn->id)) {
            return spawn->id;
        }
    }
    return 0;
}

static int find(lua_State *lua)
{
    size_t size;
    const char *name = luaL_checklstring(lua, 1, &size);
    const sw_body_id id =
        size < SW_NAME_SIZE && strlen(name) == size ? sw_lua_find_body(lua, name) : 0;
    lua_pushinteger(lua, (lua_Integer)id);
    if (id == 0) {
        lua_pushnil(lua);
    }
    return 1;
}

/* The body in the first argument, which may be nil, or one that has gone. */
static bool look_up(lua_State *lua, sw_body *body, const char *where)
{
    const sw_rules *rules = sw_rules_of(lua);
    if (lua_type(lua, 1) == LUA_TSTRING) {
        find(lua);
        lua_replace(lua, 1);
    }
    const sw_body_id id = lua_isnil(lua, 1) ? 0 : sw_lua_read_body(lua, 1, where);
    sw_sandbox_charge(lua, 16);
    if (sw_pending_removes(&rules->pending, id)) {
        return false;
    }
    const sw_spawn *spawn = sw_pending_spawn(&rules->pending, id);
    const sw_model *model;
    if (!spawn ||
        sw_world_need_model(sw_sim_world(rules->sim), spawn->model, &model, NULL) != SW_OK) {
        return sw_sim_body(rules->sim, id, body, NULL) == SW_OK;
    }
    *body = (sw_body){.id = id, .name = spawn->name, .state = sw_state_default(model->id)};
    body->flotation.waterline = NAN;
    sw_state_set_fields(&sw_spawn_schema, spawn, &body->state);
    return true;
}

static int exists(lua_State *lua)
{
    sw_body body;
    lua_pushboolean(lua, look_up(lua, &body, "exists"));
    return 1;
}

/* A slot has one holder, whether or not its body is still there. */
static int holds(lua_State *lua)
{
    const sw_rules_host *host = &sw_rules_of(lua)->host;
    const sw_sim *sim = sw_rules_of(lua)->sim;
    const bool is_named = lua_type(lua, 1) == LUA_TSTRING;
    if (is_named) {
        find(lua);
        lua_replace(lua, 1);
    }
    const sw_body_id id = lua_isnoneornil(lua, 1) ? 0 : sw_lua_read_body(lua, 1, "holds");
    const bool is_held = id != 0 && SW_SLOT_OF(id) < SW_MAX_BODIES
                             ? sw_sim_held(sim, id)
                             : !is_named && host->holds_world && host->holds_world(host->user);
    lua_pushboolean(lua, is_held || !sw_sim_is_shared(sim));
    return 1;
}

void sw_lua_push_channel(lua_State *lua, sw_channel_kind kind, int32_t value)
{
    if (kind == SW_CHANNEL_BUTTON) {
        lua_pushinteger(lua, value & 1);
    } else {
        lua_pushnumber(lua, sw_channel_number(kind, value));
    }
}

static void add_detail(lua_State *lua, const sw_body_detail *detail)
{
    if (detail->interior_count > 0) {
        sw_lua_add_fields(lua, &sw_flooding_schema, detail);
    }
    SW_EACH (const sw_field, field, sw_gear_schema.fields, sw_gear_schema.field_count) {
        if (!sw_field_is_struct(field) && sw_field_count(field, detail) > 0) {
            sw_lua_push_field(lua, field, detail);
            lua_setfield(lua, -2, field->key);
        }
    }
    lua_createtable(lua, 0, (int)detail->channel_count);
    for (uint32_t i = 0; i < detail->channel_count; i++) {
        sw_lua_push_channel(lua, detail->channels[i].kind, detail->channels[i].value);
        lua_setfield(lua, -2, detail->channels[i].name);
    }
    lua_setfield(lua, -2, "channels");
}

static const sw_field body_rows[] = {
    {SW_MEMBER(sw_body, id, BODY)},
    {SW_MEMBER(sw_body, state, INLINE), .schema = &sw_body_state_schema},
    {SW_FIELD(sw_body, flotation.submerged, "submerged", F32), .help = "The share of its volume"},
    {SW_FIELD(sw_body, flotation.waterline, "waterline", F64), .help = "The surface under it"},
};
const sw_schema sw_lua_body_schema = {SW_SCHEMA(sw_body, body_rows)};

static int describe(lua_State *lua)
{
    const sw_sim *sim = sw_rules_of(lua)->sim;
    luaL_argcheck(lua, lua_gettop(lua) <= 1, 2, "for a body at another time, use seaway.pose");
    sw_body body;
    if (!look_up(lua, &body, "body")) {
        lua_pushnil(lua);
        return 1;
    }
    lua_createtable(lua, 0, 16);
    sw_lua_add_fields(lua, &sw_lua_body_schema, &body);
    lua_pushstring(lua, body.name);
    lua_setfield(lua, -2, "name");
    lua_pushstring(lua, sw_world_model_name(sw_sim_world(sim), body.state.model));
    lua_setfield(lua, -2, "model");
    lua_pushnumber(lua,
                   sw_body_mass(sw_world_model(sw_sim_world(sim), body.state.model), &body.state));
    lua_setfield(lua, -2, "mass");
    sw_body_detail detail;
    if (sw_sim_body_detail(sim, &body, &detail, sizeof detail, NULL) == SW_OK && body.detail) {
        add_detail(lua, &detail);
    }
    return 1;
}

static int push_vector(lua_State *lua, sw_v3 vector)
{
    sw_lua_push_numbers(lua, (double[]){vector.x, vector.y, vector.z}, 3);
    return 1;
}

static sw_quat read_rotation(lua_State *lua, int index, const char *where)
{
    double q[4] = {0};
    sw_lua_read_numbers(lua, index, q, 4, where);
    return (sw_quat){q[0], q[1], q[2], q[3]};
}

static sw_v3 read_vector(lua_State *lua, int index, const char *where)
{
    double v[3] = {0};
    sw_lua_read_numbers(lua, index, v, 3, where);
    return sw_v3_load(v);
}

/* Of a body, or of a table that has a position and a rotation. */
static sw_frame read_frame(lua_State *lua, const char *where)
{
    sw_body body = {0};
    lua_settop(lua, 2);
    if (lua_istable(lua, 1)) {
        lua_getfield(lua, 1, "position");
        lua_getfield(lua, 1, "rotation");
        return (sw_frame){read_vector(lua, 3, "position"), read_rotation(lua, 4, "rotation")};
    }
    if (!look_up(lua, &body, where)) {
        luaL_error(lua, "%s: there is no such body", where);
    }
    return sw_frame_of(&body.state);
}

static int to_world(lua_State *lua)
{
    const sw_frame frame = read_frame(lua, "to_world");
    return push_vector(lua, sw_frame_to_world(frame, read_vector(lua, 2, "to_world")));
}

static int to_local(lua_State *lua)
{
    const sw_frame frame = read_frame(lua, "to_local");
    return push_vector(lua, sw_frame_to_local(frame, read_vector(lua, 2, "to_local")));
}

static int rotate(lua_State *lua)
{
    const sw_quat rotation = read_rotation(lua, 1, "rotate");
    return push_vector(lua, sw_quat_rotate(rotation, read_vector(lua, 2, "rotate")));
}

static void push_joint(lua_State *lua, const sw_joint *joint)
{
    sw_lua_push_struct(lua, &sw_joint_schema, joint);
    lua_createtable(lua, 2, 0);
    for (int side = 0; side < 2; side++) {
        sw_lua_push_numbers(lua, joint->ends[side], 3);
        lua_rawseti(lua, -2, side + 1);
    }
    lua_setfield(lua, -2, "ends");
}

static int joints(lua_State *lua)
{
    const sw_body_id only = lua_isnoneornil(lua, 1) ? 0 : sw_lua_read_body(lua, 1, "joints");
    lua_newtable(lua);
    lua_Integer count = 0;
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(sw_rules_of(lua)->sim, &cursor, &joint);) {
        sw_sandbox_charge(lua, 4);
        if (only == 0 || joint.bodies[0] == only || joint.bodies[1] == only) {
            push_joint(lua, &joint);
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

static int joint(lua_State *lua)
{
    sw_joint found;
    if (!lua_isnil(lua, 1) &&
        sw_sim_joint_of(sw_rules_of(lua)->sim, sw_lua_read_id(lua, 1, "joint"), &found)) {
        push_joint(lua, &found);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

void sw_lua_open_bodies(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"find", find},         {"exists", exists},
                                         {"body", describe},     {"to_world", to_world},
                                         {"to_local", to_local}, {"rotate", rotate},
                                         {"joints", joints},     {"joint", joint},
                                         {"holds", holds},       {0}};
    luaL_setfuncs(lua, functions, 0);
}

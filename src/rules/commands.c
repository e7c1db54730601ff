/* A function for each entry in the table of commands. Its arguments are the entry's fields. */
#include "kernel/tables/commands.h"

#include <string.h>

#include "content/names.h"
#include "content/world.h"
#include "kernel/text.h"
#include "rules/fields.h"

enum { COMMAND_STEPS = 100 };

sw_status sw_rules_give(sw_rules *rules, sw_command *command, sw_script_place place,
                        sw_error *error)
{
    SW_TRY(sw_pending_give(&rules->pending, rules->sim, command, place, error));
    if (rules->host.note_command) {
        rules->host.note_command(rules->host.user, command,
                                 rules->pending.at[rules->pending.count - 1].ticket);
    }
    return SW_OK;
}

void sw_lua_give(lua_State *lua, sw_command *command)
{
    sw_rules *rules = sw_rules_of(lua);
    if (sw_rules_are_idle(rules)) {
        rules->put_off = true;
        luaL_error(lua, "this node holds nothing yet");
    }
    sw_error error;
    sw_sandbox_charge(lua, COMMAND_STEPS);
    sw_lua_try(lua, sw_rules_give(rules, command, sw_sandbox_place(lua), &error), &error);
}

/* As in a world file, an end that is not stated lies at its body's origin, and a rope to the world
 * with one point is anchored there. */
static void complete_joint(lua_State *lua, sw_joint_def *def, uint64_t given)
{
    const bool at = sw_schema_given(&sw_joint_def_schema, given, "at");
    const bool rope = def->kind == SW_JOINT_ROPE;
    const bool has_to =
        def->local & SW_JOINT_LOCAL_TO || sw_schema_given(&sw_joint_def_schema, given, "to");
    if (def->bodies[0] == 0) {
        luaL_error(lua, "join: needs a value for \"between\"");
    }
    if (!rope && has_to && !at && !(def->local & SW_JOINT_LOCAL_AT)) {
        luaL_error(lua, "join: needs \"at\" or \"local_at\" beside \"local_to\"");
    }
    if (rope && !has_to && def->bodies[1] == 0) {
        if (!at) {
            luaL_error(lua, "join: a rope to the world needs its anchor as \"to\"");
        }
        memcpy(def->to, def->at, sizeof def->to);
        memset(def->at, 0, sizeof def->at);
        def->local |= SW_JOINT_LOCAL_AT;
        return;
    }
    def->local |= (at ? 0U : SW_JOINT_LOCAL_AT) | (rope && !has_to ? SW_JOINT_LOCAL_TO : 0U);
}

static const sw_model *model_of(lua_State *lua, sw_body_id id, sw_body_detail *detail)
{
    const sw_rules *rules = sw_rules_of(lua);
    const sw_spawn *spawn = sw_pending_spawn(&rules->pending, id);
    const sw_model *model = NULL;
    sw_error error;
    sw_body body;
    if (spawn) {
        sw_lua_try(lua, sw_world_need_model(sw_sim_world(rules->sim), spawn->model, &model, &error),
                   &error);
        return model;
    }
    sw_lua_try(lua, sw_sim_body(rules->sim, id, &body, &error), &error);
    sw_lua_try(lua, sw_sim_body_detail(rules->sim, &body, detail, sizeof *detail, &error), &error);
    return sw_world_model(sw_sim_world(rules->sim), body.state.model);
}

/* A button's count, as the commands that are already given will leave it. */
static uint16_t button_count(lua_State *lua, sw_body_id body, uint32_t index, int32_t count)
{
    const sw_pending *pending = &sw_rules_of(lua)->pending;
    sw_sandbox_charge(lua, pending->count);
    SW_LIST_EACH (const sw_pending_entry, entry, *pending) {
        const sw_channel_values *given = &entry->command.as.channels;
        if (entry->command.kind == SW_COMMAND_CHANNELS && entry->command.body == body &&
            index < given->count && given->values[index] != SW_CHANNEL_KEEP) {
            count = given->values[index];
        }
    }
    return (uint16_t)count;
}

/* The model's channels stand in for a schema, so they are read by their names. */
static void read_channels(lua_State *lua, int index, sw_command *command)
{
    sw_body_detail detail = {0};
    const sw_traits *traits = &model_of(lua, command->body, &detail)->def->traits;
    sw_field rows[SW_MAX_CHANNELS] = {{.key = "its channels", .hidden = true}};
    double numbers[SW_MAX_CHANNELS] = {0};
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        rows[i] = (sw_field){.key = traits->channels[i].name,
                             .type = SW_FIELD_F64,
                             .offset = i * sizeof *numbers,
                             .bytes = sizeof *numbers,
                             SW_WITHIN(360)};
    }
    const sw_schema schema = {sizeof numbers, rows, traits->channel_count, NULL};
    const uint64_t given = sw_lua_read_table(lua, index, &schema, numbers, "channels");
    sw_channel_values *values = &command->as.channels;
    values->count = traits->channel_count;
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        const sw_channel_kind kind = traits->channels[i].kind;
        sw_error error;
        values->values[i] = SW_CHANNEL_KEEP;
        if (!(given >> i & 1)) {
            continue;
        }
        sw_lua_try(lua,
                   sw_locate(sw_channel_from_number(kind, numbers[i], &values->values[i], &error),
                             &error, "channels.%s", rows[i].key),
                   &error);
        if (kind == SW_CHANNEL_BUTTON) {
            const uint16_t count = button_count(lua, command->body, i, detail.channels[i].value);
            const bool down = values->values[i] != 0;
            values->values[i] = sw_count_after_presses(count, down && count % 2 == 0, down);
        }
    }
}

static void read_arguments(lua_State *lua, const sw_command_type *type, sw_command *command)
{
    const sw_schema schema = sw_command_schema(type);
    if (lua_gettop(lua) > (int)schema.field_count) {
        luaL_error(lua, "%s: takes %d argument%s", type->name, (int)schema.field_count,
                   schema.field_count == 1 ? "" : "s");
    }
    lua_settop(lua, (int)schema.field_count);
    for (int i = 0; i < (int)schema.field_count; i++) {
        const sw_field *field = &schema.fields[i];
        if (command->kind == SW_COMMAND_CHANNELS && i > 0) {
            read_channels(lua, i + 1, command);
        } else if (command->kind == SW_COMMAND_JOIN) {
            sw_joint_def *def = &command->as.joint;
            complete_joint(lua, def, sw_lua_read_table(lua, 1, field->schema, def, type->name));
        } else if (!lua_isnil(lua, i + 1) || !field->flag || field->flag[0] != '[') {
            sw_lua_read_field(lua, i + 1, field, command, type->name);
        }
    }
}

static int give_command(lua_State *lua)
{
    sw_command command =
        sw_command_default((sw_command_kind)lua_tointeger(lua, lua_upvalueindex(1)));
    const sw_command_type *type = sw_command_type_of(command.kind);
    read_arguments(lua, type, &command);
    const sw_schema schema = sw_command_schema(type);
    sw_error error;
    sw_status status = sw_schema_check(&schema, &command, &error);
    if (status == SW_OK && command.kind == SW_COMMAND_SPAWN) {
        const sw_model *model;
        status = sw_world_need_model(sw_sim_world(sw_rules_of(lua)->sim), command.as.spawn.model,
                                     &model, &error);
    }
    sw_lua_try(lua, sw_locate(status, &error, "%s", type->name), &error);
    sw_lua_give(lua, &command);
    lua_pushinteger(lua, (lua_Integer)sw_command_reserved_id(&command));
    return sw_command_reserved_id(&command) != 0;
}

/* Content is compiled from files, and values.c sets values. */
bool sw_lua_has_command(sw_command_kind kind)
{
    const sw_command_type *type = sw_command_type_of(kind);
    return type && !type->internal && kind != SW_COMMAND_DEFINE && kind != SW_COMMAND_SET_VALUE;
}

void sw_lua_open_commands(lua_State *lua)
{
    for (sw_command_kind kind = SW_COMMAND_SPAWN; kind < SW_COMMAND_KIND_END; kind++) {
        if (sw_lua_has_command(kind)) {
            lua_pushinteger(lua, kind);
            lua_pushcclosure(lua, give_command, 1);
            lua_setfield(lua, -2, sw_command_type_of(kind)->name);
        }
    }
}

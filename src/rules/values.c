/* The values of bodies, players and the world. Each function has its sw_holder_kind as an upvalue,
 * and takes the holder's ID first unless that is the world. */
#include <stdlib.h>
#include <string.h>

#include "content/values.h"
#include "kernel/tables/commands.h"
#include "rules/fields.h"
#include "sim/access.h"

/* Gives the index of the next argument. */
static int read_holder(lua_State *lua, sw_value *value, const char *where)
{
    value->holder = (sw_holder_kind)lua_tointeger(lua, lua_upvalueindex(1));
    value->id = value->holder == SW_HOLDER_BODY     ? sw_lua_read_body(lua, 1, where)
                : value->holder == SW_HOLDER_PLAYER ? sw_lua_read_id(lua, 1, where)
                                                    : 0;
    return value->holder == SW_HOLDER_WORLD ? 1 : 2;
}

static int read_holder_and_name(lua_State *lua, sw_value *value, const char *where)
{
    const int index = read_holder(lua, value, where);
    sw_lua_read_name(lua, index, value->name, where);
    luaL_argcheck(lua, value->name[0], index, "a value needs a name");
    return index + 1;
}

static bool look_up(lua_State *lua, const sw_value *wanted, const char *name, sw_value *found)
{
    const sw_rules *rules = sw_rules_of(lua);
    sw_sandbox_charge(lua, 16);
    return sw_pending_value(&rules->pending, rules->sim, wanted->holder, wanted->id, name, found);
}

/* A whole number comes back as an integer, so that it prints as it was set. */
static void push_value(lua_State *lua, const sw_value *value)
{
    if (value->type == SW_VALUE_TEXT) {
        lua_pushstring(lua, value->text);
    } else if (value->type == SW_VALUE_BOOLEAN) {
        lua_pushboolean(lua, value->boolean);
    } else if (fabs(value->number) <= 0x1p53 && value->number == floor(value->number)) {
        lua_pushinteger(lua, (lua_Integer)value->number);
    } else {
        lua_pushnumber(lua, value->number);
    }
}

static void read_value(lua_State *lua, int index, sw_value *value)
{
    switch (lua_type(lua, index)) {
    case LUA_TNIL:
        break;
    case LUA_TNUMBER:
        value->type = SW_VALUE_NUMBER;
        value->number = lua_tonumber(lua, index);
        break;
    case LUA_TBOOLEAN:
        value->type = SW_VALUE_BOOLEAN;
        value->boolean = lua_toboolean(lua, index);
        break;
    case LUA_TSTRING:
        sw_sandbox_charge(lua, lua_rawlen(lua, index) / 4);
        value->type = SW_VALUE_TEXT;
        value->text = lua_tostring(lua, index);
        value->text_size = (uint32_t)lua_rawlen(lua, index);
        break;
    default:
        luaL_typeerror(lua, index, "number, string, boolean or nil");
    }
}

static bool changes(lua_State *lua, const sw_value *value)
{
    sw_value old;
    if (!look_up(lua, value, value->name, &old)) {
        return value->type != SW_VALUE_NONE ||
               (value->holder == SW_HOLDER_BODY && !sw_sim_holds(sw_rules_of(lua)->sim, value->id));
    }
    return old.type != value->type || old.number != value->number ||
           old.boolean != value->boolean ||
           (value->audience != SW_AUDIENCE_SAME && old.audience != value->audience) ||
           (value->type == SW_VALUE_TEXT &&
            (old.text_size != value->text_size || strcmp(old.text, value->text) != 0));
}

static void read_audience(lua_State *lua, int index, sw_value *value, const char *where)
{
    if (!lua_isnoneornil(lua, index)) {
        sw_lua_read_field(lua, index, sw_schema_find(&sw_value_schema, "audience"), value, where);
    }
}

static int set(lua_State *lua)
{
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    sw_value *value = &command.as.set_value;
    const int index = read_holder_and_name(lua, value, "set");
    read_value(lua, index, value);
    read_audience(lua, index + 1, value, "set: audience");
    if (changes(lua, value)) {
        sw_error error;
        sw_lua_try(lua, sw_locate(sw_value_check(value, &error), &error, "set"), &error);
        sw_lua_give(lua, &command);
    }
    return 0;
}

static int increment(lua_State *lua)
{
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    sw_value *value = &command.as.set_value;
    const int index = read_holder_and_name(lua, value, "increment");
    value->type = SW_VALUE_NUMBER;
    value->number = luaL_optnumber(lua, index, 1.0);
    value->increment = true;
    read_audience(lua, index + 1, value, "increment: audience");
    sw_error error;
    sw_lua_try(lua, sw_locate(sw_value_check(value, &error), &error, "increment"), &error);
    sw_lua_give(lua, &command);
    return 0;
}

static int get(lua_State *lua)
{
    sw_value wanted, found;
    read_holder_and_name(lua, &wanted, "get");
    if (look_up(lua, &wanted, wanted.name, &found)) {
        push_value(lua, &found);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static void add_if_set(lua_State *lua, const sw_value *holder, const char *name)
{
    sw_value found;
    if (name[0] && look_up(lua, holder, name, &found)) {
        push_value(lua, &found);
        lua_setfield(lua, -2, name);
    }
}

static int get_all(lua_State *lua)
{
    const sw_rules *rules = sw_rules_of(lua);
    sw_value holder, each;
    read_holder(lua, &holder, "values");
    lua_newtable(lua);
    for (size_t cursor = 0;
         sw_sim_next_value(rules->sim, holder.holder, holder.id, &cursor, &each);) {
        add_if_set(lua, &holder, each.name);
    }
    sw_sandbox_charge(lua, rules->pending.count);
    SW_LIST_EACH (const sw_pending_entry, entry, rules->pending) {
        const sw_value *given = &entry->command.as.set_value;
        if (entry->command.kind == SW_COMMAND_SET_VALUE && given->holder == holder.holder &&
            given->id == holder.id) {
            add_if_set(lua, &holder, given->name);
        }
    }
    return 1;
}

static int clear(lua_State *lua)
{
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    read_holder(lua, &command.as.set_value, "clear");
    sw_lua_give(lua, &command);
    return 0;
}

static void note_holder(lua_State *lua, const sw_value *wanted, uint64_t id)
{
    sw_value found;
    sw_rules *rules = sw_rules_of(lua);
    if (look_up(lua, &(sw_value){.holder = wanted->holder, .id = id}, wanted->name, &found) &&
        !SW_LIST_PUSH(rules->holders, id)) {
        luaL_error(lua, "out of memory");
    }
}

/* The IDs of those that have a value of some name, in order. */
static int list_holders(lua_State *lua)
{
    sw_rules *rules = sw_rules_of(lua);
    sw_value wanted = {.holder = (sw_holder_kind)lua_tointeger(lua, lua_upvalueindex(1))};
    sw_lua_read_name(lua, 1, wanted.name,
                     wanted.holder == SW_HOLDER_BODY ? "bodies_with" : "players_with");
    luaL_argcheck(lua, wanted.name[0], 1, "a value needs a name");
    const sw_values *values = sw_sim_values(rules->sim);
    sw_sandbox_charge(lua, 16 + values->holders.count + rules->pending.count);
    rules->holders.count = 0;
    for (size_t i = 0; i < values->holders.count; i++) {
        const sw_holder_key key = values->holders.at[i]->key;
        if (sw_holder_key_kind(key) == wanted.holder) {
            note_holder(lua, &wanted, sw_holder_key_id(key));
        }
    }
    SW_LIST_EACH (const sw_pending_entry, entry, rules->pending) {
        const sw_value *given = &entry->command.as.set_value;
        if (entry->command.kind == SW_COMMAND_SET_VALUE && given->holder == wanted.holder) {
            note_holder(lua, &wanted, given->id);
        }
    }
    uint64_t *ids = rules->holders.at;
    if (rules->holders.count > 1) {
        qsort(ids, rules->holders.count, sizeof *ids, sw_compare_keys);
    }
    lua_newtable(lua);
    for (size_t i = 0, listed = 0; i < rules->holders.count; i++) {
        if (i == 0 || ids[i] != ids[i - 1]) {
            lua_pushinteger(lua, (lua_Integer)ids[i]);
            lua_rawseti(lua, -2, (lua_Integer)++listed);
        }
    }
    return 1;
}

void sw_lua_open_values(lua_State *lua)
{
    static const luaL_Reg functions[][7] = {[SW_HOLDER_BODY] = {{"set", set},
                                                                {"increment", increment},
                                                                {"get", get},
                                                                {"values", get_all},
                                                                {"clear", clear},
                                                                {"bodies_with", list_holders}},
                                            [SW_HOLDER_PLAYER] = {{"set_player", set},
                                                                  {"increment_player", increment},
                                                                  {"get_player", get},
                                                                  {"player_values", get_all},
                                                                  {"clear_player", clear},
                                                                  {"players_with", list_holders}},
                                            [SW_HOLDER_WORLD] = {{"set_world", set},
                                                                 {"increment_world", increment},
                                                                 {"get_world", get},
                                                                 {"world_values", get_all},
                                                                 {"clear_world", clear}}};
    for (size_t holder = 0; holder < SW_COUNT(functions); holder++) {
        lua_pushinteger(lua, (lua_Integer)holder);
        luaL_setfuncs(lua, functions[holder], 1);
    }
}

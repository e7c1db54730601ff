/* What a script has of Lua's standard library. */
#include <inttypes.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

#include "rules/sandbox/sandbox.h"

static int call_original(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/* For a function whose work is in its results. */
static int charge_results(lua_State *lua)
{
    const int results = call_original(lua);
    luaL_checkstack(lua, 2, NULL);
    sw_sandbox_charge(lua, (uint64_t)results);
    return results;
}

/* For one that reads all of its strings. */
static int charge_arguments(lua_State *lua)
{
    uint64_t steps = 0;
    for (int i = lua_gettop(lua); i > 0; i--) {
        steps += 4 + (lua_type(lua, i) == LUA_TSTRING ? lua_rawlen(lua, i) / 4 : 0);
    }
    sw_sandbox_charge(lua, steps);
    return charge_results(lua);
}

static int repeat(lua_State *lua)
{
    size_t size, separator;
    luaL_checklstring(lua, 1, &size);
    const lua_Integer count = luaL_checkinteger(lua, 2);
    luaL_optlstring(lua, 3, "", &separator);
    const double steps = (double)count * (double)(size + separator + 4) / SW_BYTES_A_STEP;
    sw_sandbox_charge(lua, count <= 0 ? 0 : steps < INT32_MAX ? (uint64_t)steps : INT32_MAX);
    return call_original(lua);
}

static bool is_object(lua_State *lua, int index)
{
    return lua_type(lua, index) > LUA_TSTRING;
}

const char *sw_sandbox_to_text(lua_State *lua, int index, size_t *size)
{
    if (is_object(lua, index)) {
        if (luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
            char text[48];
            snprintf(text, sizeof text, "%s: 0x%08" PRIx64, luaL_typename(lua, index),
                     sw_sandbox_serial(lua, index));
            lua_pushstring(lua, text);
            return lua_tolstring(lua, -1, size);
        }
        lua_pop(lua, 1);
    }
    return luaL_tolstring(lua, index, size);
}

static int to_string(lua_State *lua)
{
    luaL_checkany(lua, 1);
    sw_sandbox_charge(lua, 16);
    sw_sandbox_to_text(lua, 1, NULL);
    return 1;
}

static int format(lua_State *lua)
{
    size_t size;
    const char *at = luaL_checklstring(lua, 1, &size), *end = at + size;
    while (at < end && (at = memchr(at, '%', (size_t)(end - at)))) {
        at += 1 + strspn(at + 1, "-+ #.0123456789");
        luaL_argcheck(lua, *at != 'p', 1, "rules have no '%p', as addresses differ between runs");
        at += at < end;
    }
    for (int i = lua_gettop(lua); i > 1; i--) {
        sw_sandbox_charge(lua, 16);
        if (is_object(lua, i)) {
            sw_sandbox_to_text(lua, i, NULL);
            lua_replace(lua, i);
        }
    }
    return charge_arguments(lua);
}

/* A finalizer runs with no hook, and both depend on when garbage is collected. */
static int set_metatable(lua_State *lua)
{
    static const char *const refused[] = {"__gc", "__mode"};
    for (size_t i = 0; lua_istable(lua, 2) && i < SW_COUNT(refused); i++) {
        lua_pushstring(lua, refused[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL) {
            return luaL_error(lua, "rules cannot use %s, which would differ between runs",
                              refused[i]);
        }
        lua_pop(lua, 1);
    }
    return call_original(lua);
}

/* Raising an error takes as long as many instructions. */
static int call_protected(lua_State *lua)
{
    sw_sandbox_charge(lua, 64);
    return call_original(lua);
}

/* For an error from the hook, Lua would call the script's handler with the hook off. */
static int handle_unless_stopped(lua_State *lua)
{
    if (!sw_sandbox_of(lua)->stopped) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_insert(lua, 1);
        lua_call(lua, lua_gettop(lua) - 1, 1);
    }
    return 1;
}

static int call_with_handler(lua_State *lua)
{
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_unless_stopped, 1);
    lua_replace(lua, 2);
    return call_protected(lua);
}

static int seed_random(lua_State *lua)
{
    luaL_checknumber(lua, 1); /* with none, Lua would take the time */
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

void sw_sandbox_set_functions(lua_State *lua, const char *library, const luaL_Reg *functions)
{
    lua_getglobal(lua, library);
    for (; functions->name; functions++) {
        lua_getfield(lua, -1, functions->name);
        if (functions->func) {
            lua_pushcclosure(lua, functions->func, 1);
        } else {
            lua_pop(lua, 1);
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, functions->name);
    }
    lua_pop(lua, 1);
}

/* A function that is NULL is removed. */
static const luaL_Reg base_functions[] = {{"collectgarbage", NULL},
                                          {"dofile", NULL},
                                          {"load", NULL},
                                          {"loadfile", NULL},
                                          {"print", NULL},
                                          {"pcall", call_protected},
                                          {"warn", NULL},
                                          {"setmetatable", set_metatable},
                                          {"tonumber", charge_arguments},
                                          {"tostring", to_string},
                                          {"xpcall", call_with_handler},
                                          {0}};

static const luaL_Reg string_functions[] = {{"dump", NULL},
                                            {"byte", charge_results},
                                            {"format", format},
                                            {"lower", charge_arguments},
                                            {"pack", charge_arguments},
                                            {"packsize", charge_arguments},
                                            {"rep", repeat},
                                            {"reverse", charge_arguments},
                                            {"unpack", charge_results},
                                            {"upper", charge_arguments},
                                            {0}};

static const luaL_Reg utf8_functions[] = {
    {"codepoint", charge_results}, {"len", charge_arguments}, {"offset", charge_arguments}, {0}};

static const luaL_Reg math_functions[] = {{"randomseed", seed_random}, {0}};

int sw_sandbox_open_library(lua_State *lua)
{
    static const luaL_Reg libraries[] = {{"_G", luaopen_base},     {"coroutine", luaopen_coroutine},
                                         {"math", luaopen_math},   {"string", luaopen_string},
                                         {"table", luaopen_table}, {"utf8", luaopen_utf8}};
    for (size_t i = 0; i < SW_COUNT(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    sw_sandbox_set_functions(lua, "_G", base_functions);
    sw_sandbox_set_functions(lua, "_G", sw_ordered_functions);
    sw_sandbox_set_functions(lua, "math", math_functions);
    sw_sandbox_set_functions(lua, "string", string_functions);
    sw_sandbox_set_functions(lua, "string", sw_pattern_functions);
    sw_sandbox_set_functions(lua, "table", sw_table_functions);
    sw_sandbox_set_functions(lua, "utf8", utf8_functions);
    sw_sandbox_guard_coroutines(lua);
    return 0;
}

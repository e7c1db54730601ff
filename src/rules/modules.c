#include "rules/modules.h"

#include <stdio.h>
#include <string.h>

/* Upvalues of `require`: tables by a module's name. */
enum { RESULTS = 1, BEGUN };

void sw_lua_compile(lua_State *lua, const char *file, const char *text, size_t size)
{
    /* As Lua's own loader does, it passes over a byte order mark and a first line like "#!". */
    const char *start = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    start += start[0] == '#' ? strcspn(start, "\n") : 0;
    if (start[0] == LUA_SIGNATURE[0]) {
        lua_pushfstring(lua, "%s:1: it is bytecode; rules are run only from their text", file);
        lua_error(lua);
    }
    const char *name = lua_pushfstring(lua, "=%s", file);
    if (luaL_loadbufferx(lua, start, size - (size_t)(start - text), name, "t")) {
        lua_error(lua);
    }
    lua_remove(lua, -2);
}

/* "ships.guns" is in ships/guns.lua. */
static void name_file(lua_State *lua, const char *name, size_t size, char file[SW_MODULE_FILE_SIZE])
{
    const size_t longest = SW_MODULE_FILE_SIZE - sizeof ".lua";
    if (size > strlen(".lua") && strcmp(name + size - strlen(".lua"), ".lua") == 0) {
        luaL_error(lua, "require: leave \".lua\" out of a module's name");
    }
    snprintf(file, SW_MODULE_FILE_SIZE, "%.*s.lua", (int)longest, name);
    for (size_t i = 0; i < size && i < longest; i++) {
        file[i] = name[i] == '.' ? (char)'/' : name[i];
    }
    if (size > longest || strlen(name) != size || strchr(name, '/') ||
        !sw_script_is_module_file(file)) {
        luaL_error(lua,
                   "require: a module's name is up to %d letters, digits, \"_\" and \"-\", with "
                   "a dot after each folder",
                   (int)longest);
    }
}

static const sw_script_module *find_module(lua_State *lua, const char *name, const char *file)
{
    const sw_program *program = sw_program_of(lua);
    if (!program->loading) {
        luaL_error(lua, "require: \"%s\" is new, so require it as the script loads", name);
    }
    sw_sandbox_charge(lua, 10000);
    if (program->reads_files && !sw_script_find_module(program->loading, file)) {
        sw_error error;
        const sw_status status = sw_script_read_module(program->loading, file, &error);
        sw_lua_try(lua, sw_locate(status, &error, "require"), &error);
    }
    const sw_script_module *module = sw_script_find_module(program->loading, file);
    if (!module) {
        luaL_error(lua, "require: the session's rules have no %s", file);
    }
    return module;
}

static int require(lua_State *lua)
{
    size_t size;
    const char *name = luaL_checklstring(lua, 1, &size);
    char file[SW_MODULE_FILE_SIZE];
    name_file(lua, name, size, file);
    if (lua_getfield(lua, lua_upvalueindex(RESULTS), name) != LUA_TNIL) {
        return 1;
    }
    if (lua_getfield(lua, lua_upvalueindex(BEGUN), name) != LUA_TNIL) {
        return luaL_error(lua, "require: %s requires itself by way of this line, or has failed",
                          file);
    }
    const sw_script_module *module = find_module(lua, name, file);
    lua_pushboolean(lua, true);
    lua_setfield(lua, lua_upvalueindex(BEGUN), name);
    sw_lua_compile(lua, file, module->text, module->size);
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
    if (lua_isnil(lua, -1)) {
        lua_pushboolean(lua, true);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, lua_upvalueindex(RESULTS), name);
    return 1;
}

void sw_lua_open_modules(lua_State *lua)
{
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushcclosure(lua, require, 2);
    lua_setglobal(lua, "require");
}

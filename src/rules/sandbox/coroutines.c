/* Coroutines share their caller's steps. One that the hook has ended is never closed, as its
 * __close functions would run with no hook. */
#include "rules/sandbox/sandbox.h"

/* More than a coroutine can run between two calls of its hook. */
#define RESUME_STEPS 128

/* Calls Lua's own function on the coroutine in the first argument. */
static int call_within(lua_State *lua, int upvalue)
{
    sw_sandbox *sandbox = sw_sandbox_of(lua);
    luaL_checktype(lua, 1, LUA_TTHREAD);
    sw_sandbox_charge(lua, RESUME_STEPS + (uint64_t)lua_gettop(lua));
    lua_State *coroutine = lua_tothread(lua, 1);
    if (sw_sandbox_has_ended(coroutine)) {
        lua_pushboolean(lua, false);
        lua_pushliteral(lua, "the coroutine was stopped");
        return 2;
    }
    lua_pushvalue(lua, lua_upvalueindex(upvalue));
    lua_insert(lua, 1);
    sandbox->running = coroutine;
    const int status = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
    sandbox->running = lua;
    luaL_checkstack(lua, 2, NULL);
    sw_sandbox_charge(lua, (uint64_t)lua_gettop(lua));
    return status == LUA_OK ? lua_gettop(lua) : lua_error(lua);
}

static int resume_or_close(lua_State *lua)
{
    return call_within(lua, 1);
}

/* The upvalues of a wrapped coroutine. Those of `wrap` are the first two. */
enum { RESUME = 1, CLOSE, COROUTINE };

static int resume_wrapped(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(COROUTINE));
    lua_insert(lua, 1);
    const int results = call_within(lua, RESUME);
    if (lua_toboolean(lua, -results)) {
        return results - 1;
    }
    if (lua_status(lua_tothread(lua, lua_upvalueindex(COROUTINE))) > LUA_YIELD) {
        lua_pushvalue(lua, lua_upvalueindex(CLOSE));
        lua_pushvalue(lua, lua_upvalueindex(COROUTINE));
        lua_call(lua, 1, 0);
    }
    return lua_error(lua);
}

static int wrap(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_pushvalue(lua, lua_upvalueindex(RESUME));
    lua_pushvalue(lua, lua_upvalueindex(CLOSE));
    lua_State *coroutine = lua_newthread(lua);
    lua_pushvalue(lua, 1);
    lua_xmove(lua, coroutine, 1);
    lua_pushcclosure(lua, resume_wrapped, COROUTINE);
    return 1;
}

void sw_sandbox_guard_coroutines(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"resume", resume_or_close}, {"close", resume_or_close}, {0}};
    lua_getglobal(lua, "coroutine");
    lua_getfield(lua, -1, "resume");
    sw_sandbox_set_functions(lua, "coroutine", functions);
    lua_getfield(lua, -2, "close");
    lua_pushcclosure(lua, wrap, CLOSE);
    lua_setfield(lua, -2, "wrap");
    lua_pop(lua, 1);
}

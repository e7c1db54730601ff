/* The clock and its timers. */
#include <math.h>
#include <stdlib.h>

#include "kernel/bounds.h"
#include "rules/program.h"

enum { MOST_TIMERS = 100000 };

static uint32_t tick_rate(lua_State *lua)
{
    return sw_world_tick_rate(sw_sim_world(sw_rules_of(lua)->sim));
}

uint64_t sw_lua_read_delay(lua_State *lua)
{
    const double seconds = luaL_checknumber(lua, 1);
    luaL_argcheck(lua, seconds >= 0.0 && seconds <= SW_MAX_SECONDS, 1,
                  "seconds must be from 0 to 1e9");
    return (uint64_t)fmax(1.0, round(seconds * tick_rate(lua)));
}

static int start_timer(lua_State *lua, bool repeats)
{
    sw_program *program = sw_program_of(lua);
    const uint64_t ticks = sw_lua_read_delay(lua);
    sw_sandbox_charge(lua, 100);
    if (program->live_timers == MOST_TIMERS || !SW_LIST_ROOM(program->timers, 1)) {
        return luaL_error(lua, "the rules have the limit of %d timers", MOST_TIMERS);
    }
    const sw_callback callback = sw_lua_keep_callback(lua, 2);
    program->timers.at[program->timers.count++] =
        (sw_timer){callback, ++program->last_timer, sw_sim_tick(program->rules->sim) + ticks,
                   repeats ? ticks : 0};
    program->live_timers++;
    lua_pushinteger(lua, (lua_Integer)program->last_timer);
    return 1;
}

static int after(lua_State *lua)
{
    return start_timer(lua, false);
}

static int every(lua_State *lua)
{
    return start_timer(lua, true);
}

void sw_timer_cancel(sw_program *program, sw_timer *timer)
{
    lua_State *lua = program->sandbox.running ? program->sandbox.running : program->sandbox.lua;
    program->live_timers -= timer->callback.reference != LUA_NOREF;
    luaL_unref(lua, LUA_REGISTRYINDEX, timer->callback.reference);
    timer->callback.reference = LUA_NOREF;
}

static int compare_timers(const void *id, const void *timer)
{
    return sw_compare_keys(id, &((const sw_timer *)timer)->id);
}

static int cancel(lua_State *lua)
{
    sw_program *program = sw_program_of(lua);
    const uint64_t id = (uint64_t)luaL_optinteger(lua, 1, 0);
    sw_timer *timer = program->timers.count == 0
                          ? NULL
                          : bsearch(&id, program->timers.at, program->timers.count, sizeof *timer,
                                    compare_timers);
    lua_pushboolean(lua, timer && timer->callback.reference != LUA_NOREF);
    if (timer) {
        sw_timer_cancel(program, timer);
    }
    return 1;
}

void sw_timers_compact(sw_program *program)
{
    if (program->live_timers == program->timers.count) {
        return;
    }
    size_t kept = 0;
    SW_LIST_EACH (const sw_timer, timer, program->timers) {
        if (timer->callback.reference != LUA_NOREF) {
            program->timers.at[kept++] = *timer;
        }
    }
    program->timers.count = kept;
}

static int tick(lua_State *lua)
{
    lua_pushinteger(lua, (lua_Integer)sw_sim_tick(sw_rules_of(lua)->sim));
    return 1;
}

void sw_lua_open_timers(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"after", after}, {"every", every}, {"cancel", cancel}, {"tick", tick}, {0}};
    luaL_setfuncs(lua, functions, 0);
    lua_pushinteger(lua, tick_rate(lua));
    lua_setfield(lua, -2, "tick_rate");
}

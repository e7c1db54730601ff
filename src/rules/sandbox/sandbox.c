#include "rules/sandbox/sandbox.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "sim/support/clock.h"

enum { HOOK_PERIOD = 128, DEEPEST_SEARCH = 32, SMALL_HEAP = 2 << 20 };

/* A few instructions take long, such as those that compare two huge strings. The processor's time
 * is a last resort against a loop of them, far beyond what the steps would otherwise take. */
#define UNWATCHED_NS 10000000
#define LEAST_CPU_NS (SW_SECOND_NS / 4)
#define CPU_NS_A_STEP 200

static const char out_of_steps[] = "it ran past its budget";

static sw_script_place place_in(const lua_Debug *frame, int line)
{
    sw_script_place place = {.line = line};
    memcpy(place.file, frame->short_src, strlen(frame->short_src));
    return place;
}

sw_script_place sw_sandbox_place(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; level < DEEPEST_SEARCH && lua_getstack(lua, level, &frame); level++) {
        if (lua_getinfo(lua, "Sl", &frame) && frame.currentline > 0) {
            return place_in(&frame, frame.currentline);
        }
    }
    return (sw_script_place){0};
}

sw_script_place sw_sandbox_place_of(lua_State *lua, int index)
{
    lua_Debug about;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &about);
    return about.linedefined > 0 ? place_in(&about, about.linedefined) : sw_sandbox_place(lua);
}

static uint64_t cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * SW_SECOND_NS + (uint64_t)now.tv_nsec;
}

static bool takes_too_long(sw_sandbox *sandbox)
{
    const uint64_t now = sw_now_ns();
    sandbox->began_ns = sandbox->began_ns ? sandbox->began_ns : now;
    if (now - sandbox->began_ns < UNWATCHED_NS) {
        return false;
    }
    sandbox->began_ns = now;
    const uint64_t cpu = cpu_ns();
    sandbox->began_cpu_ns = sandbox->began_cpu_ns ? sandbox->began_cpu_ns : cpu;
    return cpu - sandbox->began_cpu_ns > LEAST_CPU_NS + CPU_NS_A_STEP * (uint64_t)sandbox->budget;
}

/* Each cycle of the collector marks all that is alive, so a small heap may grow further first. */
static void pace_collector(sw_sandbox *sandbox)
{
    const int pause = sandbox->memory.used < SMALL_HEAP ? 1000 : 200; /* per cent */
    if (pause != sandbox->pause) {
        sandbox->pause = pause;
        lua_gc(sandbox->lua, LUA_GCINC, pause, 0, 0);
    }
}

static void check_memory(sw_sandbox *sandbox, lua_State *lua)
{
    if (sw_sandbox_should_collect(&sandbox->memory)) {
        lua_gc(lua, LUA_GCCOLLECT);
        sandbox->hoarding = sandbox->memory.used > SW_SANDBOX_MEMORY;
    }
}

/* From now on every instruction fails, so no pcall helps. */
static void raise_stop(sw_sandbox *sandbox, lua_State *lua)
{
    sandbox->place = sandbox->place.line ? sandbox->place : sw_sandbox_place(lua);
    sw_sandbox_interrupt(sandbox);
    lua_pushboolean(lua, false);
    lua_error(lua);
}

bool sw_sandbox_has_ended(lua_State *coroutine)
{
    return *(const bool *)lua_getextraspace(coroutine);
}

static void hook(lua_State *lua, lua_Debug *frame)
{
    (void)frame;
    sw_sandbox *sandbox = sw_sandbox_of(lua);
    if (!sandbox->stopped) {
        const int period = lua_gethookcount(lua);
        if (period != HOOK_PERIOD) {
            lua_sethook(lua, hook, LUA_MASKCOUNT, HOOK_PERIOD);
        }
        sandbox->steps_left -= period;
        check_memory(sandbox, lua);
        sandbox->stopped = sandbox->steps_left < 0   ? out_of_steps
                           : sandbox->hoarding       ? "it holds over 64 MB of memory"
                           : takes_too_long(sandbox) ? "it took too long"
                                                     : NULL;
    }
    if (sandbox->stopped) {
        *(bool *)lua_getextraspace(lua) = lua != sandbox->lua;
        raise_stop(sandbox, lua);
    }
}

void sw_sandbox_interrupt(sw_sandbox *sandbox)
{
    if (sandbox->running && lua_gethookcount(sandbox->running) != 1) {
        lua_sethook(sandbox->running, hook, LUA_MASKCOUNT, 1);
    }
}

void sw_sandbox_charge(lua_State *lua, uint64_t steps)
{
    sw_sandbox *sandbox = sw_sandbox_of(lua);
    sandbox->steps_left -= (int64_t)(steps < INT32_MAX ? steps : INT32_MAX);
    if (!sandbox->stopped && sandbox->steps_left < 0) {
        sandbox->stopped = out_of_steps;
    }
    if (sandbox->stopped) {
        raise_stop(sandbox, lua);
    }
}

/* The message handler, which still sees the stack. */
static int note_line(lua_State *lua)
{
    sw_sandbox *sandbox = sw_sandbox_of(lua);
    if (!sandbox->stopped) {
        sandbox->place = sw_sandbox_place(lua);
    }
    return 1;
}

/* Whether the text starts with the script's file or a module's, and a colon. */
static bool names_a_file(const sw_sandbox *sandbox, const char *text)
{
    const size_t own = strlen(sandbox->start.file), word = strcspn(text, ": ");
    return (strncmp(text, sandbox->start.file, own) == 0 && text[own] == ':') ||
           (word > strlen(".lua") && strncmp(text + word - strlen(".lua"), ".lua:", 5) == 0);
}

static sw_status explain(sw_sandbox *sandbox, sw_error *error)
{
    lua_State *lua = sandbox->lua;
    const char *name = sandbox->place.file;
    if (sandbox->stopped == out_of_steps) {
        return sw_fail(error, SW_LIMIT, "%s:%d: stopped: %s of %" PRId64 " steps", name,
                       sandbox->place.line, out_of_steps, sandbox->budget);
    }
    if (sandbox->stopped) {
        return sw_fail(error, SW_LIMIT, "%s:%d: stopped: %s", name, sandbox->place.line,
                       sandbox->stopped);
    }
    if (lua_type(lua, -1) != LUA_TSTRING) {
        return sw_fail(error, SW_INVALID, "%s:%d: an error that is a %s, and not text", name,
                       sandbox->place.line, luaL_typename(lua, -1));
    }
    const char *text = lua_tostring(lua, -1);
    return names_a_file(sandbox, text)
               ? sw_fail(error, SW_INVALID, "%.900s", text)
               : sw_fail(error, SW_INVALID, "%s:%d: %.900s", name, sandbox->place.line, text);
}

sw_status sw_sandbox_call(sw_sandbox *sandbox, lua_CFunction function, void *user, int64_t steps,
                          const sw_script_place *place, sw_error *error)
{
    lua_State *lua = sandbox->running = sandbox->lua;
    sandbox->budget = sandbox->steps_left = steps;
    sandbox->stopped = NULL;
    sandbox->hoarding = false;
    sandbox->place.line = 0;
    sandbox->began_ns = sandbox->began_cpu_ns = 0;
    lua_sethook(lua, hook, LUA_MASKCOUNT, HOOK_PERIOD);
    lua_pushcfunction(lua, note_line);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, user);
    sw_status status = SW_OK;
    if (lua_pcall(lua, 1, 0, 1) != LUA_OK || sandbox->stopped) {
        sandbox->place = sandbox->place.line ? sandbox->place : *place;
        status = explain(sandbox, error);
    }
    sandbox->running = NULL;
    lua_settop(lua, 0);
    sw_sandbox_forget_traversals(sandbox);
    pace_collector(sandbox);
    if (sandbox->stopped && sandbox->memory.used > SW_SANDBOX_MEMORY) {
        lua_gc(lua, LUA_GCCOLLECT);
        sandbox->hoarding = sandbox->memory.used > SW_SANDBOX_MEMORY;
    } else {
        sandbox->hoarding = false;
        check_memory(sandbox, lua);
    }
    return status;
}

sw_status sw_sandbox_open(sw_sandbox *sandbox, const char *name, sw_error *error)
{
    snprintf(sandbox->start.file, sizeof sandbox->start.file - 1, "%s", name);
    sandbox->start.line = 1;
    sandbox->lua = lua_newstate(sw_sandbox_allocate, sandbox);
    if (!sandbox->lua) {
        return sw_fail_memory(error);
    }
    *(bool *)lua_getextraspace(sandbox->lua) = false;
    return sw_sandbox_call(sandbox, sw_sandbox_open_library, NULL, INT32_MAX, &sandbox->start,
                           error);
}

void sw_sandbox_close(sw_sandbox *sandbox)
{
    if (sandbox->lua) {
        lua_close(sandbox->lua);
    }
    sw_sandbox_free_pools(&sandbox->memory);
}

#include <stdlib.h>
#include <string.h>

#include "kernel/text.h"
#include "rules/calls.h"
#include "rules/modules.h"

/* Steps. */
#define CALL_BUDGET 5000000
#define START_BUDGET 100000000

enum { MOST_HALVINGS = 7, PROBATION_SECONDS = 10, LONGEST_PRINT = 1000 };

void sw_lua_try(lua_State *lua, sw_status status, const sw_error *error)
{
    if (status != SW_OK) {
        sw_sandbox_charge(lua, 200);
        luaL_error(lua, "%s", error->message);
    }
}

sw_callback sw_lua_keep_callback(lua_State *lua, int index)
{
    luaL_checktype(lua, index, LUA_TFUNCTION);
    const sw_script_place place = sw_sandbox_place_of(lua, index);
    lua_pushvalue(lua, index);
    return (sw_callback){luaL_ref(lua, LUA_REGISTRYINDEX), place};
}

static int print(lua_State *lua)
{
    char text[LONGEST_PRINT + 1] = "";
    size_t used = 0;
    sw_sandbox_charge(lua, 100 + 16 * (uint64_t)lua_gettop(lua));
    for (int i = 1; i <= lua_gettop(lua); i++) {
        size_t size;
        const char *word = sw_sandbox_to_text(lua, i, &size);
        if (i > 1 && used < LONGEST_PRINT) {
            text[used++] = ' ';
        }
        for (size_t j = 0; j < size && used < LONGEST_PRINT; j++) {
            text[used++] = word[j] != '\0' ? word[j] : (char)'?';
        }
        lua_pop(lua, 1);
    }
    sw_program *program = sw_program_of(lua);
    if (sw_rules_log_may_print(&program->rules->log)) {
        const sw_script_place place = sw_sandbox_place(lua);
        sw_rules_log_write(&program->rules->log, false, "rules_print", "%s:%d: %s", place.file,
                           place.line, text);
    }
    return 0;
}

/* The __index of `seaway`. */
static int refuse_unknown(lua_State *lua)
{
    sw_suggestion near = {.word = luaL_checkstring(lua, 2)};
    luaL_checktype(lua, 1, LUA_TTABLE);
    sw_sandbox_charge(lua, 10000);
    const int iterator = lua_gettop(lua) + 1;
    sw_sandbox_pairs(lua, 1);
    for (;; lua_pop(lua, 1)) {
        lua_pushvalue(lua, iterator);
        lua_call(lua, 0, 1);
        if (lua_isnil(lua, -1)) {
            break;
        }
        sw_sandbox_charge(lua, 100);
        if (lua_type(lua, -1) == LUA_TSTRING) {
            sw_suggestion_offer(&near, lua_tostring(lua, -1));
        }
    }
    sw_error error;
    sw_lua_try(lua, sw_fail_near(&near, &error, SW_NOT_FOUND, "seaway has no \"%.64s\"", near.word),
               &error);
    return 0;
}

static void open_seaway(lua_State *lua)
{
    lua_newtable(lua);
    sw_lua_open_commands(lua);
    sw_lua_open_queries(lua);
    sw_lua_open_bodies(lua);
    sw_lua_open_deadlines(lua);
    sw_lua_open_events(lua);
    sw_lua_open_match(lua);
    sw_lua_open_players(lua);
    sw_lua_open_timers(lua);
    sw_lua_open_values(lua);
    lua_newtable(lua);
    lua_pushcfunction(lua, refuse_unknown);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "seaway");
    lua_register(lua, "print", print);
    sw_lua_open_modules(lua);

    /* By the tick, so that a resume does not throw the same dice again. */
    lua_getglobal(lua, "math");
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, (lua_Integer)sw_sim_tick(sw_rules_of(lua)->sim));
    lua_call(lua, 1, 0);
}

static int run_script(lua_State *lua)
{
    const sw_script *script = lua_touserdata(lua, 1);
    open_seaway(lua);
    sw_lua_compile(lua, sw_sandbox_of(lua)->start.file, script->text, script->size);
    lua_call(lua, 0, 0);
    return 0;
}

sw_status sw_program_load(sw_rules *rules, sw_script *script, bool reads_files,
                          sw_program **program, sw_error *error)
{
    sw_program *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->rules = rules;
    made->loading = script;
    made->reads_files = reads_files;
    const size_t given = rules->pending.count;
    const char *slash = strrchr(script->path, '/');
    sw_status status = sw_sandbox_open(&made->sandbox, slash ? slash + 1 : script->path, error);
    if (status == SW_OK) {
        status = sw_sandbox_call(&made->sandbox, run_script, script, START_BUDGET,
                                 &made->sandbox.start, error);
    }
    if (status != SW_OK) {
        sw_pending_cancel(&rules->pending, rules->sim, given);
        sw_program_destroy(made);
        return status;
    }
    made->loading = NULL;
    *program = made;
    return SW_OK;
}

void sw_program_destroy(sw_program *program)
{
    if (!program) {
        return;
    }
    sw_sandbox_close(&program->sandbox);
    for (int kind = 0; kind < SW_ON_END; kind++) {
        free(program->handlers[kind].at);
    }
    free(program->timers.at);
    free(program->deadlines.handlers.at);
    free(program->deadlines.holders.at);
    free(program->runaways.at);
    free(program);
}

typedef struct call {
    int kind; /* SW_ON_END for a timer or a deadline */
    sw_callback callback;
    sw_timer *spent; /* a timer that runs for the last time */
    const sw_event *event;
    const sw_value *deadline;
} call;

static int run_callback(lua_State *lua)
{
    const call *made = lua_touserdata(lua, 1);
    int arguments = 0;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, made->callback.reference);
    if (made->spent) {
        sw_timer_cancel(sw_program_of(lua), made->spent);
    } else if (made->event) {
        arguments = sw_lua_push_event(lua, made->event);
    } else if (made->deadline) {
        arguments = sw_lua_push_holder(lua, made->deadline);
    } else if (made->kind == SW_ON_TICK) {
        lua_pushinteger(lua, (lua_Integer)sw_sim_tick(sw_rules_of(lua)->sim));
        arguments = 1;
    }
    lua_call(lua, arguments, 0);
    return 0;
}

static sw_runaway *find_runaway(const sw_program *program, const sw_script_place *place)
{
    SW_LIST_EACH (sw_runaway, runaway, program->runaways) {
        if (sw_script_places_equal(&runaway->place, place)) {
            return runaway;
        }
    }
    return NULL;
}

/* So that a function which loops for each of a tick's events cannot stall the server, each stop
 * after the first two halves its budget. They are forgiven after a while with none. */
static uint32_t stops_of(const sw_program *program, const sw_script_place *place)
{
    const sw_runaway *runaway = find_runaway(program, place);
    const sw_sim *sim = program->rules->sim;
    return runaway && sw_sim_tick(sim) - runaway->tick <
                          PROBATION_SECONDS * sw_world_tick_rate(sw_sim_world(sim))
               ? runaway->stops
               : 0;
}

static void note_runaway(sw_program *program, const sw_script_place *place, uint32_t stops)
{
    const sw_runaway now = {*place, stops + (stops < MOST_HALVINGS + 2),
                            sw_sim_tick(program->rules->sim)};
    sw_runaway *runaway = find_runaway(program, place);
    if (runaway) {
        *runaway = now;
    } else if (!SW_LIST_PUSH(program->runaways, now)) {
        program->hoards = true;
    }
}

/* What a runaway did is not what its author meant, and may be thousands of commands. */
static void take_back(sw_program *program, size_t commands, size_t timers)
{
    sw_pending_cancel(&program->rules->pending, program->rules->sim, commands);
    while (program->timers.count > timers) {
        sw_timer_cancel(program, &program->timers.at[--program->timers.count]);
    }
}

static void make_call(sw_program *program, call made)
{
    sw_rules *rules = program->rules;
    sw_sandbox *sandbox = &program->sandbox;
    if (program->hoards) {
        return;
    }
    const size_t commands = rules->pending.count, timers = program->timers.count;
    const sw_script_place *place = &made.callback.place;
    const uint32_t stops = stops_of(program, place);
    const int64_t budget =
        made.kind == SW_ON_START ? START_BUDGET : CALL_BUDGET >> (stops > 2 ? stops - 2 : 0);
    sw_error error;
    rules->stats.calls++;
    if (sw_sandbox_call(sandbox, run_callback, &made, budget, place, &error) != SW_OK) {
        rules->stats.errors++;
        sw_rules_log_fault(&rules->log, sandbox->stopped ? "rules_stopped" : "rules_error",
                           &sandbox->place, error.message);
    }
    if (sandbox->stopped) {
        rules->stats.stopped++;
        take_back(program, commands, timers);
        note_runaway(program, place, stops);
    }
    if (sandbox->hoarding) {
        program->hoards = true;
        place = sandbox->place.line ? &sandbox->place : place;
        sw_rules_log_write(&rules->log, true, "rules_restarted",
                           "%s:%d: the script holds over %u MB of memory, so it is started afresh",
                           place->file, place->line, SW_SANDBOX_MEMORY >> 20);
    }
}

void sw_program_raise(sw_program *program, int kind, const sw_event *event)
{
    const size_t count = program->handlers[kind].count; /* a handler may add others */
    for (size_t i = 0; i < count; i++) {
        make_call(program, (call){kind, program->handlers[kind].at[i], NULL, event, NULL});
    }
}

void sw_program_run_timers(sw_program *program)
{
    const uint64_t tick = sw_sim_tick(program->rules->sim);
    for (size_t i = 0; i < program->timers.count; i++) {
        sw_timer *timer = &program->timers.at[i];
        if (timer->due <= tick && timer->callback.reference != LUA_NOREF) {
            timer->due += timer->period;
            make_call(program,
                      (call){SW_ON_END, timer->callback, timer->period ? NULL : timer, NULL, NULL});
        }
    }
    sw_timers_compact(program);
}

void sw_program_call_deadline(sw_program *program, sw_callback callback, const sw_value *deadline)
{
    make_call(program, (call){SW_ON_END, callback, .deadline = deadline});
}

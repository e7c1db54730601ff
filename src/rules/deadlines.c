/* A deadline is a value that holds a tick. So it is recorded, resumed, handed over and removed with
 * its holder as any value is, which a timer's function could not be. */
#include <string.h>

#include "content/names.h"
#include "content/values.h"
#include "kernel/tables/commands.h"
#include "rules/calls.h"
#include "rules/fields.h"
#include "sim/access.h"

enum { MOST_HANDLERS = 256 };

static int deadline(lua_State *lua)
{
    const uint64_t tick = sw_sim_tick(sw_rules_of(lua)->sim) + sw_lua_read_delay(lua);
    lua_pushinteger(lua, (lua_Integer)tick);
    return 1;
}

static int on_deadline(lua_State *lua)
{
    sw_deadlines *deadlines = &sw_program_of(lua)->deadlines;
    sw_deadline_handler added = {0};
    sw_lua_read_name(lua, 1, added.name, "on_deadline");
    luaL_argcheck(lua, added.name[0], 1, "a value needs a name");
    sw_sandbox_charge(lua, 100 + deadlines->handlers.count);
    SW_LIST_EACH (const sw_deadline_handler, handler, deadlines->handlers) {
        if (sw_name_compare(handler->name, added.name) == 0) {
            return luaL_error(lua, "on_deadline: \"%s\" has a handler already", added.name);
        }
    }
    if (deadlines->handlers.count == MOST_HANDLERS || !SW_LIST_ROOM(deadlines->handlers, 1)) {
        return luaL_error(lua, "on_deadline: the limit is %d names", MOST_HANDLERS);
    }
    added.callback = sw_lua_keep_callback(lua, 2);
    deadlines->handlers.at[deadlines->handlers.count++] = added;
    deadlines->listed = false;
    return 0;
}

void sw_lua_open_deadlines(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"deadline", deadline}, {"on_deadline", on_deadline}, {0}};
    luaL_setfuncs(lua, functions, 0);
}

int sw_lua_push_holder(lua_State *lua, const sw_value *value)
{
    if (value->holder == SW_HOLDER_WORLD) {
        lua_pushnil(lua);
    } else {
        lua_pushinteger(lua, (lua_Integer)value->id);
    }
    lua_pushstring(lua, sw_holder_names[value->holder]);
    return 2;
}

/* `holder` may be NULL. */
static const sw_stored_value *stored_deadline(const sw_value_holder *holder, const char *name)
{
    const sw_stored_value *value = sw_holder_value(holder, name);
    return value && value->type == SW_VALUE_NUMBER ? value : NULL;
}

static bool has_new_deadline(const sw_deadlines *deadlines, const sw_value_holder *holder)
{
    SW_LIST_EACH (const sw_deadline_handler, handler, deadlines->handlers) {
        const sw_stored_value *value = stored_deadline(holder, handler->name);
        if (value && (!deadlines->listed || value->serial > deadlines->serial)) {
            return true;
        }
    }
    return false;
}

/* Only the holders that have changed need a look, unless a step has gone by without one. */
static void list_holders(sw_deadlines *deadlines, const sw_values *values)
{
    const bool all = !deadlines->listed || deadlines->serial < values->forgotten_serial;
    const size_t before = deadlines->holders.count;
    bool has_room = true;
    for (size_t i = 0; i < (all ? values->holders.count : values->changed.count); i++) {
        const sw_value_holder *holder =
            all ? values->holders.at[i] : sw_values_holder(values, values->changed.at[i]);
        if (holder && has_new_deadline(deadlines, holder)) {
            has_room &= sw_sorter_add(&deadlines->holders, holder->key, 0);
        }
    }
    if (deadlines->holders.count > before) {
        sw_sorter_sort(&deadlines->holders);
        deadlines->earliest = 0.0;
    }
    deadlines->listed = has_room;
    deadlines->serial = values->serial;
}

/* In a cluster, one node answers for each holder. */
static bool is_ours(const sw_rules *rules, const sw_value *value)
{
    const sw_rules_host *host = &rules->host;
    return value->holder == SW_HOLDER_BODY ? sw_sim_held(rules->sim, value->id)
                                           : !host->holds_world || host->holds_world(host->user);
}

/* The rules may have put it off or removed it earlier in this tick. It is removed before the call,
 * so a handler can set it again, and one that is stopped is not called for it twice. */
static void meet(sw_program *program, sw_holder_key key, sw_deadline_handler handler)
{
    sw_rules *rules = program->rules;
    sw_command removal = sw_command_default(SW_COMMAND_SET_VALUE);
    sw_value *value = &removal.as.set_value, latest;
    value->holder = sw_holder_key_kind(key);
    value->id = sw_holder_key_id(key);
    memcpy(value->name, handler.name, sizeof value->name);
    if (!program->hoards && is_ours(rules, value) &&
        sw_pending_value(&rules->pending, rules->sim, value->holder, value->id, value->name,
                         &latest) &&
        latest.type == SW_VALUE_NUMBER && latest.number <= (double)sw_sim_tick(rules->sim) &&
        sw_rules_give(rules, &removal, handler.callback.place, NULL) == SW_OK) {
        sw_program_call_deadline(program, handler.callback, value);
    }
}

/* Gives the earliest that it had, which is infinite for none. */
static double meet_those_of(sw_program *program, sw_holder_key key)
{
    const sw_sim *sim = program->rules->sim;
    const sw_value_holder *holder = sw_values_holder(sw_sim_values(sim), key);
    const sw_deadlines *deadlines = &program->deadlines;
    double earliest = INFINITY;
    for (size_t i = 0; i < deadlines->handlers.count; i++) { /* a handler may add others */
        const sw_stored_value *value = stored_deadline(holder, deadlines->handlers.at[i].name);
        if (value && value->number <= (double)sw_sim_tick(sim)) {
            meet(program, key, deadlines->handlers.at[i]);
        }
        earliest = value ? fmin(earliest, value->number) : earliest;
    }
    return earliest;
}

void sw_program_run_deadlines(sw_program *program)
{
    sw_deadlines *deadlines = &program->deadlines;
    if (deadlines->handlers.count == 0) {
        return;
    }
    list_holders(deadlines, sw_sim_values(program->rules->sim));
    if ((double)sw_sim_tick(program->rules->sim) < deadlines->earliest) {
        return;
    }
    sw_keyed *holders = deadlines->holders.at;
    size_t kept = 0;
    deadlines->earliest = INFINITY;
    for (size_t i = 0; i < deadlines->holders.count; i++) {
        if (kept > 0 && holders[kept - 1].key == holders[i].key) {
            continue;
        }
        const double earliest = meet_those_of(program, holders[i].key);
        deadlines->earliest = fmin(deadlines->earliest, earliest);
        if (isfinite(earliest)) {
            holders[kept++] = holders[i];
        }
    }
    deadlines->holders.count = kept;
}

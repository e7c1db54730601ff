/* A loaded script, and what the functions of `seaway` share. */
#ifndef SW_RULES_PROGRAM_H
#define SW_RULES_PROGRAM_H

#include "content/script.h"
#include "kernel/tables/events.h"
#include "rules/log.h"
#include "rules/pending.h"
#include "rules/sandbox/sandbox.h"
#include "sim/share/share.h"

/* What a handler may be for, after the kinds of event. */
enum { SW_ON_START = SW_EVENT_KIND_END, SW_ON_TICK, SW_ON_END };

/* A function of the script. */
typedef struct sw_callback {
    int reference;         /* in the registry; LUA_NOREF once it is cancelled */
    sw_script_place place; /* where it starts */
} sw_callback;

typedef struct sw_timer {
    sw_callback callback;
    uint64_t id;
    uint64_t due;    /* a tick */
    uint64_t period; /* in ticks; 0 to run once */
} sw_timer;

/* What is called when a value of that name is a tick that has come. */
typedef struct sw_deadline_handler {
    char name[SW_NAME_SIZE];
    sw_callback callback;
} sw_deadline_handler;

typedef struct sw_deadlines {
    SW_LIST_OF(sw_deadline_handler) handlers;
    bool listed;       /* `holders` was made for all of those */
    sw_sorter holders; /* keyed by sw_holder_key: all that have such a value, and perhaps others */
    uint64_t serial;   /* of the values, when it was brought up to date */
    double earliest;   /* no deadline comes before this tick */
} sw_deadlines;

/* A function that was lately stopped. */
typedef struct sw_runaway {
    sw_script_place place;
    uint32_t stops;
    uint64_t tick; /* when it was last stopped */
} sw_runaway;

typedef struct sw_program {
    sw_sandbox sandbox; /* first, for sw_program_of */
    sw_rules *rules;
    sw_script *loading; /* NULL once it has loaded */
    bool reads_files;   /* `require` adds what that lacks from its folder */
    SW_LIST_OF(sw_callback) handlers[SW_ON_END];
    SW_LIST_OF(sw_timer) timers; /* by ID */
    size_t live_timers;
    uint64_t last_timer;
    sw_deadlines deadlines;
    SW_LIST_OF(sw_runaway) runaways;
    int record_metatable; /* see events.c */
    bool started;
    bool hoards; /* it holds too much memory, so it is called no more */
} sw_program;

/* Of a body that the next tick makes. */
typedef struct sw_waiting_grant {
    sw_player_id player;
    sw_body_id body;
    bool steer, see;
    bool of_hiding, hidden; /* it sets `hidden`, and not those two */
    sw_script_place place;
} sw_waiting_grant;

struct sw_rules {
    sw_sim *sim;
    sw_rules_host host;
    sw_program *program;   /* NULL if there is no script */
    uint64_t restart_tick; /* the first at which one that hoards may be started afresh */
    sw_pending pending;
    SW_LIST_OF(sw_waiting_grant) grants;
    SW_LIST_OF(char) answers; /* scratch for a query */
    SW_LIST_OF(sw_hit_detail) details;
    SW_LIST_OF(uint64_t) holders; /* scratch for a list of those with a value */
    sw_rules_log log;
    sw_rules_stats stats;
    char match_end[256]; /* why, or "" while it goes on */
    bool awake;          /* they have been started */
    bool put_off;        /* the script acts as it loads, so it is loaded when they are */
};

/* A node runs no rules until it has IDs to give. */
static inline bool sw_rules_are_idle(const sw_rules *rules)
{
    return !rules->awake && sw_sim_is_idle(rules->sim);
}

static inline sw_program *sw_program_of(lua_State *lua)
{
    return (sw_program *)sw_sandbox_of(lua);
}

static inline sw_rules *sw_rules_of(lua_State *lua)
{
    return sw_program_of(lua)->rules;
}

/* Raises the error in Lua if `status` is a failure. */
void sw_lua_try(lua_State *lua, sw_status status, const sw_error *error);

/* Keeps the function in that argument. */
sw_callback sw_lua_keep_callback(lua_State *lua, int index);

/* Each adds its functions to the table on top of the stack. */
void sw_lua_open_bodies(lua_State *lua);
void sw_lua_open_commands(lua_State *lua);
void sw_lua_open_deadlines(lua_State *lua);
void sw_lua_open_events(lua_State *lua);
void sw_lua_open_match(lua_State *lua);
void sw_lua_open_players(lua_State *lua);
void sw_lua_open_queries(lua_State *lua);
void sw_lua_open_timers(lua_State *lua);
void sw_lua_open_values(lua_State *lua);

/* commands.c. Gives a command for the next tick, or raises an error. */
void sw_lua_give(lua_State *lua, sw_command *command);
sw_status sw_rules_give(sw_rules *rules, sw_command *command, sw_script_place place,
                        sw_error *error);

/* Whether `seaway` has a function of the command's own name. */
bool sw_lua_has_command(sw_command_kind kind);

/* bodies.c. The body of that name, as the next tick's commands will leave it, or 0. */
sw_body_id sw_lua_find_body(lua_State *lua, const char *name);

/* An axis from -1 to 1, an angle in degrees, or a button as 1 while it is down. */
void sw_lua_push_channel(lua_State *lua, sw_channel_kind kind, int32_t value);

/* Of sw_body. */
extern const sw_schema sw_lua_body_schema;

/* events.c. Pushes a handler's arguments, and gives their number. */
int sw_lua_push_event(lua_State *lua, const sw_event *event);

/* NULL for a kind that rules never get. */
const char *sw_handler_name(int kind);

/* players.c. Makes the grants that waited for their bodies. */
void sw_rules_make_grants(sw_rules *rules);

/* timers.c. The first turns the seconds of argument 1 into ticks, of which it gives at least one.
 */
uint64_t sw_lua_read_delay(lua_State *lua);
void sw_timer_cancel(sw_program *program, sw_timer *timer);

/* Closes the gaps that cancelled timers left. */
void sw_timers_compact(sw_program *program);

#endif

/* A Lua state whose calls end in bounded time and memory, and go the same way on every run.
 *
 * Work is counted in steps. An instruction is one, and a library function or an allocation is
 * charged for what it does. */
#ifndef SW_RULES_SANDBOX_SANDBOX_H
#define SW_RULES_SANDBOX_SANDBOX_H

#include <lauxlib.h>
#include <lua.h>

#include "kernel/error.h"
#include "rules/sandbox/place.h"

#define SW_SANDBOX_MEMORY (64U << 20) /* that a script may keep */
#define SW_BYTES_A_STEP 16
#define SW_POOL_SIZES 32

typedef struct sw_lua_memory {
    size_t used;
    size_t pooled; /* bytes in `pools` */
    uint64_t objects;
    struct sw_lua_block *pools[SW_POOL_SIZES]; /* freed blocks by size, so a steady tick has them */
} sw_lua_memory;

typedef struct sw_sandbox {
    lua_State *lua;
    lua_State *running;    /* or one of its coroutines */
    sw_script_place start; /* the first line of the script's own file */
    sw_lua_memory memory;
    int pause;     /* the collector's */
    bool hoarding; /* it was found to keep too much memory */

    /* The call in progress, or the last. */
    int64_t budget, steps_left;
    const char *stopped;   /* why it may not go on, or NULL */
    sw_script_place place; /* where it failed */
    uint64_t began_ns, began_cpu_ns;
    bool has_traversals; /* see order.c */
} sw_sandbox;

/* `sandbox` is zeroed, and must not move. Close it even if this fails. */
sw_status sw_sandbox_open(sw_sandbox *sandbox, const char *name, sw_error *error);
void sw_sandbox_close(sw_sandbox *sandbox);

/* Runs `function` with `user` as its argument. An error starts with the file and the line, which
 * are `place` if nothing better is known. */
sw_status sw_sandbox_call(sw_sandbox *sandbox, lua_CFunction function, void *user, int64_t steps,
                          const sw_script_place *place, sw_error *error);

static inline sw_sandbox *sw_sandbox_of(lua_State *lua)
{
    void *sandbox;
    lua_getallocf(lua, &sandbox);
    return sandbox;
}

/* The line that the script has reached. */
sw_script_place sw_sandbox_place(lua_State *lua);

/* Where the function at that index starts, or for one in C, the line that has been reached. */
sw_script_place sw_sandbox_place_of(lua_State *lua, int index);

/* Raises an error that the script cannot outlive, if the call is out of steps or was stopped. */
void sw_sandbox_charge(lua_State *lua, uint64_t steps);

/* For the files of this folder. */

/* Has the hook look at the call before its next instruction. */
void sw_sandbox_interrupt(sw_sandbox *sandbox);

/* Whether the hook ended this coroutine. Lua then leaves hooks off in it. */
bool sw_sandbox_has_ended(lua_State *coroutine);

/* memory.c */
void *sw_sandbox_allocate(void *sandbox, void *block, size_t old_size, size_t size);
void sw_sandbox_free_pools(sw_lua_memory *memory);
bool sw_sandbox_should_collect(const sw_lua_memory *memory);

/* Tables, functions, coroutines and userdata are numbered as they are made, and the number stands
 * in for their address. A userdata that a script sees starts with its own, from `objects`. */
uint64_t sw_sandbox_serial(lua_State *lua, int index);

/* library.c. As luaL_tolstring, but with no address. */
const char *sw_sandbox_to_text(lua_State *lua, int index, size_t *size);
int sw_sandbox_open_library(lua_State *lua);

/* Replaces some of Lua's functions. Each gets the original as its upvalue. */
void sw_sandbox_set_functions(lua_State *lua, const char *library, const luaL_Reg *functions);
extern const luaL_Reg sw_ordered_functions[], sw_table_functions[], sw_pattern_functions[];
void sw_sandbox_guard_coroutines(lua_State *lua);

/* order.c. Pushes the three values that `pairs` gives for a table. */
int sw_sandbox_pairs(lua_State *lua, int index);
void sw_sandbox_forget_traversals(sw_sandbox *sandbox);

#endif

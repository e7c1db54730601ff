/* Lua's allocator: it counts, charges and numbers what is made. */
#include <stdlib.h>
#include <string.h>

#include "rules/sandbox/sandbox.h"

/* Lua cannot tell the line at which an allocation fails. So a call is stopped by the hook, well
 * before these limits are met. */
#define LARGEST_BLOCK (2 * (size_t)SW_SANDBOX_MEMORY)
#define MOST_IN_USE (4 * (size_t)SW_SANDBOX_MEMORY)

#define MOST_POOLED (8U << 20)
#define GRAIN 16
#define LONG_STRING 80 /* bytes with its header. A short one may exist already, and so is free */

/* It precedes Lua's bytes, which need no more alignment than this has. */
typedef struct sw_lua_block {
    union {
        uint64_t serial;
        struct sw_lua_block *next; /* in its pool */
    };
} header;

static size_t grains_for(size_t size)
{
    return (sizeof(header) + size + GRAIN - 1) / GRAIN;
}

static header *take(sw_lua_memory *memory, size_t grains)
{
    header *block = grains < SW_POOL_SIZES ? memory->pools[grains] : NULL;
    if (!block) {
        return malloc(grains * GRAIN);
    }
    memory->pools[grains] = block->next;
    memory->pooled -= grains * GRAIN;
    return block;
}

static void give_back(sw_lua_memory *memory, header *block, size_t grains)
{
    if (grains >= SW_POOL_SIZES || memory->pooled >= MOST_POOLED) {
        free(block);
        return;
    }
    block->next = memory->pools[grains];
    memory->pools[grains] = block;
    memory->pooled += grains * GRAIN;
}

static header *resize(sw_lua_memory *memory, header *block, size_t old_size, size_t size)
{
    const size_t had = grains_for(old_size), needs = grains_for(size);
    if (had == needs) {
        return block;
    }
    if (had >= SW_POOL_SIZES && needs >= SW_POOL_SIZES) {
        return realloc(block, needs * GRAIN);
    }
    header *moved = take(memory, needs);
    if (moved) {
        memcpy(moved, block, sizeof *block + (size < old_size ? size : old_size));
        give_back(memory, block, had);
    }
    return moved;
}

/* When a table grows depends on addresses, so only new objects are charged for. */
static void note_object(sw_sandbox *sandbox, header *block, size_t type, size_t size)
{
    if (type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD) {
        block->serial = ++sandbox->memory.objects;
    } else if (type != LUA_TUSERDATA && (type != LUA_TSTRING || size < LONG_STRING)) {
        return;
    }
    sandbox->steps_left -= (int64_t)(size / SW_BYTES_A_STEP);
}

bool sw_sandbox_should_collect(const sw_lua_memory *memory)
{
    return memory->used > SW_SANDBOX_MEMORY + SW_SANDBOX_MEMORY / 4;
}

/* For a new block, `old_size` is the type of the object. */
void *sw_sandbox_allocate(void *sandbox, void *block, size_t old_size, size_t size)
{
    sw_sandbox *owner = sandbox;
    sw_lua_memory *memory = &owner->memory;
    header *old = block ? (header *)block - 1 : NULL;
    const size_t held = block ? old_size : 0;
    if (size == 0) {
        memory->used -= held;
        if (old) {
            give_back(memory, old, grains_for(held));
        }
        return NULL;
    }
    const bool fits = size <= held || (size <= LARGEST_BLOCK && memory->used + size <= MOST_IN_USE);
    header *made = !fits ? NULL
                   : old ? resize(memory, old, held, size)
                         : take(memory, grains_for(size));
    if (!made) {
        owner->stopped = owner->stopped ? owner->stopped : "it asked for too much memory";
        sw_sandbox_interrupt(owner);
        return NULL;
    }
    memory->used = memory->used - held + size;
    if (!old) {
        note_object(owner, made, old_size, size);
    }
    if (owner->steps_left < 0 || sw_sandbox_should_collect(memory)) {
        sw_sandbox_interrupt(owner);
    }
    return made + 1;
}

void sw_sandbox_free_pools(sw_lua_memory *memory)
{
    for (size_t i = 0; i < SW_POOL_SIZES; i++) {
        while (memory->pools[i]) {
            free(take(memory, i));
        }
    }
}

uint64_t sw_sandbox_serial(lua_State *lua, int index)
{
    const char *object = lua_topointer(lua, index);
    if (lua_type(lua, index) == LUA_TUSERDATA) {
        return *(const uint64_t *)(const void *)object;
    }
    if (lua_iscfunction(lua, index)) {
        if (!lua_getupvalue(lua, index, 1)) {
            return 0; /* a bare C function is no object */
        }
        lua_pop(lua, 1);
    }
    object -= lua_isthread(lua, index) ? LUA_EXTRASPACE : 0;
    return ((const header *)(const void *)object - 1)->serial;
}

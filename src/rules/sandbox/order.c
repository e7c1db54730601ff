/* `pairs` and `next` in the order of the keys, as Lua's own order depends on addresses: numbers,
 * strings, false, true, and then other values as they were made. */
#include <stdlib.h>
#include <string.h>

#include "rules/sandbox/sandbox.h"

typedef struct key {
    enum { NUMBER, STRING, BOOLEAN, OBJECT } rank;
    int place;          /* in its traversal's table */
    const char *text;   /* that table keeps it alive */
    size_t size;        /* of the text */
    double number;      /* rounded */
    lua_Integer serial; /* or the integer */
} key;

/* A userdata, whose value is a table of the keys. */
typedef struct traversal {
    size_t count, next;
    key keys[];
} traversal;

/* In the registry: the traversals that `next` has begun in this call, by table. */
static const char traversals_key;

static key key_at(lua_State *lua, int index)
{
    key made = {0};
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        made.number = lua_tonumber(lua, index);
        made.serial = lua_tointeger(lua, index);
        break;
    case LUA_TSTRING:
        made.rank = STRING;
        made.text = lua_tolstring(lua, index, &made.size);
        break;
    case LUA_TBOOLEAN:
        made.rank = BOOLEAN;
        made.serial = lua_toboolean(lua, index);
        break;
    default:
        made.rank = OBJECT;
        made.serial = (lua_Integer)sw_sandbox_serial(lua, index);
    }
    return made;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const void *left, const void *right)
{
    const key *a = left, *b = right;
    if (a->rank != b->rank) {
        return ORDER(a->rank, b->rank);
    }
    if (a->rank == STRING) {
        const int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
        return order ? order : ORDER(a->size, b->size);
    }
    return a->number != b->number ? ORDER(a->number, b->number) : ORDER(a->serial, b->serial);
}

static traversal *push_traversal(lua_State *lua, int table)
{
    size_t count = 0, bytes = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        count++;
        bytes += lua_type(lua, -2) == LUA_TSTRING ? lua_rawlen(lua, -2) : 0;
    }
    sw_sandbox_charge(lua, 8 * count + bytes / SW_BYTES_A_STEP);
    traversal *made = lua_newuserdatauv(lua, sizeof *made + count * sizeof(key), 1);
    *made = (traversal){0};
    lua_createtable(lua, (int)count, 0);
    bool sorted = true;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pop(lua, 1);
        key *added = &made->keys[made->count++];
        *added = key_at(lua, -1);
        added->place = (int)made->count;
        sorted = sorted && (made->count == 1 || compare_keys(added - 1, added) < 0);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, added->place);
    }
    lua_setiuservalue(lua, -2, 1);
    if (!sorted) {
        qsort(made->keys, made->count, sizeof(key), compare_keys);
    }
    return made;
}

/* Pushes the next key that still has a value, and that value; or nil. */
static int step(lua_State *lua, int table, int userdata, traversal *walk)
{
    lua_getiuservalue(lua, userdata, 1);
    const size_t from = walk->next;
    while (walk->next < walk->count) {
        if (walk->next > from) {
            sw_sandbox_charge(lua, 1);
        }
        lua_rawgeti(lua, -1, walk->keys[walk->next++].place);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL) {
            return 2;
        }
        lua_pop(lua, 2);
    }
    lua_pushnil(lua);
    return 1;
}

static int iterate(lua_State *lua)
{
    return step(lua, lua_upvalueindex(1), lua_upvalueindex(2),
                lua_touserdata(lua, lua_upvalueindex(2)));
}

int sw_sandbox_pairs(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    lua_pushvalue(lua, index);
    push_traversal(lua, index);
    lua_pushcclosure(lua, iterate, 2);
    lua_pushvalue(lua, index);
    lua_pushnil(lua);
    return 3;
}

static int ordered_pairs(lua_State *lua)
{
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    return sw_sandbox_pairs(lua, 1);
}

/* It needs no sorting, so that a test for an empty table is cheap. */
static int first_pair(lua_State *lua)
{
    key least = {0};
    uint64_t steps = 0;
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        lua_pop(lua, 1);
        const key each = key_at(lua, -1);
        steps += 2 + each.size / SW_BYTES_A_STEP;
        if (lua_isnil(lua, 2) || compare_keys(&each, &least) < 0) {
            least = each;
            lua_copy(lua, -1, 2);
        }
    }
    sw_sandbox_charge(lua, steps);
    lua_pushvalue(lua, 2);
    if (lua_isnil(lua, 2)) {
        return 1;
    }
    lua_pushvalue(lua, 2);
    lua_rawget(lua, 1);
    return 2;
}

static int ordered_next(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &traversals_key) != LUA_TTABLE) {
        lua_newtable(lua);
        lua_replace(lua, 3);
        lua_pushvalue(lua, 3);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &traversals_key);
        sw_sandbox_of(lua)->has_traversals = true;
    }
    lua_pushvalue(lua, 1);
    if (lua_isnil(lua, 2)) {
        lua_pushnil(lua);
        lua_rawset(lua, 3);
        return first_pair(lua);
    }
    if (lua_rawget(lua, 3) == LUA_TNIL) {
        push_traversal(lua, 1);
        lua_replace(lua, 4);
        lua_pushvalue(lua, 1);
        lua_pushvalue(lua, 4);
        lua_rawset(lua, 3);
    }
    traversal *walk = lua_touserdata(lua, 4);
    const key after = key_at(lua, 2);
    sw_sandbox_charge(lua, 8 + after.size / SW_BYTES_A_STEP);
    walk->next = 0;
    for (size_t end = walk->count; walk->next < end;) {
        const size_t middle = walk->next + (end - walk->next) / 2;
        if (compare_keys(&walk->keys[middle], &after) <= 0) {
            walk->next = middle + 1;
        } else {
            end = middle;
        }
    }
    return step(lua, 1, 4, walk);
}

void sw_sandbox_forget_traversals(sw_sandbox *sandbox)
{
    if (sandbox->has_traversals) {
        sandbox->has_traversals = false;
        lua_pushnil(sandbox->lua);
        lua_rawsetp(sandbox->lua, LUA_REGISTRYINDEX, &traversals_key);
    }
}

const luaL_Reg sw_ordered_functions[] = {{"pairs", ordered_pairs}, {"next", ordered_next}, {0}};

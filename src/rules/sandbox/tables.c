/* The functions of `table` that loop in C, where no hook sees them. Lua's own sort also picks its
 * pivots by the clock. */
#include "rules/sandbox/sandbox.h"

static void charge_range(lua_State *lua, lua_Integer first, lua_Integer last)
{
    sw_sandbox_charge(lua, first <= last ? (lua_Unsigned)last - (lua_Unsigned)first : 0);
}

static int call_original(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/* A __len may answer otherwise the next time, so the range is made explicit. */
static void fix_range(lua_State *lua, int first_argument)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, first_argument + 1);
    if (lua_isnil(lua, -1)) {
        lua_pushinteger(lua, luaL_len(lua, 1));
        lua_replace(lua, -2);
    }
    charge_range(lua, luaL_optinteger(lua, first_argument, 1),
                 luaL_checkinteger(lua, first_argument + 1));
}

static int unpack(lua_State *lua)
{
    fix_range(lua, 2);
    return call_original(lua);
}

static int concat(lua_State *lua)
{
    fix_range(lua, 3);
    const lua_Integer last = lua_tointeger(lua, 4);
    for (lua_Integer i = luaL_optinteger(lua, 3, 1); i < last; i++) {
        const size_t size = lua_rawgeti(lua, 1, i) == LUA_TSTRING ? lua_rawlen(lua, -1) : 256;
        sw_sandbox_charge(lua, (size + lua_rawlen(lua, 2)) / SW_BYTES_A_STEP);
        lua_pop(lua, 1);
    }
    return call_original(lua);
}

static int move(lua_State *lua)
{
    charge_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
    return call_original(lua);
}

static lua_Integer length_of_list(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    const lua_Integer length = luaL_len(lua, 1);
    luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "its length is out of range");
    return length;
}

static int insert(lua_State *lua)
{
    const lua_Integer end = length_of_list(lua) + 1;
    const int arguments = lua_gettop(lua);
    if (arguments != 2 && arguments != 3) {
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    }
    const lua_Integer place = arguments == 3 ? luaL_checkinteger(lua, 2) : end;
    luaL_argcheck(lua, place >= 1 && place <= end, 2, "position out of bounds");
    charge_range(lua, place, end);
    for (lua_Integer i = end; i > place; i--) {
        lua_geti(lua, 1, i - 1);
        lua_seti(lua, 1, i);
    }
    lua_seti(lua, 1, place);
    return 0;
}

static int remove_item(lua_State *lua)
{
    const lua_Integer last = length_of_list(lua);
    lua_Integer place = luaL_optinteger(lua, 2, last);
    luaL_argcheck(lua, place == last || (place >= 1 && place <= last + 1), 2,
                  "position out of bounds");
    charge_range(lua, place, last);
    lua_geti(lua, 1, place);
    for (; place < last; place++) {
        lua_geti(lua, 1, place + 1);
        lua_seti(lua, 1, place);
    }
    lua_pushnil(lua);
    lua_seti(lua, 1, place);
    return 1;
}

/* The stack of a sort. */
enum { LIST = 1, LESS, FROM, TO };

static bool comes_before(lua_State *lua, lua_Integer a, lua_Integer b)
{
    const bool plain = lua_isnil(lua, LESS);
    lua_pushvalue(lua, LESS);
    const bool text = lua_rawgeti(lua, FROM, a) == LUA_TSTRING;
    sw_sandbox_charge(lua, 4 + (text ? lua_rawlen(lua, -1) / SW_BYTES_A_STEP : 0));
    lua_rawgeti(lua, FROM, b);
    if (!plain) {
        lua_call(lua, 2, 1);
    }
    const bool before = plain ? lua_compare(lua, -2, -1, LUA_OPLT) : lua_toboolean(lua, -1);
    lua_settop(lua, TO);
    return before;
}

static void merge(lua_State *lua, lua_Integer first, lua_Integer middle, lua_Integer end)
{
    for (lua_Integer left = first, right = middle, out = first; out < end; out++) {
        const bool from_right = left == middle || (right < end && comes_before(lua, right, left));
        lua_rawgeti(lua, FROM, from_right ? right++ : left++);
        lua_rawseti(lua, TO, out);
    }
}

static lua_Integer least(lua_Integer a, lua_Integer b)
{
    return a < b ? a : b;
}

/* A merge sort, so equal items keep their order. */
static int sort(lua_State *lua)
{
    const lua_Integer count = length_of_list(lua);
    if (!lua_isnoneornil(lua, LESS)) {
        luaL_checktype(lua, LESS, LUA_TFUNCTION);
    }
    lua_settop(lua, LESS);
    charge_range(lua, -count, count);
    lua_createtable(lua, (int)count, 0);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, LIST, i);
        lua_rawseti(lua, FROM, i);
    }
    for (lua_Integer run = 1; run < count; run *= 2) {
        for (lua_Integer first = 1; first <= count; first += 2 * run) {
            merge(lua, first, least(first + run, count + 1), least(first + 2 * run, count + 1));
        }
        lua_rotate(lua, FROM, 1);
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, FROM, i);
        lua_seti(lua, LIST, i);
    }
    return 0;
}

const luaL_Reg sw_table_functions[] = {{"unpack", unpack},
                                       {"concat", concat},
                                       {"move", move},
                                       {"insert", insert},
                                       {"remove", remove_item},
                                       {"sort", sort},
                                       {0}};

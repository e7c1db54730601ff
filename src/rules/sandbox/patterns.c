/* string.find, match, gmatch and gsub, on our own matcher. */
#include <string.h>

#include "rules/sandbox/matcher.h"

static void begin(sw_matcher *m, lua_State *lua, int text, int pattern)
{
    size_t text_size, pattern_size;
    m->lua = lua;
    m->text = luaL_checklstring(lua, text, &text_size);
    m->pattern = luaL_checklstring(lua, pattern, &pattern_size);
    m->text_end = m->text + text_size;
    m->pattern_end = m->pattern + pattern_size;
}

static bool take_anchor(sw_matcher *m)
{
    const bool anchored = m->pattern[0] == '^';
    m->pattern += anchored;
    return anchored;
}

/* The third argument as an offset, which may lie past the text's end. */
static lua_Integer start_of(const sw_matcher *m)
{
    const lua_Integer given = luaL_optinteger(m->lua, 3, 1), size = m->text_end - m->text;
    return given > 0 ? given - 1 : given == 0 || given < -size ? 0 : size + given;
}

/* With no captures, the first is the whole match. */
static void push_capture(const sw_matcher *m, int index, const char *start, const char *end)
{
    if (index >= m->capture_count) {
        if (index > 0) {
            luaL_error(m->lua, "invalid capture index %%%d in replacement string", index + 1);
        }
        lua_pushlstring(m->lua, start, (size_t)(end - start));
    } else if (m->captures[index].size == SW_CAPTURE_OPEN) {
        luaL_error(m->lua, "unfinished capture");
    } else if (m->captures[index].size == SW_CAPTURE_POSITION) {
        lua_pushinteger(m->lua, m->captures[index].start - m->text + 1);
    } else {
        lua_pushlstring(m->lua, m->captures[index].start, (size_t)m->captures[index].size);
    }
}

static int push_captures(const sw_matcher *m, const char *start, const char *end)
{
    const int count = m->capture_count > 0 ? m->capture_count : 1;
    luaL_checkstack(m->lua, count + 2, "too many captures");
    for (int i = 0; i < count; i++) {
        push_capture(m, i, start, end);
    }
    return count;
}

/* The first match at or after `*start` that does not end at `not_to`. */
static const char *search(sw_matcher *m, const char **start, bool anchored, const char *not_to)
{
    for (;; ++*start) {
        const char *end = sw_match_at(m, *start);
        if (end && end != not_to) {
            return end;
        }
        if (anchored || *start == m->text_end) {
            return NULL;
        }
    }
}

static const char *search_plainly(sw_matcher *m, const char **start)
{
    const size_t size = (size_t)(m->pattern_end - m->pattern);
    const char *found = memmem(*start, (size_t)(m->text_end - *start), m->pattern, size);
    sw_sandbox_charge(m->lua, (size + (size_t)((found ? found : m->text_end) - *start)) / 4);
    m->capture_count = 0;
    *start = found;
    return found ? found + size : NULL;
}

static int find_or_match(lua_State *lua, bool find)
{
    sw_matcher m;
    begin(&m, lua, 1, 2);
    const lua_Integer offset = start_of(&m);
    const char *start = NULL, *end = NULL;
    if (offset <= m.text_end - m.text) {
        start = m.text + offset;
        sw_sandbox_charge(lua, (uint64_t)(m.pattern_end - m.pattern) / SW_BYTES_A_STEP);
        const bool plain = find && (lua_toboolean(lua, 4) ||
                                    m.pattern + strcspn(m.pattern, "^$*+?.([%-") == m.pattern_end);
        end = plain ? search_plainly(&m, &start) : search(&m, &start, take_anchor(&m), NULL);
    }
    if (!end) {
        lua_pushnil(lua);
        return 1;
    }
    if (!find) {
        return push_captures(&m, start, end);
    }
    lua_pushinteger(lua, start - m.text + 1);
    lua_pushinteger(lua, end - m.text);
    return 2 + (m.capture_count > 0 ? push_captures(&m, start, end) : 0);
}

static int find(lua_State *lua)
{
    return find_or_match(lua, true);
}

static int match(lua_State *lua)
{
    return find_or_match(lua, false);
}

/* The upvalues of gmatch's iterator. */
enum { TEXT = 1, PATTERN, OFFSET, HAS_MATCHED };

static int next_match(lua_State *lua)
{
    sw_matcher m;
    begin(&m, lua, lua_upvalueindex(TEXT), lua_upvalueindex(PATTERN));
    const lua_Integer offset = lua_tointeger(lua, lua_upvalueindex(OFFSET));
    if (offset > m.text_end - m.text) {
        return 0;
    }
    const char *start = m.text + offset;
    const char *end =
        search(&m, &start, false, lua_toboolean(lua, lua_upvalueindex(HAS_MATCHED)) ? start : NULL);
    if (!end) {
        return 0;
    }
    lua_pushinteger(lua, end - m.text);
    lua_replace(lua, lua_upvalueindex(OFFSET));
    lua_pushboolean(lua, true);
    lua_replace(lua, lua_upvalueindex(HAS_MATCHED));
    return push_captures(&m, start, end);
}

static int gmatch(lua_State *lua)
{
    sw_matcher m;
    begin(&m, lua, 1, 2);
    const lua_Integer offset = start_of(&m);
    lua_settop(lua, 2);
    lua_pushinteger(lua, offset);
    lua_pushboolean(lua, false);
    lua_pushcclosure(lua, next_match, HAS_MATCHED);
    return 1;
}

enum { REPLACEMENT = 3 };

static void add_template(const sw_matcher *m, luaL_Buffer *out, const char *start, const char *end)
{
    size_t size;
    const char *text = lua_tolstring(m->lua, REPLACEMENT, &size);
    sw_sandbox_charge(m->lua, size);
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '%' || text[++i] == '%') {
            luaL_addchar(out, text[i]);
        } else if (text[i] == '0') {
            sw_sandbox_charge(m->lua, (uint64_t)(end - start) / SW_BYTES_A_STEP);
            luaL_addlstring(out, start, (size_t)(end - start));
        } else if (text[i] >= '1' && text[i] <= '9') {
            push_capture(m, text[i] - '1', start, end);
            sw_sandbox_charge(m->lua, 1);
            luaL_addvalue(out);
        } else {
            luaL_error(m->lua, "invalid use of '%%' in replacement string");
        }
    }
}

static void add_replacement(const sw_matcher *m, luaL_Buffer *out, const char *start,
                            const char *end)
{
    lua_State *lua = m->lua;
    if (lua_isstring(lua, REPLACEMENT)) {
        add_template(m, out, start, end);
        return;
    }
    if (lua_istable(lua, REPLACEMENT)) {
        push_capture(m, 0, start, end);
        lua_gettable(lua, REPLACEMENT);
    } else {
        lua_pushvalue(lua, REPLACEMENT);
        lua_call(lua, push_captures(m, start, end), 1);
    }
    if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        luaL_addlstring(out, start, (size_t)(end - start));
    } else if (lua_isstring(lua, -1)) {
        sw_sandbox_charge(lua, 4 + lua_rawlen(lua, -1) / SW_BYTES_A_STEP);
        luaL_addvalue(out);
    } else {
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    }
}

static int gsub(lua_State *lua)
{
    sw_matcher m;
    begin(&m, lua, 1, 2);
    luaL_argexpected(lua,
                     lua_isstring(lua, REPLACEMENT) || lua_istable(lua, REPLACEMENT) ||
                         lua_isfunction(lua, REPLACEMENT),
                     REPLACEMENT, "string/function/table");
    const bool anchored = take_anchor(&m);
    const lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    lua_Integer count = 0;
    const char *done = m.text;
    for (; count < most && !(anchored && count > 0); count++) {
        const char *start = done, *end = search(&m, &start, anchored, count > 0 ? done : NULL);
        if (!end) {
            break;
        }
        luaL_addlstring(&out, done, (size_t)(start - done));
        add_replacement(&m, &out, start, end);
        done = end;
    }
    luaL_addlstring(&out, done, (size_t)(m.text_end - done));
    luaL_pushresult(&out);
    lua_pushinteger(lua, count);
    return 2;
}

const luaL_Reg sw_pattern_functions[] = {
    {"find", find}, {"match", match}, {"gmatch", gmatch}, {"gsub", gsub}, {0}};

#include "kernel/assert.h"
#include <string.h>

#include "kernel/bounds.h"
#include "kernel/text.h"
#include "rules/fields.h"

static void expect(lua_State *lua, int index, int type, const char *where, const char *wanted)
{
    if (lua_type(lua, index) != type) {
        luaL_error(lua, "%s: needs %s, not %s", where, wanted,
                   lua_isnoneornil(lua, index)
                       ? "nil"
                       : lua_pushfstring(lua, "a %s", luaL_typename(lua, index)));
    }
}

static void try_at(lua_State *lua, sw_status status, const sw_error *error, const char *where)
{
    if (status != SW_OK) {
        luaL_error(lua, "%s: %s", where, error->message);
    }
}

void sw_lua_read_name(lua_State *lua, int index, char name[SW_NAME_SIZE], const char *where)
{
    expect(lua, index, LUA_TSTRING, where, "a name");
    sw_error error;
    try_at(lua, sw_name_copy(name, lua_tostring(lua, index), &error), &error, where);
    if (strlen(name) != lua_rawlen(lua, index)) {
        luaL_error(lua, "%s: the name has a zero byte", where);
    }
}

uint64_t sw_lua_read_id(lua_State *lua, int index, const char *where)
{
    expect(lua, index, LUA_TNUMBER, where, "an ID");
    const lua_Integer id = lua_tointeger(lua, index);
    if (id <= 0 || (uint64_t)id > SW_MAX_ID) {
        luaL_error(lua, "%s: %s is not an ID", where, luaL_tolstring(lua, index, NULL));
    }
    return (uint64_t)id;
}

sw_body_id sw_lua_read_body(lua_State *lua, int index, const char *where)
{
    if (lua_type(lua, index) != LUA_TSTRING) {
        expect(lua, index, LUA_TNUMBER, where, "a body's ID or name");
        return sw_lua_read_id(lua, index, where);
    }
    char name[SW_NAME_SIZE];
    sw_lua_read_name(lua, index, name, where);
    const sw_body_id id = sw_lua_find_body(lua, name);
    if (id == 0) {
        luaL_error(lua, "%s: no body is named \"%s\"", where, name);
    }
    return id;
}

void sw_lua_read_numbers(lua_State *lua, int index, double *numbers, size_t count,
                         const char *where)
{
    bool fits = lua_istable(lua, index) && lua_rawlen(lua, index) == count;
    for (size_t i = 0; fits && i < count; i++) {
        fits = lua_rawgeti(lua, index, (lua_Integer)i + 1) == LUA_TNUMBER;
        numbers[i] = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    if (!fits) {
        luaL_error(lua, "%s: needs a list of %d numbers", where, (int)count);
    }
}

static double read_choice(lua_State *lua, int index, const char *const *choices, const char *where)
{
    expect(lua, index, LUA_TSTRING, where, "a word");
    const char *word = lua_tostring(lua, index);
    for (size_t i = 0; choices[i]; i++) {
        if (strcmp(word, choices[i]) == 0) {
            return (double)i;
        }
    }
    lua_pushliteral(lua, "");
    for (size_t i = 0; choices[i]; i++) {
        lua_pushfstring(lua, "%s%s", i > 0 ? ", " : "", choices[i]);
        lua_concat(lua, 2);
    }
    return luaL_error(lua, "%s: needs one of %s, not \"%s\"", where, lua_tostring(lua, -1), word);
}

/* Of a joint. The second may be left out, or be "world". */
static void read_bodies(lua_State *lua, int index, const sw_field *field, void *owner,
                        const char *where)
{
    const size_t count = lua_istable(lua, index) ? lua_rawlen(lua, index) : 0;
    if (count < 1 || count > sw_field_capacity(field)) {
        luaL_error(lua, "%s: needs a list of two bodies, or of one to join to the world", where);
    }
    for (size_t i = 0; i < count; i++) {
        const bool named = lua_rawgeti(lua, index, (lua_Integer)i + 1) == LUA_TSTRING;
        if (i == 0 || !named || strcmp(lua_tostring(lua, -1), "world") != 0) {
            sw_field_set(field, owner, i, (double)sw_lua_read_body(lua, -1, where));
        }
        lua_pop(lua, 1);
    }
}

static void read_list(lua_State *lua, int index, const sw_field *field, void *owner,
                      const char *where)
{
    double numbers[SW_MAX_CHANNELS] = {0};
    size_t count = sw_field_capacity(field);
    SW_ASSERT(count <= SW_COUNT(numbers));
    if (count == 1) {
        expect(lua, index, LUA_TNUMBER, where, "a number");
        numbers[0] = lua_tonumber(lua, index);
    } else {
        if (field->counted && lua_istable(lua, index) && lua_rawlen(lua, index) <= count) {
            count = lua_rawlen(lua, index);
            sw_store_uint((uint8_t *)owner + field->count_offset, count, sizeof(uint32_t));
        }
        sw_lua_read_numbers(lua, index, numbers, count, where);
    }
    for (size_t i = 0; i < count; i++) {
        sw_error error;
        try_at(lua, sw_field_check(field, numbers[i], &error), &error, where);
        sw_field_set(field, owner, i, numbers[i]);
    }
}

void sw_lua_read_field(lua_State *lua, int index, const sw_field *field, void *owner,
                       const char *where)
{
    char *member = (char *)owner + field->offset;
    index = lua_absindex(lua, index);
    if (sw_lua_members(field)) {
        sw_lua_read_table(lua, index, sw_lua_members(field), member, where);
    } else if (field->type == SW_FIELD_NAME) {
        sw_lua_read_name(lua, index, member, where);
    } else if (field->type == SW_FIELD_BOOL) {
        expect(lua, index, LUA_TBOOLEAN, where, "true or false");
        sw_field_set(field, owner, 0, lua_toboolean(lua, index));
    } else if (field->type == SW_FIELD_ENUM) {
        sw_field_set(field, owner, 0,
                     read_choice(lua, index, sw_field_rules(field)->choices, where));
    } else if (field->type == SW_FIELD_ID) {
        sw_field_set(field, owner, 0, (double)sw_lua_read_id(lua, index, where));
    } else if (field->type == SW_FIELD_BODY && sw_field_capacity(field) > 1) {
        read_bodies(lua, index, field, owner, where);
    } else if (field->type == SW_FIELD_BODY) {
        sw_field_set(field, owner, 0, (double)sw_lua_read_body(lua, index, where));
    } else {
        read_list(lua, index, field, owner, where);
    }
}

/* A field goes by its key in a world file, and by the one that it is read back with. */
static bool has_key(const sw_schema *schema, const char *key)
{
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        if (!field->hidden &&
            (strcmp(sw_lua_key(field), key) == 0 || strcmp(field->key, key) == 0)) {
            return true;
        }
    }
    return false;
}

/* Of several unknown keys it names the least, so that the error is the same on every run. */
static void check_keys(lua_State *lua, int index, const sw_schema *schema, const char *where)
{
    const char *unknown = NULL;
    bool unnamed = false;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
        sw_sandbox_charge(lua, 8);
        unnamed |= !key;
        if (key && !has_key(schema, key) && (!unknown || strcmp(key, unknown) < 0)) {
            unknown = key;
        }
    }
    if (unnamed) {
        luaL_error(lua, "%s: needs a table with named keys, such as \"%s\"", where,
                   sw_lua_key(&schema->fields[0]));
    }
    if (unknown) {
        sw_suggestion near = {.word = unknown};
        SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
            if (!field->hidden) {
                sw_suggestion_offer(&near, sw_lua_key(field));
            }
        }
        sw_error error;
        sw_lua_try(lua,
                   sw_fail_near(&near, &error, SW_INVALID, "%s.%.64s: unknown key", where, unknown),
                   &error);
    }
}

static bool push_stated(lua_State *lua, int index, const sw_field *field)
{
    lua_pushstring(lua, sw_lua_key(field));
    if (lua_rawget(lua, index) == LUA_TNIL && sw_lua_key(field) != field->key) {
        lua_pop(lua, 1);
        lua_pushstring(lua, field->key);
        lua_rawget(lua, index);
    }
    return !lua_isnil(lua, -1);
}

static void read_stated(lua_State *lua, const sw_schema *schema, const sw_field *field, void *value,
                        const char *where)
{
    sw_field_note_stated(field, value);
    if (!sw_field_suits_kind(field, value)) {
        luaL_error(lua, "%s.%s: the kind \"%s\" has no such key", where, field->key,
                   schema->fields[0].choices[sw_field_bits(schema->fields, value, 0)]);
    }
    if (!sw_field_is_present(field, value)) {
        luaL_error(lua, "%s: give \"%s\" or \"%s\", not both", where, field[-1].key, field->key);
    }
    char path[4 * SW_NAME_SIZE];
    SW_ASSERT(strlen(where) + strlen(sw_lua_key(field)) + 2 < sizeof path);
    stpcpy(stpcpy(stpcpy(path, where), "."), sw_lua_key(field));
    sw_lua_read_field(lua, -1, field, value, path);
}

uint64_t sw_lua_read_table(lua_State *lua, int index, const sw_schema *schema, void *value,
                           const char *where)
{
    index = lua_absindex(lua, index);
    expect(lua, index, LUA_TTABLE, where, "a table");
    luaL_checkstack(lua, 8, NULL);
    check_keys(lua, index, schema, where);
    uint64_t given = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (field->hidden) {
            continue;
        }
        if (push_stated(lua, index, field)) {
            read_stated(lua, schema, field, value, where);
            given |= 1ULL << i;
        } else if (field->required && sw_field_suits_kind(field, value)) {
            luaL_error(lua, "%s: needs a value for \"%s\"", where, sw_lua_key(field));
        }
        lua_pop(lua, 1);
    }
    sw_error error;
    if (schema->check && schema->check(value, given, &error) != SW_OK) {
        /* The tables name a key as a flag of `seaway ctl`. */
        luaL_error(lua, "%s: %s", where, luaL_gsub(lua, error.message, "--", ""));
    }
    return given;
}

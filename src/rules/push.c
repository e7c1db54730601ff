#include <inttypes.h>
#include <string.h>

#include "kernel/labels.h"
#include "rules/fields.h"

void sw_lua_push_numbers(lua_State *lua, const double *numbers, int count)
{
    lua_createtable(lua, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(lua, numbers[i]);
        lua_rawseti(lua, -2, i + 1);
    }
}

void sw_lua_push_time(lua_State *lua, sw_time time)
{
    lua_pushnumber(lua, (double)time.tick + time.fraction / 65536.0);
}

static void push_integer(lua_State *lua, const sw_field *field, uint64_t bits)
{
    char hash[17];
    if (field->type == SW_FIELD_HASH) {
        snprintf(hash, sizeof hash, "%016" PRIx64, bits);
        lua_pushstring(lua, hash);
    } else if (field->type == SW_FIELD_U32 && strcmp(field->key, "water") == 0) {
        const sw_water *water = sw_world_water(sw_sim_world(sw_rules_of(lua)->sim));
        lua_pushstring(lua, sw_water_name(water, (sw_water_id)bits));
    } else if (sw_field_is_id(field) && bits == 0) {
        lua_pushnil(lua);
    } else {
        lua_pushinteger(lua, (lua_Integer)bits);
    }
}

static void push_item(lua_State *lua, const sw_field *field, const char *owner, size_t index)
{
    if (field->schema) {
        sw_lua_push_struct(lua, field->schema, owner + field->offset + index * field->schema->size);
        return;
    }
    const double number = sw_field_get(field, owner, index);
    switch (field->type) {
    case SW_FIELD_BOOL:
        lua_pushboolean(lua, number != 0.0);
        break;
    case SW_FIELD_AXIS:
    case SW_FIELD_F32:
    case SW_FIELD_F64:
        lua_pushnumber(lua, number);
        break;
    case SW_FIELD_I32:
        lua_pushinteger(lua, (lua_Integer)number);
        break;
    case SW_FIELD_ENUM:
        lua_pushstring(lua, sw_label(sw_field_rules(field)->choices, (size_t)number));
        break;
    default:
        push_integer(lua, field, sw_field_bits(field, owner, index));
    }
}

void sw_lua_push_field(lua_State *lua, const sw_field *field, const void *owner)
{
    const char *member = (const char *)owner + field->offset;
    if (field->type == SW_FIELD_BODY && field->bytes == sizeof(sw_body_id)) { /* the commonest */
        push_integer(lua, field, sw_load_uint((const uint8_t *)member, sizeof(sw_body_id)));
        return;
    }
    if (field->type == SW_FIELD_NAME) {
        lua_pushstring(lua, member);
        return;
    }
    if (!sw_field_is_struct(field) && field->schema) {
        sw_lua_push_struct(lua, field->schema, member);
        return;
    }
    const size_t count = sw_field_count(field, owner);
    if (count != 1 || field->counted) {
        lua_createtable(lua, (int)count, 0);
        for (size_t i = 0; i < count; i++) {
            push_item(lua, field, owner, i);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
        return;
    }
    const double number = sw_field_is_struct(field) ? 0.0 : sw_field_get(field, owner, 0);
    if (isnan(number) || (field->nullable && number == field->null_at)) {
        lua_pushnil(lua);
    } else {
        push_item(lua, field, owner, 0);
    }
}

void sw_lua_add_fields(lua_State *lua, const sw_schema *schema, const void *value)
{
    luaL_checkstack(lua, 8, NULL);
    sw_sandbox_charge(lua, 4 * schema->field_count);
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        uint32_t count;
        if (field->hidden || !sw_field_is_present(field, value) ||
            !sw_field_suits_kind(field, value)) {
            continue;
        }
        if (field->type == SW_FIELD_INLINE) {
            sw_lua_add_fields(lua, field->schema, (const char *)value + field->offset);
        } else if (field->type != SW_FIELD_OPTION) {
            sw_lua_push_field(lua, field, value);
            lua_setfield(lua, -2, field->key);
        } else if (sw_field_items(field, value, &count)) {
            sw_lua_add_fields(lua, field->schema, sw_field_items(field, value, &count));
        }
    }
}

void sw_lua_push_struct(lua_State *lua, const sw_schema *schema, const void *value)
{
    if (sw_schema_is_bare(schema)) {
        sw_lua_push_field(lua, schema->fields, value);
    } else {
        lua_createtable(lua, 0, (int)schema->field_count);
        sw_lua_add_fields(lua, schema, value);
    }
}

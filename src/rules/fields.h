/* Between Lua's values and the structs that the tables describe. A reader raises an error that
 * starts with `where`. */
#ifndef SW_RULES_FIELDS_H
#define SW_RULES_FIELDS_H

#include "kernel/tables/field.h"
#include "rules/program.h"

/* The key by which a world file states it. */
static inline const char *sw_lua_key(const sw_field *field)
{
    const char *key = field->file_key ? field->file_key : sw_field_rules(field)->file_key;
    return key ? key : field->key;
}

/* The schema that names its members or its numbers, or NULL. */
static inline const sw_schema *sw_lua_members(const sw_field *field)
{
    return field->schema ? field->schema : sw_field_rules(field)->schema;
}

/* Onto a value that holds its defaults. Gives a bit for each field that is stated. */
uint64_t sw_lua_read_table(lua_State *lua, int index, const sw_schema *schema, void *value,
                           const char *where);
void sw_lua_read_field(lua_State *lua, int index, const sw_field *field, void *owner,
                       const char *where);

/* An ID, or a name. */
sw_body_id sw_lua_read_body(lua_State *lua, int index, const char *where);

/* Of a player or a joint. */
uint64_t sw_lua_read_id(lua_State *lua, int index, const char *where);
void sw_lua_read_name(lua_State *lua, int index, char name[SW_NAME_SIZE], const char *where);
void sw_lua_read_numbers(lua_State *lua, int index, double *numbers, size_t count,
                         const char *where);

/* A time is a tick, with its fraction. */
void sw_lua_push_time(lua_State *lua, sw_time time);

/* An ID of 0 is nil, and a water is its name. */
void sw_lua_push_field(lua_State *lua, const sw_field *field, const void *owner);

/* Into the table on top of the stack. */
void sw_lua_add_fields(lua_State *lua, const sw_schema *schema, const void *value);

/* A table, or for a bare schema its one field. */
void sw_lua_push_struct(lua_State *lua, const sw_schema *schema, const void *value);
void sw_lua_push_numbers(lua_State *lua, const double *numbers, int count);

#endif

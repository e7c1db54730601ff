/* seaway.on, and what its handlers are given. */
#include <string.h>

#include "kernel/body/gear/channels.h"
#include "kernel/text.h"
#include "rules/fields.h"

enum { MOST_HANDLERS = 256 };

/* A tick may have thousands of the simulation's events, and a handler reads few of their fields.
 * So each is a userdata that makes a field when it is asked for. */
typedef struct record {
    uint64_t serial;
    sw_event event;
    sw_event_detail detail;
} record;

static const sw_field common_fields[] = {
    {SW_MEMBER(sw_event, body, BODY)},
    {SW_MEMBER(sw_event, position, F64)},
    {SW_MEMBER(sw_event, tick, U64)},
};
static const sw_schema common = {SW_SCHEMA(sw_event, common_fields)};

/* Moves `owner` to the struct that has the field. */
static const sw_field *find_field(const sw_schema *schema, const void **owner, const char *key)
{
    const sw_field *option = NULL;
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        if (field->type == SW_FIELD_OPTION) {
            option = field;
        } else if (field->key[0] == key[0] && strcmp(field->key, key) == 0) {
            return field;
        }
    }
    uint32_t count;
    const void *inner = option ? sw_field_items(option, *owner, &count) : NULL;
    const sw_field *found = inner ? find_field(option->schema, &inner, key) : NULL;
    *owner = found ? inner : *owner;
    return found;
}

static int index_record(lua_State *lua)
{
    const sw_event *event = &((const record *)lua_touserdata(lua, 1))->event;
    const char *key = lua_tostring(lua, 2);
    if (!key) {
        return 0;
    }
    const void *owner = event;
    const sw_field *field = find_field(&common, &owner, key);
    field = field ? field : find_field(sw_event_type_of(event->kind)->schema, &owner, key);
    if (field) {
        sw_lua_push_field(lua, field, owner);
    } else {
        lua_pushstring(lua, strcmp(key, "event") == 0 ? sw_event_type_of(event->kind)->name : NULL);
    }
    return 1;
}

/* What the rows of the game's events cannot describe. */
static void add_game_fields(lua_State *lua, const sw_event *event)
{
    const sw_event_detail *detail = event->detail;
    if (event->kind == SW_EVENT_MESSAGE || event->kind == SW_EVENT_INPUT) {
        lua_pushstring(lua, detail->name);
        lua_setfield(lua, -2, "name");
        sw_lua_push_time(lua, detail->seen);
        lua_setfield(lua, -2, "time");
    }
    if (event->kind == SW_EVENT_MESSAGE) {
        lua_pushlstring(lua, detail->data, detail->data_size);
        lua_setfield(lua, -2, "data");
    } else if (event->kind == SW_EVENT_INPUT) {
        sw_lua_push_channel(lua, detail->channel_kind, detail->value);
        lua_setfield(lua, -2, "value");
    } else if (event->kind == SW_EVENT_LEAVE) {
        lua_pushstring(lua, sw_status_name(detail->reason));
        lua_setfield(lua, -2, "reason");
    }
}

static void push_table(lua_State *lua, const sw_event *event)
{
    const sw_event_type *type = sw_event_type_of(event->kind);
    lua_createtable(lua, 0, 8);
    lua_pushstring(lua, type->name);
    lua_setfield(lua, -2, "event");
    lua_pushinteger(lua, (lua_Integer)event->tick);
    lua_setfield(lua, -2, "tick");
    if (!type->bodiless) {
        sw_lua_add_fields(lua, &common, event);
    }
    sw_lua_add_fields(lua, type->schema, event);
    add_game_fields(lua, event);
}

static int record_pairs(lua_State *lua)
{
    push_table(lua, &((const record *)lua_touserdata(lua, 1))->event);
    return sw_sandbox_pairs(lua, -1);
}

static int refuse_change(lua_State *lua)
{
    return luaL_error(lua, "an event cannot be changed");
}

int sw_lua_push_event(lua_State *lua, const sw_event *event)
{
    if (event->kind == SW_EVENT_JOIN || event->kind == SW_EVENT_LEAVE) {
        lua_pushinteger(lua, (lua_Integer)event->detail->player);
        push_table(lua, event);
        return 2;
    }
    if (sw_event_is_for_game(event->kind)) {
        push_table(lua, event);
        return 1;
    }
    sw_program *program = sw_program_of(lua);
    record *made =
        lua_newuserdatauv(lua, event->detail ? sizeof *made : offsetof(record, detail), 0);
    made->serial = ++program->sandbox.memory.objects;
    made->event = *event;
    if (event->detail) {
        made->event.detail = memcpy(&made->detail, event->detail, sizeof made->detail);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, program->record_metatable);
    lua_setmetatable(lua, -2);
    return 1;
}

const char *sw_handler_name(int kind)
{
    return kind == SW_ON_START  ? "start"
           : kind == SW_ON_TICK ? "tick"
           : kind == SW_EVENT_GAP || kind == SW_EVENT_VOID
               ? NULL
               : sw_event_type_of((sw_event_kind)kind)->name;
}

static int on(lua_State *lua)
{
    sw_program *program = sw_program_of(lua);
    sw_suggestion near = {.word = luaL_checkstring(lua, 1)};
    for (int kind = 0; kind < SW_ON_END; kind++) {
        const char *name = sw_handler_name(kind);
        if (name && strcmp(name, near.word) == 0) {
            if (program->handlers[kind].count == MOST_HANDLERS ||
                !SW_LIST_ROOM(program->handlers[kind], 1)) {
                return luaL_error(lua, "on: \"%s\" has the limit of %d handlers", name,
                                  MOST_HANDLERS);
            }
            const sw_callback callback = sw_lua_keep_callback(lua, 2);
            program->handlers[kind].at[program->handlers[kind].count++] = callback;
            return 0;
        }
        if (name) {
            sw_suggestion_offer(&near, name);
        }
    }
    sw_error error;
    sw_lua_try(
        lua, sw_fail_near(&near, &error, SW_INVALID, "on: no event is named \"%.64s\"", near.word),
        &error);
    return 0;
}

void sw_lua_open_events(lua_State *lua)
{
    static const luaL_Reg methods[] = {
        {"__index", index_record}, {"__pairs", record_pairs}, {"__newindex", refuse_change}, {0}};
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    lua_pushboolean(lua, false); /* the methods trust their argument, so no script may have them */
    lua_setfield(lua, -2, "__metatable");
    sw_program_of(lua)->record_metatable = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushcfunction(lua, on);
    lua_setfield(lua, -2, "on");
}

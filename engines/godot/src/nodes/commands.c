/* Queries and commands for the server, from dictionaries. */
#include "kernel/tables/commands.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/text.h"
#include "nodes/client.h"
#include "nodes/records.h"

static gd_value stated(gd_value fields, const char *key)
{
    return gd_get(fields, gd_text(key));
}

static bool is_stated(gd_value fields, const char *key)
{
    return gd_type_of(stated(fields, key)) != GD_TYPE(NIL);
}

static const char *query_name(int kind)
{
    const sw_query_type *type = sw_query_type_of((sw_query_kind)kind);
    return type ? type->name : NULL;
}

/* Content cannot be stated. */
static const char *command_name(int kind)
{
    const sw_command_type *type = sw_command_type_of((sw_command_kind)kind);
    return type && !type->internal && type->fields[0].key ? type->name : NULL;
}

static sw_status find_kind(const char *name, const char *(*name_of)(int), int end, int *kind,
                           sw_error *error)
{
    sw_suggestion near = {.word = name};
    for (*kind = 0; *kind < end; ++*kind) {
        if (name_of(*kind)) {
            if (strcmp(name, name_of(*kind)) == 0) {
                return SW_OK;
            }
            sw_suggestion_offer(&near, name_of(*kind));
        }
    }
    return sw_fail_near(&near, error, SW_INVALID, "there is no such kind");
}

static sw_status write_time(gd_value tick, sw_query *query, sw_error *error)
{
    const bool seen = gd_is_text(tick) && strcmp(GD_TEXT(tick), "seen") == 0;
    const bool number = gd_type_of(tick) == GD_TYPE(INT) || gd_type_of(tick) == GD_TYPE(FLOAT);
    if (number ? !(gd_to_float(tick) >= 0.0 && gd_to_float(tick) <= (double)SW_MAX_TICK)
               : !seen && gd_type_of(tick) != GD_TYPE(NIL)) {
        return sw_fail(error, SW_INVALID, "tick: needs a time or \"seen\", not %.64s",
                       GD_TEXT(tick));
    }
    sw_engine_set_time(query, seen, number ? gd_to_float(tick) : NAN);
    return SW_OK;
}

/* An item of 2 numbers is a column, and one of 3 or 6 is points. One number is an ID. */
static void shift_items(sw_numbers *numbers, size_t each, sw_v3 shift)
{
    const size_t stride = each == 2 ? 2 : 3;
    for (size_t i = 0; each > 1 && i + stride <= numbers->count; i += stride) {
        numbers->at[i] += shift.x;
        numbers->at[i + stride - 1] += shift.z;
    }
}

static sw_status write_query(const char *name, gd_value fields, sw_v3 shift, sw_query *query,
                             sw_numbers *numbers, sw_error *error)
{
    static const char *const others[] = {"items", "tick", NULL};
    int kind;
    SW_TRY(find_kind(name, query_name, SW_QUERY_KIND_END, &kind, error));
    const size_t each = sw_query_type_of((sw_query_kind)kind)->numbers;
    *query = sw_query_default((sw_query_kind)kind);
    SW_TRY(sw_record_write(fields, &sw_engine_query_schema, query, others + (each == 0), error));
    sw_record_shift(&sw_engine_query_schema, query, shift);
    SW_TRY(write_time(stated(fields, "tick"), query, error));
    if (each == 0) {
        return SW_OK;
    }
    SW_TRY(sw_locate(sw_record_numbers(stated(fields, "items"), numbers, error), error, "items"));
    shift_items(numbers, each, shift);
    query->numbers = numbers->at;
    query->count = numbers->count / each;
    return numbers->count % each == 0
               ? SW_OK
               : sw_fail(error, SW_INVALID, "items: needs %zu numbers for each, and has %zu in all",
                         each, numbers->count);
}

static gd_value query(void *self, const gd_value *arguments)
{
    sw_client_node *node = self;
    const char *name = GD_TEXT(arguments[0]);
    sw_query asked = {0};
    sw_numbers numbers = {0};
    uint64_t ticket = 0;
    sw_error error = {0};
    if (write_query(name, arguments[1], node->shift, &asked, &numbers, &error) == SW_OK &&
        sw_client_node_open(node, &error) == SW_OK) {
        (void)sw_client_query(node->client, &asked, &ticket, &error);
    }
    free(numbers.at);
    return sw_request_begin(node, name, &asked, ticket, &error);
}

/* Its holder is the `body` or the `player` that is stated, or else the world. */
static sw_status write_value(gd_value fields, sw_value *value, sw_error *error)
{
    value->holder = is_stated(fields, "body")     ? SW_HOLDER_BODY
                    : is_stated(fields, "player") ? SW_HOLDER_PLAYER
                                                  : SW_HOLDER_WORLD;
    SW_TRY(
        sw_record_write(fields, &sw_value_schema, value, (const char *[]){"value", NULL}, error));
    const gd_value given = stated(fields, "value");
    const gd_type type = gd_type_of(given);
    if (gd_is_text(given)) {
        const gd_value bytes = gd_call(given, "to_utf8_buffer");
        gd_call(bytes, "append", gd_int(0));
        value->type = SW_VALUE_TEXT;
        value->text = gd_packed_items(bytes, &(size_t){0});
    } else if (type == GD_TYPE(INT) || type == GD_TYPE(FLOAT)) {
        value->type = SW_VALUE_NUMBER;
        value->number = gd_to_float(given);
    } else if (type == GD_TYPE(BOOL)) {
        value->type = SW_VALUE_BOOLEAN;
        value->boolean = gd_to_bool(given);
    } else if (type != GD_TYPE(NIL)) {
        return sw_fail(error, SW_INVALID, "value: needs a number, a bool, text or null, not a %s",
                       GD_TEXT(gd_type_name(given)));
    }
    return SW_OK;
}

/* The keys of a payload stand beside that of what it acts on. */
static sw_status write_command(const char *name, gd_value fields, sw_v3 shift, sw_command *command,
                               sw_error *error)
{
    int kind;
    SW_TRY(find_kind(name, command_name, SW_COMMAND_KIND_END, &kind, error));
    *command = sw_command_default((sw_command_kind)kind);
    if (kind == SW_COMMAND_SET_VALUE) {
        return write_value(fields, &command->as.set_value, error);
    }
    const sw_schema schema = sw_command_schema(sw_command_type_of(command->kind));
    const sw_field *payload = &(sw_field){.schema = &(sw_schema){0}};
    const char *own[3] = {0};
    size_t own_count = 0;
    SW_EACH (const sw_field, field, schema.fields, schema.field_count) {
        if (field->schema) {
            payload = field;
        } else {
            own[own_count++] = field->key;
        }
    }
    SW_TRY(sw_record_write(fields, payload->schema, (char *)command + payload->offset, own, error));
    sw_record_shift(payload->schema, (char *)command + payload->offset, shift);
    SW_EACH (const sw_field, field, schema.fields, schema.field_count) {
        const bool optional = field->flag && field->flag[0] == '[';
        if (field != payload && is_stated(fields, field->key)) {
            SW_TRY(sw_record_write_field(stated(fields, field->key), field, command, error));
        } else if (field != payload && !optional) {
            return sw_fail(error, SW_INVALID, "needs a value for \"%s\"", field->key);
        }
    }
    return SW_OK;
}

static gd_value command(void *self, const gd_value *arguments)
{
    sw_client_node *node = self;
    const char *name = GD_TEXT(arguments[0]);
    sw_command given;
    uint64_t ticket = 0;
    sw_error error = {0};
    if (write_command(name, arguments[1], node->shift, &given, &error) == SW_OK &&
        sw_client_node_open(node, &error) == SW_OK) {
        (void)sw_client_command(node->client, &given, gd_to_bool(arguments[2]) ? SW_DURABLE : 0,
                                &ticket, &error);
    }
    return sw_request_begin(node, name, NULL, ticket, &error);
}

static gd_value grant(void *self, const gd_value *arguments)
{
    sw_client_node *node = self;
    const uint32_t rights = (gd_to_bool(arguments[2]) ? SW_GRANT_STEER : 0U) |
                            (gd_to_bool(arguments[3]) ? SW_GRANT_SEE : 0U);
    uint64_t ticket = 0;
    sw_error error = {0};
    if (sw_client_node_open(node, &error) == SW_OK) {
        (void)sw_client_grant(node->client, (sw_player_id)gd_to_int(arguments[0]),
                              (sw_body_id)gd_to_int(arguments[1]), rights, &ticket, &error);
    }
    return sw_request_begin(node, "grant", NULL, ticket, &error);
}

#define REQUEST GD_GIVES(OBJECT), .of = "SeawayRequest"

const gd_method sw_command_methods[] = {
    {"query",
     query,
     {REQUEST},
     {{GD_SLOT("kind", STRING)}, {GD_SLOT("fields", DICTIONARY), .optional = true}},
     "Asks the server, as with [code]query(\"overlaps\", {at = blast, radius = 20, tick = "
     "\"seen\"})[/code]. Points, rays and bodies go in an array of [code]items[/code]."},
    {"command",
     command,
     {REQUEST},
     {{GD_SLOT("kind", STRING)},
      {GD_SLOT("fields", DICTIONARY)},
      {GD_SLOT("durable", BOOL), .optional = true}},
     "For an admin: changes the world, as with [code]command(\"spawn\", {model = \"crate\", at = "
     "Vector3.UP})[/code]. If [param durable], it finishes only once it is safely recorded."},
    {"grant",
     grant,
     {REQUEST},
     {{GD_SLOT("player_id", INT)},
      {GD_SLOT("body_id", INT)},
      {GD_SLOT("steer", BOOL), .optional = true, .number = true},
      {GD_SLOT("see", BOOL), .optional = true}},
     "For an admin: sets whether a player steers a body, and sees it at any distance."},
    {0}};

/* The `---@meta` file for the Lua language server, from the same tables as the functions. */
#include <string.h>

#include "kernel/tables/commands.h"
#include "rules/fields.h"
#include "rules/queries.h"

/* The functions that no table describes. */
static const char by_hand[] =
    "---@alias seaway.BodyRef integer|string An ID, or a name\n"
    "---@alias seaway.Value number|string|boolean\n"
    "---@alias seaway.Audience \"all\"|\"team\"|\"owner\"|\"server\"\n"
    "---@alias seaway.Frame seaway.BodyRef|{position: number[], rotation: number[]}\n\n"
    "---@class seaway\n---@field tick_rate integer Ticks a second\nseaway = {}\n\n";

static const struct {
    const char *name, *help, *parameters, *result;
} functions[] = {
    {"find", "The ID of the first body of that name", "name string", "integer?"},
    {"exists", "Whether there is such a body", "body? seaway.BodyRef", "boolean"},
    {"holds", "Whether this node of a cluster holds a body, or with none the world as a whole",
     "body? seaway.BodyRef", "boolean"},
    {"body", "A body as it is now", "body? seaway.BodyRef", "seaway.Body?"},
    {"joint", "A joint as it is now", "joint? integer", "seaway.Joint?"},
    {"joints", "Every joint, or a body's", "body? seaway.BodyRef", "seaway.Joint[]"},
    {"to_world", "A point of a body, in the world", "body seaway.Frame;point number[]", "number[]"},
    {"to_local", "A point of the world, in a body's frame", "body seaway.Frame;point number[]",
     "number[]"},
    {"rotate", "Turns a vector by a quaternion", "rotation number[];vector number[]", "number[]"},
    {"tick", "The latest tick", "", "integer"},
    {"after", "Calls a function once, later", "seconds number;callback function", "integer timer"},
    {"every", "Calls a function again and again", "seconds number;callback function",
     "integer timer"},
    {"cancel", "Stops a timer", "timer? integer", "boolean running"},
    {"deadline", "The tick that comes so much later, to keep in a value", "seconds number",
     "integer tick"},
    {"on_deadline", "When a value of that name is a tick that has come, removes it and calls back",
     "name string;callback fun(id:integer?,holder:\"body\"|\"player\"|\"world\")", NULL},
    {"players", "Those who are connected, in order of ID", "", "integer[]"},
    {"send", "Sends a message to a player",
     "player integer;name string;data? string;options? {unreliable: boolean}", "boolean sent"},
    {"send_team", "Sends a message to a team",
     "team string|integer;name string;data? string;options? {unreliable: boolean}", "boolean sent"},
    {"broadcast", "Sends a message to all",
     "name string;data? string;options? {unreliable: boolean}", "boolean sent"},
    {"grant", "Lets a player steer a body",
     "player integer;body seaway.BodyRef;rights? {steer: boolean?, see: boolean?}", "boolean done"},
    {"revoke", "Takes a body from a player", "player integer;body seaway.BodyRef", "boolean done"},
    {"sight", "Sets where and how far a player may see",
     "player integer;sight? {at: number[]?, range: number?}", "boolean done"},
    {"hide", "Hides a body from a player", "player integer;body seaway.BodyRef", "boolean done"},
    {"reveal", "Stops hiding it", "player integer;body seaway.BodyRef", "boolean done"},
    {"kick", "Removes a player", "player integer", "boolean done"},
    {"match", "The match's name, if it has one", "", "string?"},
    {"end_match", "Ends the match, and so stops the server", "reason? string", NULL},
    {"set", "Sets a body's value",
     "body seaway.BodyRef;name string;value seaway.Value?;audience? seaway.Audience", NULL},
    {"increment", "Adds to a body's number, by 1 unless told",
     "body seaway.BodyRef;name string;amount? number;audience? seaway.Audience", NULL},
    {"get", "A body's value", "body seaway.BodyRef;name string", "any"},
    {"values", "All of a body's values", "body seaway.BodyRef", "table<string, seaway.Value>"},
    {"clear", "Removes all of a body's values", "body seaway.BodyRef", NULL},
    {"bodies_with", "The bodies that have this value, in order of ID", "name string", "integer[]"},
    {"set_player", "Sets a player's value",
     "player integer;name string;value seaway.Value?;audience? seaway.Audience", NULL},
    {"increment_player", "Adds to a player's number, by 1 unless told",
     "player integer;name string;amount? number;audience? seaway.Audience", NULL},
    {"get_player", "A player's value", "player integer;name string", "any"},
    {"player_values", "All of a player's values", "player integer", "table<string, seaway.Value>"},
    {"clear_player", "Removes all of a player's values", "player integer", NULL},
    {"players_with", "The players, connected or not, who have this value, in order of ID",
     "name string", "integer[]"},
    {"set_world", "Sets a value of the world",
     "name string;value seaway.Value?;audience? seaway.Audience", NULL},
    {"increment_world", "Adds to the world's number, by 1 unless told",
     "name string;amount? number;audience? seaway.Audience", NULL},
    {"get_world", "A value of the world", "name string", "any"},
    {"world_values", "All of the world's values", "", "table<string, seaway.Value>"},
    {"clear_world", "Removes all of the world's values", "", NULL},
};

static void print_by_hand(FILE *to)
{
    for (size_t i = 0; i < SW_COUNT(functions); i++) {
        char names[128] = "";
        fprintf(to, "---%s\n", functions[i].help);
        for (const char *at = functions[i].parameters; *at; at += *at == ';') {
            const size_t length = strcspn(at, ";"), used = strlen(names);
            fprintf(to, "---@param %.*s\n", (int)length, at);
            snprintf(names + used, sizeof names - used, "%s%.*s", used ? ", " : "",
                     (int)strcspn(at, "? "), at);
            at += length;
        }
        if (functions[i].result) {
            fprintf(to, "---@return %s\n", functions[i].result);
        }
        fprintf(to, "function seaway.%s(%s) end\n\n", functions[i].name, names);
    }
}

static void print_type(FILE *to, const sw_field *field, bool stated);

static void print_struct_type(FILE *to, const sw_schema *schema, bool stated)
{
    if (sw_schema_is_bare(schema)) {
        print_type(to, schema->fields, stated);
        return;
    }
    const char *separator = "{";
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        if (!field->hidden) {
            fprintf(to, "%s%s%s: ", separator, field->key, stated ? "?" : "");
            print_type(to, field, stated);
            separator = ", ";
        }
    }
    fputc('}', to);
}

/* `stated` if a script gives it, and not if it reads it. */
static void print_type(FILE *to, const sw_field *field, bool stated)
{
    const char *const *choices = sw_field_rules(field)->choices;
    if (sw_lua_members(field)) {
        print_struct_type(to, sw_lua_members(field), stated);
    } else if (field->type == SW_FIELD_ENUM) {
        for (size_t i = 0; choices[i]; i++) {
            fprintf(to, "%s\"%s\"", i > 0 ? "|" : "", choices[i]);
        }
    } else {
        const bool real = field->type == SW_FIELD_F32 || field->type == SW_FIELD_F64 ||
                          field->type == SW_FIELD_AXIS;
        const bool text = field->type == SW_FIELD_NAME || field->type == SW_FIELD_HASH ||
                          strcmp(field->key, "water") == 0;
        fputs(text                                     ? "string"
              : real                                   ? "number"
              : field->type == SW_FIELD_BOOL           ? "boolean"
              : field->type == SW_FIELD_BODY && stated ? "seaway.BodyRef"
                                                       : "integer",
              to);
    }
    if (sw_field_capacity(field) > 1 && (sw_field_is_struct(field) || !sw_lua_members(field))) {
        fputs("[]", to);
    }
}

static void print_fields(FILE *to, const sw_schema *schema, bool stated)
{
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        if (field->hidden) {
            continue;
        }
        if (field->type == SW_FIELD_INLINE || field->type == SW_FIELD_OPTION) {
            print_fields(to, field->schema, stated);
            continue;
        }
        const char *help = field->help ? field->help : sw_field_rules(field)->help;
        fprintf(to, "---@field %s%s ", stated ? sw_lua_key(field) : field->key,
                stated && (!field->required || field->kinds) ? "?" : "");
        if (schema == &sw_hit_schema && strcmp(field->key, "kind") == 0) {
            fputs("\"water\"|\"terrain\"|\"body\"|\"interior\"", to);
        } else {
            print_type(to, field, stated);
        }
        fprintf(to, "%s%s\n", help ? " " : "", help ? help : "");
    }
}

static void print_command(FILE *to, sw_command_kind kind)
{
    const sw_command_type *type = sw_command_type_of(kind);
    const sw_schema schema = sw_command_schema(type);
    const sw_field *last = &schema.fields[schema.field_count - 1];
    if (last->type == SW_FIELD_STRUCT) {
        fprintf(to, "---@class (exact) seaway.command.%s\n", type->name);
        print_fields(to, last->schema, true);
        fputc('\n', to);
    }
    fprintf(to, "---%s\n", type->verb.summary ? type->verb.summary : "A command for the next tick");
    SW_EACH (const sw_field, field, schema.fields, schema.field_count) {
        fprintf(to, "---@param %s%s ", field->key, field->flag && field->flag[0] == '[' ? "?" : "");
        if (field->type == SW_FIELD_STRUCT) {
            fprintf(to, "seaway.command.%s", type->name);
        } else if (kind == SW_COMMAND_CHANNELS && field == last) {
            fputs("table<string, number>", to);
        } else {
            print_type(to, field, true);
        }
        fputc('\n', to);
    }
    fprintf(to, "%sfunction seaway.%s(%s%s%s) end\n\n",
            kind == SW_COMMAND_SPAWN || kind == SW_COMMAND_JOIN ? "---@return integer id\n" : "",
            type->name, schema.fields[0].key, schema.field_count > 1 ? ", " : "",
            schema.field_count > 1 ? last->key : "");
}

static void print_result(FILE *to, const sw_query_type *type, const char *suffix)
{
    fputs("---@return ", to);
    if (sw_schema_is_bare(type->answer)) {
        print_struct_type(to, type->answer, false);
    } else {
        fprintf(to, "seaway.answer.%s", type->name);
    }
    fprintf(to, "%s\n", suffix);
}

static void print_query(FILE *to, sw_query_kind kind)
{
    static const char options[] = "---@param options? seaway.QueryOptions\n";
    const sw_query_type *type = sw_query_type_of(kind);
    if (!sw_schema_is_bare(type->answer)) {
        fprintf(to, "---@class seaway.answer.%s\n", type->name);
        print_fields(to, type->answer, false);
        if (type->answer == &sw_hit_schema && type->scope == SW_SCOPE_REWIND) {
            print_fields(to, &sw_hit_detail_schema, false);
        }
        fputc('\n', to);
    }
    const bool report = type->scope == SW_SCOPE_REPORT;
    fprintf(to, "%s%s",
            type->subject.key   ? "---@param body seaway.BodyRef\n"
            : type->numbers > 0 ? "---@param items table\n"
                                : "",
            report ? "" : options);
    print_result(to, type, type->most > 1 ? "[]" : "");
    fprintf(to, "function seaway.%s(%s%s) end\n\n", sw_lua_query_name(kind),
            type->subject.key   ? "body"
            : type->numbers > 0 ? "items, "
                                : "",
            report ? "" : "options");
    char name[SW_NAME_SIZE];
    if (sw_lua_single_query_name(kind, name)) {
        const sw_query_item *item = sw_lua_query_item(type->numbers);
        const char *second = item->arguments[1].name;
        for (int i = 0; i < (second ? 2 : 1); i++) {
            fprintf(to, "---@param %s %s\n", item->arguments[i].name, item->arguments[i].type);
        }
        fputs(options, to);
        print_result(to, type, "?");
        fprintf(to, "function seaway.%s(%s, %s%soptions) end\n\n", name, item->arguments[0].name,
                second ? second : "", second ? ", " : "");
    }
}

static void print_event(FILE *to, sw_event_kind kind)
{
    const sw_event_type *type = sw_event_type_of(kind);
    fprintf(to,
            "---%s\n---@class seaway.event.%s\n---@field event string\n---@field tick integer\n",
            type->help, type->name);
    fputs(type->bodiless ? "" : "---@field body integer\n---@field position number[]\n", to);
    if (kind == SW_EVENT_MESSAGE || kind == SW_EVENT_INPUT) {
        fputs("---@field name string\n---@field time number The tick that the player saw\n", to);
    }
    print_fields(to, type->schema, false);
    fputs(kind == SW_EVENT_MESSAGE ? "---@field data string\n\n"
          : kind == SW_EVENT_LEAVE ? "---@field reason string\n\n"
                                   : "\n",
          to);
}

static void print_events(FILE *to)
{
    for (sw_event_kind kind = 0; kind < SW_EVENT_KIND_END; kind++) {
        if (sw_handler_name((int)kind)) {
            print_event(to, kind);
        }
    }
    fputs("---Adds a handler\n---@param event \"start\"\n---@param handler fun()\n"
          "---@overload fun(event: \"tick\", handler: fun(tick: integer))\n",
          to);
    for (int kind = 0; kind < SW_EVENT_KIND_END; kind++) {
        const char *name = sw_handler_name(kind);
        if (name) {
            fprintf(to, "---@overload fun(event: \"%s\", handler: fun(%sevent: seaway.event.%s))\n",
                    name,
                    kind == SW_EVENT_JOIN || kind == SW_EVENT_LEAVE ? "player: integer, " : "",
                    name);
        }
    }
    fputs("function seaway.on(event, handler) end\n", to);
}

void sw_rules_print_annotations(FILE *to)
{
    fprintf(to, "---@meta\n-- What rules can call in Seaway %s, from `seaway annotations`.\n\n%s",
            sw_version(), by_hand);
    fputs("---@class seaway.Body\n---@field name string\n---@field model string\n"
          "---@field channels table<string, number>\n",
          to);
    print_fields(to, &sw_lua_body_schema, false);
    print_fields(to, &sw_flooding_schema, false);
    fputs("\n---@class seaway.Joint\n---@field ends number[][]\n", to);
    print_fields(to, &sw_joint_schema, false);
    sw_field rows[SW_MOST_QUERY_OPTIONS];
    const sw_schema options = sw_lua_query_options(rows);
    fputs("\n---@class (exact) seaway.QueryOptions\n", to);
    print_fields(to, &options, true);
    fputc('\n', to);
    print_by_hand(to);
    for (sw_command_kind kind = SW_COMMAND_SPAWN; kind < SW_COMMAND_KIND_END; kind++) {
        if (sw_lua_has_command(kind)) {
            print_command(to, kind);
        }
    }
    for (sw_query_kind kind = SW_QUERY_HEIGHTS; kind < SW_QUERY_KIND_END; kind++) {
        if (sw_lua_query_name(kind)) {
            print_query(to, kind);
        }
    }
    print_events(to);
}

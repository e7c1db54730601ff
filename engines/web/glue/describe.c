/* Tells JavaScript the layout of all that it reads and writes, as JSON made from the tables, and
 * checks what it writes against them. */
#include <seaway/shader.h>
#include <stdarg.h>
#include <stdio.h>

#include "content/schema_water.h"
#include "engines/web/glue/glue.h"
#include "kernel/tables/body_fields.h"
#include "kernel/tables/commands.h"
#include "kernel/tables/events.h"
#include "kernel/tables/queries.h"
#include "kernel/text.h"
#include "kernel/visual/tile.h"

static sw_writer json;

/* No key or label needs escaping, and single quotes stand for double ones. */
SW_PRINTF(1, 2) static void put(const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *at = text; *at; at++) {
        sw_write_bytes(&json, *at == '\'' ? "\"" : at, 1);
    }
}

/* Closes a list or an object, each of whose items ends with a comma. */
static void end(const char *bracket)
{
    json.size -= json.size > 0 && json.bytes[json.size - 1] == ',';
    put("%s,", bracket);
}

static void put_schema(const sw_schema *schema);

static void put_field(const sw_field *field)
{
    static const char *const types[] = {
        [SW_FIELD_BOOL] = "bool",     [SW_FIELD_AXIS] = "axis",     [SW_FIELD_I32] = "i32",
        [SW_FIELD_U16] = "unsigned",  [SW_FIELD_U32] = "unsigned",  [SW_FIELD_U64] = "unsigned",
        [SW_FIELD_F32] = "f32",       [SW_FIELD_F64] = "f64",       [SW_FIELD_ENUM] = "enum",
        [SW_FIELD_ID] = "id",         [SW_FIELD_BODY] = "id",       [SW_FIELD_HASH] = "hash",
        [SW_FIELD_NAME] = "name",     [SW_FIELD_PATH] = "text",     [SW_FIELD_STRUCT] = "struct",
        [SW_FIELD_INLINE] = "inline", [SW_FIELD_OPTION] = "option", [SW_FIELD_LIST] = "list",
        [SW_FIELD_TEXT] = "text"};
    const sw_field *rules = sw_field_rules(field);
    const bool has_count = field->counted || field->type == SW_FIELD_LIST;
    const bool is_bit = field->type == SW_FIELD_BOOL && field->if_set.mask != 0;
    put("{'row':%zu,'key':'%s','fileKey':'%s','type':'%s','offset':%zu,'unit':%zu,'capacity':%zu,",
        (size_t)field, field->key, field->file_key ? field->file_key : field->key,
        types[field->type], field->offset,
        sw_field_is_struct(field) ? field->schema->size : sw_field_unit(field),
        is_bit ? 1 : sw_field_capacity(field));
    put("'countOffset':%d,'mask':%d,'hidden':%d,'choices':[",
        has_count ? (int)field->count_offset : -1, is_bit ? field->if_set.mask : 0xFF,
        field->hidden);
    for (const char *const *choice = rules->choices; choice && *choice; choice++) {
        put("'%s',", *choice);
    }
    end("]");
    put("'schema':");
    put_schema(rules->schema);
    end("}");
}

/* One that lasts has an `address`, for `checkStated`. */
static void put_rows(const sw_schema *schema, const sw_schema *address)
{
    put("{'address':%zu,'size':%zu,'fields':[", (size_t)address, schema->size);
    for (size_t i = 0; i < schema->field_count; i++) {
        put_field(&schema->fields[i]);
    }
    end("]");
    end("}");
}

static void put_schema(const sw_schema *schema)
{
    if (schema) {
        put_rows(schema, schema);
    } else {
        put("null,");
    }
}

static void put_structs(void)
{
    static const struct {
        const char *name;
        const sw_schema *schema;
    } structs[] = {
        {"options", &sw_web_options_schema},  {"frame", &sw_web_frame_schema},
        {"value", &sw_web_value_schema},      {"event", &sw_engine_event_schema},
        {"message", &sw_web_message_schema},  {"statistics", &sw_engine_statistics_schema},
        {"body", &sw_web_body_schema},        {"detail", &sw_engine_detail_schema},
        {"joint", &sw_engine_joint_schema},   {"axes", &sw_axes_schema},
        {"sample", &sw_engine_sample_schema}, {"hit", &sw_engine_hit_schema},
        {"shot", &sw_web_shot_schema},        {"ripples", &sw_web_ripples_schema},
        {"field", &sw_web_field_schema},      {"model", &sw_web_model_schema},
        {"mesh", &sw_web_mesh_schema},        {"terrain", &sw_web_terrain_schema},
        {"water", &sw_basin_schema},          {"tile", &sw_web_tile_schema},
        {"layer", &sw_web_layer_schema},      {"query", &sw_engine_query_schema},
        {"reply", &sw_web_reply_schema},
    };
    put("'structs':{");
    for (size_t i = 0; i < SW_COUNT(structs); i++) {
        put("'%s':", structs[i].name);
        put_schema(structs[i].schema);
    }
    end("}");
}

static void put_kinds(void)
{
    put("'events':[");
    for (sw_event_kind kind = 0; kind < SW_EVENT_KIND_END; kind++) {
        if (sw_event_is_for_game(kind)) {
            put("null,");
        } else {
            put("{'kind':%d,'name':'%s','schema':", kind, sw_event_type_of(kind)->name);
            put_schema(sw_event_type_of(kind)->schema);
            end("}");
        }
    }
    end("]");
    put("'queries':[");
    for (sw_query_kind kind = 1; kind < SW_QUERY_KIND_END; kind++) {
        const sw_query_type *type = sw_query_type_of(kind);
        put("{'kind':%d,'name':'%s','numbers':%zu,'schema':", kind, type->name, type->numbers);
        put_schema(sw_engine_answer_schema(type));
        end("}");
    }
    end("]");
    put("'commands':[");
    for (sw_command_kind kind = 1; kind < SW_COMMAND_KIND_END; kind++) {
        const sw_command_type *type = sw_command_type_of(kind);
        const sw_schema schema = sw_command_schema(type);
        if (!type->internal && schema.field_count > 0) {
            put("{'kind':%d,'name':'%s','schema':", kind, type->name);
            put_rows(&schema, NULL);
            end("}");
        }
    }
    end("]");
}

/* lib/module.d.ts has its form. NULL if memory ran out. */
SW_EXPORT(describe) const void *js_describe(void)
{
    put("{'axisFull':%d,'maxTick':%.0f,'uniformCount':%zu,", SW_AXIS_FULL, (double)SW_MAX_TICK,
        sizeof(sw_shader_uniforms) / sizeof(uint32_t));
    put("'tile':{'cells':%d,'apron':%d,'side':%d},", SW_MESH_CELLS, SW_MESH_APRON, SW_MESH_SIDE);
    put("'statuses':{");
#define PUT_STATUS(constant, number, name, description) put("'%d':'%s',", number, name);
    SW_STATUS_MAP(PUT_STATUS)
    end("}");
    put_structs();
    put_kinds();
    end("}");
    if (json.failed) {
        return NULL;
    }
    json.bytes[json.size - 1] = '\0';
    return json.bytes;
}

/* Call it before a field is written. */
SW_EXPORT(noteStated) sw_status js_note_stated(const sw_field *field, void *owner)
{
    sw_field_note_stated(field, owner);
    return !sw_field_suits_kind(field, owner)
               ? sw_fail(&sw_web_error, SW_INVALID, "this kind has no such key")
           : !sw_field_is_present(field, owner)
               ? sw_fail(&sw_web_error, SW_INVALID, "give this or \"%s\", not both", field[-1].key)
               : SW_OK;
}

SW_EXPORT(isRequired) bool js_is_required(const sw_field *field, const void *owner)
{
    return field->required && sw_field_suits_kind(field, owner);
}

SW_EXPORT(setNumber)
sw_status js_set_number(const sw_field *field, void *owner, size_t index, double value)
{
    if (!sw_field_is_id(field)) {
        SW_TRY(sw_field_check(field, value, &sw_web_error));
    }
    sw_field_set(field, owner, index, value);
    return SW_OK;
}

SW_EXPORT(setName) sw_status js_set_name(const sw_field *field, char *owner, const char *name)
{
    return sw_name_copy(owner + field->offset, name, &sw_web_error);
}

/* `given` has bit i set where field i is stated. */
SW_EXPORT(checkStated) sw_status js_check_stated(const sw_schema *schema, void *value, double given)
{
    return schema && schema->check ? schema->check(value, (uint64_t)given, &sw_web_error) : SW_OK;
}

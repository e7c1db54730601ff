/* A recording or a server is outside input: any number can stand in an enum, and any bytes in a
 * name. */
#include "cli/schema_json.h"

#include "cli/output.h"
#include "content/world.h"
#include "kernel/body/gear/channels.h"
#include "kernel/labels.h"
#include "kernel/tables/commands.h"
#include "kernel/tables/field.h"
#include "kernel/tables/queries.h"
#include "kernel/text.h"
#include "program/value_json.h"

static json_t *of_field(const sw_field *field, const char *owner);

static json_t *of_bit_set(uint64_t bits)
{
    json_t *list = json_array();
    for (int i = 0; i < 64; i++) {
        if (bits >> i & 1) {
            json_array_append_new(list, json_integer(i));
        }
    }
    return list;
}

static json_t *of_item(const sw_field *field, const char *owner, size_t index)
{
    if (sw_field_is_struct(field)) {
        const char *item = owner + field->offset + index * field->schema->size;
        return sw_schema_is_bare(field->schema) ? of_field(field->schema->fields, item)
                                                : cli_json_add(json_object(), field->schema, item);
    }
    const uint64_t bits = sw_field_bits(field, owner, index);
    const double number = sw_field_get(field, owner, index);
    switch (field->type) {
    case SW_FIELD_BOOL:
        return json_boolean(bits);
    case SW_FIELD_AXIS:
    case SW_FIELD_F32:
    case SW_FIELD_F64:
        return sw_json_number(number);
    case SW_FIELD_I32:
        return field->nullable && number == field->null_at ? json_null()
                                                           : json_integer((json_int_t)number);
    case SW_FIELD_ENUM:
        return json_string(sw_label(sw_field_rules(field)->choices, bits));
    case SW_FIELD_ID:
    case SW_FIELD_BODY:
        return cli_json_id(bits);
    case SW_FIELD_HASH:
        return cli_json_hash(bits);
    default:
        return field->bit_set ? of_bit_set(bits) : json_integer((json_int_t)bits);
    }
}

static json_t *of_field(const sw_field *field, const char *owner)
{
    if (field->type == SW_FIELD_NAME) {
        const char *name = owner + field->offset;
        return sw_name_check(name, NULL) == SW_OK ? json_string(name) : json_null();
    }
    const size_t count = sw_field_count(field, owner);
    bool null = field->nullable && !field->counted;
    for (size_t i = 0; null && i < count; i++) {
        null = sw_field_get(field, owner, i) == field->null_at;
    }
    if (null || (count == 1 && !field->counted)) {
        return null ? json_null() : of_item(field, owner, 0);
    }
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, of_item(field, owner, i));
    }
    return list;
}

json_t *cli_json_add(json_t *object, const sw_schema *schema, const void *value)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (field->hidden || !sw_field_is_present(field, value) ||
            !(field->always_printed || sw_field_suits_kind(field, value))) {
            continue;
        }
        uint32_t count;
        if (field->type == SW_FIELD_INLINE) {
            cli_json_add(object, field->schema, (const char *)value + field->offset);
        } else if (field->type != SW_FIELD_OPTION) {
            json_object_set_new(object, field->key, of_field(field, value));
        } else if (sw_field_items(field, value, &count)) {
            cli_json_add(object, field->schema, sw_field_items(field, value, &count));
        }
    }
    return object;
}

void cli_json_add_gear(json_t *object, const sw_body_detail *detail)
{
    for (size_t i = 0; i < sw_gear_schema.field_count; i++) {
        const sw_field *field = &sw_gear_schema.fields[i];
        if (sw_field_count(field, detail) > 0) {
            json_object_set_new(object, field->key, of_field(field, (const char *)detail));
        }
    }
    for (size_t i = 0; i < detail->channel_count; i++) {
        const sw_channel *channel = &detail->channels[i];
        if (channel->kind != SW_CHANNEL_BUTTON) {
            json_object_set_new(json_array_get(json_object_get(object, "channels"), i), "value",
                                sw_json_number(sw_channel_number(channel->kind, channel->value)));
        }
    }
}

/* The ID of a define's item, which leaves out a model's triangles. */
static json_t *of_content(const sw_command *define)
{
    sw_bundle bundle;
    return sw_bundle_read(define->as.content.bytes, define->as.content.size, &bundle, NULL) == SW_OK
               ? cli_json_hash(sw_item_id(bundle.item, bundle.item_size))
               : json_null();
}

json_t *cli_json_command(const sw_command *command)
{
    const sw_command_type *type = sw_command_type_of(command->kind);
    const sw_schema schema = sw_command_schema(type);
    json_t *object = cli_json_add(json_object(), &sw_envelope_schema, command);
    json_object_set_new(object, "kind", json_string(type->name));
    if (command->kind == SW_COMMAND_DEFINE) {
        json_object_set_new(object, "content", of_content(command));
    }
    cli_json_add(object, &schema, command);
    if (command->kind == SW_COMMAND_SET_VALUE) {
        const sw_value *value = &command->as.set_value;
        json_t *fields = json_object_get(object, "set_value");
        json_object_set_new(fields, "value", sw_json_value(value));
        if (!value->increment) { /* as none in a recording is */
            json_object_del(fields, "increment");
        }
    }
    return object;
}

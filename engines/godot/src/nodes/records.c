#include "nodes/records.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/labels.h"
#include "kernel/tables/field.h"
#include "kernel/text.h"
#include "nodes/body.h"

/* By the tables' own names. A point of a body is a float, or its key starts with "local_". */
static bool is_world_point(const sw_field *field)
{
    static const char *const keys[] = {"", "at", "to", "position"};
    for (size_t i = 0; i < SW_COUNT(keys); i++) {
        if (strcmp(field->key, keys[i]) == 0) {
            return field->type == SW_FIELD_F64 && field->bytes > sizeof(double);
        }
    }
    return false;
}

/* Reading. */

typedef struct reading {
    const sw_traits *traits; /* or NULL */
    sw_v3 shift;
} reading;

static gd_value read_struct(const sw_schema *schema, const char *value, reading with);

static bool is_real(const sw_field *field)
{
    return field->type == SW_FIELD_F32 || field->type == SW_FIELD_F64 ||
           field->type == SW_FIELD_AXIS;
}

static gd_value read_choice(const sw_field *field, uint64_t choice, reading with)
{
    if (!field->more_choices || !with.traits || choice < SW_AXIS_COUNT) {
        return gd_text(sw_label(field->choices, choice));
    }
    const uint64_t channel = choice - SW_AXIS_COUNT;
    return gd_text(channel < with.traits->channel_count ? with.traits->channels[channel].name : "");
}

static gd_value read_item(const sw_field *field, const char *owner, size_t index, reading with)
{
    if (field->schema) {
        with.shift = strncmp(field->key, "local_", 6) == 0 ? (sw_v3){0} : with.shift;
        return read_struct(field->schema, owner + field->offset + index * field->schema->size,
                           with);
    }
    if (is_real(field)) {
        return gd_float(sw_field_get(field, owner, index));
    }
    const uint64_t bits = sw_field_bits(field, owner, index);
    switch (field->type) {
    case SW_FIELD_BOOL:
        return gd_bool(bits);
    case SW_FIELD_ENUM:
        return read_choice(sw_field_rules(field), bits, with);
    case SW_FIELD_I32:
        return gd_int((int32_t)bits);
    default:
        return gd_int((int64_t)bits);
    }
}

static gd_value read_list(const sw_field *field, const char *owner, reading with)
{
    const gd_value list = gd_empty(GD_TYPE(ARRAY));
    uint32_t count;
    const char *items = sw_field_items(field, owner, &count);
    for (uint32_t i = 0; i < count; i++) {
        gd_call(list, "append", read_struct(field->schema, items + i * field->schema->size, with));
    }
    return list;
}

static gd_value read_field(const sw_field *field, const char *owner, reading with)
{
    if (field->type == SW_FIELD_NAME) {
        return gd_format("%.*s", (int)field->bytes, owner + field->offset);
    }
    if (field->type == SW_FIELD_TEXT || field->type == SW_FIELD_PATH) {
        return gd_text(sw_field_text(field, owner));
    }
    if (field->type == SW_FIELD_LIST) {
        return read_list(field, owner, with);
    }
    if (field->type == SW_FIELD_AXIS && field->schema) {
        return read_struct(field->schema, owner + field->offset, with);
    }
    const size_t count = sw_field_count(field, owner);
    if (count == 1 && !field->counted) {
        return read_item(field, owner, 0, with);
    }
    if (is_real(field) && !field->counted &&
        (count == 3 || (count == 4 && strstr(field->key, "rotation")))) {
        const double shift[4] = {with.shift.x, 0.0, with.shift.z};
        const bool shifted = count == 3 && is_world_point(field);
        float numbers[4];
        for (size_t i = 0; i < count; i++) {
            numbers[i] = (float)(sw_field_get(field, owner, i) - (shifted ? shift[i] : 0.0));
        }
        return gd_from(count == 3 ? GD_TYPE(VECTOR3) : GD_TYPE(QUATERNION), numbers);
    }
    const gd_value list = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 0; i < count; i++) {
        gd_call(list, "append", read_item(field, owner, i, with));
    }
    return list;
}

static void add_fields(gd_value record, const sw_schema *schema, const char *value, reading with)
{
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        const bool present = sw_field_is_present(field, value);
        const char *key = field->file_key && with.traits ? field->file_key : field->key;
        uint32_t count;
        if (field->type == SW_FIELD_BOOL && field->if_set.mask &&
            field->if_set.offset == field->offset) {
            gd_set(record, key, gd_bool(present));
        } else if (field->hidden || !present || !sw_field_suits_kind(field, value)) {
            continue;
        } else if (field->type == SW_FIELD_INLINE) {
            add_fields(record, field->schema, value + field->offset, with);
        } else if (field->type != SW_FIELD_OPTION) {
            gd_set(record, key, read_field(field, value, with));
        } else if (sw_field_items(field, value, &count)) {
            /* A model's options have keys of their own. A `detail` only continues its struct. */
            const char *option = sw_field_items(field, value, &count);
            if (with.traits) {
                gd_set(record, key, read_struct(field->schema, option, with));
            } else {
                add_fields(record, field->schema, option, with);
            }
        }
    }
}

static gd_value read_struct(const sw_schema *schema, const char *value, reading with)
{
    if (sw_schema_is_bare(schema)) {
        return read_field(schema->fields, value, with);
    }
    const gd_value record = gd_empty(GD_TYPE(DICTIONARY));
    add_fields(record, schema, value, with);
    return record;
}

gd_value sw_record(const sw_schema *schema, const void *value, sw_v3 shift)
{
    return read_struct(schema, value, (reading){.shift = shift});
}

void sw_record_add(gd_value dictionary, const sw_schema *schema, const void *value, sw_v3 shift)
{
    add_fields(dictionary, schema, value, (reading){.shift = shift});
}

gd_value sw_record_of_traits(const sw_schema *schema, const sw_traits *traits)
{
    return read_struct(schema, (const char *)traits, (reading){.traits = traits});
}

/* Writing. */

static sw_status needs(const char *wanted, gd_value stated, sw_error *error)
{
    return sw_fail(error, SW_INVALID, "needs %s, and has the type %s", wanted,
                   GD_TEXT(gd_type_name(stated)));
}

static sw_status add_numbers(gd_value stated, int depth, sw_numbers *numbers, sw_error *error)
{
    const gd_type type = gd_type_of(stated);
    if (type >= GD_TYPE(ARRAY) && depth < 3) { /* an array may hold itself */
        for (gd_walk items = {.over = stated}; gd_next(&items);) {
            SW_TRY(add_numbers(items.item, depth + 1, numbers, error));
        }
        return SW_OK;
    }
    if (!SW_LIST_ROOM(*numbers, 4)) {
        return sw_fail_memory(error);
    }
    const sw_body_node *body = gd_instance_of(stated, &sw_body_class);
    if (body || (type >= GD_TYPE(BOOL) && type <= GD_TYPE(FLOAT))) {
        numbers->at[numbers->count++] = body ? (double)body->drawn.body.id : gd_to_float(stated);
        return SW_OK;
    }
    const size_t count = type == GD_TYPE(VECTOR2)      ? 2
                         : type == GD_TYPE(VECTOR3)    ? 3
                         : type == GD_TYPE(QUATERNION) ? 4
                                                       : 0;
    if (count == 0) {
        return needs("numbers", stated, error);
    }
    float parts[4];
    gd_to(type, stated, parts);
    for (size_t i = 0; i < count; i++) {
        numbers->at[numbers->count++] = parts[i];
    }
    return SW_OK;
}

sw_status sw_record_numbers(gd_value stated, sw_numbers *numbers, sw_error *error)
{
    return add_numbers(stated, 0, numbers, error);
}

static sw_status write_choice(gd_value stated, const sw_field *field, void *owner, sw_error *error)
{
    const char *const *choices = sw_field_rules(field)->choices;
    sw_suggestion near = {.word = GD_TEXT(stated)};
    for (size_t i = 0; choices[i]; i++) {
        if (choices[i][0] && strcmp(choices[i], near.word) == 0) {
            sw_field_set(field, owner, 0, (double)i);
            return SW_OK;
        }
        sw_suggestion_offer(&near, choices[i]);
    }
    return sw_fail_near(&near, error, SW_INVALID, "unknown choice \"%.64s\"", near.word);
}

static sw_status write_numbers(const sw_numbers *numbers, const sw_field *field, char *owner,
                               sw_error *error)
{
    const size_t unit = sw_field_unit(field), capacity = unit > 0 ? field->bytes / unit : 0;
    const bool fewer = field->counted || (sw_field_is_id(field) && capacity > 1);
    if (fewer ? numbers->count > capacity : numbers->count != capacity) {
        return sw_fail(error, SW_INVALID, "needs %s%zu number%s, and has %zu",
                       fewer ? "up to " : "", capacity, capacity == 1 ? "" : "s", numbers->count);
    }
    static const sw_field id = {.type = SW_FIELD_U64, .max = (double)SW_MAX_ID};
    for (size_t i = 0; i < numbers->count; i++) {
        SW_TRY(sw_field_check(sw_field_is_id(field) ? &id : field, numbers->at[i], error));
        sw_field_set(field, owner, i, numbers->at[i]);
    }
    if (field->counted) {
        memcpy(owner + field->count_offset, &(uint32_t){(uint32_t)numbers->count},
               sizeof(uint32_t));
    }
    return SW_OK;
}

static sw_status write_field(gd_value stated, const sw_field *field, char *owner, sw_error *error)
{
    sw_field_note_stated(field, owner);
    if (field->schema) {
        return sw_record_write(stated, field->schema, owner + field->offset, NULL, error);
    }
    if (field->type == SW_FIELD_NAME) {
        return gd_is_text(stated) ? sw_name_copy(owner + field->offset, GD_TEXT(stated), error)
                                  : needs("a name", stated, error);
    }
    if (field->type == SW_FIELD_ENUM) {
        return write_choice(stated, field, owner, error);
    }
    sw_numbers numbers = {0};
    sw_status status = sw_record_numbers(stated, &numbers, error);
    status = status == SW_OK ? write_numbers(&numbers, field, owner, error) : status;
    free(numbers.at);
    return status;
}

static const char *stated_key(const sw_field *field)
{
    return field->file_key ? field->file_key : field->key;
}

sw_status sw_record_write_field(gd_value stated, const sw_field *field, void *owner,
                                sw_error *error)
{
    return sw_locate(write_field(stated, field, owner, error), error, "%s", stated_key(field));
}

static sw_status check_key(const char *key, const sw_schema *schema, const char *const *others,
                           sw_error *error)
{
    for (const char *const *other = others; other && *other; other++) {
        if (strcmp(key, *other) == 0) {
            return SW_OK;
        }
    }
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        if (!field->hidden &&
            (strcmp(key, field->key) == 0 || strcmp(key, stated_key(field)) == 0)) {
            return SW_OK;
        }
    }
    const gd_value known = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    for (; others && *others; others++) {
        gd_call(known, "append", gd_text(*others));
    }
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        if (!field->hidden) {
            gd_call(known, "append", gd_text(stated_key(field)));
        }
    }
    return sw_fail(error, SW_INVALID, "unknown key \"%.64s\"; the keys are %s", key,
                   GD_TEXT(gd_call(gd_text(", "), "join", known)));
}

sw_status sw_record_write(gd_value dictionary, const sw_schema *schema, void *value,
                          const char *const *others, sw_error *error)
{
    if (gd_type_of(dictionary) != GD_TYPE(DICTIONARY)) {
        return needs("a Dictionary", dictionary, error);
    }
    for (gd_walk keys = {.over = dictionary}; gd_next(&keys);) {
        SW_TRY(check_key(GD_TEXT(keys.item), schema, others, error));
    }
    uint64_t given = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (field->hidden) {
            continue;
        }
        gd_value stated = gd_get(dictionary, gd_text(stated_key(field)));
        if (gd_type_of(stated) == GD_TYPE(NIL)) {
            stated = gd_get(dictionary, gd_text(field->key));
        }
        if (gd_type_of(stated) != GD_TYPE(NIL)) {
            SW_TRY(sw_record_write_field(stated, field, value, error));
            given |= 1ULL << i;
        } else if (field->required && sw_field_suits_kind(field, value)) {
            return sw_fail(error, SW_INVALID, "needs a value for \"%s\"", stated_key(field));
        }
    }
    return schema->check ? schema->check(value, given, error) : SW_OK;
}

void sw_record_shift(const sw_schema *schema, void *value, sw_v3 shift)
{
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        if (!field->hidden && is_world_point(field) && sw_field_is_present(field, value) &&
            sw_field_suits_kind(field, value)) {
            const size_t z = sw_field_count(field, value) - 1; /* a storm's has no y */
            sw_field_set(field, value, 0, sw_field_get(field, value, 0) + shift.x);
            sw_field_set(field, value, z, sw_field_get(field, value, z) + shift.z);
        }
    }
}

/* The compiled form of a struct: a count of fields, then each in its table's order. Floats are
 * IEEE 754, integers are zigzag varints, and a list, an option or text starts with its length. */
#include "content/schema.h"

#include <string.h>

char *sw_field_make_items(const sw_field *field, void *owner, uint32_t count, sw_arena *arena)
{
    char *items = sw_arena_alloc(arena, count, field->schema->size);
    memcpy((char *)owner + field->offset, &items, sizeof items);
    if (items && field->type == SW_FIELD_LIST) {
        memcpy((char *)owner + field->count_offset, &count, sizeof count);
    }
    return items;
}

sw_status sw_field_make_text(const sw_field *field, void *owner, const char *text, size_t size,
                             sw_arena *arena, sw_error *error)
{
    SW_TRY(sw_field_check_text(field, text, size, error));
    char *copy = sw_arena_alloc(arena, size + 1, 1);
    if (!copy) {
        return sw_fail_memory(error);
    }
    memcpy(copy, text, size);
    copy[size] = '\0';
    memcpy((char *)owner + field->offset, &copy, sizeof copy);
    return SW_OK;
}

static void encode_number(const sw_field *field, double value, sw_writer *writer)
{
    value = isnan(value) ? (double)NAN : value; /* processors differ in the sign they give a NaN */
    if (field->type == SW_FIELD_F64) {
        sw_write_f64s(writer, &value, 1);
    } else if (field->type == SW_FIELD_F32) {
        sw_write_f32s(writer, &(float){(float)value}, 1);
    } else {
        sw_write_varint(writer, (uint64_t)fabs(value) * 2 - (value < 0.0));
    }
}

static void encode_field(const sw_field *field, const void *owner, sw_writer *writer)
{
    const char *member = (const char *)owner + field->offset;
    uint32_t count;
    const char *items;
    switch (field->type) {
    case SW_FIELD_PATH:
        break;
    case SW_FIELD_NAME:
        sw_write_name(writer, member);
        break;
    case SW_FIELD_TEXT:
        items = sw_field_text(field, owner);
        sw_write_varint(writer, strlen(items));
        sw_write_bytes(writer, items, strlen(items));
        break;
    case SW_FIELD_STRUCT:
    case SW_FIELD_INLINE:
        sw_schema_encode(field->schema, member, writer);
        break;
    case SW_FIELD_OPTION:
    case SW_FIELD_LIST:
        items = sw_field_items(field, owner, &count);
        sw_write_varint(writer, count);
        for (size_t i = 0; i < count; i++) {
            sw_schema_encode(field->schema, items + i * field->schema->size, writer);
        }
        break;
    default:
        for (size_t i = 0; i * sw_field_unit(field) < field->bytes; i++) {
            encode_number(field, sw_field_get(field, owner, i), writer);
        }
    }
}

void sw_schema_encode(const sw_schema *schema, const void *value, sw_writer *writer)
{
    size_t count = schema->field_count;
    if (!sw_schema_is_bare(schema)) {
        while (count > 0 && !schema->fields[count - 1].required &&
               sw_field_is_default(&schema->fields[count - 1], value)) {
            count--;
        }
        sw_write_varint(writer, count);
    }
    for (size_t i = 0; i < count; i++) {
        encode_field(&schema->fields[i], value, writer);
    }
}

static double decode_number(const sw_field *field, sw_reader *reader)
{
    if (field->type == SW_FIELD_F64) {
        double value;
        sw_read_f64s(reader, &value, 1);
        return value;
    }
    if (field->type == SW_FIELD_F32) {
        float value;
        sw_read_f32s(reader, &value, 1);
        return value;
    }
    return (double)sw_unfold_sign(sw_read_varint(reader));
}

/* The member holds its default on entry, and that passes even where it lies outside the range. */
static sw_status decode_numbers(const sw_field *field, sw_reader *reader, void *owner,
                                sw_error *error)
{
    const size_t count = field->bytes / sw_field_unit(field);
    size_t unstated = 0;
    double squares = 0.0;
    for (size_t i = 0; i < count; i++) {
        const double usual = sw_field_get(field, owner, i);
        const double value = decode_number(field, reader);
        if (field->required || (isnan(usual) ? !isnan(value) : value != usual)) {
            SW_TRY(sw_field_check(field, value, error));
        }
        sw_field_set(field, owner, i, value);
        unstated += isnan(value) != 0;
        squares += value * value;
    }
    if (unstated != 0 && unstated != count) {
        return sw_fail(error, SW_MALFORMED, "is only partly stated");
    }
    if (field->unit && fabs(squares - 1.0) > 1e-4 && !sw_field_is_default(field, owner)) {
        return sw_fail(error, SW_MALFORMED, "is not of unit length");
    }
    return SW_OK;
}

static sw_status decode_items(const sw_field *field, sw_reader *reader, sw_arena *arena,
                              void *owner, sw_error *error)
{
    const uint64_t count = sw_read_varint(reader);
    if (count == 0 && !(field->required && field->min > 0)) {
        return SW_OK;
    }
    SW_TRY(sw_field_check_count(field, count, error));
    if (count > reader->size - reader->at) {
        return sw_fail(error, SW_MALFORMED, "the data ends early");
    }
    char *items = sw_field_make_items(field, owner, (uint32_t)count, arena);
    if (!items) {
        return sw_fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        SW_TRY(
            sw_schema_decode(field->schema, reader, arena, items + i * field->schema->size, error));
    }
    return SW_OK;
}

static sw_status decode_text(const sw_field *field, sw_reader *reader, sw_arena *arena, void *owner,
                             sw_error *error)
{
    const uint64_t stated = sw_read_varint(reader);
    const size_t size = stated < reader->size ? (size_t)stated : reader->size;
    const char *text = (const char *)sw_read_bytes(reader, size);
    return text ? sw_field_make_text(field, owner, text, size, arena, error) : SW_MALFORMED;
}

static sw_status decode_field(const sw_field *field, sw_reader *reader, sw_arena *arena,
                              void *owner, sw_error *error)
{
    char *member = (char *)owner + field->offset;
    switch (field->type) {
    case SW_FIELD_PATH:
        return SW_OK;
    case SW_FIELD_NAME:
        sw_read_name(reader, member);
        return field->required && !member[0] ? sw_fail(error, SW_MALFORMED, "is empty") : SW_OK;
    case SW_FIELD_TEXT:
        return decode_text(field, reader, arena, owner, error);
    case SW_FIELD_STRUCT:
    case SW_FIELD_INLINE:
        return sw_schema_decode(field->schema, reader, arena, member, error);
    case SW_FIELD_OPTION:
    case SW_FIELD_LIST:
        return decode_items(field, reader, arena, owner, error);
    default:
        return decode_numbers(field, reader, owner, error);
    }
}

sw_status sw_schema_decode(const sw_schema *schema, sw_reader *reader, sw_arena *arena, void *value,
                           sw_error *error)
{
    sw_schema_default(schema, value);
    const uint64_t count = sw_schema_is_bare(schema) ? 1 : sw_read_varint(reader);
    if (count > schema->field_count) {
        return sw_fail(error, SW_VERSION, "it has fields from a later release of Seaway");
    }
    for (size_t i = 0; i < schema->field_count && !reader->failed; i++) {
        const sw_field *field = &schema->fields[i];
        sw_status status = SW_OK;
        if (i < count) {
            status = decode_field(field, reader, arena, value, error);
        } else if (field->required) {
            status = sw_fail(error, SW_MALFORMED, "is missing");
        }
        if (status != SW_OK && !reader->failed) {
            if (field->key[0] && field->type != SW_FIELD_INLINE) {
                sw_error_locate(error, "%s", field->key);
            }
            return status;
        }
    }
    return reader->failed ? sw_fail(error, SW_MALFORMED, "the data is cut short or damaged")
                          : SW_OK;
}

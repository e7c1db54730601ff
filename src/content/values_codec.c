/* Values in a saved state: the number of holders, and for each its key and the number of its
 * values. A value is its name, type, audience and tick, and then a double, a byte, or a size and
 * text. */
#include "content/values.h"
#include "kernel/error.h"

static void write_value(const sw_stored_value *stored, sw_writer *writer)
{
    sw_write_name(writer, stored->name);
    sw_write_uint(writer, stored->type, 1);
    sw_write_uint(writer, stored->audience, 1);
    sw_write_varint(writer, stored->tick);
    if (stored->type == SW_VALUE_NUMBER) {
        sw_write_f64s(writer, &stored->number, 1);
    } else if (stored->type == SW_VALUE_BOOLEAN) {
        sw_write_uint(writer, stored->number != 0.0, 1);
    } else {
        sw_write_varint(writer, stored->text_size);
        sw_write_bytes(writer, stored->text ? stored->text : "", stored->text_size);
    }
}

void sw_holder_write(const sw_value_holder *holder, sw_writer *writer)
{
    const uint32_t count = holder ? holder->count : 0;
    sw_write_varint(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        write_value(&holder->values[i], writer);
    }
}

void sw_values_write(const sw_values *values, sw_writer *writer)
{
    sw_write_varint(writer, values->holders.count);
    for (size_t i = 0; i < values->holders.count; i++) {
        sw_write_varint(writer, values->holders.at[i]->key);
        sw_holder_write(values->holders.at[i], writer);
    }
}

static sw_value read_value(sw_reader *reader, sw_holder_key key)
{
    sw_value value = {.holder = sw_holder_key_kind(key), .id = sw_holder_key_id(key)};
    sw_read_name(reader, value.name);
    value.type = (sw_value_type)sw_read_uint(reader, 1);
    value.audience = (sw_audience)sw_read_uint(reader, 1);
    value.tick = sw_read_varint(reader);
    if (value.type == SW_VALUE_NUMBER) {
        sw_read_f64s(reader, &value.number, 1);
    } else if (value.type == SW_VALUE_BOOLEAN) {
        value.boolean = sw_read_uint(reader, 1) != 0;
    } else {
        const uint64_t size = sw_read_varint(reader);
        reader->failed |= value.type != SW_VALUE_TEXT || size > SW_MAX_VALUE_TEXT;
        value.text_size = (uint32_t)size;
        value.text = size > 0 ? (const char *)sw_read_bytes(reader, value.text_size) : "";
    }
    return value;
}

sw_status sw_values_read(sw_values *values, sw_reader *reader, sw_error *error)
{
    for (uint64_t holders = sw_read_varint(reader); holders > 0 && !reader->failed; holders--) {
        const sw_holder_key key = sw_read_varint(reader);
        for (uint64_t left = sw_read_varint(reader); left > 0 && !reader->failed; left--) {
            const sw_value value = read_value(reader, key);
            SW_TRY(reader->failed ? SW_OK : sw_values_set(values, &value, value.tick, error));
        }
    }
    return SW_OK;
}

sw_status sw_holder_check(sw_holder_key key, sw_reader *reader, sw_error *error)
{
    const uint64_t count = sw_read_varint(reader);
    reader->failed |= count > SW_MAX_VALUES;
    for (uint64_t i = 0; i < count && !reader->failed; i++) {
        const sw_value value = read_value(reader, key);
        SW_TRY(reader->failed ? SW_OK : sw_value_check(&value, error));
    }
    return SW_OK;
}

static bool is_listed(sw_reader reader, sw_holder_key key, const char *name)
{
    for (uint64_t left = sw_read_varint(&reader); left > 0; left--) {
        if (strcmp(read_value(&reader, key).name, name) == 0) {
            return true;
        }
    }
    return false;
}

sw_status sw_holder_replace(sw_values *values, sw_holder_key key, sw_reader reader, sw_error *error)
{
    const sw_value_holder *holder = sw_values_holder(values, key);
    for (uint32_t i = holder ? holder->count : 0; i-- > 0;) {
        sw_value old = sw_value_describe(key, &holder->values[i]);
        if (!is_listed(reader, key, old.name)) {
            old.type = SW_VALUE_NONE;
            SW_TRY(sw_values_set(values, &old, 0, error));
        }
    }
    for (uint64_t left = sw_read_varint(&reader); left > 0; left--) {
        const sw_value value = read_value(&reader, key);
        SW_TRY(sw_values_set(values, &value, value.tick, error));
    }
    return SW_OK;
}

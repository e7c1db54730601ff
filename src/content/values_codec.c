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

void sw_values_write(const sw_values *values, sw_writer *writer)
{
    sw_write_varint(writer, values->holders.count);
    for (size_t i = 0; i < values->holders.count; i++) {
        const sw_value_holder *holder = values->holders.at[i];
        sw_write_varint(writer, holder->key);
        sw_write_varint(writer, holder->count);
        for (uint32_t k = 0; k < holder->count; k++) {
            write_value(&holder->values[k], writer);
        }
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

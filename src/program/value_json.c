#include "program/value_json.h"

#include "kernel/text.h"

json_t *sw_json_value(const sw_value *value)
{
    const size_t size = sw_value_text_size(value);
    switch (value->type) {
    case SW_VALUE_NUMBER:
        return fabs(value->number) < 0x1p53 && value->number == floor(value->number)
                   ? json_integer((json_int_t)value->number)
                   : sw_json_number(value->number);
    case SW_VALUE_BOOLEAN:
        return json_boolean(value->boolean);
    case SW_VALUE_TEXT:
        return sw_text_check(value->text, size, NULL) == SW_OK
                   ? json_stringn(size > 0 ? value->text : "", size)
                   : json_null();
    default:
        return json_null();
    }
}

json_t *sw_json_values(const sw_value_holder *holder)
{
    json_t *object = holder ? json_object() : NULL;
    for (uint32_t i = 0; holder && i < holder->count; i++) {
        const sw_value value = sw_value_describe(holder->key, &holder->values[i]);
        json_object_set_new(object, value.name, sw_json_value(&value));
    }
    return object;
}

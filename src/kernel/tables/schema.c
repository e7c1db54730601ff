#include <string.h>

#include "kernel/tables/field.h"
#include "kernel/text.h"

static uint32_t stated_count(const sw_field *field, const void *owner)
{
    uint32_t count;
    memcpy(&count, (const char *)owner + field->count_offset, sizeof count);
    return count;
}

size_t sw_field_count(const sw_field *field, const void *owner)
{
    return field->counted ? stated_count(field, owner) : sw_field_capacity(field);
}

uint64_t sw_field_bits(const sw_field *field, const void *owner, size_t index)
{
    const size_t unit = sw_field_unit(field);
    return sw_load_uint((const uint8_t *)owner + field->offset + index * unit, unit);
}

double sw_field_get(const sw_field *field, const void *owner, size_t index)
{
    const void *member = (const char *)owner + field->offset;
    switch (field->type) {
    case SW_FIELD_AXIS:
        return ((const int8_t *)member)[index] / (double)SW_AXIS_FULL;
    case SW_FIELD_I32:
        return ((const int32_t *)member)[index];
    case SW_FIELD_F32:
        return ((const float *)member)[index];
    case SW_FIELD_F64:
        return ((const double *)member)[index];
    default:
        return (double)sw_field_bits(field, owner, index);
    }
}

char *sw_field_items(const sw_field *field, const void *owner, uint32_t *count)
{
    char *items;
    memcpy(&items, (const char *)owner + field->offset, sizeof items);
    *count = items && field->type == SW_FIELD_LIST ? stated_count(field, owner) : items != NULL;
    return items;
}

bool sw_field_is_present(const sw_field *field, const void *owner)
{
    const uint8_t *bytes = owner;
    return (bytes[field->if_set.offset] & field->if_set.mask) == field->if_set.mask &&
           (bytes[field->if_clear.offset] & field->if_clear.mask) == 0;
}

bool sw_field_suits_kind(const sw_field *field, const void *owner)
{
    const uint64_t kind = field->kinds != 0 ? sw_load_uint(owner, sizeof(uint32_t)) : 0;
    return field->kinds == 0 || (kind < 32 && field->kinds >> kind & 1);
}

/* A number as the field would hold it, so that a value at a limit stays within it when stored. */
static double as_held(const sw_field *field, double value)
{
    return field->type == SW_FIELD_F32 && fabs(value) < 1e38 ? (double)(float)value : value;
}

static double fallback(const sw_field *field, size_t index)
{
    return as_held(field, sw_field_fallback(field, index));
}

bool sw_field_is_default(const sw_field *field, const void *owner)
{
    const char *member = (const char *)owner + field->offset;
    bool same = true;
    if (sw_field_unit(field) > 0) {
        for (size_t i = 0; i < sw_field_count(field, owner); i++) {
            const double value = sw_field_get(field, owner, i);
            const double usual = fallback(field, i);
            same &=
                isnan(usual) ? isnan(value) : value == usual && !signbit(value) == !signbit(usual);
        }
    } else if (sw_field_is_struct(field)) {
        for (size_t i = 0; i < field->schema->field_count; i++) {
            same &= sw_field_is_default(&field->schema->fields[i], member);
        }
    } else if (field->type == SW_FIELD_NAME) {
        same = member[0] == '\0';
    } else if (field->type == SW_FIELD_TEXT) {
        same = sw_field_text(field, owner)[0] == '\0';
    } else if (field->type != SW_FIELD_PATH) {
        uint32_t count;
        sw_field_items(field, owner, &count);
        same = count == 0;
    }
    return same;
}

void sw_schema_default(const sw_schema *schema, void *value)
{
    memset(value, 0, schema->size);
    for (const sw_field *field = schema->fields; field < schema->fields + schema->field_count;
         field++) {
        if (sw_field_is_struct(field)) {
            sw_schema_default(field->schema, (char *)value + field->offset);
        } else if (field->type == SW_FIELD_TEXT) {
            memcpy((char *)value + field->offset, &(const char *){""}, sizeof(const char *));
        } else if (!field->counted) {
            sw_field_set_default(field, value);
        }
    }
}

static double greatest(const sw_field *field)
{
    if (field->type == SW_FIELD_ENUM) {
        size_t count = 0;
        while (field->choices[count]) {
            count++;
        }
        return (double)count - 1.0 + (field->more_choices ? field->max : 0.0);
    }
    return field->type == SW_FIELD_BOOL ? 1.0 : field->max;
}

sw_status sw_field_check(const sw_field *field, double value, sw_error *error)
{
    field = sw_field_rules(field);
    if (!isfinite(value)) {
        return sw_fail(error, SW_INVALID, "must be a finite number");
    }
    const bool real =
        field->type == SW_FIELD_F32 || field->type == SW_FIELD_F64 || field->type == SW_FIELD_AXIS;
    if (!real && value != floor(value)) {
        return sw_fail(error, SW_INVALID, "%.15g is not a whole number", value);
    }
    const double held = as_held(field, value);
    const double max = greatest(field);
    if (field->positive && held <= 0.0) {
        return sw_fail(error, SW_INVALID, "%.15g is out of range: it must be more than 0", value);
    }
    if (held < as_held(field, field->min) || held > as_held(field, max)) {
        return sw_fail(error, SW_INVALID, "%.16g is out of range: the limits are %.15g and %.16g",
                       value, field->min, max);
    }
    return SW_OK;
}

sw_status sw_field_check_count(const sw_field *field, uint64_t count, sw_error *error)
{
    const double max = field->counted                   ? (double)sw_field_capacity(field)
                       : field->type == SW_FIELD_OPTION ? 1.0
                                                        : field->max;
    if ((double)count > max) {
        return sw_fail(error, SW_LIMIT, "has %.0f items, more than the limit of %.0f",
                       (double)count, max);
    }
    if (!field->counted && (double)count < field->min) {
        return sw_fail(error, SW_INVALID, "has %.0f items, and needs at least %.0f", (double)count,
                       field->min);
    }
    return SW_OK;
}

/* Every rider's state is checked on every tick, so the usual case comes first. */
static sw_status check_numbers(const sw_field *field, const void *owner, sw_error *error)
{
    const sw_field *rules = sw_field_rules(field);
    const size_t count = sw_field_count(field, owner);
    bool zero = true;
    if (field->counted) {
        SW_TRY(sw_field_check_count(field, count, error));
    }
    for (size_t i = 0; i < count; i++) {
        const double value = sw_field_get(field, owner, i);
        zero &= value == 0.0;
        if ((value > rules->min && value < rules->max) ||
            (!rules->required && value == fallback(field, i))) {
            continue;
        }
        if (rules->bound && isfinite(value) && fabs(value) > as_held(field, rules->max)) {
            return sw_fail(error, SW_LIMIT, "%g is past the limit of %g", value, rules->max);
        }
        SW_TRY(sw_field_check(field, value, error));
    }
    return rules->unit && zero ? sw_fail(error, SW_INVALID, "it cannot be zero") : SW_OK;
}

sw_status sw_field_check_text(const sw_field *field, const char *text, size_t size, sw_error *error)
{
    if ((double)size > field->max) {
        return sw_fail(error, SW_LIMIT, "it is longer than the limit of %.0f bytes", field->max);
    }
    if (memchr(text, '\n', size) || memchr(text, '\r', size) || memchr(text, '\t', size)) {
        return sw_fail(error, SW_INVALID, "it must be one line, with no tabs");
    }
    return sw_text_check(text, size, error);
}

sw_status sw_field_check_member(const sw_field *field, const void *owner, sw_error *error)
{
    const char *member = (const char *)owner + field->offset;
    if (sw_field_is_struct(field)) {
        return sw_schema_check(field->schema, member, error);
    }
    const sw_status status = field->type == SW_FIELD_NAME ? sw_name_check(member, error)
                             : sw_field_is_id(field)      ? SW_OK
                                                          : check_numbers(field, owner, error);
    if (status != SW_OK) {
        sw_error_locate(error, "%s", sw_field_rules(field)->key);
    }
    return status;
}

sw_status sw_schema_check(const sw_schema *schema, const void *value, sw_error *error)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (sw_field_is_present(field, value) && sw_field_suits_kind(field, value)) {
            SW_TRY(sw_field_check_member(field, value, error));
        }
    }
    return SW_OK;
}

const sw_field *sw_schema_find(const sw_schema *schema, const char *key)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        if (strcmp(schema->fields[i].key, key) == 0) {
            return &schema->fields[i];
        }
    }
    return NULL;
}

bool sw_schema_given(const sw_schema *schema, uint64_t given, const char *key)
{
    const sw_field *field = sw_schema_find(schema, key);
    return field && given >> (field - schema->fields) & 1;
}

#include "content/field.h"

#include <string.h>

size_t sw_field_unit(const sw_field *field)
{
    switch (field->type) {
    case SW_FIELD_BOOL:
    case SW_FIELD_I8:
        return 1;
    case SW_FIELD_I32:
    case SW_FIELD_U32:
    case SW_FIELD_F32:
    case SW_FIELD_ENUM:
        return 4;
    case SW_FIELD_U64:
    case SW_FIELD_F64:
        return 8;
    default:
        return 0;
    }
}

typedef union number {
    int8_t i8;
    int32_t i32;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} number;

double sw_field_get(const sw_field *field, const void *owner, size_t index)
{
    const size_t unit = sw_field_unit(field);
    number held = {.u64 = 0};
    memcpy(&held, (const char *)owner + field->offset + index * unit, unit);
    switch (field->type) {
    case SW_FIELD_BOOL:
    case SW_FIELD_I8:
        return held.i8;
    case SW_FIELD_I32:
        return held.i32;
    case SW_FIELD_U64:
        return (double)held.u64;
    case SW_FIELD_F32:
        return held.f32;
    case SW_FIELD_F64:
        return held.f64;
    default:
        return held.u32;
    }
}

void sw_field_set(const sw_field *field, void *owner, size_t index, double value)
{
    number held;
    switch (field->type) {
    case SW_FIELD_BOOL:
    case SW_FIELD_I8:
        held.i8 = (int8_t)value;
        break;
    case SW_FIELD_I32:
        held.i32 = (int32_t)value;
        break;
    case SW_FIELD_U64:
        held.u64 = (uint64_t)value;
        break;
    case SW_FIELD_F32:
        held.f32 = (float)value;
        break;
    case SW_FIELD_F64:
        held.f64 = value;
        break;
    default:
        held.u32 = (uint32_t)value;
    }
    const size_t unit = sw_field_unit(field);
    memcpy((char *)owner + field->offset + index * unit, &held, unit);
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

/* A number as the field would hold it, so that a value at a limit stays within it when stored. */
static double as_held(const sw_field *field, double value)
{
    return field->type == SW_FIELD_F32 && fabs(value) < 1e38 ? (double)(float)value : value;
}

sw_status sw_field_check(const sw_field *field, double value, sw_error *error)
{
    if (!isfinite(value)) {
        return sw_fail(error, SW_INVALID, "must be a finite number");
    }
    if (field->type != SW_FIELD_F32 && field->type != SW_FIELD_F64 && value != floor(value)) {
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
    const double max = field->type == SW_FIELD_OPTION ? 1.0 : field->max;
    if ((double)count > max) {
        return sw_fail(error, SW_LIMIT, "has %.0f items, more than the limit of %.0f",
                       (double)count, max);
    }
    if ((double)count < field->min) {
        return sw_fail(error, SW_INVALID, "has %.0f items, and needs at least %.0f", (double)count,
                       field->min);
    }
    return SW_OK;
}

char *sw_field_items(const sw_field *field, const void *owner, uint32_t *count)
{
    char *items;
    memcpy(&items, (const char *)owner + field->offset, sizeof items);
    *count = items != NULL;
    if (items && field->type == SW_FIELD_LIST) {
        memcpy(count, (const char *)owner + field->count_offset, sizeof *count);
    }
    return items;
}

char *sw_field_make_items(const sw_field *field, void *owner, uint32_t count, sw_arena *arena)
{
    char *items = sw_arena_alloc(arena, count, field->schema->size);
    if (!items) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        sw_schema_default(field->schema, items + i * field->schema->size);
    }
    memcpy((char *)owner + field->offset, &items, sizeof items);
    if (field->type == SW_FIELD_LIST) {
        memcpy((char *)owner + field->count_offset, &count, sizeof count);
    }
    return items;
}

static double fallback(const sw_field *field, size_t index)
{
    if (isnan(field->fallback[0])) {
        return NAN;
    }
    return index < SW_COUNT(field->fallback) ? as_held(field, field->fallback[index]) : 0.0;
}

static bool is_embedded(const sw_field *field)
{
    return field->type == SW_FIELD_STRUCT || field->type == SW_FIELD_INLINE;
}

bool sw_field_is_default(const sw_field *field, const void *owner)
{
    const char *member = (const char *)owner + field->offset;
    const size_t unit = sw_field_unit(field);
    bool same = true;
    if (unit > 0) {
        for (size_t i = 0; i < field->bytes / unit; i++) {
            const double value = sw_field_get(field, owner, i);
            const double usual = fallback(field, i);
            same &=
                isnan(usual) ? isnan(value) : value == usual && !signbit(value) == !signbit(usual);
        }
    } else if (is_embedded(field)) {
        for (size_t i = 0; i < field->schema->field_count; i++) {
            same &= sw_field_is_default(&field->schema->fields[i], member);
        }
    } else if (field->type == SW_FIELD_NAME) {
        same = member[0] == '\0';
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
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        const size_t unit = sw_field_unit(field);
        for (size_t j = 0; unit > 0 && j < field->bytes / unit; j++) {
            sw_field_set(field, value, j, fallback(field, j));
        }
        if (is_embedded(field)) {
            sw_schema_default(field->schema, (char *)value + field->offset);
        }
    }
}

bool sw_schema_given(const sw_schema *schema, uint64_t given, const char *key)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        if (strcmp(schema->fields[i].key, key) == 0) {
            return given >> i & 1;
        }
    }
    return false;
}

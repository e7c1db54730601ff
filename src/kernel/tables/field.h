/* One field of a struct in memory, for the readers and writers of schemas. `owner` is the struct.
 */
#ifndef SW_KERNEL_TABLES_FIELD_H
#define SW_KERNEL_TABLES_FIELD_H

#include <seaway/body.h>

#include "kernel/bytes.h"
#include "kernel/tables/schema.h"

/* With a constant row, such a function folds to a constant. */
#define SW_FOLDED static inline __attribute__((always_inline))

/* The row that has the field's range, default, choices and help. */
static inline const sw_field *sw_field_rules(const sw_field *field)
{
    return field->body_field ? field->body_field : field;
}

static inline bool sw_field_is_struct(const sw_field *field)
{
    return field->type == SW_FIELD_STRUCT || field->type == SW_FIELD_INLINE;
}

static inline bool sw_field_is_id(const sw_field *field)
{
    return field->type == SW_FIELD_ID || field->type == SW_FIELD_BODY ||
           field->type == SW_FIELD_HASH;
}

/* Bytes in one number of a numeric field (bools and enums included), or 0 for any other field. */
SW_FOLDED size_t sw_field_unit(const sw_field *field)
{
    static const uint8_t units[SW_FIELD_LIST + 1] = {
        [SW_FIELD_BOOL] = 1, [SW_FIELD_AXIS] = 1, [SW_FIELD_U16] = 2, [SW_FIELD_I32] = 4,
        [SW_FIELD_U32] = 4,  [SW_FIELD_F32] = 4,  [SW_FIELD_U64] = 8, [SW_FIELD_F64] = 8,
        [SW_FIELD_ID] = 8,   [SW_FIELD_BODY] = 8, [SW_FIELD_HASH] = 8};
    return field->type == SW_FIELD_ENUM ? field->bytes : units[field->type];
}

/* How many numbers or structs the member has room for. */
SW_FOLDED size_t sw_field_capacity(const sw_field *field)
{
    const size_t item = sw_field_is_struct(field) ? field->schema->size : sw_field_unit(field);
    return item > 0 ? field->bytes / item : 0;
}

/* How many of those are in use. */
size_t sw_field_count(const sw_field *field, const void *owner);

/* A double holds every integer that a range allows. For a hash, use the bits. */
double sw_field_get(const sw_field *field, const void *owner, size_t index);
uint64_t sw_field_bits(const sw_field *field, const void *owner, size_t index);

SW_FOLDED void sw_field_set(const sw_field *field, void *owner, size_t index, double value)
{
    void *member = (char *)owner + field->offset;
    const size_t unit = sw_field_unit(field);
    switch (field->type) {
    case SW_FIELD_AXIS:
        ((int8_t *)member)[index] = (int8_t)roundf((float)value * SW_AXIS_FULL);
        break;
    case SW_FIELD_I32:
        ((int32_t *)member)[index] = (int32_t)value;
        break;
    case SW_FIELD_F32:
        ((float *)member)[index] = (float)value;
        break;
    case SW_FIELD_F64:
        ((double *)member)[index] = value;
        break;
    default:
        sw_store_uint((uint8_t *)member + index * unit, (uint64_t)value, unit);
    }
}

SW_FOLDED double sw_field_fallback(const sw_field *field, size_t index)
{
    const double *usual = sw_field_rules(field)->fallback;
    return isnan(usual[0]) ? usual[0] : index < SW_COUNT(field->fallback) ? usual[index] : 0.0;
}

/* For a field of numbers. */
SW_FOLDED void sw_field_set_default(const sw_field *field, void *owner)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < sw_field_capacity(field); i++) {
        sw_field_set(field, owner, i, sw_field_fallback(field, i));
    }
}

/* The items of a list, or the none or one of an option. */
char *sw_field_items(const sw_field *field, const void *owner, uint32_t *count);

bool sw_field_is_default(const sw_field *field, const void *owner);

/* Whether it counts by its `if_set` and `if_clear`, and whether it does by its `kinds`. */
bool sw_field_is_present(const sw_field *field, const void *owner);
bool sw_field_suits_kind(const sw_field *field, const void *owner);

static inline const char *sw_field_text(const sw_field *field, const void *owner)
{
    const char *text = *(const char *const *)(const void *)((const char *)owner + field->offset);
    return text ? text : "";
}

/* Sets its `if_set` bit, if it has one. */
static inline void sw_field_note_stated(const sw_field *field, void *owner)
{
    ((uint8_t *)owner)[field->if_set.offset] |= field->if_set.mask;
}

/* Whether one number is finite, within the field's range and, for an integer, whole. */
sw_status sw_field_check(const sw_field *field, double value, sw_error *error);

/* Whether `size` bytes, which need no terminator, suit a field of text. */
sw_status sw_field_check_text(const sw_field *field, const char *text, size_t size,
                              sw_error *error);

/* Whether a list or a counted array may have this many items. */
sw_status sw_field_check_count(const sw_field *field, uint64_t count, sw_error *error);

/* The same for all that the member holds. The message starts with the key. */
sw_status sw_field_check_member(const sw_field *field, const void *owner, sw_error *error);

#endif

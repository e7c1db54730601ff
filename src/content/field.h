/* One field of a schema in memory: what its two readers share. */
#ifndef SW_CONTENT_FIELD_H
#define SW_CONTENT_FIELD_H

#include "content/schema.h"

/* Bytes in one number of a numeric field (bools and enums included), or 0 for any other field. */
size_t sw_field_unit(const sw_field *field);

/* Every integer that a table allows is below 2^53, so a double holds it. */
double sw_field_get(const sw_field *field, const void *owner, size_t index);
void sw_field_set(const sw_field *field, void *owner, size_t index, double value);

/* Whether one number is finite, within the field's range and, for an integer, whole. */
sw_status sw_field_check(const sw_field *field, double value, sw_error *error);

/* Whether a list may have this many items. */
sw_status sw_field_check_count(const sw_field *field, uint64_t count, sw_error *error);

/* The items of a list, or the none or one of an option. */
char *sw_field_items(const sw_field *field, const void *owner, uint32_t *count);

/* Gives a list or an option `count` new items at their defaults; NULL if memory ran out. */
char *sw_field_make_items(const sw_field *field, void *owner, uint32_t count, sw_arena *arena);

bool sw_field_is_default(const sw_field *field, const void *owner);

static inline bool sw_schema_is_bare(const sw_schema *schema)
{
    return schema->field_count == 1 && schema->fields[0].key[0] == '\0' &&
           schema->fields[0].type != SW_FIELD_INLINE;
}

#endif

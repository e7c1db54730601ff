/* The compiled form of a struct that a schema describes. */
#ifndef SW_CONTENT_SCHEMA_H
#define SW_CONTENT_SCHEMA_H

#include "content/arena.h"
#include "kernel/bytes.h"
#include "kernel/tables/field.h"

/* Appends the compiled form. Trailing fields at their fallbacks are left out, so a content ID
 * does not change when its table grows. */
void sw_schema_encode(const sw_schema *schema, const void *value, sw_writer *writer);

sw_status sw_schema_decode(const sw_schema *schema, sw_reader *reader, sw_arena *arena, void *value,
                           sw_error *error);

/* Gives a list or an option `count` new, zeroed items; NULL if memory ran out. */
char *sw_field_make_items(const sw_field *field, void *owner, uint32_t count, sw_arena *arena);

/* Checks `size` bytes of text, and points the member to a copy in the arena. */
sw_status sw_field_make_text(const sw_field *field, void *owner, const char *text, size_t size,
                             sw_arena *arena, sw_error *error);

#endif

/* One table describes a struct for the world file and for compiled content: its keys, defaults and
 * ranges. Both readers enforce the same table.
 *
 * Compiled content stores fields by position, so a released table only grows at its end. */
#ifndef SW_CONTENT_SCHEMA_H
#define SW_CONTENT_SCHEMA_H

#include <math.h>
#include <seaway/base.h>

#include "content/arena.h"
#include "kernel/bytes.h"
#include "kernel/error.h"

typedef enum sw_field_type {
    SW_FIELD_BOOL,
    SW_FIELD_I8,
    SW_FIELD_I32,
    SW_FIELD_U32,
    SW_FIELD_U64,
    SW_FIELD_F32,
    SW_FIELD_F64,
    SW_FIELD_ENUM,   /* an enum; one of `choices` in a file */
    SW_FIELD_NAME,   /* char[SW_NAME_SIZE] */
    SW_FIELD_PATH,   /* const char *, resolved against the world file; NULL if absent; not stored */
    SW_FIELD_STRUCT, /* a struct within this one, under its own key */
    SW_FIELD_INLINE, /* a struct within this one, whose keys stand beside this one's */
    SW_FIELD_OPTION, /* a pointer to a struct; NULL if absent */
    SW_FIELD_LIST    /* a pointer to structs, and a uint32_t count; at most `max` of them */
} sw_field_type;

typedef struct sw_schema sw_schema;

typedef struct sw_field {
    const char *key;
    sw_field_type type;
    size_t offset;
    size_t bytes; /* of the member: an array of numbers is a sequence in a file */
    bool required;
    bool positive;      /* 0 is refused although `min` is 0 */
    bool broadcast;     /* one number may stand for a whole array */
    bool unit;          /* an array that is normalised when read from a file, and never zero */
    bool bit_set;       /* a U32 that a file states as the numbers of its bits */
    double min, max;    /* of each number, or of a list's length */
    double fallback[4]; /* for an absent key; NaN in the first marks the whole as unstated */
    const char *const *choices; /* ends with NULL; an empty one cannot be written in a file */
    /* Optional: the key of a list in a mapping around this one. The names of its items, of which
     * there may be `max`, are choices too, and are numbered after `choices`. */
    const char *more_choices;
    const char *hint; /* optional: added when a file's numbers are refused */
    const sw_schema *schema;
    size_t count_offset;
} sw_field;

struct sw_schema {
    size_t size;
    const sw_field *fields; /* a lone field with key "" stands bare, as a point of an outline */
    size_t field_count;
    /* Optional, for world files only: rules between keys. `given` has bit i set where the file
     * states field i. A message that starts with "key: " is reported at that key. */
    sw_status (*check)(void *value, uint64_t given, sw_error *error);
};

/* The start of a field's initialiser: {SW_FIELD(sw_pontoon, radius, "radius", F32), .max = 100} */
#define SW_FIELD(owner, member, name, kind)                                                        \
    .key = (name), .type = SW_FIELD_##kind, .offset = offsetof(owner, member),                     \
    .bytes = sizeof(__typeof__(((owner *)0)->member))

#define SW_LIST(owner, member, count, name, item_schema)                                           \
    SW_FIELD(owner, member, name, LIST), .count_offset = offsetof(owner, count),                   \
                                         .schema = (item_schema)

/* A bare array as a list's item: {SW_BARE(double[2], F64), SW_WITHIN(100)} */
#define SW_BARE(array, kind)                                                                       \
    .key = "", .type = SW_FIELD_##kind, .bytes = sizeof(array), .required = true

#define SW_WITHIN(limit) .min = -(limit), .max = (limit)
#define SW_UNSTATED .fallback = {NAN}
#define SW_ROTATION                                                                                \
    SW_WITHIN(1.0e3), .unit = true, .fallback = {0, 0, 0, 1},                                      \
                      .hint = "it is a quaternion [x, y, z, w]"

#define SW_SCHEMA(owner, table)                                                                    \
    .size = sizeof(owner), .fields = (table), .field_count = SW_COUNT(table)

/* Sets every field to its fallback. */
void sw_schema_default(const sw_schema *schema, void *value);

/* Appends the compiled form. Trailing fields at their fallbacks are left out, so a content ID
 * does not change when its table grows. */
void sw_schema_encode(const sw_schema *schema, const void *value, sw_writer *writer);

sw_status sw_schema_decode(const sw_schema *schema, sw_reader *reader, sw_arena *arena, void *value,
                           sw_error *error);

/* For `check`: whether the file stated this key. */
bool sw_schema_given(const sw_schema *schema, uint64_t given, const char *key);

#endif

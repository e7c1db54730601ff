/* A schema is a table that describes a struct, one row for each field: its key, default, range,
 * protobuf tag, command-line flag and help. World files, compiled content, the protocol, JSON and
 * `seaway ctl` all read these tables, and a table fills in only the columns that its readers use.
 *
 * Compiled content stores fields by position, so a released table of content only grows at its
 * end. */
#ifndef SW_KERNEL_TABLES_SCHEMA_H
#define SW_KERNEL_TABLES_SCHEMA_H

#include <math.h>
#include <seaway/base.h>

#include "kernel/error.h"

typedef enum sw_field_type {
    SW_FIELD_BOOL,
    SW_FIELD_AXIS, /* an int8_t that is stated from -1 to 1 */
    SW_FIELD_I32,
    SW_FIELD_U16,
    SW_FIELD_U32,
    SW_FIELD_U64,
    SW_FIELD_F32,
    SW_FIELD_F64,
    SW_FIELD_ENUM,   /* one of `choices`; never an array */
    SW_FIELD_ID,     /* 64 bits that name a joint, a player or an island; 0 for none */
    SW_FIELD_BODY,   /* the same for a body, which a user may give by its name */
    SW_FIELD_HASH,   /* 64 bits that are printed in hex */
    SW_FIELD_NAME,   /* a char array */
    SW_FIELD_PATH,   /* const char *, resolved against the world file; NULL if absent; not stored */
    SW_FIELD_TEXT,   /* const char *: one line of at most `max` bytes; empty if absent */
    SW_FIELD_STRUCT, /* a struct within this one, or an array of them, under its own key */
    SW_FIELD_INLINE, /* a struct within this one, whose keys stand beside this one's */
    SW_FIELD_OPTION, /* a pointer to a struct; NULL if absent */
    SW_FIELD_LIST    /* a pointer to structs, and a uint32_t count; at most `max` of them */
} sw_field_type;

typedef struct sw_schema sw_schema;

/* A bit in the first byte of another member. A `mask` of 0 is no bit. */
typedef struct sw_field_bit {
    size_t offset;
    uint8_t mask;
} sw_field_bit;

typedef struct sw_field {
    const char *key;
    sw_field_type type;
    size_t offset;
    size_t bytes;            /* of the member, which may be an array */
    const sw_schema *schema; /* of a struct; for numbers, it names them one by one */
    size_t count_offset;     /* of the uint32_t that says how many items are in use */
    bool counted;            /* an array that has such a count */

    /* Its values. A field that sets one of a body's takes these from `body_field`. */
    const struct sw_field *body_field;
    double min, max;    /* of each number, or of a list's length */
    double fallback[4]; /* the default; NaN in the first marks the whole as unstated */
    bool required;      /* it has no default */
    bool positive;      /* 0 is refused although `min` is 0 */
    bool bound;         /* `max` is a limit of the world, so a command past it gets SW_LIMIT */
    bool unit;          /* an array that is normalised when read from a file, and never zero */
    const char *const *choices; /* ends with NULL; an empty one cannot be written in a file */

    /* When it counts. */
    uint32_t kinds;      /* if not 0, a bit for each value of the struct's first member, an enum */
    sw_field_bit if_set; /* only while this is set, which stating the field does */
    sw_field_bit if_clear; /* only while the field in the row before is not stated in its place */

    /* In a world file. */
    const char *file_key; /* if it is not `key` */
    bool broadcast;       /* one number may stand for a whole array, or one item for a list */
    bool bit_set;         /* it is stated, and printed, as the numbers of its bits */
    /* Optional: the key of a list in a mapping around this one. The names of its items, of which
     * there may be `max`, are choices too, and are numbered after `choices`. */
    const char *more_choices;
    const char *hint; /* optional: added when a file's numbers are refused */

    /* In the protocol. Without a tag a number does not travel, and a struct's fields travel in the
     * message around it. */
    uint32_t tag;
    uint32_t since; /* the minor version of the protocol that any value but the default needs */

    /* In JSON. */
    bool hidden;         /* it is left out, and out of world files too */
    bool always_printed; /* even for other `kinds` */
    bool nullable;       /* `null_at` is printed as null */
    double null_at;

    /* For `seaway ctl`, as in a usage line: "MODEL", "--at X,Y,Z" or, if optional, in brackets. */
    const char *flag;
    const char *help;
} sw_field;

struct sw_schema {
    size_t size;
    const sw_field *fields; /* a lone field with key "" stands bare, as a point of an outline */
    size_t field_count;
    /* Optional: rules between what a user states. `given` has bit i set where field i is stated. A
     * message that starts with "key: " is reported at that key. */
    sw_status (*check)(void *value, uint64_t given, sw_error *error);
};

/* The start of a row: {SW_FIELD(sw_pontoon, radius, "radius", F32), .max = 100} */
#define SW_FIELD(owner, member, name, kind)                                                        \
    .key = (name), .type = SW_FIELD_##kind, .offset = offsetof(owner, member),                     \
    .bytes = sizeof(__typeof__(((owner *)0)->member))

/* The same where the key is the member's name. */
#define SW_MEMBER(owner, member, kind) SW_FIELD(owner, member, #member, kind)

#define SW_LIST(owner, member, count, name, item_schema)                                           \
    SW_FIELD(owner, member, name, LIST), .count_offset = offsetof(owner, count),                   \
                                         .schema = (item_schema)

/* A bare array as a list's item: {SW_BARE(double[2], F64), SW_WITHIN(100)} */
#define SW_BARE(array, kind)                                                                       \
    .key = "", .type = SW_FIELD_##kind, .bytes = sizeof(array), .required = true

#define SW_COUNTED(owner, count) .counted = true, .count_offset = offsetof(owner, count)
#define SW_WITHIN(limit) .min = -(limit), .max = (limit)
#define SW_BOUND(limit) SW_WITHIN(limit), .bound = true
#define SW_NULL_AT(value) .nullable = true, .null_at = (value)
#define SW_UNSTATED .fallback = {NAN}
#define SW_ROTATION                                                                                \
    SW_WITHIN(3.0e38), .unit = true, .fallback = {0, 0, 0, 1},                                     \
                       .hint = "it is a quaternion [x, y, z, w]"

#define SW_SCHEMA(owner, table)                                                                    \
    .size = sizeof(owner), .fields = (table), .field_count = SW_COUNT(table)

/* A verb of `seaway ctl`. */
typedef struct sw_verb {
    const char *name;
    const char *summary;
} sw_verb;

/* Sets every field to its default, and all else to zero. */
void sw_schema_default(const sw_schema *schema, void *value);

/* Whether every field that counts is within its range or at its default. IDs are not looked up. */
sw_status sw_schema_check(const sw_schema *schema, const void *value, sw_error *error);

/* NULL if no row has that key. */
const sw_field *sw_schema_find(const sw_schema *schema, const char *key);

/* For `check`: whether the user stated this key. */
bool sw_schema_given(const sw_schema *schema, uint64_t given, const char *key);

static inline bool sw_schema_is_bare(const sw_schema *schema)
{
    return schema->field_count == 1 && schema->fields[0].key[0] == '\0' &&
           schema->fields[0].type != SW_FIELD_INLINE;
}

/* The least minor version of the protocol that a request needs, and the name of what needs it. */
typedef struct sw_requirement {
    uint32_t minor;
    const char *what;
} sw_requirement;

#endif

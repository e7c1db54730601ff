/* A set of values by holder and name: a simulation's, or a client's copy of some of them. */
#ifndef SW_CONTENT_VALUES_H
#define SW_CONTENT_VALUES_H

#include <seaway/value.h>

#include "kernel/bytes.h"
#include "kernel/list.h"

/* Each value counts as its name, its text and SW_VALUE_OVERHEAD. */
#define SW_MAX_VALUE_BYTES (32U << 20)
#define SW_VALUE_OVERHEAD 32

#define SW_TEAM_VALUE "team"

/* A holder's kind and ID as one number. */
typedef uint64_t sw_holder_key;

static inline sw_holder_key sw_holder_key_of(sw_holder_kind kind, uint64_t id)
{
    return id << 2 | kind;
}

static inline sw_holder_kind sw_holder_key_kind(sw_holder_key key)
{
    return (sw_holder_kind)(key & 3);
}

static inline uint64_t sw_holder_key_id(sw_holder_key key)
{
    return key >> 2;
}

typedef struct sw_stored_value {
    char name[SW_NAME_SIZE];
    double number; /* 0 or 1 for a boolean */
    char *text;    /* kept when the text shrinks */
    uint64_t tick;
    uint64_t serial; /* the set's, when it last changed */
    uint64_t digest;
    uint16_t text_size, text_room;
    uint8_t type, audience;
} sw_stored_value;

/* It exists while it has a value. */
typedef struct sw_value_holder {
    sw_holder_key key;
    sw_stored_value *values; /* by name */
    uint32_t count, capacity;
    size_t index;    /* in the set's list */
    uint64_t serial; /* the set's, when it last changed */
} sw_value_holder;

/* Starts zeroed. */
typedef struct sw_values {
    struct sw_mapped_holder *by_key;
    SW_LIST_OF(sw_value_holder *) holders;
    size_t bytes;
    bool is_copy; /* a client's, which may for a while hold old values beside new, past the total */
    uint64_t digest;      /* the sum of the values', so 0 with none */
    uint64_t serial;      /* counts changes */
    uint64_t team_serial; /* when a player's team last changed */
    /* The holders that have changed since sw_values_forget_changes. One may come twice. */
    SW_LIST_OF(sw_holder_key) changed;
    uint64_t forgotten_serial;
} sw_values;

void sw_values_free(sw_values *values);

/* Bytes in the text of a value that is to be set. Past the limit, it stops counting. */
size_t sw_value_text_size(const sw_value *value);

/* All that sw_values_set checks, but for room. */
sw_status sw_value_check(const sw_value *value, sw_error *error);

/* Turns an untrusted increment into the value to set, and leaves any other as it is. */
sw_status sw_values_resolve(const sw_values *values, sw_value *value, sw_error *error);

/* The same for a checked increment. `old` has SW_VALUE_NONE if there is none. */
sw_status sw_value_add(const sw_value *old, sw_value *value, sw_error *error);

/* Sets or removes an untrusted value, as the command does, but looks up no body. A failure changes
 * nothing, and nor does a value that is already so. */
sw_status sw_values_set(sw_values *values, const sw_value *value, uint64_t tick, sw_error *error);

/* Removes all that a holder has. */
void sw_values_clear(sw_values *values, sw_holder_key key);

void sw_values_forget_changes(sw_values *values);

/* Each is NULL if there is none. `holder` may be NULL. */
sw_value_holder *sw_values_holder(const sw_values *values, sw_holder_key key);
sw_stored_value *sw_holder_value(const sw_value_holder *holder, const char *name);

/* Its text lasts until the value changes. */
sw_value sw_value_describe(sw_holder_key key, const sw_stored_value *stored);

/* Whether two have the same type and content. */
bool sw_stored_values_equal(const sw_stored_value *a, const sw_stored_value *b);

/* As sw_sim_value and sw_sim_next_value. */
bool sw_values_get(const sw_values *values, sw_holder_kind kind, uint64_t id, const char *name,
                   sw_value *value);
bool sw_values_next(const sw_values *values, sw_holder_kind kind, uint64_t id, size_t *cursor,
                    sw_value *value);

/* values_codec.c: the saved form. Reading adds to an empty set, from untrusted bytes. */
void sw_values_write(const sw_values *values, sw_writer *writer);
sw_status sw_values_read(sw_values *values, sw_reader *reader, sw_error *error);

/* Those of one holder, which may be NULL. Bytes must pass the check, which can also fail the
 * reader, before they replace all that the holder has. */
void sw_holder_write(const sw_value_holder *holder, sw_writer *writer);
sw_status sw_holder_check(sw_holder_key key, sw_reader *reader, sw_error *error);
sw_status sw_holder_replace(sw_values *values, sw_holder_key key, sw_reader reader,
                            sw_error *error);

#endif

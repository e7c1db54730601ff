#include "content/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#define HASH_NONFATAL_OOM 1
#include <uthash.h>
#include <xxhash.h>

#include "content/names.h"
#include "kernel/assert.h"
#include "kernel/bounds.h"
#include "kernel/tables/commands.h"
#include "kernel/text.h"

typedef struct sw_mapped_holder {
    sw_value_holder holder;
    UT_hash_handle hh;
} sw_mapped_holder;

sw_value_holder *sw_values_holder(const sw_values *values, sw_holder_key key)
{
    sw_mapped_holder *found;
    HASH_FIND(hh, values->by_key, &key, sizeof key, found);
    return found ? &found->holder : NULL;
}

/* Gives the place that the name has, or would have. */
static bool find(const sw_value_holder *holder, const char *name, uint32_t *place)
{
    uint32_t low = 0;
    for (uint32_t high = holder ? holder->count : 0; low < high;) {
        *place = (low + high) / 2;
        const int order = sw_name_compare(holder->values[*place].name, name);
        if (order == 0) {
            return true;
        }
        low = order < 0 ? *place + 1 : low;
        high = order < 0 ? high : *place;
    }
    *place = low;
    return false;
}

sw_stored_value *sw_holder_value(const sw_value_holder *holder, const char *name)
{
    uint32_t place;
    return holder && find(holder, name, &place) ? &holder->values[place] : NULL;
}

size_t sw_value_text_size(const sw_value *value)
{
    if (value->type != SW_VALUE_TEXT || !value->text) {
        return 0;
    }
    return value->text_size > 0 ? value->text_size : strnlen(value->text, SW_MAX_VALUE_TEXT + 1);
}

static size_t bytes_of(const sw_stored_value *stored)
{
    return SW_VALUE_OVERHEAD + strlen(stored->name) + stored->text_size;
}

static uint64_t digest_of(sw_holder_key key, const sw_stored_value *stored)
{
    uint64_t head[3] = {key, (uint64_t)stored->type << 8 | stored->audience};
    memcpy(&head[2], &stored->number, sizeof stored->number);
    const uint64_t named =
        XXH3_64bits_withSeed(stored->name, strlen(stored->name), XXH3_64bits(head, sizeof head));
    return XXH3_64bits_withSeed(stored->text, stored->text_size, named);
}

bool sw_stored_values_equal(const sw_stored_value *a, const sw_stored_value *b)
{
    return a->type == b->type && a->number == b->number && a->text_size == b->text_size &&
           (a->text_size == 0 || memcmp(a->text, b->text, a->text_size) == 0);
}

/* `changed` always has room for each holder that is not yet in it. */
static void note_change(sw_values *values, sw_value_holder *holder, const char *name)
{
    if (holder->serial <= values->forgotten_serial) {
        SW_ASSERT(values->changed.count < values->changed.capacity);
        values->changed.at[values->changed.count++] = holder->key;
    }
    holder->serial = ++values->serial;
    if (sw_holder_key_kind(holder->key) == SW_HOLDER_PLAYER && strcmp(name, SW_TEAM_VALUE) == 0) {
        values->team_serial = values->serial;
    }
}

void sw_values_forget_changes(sw_values *values)
{
    values->changed.count = 0;
    values->forgotten_serial = values->serial;
}

static sw_value_holder *add_holder(sw_values *values, sw_holder_key key)
{
    const bool room = SW_LIST_ROOM(values->holders, 1) &&
                      SW_LIST_ROOM(values->changed, values->holders.count + 1);
    sw_mapped_holder *made = room ? calloc(1, sizeof *made) : NULL;
    if (!made) {
        return NULL;
    }
    made->holder = (sw_value_holder){.key = key, .index = values->holders.count};
    HASH_ADD(hh, values->by_key, holder.key, sizeof key, made);
    if (!made->hh.tbl) {
        free(made);
        return NULL;
    }
    return values->holders.at[values->holders.count++] = &made->holder;
}

static void drop_if_empty(sw_values *values, sw_value_holder *holder)
{
    if (holder && holder->count == 0) {
        sw_value_holder *last = values->holders.at[--values->holders.count];
        last->index = holder->index;
        values->holders.at[last->index] = last;
        sw_mapped_holder *mapped = (sw_mapped_holder *)holder;
        HASH_DELETE(hh, values->by_key, mapped);
        free(holder->values);
        free(mapped);
    }
}

static void remove_at(sw_values *values, sw_value_holder *holder, uint32_t place)
{
    sw_stored_value *stored = &holder->values[place];
    note_change(values, holder, stored->name);
    values->bytes -= bytes_of(stored);
    values->digest -= stored->digest;
    free(stored->text);
    memmove(stored, stored + 1, (--holder->count - place) * sizeof *stored);
}

void sw_values_clear(sw_values *values, sw_holder_key key)
{
    sw_value_holder *holder = sw_values_holder(values, key);
    while (holder && holder->count > 0) {
        remove_at(values, holder, holder->count - 1);
    }
    drop_if_empty(values, holder);
}

void sw_values_free(sw_values *values)
{
    HASH_CLEAR(hh, values->by_key);
    for (size_t i = 0; i < values->holders.count; i++) {
        sw_value_holder *holder = values->holders.at[i];
        for (uint32_t place = 0; place < holder->count; place++) {
            free(holder->values[place].text);
        }
        free(holder->values);
        free(holder);
    }
    free(values->holders.at);
    free(values->changed.at);
    *values = (sw_values){0};
}

/* Most holders have a few values, so this starts smaller than a list does. */
static bool make_room(sw_value_holder *holder)
{
    if (holder->count < holder->capacity) {
        return true;
    }
    const uint32_t capacity = holder->capacity > 0 ? 2 * holder->capacity : 2;
    sw_stored_value *grown = realloc(holder->values, capacity * sizeof *grown);
    if (grown) {
        holder->values = grown;
        holder->capacity = capacity;
    }
    return grown != NULL;
}

/* `wanted` borrows its text. It is given the buffer of `old`, which may be NULL, or a new one. */
static bool own_text(sw_stored_value *wanted, const sw_stored_value *old)
{
    char *buffer = old ? old->text : NULL;
    wanted->text_room = old ? old->text_room : 0;
    if (wanted->text_size > wanted->text_room || wanted->text_size + 64 < wanted->text_room / 2) {
        wanted->text_room = wanted->text_size | 15;
        buffer = realloc(buffer, wanted->text_room + 1U);
        if (!buffer) {
            return false;
        }
    }
    if (buffer) {
        memcpy(buffer, wanted->text, wanted->text_size);
        buffer[wanted->text_size] = '\0';
    }
    wanted->text = buffer;
    return true;
}

static sw_stored_value as_stored(const sw_value *value, const sw_stored_value *old, uint64_t tick)
{
    const size_t text_size = sw_value_text_size(value);
    sw_stored_value stored = {.number = value->type == SW_VALUE_NUMBER
                                            ? value->number + 0.0 /* -0 becomes 0 */
                                            : value->type == SW_VALUE_BOOLEAN && value->boolean,
                              .text = (char *)(text_size > 0 ? value->text : ""),
                              .text_size = (uint16_t)text_size,
                              .tick = tick,
                              .type = (uint8_t)value->type,
                              .audience = value->audience != SW_AUDIENCE_SAME
                                              ? (uint8_t)value->audience
                                          : old ? old->audience
                                                : SW_AUDIENCE_ALL};
    const char *name = old ? old->name : value->name;
    memcpy(stored.name, name, strlen(name));
    return stored;
}

static sw_status put(sw_values *values, sw_holder_key key, const sw_value *value, uint64_t tick,
                     sw_error *error)
{
    sw_value_holder *holder = sw_values_holder(values, key);
    uint32_t place;
    const sw_stored_value *old = find(holder, value->name, &place) ? &holder->values[place] : NULL;
    sw_stored_value wanted = as_stored(value, old, tick);
    if (old && old->audience == wanted.audience && sw_stored_values_equal(old, &wanted)) {
        return SW_OK;
    }
    if (!old && holder && holder->count == SW_MAX_VALUES) {
        return sw_fail(error, SW_LIMIT, "its holder already has the limit of %d values",
                       SW_MAX_VALUES);
    }
    const size_t bytes = values->bytes - (old ? bytes_of(old) : 0) + bytes_of(&wanted);
    if (bytes > (values->is_copy ? 2 : 1) * (size_t)SW_MAX_VALUE_BYTES) {
        return sw_fail(error, SW_LIMIT, "all values together would be past the limit of %u MiB",
                       SW_MAX_VALUE_BYTES >> 20);
    }
    holder = holder ? holder : add_holder(values, key);
    if (!holder || (!old && !make_room(holder)) || !own_text(&wanted, old)) {
        drop_if_empty(values, holder);
        return sw_fail_memory(error);
    }
    sw_stored_value *stored = &holder->values[place];
    if (!old) {
        memmove(stored + 1, stored, (holder->count++ - place) * sizeof *stored);
    }
    note_change(values, holder, wanted.name);
    wanted.serial = values->serial;
    wanted.digest = digest_of(key, &wanted);
    values->digest += wanted.digest - (old ? old->digest : 0);
    values->bytes = bytes;
    *stored = wanted;
    return SW_OK;
}

static sw_status check(const sw_value *value, sw_error *error)
{
    SW_TRY(sw_schema_check(&sw_value_schema, value, error));
    if (value->id > SW_MAX_ID || (value->holder == SW_HOLDER_WORLD) != (value->id == 0)) {
        return sw_fail(error, SW_INVALID, "id: %" PRIu64 " cannot be the ID of %s", value->id,
                       value->holder == SW_HOLDER_WORLD ? "the world, which is 0" : "a holder");
    }
    if (value->name[0] == '\0' && value->type != SW_VALUE_NONE) {
        return sw_fail(error, SW_INVALID, "name: a value needs one");
    }
    if (value->increment && value->type != SW_VALUE_NUMBER) {
        return sw_fail(error, SW_INVALID, "increment: needs a number to add");
    }
    return SW_OK;
}

static sw_status check_content(const sw_value *value, sw_error *error)
{
    if (value->holder == SW_HOLDER_WORLD &&
        (value->audience == SW_AUDIENCE_TEAM || value->audience == SW_AUDIENCE_OWNER)) {
        return sw_fail(error, SW_INVALID, "the world has no %s; its audiences are all and server",
                       sw_audience_names[value->audience]);
    }
    const size_t size = sw_value_text_size(value);
    if (size > SW_MAX_VALUE_TEXT) {
        return sw_fail(error, SW_LIMIT, "its text is longer than the limit of %d bytes",
                       SW_MAX_VALUE_TEXT);
    }
    return sw_text_check(value->text, size, error);
}

sw_status sw_value_check(const sw_value *value, sw_error *error)
{
    SW_TRY(check(value, error));
    return value->type == SW_VALUE_NONE
               ? SW_OK
               : sw_locate(check_content(value, error), error, "value \"%s\"", value->name);
}

sw_status sw_value_add(const sw_value *old, sw_value *value, sw_error *error)
{
    if (old->type != SW_VALUE_NONE && old->type != SW_VALUE_NUMBER) {
        return sw_fail(error, SW_INVALID,
                       "value \"%s\": is no number, so nothing can be added to it", value->name);
    }
    const double sum = value->number + (old->type == SW_VALUE_NUMBER ? old->number : 0.0);
    if (!isfinite(sum)) {
        return sw_fail(error, SW_INVALID, "value \"%s\": the sum is not finite", value->name);
    }
    value->number = sum;
    value->increment = false;
    return SW_OK;
}

sw_status sw_values_resolve(const sw_values *values, sw_value *value, sw_error *error)
{
    if (!value->increment) {
        return SW_OK;
    }
    SW_TRY(sw_value_check(value, error));
    sw_value old;
    sw_values_get(values, value->holder, value->id, value->name, &old);
    return sw_value_add(&old, value, error);
}

sw_status sw_values_set(sw_values *values, const sw_value *value, uint64_t tick, sw_error *error)
{
    SW_TRY(sw_value_check(value, error));
    const sw_holder_key key = sw_holder_key_of(value->holder, value->id);
    if (value->type != SW_VALUE_NONE) {
        return sw_locate(put(values, key, value, tick, error), error, "value \"%s\"", value->name);
    }
    sw_value_holder *holder = sw_values_holder(values, key);
    uint32_t place;
    if (value->name[0] == '\0') {
        sw_values_clear(values, key);
    } else if (holder && find(holder, value->name, &place)) {
        remove_at(values, holder, place);
        drop_if_empty(values, holder);
    }
    return SW_OK;
}

sw_value sw_value_describe(sw_holder_key key, const sw_stored_value *stored)
{
    sw_value value = {.holder = sw_holder_key_kind(key),
                      .type = (sw_value_type)stored->type,
                      .id = sw_holder_key_id(key),
                      .number = stored->type == SW_VALUE_NUMBER ? stored->number : 0.0,
                      .text = stored->text ? stored->text : "",
                      .text_size = stored->text_size,
                      .audience = (sw_audience)stored->audience,
                      .tick = stored->tick,
                      .boolean = stored->type == SW_VALUE_BOOLEAN && stored->number != 0.0};
    memcpy(value.name, stored->name, sizeof value.name);
    return value;
}

static const sw_value_holder *holder_for(const sw_values *values, sw_holder_kind kind, uint64_t id)
{
    return (unsigned)kind <= SW_HOLDER_PLAYER && id <= SW_MAX_ID
               ? sw_values_holder(values, sw_holder_key_of(kind, id))
               : NULL;
}

bool sw_values_get(const sw_values *values, sw_holder_kind kind, uint64_t id, const char *name,
                   sw_value *value)
{
    const sw_stored_value *stored = sw_holder_value(holder_for(values, kind, id), name);
    *value =
        stored ? sw_value_describe(sw_holder_key_of(kind, id), stored) : (sw_value){.text = ""};
    return stored != NULL;
}

/* The cursor counts holders in SW_MAX_VALUES, and values in ones. */
bool sw_values_next(const sw_values *values, sw_holder_kind kind, uint64_t id, size_t *cursor,
                    sw_value *value)
{
    const sw_value_holder *holder = NULL;
    if (id != SW_EVERY_HOLDER) {
        holder = holder_for(values, kind, id);
        holder = holder && *cursor < holder->count ? holder : NULL;
    }
    while (id == SW_EVERY_HOLDER && !holder && *cursor / SW_MAX_VALUES < values->holders.count) {
        holder = values->holders.at[*cursor / SW_MAX_VALUES];
        if (sw_holder_key_kind(holder->key) != kind || *cursor % SW_MAX_VALUES >= holder->count) {
            holder = NULL;
            *cursor += SW_MAX_VALUES - *cursor % SW_MAX_VALUES;
        }
    }
    if (holder) {
        *value = sw_value_describe(holder->key, &holder->values[(*cursor)++ % SW_MAX_VALUES]);
    }
    return holder != NULL;
}

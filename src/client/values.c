#include "client/values.h"

#include <stdlib.h>

#include "client/client.h"
#include "kernel/error.h"
#include "net/value_codec.h"

/* Past this, messages do not wait for the render time. */
#define MOST_WAITING_BYTES (4U << 20)

void sw_value_copy_free(sw_value_copy *values)
{
    sw_values_free(&values->copy);
    free(values->waiting.bytes);
    free(values->changes.at);
    free(values->texts.bytes);
}

void sw_value_copy_begin(sw_value_copy *values)
{
    values->changes.count = values->texts.size = 0;
    values->texts.failed = false;
    values->copy.is_copy = true;
    sw_values_forget_changes(&values->copy);
}

static sw_status note_change(sw_value_copy *values, sw_value change, sw_error *error)
{
    const size_t size = values->texts.size;
    sw_write_bytes(&values->texts, change.text, change.text_size + 1);
    if (values->texts.failed || !SW_LIST_PUSH(values->changes, change)) {
        values->texts.size = size;
        return sw_fail_memory(error);
    }
    return SW_OK;
}

/* The holder is freed with its last value. */
static sw_status remove_value(sw_value_copy *values, sw_holder_key key,
                              const sw_stored_value *stored, uint64_t tick, sw_error *error)
{
    sw_stored_value gone = {.tick = tick, .audience = stored->audience};
    memcpy(gone.name, stored->name, sizeof gone.name);
    const sw_value removal = sw_value_describe(key, &gone);
    SW_TRY(sw_values_set(&values->copy, &removal, tick, error));
    return note_change(values, removal, error);
}

static sw_status remove_up_to(sw_value_copy *values, const sw_value_holder *holder, uint64_t serial,
                              uint64_t tick, sw_error *error)
{
    for (uint32_t i = holder ? holder->count : 0; i-- > 0;) {
        if (holder->values[i].serial <= serial) {
            SW_TRY(remove_value(values, holder->key, &holder->values[i], tick, error));
        }
    }
    return SW_OK;
}

static sw_status remove_stale(sw_value_copy *values, uint64_t tick, sw_error *error)
{
    for (size_t i = values->stale_serial > 0 ? values->copy.holders.count : 0; i-- > 0;) {
        SW_TRY(remove_up_to(values, values->copy.holders.at[i], values->stale_serial, tick, error));
    }
    values->stale_serial = 0;
    return SW_OK;
}

static sw_status apply_value(sw_value_copy *values, const sw_value *value, uint64_t tick,
                             sw_error *error)
{
    sw_values *copy = &values->copy;
    const sw_holder_key key = sw_holder_key_of(value->holder, value->id);
    if (value->type == SW_VALUE_NONE) {
        const sw_value_holder *holder = sw_values_holder(copy, key);
        const sw_stored_value *stored = sw_holder_value(holder, value->name);
        return value->name[0] == '\0' ? remove_up_to(values, holder, UINT64_MAX, tick, error)
               : stored               ? remove_value(values, key, stored, tick, error)
                                      : SW_OK;
    }
    uint64_t before = copy->serial;
    sw_status status = sw_values_set(copy, value, value->tick, error);
    if (status == SW_LIMIT && values->stale_serial > 0) {
        SW_TRY(remove_stale(values, tick, error));
        before = copy->serial;
        status = sw_values_set(copy, value, value->tick, error);
    }
    SW_TRY(status);
    const bool changed = copy->serial != before;
    sw_stored_value *stored = sw_holder_value(sw_values_holder(copy, key), value->name);
    stored->tick = value->tick;
    stored->serial = ++copy->serial;
    return changed ? note_change(values, sw_value_describe(key, stored), error) : SW_OK;
}

static sw_status apply_next(void *user, const sw_value *value, sw_error *error)
{
    sw_value_copy *values = user;
    const sw_status status = apply_value(values, value, values->tick, error);
    if (status != SW_OK && status != SW_NO_MEMORY) {
        error->status = SW_MALFORMED;
        return sw_locate(SW_MALFORMED, error, "the server's values");
    }
    return status;
}

static sw_status apply_message(sw_value_copy *values, sw_span body, uint64_t tick, sw_error *error)
{
    if (body.size == 0) {
        values->stale_serial = values->copy.serial;
        return SW_OK;
    }
    values->tick = tick;
    sw_pb_Values message;
    SW_TRY(sw_values_decode(body, apply_next, values, &message, error));
    values->ready |= message.complete;
    return message.complete ? remove_stale(values, tick, error) : SW_OK;
}

static sw_status apply_due(sw_value_copy *values, uint64_t tick, sw_error *error)
{
    sw_writer *waiting = &values->waiting;
    sw_reader reader = {.bytes = waiting->bytes, .size = waiting->size};
    sw_status status = SW_OK;
    while (status == SW_OK && reader.at < reader.size &&
           (sw_load_uint(reader.bytes + reader.at, 8) <= tick ||
            reader.size - reader.at > MOST_WAITING_BYTES)) {
        const uint64_t sent_tick = sw_read_uint(&reader, 8);
        const size_t size = (size_t)sw_read_uint(&reader, 4);
        status =
            apply_message(values, (sw_span){sw_read_bytes(&reader, size), size}, sent_tick, error);
    }
    waiting->size = status == SW_OK ? reader.size - reader.at : 0;
    if (reader.at > 0) {
        memmove(waiting->bytes, waiting->bytes + reader.at, waiting->size);
    }
    return status;
}

sw_status sw_value_copy_apply(sw_value_copy *values, uint64_t tick, sw_error *error)
{
    const sw_status status = apply_due(values, tick, error);
    const char *text = (const char *)values->texts.bytes; /* which no longer moves */
    SW_LIST_EACH (sw_value, change, values->changes) {
        change->text = text;
        text += change->text_size + 1;
    }
    return status;
}

sw_status sw_value_copy_restart(sw_value_copy *values, bool coming, uint64_t tick, sw_error *error)
{
    SW_TRY(apply_due(values, UINT64_MAX, error));
    values->stale_serial = values->copy.serial;
    values->ready = !coming;
    return coming ? SW_OK : remove_stale(values, tick, error);
}

static sw_status add_waiting(sw_value_copy *values, uint64_t tick, sw_span body, sw_error *error)
{
    uint8_t *space = sw_write_space(&values->waiting, 12 + body.size);
    values->waiting.failed = false;
    if (!space) {
        return sw_fail_memory(error);
    }
    sw_store_uint(space, tick, 8);
    sw_store_uint(space + 8, body.size, 4);
    memcpy(space + 12, body.bytes, body.size);
    return SW_OK;
}

sw_status sw_value_copy_change_node(sw_value_copy *values, sw_error *error)
{
    return add_waiting(values, 0, (sw_span){(const uint8_t *)"", 0}, error);
}

sw_status sw_value_copy_take(sw_value_copy *values, sw_span body, sw_error *error)
{
    sw_pb_Values message = sw_pb_Values_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Values_fields, &message, error));
    return body.size > 0 ? add_waiting(values, message.tick, body, error) : SW_OK;
}

bool sw_client_values_ready(const sw_client *client)
{
    return client->connection.state == SW_CLIENT_JOINED && client->values.ready;
}

bool sw_client_value(const sw_client *client, sw_holder_kind holder, uint64_t id, const char *name,
                     sw_value *value)
{
    return sw_values_get(&client->values.copy, holder, id, name, value);
}

bool sw_client_next_value(const sw_client *client, sw_holder_kind holder, uint64_t id,
                          size_t *cursor, sw_value *value)
{
    return sw_values_next(&client->values.copy, holder, id, cursor, value);
}

const sw_value *sw_client_value_changes(const sw_client *client, size_t *count)
{
    *count = client->values.changes.count;
    return client->values.changes.at;
}

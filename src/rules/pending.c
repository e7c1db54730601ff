#include "rules/pending.h"

#include <stdlib.h>

#include "content/names.h"
#include "content/values.h"
#include "kernel/error.h"
#include "sim/share/share.h"

void sw_pending_free(sw_pending *pending)
{
    free(pending->at);
    free(pending->text.bytes);
    free(pending->latest.cells);
}

static uint64_t body_key(sw_command_kind kind, sw_body_id id)
{
    return sw_key_mix(kind, id);
}

/* With "" it is the key of the command that removes all of a holder's values. */
static uint64_t value_key(sw_holder_kind holder, uint64_t id, const char *name)
{
    return sw_key_mix(sw_name_key(name), id << 2 | holder);
}

static bool index_entry(sw_pending *pending, uint32_t index)
{
    const sw_command *command = &pending->at[index].command;
    const sw_value *value = &command->as.set_value;
    switch (command->kind) {
    case SW_COMMAND_SPAWN:
        return sw_keymap_put(&pending->latest, body_key(command->kind, command->as.spawn.id),
                             index);
    case SW_COMMAND_REMOVE:
        return sw_keymap_put(&pending->latest, body_key(command->kind, command->body), index);
    case SW_COMMAND_SET_VALUE:
        return sw_keymap_put(&pending->latest, value_key(value->holder, value->id, value->name),
                             index);
    default:
        return true;
    }
}

sw_status sw_pending_give(sw_pending *pending, sw_sim *sim, sw_command *command,
                          sw_script_place place, sw_error *error)
{
    sw_command remembered = *command;
    sw_value *value = &remembered.as.set_value, old;
    if (command->kind == SW_COMMAND_SET_VALUE && value->increment) {
        const bool exists =
            sw_pending_value(pending, sim, value->holder, value->id, value->name, &old);
        SW_TRY(sw_value_add(exists ? &old : &(sw_value){0}, value, error));
    }
    const size_t text_at = pending->text.size;
    if (command->kind == SW_COMMAND_SET_VALUE && command->as.set_value.type == SW_VALUE_TEXT) {
        sw_write_bytes(&pending->text, command->as.set_value.text,
                       command->as.set_value.text_size + 1);
    }
    if (pending->text.failed || !SW_LIST_ROOM(*pending, 1)) {
        return sw_fail_memory(error);
    }
    uint64_t ticket;
    SW_TRY(sw_sim_command_first(sim, command, &ticket, error));
    pending->at[pending->count] =
        (sw_pending_entry){ticket,
                           place,
                           text_at,
                           command->kind == SW_COMMAND_SET_VALUE ? remembered : *command,
                           sw_sim_is_shared(sim),
                           sw_sim_tick(sim)};
    return index_entry(pending, (uint32_t)pending->count++) ? SW_OK : sw_fail_memory(error);
}

static bool is_among(void *user, const sw_command *command, uint64_t ticket)
{
    (void)command;
    return sw_pending_find(user, ticket) != NULL;
}

void sw_pending_cancel(sw_pending *pending, sw_sim *sim, size_t count)
{
    if (count == pending->count) {
        return;
    }
    sw_sim_cancel(sim, is_among,
                  &(sw_pending){.at = pending->at + count, .count = pending->count - count});
    pending->text.size = pending->at[count].text_at;
    pending->count = count;
    sw_keymap_clear(&pending->latest);
    for (uint32_t i = 0; i < count; i++) {
        index_entry(pending, i); /* the map has held them before */
    }
}

void sw_pending_clear(sw_pending *pending)
{
    const size_t count = pending->count, text_size = pending->text.size;
    pending->count = pending->text.size = 0;
    pending->text.failed = false;
    sw_keymap_clear(&pending->latest);
    for (size_t i = 0; i < count; i++) {
        sw_pending_entry *entry = &pending->at[i];
        if (!entry->away) {
            continue;
        }
        const size_t size = (i + 1 < count ? entry[1].text_at : text_size) - entry->text_at;
        if (size > 0) {
            memmove(pending->text.bytes + pending->text.size, pending->text.bytes + entry->text_at,
                    size);
        }
        entry->text_at = pending->text.size;
        pending->text.size += size;
        pending->at[pending->count] = *entry;
        index_entry(pending, (uint32_t)pending->count++); /* the map has held it before */
    }
}

sw_pending_entry *sw_pending_find(const sw_pending *pending, uint64_t ticket)
{
    return pending->count == 0 ? NULL
                               : bsearch(&ticket, pending->at, pending->count, sizeof *pending->at,
                                         sw_compare_keys);
}

static const sw_pending_entry *latest(const sw_pending *pending, uint64_t key)
{
    const uint32_t index = sw_keymap_get(&pending->latest, key);
    return index != SW_NONE ? &pending->at[index] : NULL;
}

const sw_spawn *sw_pending_spawn(const sw_pending *pending, sw_body_id id)
{
    const sw_pending_entry *entry = latest(pending, body_key(SW_COMMAND_SPAWN, id));
    return entry ? &entry->command.as.spawn : NULL;
}

bool sw_pending_removes(const sw_pending *pending, sw_body_id id)
{
    return latest(pending, body_key(SW_COMMAND_REMOVE, id)) != NULL;
}

bool sw_pending_value(const sw_pending *pending, const sw_sim *sim, sw_holder_kind holder,
                      uint64_t id, const char *name, sw_value *value)
{
    if (pending->latest.count == 0) {
        return sw_sim_value(sim, holder, id, name, value);
    }
    const sw_pending_entry *set = latest(pending, value_key(holder, id, name));
    const sw_pending_entry *cleared = latest(pending, value_key(holder, id, ""));
    if ((holder == SW_HOLDER_BODY && sw_pending_removes(pending, id)) ||
        (cleared && (!set || cleared > set))) {
        return false;
    }
    if (!set) {
        return sw_sim_value(sim, holder, id, name, value);
    }
    *value = set->command.as.set_value;
    value->text =
        value->type == SW_VALUE_TEXT ? (const char *)pending->text.bytes + set->text_at : "";
    return value->type != SW_VALUE_NONE;
}

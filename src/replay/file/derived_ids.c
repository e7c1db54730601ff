#include "replay/file/derived_ids.h"

#include <stdlib.h>

typedef struct slot_use {
    uint64_t generation;
    bool taken;
    size_t made_by; /* 1 + the index of its spawn among the derived IDs, or 0 */
} slot_use;

typedef struct derivation {
    sw_derived_ids *ids;
    sw_cursor cursor;
    SW_LIST_OF(slot_use) slots;
    size_t lowest_empty; /* none below it is empty */
    sw_joint_id last_joint;
} derivation;

static slot_use use_of(const sw_bodies *bodies, size_t slot)
{
    return slot < bodies->slot_count
               ? (slot_use){bodies->meta[slot].generation, bodies->slots[slot].id != 0, 0}
               : (slot_use){0};
}

/* What becomes of a slot depends on no higher one, so all below the first surprise are right. */
static void confirm(derivation *job, const sw_bodies *bodies)
{
    size_t sound = 0;
    while (sound < job->slots.count &&
           use_of(bodies, sound).generation == job->slots.at[sound].generation &&
           use_of(bodies, sound).taken == job->slots.at[sound].taken) {
        sound++;
    }
    SW_LIST_EACH (sw_derived_id, each, *job->ids) {
        each->confirmed |= SW_SLOT_OF(each->id) < sound;
    }
}

static bool start_from(derivation *job, const sw_saved_state *state)
{
    job->ids->count = job->lowest_empty = 0;
    job->last_joint = state->joints.last_id;
    if (!SW_LIST_RESIZE(job->slots, state->bodies.slot_count)) {
        return false;
    }
    for (size_t slot = 0; slot < job->slots.count; slot++) {
        job->slots.at[slot] = use_of(&state->bodies, slot);
    }
    return true;
}

static sw_status take_state(derivation *job, bool is_last, sw_error *error)
{
    sw_stored_tick stored;
    sw_status status = sw_cursor_decode(&job->cursor, &stored, error);
    if (status == SW_OK && is_last) {
        confirm(job, &stored.state.bodies);
    } else if (status == SW_OK && !start_from(job, &stored.state)) {
        status = sw_fail_memory(error);
    }
    sw_stored_tick_free(&stored);
    return status;
}

/* 0 if memory ran out. */
static sw_body_id spawn(derivation *job)
{
    while (job->lowest_empty < job->slots.count && job->slots.at[job->lowest_empty].taken) {
        job->lowest_empty++;
    }
    if (job->lowest_empty == job->slots.count && !SW_LIST_PUSH(job->slots, (slot_use){0})) {
        return 0;
    }
    slot_use *slot = &job->slots.at[job->lowest_empty];
    slot->taken = true;
    slot->made_by = job->ids->count + 1;
    return ++slot->generation << SW_SLOT_BITS | job->lowest_empty;
}

static sw_status take_tick(derivation *job, sw_error *error)
{
    sw_reader commands = job->cursor.entry.record.commands;
    for (size_t index = 0; sw_reader_has_more(&commands); index++) {
        sw_command command;
        SW_TRY(sw_cursor_command(&job->cursor, &commands, &command, error));
        const size_t slot = SW_SLOT_OF(command.body);
        if (slot < job->slots.count && job->slots.at[slot].made_by != 0) {
            sw_derived_id *made = &job->ids->at[job->slots.at[slot].made_by - 1];
            made->named |= made->id == command.body;
        }
        if (command.kind == SW_COMMAND_REMOVE && slot < job->slots.count) {
            job->slots.at[slot].taken = false;
            job->lowest_empty = slot < job->lowest_empty ? slot : job->lowest_empty;
        } else if (command.kind == SW_COMMAND_SPAWN || command.kind == SW_COMMAND_JOIN) {
            const bool joins = command.kind == SW_COMMAND_JOIN;
            const sw_derived_id made = {command.tick, index, joins ? ++job->last_joint : spawn(job),
                                        joins, false};
            if (made.id == 0 || !SW_LIST_PUSH(*job->ids, made)) {
                return sw_fail_memory(error);
            }
        }
    }
    return SW_OK;
}

/* From the last saved state before the tick to the first at or after it. */
static sw_status derive(derivation *job, uint64_t tick, sw_error *error)
{
    const sw_cursor_entry *entry = &job->cursor.entry;
    const sw_checkpoint *from;
    if (sw_recording_checkpoint_for(job->ids->file, tick, 1, &from, NULL) != SW_OK ||
        from->tick >= tick) {
        return SW_OK;
    }
    SW_TRY(sw_cursor_seek(&job->cursor, from, error));
    while (entry->kind != SW_CHUNK_END && entry->tick <= from->last_tick) {
        if (sw_cursor_at_state(&job->cursor) && entry->tick >= tick) {
            return take_state(job, true, error);
        }
        SW_TRY(sw_cursor_at_state(&job->cursor) ? take_state(job, false, error)
                                                : take_tick(job, error));
        SW_TRY(sw_cursor_next(&job->cursor, error));
    }
    SW_LIST_EACH (sw_derived_id, each, *job->ids) {
        each->confirmed |= each->named; /* after the last saved state, there is no better witness */
    }
    return SW_OK;
}

static const sw_derived_id *find(const sw_derived_ids *ids, uint64_t tick, size_t index)
{
    size_t low = 0, high = ids->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const sw_derived_id *each = &ids->at[middle];
        if (each->tick == tick && each->index == index) {
            return each;
        }
        if (each->tick < tick || (each->tick == tick && each->index < index)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

sw_status sw_derived_ids_get(sw_derived_ids *ids, const sw_recording *file, uint64_t tick,
                             size_t index, sw_derived_id *found, sw_error *error)
{
    if (ids->file != file || !find(ids, tick, index)) {
        derivation job = {.ids = ids};
        ids->file = file;
        ids->count = 0;
        sw_cursor_init(&job.cursor, file);
        const sw_status status = derive(&job, tick, error);
        sw_cursor_free(&job.cursor);
        free(job.slots.at);
        SW_TRY(status);
    }
    const sw_derived_id *known = find(ids, tick, index);
    *found = known ? *known : (sw_derived_id){.tick = tick, .index = index};
    return SW_OK;
}

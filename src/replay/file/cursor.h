/* Reading a recording's ticks and saved states in order, one chunk in memory at a time. */
#ifndef SW_REPLAY_FILE_CURSOR_H
#define SW_REPLAY_FILE_CURSOR_H

#include "replay/file/input.h"
#include "sim/store/saved_state.h"

typedef struct sw_cursor_entry {
    sw_chunk_kind kind; /* SW_CHUNK_TICKS, _CHECKPOINT or _STATE; _END after the last */
    uint64_t tick;
    sw_tick_record record; /* a saved state has only the hash and the sections */
    sw_reader state;
} sw_cursor_entry;

typedef struct sw_cursor {
    const sw_recording *recording;
    const sw_recording *part; /* the file that the entry is in */
    size_t part_index;
    sw_cursor_entry entry; /* lasts until the next */
    sw_chunk_input input;
    sw_chunk chunk;
    uint64_t offset, next_offset;
    size_t next_damage;
    sw_reader records;
} sw_cursor;

void sw_cursor_init(sw_cursor *cursor, const sw_recording *recording);
void sw_cursor_free(sw_cursor *cursor);

/* Makes a checkpoint the entry. */
sw_status sw_cursor_seek(sw_cursor *cursor, const sw_checkpoint *checkpoint, sw_error *error);

/* Moves on by one entry, over any damage and from part to part. A saved state follows the record of
 * its tick. */
sw_status sw_cursor_next(sw_cursor *cursor, sw_error *error);

/* Reads on in a copy of the entry's commands. */
sw_status sw_cursor_command(const sw_cursor *cursor, sw_reader *commands, sw_command *command,
                            sw_error *error);

/* A new world with just the items that it had at the entry, which is a saved state. */
sw_status sw_cursor_world(const sw_cursor *cursor, sw_world **world, sw_error *error);

/* A saved state, decoded, with the world that its bodies' models are in. */
typedef struct sw_stored_tick {
    sw_world *world;
    sw_saved_state state;
} sw_stored_tick;

/* Decodes the entry, which is a saved state. Free it even if that fails. */
sw_status sw_cursor_decode(const sw_cursor *cursor, sw_stored_tick *stored, sw_error *error);
void sw_stored_tick_free(sw_stored_tick *stored);

/* Fails unless the saved state that was read from the entry is of the entry's tick. */
sw_status sw_cursor_check_tick(const sw_cursor *cursor, uint64_t tick, sw_error *error);

/* Puts the file and the entry's tick in front of an error, and yields `status`. */
sw_status sw_cursor_locate(const sw_cursor *cursor, sw_status status, sw_error *error);

static inline bool sw_cursor_at_state(const sw_cursor *cursor)
{
    return cursor->entry.kind == SW_CHUNK_CHECKPOINT || cursor->entry.kind == SW_CHUNK_STATE;
}

/* Whether the entry is a saved state that was estimated when a clip was cut. */
static inline bool sw_cursor_at_estimate(const sw_cursor *cursor)
{
    return sw_cursor_at_state(cursor) &&
           sw_record_section_find(cursor->entry.record.sections, SW_RECORDED_ESTIMATE).size > 0;
}

#endif

/* Reading a recording's ticks and saved states in order, one chunk in memory at a time. */
#ifndef SW_REPLAY_TAPE_H
#define SW_REPLAY_TAPE_H

#include <seaway/sim.h>

#include "replay/input.h"

typedef struct sw_tape_entry {
    sw_chunk_kind kind; /* SW_CHUNK_TICKS, _CHECKPOINT or _STATE; _END after the last */
    uint64_t tick;
    sw_tick_record record; /* a saved state has only the hash */
    sw_reader state;
} sw_tape_entry;

typedef struct sw_tape {
    const sw_recording *recording;
    sw_tape_entry entry; /* lasts until the next */
    sw_chunk_input input;
    sw_chunk chunk;
    uint64_t offset, next_offset;
    size_t next_damage;
    sw_reader records;
} sw_tape;

void sw_tape_init(sw_tape *tape, const sw_recording *recording);
void sw_tape_free(sw_tape *tape);

/* Makes a checkpoint the entry. */
sw_status sw_tape_seek(sw_tape *tape, const sw_checkpoint *checkpoint, sw_error *error);

/* Moves on by one entry, over any damage. A saved state follows the record of its tick. */
sw_status sw_tape_next(sw_tape *tape, sw_error *error);

/* Reads on in a copy of the entry's commands. */
sw_status sw_tape_command(const sw_tape *tape, sw_reader *commands, sw_command *command,
                          sw_error *error);

/* A new simulation from the entry, which is a saved state. `def` may be NULL. */
sw_status sw_tape_restore(const sw_tape *tape, const sw_sim_def *def, sw_sim **sim,
                          sw_error *error);

/* Puts the file and the entry's tick in front of an error, and yields `status`. */
sw_status sw_tape_locate(const sw_tape *tape, sw_status status, sw_error *error);

static inline bool sw_tape_at_state(const sw_tape *tape)
{
    return tape->entry.kind == SW_CHUNK_CHECKPOINT || tape->entry.kind == SW_CHUNK_STATE;
}

#endif

#include "replay/tape.h"

#include <inttypes.h>

#include "replay/scan.h"
#include "sim/access.h"

void sw_tape_init(sw_tape *tape, const sw_recording *recording)
{
    *tape = (sw_tape){.recording = recording,
                      .entry.kind = SW_CHUNK_END,
                      .input = sw_recording_input(recording),
                      .next_offset = recording->info.size};
}

void sw_tape_free(sw_tape *tape)
{
    sw_input_free(&tape->input);
}

sw_status sw_tape_locate(const sw_tape *tape, sw_status status, sw_error *error)
{
    if (status != SW_OK) {
        sw_error_locate(error, "%s: tick %" PRIu64, tape->input.path, tape->entry.tick);
    }
    return status;
}

sw_status sw_tape_seek(sw_tape *tape, const sw_checkpoint *checkpoint, sw_error *error)
{
    tape->entry.kind = SW_CHUNK_END;
    tape->next_offset = checkpoint->offset;
    tape->next_damage = 0;
    return sw_tape_next(tape, error);
}

static void skip_damage(sw_tape *tape)
{
    const sw_recording_info *info = &tape->recording->info;
    for (; tape->next_damage < info->damage_count; tape->next_damage++) {
        const sw_damage *damage = &info->damage[tape->next_damage];
        if (damage->offset > tape->next_offset) {
            break;
        }
        if (damage->offset == tape->next_offset) {
            tape->next_offset += damage->size;
        }
    }
}

static sw_status read_record(sw_tape *tape, uint64_t tick, sw_error *error)
{
    tape->entry = (sw_tape_entry){.kind = SW_CHUNK_TICKS, .tick = tick};
    sw_tick_record_read(&tape->records, &tape->entry.record);
    return tape->records.failed
               ? sw_input_fail(&tape->input, tape->offset, "a tick is cut short", error)
               : SW_OK;
}

static sw_status enter_chunk(sw_tape *tape, sw_error *error)
{
    SW_TRY(sw_input_unpack(&tape->input, tape->offset, &tape->chunk, &tape->records, error));
    if (tape->chunk.kind == SW_CHUNK_TICKS) {
        return read_record(tape, tape->chunk.first_tick, error);
    }
    sw_reader *payload = &tape->records;
    tape->entry = (sw_tape_entry){.kind = tape->chunk.kind,
                                  .tick = tape->chunk.last_tick,
                                  .record.hash = sw_read_uint(payload, 8)};
    tape->entry.state =
        (sw_reader){.bytes = payload->bytes + payload->at, .size = payload->size - payload->at};
    return SW_OK;
}

sw_status sw_tape_next(sw_tape *tape, sw_error *error)
{
    if (tape->entry.kind == SW_CHUNK_TICKS && tape->entry.tick < tape->chunk.last_tick) {
        return read_record(tape, tape->entry.tick + 1, error);
    }
    const sw_recording_info *info = &tape->recording->info;
    tape->entry.kind = SW_CHUNK_END;
    for (skip_damage(tape); tape->next_offset < info->size - info->torn_bytes; skip_damage(tape)) {
        tape->offset = tape->next_offset;
        SW_TRY(sw_input_load(&tape->input, tape->offset, &tape->chunk, error));
        tape->next_offset = sw_chunk_end(tape->offset, &tape->chunk);
        if (sw_chunk_has_ticks(&tape->chunk)) {
            return enter_chunk(tape, error);
        }
    }
    return SW_OK;
}

sw_status sw_tape_command(const sw_tape *tape, sw_reader *commands, sw_command *command,
                          sw_error *error)
{
    return sw_tape_locate(tape, sw_command_read(commands, tape->entry.tick, command, error), error);
}

static sw_status restore(const sw_tape *tape, const sw_sim_def *def, sw_sim **sim, sw_error *error)
{
    sw_world *world = sw_world_create();
    if (!world) {
        return sw_fail_memory(error);
    }
    const sw_status status =
        sw_item_log_fill(&tape->recording->items, tape->chunk.item_count, world, error);
    if (status != SW_OK) {
        sw_world_destroy(world);
        return status;
    }
    SW_TRY(sw_sim_restore(world, def, tape->entry.state.bytes, tape->entry.state.size, sim, error));
    if (sw_sim_tick(*sim) != tape->entry.tick) {
        sw_sim_destroy(*sim);
        *sim = NULL;
        return sw_fail(error, SW_MALFORMED, "the checkpoint holds another tick");
    }
    return SW_OK;
}

sw_status sw_tape_restore(const sw_tape *tape, const sw_sim_def *def, sw_sim **sim, sw_error *error)
{
    return sw_tape_locate(tape, restore(tape, def, sim, error), error);
}

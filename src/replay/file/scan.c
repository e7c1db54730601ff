#include "replay/file/scan.h"

#include <inttypes.h>

#include "kernel/error.h"

typedef struct scan {
    sw_recording *recording;
    sw_recording_info *info;
    sw_chunk_input input;
    uint32_t sequence;   /* expected next */
    uint64_t sound_end;  /* of the last chunk that was taken */
    uint64_t kept_end;   /* of the last that is of use with nothing after it */
    uint64_t latest_at;  /* the offset of the chunk that holds the last tick */
    size_t open_from;    /* the first checkpoint that has not yet met a gap */
    bool may_skip_ticks; /* there has been damage since the last tick */
    bool ended;
} scan;

static sw_status note_damage(scan *pass, uint64_t until, sw_error *error)
{
    const sw_damage damage = {.offset = pass->sound_end, .size = until - pass->sound_end};
    pass->may_skip_ticks = true;
    return SW_LIST_PUSH(pass->recording->damage, damage) ? SW_OK : sw_fail_memory(error);
}

static void close_stretch(scan *pass)
{
    for (; pass->open_from < pass->recording->checkpoints.count; pass->open_from++) {
        pass->recording->checkpoints.at[pass->open_from].last_tick = pass->info->last_tick;
    }
}

static uint64_t expected_tick(const scan *pass, const sw_chunk *chunk)
{
    return pass->info->last_tick + (chunk->kind == SW_CHUNK_TICKS);
}

/* A whole chunk that is out of place, such as a block that was written twice, is damage too. */
static bool is_in_place(const scan *pass, const sw_chunk *chunk, bool after_damage)
{
    if (chunk->sequence < pass->sequence) {
        return false;
    }
    if (!sw_chunk_has_ticks(chunk)) {
        return true;
    }
    if (chunk->kind != SW_CHUNK_TICKS && chunk->first_tick != chunk->last_tick) {
        return false;
    }
    if (pass->recording->checkpoints.count == 0) {
        return chunk->kind == SW_CHUNK_CHECKPOINT || after_damage;
    }
    return chunk->first_tick == expected_tick(pass, chunk) ||
           (chunk->first_tick > expected_tick(pass, chunk) && after_damage);
}

static sw_status take_ticks(scan *pass, uint64_t offset, const sw_chunk *chunk, sw_error *error)
{
    sw_recording *recording = pass->recording;
    sw_recording_info *info = pass->info;
    if (recording->checkpoints.count == 0 && chunk->kind != SW_CHUNK_CHECKPOINT) {
        return SW_OK;
    }
    if (chunk->first_tick != expected_tick(pass, chunk)) {
        close_stretch(pass);
    }
    const sw_checkpoint checkpoint = {
        .tick = chunk->last_tick, .offset = offset, .item_count = chunk->item_count};
    if (chunk->kind == SW_CHUNK_CHECKPOINT && !SW_LIST_PUSH(recording->checkpoints, checkpoint)) {
        return sw_fail_memory(error);
    }
    info->last_tick = chunk->last_tick;
    info->item_count = chunk->item_count;
    pass->latest_at = offset;
    pass->may_skip_ticks = false;
    return SW_OK;
}

/* A kind that this release does not know is skipped. */
static sw_status take(scan *pass, uint64_t offset, const sw_chunk *chunk, sw_error *error)
{
    sw_reader payload;
    pass->ended = chunk->kind == SW_CHUNK_END;
    if (sw_chunk_has_ticks(chunk)) {
        return take_ticks(pass, offset, chunk, error);
    }
    if (chunk->kind == SW_CHUNK_HEAD) {
        pass->info->resumes++;
    } else if (chunk->kind == SW_CHUNK_END) {
        SW_TRY(sw_input_unpack(&pass->input, offset, chunk, &payload, error));
        pass->info->rotated = sw_read_uint(&payload, 1) == SW_ENDING_ROTATED;
    } else if (chunk->kind == SW_CHUNK_ITEMS) {
        SW_TRY(sw_input_unpack(&pass->input, offset, chunk, &payload, error));
        SW_TRY(sw_locate(sw_item_log_read(&pass->recording->items, payload, error), error,
                         "%s: at offset %" PRIu64, pass->input.path, offset));
    }
    return SW_OK;
}

static sw_status read_head(scan *pass, sw_error *error)
{
    sw_chunk chunk;
    sw_reader payload;
    SW_TRY(sw_input_preamble(&pass->input, &pass->info->version, error));
    SW_TRY(sw_input_load(&pass->input, SW_PREAMBLE_BYTES, &chunk, error));
    SW_TRY(sw_input_unpack(&pass->input, SW_PREAMBLE_BYTES, &chunk, &payload, error));
    sw_head_read(&payload, &pass->info->head);
    if (chunk.kind != SW_CHUNK_HEAD || payload.failed) {
        return sw_input_fail(&pass->input, SW_PREAMBLE_BYTES, "its head cannot be read", error);
    }
    pass->sequence = chunk.sequence + 1;
    pass->sound_end = pass->kept_end = sw_chunk_end(SW_PREAMBLE_BYTES, &chunk);
    return SW_OK;
}

static sw_status read_chunks(scan *pass, sw_error *error)
{
    sw_chunk chunk;
    sw_status status;
    for (uint64_t offset = pass->sound_end;
         (status = sw_input_find(&pass->input, &offset, &chunk, error)) == SW_OK;
         offset = sw_chunk_end(offset, &chunk)) {
        const bool follows_on = offset == pass->sound_end && chunk.sequence == pass->sequence;
        if (!is_in_place(pass, &chunk, !follows_on || pass->may_skip_ticks)) {
            continue;
        }
        if (!follows_on) {
            SW_TRY(note_damage(pass, offset, error));
        }
        SW_TRY(take(pass, offset, &chunk, error));
        pass->sequence = chunk.sequence + 1;
        pass->sound_end = sw_chunk_end(offset, &chunk);
        /* Items are written ahead of the tick that adds them, and mean nothing without it. */
        if (chunk.kind != SW_CHUNK_ITEMS) {
            pass->kept_end = pass->sound_end;
            pass->info->chunk_count = pass->sequence;
        }
    }
    return status == SW_NOT_FOUND ? SW_OK : status;
}

static sw_status read_last_hash(scan *pass, sw_error *error)
{
    sw_chunk chunk;
    sw_reader payload;
    SW_TRY(sw_input_load(&pass->input, pass->latest_at, &chunk, error));
    SW_TRY(sw_input_unpack(&pass->input, pass->latest_at, &chunk, &payload, error));
    for (uint64_t tick = chunk.first_tick; tick < chunk.last_tick && !payload.failed; tick++) {
        sw_tick_record skipped;
        sw_tick_record_read(&payload, pass->info->version, &skipped);
    }
    pass->info->hash = sw_read_uint(&payload, 8);
    return payload.failed ? sw_input_fail(&pass->input, pass->latest_at, "it is cut short", error)
                          : SW_OK;
}

static sw_status conclude(scan *pass, sw_error *error)
{
    sw_recording *recording = pass->recording;
    sw_recording_info *info = pass->info;
    close_stretch(pass);
    sw_item_log_finish(&recording->items);
    info->checkpoint_count = recording->checkpoints.count;
    while (info->checkpoint_count > 0 &&
           recording->checkpoints.at[info->checkpoint_count - 1].item_count >
               recording->items.count) {
        info->checkpoint_count--;
    }
    info->checkpoints = recording->checkpoints.at;
    info->damage = recording->damage.at;
    info->damage_count = recording->damage.count;
    if (info->checkpoint_count == 0) {
        return sw_input_fail(&pass->input,
                             info->damage_count > 0 ? info->damage[0].offset : pass->sound_end,
                             "it holds no whole checkpoint with its content", error);
    }
    if (info->item_count > recording->items.count && info->damage_count == 0) {
        return sw_input_fail(&pass->input, pass->latest_at, "some content is missing", error);
    }
    info->part_count = 1;
    info->first_tick = info->checkpoints[0].tick;
    info->torn_bytes = info->size - pass->kept_end;
    info->complete = pass->ended && info->torn_bytes == 0 && info->damage_count == 0;
    return read_last_hash(pass, error);
}

static sw_status run(scan *pass, sw_error *error)
{
    SW_TRY(read_head(pass, error));
    SW_TRY(read_chunks(pass, error));
    return conclude(pass, error);
}

sw_status sw_recording_scan(sw_recording *recording, sw_error *error)
{
    scan pass = {
        .recording = recording, .info = &recording->info, .input = sw_recording_input(recording)};
    const sw_status status = run(&pass, error);
    sw_input_free(&pass.input);
    return status;
}

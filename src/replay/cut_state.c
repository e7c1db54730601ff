#include "replay/cut_state.h"

#include "replay/file/track_reader.h"
#include "replay/file/track_writer.h"

typedef struct making {
    sw_cut_state *state;
    sw_cursor cursor;
    bool tracked;
    sw_track_reader track;
    sw_track_writer writer;
    sw_motion_reader *motion;
} making;

void sw_cut_state_copy(sw_cut_state *state, const sw_cursor *cursor)
{
    const sw_cursor_entry *entry = &cursor->entry;
    sw_writer *payload = &state->payload;
    state->item_count = cursor->chunk.item_count;
    state->source = sw_saved_state_source(cursor);
    payload->size = 0;
    sw_write_uint(payload, entry->record.hash, 8);
    const size_t sections = sw_block_open(payload);
    sw_record_section_copy(payload, entry->record.sections, SW_RECORDED_TRACK);
    sw_record_section_copy(payload, entry->record.sections, SW_RECORDED_ESTIMATE);
    sw_block_close(payload, sections);
    sw_write_bytes(payload, entry->state.bytes, entry->state.size);
}

static sw_status start_track(making *job, sw_reader section, sw_error *error)
{
    sw_stored_tick stored;
    sw_status status = sw_cursor_decode(&job->cursor, &stored, error);
    if (status == SW_OK) {
        status = sw_track_read_checkpoint(&job->track, section, stored.state.tick,
                                          sw_world_tick_rate(stored.world),
                                          sw_bodies_table(&stored.state.bodies), error);
        sw_cursor_locate(&job->cursor, status, error);
    }
    sw_stored_tick_free(&stored);
    return status;
}

static sw_status advance_track(making *job, sw_reader section, sw_error *error)
{
    const uint64_t tick = job->cursor.entry.tick;
    sw_track_entry entry;
    do {
        SW_TRY(sw_track_read_entry(&job->track, &section, tick, &entry, error));
    } while (entry.kind != SW_TRACK_END);
    return sw_track_read_poses(&job->track, section, tick, error);
}

static sw_status follow_track(making *job, sw_error *error)
{
    const sw_reader section =
        sw_record_section_find(job->cursor.entry.record.sections, SW_RECORDED_TRACK);
    if (sw_cursor_at_state(&job->cursor)) {
        job->tracked = section.size > 0;
        return job->tracked ? start_track(job, section, error) : SW_OK;
    }
    return job->tracked ? sw_cursor_locate(&job->cursor, advance_track(job, section, error), error)
                        : SW_OK;
}

/* The curves are the reader's, so that the ticks' sections can be copied as they are. */
static sw_status write_track(making *job, const sw_sim *sim, sw_error *error)
{
    const sw_track_frame frame = {.tick = sw_sim_tick(sim),
                                  .tick_rate = sw_world_tick_rate(sw_sim_world(sim)),
                                  .table = sw_sim_table(sim)};
    const sw_track_reader *track = &job->track;
    job->writer.flags = track->flags;
    SW_TRY(
        sw_track_writer_adopt(&job->writer, track->curves.at, track->curves.count, &frame, error));
    sw_writer *payload = &job->state->payload;
    sw_write_varint(payload, SW_RECORDED_TRACK);
    const size_t opened = sw_block_open(payload);
    sw_track_write_checkpoint(&job->writer, &frame, payload);
    sw_block_close(payload, opened);
    return SW_OK;
}

static sw_status write_from_motion(making *job, uint64_t hash, sw_error *error)
{
    const sw_sim *sim = sw_motion_reader_sim(job->motion);
    sw_cut_state *state = job->state;
    sw_writer *payload = &state->payload;
    state->item_count = (uint32_t)sw_world_item_count(sw_sim_world(sim));
    state->source = sw_motion_reader_source(job->motion);
    payload->size = 0;
    sw_write_uint(payload, hash, 8);
    const size_t sections = sw_block_open(payload);
    SW_TRY(job->tracked ? write_track(job, sim, error) : SW_OK);
    if (state->source != SW_POSES_SIMULATED) {
        sw_write_varint(payload, SW_RECORDED_ESTIMATE);
        const size_t opened = sw_block_open(payload);
        sw_write_uint(payload, state->source, 1);
        sw_block_close(payload, opened);
    }
    sw_block_close(payload, sections);
    sw_sim_save(sim, payload);
    return SW_OK;
}

static sw_status make(making *job, uint64_t tick, const sw_sim_def *def, sw_error *error)
{
    const sw_recording *recording = job->cursor.recording;
    const sw_cursor_entry *entry = &job->cursor.entry;
    const sw_checkpoint *before;
    uint64_t hash = 0;
    SW_TRY(sw_recording_checkpoint_for(recording, tick, 0, &before, error));
    SW_TRY(sw_cursor_seek(&job->cursor, before, error));
    while (entry->kind != SW_CHUNK_END && entry->tick <= tick) {
        if (entry->tick == tick && sw_cursor_at_state(&job->cursor)) {
            sw_cut_state_copy(job->state, &job->cursor);
            return SW_OK;
        }
        hash = entry->record.hash;
        SW_TRY(follow_track(job, error));
        SW_TRY(sw_cursor_next(&job->cursor, error));
    }
    SW_TRY(sw_motion_reader_create(recording, def, &job->motion, error));
    SW_TRY(sw_motion_reader_seek(job->motion, tick, 0, error));
    return sw_cursor_locate(&job->cursor, write_from_motion(job, hash, error), error);
}

sw_status sw_cut_state_make(sw_cut_state *state, const sw_recording *recording, uint64_t tick,
                            const sw_sim_def *def, sw_error *error)
{
    making job = {.state = state};
    sw_cursor_init(&job.cursor, recording);
    const sw_status status = make(&job, tick, def, error);
    sw_motion_reader_destroy(job.motion);
    sw_track_writer_free(&job.writer);
    sw_track_reader_free(&job.track);
    sw_cursor_free(&job.cursor);
    return status;
}

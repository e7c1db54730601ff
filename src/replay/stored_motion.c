#include "replay/stored_motion.h"

#include "kernel/error.h"
#include "sim/posing.h"

void sw_stored_motion_init(sw_stored_motion *motion, const sw_recording *recording,
                           const sw_sim_def *def)
{
    *motion = (sw_stored_motion){.reconstruction = {.recording = recording, .def = *def}};
    sw_cursor_init(&motion->cursor, recording);
}

void sw_stored_motion_free(sw_stored_motion *motion)
{
    sw_cursor_free(&motion->cursor);
    sw_sim_destroy(motion->sim);
    sw_track_reader_free(&motion->track);
    sw_reconstruction_reset(&motion->reconstruction);
}

static sw_status find_track(const sw_cursor *cursor, sw_reader *section, sw_error *error)
{
    *section = sw_record_section_find(cursor->entry.record.sections, SW_RECORDED_TRACK);
    return section->failed ? sw_fail(error, SW_MALFORMED, "its sections are cut short") : SW_OK;
}

static sw_status start_track(sw_stored_motion *motion, sw_error *error)
{
    sw_reader section;
    SW_TRY(find_track(&motion->cursor, &section, error));
    motion->tracked = section.size > 0;
    return motion->tracked
               ? sw_track_read_checkpoint(&motion->track, section, sw_sim_tick(motion->sim),
                                          sw_world_tick_rate(sw_sim_world(motion->sim)),
                                          sw_sim_table(motion->sim), error)
               : SW_OK;
}

/* Takes the saved states of the present tick. One of other content needs a world of its own. */
static sw_status take_states(sw_stored_motion *motion, sw_error *error)
{
    sw_cursor *cursor = &motion->cursor;
    while (sw_cursor_at_state(cursor) &&
           (!motion->sim || cursor->entry.tick == sw_sim_tick(motion->sim))) {
        if (!motion->sim || sw_sim_pose_saved(motion->sim, cursor->entry.state, NULL) != SW_OK) {
            sw_sim_destroy(motion->sim);
            motion->sim = NULL;
            SW_TRY(sw_sim_restore_at(cursor, NULL, &motion->sim, error));
        }
        SW_TRY(sw_cursor_locate(cursor, start_track(motion, error), error));
        sw_reconstruction_reset(&motion->reconstruction);
        motion->source = sw_saved_state_source(cursor);
        motion->has_flotation = true;
        SW_TRY(sw_cursor_next(cursor, error));
    }
    return SW_OK;
}

/* Full detail lists the bodies by slot, and without their names. */
static sw_status pose_detail(sw_sim *sim, sw_reader detail, bool tracked, sw_error *error)
{
    uint32_t next_slot = 0;
    for (uint64_t left = sw_read_varint(&detail); left > 0 && !detail.failed; left--) {
        sw_body body = {.id = sw_read_varint(&detail), .name = ""};
        sw_extension extension;
        const bool extended = sw_body_unpack(&detail, &body.state, &extension);
        sw_body known;
        if (detail.failed || SW_SLOT_OF(body.id) < next_slot ||
            (tracked && sw_sim_body(sim, body.id, &known, NULL) != SW_OK)) {
            detail.failed = true;
            break;
        }
        for (; !tracked && next_slot < SW_SLOT_OF(body.id); next_slot++) {
            sw_sim_pose_removal(sim, next_slot);
        }
        next_slot = SW_SLOT_OF(body.id) + 1;
        SW_TRY(sw_sim_pose_body(sim, &body, extended ? &extension : NULL, false, error));
    }
    for (; !tracked && next_slot < sw_sim_table(sim).slot_count; next_slot++) {
        sw_sim_pose_removal(sim, next_slot);
    }
    return detail.failed ? sw_fail(error, SW_MALFORMED, "a tick's list of bodies cannot be read")
                         : SW_OK;
}

/* Content comes before the bodies, which may use it, and joints after. */
static sw_status pose_commands(sw_stored_motion *motion, bool content, sw_error *error)
{
    const sw_cursor *cursor = &motion->cursor;
    for (sw_reader commands = cursor->entry.record.commands; sw_reader_has_more(&commands);) {
        sw_command command;
        SW_TRY(sw_cursor_command(cursor, &commands, &command, error));
        if (content) {
            SW_TRY(
                sw_cursor_locate(cursor, sw_sim_pose_content(motion->sim, &command, error), error));
        } else {
            sw_sim_pose_joints(motion->sim, &command);
        }
    }
    return SW_OK;
}

static sw_status pose_track(sw_stored_motion *motion, sw_error *error)
{
    sw_reader section;
    SW_TRY(find_track(&motion->cursor, &section, error));
    return sw_track_pose(&motion->track, section, motion->sim, error);
}

static sw_status advance(sw_stored_motion *motion, sw_error *error)
{
    sw_cursor *cursor = &motion->cursor;
    const sw_reader detail = cursor->entry.record.detail;
    if (cursor->entry.kind != SW_CHUNK_TICKS ||
        cursor->entry.tick != sw_sim_tick(motion->sim) + 1) {
        return sw_cursor_locate(cursor, sw_fail(error, SW_MALFORMED, "it is out of order"), error);
    }
    SW_TRY(sw_sim_pose_open(motion->sim, error));
    SW_TRY(pose_commands(motion, true, error));
    SW_TRY(motion->tracked
               ? sw_cursor_locate(cursor, pose_track(motion, error), error)
               : sw_reconstruction_pose(&motion->reconstruction, cursor, motion->sim, error));
    motion->source = motion->tracked ? SW_POSES_TRACKED : SW_POSES_RECONSTRUCTED;
    if (detail.size > 0) {
        SW_TRY(sw_cursor_locate(cursor, pose_detail(motion->sim, detail, motion->tracked, error),
                                error));
        motion->source = SW_POSES_STORED;
    }
    SW_TRY(pose_commands(motion, false, error));
    SW_TRY(sw_sim_pose_close(motion->sim, error));
    motion->events_reconstructed =
        !motion->tracked || (motion->track.flags & SW_TRACK_EVENTS_RECONSTRUCTED);
    motion->has_flotation = false;
    SW_TRY(sw_cursor_next(cursor, error));
    return take_states(motion, error);
}

static sw_status go_to(sw_stored_motion *motion, const sw_checkpoint *from, uint64_t tick,
                       sw_error *error)
{
    const uint64_t now = motion->sim ? sw_sim_tick(motion->sim) : 0;
    if (!motion->sim || motion->first_tick > from->tick || now < from->tick || now > tick ||
        (from->restarts && motion->first_tick != from->tick)) {
        sw_sim_destroy(motion->sim);
        motion->sim = NULL;
        motion->first_tick = from->tick;
        SW_TRY(sw_cursor_seek(&motion->cursor, from, error));
        SW_TRY(take_states(motion, error));
    }
    while (sw_sim_tick(motion->sim) < tick) {
        SW_TRY(advance(motion, error));
    }
    if (!motion->has_flotation) {
        sw_sim_pose_flotation(motion->sim);
        motion->has_flotation = true;
    }
    return SW_OK;
}

sw_status sw_stored_motion_seek(sw_stored_motion *motion, uint64_t tick, uint64_t history,
                                sw_error *error)
{
    const sw_checkpoint *from;
    SW_TRY(sw_recording_checkpoint_for(motion->cursor.recording, tick, history, &from, error));
    const sw_status status = go_to(motion, from, tick, error);
    if (status != SW_OK) {
        sw_sim_destroy(motion->sim);
        motion->sim = NULL;
    }
    return status;
}

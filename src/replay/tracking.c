#include "replay/tracking.h"

#include "kernel/error.h"
#include "sim/posing.h"

static sw_track_frame frame_of(const sw_sim *sim)
{
    sw_track_frame frame = {.tick = sw_sim_tick(sim),
                            .tick_rate = sw_world_tick_rate(sw_sim_world(sim)),
                            .table = sw_sim_table(sim)};
    frame.events = sw_sim_events(sim, &frame.event_count);
    return frame;
}

void sw_track_record_tick(void *track, const sw_sim *sim, sw_writer *writer)
{
    const sw_track_frame frame = frame_of(sim);
    sw_track_write_tick(track, &frame, writer);
}

void sw_track_record_checkpoint(void *track, const sw_sim *sim, sw_writer *writer)
{
    const sw_track_frame frame = frame_of(sim);
    sw_track_write_checkpoint(track, &frame, writer);
}

static sw_status pose_entry(const sw_track_entry *entry, sw_sim *sim, sw_error *error)
{
    if (entry->kind == SW_TRACK_PLACED || entry->kind == SW_TRACK_SETTINGS) {
        const bool placed = entry->kind == SW_TRACK_PLACED;
        const sw_body body = {.id = placed ? entry->id : sw_sim_table(sim).slots[entry->slot].id,
                              .name = placed ? entry->name : "",
                              .state = entry->state};
        return sw_locate(
            sw_sim_pose_body(sim, &body, entry->extended ? &entry->extension : NULL, placed, error),
            error, "its track is damaged");
    }
    if (entry->kind == SW_TRACK_REMOVED) {
        sw_sim_pose_removal(sim, entry->slot);
    } else if (entry->kind == SW_TRACK_EVENT && entry->event.kind != SW_EVENT_KIND_END) {
        sw_sim_pose_event(sim, &entry->event);
    }
    return SW_OK;
}

sw_status sw_track_pose(sw_track_reader *track, sw_reader section, sw_sim *sim, sw_error *error)
{
    const uint64_t tick = sw_sim_tick(sim) + 1;
    sw_track_entry entry;
    do {
        SW_TRY(sw_track_read_entry(track, &section, tick, &entry, error));
        SW_TRY(pose_entry(&entry, sim, error));
    } while (entry.kind != SW_TRACK_END);
    SW_TRY(sw_track_read_poses(track, section, tick, error));

    const uint32_t rate = sw_world_tick_rate(sw_sim_world(sim));
    const sw_body_table table = sw_sim_table(sim);
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        if (table.slots[slot].id != 0) {
            SW_ASSERT(slot < track->curves.count && track->curves.at[slot].scale != 0);
            sw_track_evaluate(&track->curves.at[slot], tick, rate,
                              sw_v3_load(table.slots[slot].model->center_of_mass),
                              sw_sim_pose_motion(sim, slot));
        }
    }
    return SW_OK;
}

sw_status sw_recording_has_track(const sw_recording *recording, bool *tracked, sw_error *error)
{
    sw_status status = SW_OK;
    *tracked = true;
    for (size_t i = 0; i < sw_recording_describe(recording)->part_count && status == SW_OK; i++) {
        const sw_recording *part = sw_recording_part(recording, i);
        sw_cursor cursor;
        sw_cursor_init(&cursor, part);
        status = sw_cursor_seek(&cursor, sw_recording_describe(part)->checkpoints, error);
        *tracked &=
            status == SW_OK &&
            sw_record_section_find(cursor.entry.record.sections, SW_RECORDED_TRACK).size > 0;
        sw_cursor_free(&cursor);
    }
    return status;
}

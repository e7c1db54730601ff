#include "replay/motion.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "kernel/sized.h"
#include "replay/stored_motion.h"
#include "sim/support/solver_build.h"

struct sw_motion_reader {
    const sw_recording *recording;
    bool simulates;
    sw_playback *playback;
    const sw_checkpoint *diverges_from; /* the last one from which simulating proved useless */
    sw_error divergence;                /* the first */
    sw_stored_motion stored;
    const sw_sim *sim;
};

static bool is_of_this_build(const sw_recording *recording, uint64_t tick)
{
    const sw_recording_head *head =
        &sw_recording_describe(sw_recording_part_at(recording, tick))->head;
    return head->revision == sw_simulation_revision() && strcmp(head->solver, SW_SOLVER_BUILD) == 0;
}

sw_status sw_motion_reader_create(const sw_recording *recording, const sw_sim_def *def,
                                  sw_motion_reader **reader, sw_error *error)
{
    sw_sim_def full = sw_sim_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    sw_motion_reader *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->recording = recording;
    made->simulates = true;
    sw_stored_motion_init(&made->stored, recording, &full);
    const sw_status status = sw_playback_create(recording, &full, &made->playback, error);
    if (status != SW_OK) {
        sw_motion_reader_destroy(made);
        return status;
    }
    *reader = made;
    return SW_OK;
}

void sw_motion_reader_destroy(sw_motion_reader *reader)
{
    if (reader) {
        sw_playback_destroy(reader->playback);
        sw_stored_motion_free(&reader->stored);
        free(reader);
    }
}

void sw_motion_reader_prefer_stored(sw_motion_reader *reader)
{
    reader->simulates = false;
}

/* Leaves the reader with no simulation if another build made those ticks, or the hashes differ. */
static sw_status try_simulating(sw_motion_reader *reader, uint64_t tick, uint64_t history,
                                sw_error *error)
{
    const sw_checkpoint *from;
    SW_TRY(sw_recording_checkpoint_for(reader->recording, tick, history, &from, error));
    if (from == reader->diverges_from || !is_of_this_build(reader->recording, from->tick) ||
        !is_of_this_build(reader->recording, tick)) {
        return SW_OK;
    }
    SW_TRY(sw_playback_seek(reader->playback, tick, history, error));
    sw_error *first = reader->divergence.status == SW_OK ? &reader->divergence : NULL;
    if (sw_playback_check(reader->playback, first) == SW_OK) {
        reader->sim = sw_playback_sim(reader->playback);
    } else {
        reader->diverges_from = from;
    }
    return SW_OK;
}

sw_status sw_motion_reader_seek(sw_motion_reader *reader, uint64_t tick, uint64_t history,
                                sw_error *error)
{
    reader->sim = NULL;
    if (reader->simulates) {
        SW_TRY(try_simulating(reader, tick, history, error));
    }
    if (!reader->sim) {
        SW_TRY(sw_stored_motion_seek(&reader->stored, tick, history, error));
        reader->sim = reader->stored.sim;
    }
    return SW_OK;
}

const sw_sim *sw_motion_reader_sim(const sw_motion_reader *reader)
{
    return reader->sim;
}

static bool shows_stored(const sw_motion_reader *reader)
{
    return reader->sim && reader->sim == reader->stored.sim;
}

sw_pose_source sw_motion_reader_source(const sw_motion_reader *reader)
{
    return shows_stored(reader) ? reader->stored.source : SW_POSES_SIMULATED;
}

bool sw_motion_reader_events_are_reconstructed(const sw_motion_reader *reader)
{
    return shows_stored(reader) && reader->stored.events_reconstructed;
}

const char *sw_motion_reader_divergence(const sw_motion_reader *reader)
{
    return reader->divergence.status != SW_OK ? reader->divergence.message : NULL;
}

sw_pose_source sw_saved_state_source(const sw_cursor *cursor)
{
    sw_reader estimate =
        sw_record_section_find(cursor->entry.record.sections, SW_RECORDED_ESTIMATE);
    const uint64_t source = estimate.size > 0 ? sw_read_uint(&estimate, 1) : SW_POSES_STORED;
    return source == SW_POSES_STORED || source == SW_POSES_TRACKED ? (sw_pose_source)source
                                                                   : SW_POSES_RECONSTRUCTED;
}

#include "replay/rerun/rerun.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "replay/rerun/state.h"

void sw_rerun_note(const sw_rerun_state *job, const char *label, const char *format, ...)
{
    char text[2 * sizeof(sw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    job->def.note(job->def.user, label, text);
}

static sw_status start_recorder(sw_rerun_state *job, sw_error *error)
{
    sw_record_def def = sw_record_def_default();
    def.offline = true;
    return job->def.record_path
               ? sw_recorder_start(job->sim, job->def.record_path, &def, &job->recorder, error)
               : SW_OK;
}

static sw_status fail_unjudged(const sw_rerun_state *job, sw_error *error)
{
    return sw_fail(error, SW_REVISION,
                   "%s: stores too few poses from tick %" PRIu64 " to %" PRIu64
                   " and this build cannot repeat its steps, so there is nothing to judge against; "
                   "`seaway replay upgrade --poses` gives it a track",
                   sw_recording_describe(job->recording)->path, job->def.from, job->def.to);
}

static sw_status play(sw_rerun_state *job, sw_error *error)
{
    const sw_cursor_entry *entry = &job->cursor.entry;
    const sw_rerun_report *report = job->report;
    bool judged = false,
         any_judged = job->def.from == job->def.to && job->def.to == report->first_tick;
    while (entry->kind != SW_CHUNK_END && entry->tick <= report->last_tick) {
        if (entry->kind == SW_CHUNK_TICKS) {
            SW_TRY(sw_rerun_step(job, error));
            judged = false;
        }
        SW_TRY(judged ? SW_OK : sw_rerun_measure(job, &judged, error));
        any_judged |= judged && entry->tick > report->first_tick;
        if (job->out_of_memory) {
            return sw_fail_memory(error);
        }
        if (job->def.progress) {
            job->def.progress(job->def.user, entry->tick - report->first_tick,
                              report->last_tick - report->first_tick);
        }
        SW_TRY(sw_cursor_next(&job->cursor, error));
    }
    return any_judged ? SW_OK : fail_unjudged(job, error);
}

/* Even the same physics strays from a clip's estimated state, so a later exact one is better. */
static sw_status choose_start(sw_rerun_state *job, const sw_checkpoint **start, sw_error *error)
{
    const sw_recording_info *info = sw_recording_describe(job->recording);
    const sw_checkpoint *end = info->checkpoints + info->checkpoint_count;
    SW_TRY(sw_recording_checkpoint_for(job->recording, job->def.from, 0, start, error));
    SW_TRY(sw_cursor_seek(&job->cursor, *start, error));
    const sw_pose_source source = sw_saved_state_source(&job->cursor);
    if (source == SW_POSES_STORED) {
        return SW_OK;
    }
    const uint64_t estimated = (*start)->tick;
    for (const sw_checkpoint *next = *start + 1; next < end && next->tick < job->def.to; next++) {
        SW_TRY(sw_cursor_seek(&job->cursor, next, error));
        if (sw_saved_state_source(&job->cursor) == SW_POSES_STORED) {
            sw_rerun_note(
                job, "note",
                "the state at tick %" PRIu64
                " is an estimate, so the rerun starts from the exact one at tick %" PRIu64,
                estimated, next->tick);
            *start = next;
            return SW_OK;
        }
    }
    if (source == SW_POSES_RECONSTRUCTED) {
        return fail_unjudged(job, error);
    }
    sw_rerun_note(job, "warning",
                  "the state at tick %" PRIu64
                  " is an estimate, from which bodies drift even under the same physics",
                  estimated);
    return SW_OK;
}

static sw_status run(sw_rerun_state *job, sw_error *error)
{
    SW_TRY(sw_recording_check_unbroken(job->recording, job->def.from, job->def.to, error));
    const sw_checkpoint *start;
    SW_TRY(choose_start(job, &start, error));
    job->report->first_tick = start->tick;
    job->report->last_tick = job->def.to;
    SW_TRY(sw_cursor_seek(&job->cursor, start, error));
    SW_TRY(sw_motion_reader_create(job->recording, job->def.sim, &job->motion, error));
    SW_TRY(sw_rerun_start(job, error));
    SW_TRY(start_recorder(job, error));
    return play(job, error);
}

sw_status sw_rerun(const sw_recording *recording, const sw_rerun_def *def, sw_rerun_report *report,
                   sw_error *error)
{
    sw_rerun_state job = {.recording = recording, .def = *def, .report = report};
    *report = (sw_rerun_report){0};
    sw_cursor_init(&job.cursor, recording);
    const sw_status status = run(&job, error);
    const sw_status stopped = sw_recorder_stop(job.recorder, status == SW_OK ? error : NULL);
    sw_motion_reader_destroy(job.motion);
    sw_sim_destroy(job.sim);
    sw_world_destroy(job.def.world);
    sw_cursor_free(&job.cursor);
    sw_command_log_free(&job.log);
    sw_id_map_free(&job.bodies);
    sw_id_map_free(&job.joints);
    free(job.edits.at);
    free(job.given.at);
    free(job.living.at);
    return status == SW_OK ? stopped : status;
}

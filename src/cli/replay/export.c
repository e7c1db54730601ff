#include <inttypes.h>
#include <stdio.h>

#include "cli/replay/replay.h"
#include "kernel/body/flood/detail.h"
#include "replay/playback.h"

typedef struct export_job {
    const sw_recording *recording;
    const sw_recording_info *info;
    const cli_replay_options *options;
    cli_body_lines lines;
    uint64_t from, to;
    sw_cursor cursor;
    sw_playback *playback;
    cli_progress progress;
} export_job;

static void print_csv_floats(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        printf(",%.17g", values[i]);
    }
}

static void start_table(export_job *job, const char *heading)
{
    if (!job->lines.started) {
        puts(heading);
        job->lines.started = true;
    }
}

static void print_csv_body(export_job *job, uint64_t tick, const sw_body *body)
{
    const sw_body_state *state = &body->state;
    start_table(job, "tick,id,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,submerged");
    printf("%" PRIu64 ",%" PRIu64 ",", tick, body->id);
    cli_print_csv_text(body->name);
    printf(",%.17g,%.17g,%.17g", state->position[0], state->position[1], state->position[2]);
    print_csv_floats(state->rotation, 4);
    print_csv_floats(state->velocity, 3);
    print_csv_floats(state->spin, 3);
    print_csv_floats(&body->flotation.submerged, 1);
    putchar('\n');
}

static void print_bodies(export_job *job, uint64_t tick, sw_body_table table)
{
    cli_progress_clear(&job->progress);
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        if (table.slots[slot].id == 0) {
            continue;
        }
        sw_body body = sw_body_table_describe(&table, slot);
        if (job->options->csv) {
            print_csv_body(job, tick, &body);
        } else {
            sw_body_detail detail;
            sw_body_add_detail(&body, table.slots[slot].model, table.slots[slot].extension, &detail,
                               sizeof detail, NULL);
            cli_print_body(&job->lines, tick, &body);
        }
    }
}

static sw_status print_entry(export_job *job, sw_error *error)
{
    if (sw_cursor_at_state(&job->cursor)) {
        sw_stored_tick stored;
        const sw_status status = sw_cursor_decode(&job->cursor, &stored, error);
        if (status == SW_OK) {
            print_bodies(job, stored.state.tick, sw_bodies_table(&stored.state.bodies));
        }
        sw_stored_tick_free(&stored);
        return status;
    }
    return SW_OK;
}

static sw_status export_stored(export_job *job, sw_error *error)
{
    const sw_cursor_entry *entry = &job->cursor.entry;
    SW_TRY(sw_cursor_seek(&job->cursor, job->info->checkpoints, error));
    while (entry->kind != SW_CHUNK_END && entry->tick <= job->to) {
        if (entry->tick >= job->from) {
            SW_TRY(print_entry(job, error));
        }
        SW_TRY(sw_cursor_next(&job->cursor, error));
    }
    return SW_OK;
}

static sw_status print_tick(export_job *job, uint64_t tick, sw_error *error)
{
    SW_TRY(sw_playback_seek(job->playback, tick, 0, error));
    SW_TRY(sw_playback_check(job->playback, error));
    print_bodies(job, tick, sw_sim_table(sw_playback_sim(job->playback)));
    cli_progress_show(&job->progress, tick - job->from, job->to - job->from);
    return SW_OK;
}

/* Goes stretch by stretch, so as to pass over what damage has taken. */
static sw_status export_simulated(export_job *job, sw_error *error)
{
    const uint64_t every = job->options->every;
    SW_TRY(sw_playback_create(job->recording, &job->options->sim, &job->playback, error));
    uint64_t next = job->from, end = CLI_NO_TICK;
    for (size_t i = 0; i < job->info->checkpoint_count; i++) {
        const sw_checkpoint *start = &job->info->checkpoints[i];
        if (start->tick > job->to || start->last_tick < job->from) {
            continue;
        }
        end = start->last_tick < job->to ? start->last_tick : job->to;
        next = next < start->tick ? start->tick : next;
        for (; every > 0 && (next = (next + every - 1) / every * every) <= end; next++) {
            SW_TRY(print_tick(job, next, error));
        }
    }
    if (end != CLI_NO_TICK && (every == 0 || end % every != 0)) {
        return print_tick(job, end, error);
    }
    return SW_OK;
}

static sw_status run(export_job *job, sw_error *error)
{
    const sw_checkpoint *start;
    if (job->from > job->to) {
        const uint64_t outside = job->from > job->info->last_tick ? job->from : job->to;
        return sw_recording_checkpoint_for(job->recording, outside, 0, &start, error);
    }
    bool stored = job->options->checkpoints;
    if (!stored && sw_recording_check_revision(job->recording, error) != SW_OK) {
        fprintf(stderr, "warning: %s; printing its checkpoints\n", error->message);
        stored = true;
    }
    SW_TRY(stored ? export_stored(job, error) : export_simulated(job, error));
    const bool unbroken =
        (job->options->from != CLI_NO_TICK || job->options->to != CLI_NO_TICK) &&
        sw_recording_checkpoint_for(job->recording, job->from, 0, &start, NULL) == SW_OK &&
        start->last_tick >= job->to;
    return unbroken ? SW_OK : sw_recording_check_damage(job->recording, error);
}

sw_status cli_replay_export(const sw_recording *recording, const cli_replay_options *options,
                            sw_error *error)
{
    const sw_recording_info *info = sw_recording_describe(recording);
    const bool from_start = options->from == CLI_NO_TICK || options->from < info->first_tick;
    export_job job = {.recording = recording,
                      .info = info,
                      .options = options,
                      .lines.json = options->json,
                      .from = from_start ? info->first_tick : options->from,
                      .to = options->to < info->last_tick ? options->to : info->last_tick,
                      .progress.what = "exporting"};
    sw_cursor_init(&job.cursor, recording);
    const sw_status status = run(&job, error);
    cli_progress_clear(&job.progress);
    sw_playback_destroy(job.playback);
    sw_cursor_free(&job.cursor);
    return status;
}

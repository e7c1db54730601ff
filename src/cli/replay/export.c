/* seaway replay export: the bodies and events. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/replay/replay.h"
#include "cli/source.h"
#include "cli/values.h"
#include "kernel/body/flood/detail.h"
#include "kernel/tables/events.h"
#include "replay/tracking.h"

typedef struct export_job {
    const sw_recording *recording;
    const sw_recording_info *info;
    const cli_replay_options *options;
    cli_body_lines lines;
    uint64_t from, to;
    bool tracked; /* so no pose can be reconstructed */
    bool values_column;
    sw_cursor cursor;
    sw_motion_reader *reader;
    cli_progress progress;
} export_job;

static void print_csv_floats(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        printf(",%.17g", values[i]);
    }
}

static void print_csv_body(export_job *job, uint64_t tick, const sw_body *body)
{
    const sw_body_state *state = &body->state;
    printf("%" PRIu64 ",%" PRIu64 ",", tick, body->id);
    cli_print_csv_text(body->name);
    printf(",%.17g,%.17g,%.17g", state->position[0], state->position[1], state->position[2]);
    print_csv_floats(state->rotation, 4);
    print_csv_floats(state->velocity, 3);
    print_csv_floats(state->spin, 3);
    print_csv_floats(&body->flotation.submerged, 1);
    fputs(job->tracked ? "" : job->lines.reconstructed ? ",true" : ",false", stdout);
    if (job->values_column) {
        putchar(',');
        cli_print_inline(cli_json_body_values(job->lines.values, body->id), true);
    }
    putchar('\n');
}

static void print_values(const export_job *job, uint64_t tick, const sw_values *values)
{
    json_t *rows = cli_json_value_rows(values, NULL, tick);
    if (job->options->csv) {
        cli_print_value_csv(rows);
    } else if (json_array_size(rows) > 0) {
        cli_print_result(rows, job->options->json);
    }
    json_decref(rows);
}

static void print_bodies(export_job *job, uint64_t tick, sw_body_table table,
                         const sw_values *values)
{
    cli_progress_clear(&job->progress);
    if (job->options->values) {
        print_values(job, tick, values);
        return;
    }
    job->lines.values = values;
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
    if (!job->options->csv) {
        cli_print_holders(&job->lines, tick);
    }
}

static void print_csv_event(const cli_event_lines *lines, const sw_event *event)
{
    static const char *const columns[] = {"tick", "event", "body", "name", "position"};
    json_t *object = cli_json_event(lines, event);
    printf("%" PRIu64 ",%s,%" PRIu64 ",", event->tick,
           json_string_value(json_object_get(object, "event")), event->body);
    cli_print_csv_text(lines->name_of(lines->source, event->body));
    printf(",%.17g,%.17g,%.17g,", event->position[0], event->position[1], event->position[2]);
    for (size_t i = 0; i < SW_COUNT(columns); i++) {
        json_object_del(object, columns[i]);
    }
    char *details = json_dumps(object, JSON_COMPACT);
    cli_print_csv_text(details ? details : "");
    putchar('\n');
    free(details);
    json_decref(object);
}

static const char *name_of(const void *sim, sw_body_id id)
{
    sw_body body;
    return sw_sim_body(sim, id, &body, NULL) == SW_OK ? body.name : "";
}

static void print_events(export_job *job, const sw_sim *sim)
{
    const cli_event_lines lines = {job->options->json, sw_sim_world(sim), sim, name_of,
                                   sw_motion_reader_events_are_reconstructed(job->reader)};
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    SW_EACH (const sw_event, event, events, count) {
        if (sw_event_is_for_game(event->kind)) {
            continue; /* a track has none, and --commands shows inputs */
        }
        cli_progress_clear(&job->progress);
        if (job->options->csv) {
            print_csv_event(&lines, event);
        } else {
            cli_print_events(&lines, event, 1);
        }
    }
}

/* Prints the saved states from `from` to `last`. */
static sw_status export_states(export_job *job, uint64_t last, sw_error *error)
{
    const sw_cursor_entry *entry = &job->cursor.entry;
    sw_status status = sw_cursor_seek(&job->cursor, job->info->checkpoints, error);
    while (status == SW_OK && entry->kind != SW_CHUNK_END && entry->tick <= last) {
        if (entry->tick >= job->from && sw_cursor_at_state(&job->cursor)) {
            sw_stored_tick stored;
            status = sw_cursor_decode(&job->cursor, &stored, error);
            if (status == SW_OK) {
                job->lines.reconstructed =
                    sw_saved_state_source(&job->cursor) == SW_POSES_RECONSTRUCTED;
                print_bodies(job, entry->tick, sw_bodies_table(&stored.state.bodies),
                             &stored.state.values);
            }
            sw_stored_tick_free(&stored);
        }
        status = status == SW_OK ? sw_cursor_next(&job->cursor, error) : status;
    }
    return status;
}

/* A table of events has no room for bodies. */
static sw_status print_tick(export_job *job, uint64_t tick, bool bodies, sw_error *error)
{
    const bool events = job->options->events;
    SW_TRY(sw_motion_reader_seek(job->reader, tick, events, error));
    const sw_sim *sim = sw_motion_reader_sim(job->reader);
    if (events) {
        print_events(job, sim);
    }
    if (bodies && !(events && job->options->csv)) {
        job->lines.reconstructed = sw_motion_reader_source(job->reader) == SW_POSES_RECONSTRUCTED;
        print_bodies(job, tick, sw_sim_table(sim), sw_sim_values(sim));
    }
    cli_progress_show(&job->progress, tick - job->from, job->to - job->from);
    return SW_OK;
}

/* The last tick of the range that damage has not taken, or CLI_NO_TICK. */
static uint64_t last_readable(const export_job *job)
{
    uint64_t end = CLI_NO_TICK;
    SW_EACH (const sw_checkpoint, start, job->info->checkpoints, job->info->checkpoint_count) {
        if (start->tick <= job->to && start->last_tick >= job->from) {
            end = start->last_tick < job->to ? start->last_tick : job->to;
        }
    }
    return end;
}

/* Goes stretch by stretch, so as to pass over what damage has taken. */
static sw_status export_ticks(export_job *job, uint64_t end, sw_error *error)
{
    const uint64_t every = job->options->every;
    const uint64_t stride = job->options->events ? 1 : every;
    uint64_t next = job->from;
    SW_EACH (const sw_checkpoint, start, job->info->checkpoints, job->info->checkpoint_count) {
        next = next < start->tick ? start->tick : next;
        for (; stride > 0 && (next = (next + stride - 1) / stride * stride) <= start->last_tick &&
               next < end;
             next++) {
            SW_TRY(print_tick(job, next, every > 0 && next % every == 0, error));
        }
    }
    return print_tick(job, end, true, error);
}

static sw_status export_motion(export_job *job, sw_error *error)
{
    const uint64_t end = last_readable(job);
    if (end == CLI_NO_TICK) {
        return SW_OK;
    }
    if (job->options->every == 0 && !job->options->events && end > job->from &&
        sw_recording_check_revision(job->recording, error) != SW_OK) {
        fprintf(stderr, "warning: %s; printing its checkpoints too\n", error->message);
        SW_TRY(export_states(job, end - 1, error));
    }
    SW_TRY(sw_motion_reader_create(job->recording, &job->options->sim, &job->reader, error));
    const sw_status status = export_ticks(job, end, error);
    cli_progress_clear(&job->progress);
    cli_warn_of_divergence(job->reader);
    return status;
}

static bool entry_has_values(const sw_cursor *cursor)
{
    bool found = false;
    if (sw_cursor_at_state(cursor)) {
        sw_stored_tick stored;
        found = sw_cursor_decode(cursor, &stored, NULL) == SW_OK &&
                stored.state.values.holders.count > 0;
        sw_stored_tick_free(&stored);
        return found;
    }
    sw_command command;
    for (sw_reader commands = cursor->entry.record.commands;
         !found && sw_reader_has_more(&commands) &&
         sw_cursor_command(cursor, &commands, &command, NULL) == SW_OK;) {
        found = command.kind == SW_COMMAND_SET_VALUE;
    }
    return found;
}

/* Whether any tick of the range may have values. The export itself reports any damage. */
static bool has_values(export_job *job)
{
    const sw_checkpoint *start = job->info->checkpoints;
    SW_EACH (const sw_checkpoint, each, job->info->checkpoints, job->info->checkpoint_count) {
        start = each->tick <= job->from ? each : start;
    }
    sw_cursor *cursor = &job->cursor;
    uint64_t last_tick = CLI_NO_TICK; /* a state that follows its own tick tells nothing new */
    for (sw_status status = sw_cursor_seek(cursor, start, NULL);
         status == SW_OK && cursor->entry.kind != SW_CHUNK_END && cursor->entry.tick <= job->to;
         status = sw_cursor_next(cursor, NULL)) {
        if (cursor->entry.tick != last_tick && entry_has_values(cursor)) {
            return true;
        }
        last_tick = cursor->entry.tick;
    }
    return false;
}

static sw_status run(export_job *job, sw_error *error)
{
    const sw_checkpoint *start;
    if (job->from > job->to) {
        const uint64_t outside = job->from > job->info->last_tick ? job->from : job->to;
        return sw_recording_checkpoint_for(job->recording, outside, 0, &start, error);
    }
    SW_TRY(sw_recording_has_track(job->recording, &job->tracked, error));
    if (job->options->csv && job->options->events) {
        puts("tick,event,body,name,x,y,z,details");
    } else if (job->options->csv && job->options->values) {
        puts(CLI_VALUE_COLUMNS);
    } else if (job->options->csv) {
        job->values_column = has_values(job);
        printf("tick,id,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,submerged%s%s\n",
               job->tracked ? "" : ",reconstructed", job->values_column ? ",values" : "");
    }
    SW_TRY(job->options->checkpoints ? export_states(job, job->to, error)
                                     : export_motion(job, error));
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
    sw_motion_reader_destroy(job.reader);
    sw_cursor_free(&job.cursor);
    return status;
}

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <time.h>

#include "cli/replay/replay.h"
#include "kernel/error.h"
#include "kernel/text.h"
#include "replay/file/cursor.h"

json_t *cli_json_path(const char *path)
{
    char mended[PATH_MAX];
    snprintf(mended, sizeof mended, "%s", path);
    sw_text_mend(mended);
    return json_string(mended);
}

json_t *cli_json_file(const sw_recording *recording)
{
    const size_t last = sw_recording_describe(recording)->part_count - 1;
    return cli_json_path(sw_recording_describe(sw_recording_part(recording, last))->path);
}

static sw_status count_commands(sw_cursor *cursor, uint64_t *count, sw_error *error)
{
    SW_TRY(sw_cursor_seek(cursor, sw_recording_describe(cursor->recording)->checkpoints, error));
    while (cursor->entry.kind != SW_CHUNK_END) {
        for (sw_reader commands = cursor->entry.record.commands; sw_reader_has_more(&commands);) {
            sw_command command;
            SW_TRY(sw_cursor_command(cursor, &commands, &command, error));
            ++*count;
        }
        SW_TRY(sw_cursor_next(cursor, error));
    }
    return SW_OK;
}

static json_t *json_of_parts(const sw_recording *recording)
{
    json_t *parts = json_array();
    for (size_t i = 0; i < sw_recording_describe(recording)->part_count; i++) {
        const sw_recording *part = sw_recording_part(recording, i);
        const sw_recording_info *info = sw_recording_describe(part);
        json_array_append_new(
            parts,
            json_pack("{so sI sI sI sI sI sI sb}", "file", cli_json_file(part), "part",
                      (json_int_t)info->head.part, "first_tick", (json_int_t)info->first_tick,
                      "last_tick", (json_int_t)info->last_tick, "format", (json_int_t)info->version,
                      "revision", (json_int_t)info->head.revision, "bytes", (json_int_t)info->size,
                      "complete", info->complete));
    }
    return parts;
}

static void print_json(const sw_recording *recording, const char *started, uint64_t commands)
{
    const sw_recording_info *info = sw_recording_describe(recording);
    const sw_recording_head *head = &info->head;
    json_t *checkpoints = json_array(), *damage = json_array();
    for (size_t i = 0; i < info->checkpoint_count; i++) {
        json_array_append_new(checkpoints, json_integer((json_int_t)info->checkpoints[i].tick));
    }
    for (size_t i = 0; i < info->damage_count; i++) {
        json_array_append_new(damage,
                              json_pack("{sI sI}", "offset", (json_int_t)info->damage[i].offset,
                                        "bytes", (json_int_t)info->damage[i].size));
    }
    json_t *object =
        json_pack("{so sI sI so sb}", "file", cli_json_file(recording), "first_tick",
                  (json_int_t)info->first_tick, "last_tick", (json_int_t)info->last_tick, "hash",
                  cli_json_hash(info->hash), "complete", info->complete);
    json_object_update_new(
        object,
        json_pack("{sI sI ss ss ss sI sI sb}", "format", (json_int_t)info->version, "revision",
                  (json_int_t)head->revision, "release", head->release, "solver", head->solver,
                  "started", started, "tick_rate", (json_int_t)head->tick_rate, "part",
                  (json_int_t)head->part, "full_detail", head->full_detail));
    json_object_update_new(object,
                           json_pack("{sb sI sI so sI sI so}", "rotated", info->rotated, "resumes",
                                     (json_int_t)info->resumes, "commands", (json_int_t)commands,
                                     "checkpoints", checkpoints, "bytes", (json_int_t)info->size,
                                     "torn_bytes", (json_int_t)info->torn_bytes, "damage", damage));
    json_object_set_new(object, "session",
                        head->session ? cli_json_hash(head->session) : json_null());
    json_object_set_new(object, "parts", json_of_parts(recording));
    cli_print_json(object);
}

static const char *condition(const sw_recording_info *info)
{
    if (info->damage_count > 0) {
        return "no: damaged";
    }
    if (!info->complete) {
        return "no: torn, or still being written";
    }
    return info->rotated ? "yes; the session goes on in the next part" : "yes";
}

static void print_table(const sw_recording *recording, const char *started, uint64_t commands)
{
    const sw_recording_info *info = sw_recording_describe(recording);
    const sw_recording_head *head = &info->head;
    printf("%s\n", info->path);
    printf("  ticks        %" PRIu64 " to %" PRIu64 " (%.1f s at %" PRIu32 " Hz)\n",
           info->first_tick, info->last_tick,
           (double)(info->last_tick - info->first_tick) / head->tick_rate, head->tick_rate);
    printf("  hash         %016" PRIx64 "\n", info->hash);
    printf("  complete     %s\n", condition(info));
    printf("  commands     %" PRIu64 "\n", commands);
    printf("  checkpoints  %zu, the last at tick %" PRIu64 "%s\n", info->checkpoint_count,
           info->checkpoints[info->checkpoint_count - 1].tick,
           head->full_detail ? "; every tick has full detail" : "");
    printf("  started      %s, as part %" PRIu32 "\n", started,
           sw_recording_describe(sw_recording_part(recording, 0))->head.part);
    if (head->session != 0) {
        printf("  session      %016" PRIx64 "\n", head->session);
    }
    printf("  resumes      %" PRIu32 "\n", info->resumes);
    printf("  made by      Seaway %s, simulation revision %" PRIu32 ", %s\n", head->release,
           head->revision, head->solver);
    printf("  size         %" PRIu64 " bytes, in format %" PRIu32 "\n", info->size, info->version);
    for (size_t i = 0; info->part_count > 1 && i < info->part_count; i++) {
        const sw_recording_info *part = sw_recording_describe(sw_recording_part(recording, i));
        printf("  part %-7" PRIu32 " ticks %" PRIu64 " to %" PRIu64 ", revision %" PRIu32 ": %s\n",
               part->head.part, part->first_tick, part->last_tick, part->head.revision, part->path);
    }
}

sw_status cli_replay_info(const sw_recording *recording, const cli_replay_options *options,
                          sw_error *error)
{
    sw_cursor cursor;
    uint64_t commands = 0;
    sw_cursor_init(&cursor, recording);
    const sw_status status = count_commands(&cursor, &commands, error);
    sw_cursor_free(&cursor);
    SW_TRY(status);

    char started[64] = "";
    struct tm utc;
    const sw_recording_info *first = sw_recording_describe(sw_recording_part(recording, 0));
    if (gmtime_r(&(time_t){(time_t)first->head.started}, &utc)) {
        strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", &utc);
    }
    (options->json ? print_json : print_table)(recording, started, commands);
    return sw_recording_check_damage(recording, error);
}

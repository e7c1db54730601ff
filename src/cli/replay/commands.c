/* `seaway replay export --commands`. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/replay/replay.h"
#include "cli/schema_json.h"
#include "kernel/tables/commands.h"
#include "replay/file/cursor.h"

static void start_table(bool *started, const char *heading)
{
    if (!*started) {
        puts(heading);
        *started = true;
    }
}

static void print_command(const cli_replay_options *options, bool *started,
                          const sw_command *command)
{
    json_t *object = cli_json_command(command);
    if (options->json) {
        cli_print_json(object);
        return;
    }
    const char *kind = sw_command_type_of(command->kind)->name;
    static const char *const columns[] = {"tick", "source", "kind", "body"};
    for (size_t i = 0; i < SW_COUNT(columns); i++) {
        json_object_del(object, columns[i]);
    }
    char *details = json_dumps(object, JSON_COMPACT);
    if (options->csv) {
        start_table(started, "tick,source,kind,body,details");
        printf("%" PRIu64 ",%" PRIu64 ",%s,%" PRIu64 ",", command->tick, command->source, kind,
               command->body);
        cli_print_csv_text(details ? details : "");
        putchar('\n');
    } else {
        start_table(started, "    tick           source kind               body  details");
        printf("%8" PRIu64 " %16" PRIu64 " %-13s %9" PRIu64 "  %s\n", command->tick,
               command->source, kind, command->body, details ? details : "");
    }
    free(details);
    json_decref(object);
}

static sw_status print_commands(sw_cursor *cursor, const cli_replay_options *options,
                                sw_error *error)
{
    const sw_cursor_entry *entry = &cursor->entry;
    bool started = false;
    const uint64_t from = options->from == CLI_NO_TICK ? 0 : options->from;
    SW_TRY(sw_cursor_seek(cursor, sw_recording_describe(cursor->recording)->checkpoints, error));
    while (entry->kind != SW_CHUNK_END && entry->tick <= options->to) {
        for (sw_reader commands = entry->record.commands;
             entry->tick >= from && sw_reader_has_more(&commands);) {
            sw_command command;
            SW_TRY(sw_cursor_command(cursor, &commands, &command, error));
            print_command(options, &started, &command);
        }
        SW_TRY(sw_cursor_next(cursor, error));
    }
    return SW_OK;
}

sw_status cli_replay_commands(const sw_recording *recording, const cli_replay_options *options,
                              sw_error *error)
{
    sw_cursor cursor;
    sw_cursor_init(&cursor, recording);
    const sw_status status = print_commands(&cursor, options, error);
    sw_cursor_free(&cursor);
    SW_TRY(status);
    return sw_recording_check_damage(recording, error);
}

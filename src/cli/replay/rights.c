/* `seaway replay export --joins` and `--grants`. */
#include <stdio.h>

#include "cli/replay/replay.h"
#include "kernel/error.h"
#include "kernel/labels.h"
#include "replay/file/cursor.h"
#include "replay/rights/entry.h"

typedef struct column {
    const char *key;
    int width; /* in a table, as printf takes it */
} column;

static const column join_columns[] = {
    {"tick", 8}, {"event", -6}, {"player", 16}, {"role", -8}, {"reason", -19}, {"admin", 16}, {0}};
static const column grant_columns[] = {{"tick", 8},   {"event", -6}, {"player", 16}, {"body", 12},
                                       {"steer", -5}, {"see", -5},   {"admin", 16},  {0}};

static json_t *sight_line(uint64_t tick, const sw_rights_entry *entry)
{
    const char *event = entry->hidden ? "hide" : "reveal";
    json_t *line =
        json_pack("{sI ss so so sn sn so}", "tick", (json_int_t)tick, "event",
                  entry->body ? event : "sight", "player", cli_json_id(entry->player), "body",
                  cli_json_id(entry->body), "steer", "see", "admin", cli_json_id(entry->admin));
    if (entry->has_point) {
        json_object_set_new(line, "at",
                            json_pack("[fff]", sw_sight_coordinate(entry->at[0]), 0.0,
                                      sw_sight_coordinate(entry->at[1])));
    }
    if (entry->range != 0) {
        json_object_set_new(line, "range", json_real((double)entry->range / SW_SIGHT_STEPS));
    }
    return line;
}

/* Each of these two gives NULL for an entry that is not of its list. */

static json_t *join_line(uint64_t tick, const sw_rights_entry *entry)
{
    const bool left = entry->kind == SW_RIGHTS_LEFT, kicked = entry->kind == SW_RIGHTS_KICKED;
    if (entry->kind != SW_RIGHTS_JOINED && !left && !kicked) {
        return NULL;
    }
    const char *event = left ? "leave" : "join";
    return json_pack("{sI ss so ss? ss? so}", "tick", (json_int_t)tick, "event",
                     kicked ? "kick" : event, "player", cli_json_id(entry->player), "role",
                     kicked ? NULL : sw_role_labels[entry->role], "reason",
                     left ? sw_status_name((sw_status)entry->status) : NULL, "admin",
                     cli_json_id(entry->admin));
}

static json_t *grant_line(uint64_t tick, const sw_rights_entry *entry)
{
    if (entry->kind == SW_RIGHTS_SIGHT_SET || entry->kind == SW_RIGHTS_HIDDEN_SET) {
        return sight_line(tick, entry);
    }
    const bool kicked = entry->kind == SW_RIGHTS_KICKED;
    if (!kicked && (entry->kind != SW_RIGHTS_GRANTED || entry->holder & SW_TOKEN_BIT)) {
        return NULL;
    }
    const char *event = entry->allowed ? "grant" : "revoke";
    return json_pack("{sI ss so so sb sb so}", "tick", (json_int_t)tick, "event",
                     kicked ? "kick" : event, "player",
                     cli_json_id(kicked ? entry->player : entry->holder), "body",
                     cli_json_id(entry->body), "steer", (entry->allowed & SW_MAY_STEER) != 0, "see",
                     (entry->allowed & SW_MAY_SEE) != 0, "admin", cli_json_id(entry->admin));
}

/* With no `line`, the heading. No value needs quotes. */
static void print_row(const cli_replay_options *options, const json_t *line)
{
    const column *columns = options->joins ? join_columns : grant_columns;
    for (const column *each = columns; each->key; each++) {
        const json_t *value = json_object_get(line, each->key);
        char number[32];
        snprintf(number, sizeof number, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        const char *text = options->csv ? "" : "-";
        if (!line || json_is_string(value)) {
            text = line ? json_string_value(value) : each->key;
        } else if (json_is_boolean(value)) {
            text = json_is_true(value) ? "true" : "false";
        } else if (json_is_integer(value)) {
            text = number;
        }
        printf("%*s", options->csv ? 0 : each->width, text);
        fputs(!each[1].key ? "\n" : options->csv ? "," : " ", stdout);
    }
}

static sw_status print_section(const sw_cursor_entry *at, const cli_replay_options *options,
                               sw_error *error)
{
    sw_reader section = sw_record_section_find(at->record.sections, SW_RECORDED_RIGHTS);
    if (section.failed) {
        return sw_fail(error, SW_MALFORMED, "its sections are cut short");
    }
    while (sw_reader_has_more(&section)) {
        sw_rights_entry entry;
        SW_TRY(sw_rights_entry_read(&section, &entry, error));
        json_t *line = (options->joins ? join_line : grant_line)(at->tick, &entry);
        if (line && options->json) {
            cli_print_json(line);
        } else if (line) {
            print_row(options, line);
            json_decref(line);
        }
    }
    return SW_OK;
}

static sw_status print_range(sw_cursor *cursor, const cli_replay_options *options, sw_error *error)
{
    uint64_t from, to;
    SW_TRY(cli_replay_overlap(cursor->recording, options, &from, &to, error));
    const sw_recording_info *first =
        sw_recording_describe(sw_recording_part_at(cursor->recording, from));
    if (first->head.revision == 1) {
        fprintf(stderr, "warning: %s: release 1.0 recorded no joins or grants\n", first->path);
    }
    if (!options->json) {
        print_row(options, NULL);
    }
    SW_TRY(sw_cursor_seek(cursor, sw_recording_describe(cursor->recording)->checkpoints, error));
    while (cursor->entry.kind != SW_CHUNK_END && cursor->entry.tick <= to) {
        if (cursor->entry.tick >= from) {
            SW_TRY(sw_cursor_locate(cursor, print_section(&cursor->entry, options, error), error));
        }
        SW_TRY(sw_cursor_next(cursor, error));
    }
    return sw_recording_check_damage(cursor->recording, error);
}

sw_status cli_replay_rights(const sw_recording *recording, const cli_replay_options *options,
                            sw_error *error)
{
    sw_cursor cursor;
    sw_cursor_init(&cursor, recording);
    const sw_status status = print_range(&cursor, options, error);
    sw_cursor_free(&cursor);
    return status;
}

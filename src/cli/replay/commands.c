/* `seaway replay export --commands`. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/replay/replay.h"
#include "cli/schema_json.h"
#include "content/items.h"
#include "content/names.h"
#include "kernel/tables/commands.h"
#include "replay/file/command_log.h"

typedef struct listing {
    const cli_replay_options *options;
    uint64_t from;
    sw_cursor cursor;
    sw_command_log log;
    const char *name;              /* that --body gave in place of an ID, or NULL */
    SW_LIST_OF(sw_body_id) bodies; /* that --body stands for so far, sorted */
    sw_world *world;               /* the recording's, once a define needs it */
    bool started;
} listing;

static bool is_chosen(const listing *job, sw_body_id id)
{
    const size_t before = SW_LIST_COUNT_UP_TO(job->bodies, id);
    return before > 0 && job->bodies.at[before - 1] == id;
}

static sw_status choose(listing *job, sw_body_id id, sw_error *error)
{
    if (!SW_LIST_ROOM(job->bodies, 1)) {
        return sw_fail_memory(error);
    }
    const size_t place = SW_LIST_COUNT_UP_TO(job->bodies, id);
    memmove(job->bodies.at + place + 1, job->bodies.at + place,
            (job->bodies.count++ - place) * sizeof id);
    job->bodies.at[place] = id;
    return SW_OK;
}

static bool has_name(const listing *job, const char *name)
{
    return job->name && sw_name_compare(name, job->name) == 0;
}

/* The cursor is at the first checkpoint. */
static sw_status choose_first_bodies(listing *job, sw_error *error)
{
    const char *body = job->options->body;
    if (body[0] != '\0' && body[strspn(body, "0123456789")] == '\0') {
        return choose(job, strtoull(body, NULL, 10), error);
    }
    job->name = body;
    sw_stored_tick stored;
    sw_status status = sw_cursor_decode(&job->cursor, &stored, error);
    for (uint32_t i = 0; status == SW_OK && i < stored.state.bodies.slot_count; i++) {
        const sw_slot *slot = &stored.state.bodies.slots[i];
        status = slot->id != 0 && has_name(job, slot->name) ? choose(job, slot->id, error) : SW_OK;
    }
    sw_stored_tick_free(&stored);
    return status;
}

static bool concerns_chosen_body(const listing *job, const sw_logged_command *entry)
{
    const sw_command *command = &entry->command;
    if (command->kind == SW_COMMAND_SPAWN) {
        return has_name(job, command->as.spawn.name) ||
               (!entry->guessed && is_chosen(job, entry->id));
    }
    const sw_id_places places = sw_command_id_places(command);
    for (size_t i = 0; i < places.count; i++) {
        if (!places.at[i].is_joint && is_chosen(job, sw_command_id_at(command, places.at[i]))) {
            return true;
        }
    }
    return false;
}

static json_t *json_of_command(const listing *job, const sw_logged_command *entry)
{
    json_t *object = cli_json_command(&entry->command);
    if (entry->guessed) {
        json_object_set_new(object, "id", json_null());
    } else if (entry->id != 0) {
        const bool is_content = entry->command.kind == SW_COMMAND_DEFINE;
        json_object_set_new(object, "id", (is_content ? cli_json_hash : cli_json_id)(entry->id));
        const sw_item *item =
            is_content && job->world ? sw_world_find_item(job->world, entry->id) : NULL;
        if (item) {
            json_object_set_new(object, "defines", json_string(sw_item_kind_name(item->kind)));
            json_object_set_new(object, "name", json_string(item->name));
        }
    }
    return object;
}

static void print_command(listing *job, const sw_logged_command *entry)
{
    const sw_command *command = &entry->command;
    json_t *object = json_of_command(job, entry);
    if (job->options->json) {
        cli_print_json(object);
        return;
    }
    const char *kind = sw_command_type_of(command->kind)->name;
    static const char *const columns[] = {"tick", "source", "kind", "body"};
    for (size_t i = 0; i < SW_COUNT(columns); i++) {
        json_object_del(object, columns[i]);
    }
    char *details = json_dumps(object, JSON_COMPACT);
    if (job->options->csv) {
        printf("%" PRIu64 ",%" PRIu64 ",%s,%" PRIu64 ",", command->tick, command->source, kind,
               command->body);
        cli_print_csv_text(details ? details : "");
        putchar('\n');
    } else {
        fputs(job->started ? "" : "    tick           source kind               body  details\n",
              stdout);
        job->started = true;
        printf("%8" PRIu64 " %16" PRIu64 " %-13s %9" PRIu64 "  %s\n", command->tick,
               command->source, kind, command->body, details ? details : "");
    }
    free(details);
    json_decref(object);
}

static sw_status print_tick(listing *job, sw_error *error)
{
    const cli_replay_options *options = job->options;
    SW_TRY(sw_command_log_read(&job->log, &job->cursor, error));
    SW_LIST_EACH (const sw_logged_command, entry, job->log) {
        const sw_command *command = &entry->command;
        if (command->kind == SW_COMMAND_SPAWN && has_name(job, command->as.spawn.name)) {
            SW_TRY(choose(job, entry->id, error));
        }
        if (command->tick >= job->from &&
            (!options->source_given || command->source == options->source) &&
            (!options->body || concerns_chosen_body(job, entry))) {
            if (command->kind == SW_COMMAND_DEFINE && !job->world) {
                /* Damage may leave it without a name, and is reported after the list. */
                sw_recording_world(job->cursor.recording, &job->world, NULL);
            }
            print_command(job, entry);
        }
    }
    return SW_OK;
}

static sw_status run(listing *job, const sw_recording *recording, sw_error *error)
{
    const sw_cursor_entry *entry = &job->cursor.entry;
    const sw_recording_info *info = sw_recording_describe(recording);
    uint64_t to;
    SW_TRY(cli_replay_overlap(recording, job->options, &job->from, &to, error));
    SW_TRY(sw_cursor_seek(&job->cursor, info->checkpoints, error));
    SW_TRY(job->options->body ? choose_first_bodies(job, error) : SW_OK);
    if (job->options->csv) {
        puts("tick,source,kind,body,details");
    }
    while (entry->kind != SW_CHUNK_END && entry->tick <= to) {
        SW_TRY(entry->tick >= job->from || job->name ? print_tick(job, error) : SW_OK);
        SW_TRY(sw_cursor_next(&job->cursor, error));
    }
    if (job->name && job->bodies.count == 0) {
        return sw_fail(error, SW_NOT_FOUND, "%s: no body is named \"%s\" up to tick %" PRIu64,
                       info->path, job->name, to);
    }
    const bool ranged = job->options->from != CLI_NO_TICK || job->options->to != CLI_NO_TICK;
    return ranged ? sw_recording_check_unbroken(recording, job->from, to, error)
                  : sw_recording_check_damage(recording, error);
}

sw_status cli_replay_commands(const sw_recording *recording, const cli_replay_options *options,
                              sw_error *error)
{
    listing job = {.options = options};
    sw_cursor_init(&job.cursor, recording);
    const sw_status status = run(&job, recording, error);
    sw_cursor_free(&job.cursor);
    sw_command_log_free(&job.log);
    sw_world_destroy(job.world);
    free(job.bodies.at);
    return status;
}

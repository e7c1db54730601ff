/* A rerun's commands: each is given with the IDs that its bodies and joints now have. */
#include <inttypes.h>

#include "content/items.h"
#include "content/names.h"
#include "kernel/tables/commands.h"
#include "replay/rerun/state.h"

enum { MOST_REFUSALS_TOLD = 20 };

/* NULL for a command that is not the recording's. */
static const sw_logged_command *logged(const sw_rerun_state *job, uint64_t ticket)
{
    const uint64_t place = ticket - job->first_ticket;
    return place < job->given.count ? &job->log.at[job->given.at[place]] : NULL;
}

static void take_result(sw_rerun_state *job, const sw_logged_command *entry,
                        const sw_result *result)
{
    const sw_command *command = &entry->command;
    const bool refused = result->error.status != SW_OK;
    if (refused && ++job->report->refused <= MOST_REFUSALS_TOLD) {
        sw_rerun_note(job, "refused", "%s from source %" PRIu64 " at tick %" PRIu64 ": %s",
                      sw_command_type_of(command->kind)->name, command->source, command->tick,
                      result->error.message);
    }
    const sw_body_id made = refused ? 0 : result->id;
    if (command->kind == SW_COMMAND_JOIN) {
        job->out_of_memory |= !sw_id_map_set(&job->joints, entry->id, made);
    } else if (command->kind == SW_COMMAND_SPAWN) {
        /* A rerun that has kept every ID has most likely lost the bodies that the session lost. */
        const sw_body_id id = entry->guessed && !job->bodies.shifted && made ? made : entry->id;
        job->out_of_memory |= !sw_id_map_set(&job->bodies, id, made);
        sw_rerun_follow(job, id, made, command->as.spawn.name);
    }
}

static void take_results(sw_rerun_state *job, size_t done)
{
    size_t count;
    const sw_result *results = sw_sim_results(job->sim, &count);
    for (; job->results_taken < done && job->results_taken < count; job->results_taken++) {
        const sw_result *result = &results[job->results_taken];
        const sw_logged_command *entry = logged(job, result->ticket);
        if (entry) {
            take_result(job, entry, result);
        }
    }
}

/* Only now is it known what the commands before it in the same tick have made. */
static sw_status translate(void *user, sw_command *command, uint64_t ticket, size_t done,
                           sw_error *error)
{
    sw_rerun_state *job = user;
    take_results(job, done);
    if (command->kind == SW_COMMAND_SPAWN && !sw_sim_id_is_free(job->sim, command)) {
        command->as.spawn.id = 0;
    } else if (command->kind == SW_COMMAND_JOIN && !sw_sim_id_is_free(job->sim, command)) {
        command->as.joint.id = 0;
    }
    const sw_id_places places = sw_command_id_places(command);
    for (size_t i = 0; logged(job, ticket) && i < places.count; i++) {
        const sw_id_place place = places.at[i];
        const uint64_t then = sw_command_id_at(command, place);
        const uint64_t now = sw_id_map_get(place.is_joint ? &job->joints : &job->bodies, then);
        if (now == 0) {
            return sw_fail(error, SW_NOT_FOUND, "only the recording has %s %" PRIu64,
                           place.is_joint ? "joint" : "body", then);
        }
        sw_store_uint((uint8_t *)command + place.offset, now, sizeof now);
    }
    return SW_OK;
}

static sw_status give(sw_rerun_state *job, size_t index, sw_error *error)
{
    sw_result result = {0};
    const sw_status status =
        sw_sim_command(job->sim, &job->log.at[index].command, &result.ticket, &result.error);
    if (status == SW_NO_MEMORY || (status == SW_OK && !SW_LIST_PUSH(job->given, index))) {
        return sw_fail_memory(error);
    }
    if (status != SW_OK) {
        take_result(job, &job->log.at[index], &result);
    } else if (job->given.count == 1) {
        job->first_ticket = result.ticket;
    }
    return SW_OK;
}

/* The session's own definitions stand, so an edit lasts only until one of its name. */
static void note_definition(sw_rerun_state *job, const sw_item *item)
{
    SW_LIST_EACH (sw_rerun_edit, edit, job->edits) {
        if (edit->kind != item->kind || sw_name_compare(edit->name, item->name) != 0) {
            continue;
        }
        const bool same = edit->id == item->id;
        sw_rerun_note(job, same ? "note" : "warning",
                      "at tick %" PRIu64 " the session %s %s \"%s\"%s", sw_sim_tick(job->sim),
                      same ? "took the file's" : "defines its own", sw_item_kind_name(item->kind),
                      item->name,
                      same ? ", which the rerun has had from its start"
                           : ", which replaces the file's from then on");
        edit->name[0] = '\0';
    }
}

sw_status sw_rerun_step(sw_rerun_state *job, sw_error *error)
{
    SW_ASSERT(job->cursor.entry.tick == sw_sim_tick(job->sim) + 1);
    SW_TRY(sw_command_log_read(&job->log, &job->cursor, error));
    job->given.count = job->results_taken = 0;
    job->report->commands += job->log.count;
    for (size_t i = 0; i < job->log.count; i++) {
        SW_TRY(give(job, i, error));
    }
    sw_sim_set_translator(job->sim, translate, job);
    SW_TRY(sw_sim_step(job->sim, error));
    take_results(job, SIZE_MAX);
    SW_LIST_EACH (const sw_logged_command, entry, job->log) {
        const sw_item *item = entry->command.kind == SW_COMMAND_DEFINE
                                  ? sw_world_find_item(sw_sim_world(job->sim), entry->id)
                                  : NULL;
        if (item) {
            note_definition(job, item);
        }
    }
    return SW_OK;
}

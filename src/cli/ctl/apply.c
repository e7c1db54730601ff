/* The verb that brings a running session's models, seas and waters up to an edited world file. It
 * gives ordinary commands, so a recording holds all that it did. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/ctl/ctl.h"
#include "content/changes.h"
#include "content/items.h"
#include "content/names.h"
#include "kernel/bounds.h"
#include "kernel/tables/queries.h"
#include "kernel/water/define.h"

typedef SW_LIST_OF(sw_change) timeline;

typedef struct application {
    const ctl_job *job;
    sw_client *client;
    uint64_t now;      /* the last tick that was settled at the start */
    timeline timeline; /* the session's, as it was then */
    sw_reply reply;    /* to the last command */
} application;

static sw_status give(application *a, sw_command command, sw_error *error)
{
    uint64_t ticket;
    SW_TRY(
        sw_client_command(a->client, &command, a->job->durable ? SW_DURABLE : 0, &ticket, error));
    return cli_remote_wait(a->client, ticket, &a->reply, error);
}

/* One whose tick is too near to be kept starts as soon as it can. */
static sw_status give_change(application *a, sw_change change, sw_error *error)
{
    sw_command command = sw_command_default(SW_COMMAND_CHANGE_WATER);
    command.as.change = change;
    const sw_status status = give(a, command, error);
    command.as.change.tick = 0;
    return status == SW_TOO_LATE ? give(a, command, error) : status;
}

static sw_status change_now(application *a, sw_change_kind kind, const char *water, const char *sea,
                            sw_error *error)
{
    sw_change change = {.kind = kind, .over = a->job->command.as.change.over};
    snprintf(change.water, sizeof change.water, "%s", water);
    snprintf(change.sea, sizeof change.sea, "%s", sea);
    return give_change(a, change, error);
}

static sw_change_kind track_of(sw_change_kind kind)
{
    return kind == SW_CHANGE_REMOVE ? SW_CHANGE_ADD : kind;
}

/* The entry of that kind that rules a water at `tick`, or NULL. */
static const sw_change *entry_at(const timeline *entries, const char *water, sw_change_kind kind,
                                 uint64_t tick)
{
    const sw_change *found = NULL;
    SW_LIST_EACH (const sw_change, entry, *entries) {
        if (track_of(entry->kind) == track_of(kind) && entry->tick <= tick &&
            (!found || entry->tick >= found->tick) && sw_name_compare(entry->water, water) == 0) {
            found = entry;
        }
    }
    return found;
}

/* A water that has the sea now blends to its new version, and weather to come is aimed at that. */
static sw_status bring_in_sea(application *a, const char *sea, sw_error *error)
{
    const sw_water *water = sw_world_water(sw_client_world(a->client));
    const char *name;
    for (sw_water_id id = 1; (name = sw_water_name(water, id)); id++) {
        const sw_change *weather = entry_at(&a->timeline, name, SW_CHANGE_WEATHER, a->now);
        const char *present = weather ? weather->sea : sw_water_basin(water, id)->sea;
        if (sw_water_find(water, name) == id && sw_name_compare(present, sea) == 0) {
            SW_TRY(change_now(a, SW_CHANGE_WEATHER, name, sea, error));
        }
    }
    SW_LIST_EACH (const sw_change, entry, a->timeline) {
        if (entry->kind == SW_CHANGE_WEATHER && entry->tick > a->now &&
            sw_name_compare(entry->sea, sea) == 0 &&
            entry_at(&a->timeline, entry->water, entry->kind, entry->tick) == entry) {
            SW_TRY(give_change(a, *entry, error));
        }
    }
    return SW_OK;
}

static bool list_timeline(const sw_world *world, timeline *entries)
{
    for (size_t i = 0; i < sw_world_item_count(world); i++) {
        const sw_item *item = sw_world_item(world, i);
        if (item->kind == SW_ITEM_CHANGE &&
            !SW_LIST_PUSH(*entries, *(const sw_change *)item->value)) {
            return false;
        }
    }
    return true;
}

/* A new water gets what the file's timeline has for it: the state that it would have reached, at
 * once, and all that is to come. */
static sw_status bring_in_water(application *a, const char *name, sw_error *error)
{
    timeline file = {0};
    sw_status status = list_timeline(a->job->source, &file) ? SW_OK : sw_fail_memory(error);
    SW_LIST_EACH (const sw_change, entry, file) {
        sw_change change = *entry;
        const bool past = entry->tick <= a->now;
        const bool rules =
            entry->kind != SW_CHANGE_STORM && entry_at(&file, name, entry->kind, a->now) == entry;
        if (status == SW_OK && strcmp(entry->water, name) == 0 && (!past || rules)) {
            change.tick = past ? 0 : change.tick;
            change.over = past ? 0.0 : change.over;
            status = give_change(a, change, error);
        }
    }
    free(file.at);
    return status;
}

static sw_status apply_one(application *a, const sw_difference *difference, sw_error *error)
{
    sw_command command = sw_command_default(SW_COMMAND_DEFINE);
    command.as.content.bytes = difference->item->bundle;
    command.as.content.size = difference->item->bundle_size;
    SW_TRY(give(a, command, error));
    if (difference->how == SW_DIFFERENCE_NEW) {
        return difference->kind == SW_ITEM_WATER ? bring_in_water(a, difference->name, error)
                                                 : SW_OK;
    }
    if (difference->kind == SW_ITEM_SEA) {
        return bring_in_sea(a, difference->name, error);
    }
    if (difference->kind == SW_ITEM_WATER) {
        const sw_change *last = entry_at(&a->timeline, difference->name, SW_CHANGE_ADD, a->now);
        return change_now(a, last ? last->kind : SW_CHANGE_REMOVE, difference->name, "", error);
    }
    command = sw_command_default(SW_COMMAND_UPDATE_BODIES);
    snprintf(command.as.name, sizeof command.as.name, "%s", difference->name);
    return give(a, command, error);
}

static json_t *line_for(const sw_difference *difference, const sw_reply *applied)
{
    const char *kind =
        difference->kind == SW_ITEM_CHANGE ? "timeline" : sw_item_kind_name(difference->kind);
    return json_pack("{ss ss sb so ss}", "kind", kind, "name", difference->name, "applied",
                     applied != NULL, "tick",
                     applied ? json_integer((json_int_t)applied->time.tick) : json_null(),
                     "difference", difference->text);
}

/* A client is not sent the triangles that a model collides as. So each model that has some, and is
 * otherwise the same, is given again, and the ID that comes back tells whether they differ. */
static sw_status apply_triangles(application *a, const sw_differences *differences, json_t *lines,
                                 sw_error *error)
{
    for (size_t i = 0; i < sw_world_item_count(a->job->source); i++) {
        const sw_item *item = sw_world_item(a->job->source, i);
        bool done = item->bundle_size == item->size;
        SW_LIST_EACH (const sw_difference, difference, *differences) {
            done |= difference->item && difference->item->id == item->id;
        }
        if (done) {
            continue;
        }
        const sw_content_id before = sw_world_find_model(sw_client_world(a->client), item->name);
        sw_difference mesh = {SW_DIFFERENCE_NEW, item->kind, item->name, item, ""};
        SW_TRY(apply_one(a, &mesh, error));
        if (a->reply.id != before) {
            mesh.how = SW_DIFFERENCE_EDITED;
            snprintf(mesh.text, sizeof mesh.text, "model \"%s\" differs in shapes", item->name);
            SW_TRY(apply_one(a, &mesh, error));
            json_array_append_new(lines, line_for(&mesh, &a->reply));
        }
    }
    return SW_OK;
}

static sw_status apply_all(application *a, sw_differences *differences, json_t *lines,
                           sw_error *error)
{
    const sw_query status = sw_query_default(SW_QUERY_STATUS);
    SW_TRY(cli_remote_ask(a->client, &status, &a->reply, error));
    const sw_world *session = sw_client_world(a->client);
    const sw_settings *settings = sw_world_settings(session);
    a->now = a->reply.time.tick + (uint64_t)ceil(settings->notice * settings->tick_rate);
    if (!list_timeline(session, &a->timeline)) {
        return sw_fail_memory(error);
    }
    SW_TRY(sw_world_compare(session, a->job->source, false, differences, error));
    /* A sea is compiled for one tick rate and gravity. */
    const sw_settings *wanted = sw_world_settings(a->job->source);
    const bool seas_fit =
        wanted->tick_rate == settings->tick_rate && wanted->gravity == settings->gravity;
    SW_LIST_EACH (const sw_difference, difference, *differences) {
        const bool applies = difference->item && difference->kind <= SW_ITEM_WATER &&
                             (seas_fit || difference->kind == SW_ITEM_MODEL);
        if (applies) {
            SW_TRY(sw_locate(apply_one(a, difference, error), error, "%s", difference->text));
        }
        json_array_append_new(lines, line_for(difference, applies ? &a->reply : NULL));
    }
    return apply_triangles(a, differences, lines, error);
}

static sw_status run_apply(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    application a = {.job = job, .client = client};
    sw_differences differences = {0};
    *result = json_array();
    const sw_status status = apply_all(&a, &differences, *result, error);
    if (status == SW_OK && sw_world_scene(job->source)->body_count > 0) {
        fprintf(stderr, "note: the file's bodies and joints only start a session, and were not "
                        "compared; `seaway ctl spawn` and `join` add them\n");
    }
    free(differences.at);
    free(a.timeline.at);
    return status;
}

static void load_world(ctl_job *job)
{
    sw_error error;
    cli_exit_on_failure(cli_load_world(job->world_path, &job->source, &error), &error);
}

static const sw_field rows[] = {
    {SW_MEMBER(ctl_job, world_path, PATH), .flag = "WORLD"},
    {SW_MEMBER(ctl_job, command.as.change.over, F64), .max = SW_MAX_SECONDS, .flag = "[--over S]",
     .help = "Seconds in which a sea or a level changes, if not 10"},
    {SW_MEMBER(ctl_job, durable, BOOL), .flag = "[--durable]"},
};

const ctl_verb ctl_apply_verb = {
    {"apply", "Bring models, seas and waters up to an edited world file"},
    SW_COMMAND_CHANGE_WATER,
    .parts = {CTL_ROWS(rows)},
    .follow = SW_FOLLOW_WATER,
    .prepare = load_world,
    .run = run_apply};

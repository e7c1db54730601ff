#include "cli/source.h"

#include "kernel/labels.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "content/world.h"
#include "kernel/tables/queries.h"
#include "sim/answers.h"

#define IN(member) SW_OPTION_IN(cli_source, member)

/* A shell makes one --recording and several bare words of `--recording run*.swr`. */
static void add_part(struct argp_state *state, cli_source *source, const char *path)
{
    if (!source->recording_path) {
        source->recording_path = path;
    } else if (SW_LIST_ROOM(source->more_parts, 2)) {
        source->more_parts.at[source->more_parts.count++] = (char *)path;
    } else {
        argp_failure(state, SW_EXIT_BAD_INPUT, 0, "out of memory");
    }
}

static void parse_recording(struct argp_state *state, const char *flag, const char *path,
                            void *source)
{
    (void)flag;
    add_part(state, source, path);
    while (state->next < state->argc && state->argv[state->next][0] != '-') {
        add_part(state, source, state->argv[state->next++]);
    }
}

static const sw_option options[] = {
    {"world", "FILE", "Answer from a world file", IN(world_path)},
    {"recording", "FILE...", "Answer from a recording, or a session's parts",
     .parse = parse_recording},
    {"tick", "T",
     "The tick (default: 0 for a world, the latest for a server, the last for a recording)",
     IN(time.tick), 0, SW_MAX_TICK, .noted_at = offsetof(cli_source, tick_given)},
    {"ago", "N", "N ticks before the default", IN(ago), 0, SW_MAX_TICK,
     .noted_at = offsetof(cli_source, ago_given)},
    {"fraction", "F", "Add F parts of a tick, 0 to 65535", IN(time.fraction), 0, UINT16_MAX},
    {"water", "NAME", "Answer for this water alone", IN(water)},
    {0},
};

static void check_options(struct argp_state *state, void *values)
{
    const cli_source *source = values;
    if (!!source->remote.server + !!source->world_path + !!source->recording_path > 1) {
        argp_error(state, "give only one of --server, --world and --recording");
    }
    if (source->tick_given && source->ago_given) {
        argp_error(state, "give --tick or --ago, not both");
    }
}

const sw_command_line cli_source_options = {
    options, .base = &cli_remote_options, .surplus = " needs an option before it, such as --world",
    .check = check_options};

static bool is_remote(const cli_source *source)
{
    return !source->world_path && !source->recording_path;
}

static const sw_water *local_water(const cli_source *source)
{
    return sw_world_water(source->sim ? sw_sim_world(source->sim) : source->world);
}

static sw_status open_recording(cli_source *source, sw_error *error)
{
    SW_TRY(cli_open_recording(source->recording_path, source->more_parts.at, &source->recording,
                              error));
    return sw_recording_world(source->recording, &source->world, error);
}

sw_status cli_source_open(cli_source *source, sw_error *error)
{
    if (is_remote(source)) {
        return cli_remote_connect(&source->remote, SW_FOLLOW_NOTHING, &source->client, error);
    }
    SW_TRY(source->world_path ? cli_load_world(source->world_path, &source->world, error)
                              : open_recording(source, error));
    const uint64_t usual =
        source->recording ? sw_recording_describe(source->recording)->last_tick : 0;
    if (source->ago > usual) {
        return sw_fail(error, SW_INVALID,
                       "--ago %" PRIu64 " counts back from tick %" PRIu64
                       ", past tick 0; use --tick",
                       source->ago, usual);
    }
    source->time.tick = source->tick_given ? source->time.tick : usual - source->ago;
    const sw_item *item;
    return source->water[0]
               ? sw_world_need(source->world, SW_ITEM_WATER, source->water, &item, error)
               : SW_OK;
}

static sw_status ask_server(cli_source *source, sw_query *query, size_t expected, sw_error *error)
{
    query->when = source->tick_given || source->answers ? SW_WHEN_TIME : SW_WHEN_LATEST;
    query->ago = source->ago;
    sw_reply reply;
    SW_TRY(cli_remote_ask(source->client, query, &reply, error));
    if (reply.count != expected && !sw_query_lists(sw_query_type_of(query->kind))) {
        return sw_fail(error, SW_MALFORMED, "the server gave %zu answers to %zu questions",
                       reply.count, expected);
    }
    source->answers = reply.answers;
    source->answer_count = reply.count;
    source->time = reply.time;
    return SW_OK;
}

static sw_status simulate_world(cli_source *source, uint64_t tick, sw_error *error)
{
    /* With no bodies there is nothing to step, and any tick is as near as the first. */
    sw_sim_def def = sw_sim_def_default();
    def.start_tick = sw_world_scene(source->world)->body_count == 0 ? source->time.tick : 0;
    sw_world *world = source->world;
    source->world = NULL; /* the simulation takes it */
    SW_TRY(sw_sim_create(world, &def, &source->sim, error));
    cli_progress progress = {.what = "simulating up to the tick"};
    sw_status status = SW_OK;
    while (status == SW_OK && sw_sim_tick(source->sim) < tick) {
        status = sw_sim_step(source->sim, error);
        cli_progress_show(&progress, sw_sim_tick(source->sim), tick);
    }
    cli_progress_clear(&progress);
    return status;
}

/* A simulation whose rewind window holds the source's time. */
static sw_status reach_time(cli_source *source, const sw_sim **sim, sw_error *error)
{
    const uint64_t tick = source->time.tick + (source->time.fraction > 0);
    if (source->world_path) {
        SW_TRY(source->sim ? SW_OK : simulate_world(source, tick, error));
        *sim = source->sim;
        return SW_OK;
    }
    SW_TRY(source->reader
               ? SW_OK
               : sw_motion_reader_create(source->recording, NULL, &source->reader, error));
    for (uint64_t next = source->time.tick; next <= tick; next++) {
        SW_TRY(sw_motion_reader_seek(source->reader, next, next - source->time.tick, error));
        source->reconstructed |= sw_motion_reader_source(source->reader) == SW_POSES_RECONSTRUCTED;
    }
    cli_warn_of_divergence(source->reader);
    *sim = sw_motion_reader_sim(source->reader);
    return SW_OK;
}

void cli_warn_of_divergence(const sw_motion_reader *reader)
{
    const char *divergence = sw_motion_reader_divergence(reader);
    if (divergence) {
        fprintf(stderr, "warning: %s; the motion that it stores is used instead\n", divergence);
    }
}

/* Each page goes after the last. A list may move as it grows, so hits get their details last. */
static sw_status rewind_here(cli_source *source, const sw_query *query, sw_error *error)
{
    const sw_query_type *type = sw_query_type_of(query->kind);
    const sw_sim *sim;
    SW_TRY(reach_time(source, &sim, error));
    sw_answer page = {.kind = query->kind, .time = source->time};
    size_t count = 0;
    do {
        const size_t room = count + (type->numbers > 0 ? query->count : type->most) + 1;
        if (!SW_LIST_RESIZE(source->found, room * type->answer->size) ||
            !SW_LIST_RESIZE(source->details, room)) {
            return sw_fail_memory(error);
        }
        page.items = source->found.at + count * type->answer->size;
        page.details = sw_query_wants_details(query) ? source->details.at + count : NULL;
        SW_TRY(sw_sim_answer(sim, query, page.next, &page, error));
        count += page.count;
    } while (page.next != 0);
    for (size_t i = 0; page.details && i < count; i++) {
        ((sw_hit *)(void *)source->found.at)[i].detail = &source->details.at[i];
    }
    source->answers = source->found.at;
    source->answer_count = count;
    return SW_OK;
}

sw_status cli_source_ask(cli_source *source, sw_query query, sw_error *error)
{
    const sw_query_type *type = sw_query_type_of(query.kind);
    const size_t count = type->numbers == 0 ? 1 : query.count;
    query.time = source->time;
    if (type->scope == SW_SCOPE_WATER) {
        memcpy(query.name, source->water, SW_NAME_SIZE);
    }
    if (is_remote(source)) {
        return ask_server(source, &query, count, error);
    }
    if (type->scope == SW_SCOPE_REWIND) {
        return rewind_here(source, &query, error);
    }
    if (!SW_LIST_RESIZE(source->found, count * type->answer->size)) {
        return sw_fail_memory(error);
    }
    void *answers = source->found.at;
    source->answers = answers;
    source->answer_count = count;
    const sw_water *water = local_water(source);
    sw_water_answer(water, source->time, sw_water_find(water, source->water), &query, answers);
    return SW_OK;
}

const char *cli_source_water_name(const cli_source *source, sw_water_id water)
{
    return is_remote(source) ? sw_client_water_name(source->client, water)
                             : sw_water_name(local_water(source), water);
}

int cli_source_finish(cli_source *source, sw_status status, const sw_error *error)
{
    sw_client_destroy(source->client);
    sw_motion_reader_destroy(source->reader);
    sw_recording_close(source->recording);
    sw_sim_destroy(source->sim);
    sw_world_destroy(source->world);
    free(source->more_parts.at);
    free(source->found.at);
    free(source->details.at);
    if (status == SW_OK) {
        return SW_EXIT_DONE;
    }
    return is_remote(source) ? cli_fail_remote(error) : cli_fail(error);
}

const char *cli_hit_name(sw_hit_kind kind)
{
    return kind != SW_HIT_NOTHING && kind <= SW_HIT_INTERIOR ? sw_hit_labels[kind] : NULL;
}

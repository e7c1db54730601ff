#include <inttypes.h>
#include <seaway/record.h>

#include "cli/cli.h"
#include "cli/events.h"
#include "cli/output.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "program/events.h"
#include "program/memory_guard.h"
#include "sim/support/workers.h"

typedef struct request {
    const char *world, *record;
    uint64_t ticks, every;
    bool has_ticks, events;
    sw_sim_def sim;
    sw_record_def recording;
    cli_body_lines lines;
    sw_memory_guard memory;
    sw_recorder *recorder;
} request;

enum { TICKS = 0x100, EVERY, EVENTS, START_TICK, THREADS, RECORD, OVERWRITE, FULL_DETAIL, JSON };

static const struct argp_option options[] = {
    {"ticks", TICKS, "N", 0, "How many steps to take", 0},
    {"every", EVERY, "K", 0, "Also print the bodies at ticks divisible by K", 0},
    {"events", EVENTS, NULL, 0, "Also print each event, such as a splash or a contact", 0},
    {"start-tick", START_TICK, "N", 0, "Place the world's bodies at this tick (default 0)", 0},
    {"threads", THREADS, "N", 0, "Worker threads (default 1); results do not depend on it", 0},
    {"record", RECORD, "FILE", 0, "Write a recording", 0},
    {"overwrite", OVERWRITE, NULL, 0, "Replace the recording if it exists", 0},
    {"full-detail", FULL_DETAIL, NULL, 0, "Record every body at every tick", 0},
    {"json", JSON, NULL, 0, "Print one JSON object a line", 0},
    {0},
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *r = state->input;
    switch (key) {
    case TICKS:
        r->ticks = sw_flag_integer(state, "--ticks", text, 0, SW_MAX_TICK);
        r->has_ticks = true;
        return 0;
    case EVERY:
        r->every = sw_flag_integer(state, "--every", text, 1, SW_MAX_TICK);
        return 0;
    case EVENTS:
        r->events = true;
        return 0;
    case START_TICK:
        r->sim.start_tick = sw_flag_integer(state, "--start-tick", text, 0, SW_MAX_TICK / 2);
        return 0;
    case THREADS:
        r->sim.threads = (uint32_t)sw_flag_integer(state, "--threads", text, 1, SW_MAX_THREADS);
        return 0;
    case RECORD:
        r->record = text;
        return 0;
    case OVERWRITE:
        r->recording.overwrite = true;
        return 0;
    case FULL_DETAIL:
        r->recording.full_detail = true;
        return 0;
    case JSON:
        r->lines.json = true;
        return 0;
    case ARGP_KEY_ARG:
        r->world = text;
        return state->arg_num == 0 ? 0 : ARGP_ERR_UNKNOWN;
    case ARGP_KEY_END:
        if (!r->world || !r->has_ticks) {
            argp_error(state, "give a world file and --ticks");
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void print_bodies(request *r, const sw_sim *sim)
{
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        sw_body_detail detail;
        sw_sim_body_detail(sim, &body, &detail, sizeof detail, NULL);
        cli_print_body(&r->lines, sw_sim_tick(sim), &body);
    }
}

static const char *name_of(const void *sim, sw_body_id id)
{
    sw_body body;
    return sw_sim_body(sim, id, &body, NULL) == SW_OK ? body.name : "";
}

static void print_events(const request *r, const sw_sim *sim, cli_progress *progress)
{
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    if (r->events && count > 0) {
        cli_progress_clear(progress);
        cli_print_events(&(cli_event_lines){r->lines.json, sw_sim_world(sim), sim, name_of}, events,
                         count);
    }
}

static sw_status run(request *r, sw_sim *sim, sw_error *error)
{
    cli_progress progress = {.what = "simulating"};
    sw_status status = SW_OK;
    for (uint64_t done = 0; status == SW_OK && done < r->ticks; done++) {
        if (r->every > 0 && sw_sim_tick(sim) % r->every == 0) {
            cli_progress_clear(&progress);
            print_bodies(r, sim);
        }
        status =
            sw_memory_guard_check(&r->memory, sw_sim_step(sim, error), sim, r->recorder, error);
        sw_log_events(sim);
        print_events(r, sim, &progress);
        cli_progress_show(&progress, done, r->ticks);
    }
    cli_progress_clear(&progress);
    return status;
}

static sw_status simulate(request *r, sw_sim *sim, sw_error *error)
{
    SW_TRY(sw_memory_guard_open(&r->memory, error));
    if (r->record) {
        SW_TRY(sw_recorder_start(sim, r->record, &r->recording, &r->recorder, error));
    }
    const sw_status status = run(r, sim, error);
    SW_TRY(sw_recorder_stop(r->recorder, error));
    SW_TRY(status);

    print_bodies(r, sim);
    if (r->lines.json) {
        cli_print_json(json_pack("{sI so}", "tick", (json_int_t)sw_sim_tick(sim), "hash",
                                 cli_json_hash(sw_sim_hash(sim))));
    } else {
        printf("tick %" PRIu64 ", hash %016" PRIx64 "\n", sw_sim_tick(sim), sw_sim_hash(sim));
    }
    return SW_OK;
}

int cli_simulate(int argc, char **argv)
{
    static const struct argp argp = {
        .options = options,
        .parser = parse_option,
        .args_doc = "WORLD --ticks N",
        .doc = "Run a world offline, flat out, and print its bodies and its hash at the end."};
    request r = {.sim = sw_sim_def_default(), .recording = sw_record_def_default()};
    r.recording.offline = true;
    sw_flags_parse(&argp, argc, argv, &r);

    sw_error error;
    sw_sim *sim;
    if (cli_load_sim(r.world, &r.sim, &sim, &error) != SW_OK) {
        return cli_fail(&error);
    }
    const sw_status status = simulate(&r, sim, &error);
    sw_memory_guard_close(&r.memory);
    sw_sim_destroy(sim);
    return status == SW_OK ? SW_EXIT_DONE : cli_fail(&error);
}

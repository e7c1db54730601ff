#include <inttypes.h>
#include <seaway/record.h>
#include <signal.h>

#include "cli/cli.h"
#include "cli/values.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "program/log.h"
#include "program/memory_guard.h"
#include "sim/access.h"
#include "sim/support/workers.h"

typedef struct request {
    const char *world, *record, *script;
    uint64_t ticks, every;
    bool events;
    sw_sim_def sim;
    sw_record_def recording;
    cli_body_lines lines;
    sw_memory_guard memory;
    sw_recorder *recorder;
    sw_rules *rules;
} request;

#define USAGE "give a world file and --ticks"
#define IN(member) SW_OPTION_IN(request, member)

static const sw_option options[] = {
    {.argument = "WORLD", IN(world), .missing = USAGE},
    {"ticks", "N", "How many steps to take", IN(ticks), 0, SW_MAX_TICK, .missing = USAGE},
    {"every", "K", "Also print the bodies at ticks divisible by K", IN(every), 1, SW_MAX_TICK},
    {"events", NULL, "Also print each event, such as a splash or a contact", IN(events)},
    {"rules", "FILE", "Run this Lua script, in place of the world's", IN(script)},
    {"start-tick", "N", "Place the world's bodies at this tick (default 0)", IN(sim.start_tick), 0,
     SW_MAX_TICK >> 1},
    {"threads", "N", "Worker threads (default 1); results do not depend on it", IN(sim.threads), 1,
     SW_MAX_THREADS},
    {"record", "FILE", "Write a recording", IN(record)},
    {"overwrite", NULL, "Replace the recording if it exists", IN(recording.overwrite)},
    {"full-detail", NULL, "Record every body at every tick", IN(recording.full_detail)},
    {"json", NULL, "Print one JSON object a line", IN(lines.json)},
    {0},
};

static void print_bodies(request *r, const sw_sim *sim)
{
    r->lines.values = sw_sim_values(sim);
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        sw_body_detail detail;
        sw_sim_body_detail(sim, &body, &detail, sizeof detail, NULL);
        cli_print_body(&r->lines, sw_sim_tick(sim), &body);
    }
    cli_print_holders(&r->lines, sw_sim_tick(sim));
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
        cli_print_events(
            &(cli_event_lines){r->lines.json, sw_sim_world(sim), sim, .name_of = name_of}, events,
            count);
    }
}

static volatile sig_atomic_t stop_signal;

static void note_stop(int number)
{
    stop_signal = number;
}

/* So that the recording is finished before one of them ends the program. */
static void catch_stop_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < SW_COUNT(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &(struct sigaction){.sa_handler = note_stop}, NULL);
        }
    }
}

static sw_status run(request *r, sw_sim *sim, sw_error *error)
{
    cli_progress progress = {.what = "simulating"};
    sw_status status = SW_OK;
    sw_rules_start(r->rules);
    bool ended = false;
    for (uint64_t done = 0; status == SW_OK && !stop_signal && !ended && done < r->ticks; done++) {
        ended =
            sw_rules_match_end(r->rules) != NULL; /* this step carries out their last commands */
        if (r->every > 0 && sw_sim_tick(sim) % r->every == 0) {
            cli_progress_clear(&progress);
            print_bodies(r, sim);
        }
        status =
            sw_memory_guard_check(&r->memory, sw_sim_step(sim, error), sim, r->recorder, error);
        sw_log_events(&sw_program_log, sim);
        print_events(r, sim, &progress);
        if (status == SW_OK) {
            size_t count;
            const sw_event *events = sw_sim_events(sim, &count);
            sw_rules_tick(r->rules, events, count);
        }
        cli_progress_show(&progress, done, r->ticks);
    }
    cli_progress_clear(&progress);
    return status;
}

static sw_status simulate(request *r, sw_sim *sim, sw_error *error)
{
    SW_TRY(sw_memory_guard_open(&r->memory, error));
    SW_TRY(cli_load_rules(sim, r->script, &r->rules, error));
    if (r->record) {
        catch_stop_signals();
        SW_TRY(sw_recorder_start(sim, r->record, &r->recording, &r->recorder, error));
    }
    const sw_status status = run(r, sim, error);
    SW_TRY(sw_recorder_stop(r->recorder, error));
    if (stop_signal) {
        signal(stop_signal, SIG_DFL);
        raise(stop_signal);
    }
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
    static const sw_command_line line = {
        .options = options,
        .print_more_help = cli_print_event_kinds,
        .args_doc = "WORLD --ticks N",
        .doc = "Run a world offline, flat out, and print its bodies and its hash at the end."};
    request r = {.sim = sw_sim_def_default(), .recording = sw_record_def_default()};
    r.recording.offline = true;
    sw_options_parse(&line, argc, argv, &r);

    sw_error error;
    sw_sim *sim;
    cli_exit_on_failure(cli_load_sim(r.world, &r.sim, &sim, &error), &error);
    const sw_status status = simulate(&r, sim, &error);
    sw_memory_guard_close(&r.memory);
    sw_rules_destroy(r.rules);
    sw_sim_destroy(sim);
    return status == SW_OK ? SW_EXIT_DONE : cli_fail(&error);
}

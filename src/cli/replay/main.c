#include <stdio.h>

#include "cli/cli.h"
#include "cli/replay/replay.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "sim/support/workers.h"

typedef enum job { VERIFY, INFO, EXPORT, DIFF, CUT, RERUN, UPGRADE } job;

static const char *const job_names[] = {"verify", "info",  "export",  "diff",
                                        "cut",    "rerun", "upgrade", NULL};

typedef struct request {
    job job;
    char **files; /* ends with NULL */
    cli_replay_options options;
    const char *range_flag, *export_flag, *rerun_flag; /* the last given under each heading */
} request;

#define IN(member) SW_OPTION_IN(request, options.member)
#define FOR_RANGE .noted_at = offsetof(request, range_flag)
#define FOR_EXPORT .noted_at = offsetof(request, export_flag)
#define FOR_RERUN .noted_at = offsetof(request, rerun_flag)

#define DEFAULT_TOLERANCE 0.1 /* metres */

/* A source has 64 bits, more than a row's range can state. */
static void parse_source(struct argp_state *state, const char *flag, const char *text, void *source)
{
    *(uint64_t *)source = sw_flag_integer(state, flag, text, 0, UINT64_MAX);
}

static const sw_option flags[] = {
    {.argument = "JOB",
     SW_OPTION_IN(request, job),
     .choices = job_names,
     .missing =
         "say what to do: verify, info, export or diff a recording, or cut, rerun or upgrade it"},
    {.argument = "FILE", SW_OPTION_IN(request, files)},
    {"json", NULL, "Print one JSON object a line", IN(json)},
    {.help = "For verify, export, cut and rerun:"},
    {"from", "TICK", "Start at this tick", IN(from), 0, SW_MAX_TICK, FOR_RANGE},
    {"to", "TICK", "Stop at this tick", IN(to), 0, SW_MAX_TICK, FOR_RANGE},
    {"threads", "N", "Step on N threads", IN(sim.threads), 1, SW_MAX_THREADS, FOR_RANGE},
    {.help = "For export:"},
    {"every", "K", "Print the bodies at ticks divisible by K, as well as at the end", IN(every), 1,
     SW_MAX_TICK, FOR_EXPORT},
    {"csv", NULL, "Print comma-separated values", IN(csv), FOR_EXPORT},
    {"events", NULL, "Also print each event; with --csv, print them instead", IN(events),
     FOR_EXPORT},
    {"values", NULL, "Print a line for each of the game's values in place of the bodies",
     IN(values), FOR_EXPORT},
    {"commands", NULL, "Print the commands instead", IN(commands), FOR_EXPORT},
    {"joins", NULL, "Print who joined, left or was kicked instead", IN(joins), FOR_EXPORT},
    {"grants", NULL, "Print the grants and revocations instead", IN(grants), FOR_EXPORT},
    {"checkpoints", NULL, "Print the bodies as stored, without simulating", IN(checkpoints),
     FOR_EXPORT},
    {.help = "For export --commands:"},
    {"source", "N", "Only those that this source gave", IN(source), .parse = parse_source,
     .noted_at = offsetof(request, options.source_given)},
    {"body", "BODY", "Only those that make or name this body, by its ID or name", IN(body)},
    {.help = "For cut:"},
    {"output", "CLIP", "The new recording", IN(output), .letter = 'o'},
    {.help = "For rerun:"},
    {"world", "WORLD", "Rerun in this edited world", IN(world), FOR_RERUN},
    {"tolerance", "M", "Fail if a body strays further, in metres (0.1)", IN(tolerance), 0, 1e9,
     FOR_RERUN},
    {"record", "NEW", "Record the rerun", IN(record), FOR_RERUN},
    {.help = "For upgrade:"},
    {"poses", "FILE", "The old release's export --every 1 --json, or - for standard input",
     IN(poses)},
    {0},
};

static void check_flag(struct argp_state *state, const char *flag, bool fits, job chosen)
{
    if (flag && !fits) {
        argp_error(state, "--%s is not for %s", flag, job_names[chosen]);
    }
}

static void check_request(struct argp_state *state, void *values)
{
    const request *given = values;
    const cli_replay_options *options = &given->options;
    if (!given->files || (given->job == DIFF && !given->files[1])) {
        argp_error(state, given->job == DIFF ? "diff compares two recordings" : "give a recording");
    }
    const job chosen = given->job;
    check_flag(state, given->export_flag, chosen == EXPORT, chosen);
    check_flag(state, given->range_flag,
               chosen == VERIFY || chosen == EXPORT || chosen == CUT || chosen == RERUN, chosen);
    check_flag(state, options->output ? "output" : NULL, chosen == CUT, chosen);
    if (chosen == CUT && !options->output) {
        argp_error(state, "give --output, a name for the clip");
    }
    check_flag(state, given->rerun_flag, chosen == RERUN, chosen);
    check_flag(state, options->poses ? "poses" : NULL, chosen == UPGRADE, chosen);
    if (chosen == UPGRADE && (!given->files[1] || given->files[2])) {
        argp_error(state, "upgrade takes one recording, and a name for the new file");
    }
    if ((options->body || options->source_given) && !options->commands) {
        argp_error(state, "--%s is for export --commands", options->body ? "body" : "source");
    }
    if (options->json && options->csv) {
        argp_error(state, "give --json or --csv, not both");
    }
    if (options->commands + options->joins + options->grants + options->checkpoints +
            (options->every > 0) >
        1) {
        argp_error(state,
                   "give only one of --every, --commands, --joins, --grants and --checkpoints");
    }
    if (options->values &&
        (options->events || options->commands || options->joins || options->grants)) {
        argp_error(state, "--values does not go with --events, --commands, --joins or --grants");
    }
    if (options->events &&
        (options->commands || options->joins || options->grants || options->checkpoints)) {
        argp_error(state,
                   "--events does not go with --commands, --joins, --grants or --checkpoints");
    }
    if (options->from != CLI_NO_TICK && options->from > options->to) {
        argp_error(state, "--from is after --to");
    }
}

/* Of several failures, the first decides. */
static void note(int *exit_status, sw_status status, const sw_error *error)
{
    if (status != SW_OK) {
        fflush(stdout);
        const int failure = cli_fail(error);
        *exit_status = *exit_status == SW_EXIT_DONE ? failure : *exit_status;
    }
}

/* Files of unrelated sessions, and one that cannot be opened, do not keep the rest from their turn.
 */
static int run_on_each_session(const request *given)
{
    int exit_status = SW_EXIT_DONE;
    sw_error error;
    sw_recording_list files = {0};
    for (char **path = given->files; *path; path++) {
        note(&exit_status, cli_open_part(&files, *path, &error), &error);
    }
    while (files.count > 0) {
        sw_recording *recording = NULL;
        sw_status status = sw_recording_join_next(&files, &recording, &error);
        if (status == SW_OK) {
            status = (given->job == VERIFY ? cli_replay_verify
                                           : cli_replay_info)(recording, &given->options, &error);
        }
        note(&exit_status, status, &error);
        sw_recording_close(recording);
    }
    sw_recording_list_free(&files);
    return exit_status;
}

/* Two files are compared with each other, even if they are parts of one session. */
static sw_status open_pair(char **paths, sw_recording_list *files, sw_recording *pair[2],
                           sw_error *error)
{
    if (!paths[2]) {
        SW_TRY(cli_open_recording(paths[0], NULL, &pair[0], error));
        return cli_open_recording(paths[1], NULL, &pair[1], error);
    }
    for (; *paths; paths++) {
        SW_TRY(cli_open_part(files, *paths, error));
    }
    SW_TRY(sw_recording_join_next(files, &pair[0], error));
    if (files->count == 0) {
        return sw_fail(error, SW_INVALID,
                       "%s: diff compares two recordings, and these are the parts of one",
                       sw_recording_describe(pair[0])->path);
    }
    return sw_recording_join(files, &pair[1], error);
}

static sw_status run_diff(const request *given, sw_error *error)
{
    sw_recording_list files = {0};
    sw_recording *pair[2] = {0};
    sw_status status = open_pair(given->files, &files, pair, error);
    if (status == SW_OK) {
        status = cli_replay_diff(pair[0], pair[1], &given->options, error);
    }
    sw_recording_list_free(&files);
    sw_recording_close(pair[0]);
    sw_recording_close(pair[1]);
    return status;
}

static sw_status run_job(const request *given, const sw_recording *recording, sw_error *error)
{
    if (given->job == UPGRADE) {
        return cli_replay_upgrade(recording, given->files[1], &given->options, error);
    }
    if (given->job == CUT) {
        return cli_replay_cut(recording, &given->options, error);
    }
    if (given->job == RERUN) {
        return cli_replay_rerun(recording, &given->options, error);
    }
    if (given->options.joins || given->options.grants) {
        return cli_replay_rights(recording, &given->options, error);
    }
    if (given->options.commands) {
        return cli_replay_commands(recording, &given->options, error);
    }
    return cli_replay_export(recording, &given->options, error);
}

static sw_status run_on_one_session(const request *given, sw_error *error)
{
    sw_recording *recording;
    char **more = given->job == UPGRADE ? NULL : given->files + 1;
    SW_TRY(cli_open_recording(given->files[0], more, &recording, error));
    const sw_status status = run_job(given, recording, error);
    sw_recording_close(recording);
    return status;
}

int cli_replay(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = flags,
        .check = check_request,
        .args_doc = "verify FILE...\ninfo FILE...\nexport FILE...\ndiff FILE... FILE...\n"
                    "cut FILE... --output CLIP\nrerun FILE...\nupgrade OLD NEW",
        .doc = "Verify, describe, export, compare, cut, rerun or upgrade recordings."
               "\vverify simulates a recording again, and diff compares two; on a divergence they "
               "name the first tick, and the body and field with both values. cut makes a clip "
               "that stands alone. rerun gives a session's commands again, in this build and "
               "perhaps an edited world, and says how far each body strays. upgrade rewrites a "
               "file in today's format. The parts of a session, in any order, are taken as one "
               "recording.\n\n"
               "Exit status: 0 done; 1 diverged or strayed; 2 bad usage, damage in the middle of a "
               "file, or parts that do not join; 3 a recording from another simulation revision. "
               "Of several sessions, the first that fails decides.",
    };
    request given = {.options = {.from = CLI_NO_TICK,
                                 .to = CLI_NO_TICK,
                                 .tolerance = DEFAULT_TOLERANCE,
                                 .sim = sw_sim_def_default()}};
    sw_options_parse(&line, argc, argv, &given);

    if (given.job == VERIFY || given.job == INFO) {
        return run_on_each_session(&given);
    }
    int exit_status = SW_EXIT_DONE;
    sw_error error;
    note(&exit_status, (given.job == DIFF ? run_diff : run_on_one_session)(&given, &error), &error);
    return exit_status;
}

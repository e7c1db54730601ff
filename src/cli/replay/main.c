#include <stdio.h>

#include "cli/cli.h"
#include "cli/replay/replay.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "sim/support/workers.h"

typedef enum job { VERIFY, INFO, EXPORT, DIFF } job;

static const char *const job_names[] = {"verify", "info", "export", "diff", NULL};

typedef struct request {
    job job;
    char **files; /* ends with NULL */
    cli_replay_options options;
    const char *range_flag, *export_flag; /* the last given under each heading */
} request;

#define IN(member) SW_OPTION_IN(request, options.member)
#define FOR_RANGE .noted_at = offsetof(request, range_flag)
#define FOR_EXPORT .noted_at = offsetof(request, export_flag)

static const sw_option flags[] = {
    {.argument = "JOB",
     SW_OPTION_IN(request, job),
     .choices = job_names,
     .missing = "say what to do: verify, info, export or diff"},
    {.argument = "FILE", SW_OPTION_IN(request, files)},
    {"json", NULL, "Print one JSON object a line", IN(json)},
    {.help = "For verify and export:"},
    {"from", "TICK", "Start at this tick", IN(from), 0, SW_MAX_TICK, FOR_RANGE},
    {"to", "TICK", "Stop at this tick", IN(to), 0, SW_MAX_TICK, FOR_RANGE},
    {"threads", "N", "Step on N threads", IN(sim.threads), 1, SW_MAX_THREADS, FOR_RANGE},
    {.help = "For export:"},
    {"every", "K", "Print the bodies at ticks divisible by K, as well as at the end", IN(every), 1,
     SW_MAX_TICK, FOR_EXPORT},
    {"csv", NULL, "Print comma-separated values", IN(csv), FOR_EXPORT},
    {"commands", NULL, "Print the commands instead", IN(commands), FOR_EXPORT},
    {"checkpoints", NULL, "Print the bodies as stored, without simulating", IN(checkpoints),
     FOR_EXPORT},
    {0},
};

static void check_request(struct argp_state *state, void *values)
{
    const request *given = values;
    const cli_replay_options *options = &given->options;
    if (!given->files || (given->job == DIFF && (!given->files[1] || given->files[2]))) {
        argp_error(state, given->job == DIFF ? "diff compares two recordings" : "give a recording");
    }
    if (given->job != EXPORT &&
        (given->export_flag || (given->range_flag && given->job != VERIFY))) {
        argp_error(state, "--%s is not for %s",
                   given->export_flag ? given->export_flag : given->range_flag,
                   job_names[given->job]);
    }
    if (options->json && options->csv) {
        argp_error(state, "give --json or --csv, not both");
    }
    if (options->commands + options->checkpoints + (options->every > 0) > 1) {
        argp_error(state, "give only one of --every, --commands and --checkpoints");
    }
    if (options->from != CLI_NO_TICK && options->from > options->to) {
        argp_error(state, "--from is after --to");
    }
}

static sw_status run_job(const request *given, const sw_recording *recording,
                         cli_export_state *state, sw_error *error)
{
    if (given->job == VERIFY) {
        return cli_replay_verify(recording, &given->options, error);
    }
    if (given->job == INFO) {
        return cli_replay_info(recording, &given->options, error);
    }
    if (given->job == EXPORT) {
        return cli_replay_export(recording, &given->options, state, error);
    }
    sw_recording *other;
    SW_TRY(cli_open_recording(given->files[1], &other, error));
    const sw_status status = cli_replay_diff(recording, other, &given->options, error);
    sw_recording_close(other);
    return status;
}

int cli_replay(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = flags,
        .check = check_request,
        .args_doc = "verify FILE...\ninfo FILE...\nexport FILE...\ndiff FILE FILE",
        .doc = "Verify, describe, export or compare recordings."
               "\vverify simulates a recording again, and diff compares two; on a divergence they "
               "name the first tick, and the body and field with both values.\n\n"
               "Exit status: 0 done; 1 diverged; 2 bad usage, or damage in the middle of a file; "
               "3 a recording from another simulation revision. Of several files, the first that "
               "fails decides.",
    };
    request given = {
        .options = {.from = CLI_NO_TICK, .to = CLI_NO_TICK, .sim = sw_sim_def_default()}};
    sw_options_parse(&line, argc, argv, &given);

    int exit_status = SW_EXIT_DONE;
    cli_export_state state = {.lines.json = given.options.json, .more_files = true};
    for (char **file = given.files; state.more_files; file++) {
        sw_recording *recording = NULL;
        sw_error error;
        state.more_files = given.job != DIFF && file[1];
        if (cli_open_recording(*file, &recording, &error) != SW_OK ||
            run_job(&given, recording, &state, &error) != SW_OK) {
            fflush(stdout);
            const int failure = cli_fail(&error);
            exit_status = exit_status == SW_EXIT_DONE ? failure : exit_status;
        }
        sw_recording_close(recording);
    }
    return exit_status;
}

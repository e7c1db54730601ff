#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/replay/replay.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "sim/support/workers.h"

typedef enum job { VERIFY, INFO, EXPORT, DIFF, JOB_COUNT } job;

static const char *const job_names[JOB_COUNT] = {"verify", "info", "export", "diff"};

enum { JSON = 256, FROM, TO, THREADS, EVERY, CSV, COMMANDS, CHECKPOINTS, FLAG_END };

static const struct argp_option flags[] = {
    {"json", JSON, 0, 0, "Print one JSON object a line", 0},
    {0, 0, 0, 0, "For verify and export:", 1},
    {"from", FROM, "TICK", 0, "Start at this tick", 0},
    {"to", TO, "TICK", 0, "Stop at this tick", 0},
    {"threads", THREADS, "N", 0, "Step on N threads", 0},
    {0, 0, 0, 0, "For export:", 2},
    {"every", EVERY, "K", 0, "Print the bodies at ticks divisible by K, as well as at the end", 0},
    {"csv", CSV, 0, 0, "Print comma-separated values", 0},
    {"commands", COMMANDS, 0, 0, "Print the commands instead", 0},
    {"checkpoints", CHECKPOINTS, 0, 0, "Print the bodies as stored, without simulating", 0},
    {0},
};

typedef struct request {
    job job;
    char **files;
    int file_count;
    cli_replay_options options;
    int last_key; /* the furthest down the list of those given */
} request;

static void take_arguments(struct argp_state *state, request *given)
{
    char **arguments = state->argv + state->next;
    while (given->job < JOB_COUNT && strcmp(arguments[0], job_names[given->job]) != 0) {
        given->job++;
    }
    if (given->job == JOB_COUNT) {
        argp_error(state, "\"%s\" is not verify, info, export or diff", arguments[0]);
    }
    given->files = arguments + 1;
    given->file_count = state->argc - state->next - 1;
}

static void check_request(struct argp_state *state, const request *given)
{
    static const int last_keys[JOB_COUNT] = {THREADS, JSON, CHECKPOINTS, JSON};
    const cli_replay_options *options = &given->options;
    if (given->job == DIFF ? given->file_count != 2 : given->file_count < 1) {
        argp_error(state, given->job == DIFF ? "diff compares two recordings" : "give a recording");
    }
    for (const struct argp_option *flag = flags; flag->doc; flag++) {
        if (flag->key == given->last_key && flag->key > last_keys[given->job]) {
            argp_error(state, "--%s is not for %s", flag->name, job_names[given->job]);
        }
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

static error_t parse_flag(int key, char *text, struct argp_state *state)
{
    request *given = state->input;
    cli_replay_options *options = &given->options;
    given->last_key = key > given->last_key && key < FLAG_END ? key : given->last_key;
    switch (key) {
    case JSON:
        options->json = true;
        return 0;
    case FROM:
        options->from = sw_flag_integer(state, "--from", text, 0, SW_MAX_TICK);
        return 0;
    case TO:
        options->to = sw_flag_integer(state, "--to", text, 0, SW_MAX_TICK);
        return 0;
    case THREADS:
        options->sim.threads =
            (uint32_t)sw_flag_integer(state, "--threads", text, 1, SW_MAX_THREADS);
        return 0;
    case EVERY:
        options->every = sw_flag_integer(state, "--every", text, 1, SW_MAX_TICK);
        return 0;
    case CSV:
        options->csv = true;
        return 0;
    case COMMANDS:
        options->commands = true;
        return 0;
    case CHECKPOINTS:
        options->checkpoints = true;
        return 0;
    case ARGP_KEY_ARGS:
        take_arguments(state, given);
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "say what to do: verify, info, export or diff");
        return 0;
    case ARGP_KEY_END:
        check_request(state, given);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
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
    static const struct argp argp = {
        .options = flags,
        .parser = parse_flag,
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
    sw_flags_parse(&argp, argc, argv, &given);

    int exit_status = SW_EXIT_DONE;
    cli_export_state state = {.lines.json = given.options.json};
    const int runs = given.job == DIFF ? 1 : given.file_count;
    for (int i = 0; i < runs; i++) {
        sw_recording *recording = NULL;
        sw_error error;
        state.more_files = i + 1 < runs;
        if (cli_open_recording(given.files[i], &recording, &error) != SW_OK ||
            run_job(&given, recording, &state, &error) != SW_OK) {
            fflush(stdout);
            const int failure = cli_fail(&error);
            exit_status = exit_status == SW_EXIT_DONE ? failure : exit_status;
        }
        sw_recording_close(recording);
    }
    return exit_status;
}

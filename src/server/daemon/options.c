#include "server/daemon/options.h"

#include <string.h>

#include "kernel/bounds.h"
#include "program/flags.h"
#include "sim/support/workers.h"

enum {
    LISTEN = 256,
    HTTP,
    KEY_FILE,
    INSECURE,
    MAX_CLIENTS,
    TICKS,
    START_TICK,
    THREADS,
    RECORD,
    RESUME,
    LOG_LEVEL,
    LOG_JSON,
    NO_AGONES,
    /* The rest mean nothing without a recording. */
    CONTINUE,
    OVERWRITE,
    FULL_DETAIL,
    CHECKPOINT_SECONDS,
    ROTATE_SECONDS,
    ROTATE_MB
};

enum { SECONDS_IN_A_YEAR = 365 * 24 * 3600 };

static const struct argp_option flags[] = {
    {0, 0, 0, 0, "Network:", 1},
    {"listen", LISTEN, "HOST:PORT", 0,
     "Serve clients here (" SW_DEFAULT_ADDRESS "); port 0 picks a free one", 0},
    {"http", HTTP, "HOST:PORT", 0, "Serve the inspector, /healthz, /readyz and /metrics", 0},
    {"key-file", KEY_FILE, "FILE", 0, "Admit only clients with a token made from this key", 0},
    {"insecure", INSECURE, 0, 0, "Allow an address other than loopback without a key", 0},
    {"max-clients", MAX_CLIENTS, "N", 0, "Admit at most N clients (1024)", 0},
    {0, 0, 0, 0, "Simulation:", 2},
    {"ticks", TICKS, "N", 0, "Stop after N steps", 0},
    {"start-tick", START_TICK, "N", 0, "Place the world's bodies at tick N (0)", 0},
    {"threads", THREADS, "N", 0, "Step on N threads; no result depends on it", 0},
    {0, 0, 0, 0, "Recording:", 3},
    {"record", RECORD, "FILE", 0, "Record the session", 0},
    {"resume", RESUME, "FILE", 0,
     "Go on from a recording's last whole tick, and record on in it, or to --record's file", 0},
    {"continue", CONTINUE, 0, 0, "If --record's file exists, resume it and do not load WORLD", 0},
    {"overwrite", OVERWRITE, 0, 0, "If --record's file exists, replace it", 0},
    {"full-detail", FULL_DETAIL, 0, 0, "Record every body at every tick", 0},
    {"checkpoint-seconds", CHECKPOINT_SECONDS, "S", 0, "Time between checkpoints (10)", 0},
    {"rotate-seconds", ROTATE_SECONDS, "S", 0, "Start a new file every S seconds", 0},
    {"rotate-mb", ROTATE_MB, "MB", 0, "Start a new file at this size", 0},
    {0, 0, 0, 0, "Operation:", 4},
    {"log-level", LOG_LEVEL, "LEVEL", 0, "debug, info (the default), warning or error", 0},
    {"log-json", LOG_JSON, 0, 0, "Log one JSON object a line", 0},
    {"no-agones", NO_AGONES, 0, 0, "Leave an Agones sidecar to another process of the pod", 0},
    {0},
};

typedef struct parse {
    sw_daemon_options options;
    bool has_start_tick;
    int recording_key; /* the last flag given that needs a recording */
} parse;

static const char *flag_name(int key)
{
    const struct argp_option *flag = flags;
    while (flag->key != key) {
        flag++;
    }
    return flag->name;
}

static sw_log_level parse_level(struct argp_state *state, const char *text)
{
    for (sw_log_level level = 0; level < SW_LOG_LEVEL_COUNT; level++) {
        if (strcmp(text, sw_log_level_name(level)) == 0) {
            return level;
        }
    }
    argp_error(state, "--log-level: \"%s\" is not debug, info, warning or error", text);
    return SW_LOG_INFO;
}

static void check_combination(struct argp_state *state, const parse *given)
{
    const sw_daemon_options *options = &given->options;
    if (!options->world && !options->resume) {
        argp_error(state, "give a world file, or --resume and a recording");
    }
    if (options->world && options->resume) {
        argp_error(state, "give a world file or --resume, not both: a recording holds its world");
    }
    if (options->resume && (given->has_start_tick || options->continue_recording)) {
        argp_error(state, "--%s needs a world file, not --resume",
                   flag_name(given->has_start_tick ? START_TICK : CONTINUE));
    }
    if (options->key_file && options->insecure) {
        argp_error(state, "give --key-file or --insecure, not both");
    }
    if (options->continue_recording && options->recorder.overwrite) {
        argp_error(state, "give --continue or --overwrite, not both");
    }
    if (given->recording_key && !options->record && !options->resume) {
        argp_error(state, "--%s needs --record", flag_name(given->recording_key));
    }
}

static error_t parse_recording_flag(int key, const char *text, struct argp_state *state)
{
    parse *given = state->input;
    sw_record_def *def = &given->options.recorder;
    switch (key) {
    case CONTINUE:
        given->options.continue_recording = true;
        break;
    case OVERWRITE:
        def->overwrite = true;
        break;
    case FULL_DETAIL:
        def->full_detail = true;
        break;
    case CHECKPOINT_SECONDS:
        def->checkpoint_seconds =
            (uint32_t)sw_flag_integer(state, "--checkpoint-seconds", text, 1, SECONDS_IN_A_YEAR);
        break;
    case ROTATE_SECONDS:
        def->rotate_seconds =
            sw_flag_integer(state, "--rotate-seconds", text, 1, SECONDS_IN_A_YEAR);
        break;
    case ROTATE_MB:
        def->rotate_bytes =
            (uint64_t)(sw_flag_number(state, "--rotate-mb", text, 0.001, 1e9) * 1e6);
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    given->recording_key = key;
    return 0;
}

static error_t parse_flag(int key, char *text, struct argp_state *state)
{
    parse *given = state->input;
    sw_daemon_options *options = &given->options;
    switch (key) {
    case LISTEN:
        options->listen = text;
        return 0;
    case HTTP:
        options->http = text;
        return 0;
    case KEY_FILE:
        options->key_file = text;
        return 0;
    case INSECURE:
        options->insecure = true;
        return 0;
    case MAX_CLIENTS:
        options->max_clients =
            (uint32_t)sw_flag_integer(state, "--max-clients", text, 1, SW_MAX_CLIENTS);
        return 0;
    case TICKS:
        options->ticks = sw_flag_integer(state, "--ticks", text, 0, SW_MAX_TICK);
        return 0;
    case START_TICK:
        options->sim.start_tick = sw_flag_integer(state, "--start-tick", text, 0, SW_MAX_TICK / 2);
        given->has_start_tick = true;
        return 0;
    case THREADS:
        options->sim.threads =
            (uint32_t)sw_flag_integer(state, "--threads", text, 1, SW_MAX_THREADS);
        return 0;
    case RECORD:
        options->record = text;
        return 0;
    case RESUME:
        options->resume = text;
        return 0;
    case LOG_LEVEL:
        options->log_level = parse_level(state, text);
        return 0;
    case LOG_JSON:
        options->log_json = true;
        return 0;
    case NO_AGONES:
        options->no_agones = true;
        return 0;
    case ARGP_KEY_ARG:
        if (options->world) {
            argp_error(state, "\"%s\": only one world can be served", text);
        }
        options->world = text;
        return 0;
    case ARGP_KEY_END:
        check_combination(state, given);
        return 0;
    default:
        return parse_recording_flag(key, text, state);
    }
}

sw_daemon_options sw_daemon_options_parse(int argc, char **argv)
{
    static const struct argp argp = {
        .options = flags,
        .parser = parse_flag,
        .args_doc = "WORLD\n--resume FILE",
        .doc = "Serve a world's water and everything that floats on it."
               "\vWhen ready it prints \"listening on HOST:PORT\", and with --http then \"http on "
               "HOST:PORT\". Logs go to standard error. SIGINT and SIGTERM stop it cleanly.\n\n"
               "Exit status: 0 stopped cleanly; 1 a step failed; 2 bad usage or input, or an "
               "address that cannot be used.",
    };
    parse given = {.options = {.listen = SW_DEFAULT_ADDRESS,
                               .ticks = UINT64_MAX,
                               .sim = sw_sim_def_default(),
                               .recorder = sw_record_def_default(),
                               .log_level = SW_LOG_INFO}};
    sw_flags_parse(&argp, argc, argv, &given);
    return given.options;
}

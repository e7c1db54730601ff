#include "server/daemon/options.h"

#include <string.h>

#include "kernel/bounds.h"
#include "program/options.h"
#include "server/cluster/node.h"
#include "server/daemon/record_path.h"
#include "sim/support/workers.h"

#define IN(member) SW_OPTION_IN(parse, options.member)
#define NEEDS_HTTP .noted_at = offsetof(parse, http_flag)
#define NEEDS_CLUSTER .noted_at = offsetof(parse, cluster_flag)
#define NEEDS_RECORDING .noted_at = offsetof(parse, recording_flag)

enum { SECONDS_IN_A_YEAR = 365 * 24 * 3600 };

typedef struct parse {
    sw_daemon_options options;
    char **files;               /* the words that follow no option */
    const char *start_flag;     /* set if --start-tick was given */
    const char *match_flag;     /* likewise for --match */
    const char *http_flag;      /* the last one given that needs --http */
    const char *recording_flag; /* the last one given that needs a recording */
    const char *cluster_flag;   /* the last one given that needs --cluster */
} parse;

static void parse_megabytes(struct argp_state *state, const char *flag, const char *text,
                            void *bytes)
{
    *(uint64_t *)bytes = (uint64_t)(sw_flag_number(state, flag, text, 0.001, 1e9) * 1e6);
}

static void parse_origin(struct argp_state *state, const char *flag, const char *text, void *given)
{
    sw_daemon_options *options = &((parse *)given)->options;
    if (options->server.origin_count == SW_MAX_ORIGINS) {
        argp_error(state, "%s: may be given %d times at most", flag, SW_MAX_ORIGINS);
    } else {
        options->origins[options->server.origin_count++] = text;
    }
}

static void parse_advertised(struct argp_state *state, const char *flag, const char *text,
                             void *place)
{
    sw_advertised *advertised = place;
    const char **given = sw_is_websocket_url(text) ? &advertised->url : &advertised->address;
    if (*given) {
        argp_error(state, "%s: give one address and one URL at most", flag);
    }
    *given = text;
}

static const sw_option table[] = {
    {.argument = "WORLD", SW_OPTION_IN(parse, files)},
    {.help = "Network:"},
    {"listen", "HOST:PORT", "Serve clients here (" SW_DEFAULT_ADDRESS "); port 0 picks a free one",
     IN(server.listen)},
    {"http", "HOST:PORT",
     "Serve WebSocket clients at /connect, the inspector, /healthz, /readyz and /metrics",
     IN(server.http)},
    {"static", "DIR", "Serve this folder under /play/", IN(server.static_folder), NEEDS_HTTP},
    {"allow-origin", "ORIGIN",
     "Let pages of this origin join too, such as https://example.com, or * for all; may be "
     "repeated",
     .parse = parse_origin, NEEDS_HTTP},
    {"no-websocket", NULL, "Take no clients on the HTTP port", IN(server.no_websocket)},
    {"key-file", "FILE", "Admit only clients with a token made from this key", IN(key_file)},
    {"match", "NAME", "Admit only tokens for this match, so that servers may share a key",
     IN(match), .noted_at = offsetof(parse, match_flag)},
    {"insecure", NULL, "Allow an address other than loopback without a key", IN(server.insecure)},
    {"max-clients", "N", "Admit at most N clients (1024)", IN(server.max_clients), 1,
     SW_MAX_CLIENTS},
    {.help = "Matches:"},
    {"await-allocation", NULL,
     "Start the match only when Agones allocates this server, and take its name from that",
     IN(await_allocation)},
    {"empty-seconds", "S",
     "End the match after S seconds without a player; 0 for never (300 once Agones has allocated "
     "the server, and otherwise 0)",
     IN(empty_seconds), 0, SECONDS_IN_A_YEAR},
    {.help = "Cluster:"},
    {"cluster", "URL",
     "Share the world with other nodes, through the NATS server at nats://HOST:PORT",
     IN(cluster.nats.urls)},
    {"node", "NAME", "This node's name", IN(cluster.node), NEEDS_CLUSTER},
    {"holds", "REGION,...",
     "Simulate these regions; `rest` is all that no node names. Without it, stand by for a node "
     "that dies",
     IN(cluster.holds), NEEDS_CLUSTER},
    {"remove-territory", "REGION,...",
     "Serve nothing: give that territory's regions and bodies to `rest`, and exit",
     IN(cluster.removes), NEEDS_CLUSTER},
    {"lease", "SECONDS", "How long a silent node keeps its regions (3)", IN(cluster.lease), 0.5, 60,
     NEEDS_CLUSTER},
    {"border", "METRES", "Mirror bodies this near to another node's regions (250)",
     IN(cluster.border), 0, 1e5, NEEDS_CLUSTER},
    {"advertise", "ADDRESS",
     "Where clients reach this node, if not at --listen: HOST[:PORT]. May be given again with a "
     "ws:// or wss:// URL",
     IN(cluster.advertised), .parse = parse_advertised, NEEDS_CLUSTER},
    {"cluster-name", "NAME",
     "Keeps clusters on one NATS server apart (" SW_DEFAULT_CLUSTER_NAME ")",
     IN(cluster.nats.cluster), NEEDS_CLUSTER},
    {"nats-credentials", "FILE", "A .creds file, or one line with USER:PASSWORD or a token",
     IN(cluster.nats.credentials), NEEDS_CLUSTER},
    {"nats-ca", "FILE", "Use TLS, and trust this authority", IN(cluster.nats.ca), NEEDS_CLUSTER},
    {"nats-certificate", "FILE", "Use TLS, and show this certificate", IN(cluster.nats.certificate),
     NEEDS_CLUSTER},
    {"nats-key", "FILE", "The key of that certificate", IN(cluster.nats.key), NEEDS_CLUSTER},
    {"nats-replicas", "N", "Keep each log on N servers of a NATS cluster (1)",
     IN(cluster.nats.replicas), 1, 5, NEEDS_CLUSTER},
    {.help = "Simulation:"},
    {"rules", "FILE", "Run this Lua script, in place of the world's or the recording's",
     IN(server.rules)},
    {"ticks", "N", "Stop after N steps", IN(ticks), 0, SW_MAX_TICK},
    {"start-tick", "N", "Place the world's bodies at tick N (0)", IN(sim.start_tick), 0,
     SW_MAX_TICK >> 1, .noted_at = offsetof(parse, start_flag)},
    {"threads", "N", "Step on N threads; no result depends on it", IN(sim.threads), 1,
     SW_MAX_THREADS},
    {.help = "Recording:"},
    {"record", "FILE", "Record the session; {match} and {server} in FILE stand for their names",
     IN(server.record)},
    {"resume", "FILE",
     "Go on from a recording's last whole tick, and record on in it, or to --record's file. The "
     "session's other parts may follow",
     IN(server.resume)},
    {"from-tick", "T", "With --resume and --record, branch from that tick", IN(server.from_tick), 0,
     SW_MAX_TICK},
    {"continue", NULL, "If --record's file exists, resume it, and say how WORLD differs",
     IN(server.continue_recording), NEEDS_RECORDING},
    {"overwrite", NULL, "If --record's file exists, replace it", IN(recorder.overwrite),
     NEEDS_RECORDING},
    {"full-detail", NULL, "Record every body at every tick", IN(recorder.full_detail),
     NEEDS_RECORDING},
    {"checkpoint-seconds", "S", "Time between checkpoints (10)", IN(recorder.checkpoint_seconds), 1,
     SECONDS_IN_A_YEAR, NEEDS_RECORDING},
    {"rotate-seconds", "S", "Start a new file every S seconds", IN(recorder.rotate_seconds), 1,
     SECONDS_IN_A_YEAR, NEEDS_RECORDING},
    {"rotate-mb", "MB", "Start a new file at this size", IN(recorder.rotate_bytes),
     .parse = parse_megabytes, NEEDS_RECORDING},
    {"keep-mb", "MB", "Delete the oldest numbered files while together they are over this size",
     IN(recorder.keep_bytes), .parse = parse_megabytes, NEEDS_RECORDING},
    {"keep-seconds", "S", "Delete numbered files that were last written over S seconds ago",
     IN(recorder.keep_seconds), 1, 100.0 * SECONDS_IN_A_YEAR, NEEDS_RECORDING},
    {.help = "Operation:"},
    {"log-level", "LEVEL", "debug, info (the default), warning or error", IN(log_level),
     .choices = sw_log_levels},
    {"log-json", NULL, "Log one JSON object a line", IN(log_json)},
    {"no-agones", NULL, "Leave an Agones sidecar to another process of the pod", IN(no_agones)},
    {0},
};

static bool is_named_as_world(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcmp(dot, ".yaml") == 0 || strcmp(dot, ".yml") == 0);
}

/* The files are a world, or with --resume the session's other parts. */
static void take_files(struct argp_state *state, parse *given)
{
    sw_server_def *server = &given->options.server;
    server->parts = (const char *const *)given->files;
    for (char **file = given->files; file && *file; file++) {
        if (server->resume && !is_named_as_world(*file)) {
            server->part_count++;
        } else if (server->world) {
            argp_error(state, "\"%s\": only one world can be served", *file);
        } else {
            server->world = *file;
        }
    }
}

static void check_match(struct argp_state *state, const parse *given)
{
    const sw_daemon_options *options = &given->options;
    const char *record = options->server.record ? options->server.record : "";
    if (options->await_allocation) {
        const char *other = given->match_flag        ? "match"
                            : options->no_agones     ? "no-agones"
                            : options->server.resume ? "resume"
                                                     : NULL;
        if (other) {
            argp_error(state, "give --await-allocation or --%s, not both", other);
        }
    } else if (strstr(record, SW_SERVER_PLACEHOLDER)) {
        argp_error(state, "--record: {server} needs --await-allocation");
    } else if (strstr(record, SW_MATCH_PLACEHOLDER) && !given->match_flag) {
        argp_error(state, "--record: {match} needs --match or --await-allocation");
    }
}

static void check_cluster(struct argp_state *state, const parse *given)
{
    const sw_daemon_options *options = &given->options;
    if (!options->cluster.nats.urls) {
        if (given->cluster_flag) {
            argp_error(state, "--%s needs --cluster", given->cluster_flag);
        }
        return;
    }
    if (options->cluster.holds && options->cluster.removes) {
        argp_error(state, "give --holds or --remove-territory, not both");
    }
    if (!options->cluster.node[0] && !options->cluster.removes) {
        argp_error(state, "--cluster needs --node, with a name for this node");
    }
    if (options->server.resume) {
        argp_error(state,
                   "give --cluster or --resume, not both: a cluster goes on from its own logs");
    }
    if (options->await_allocation || options->empty_seconds != UINT32_MAX) {
        argp_error(state, "give --cluster or --%s, not both: a cluster's world does not end",
                   options->await_allocation ? "await-allocation" : "empty-seconds");
    }
}

static void check_combination(struct argp_state *state, void *values)
{
    parse *given = values;
    take_files(state, given);
    const sw_daemon_options *options = &given->options;
    const sw_server_def *server = &options->server;
    if (!server->world && !server->resume) {
        argp_error(state, "give a world file, or --resume and a recording");
    }
    if (server->world && server->resume) {
        argp_error(state, "give a world file or --resume, not both: a recording holds its world");
    }
    if (server->resume && (given->start_flag || server->continue_recording)) {
        argp_error(state, "--%s needs a world file, not --resume",
                   given->start_flag ? given->start_flag : "continue");
    }
    if (server->from_tick != SW_LAST_TICK && !(server->resume && server->record)) {
        argp_error(state, "--from-tick needs --resume, and --record for the branch");
    }
    if (options->key_file && server->insecure) {
        argp_error(state, "give --key-file or --insecure, not both");
    }
    if (given->http_flag && !server->http) {
        argp_error(state, "--%s needs --http", given->http_flag);
    }
    if (server->origin_count > 0 && server->no_websocket) {
        argp_error(state, "give --allow-origin or --no-websocket, not both");
    }
    if (given->match_flag && (!options->key_file || !options->match[0])) {
        argp_error(state, "--match needs a name, and --key-file to check tokens with");
    }
    check_match(state, given);
    check_cluster(state, given);
    if (server->continue_recording && options->recorder.overwrite) {
        argp_error(state, "give --continue or --overwrite, not both");
    }
    if (given->recording_flag && !server->record && !server->resume) {
        argp_error(state, "--%s needs --record", given->recording_flag);
    }
}

sw_daemon_options sw_daemon_options_parse(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = table,
        .check = check_combination,
        .args_doc = "WORLD\n--resume FILE...",
        .doc = "Serve a world's water and everything that floats on it."
               "\vWhen ready it prints \"listening on HOST:PORT\", and with --http then \"http on "
               "HOST:PORT\". Logs go to standard error. SIGINT, SIGTERM and SIGHUP stop it "
               "cleanly.\n\n"
               "Exit status: 0 stopped cleanly; 1 a step failed; 2 bad usage or input; 75 a busy "
               "port, an address that the machine does not have yet, or an absent broker.",
    };
    parse given = {.options = {.server = sw_server_def_default(),
                               .ticks = UINT64_MAX,
                               .empty_seconds = UINT32_MAX,
                               .sim = sw_sim_def_default(),
                               .recorder = sw_record_def_default(),
                               .cluster = {.lease = SW_DEFAULT_LEASE, .border = SW_DEFAULT_BORDER},
                               .log_level = SW_LOG_INFO}};
    given.options.recorder.start_when_full = true;
    sw_options_parse(&line, argc, argv, &given);
    /* A node always goes on, from the cluster's logs. */
    given.options.server.continue_recording &= !given.options.cluster.nats.urls;
    return given.options;
}

/* seaway load: a bounded load of real clients, and how the server bore it. */
#include <stdio.h>
#include <sys/resource.h>

#include "cli/bots.h"
#include "cli/cli.h"
#include "cli/output.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

typedef struct load_options {
    cli_bots_def bots; /* first, and its `remote` first, for cli_remote_options */
    double seconds;
    bool json;
} load_options;

#define IN(member) SW_OPTION_IN(load_options, member)

static const sw_option option_table[] = {
    {"clients", "N", "How many clients (default 16, at most 1024)", IN(bots.clients), 1,
     SW_MAX_CLIENTS},
    {"seconds", "S", "How long, once all have joined (default 10)", IN(seconds), 0.1, 86400.0},
    {"radius", "M", "Each sees bodies within M metres (default 1000)", IN(bots.radius), 0.001, 1e9},
    {"queries", "N", "Surface queries a second from each (default 10)", IN(bots.queries), 0.0,
     480.0},
    {"churn", "N", "Replace N clients each second (default 0)", IN(bots.churn), 0.0, 100.0},
    {"predict", NULL, "Predict bodies as a game does, not take plain snapshots", IN(bots.predict)},
    {"decoders", "N", "How many keep their bodies; the rest only acknowledge them (default 32)",
     IN(bots.decoders), 1, SW_MAX_CLIENTS},
    {"idle", NULL, "Send no controls, so that the world is left as it is", IN(bots.idle)},
    {"json", NULL, "Print the report as one JSON object", IN(json)},
    {0},
};

static void report(const load_options *options, const cli_bots_totals *was,
                   const cli_bots_totals *now)
{
    const double seconds = (double)(now->ns - was->ns) * 1e-9;
    const double client_seconds = seconds * options->bots.clients;
    const struct {
        const char *key, *label;
        int decimals;
        double value;
    } rows[] = {
        {"clients", "clients", 0, options->bots.clients},
        {"seconds", "seconds", 1, seconds},
        {"bodies", "bodies", 0, now->server.bodies},
        {"fewest_in_view", "fewest bodies in a decoder's view", 0, now->fewest_bodies},
        {"ticks_per_second", "ticks a second", 2,
         (double)(now->server.tick - was->server.tick) / seconds},
        {"late_ticks", "late ticks", 0, (double)(now->server.late_ticks - was->server.late_ticks)},
        {"tick_p50_ms", "tick, p50 (ms)", 2, now->server.tick_p50_ms},
        {"tick_p99_ms", "tick, p99 (ms)", 2, now->server.tick_p99_ms},
        {"queries_per_second", "query round trips a second", 0,
         (double)(now->queries - was->queries) / options->seconds},
        {"queries_refused", "queries refused", 0,
         (double)(now->queries_refused - was->queries_refused)},
        {"controls_per_second", "controls a second, each client", 1,
         (double)(now->control_changes - was->control_changes) / client_seconds},
        {"kbit_down", "kbit/s to each client", 1,
         (double)(now->bytes_received - was->bytes_received) * 8e-3 / client_seconds},
        {"kbit_up", "kbit/s from each client", 1,
         (double)(now->bytes_sent - was->bytes_sent) * 8e-3 / client_seconds},
        {"replaced", "clients replaced", 0, (double)now->replaced},
        {"mismatches", "prediction mismatches", 0, (double)now->mismatches},
        {"snapshots_lost", "snapshots lost", 0,
         (double)(now->snapshots_lost - was->snapshots_lost)},
        {"snapshots_malformed", "snapshots malformed", 0, (double)now->snapshots_malformed},
        {"own_cores", "cores that this load took", 2,
         (double)(now->cpu_ns - was->cpu_ns) * 1e-9 / seconds},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < SW_COUNT(rows); i++) {
        json_object_set_new(object, rows[i].key,
                            rows[i].decimals == 0 ? json_integer((json_int_t)rows[i].value)
                                                  : sw_json_number(rows[i].value));
        if (!options->json) {
            printf("%-34s %10.*f\n", rows[i].label, rows[i].decimals, rows[i].value);
        }
    }
    if (options->json) {
        cli_print_json(object);
    } else {
        json_decref(object);
    }
}

static sw_status measure(cli_bots **bots, const load_options *options, sw_error *error)
{
    cli_bots_totals was, now;
    SW_TRY(cli_bots_start(&options->bots, bots, error));
    SW_TRY(cli_bots_read(*bots, &was, error));
    SW_TRY(cli_bots_run(*bots, options->seconds, error));
    SW_TRY(cli_bots_read(*bots, &now, error));
    report(options, &was, &now);
    return SW_OK;
}

/* Each client has a socket, and the usual soft limit is 1,024 files. */
static void allow_more_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int cli_load(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = option_table,
        .doc = "Put a bounded load of real clients on a server of yours, and report how it bore it."
               "\vEach client looks from a different body and, if its role allows, changes that "
               "body's controls 30 times a second. Tick times cover the last 10 s. A "
               "server with a key needs a reusable token.",
        .base = &cli_remote_options,
    };
    load_options options = {.bots = {.clients = 16, .decoders = 32, .queries = 10.0},
                            .seconds = 10.0};
    sw_options_parse(&line, argc, argv, &options);
    allow_more_files();

    cli_bots *bots;
    sw_error error;
    const sw_status status = measure(&bots, &options, &error);
    cli_bots_destroy(bots);
    return status == SW_OK ? SW_EXIT_DONE : cli_fail_remote(&error);
}

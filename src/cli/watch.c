/* seaway watch: bodies as a client has them. */
#include <stdio.h>

#include "cli/cli.h"
#include "cli/events.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "client/replica/driver.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

enum { PUMP_MS = 5 };

/* How long a watch with no end waits for a server that has vanished to come back. */
#define PATIENCE_NS 30000000000ULL

typedef struct watch_options {
    cli_remote remote;
    bool bounded;
    uint64_t ticks, every;
    double radius;
    double at[2];
    bool events, plain, json;
} watch_options;

enum {
    OPTION_TICKS = 0x100,
    OPTION_EVERY,
    OPTION_EVENTS,
    OPTION_RADIUS,
    OPTION_AT,
    OPTION_PLAIN,
    OPTION_JSON
};

static const struct argp_option option_table[] = {
    {"ticks", OPTION_TICKS, "N", 0,
     "Stop after N ticks (default: when the server shuts down; a lost connection is made again)",
     0},
    {"every", OPTION_EVERY, "K", 0, "Print at ticks divisible by K (default: once a second)", 0},
    {"events", OPTION_EVENTS, NULL, 0,
     "Also print each event in view, such as a splash or a contact", 0},
    {"radius", OPTION_RADIUS, "M", 0, "See bodies within M metres (default 1000)", 0},
    {"at", OPTION_AT, "X,Z", 0, "Watch from here (default: the origin)", 0},
    {"plain", OPTION_PLAIN, NULL, 0, "Take quantised snapshots and predict nothing", 0},
    {"json", OPTION_JSON, NULL, 0, "Print one JSON object a line", 0},
    {0},
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    watch_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->remote;
        break;
    case OPTION_TICKS:
        options->bounded = true;
        options->ticks = sw_flag_integer(state, "--ticks", text, 0, SW_MAX_TICK);
        break;
    case OPTION_EVERY:
        options->every = sw_flag_integer(state, "--every", text, 1, SW_MAX_TICK);
        break;
    case OPTION_EVENTS:
        options->events = true;
        break;
    case OPTION_RADIUS:
        options->radius = sw_flag_number(state, "--radius", text, 0.001, 1e9);
        break;
    case OPTION_AT:
        sw_flag_vector(state, "--at", text, 2, 2, options->at);
        break;
    case OPTION_PLAIN:
        options->plain = true;
        break;
    case OPTION_JSON:
        options->json = true;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

typedef struct watcher {
    sw_client *client;
    sw_replica *replica;
    cli_body_lines lines;
    bool events;
    uint64_t joined_ns; /* when it was last seen joined */
} watcher;

static const char *name_of(const void *replica, sw_body_id id)
{
    return sw_replica_body_name(replica, id);
}

static void print_events(const watcher *w)
{
    size_t count;
    const sw_event *events = sw_replica_events(w->replica, &count);
    if (w->events && count > 0) {
        const cli_event_lines lines = {w->lines.json, sw_client_world(w->client), w->replica,
                                       name_of};
        cli_print_events(&lines, events, count);
        fflush(stdout);
    }
}

/* Fails with SW_NOT_READY while a lost connection is being made again. */
static sw_status pump(watcher *w, int most_ms, sw_error *error)
{
    SW_TRY(cli_remote_pump(w->client, most_ms, error));
    print_events(w);
    sw_connection connection;
    sw_client_connection(w->client, &connection);
    if (connection.state == SW_CLIENT_JOINED) {
        w->joined_ns = sw_now_ns();
        return SW_OK;
    }
    const bool over =
        connection.last_loss == SW_SHUTDOWN || sw_now_ns() - w->joined_ns > PATIENCE_NS;
    const sw_status status =
        over && connection.last_loss != SW_OK ? connection.last_loss : SW_NOT_READY;
    return sw_fail(error, status, "lost the server: %s",
                   sw_status_description(connection.last_loss));
}

static sw_status print_tick(watcher *w, uint64_t tick, sw_error *error)
{
    sw_replica_hold(w->replica, tick);
    for (int wait_ms = 0; sw_replica_render_time(w->replica).tick < tick; wait_ms = PUMP_MS) {
        SW_TRY(pump(w, wait_ms, error));
    }
    sw_drawn_body drawn;
    for (size_t cursor = 0; sw_replica_next_body(w->replica, &cursor, &drawn);) {
        sw_body_detail detail;
        sw_replica_body_detail(w->replica, &drawn.body, &detail, sizeof detail, NULL);
        cli_print_body(&w->lines, tick, &drawn.body);
    }
    return SW_OK;
}

/* For as long as one connection lasts. */
static sw_status watch_connection(watcher *w, const watch_options *options, sw_error *error)
{
    sw_replica_hold(w->replica, SW_MAX_TICK);
    do {
        SW_TRY(pump(w, PUMP_MS, error));
    } while (!sw_replica_ready(w->replica));
    const uint64_t first = sw_replica_render_time(w->replica).tick + 1;
    const uint64_t last = options->bounded ? first + options->ticks : SW_MAX_TICK;
    const uint64_t every =
        options->every > 0 ? options->every : sw_world_tick_rate(sw_client_world(w->client));
    for (uint64_t tick = first; tick <= last && fflush(stdout) == 0; tick++) {
        const uint64_t divisible = (tick + every - 1) / every * every;
        tick = divisible < last ? divisible : last;
        SW_TRY(print_tick(w, tick, error));
    }
    return SW_OK;
}

static sw_status watch(sw_client *client, const watch_options *options, sw_error *error)
{
    watcher w = {client, sw_client_replica(client), .lines.json = options->json,
                 .events = options->events};
    SW_TRY(sw_replica_look_from(w.replica, (double[]){options->at[0], 0.0, options->at[1]}, error));
    SW_TRY(cli_remote_join(client, error));
    w.joined_ns = sw_now_ns();
    sw_status status;
    do {
        status = watch_connection(&w, options, error);
    } while (status == SW_NOT_READY);
    return status;
}

int cli_watch(int argc, char **argv)
{
    const struct argp_child children[] = {{&cli_remote_argp, 0, NULL, 0}, {0}};
    const struct argp argp = {
        .options = option_table,
        .parser = parse_option,
        .doc =
            "Print the bodies that a client has.\vIt prints a tick once the server has confirmed "
            "it, so a body that nothing disturbs has the very bits that `seaway simulate` "
            "gives. Others are interpolated between snapshots.",
        .children = children,
    };
    watch_options options = {0};
    sw_flags_parse(&argp, argc, argv, &options);

    sw_client_def def = cli_remote_def(&options.remote, SW_FOLLOW_BODIES);
    def.role = SW_ROLE_OBSERVER;
    def.reconnect = !options.bounded;
    def.plain = options.plain;
    def.radius = options.radius;
    sw_client *client;
    sw_error error;
    if (sw_client_create(&def, &client, &error) != SW_OK) {
        return cli_fail_remote(&error);
    }
    const sw_status status = watch(client, &options, &error);
    sw_client_destroy(client);
    const bool done = status == SW_OK || (status == SW_SHUTDOWN && !options.bounded);
    return done ? SW_EXIT_DONE : cli_fail_remote(&error);
}

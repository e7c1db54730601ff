/* seaway watch: bodies as a client has them. */
#include <stdio.h>

#include "cli/cli.h"
#include "cli/remote.h"
#include "cli/values.h"
#include "cli/watch_feed.h"
#include "client/client.h"
#include "client/replica/driver.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

enum { PUMP_MS = 5 };

/* How long a watch with no end waits for a server that has vanished to come back. */
#define RECONNECT_NS 30000000000ULL

#define ENDLESS UINT64_MAX

typedef struct watch_options {
    cli_remote remote; /* first, for cli_remote_options */
    uint64_t ticks, every;
    uint64_t kinds, from; /* of events */
    double radius;
    double at[2];
    bool events, plain, json;
} watch_options;

#define IN(member) SW_OPTION_IN(watch_options, member)

static void parse_place(struct argp_state *state, const char *flag, const char *text, void *place)
{
    sw_flag_vector(state, flag, text, 2, 2, place);
}

static const sw_option option_table[] = {
    {"ticks", "N",
     "Stop after N ticks (default: when the server shuts down; a lost connection is made again)",
     IN(ticks), 0, SW_MAX_TICK},
    {"every", "K", "Print at ticks divisible by K (default: once a second)", IN(every), 1,
     SW_MAX_TICK},
    {"events", NULL,
     "Also print events: for an admin the whole world's feed, and for others those in view",
     IN(events)},
    {"kinds", "KIND,...", "Only these kinds of event; implies --events", IN(kinds),
     .parse = cli_parse_event_kinds},
    {"from", "T", "Start the feed at tick T (default: now); implies --events, and needs an admin",
     IN(from), 0, SW_MAX_TICK},
    {"radius", "M", "See bodies within M metres (default 1000)", IN(radius), 0.001, 1e9},
    {"at", "X,Z", "Watch from here (default: the origin)", IN(at), .parse = parse_place},
    {"plain", NULL, "Take quantised snapshots and predict nothing", IN(plain)},
    {"json", NULL, "Print one JSON object a line", IN(json)},
    {0},
};

typedef struct watcher {
    sw_client *client;
    sw_replica *replica;
    cli_body_lines lines;
    uint64_t kinds; /* of the events in view to print */
    cli_feed feed;  /* in their place, if it has a client */
    uint64_t last_tick;
    bool feed_done;     /* it is past that */
    uint64_t joined_ns; /* when it was last seen joined */
} watcher;

static const char *name_of(const void *replica, sw_body_id id)
{
    return sw_replica_body_name(replica, id);
}

static void print_events(watcher *w)
{
    if (w->feed.client) {
        w->feed_done = cli_feed_print(&w->feed, w->last_tick);
        return;
    }
    size_t count;
    const sw_event *events = sw_replica_events(w->replica, &count);
    for (size_t i = 0; i < count; i++) {
        if (!(w->kinds & SW_EVENT_BIT(events[i].kind))) {
            continue;
        }
        const cli_event_lines lines = {w->lines.json, sw_client_world(w->client), w->replica,
                                       .name_of = name_of};
        cli_print_events(&lines, &events[i], 1);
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
        connection.last_loss == SW_SHUTDOWN || sw_now_ns() - w->joined_ns > RECONNECT_NS;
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
    cli_print_holders(&w->lines, tick);
    return SW_OK;
}

/* For as long as one connection lasts. */
static sw_status watch_connection(watcher *w, const watch_options *options, sw_error *error)
{
    sw_replica_hold(w->replica, SW_MAX_TICK);
    do {
        SW_TRY(pump(w, PUMP_MS, error));
    } while (!sw_replica_ready(w->replica) || !sw_client_values_ready(w->client));
    const uint64_t first = sw_replica_render_time(w->replica).tick + 1;
    const uint64_t last = options->ticks != ENDLESS ? first + options->ticks : SW_MAX_TICK;
    w->last_tick = last;
    const uint64_t every =
        options->every > 0 ? options->every : sw_world_tick_rate(sw_client_world(w->client));
    for (uint64_t tick = first; tick <= last && fflush(stdout) == 0; tick++) {
        const uint64_t divisible = (tick + every - 1) / every * every;
        tick = divisible < last ? divisible : last;
        SW_TRY(print_tick(w, tick, error));
    }
    for (w->feed_done = false; w->feed.client && !w->feed_done && !ferror(stdout);) {
        SW_TRY(pump(w, PUMP_MS, error));
    }
    return SW_OK;
}

static sw_status choose_events(watcher *w, const watch_options *options, sw_error *error)
{
    const sw_feed_cursor from = {.tick = options->from};
    const bool from_now = options->from == ENDLESS;
    sw_error why;
    if (sw_client_subscribe(w->client, options->kinds, from_now ? NULL : &from, &why) == SW_OK) {
        w->feed = (cli_feed){w->client, options->json, NULL};
        return SW_OK;
    }
    if (!from_now) {
        return sw_fail(error, why.status, "--from: %s", why.message);
    }
    fprintf(stderr, "seaway watch: printing only the events in view: %s\n", why.message);
    w->kinds = options->kinds ? options->kinds : UINT64_MAX;
    return SW_OK;
}

static sw_status watch(sw_client *client, const watch_options *options, sw_error *error)
{
    watcher w = {client, sw_client_replica(client),
                 .lines = {options->json, .values = &client->values.copy},
                 .last_tick = SW_MAX_TICK};
    SW_TRY(sw_replica_look_from(w.replica, (double[]){options->at[0], 0.0, options->at[1]}, error));
    SW_TRY(cli_remote_join(client, error));
    if (options->events) {
        SW_TRY(choose_events(&w, options, error));
    }
    w.joined_ns = sw_now_ns();
    sw_status status;
    do {
        status = watch_connection(&w, options, error);
    } while (status == SW_NOT_READY);
    cli_feed_free(&w.feed);
    return status;
}

int cli_watch(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = option_table,
        .doc =
            "Print the bodies that a client has.\vIt prints a tick once the server has confirmed "
            "it, so a body that nothing disturbs has the very bits that `seaway simulate` "
            "gives. Others are interpolated between snapshots.",
        .base = &cli_remote_options,
        .print_more_help = cli_print_event_kinds,
    };
    watch_options options = {.ticks = ENDLESS, .from = ENDLESS};
    sw_options_parse(&line, argc, argv, &options);
    options.events |= options.kinds != 0 || options.from != ENDLESS;

    sw_client_def def = cli_remote_def(&options.remote, SW_FOLLOW_BODIES);
    def.role = options.events ? SW_ROLE_ADMIN : SW_ROLE_OBSERVER;
    def.reconnect = options.ticks == ENDLESS;
    def.plain = options.plain;
    def.radius = options.radius;
    sw_client *client;
    sw_error error;
    if (sw_client_create(&def, &client, &error) != SW_OK) {
        return cli_fail_remote(&error);
    }
    const sw_status status = watch(client, &options, &error);
    sw_client_destroy(client);
    const bool stopped = status == SW_SHUTDOWN || status == SW_MATCH_ENDED;
    const bool done = status == SW_OK || (stopped && options.ticks == ENDLESS);
    return done ? SW_EXIT_DONE : cli_fail_remote(&error);
}

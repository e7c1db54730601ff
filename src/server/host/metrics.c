#include "server/host/metrics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* Doubling from 125 microseconds to 256 ms. */
static uint64_t bucket_bound_ns(size_t bucket)
{
    return 125000ULL << bucket;
}

static double seconds(uint64_t ns)
{
    return (double)ns / 1e9;
}

void sw_metrics_add_tick(sw_metrics *metrics, uint64_t busy_ns)
{
    metrics->ticks_timed++;
    metrics->busy_ns += busy_ns;
    for (size_t i = 0; i < SW_TICK_BUCKETS; i++) {
        metrics->buckets[i] += busy_ns <= bucket_bound_ns(i);
    }
    for (size_t i = 0; i < SW_PHASE_COUNT; i++) {
        metrics->phase_ns[i] += metrics->sim.phase_ns[i];
    }
}

static void describe(FILE *to, const char *name, const char *type, const char *help)
{
    fprintf(to, "# HELP seaway_%s %s\n# TYPE seaway_%s %s\n", name, help, name, type);
}

static void gauge(FILE *to, const char *name, uint64_t value, const char *help)
{
    describe(to, name, "gauge", help);
    fprintf(to, "seaway_%s %" PRIu64 "\n", name, value);
}

static void counter(FILE *to, const char *name, uint64_t value, const char *help)
{
    describe(to, name, "counter", help);
    fprintf(to, "seaway_%s %" PRIu64 "\n", name, value);
}

static void print_tick(const sw_metrics *metrics, FILE *to)
{
    gauge(to, "tick", metrics->tick, "The latest tick.");
    gauge(to, "tick_rate_hertz", metrics->pace.rate, "Ticks a second.");
    describe(to, "tick_duration_seconds", "histogram", "Time that a tick took.");
    for (size_t i = 0; i < SW_TICK_BUCKETS; i++) {
        fprintf(to, "seaway_tick_duration_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                seconds(bucket_bound_ns(i)), metrics->buckets[i]);
    }
    fprintf(to,
            "seaway_tick_duration_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n"
            "seaway_tick_duration_seconds_sum %.9f\n"
            "seaway_tick_duration_seconds_count %" PRIu64 "\n",
            metrics->ticks_timed, seconds(metrics->busy_ns), metrics->ticks_timed);

    describe(to, "tick_phase_seconds_total", "counter", "Time spent in each phase of the tick.");
    uint64_t rest_ns = metrics->busy_ns;
    for (sw_phase phase = 0; phase < SW_PHASE_COUNT; phase++) {
        const uint64_t spent = metrics->phase_ns[phase];
        fprintf(to, "seaway_tick_phase_seconds_total{phase=\"%s\"} %.9f\n", sw_phase_name(phase),
                seconds(spent));
        rest_ns -= spent < rest_ns ? spent : rest_ns;
    }
    rest_ns -= metrics->server.rules.busy_ns < rest_ns ? metrics->server.rules.busy_ns : rest_ns;
    fprintf(to, "seaway_tick_phase_seconds_total{phase=\"network\"} %.9f\n", seconds(rest_ns));

    counter(to, "late_ticks_total", metrics->pace.late_ticks,
            "Ticks that began when the next was due already.");
    describe(to, "slipped_seconds_total", "counter", "Wall time that was not caught up.");
    fprintf(to, "seaway_slipped_seconds_total %.9f\n", seconds(metrics->pace.slipped_ns));
}

static void print_world(const sw_sim_stats *sim, FILE *to)
{
    gauge(to, "bodies", sim->bodies, "Bodies in the world.");
    gauge(to, "joints", sim->joints, "Joints in the world.");
    gauge(to, "islands", sim->islands, "Groups of bodies that may touch or are joined.");
    gauge(to, "solver_bodies", sim->bodies_in_solver, "Bodies in the contact solver.");
    counter(to, "commands_refused_total", sim->commands_refused, "Commands that changed nothing.");
    counter(to, "bodies_lost_total", sim->bodies_lost,
            "Bodies removed for going non-finite or leaving the world.");
    counter(to, "events_dropped_total", sim->events_dropped, "Events beyond a tick's limit.");
    counter(to, "contacts_cut_total", sim->contacts_cut,
            "Pairs and manifolds left out of a tick because a body had too many.");
    counter(to, "handovers_total", sim->handovers, "Moves of a body to another region.");
}

static void print_network(const sw_server_stats *server, FILE *to)
{
    gauge(to, "clients", server->clients, "Clients connected.");
    counter(to, "joins_total", server->joins, "Clients admitted.");
    gauge(to, "websocket_clients", server->websocket.clients, "Clients connected by WebSocket.");
    gauge(to, "websockets", server->websocket.sockets,
          "WebSockets open, with those that have yet to join or are closing.");
    counter(to, "websocket_dropped_packets_total", server->websocket.dropped,
            "Snapshots and unreliable messages that a WebSocket was too far behind to be sent.");
    counter(to, "sent_bytes_total", server->traffic.bytes_sent,
            "Bytes sent, with UDP and IP headers or WebSocket frames.");
    counter(to, "received_bytes_total", server->traffic.bytes_received,
            "Bytes received, with UDP and IP headers or WebSocket frames.");
    counter(to, "sent_datagrams_total", server->traffic.datagrams_sent, "Datagrams sent.");
    counter(to, "received_datagrams_total", server->traffic.datagrams_received,
            "Datagrams received.");
    counter(to, "commands_total", server->commands, "Commands from clients.");
    counter(to, "queries_total", server->queries, "Queries from clients.");
    counter(to, "prediction_mismatches_total", server->prediction_mismatches,
            "Times that a client's prediction had to be healed.");
    counter(to, "late_controls_total", server->late_controls,
            "Controls that arrived after the tick that they were stamped for.");
    counter(to, "events_unsent_total", server->events_unsent,
            "Events that a client's snapshots had no room for.");

    /* Every reason is listed from the start, so that its first refusal shows in rate(). */
    describe(to, "refusals_total", "counter", "Refused connections, datagrams and requests.");
#define STATUS_CONSTANT(constant, number, name, description) constant,
    static const sw_status reasons[] = {SW_STATUS_MAP(STATUS_CONSTANT)};
    for (size_t i = 1; i < SW_COUNT(reasons); i++) {
        fprintf(to, "seaway_refusals_total{reason=\"%s\"} %" PRIu64 "\n",
                sw_status_name(reasons[i]), server->refusals[reasons[i]]);
    }
}

static void print_rules(const sw_rules_stats *rules, FILE *to)
{
    counter(to, "rules_calls_total", rules->calls, "Calls of the rules' handlers and timers.");
    counter(to, "rules_errors_total", rules->errors, "Calls that failed.");
    counter(to, "rules_stopped_total", rules->stopped, "Calls that ran out of steps or memory.");
    counter(to, "rules_commands_total", rules->commands, "Commands from the rules.");
    counter(to, "rules_commands_refused_total", rules->commands_refused,
            "Commands from the rules that changed nothing.");
    counter(to, "rules_loads_total", rules->loads, "Times that a script was loaded.");
    counter(to, "rules_lines_dropped_total", rules->lines_dropped,
            "Prints and repeated errors that were not logged.");
    describe(to, "rules_seconds_total", "counter", "Time spent in the rules.");
    fprintf(to, "seaway_rules_seconds_total %.9f\n", seconds(rules->busy_ns));
    gauge(to, "rules_memory_bytes", rules->memory, "Memory that the script uses.");
}

static void print_game(const sw_server_stats *server, FILE *to)
{
    const sw_feed_stats *feed = &server->feed;
    counter(to, "queries_delayed_total", server->queries_delayed,
            "Queries that waited their turn, as the tick had no room for them.");
    counter(to, "messages_received_total", server->messages_received, "Messages to the game.");
    counter(to, "messages_sent_total", server->messages_sent,
            "The game's messages, once for each client that was sent one.");
    gauge(to, "feed_readers", feed->readers, "Clients that have the feed.");
    counter(to, "feed_events_total", feed->events, "Events that entered the feed.");
    counter(to, "feed_gaps_total", feed->gaps,
            "Gaps that a reader met, and ticks that lost events.");
    gauge(to, "feed_backlog_bytes", feed->bytes, "Events kept for readers.");
    gauge(to, "feed_backlog_limit_bytes", feed->capacity, "The most that can be kept.");
    gauge(to, "feed_oldest_tick", feed->oldest_tick, "The first tick that the backlog has all of.");
    gauge(to, "feed_unsent_bytes", feed->unsent_bytes,
          "How far the slowest reader is behind. Past the backlog's limit it meets a gap.");
}

static void print_recorder(const sw_metrics *metrics, FILE *to)
{
    const sw_recorder_health *health = &metrics->recorder;
    gauge(to, "recorder_healthy", metrics->recorder_healthy,
          "1 while ticks are reaching the disk.");
    describe(to, "recorder_lag_seconds", "gauge", "Simulated time that is not yet durable.");
    fprintf(to, "seaway_recorder_lag_seconds %.6f\n",
            (double)(metrics->tick - health->durable_tick) / metrics->pace.rate);
    counter(to, "recorder_written_bytes_total", health->bytes, "Bytes recorded, over all files.");
    counter(to, "recorder_failures_total", health->failures,
            "Times that recording broke off, or a new file could not be started.");
    counter(to, "recorder_rotations_total", health->rotations, "New files started.");
    counter(to, "recorder_deleted_parts_total", health->deleted_parts,
            "Numbered files deleted for their size or age.");
}

static void print_label(FILE *to, const char *key, const char *text)
{
    fprintf(to, "%s=\"", key);
    for (; *text; text++) {
        fputs(*text == '"' || *text == '\\' || *text == '\n' ? "\\" : "", to);
        fputc(*text == '\n' ? 'n' : *text, to);
    }
    fputc('"', to);
}

static void print_node(const sw_cluster_metrics *cluster, FILE *to)
{
    static const char *const states[] = {"joining", "standby", "holding",
                                         "cut_off", "leaving", "left"};
    _Static_assert(SW_COUNT(states) == SW_NODE_LEFT + 1, "each state has a name");
    describe(to, "node_info", "gauge", "This node, the regions that it holds, and its state.");
    print_label(to, "seaway_node_info{node", cluster->node);
    print_label(to, ",holds", cluster->holds);
    fprintf(to, ",state=\"%s\"} 1\n", states[cluster->state]);
    const sw_node_stats *stats = &cluster->stats;
    gauge(to, "node_mirrors", cluster->counts.mirrors, "Other nodes' bodies that it steps too.");
    gauge(to, "node_vacancies", cluster->counts.vacancies, "Bodies that it has IDs for.");
    gauge(to, "node_ticks_behind", stats->ticks_behind, "How far it lags the cluster's clock.");
    gauge(to, "node_broker_connected", stats->connected, "1 while it is connected to NATS.");
    counter(to, "node_bodies_given_total", stats->bodies_given, "Bodies handed to other nodes.");
    counter(to, "node_bodies_received_total", stats->bodies_received, "Bodies handed to this one.");
    counter(to, "node_late_handovers_total", stats->late_handovers,
            "Handovers that had to be stepped up to the present.");
    counter(to, "node_territories_taken_total", stats->terms, "Times that it took a territory.");
    counter(to, "node_sent_bytes_total", stats->bytes_sent, "Bytes sent to other nodes.");
    counter(to, "node_received_bytes_total", stats->bytes_received, "Bytes received from them.");
    counter(to, "node_stored_bytes_total", stats->bytes_stored, "Bytes appended to JetStream.");
}

static void print_cluster(const sw_cluster_metrics *cluster, const sw_server_stats *server,
                          FILE *to)
{
    print_node(cluster, to);
    const sw_routing_stats *routing = &server->routing;
    gauge(to, "node_calls_waiting", routing->waiting, "Commands and messages with no outcome yet.");
    counter(to, "node_calls_forwarded_total", routing->forwarded, "Those sent to another node.");
    counter(to, "node_calls_failed_total", routing->failed, "Those that no node answered.");
    counter(to, "node_queries_gathered_total", routing->gathered, "Queries put to other nodes.");
    counter(to, "node_clients_moved_in_total", server->clients_moved_in,
            "Clients that moved here.");
    counter(to, "node_clients_moved_out_total", server->clients_moved_out,
            "Clients that moved away.");
    gauge(to, "cluster_nodes", cluster->nodes, "Nodes that it hears, with itself.");
    gauge(to, "cluster_standbys", cluster->standbys, "Those of them that hold nothing.");
    gauge(to, "cluster_territories", cluster->territories, "Sets of regions that are held as one.");
    gauge(to, "cluster_vacant_territories", cluster->vacant, "Those of them that have no holder.");
}

static void print_process(const sw_metrics *metrics, FILE *to)
{
    describe(to, "build_info", "gauge", "The release and the simulation revision.");
    fprintf(to, "seaway_build_info{version=\"%s\",revision=\"%" PRIu32 "\"} 1\n", sw_version(),
            sw_simulation_revision());
    counter(to, "log_lines_dropped_total", metrics->log_lines_dropped,
            "Lines that no reader had room for.");

    FILE *statm = fopen("/proc/self/statm", "re");
    char line[128], *resident;
    if (statm && fgets(line, sizeof line, statm) && strtoull(line, &resident, 10) > 0) {
        gauge(to, "resident_memory_bytes",
              strtoull(resident, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE), "Memory in use.");
    }
    if (statm) {
        fclose(statm);
    }
}

void sw_metrics_print(const sw_metrics *metrics, FILE *to)
{
    print_tick(metrics, to);
    print_world(&metrics->sim, to);
    print_network(&metrics->server, to);
    if (metrics->server.rules.running) {
        print_rules(&metrics->server.rules, to);
    }
    print_game(&metrics->server, to);
    if (metrics->recording) {
        print_recorder(metrics, to);
    }
    if (metrics->cluster.node[0]) {
        print_cluster(&metrics->cluster, &metrics->server, to);
    }
    print_process(metrics, to);
}

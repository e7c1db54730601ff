/* A server's work at each tick, and between ticks. */
#include <time.h>

#include "server/core/state.h"
#include "server/host/cluster_view.h"
#include "server/host/host.h"

#define SLIP_LOG_PERIOD_NS (10 * SW_SECOND_NS)

/* Requests are served only with this much time to spare, or when they have waited so many ticks. */
enum { HTTP_SLACK_NS = 2000000, HTTP_MAX_WAIT_TICKS = 8, HTTP_TURN_NS = 1000000 };

void sw_host_measure(sw_host *host)
{
    host->metrics.tick = sw_sim_tick(host->sim);
    host->metrics.sim = sw_sim_statistics(host->sim);
    host->metrics.server = sw_server_statistics(host->server);
    if (host->node) {
        sw_measure_cluster(host->node, host->sim, &host->metrics);
    }
}

static void log_slip(sw_host *host, uint64_t now_ns)
{
    const uint64_t unlogged = host->metrics.pace.slipped_ns - host->slip_logged_ns;
    if (unlogged > 0 && now_ns - host->slip_logged_at_ns >= SLIP_LOG_PERIOD_NS) {
        sw_log_to(&host->log, SW_LOG_WARNING, "clock_slipped",
                  "the tick fell too far behind to catch up, and gave up %.3f s of wall time",
                  (double)unlogged / 1e9);
        host->slip_logged_ns += unlogged;
        host->slip_logged_at_ns = now_ns;
    }
}

static sw_server_time time_of(const sw_host *host)
{
    return (sw_server_time){.ns = host->now_ns, .unix_seconds = (uint64_t)time(NULL)};
}

static void report_tick(sw_host *host, uint64_t began_ns, bool late)
{
    sw_metrics *metrics = &host->metrics;
    const uint64_t ended_ns = sw_now_ns(), busy_ns = ended_ns - began_ns;
    sw_host_measure(host);
    sw_metrics_add_tick(metrics, busy_ns);
    sw_health_publish(&host->health, metrics, ended_ns);
    sw_server_report_tick(host->server, busy_ns, late);
    if (host->inspector) {
        const sw_inspector_load load = {.tick_ns = busy_ns,
                                        .bytes_sent = metrics->server.traffic.bytes_sent,
                                        .bytes_received = metrics->server.traffic.bytes_received,
                                        .clients = metrics->server.clients};
        sw_inspector_after_tick(host->inspector, &load);
    }
    if (host->node && host->http && metrics->pace.ticks % (metrics->pace.rate / 4) == 1) {
        sw_connect_route_allow_nodes(&host->connect, host->node);
    }
    if (host->on_tick) {
        host->on_tick(host->log.user, host->server);
    }
    sw_log_events(&host->log, host->sim);
    log_slip(host, host->now_ns);
}

static uint64_t next_tick_ns(const sw_host *host)
{
    return host->node ? sw_node_deadline(host->node) : sw_pace_deadline(&host->metrics.pace);
}

/* Says whether it is late. A node keeps the cluster's time, and not its own. */
static bool begin_tick(sw_host *host)
{
    sw_pace *pace = &host->metrics.pace;
    if (!host->node) {
        return sw_pace_begin(pace, host->now_ns);
    }
    const sw_node_stats stats = sw_node_statistics(host->node);
    pace->ticks++;
    pace->late_ticks += stats.ticks_behind > 1;
    pace->slipped_ns = stats.slipped_ns;
    host->slip_logged_ns = pace->ticks == 1 ? stats.slipped_ns : host->slip_logged_ns;
    return stats.ticks_behind > 1;
}

static void run_tick(sw_host *host)
{
    const uint64_t began_ns = sw_now_ns();
    const bool late = begin_tick(host);
    sw_host_watch_recorder(host);
    sw_error *failure = &host->failure;
    const sw_status status = sw_core_tick(host->server, time_of(host), failure);
    if (status == SW_OK) {
        report_tick(host, began_ns, late);
    }
    failure->status =
        sw_memory_guard_check(&host->memory, status, host->sim, host->recorder, failure);
}

void sw_host_close_books(sw_server *server)
{
    sw_host *host = server->host;
    const bool is_kept = host->node ? next_tick_ns(host) != UINT64_MAX : host->recorder != NULL;
    if (is_kept && !server->closing && host->metrics.ticks_timed > 0 &&
        host->failure.status == SW_OK && sw_rules_statistics(host->server->rules).running) {
        host->server->closing = true;
        host->on_tick = NULL; /* the game may be half gone, and its commands would be lost */
        run_tick(host);
    }
}

bool sw_host_serve_http(sw_server *server, uint64_t now_ns)
{
    sw_host *host = server->host;
    const sw_pace *pace = &host->metrics.pace;
    if (now_ns + HTTP_SLACK_NS > next_tick_ns(host) &&
        pace->ticks - host->http_served_at < HTTP_MAX_WAIT_TICKS) {
        return false;
    }
    const uint64_t until_ns = sw_now_ns() + HTTP_TURN_NS;
    while (sw_http_serve(host->http)) {
        host->http_served_at = pace->ticks;
        if (sw_now_ns() >= until_ns) {
            break;
        }
    }
    return true;
}

void sw_host_idle(sw_server *server)
{
    sw_host *host = server->host;
    host->idle = true;
    sw_health_publish(&host->health, &host->metrics, sw_now_ns());
    if (host->http) {
        sw_http_serve(host->http);
    }
}

typedef enum work { NO_TICK, ONE_TICK, DUE_TICKS } work;

static bool is_due(const sw_host *host)
{
    return host->failure.status == SW_OK && next_tick_ns(host) <= host->now_ns;
}

/* After a failure nothing more is answered: the step may be half done. */
static void do_work(sw_host *host, work what)
{
    const uint64_t began_ns = sw_now_ns();
    if (what == ONE_TICK) {
        run_tick(host);
    } else if (what == NO_TICK || !is_due(host)) {
        sw_core_service(host->server, time_of(host));
    }
    while (what == DUE_TICKS && is_due(host)) {
        run_tick(host);
    }
    if (host->http && host->failure.status == SW_OK) {
        sw_host_serve_http(host->server, host->now_ns + (sw_now_ns() - began_ns));
    }
}

/* A node that waits for the cluster is alive, though it may not be ready. */
static void do_work_as_node(sw_host *host, work what)
{
    host->failure.status = sw_node_service(host->node, host->now_ns, &host->failure);
    const bool may_act = sw_node_may_act(host->node);
    host->health.cut_off = !sw_node_is_ready(host->node);
    if (what != NO_TICK && !is_due(host)) {
        sw_host_measure(host);
        sw_health_publish(&host->health, &host->metrics, sw_now_ns());
    }
    if (may_act) {
        do_work(host, what != NO_TICK && is_due(host) ? ONE_TICK : NO_TICK);
    }
}

static sw_status run(sw_host *host, uint64_t now_ns, work what, sw_error *error)
{
    if (host->running) {
        return sw_fail(error, SW_INVALID, "a server cannot be run from within its own hook");
    }
    host->now_ns = now_ns > host->now_ns ? now_ns : host->now_ns;
    if (!host->started) {
        host->started = true;
        host->idle = false;
        host->metrics.pace.origin_ns = now_ns;
    }
    if (host->failure.status == SW_OK) {
        host->running = true;
        (host->node ? do_work_as_node : do_work)(host, what);
        host->running = false;
    }
    const sw_error *failure = &host->failure;
    return failure->status == SW_OK ? SW_OK
                                    : sw_fail(error, failure->status, "%s", failure->message);
}

sw_status sw_server_update(sw_server *server, uint64_t now_ns, sw_error *error)
{
    return run(server->host, now_ns, DUE_TICKS, error);
}

sw_status sw_server_service(sw_server *server, uint64_t now_ns, sw_error *error)
{
    return run(server->host, now_ns, NO_TICK, error);
}

sw_status sw_server_tick(sw_server *server, uint64_t now_ns, sw_error *error)
{
    return run(server->host, now_ns, ONE_TICK, error);
}

uint64_t sw_server_deadline(const sw_server *server)
{
    const sw_host *host = server->host;
    const uint64_t tick_ns = next_tick_ns(host), service_ns = host->now_ns + SW_NODE_SERVICE_NS;
    return !host->started ? 0 : host->node && service_ns < tick_ns ? service_ns : tick_ns;
}

void sw_server_read_totals(const sw_server *server, sw_server_totals *totals)
{
    const sw_metrics *metrics = &server->host->metrics;
    const sw_server_stats stats = sw_server_statistics(server);
    *totals = (sw_server_totals){.ticks = metrics->ticks_timed,
                                 .late_ticks = metrics->pace.late_ticks,
                                 .busy_ns = metrics->busy_ns,
                                 .slipped_ns = metrics->pace.slipped_ns,
                                 .joins = stats.joins,
                                 .commands = stats.commands,
                                 .queries = stats.queries,
                                 .bytes_sent = stats.traffic.bytes_sent,
                                 .bytes_received = stats.traffic.bytes_received,
                                 .prediction_mismatches = stats.prediction_mismatches,
                                 .late_controls = stats.late_controls,
                                 .recorded_bytes = metrics->recorder.bytes,
                                 .recorder_failures = metrics->recorder.failures};
    for (size_t i = 0; i < SW_STATUS_LIMIT; i++) {
        totals->refusals += stats.refusals[i];
    }
}

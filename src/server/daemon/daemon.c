#include "server/daemon/daemon.h"

#include <inttypes.h>
#include <sodium.h>
#include <time.h>
#include <unistd.h>

#include "program/log.h"
#include "replay/file/retention.h"
#include "replay/recorder.h"
#include "replay/resume.h"
#include "server/daemon/agones.h"
#include "server/daemon/edits.h"
#include "server/daemon/stop_signals.h"
#include "sim/access.h"

#define SLIP_LOG_PERIOD_NS (10 * SW_SECOND_NS)

static void log_for_server(void *user, sw_log_level level, const char *event, const char *text)
{
    (void)user;
    sw_log_line(level, event, "%s", text);
}

static void log_for_resume(void *user, const char *message)
{
    (void)user;
    sw_log_line(SW_LOG_WARNING, "recording_warning", "%s", message);
}

static void flush_recorder(void *user)
{
    const sw_daemon *daemon = user;
    if (daemon->recorder) {
        sw_recorder_flush(daemon->recorder);
    }
}

static sw_status resume(sw_daemon *daemon, const char *path, sw_error *error)
{
    sw_resume_def def = sw_resume_def_default();
    def.sim = &daemon->options.sim;
    def.record = &daemon->options.recorder;
    def.record_path = daemon->options.record;
    def.tick = daemon->options.from_tick;
    def.at_tick = def.tick != UINT64_MAX;
    def.warn = log_for_resume;
    sw_stop_signals_defer();
    SW_TRY(sw_sim_resume_parts(path, daemon->options.parts, daemon->options.part_count, &def,
                               &daemon->sim, &daemon->recorder, error));
    sw_log_line(SW_LOG_INFO, "resumed", "resumed %s%s at tick %" PRIu64, path,
                daemon->options.part_count > 0 ? " and its other parts" : "",
                sw_sim_tick(daemon->sim));
    return SW_OK;
}

static sw_status open_simulation(sw_daemon *daemon, sw_error *error)
{
    const sw_daemon_options *options = &daemon->options;
    if (options->resume) {
        return resume(daemon, options->resume, error);
    }
    if (options->continue_recording && access(options->record, F_OK) == 0) {
        SW_TRY(resume(daemon, options->record, error));
        sw_log_world_edits(daemon->sim, options->world);
        return SW_OK;
    }
    sw_file_name part;
    if (options->continue_recording && sw_find_numbered_part(options->record, &part)) {
        sw_log_line(SW_LOG_WARNING, "recording_warning",
                    "%s: is not there, so a new session starts, without the bodies and rights of "
                    "the one in %s; --resume with that part, and --record, would go on from it",
                    options->record, part.text);
    }
    sw_world *world;
    SW_TRY(sw_world_load(options->world, &world, error));
    const char *warning;
    for (size_t i = 0; (warning = sw_world_warning(world, i)); i++) {
        sw_log_line(SW_LOG_WARNING, "world_warning", "%s", warning);
    }
    return sw_sim_create(world, &options->sim, &daemon->sim, error);
}

static const uint8_t *key_of(const sw_daemon *daemon)
{
    return daemon->options.key_file ? daemon->key : NULL;
}

static sw_status check_token(void *user, const char *token, sw_error *error)
{
    return sw_server_check_token(user, token, error);
}

static sw_status add_routes(sw_daemon *daemon, sw_error *error)
{
    const sw_daemon_options *options = &daemon->options;
    const sw_inspector_def def = {.path = options->resume ? options->resume : options->world,
                                  .key = key_of(daemon),
                                  .check_token = check_token,
                                  .user = daemon->server,
                                  .sim = daemon->sim};
    SW_TRY(sw_health_add_routes(&daemon->health, daemon->http, error));
    return sw_inspector_create(daemon->http, &def, &daemon->inspector, error);
}

static void warn_of_unbounded_file(const sw_record_def *def)
{
    if ((def->keep_bytes || def->keep_seconds) && !def->rotate_bytes && !def->rotate_seconds) {
        sw_log_line(SW_LOG_WARNING, "recording_warning",
                    "--keep-%s deletes only numbered files, so without --rotate-seconds or "
                    "--rotate-mb the recording grows without bound",
                    def->keep_bytes ? "mb" : "seconds");
    }
}

/* A new recording comes last, so that a start which fails leaves no file in the next one's way. */
sw_status sw_daemon_open(sw_daemon *daemon, sw_error *error)
{
    const sw_daemon_options *options = &daemon->options;
    pthread_mutex_init(&daemon->health.lock, NULL);
    if (!options->no_agones) {
        SW_TRY(sw_agones_port(&daemon->agones_port, error));
    }
    if (options->key_file) {
        SW_TRY(sw_key_load(options->key_file, daemon->key, error));
    }
    if (options->http) {
        SW_TRY(sw_locate(sw_http_create(options->http, &daemon->http, error), error, "--http"));
        SW_TRY(sw_http_check_exposure(daemon->http, options->key_file || options->insecure, error));
    }
    SW_TRY(sw_memory_guard_open(&daemon->memory, error));
    SW_TRY(open_simulation(daemon, error));
    const sw_server_def def = {.listen = options->listen,
                               .key = key_of(daemon),
                               .match = options->match,
                               .insecure = options->insecure,
                               .max_clients = options->max_clients,
                               .user = daemon,
                               .log = log_for_server,
                               .flush_recorder = flush_recorder};
    SW_TRY(sw_server_create(daemon->sim, &def, &daemon->server, error));
    if (daemon->http) {
        SW_TRY(add_routes(daemon, error));
    }
    if (options->record && !daemon->recorder) {
        sw_stop_signals_defer();
        SW_TRY(sw_recorder_start(daemon->sim, options->record, &options->recorder,
                                 &daemon->recorder, error));
    }
    if (daemon->recorder) {
        sw_server_record_rights(daemon->server, daemon->recorder);
        warn_of_unbounded_file(&options->recorder);
    }
    return SW_OK;
}

static void watch_recorder(sw_daemon *daemon)
{
    sw_metrics *metrics = &daemon->metrics;
    if (!daemon->recorder) {
        return;
    }
    sw_recorder_health now;
    sw_error latest;
    bool replacing;
    const bool healthy = sw_recorder_inspect(daemon->recorder, &now, &replacing, &latest) == SW_OK;
    if ((metrics->recorder_healthy && !healthy) || now.failures > metrics->recorder.failures) {
        sw_log_line(SW_LOG_ERROR, "recorder_failed", "%s; the game goes on%s", latest.message,
                    healthy     ? ""
                    : replacing ? ", in a new file"
                                : ", unrecorded until the disk recovers");
    }
    if (metrics->recording && !metrics->recorder_healthy && healthy) {
        sw_log_line(SW_LOG_INFO, "recorder_recovered", "recording again");
    }
    if (now.rotations > metrics->recorder.rotations) {
        sw_log_line(SW_LOG_INFO, "recorder_rotated", "the recording goes on in a new file");
    }
    if (now.deleted_parts > metrics->recorder.deleted_parts) {
        sw_log_line(SW_LOG_INFO, "recorder_pruned", "old parts of the recording deleted: %" PRIu64,
                    now.deleted_parts - metrics->recorder.deleted_parts);
    }
    metrics->recording = true;
    metrics->recorder_healthy = healthy;
    metrics->recorder = now;
    sw_server_set_durable(daemon->server, healthy || replacing, now.durable_tick);
}

static void measure(sw_daemon *daemon)
{
    daemon->metrics.tick = sw_sim_tick(daemon->sim);
    daemon->metrics.sim = sw_sim_statistics(daemon->sim);
    daemon->metrics.server = sw_server_statistics(daemon->server);
}

sw_status sw_daemon_start(sw_daemon *daemon, sw_error *error)
{
    sw_metrics *metrics = &daemon->metrics;
    metrics->pace =
        (sw_pace){.rate = sw_world_tick_rate(sw_sim_world(daemon->sim)), .origin_ns = sw_now_ns()};
    watch_recorder(daemon);
    measure(daemon);
    sw_health_publish(&daemon->health, metrics, metrics->pace.origin_ns);
    daemon->health.serving = true;
    if (daemon->http) {
        SW_TRY(sw_http_start(daemon->http, error));
    }
    sw_log_set_tick(metrics->tick);
    sw_log_line(SW_LOG_INFO, "started",
                "seawayd %s serves %" PRIu32 " bodies at %" PRIu32 " Hz on %s", sw_version(),
                metrics->sim.bodies, metrics->pace.rate, sw_server_address(daemon->server));
    printf("listening on %s\n", sw_server_address(daemon->server));
    if (daemon->http) {
        printf("http on %s\n", sw_http_address(daemon->http));
    }
    fflush(stdout);
    return sw_supervisor_start(&daemon->supervisor, &daemon->health, daemon->agones_port, error);
}

static sw_server_time server_time(uint64_t now_ns)
{
    return (sw_server_time){.ns = now_ns, .unix_seconds = (uint64_t)time(NULL)};
}

void sw_daemon_service(sw_daemon *daemon)
{
    sw_server_service(daemon->server, server_time(sw_now_ns()));
}

static void log_slip(sw_daemon *daemon, uint64_t now_ns)
{
    const uint64_t unlogged = daemon->metrics.pace.slipped_ns - daemon->slip_logged_ns;
    if (unlogged > 0 && now_ns - daemon->slip_logged_at_ns >= SLIP_LOG_PERIOD_NS) {
        sw_log_line(SW_LOG_WARNING, "clock_slipped",
                    "the tick fell too far behind to catch up, and gave up %.3f s of wall time",
                    (double)unlogged / 1e9);
        daemon->slip_logged_ns += unlogged;
        daemon->slip_logged_at_ns = now_ns;
    }
}

static void report_tick(sw_daemon *daemon, uint64_t began_ns, bool late)
{
    sw_metrics *metrics = &daemon->metrics;
    const uint64_t ended_ns = sw_now_ns(), busy_ns = ended_ns - began_ns;
    measure(daemon);
    sw_metrics_add_tick(metrics, busy_ns);
    sw_health_publish(&daemon->health, metrics, ended_ns);
    sw_server_report_tick(daemon->server, busy_ns, late);
    if (daemon->inspector) {
        const sw_inspector_load load = {.tick_ns = busy_ns,
                                        .bytes_sent = metrics->server.traffic.bytes_sent,
                                        .bytes_received = metrics->server.traffic.bytes_received,
                                        .clients = metrics->server.clients};
        sw_inspector_after_tick(daemon->inspector, &load);
    }
    sw_log_set_tick(metrics->tick);
    sw_log_events(daemon->sim);
    log_slip(daemon, ended_ns);
}

sw_status sw_daemon_tick(sw_daemon *daemon, sw_error *error)
{
    const uint64_t began_ns = sw_now_ns();
    const bool late = sw_pace_begin(&daemon->metrics.pace, began_ns);
    watch_recorder(daemon);
    const sw_status status = sw_server_tick(daemon->server, server_time(began_ns), error);
    if (status == SW_OK) {
        report_tick(daemon, began_ns, late);
    }
    return sw_memory_guard_check(&daemon->memory, status, daemon->sim, daemon->recorder, error);
}

/* Replies that wait for durability can then be sent before the clients are told to go. */
static void stop_recorder(sw_daemon *daemon)
{
    sw_error error;
    const uint64_t last_tick = sw_recorder_last_tick(daemon->recorder);
    const bool finished = sw_recorder_finish(daemon->recorder, &error) == SW_OK;
    sw_recorder_health health;
    bool replacing;
    sw_error latest;
    sw_recorder_inspect(daemon->recorder, &health, &replacing, &latest);
    sw_recorder_stop(daemon->recorder, NULL);
    daemon->recorder = NULL;
    if (!finished) {
        sw_log_line(SW_LOG_ERROR, "recorder_failed", "%s; the recording is unfinished",
                    error.message);
    } else if (health.failures > daemon->metrics.recorder.failures) {
        sw_log_line(SW_LOG_ERROR, "recorder_failed", "%s; the last state is saved", latest.message);
    }
    if (daemon->server) {
        sw_server_set_durable(daemon->server, finished,
                              finished ? last_tick : daemon->metrics.recorder.durable_tick);
    }
}

void sw_daemon_close(sw_daemon *daemon)
{
    const bool was_serving = atomic_exchange(&daemon->health.serving, false);
    sw_memory_guard_close(&daemon->memory);
    sw_supervisor_announce_stop(&daemon->supervisor);
    if (daemon->recorder) {
        stop_recorder(daemon);
    }
    sw_server_destroy(daemon->server);
    if (was_serving && sw_sim_is_whole(daemon->sim)) {
        sw_log_line(
            SW_LOG_INFO, "stopped",
            "stopped with hash %016" PRIx64 " after %" PRIu64 " ticks, %" PRIu64 " of them late",
            sw_sim_hash(daemon->sim), daemon->metrics.ticks_timed, daemon->metrics.pace.late_ticks);
    }
    sw_http_destroy(daemon->http);
    sw_inspector_destroy(daemon->inspector);
    sw_supervisor_stop(&daemon->supervisor);
    sw_sim_destroy(daemon->sim);
    sodium_memzero(daemon->key, sizeof daemon->key);
}

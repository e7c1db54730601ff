/* Creating and destroying a server, in the order that keeps its recording whole. */
#include "server/host/host.h"

#include <inttypes.h>
#include <sodium.h>
#include <unistd.h>

#include "kernel/sized.h"
#include "replay/file/retention.h"
#include "replay/resume.h"
#include "server/cluster/members.h"
#include "server/core/state.h"
#include "server/host/cluster_view.h"
#include "server/host/edits.h"
#include "server/host/static_files.h"

void sw_server_def_init(sw_server_def *def, uint32_t size)
{
    const sw_server_def full = {
        .size = size, .max_clients = SW_MAX_CLIENTS, .from_tick = SW_LAST_TICK};
    sw_sized_give(def, size, &full, sizeof full);
}

static sw_status check_def(const sw_server_def *def, sw_error *error)
{
    if (!!def->world + !!def->loaded_world + !!def->resume != 1) {
        return sw_fail(error, SW_INVALID, "give one of `world`, `loaded_world` and `resume`");
    }
    if (def->continue_recording && (def->resume || !def->record)) {
        return sw_fail(error, SW_INVALID, "continue_recording: it needs a world, and `record`");
    }
    if (def->from_tick != SW_LAST_TICK && !(def->resume && def->record)) {
        return sw_fail(error, SW_INVALID,
                       "from_tick: it needs `resume`, and `record` for the branch");
    }
    if (def->recording && !def->record && !def->resume) {
        return sw_fail(error, SW_INVALID, "recording: it needs `record` to name a file");
    }
    if (def->match && def->match[0] && !def->key) {
        return sw_fail(error, SW_INVALID, "match: it needs a `key` to check tokens with");
    }
    if (def->origin_count > 0 && (!def->origins || !def->http || def->no_websocket)) {
        return sw_fail(error, SW_INVALID,
                       "origin_count: it needs `origins`, and WebSockets on `http`");
    }
    if (def->static_folder && !def->http) {
        return sw_fail(error, SW_INVALID, "static_folder: it needs `http`");
    }
    return SW_OK;
}

static void log_for_resume(void *user, const char *message)
{
    sw_log_to(user, SW_LOG_WARNING, "recording_warning", "%s", message);
}

static void flush_recorder(void *user)
{
    const sw_host *host = user;
    if (host->recorder) {
        sw_recorder_flush(host->recorder);
    }
}

static sw_status resume(sw_host *host, const sw_server_def *def, const sw_host_hooks *hooks,
                        sw_error *error)
{
    const char *path = def->resume ? def->resume : def->record;
    sw_resume_def how = sw_resume_def_default();
    how.sim = def->sim;
    how.record = def->recording;
    how.record_path = def->record;
    how.from_tick = def->from_tick;
    how.warn = log_for_resume;
    how.user = &host->log;
    if (hooks->before_recording) {
        hooks->before_recording();
    }
    SW_TRY(sw_sim_resume_parts(path, def->parts, def->part_count, &how, &host->sim, &host->recorder,
                               error));
    sw_log_to(&host->log, SW_LOG_INFO, "resumed", "resumed %s%s at tick %" PRIu64, path,
              def->part_count > 0 ? " and its other parts" : "", sw_sim_tick(host->sim));
    if (def->world) {
        sw_log_world_edits(&host->log, host->sim, def->world, !def->rules);
    }
    return SW_OK;
}

/* Clears `loaded_world` if it takes it. */
static sw_status open_simulation(sw_host *host, sw_server_def *def, const sw_host_hooks *hooks,
                                 sw_error *error)
{
    if (host->node) {
        return sw_node_take_sim(host->node, &host->sim, error);
    }
    if (def->resume || (def->continue_recording && access(def->record, F_OK) == 0)) {
        return resume(host, def, hooks, error);
    }
    sw_file_name part;
    if (def->continue_recording && sw_find_numbered_part(def->record, &part)) {
        sw_log_to(&host->log, SW_LOG_WARNING, "recording_warning",
                  "%s: is not there, so a new session starts, without the bodies and rights of "
                  "the one in %s; --resume with that part, and --record, would go on from it",
                  def->record, part.text);
    }
    sw_world *world = def->loaded_world;
    def->loaded_world = NULL;
    if (!world) {
        SW_TRY(sw_world_load(def->world, &world, error));
    }
    const char *warning;
    for (size_t i = 0; (warning = sw_world_warning(world, i)); i++) {
        sw_log_to(&host->log, SW_LOG_WARNING, "world_warning", "%s", warning);
    }
    return sw_sim_create(world, def->sim, &host->sim, error);
}

static sw_status check_token(void *user, const char *token, sw_error *error)
{
    if (((sw_server *)user)->host->idle) {
        return sw_fail(error, SW_NOT_READY, "the server is waiting for a match");
    }
    return sw_server_check_token(user, token, error);
}

static const sw_sight *sight_of(void *user, const char *token)
{
    return sw_server_sight_of(user, token);
}

static sw_audience audience_of(void *user, const char *token, sw_role role, sw_body_id body)
{
    return sw_server_audience_of(user, token, role, body);
}

static json_t *describe_cluster(void *user)
{
    return sw_describe_cluster(((const sw_server *)user)->node);
}

static const char *holder_of(void *user, sw_body_id body)
{
    const sw_server *server = user;
    return sw_holder_name(server->node, server->sim, body);
}

static sw_status add_routes(sw_host *host, const sw_server_def *def, sw_error *error)
{
    host->title = strdup(def->resume ? def->resume : def->world ? def->world : "world");
    if (!host->title) {
        return sw_fail_memory(error);
    }
    const sw_inspector_def inspector = {.path = host->title,
                                        .key = def->key ? memcpy(host->key, def->key, SW_KEY_SIZE)
                                                        : NULL,
                                        .check_token = check_token,
                                        .sight_of = sight_of,
                                        .audience_of = audience_of,
                                        .describe_cluster = host->node ? describe_cluster : NULL,
                                        .holder_of = host->node ? holder_of : NULL,
                                        .user = host->server,
                                        .sim = host->sim};
    SW_TRY(sw_health_add_routes(&host->health, host->http, error));
    if (!def->no_websocket) {
        host->connect.server = host->server;
        SW_TRY(sw_connect_route_add(&host->connect, host->http, error));
    }
    return sw_inspector_create(host->http, &inspector, &host->inspector, error);
}

static sw_status open_core(sw_host *host, const sw_server_def *def, sw_error *error)
{
    const sw_core_def core = {.transport = def->transport,
                              .listen =
                                  def->listen || def->transport ? def->listen : SW_DEFAULT_ADDRESS,
                              .key = def->key,
                              .match = def->match,
                              .insecure = def->insecure,
                              .websocket = def->http && !def->no_websocket,
                              .stopwatch = sw_now_ns,
                              .max_clients = def->max_clients,
                              .node = host->node,
                              .log = host->log,
                              .user = host,
                              .flush_recorder = flush_recorder};
    SW_TRY(sw_core_create(host->sim, &core, &host->server, error));
    host->server->host = host;
    host->server->resumed |= host->recorder != NULL;
    return SW_OK;
}

static sw_status open_http(sw_host *host, const sw_server_def *def, sw_error *error)
{
    SW_TRY(sw_locate(sw_http_create(def->http, &host->http, error), error, "--http"));
    SW_TRY(sw_http_check_exposure(host->http, def->key || def->insecure, error));
    if (def->static_folder) {
        SW_TRY(sw_locate(
            sw_static_files_add(host->http, def->static_folder, &host->static_folder, error), error,
            "--static"));
    }
    return sw_connect_route_init(&host->connect, def, error);
}

static sw_status advertise(sw_host *host, const sw_server_def *def, sw_advertised given,
                           sw_error *error)
{
    const char *http = host->http && !def->no_websocket ? sw_http_address(host->http) : NULL;
    sw_node_card card;
    SW_TRY(sw_locate(sw_card_make(given, sw_server_address(host->server), http, &card, error),
                     error, "--advertise"));
    sw_node_set_card(host->node, &card);
    if (!card.address[0] || (http && !card.websocket[0])) {
        sw_log_to(&host->log, SW_LOG_WARNING, "not_advertised",
                  "%s is on every interface, so no client is moved there; give --advertise with "
                  "an address at which clients reach this node",
                  card.address[0] ? "--http" : "--listen");
    }
    return SW_OK;
}

static void warn_of_unbounded_file(const sw_host *host, const sw_record_def *def)
{
    if (def && (def->keep_bytes || def->keep_seconds) && !def->rotate_bytes &&
        !def->rotate_seconds) {
        sw_log_to(&host->log, SW_LOG_WARNING, "recording_warning",
                  "--keep-%s deletes only numbered files, so without --rotate-seconds or "
                  "--rotate-mb the recording grows without bound",
                  def->keep_bytes ? "mb" : "seconds");
    }
}

static void share_recorder(sw_host *host, const sw_record_def *def)
{
    sw_server_record_rights(host->server, host->recorder);
    warn_of_unbounded_file(host, def);
}

sw_status sw_host_record(sw_server *server, const char *path, const sw_record_def *def,
                         sw_error *error)
{
    sw_host *host = server->host;
    SW_TRY((host->node ? sw_recorder_start_next : sw_recorder_start)(host->sim, path, def,
                                                                     &host->recorder, error));
    share_recorder(host, def);
    return SW_OK;
}

/* A new recording comes last, so that a start which fails leaves no file in the next one's way. */
static sw_status open_parts(sw_host *host, sw_server_def *def, const sw_host_hooks *hooks,
                            sw_error *error)
{
    pthread_mutex_init(&host->health.lock, NULL);
    host->health.log_lines_dropped = hooks->log_lines_dropped;
    host->log = (sw_log_sink){def->user, def->log};
    host->on_tick = def->on_tick;
    host->node = hooks->node;
    SW_TRY(check_def(def, error));
    if (def->http) {
        SW_TRY(open_http(host, def, error));
    }
    SW_TRY(sw_memory_guard_open(&host->memory, error));
    SW_TRY(open_simulation(host, def, hooks, error));
    host->metrics.pace.rate = sw_world_tick_rate(sw_sim_world(host->sim));
    SW_TRY(open_core(host, def, error));
    SW_TRY(host->node ? advertise(host, def, hooks->advertised, error) : SW_OK);
    SW_TRY(sw_server_load_rules(host->server, def->rules, error));
    if (host->http) {
        SW_TRY(add_routes(host, def, error));
    }
    if (host->recorder) {
        share_recorder(host, def->recording);
    } else if (def->record) {
        if (hooks->before_recording) {
            hooks->before_recording();
        }
        SW_TRY(sw_host_record(host->server, def->record, def->recording, error));
    }
    return SW_OK;
}

static sw_status close_host(sw_host *host, sw_error *error)
{
    const bool was_serving = atomic_exchange(&host->health.serving, false);
    if (was_serving) {
        sw_host_close_books(host->server);
    }
    sw_memory_guard_close(&host->memory);
    const sw_status status = host->recorder ? sw_host_stop_recorder(host, error) : SW_OK;
    sw_http_destroy(host->http); /* whose thread hands sockets to the core */
    sw_core_destroy(host->server);
    if (was_serving && !host->idle && sw_sim_is_whole(host->sim)) {
        sw_log_to(&host->log, SW_LOG_INFO, "stopped",
                  "stopped with hash %016" PRIx64 " after %" PRIu64 " ticks, %" PRIu64
                  " of them late",
                  sw_sim_hash(host->sim), host->metrics.ticks_timed, host->metrics.pace.late_ticks);
    }
    sw_connect_route_free(&host->connect);
    free(host->static_folder);
    sw_inspector_destroy(host->inspector);
    if (host->node) {
        sw_node_forget_sim(host->node, host->sim);
    }
    sw_sim_destroy(host->sim);
    pthread_mutex_destroy(&host->health.lock);
    sodium_memzero(host->key, sizeof host->key);
    free(host->title);
    free(host);
    return status;
}

sw_status sw_host_open(const sw_server_def *def, const sw_host_hooks *hooks, sw_server **server,
                       sw_error *error)
{
    sw_server_def full = sw_server_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    sw_host *host = calloc(1, sizeof *host);
    const sw_status status = host ? open_parts(host, &full, hooks, error) : sw_fail_memory(error);
    if (full.loaded_world) {
        sw_world_destroy(full.loaded_world);
    }
    if (host && status == SW_OK) {
        *server = host->server;
    } else if (host) {
        close_host(host, NULL);
    }
    return status;
}

sw_status sw_host_start(sw_server *server, sw_error *error)
{
    sw_host *host = server->host;
    sw_host_watch_recorder(host);
    sw_host_measure(host);
    sw_health_publish(&host->health, &host->metrics, sw_now_ns());
    host->health.serving = true;
    return host->http ? sw_http_start(host->http, error) : SW_OK;
}

sw_status sw_server_create(const sw_server_def *def, sw_server **server, sw_error *error)
{
    sw_server *made = NULL;
    SW_TRY(sw_host_open(def, &(sw_host_hooks){0}, &made, error));
    const sw_status status = sw_host_start(made, error);
    if (status != SW_OK) {
        sw_server_destroy(made, NULL);
        return status;
    }
    *server = made;
    return SW_OK;
}

sw_status sw_server_destroy(sw_server *server, sw_error *error)
{
    if (server && server->host->running) {
        return sw_fail(error, SW_INVALID, "a server cannot be destroyed from within its own hook");
    }
    return server ? close_host(server->host, error) : SW_OK;
}

const char *sw_server_http_address(const sw_server *server)
{
    return server->host->http ? sw_http_address(server->host->http) : NULL;
}

const sw_metrics *sw_host_metrics(const sw_server *server)
{
    return &server->host->metrics;
}

int sw_host_http_fd(const sw_server *server)
{
    return server->host->http ? sw_http_waiting_fd(server->host->http) : -1;
}

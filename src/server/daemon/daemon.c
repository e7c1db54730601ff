#include "server/daemon/daemon.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <sodium.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/daemon/membership.h"
#include "server/daemon/record_path.h"
#include "server/daemon/stop_signals.h"
#include "server/host/edits.h"
#include "server/host/host.h"
#include "server/host/static_files.h"

/* How long a recording may take to resume or to finish, before the supervisors hear no more. */
#define RECORDING_TAKES_NS (60 * SW_SECOND_NS)

static void on_tick(void *user, sw_server *server)
{
    sw_daemon *daemon = user;
    daemon->ticks_run++;
    daemon->supervisor.tick_end_ns = sw_now_ns();
    sw_log_set_tick(sw_sim_tick(sw_server_sim(server)));
    sw_match_after_tick(daemon);
}

/* The rules write after a step and before on_tick, so the log's tick may be one behind. */
static void write_log(void *user, sw_log_level level, const char *event, const char *text)
{
    const sw_daemon *daemon = user;
    if (daemon->sim) {
        sw_log_set_tick(sw_sim_tick(daemon->sim));
    }
    sw_program_log.write(sw_program_log.user, level, event, text);
}

/* Each WebSocket is a file, and the usual soft limit of 1,024 is there only for select(). */
static void raise_file_limit(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

/* A resume takes time and writes to the recording, which a start that is tried again and again
 * for want of its address should not. */
static sw_status check_address(const char *text, sw_error *error)
{
    sw_address address;
    SW_TRY(sw_address_resolve(text ? text : SW_DEFAULT_ADDRESS, &address, error));
    const struct sockaddr_in at = {
        .sin_family = AF_INET, .sin_port = htons(address.port), .sin_addr = {htonl(address.ip)}};
    const int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const bool usable = probe >= 0 && bind(probe, (const struct sockaddr *)&at, sizeof at) == 0;
    const sw_status status = usable ? SW_OK : sw_fail_to_listen(&address, error);
    if (probe >= 0) {
        close(probe);
    }
    return status;
}

static bool resumes(const sw_server_def *def)
{
    return def->resume ||
           (def->continue_recording && def->record && access(def->record, F_OK) == 0);
}

/* Only once, so that a takeover does not find another key, or none. */
static sw_status load_key(sw_daemon *daemon, sw_error *error)
{
    if (daemon->options.key_file && !daemon->has_key) {
        const char *served = daemon->options.server.static_folder;
        if (served && sw_static_files_expose(served, daemon->options.key_file)) {
            return sw_fail(
                error, SW_INVALID,
                "--static %s would give the key %s to anyone; move it out of that folder", served,
                daemon->options.key_file);
        }
        SW_TRY(sw_key_load(daemon->options.key_file, daemon->key, error));
        daemon->has_key = true;
    }
    return SW_OK;
}

static sw_status open_server(sw_daemon *daemon, sw_server_def def, sw_error *error)
{
    const sw_daemon_options *options = &daemon->options;
    if (resumes(&def)) {
        SW_TRY(check_address(def.listen, error));
    }
    SW_TRY(load_key(daemon, error));
    def.key = daemon->has_key ? daemon->key : NULL;
    def.match = def.key ? options->match : NULL;
    def.origins = options->origins;
    def.sim = &options->sim;
    def.recording = def.record || def.resume ? &options->recorder : NULL;
    def.user = daemon;
    def.on_tick = on_tick;
    def.log = write_log;
    const sw_host_hooks hooks = {sw_stop_signals_defer, sw_log_dropped, daemon->node,
                                 options->cluster.advertised};
    SW_TRY(sw_host_open(&def, &hooks, &daemon->server, error));
    if (daemon->node && def.record) {
        daemon->options.recorder.overwrite = false; /* its next territory's file keeps this one */
    }
    return SW_OK;
}

/* A standby has nothing to record. */
static sw_status choose_recording(const sw_daemon *daemon, sw_server_def *def, char path[PATH_MAX],
                                  sw_error *error)
{
    if (!def->record || (daemon->node && sw_node_self(daemon->node)->territory == 0)) {
        def->record = NULL;
        return SW_OK;
    }
    SW_TRY(sw_record_path_make(def->record, daemon->options.match, "", path, error));
    def->record = path;
    return SW_OK;
}

/* What would fail a takeover is found out now. */
static sw_status join_cluster(sw_daemon *daemon, sw_error *error)
{
    const sw_server_def *def = &daemon->options.server;
    SW_TRY(load_key(daemon, error));
    if (daemon->options.cluster.removes) {
        return sw_membership_remove_territory(daemon, error);
    }
    SW_TRY(check_address(def->listen, error));
    sw_node_card card; /* with a stand-in for ports that are yet to be picked */
    SW_TRY(sw_locate(sw_card_make(daemon->options.cluster.advertised, SW_DEFAULT_ADDRESS,
                                  def->http && !def->no_websocket ? SW_DEFAULT_ADDRESS : NULL,
                                  &card, error),
                     error, "--advertise"));
    SW_TRY(def->record ? sw_record_path_check(def->record, error) : SW_OK);
    return sw_membership_join(daemon, error);
}

sw_status sw_daemon_open(sw_daemon *daemon, sw_error *error)
{
    const sw_daemon_options *options = &daemon->options;
    if (!options->no_agones) {
        SW_TRY(sw_agones_create(&daemon->supervisor.tick_end_ns, &daemon->agones, error));
    }
    if (options->await_allocation && !daemon->agones) {
        return sw_fail(
            error, SW_INVALID,
            "--await-allocation needs an Agones sidecar, but AGONES_SDK_HTTP_PORT is not set");
    }
    raise_file_limit();
    if (options->cluster.nats.urls) {
        SW_TRY(join_cluster(daemon, error));
        if (!sw_node_has_next_sim(daemon->node)) {
            return SW_OK;
        }
    }
    sw_server_def def = options->server;
    char path[PATH_MAX];
    if (def.record && options->await_allocation) {
        SW_TRY(sw_record_path_check(def.record, error));
        def.record = NULL;
        def.continue_recording = false;
    } else {
        SW_TRY(choose_recording(daemon, &def, path, error));
    }
    SW_TRY(open_server(daemon, def, error));
    if (daemon->node && sw_node_world_was_edited(daemon->node)) {
        sw_log_world_edits(&sw_program_log, sw_server_sim(daemon->server), def.world, false);
    }
    return SW_OK;
}

/* Replaces the server with another, on the same addresses. */
static sw_status reopen_server(sw_daemon *daemon, sw_server_def def, sw_error *error)
{
    sw_address_text listen, http;
    snprintf(listen.text, sizeof listen.text, "%s", sw_server_address(daemon->server));
    def.listen = listen.text;
    if (def.http) {
        snprintf(http.text, sizeof http.text, "%s", sw_server_http_address(daemon->server));
        def.http = http.text;
    }
    sw_host_idle(daemon->server);
    sw_server_destroy(daemon->server, NULL);
    daemon->server = NULL;
    daemon->sim = NULL;
    SW_TRY(open_server(daemon, def, error));
    daemon->sim = sw_server_sim(daemon->server);
    return sw_host_start(daemon->server, error);
}

bool sw_daemon_must_reopen(const sw_daemon *daemon)
{
    return daemon->node && sw_node_has_next_sim(daemon->node);
}

sw_status sw_daemon_reopen(sw_daemon *daemon, sw_error *error)
{
    sw_server_def def = daemon->options.server;
    char path[PATH_MAX];
    SW_TRY(choose_recording(daemon, &def, path, error));
    return reopen_server(daemon, def, error);
}

sw_status sw_daemon_begin_match(sw_daemon *daemon, const char *server_name, sw_error *error)
{
    const sw_daemon_options *options = &daemon->options;
    sw_server_def def = options->server;
    char path[PATH_MAX];
    daemon->supervisor.tick_end_ns = sw_now_ns() + RECORDING_TAKES_NS;
    if (def.record) {
        SW_TRY(sw_record_path_make(def.record, options->match, server_name, path, error));
        def.record = path;
        SW_TRY(resumes(&def) ? reopen_server(daemon, def, error)
                             : sw_host_record(daemon->server, path, &options->recorder, error));
    }
    sw_server_name_match(daemon->server, options->match);
    return SW_OK;
}

sw_status sw_daemon_announce(sw_daemon *daemon, sw_error *error)
{
    sw_server *server = daemon->server;
    const sw_sim *sim = daemon->sim = sw_server_sim(server);
    daemon->announced = true;
    SW_TRY(sw_host_start(server, error));
    sw_log_set_tick(sw_sim_tick(sim));
    sw_log_line(SW_LOG_INFO, "started",
                "seawayd %s serves %" PRIu32 " bodies at %" PRIu32 " Hz on %s", sw_version(),
                sw_sim_share_counts(sim).bodies, sw_world_tick_rate(sw_sim_world(sim)),
                sw_server_address(server));
    printf("listening on %s\n", sw_server_address(server));
    if (sw_server_http_address(server)) {
        printf("http on %s\n", sw_server_http_address(server));
    }
    fflush(stdout);
    SW_TRY(sw_supervisor_start(&daemon->supervisor, error));
    return daemon->agones ? sw_agones_start(daemon->agones, error) : SW_OK;
}

sw_status sw_daemon_start(sw_daemon *daemon, sw_error *error)
{
    if (!daemon->announced) {
        SW_TRY(sw_daemon_announce(daemon, error));
    }
    return sw_server_service(daemon->server, sw_now_ns(), error);
}

bool sw_daemon_close(sw_daemon *daemon)
{
    sw_supervisor_announce_stop(&daemon->supervisor);
    daemon->supervisor.tick_end_ns = sw_now_ns() + RECORDING_TAKES_NS;
    if (daemon->node) {
        sw_membership_leave(daemon);
    }
    const bool finished = sw_server_destroy(daemon->server, NULL) == SW_OK;
    sw_node_destroy(daemon->node);
    sodium_memzero(daemon->key, sizeof daemon->key);
    sw_supervisor_stop(&daemon->supervisor);
    sw_agones_destroy(daemon->agones, sw_stop_signal_count);
    return finished;
}

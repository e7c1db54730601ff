#include "server/daemon/daemon.h"

#include <inttypes.h>
#include <sodium.h>
#include <sys/resource.h>

#include "server/daemon/agones.h"
#include "server/daemon/stop_signals.h"
#include "server/host/host.h"

static void on_tick(void *user, sw_server *server)
{
    sw_daemon *daemon = user;
    daemon->ticks_run++;
    daemon->supervisor.tick_end_ns = sw_now_ns();
    sw_log_set_tick(sw_sim_tick(sw_server_sim(server)));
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

sw_status sw_daemon_open(sw_daemon *daemon, sw_error *error)
{
    const sw_daemon_options *options = &daemon->options;
    if (!options->no_agones) {
        SW_TRY(sw_agones_port(&daemon->agones_port, error));
    }
    raise_file_limit();
    sw_server_def def = options->server;
    uint8_t key[SW_KEY_SIZE];
    if (options->key_file) {
        SW_TRY(sw_key_load(options->key_file, key, error));
        def.key = key;
    }
    def.match = options->match;
    def.origins = options->origins;
    def.sim = &options->sim;
    def.recording = def.record || def.resume ? &options->recorder : NULL;
    def.user = daemon;
    def.on_tick = on_tick;
    def.log = write_log;
    const sw_host_hooks hooks = {sw_stop_signals_defer, sw_log_dropped};
    const sw_status status = sw_host_open(&def, &hooks, &daemon->server, error);
    sodium_memzero(key, sizeof key);
    return status;
}

sw_status sw_daemon_start(sw_daemon *daemon, sw_error *error)
{
    sw_server *server = daemon->server;
    const sw_sim *sim = daemon->sim = sw_server_sim(server);
    SW_TRY(sw_host_start(server, error));
    sw_log_set_tick(sw_sim_tick(sim));
    sw_log_line(SW_LOG_INFO, "started",
                "seawayd %s serves %" PRIu32 " bodies at %" PRIu32 " Hz on %s", sw_version(),
                sw_sim_statistics(sim).bodies, sw_world_tick_rate(sw_sim_world(sim)),
                sw_server_address(server));
    SW_TRY(sw_server_service(server, sw_now_ns(), error));
    printf("listening on %s\n", sw_server_address(server));
    if (sw_server_http_address(server)) {
        printf("http on %s\n", sw_server_http_address(server));
    }
    fflush(stdout);
    return sw_supervisor_start(&daemon->supervisor, daemon->agones_port, error);
}

void sw_daemon_close(sw_daemon *daemon)
{
    sw_supervisor_announce_stop(&daemon->supervisor);
    sw_server_destroy(daemon->server, NULL); /* which logs a failure */
    sw_supervisor_stop(&daemon->supervisor);
}

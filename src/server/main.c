#include <signal.h>

#include "program/options.h"
#include "program/streams.h"
#include "server/daemon/loop.h"
#include "server/daemon/stop_signals.h"

/* As text it stands alone, so that an editor can follow a "file:line:column". */
static void report_failed_start(const sw_daemon_options *options, const sw_error *error)
{
    if (options->log_json) {
        sw_log_line(SW_LOG_ERROR, "start_failed", "%s", error->message);
    } else {
        fprintf(stderr, "%s\n", error->message);
    }
}

int main(int argc, char **argv)
{
    sw_stop_signals_catch();
    sw_reserve_standard_streams();
    sw_daemon daemon = {.options = sw_daemon_options_parse(argc, argv)};
    sw_log_configure(daemon.options.log_level, daemon.options.log_json);
    /* A reader that has gone, or a limit on file size, fails one write and not the game. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    sw_error error;
    int exit_status = SW_EXIT_DONE;
    if (sw_daemon_open(&daemon, &error) != SW_OK ||
        (daemon.options.await_allocation && sw_match_await(&daemon, &error) != SW_OK)) {
        report_failed_start(&daemon.options, &error);
        exit_status =
            error.status == SW_UNREACHABLE ? SW_EXIT_TRY_AGAIN : sw_exit_status(error.status);
    } else if (sw_loop_run(&daemon, &error) != SW_OK) {
        sw_log_line(SW_LOG_ERROR, "failed", "%s", error.message);
        exit_status = SW_EXIT_CHECK_FAILED;
    } else if (daemon.match.failure.status != SW_OK) {
        sw_log_line(SW_LOG_ERROR, "failed", "%s", daemon.match.failure.message);
        exit_status = SW_EXIT_BAD_INPUT;
    }
    if (!sw_daemon_close(&daemon) && exit_status == SW_EXIT_DONE) {
        exit_status = SW_EXIT_CHECK_FAILED;
    }
    return exit_status;
}

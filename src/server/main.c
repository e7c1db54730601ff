#include <signal.h>

#include "server/daemon/loop.h"
#include "server/flags.h"

int main(int argc, char **argv)
{
    sw_daemon daemon = {.options = sw_daemon_options_parse(argc, argv)};
    sw_log_configure(daemon.options.log_level, daemon.options.log_json);
    /* A reader that has gone, or a limit on file size, fails one write and not the game. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    sw_error error;
    int exit_status = SW_EXIT_DONE;
    if (sw_daemon_open(&daemon, &error) != SW_OK) {
        sw_log(SW_LOG_ERROR, "start_failed", "%s", error.message);
        exit_status = sw_exit_status(error.status);
    } else if (sw_loop_run(&daemon, &error) != SW_OK) {
        sw_log(SW_LOG_ERROR, "failed", "%s", error.message);
        exit_status = SW_EXIT_CHECK_FAILED;
    }
    sw_daemon_close(&daemon);
    return exit_status;
}

/* seaway view: serves the inspector's page for a recording. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <seaway/token.h>

#include "cli/cli.h"
#include "inspector/inspector.h"
#include "kernel/error.h"

#define DEFAULT_HTTP "127.0.0.1:7449"

typedef struct options {
    char **paths; /* ends with NULL */
    const char *http;
    const char *key_file;
    bool insecure;
} options;

typedef struct viewing {
    uint8_t key[SW_KEY_SIZE];
    sw_recording *recording;
    sw_motion_reader *reader;
    sw_http *http;
    sw_inspector *inspector;
} viewing;

static sw_status open_recording(viewing *view, char **paths, sw_error *error)
{
    SW_TRY(cli_open_recording(paths[0], paths + 1, &view->recording, error));
    SW_TRY(sw_motion_reader_create(view->recording, NULL, &view->reader, error));
    return sw_motion_reader_seek(view->reader, sw_recording_describe(view->recording)->first_tick,
                                 0, error);
}

static sw_status start_serving(viewing *view, const options *chosen, sw_error *error)
{
    if (chosen->key_file) {
        SW_TRY(sw_key_load(chosen->key_file, view->key, error));
    }
    SW_TRY(sw_http_create(chosen->http, &view->http, error));
    SW_TRY(sw_http_check_exposure(view->http, chosen->key_file || chosen->insecure, error));
    const sw_recording_info *info = sw_recording_describe(view->recording);
    const sw_inspector_def def = {.path = info->path,
                                  .key = chosen->key_file ? view->key : NULL,
                                  .reader = view->reader,
                                  .first_tick = info->first_tick,
                                  .last_tick = info->last_tick};
    SW_TRY(sw_inspector_create(view->http, &def, &view->inspector, error));
    SW_TRY(sw_http_start(view->http, error));
    printf("http on %s\n", sw_http_address(view->http));
    fflush(stdout);
    fprintf(stderr, "Open http://%s/ in a browser. Ctrl-C stops.\n", sw_http_address(view->http));
    return SW_OK;
}

static sw_status serve_until_stopped(sw_http *http, int signals, sw_error *error)
{
    struct pollfd watched[] = {{.fd = signals, .events = POLLIN},
                               {.fd = sw_http_waiting_fd(http), .events = POLLIN}};
    while (!watched[0].revents) {
        sw_http_serve(http);
        if (poll(watched, SW_COUNT(watched), -1) < 0 && errno != EINTR) {
            return sw_fail(error, SW_IO, "cannot wait for requests: %s", strerror(errno));
        }
    }
    return SW_OK;
}

static sw_status run(viewing *view, const options *chosen, sw_error *error)
{
    SW_TRY(open_recording(view, chosen->paths, error));

    /* Blocked before the server's thread starts, so that it cannot take them. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    const int signals = signalfd(-1, &stops, SFD_CLOEXEC);
    if (signals < 0) {
        return sw_fail(error, SW_IO, "cannot wait for signals: %s", strerror(errno));
    }
    sw_status status = start_serving(view, chosen, error);
    if (status == SW_OK) {
        status = serve_until_stopped(view->http, signals, error);
    }
    close(signals);
    return status;
}

int cli_view(int argc, char **argv)
{
    static const sw_option table[] = {
        {.argument = "FILE", SW_OPTION_IN(options, paths), .missing = "give a recording"},
        {"http", "HOST:PORT", "Where to serve the page (" DEFAULT_HTTP "); port 0 picks a free one",
         SW_OPTION_IN(options, http)},
        {"key-file", "FILE", "Ask browsers for a token made with this key",
         SW_OPTION_IN(options, key_file)},
        {"insecure", NULL, "Serve beyond loopback without a key", SW_OPTION_IN(options, insecure)},
        {0},
    };
    static const sw_command_line line = {.options = table,
                                         .args_doc = "FILE...",
                                         .doc = "Serves the inspector for a recording or a "
                                                "session's parts, with play, pause and seek."};
    options chosen = {.http = DEFAULT_HTTP};
    sw_options_parse(&line, argc, argv, &chosen);

    viewing view = {0};
    sw_error error;
    const sw_status status = run(&view, &chosen, &error);
    sw_http_destroy(view.http);
    sw_inspector_destroy(view.inspector);
    sw_motion_reader_destroy(view.reader);
    sw_recording_close(view.recording);
    return status == SW_OK ? SW_EXIT_DONE : cli_fail(&error);
}

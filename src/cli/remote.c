#include "cli/remote.h"

#include <poll.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "kernel/error.h"
#include "net/address.h"
#include "net/ticket.h"

#define PUMP_MS 10

enum { OPTION_SERVER = 0x7E00, OPTION_TOKEN };

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    cli_remote *remote = state->input;
    sw_error error;
    char host[SW_HOST_SIZE];
    uint16_t port;
    sw_token_parts parts;
    switch (key) {
    case OPTION_SERVER:
        if (sw_address_split(text, host, &port, &error) != SW_OK) {
            argp_error(state, "--server: %s", error.message);
        } else if (port == 0) {
            argp_error(state, "--server: a server's port cannot be 0");
        }
        remote->server = text;
        return 0;
    case OPTION_TOKEN:
        if (sw_token_split(text, &parts, &error) != SW_OK) {
            argp_error(state, "--token: %s", error.message);
        }
        remote->token = text;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option options[] = {
    {"server", OPTION_SERVER, "HOST:PORT", 0, "The server (default " SW_DEFAULT_ADDRESS ")", 0},
    {"token", OPTION_TOKEN, "TOKEN", 0,
     "A join token, for a server with a key (default $SEAWAY_TOKEN)", 0},
    {0}};

const struct argp cli_remote_argp = {.options = options, .parser = parse_option};

/* It is checked only here, so that a bad one does not stop a command that needs no server. */
static const char *token_from_environment(void)
{
    const char *token = getenv("SEAWAY_TOKEN");
    sw_token_parts parts;
    sw_error error;
    if (token && token[0] && sw_token_split(token, &parts, &error) != SW_OK) {
        sw_error_locate(&error, "SEAWAY_TOKEN");
        exit(cli_fail(&error));
    }
    return token;
}

sw_client_def cli_remote_def(const cli_remote *remote, sw_follow follow)
{
    sw_client_def def = sw_client_def_default();
    def.server = remote->server ? remote->server : SW_DEFAULT_ADDRESS;
    def.token = remote->token ? remote->token : token_from_environment();
    def.follow = follow;
    def.reconnect = false;
    return def;
}

sw_status cli_remote_pump(sw_client *client, int most_ms, sw_error *error)
{
    struct pollfd socket = {.fd = sw_client_socket(client), .events = POLLIN};
    poll(&socket, 1, most_ms);
    return sw_client_update(client, sw_now_ns(), error);
}

sw_status cli_remote_join(sw_client *client, sw_error *error)
{
    cli_progress progress = {.what = "loading the world"};
    sw_connection connection;
    sw_status status = cli_remote_pump(client, 0, error);
    for (; status == SW_OK; status = cli_remote_pump(client, PUMP_MS, error)) {
        sw_client_connection(client, &connection);
        if (connection.state == SW_CLIENT_JOINED) {
            break;
        }
        if (connection.state == SW_CLIENT_LOADING) {
            cli_progress_show(&progress, (uint64_t)(connection.loaded * 100.0f), 100);
        }
    }
    cli_progress_clear(&progress);
    return status;
}

sw_status cli_remote_connect(const cli_remote *remote, sw_follow follow, sw_client **client,
                             sw_error *error)
{
    const sw_client_def def = cli_remote_def(remote, follow);
    *client = NULL;
    SW_TRY(sw_client_create(&def, client, error));
    return cli_remote_join(*client, error);
}

sw_status cli_remote_wait(sw_client *client, uint64_t ticket, sw_reply *reply, sw_error *error)
{
    for (int wait_ms = 0;; wait_ms = PUMP_MS) {
        const sw_status status = cli_remote_pump(client, wait_ms, error);
        while (sw_client_next_reply(client, reply)) {
            if (reply->ticket == ticket) {
                return reply->error.status == SW_OK
                           ? SW_OK
                           : sw_fail(error, reply->error.status, "%s", reply->error.message);
            }
        }
        SW_TRY(status);
    }
}

sw_status cli_remote_ask(sw_client *client, const sw_query *query, sw_reply *reply, sw_error *error)
{
    uint64_t ticket;
    SW_TRY(sw_client_query(client, query, &ticket, error));
    return cli_remote_wait(client, ticket, reply, error);
}

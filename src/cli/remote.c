#include "cli/remote.h"

#include <poll.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "kernel/error.h"
#include "net/address.h"
#include "net/ticket.h"

#define PUMP_MS 10

static void parse_server(struct argp_state *state, const char *flag, const char *text, void *server)
{
    sw_error error = {.message = "a server's port cannot be 0"};
    char host[SW_HOST_SIZE];
    uint16_t port;
    if (sw_address_split(text, host, &port, &error) != SW_OK || port == 0) {
        argp_error(state, "%s: %s", flag, error.message);
    }
    *(const char **)server = text;
}

static void parse_token(struct argp_state *state, const char *flag, const char *text, void *token)
{
    sw_error error;
    if (sw_token_split(text, &(sw_token_parts){0}, &error) != SW_OK) {
        argp_error(state, "%s: %s", flag, error.message);
    }
    *(const char **)token = text;
}

static const sw_option options[] = {
    {"server", "HOST:PORT", "The server (default " SW_DEFAULT_ADDRESS ")",
     SW_OPTION_IN(cli_remote, server), .parse = parse_server},
    {"token", "TOKEN", "A join token, for a server with a key (default $SEAWAY_TOKEN)",
     SW_OPTION_IN(cli_remote, token), .parse = parse_token},
    {0}};

const sw_command_line cli_remote_options = {.options = options};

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

/* A node that gains or loses a territory closes its server and opens another. */
sw_status cli_remote_open(const sw_client_def *def, sw_client **client, sw_error *error)
{
    *client = NULL;
    SW_TRY(sw_client_create(def, client, error));
    const sw_status status = cli_remote_join(*client, error);
    sw_client *again;
    if (status != SW_SHUTDOWN || sw_client_create(def, &again, NULL) != SW_OK) {
        return status;
    }
    sw_client_destroy(*client);
    *client = again;
    return cli_remote_join(again, NULL) == SW_OK ? SW_OK : status;
}

sw_status cli_remote_connect(const cli_remote *remote, sw_follow follow, sw_client **client,
                             sw_error *error)
{
    const sw_client_def def = cli_remote_def(remote, follow);
    return cli_remote_open(&def, client, error);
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

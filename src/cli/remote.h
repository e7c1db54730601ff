/* Reaching a server from the command line. These calls wait; report their failures with
 * cli_fail_remote. */
#ifndef SW_CLI_REMOTE_H
#define SW_CLI_REMOTE_H

#include <seaway/client.h>

#include "program/options.h"
#include "sim/support/clock.h"

/* Starts zeroed. */
typedef struct cli_remote {
    const char *server; /* NULL unless --server was given */
    const char *token;  /* NULL unless --token was given; SEAWAY_TOKEN is the default */
} cli_remote;

/* --server and --token, as a base whose input is a cli_remote. It ends the program on an
 * address or a token of the wrong form. */
extern const sw_command_line cli_remote_options;

/* A definition for those options that does not reconnect. */
sw_client_def cli_remote_def(const cli_remote *remote, sw_follow follow);

/* Waits until a client has joined, showing the progress of a long download. */
sw_status cli_remote_join(sw_client *client, sw_error *error);

/* Each creates a client and joins. Destroy *client even on failure. */
sw_status cli_remote_open(const sw_client_def *def, sw_client **client, sw_error *error);
sw_status cli_remote_connect(const cli_remote *remote, sw_follow follow, sw_client **client,
                             sw_error *error);

/* Sleeps until a datagram arrives or `most_ms` pass, then updates the client. */
sw_status cli_remote_pump(sw_client *client, int most_ms, sw_error *error);

/* Waits for the reply with that ticket, dropping others, and fails if it is a refusal. */
sw_status cli_remote_wait(sw_client *client, uint64_t ticket, sw_reply *reply, sw_error *error);

/* Gives a query and waits for its reply. */
sw_status cli_remote_ask(sw_client *client, const sw_query *query, sw_reply *reply,
                         sw_error *error);

#endif

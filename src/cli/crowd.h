/* Many real clients in one thread, for `seaway load`. Each looks from one of the server's bodies,
 * steers it if its role allows, and asks about the water there. */
#ifndef SW_CLI_CROWD_H
#define SW_CLI_CROWD_H

#include "cli/remote.h"

typedef struct cli_crowd_def {
    cli_remote remote;
    uint32_t clients;
    double radius;  /* 0 for the server's default */
    double queries; /* a second, from each client */
    double churn;   /* clients replaced each second */
    bool predict, idle;
} cli_crowd_def;

/* Sums over all clients, present and past. */
typedef struct cli_crowd_totals {
    uint64_t bytes_sent, bytes_received;
    uint64_t control_changes, mismatches;
    uint64_t queries, queries_refused;
    uint64_t replaced;
} cli_crowd_totals;

typedef struct cli_crowd cli_crowd;

/* Returns once every client has its bodies. On failure *crowd is NULL. */
sw_status cli_crowd_gather(const cli_crowd_def *def, cli_crowd **crowd, sw_error *error);
void cli_crowd_destroy(cli_crowd *crowd);

/* Fails if any client is refused or lost. */
sw_status cli_crowd_run(cli_crowd *crowd, double seconds, sw_error *error);

cli_crowd_totals cli_crowd_count(const cli_crowd *crowd);

/* The fewest bodies that a client has in view, of those that have finished joining. */
uint32_t cli_crowd_fewest_bodies(const cli_crowd *crowd);

sw_status cli_crowd_status(cli_crowd *crowd, sw_server_status *status, sw_error *error);

#endif

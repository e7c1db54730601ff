/* Many real clients in one thread, for `seaway load`. Each looks from one of the server's bodies,
 * steers it if its role allows, and asks about the water there. */
#ifndef SW_CLI_BOTS_H
#define SW_CLI_BOTS_H

#include "cli/remote.h"

typedef struct cli_bots_def {
    cli_remote remote;
    uint32_t clients;
    uint32_t decoders; /* of those: they keep their bodies, and the rest only acknowledge them */
    double radius;     /* 0 for the server's default */
    double queries;    /* a second, from each client */
    double churn;      /* clients replaced each second */
    bool predict, idle;
} cli_bots_def;

typedef struct cli_bots_totals {
    uint64_t ns, cpu_ns; /* when they were read, by the clock and by this program's own time */
    sw_server_status server;
    uint32_t fewest_bodies; /* in the view of a decoder that has finished joining */
    /* Sums over all clients, present and past. */
    uint64_t bytes_sent, bytes_received;
    uint64_t control_changes, mismatches, snapshots_lost, snapshots_malformed;
    uint64_t queries, queries_refused;
    uint64_t replaced;
} cli_bots_totals;

typedef struct cli_bots cli_bots;

/* Returns once every client has its bodies. Destroy *bots even on failure. */
sw_status cli_bots_start(const cli_bots_def *def, cli_bots **bots, sw_error *error);
void cli_bots_destroy(cli_bots *bots);

/* Fails if any client is refused or lost. */
sw_status cli_bots_run(cli_bots *bots, double seconds, sw_error *error);

sw_status cli_bots_read(cli_bots *bots, cli_bots_totals *totals, sw_error *error);

#endif

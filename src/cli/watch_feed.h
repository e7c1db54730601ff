/* The feed, as `seaway watch --events` prints it. */
#ifndef SW_CLI_WATCH_FEED_H
#define SW_CLI_WATCH_FEED_H

#include "cli/remote.h"

/* Starts zeroed but for `client` and `json`. */
typedef struct cli_feed {
    sw_client *client; /* which follows bodies */
    bool json;
    struct cli_known_name *names; /* of bodies, by ID */
} cli_feed;

/* An option's parser: kinds of event with commas between, into a uint64_t of SW_EVENT_BITs. */
void cli_parse_event_kinds(struct argp_state *state, const char *flag, const char *text,
                           void *kinds);

/* Prints what has arrived, but for events after `last_tick`. True once the feed is past that. */
bool cli_feed_print(cli_feed *feed, uint64_t last_tick);

void cli_feed_free(cli_feed *feed);

#endif

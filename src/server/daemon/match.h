/* A match's life: it may wait for an allocation, take its name from that, and end. */
#ifndef SW_SERVER_DAEMON_MATCH_H
#define SW_SERVER_DAEMON_MATCH_H

#include <seaway/base.h>

struct sw_daemon;

/* Starts zeroed. */
typedef struct sw_match {
    uint32_t allocations; /* that have been taken in */
    uint64_t joins;       /* when the players were last counted */
    uint32_t clients;     /* likewise */
    size_t players;       /* connections with that role */
    uint64_t empty_ticks; /* since the last player left, or the last allocation */
    bool ending;
    sw_error failure; /* why it was ended, if that is the allocation's fault */
} sw_match;

/* For --await-allocation. Reports ready, and returns once the match has its name and its recording,
 * or the daemon is to stop. */
sw_status sw_match_await(struct sw_daemon *daemon, sw_error *error);

/* Call after each tick. It sets the daemon's last tick when the match is over. */
void sw_match_after_tick(struct sw_daemon *daemon);

#endif

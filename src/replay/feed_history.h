/* What the feed keeps in a recording: the runs of the session, by which a reader's cursor from
 * before a restart is judged, and after a clean stop its backlog. */
#ifndef SW_REPLAY_FEED_HISTORY_H
#define SW_REPLAY_FEED_HISTORY_H

#include <seaway/sim.h>

#include "kernel/bytes.h"
#include "replay/file/recording.h"

#define SW_MAX_RUNS 100 /* the latest are kept */
#define SW_STILL_RUNNING UINT64_MAX

/* One server process's share of a session. */
typedef struct sw_run {
    uint64_t epoch;
    uint64_t last_tick; /* up to here, what it told of is in this history; or SW_STILL_RUNNING */
    bool whole;         /* it ran no further than that */
} sw_run;

/* Starts zeroed. */
typedef struct sw_feed_history {
    sw_run runs[SW_MAX_RUNS]; /* oldest first */
    size_t run_count;
    bool resumed;
    bool has_readers; /* someone has subscribed in this session, so a stop saves the backlog */
    bool changed;     /* since the last tick's record */
    bool stopping;    /* the next checkpoint is the last */

    sw_writer saved; /* the backlog of a clean stop, until a server takes it */
    uint64_t saved_tick;

    /* A server's, to append its backlog. */
    void (*save)(void *user, sw_writer *writer);
    void *user;
} sw_feed_history;

void sw_feed_history_add_run(sw_feed_history *history, uint64_t epoch);

/* NULL if the session has had no such run, or too long ago. */
const sw_run *sw_feed_history_find(const sw_feed_history *history, uint64_t epoch);

/* Fills an empty history, for a session that goes on from `tick`. */
sw_status sw_feed_history_load(sw_feed_history *history, const sw_recording *recording,
                               uint64_t tick, sw_error *error);

/* An sw_section_source's functions, whose `user` is a history. */
void sw_feed_history_write_tick(void *user, const sw_sim *sim, sw_writer *writer);
void sw_feed_history_write_checkpoint(void *user, const sw_sim *sim, sw_writer *writer);

#endif

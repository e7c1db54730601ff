/* The feed: every tick's events, for admins that subscribe. Each reader is a place in one backlog,
 * so a slow one costs nothing, and is sent only as much as it has asked for. */
#ifndef SW_SERVER_CORE_FEED_H
#define SW_SERVER_CORE_FEED_H

#include "replay/recorder.h"
#include "server/core/backlog.h"
#include "server/core/session.h"

typedef struct sw_feed {
    const sw_sim *sim;
    sw_sessions *sessions;
    const sw_durability *durability;
    uint64_t epoch;
    const struct sw_agreed *agreed; /* in a cluster, which says who is present; or NULL */
    uint64_t first_tick;            /* of this run */
    sw_feed_history history;
    sw_backlog backlog;
    sw_roster roster; /* scratch */
    sw_writer batch;  /* likewise */
    sw_feed_stats stats;
} sw_feed;

/* Its first four members must be set. */
sw_status sw_feed_start(sw_feed *feed, sw_error *error);
void sw_feed_free(sw_feed *feed);

/* Call before the first tick. Takes over what the recorder has from a resume (feed_saving.c). */
void sw_feed_record(sw_feed *feed, sw_recorder *recorder);

/* Makes the backlog its full size, now that it has a use. */
void sw_feed_expect_readers(sw_feed *feed);

/* Takes a Subscribe or a Credit. After a failure the session must be kicked. */
sw_status sw_feed_take(sw_feed *feed, sw_session *session, const sw_message *message,
                       sw_error *error);

/* Call once the journal has closed a tick. True if a reader waits for the recorder. */
bool sw_feed_tick(sw_feed *feed);

#endif

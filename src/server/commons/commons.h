/* The commons: one log, in whose order every node carries out what any of them proposes. It lasts
 * as long as its node, over any number of servers.
 *
 * A node's proposals go in numbered batches, one at a time. When the log has grown long, the next
 * node with something to say first appends the whole state, after which the rest may be dropped. */
#ifndef SW_SERVER_COMMONS_COMMONS_H
#define SW_SERVER_COMMONS_COMMONS_H

#include "program/log_sink.h"
#include "server/cluster/broker.h"
#include "server/commons/agreed.h"

#define SW_COMMONS_LOG "commons"

typedef struct sw_batch {
    sw_writer bytes; /* empty if there is none */
    uint64_t serial;
    uint64_t tick; /* of its first proposal */
} sw_batch;

typedef struct sw_commons {
    sw_broker *broker;
    uint64_t node;
    sw_log_sink log;
    bool ready; /* it has heard all that the log had at the start */
    sw_agreed agreed;

    /* For the server, which takes them. While it has none, there is no news. */
    bool watched;
    sw_news_list news;
    bool skipped; /* entries were dropped unheard, so more has changed than the news says */

    uint64_t last_number; /* of the entries heard */
    size_t whole_bytes, later_bytes;
    bool compacting; /* the append that is under way is of the whole state */
    sw_batch open, sent;
    uint64_t bytes_stored; /* in all */
    uint64_t stored_serial, stored_number;
    uint64_t heard_serial; /* its own batches up to this one are in `agreed` */
} sw_commons;

/* Starts to follow the log. `node` is this one's ID. */
void sw_commons_open(sw_commons *commons, sw_broker *broker, uint64_t node, sw_log_sink log);
void sw_commons_free(sw_commons *commons);

/* Takes what is heard of the log. It fails for want of memory or at a later format, for good. */
sw_status sw_commons_hear(sw_commons *commons, const sw_heard *heard, sw_error *error);

/* Gives the serial of the batch that it is in. */
uint64_t sw_commons_propose(sw_commons *commons, const sw_amendment *amendment);

/* Sends what is proposed, if it may. `kept` is NULL, or the rights of a server that has taken all
 * the news: what those have forgotten is left out of a whole state. */
void sw_commons_flush(sw_commons *commons, const sw_rights *kept);

/* All that was proposed up to this tick is stored. UINT64_MAX if nothing waits. */
uint64_t sw_commons_durable_tick(const sw_commons *commons);

#endif

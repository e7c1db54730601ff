/* The queries that do not fit the tick in which they came. They take turns by self-clocked fair
 * queueing (Golestani, 1994): each client that waits gets the same share of the work, so a small
 * query overtakes the large ones of others. */
#ifndef SW_SERVER_CORE_QUERY_QUEUE_H
#define SW_SERVER_CORE_QUERY_QUEUE_H

#include "server/core/session.h"

typedef struct sw_waiting_query {
    int64_t turn;    /* the queue's `clock` when it should be done */
    uint64_t number; /* in order of arrival */
    sw_session *session;
    uint64_t request;
    int64_t work; /* estimated ns */
    size_t count; /* of its items, those that the work is for */
    bool judged;  /* its claim has been, and gave `time` */
    sw_time time;
    sw_span body; /* the queue's own copy */
} sw_waiting_query;

/* Starts zeroed. */
typedef struct sw_query_queue {
    SW_LIST_OF(sw_waiting_query) waiting; /* once `sorted`, the next is last */
    bool sorted;
    int64_t clock; /* in ns of the work that a client would have had, if it had always waited */
    size_t bytes;
    uint64_t total; /* that have waited */
} sw_query_queue;

/* Sets the first two fields, and copies the body. Fails if the queue, or its session's part of it,
 * is full. */
sw_status sw_query_queue_add(sw_query_queue *queue, sw_waiting_query query, sw_error *error);

/* The one whose turn is next, or NULL. It lasts until the queue is changed. */
const sw_waiting_query *sw_query_queue_next(sw_query_queue *queue);
void sw_query_queue_drop_next(sw_query_queue *queue);

/* Call before a session is closed. */
void sw_query_queue_forget(sw_query_queue *queue, const sw_session *session);

void sw_query_queue_free(sw_query_queue *queue);

#endif

#include "server/core/query_queue.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"

#define MOST_WAITING 4096
#define MOST_BYTES (32U << 20)

/* Of one client. The library has at most 64 queries out, and three of the largest. */
#define MOST_OF_ONE 128
#define MOST_BYTES_OF_ONE (512U << 10)

/* Many may have their turn at the same moment. A client that has asked nothing of late goes before
 * them with a query of less work than this. */
#define HEAD_START_NS 600000

sw_status sw_query_queue_add(sw_query_queue *queue, sw_waiting_query query, sw_error *error)
{
    sw_queued_queries *own = &query.session->queued_queries;
    const size_t size = query.body.size;
    if (own->count >= MOST_OF_ONE || own->bytes + size > MOST_BYTES_OF_ONE) {
        return sw_fail(error, SW_QUERY_LIMITED,
                       "too many of this client's queries are waiting their turn; ask again "
                       "shortly");
    }
    /* Whoever has filled it, a client with nothing waiting can ask a small query. */
    const bool is_first_and_small = own->count == 0 && size <= SW_UNTRUSTED_MESSAGE_BYTES;
    if (!is_first_and_small &&
        (queue->waiting.count >= MOST_WAITING || queue->bytes + size > MOST_BYTES)) {
        return sw_fail(error, SW_QUERY_LIMITED,
                       "too many queries are waiting their turn; ask again shortly");
    }
    uint8_t *copy = SW_LIST_ROOM(queue->waiting, 1) ? malloc(size + 1) : NULL;
    if (!copy) {
        return sw_fail_memory(error);
    }
    query.body.bytes = memcpy(copy, query.body.bytes, size);
    const int64_t earliest = queue->clock - HEAD_START_NS;
    query.turn = (own->turn > earliest ? own->turn : earliest) + query.work;
    query.number = queue->total++;
    *own = (sw_queued_queries){query.turn, own->count + 1, own->bytes + size};
    queue->waiting.at[queue->waiting.count++] = query;
    queue->bytes += size;
    queue->sorted = false;
    return SW_OK;
}

static int compare_latest_first(const void *left, const void *right)
{
    const sw_waiting_query *a = left, *b = right;
    return a->turn != b->turn ? (a->turn < b->turn) - (a->turn > b->turn)
                              : (a->number < b->number) - (a->number > b->number);
}

const sw_waiting_query *sw_query_queue_next(sw_query_queue *queue)
{
    if (queue->waiting.count == 0) {
        return NULL;
    }
    if (!queue->sorted) {
        qsort(queue->waiting.at, queue->waiting.count, sizeof *queue->waiting.at,
              compare_latest_first);
        queue->sorted = true;
    }
    return &queue->waiting.at[queue->waiting.count - 1];
}

static void release(sw_query_queue *queue, const sw_waiting_query *query)
{
    query->session->queued_queries.count--;
    query->session->queued_queries.bytes -= query->body.size;
    queue->bytes -= query->body.size;
    free((void *)query->body.bytes);
}

void sw_query_queue_drop_next(sw_query_queue *queue)
{
    const sw_waiting_query *query = sw_query_queue_next(queue);
    queue->clock = query->turn > queue->clock ? query->turn : queue->clock;
    release(queue, query);
    queue->waiting.count--;
}

void sw_query_queue_forget(sw_query_queue *queue, const sw_session *session)
{
    if (session->queued_queries.count == 0) {
        return;
    }
    size_t kept = 0;
    SW_LIST_EACH (const sw_waiting_query, query, queue->waiting) {
        if (query->session == session) {
            release(queue, query);
        } else {
            queue->waiting.at[kept++] = *query;
        }
    }
    queue->waiting.count = kept;
}

void sw_query_queue_free(sw_query_queue *queue)
{
    SW_LIST_EACH (const sw_waiting_query, query, queue->waiting) {
        free((void *)query->body.bytes);
    }
    free(queue->waiting.at);
}

/* A world's items, put together from the pieces and the repeats that a recording holds. */
#ifndef SW_REPLAY_FILE_ITEM_LOG_H
#define SW_REPLAY_FILE_ITEM_LOG_H

#include "kernel/list.h"
#include "replay/file/format.h"

typedef struct sw_logged_item {
    uint64_t index;
    sw_writer content;
    size_t *holders; /* how many logs share the content; NULL if it was never shared */
} sw_logged_item;

/* Starts zeroed. */
typedef struct sw_item_log {
    SW_LIST_OF(sw_logged_item);
    size_t in_order; /* the first so many have the indices 0, 1, ... */
    sw_logged_item partial;
    uint64_t total_bytes;
} sw_item_log;

/* Takes the payload of an ITEMS chunk. */
sw_status sw_item_log_read(sw_item_log *log, sw_reader pieces, sw_error *error);

/* Call after the last chunk. Keeps the items up to the first that is missing. */
void sw_item_log_finish(sw_item_log *log);

/* Whether two finished logs have the same first `count` items, as far as both reach. */
bool sw_item_logs_agree(const sw_item_log *a, const sw_item_log *b, size_t count);

/* Lets go of the first items that `other` has too, and shares those. Either may be freed first. */
void sw_item_log_share(sw_item_log *log, sw_item_log *other);

void sw_item_log_free(sw_item_log *log);

/* A new, committed world of the first `count` items. It is NULL on failure. */
sw_status sw_item_log_world(const sw_item_log *log, size_t count, sw_world **world,
                            sw_error *error);

#endif

#include "replay/file/item_log.h"

#include <stdlib.h>
#include <string.h>

#include "content/world.h"
#include "kernel/error.h"
#include "kernel/sort.h"

/* A small file can claim to unpack to any size. An item costs at least its place in the list. */
enum { MOST_BYTES = 1 << 30, BYTES_FOR_A_PLACE = 64 };

static sw_status add_piece(sw_item_log *log, const sw_item_piece *piece, sw_error *error)
{
    sw_logged_item *item = &log->partial;
    if (piece->offset == 0) {
        item->index = piece->index;
        item->content.size = 0;
    }
    if (piece->index < log->in_order || piece->index != item->index ||
        piece->offset != item->content.size) {
        return SW_OK; /* a repeat, or the rest of an item whose start was lost */
    }
    log->total_bytes += piece->size + BYTES_FOR_A_PLACE;
    if (log->total_bytes > MOST_BYTES) {
        return sw_fail(error, SW_LIMIT, "its content is over the limit of 1 GiB");
    }
    sw_write_bytes(&item->content, piece->bytes, piece->size);
    if (item->content.failed || !SW_LIST_ROOM(*log, 1)) {
        return sw_fail_memory(error);
    }
    if (item->content.size == piece->item_size) {
        log->in_order += log->in_order == log->count && item->index == log->count;
        log->at[log->count++] = *item;
        *item = (sw_logged_item){0};
    }
    return SW_OK;
}

sw_status sw_item_log_read(sw_item_log *log, sw_reader pieces, sw_error *error)
{
    while (sw_reader_has_more(&pieces)) {
        sw_item_piece piece;
        sw_piece_read(&pieces, &piece);
        if (pieces.failed) {
            return sw_fail(error, SW_MALFORMED, "a piece of its content cannot be read");
        }
        SW_TRY(add_piece(log, &piece, error));
    }
    return SW_OK;
}

void sw_item_log_finish(sw_item_log *log)
{
    if (log->count > log->in_order) {
        qsort(log->at + log->in_order, log->count - log->in_order, sizeof *log->at,
              sw_compare_keys);
    }
    for (size_t i = log->in_order; i < log->count; i++) {
        if (log->at[i].index == log->in_order) {
            log->at[log->in_order++] = log->at[i];
        } else {
            free(log->at[i].content.bytes);
        }
    }
    log->count = log->in_order;
}

static bool is_same(const sw_writer *a, const sw_writer *b)
{
    return a->size == b->size && (a->bytes == b->bytes || memcmp(a->bytes, b->bytes, a->size) == 0);
}

bool sw_item_logs_agree(const sw_item_log *a, const sw_item_log *b, size_t count)
{
    for (size_t i = 0; i < count && i < a->count && i < b->count; i++) {
        if (!is_same(&a->at[i].content, &b->at[i].content)) {
            return false;
        }
    }
    return true;
}

static void release(sw_logged_item *item)
{
    if (!item->holders || --*item->holders == 0) {
        free(item->holders);
        free(item->content.bytes);
    }
}

void sw_item_log_share(sw_item_log *log, sw_item_log *other)
{
    for (size_t i = 0;
         i < log->count && i < other->count && is_same(&log->at[i].content, &other->at[i].content);
         i++) {
        sw_logged_item *kept = &other->at[i];
        if (!kept->holders) {
            kept->holders = malloc(sizeof *kept->holders);
            if (!kept->holders) {
                return;
            }
            *kept->holders = 1;
        }
        ++*kept->holders;
        release(&log->at[i]);
        log->at[i] = *kept;
    }
}

void sw_item_log_free(sw_item_log *log)
{
    for (size_t i = 0; i < log->count; i++) {
        release(&log->at[i]);
    }
    free(log->at);
    free(log->partial.content.bytes);
}

static sw_status fill(const sw_item_log *log, size_t count, sw_world *world, sw_error *error)
{
    if (count == 0 || count > log->count) {
        return sw_fail(error, SW_MALFORMED, "item %zu of its content is missing",
                       count == 0 ? 0 : log->count);
    }
    for (size_t i = 0; i < count; i++) {
        const sw_writer *content = &log->at[i].content;
        SW_TRY(sw_locate(sw_world_add(world, content->bytes, content->size, error), error,
                         "item %zu of its content", i));
    }
    return sw_world_commit(world, error);
}

sw_status sw_item_log_world(const sw_item_log *log, size_t count, sw_world **world, sw_error *error)
{
    *world = sw_world_create();
    const sw_status status = *world ? fill(log, count, *world, error) : sw_fail_memory(error);
    if (status != SW_OK) {
        sw_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

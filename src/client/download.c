#include "client/download.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "net/item_stream.h"
#include "net/link.h"

/* As many as a Want has room for. */
#define MOST_ITEMS (8 * (SW_MAX_MESSAGE_BYTES - 64))

void sw_download_restart(sw_download *download)
{
    if (download->target != download->world) {
        sw_world_destroy(download->target);
    }
    free(download->catalog.at);
    free(download->wanted.bytes);
    free(download->stream.bytes);
    *download = (sw_download){.world = download->world, .decompressor = download->decompressor};
}

void sw_download_free(sw_download *download)
{
    sw_download_restart(download);
    sw_world_destroy(download->world);
    ZSTD_freeDCtx(download->decompressor);
}

static sw_status fail_order(sw_error *error)
{
    return sw_fail(error, SW_MALFORMED, "the server's content is out of order");
}

static bool is_wanted(const sw_download *download, size_t index)
{
    return index >= download->catalog.count || download->wanted.bytes[index / 8] >> index % 8 & 1;
}

/* Adds the catalog's next items for as long as the last world has them. */
static sw_status add_known_items(sw_download *download, sw_error *error)
{
    for (size_t i = sw_world_item_count(download->target); !is_wanted(download, i); i++) {
        const sw_item *item = sw_world_find_item(download->world, download->catalog.at[i]);
        SW_TRY(sw_world_add(download->target, item->bytes, item->size, error));
    }
    return SW_OK;
}

static bool catalog_extends_world(const sw_download *download)
{
    const size_t count = download->world ? sw_world_item_count(download->world) : 0;
    size_t same = 0;
    while (same < count && same < download->catalog.count &&
           sw_world_item(download->world, same)->id == download->catalog.at[same]) {
        same++;
    }
    return download->world && same == count;
}

/* A world in use is kept committed, even when an item has been refused. */
static sw_status commit_if_in_use(sw_download *download, sw_status status, sw_error *error)
{
    if (download->target == download->world) {
        SW_TRY(sw_world_commit(download->world, error));
    }
    return status;
}

static sw_status plan(sw_download *download, uint64_t item_bytes, sw_error *error)
{
    const size_t size = (download->catalog.count + 7) / 8;
    uint8_t *wanted = sw_write_space(&download->wanted, size);
    if (!wanted) {
        return sw_fail_memory(error);
    }
    memset(wanted, 0, size);
    download->bytes_wanted = item_bytes;
    for (size_t i = 0; i < download->catalog.count; i++) {
        const sw_item *known =
            download->world ? sw_world_find_item(download->world, download->catalog.at[i]) : NULL;
        if (known) {
            download->bytes_wanted -= known->size;
        } else {
            wanted[i / 8] |= (uint8_t)(1U << i % 8);
        }
    }
    download->target = catalog_extends_world(download) ? download->world : sw_world_create();
    if (!download->target) {
        return sw_fail_memory(error);
    }
    return commit_if_in_use(download, add_known_items(download, error), error);
}

sw_status sw_download_catalog(sw_download *download, sw_span body, sw_error *error)
{
    if (download->wanted.size > 0) {
        return fail_order(error);
    }
    const size_t room = body.size / sizeof(sw_content_id) + 1;
    if (!SW_LIST_ROOM(download->catalog, room)) {
        return sw_fail_memory(error);
    }
    sw_packed ids =
        sw_packed_of(download->catalog.at + download->catalog.count, sizeof(sw_content_id), room);
    sw_pb_Catalog catalog = {.ids = sw_packed_decoder(&ids)};
    SW_TRY(sw_message_decode(body, sw_pb_Catalog_fields, &catalog, error));
    download->catalog.count += ids.numbers;
    if (catalog.item_count > MOST_ITEMS) {
        return sw_fail(error, SW_LIMIT, "the world is over the limit of %u items", MOST_ITEMS);
    }
    if (ids.numbers == 0 || download->catalog.count > catalog.item_count) {
        return fail_order(error);
    }
    return download->catalog.count < catalog.item_count ? SW_OK
                                                        : plan(download, catalog.item_bytes, error);
}

static sw_status add_item(sw_download *download, const uint8_t *bytes, size_t size, sw_error *error)
{
    const size_t index = sw_world_item_count(download->target);
    if (index < download->catalog.count && sw_item_id(bytes, size) != download->catalog.at[index]) {
        return sw_fail(error, SW_MALFORMED, "item %zu is not the one in the server's catalog",
                       index);
    }
    SW_TRY(sw_locate(sw_world_add(download->target, bytes, size, error), error,
                     "item %zu of the server's world", index));
    return add_known_items(download, error);
}

static sw_status add_whole_items(sw_download *download, sw_error *error)
{
    sw_writer *stream = &download->stream;
    size_t used = 0;
    while (stream->size - used >= SW_ITEM_PREFIX) {
        const size_t size = (size_t)sw_load_uint(stream->bytes + used, SW_ITEM_PREFIX);
        if (size > SW_MAX_ITEM_BYTES) {
            return sw_fail(error, SW_LIMIT, "an item of %zu bytes is over the limit of %u", size,
                           SW_MAX_ITEM_BYTES);
        }
        if (stream->size - used - SW_ITEM_PREFIX < size) {
            break;
        }
        SW_TRY(add_item(download, stream->bytes + used + SW_ITEM_PREFIX, size, error));
        used += SW_ITEM_PREFIX + size;
    }
    if (used > 0) {
        stream->size -= used;
        memmove(stream->bytes, stream->bytes + used, stream->size);
    }
    return SW_OK;
}

sw_status sw_download_block(sw_download *download, sw_span body, sw_error *error)
{
    if (!download->target) {
        return fail_order(error);
    }
    if (!download->decompressor) {
        download->decompressor = ZSTD_createDCtx();
    }
    uint8_t *block = sw_write_space(&download->stream, SW_BLOCK_BYTES);
    if (!block || !download->decompressor) {
        return sw_fail_memory(error);
    }
    const sw_span frame = sw_message_field(body, sw_pb_Block_zstd_tag);
    const size_t size =
        ZSTD_decompressDCtx(download->decompressor, block, SW_BLOCK_BYTES, frame.bytes, frame.size);
    if (ZSTD_isError(size)) {
        return sw_fail(error, SW_MALFORMED, "a block of content is damaged: %s",
                       ZSTD_getErrorName(size));
    }
    download->stream.size -= SW_BLOCK_BYTES - size;
    download->bytes_arrived += size;
    SW_TRY(commit_if_in_use(download, add_whole_items(download, error), error));
    sw_download_settle(download, (sw_settled){0});
    return SW_OK;
}

sw_status sw_download_finish(sw_download *download, sw_span body, sw_world **replaced,
                             sw_error *error)
{
    sw_pb_Settled settled = sw_pb_Settled_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Settled_fields, &settled, error));
    if (!download->target || download->whole || download->stream.size != 0 ||
        settled.item_count < download->catalog.count ||
        settled.item_count != sw_world_item_count(download->target)) {
        return fail_order(error);
    }
    SW_TRY(sw_world_commit(download->target, error));
    sw_world_settle(download->target, settled.tick);
    *replaced = download->world != download->target ? download->world : NULL;
    download->world = download->target;
    download->whole = true;
    free(download->stream.bytes); /* it may be as large as the terrain */
    download->stream = (sw_writer){0};
    return SW_OK;
}

/* False if the items that it counts have not all arrived. */
static bool apply_settled(sw_world *world, sw_settled settled)
{
    if (settled.item_count > sw_world_item_count(world)) {
        return false;
    }
    if (settled.item_count != 0 && settled.tick > sw_water_settled_tick(sw_world_water(world))) {
        sw_world_settle(world, settled.tick);
    }
    return true;
}

void sw_download_settle(sw_download *download, sw_settled settled)
{
    if (!download->whole) {
        return;
    }
    const bool free_to_keep = apply_settled(download->world, download->pending);
    if (!apply_settled(download->world, settled) && free_to_keep) {
        download->pending = settled;
    }
}

float sw_download_progress(const sw_download *download)
{
    if (download->whole || !download->target) {
        return download->whole ? 1.0f : 0.0f;
    }
    return download->bytes_arrived < download->bytes_wanted
               ? (float)download->bytes_arrived / (float)download->bytes_wanted
               : 1.0f;
}

#include "server/core/uploads.h"

#include "content/world.h"
#include "kernel/assert.h"
#include "net/item_stream.h"

#define CATALOG_IDS 4096          /* in one message */
#define BYTES_A_SECOND (16 << 20) /* compressed for all clients: about a twentieth of a core */
#define MESSAGE_CHARGE 512        /* bytes that cost as much as sending any message */
#define QUEUED_BYTES (96U << 10)  /* for one client: a little over a transport's window */

sw_status sw_uploads_init(sw_uploads *uploads, const sw_world *world,
                          const sw_durability *durability, sw_error *error)
{
    *uploads =
        (sw_uploads){.world = world, .durability = durability, .compressor = ZSTD_createCCtx()};
    SW_ASSERT(!durability->recording); /* so all that the world has is announced */
    sw_uploads_note_step(uploads, 0);
    sw_uploads_announce(uploads);
    return uploads->compressor ? SW_OK : sw_fail_memory(error);
}

void sw_uploads_free(sw_uploads *uploads)
{
    ZSTD_freeCCtx(uploads->compressor);
    free(uploads->limits.at);
}

bool sw_uploads_note_step(sw_uploads *uploads, uint64_t tick)
{
    const sw_settled before = uploads->latest;
    uploads->latest = (sw_settled){sw_world_item_count(uploads->world),
                                   sw_water_settled_tick(sw_world_water(uploads->world))};
    uploads->budget = BYTES_A_SECOND / sw_world_tick_rate(uploads->world);
    bool changed = false;
    for (size_t i = before.item_count; i < uploads->latest.item_count; i++) {
        changed |= sw_world_item(uploads->world, i)->kind == SW_ITEM_CHANGE;
    }
    if (!changed || !uploads->durability->recording) {
        return false;
    }
    if (!SW_LIST_PUSH(uploads->limits, (sw_upload_limit){tick, before}) &&
        uploads->limits.count > 0) {
        uploads->limits.at[uploads->limits.count - 1].tick = tick;
    }
    return true;
}

void sw_uploads_announce(sw_uploads *uploads)
{
    size_t kept = 0;
    for (size_t i = 0; i < uploads->limits.count; i++) {
        if (uploads->durability->recording &&
            uploads->limits.at[i].tick > uploads->durability->tick) {
            uploads->limits.at[kept++] = uploads->limits.at[i];
        }
    }
    uploads->limits.count = kept;
    const sw_settled settled = kept > 0 ? uploads->limits.at[0].settled : uploads->latest;
    SW_ASSERT(settled.item_count >= uploads->announced.item_count);
    for (size_t i = uploads->announced.item_count; i < settled.item_count; i++) {
        uploads->announced_bytes += sw_world_item(uploads->world, i)->size;
        uploads->busy = true;
    }
    uploads->announced = settled;
}

void sw_uploads_start(sw_uploads *uploads, sw_session *session)
{
    session->upload =
        (sw_upload){.stage = SW_UPLOAD_CATALOG, .catalog_count = uploads->announced.item_count};
    uploads->busy = true;
}

sw_status sw_uploads_go_on(sw_uploads *uploads, sw_session *session, uint64_t item_count,
                           sw_content_id last_item, sw_error *error)
{
    if (item_count == 0 || (item_count <= sw_world_item_count(uploads->world) &&
                            sw_world_item(uploads->world, item_count - 1)->id != last_item)) {
        return sw_fail(error, SW_MALFORMED, "the client's items are not this world's");
    }
    session->upload = (sw_upload){.stage = SW_UPLOAD_LIVE, .item = item_count};
    uploads->busy = true;
    return SW_OK;
}

sw_status sw_uploads_take_want(sw_uploads *uploads, sw_session *session, sw_span body,
                               sw_error *error)
{
    sw_upload *upload = &session->upload;
    const sw_span bits = sw_message_field(body, sw_pb_Want_items_tag);
    const size_t size = (upload->catalog_count + 7) / 8;
    if (upload->stage != SW_UPLOAD_WAITING || bits.size != size) {
        return sw_fail(error, SW_MALFORMED, "a Want follows the catalog, with a bit for each item");
    }
    upload->wanted = malloc(size);
    if (!upload->wanted) {
        return sw_fail_memory(error);
    }
    memcpy(upload->wanted, bits.bytes, size);
    upload->stage = SW_UPLOAD_LOADING;
    upload->item = 0;
    uploads->busy = true;
    return SW_OK;
}

/* These return the bytes that they handled. */

static size_t send_catalog(sw_uploads *uploads, sw_session *session)
{
    sw_upload *upload = &session->upload;
    sw_content_id ids[CATALOG_IDS] = {0};
    sw_packed column = sw_packed_of(ids, sizeof *ids, 0);
    while (upload->item < upload->catalog_count && column.most < CATALOG_IDS) {
        ids[column.most++] = sw_world_item(uploads->world, upload->item++)->id;
    }
    const sw_pb_Catalog catalog = {sw_packed_encoder(&column), upload->catalog_count,
                                   uploads->announced_bytes};
    sw_session_send(session, 0, sw_pb_ServerMessage_catalog_tag, sw_pb_Catalog_fields, &catalog);
    if (upload->item == upload->catalog_count) {
        upload->stage = SW_UPLOAD_WAITING;
    }
    return column.most * sizeof *ids;
}

static size_t fill_block(const sw_uploads *uploads, sw_upload *upload, uint8_t *block)
{
    size_t size = 0;
    while (upload->item < uploads->announced.item_count && size < SW_BLOCK_BYTES) {
        if (upload->item < upload->catalog_count &&
            !(upload->wanted[upload->item / 8] >> upload->item % 8 & 1)) {
            upload->item++;
            continue;
        }
        const sw_item *item = sw_world_item(uploads->world, upload->item);
        uint8_t prefix[SW_ITEM_PREFIX];
        sw_store_uint(prefix, item->size, sizeof prefix);
        const bool in_prefix = upload->offset < sizeof prefix;
        const uint8_t *from =
            in_prefix ? prefix + upload->offset : item->bytes + (upload->offset - sizeof prefix);
        const size_t left = sizeof prefix + (in_prefix ? 0 : item->size) - upload->offset;
        const size_t taken = left < SW_BLOCK_BYTES - size ? left : SW_BLOCK_BYTES - size;
        memcpy(block + size, from, taken);
        size += taken;
        upload->offset += taken;
        if (upload->offset == sizeof prefix + item->size) {
            upload->item++;
            upload->offset = 0;
        }
    }
    return size;
}

static size_t send_block(sw_uploads *uploads, sw_session *session)
{
    uint8_t block[SW_BLOCK_BYTES], frame[ZSTD_COMPRESSBOUND(SW_BLOCK_BYTES)];
    const size_t size = fill_block(uploads, &session->upload, block);
    if (size == 0) {
        return 0;
    }
    sw_span zstd = {frame,
                    ZSTD_compressCCtx(uploads->compressor, frame, sizeof frame, block, size, 1)};
    if (ZSTD_isError(zstd.size)) {
        sw_link_end(session->link, SW_NO_MEMORY);
    } else {
        sw_session_send(session, 0, sw_pb_ServerMessage_block_tag, sw_pb_Block_fields,
                        &(sw_pb_Block){sw_span_encoder(&zstd)});
    }
    return size;
}

static size_t send_settled(sw_uploads *uploads, sw_session *session)
{
    const sw_pb_Settled settled = {uploads->announced.item_count, uploads->announced.tick};
    sw_session_send(session, 0, sw_pb_ServerMessage_settled_tag, sw_pb_Settled_fields, &settled);
    session->upload.stage = SW_UPLOAD_LIVE;
    return 0;
}

static bool is_owed(const sw_uploads *uploads, const sw_session *session)
{
    const sw_upload *upload = &session->upload;
    return !session->link->ending &&
           (upload->stage == SW_UPLOAD_CATALOG || upload->stage == SW_UPLOAD_LOADING ||
            (upload->stage == SW_UPLOAD_LIVE && upload->item < uploads->announced.item_count));
}

static bool has_room(const sw_session *session)
{
    const bool listing = session->upload.stage == SW_UPLOAD_CATALOG;
    return sw_link_state(session->link).queued[listing ? SW_CHANNEL_CONTROL : SW_CHANNEL_CONTENT] <
           QUEUED_BYTES;
}

static void serve(sw_uploads *uploads, sw_session *session)
{
    const sw_upload *upload = &session->upload;
    while (is_owed(uploads, session) && has_room(session) && uploads->budget > 0) {
        size_t size;
        if (upload->stage == SW_UPLOAD_CATALOG) {
            size = send_catalog(uploads, session);
        } else if (upload->item < uploads->announced.item_count) {
            size = send_block(uploads, session);
        } else {
            size = send_settled(uploads, session);
        }
        uploads->budget -= (int64_t)size + MESSAGE_CHARGE;
    }
    uploads->busy |= is_owed(uploads, session);
}

void sw_uploads_send(sw_uploads *uploads, const sw_sessions *sessions)
{
    if (!uploads->busy || uploads->budget <= 0) {
        return;
    }
    uploads->busy = false;
    /* Those who have joined come first: a download can wait, and the weather cannot. */
    for (size_t i = 0; i < sessions->list.count; i++) {
        if (sessions->list.at[i]->upload.stage == SW_UPLOAD_LIVE) {
            serve(uploads, sessions->list.at[i]);
        }
    }
    const size_t first = uploads->next_session;
    for (size_t i = 0; i < sessions->list.count; i++) {
        const size_t index = (first + i) % sessions->list.count;
        if (uploads->budget > 0) {
            uploads->next_session = index + 1;
        }
        serve(uploads, sessions->list.at[index]);
    }
}

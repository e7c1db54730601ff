/* Sending each client the world's log of items: the catalog of IDs, then a stream of the items that
 * it lacks, then each new item once it may be announced. */
#include "kernel/array.h"
#include "net/item_stream.h"
#include "server/core/core.h"

#define CATALOG_IDS 4096          /* in one message */
#define BYTES_A_SECOND (16 << 20) /* compressed for all clients: about a twentieth of a core */
#define MESSAGE_CHARGE 512        /* bytes that cost as much as sending any message */
#define QUEUED_BYTES (96U << 10)  /* for one client: a little over ENet's window */

static sw_settled mark_now(const sw_server *server)
{
    return (sw_settled){sw_world_item_count(server->world),
                        sw_water_settled_tick(sw_world_water(server->world))};
}

bool sw_feed_note_step(sw_server *server)
{
    const sw_settled before = server->latest;
    server->latest = mark_now(server);
    server->feed_budget = BYTES_A_SECOND / server->tick_rate;
    bool changed = false;
    for (size_t i = before.item_count; i < server->latest.item_count; i++) {
        changed |= sw_world_item(server->world, i)->kind == SW_ITEM_CHANGE;
    }
    if (!changed || !server->recording) {
        return false;
    }
    const uint64_t tick = sw_sim_tick(server->sim);
    if (SW_RESERVE(server->holds, server->hold_capacity, server->hold_count + 1)) {
        server->holds[server->hold_count++] = (sw_hold){tick, before};
    } else if (server->hold_count > 0) {
        server->holds[server->hold_count - 1].tick = tick;
    }
    return true;
}

void sw_feed_announce(sw_server *server)
{
    size_t kept = 0;
    for (size_t i = 0; i < server->hold_count; i++) {
        if (server->recording && server->holds[i].tick > server->durable_tick) {
            server->holds[kept++] = server->holds[i];
        }
    }
    server->hold_count = kept;
    const sw_settled mark = kept > 0 ? server->holds[0].mark : server->latest;
    for (size_t i = server->announced.item_count; i < mark.item_count; i++) {
        server->announced_bytes += sw_world_item(server->world, i)->size;
        server->feeding = true;
    }
    server->announced = mark;
}

void sw_feed_start(sw_server *server, sw_session *session)
{
    session->feed =
        (sw_feed){.stage = SW_FEED_CATALOG, .catalog_count = server->announced.item_count};
    server->feeding = true;
}

sw_status sw_feed_want(sw_server *server, sw_session *session, sw_span body, sw_error *error)
{
    sw_feed *feed = &session->feed;
    const sw_span bits = sw_message_field(body, sw_pb_Want_items_tag);
    const size_t size = (feed->catalog_count + 7) / 8;
    if (feed->stage != SW_FEED_WAITING || bits.size != size) {
        return sw_fail(error, SW_MALFORMED, "a Want follows the catalog, with a bit for each item");
    }
    feed->wanted = malloc(size);
    if (!feed->wanted) {
        return sw_fail_memory(error);
    }
    memcpy(feed->wanted, bits.bytes, size);
    feed->stage = SW_FEED_LOADING;
    feed->item = 0;
    server->feeding = true;
    return SW_OK;
}

/* These return the bytes that they handled. */

static size_t send_catalog(sw_server *server, sw_session *session)
{
    sw_feed *feed = &session->feed;
    sw_content_id *ids = server->scratch;
    sw_packed column = sw_packed_of(ids, sizeof *ids, 0);
    while (feed->item < feed->catalog_count && column.most < CATALOG_IDS) {
        ids[column.most++] = sw_world_item(server->world, feed->item++)->id;
    }
    const sw_pb_Catalog catalog = {sw_packed_encoder(&column), feed->catalog_count,
                                   server->announced_bytes};
    sw_session_send(server, session, 0, sw_pb_ServerMessage_catalog_tag, sw_pb_Catalog_fields,
                    &catalog);
    if (feed->item == feed->catalog_count) {
        feed->stage = SW_FEED_WAITING;
    }
    return column.most * sizeof *ids;
}

static size_t fill_block(const sw_server *server, sw_feed *feed, uint8_t *block)
{
    size_t size = 0;
    while (feed->item < server->announced.item_count && size < SW_BLOCK_BYTES) {
        if (feed->item < feed->catalog_count &&
            !(feed->wanted[feed->item / 8] >> feed->item % 8 & 1)) {
            feed->item++;
            continue;
        }
        const sw_item *item = sw_world_item(server->world, feed->item);
        uint8_t prefix[SW_ITEM_PREFIX];
        sw_store_uint(prefix, item->size, sizeof prefix);
        const bool in_prefix = feed->offset < sizeof prefix;
        const uint8_t *from =
            in_prefix ? prefix + feed->offset : item->bytes + (feed->offset - sizeof prefix);
        const size_t left = sizeof prefix + (in_prefix ? 0 : item->size) - feed->offset;
        const size_t taken = left < SW_BLOCK_BYTES - size ? left : SW_BLOCK_BYTES - size;
        memcpy(block + size, from, taken);
        size += taken;
        feed->offset += taken;
        if (feed->offset == sizeof prefix + item->size) {
            feed->item++;
            feed->offset = 0;
        }
    }
    return size;
}

static size_t send_block(sw_server *server, sw_session *session)
{
    uint8_t *block = server->scratch;
    uint8_t *frame = block + SW_BLOCK_BYTES;
    const size_t size = fill_block(server, &session->feed, block);
    if (size == 0) {
        return 0;
    }
    sw_span zstd = {frame, ZSTD_compressCCtx(server->compressor, frame,
                                             SW_SCRATCH_BYTES - SW_BLOCK_BYTES, block, size, 1)};
    if (ZSTD_isError(zstd.size)) {
        sw_link_end(session->link, SW_NO_MEMORY);
    } else {
        sw_session_send(server, session, 0, sw_pb_ServerMessage_block_tag, sw_pb_Block_fields,
                        &(sw_pb_Block){sw_span_encoder(&zstd)});
    }
    return size;
}

static size_t send_settled(sw_server *server, sw_session *session)
{
    const sw_pb_Settled settled = {server->announced.item_count, server->announced.tick};
    sw_session_send(server, session, 0, sw_pb_ServerMessage_settled_tag, sw_pb_Settled_fields,
                    &settled);
    session->feed.stage = SW_FEED_LIVE;
    return 0;
}

static bool is_owed(const sw_server *server, const sw_session *session)
{
    const sw_feed *feed = &session->feed;
    return !session->link->ending &&
           (feed->stage == SW_FEED_CATALOG || feed->stage == SW_FEED_LOADING ||
            (feed->stage == SW_FEED_LIVE && feed->item < server->announced.item_count));
}

static bool has_room(const sw_session *session)
{
    const bool listing = session->feed.stage == SW_FEED_CATALOG;
    return session->link->queued[listing ? SW_CHANNEL_CONTROL : SW_CHANNEL_CONTENT] < QUEUED_BYTES;
}

static void serve(sw_server *server, sw_session *session)
{
    const sw_feed *feed = &session->feed;
    while (is_owed(server, session) && has_room(session) && server->feed_budget > 0) {
        size_t size;
        if (feed->stage == SW_FEED_CATALOG) {
            size = send_catalog(server, session);
        } else if (feed->item < server->announced.item_count) {
            size = send_block(server, session);
        } else {
            size = send_settled(server, session);
        }
        server->feed_budget -= (int64_t)size + MESSAGE_CHARGE;
    }
    server->feeding |= is_owed(server, session);
}

void sw_feed_send(sw_server *server)
{
    if (!server->feeding || server->feed_budget <= 0) {
        return;
    }
    server->feeding = false;
    /* Those who have joined come first: a download can wait, and the weather cannot. */
    for (size_t i = 0; i < server->session_count; i++) {
        if (server->sessions[i]->feed.stage == SW_FEED_LIVE) {
            serve(server, server->sessions[i]);
        }
    }
    const size_t first = server->feed_turn;
    for (size_t i = 0; i < server->session_count; i++) {
        const size_t index = (first + i) % server->session_count;
        if (server->feed_budget > 0) {
            server->feed_turn = index + 1;
        }
        serve(server, server->sessions[index]);
    }
}

#include "server/core/feed.h"

#include <inttypes.h>

#include "kernel/bounds.h"
#include "server/commons/agreed.h"

#define UNREAD_BACKLOG_BYTES (4U << 20) /* until the session's first reader comes */
#define BACKLOG_BYTES (64U << 20)

#define BATCH_BYTES (16U << 10)
#define QUEUED_BYTES (128U << 10) /* in a link, where they hold up its replies */
#define MOST_PASSED 65536         /* entries that one batch looks at */
#define PROGRESS_NS 100000000ULL  /* how often a reader hears that nothing has happened */

sw_status sw_feed_start(sw_feed *feed, sw_error *error)
{
    feed->first_tick = feed->backlog.start.tick = sw_sim_tick(feed->sim) + 1;
    return sw_backlog_grow(&feed->backlog, UNREAD_BACKLOG_BYTES) &&
                   SW_RESERVE(feed->backlog.scratch.bytes, feed->backlog.scratch.capacity,
                              2 * SW_MAX_MESSAGE_DATA)
               ? SW_OK
               : sw_fail_memory(error);
}

void sw_feed_free(sw_feed *feed)
{
    sw_backlog_free(&feed->backlog);
    free(feed->history.saved.bytes);
    free(feed->roster.at);
    free(feed->batch.bytes);
}

void sw_feed_expect_readers(sw_feed *feed)
{
    feed->history.changed |= !feed->history.has_readers;
    feed->history.has_readers = true;
    if (!sw_backlog_grow(&feed->backlog, BACKLOG_BYTES)) {
        sw_logger_write(feed->sessions->logger, SW_LOG_WARNING, "feed_backlog_small",
                        "there is no memory for the feed's backlog of %u MiB, so it keeps %u",
                        BACKLOG_BYTES >> 20, UNREAD_BACKLOG_BYTES >> 20);
    }
}

/* The place after the last event so far. */
static sw_feed_cursor end_of(const sw_feed *feed)
{
    return (sw_feed_cursor){.tick = sw_sim_tick(feed->sim) + 1};
}

static sw_writer *begin_batch(sw_feed *feed)
{
    feed->batch.size = 0;
    feed->batch.failed = false;
    return &feed->batch;
}

static void send_batch(sw_feed *feed, sw_session *session)
{
    sw_feed_reader *reader = &session->feed;
    sw_writer *batch = &feed->batch, *packet = &feed->sessions->message;
    const bool has_events = batch->size > 0;
    const sw_pb_Feed head = {.subscription = reader->subscription,
                             .epoch = feed->epoch,
                             .tick = reader->place.tick,
                             .index = reader->place.index};
    if (sw_message_encode(batch, sw_pb_Feed_fields, &head, NULL) != SW_OK ||
        sw_message_wrap(packet, 0, sw_pb_ServerMessage_feed_tag,
                        (sw_span){batch->bytes, batch->size}, NULL) != SW_OK) {
        sw_link_end(session->link, SW_NO_MEMORY);
        return;
    }
    reader->credit -= has_events ? (int64_t)batch->size : 0;
    reader->sent_ns = feed->sessions->now.ns;
    sw_link_send(session->link, SW_CHANNEL_CONTROL, (sw_span){packet->bytes, packet->size});
}

/* Takes a cursor of an earlier run back to where that run's history and this one's part. True if
 * the reader may have heard of later ticks, which are void. */
static bool rejoin_history(const sw_feed *feed, sw_feed_cursor *place, uint64_t *void_tick)
{
    if (place->epoch == 0 || place->epoch == feed->epoch) {
        return false;
    }
    const sw_run *run = sw_feed_history_find(&feed->history, place->epoch);
    const sw_feed_cursor parting = {.tick = run ? run->last_tick + 1 : 0};
    const bool past = sw_cursor_is_before(parting, *place);
    *place = past ? parting : *place;
    *void_tick = parting.tick;
    return past || !run || !run->whole;
}

static void write_gap(sw_feed *feed, const sw_session *session, sw_feed_cursor from)
{
    const sw_feed_cursor start = feed->backlog.start;
    const sw_event_detail detail = {.last_tick = start.tick - (start.index == 0)};
    sw_event_write(&feed->batch, &(sw_event){SW_EVENT_GAP, .tick = from.tick, .detail = &detail},
                   0);
    feed->stats.gaps++;
    sw_logger_write(feed->sessions->logger, SW_LOG_WARNING, "feed_gap",
                    "the feed of player %" PRIu64 " lacks events of ticks %" PRIu64 " to %" PRIu64,
                    session->player, from.tick, detail.last_tick);
}

/* All who are in the cluster now, in as many batches as that takes. */
static void write_visits(sw_feed *feed, sw_session *session)
{
    for (const sw_visit *visit = feed->agreed->visits; visit; visit = visit->hh.next) {
        if (feed->batch.size > SW_MAX_MESSAGE_BYTES / 2) {
            send_batch(feed, session);
            begin_batch(feed);
        }
        sw_roster_write(&(sw_roster){&(sw_member){visit->player, visit->role}, 1, 1},
                        session->feed.place.tick, &feed->batch);
    }
}

/* Finds the reader's place in the backlog, and tells it what is void, what is missing, and if it
 * cannot know, who is there. */
static void place_reader(sw_feed *feed, sw_session *session)
{
    sw_feed_reader *reader = &session->feed;
    sw_writer *batch = begin_batch(feed);
    bool needs_roster = reader->place.epoch == 0;
    uint64_t void_tick;
    if (rejoin_history(feed, &reader->place, &void_tick)) {
        sw_event_write(batch, &(sw_event){SW_EVENT_VOID, .tick = void_tick}, 0);
        needs_roster = true;
    }
    const sw_feed_cursor origin = {.tick = feed->history.resumed ? 1 : feed->first_tick};
    reader->place = sw_cursor_is_before(reader->place, origin) ? origin : reader->place;
    if (sw_cursor_is_before(reader->place, feed->backlog.start)) {
        write_gap(feed, session, reader->place);
        reader->place = feed->backlog.start;
        needs_roster = true;
    }
    const sw_roster *roster = &feed->backlog.at_head;
    reader->offset = feed->backlog.head;
    if (sw_cursor_is_before(reader->place, end_of(feed))) {
        batch->failed |=
            !sw_backlog_seek(&feed->backlog, reader->place, &reader->offset, &feed->roster);
        roster = &feed->roster;
    }
    if (needs_roster && reader->kinds & SW_EVENT_BIT(SW_EVENT_JOIN)) {
        sw_roster_write(roster, reader->place.tick, batch);
        if (feed->agreed) {
            write_visits(feed, session);
        }
    }
    reader->placed = true;
    send_batch(feed, session);
}

/* Moves the reader on by a batch, or to the end. */
static void fill_batch(sw_feed *feed, sw_feed_reader *reader)
{
    const sw_backlog *backlog = &feed->backlog;
    sw_writer *batch = begin_batch(feed);
    for (size_t passed = 0; reader->offset < backlog->head; passed++) {
        if (batch->size >= BATCH_BYTES || passed == MOST_PASSED) {
            return;
        }
        const sw_backlog_entry entry = sw_backlog_entry_at(backlog, reader->offset);
        if (reader->kinds & SW_EVENT_BIT(entry.kind)) {
            sw_backlog_copy(backlog, reader->offset, batch);
        }
        reader->offset = sw_backlog_after(reader->offset, entry);
        reader->place.tick = entry.tick;
        reader->place.index = entry.number;
    }
    reader->place = end_of(feed);
}

/* No reader gets this run's epoch before the recording has it, lest a crash orphan its cursor. */
static bool is_open(const sw_feed *feed)
{
    return sw_sim_tick(feed->sim) >= feed->first_tick &&
           (!feed->durability->recording || feed->durability->tick >= feed->first_tick);
}

static bool has_room(const sw_session *session)
{
    return session->feed.credit > 0 && !session->link->ending &&
           sw_link_state(session->link).queued[SW_CHANNEL_CONTROL] < QUEUED_BYTES;
}

static bool waits_for_its_tick(const sw_feed *feed, sw_feed_cursor place)
{
    return (place.epoch == 0 || place.epoch == feed->epoch) &&
           sw_cursor_is_before(end_of(feed), place);
}

static void serve(sw_feed *feed, sw_session *session)
{
    sw_feed_reader *reader = &session->feed;
    if (!is_open(feed) || !has_room(session) || waits_for_its_tick(feed, reader->place)) {
        return;
    }
    if (reader->placed && reader->offset < feed->backlog.tail) {
        reader->place.epoch = feed->epoch;
        reader->placed = false;
    }
    if (!reader->placed) {
        place_reader(feed, session);
    }
    for (bool more = true; more && has_room(session);) {
        fill_batch(feed, reader);
        more = feed->batch.size >= BATCH_BYTES;
        if (feed->batch.size > 0 || feed->batch.failed ||
            feed->sessions->now.ns - reader->sent_ns >= PROGRESS_NS) {
            send_batch(feed, session);
        }
    }
}

static sw_status subscribe(sw_feed *feed, sw_session *session, sw_span body, sw_error *error)
{
    sw_pb_Subscribe wish = sw_pb_Subscribe_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Subscribe_fields, &wish, error));
    session->feed = (sw_feed_reader){
        .subscribed = true,
        .subscription = wish.subscription,
        .kinds = (wish.kinds ? wish.kinds : UINT64_MAX) | SW_EVENT_BIT(SW_EVENT_GAP),
        .place =
            wish.has_tick ? (sw_feed_cursor){wish.epoch, wish.tick, wish.index, 0} : end_of(feed),
        .credit = wish.credit};
    sw_feed_expect_readers(feed);
    return SW_OK;
}

static sw_status add_credit(sw_feed_reader *reader, sw_span body, sw_error *error)
{
    sw_pb_Credit credit = sw_pb_Credit_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Credit_fields, &credit, error));
    reader->credit += reader->credit < UINT32_MAX ? credit.bytes : 0;
    return SW_OK;
}

sw_status sw_feed_take(sw_feed *feed, sw_session *session, const sw_message *message,
                       sw_error *error)
{
    SW_TRY(sw_session_need_admin(session, "have the feed", error));
    if (!sw_session_is_welcomed(session)) {
        return sw_fail(error, SW_MALFORMED, "the feed was asked for before the welcome");
    }
    SW_TRY(message->tag == sw_pb_ClientMessage_subscribe_tag
               ? subscribe(feed, session, message->body, error)
               : add_credit(&session->feed, message->body, error));
    if (session->feed.subscribed) {
        serve(feed, session);
    }
    return SW_OK;
}

static void keep_tick(sw_feed *feed)
{
    size_t count;
    const sw_event *events = sw_journal_events(&feed->sessions->journal, &count);
    for (size_t i = 0; i < count; i++) {
        sw_backlog_add(&feed->backlog, &events[i], (uint32_t)i + 1);
    }
    if (feed->sessions->journal.incomplete) {
        const sw_event_detail detail = {.last_tick = sw_sim_tick(feed->sim)};
        const sw_event gap = {SW_EVENT_GAP, .tick = detail.last_tick, .detail = &detail};
        sw_backlog_add(&feed->backlog, &gap, (uint32_t)count + 1);
        feed->stats.gaps++;
    }
    feed->stats.events += count;
}

bool sw_feed_tick(sw_feed *feed)
{
    keep_tick(feed);
    const sw_backlog *backlog = &feed->backlog;
    sw_feed_stats *stats = &feed->stats;
    stats->readers = stats->unsent_bytes = 0;
    for (size_t i = 0; feed->history.has_readers && i < feed->sessions->list.count; i++) {
        sw_session *session = feed->sessions->list.at[i];
        if (session->feed.subscribed) {
            serve(feed, session);
            const uint64_t unsent = session->feed.placed ? backlog->head - session->feed.offset : 0;
            stats->unsent_bytes = unsent > stats->unsent_bytes ? unsent : stats->unsent_bytes;
            stats->readers++;
        }
    }
    stats->bytes = backlog->head - backlog->tail;
    stats->capacity = backlog->capacity;
    stats->oldest_tick = backlog->start.tick + (backlog->start.index > 0);
    return stats->readers > 0 && !is_open(feed);
}

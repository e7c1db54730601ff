/* The backlog across a clean restart. It is saved as a Feed: the place where it starts, who was
 * there then, its events, and those that were waiting for the next tick. */
#include "kernel/tables/events.h"
#include "server/core/feed.h"

static void save(void *user, sw_writer *writer)
{
    sw_feed *feed = user;
    const sw_backlog *backlog = &feed->backlog;
    const sw_pb_Feed head = {.tick = backlog->start.tick, .index = backlog->start.index};
    sw_message_encode(writer, sw_pb_Feed_fields, &head, NULL);
    sw_roster_write(&backlog->at_tail, 0, writer);
    for (uint64_t offset = backlog->tail; offset < backlog->head;
         offset = sw_backlog_after(offset, sw_backlog_entry_at(backlog, offset))) {
        sw_backlog_copy(backlog, offset, writer);
    }
    size_t count;
    const sw_event *coming = sw_journal_coming(&feed->sessions->journal, feed->sim, &count);
    for (size_t i = 0; i < count; i++) {
        sw_event_write(writer, &coming[i], (uint32_t)i + 1);
    }
}

/* The file is outside input, so only what such an event has is taken. */
static bool restore_of_client(sw_feed *feed, const sw_read_event *read)
{
    const sw_event_detail *saved = &read->detail;
    const sw_event_detail detail = {.size = sizeof detail,
                                    .player = saved->player,
                                    .role = saved->role,
                                    .reason = saved->reason};
    const sw_event event = {read->event.kind, .tick = read->event.tick, .detail = &detail};
    if (read->number == 0) {
        return sw_roster_apply(&feed->backlog.at_tail, &event) &&
               sw_roster_apply(&feed->backlog.at_head, &event);
    }
    if (event.tick == feed->first_tick) {
        return sw_journal_add(&feed->sessions->journal, event.kind, &detail);
    }
    sw_backlog_add(&feed->backlog, &event, read->number);
    return true;
}

static bool restore_event(sw_feed *feed, const sw_read_event *read, sw_feed_cursor *last)
{
    const sw_event *event = &read->event;
    const sw_feed_cursor place = {.tick = event->tick, .index = read->number};
    if (read->number > 0) {
        if (!sw_event_type_of(event->kind) || !sw_cursor_is_before(*last, place) ||
            event->tick > feed->first_tick) {
            return false;
        }
        *last = place;
    }
    if (event->kind == SW_EVENT_JOIN || event->kind == SW_EVENT_LEAVE) {
        return restore_of_client(feed, read);
    }
    if (read->number == 0 || event->tick == feed->first_tick) {
        return event->kind == SW_EVENT_MESSAGE &&
               sw_journal_add(&feed->sessions->journal, event->kind, event->detail);
    }
    sw_backlog_add(&feed->backlog, event, read->number);
    return true;
}

static bool restore(sw_feed *feed, sw_span saved)
{
    sw_pb_Feed head = sw_pb_Feed_init_zero;
    if (sw_message_decode(saved, sw_pb_Feed_fields, &head, NULL) != SW_OK) {
        return false;
    }
    sw_feed_cursor last = {.tick = head.tick, .index = head.index};
    if (sw_cursor_is_before(feed->backlog.start, last)) {
        return false;
    }
    feed->backlog.start = last;
    sw_read_event read;
    sw_status status;
    while ((status = sw_event_read_next(&saved, &read, NULL)) == SW_OK) {
        if (!restore_event(feed, &read, &last)) {
            return false;
        }
    }
    return status == SW_NOT_FOUND;
}

void sw_feed_record(sw_feed *feed, sw_recorder *recorder)
{
    sw_feed_history *history = &feed->history;
    sw_recorder_share_feed(recorder, history);
    sw_feed_history_add_run(history, feed->epoch);
    history->save = save;
    history->user = feed;
    if (history->has_readers) {
        sw_feed_expect_readers(feed);
    }
    if (history->saved.size > 0 && history->saved_tick == sw_sim_tick(feed->sim) &&
        !restore(feed, (sw_span){history->saved.bytes, history->saved.size})) {
        sw_backlog *backlog = &feed->backlog;
        backlog->tail = backlog->head;
        backlog->start = (sw_feed_cursor){.tick = feed->first_tick};
        backlog->at_tail.count = backlog->at_head.count = 0;
        sw_logger_write(
            feed->sessions->logger, SW_LOG_WARNING, "recording_warning",
            "the feed's saved backlog cannot be read, so a reader that is behind will meet a gap");
    }
    free(history->saved.bytes);
    history->saved = (sw_writer){0};
}

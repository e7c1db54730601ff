#include "server/core/backlog.h"

#include <stdlib.h>

#include "kernel/assert.h"

void sw_backlog_free(sw_backlog *backlog)
{
    free(backlog->ring);
    free(backlog->at_tail.at);
    free(backlog->at_head.at);
    free(backlog->scratch.bytes);
}

/* Of `size` bytes at an offset, those before the ring wraps. */
static size_t first_part(const sw_backlog *backlog, uint64_t offset, size_t size)
{
    const size_t room = backlog->capacity - (offset & (backlog->capacity - 1));
    return size < room ? size : room;
}

static void store(sw_backlog *backlog, uint64_t offset, const void *bytes, size_t size)
{
    const size_t first = first_part(backlog, offset, size);
    memcpy(backlog->ring + (offset & (backlog->capacity - 1)), bytes, first);
    memcpy(backlog->ring, (const uint8_t *)bytes + first, size - first);
}

static void load(const sw_backlog *backlog, uint64_t offset, void *bytes, size_t size)
{
    const size_t first = first_part(backlog, offset, size);
    memcpy(bytes, backlog->ring + (offset & (backlog->capacity - 1)), first);
    memcpy((uint8_t *)bytes + first, backlog->ring, size - first);
}

bool sw_backlog_grow(sw_backlog *backlog, size_t capacity)
{
    SW_ASSERT((capacity & (capacity - 1)) == 0);
    if (capacity <= backlog->capacity) {
        return true;
    }
    sw_backlog grown = {.ring = malloc(capacity), .capacity = capacity};
    if (!grown.ring) {
        return false;
    }
    for (uint64_t offset = backlog->tail, size; offset < backlog->head; offset += size) {
        size = first_part(backlog, offset, backlog->head - offset);
        store(&grown, offset, backlog->ring + (offset & (backlog->capacity - 1)), size);
    }
    free(backlog->ring);
    backlog->ring = grown.ring;
    backlog->capacity = capacity;
    return true;
}

sw_backlog_entry sw_backlog_entry_at(const sw_backlog *backlog, uint64_t offset)
{
    SW_ASSERT(offset >= backlog->tail && offset < backlog->head);
    sw_backlog_entry entry;
    load(backlog, offset, &entry, sizeof entry);
    return entry;
}

void sw_backlog_copy(const sw_backlog *backlog, uint64_t offset, sw_writer *writer)
{
    const sw_backlog_entry entry = sw_backlog_entry_at(backlog, offset);
    uint8_t *to = sw_write_space(writer, entry.size);
    if (to) {
        load(backlog, offset + sizeof entry, to, entry.size);
    }
}

bool sw_roster_apply(sw_roster *roster, const sw_event *event)
{
    const sw_member member = {event->detail->player, (sw_role)event->detail->role};
    if (event->kind == SW_EVENT_JOIN) {
        return SW_LIST_PUSH(*roster, member);
    }
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->at[i].player == member.player && roster->at[i].role == member.role) {
            memmove(&roster->at[i], &roster->at[i + 1], (--roster->count - i) * sizeof member);
            break;
        }
    }
    return true;
}

void sw_roster_write(const sw_roster *roster, uint64_t tick, sw_writer *writer)
{
    SW_LIST_EACH (const sw_member, member, *roster) {
        const sw_event_detail detail = {
            .player = member->player, .role = member->role, .present = true};
        sw_event_write(writer, &(sw_event){SW_EVENT_JOIN, .tick = tick, .detail = &detail}, 0);
    }
}

static bool changes_roster(const sw_backlog *backlog, uint32_t kind)
{
    return !backlog->has_no_roster && (kind == SW_EVENT_JOIN || kind == SW_EVENT_LEAVE);
}

/* Brings a roster past the entry at `offset`. False if memory ran out. */
static bool pass(sw_backlog *backlog, uint64_t offset, sw_backlog_entry entry, sw_roster *roster)
{
    if (!changes_roster(backlog, entry.kind)) {
        return true;
    }
    uint8_t bytes[128];
    SW_ASSERT(entry.size <= sizeof bytes);
    sw_span span = {bytes, entry.size < sizeof bytes ? entry.size : sizeof bytes};
    load(backlog, offset + sizeof entry, bytes, span.size);
    sw_read_event read;
    return sw_event_read_next(&span, &read, NULL) == SW_OK && sw_roster_apply(roster, &read.event);
}

static void drop_oldest(sw_backlog *backlog)
{
    const sw_backlog_entry entry = sw_backlog_entry_at(backlog, backlog->tail);
    pass(backlog, backlog->tail, entry, &backlog->at_tail);
    backlog->tail = sw_backlog_after(backlog->tail, entry);
    backlog->start = (sw_feed_cursor){.tick = entry.tick, .index = entry.number};
}

void sw_backlog_add(sw_backlog *backlog, const sw_event *event, uint32_t number)
{
    sw_writer *encoded = &backlog->scratch;
    encoded->size = 0;
    encoded->failed = false;
    sw_event_write(encoded, event, number);
    const bool kept =
        (!changes_roster(backlog, event->kind) || sw_roster_apply(&backlog->at_head, event)) &&
        !encoded->failed;
    const sw_backlog_entry entry = {event->tick, number, (uint16_t)encoded->size,
                                    (uint16_t)event->kind};
    const uint64_t end = sw_backlog_after(backlog->head, entry);
    while (backlog->tail < backlog->head && (!kept || end - backlog->tail > backlog->capacity)) {
        drop_oldest(backlog);
    }
    if (kept) {
        store(backlog, backlog->head, &entry, sizeof entry);
        store(backlog, backlog->head + sizeof entry, encoded->bytes, encoded->size);
    } else {
        backlog->tail = end;
        backlog->start = (sw_feed_cursor){.tick = entry.tick, .index = number};
    }
    backlog->head = end;
}

bool sw_backlog_seek(sw_backlog *backlog, sw_feed_cursor place, uint64_t *offset, sw_roster *roster)
{
    roster->count = 0;
    bool whole = true;
    SW_LIST_EACH (const sw_member, member, backlog->at_tail) {
        whole &= SW_LIST_PUSH(*roster, *member);
    }
    for (*offset = backlog->tail; *offset < backlog->head;) {
        const sw_backlog_entry entry = sw_backlog_entry_at(backlog, *offset);
        if (sw_cursor_is_before(place,
                                (sw_feed_cursor){.tick = entry.tick, .index = entry.number})) {
            break;
        }
        whole &= pass(backlog, *offset, entry, roster);
        *offset = sw_backlog_after(*offset, entry);
    }
    return whole;
}

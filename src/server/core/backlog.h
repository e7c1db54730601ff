/* The feed's latest events, encoded, in a ring of fixed size that drops its oldest. */
#ifndef SW_SERVER_CORE_BACKLOG_H
#define SW_SERVER_CORE_BACKLOG_H

#include "kernel/list.h"
#include "net/game_codec.h"

typedef struct sw_member {
    sw_player_id player;
    sw_role role;
} sw_member;

/* Who is connected at some place in the feed, in order of joining. */
typedef SW_LIST_OF(sw_member) sw_roster;

/* What the ring has before each event. */
typedef struct sw_backlog_entry {
    uint64_t tick;
    uint32_t number; /* in its tick, from 1 */
    uint16_t size;   /* of the encoded event */
    uint16_t kind;
} sw_backlog_entry;

/* Starts zeroed but for `start`. An offset counts all the bytes that were ever added. */
typedef struct sw_backlog {
    uint8_t *ring;
    size_t capacity;      /* a power of two */
    uint64_t tail, head;  /* the offsets of the oldest entry, and of the next to come */
    sw_feed_cursor start; /* it has every event from here on */
    sw_roster at_tail, at_head;
    bool has_no_roster; /* as on a node, which may hear of a join and never of its leave */
    sw_writer scratch;
} sw_backlog;

void sw_backlog_free(sw_backlog *backlog);

/* Call before the first event. False, with nothing changed, if memory ran out. */
bool sw_backlog_grow(sw_backlog *backlog, size_t capacity);

/* If memory runs out, it drops all that it has, so that readers meet a gap. */
void sw_backlog_add(sw_backlog *backlog, const sw_event *event, uint32_t number);

sw_backlog_entry sw_backlog_entry_at(const sw_backlog *backlog, uint64_t offset);

static inline uint64_t sw_backlog_after(uint64_t offset, sw_backlog_entry entry)
{
    return offset + sizeof entry + entry.size;
}

/* Appends the entry at `offset` as one of a Feed's events. */
void sw_backlog_copy(const sw_backlog *backlog, uint64_t offset, sw_writer *writer);

/* The offset of the first event after a place, and who is connected there. False if memory ran
 * out. */
bool sw_backlog_seek(sw_backlog *backlog, sw_feed_cursor place, uint64_t *offset,
                     sw_roster *roster);

/* Takes a join or a departure. False if memory ran out. */
bool sw_roster_apply(sw_roster *roster, const sw_event *event);

/* Appends a join that is `present` for each. */
void sw_roster_write(const sw_roster *roster, uint64_t tick, sw_writer *writer);

#endif

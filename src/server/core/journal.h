/* The one ordered list of a tick's events: the joins, departures and messages that came before its
 * step, and then the simulation's. The feed, sw_server_events and the rules all read it. */
#ifndef SW_SERVER_CORE_JOURNAL_H
#define SW_SERVER_CORE_JOURNAL_H

#include <seaway/sim.h>
#include <seaway/token.h>

#include "kernel/bytes.h"
#include "kernel/event_list.h"
#include "kernel/list.h"

/* Events, and the names and data of the messages among them, in order. */
typedef struct sw_journal_page {
    sw_event_list list;
    sw_writer text;
} sw_journal_page;

/* The detail of a button's event, apart from the simulation's, so that `seen` can be filled in. */
typedef struct sw_journal_press {
    size_t index; /* in `events` */
    sw_event_detail detail;
} sw_journal_press;

/* Starts zeroed. */
typedef struct sw_journal {
    sw_journal_page coming; /* for the next tick; its messages have no pointers yet */
    sw_journal_page closed; /* the last tick's own */
    SW_LIST_OF(sw_event) events;
    SW_LIST_OF(sw_journal_press) presses;
    uint64_t lost, lost_before; /* for want of memory or past the simulation's limit: totals */
    uint64_t sim_dropped;
    bool incomplete; /* the last tick lacks some of its events */
} sw_journal;

void sw_journal_free(sw_journal *journal);

/* Copies an event for the next tick. False, and counted as lost, if memory ran out. */
bool sw_journal_add(sw_journal *journal, sw_event_kind kind, const sw_event_detail *detail);

void sw_journal_add_join(sw_journal *journal, sw_player_id player, sw_role role);
void sw_journal_add_leave(sw_journal *journal, sw_player_id player, sw_role role, sw_status reason);

/* Call after each step, with its events. What is added from then on belongs to the next. */
void sw_journal_close_tick(sw_journal *journal, const sw_sim *sim, const sw_event *simulated,
                           size_t count);

/* Those that wait for the next tick, until another is added. */
const sw_event *sw_journal_coming(sw_journal *journal, const sw_sim *sim, size_t *count);

/* They last until the next step. */
static inline const sw_event *sw_journal_events(const sw_journal *journal, size_t *count)
{
    *count = journal->events.count;
    return journal->events.at;
}

#endif

#include "server/core/journal.h"

#include <stdlib.h>

#include "sim/access.h"

void sw_journal_free(sw_journal *journal)
{
    sw_event_list_free(&journal->coming.list);
    sw_event_list_free(&journal->closed.list);
    free(journal->coming.text.bytes);
    free(journal->closed.text.bytes);
    free(journal->events.at);
    free(journal->presses.at);
}

bool sw_journal_add(sw_journal *journal, sw_event_kind kind, const sw_event_detail *detail)
{
    sw_journal_page *page = &journal->coming;
    const size_t start = page->text.size;
    if (kind == SW_EVENT_MESSAGE) {
        sw_write_bytes(&page->text, detail->name, strlen(detail->name) + 1);
        if (detail->data_size > 0) {
            sw_write_bytes(&page->text, detail->data, detail->data_size);
        }
        sw_write_uint(&page->text, 0, 1);
    }
    if (page->text.failed ||
        !sw_event_list_add(&page->list, &(sw_event){.kind = kind, .detail = detail})) {
        page->text.size = start;
        page->text.failed = false;
        journal->lost++;
        return false;
    }
    return true;
}

void sw_journal_add_join(sw_journal *journal, sw_player_id player, sw_role role)
{
    const sw_event_detail detail = {.size = sizeof detail, .player = player, .role = role};
    sw_journal_add(journal, SW_EVENT_JOIN, &detail);
}

void sw_journal_add_leave(sw_journal *journal, sw_player_id player, sw_role role, sw_status reason)
{
    const sw_event_detail detail = {
        .size = sizeof detail, .player = player, .role = role, .reason = reason};
    sw_journal_add(journal, SW_EVENT_LEAVE, &detail);
}

/* Gives its events their tick, and its messages their pointers. */
static void finish_page(sw_journal_page *page, uint64_t tick)
{
    const char *text = (const char *)page->text.bytes;
    for (size_t i = 0; i < page->list.count; i++) {
        page->list.at[i].tick = tick;
        if (page->list.at[i].kind == SW_EVENT_MESSAGE) {
            sw_event_detail *detail = &page->list.details[i];
            detail->name = text;
            text += strlen(text) + 1;
            detail->data = text;
            text += detail->data_size + 1;
        }
    }
}

static void append(sw_journal *journal, const sw_event *events, size_t count)
{
    if (!SW_LIST_ROOM(journal->events, count)) {
        journal->lost += count;
    } else if (count > 0) {
        memcpy(journal->events.at + journal->events.count, events, count * sizeof *events);
        journal->events.count += count;
    }
}

const sw_event *sw_journal_coming(sw_journal *journal, const sw_sim *sim, size_t *count)
{
    finish_page(&journal->coming, sw_sim_tick(sim) + 1);
    *count = journal->coming.list.count;
    return journal->coming.list.at;
}

/* One that there is no memory for keeps the simulation's `seen`. */
static void list_presses(sw_journal *journal)
{
    journal->presses.count = 0;
    for (size_t i = 0; i < journal->events.count; i++) {
        const sw_event *event = &journal->events.at[i];
        if (event->kind == SW_EVENT_INPUT && event->detail->channel_kind == SW_CHANNEL_BUTTON &&
            !SW_LIST_PUSH(journal->presses, (sw_journal_press){i, *event->detail})) {
            break;
        }
    }
    SW_LIST_EACH (const sw_journal_press, press, journal->presses) {
        journal->events.at[press->index].detail = &press->detail;
    }
}

void sw_journal_close_tick(sw_journal *journal, const sw_sim *sim, const sw_event *simulated,
                           size_t count)
{
    const sw_journal_page used = journal->closed;
    journal->closed = journal->coming;
    journal->coming = used;
    journal->coming.list.count = journal->coming.text.size = 0;
    finish_page(&journal->closed, sw_sim_tick(sim));

    journal->events.count = 0;
    append(journal, journal->closed.list.at, journal->closed.list.count);
    append(journal, simulated, count);
    list_presses(journal);

    const uint64_t dropped = sw_sim_statistics(sim).events_dropped;
    journal->lost += dropped - journal->sim_dropped;
    journal->sim_dropped = dropped;
    journal->incomplete = journal->lost > journal->lost_before;
    journal->lost_before = journal->lost;
}

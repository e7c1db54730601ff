/* A growing array of events that owns their details. */
#ifndef SW_KERNEL_EVENT_LIST_H
#define SW_KERNEL_EVENT_LIST_H

#include "kernel/tables/events.h"

/* Starts zeroed, and is emptied by zeroing `count`. */
typedef struct sw_event_list {
    sw_event *at;
    sw_event_detail *details; /* an event's detail, if it has one, is at the same index */
    size_t count, capacity, detail_capacity;
} sw_event_list;

/* Makes room for `count` events in all. False if memory ran out. */
bool sw_event_list_reserve(sw_event_list *list, size_t count);

/* Appends a copy of the event and its detail. False, with nothing added, if memory ran out. */
bool sw_event_list_add(sw_event_list *list, const sw_event *event);

void sw_event_list_free(sw_event_list *list);

#endif

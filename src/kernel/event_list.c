#include "kernel/event_list.h"

#include <stdlib.h>

#include "kernel/list.h"

enum { FEW_EVENTS = 4096 };

static bool reserve_details(sw_event_list *list, size_t count)
{
    if (count > list->detail_capacity) {
        if (!SW_RESERVE(list->details, list->detail_capacity, count)) {
            return false;
        }
        for (size_t i = 0; i < list->count; i++) {
            list->at[i].detail = list->at[i].detail ? &list->details[i] : NULL;
        }
    }
    return true;
}

bool sw_event_list_reserve(sw_event_list *list, size_t count)
{
    return reserve_details(list, count) && SW_RESERVE(list->at, list->capacity, count);
}

/* A world's worth of splashes, which have no details, makes room for few. */
bool sw_event_list_add(sw_event_list *list, const sw_event *event)
{
    const size_t count = list->count + 1;
    if (((event->detail || count <= FEW_EVENTS) && !reserve_details(list, count)) ||
        !SW_RESERVE(list->at, list->capacity, count)) {
        return false;
    }
    const size_t index = list->count++;
    list->at[index] = *event;
    if (event->detail) {
        list->details[index] = *event->detail;
        list->at[index].detail = &list->details[index];
    }
    return true;
}

void sw_event_list_free(sw_event_list *list)
{
    free(list->at);
    free(list->details);
}

/* The table of events. */
#ifndef SW_KERNEL_TABLES_EVENTS_H
#define SW_KERNEL_TABLES_EVENTS_H

#include <seaway/body.h>

#include "kernel/tables/schema.h"

/* How an event reaches a client. */
typedef enum sw_event_route {
    SW_ROUTE_URGENT = 1, /* the server sends it at once to all who see the body */
    SW_ROUTE_WITH_STATE, /* the same, but only while the client is not stepping the body itself */
    SW_ROUTE_PREDICTED,  /* likewise, and a client that steps the body makes it for itself */
    SW_ROUTE_TOUCH,      /* in the snapshot's list of touches, which has room for four kinds */
    SW_ROUTE_GAME        /* in no snapshot or track: only the game's side of a server has it */
} sw_event_route;

typedef struct sw_event_type {
    const char *name; /* in JSON and logs */
    sw_event_route route;
    const sw_schema *schema; /* the members of sw_event that it sets, but tick, body and position */
    const char *help;
    bool of_flooding; /* only a client that announces FLOODWATER is sent it */
    bool bodiless;    /* it has no `body` or `position` */
} sw_event_type;

/* NULL if there is no such kind, as when a later server sends one. */
const sw_event_type *sw_event_type_of(sw_event_kind kind);

static inline bool sw_event_is_touch(sw_event_kind kind)
{
    return sw_event_type_of(kind)->route == SW_ROUTE_TOUCH;
}

static inline bool sw_event_is_for_game(sw_event_kind kind)
{
    return sw_event_type_of(kind)->route == SW_ROUTE_GAME;
}

#endif

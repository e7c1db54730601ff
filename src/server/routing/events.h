/* Each event of a simulation is told on one node: the one that held its body. While a handover is
 * on its way nobody does, so the taker tells of those ticks once it has the body. */
#ifndef SW_SERVER_ROUTING_EVENTS_H
#define SW_SERVER_ROUTING_EVENTS_H

#include "kernel/event_list.h"
#include "kernel/list.h"

/* Starts zeroed. */
typedef struct sw_own_events {
    SW_LIST_OF(sw_event) told;
    sw_event_list untold[2]; /* of mirrors, in the last second or two: the older first */
    sw_event_list late;      /* those of them that are told now */
    uint64_t late_handovers; /* as last seen */
} sw_own_events;

void sw_own_events_free(sw_own_events *events);

#endif

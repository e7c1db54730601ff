/* The events of one step. */
#ifndef SW_SIM_EVENTS_H
#define SW_SIM_EVENTS_H

#include "kernel/event_list.h"
#include "kernel/keymap.h"
#include "sim/store/bodies.h"

/* Starts zeroed. */
typedef struct sw_events {
    sw_event_list list;
    uint64_t tick;         /* that they are stamped with */
    uint64_t dropped;      /* past the limit or for want of memory, in all */
    sw_keymap unfloatable; /* the models that SW_EVENT_CANNOT_FLOAT has named, by content ID */
} sw_events;

void sw_events_free(sw_events *events);

/* Empties the list, for the step that leads to `tick`. */
void sw_events_begin(sw_events *events, uint64_t tick);

void sw_events_add(sw_events *events, sw_event event);

/* An event at a body's present position. `joint` may be 0. */
void sw_events_add_body(sw_events *events, sw_event_kind kind, const sw_bodies *bodies,
                        uint32_t slot, sw_joint_id joint);

/* What a contact or sensor event tells. */
typedef struct sw_touch_report {
    sw_body_id bodies[2]; /* the second is 0 for the ground; a sensor's body is the first */
    sw_v3 position;       /* in the world */
    sw_v3 points[2];      /* the same in each body's frame, or the world's, as they lay then */
    sw_v3 normal;         /* from the second body towards the first */
    double impulse;       /* N s along the normal, over the tick */
    double speed;         /* at which they closed along it */
} sw_touch_report;

void sw_events_add_touch(sw_events *events, sw_event_kind kind, const sw_touch_report *touch);

#endif

/* The contact and sensor events of a run, kept beyond their steps. */
#ifndef SW_TESTS_SIM_EVENT_LOG_H
#define SW_TESTS_SIM_EVENT_LOG_H

#include "tests/sim/measure.h"

typedef struct logged_event {
    sw_event_kind kind;
    uint64_t tick;
    sw_body_id bodies[2];
    sw_v3 position, local_points[2], normal;
    double impulse, speed;
} logged_event;

/* Starts zeroed. */
typedef struct event_log {
    logged_event at[256];
    int count;
} event_log;

void log_ticks(event_log *log, sw_sim *sim, int ticks);
void log_seconds(event_log *log, sw_sim *sim, double seconds);

/* How many events of that kind name the body, on either side. */
int count_logged(const event_log *log, sw_event_kind kind, sw_body_id body);

/* The one event of that kind that names the body. Fails the test unless there is just one. */
logged_event only_logged(const event_log *log, sw_event_kind kind, sw_body_id body);

/* An event with its sides swapped if need be, so that the body is first. */
logged_event seen_from(logged_event event, sw_body_id body);

#endif

/* What the inspector keeps of recent ticks, for the page. */
#ifndef SW_INSPECTOR_HISTORY_H
#define SW_INSPECTOR_HISTORY_H

#include <jansson.h>
#include <seaway/debug.h>

#include "inspector/inspector.h"

#define SW_HISTORY_EVENTS 1024 /* looked through after a step */
#define SW_TRAIL_SECONDS 6     /* as in web/glsl/foam.glsl */
#define SW_TRAIL_POINTS 1024

typedef struct sw_trail_point {
    uint64_t tick;
    sw_body_id body;
    double at[2];
    float radius, speed;
} sw_trail_point;

/* A ring of splashes and wakes, for foam. Starts zeroed, and is emptied by zeroing `count`. */
typedef struct sw_trails {
    sw_trail_point points[SW_TRAIL_POINTS];
    uint64_t count;
} sw_trails;

/* Keeps those of the last step's events, or of the first of them if there are very many. */
void sw_trails_add(sw_trails *trails, const sw_sim *sim);

/* A count, then each point that is recent at `tick` and in sight: x, z, radius, speed and age in
 * seconds. */
void sw_trails_write(const sw_trails *trails, const sw_sight *sight, uint64_t tick,
                     uint32_t tick_rate, sw_writer *packet);

#define SW_RECENT_TOUCHES 4096

typedef struct sw_recent_touch {
    sw_event event; /* without its detail */
    float normal[3];
    float impulse;
} sw_recent_touch;

/* A ring of contact and sensor events. Starts zeroed, and is emptied by zeroing `count`. */
typedef struct sw_recent_touches {
    sw_recent_touch touches[SW_RECENT_TOUCHES];
    uint64_t count;
} sw_recent_touches;

/* Keeps those of the last step's events, or of the first of them if there are very many. */
void sw_recent_touches_add(sw_recent_touches *recent, const sw_sim *sim);

/* Which of them a page is to see. */
typedef struct sw_touch_filter {
    const sw_recent_touches *recent;
    uint64_t tick;   /* none later */
    sw_body_id body; /* only this body's; or with 0, those within `reach` of `center` */
    double center[2];
    double reach;
    const sw_sight *sight; /* which must cover both bodies */
} sw_touch_filter;

/* The newest few, newest first. */
json_t *sw_recent_touches_list(const sw_sim *sim, const sw_touch_filter *filter);

/* Marks where contacts began in the last second. */
void sw_recent_touches_draw(const sw_sim *sim, const sw_touch_filter *filter,
                            const sw_debug_draw *draw);

#define SW_LOAD_POINTS 120

/* The last minute of load, in half seconds. Starts zeroed. */
typedef struct sw_load_history {
    /* A ring. Each point is the mean and worst ms a tick, and bytes a second out and in. */
    float points[SW_LOAD_POINTS][4];
    uint64_t point_count;
    uint32_t clients;

    /* The point that is being gathered. */
    uint32_t ticks;
    uint64_t total_ns, worst_ns;
    uint64_t sent_before, received_before;
} sw_load_history;

void sw_load_history_add(sw_load_history *history, const sw_inspector_load *load,
                         uint32_t tick_rate);

/* A count, then the points from the oldest. */
void sw_load_history_write(const sw_load_history *history, sw_writer *packet);

/* Starts zeroed. */
typedef struct sw_inspector_history {
    sw_trails trails;
    sw_recent_touches touches;
    sw_load_history load;
} sw_inspector_history;

#endif

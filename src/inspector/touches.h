/* The last few seconds' contact and sensor events, which the page lists and marks. */
#ifndef SW_INSPECTOR_TOUCHES_H
#define SW_INSPECTOR_TOUCHES_H

#include <jansson.h>
#include <seaway/debug.h>
#include <seaway/sim.h>

#define SW_RECENT_TOUCHES 4096

typedef struct sw_recent_touch {
    sw_event event; /* without its detail */
    float normal[3];
    float impulse;
} sw_recent_touch;

/* A ring. Starts zeroed, and is emptied by zeroing `count`. */
typedef struct sw_recent_touches {
    sw_recent_touch touches[SW_RECENT_TOUCHES];
    uint64_t count;
} sw_recent_touches;

/* Keeps those of the last step's events, or of the first of them if there are very many. */
void sw_recent_touches_add(sw_recent_touches *recent, const sw_sim *sim);

/* Which of them a page is to see. `recent` may be NULL for none. */
typedef struct sw_touch_filter {
    const sw_recent_touches *recent;
    uint64_t tick;   /* none later */
    sw_body_id body; /* only this body's; or with 0, those within `reach` of `center` */
    double center[2];
    double reach;
} sw_touch_filter;

/* The newest few, newest first. */
json_t *sw_recent_touches_list(const sw_sim *sim, const sw_touch_filter *filter);

/* Marks where contacts began in the last second. */
void sw_recent_touches_draw(const sw_sim *sim, const sw_touch_filter *filter,
                            const sw_debug_draw *draw);

#endif

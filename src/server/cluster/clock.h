/* The cluster's clock, which needs no agreement between machines' own. It is the time that has run,
 * less the time that was given up. Each node takes the greatest of both that it hears. */
#ifndef SW_SERVER_CLUSTER_CLOCK_H
#define SW_SERVER_CLUSTER_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#include "sim/support/clock.h"

/* Starts zeroed, but for the rate. */
typedef struct sw_shared_clock {
    uint32_t rate;
    bool running;
    uint64_t origin_ns; /* by this machine's clock; it may have wrapped below 0 */
    uint64_t slipped_ns;

    /* The steps since it was last asked whether a node that is behind is catching up. */
    uint32_t late_steps;
    uint64_t window_ns, step_ns, longest_ns;
} sw_shared_clock;

uint64_t sw_clock_ns_of(const sw_shared_clock *clock, uint64_t tick);

/* Each is 0 until it runs. */
uint64_t sw_clock_run_ns(const sw_shared_clock *clock, uint64_t now_ns);
uint64_t sw_clock_tick(const sw_shared_clock *clock, uint64_t now_ns);

/* By this machine's clock. */
uint64_t sw_clock_deadline(const sw_shared_clock *clock, uint64_t tick, uint64_t now_ns);

/* Starts it there, unless it is running. */
void sw_clock_start(sw_shared_clock *clock, uint64_t tick, uint64_t now_ns);

/* `run_ns` is 0 from a clock that is not running. */
void sw_clock_hear(sw_shared_clock *clock, uint64_t run_ns, uint64_t slipped_ns, uint64_t now_ns);

/* Call as each step begins. Gives up the time that an overloaded node loses, so that the others
 * wait for it; but none for one that was held up, and is catching up. */
void sw_clock_note_step(sw_shared_clock *clock, uint64_t tick, uint64_t now_ns);

#endif

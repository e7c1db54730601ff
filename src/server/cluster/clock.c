#include "server/cluster/clock.h"

#define TOLERATED_NS (SW_SECOND_NS / 4)

enum { LEAST_STEPS = 4, MOST_STEPS = 16 }; /* in a window */

uint64_t sw_clock_ns_of(const sw_shared_clock *clock, uint64_t tick)
{
    return tick / clock->rate * SW_SECOND_NS +
           (tick % clock->rate * SW_SECOND_NS + clock->rate - 1) / clock->rate;
}

uint64_t sw_clock_run_ns(const sw_shared_clock *clock, uint64_t now_ns)
{
    return clock->running ? now_ns - clock->origin_ns : 0;
}

static uint64_t position_ns(const sw_shared_clock *clock, uint64_t now_ns)
{
    const uint64_t run_ns = sw_clock_run_ns(clock, now_ns);
    return run_ns > clock->slipped_ns ? run_ns - clock->slipped_ns : 0;
}

uint64_t sw_clock_tick(const sw_shared_clock *clock, uint64_t now_ns)
{
    const uint64_t ns = position_ns(clock, now_ns);
    return ns / SW_SECOND_NS * clock->rate + ns % SW_SECOND_NS * clock->rate / SW_SECOND_NS;
}

uint64_t sw_clock_deadline(const sw_shared_clock *clock, uint64_t tick, uint64_t now_ns)
{
    if (!clock->running) {
        return UINT64_MAX;
    }
    const uint64_t due_ns = sw_clock_ns_of(clock, tick) + clock->slipped_ns;
    const uint64_t run_ns = sw_clock_run_ns(clock, now_ns);
    return due_ns + now_ns > run_ns ? due_ns + now_ns - run_ns : 1;
}

void sw_clock_start(sw_shared_clock *clock, uint64_t tick, uint64_t now_ns)
{
    if (!clock->running) {
        clock->running = true;
        clock->origin_ns = now_ns - sw_clock_ns_of(clock, tick) - clock->slipped_ns;
    }
}

void sw_clock_hear(sw_shared_clock *clock, uint64_t run_ns, uint64_t slipped_ns, uint64_t now_ns)
{
    if (run_ns > sw_clock_run_ns(clock, now_ns)) {
        clock->running = true;
        clock->origin_ns = now_ns - run_ns;
    }
    if (slipped_ns > clock->slipped_ns) {
        clock->slipped_ns = slipped_ns;
    }
}

/* The longest step of the window is left out, as it may be a pause. */
void sw_clock_note_step(sw_shared_clock *clock, uint64_t tick, uint64_t now_ns)
{
    const uint64_t took_ns = now_ns - clock->step_ns, due_ns = sw_clock_ns_of(clock, tick);
    clock->step_ns = now_ns;
    if (position_ns(clock, now_ns) < due_ns + TOLERATED_NS) {
        clock->late_steps = 0;
        return;
    }
    if (clock->late_steps++ == 0) {
        clock->window_ns = clock->longest_ns = 0;
        return;
    }
    clock->window_ns += took_ns;
    clock->longest_ns = took_ns > clock->longest_ns ? took_ns : clock->longest_ns;
    const uint32_t steps = clock->late_steps - 1;
    if (steps == MOST_STEPS || (steps >= LEAST_STEPS && clock->window_ns >= TOLERATED_NS)) {
        const uint64_t usual_ns = (clock->window_ns - clock->longest_ns) / (steps - 1);
        const uint64_t tick_ns = sw_clock_ns_of(clock, 1), brisk_ns = tick_ns * 3 / 4;
        if (usual_ns > tick_ns) {
            /* It would never catch up. It is forgiven a little at a time, so that a slow moment in
             * a long catch-up does not stop the others for all of that. */
            const uint64_t owed_ns = position_ns(clock, now_ns) - due_ns - TOLERATED_NS;
            const uint64_t most_ns = 2 * usual_ns * steps;
            clock->slipped_ns += owed_ns < most_ns ? owed_ns : most_ns;
        } else if (usual_ns > brisk_ns) {
            clock->slipped_ns += (usual_ns - brisk_ns) * steps;
        }
        clock->late_steps = 1;
        clock->window_ns = clock->longest_ns = 0;
    }
}

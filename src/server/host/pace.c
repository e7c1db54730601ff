#include "server/host/pace.h"

uint64_t sw_pace_deadline(const sw_pace *pace)
{
    const uint64_t tick = pace->ticks + 1;
    return pace->origin_ns + tick / pace->rate * SW_SECOND_NS +
           tick % pace->rate * SW_SECOND_NS / pace->rate;
}

bool sw_pace_begin(sw_pace *pace, uint64_t now_ns)
{
    const uint64_t deadline = sw_pace_deadline(pace);
    if (now_ns > deadline + SW_CATCH_UP_NS) {
        const uint64_t slip = now_ns - deadline - SW_CATCH_UP_NS;
        pace->origin_ns += slip;
        pace->slipped_ns += slip;
    }
    pace->ticks++;
    const bool late = now_ns >= sw_pace_deadline(pace);
    pace->late_ticks += late;
    return late;
}

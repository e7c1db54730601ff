/* When each tick is due. Deadlines are counted from one origin, so rounding never adds up. */
#ifndef SW_SERVER_HOST_PACE_H
#define SW_SERVER_HOST_PACE_H

#include <stdbool.h>
#include <stdint.h>

#include "sim/support/clock.h"

/* Late ticks run back to back until they have caught up, but never for more than this much time. */
#define SW_CATCH_UP_NS (SW_SECOND_NS / 4)

typedef struct sw_pace {
    uint32_t rate;
    uint64_t origin_ns;
    uint64_t ticks;      /* begun since the origin */
    uint64_t late_ticks; /* begun when the one after was due already */
    uint64_t slipped_ns; /* wall time given up; no tick is ever skipped */
} sw_pace;

uint64_t sw_pace_deadline(const sw_pace *pace);

/* Notes that the tick which is due begins now, and says whether it is late. */
bool sw_pace_begin(sw_pace *pace, uint64_t now_ns);

#endif

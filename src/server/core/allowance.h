/* A token bucket that may go into debt, so that one large request is never refused for ever. */
#ifndef SW_SERVER_CORE_ALLOWANCE_H
#define SW_SERVER_CORE_ALLOWANCE_H

#include <stdint.h>

typedef struct sw_allowance {
    int64_t balance;
    int64_t burst;    /* the most that it holds */
    int64_t per_tick; /* what it gains */
} sw_allowance;

static inline sw_allowance sw_allowance_of(int64_t per_second, int64_t burst, uint32_t tick_rate)
{
    return (sw_allowance){burst, burst, (per_second + tick_rate - 1) / tick_rate};
}

static inline void sw_allowance_tick(sw_allowance *allowance)
{
    const int64_t balance = allowance->balance + allowance->per_tick;
    allowance->balance = balance < allowance->burst ? balance : allowance->burst;
}

#endif

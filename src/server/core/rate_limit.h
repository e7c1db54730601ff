/* A token bucket that may go into debt, so that one large request is never refused for ever. */
#ifndef SW_SERVER_CORE_RATE_LIMIT_H
#define SW_SERVER_CORE_RATE_LIMIT_H

#include <stdint.h>

typedef struct sw_rate_limit {
    int64_t balance;
    int64_t burst;    /* the most that it holds */
    int64_t per_tick; /* what it gains */
} sw_rate_limit;

static inline sw_rate_limit sw_rate_limit_of(int64_t per_second, int64_t burst, uint32_t tick_rate)
{
    return (sw_rate_limit){burst, burst, (per_second + tick_rate - 1) / tick_rate};
}

static inline void sw_rate_limit_tick(sw_rate_limit *limit)
{
    const int64_t balance = limit->balance + limit->per_tick;
    limit->balance = balance < limit->burst ? balance : limit->burst;
}

#endif

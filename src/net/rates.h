/* How fast a server lets a client send. The server enforces it, and the client keeps within it. */
#ifndef SW_NET_RATES_H
#define SW_NET_RATES_H

#include <seaway/token.h>

#define SW_BYTES_IN_A_MESSAGE 4096 /* a longer one counts as several */

typedef struct sw_message_rate {
    uint32_t per_second, burst;
} sw_message_rate;

static inline sw_message_rate sw_message_rate_of(sw_role role)
{
    return role == SW_ROLE_ADMIN ? (sw_message_rate){65536, 4096} : (sw_message_rate){600, 600};
}

static inline uint32_t sw_messages_in(size_t bytes)
{
    return 1 + (uint32_t)(bytes / SW_BYTES_IN_A_MESSAGE);
}

#endif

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

/* Of those, what a player may send to the game. */
#define SW_GAME_MESSAGES_A_SECOND 120
#define SW_GAME_MESSAGE_BURST 240
#define SW_GAME_RATE_REFUSAL                                                                       \
    "this client is over its limit of %d game messages a second, where each KiB of data counts "   \
    "as one more"

static inline uint32_t sw_game_messages_in(size_t data_size)
{
    return 1 + (uint32_t)(data_size / 1024);
}

#endif

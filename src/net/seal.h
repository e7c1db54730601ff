/* Sealing one connection's packets with ChaCha20-Poly1305. See docs/security.md. */
#ifndef SW_NET_SEAL_H
#define SW_NET_SEAL_H

#include <seaway/token.h>

#include "net/transport.h"

#define SW_RANDOM_SIZE 32

/* Starts zeroed, which is off. */
typedef struct sw_seal {
    bool on;
    uint8_t send_key[SW_KEY_SIZE], receive_key[SW_KEY_SIZE];
    uint64_t sent[SW_CHANNEL_COUNT];
    uint64_t expected[SW_CHANNEL_COUNT]; /* one past the highest number opened */
    uint64_t window;                     /* bit i: snapshot `expected` - 1 - i was opened */
} sw_seal;

/* Call before any other use of libsodium. */
sw_status sw_sodium_start(sw_error *error);

void sw_seal_start(sw_seal *seal, const uint8_t secret[SW_KEY_SIZE],
                   const uint8_t client_random[SW_RANDOM_SIZE],
                   const uint8_t server_random[SW_RANDOM_SIZE], bool as_server);

/* The bytes that sealing adds. */
size_t sw_seal_overhead(const sw_seal *seal, sw_net_channel channel);

/* Writes `size` bytes, and the overhead, to `packet`. The seal must be on. */
void sw_seal_close(sw_seal *seal, sw_net_channel channel, const uint8_t *bytes, size_t size,
                   uint8_t *packet);

/* Opens a packet in place, and narrows the arguments to its content. False if it was altered,
 * forged or replayed. */
bool sw_seal_open(sw_seal *seal, sw_net_channel channel, uint8_t **bytes, size_t *size);

#endif

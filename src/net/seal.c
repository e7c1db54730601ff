#include "net/seal.h"

#include <sodium.h>
#include <string.h>

#include "kernel/assert.h"
#include "kernel/bytes.h"
#include "kernel/error.h"

#define TAG_SIZE crypto_aead_chacha20poly1305_ietf_ABYTES
#define NONCE_SIZE crypto_aead_chacha20poly1305_ietf_NPUBBYTES
#define WINDOW 64

sw_status sw_sodium_start(sw_error *error)
{
    return sodium_init() < 0 ? sw_fail(error, SW_IO, "libsodium found no source of randomness")
                             : SW_OK;
}

void sw_seal_start(sw_seal *seal, const uint8_t secret[SW_KEY_SIZE],
                   const uint8_t client_random[SW_RANDOM_SIZE],
                   const uint8_t server_random[SW_RANDOM_SIZE], bool as_server)
{
    uint8_t randoms[2 * SW_RANDOM_SIZE];
    memcpy(randoms, client_random, SW_RANDOM_SIZE);
    memcpy(randoms + SW_RANDOM_SIZE, server_random, SW_RANDOM_SIZE);
    uint8_t keys[2 * SW_KEY_SIZE]; /* the client's for sending, then the server's */
    crypto_generichash(keys, sizeof keys, randoms, sizeof randoms, secret, SW_KEY_SIZE);
    *seal = (sw_seal){.on = true};
    memcpy(as_server ? seal->receive_key : seal->send_key, keys, SW_KEY_SIZE);
    memcpy(as_server ? seal->send_key : seal->receive_key, keys + SW_KEY_SIZE, SW_KEY_SIZE);
    sodium_memzero(keys, sizeof keys);
}

/* Reliable packets arrive in order, so only snapshots need to carry part of their number. */
static size_t number_size(sw_net_channel channel)
{
    return channel == SW_CHANNEL_SNAPSHOTS ? sizeof(uint16_t) : 0;
}

size_t sw_seal_overhead(const sw_seal *seal, sw_net_channel channel)
{
    return seal->on ? number_size(channel) + TAG_SIZE : 0;
}

static void make_nonce(uint8_t nonce[NONCE_SIZE], sw_net_channel channel, uint64_t number)
{
    sw_store_uint(nonce, channel, sizeof(uint32_t));
    sw_store_uint(nonce + sizeof(uint32_t), number, sizeof(uint64_t));
}

void sw_seal_close(sw_seal *seal, sw_net_channel channel, const uint8_t *bytes, size_t size,
                   uint8_t *packet)
{
    SW_ASSERT(seal->on);
    const uint64_t number = seal->sent[channel]++;
    uint8_t nonce[NONCE_SIZE];
    make_nonce(nonce, channel, number);
    sw_store_uint(packet, number, number_size(channel));
    crypto_aead_chacha20poly1305_ietf_encrypt(packet + number_size(channel), NULL, bytes, size,
                                              NULL, 0, NULL, nonce, seal->send_key);
}

/* The number nearest to the expected one that ends in the packet's 16 bits. False if it has been
 * opened before, or is too old to tell. */
static bool fresh_number(const sw_seal *seal, const uint8_t *packet, uint64_t *number)
{
    const uint64_t expected = seal->expected[SW_CHANNEL_SNAPSHOTS];
    const uint64_t low = sw_load_uint(packet, sizeof(uint16_t));
    const uint16_t ahead = (uint16_t)(low - expected);
    if (ahead <= INT16_MAX) {
        *number = expected + ahead;
        return true;
    }
    const uint64_t age = UINT16_MAX - ahead;
    *number = expected - 1 - age;
    return age < expected && age < WINDOW && !(seal->window >> age & 1);
}

static void note_opened(sw_seal *seal, sw_net_channel channel, uint64_t number)
{
    uint64_t *expected = &seal->expected[channel];
    const uint64_t advance = number >= *expected ? number + 1 - *expected : 0;
    *expected += advance;
    if (channel == SW_CHANNEL_SNAPSHOTS) {
        seal->window = advance < WINDOW ? seal->window << advance : 0;
        seal->window |= 1ULL << (*expected - 1 - number);
    }
}

bool sw_seal_open(sw_seal *seal, sw_net_channel channel, uint8_t **bytes, size_t *size)
{
    if (!seal->on) {
        return true;
    }
    const size_t overhead = sw_seal_overhead(seal, channel);
    uint64_t number = seal->expected[channel];
    if (*size < overhead ||
        (channel == SW_CHANNEL_SNAPSHOTS && !fresh_number(seal, *bytes, &number))) {
        return false;
    }
    uint8_t nonce[NONCE_SIZE];
    make_nonce(nonce, channel, number);
    uint8_t *text = *bytes + number_size(channel);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(text, NULL, NULL, text,
                                                  *size - number_size(channel), NULL, 0, nonce,
                                                  seal->receive_key) != 0) {
        return false;
    }
    note_opened(seal, channel, number);
    *bytes = text;
    *size -= overhead;
    return true;
}

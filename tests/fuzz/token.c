/* Join tokens as text, tickets as a hello carries them, the claims inside one, and key files. */
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "net/seal.h"
#include "net/ticket.h"
#include "tests/fuzz/fuzz.h"

enum { HEAD = 1 + SW_TICKET_ID_SIZE, TAG = crypto_aead_xchacha20poly1305_ietf_ABYTES };

static const uint8_t key[SW_KEY_SIZE] = {7};

/* None that a fuzzer makes may pass. */
static void forge(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    sw_ticket ticket;
    if (!text || sw_token_verify(key, text, 0, NULL, NULL) != SW_TOKEN_FORGED ||
        sw_ticket_open(key, data, size, &ticket, NULL) != SW_TOKEN_FORGED) {
        abort();
    }
    free(text);
}

/* As a faulty backend with the right key would. What is accepted must be fit to issue. */
static void seal_as_claims(const uint8_t *data, size_t size)
{
    uint8_t bytes[SW_TICKET_SIZE] = {1};
    uint8_t subkey[SW_KEY_SIZE];
    crypto_kdf_derive_from_key(subkey, sizeof subkey, 1, "seaway-1", key);
    crypto_aead_xchacha20poly1305_ietf_encrypt(bytes + HEAD, NULL, data, size, bytes, 1, NULL,
                                               bytes + 1, subkey);
    sw_ticket ticket;
    char token[SW_TOKEN_SIZE];
    if (sw_ticket_open(key, bytes, HEAD + size + TAG, &ticket, NULL) == SW_OK &&
        (sw_token_make(key, &ticket.def, token, NULL) != SW_OK ||
         sw_token_verify(key, token, 0, NULL, NULL) != SW_OK)) {
        abort();
    }
}

static void load_as_key(const uint8_t *data, size_t size)
{
    const int fd = memfd_create("key", MFD_CLOEXEC);
    if (fd < 0 || write(fd, data, size) != (ssize_t)size) {
        abort();
    }
    char path[64];
    uint8_t loaded[SW_KEY_SIZE];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    sw_key_load(path, loaded, NULL);
    close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (sw_sodium_start(NULL) != SW_OK) {
        abort();
    }
    forge(data, size);
    load_as_key(data, size);
    if (size <= SW_TICKET_SIZE - HEAD - TAG) {
        seal_as_claims(data, size);
    }
    return 0;
}

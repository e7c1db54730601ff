/* Join tokens as text, and tickets as a hello carries them. None that a fuzzer makes may pass. */
#include <stdlib.h>
#include <string.h>

#include "net/seal.h"
#include "net/ticket.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint8_t key[SW_KEY_SIZE] = {7};
    char *text = strndup((const char *)data, size);
    sw_ticket ticket;
    if (!text || sw_sodium_start(NULL) != SW_OK ||
        sw_token_verify(key, text, 0, NULL, NULL) != SW_TOKEN_FORGED ||
        sw_ticket_open(key, data, size, &ticket, NULL) != SW_TOKEN_FORGED) {
        abort();
    }
    free(text);
    return 0;
}

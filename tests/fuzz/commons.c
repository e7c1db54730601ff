/* Entries of the commons' log, each after a byte of length. Whatever state they lead to must be fit
 * to store and to read back. */
#include "server/commons/commons.h"

#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

static void follow(sw_broker *broker, const char *log)
{
    (void)broker, (void)log;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_broker broker = {.follow = follow};
    sw_commons commons;
    sw_commons_open(&commons, &broker, 1, (sw_log_sink){0});
    commons.watched = true;
    sw_reader input = {.bytes = data, .size = size};
    for (uint64_t number = 1; number <= 32; number++) {
        const size_t length = sw_read_uint(&input, 1);
        const sw_heard heard = {
            SW_HEARD_ENTRY, SW_COMMONS_LOG, number, {sw_read_bytes(&input, length), length}};
        if (input.failed || sw_commons_hear(&commons, &heard, NULL) != SW_OK) {
            break;
        }
    }
    sw_writer whole = {0};
    sw_agreed read = {0};
    sw_agreed_write(&commons.agreed, NULL, &whole);
    if (sw_agreed_read(&read, &(sw_reader){.bytes = whole.bytes, .size = whole.size}, NULL) !=
            SW_OK ||
        read.values.digest != commons.agreed.values.digest) {
        abort();
    }
    sw_agreed_free(&read);
    free(whole.bytes);
    sw_commons_free(&commons);
    return 0;
}

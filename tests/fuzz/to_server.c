/* Datagrams and messages that reach a server. */
#include "tests/fuzz/conversation.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    converse(data, size, true);
    return 0;
}

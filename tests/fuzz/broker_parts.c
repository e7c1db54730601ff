/* The parts in which nodes' messages and entries come from NATS, each behind a byte of length. */
#include <stdlib.h>

#include "server/cluster/nats_parts.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_assembler assembler = {0};
    sw_reader reader = {.bytes = data, .size = size};
    for (uint64_t now_ns = 0; reader.at < size; now_ns += SW_PARTS_LAST_NS / 8) {
        const size_t length = sw_read_uint(&reader, 1);
        const sw_span part = {sw_read_bytes(&reader, length), length};
        if (reader.failed) {
            break;
        }
        sw_span whole;
        void *owned;
        if (sw_assembler_add(&assembler, part, now_ns, &whole, &owned) == SW_ASSEMBLED_WHOLE) {
            for (size_t i = 0; i < whole.size; i++) {
                (void)*(const volatile uint8_t *)&whole.bytes[i];
            }
            free(owned);
        }
    }
    sw_assembler_clear(&assembler);
    return 0;
}

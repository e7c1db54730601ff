/* For targets whose input damages something valid. No seed can then go stale, and the shortest
 * input already gets past every check of a length, a hash or a tick. */
#ifndef SW_TESTS_FUZZ_EDITS_H
#define SW_TESTS_FUZZ_EDITS_H

#include <stdlib.h>

#include "server/cluster/wire.h"

/* An edit is a place in two bytes, and then a kind in two bits under a length. */
static inline void apply_edit(sw_reader *input, sw_writer *bytes)
{
    enum { FLIP, REPLACE, INSERT, CUT };
    const size_t at = sw_read_uint(input, 2) % (bytes->size + 1), after = bytes->size - at;
    const size_t how = sw_read_uint(input, 1), kind = how % 4, length = how / 4;
    if (input->failed) {
        return;
    }
    if (kind == FLIP && after > 0) {
        bytes->bytes[at] ^= (uint8_t)(length < 48 ? length : 1U << length % 8);
    } else if (kind == CUT) {
        const size_t kept = length > 0 && length < after ? after - length : 0;
        if (kept > 0) {
            memmove(bytes->bytes + at, bytes->bytes + at + length, kept);
        }
        bytes->size = at + kept;
    } else if (kind != FLIP && length > 0) {
        const uint8_t *added = sw_read_bytes(input, length);
        const size_t replaced = kind == INSERT ? 0 : length < after ? length : after;
        if (added && (replaced == length || sw_write_space(bytes, length - replaced))) {
            memmove(bytes->bytes + at + length, bytes->bytes + at + replaced, after - replaced);
            memcpy(bytes->bytes + at, added, length);
        }
    }
}

/* A copy with up to `most` edits. It has no room to spare, so that ASan sees a read past its end.
 * Free its bytes. */
static inline sw_span edited_copy(sw_span original, sw_reader *input, uint64_t most)
{
    sw_writer bytes = {0};
    if (original.size > 0) {
        sw_write_bytes(&bytes, original.bytes, original.size);
    }
    for (; most > 0 && !input->failed; most--) {
        apply_edit(input, &bytes);
    }
    return (sw_span){bytes.size > 0 ? realloc(bytes.bytes, bytes.size) : bytes.bytes, bytes.size};
}

#endif

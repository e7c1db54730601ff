/* The runs of bits that a track's writer makes. */
#ifndef SW_REPLAY_FILE_TRACK_BITS_H
#define SW_REPLAY_FILE_TRACK_BITS_H

#include "kernel/assert.h"
#include "kernel/list.h"
#include "kernel/simd.h"
#include "net/snapshot/bits.h"

#define SW_TRACK_MOST_BODY_BYTES 256

/* Codes of any length, least significant bit first. */
typedef struct sw_track_bits {
    SW_LIST_OF(uint8_t) bytes; /* `count` is not used */
    size_t at;                 /* in bits */
    uint64_t last;             /* the bits of the byte that is not yet whole */
    bool failed;               /* memory ran out */
} sw_track_bits;

/* Before the codes of so many bodies, which then need no checks. */
SW_INLINE bool sw_track_make_room(sw_track_bits *bits, size_t bodies)
{
    bits->failed |= !SW_LIST_RESERVE(bits->bytes, bits->at / 8 + bodies * SW_TRACK_MOST_BODY_BYTES);
    return !bits->failed;
}

SW_INLINE void sw_track_put_bits(sw_track_bits *bits, uint64_t value, unsigned count)
{
    SW_ASSERT(count <= SW_MAX_FIELD_BITS && bits->at / 8 + 8 <= bits->bytes.capacity);
    const size_t at = bits->at;
    const uint64_t word = bits->last | value << at % 8;
    sw_store_uint(bits->bytes.at + at / 8, word, sizeof word);
    bits->last = word >> (at % 8 + count) / 8 * 8;
    bits->at = at + count;
}

/* As sw_put_code, whose writer holds only a datagram. */
SW_INLINE void sw_track_put_code(sw_track_bits *bits, uint64_t value, unsigned order)
{
    const uint64_t shifted = value + (UINT64_C(1) << order);
    const unsigned zeroes = sw_bit_length(shifted >> (order + 1)), length = zeroes + order;
    if (zeroes + 1 + length <= SW_MAX_FIELD_BITS) {
        sw_track_put_bits(bits, (sw_low_bits(shifted, length) << 1 | 1) << zeroes,
                          zeroes + 1 + length);
    } else {
        sw_track_put_bits(bits, UINT64_C(1) << zeroes, zeroes + 1);
        sw_track_put_bits(bits, sw_low_bits(shifted, length), length);
    }
}

SW_INLINE void sw_track_put_signed(sw_track_bits *bits, int32_t value, unsigned order)
{
    sw_track_put_code(bits, (uint32_t)value << 1 ^ (uint32_t)(value >> 31), order);
}

/* Appends them, padded to a byte, and empties them. */
static inline void sw_track_move_bits(sw_track_bits *bits, sw_writer *out)
{
    if (bits->at > 0) {
        sw_write_bytes(out, bits->bytes.at, (bits->at + 7) / 8);
    }
    out->failed |= bits->failed;
    *bits = (sw_track_bits){.bytes = bits->bytes};
}

#endif

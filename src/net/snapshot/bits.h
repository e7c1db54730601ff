/* Fields of any number of bits, least significant first. A failure sticks, so callers check once,
 * at the end. */
#ifndef SW_NET_SNAPSHOT_BITS_H
#define SW_NET_SNAPSHOT_BITS_H

#include "kernel/assert.h"
#include "kernel/bytes.h"
#include "net/snapshot/limits.h"

#define SW_MAX_FIELD_BITS 56

typedef struct sw_bit_writer {
    size_t at, limit; /* in bits */
    bool full;
    uint8_t bytes[SW_MAX_DATAGRAM + 8]; /* a field is stored as a whole word */
} sw_bit_writer;

typedef struct sw_bit_reader {
    const uint8_t *bytes;
    size_t size; /* in bytes */
    size_t at;   /* in bits */
    bool failed; /* read past the end or met a bad field; later reads give 0 */
} sw_bit_reader;

static inline uint64_t sw_low_bits(uint64_t value, unsigned count)
{
    return value & ((UINT64_C(1) << count) - 1);
}

static inline void sw_put_bits(sw_bit_writer *writer, uint64_t value, unsigned count)
{
    SW_ASSERT(count <= SW_MAX_FIELD_BITS && writer->limit <= 8 * SW_MAX_DATAGRAM);
    if (writer->full || writer->at + count > writer->limit) {
        writer->full = true;
        return;
    }
    uint8_t *to = writer->bytes + writer->at / 8;
    const unsigned used = writer->at % 8;
    sw_store_uint(to, sw_low_bits(*to, used) | sw_low_bits(value, count) << used, sizeof value);
    writer->at += count;
}

/* Whether all since `start` fitted. If not, it is taken back, and writing can go on from there. */
static inline bool sw_bit_writer_fitted(sw_bit_writer *writer, size_t start)
{
    const bool fitted = !writer->full;
    writer->at = fitted ? writer->at : start;
    writer->full = false;
    return fitted;
}

void sw_bit_writer_start(sw_bit_writer *writer, size_t capacity);

/* Copies out what was written, padded with zeroes to a whole byte, and returns its size. */
size_t sw_bit_writer_finish(sw_bit_writer *writer, uint8_t *out);

/* Returns `flag`, so that an optional field reads as `if (sw_put_flag(...))`. */
static inline bool sw_put_flag(sw_bit_writer *writer, bool flag)
{
    sw_put_bits(writer, flag, 1);
    return flag;
}

/* Of a value below 2^63. */
static inline unsigned sw_bit_length(uint64_t value)
{
    return 63U - ((unsigned)__builtin_clzll(value << 1 | 1) & 63U);
}

/* An exponential Golomb code, short for values up to about 2^order. Values are below 2^54. */
static inline void sw_put_code(sw_bit_writer *writer, uint64_t value, unsigned order)
{
    const uint64_t shifted = value + (UINT64_C(1) << order);
    const unsigned zeroes = sw_bit_length(shifted >> (order + 1));
    const unsigned length = zeroes + order;
    if (zeroes + 1 + length <= SW_MAX_FIELD_BITS) {
        sw_put_bits(writer, (shifted << 1 | 1) << zeroes, zeroes + 1 + length);
    } else {
        sw_put_bits(writer, UINT64_C(1) << zeroes, zeroes + 1);
        sw_put_bits(writer, shifted, length);
    }
}

static inline void sw_put_signed_code(sw_bit_writer *writer, int64_t value, unsigned order)
{
    sw_put_code(writer, sw_fold_sign(value), order);
}

/* Three signed codes. Poses are most of a server's traffic, and this mostly stores them at once. */
static inline __attribute__((always_inline)) void
sw_put_three_codes(sw_bit_writer *writer, const int32_t values[3], const unsigned orders[3])
{
    uint64_t bits = 0;
    unsigned count = 0;
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++)
    {
        const uint64_t shifted = sw_fold_sign(values[i]) + (UINT64_C(1) << orders[i]);
        const unsigned length = 63U - (unsigned)__builtin_clzll(shifted);
        const unsigned zeroes = length - orders[i];
        bits |= ((shifted ^ UINT64_C(1) << length) << 1 | 1) << ((count + zeroes) & 63U);
        count += zeroes + 1 + length;
    }
    if (count <= SW_MAX_FIELD_BITS) {
        sw_put_bits(writer, bits, count);
        return;
    }
    for (int i = 0; i < 3; i++) {
        sw_put_signed_code(writer, values[i], orders[i]);
    }
}

/* A few fields that are coded once, and put in many datagrams. */
typedef struct sw_coded_bits {
    uint8_t count; /* 0 for none */
    uint8_t bytes[31];
} sw_coded_bits;

/* All that `writer` holds, or none if that is too much. */
sw_coded_bits sw_coded_bits_of(const sw_bit_writer *writer);
void sw_put_coded_bits(sw_bit_writer *writer, const sw_coded_bits *coded);

/* A length and then the value, for large values such as ticks and IDs. */
void sw_put_wide(sw_bit_writer *writer, uint64_t value);
void sw_put_signed_wide(sw_bit_writer *writer, int64_t value);

/* A count and then the bytes. */
void sw_put_string(sw_bit_writer *writer, const void *bytes, size_t size);

/* The same, but where that is shorter, a byte that is 0 takes one bit. */
void sw_put_sparse_string(sw_bit_writer *writer, const void *bytes, size_t size);

uint64_t sw_get_bits(sw_bit_reader *reader, unsigned count);
bool sw_get_flag(sw_bit_reader *reader);

/* Each fails the reader on a value whose magnitude exceeds `most`. */
uint64_t sw_get_code(sw_bit_reader *reader, unsigned order, uint64_t most);
int64_t sw_get_signed_code(sw_bit_reader *reader, unsigned order, uint64_t most);
uint64_t sw_get_wide(sw_bit_reader *reader, uint64_t most);
int64_t sw_get_signed_wide(sw_bit_reader *reader, uint64_t most);
size_t sw_get_string(sw_bit_reader *reader, void *bytes, size_t most);
size_t sw_get_sparse_string(sw_bit_reader *reader, void *bytes, size_t most);

/* Whether all was read without a failure, and only padding is left. */
bool sw_bit_reader_done(sw_bit_reader *reader);

#endif

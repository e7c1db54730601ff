#include "net/snapshot/bits.h"

enum { WIDE_LENGTH_BITS = 6, STRING_ORDER = 4, SPARSE_BYTES_IN_A_FIELD = SW_MAX_FIELD_BITS / 9 };

void sw_bit_writer_start(sw_bit_writer *writer, size_t capacity)
{
    writer->at = 0;
    writer->bytes[0] = 0;
    writer->limit = 8 * (capacity < SW_MAX_DATAGRAM ? capacity : SW_MAX_DATAGRAM);
    writer->full = false;
}

size_t sw_bit_writer_finish(sw_bit_writer *writer, uint8_t *out)
{
    sw_put_bits(writer, 0, (8 - writer->at % 8) % 8);
    memcpy(out, writer->bytes, writer->at / 8);
    return writer->at / 8;
}

void sw_put_wide(sw_bit_writer *writer, uint64_t value)
{
    sw_put_bits(writer, sw_bit_length(value), WIDE_LENGTH_BITS);
    sw_put_bits(writer, value, sw_bit_length(value));
}

void sw_put_signed_wide(sw_bit_writer *writer, int64_t value)
{
    sw_put_wide(writer, sw_fold_sign(value));
}

sw_coded_bits sw_coded_bits_of(const sw_bit_writer *writer)
{
    sw_coded_bits coded = {0};
    if (!writer->full && writer->at <= 8 * (sizeof coded.bytes - sizeof(uint64_t))) {
        coded.count = (uint8_t)writer->at;
        memcpy(coded.bytes, writer->bytes, (writer->at + 7) / 8);
    }
    return coded;
}

void sw_put_coded_bits(sw_bit_writer *writer, const sw_coded_bits *coded)
{
    for (unsigned at = 0; at < coded->count; at += SW_MAX_FIELD_BITS) {
        const unsigned left = coded->count - at;
        sw_put_bits(writer, sw_load_uint(coded->bytes + at / 8, sizeof(uint64_t)),
                    left < SW_MAX_FIELD_BITS ? left : SW_MAX_FIELD_BITS);
    }
}

void sw_put_string(sw_bit_writer *writer, const void *bytes, size_t size)
{
    sw_put_code(writer, size, STRING_ORDER);
    const uint8_t *next = bytes;
    for (; size >= sizeof(uint64_t); size -= SW_MAX_FIELD_BITS / 8) {
        sw_put_bits(writer, sw_load_uint(next, sizeof(uint64_t)), SW_MAX_FIELD_BITS);
        next += SW_MAX_FIELD_BITS / 8;
    }
    for (; size > 0; size--) {
        sw_put_bits(writer, *next++, 8);
    }
}

void sw_put_sparse_string(sw_bit_writer *writer, const void *bytes, size_t size)
{
    size_t zeroes = 0;
    for (size_t i = 0; i < size; i++) {
        zeroes += ((const uint8_t *)bytes)[i] == 0;
    }
    if (!sw_put_flag(writer, 8 * zeroes > size)) {
        sw_put_string(writer, bytes, size);
        return;
    }
    sw_put_code(writer, size, STRING_ORDER);
    for (size_t first = 0; first < size; first += SPARSE_BYTES_IN_A_FIELD) {
        uint64_t bits = 0;
        unsigned count = 0;
        for (size_t i = first; i < size && i < first + SPARSE_BYTES_IN_A_FIELD; i++) {
            const uint64_t byte = ((const uint8_t *)bytes)[i];
            bits |= (byte << 1 | (byte != 0)) << count;
            count += byte != 0 ? 9 : 1;
        }
        sw_put_bits(writer, bits, count);
    }
}

/* The next SW_MAX_FIELD_BITS bits or more, with zeroes past the end. */
static uint64_t peek(const sw_bit_reader *reader)
{
    const size_t first = reader->at / 8;
    const size_t left = reader->size - first;
    const uint64_t word = left >= sizeof word ? sw_load_uint(reader->bytes + first, sizeof word)
                          : left > 0          ? sw_load_uint(reader->bytes + first, left)
                                              : 0;
    return word >> reader->at % 8;
}

uint64_t sw_get_bits(sw_bit_reader *reader, unsigned count)
{
    if (reader->failed || count > SW_MAX_FIELD_BITS || reader->at + count > reader->size * 8) {
        reader->failed = true;
        return 0;
    }
    const uint64_t value = sw_low_bits(peek(reader), count);
    reader->at += count;
    return value;
}

bool sw_get_flag(sw_bit_reader *reader)
{
    return sw_get_bits(reader, 1) != 0;
}

static uint64_t within(sw_bit_reader *reader, uint64_t value, uint64_t most)
{
    reader->failed = reader->failed || value > most;
    return reader->failed ? 0 : value;
}

uint64_t sw_get_code(sw_bit_reader *reader, unsigned order, uint64_t most)
{
    const unsigned zeroes =
        (unsigned)__builtin_ctzll(peek(reader) | UINT64_C(1) << SW_MAX_FIELD_BITS);
    sw_get_bits(reader, zeroes + 1);
    const uint64_t low = sw_get_bits(reader, zeroes + order);
    if (reader->failed) {
        return 0;
    }
    return within(reader, (low | UINT64_C(1) << (zeroes + order)) - (UINT64_C(1) << order), most);
}

int64_t sw_get_signed_code(sw_bit_reader *reader, unsigned order, uint64_t most)
{
    return sw_unfold_sign(sw_get_code(reader, order, 2 * most));
}

uint64_t sw_get_wide(sw_bit_reader *reader, uint64_t most)
{
    const unsigned length = (unsigned)sw_get_bits(reader, WIDE_LENGTH_BITS);
    return within(reader, sw_get_bits(reader, length), most);
}

int64_t sw_get_signed_wide(sw_bit_reader *reader, uint64_t most)
{
    return sw_unfold_sign(sw_get_wide(reader, 2 * most));
}

size_t sw_get_string(sw_bit_reader *reader, void *bytes, size_t most)
{
    const size_t size = (size_t)sw_get_code(reader, STRING_ORDER, most);
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)sw_get_bits(reader, 8);
    }
    return size;
}

size_t sw_get_sparse_string(sw_bit_reader *reader, void *bytes, size_t most)
{
    if (!sw_get_flag(reader)) {
        return sw_get_string(reader, bytes, most);
    }
    const size_t size = (size_t)sw_get_code(reader, STRING_ORDER, most);
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = sw_get_flag(reader) ? (uint8_t)sw_get_bits(reader, 8) : 0;
    }
    return size;
}

bool sw_bit_reader_done(sw_bit_reader *reader)
{
    const uint64_t padding = sw_get_bits(reader, (8 - reader->at % 8) % 8);
    return !reader->failed && padding == 0 && reader->at == reader->size * 8;
}

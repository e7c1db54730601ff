#include "kernel/bytes.h"

#include <string.h>

#include "kernel/list.h"
#include "kernel/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "numbers are stored and hashed as they lie in memory");

uint8_t *sw_write_space(sw_writer *writer, size_t size)
{
    /* The spare byte keeps `bytes` from being NULL when nothing has been written. */
    if (writer->failed || size >= SIZE_MAX - writer->size ||
        !SW_RESERVE(writer->bytes, writer->capacity, writer->size + size + 1)) {
        writer->failed = true;
        return NULL;
    }
    writer->size += size;
    return writer->bytes + writer->size - size;
}

void sw_write_bytes(sw_writer *writer, const void *bytes, size_t size)
{
    uint8_t *space = sw_write_space(writer, size);
    if (space && size > 0) {
        memcpy(space, bytes, size);
    }
}

void sw_write_uint(sw_writer *writer, uint64_t value, size_t width)
{
    uint8_t *space = sw_write_space(writer, width);
    if (space) {
        sw_store_uint(space, value, width);
    }
}

void sw_write_varint(sw_writer *writer, uint64_t value)
{
    uint8_t *at = sw_write_space(writer, (size_t)(70 - __builtin_clzll(value | 1)) / 7);
    if (!at) {
        return;
    }
    for (; value >= 0x80; value >>= 7) {
        *at++ = (uint8_t)(value | 0x80);
    }
    *at = (uint8_t)value;
}

void sw_write_name(sw_writer *writer, const char *name)
{
    const size_t length = strnlen(name, SW_NAME_SIZE - 1);
    sw_write_uint(writer, length, 1);
    sw_write_bytes(writer, name, length);
}

const uint8_t *sw_read_bytes(sw_reader *reader, size_t size)
{
    if (reader->failed || !reader->bytes || size > reader->size - reader->at) {
        reader->failed = true;
        return NULL;
    }
    reader->at += size;
    return reader->bytes + reader->at - size;
}

uint64_t sw_read_uint(sw_reader *reader, size_t width)
{
    const uint8_t *bytes = sw_read_bytes(reader, width);
    return bytes ? sw_load_uint(bytes, width) : 0;
}

uint64_t sw_read_varint(sw_reader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint64_t byte = sw_read_uint(reader, 1);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80 && (shift < 63 || byte < 2)) {
            return reader->failed ? 0 : value;
        }
    }
    reader->failed = true;
    return 0;
}

void sw_read_into(sw_reader *reader, void *to, size_t size)
{
    const uint8_t *bytes = sw_read_bytes(reader, size);
    if (bytes) {
        memcpy(to, bytes, size);
    } else {
        memset(to, 0, size);
    }
}

void sw_read_sparse(sw_reader *reader, void *values, uint32_t count, size_t width)
{
    const uint64_t mask = sw_read_uint(reader, count / 8);
    for (uint32_t i = 0; i < count; i++) {
        sw_store_uint((uint8_t *)values + i * width,
                      mask >> i & 1 ? sw_read_uint(reader, width) : 0, width);
    }
}

void sw_read_name(sw_reader *reader, char name[SW_NAME_SIZE])
{
    memset(name, 0, SW_NAME_SIZE);
    const size_t length = (size_t)sw_read_uint(reader, 1);
    const uint8_t *text = length < SW_NAME_SIZE ? sw_read_bytes(reader, length) : NULL;
    if (text) {
        memcpy(name, text, length);
    }
    if (strlen(name) != length || sw_name_check(name, NULL) != SW_OK) {
        name[0] = '\0';
        reader->failed = true;
    }
}

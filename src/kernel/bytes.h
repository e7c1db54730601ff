/* Little-endian fields in a byte buffer. A failure sticks, so callers check once, at the end. */
#ifndef SW_KERNEL_BYTES_H
#define SW_KERNEL_BYTES_H

#include <seaway/base.h>

/* Starts zeroed and grows on the heap. Set `size` to 0 to reuse it; free `bytes` when done. */
typedef struct sw_writer {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed; /* memory ran out */
} sw_writer;

typedef struct sw_reader {
    const uint8_t *bytes;
    size_t size, at;
    bool failed; /* read past the end or met a bad field; later reads give 0 */
} sw_reader;

/* Appends `size` bytes for the caller to fill, or gives NULL. */
uint8_t *sw_write_space(sw_writer *writer, size_t size);
void sw_write_bytes(sw_writer *writer, const void *bytes, size_t size);
void sw_write_uint(sw_writer *writer, uint64_t value, size_t width); /* width: 1 to 8 bytes */
void sw_write_varint(sw_writer *writer, uint64_t value);             /* LEB128 */
void sw_write_f32s(sw_writer *writer, const float *values, size_t count);
void sw_write_f64s(sw_writer *writer, const double *values, size_t count);
void sw_write_name(sw_writer *writer, const char *name); /* a length byte, then the text */

/* Consumes `size` bytes and points at them, or gives NULL. */
const uint8_t *sw_read_bytes(sw_reader *reader, size_t size);
uint64_t sw_read_uint(sw_reader *reader, size_t width);
uint64_t sw_read_varint(sw_reader *reader);
void sw_read_f32s(sw_reader *reader, float *values, size_t count);
void sw_read_f64s(sw_reader *reader, double *values, size_t count);
void sw_read_name(sw_reader *reader, char name[SW_NAME_SIZE]); /* fails on a bad name */

static inline void sw_store_uint(uint8_t *to, uint64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        to[i] = (uint8_t)(value >> 8 * i);
    }
}

static inline uint64_t sw_load_uint(const uint8_t *from, size_t width)
{
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value |= (uint64_t)from[i] << 8 * i;
    }
    return value;
}

#endif

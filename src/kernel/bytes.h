/* Little-endian fields in a byte buffer. A failure sticks, so callers check once, at the end. */
#ifndef SW_KERNEL_BYTES_H
#define SW_KERNEL_BYTES_H

#include <seaway/base.h>
#include <string.h>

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
void sw_write_name(sw_writer *writer, const char *name); /* a length byte, then the text */

/* Consumes `size` bytes and points at them, or gives NULL. */
const uint8_t *sw_read_bytes(sw_reader *reader, size_t size);
void sw_read_into(sw_reader *reader, void *to, size_t size); /* zeroes on failure */
uint64_t sw_read_uint(sw_reader *reader, size_t width);
uint64_t sw_read_varint(sw_reader *reader);
void sw_read_name(sw_reader *reader, char name[SW_NAME_SIZE]); /* fails on a bad name */

static inline void sw_write_f32s(sw_writer *writer, const float *values, size_t count)
{
    sw_write_bytes(writer, values, count * sizeof *values);
}

static inline void sw_read_f32s(sw_reader *reader, float *values, size_t count)
{
    sw_read_into(reader, values, count * sizeof *values);
}

static inline void sw_write_f64s(sw_writer *writer, const double *values, size_t count)
{
    sw_write_bytes(writer, values, count * sizeof *values);
}

static inline void sw_read_f64s(sw_reader *reader, double *values, size_t count)
{
    sw_read_into(reader, values, count * sizeof *values);
}

static inline void sw_store_uint(uint8_t *to, uint64_t value, size_t width)
{
    memcpy(to, &value, width);
}

static inline uint64_t sw_load_uint(const uint8_t *from, size_t width)
{
    uint64_t value = 0;
    memcpy(&value, from, width);
    return value;
}

/* The zigzag code: 0, -1, 1, -2, ... become 0, 1, 2, 3, ... */
static inline uint64_t sw_fold_sign(int64_t value)
{
    return value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1;
}

static inline int64_t sw_unfold_sign(uint64_t value)
{
    return value & 1 ? -(int64_t)(value >> 1) - 1 : (int64_t)(value >> 1);
}

/* An array of 8, 16, 24 or 32 integers that are mostly 0: a bit for each that is not, and then
 * those. Gives the end of what it stored. */
static inline uint8_t *sw_store_sparse(uint8_t *to, const void *values, uint32_t count,
                                       size_t width)
{
    uint8_t *at = to + count / 8;
    uint32_t mask = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t value = sw_load_uint((const uint8_t *)values + i * width, width);
        if (value != 0) {
            mask |= 1U << i;
            at = (uint8_t *)memcpy(at, &value, width) + width;
        }
    }
    sw_store_uint(to, mask, count / 8);
    return at;
}

void sw_read_sparse(sw_reader *reader, void *values, uint32_t count, size_t width);

#endif

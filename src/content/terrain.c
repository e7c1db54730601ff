#include "content/terrain.h"

#include <inttypes.h>
#include <math.h>

#include "kernel/assert.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

static sw_status check_size(uint64_t columns, uint64_t rows, sw_error *error)
{
    if (columns > SW_MAX_HEIGHTMAP_SIDE || rows > SW_MAX_HEIGHTMAP_SIDE) {
        return sw_fail(error, SW_LIMIT,
                       "%" PRIu64 " x %" PRIu64 " samples are past the limit of %d a side", columns,
                       rows, SW_MAX_HEIGHTMAP_SIDE);
    }
    if (columns < 2 || rows < 2) {
        return sw_fail(error, SW_INVALID,
                       "a heightmap needs at least 2 x 2 samples, not %" PRIu64 " x %" PRIu64,
                       columns, rows);
    }
    return SW_OK;
}

sw_status sw_terrain_allocate(uint64_t columns, uint64_t rows, sw_arena *arena, sw_terrain *terrain,
                              sw_error *error)
{
    SW_TRY(check_size(columns, rows, error));
    terrain->columns = (uint32_t)columns;
    terrain->rows = (uint32_t)rows;
    terrain->samples = sw_arena_alloc(arena, (size_t)(columns * rows), sizeof(uint16_t));
    return terrain->samples ? SW_OK : sw_fail_memory(error);
}

sw_status sw_terrain_unpack(const uint8_t *bytes, size_t width, sw_byte_order order,
                            sw_terrain *terrain, sw_error *error)
{
    const size_t count = (size_t)terrain->columns * terrain->rows;
    SW_ASSERT(width == 1 || width == 2);
    const size_t high = order == SW_BIG_ENDIAN ? 0 : 1;
    for (size_t i = 0; i < count; i++, bytes += width) {
        const uint32_t sample = width == 1 ? bytes[0] : bytes[high] * 256U + bytes[1 - high];
        if (sample > terrain->full_scale) {
            return sw_fail(error, SW_MALFORMED, "sample %zu is %u, above the full scale of %u", i,
                           sample, terrain->full_scale);
        }
        terrain->samples[i] = (uint16_t)sample;
    }
    return SW_OK;
}

static size_t stored_width(const sw_terrain *terrain)
{
    return terrain->full_scale > UINT8_MAX ? 2 : 1;
}

void sw_terrain_encode(const sw_terrain *terrain, sw_writer *writer)
{
    sw_write_uint(writer, terrain->columns, 4);
    sw_write_uint(writer, terrain->rows, 4);
    sw_write_uint(writer, terrain->full_scale, 2);
    sw_write_f64s(writer, terrain->min, 3);
    sw_write_f64s(writer, terrain->max, 3);

    const size_t count = (size_t)terrain->columns * terrain->rows;
    const size_t width = stored_width(terrain);
    uint8_t *bytes = sw_write_space(writer, count * width);
    for (size_t i = 0; bytes && i < count; i++, bytes += width) {
        bytes[width - 1] = (uint8_t)(terrain->samples[i] >> 8);
        bytes[0] = (uint8_t)terrain->samples[i];
    }
}

sw_status sw_terrain_decode(sw_reader *reader, sw_arena *arena, sw_terrain *terrain,
                            sw_error *error)
{
    const uint64_t columns = sw_read_uint(reader, 4);
    const uint64_t rows = sw_read_uint(reader, 4);
    terrain->full_scale = (uint32_t)sw_read_uint(reader, 2);
    sw_read_f64s(reader, terrain->min, 3);
    sw_read_f64s(reader, terrain->max, 3);
    if (reader->failed || terrain->full_scale == 0) {
        return sw_fail(error, SW_MALFORMED, "the terrain's header is damaged");
    }
    SW_TRY(sw_terrain_check_corners(terrain->min, terrain->max, error));
    SW_TRY(check_size(columns, rows, error));

    const uint8_t *bytes = sw_read_bytes(reader, (size_t)(columns * rows) * stored_width(terrain));
    if (!bytes) {
        return sw_fail(error, SW_MALFORMED, "the terrain's samples are truncated");
    }
    SW_TRY(sw_terrain_allocate(columns, rows, arena, terrain, error));
    return sw_terrain_unpack(bytes, stored_width(terrain), SW_LITTLE_ENDIAN, terrain, error);
}

sw_status sw_terrain_check_corners(const double min[3], const double max[3], sw_error *error)
{
    const double least_span[3] = {1e-3, 0.0, 1e-3};
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabs(min[axis]) <= SW_MAX_DISTANCE && fabs(max[axis]) <= SW_MAX_DISTANCE)) {
            return sw_fail(error, SW_LIMIT, "the terrain reaches past the limit of 1,000 km");
        }
        if (max[axis] - min[axis] < least_span[axis]) {
            return sw_fail(error, SW_INVALID, "max: its %c, %g, must be above min's, %g",
                           "xyz"[axis], max[axis], min[axis]);
        }
    }
    return SW_OK;
}

void sw_terrain_sample_range(const sw_terrain *terrain, uint16_t range[2])
{
    uint16_t lowest = UINT16_MAX, highest = 0;
    for (size_t i = 0; i < (size_t)terrain->columns * terrain->rows; i++) {
        lowest = terrain->samples[i] < lowest ? terrain->samples[i] : lowest;
        highest = terrain->samples[i] > highest ? terrain->samples[i] : highest;
    }
    range[0] = lowest;
    range[1] = highest;
}

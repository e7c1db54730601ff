/* Headerless heightmaps. Only the length says what they hold, so the samples' smoothness is used
 * to catch a wrong guess. */
#include <stdlib.h>

#include "import/heightmap/formats.h"

/* Fewer bytes than this say nothing by their smoothness. */
enum { TELLING_BYTES = 512 };

/* The side of a square of `count` samples, or 0. */
static size_t square_side(size_t count)
{
    const size_t side = (size_t)sqrt((double)count);
    return side * side == count ? side : 0;
}

/* The summed change between bytes `gap` apart, taking every `stride`th from `first`. */
static uint64_t roughness(const sw_heightmap_file *file, size_t first, size_t stride, size_t gap)
{
    uint64_t sum = 0;
    for (size_t i = first; i + gap < file->size; i += stride) {
        sum += (uint64_t)abs(file->bytes[i + gap] - file->bytes[i]);
    }
    return sum;
}

/* In 8-bit ground a byte is most like the next; in wider samples, like the one four on. */
static bool looks_wider_than_bytes(const sw_heightmap_file *file)
{
    return file->size >= TELLING_BYTES &&
           roughness(file, 0, 1, 1) > roughness(file, 0, 1, 4) * 5 / 4;
}

static sw_status infer_layout(const sw_heightmap_file *file, uint32_t bits, size_t grid[2],
                              size_t *width, sw_error *error)
{
    const size_t as_words = file->size % 2 == 0 && bits != 8 ? square_side(file->size / 2) : 0;
    const size_t as_bytes = bits != 16 ? square_side(file->size) : 0;
    if (as_words == 0 && as_bytes == 0) {
        return sw_fail(error, SW_INVALID,
                       "its size is ambiguous: %zu bytes are no square of %s samples; state "
                       "`size: [columns, rows]`, or see whether the file is truncated",
                       file->size, bits == 0 ? "8- or 16-bit" : (bits == 8 ? "8-bit" : "16-bit"));
    }
    if (bits == 0 && as_words == 0 && as_bytes % 2 == 0 && looks_wider_than_bytes(file)) {
        return sw_fail(error, SW_INVALID,
                       "its size is ambiguous: %zu bytes fit %zu x %zu 8-bit samples, but they "
                       "look wider; state `bits` and `size: [columns, rows]` (32-bit samples are "
                       "not read)",
                       file->size, as_bytes, as_bytes);
    }
    *width = as_words ? 2 : 1;
    grid[0] = grid[1] = as_words ? as_words : as_bytes;
    return SW_OK;
}

static sw_status stated_layout(const sw_heightmap_file *file, uint32_t bits, const size_t grid[2],
                               size_t *width, sw_error *error)
{
    const size_t count = grid[0] * grid[1];
    *width = bits ? bits / 8 : (file->size == count ? 1 : 2);
    if (file->size != count * *width) {
        return sw_fail(error, SW_INVALID,
                       "it has %zu bytes, but %zu x %zu samples of %zu bits take %zu", file->size,
                       grid[0], grid[1], *width * 8, count * *width);
    }
    return SW_OK;
}

/* The summed change between samples `gap` apart, from at most some thousands of places. */
static uint64_t row_roughness(const sw_terrain *terrain, size_t gap)
{
    const size_t count = (size_t)terrain->columns * (terrain->rows - 2);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i += count / 4099 + 1) {
        sum += (uint64_t)abs(terrain->samples[i + gap] - terrain->samples[i]);
    }
    return sum;
}

/* Grids of 4:1, 16:9 and 9:4 have as many samples as a square. */
static void warn_if_oblong(const sw_heightmap_file *file, const sw_terrain *terrain)
{
    static const uint32_t ratios[][2] = {{2, 1}, {1, 2}, {4, 3}, {3, 4}, {3, 2}, {2, 3}};
    const uint32_t side = terrain->columns;
    for (size_t i = 0; i < SW_COUNT(ratios); i++) {
        const uint32_t a = ratios[i][0], b = ratios[i][1], columns = side * a / b;
        if (side % (a * b) == 0 &&
            4 * row_roughness(terrain, columns) < row_roughness(terrain, side)) {
            sw_notes_warn(file->notes,
                          "%s is far smoother read as %u x %u samples; state `size: [%u, %u]`, or "
                          "`size: %u` to keep it square",
                          file->source->heightmap, columns, side * b / a, columns, side * b / a,
                          side);
            return;
        }
    }
}

sw_status sw_heightmap_read_raw(const sw_heightmap_file *file, uint32_t bits, sw_terrain *terrain,
                                sw_error *error)
{
    const sw_terrain_source *source = file->source;
    size_t grid[2] = {source->size[0], source->size[1]};
    size_t width;
    SW_TRY(grid[0] ? stated_layout(file, bits, grid, &width, error)
                   : infer_layout(file, bits, grid, &width, error));
    SW_TRY(sw_terrain_allocate(grid[0], grid[1], file->arena, terrain, error));
    terrain->full_scale = width == 2 ? UINT16_MAX : UINT8_MAX;

    if (width == 2 && !source->byte_order_stated && file->size >= TELLING_BYTES &&
        roughness(file, 1, 2, 2) > 4 * roughness(file, 0, 2, 2) + 8 * file->size) {
        sw_notes_warn(file->notes,
                      "%s is far smoother read as big-endian; state `byte_order: big`, or "
                      "`byte_order: little` to keep it as it is",
                      source->heightmap);
    }
    SW_TRY(sw_terrain_unpack(file->bytes, width, source->byte_order, terrain, error));
    if (source->size[0] == 0 && file->size >= TELLING_BYTES) {
        warn_if_oblong(file, terrain);
    }
    return SW_OK;
}

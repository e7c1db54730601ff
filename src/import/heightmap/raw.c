/* Headerless heightmaps. Only the length says what they hold, so the samples' smoothness is used
 * to catch a wrong guess. */
#include <stdio.h>
#include <stdlib.h>

#include "import/heightmap/levels.h"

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

static uint64_t pattern_at(const sw_heightmap_file *file, size_t index, size_t width,
                           sw_byte_order order)
{
    const uint64_t little = sw_load_uint(file->bytes + index * width, width);
    return order == SW_BIG_ENDIAN ? __builtin_bswap64(little) >> (64 - 8 * width) : little;
}

/* Other bytes, read as floats, give huge numbers or only vanishing ones. A mark for no data is
 * huge too, but is one number. */
static bool could_be_floats(const sw_heightmap_file *file, size_t width, sw_byte_order order)
{
    const size_t count = file->size / width;
    size_t changes = 0, huge = 0, tiny = 0;
    double last = 0.0, mark = 0.0;
    for (size_t i = 0; i < count; i += count / 4099 + 1) {
        const double size = fabs(sw_sample_value(pattern_at(file, i, width, order),
                                                 SW_SAMPLES_FLOAT, (unsigned)width * 8));
        mark = mark == 0.0 && size >= SW_LEVEL_NO_DATA ? size : mark;
        if (size > 0.0 && size != last && size != mark) {
            changes++;
            huge += size >= SW_LEVEL_NO_DATA;
            tiny += size < 1e-30;
        }
        last = size;
    }
    return huge * 8 <= changes && (tiny == 0 || tiny < changes);
}

/* A float's top byte is smooth, and unlike the byte two from it. In 8- and 16-bit ground those two
 * are neighbours. */
static bool looks_like_floats(const sw_heightmap_file *file)
{
    if (file->size < TELLING_BYTES || file->size % 4 != 0) {
        return false;
    }
    sw_heightmap_file part = *file; /* a middle part is enough, and its edges may be all sea */
    part.size = file->size < 1 << 22 ? file->size : 1 << 22;
    part.bytes += (file->size - part.size) / 8 * 4;
    const uint64_t margin = part.size / 2;
    return (roughness(&part, 1, 4, 2) > 4 * roughness(&part, 3, 4, 4) + margin &&
            could_be_floats(file, 4, SW_LITTLE_ENDIAN)) ||
           (roughness(&part, 0, 4, 2) > 4 * roughness(&part, 0, 4, 4) + margin &&
            could_be_floats(file, 4, SW_BIG_ENDIAN));
}

/* The side of a square of samples `width` bytes wide that fills the file, or 0. */
static size_t side_for(const sw_heightmap_file *file, size_t width)
{
    return file->size % width == 0 ? square_side(file->size / width) : 0;
}

/* A square of floats is as long as one of bytes, and never as long as one of 16-bit samples. */
static sw_status infer_layout(const sw_heightmap_file *file, uint32_t bits, size_t grid[2],
                              size_t *width, sw_error *error)
{
    const bool floats = file->source->sample_type == SW_SAMPLES_FLOAT;
    *width = bits ? bits / 8 : (side_for(file, 2) ? 2 : (floats ? 4 : 1));
    const size_t side = side_for(file, *width);
    if (side == 0) {
        char kind[32] = "8-, 16- or 32-bit";
        if (bits) {
            snprintf(kind, sizeof kind, "%u-bit", bits);
        }
        return sw_fail(error, SW_INVALID,
                       "its size is ambiguous: %zu bytes are no square of %s samples; state "
                       "`size: [columns, rows]`, or see whether the file is truncated",
                       file->size, kind);
    }
    if (bits == 0 && *width == 1 && side % 2 == 0 && looks_wider_than_bytes(file)) {
        if (!looks_like_floats(file)) {
            return sw_fail(error, SW_INVALID,
                           "its size is ambiguous: %zu bytes fit %zu x %zu 8-bit samples, but they "
                           "look wider; state `bits` and `size: [columns, rows]`",
                           file->size, side, side);
        }
        *width = 4;
    }
    grid[0] = grid[1] = side_for(file, *width);
    return SW_OK;
}

static sw_status stated_layout(const sw_heightmap_file *file, uint32_t bits, const size_t grid[2],
                               size_t *width, sw_error *error)
{
    const size_t count = grid[0] * grid[1], fitting = file->size / count;
    const bool fits = file->size % count == 0 && (fitting == 1 || fitting == 4 || fitting == 8);
    *width = bits ? bits / 8 : (fits ? fitting : 2);
    if (file->size != count * *width) {
        return sw_fail(error, SW_INVALID,
                       "it has %zu bytes, but %zu x %zu samples of %zu bits take %zu", file->size,
                       grid[0], grid[1], *width * 8, count * *width);
    }
    return SW_OK;
}

/* The summed change between samples `gap` apart, from at most some thousands of places. */
static double row_roughness(const sw_heightmap_file *file, const sw_terrain *terrain, size_t gap)
{
    const size_t count = (size_t)terrain->columns * (terrain->rows - 2);
    const float *levels = file->levels->at;
    double sum = 0;
    for (size_t i = 0; i < count; i += count / 4099 + 1) {
        const double change = levels ? levels[i + gap] - levels[i]
                                     : (float)(terrain->samples[i + gap] - terrain->samples[i]);
        sum += isnan(change) ? 0.0 : fabs(change);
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
            4 * row_roughness(file, terrain, columns) < row_roughness(file, terrain, side)) {
            sw_notes_warn(file->notes,
                          "%s is far smoother read as %u x %u samples; state `size: [%u, %u]`, or "
                          "`size: %u` to keep it square",
                          file->source->heightmap, columns, side * b / a, columns, side * b / a,
                          side);
            return;
        }
    }
}

/* Gaea's halves run from 0 to 1, which as an integer is this. */
static bool peaks_as_halves_do(const sw_terrain *terrain)
{
    enum { HALF_ONE = 0x3C00 };
    uint16_t highest = 0;
    for (size_t i = 0; i < (size_t)terrain->columns * terrain->rows && highest <= HALF_ONE; i++) {
        highest = terrain->samples[i] > highest ? terrain->samples[i] : highest;
    }
    return highest == HALF_ONE;
}

static sw_status read_integers(const sw_heightmap_file *file, uint32_t bits, const size_t grid[2],
                               size_t width, sw_terrain *terrain, sw_error *error)
{
    const sw_terrain_source *source = file->source;
    SW_TRY(sw_terrain_allocate(grid[0], grid[1], file->arena, terrain, error));
    terrain->full_scale = width == 2 ? UINT16_MAX : UINT8_MAX;
    SW_TRY(sw_terrain_unpack(file->bytes, width, source->byte_order, terrain, error));
    const bool may_be_floats = source->sample_type == SW_SAMPLES_INFERRED;
    if (may_be_floats && source->bits == 0 && source->size[0] == 0 && bits != 8 &&
        looks_like_floats(file)) {
        sw_notes_warn(file->notes,
                      "%s looks like 32-bit floats; state `bits: 32`, or `bits: %zu` to keep it as "
                      "it is",
                      source->heightmap, width * 8);
    } else if (may_be_floats && peaks_as_halves_do(terrain)) {
        sw_notes_warn(file->notes,
                      "%s looks like 16-bit floats; state `sample_type: float`, or `sample_type: "
                      "unsigned` to keep it as it is",
                      source->heightmap);
    }
    return SW_OK;
}

/* Floats show their byte order, because in the other one they make no sense. */
static sw_status choose_float_order(const sw_heightmap_file *file, size_t width,
                                    sw_byte_order *order, sw_error *error)
{
    const sw_terrain_source *source = file->source;
    if (could_be_floats(file, width, *order)) {
        return SW_OK;
    }
    if (!source->byte_order_stated && could_be_floats(file, width, SW_BIG_ENDIAN)) {
        *order = SW_BIG_ENDIAN;
        return SW_OK;
    }
    return sw_fail(error, SW_MALFORMED,
                   "read as %zu-bit floats, its samples are no heights; %sfor integers state "
                   "`sample_type: unsigned` or `signed`",
                   width * 8, source->byte_order_stated ? "check `byte_order`, or " : "");
}

static sw_status read_levels(const sw_heightmap_file *file, const size_t grid[2], size_t width,
                             sw_sample_type type, sw_terrain *terrain, sw_error *error)
{
    const unsigned bits = (unsigned)width * 8;
    sw_byte_order order = file->source->byte_order;
    if (type == SW_SAMPLES_FLOAT && width == 1) {
        return sw_fail(error, SW_INVALID, "its %zu bytes are too few for %zu x %zu floats",
                       file->size, grid[0], grid[1]);
    }
    SW_TRY(sw_levels_allocate(file, grid[0], grid[1], type, bits, terrain, error));
    if (type == SW_SAMPLES_FLOAT && width > 2) {
        SW_TRY(choose_float_order(file, width, &order, error));
    }
    for (size_t i = 0; i < grid[0] * grid[1]; i++) {
        file->levels->at[i] = sw_sample_level(pattern_at(file, i, width, order), type, bits);
    }
    return SW_OK;
}

sw_status sw_heightmap_read_raw(const sw_heightmap_file *file, uint32_t bits, sw_terrain *terrain,
                                sw_error *error)
{
    const sw_terrain_source *source = file->source;
    size_t grid[2] = {source->size[0], source->size[1]};
    size_t width;
    SW_TRY(grid[0] ? stated_layout(file, bits, grid, &width, error)
                   : infer_layout(file, bits, grid, &width, error));
    const sw_sample_type usual = width > 2 ? SW_SAMPLES_FLOAT : SW_SAMPLES_UNSIGNED;
    const sw_sample_type type = source->sample_type ? source->sample_type : usual;
    const size_t warnings = file->notes->warnings.count;
    SW_TRY(type == SW_SAMPLES_UNSIGNED && width <= 2
               ? read_integers(file, bits, grid, width, terrain, error)
               : read_levels(file, grid, width, type, terrain, error));
    if (file->size < TELLING_BYTES || file->notes->warnings.count > warnings) {
        return SW_OK;
    }
    if (width == 2 && !source->byte_order_stated &&
        roughness(file, 1, 2, 2) > 4 * roughness(file, 0, 2, 2) + 8 * file->size) {
        sw_notes_warn(file->notes,
                      "%s is far smoother read as big-endian; state `byte_order: big`, or "
                      "`byte_order: little` to keep it as it is",
                      source->heightmap);
    }
    if (source->size[0] == 0) {
        warn_if_oblong(file, terrain);
    }
    return SW_OK;
}

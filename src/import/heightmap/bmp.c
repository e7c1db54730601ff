/* BMP heightmaps, through stb_image. It misreads some headers, reads past a short palette, takes a
 * truncated file for a black one and knows no run lengths, so it is given a copy in one plain form.
 */
#include <stb_image.h>
#include <stdlib.h>

#include "import/heightmap/formats.h"

enum { FILE_HEADER = 14, OS2_HEADER = 12, INFO_HEADER = 40, V4_HEADER = 108, COLOURS = 256 };
enum { PLAIN, RUNS_8, RUNS_4, MASKED }; /* the compressions */

typedef struct bitmap {
    size_t pixels_at, header_size;
    int64_t columns, rows; /* with negative rows, the top one comes first */
    uint32_t bits, compression, masks[3];
} bitmap;

static sw_status fail_truncated(const sw_heightmap_file *file, sw_error *error)
{
    return sw_fail(error, SW_MALFORMED, "the BMP image is truncated after %zu bytes", file->size);
}

static sw_status read_header(const sw_heightmap_file *file, bitmap *image, sw_error *error)
{
    sw_reader reader = {.bytes = file->bytes, .size = file->size};
    sw_read_bytes(&reader, 10);
    *image = (bitmap){.pixels_at = sw_read_uint(&reader, 4)};
    image->header_size = sw_read_uint(&reader, 4);
    const bool is_os2 = image->header_size == OS2_HEADER;
    image->columns = (int64_t)sw_read_uint(&reader, is_os2 ? 2 : 4);
    image->rows = (int32_t)sw_read_uint(&reader, is_os2 ? 2 : 4);
    sw_read_uint(&reader, 2);
    const uint32_t bits = image->bits = (uint32_t)sw_read_uint(&reader, 2);
    const uint32_t compression = image->compression =
        is_os2 ? PLAIN : (uint32_t)sw_read_uint(&reader, 4);
    if (compression == MASKED) {
        sw_read_bytes(&reader, 20);
        sw_read_into(&reader, image->masks, sizeof image->masks);
    }
    if (reader.failed || image->pixels_at > file->size) {
        return fail_truncated(file, error);
    }
    const size_t least_palette = bits <= 8 ? 3 : 0;
    if ((!is_os2 && image->header_size < INFO_HEADER) ||
        image->pixels_at < FILE_HEADER + image->header_size + least_palette) {
        return sw_fail(error, SW_MALFORMED, "the BMP image's header is damaged");
    }
    const bool can_mask = bits == 16 || bits == 32;
    if (!(compression == PLAIN &&
          (bits == 1 || bits == 4 || bits == 8 || bits == 24 || can_mask)) &&
        !(compression == RUNS_8 && bits == 8) && !(compression == RUNS_4 && bits == 4) &&
        !(compression == MASKED && can_mask)) {
        return sw_fail(error, SW_MALFORMED,
                       "a BMP image of %u bits with compression %u is not read; export it as PNG",
                       bits, compression);
    }
    return SW_OK;
}

static bool has_runs(const bitmap *image)
{
    return image->compression == RUNS_8 || image->compression == RUNS_4;
}

/* Runs become a byte for each pixel. */
static uint32_t plain_bits(const bitmap *image)
{
    return has_runs(image) ? 8 : image->bits;
}

static void write_header(const sw_heightmap_file *file, const bitmap *image, sw_writer *copy)
{
    static const uint8_t zeros[V4_HEADER];
    const size_t colours = image->bits <= 8 ? COLOURS : 0;
    sw_write_bytes(copy, "BM", 2);
    sw_write_bytes(copy, zeros, 8);
    sw_write_uint(copy, FILE_HEADER + V4_HEADER + 4 * colours, 4);
    sw_write_uint(copy, V4_HEADER, 4);
    sw_write_uint(copy, (uint64_t)image->columns, 4);
    sw_write_uint(copy, (uint64_t)image->rows, 4);
    sw_write_uint(copy, 1, 2);
    sw_write_uint(copy, plain_bits(image), 2);
    sw_write_uint(copy, image->compression == MASKED ? MASKED : PLAIN, 4);
    sw_write_bytes(copy, zeros, 20);
    sw_write_bytes(copy, image->masks, sizeof image->masks);
    sw_write_bytes(copy, zeros, V4_HEADER - INFO_HEADER - sizeof image->masks);

    /* Colours past the palette's end are black. */
    sw_reader palette = {file->bytes, image->pixels_at, FILE_HEADER + image->header_size, false};
    for (size_t i = 0; i < colours; i++) {
        sw_write_uint(copy, sw_read_uint(&palette, image->header_size == OS2_HEADER ? 3 : 4), 4);
    }
}

/* A pair of bytes is a count and what to repeat; or 0 and then the end of a row or of the image, a
 * jump, or a count of pixels that follow as they are. A run may reach into its row's padding. */
static sw_status expand_runs(const sw_heightmap_file *file, const bitmap *image, size_t stride,
                             size_t rows, uint8_t *pixels, sw_error *error)
{
    enum { END_ROW, END_IMAGE, JUMP };
    sw_reader runs = {file->bytes, file->size, image->pixels_at, false};
    memset(pixels, 0, stride * rows);
    for (size_t column = 0, row = 0; row < rows;) {
        const uint8_t *pair = sw_read_bytes(&runs, 2);
        if (!pair) {
            return fail_truncated(file, error);
        }
        const bool repeats = pair[0] > 0;
        if (!repeats && pair[1] <= JUMP) {
            column = pair[1] == JUMP ? column + sw_read_uint(&runs, 1) : 0;
            row += pair[1] == JUMP ? sw_read_uint(&runs, 1) : (pair[1] == END_ROW ? 1 : rows);
            continue;
        }
        const size_t count = repeats ? pair[0] : pair[1];
        const uint8_t *from =
            repeats ? pair + 1 : sw_read_bytes(&runs, (count * image->bits + 15) / 16 * 2);
        if (!from) {
            return fail_truncated(file, error);
        }
        if (column + count > stride + 8) {
            return sw_fail(error, SW_MALFORMED, "the BMP image is damaged: a run leaves its row");
        }
        for (size_t i = 0; i < count && column + i < stride; i++) {
            const uint8_t byte = from[repeats ? 0 : i * image->bits / 8];
            pixels[row * stride + column + i] =
                image->bits == 8 ? byte : (i % 2 ? byte & 15 : byte >> 4);
        }
        column += count;
    }
    return SW_OK;
}

static sw_status write_pixels(const sw_heightmap_file *file, const bitmap *image, size_t rows,
                              sw_writer *copy, sw_error *error)
{
    const size_t stride = ((size_t)image->columns * plain_bits(image) + 31) / 32 * 4;
    if (!has_runs(image) && stride * rows > file->size - image->pixels_at) {
        return fail_truncated(file, error);
    }
    uint8_t *pixels = sw_write_space(copy, stride * rows);
    if (!pixels) {
        return sw_fail_memory(error);
    }
    if (has_runs(image)) {
        return expand_runs(file, image, stride, rows, pixels, error);
    }
    memcpy(pixels, file->bytes + image->pixels_at, stride * rows);
    return SW_OK;
}

static sw_status decode(const sw_heightmap_file *file, const bitmap *image, const sw_writer *copy,
                        sw_terrain *terrain, sw_error *error)
{
    int columns, rows;
    uint8_t *pixels = stbi_load_from_memory(copy->bytes, (int)copy->size, &columns, &rows, NULL, 3);
    if (!pixels) {
        return sw_fail(error, SW_MALFORMED, "the BMP image cannot be read: %s",
                       stbi_failure_reason());
    }
    /* Five bits of red are a grey's nearest to six of green. */
    const int allowed = image->bits == 16 ? 8 + SW_HEIGHTMAP_DITHER : SW_HEIGHTMAP_DITHER;
    bool in_colour = false;
    for (size_t i = 0; i < (size_t)terrain->columns * terrain->rows; i++) {
        const uint8_t *pixel = pixels + 3 * i;
        terrain->samples[i] = pixel[0];
        in_colour |= abs(pixel[0] - pixel[1]) > allowed || abs(pixel[0] - pixel[2]) > allowed;
    }
    stbi_image_free(pixels);
    terrain->full_scale = UINT8_MAX;
    if (in_colour) {
        sw_heightmap_warn_of_colour(file);
    }
    return SW_OK;
}

sw_status sw_heightmap_read_bmp(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error)
{
    bitmap image;
    SW_TRY(read_header(file, &image, error));
    SW_TRY(sw_terrain_allocate((uint64_t)image.columns, (uint64_t)llabs(image.rows), file->arena,
                               terrain, error));
    sw_writer copy = {0};
    write_header(file, &image, &copy);
    sw_status status = write_pixels(file, &image, terrain->rows, &copy, error);
    if (status == SW_OK) {
        status = decode(file, &image, &copy, terrain, error);
    }
    free(copy.bytes);
    return status;
}

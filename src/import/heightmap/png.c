/* PNG heightmaps. Samples are taken raw: gamma, colour profiles and alpha are ignored. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "import/heightmap/formats.h"

typedef struct decoder {
    const sw_heightmap_file *file;
    sw_reader reader;
    sw_error *error;
    png_structp png;
    png_infop info;
    uint8_t *row;
    size_t sample_bytes, pixel_bytes;
    bool has_colour;
    bool channels_differ;
} decoder;

static void on_error(png_structp png, png_const_charp message)
{
    const decoder *self = png_get_error_ptr(png);
    if (self->reader.failed) {
        sw_error_set(self->error, SW_MALFORMED, "the PNG image is truncated after %zu bytes",
                     self->file->size);
    } else {
        sw_error_set(self->error, SW_MALFORMED, "the PNG image is damaged: %s", message);
    }
    png_longjmp(png, 1);
}

/* libpng warns about the colour chunks, which do not matter here. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep out, size_t size)
{
    decoder *self = png_get_io_ptr(png);
    const uint8_t *bytes = sw_read_bytes(&self->reader, size);
    if (!bytes) {
        png_error(png, "truncated");
    }
    memcpy(out, bytes, size);
}

static sw_status read_header(decoder *self, sw_terrain *terrain)
{
    png_set_read_fn(self->png, self, on_read);
    png_set_user_limits(self->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(self->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(self->png, self->info);
    SW_TRY(sw_terrain_allocate(png_get_image_width(self->png, self->info),
                               png_get_image_height(self->png, self->info), self->file->arena,
                               terrain, self->error));

    /* Palettes become their colours, and 1, 2 and 4 bits scale exactly to 8. */
    png_set_expand(self->png);
    png_read_update_info(self->png, self->info);
    const size_t channels = png_get_channels(self->png, self->info);
    self->sample_bytes = png_get_bit_depth(self->png, self->info) / 8U;
    self->pixel_bytes = channels * self->sample_bytes;
    self->has_colour = channels >= 3;
    terrain->full_scale = self->sample_bytes == 2 ? UINT16_MAX : UINT8_MAX;
    self->row = malloc(png_get_rowbytes(self->png, self->info));
    return self->row ? SW_OK : sw_fail_memory(self->error);
}

/* Reads one row of the file into every `step`th column from `first`. */
static void read_row(decoder *self, uint16_t *samples, size_t first, size_t step, size_t columns)
{
    png_read_row(self->png, self->row, NULL);
    const size_t width = self->sample_bytes;
    const uint8_t *pixel = self->row;
    for (size_t column = first; column < columns; column += step, pixel += self->pixel_bytes) {
        samples[column] = (uint16_t)(width == 2 ? pixel[0] << 8 | pixel[1] : pixel[0]);
        if (self->has_colour && (abs(pixel[0] - pixel[width]) > SW_HEIGHTMAP_DITHER ||
                                 abs(pixel[0] - pixel[2 * width]) > SW_HEIGHTMAP_DITHER)) {
            self->channels_differ = true;
        }
    }
}

static void read_interlaced(decoder *self, sw_terrain *terrain)
{
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        const size_t first = (size_t)PNG_PASS_START_COL(pass);
        for (size_t row = (size_t)PNG_PASS_START_ROW(pass);
             first < terrain->columns && row < terrain->rows;
             row += (size_t)PNG_PASS_ROW_OFFSET(pass)) {
            read_row(self, terrain->samples + row * terrain->columns, first,
                     (size_t)PNG_PASS_COL_OFFSET(pass), terrain->columns);
        }
    }
}

static sw_status decode(decoder *self, sw_terrain *terrain)
{
    if (setjmp(png_jmpbuf(self->png))) {
        return SW_MALFORMED;
    }
    SW_TRY(read_header(self, terrain));
    if (png_get_interlace_type(self->png, self->info) == PNG_INTERLACE_ADAM7) {
        read_interlaced(self, terrain);
    } else {
        for (size_t row = 0; row < terrain->rows; row++) {
            read_row(self, terrain->samples + row * terrain->columns, 0, 1, terrain->columns);
        }
    }
    png_read_end(self->png, NULL);
    return SW_OK;
}

sw_status sw_heightmap_read_png(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error)
{
    decoder self = {
        .file = file, .reader = {.bytes = file->bytes, .size = file->size}, .error = error};
    self.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning);
    self.info = self.png ? png_create_info_struct(self.png) : NULL;
    const sw_status status = self.info ? decode(&self, terrain) : sw_fail_memory(error);
    png_destroy_read_struct(&self.png, &self.info, NULL);
    free(self.row);
    if (status == SW_OK && self.channels_differ) {
        sw_heightmap_warn_of_colour(file);
    }
    return status;
}

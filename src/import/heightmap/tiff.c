/* TIFF heightmaps, through libtiff. Samples are taken raw, and georeferencing is ignored. */
#include <stdlib.h>

#include "import/heightmap/levels.h"
#include "import/heightmap/tiff_page.h"

/* The most that the strips or tiles of one plane may decode to. */
#define MAX_PLANE_BYTES ((uint64_t)1280 << 20)

enum { MAX_PAGES = 64 };

/* What a band of the image is read for. */
typedef enum role { UNUSED, HEIGHT, COLOUR, OPACITY } role;

typedef struct decoder {
    sw_tiff_file in;
    sw_terrain *terrain;
    float *levels;
    sw_tiff_page page;
    uint8_t *block;
    bool in_colour;
} decoder;

static role role_of(const sw_tiff_page *image, int band)
{
    if (band == image->height_band) {
        return HEIGHT;
    }
    if (band == image->opacity_band) {
        return OPACITY;
    }
    return image->compares_colours && band < 3 ? COLOUR : UNUSED;
}

/* libtiff puts whole bytes in our order. Other widths are packed from the top bit down. */
static uint64_t pattern_at(const uint8_t *row, size_t index, unsigned bits)
{
    if (bits % 8 == 0) {
        return sw_load_uint(row + index * (bits / 8), bits / 8);
    }
    uint64_t pattern = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++) {
        pattern = pattern << 1 | ((unsigned)row[bit / 8] >> (7 - bit % 8) & 1U);
    }
    return pattern;
}

static bool is_transposed(const sw_tiff_page *image)
{
    return image->orientation >= ORIENTATION_LEFTTOP;
}

/* The cell of the picture, as it is shown, that a stored pixel is. */
static float *cell_of(const decoder *self, size_t x, size_t y)
{
    const size_t columns = self->terrain->columns, rows = self->terrain->rows;
    const size_t column = is_transposed(&self->page) ? y : x,
                 row = is_transposed(&self->page) ? x : y;
    const unsigned corner = (self->page.orientation - 1U) % 4; /* clockwise from the top left */
    return self->levels + (corner >= 2 ? rows - 1 - row : row) * columns +
           (corner == 1 || corner == 2 ? columns - 1 - column : column);
}

static float height_of(decoder *self, uint64_t pattern)
{
    const sw_tiff_page *image = &self->page;
    const float level = sw_sample_level(pattern, image->type, image->bits);
    /* The tag has a float's value in decimals, which need not be exact. */
    if (image->type == SW_SAMPLES_FLOAT
            ? level == (float)image->no_data
            : sw_sample_value(pattern, image->type, image->bits) == image->no_data) {
        return NAN;
    }
    if (image->palette[0]) {
        const int red = image->palette[0][pattern] >> image->palette_shift;
        for (int i = 1; i < 3; i++) {
            self->in_colour |= abs((image->palette[i][pattern] >> image->palette_shift) - red) >
                               SW_HEIGHTMAP_DITHER;
        }
        return (float)red;
    }
    const sw_heightmap_file *file = self->in.file;
    const bool inverts = image->photometric == PHOTOMETRIC_MINISWHITE && !file->source->metres &&
                         image->type == SW_SAMPLES_UNSIGNED;
    return inverts ? (float)file->levels->full_scale - level : level;
}

static void take(decoder *self, role use, uint64_t pattern, float *cell)
{
    if (use == HEIGHT) {
        *cell = isnan(*cell) ? NAN : height_of(self, pattern);
        return;
    }
    const double value = sw_sample_value(pattern, self->page.type, self->page.bits);
    if (use == OPACITY) {
        *cell = value == 0.0 ? NAN : *cell;
        return;
    }
    const double full_scale = self->in.file->levels->full_scale;
    const double white = full_scale > 0 ? full_scale : fmax(1.0, fabs(value));
    self->in_colour |= fabs(value - *cell) > white * SW_HEIGHTMAP_DITHER / UINT8_MAX;
}

static uint64_t row_bytes(const sw_tiff_page *image)
{
    return ((uint64_t)image->block_width * (image->planar ? 1U : image->bands) * image->bits + 7) /
           8;
}

/* GDAL leaves out a block that is all zeros, or all without data. */
static bool is_sparse(const decoder *self, uint32_t block)
{
    return TIFFGetStrileOffset(self->in.tiff, block) == 0 &&
           TIFFGetStrileByteCount(self->in.tiff, block) == 0;
}

/* Reads the block whose first pixel is (x, y), for `count` bands from `first`. */
static sw_status read_block(decoder *self, uint32_t x, uint32_t y, int first, int count,
                            sw_error *error)
{
    TIFF *tiff = self->in.tiff;
    const sw_tiff_page *image = &self->page;
    const size_t width =
        image->width - x < image->block_width ? image->width - x : image->block_width;
    const size_t length =
        image->length - y < image->block_length ? image->length - y : image->block_length;
    const size_t stride = row_bytes(image);
    const tmsize_t size = (tmsize_t)(stride * (image->tiled ? image->block_length : length));
    const uint32_t block = image->tiled ? TIFFComputeTile(tiff, x, y, 0, (uint16_t)first)
                                        : TIFFComputeStrip(tiff, y, (uint16_t)first);
    const bool sparse = is_sparse(self, block);
    if (sparse) {
        memset(self->block, 0, (size_t)size);
    } else if ((image->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, block, self->block,
                                                                           size) != size ||
               *self->in.complaint) {
        return sw_tiff_fail(&self->in, error);
    }
    const bool empty = sparse && sw_tiff_has_no_data(&self->in);
    for (int band = 0; band < count; band++) {
        const role use = role_of(image, first + band);
        for (size_t row = 0; row < length && use != UNUSED; row++) {
            for (size_t column = 0; column < width; column++) {
                const size_t index = column * (size_t)count + (size_t)band;
                take(self, empty ? OPACITY : use,
                     pattern_at(self->block + row * stride, index, image->bits),
                     cell_of(self, x + column, y + row));
            }
        }
    }
    return SW_OK;
}

/* Before any work: are the blocks of a sane size, and all in the file? */
static sw_status check_blocks(decoder *self, sw_error *error)
{
    TIFF *tiff = self->in.tiff;
    const sw_tiff_page *image = &self->page;
    if (image->block_width == 0 || image->block_length == 0) {
        return sw_fail(error, SW_MALFORMED, "the TIFF image is damaged: its tiles have no size");
    }
    const double across = ceil((double)image->width / image->block_width);
    const double down = ceil((double)image->length / image->block_length);
    const double rows = image->tiled ? down * image->block_length : image->length;
    if (across * (double)row_bytes(image) * rows > (double)MAX_PLANE_BYTES) {
        return sw_fail(error, SW_LIMIT,
                       "the TIFF image decodes to more than the limit of %u MB; export one band, "
                       "in tiles of a usual size",
                       (unsigned)(MAX_PLANE_BYTES >> 20));
    }
    const uint32_t count = image->tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    const uint64_t size = self->in.file->size;
    bool has_samples = false;
    for (uint32_t i = 0; i < count && !self->in.ran_out; i++) {
        const uint64_t offset = TIFFGetStrileOffset(tiff, i);
        self->in.ran_out = offset > size || TIFFGetStrileByteCount(tiff, i) > size - offset;
        has_samples |= !is_sparse(self, i);
    }
    if (self->in.ran_out || self->in.lost_data) {
        return sw_tiff_fail(&self->in, error);
    }
    *self->in.complaint = '\0'; /* of tags that do not matter here */
    return has_samples ? SW_OK : sw_fail(error, SW_MALFORMED, "the TIFF image holds no samples");
}

static sw_status read_page(decoder *self, sw_error *error)
{
    const sw_tiff_page *image = &self->page;
    SW_TRY(check_blocks(self, error));
    free(self->block);
    self->block = calloc(image->block_length, row_bytes(image));
    if (!self->block) {
        return sw_fail_memory(error);
    }
    const int together = image->planar ? 1 : image->bands;
    for (int first = 0; first < image->bands; first += together) {
        const bool wanted = !image->planar || role_of(image, first) != UNUSED;
        for (uint64_t y = 0; wanted && y < image->length; y += image->block_length) {
            for (uint64_t x = 0; x < image->width; x += image->block_width) {
                SW_TRY(read_block(self, (uint32_t)x, (uint32_t)y, first, together, error));
            }
        }
    }
    return SW_OK;
}

/* The pages after the first are overviews, GDAL's mask of the cells with data, or other layers. */
static sw_status read_later_pages(decoder *self, sw_error *error)
{
    TIFF *tiff = self->in.tiff;
    const sw_tiff_page first = self->page;
    bool masked = false, layered = false;
    for (int i = 1; i < MAX_PAGES && !TIFFLastDirectory(tiff); i++) {
        if (!TIFFReadDirectory(tiff) || self->in.ran_out) {
            return sw_tiff_fail(&self->in, error);
        }
        const uint32_t kind = sw_tiff_long(&self->in, TIFFTAG_SUBFILETYPE);
        layered |= !(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
        if (kind == FILETYPE_MASK && !masked && !layered) {
            SW_TRY(sw_tiff_page_read(&self->in, &self->page, error));
            if (self->page.width != first.width || self->page.length != first.length) {
                return sw_fail(error, SW_MALFORMED, "the TIFF image's mask is not of its size");
            }
            self->page.orientation = first.orientation;
            self->page.opacity_band = 0;
            SW_TRY(read_page(self, error));
            masked = true;
        }
    }
    if (layered) {
        sw_notes_warn(
            self->in.file->notes,
            "%s has several pages or layers, and only the first is read; export it flattened",
            self->in.file->source->heightmap);
    }
    return SW_OK;
}

/* A thumbnail may come before the image. */
static sw_status find_image(decoder *self, sw_error *error)
{
    TIFF *tiff = self->in.tiff;
    for (int i = 0;
         i < MAX_PAGES && sw_tiff_long(&self->in, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE &&
         !TIFFLastDirectory(tiff);
         i++) {
        if (!TIFFReadDirectory(tiff)) {
            return sw_tiff_fail(&self->in, error);
        }
    }
    return sw_tiff_page_read(&self->in, &self->page, error);
}

static sw_status decode(decoder *self, const sw_heightmap_file *file, sw_error *error)
{
    SW_TRY(sw_tiff_open(&self->in, file, error));
    SW_TRY(find_image(self, error));
    SW_TRY(sw_tiff_page_choose_bands(&self->in, &self->page, error));
    sw_tiff_page *image = &self->page;
    const bool turned = is_transposed(image);
    SW_TRY(sw_levels_allocate(file, turned ? image->length : image->width,
                              turned ? image->width : image->length, image->type,
                              image->palette[0] ? 8 : image->bits, self->terrain, error));
    self->levels = file->levels->at;
    image->no_data = sw_tiff_no_data(&self->in);
    file->levels->scale =
        sw_tiff_band_number(&self->in, (unsigned)image->height_band, "scale", 1.0);
    file->levels->offset =
        sw_tiff_band_number(&self->in, (unsigned)image->height_band, "offset", 0.0);
    SW_TRY(read_page(self, error));
    if (self->in_colour) {
        sw_heightmap_warn_of_colour(file);
    }
    return read_later_pages(self, error);
}

sw_status sw_heightmap_read_tiff(const sw_heightmap_file *file, sw_terrain *terrain,
                                 sw_error *error)
{
    decoder self = {.terrain = terrain};
    const sw_status status = decode(&self, file, error);
    sw_tiff_close(&self.in);
    free(self.block);
    return status;
}

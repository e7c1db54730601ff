#include "import/heightmap/tiff_page.h"

#include <stdlib.h>

static sw_status read_sample_type(const sw_tiff_file *in, sw_tiff_page *image, sw_error *error)
{
    const uint16_t format = sw_tiff_short(in, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const uint16_t bits = image->bits = sw_tiff_short(in, TIFFTAG_BITSPERSAMPLE, 1);
    const bool floats = format == SAMPLEFORMAT_IEEEFP;
    if (format > SAMPLEFORMAT_VOID) {
        return sw_fail(error, SW_MALFORMED, "the TIFF image's samples are complex numbers");
    }
    if (bits != 64 && (floats ? bits != 16 && bits != 32 : bits < 1 || bits > 32)) {
        return sw_fail(error, SW_MALFORMED,
                       "TIFF %s of %u bits are not read; export it with 16 or 32",
                       floats ? "floats" : "integers", bits);
    }
    image->type = floats ? SW_SAMPLES_FLOAT
                         : (format == SAMPLEFORMAT_INT ? SW_SAMPLES_SIGNED : SW_SAMPLES_UNSIGNED);
    return SW_OK;
}

sw_status sw_tiff_page_read(const sw_tiff_file *in, sw_tiff_page *image, sw_error *error)
{
    TIFF *tiff = in->tiff;
    *image = (sw_tiff_page){
        .width = sw_tiff_long(in, TIFFTAG_IMAGEWIDTH),
        .length = sw_tiff_long(in, TIFFTAG_IMAGELENGTH),
        .bands = sw_tiff_short(in, TIFFTAG_SAMPLESPERPIXEL, 1),
        .orientation = sw_tiff_short(in, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT),
        .photometric = sw_tiff_short(in, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
        .tiled = TIFFIsTiled(tiff),
        .planar = sw_tiff_short(in, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE,
        .height_band = -1,
        .opacity_band = -1,
        .no_data = NAN};
    const uint32_t strip = sw_tiff_long(in, TIFFTAG_ROWSPERSTRIP);
    image->block_width = image->tiled ? sw_tiff_long(in, TIFFTAG_TILEWIDTH) : image->width;
    image->block_length = image->tiled ? sw_tiff_long(in, TIFFTAG_TILELENGTH)
                                       : (strip < image->length ? strip : image->length);
    const uint16_t compression = sw_tiff_short(in, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!TIFFIsCODECConfigured(compression)) {
        return sw_fail(error, SW_MALFORMED,
                       "TIFF compression %u is not read; export it with LZW, Deflate or none",
                       compression);
    }
    if (image->photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        !image->planar) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        image->photometric = PHOTOMETRIC_RGB;
    }
    return read_sample_type(in, image, error);
}

static sw_status read_palette(const sw_tiff_file *in, sw_tiff_page *image, sw_error *error)
{
    if (image->bits > 16 || image->type != SW_SAMPLES_UNSIGNED ||
        !TIFFGetField(in->tiff, TIFFTAG_COLORMAP, &image->palette[0], &image->palette[1],
                      &image->palette[2])) {
        return sw_fail(error, SW_MALFORMED, "the TIFF image is damaged: it has no usable palette");
    }
    /* Its entries have 16 bits, but some writers fill only the low 8. */
    for (size_t i = 0; i < (size_t)1 << image->bits; i++) {
        image->palette_shift = image->palette[0][i] > UINT8_MAX ? 8 : image->palette_shift;
    }
    return SW_OK;
}

sw_status sw_tiff_page_choose_bands(const sw_tiff_file *in, sw_tiff_page *image, sw_error *error)
{
    const sw_terrain_source *source = in->file->source;
    if (image->photometric > PHOTOMETRIC_PALETTE) {
        return sw_fail(error, SW_MALFORMED,
                       "the TIFF image is neither grey nor RGB, but of colour model %u, such as "
                       "CMYK or Lab; export it in grey",
                       image->photometric);
    }
    uint16_t extras = 0;
    const uint16_t *kinds = NULL;
    TIFFGetFieldDefaulted(in->tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    for (int i = 0; i < extras && extras < image->bands; i++) {
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED) {
            image->opacity_band = image->bands - extras + i;
        }
    }
    char *end = NULL;
    const long band = *source->channel ? strtol(source->channel, &end, 10) : 1;
    if ((end && *end) || band < 1 || band > image->bands) {
        return sw_fail(error, SW_INVALID, "`channel` must be the number of a band, from 1 to %u",
                       image->bands);
    }
    image->height_band = (int)band - 1;
    const bool is_rgb = image->photometric == PHOTOMETRIC_RGB && image->bands >= 3;
    image->compares_colours = is_rgb && !end;
    if (!is_rgb && !end && image->bands - (image->opacity_band >= 0) > 1) {
        sw_notes_warn(in->file->notes, "%s has %u bands, and the first is read; state `channel`",
                      source->heightmap, image->bands);
    }
    /* Metres are no colours, so a palette only shows them. */
    return image->photometric == PHOTOMETRIC_PALETTE && !source->metres
               ? read_palette(in, image, error)
               : SW_OK;
}

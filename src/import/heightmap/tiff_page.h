/* How one image of a TIFF file is laid out, and which of its bands are read. */
#ifndef SW_IMPORT_HEIGHTMAP_TIFF_PAGE_H
#define SW_IMPORT_HEIGHTMAP_TIFF_PAGE_H

#include "import/heightmap/tiff_file.h"

/* A block is a strip or a tile. */
typedef struct sw_tiff_page {
    uint32_t width, length, block_width, block_length;
    uint16_t bits, bands, orientation, photometric;
    bool tiled, planar;
    sw_sample_type type;
    const uint16_t *palette[3];
    unsigned palette_shift;
    int height_band, opacity_band; /* or -1 */
    bool compares_colours;
    double no_data;
} sw_tiff_page;

/* Describes the page that libtiff is at, with no band chosen. */
sw_status sw_tiff_page_read(const sw_tiff_file *in, sw_tiff_page *image, sw_error *error);

/* Finds the bands of height and opacity, and any palette. */
sw_status sw_tiff_page_choose_bands(const sw_tiff_file *in, sw_tiff_page *image, sw_error *error);

#endif

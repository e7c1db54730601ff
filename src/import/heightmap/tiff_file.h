/* A TIFF file in memory, opened with libtiff: its errors, and the tags that GDAL adds. */
#ifndef SW_IMPORT_HEIGHTMAP_TIFF_FILE_H
#define SW_IMPORT_HEIGHTMAP_TIFF_FILE_H

#include <tiffio.h>

#include "import/heightmap/formats.h"

typedef struct sw_tiff_file {
    TIFF *tiff;
    const sw_heightmap_file *file;
    uint64_t at;
    bool ran_out;        /* it was read past its end */
    bool lost_data;      /* libtiff made up for something missing */
    char complaint[200]; /* libtiff's first error, or warning of lost data; else empty */
} sw_tiff_file;

/* Close it even if this fails. `self` must not move until then. */
sw_status sw_tiff_open(sw_tiff_file *self, const sw_heightmap_file *file, sw_error *error);
void sw_tiff_close(sw_tiff_file *self);

/* Says that it is truncated, or else gives the complaint. */
sw_status sw_tiff_fail(const sw_tiff_file *self, sw_error *error);

/* The value of a tag of 16 bits, or its default; else `fallback`. */
uint16_t sw_tiff_short(const sw_tiff_file *self, uint32_t tag, uint16_t fallback);

/* The same for one of 32 bits; else 0. */
uint32_t sw_tiff_long(const sw_tiff_file *self, uint32_t tag);

/* Whether a sample is said to mark no data; and that sample, or NaN. */
bool sw_tiff_has_no_data(const sw_tiff_file *self);
double sw_tiff_no_data(const sw_tiff_file *self);

/* A band's "scale" or "offset", or else `fallback`. */
double sw_tiff_band_number(const sw_tiff_file *self, unsigned band, const char *role,
                           double fallback);

#endif

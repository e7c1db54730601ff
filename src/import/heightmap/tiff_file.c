#include "import/heightmap/tiff_file.h"

#include <stdio.h>

#include "import/encoding.h"

/* The most that libtiff may allocate at once: a strip of the largest grid, at 16 bytes a pixel. */
#define MAX_ALLOCATION ((tmsize_t)1100 << 20)

enum { GDAL_METADATA = 42112, GDAL_NO_DATA = 42113 };

static tmsize_t on_read(thandle_t user, void *to, tmsize_t wanted)
{
    sw_tiff_file *self = user;
    const uint64_t left = self->at < self->file->size ? self->file->size - self->at : 0;
    const size_t size = (uint64_t)wanted < left ? (size_t)wanted : (size_t)left;
    self->ran_out |= size < (uint64_t)wanted;
    if (size > 0) {
        memcpy(to, self->file->bytes + self->at, size);
    }
    self->at += size;
    return (tmsize_t)size;
}

static tmsize_t on_write(thandle_t user, void *from, tmsize_t size)
{
    (void)user, (void)from, (void)size;
    return -1;
}

static toff_t on_seek(thandle_t user, toff_t offset, int whence)
{
    sw_tiff_file *self = user;
    self->at =
        offset + (whence == SEEK_CUR ? self->at : (whence == SEEK_END ? self->file->size : 0));
    return self->at;
}

static int on_close(thandle_t user)
{
    (void)user;
    return 0;
}

static toff_t on_size(thandle_t user)
{
    return ((sw_tiff_file *)user)->file->size;
}

SW_PRINTF(4, 0)
static int on_error(TIFF *tiff, void *user, const char *module, const char *format, va_list values)
{
    (void)tiff, (void)module;
    sw_tiff_file *self = user;
    if (!*self->complaint) {
        vsnprintf(self->complaint, sizeof self->complaint, format, values);
    }
    return 1;
}

/* Most warnings are of tags that libtiff does not know, such as GeoTIFF's. But it also only warns
 * where it makes up for a short table of strips, or for damaged JPEG data. */
SW_PRINTF(4, 0)
static int on_warning(TIFF *tiff, void *user, const char *module, const char *format,
                      va_list values)
{
    const bool lost_data =
        module && (strcmp(module, "TIFFFetchStripThing") == 0 || strcmp(module, "JPEGLib") == 0);
    ((sw_tiff_file *)user)->lost_data |= lost_data;
    return lost_data ? on_error(tiff, user, module, format, values) : 1;
}

sw_status sw_tiff_open(sw_tiff_file *self, const sw_heightmap_file *file, sw_error *error)
{
    *self = (sw_tiff_file){.file = file};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        return sw_fail_memory(error);
    }
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, MAX_ALLOCATION);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, self);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, self);
    self->tiff = TIFFClientOpenExt("image", "rm", self, on_read, on_write, on_seek, on_close,
                                   on_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    /* A tag that was cut off is only left out, and it may be the one for no data. */
    return self->tiff && !self->ran_out ? SW_OK : sw_tiff_fail(self, error);
}

void sw_tiff_close(sw_tiff_file *self)
{
    if (self->tiff) {
        TIFFClose(self->tiff);
    }
}

sw_status sw_tiff_fail(const sw_tiff_file *self, sw_error *error)
{
    if (self->ran_out) {
        return sw_fail(error, SW_MALFORMED, "the TIFF image is truncated after %zu bytes",
                       self->file->size);
    }
    return sw_fail(error, SW_MALFORMED, "the TIFF image is damaged: %s",
                   *self->complaint ? self->complaint : "its samples cannot be decoded");
}

uint16_t sw_tiff_short(const sw_tiff_file *self, uint32_t tag, uint16_t fallback)
{
    uint16_t value;
    return TIFFGetFieldDefaulted(self->tiff, tag, &value) ? value : fallback;
}

uint32_t sw_tiff_long(const sw_tiff_file *self, uint32_t tag)
{
    uint32_t value;
    return TIFFGetFieldDefaulted(self->tiff, tag, &value) ? value : 0;
}

/* A tag comes with a count unless libtiff, or a GDAL in this process, has declared it. */
static const char *text_tag(const sw_tiff_file *self, uint32_t tag)
{
    const TIFFField *field = TIFFFindField(self->tiff, tag, TIFF_ASCII);
    const char *text = NULL;
    uint32_t count = 0;
    if (field && !TIFFFieldPassCount(field)) {
        return TIFFGetField(self->tiff, tag, &text) && text ? text : "";
    }
    const bool found = field && TIFFFieldReadCount(field) == TIFF_VARIABLE2 &&
                       TIFFGetField(self->tiff, tag, &count, &text);
    return found && text && memchr(text, '\0', count) ? text : "";
}

static double number_or(const char *text, double fallback)
{
    const char *end;
    text += strspn(text, " ");
    const double number = sw_text_number(text, &end);
    return end > text && isfinite(number) ? number : fallback;
}

bool sw_tiff_has_no_data(const sw_tiff_file *self)
{
    return *text_tag(self, GDAL_NO_DATA) != '\0';
}

double sw_tiff_no_data(const sw_tiff_file *self)
{
    return number_or(text_tag(self, GDAL_NO_DATA), NAN);
}

/* GDAL writes <Item name="SCALE" sample="0" role="scale">0.1</Item>. */
double sw_tiff_band_number(const sw_tiff_file *self, unsigned band, const char *role,
                           double fallback)
{
    char opening[64];
    snprintf(opening, sizeof opening, "sample=\"%u\" role=\"%s\">", band, role);
    const char *item = strstr(text_tag(self, GDAL_METADATA), opening);
    return item ? number_or(item + strlen(opening), fallback) : fallback;
}

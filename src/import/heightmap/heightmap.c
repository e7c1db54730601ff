#include "import/heightmap/heightmap.h"

#include <stdlib.h>
#include <string.h>

#include "content/file.h"
#include "import/asset.h"
#include "import/heightmap/levels.h"
#include "kernel/bounds.h"

/* Holds the largest grid as a plain-text PGM, as doubles, or as uncompressed 16-bit RGBA. */
#define MAX_FILE_BYTES ((size_t)640 << 20)

static const char *const byte_orders[] = {"little", "big", NULL};
static const char *const row_orders[] = {"forward", "reversed", NULL};
static const char *const sample_types[] = {"", "unsigned", "signed", "float", NULL};

static const sw_field source_fields[] = {
    {SW_MEMBER(sw_terrain_source, heightmap, PATH), .required = true},
    {SW_MEMBER(sw_terrain_source, min, F64), .required = true, SW_WITHIN(SW_MAX_DISTANCE)},
    {SW_MEMBER(sw_terrain_source, max, F64), .required = true, SW_WITHIN(SW_MAX_DISTANCE)},
    {SW_MEMBER(sw_terrain_source, row_order, ENUM), .choices = row_orders},
    {SW_MEMBER(sw_terrain_source, size, U32), .broadcast = true, .min = 2,
     .max = SW_MAX_HEIGHTMAP_SIDE},
    {SW_MEMBER(sw_terrain_source, bits, U32), .min = 8, .max = 64},
    {SW_MEMBER(sw_terrain_source, sample_type, ENUM), .choices = sample_types},
    {SW_MEMBER(sw_terrain_source, byte_order, ENUM), .choices = byte_orders},
    {SW_MEMBER(sw_terrain_source, channel, NAME)},
    {SW_MEMBER(sw_terrain_source, metres, BOOL)},
    {SW_MEMBER(sw_terrain_source, range, F64), SW_WITHIN(1e20), SW_UNSTATED},
    {SW_MEMBER(sw_terrain_source, no_data, F64), SW_WITHIN(3.5e38), SW_UNSTATED},
    {SW_MEMBER(sw_terrain_source, no_data_height, F64), SW_WITHIN(SW_MAX_DISTANCE), SW_UNSTATED},
    {SW_MEMBER(sw_terrain_source, fill, BOOL), .fallback = {1}},
};

static sw_status check_source(void *value, uint64_t given, sw_error *error)
{
    sw_terrain_source *source = value;
    if ((source->bits & (source->bits - 1)) != 0) {
        return sw_fail(error, SW_INVALID, "bits: must be 8 or 16, or for floats 32 or 64");
    }
    if (source->bits == 8 && source->sample_type == SW_SAMPLES_FLOAT) {
        return sw_fail(error, SW_INVALID, "bits: a float has 16, 32 or 64");
    }
    if (source->range[0] == source->range[1]) {
        return sw_fail(error, SW_INVALID, "range: its two ends must differ");
    }
    if (source->metres && !isnan(source->range[0])) {
        return sw_fail(error, SW_INVALID, "range: cannot stand beside `metres: true`");
    }
    source->fill_stated = sw_schema_given(&sw_terrain_source_schema, given, "fill");
    if (source->fill_stated && source->fill && !isnan(source->no_data_height)) {
        return sw_fail(error, SW_INVALID, "no_data_height: cannot stand beside `fill: true`");
    }
    source->byte_order_stated = sw_schema_given(&sw_terrain_source_schema, given, "byte_order");
    return sw_terrain_check_corners(source->min, source->max, error);
}

const sw_schema sw_terrain_source_schema = {SW_SCHEMA(sw_terrain_source, source_fields),
                                            .check = check_source};

static bool starts_with(const sw_heightmap_file *file, const char *magic)
{
    return file->size >= strlen(magic) && memcmp(file->bytes, magic, strlen(magic)) == 0;
}

void sw_heightmap_warn_of_colour(const sw_heightmap_file *file)
{
    sw_notes_warn(file->notes,
                  "%s is in colour, and only its red channel is read as height; export it in grey",
                  file->source->heightmap);
}

typedef sw_status reader(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error);

/* NULL unless the file starts as one of these images. */
static reader *image_reader(const sw_heightmap_file *file)
{
    if (starts_with(file, "II*") || starts_with(file, "II+") ||
        (starts_with(file, "MM") && file->size >= 4 && file->bytes[2] == 0 &&
         (file->bytes[3] == '*' || file->bytes[3] == '+'))) {
        return sw_heightmap_read_tiff;
    }
    if (starts_with(file, "v/1\1")) {
        return sw_heightmap_read_exr;
    }
    return starts_with(file, "BM") ? sw_heightmap_read_bmp : NULL;
}

static bool is_named_as_image(const char *path)
{
    static const char *const extensions[] = {"png", "bmp", "tif", "tiff", "exr"};
    for (size_t i = 0; i < SW_COUNT(extensions); i++) {
        if (sw_path_has_extension(path, extensions[i])) {
            return true;
        }
    }
    return false;
}

/* Content decides where it can, but a headerless file may start with any two bytes. */
static sw_status read_grid(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error)
{
    static const struct {
        const char *extension;
        uint32_t bits;
    } headerless[] = {{"raw", 0}, {"r8", 8}, {"r16", 16}, {"r32", 32}, {"f32", 32}, {"flt", 32}};
    const char *path = file->source->heightmap;
    const uint32_t bits = file->source->bits;
    if (file->size == 0) {
        return sw_fail(error, SW_MALFORMED, "the file is empty");
    }
    if (starts_with(file, "version https://git-lfs")) {
        return sw_fail(error, SW_MALFORMED, "this is a Git LFS pointer; run `git lfs pull`");
    }
    reader *const image = image_reader(file);
    if (*file->source->channel && (!image || image == sw_heightmap_read_bmp)) {
        return sw_fail(error, SW_INVALID, "`channel` is only for TIFF and EXR images");
    }
    if (starts_with(file, "\x89PNG")) {
        return sw_heightmap_read_png(file, terrain, error);
    }
    for (size_t i = 0; i < SW_COUNT(headerless); i++) {
        if (sw_path_has_extension(path, headerless[i].extension)) {
            return sw_heightmap_read_raw(file, bits ? bits : headerless[i].bits, terrain, error);
        }
    }
    if (sw_path_has_extension(path, "pgm") || starts_with(file, "P2") || starts_with(file, "P5")) {
        return sw_heightmap_read_pgm(file, terrain, error);
    }
    if (image && (bits == 0 || is_named_as_image(path))) {
        return image(file, terrain, error);
    }
    if (bits != 0 && !sw_path_has_extension(path, "png")) {
        return sw_heightmap_read_raw(file, bits, terrain, error);
    }
    return sw_fail(error, SW_MALFORMED,
                   "this is not a PNG, TIFF, EXR, BMP or PGM image; export it as one, or if it has "
                   "no header name it .raw, .r16 or .r32");
}

static sw_status read_samples(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error)
{
    SW_TRY(read_grid(file, terrain, error));
    const uint32_t *stated = file->source->size;
    if (stated[0] != 0 && (stated[0] != terrain->columns || stated[1] != terrain->rows)) {
        return sw_fail(error, SW_INVALID, "it has %u x %u samples, but `size` says %u x %u",
                       terrain->columns, terrain->rows, stated[0], stated[1]);
    }
    return sw_levels_finish(file, terrain, error);
}

static void reverse_rows(sw_terrain *terrain)
{
    for (size_t row = 0; row < terrain->rows / 2; row++) {
        uint16_t *near = terrain->samples + row * terrain->columns;
        uint16_t *far = terrain->samples + (terrain->rows - 1 - row) * terrain->columns;
        for (size_t column = 0; column < terrain->columns; column++) {
            const uint16_t kept = near[column];
            near[column] = far[column];
            far[column] = kept;
        }
    }
}

sw_status sw_terrain_parse(const sw_terrain_source *source, const uint8_t *bytes, size_t size,
                           sw_arena *arena, sw_notes *notes, sw_terrain *terrain, sw_error *error)
{
    sw_levels levels = {.scale = 1.0};
    const sw_heightmap_file file = {source, bytes, size, arena, notes, &levels};
    *terrain = (sw_terrain){0};
    memcpy(terrain->min, source->min, sizeof terrain->min);
    memcpy(terrain->max, source->max, sizeof terrain->max);
    const sw_status status = read_samples(&file, terrain, error);
    free(levels.at);
    if (status == SW_OK && source->row_order == SW_ROWS_REVERSED) {
        reverse_rows(terrain);
    }
    return status;
}

sw_status sw_terrain_compile(const sw_terrain_source *source, sw_arena *arena, sw_notes *notes,
                             sw_terrain *terrain, sw_error *error)
{
    uint8_t *bytes;
    size_t size;
    SW_TRY(sw_locate(sw_asset_read(source->heightmap, MAX_FILE_BYTES, &bytes, &size, error), error,
                     "heightmap"));
    const sw_status status = sw_terrain_parse(source, bytes, size, arena, notes, terrain, error);
    free(bytes);
    return sw_locate(status, error, "heightmap: %s", source->heightmap);
}

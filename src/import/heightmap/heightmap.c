#include "import/heightmap/heightmap.h"

#include <stdlib.h>
#include <string.h>

#include "content/file.h"
#include "import/heightmap/formats.h"
#include "kernel/bounds.h"

/* Holds the largest grid as a plain-text PGM or an uncompressed 16-bit RGBA PNG. */
#define MAX_FILE_BYTES ((size_t)640 << 20)

static const char *const byte_orders[] = {"little", "big", NULL};
static const char *const row_orders[] = {"forward", "reversed", NULL};

static const sw_field source_fields[] = {
    {SW_MEMBER(sw_terrain_source, heightmap, PATH), .required = true},
    {SW_MEMBER(sw_terrain_source, min, F64), .required = true, SW_WITHIN(SW_MAX_DISTANCE)},
    {SW_MEMBER(sw_terrain_source, max, F64), .required = true, SW_WITHIN(SW_MAX_DISTANCE)},
    {SW_MEMBER(sw_terrain_source, row_order, ENUM), .choices = row_orders},
    {SW_MEMBER(sw_terrain_source, size, U32), .broadcast = true, .min = 2,
     .max = SW_MAX_HEIGHTMAP_SIDE},
    {SW_MEMBER(sw_terrain_source, bits, U32), .min = 8, .max = 16},
    {SW_MEMBER(sw_terrain_source, byte_order, ENUM), .choices = byte_orders},
};

static sw_status check_source(void *value, uint64_t given, sw_error *error)
{
    sw_terrain_source *source = value;
    if (source->bits % 8 != 0) {
        return sw_fail(error, SW_INVALID, "bits: must be 8 or 16");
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

/* Content decides where it can, but a headerless file may start with any two bytes. */
static sw_status read_grid(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error)
{
    const char *path = file->source->heightmap;
    const uint32_t bits = file->source->bits;
    if (file->size == 0) {
        return sw_fail(error, SW_MALFORMED, "the file is empty");
    }
    if (starts_with(file, "version https://git-lfs")) {
        return sw_fail(error, SW_MALFORMED, "this is a Git LFS pointer; run `git lfs pull`");
    }
    if (starts_with(file, "\x89PNG")) {
        return sw_heightmap_read_png(file, terrain, error);
    }
    if (sw_path_has_extension(path, "r16") || sw_path_has_extension(path, "r8")) {
        const uint32_t implied = sw_path_has_extension(path, "r16") ? 16 : 8;
        return sw_heightmap_read_raw(file, bits ? bits : implied, terrain, error);
    }
    if (sw_path_has_extension(path, "raw")) {
        return sw_heightmap_read_raw(file, bits, terrain, error);
    }
    if (sw_path_has_extension(path, "pgm") || starts_with(file, "P2") || starts_with(file, "P5")) {
        return sw_heightmap_read_pgm(file, terrain, error);
    }
    if (bits != 0 && !sw_path_has_extension(path, "png")) {
        return sw_heightmap_read_raw(file, bits, terrain, error);
    }
    return sw_fail(error, SW_MALFORMED,
                   "this is not a PNG or PGM image; export it as one, or if it has no header name "
                   "it .raw or .r16");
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
    const sw_heightmap_file file = {source, bytes, size, arena, notes};
    *terrain = (sw_terrain){0};
    memcpy(terrain->min, source->min, sizeof terrain->min);
    memcpy(terrain->max, source->max, sizeof terrain->max);
    SW_TRY(read_grid(&file, terrain, error));
    const uint32_t *stated = source->size;
    if (stated[0] != 0 && (stated[0] != terrain->columns || stated[1] != terrain->rows)) {
        return sw_fail(error, SW_INVALID, "it has %u x %u samples, but `size` says %u x %u",
                       terrain->columns, terrain->rows, stated[0], stated[1]);
    }
    if (source->row_order == SW_ROWS_REVERSED) {
        reverse_rows(terrain);
    }
    return SW_OK;
}

sw_status sw_terrain_compile(const sw_terrain_source *source, sw_arena *arena, sw_notes *notes,
                             sw_terrain *terrain, sw_error *error)
{
    uint8_t *bytes;
    size_t size;
    SW_TRY(sw_locate(sw_file_read(source->heightmap, MAX_FILE_BYTES, &bytes, &size, error), error,
                     "heightmap"));
    const sw_status status = sw_terrain_parse(source, bytes, size, arena, notes, terrain, error);
    free(bytes);
    return sw_locate(status, error, "heightmap: %s", source->heightmap);
}

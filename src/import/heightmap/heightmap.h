/* From a heightmap file to the terrain. */
#ifndef SW_IMPORT_HEIGHTMAP_HEIGHTMAP_H
#define SW_IMPORT_HEIGHTMAP_HEIGHTMAP_H

#include "content/notes.h"
#include "content/schema.h"
#include "content/terrain.h"

typedef enum sw_row_order { SW_ROWS_FORWARD, SW_ROWS_REVERSED } sw_row_order;

typedef enum sw_sample_type {
    SW_SAMPLES_INFERRED,
    SW_SAMPLES_UNSIGNED,
    SW_SAMPLES_SIGNED,
    SW_SAMPLES_FLOAT
} sw_sample_type;

/* A world's `terrain` key. A number that is NaN is unstated. */
typedef struct sw_terrain_source {
    const char *heightmap;
    double min[3], max[3];
    sw_row_order row_order;
    char channel[SW_NAME_SIZE]; /* an EXR channel's name, or a TIFF band's number */
    bool metres;
    double range[2]; /* the samples that lie at min.y and max.y */
    double no_data, no_data_height;
    bool fill, fill_stated;
    /* For headerless files; a size or bits of 0 is inferred. */
    uint32_t size[2];
    uint32_t bits;
    sw_sample_type sample_type;
    sw_byte_order byte_order;
    bool byte_order_stated;
} sw_terrain_source;

extern const sw_schema sw_terrain_source_schema;

sw_status sw_terrain_compile(const sw_terrain_source *source, sw_arena *arena, sw_notes *notes,
                             sw_terrain *terrain, sw_error *error);

/* The same for the file's bytes, already in memory. */
sw_status sw_terrain_parse(const sw_terrain_source *source, const uint8_t *bytes, size_t size,
                           sw_arena *arena, sw_notes *notes, sw_terrain *terrain, sw_error *error);

#endif

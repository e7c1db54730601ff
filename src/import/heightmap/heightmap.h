/* From a heightmap file to the terrain. */
#ifndef SW_IMPORT_HEIGHTMAP_HEIGHTMAP_H
#define SW_IMPORT_HEIGHTMAP_HEIGHTMAP_H

#include "content/notes.h"
#include "content/schema.h"
#include "content/terrain.h"

typedef enum sw_row_order { SW_ROWS_FORWARD, SW_ROWS_REVERSED } sw_row_order;

/* A world's `terrain` key. */
typedef struct sw_terrain_source {
    const char *heightmap;
    double min[3], max[3];
    sw_row_order row_order;
    /* For headerless files; a size or bits of 0 is inferred. */
    uint32_t size[2];
    uint32_t bits;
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

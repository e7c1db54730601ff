/* The heightmap formats. Each reader fills in the terrain's grid and full scale. */
#ifndef SW_IMPORT_HEIGHTMAP_FORMATS_H
#define SW_IMPORT_HEIGHTMAP_FORMATS_H

#include "import/heightmap/heightmap.h"

typedef struct sw_heightmap_file {
    const sw_terrain_source *source;
    const uint8_t *bytes;
    size_t size;
    sw_arena *arena;
    sw_notes *notes;
} sw_heightmap_file;

sw_status sw_heightmap_read_png(const sw_heightmap_file *file, sw_terrain *terrain,
                                sw_error *error);
sw_status sw_heightmap_read_pgm(const sw_heightmap_file *file, sw_terrain *terrain,
                                sw_error *error);

/* `bits` is 8 or 16, or 0 to infer it. */
sw_status sw_heightmap_read_raw(const sw_heightmap_file *file, uint32_t bits, sw_terrain *terrain,
                                sw_error *error);

#endif

/* The heightmap formats. Each reader fills in the terrain's grid and full scale, or else `levels`,
 * from which those are then made. */
#ifndef SW_IMPORT_HEIGHTMAP_FORMATS_H
#define SW_IMPORT_HEIGHTMAP_FORMATS_H

#include "import/heightmap/heightmap.h"

/* Paint programs dither a grey gradient by channel, by up to this many levels of 255. */
enum { SW_HEIGHTMAP_DITHER = 2 };

/* A file's own numbers, one for each of the terrain's samples. NaN is a cell with no data. */
typedef struct sw_levels {
    float *at;
    double full_scale;    /* 0 for floats and signed integers, which have none */
    double scale, offset; /* from a level to metres */
} sw_levels;

typedef struct sw_heightmap_file {
    const sw_terrain_source *source;
    const uint8_t *bytes;
    size_t size;
    sw_arena *arena;
    sw_notes *notes;
    sw_levels *levels;
} sw_heightmap_file;

sw_status sw_heightmap_read_png(const sw_heightmap_file *file, sw_terrain *terrain,
                                sw_error *error);
sw_status sw_heightmap_read_pgm(const sw_heightmap_file *file, sw_terrain *terrain,
                                sw_error *error);
sw_status sw_heightmap_read_bmp(const sw_heightmap_file *file, sw_terrain *terrain,
                                sw_error *error);
sw_status sw_heightmap_read_tiff(const sw_heightmap_file *file, sw_terrain *terrain,
                                 sw_error *error);
sw_status sw_heightmap_read_exr(const sw_heightmap_file *file, sw_terrain *terrain,
                                sw_error *error);

/* `bits` is 8, 16, 32 or 64, or 0 to infer it. */
sw_status sw_heightmap_read_raw(const sw_heightmap_file *file, uint32_t bits, sw_terrain *terrain,
                                sw_error *error);

void sw_heightmap_warn_of_colour(const sw_heightmap_file *file);

#endif

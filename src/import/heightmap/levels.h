/* From a file's own numbers to the terrain's 16-bit samples. */
#ifndef SW_IMPORT_HEIGHTMAP_LEVELS_H
#define SW_IMPORT_HEIGHTMAP_LEVELS_H

#include "import/heightmap/formats.h"

/* A float this large marks a cell with no data. It is the depth of Blender's background, and GIS
 * tools use the largest float, rounded in several ways. */
#define SW_LEVEL_NO_DATA 1e10

/* Checks the size, and makes room for the terrain's samples and for levels of that type. */
sw_status sw_levels_allocate(const sw_heightmap_file *file, uint64_t columns, uint64_t rows,
                             sw_sample_type type, unsigned bits, sw_terrain *terrain,
                             sw_error *error);

/* The number that the low `bits` of `pattern` stand for. A float has 16, 32 or 64. */
double sw_sample_value(uint64_t pattern, sw_sample_type type, unsigned bits);

/* The same as a level. */
float sw_sample_level(uint64_t pattern, sw_sample_type type, unsigned bits);

/* Applies the world's keys to what a reader gave, and leaves the terrain whole. */
sw_status sw_levels_finish(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error);

#endif

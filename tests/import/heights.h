/* Loading a heightmap through a world file. */
#ifndef SW_TESTS_IMPORT_HEIGHTS_H
#define SW_TESTS_IMPORT_HEIGHTS_H

#include "kernel/error.h"
#include "kernel/water/terrain.h"
#include "tests/support/test.h"

/* From min: [0, 0, 0] to max: [10, 5, 6], with more `keys`. It lasts until the next is loaded. */
sw_status load_terrain(const char *path, const char *keys, sw_error *error);
const sw_terrain *terrain_of(const char *path, const char *keys);

/* Whether the latest one's first warning has this text. */
bool warned(const char *text);

double height_of(const sw_terrain *terrain, uint32_t column, uint32_t row);

#endif

/* Reading a mesh or a heightmap that a world file names. */
#ifndef SW_IMPORT_ASSET_H
#define SW_IMPORT_ASSET_H

#include <seaway/base.h>

/* As sw_file_read, and it explains the usual mistakes in a path or a download. */
sw_status sw_asset_read(const char *path, size_t limit, uint8_t **bytes, size_t *size,
                        sw_error *error);

#endif

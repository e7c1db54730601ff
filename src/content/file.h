/* Reading a whole file. */
#ifndef SW_CONTENT_FILE_H
#define SW_CONTENT_FILE_H

#include <seaway/base.h>
#include <stdio.h>

/* Opens a path in UTF-8 for reading, and keeps the file from child processes. As fopen. */
FILE *sw_file_open(const char *path);

/* `bytes` gets one zero byte past `size`, and the caller frees it. A file over `limit` bytes is
 * refused. Errors start with the path. */
sw_status sw_file_read(const char *path, size_t limit, uint8_t **bytes, size_t *size,
                       sw_error *error);

/* The same for the rest of an open stream. */
sw_status sw_stream_read(FILE *file, size_t limit, uint8_t **bytes, size_t *size, sw_error *error);

/* In any case; `extension` has no dot. */
bool sw_path_has_extension(const char *path, const char *extension);

#endif

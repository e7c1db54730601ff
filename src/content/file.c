#include "content/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "kernel/bytes.h"
#include "kernel/error.h"

/* Reads in pieces, because a pipe has no size to ask for. */
static sw_status read_all(FILE *file, size_t limit, sw_writer *text, sw_error *error)
{
    struct stat about;
    const size_t known = fstat(fileno(file), &about) == 0 ? (size_t)about.st_size : 0;
    bool fits = known <= limit;
    for (size_t piece = known + 1; fits && !feof(file); piece = 1 << 16) {
        uint8_t *space = sw_write_space(text, piece);
        if (!space) {
            return sw_fail_memory(error);
        }
        text->size -= piece - fread(space, 1, piece, file);
        if (ferror(file)) {
            return sw_fail(error, SW_IO, "cannot read it: %s", strerror(errno));
        }
        fits = text->size <= limit;
    }
    if (!fits) {
        return sw_fail(error, SW_LIMIT, "the file is larger than the limit of %zu MB", limit >> 20);
    }
    sw_write_uint(text, 0, 1);
    return text->failed ? sw_fail_memory(error) : SW_OK;
}

sw_status sw_stream_read(FILE *file, size_t limit, uint8_t **bytes, size_t *size, sw_error *error)
{
    sw_writer text = {0};
    const sw_status status = read_all(file, limit, &text, error);
    if (status != SW_OK) {
        free(text.bytes);
        return status;
    }
    *bytes = text.bytes;
    *size = text.size - 1;
    return SW_OK;
}

sw_status sw_file_read(const char *path, size_t limit, uint8_t **bytes, size_t *size,
                       sw_error *error)
{
    FILE *file = sw_file_open(path);
    if (!file) {
        return sw_fail(error, SW_IO, "%s: cannot open it: %s", path, strerror(errno));
    }
    const sw_status status = sw_stream_read(file, limit, bytes, size, error);
    fclose(file);
    return sw_locate(status, error, "%s", path);
}

bool sw_path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

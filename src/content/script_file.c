/* Reading a script from its file, which no client does. */
#include "content/script.h"

#include <stdlib.h>

#include "content/file.h"
#include "kernel/error.h"

sw_status sw_script_read(sw_script *script, const char *path, sw_error *error)
{
    uint8_t *text;
    size_t size;
    SW_TRY(sw_file_read(path, SW_MAX_SCRIPT_BYTES, &text, &size, error));
    /* Links stay in it, so that a reload follows one that a deployment has moved. */
    char *folder = path[0] == '/' ? NULL : realpath(".", NULL), *whole;
    if (!folder || asprintf(&whole, "%s/%s", folder, path) < 0) {
        whole = NULL;
    }
    const sw_status status = sw_script_set(script, whole ? whole : path, text, size, error);
    free(whole);
    free(folder);
    free(text);
    return status;
}

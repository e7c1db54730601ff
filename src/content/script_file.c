/* Reading a script from its file, which no client does. */
#include "content/script.h"

#include <stdlib.h>
#include <string.h>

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

sw_status sw_script_read_module(sw_script *script, const char *file, sw_error *error)
{
    const char *slash = strrchr(script->path, '/');
    char *path;
    if (asprintf(&path, "%.*s%s", slash ? (int)(slash + 1 - script->path) : 0, script->path, file) <
        0) {
        return sw_fail_memory(error);
    }
    uint8_t *text;
    size_t size;
    sw_status status = sw_file_read(path, SW_MAX_SCRIPT_BYTES, &text, &size, error);
    if (status == SW_OK) {
        status = sw_script_add_module(script, file, text, size, error);
        free(text);
    }
    free(path);
    return status;
}

static bool same_text(const char *a, size_t a_size, const char *b, size_t b_size)
{
    return a && b && a_size == b_size && memcmp(a, b, a_size) == 0;
}

bool sw_script_matches_files(const sw_script *script, sw_script *read)
{
    SW_LIST_EACH (const sw_script_module, module, script->modules) {
        if (sw_script_read_module(read, module->file, NULL) != SW_OK) {
            return false;
        }
        const sw_script_module *now = &read->modules.at[read->modules.count - 1];
        if (!same_text(module->text, module->size, now->text, now->size)) {
            return false;
        }
    }
    return same_text(script->text, script->size, read->text, read->size);
}

#include "content/script.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"

sw_status sw_script_set(sw_script *script, const char *path, const void *text, size_t size,
                        sw_error *error)
{
    sw_script copy = {strdup(path), text ? calloc(size + 1, 1) : NULL, size, script->edition + 1,
                      false};
    if (!copy.path || (text && !copy.text)) {
        sw_script_free(&copy);
        return sw_fail_memory(error);
    }
    if (text) {
        memcpy(copy.text, text, size);
    }
    sw_script_free(script);
    *script = copy;
    return SW_OK;
}

bool sw_script_same_text(const sw_script *a, const sw_script *b)
{
    return a->text && b->text && a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

void sw_script_free(sw_script *script)
{
    free(script->path);
    free(script->text);
    *script = (sw_script){0};
}

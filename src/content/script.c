#include "content/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"

sw_status sw_script_set(sw_script *script, const char *path, const void *text, size_t size,
                        sw_error *error)
{
    sw_script copy = {.path = strdup(path),
                      .text = text ? calloc(size + 1, 1) : NULL,
                      .size = size,
                      .edition = script->edition + 1};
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

sw_status sw_script_set_path(sw_script *script, const char *path, sw_error *error)
{
    char *copy = strdup(path);
    if (!copy) {
        return sw_fail_memory(error);
    }
    free(script->path);
    script->path = copy;
    script->edition++;
    return SW_OK;
}

bool sw_script_is_module_file(const char *file)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const char *at = file;
    size_t length = strspn(at, letters);
    while (length > 0 && at[length] == '/') {
        at += length + 1;
        length = strspn(at, letters);
    }
    return length > 0 && strcmp(at + length, ".lua") == 0 && strlen(file) < SW_MODULE_FILE_SIZE;
}

sw_status sw_script_add_module(sw_script *script, const char *file, const void *text, size_t size,
                               sw_error *error)
{
    if (!sw_script_is_module_file(file)) {
        return sw_fail(error, SW_INVALID, "a module's file has a name that rules cannot require");
    }
    size_t total = script->size + size;
    SW_LIST_EACH (const sw_script_module, each, script->modules) {
        total += each->size;
    }
    if (total > SW_MAX_SCRIPT_BYTES || script->modules.count == SW_MAX_MODULES) {
        return sw_fail(error, SW_LIMIT, "%s: rules may have %d modules, and %u MB in all", file,
                       SW_MAX_MODULES, SW_MAX_SCRIPT_BYTES >> 20);
    }
    sw_script_module module = {.text = calloc(size + 1, 1), .size = size};
    snprintf(module.file, sizeof module.file, "%s", file);
    if (!module.text || !SW_LIST_PUSH(script->modules, module)) {
        free(module.text);
        return sw_fail_memory(error);
    }
    if (size > 0) {
        memcpy(module.text, text, size);
    }
    return SW_OK;
}

const sw_script_module *sw_script_find_module(const sw_script *script, const char *file)
{
    SW_LIST_EACH (const sw_script_module, module, script->modules) {
        if (strcmp(module->file, file) == 0) {
            return module;
        }
    }
    return NULL;
}

void sw_script_free(sw_script *script)
{
    SW_LIST_EACH (sw_script_module, module, script->modules) {
        free(module->text);
    }
    free(script->modules.at);
    free(script->path);
    free(script->text);
    *script = (sw_script){0};
}

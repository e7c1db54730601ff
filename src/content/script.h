/* A game's rules as text. A world carries them beside its items: they are in no hash, and no client
 * is sent them. */
#ifndef SW_CONTENT_SCRIPT_H
#define SW_CONTENT_SCRIPT_H

#include <seaway/world.h>

#include "kernel/list.h"

#define SW_MAX_SCRIPT_BYTES (1U << 20) /* with its modules */
#define SW_MAX_MODULES 256
#define SW_MODULE_FILE_SIZE 60 /* all that Lua's messages keep of a file's name */

/* A file that the script requires. */
typedef struct sw_script_module {
    char file[SW_MODULE_FILE_SIZE]; /* from the script's folder */
    char *text;
    size_t size;
} sw_script_module;

/* Starts zeroed. */
typedef struct sw_script {
    char *path; /* NULL if there are no rules */
    char *text; /* NULL until the file is read */
    size_t size;
    SW_LIST_OF(sw_script_module) modules;
    uint32_t edition; /* rises with each change */
    bool withheld;    /* the file is not to be read until a reload */
} sw_script;

/* Copies both, which may be the script's own, and drops its modules. `text` may be NULL. */
sw_status sw_script_set(sw_script *script, const char *path, const void *text, size_t size,
                        sw_error *error);

/* The same, with the text of that file. Its path is kept from the root. */
sw_status sw_script_read(sw_script *script, const char *path, sw_error *error);

/* Changes only where a reload will find it. */
sw_status sw_script_set_path(sw_script *script, const char *path, sw_error *error);

/* Whether a module may have this file: one that ends in ".lua", in or under the script's folder. */
bool sw_script_is_module_file(const char *file);

/* Copies an untrusted name and text. */
sw_status sw_script_add_module(sw_script *script, const char *file, const void *text, size_t size,
                               sw_error *error);

/* The same, with the text of that file. */
sw_status sw_script_read_module(sw_script *script, const char *file, sw_error *error);

/* NULL if it has none. It lasts until the next is added, and its text as long as the script. */
const sw_script_module *sw_script_find_module(const sw_script *script, const char *file);

/* Whether `read`, from sw_script_read, and the files beside it have the text of `script`. */
bool sw_script_matches_files(const sw_script *script, sw_script *read);

void sw_script_free(sw_script *script);

/* The script that a world file names, or that a recording held. As no result depends on it, it may
 * be changed in a world that is otherwise only read. */
sw_script *sw_world_script(const sw_world *world);

#endif

/* A game's rules as text. A world carries them beside its items: they are in no hash, and no client
 * is sent them. */
#ifndef SW_CONTENT_SCRIPT_H
#define SW_CONTENT_SCRIPT_H

#include <seaway/world.h>

#define SW_MAX_SCRIPT_BYTES (1U << 20)

/* Starts zeroed. */
typedef struct sw_script {
    char *path; /* NULL if there are no rules */
    char *text; /* NULL until the file is read */
    size_t size;
    uint32_t edition; /* rises with each change */
    bool withheld;    /* the file is not to be read until a reload */
} sw_script;

/* Copies both, which may be the script's own. `text` may be NULL. */
sw_status sw_script_set(sw_script *script, const char *path, const void *text, size_t size,
                        sw_error *error);

/* The same, with the text of that file. Its path is kept from the root. */
sw_status sw_script_read(sw_script *script, const char *path, sw_error *error);

bool sw_script_same_text(const sw_script *a, const sw_script *b);

void sw_script_free(sw_script *script);

/* The script that a world file names, or that a recording held. As no result depends on it, it may
 * be changed in a world that is otherwise only read. */
sw_script *sw_world_script(const sw_world *world);

#endif

#include "server/daemon/edits.h"

#include <stdlib.h>

#include "content/changes.h"
#include "content/names.h"
#include "kernel/sort.h"
#include "program/log.h"

enum { MOST_LINES = 50 };

static const char *remedy(const sw_difference *difference)
{
    if (difference->item && difference->kind <= SW_ITEM_WATER) {
        return "`seaway ctl apply` brings it in";
    }
    return difference->kind == SW_ITEM_WATER ? "`seaway ctl remove-water` takes it away"
                                             : "the session keeps what it has";
}

/* One line, since a session may well have removed the bodies that it began with. */
static void log_missing_bodies(const sw_sim *session, const sw_scene *scene, const char *path)
{
    SW_LIST_OF(uint64_t) names = {0};
    bool listed = true;
    sw_body body;
    for (size_t cursor = 0; listed && sw_sim_next_body(session, &cursor, &body);) {
        listed = SW_LIST_PUSH(names, sw_name_key(body.name));
    }
    if (names.at) {
        qsort(names.at, names.count, sizeof *names.at, sw_compare_keys);
    }
    const char *first = NULL;
    size_t missing = 0;
    for (size_t i = 0; listed && i < scene->body_count; i++) {
        const char *name = scene->bodies[i].spawn.name;
        const uint64_t key = sw_name_key(name);
        if (name[0] &&
            !(names.at && bsearch(&key, names.at, names.count, sizeof key, sw_compare_keys))) {
            first = missing++ == 0 ? name : first;
        }
    }
    free(names.at);
    if (first) {
        sw_log_line(SW_LOG_WARNING, "world_differs",
                    "%s: the session lacks %zu of its named bodies, first \"%s\"; a file's bodies "
                    "only start a session, and `seaway ctl spawn` adds one",
                    path, missing, first);
    }
}

void sw_log_world_edits(const sw_sim *session, const char *path)
{
    sw_world *file = NULL;
    sw_differences found = {0};
    sw_error error;
    if (sw_world_load(path, &file, &error) != SW_OK ||
        sw_world_compare(sw_sim_world(session), file, true, &found, &error) != SW_OK) {
        sw_log_line(SW_LOG_WARNING, "world_unread", "%s; the session goes on with its own content",
                    error.message);
    }
    for (size_t i = 0; i < found.count && i < MOST_LINES; i++) {
        sw_log_line(SW_LOG_WARNING, "world_differs", "%s: %s; %s", path, found.at[i].text,
                    remedy(&found.at[i]));
    }
    if (found.count > MOST_LINES) {
        sw_log_line(SW_LOG_WARNING, "world_differs", "%s: and %zu more", path,
                    found.count - MOST_LINES);
    }
    free(found.at);
    if (file) {
        log_missing_bodies(session, sw_world_scene(file), path);
        sw_world_destroy(file);
    }
}

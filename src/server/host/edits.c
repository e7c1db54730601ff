#include "server/host/edits.h"

#include <stdlib.h>

#include "content/changes.h"
#include "content/names.h"
#include "content/script.h"
#include "kernel/sort.h"
#include "sim/share/share.h"

enum { MOST_LINES = 50 };

static const char *remedy(const sw_difference *difference)
{
    if (difference->item && difference->kind <= SW_ITEM_WATER) {
        return "`seaway ctl apply` brings it in";
    }
    return difference->kind == SW_ITEM_WATER ? "`seaway ctl remove-water` takes it away"
                                             : "the session keeps what it has";
}

/* A restart after a crash must not change the game, so the session keeps its own script. */
static void compare_rules(const sw_log_sink *sink, sw_script *running, sw_script *file)
{
    sw_error error;
    if (!file->path) {
        return;
    }
    if (sw_script_read(file, file->path, &error) != SW_OK) {
        sw_log_to(sink, SW_LOG_WARNING, "rules_differ",
                  "%s; the session goes on with its own rules", error.message);
    } else if (!sw_script_matches_files(running, file)) {
        sw_log_to(sink, SW_LOG_WARNING, "rules_differ",
                  "%s or a file that it requires is not what the session ran, and goes on with; "
                  "`seaway ctl reload` brings it in",
                  file->path);
    }
    sw_script_set_path(running, file->path, NULL);
    running->withheld = !running->text;
}

/* One line, since a session may well have removed the bodies that it began with. */
static void log_missing_bodies(const sw_log_sink *sink, const sw_sim *session,
                               const sw_scene *scene, const char *path)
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
        sw_log_to(sink, SW_LOG_WARNING, "world_differs",
                  "%s: the session lacks %zu of its named bodies, first \"%s\"; a file's bodies "
                  "only start a session, and `seaway ctl spawn` adds one",
                  path, missing, first);
    }
}

void sw_log_world_edits(const sw_log_sink *sink, const sw_sim *sim, const char *path,
                        bool with_rules)
{
    const sw_world *session = sw_sim_world(sim);
    sw_world *file = NULL;
    sw_differences found = {0};
    sw_error error;
    if (sw_world_load(path, &file, &error) != SW_OK ||
        sw_world_compare(session, file, true, &found, &error) != SW_OK) {
        sw_log_to(sink, SW_LOG_WARNING, "world_unread",
                  "%s; the session goes on with its own content", error.message);
    }
    for (size_t i = 0; i < found.count && i < MOST_LINES; i++) {
        sw_log_to(sink, SW_LOG_WARNING, "world_differs", "%s: %s; %s", path, found.at[i].text,
                  remedy(&found.at[i]));
    }
    if (found.count > MOST_LINES) {
        sw_log_to(sink, SW_LOG_WARNING, "world_differs", "%s: and %zu more", path,
                  found.count - MOST_LINES);
    }
    free(found.at);
    if (file && with_rules) {
        compare_rules(sink, sw_world_script(session), sw_world_script(file));
    }
    if (file && !sw_sim_is_shared(sim)) { /* a node has only some of the bodies */
        log_missing_bodies(sink, sim, sw_world_scene(file), path);
    }
    sw_world_destroy(file);
}

#include "server/host/edits.h"

#include <stdlib.h>

#include "content/changes.h"
#include "content/script.h"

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
    } else if (!sw_script_same_text(running, file)) {
        sw_log_to(
            sink, SW_LOG_WARNING, "rules_differ",
            "%s is not the script that the session ran, and goes on with; `seaway ctl reload` "
            "brings it in",
            file->path);
    }
    sw_script_set(running, file->path, running->text, running->size, NULL);
    running->withheld = !running->text;
}

void sw_log_world_edits(const sw_log_sink *sink, const sw_world *session, const char *path,
                        bool with_rules)
{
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
    if (file) {
        sw_world_destroy(file);
    }
}

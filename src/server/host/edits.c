#include "server/host/edits.h"

#include <stdlib.h>

#include "content/changes.h"

enum { MOST_LINES = 50 };

static const char *remedy(const sw_difference *difference)
{
    if (difference->item && difference->kind <= SW_ITEM_WATER) {
        return "`seaway ctl apply` brings it in";
    }
    return difference->kind == SW_ITEM_WATER ? "`seaway ctl remove-water` takes it away"
                                             : "the session keeps what it has";
}

void sw_log_world_edits(const sw_log_sink *sink, const sw_world *session, const char *path)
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
    if (file) {
        sw_world_destroy(file);
    }
}

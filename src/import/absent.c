/* sw_world_load and sw_world_parse for the clients on Windows and in browsers, which have no
 * importer. */
#include <seaway/world.h>

#include "kernel/error.h"

static sw_status refuse(const char *path, sw_world **world, sw_error *error)
{
    *world = NULL;
    return sw_fail(error, SW_UNSUPPORTED,
                   "%s: the client for this platform cannot read world files; give the file to "
                   "seawayd, and join it to get the world",
                   path ? path : "the world");
}

sw_status sw_world_load(const char *path, sw_world **world, sw_error *error)
{
    return refuse(path, world, error);
}

sw_status sw_world_parse(const char *text, size_t size, const char *path, sw_world **world,
                         sw_error *error)
{
    (void)text;
    (void)size;
    return refuse(path, world, error);
}

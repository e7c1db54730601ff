/* Adds values to a world by encoding them, so that they come the same way as a file's bytes. */
#include <stdlib.h>

#include "content/items.h"
#include "content/world.h"
#include "kernel/error.h"
#include "kernel/text.h"

sw_status sw_world_add_model(sw_world *world, const sw_model_def *def,
                             const sw_triangles *triangles, sw_error *error)
{
    sw_writer item = {0}, rest = {0}, whole = {0};
    sw_item_encode(SW_ITEM_MODEL, def, &item);
    if (triangles->mesh.triangle_count > 0) {
        sw_triangles_encode(triangles, &rest);
    }
    sw_bundle_write(&(sw_bundle){item.bytes, rest.bytes, item.size, rest.size}, &whole);
    free(item.bytes);
    free(rest.bytes);
    const sw_status status = item.failed || rest.failed || whole.failed
                                 ? sw_fail_memory(error)
                                 : sw_world_add(world, whole.bytes, whole.size, error);
    free(whole.bytes);
    return status;
}

sw_status sw_world_add_value(sw_world *world, sw_item_kind kind, const void *value, sw_error *error)
{
    sw_writer writer = {0};
    sw_item_encode(kind, value, &writer);
    const sw_status status = writer.failed ? sw_fail_memory(error)
                                           : sw_world_add(world, writer.bytes, writer.size, error);
    free(writer.bytes);
    return status;
}

sw_status sw_world_add_change(sw_world *world, const sw_change *change, sw_error *error)
{
    SW_TRY(sw_name_check(change->water, error));
    SW_TRY(sw_name_check(change->sea, error));
    sw_change stored = *change;
    sw_world_respell(world, SW_ITEM_WATER, stored.water);
    sw_world_respell(world, SW_ITEM_SEA, stored.sea);
    return sw_world_add_value(world, SW_ITEM_CHANGE, &stored, error);
}

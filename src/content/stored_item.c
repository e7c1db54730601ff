#include "content/stored_item.h"

#include <stdlib.h>
#include <xxhash.h>

#include "content/items.h"
#include "content/shape/stored.h"
#include "kernel/error.h"
#include "kernel/water/define.h"

static sw_status keep_bytes(const sw_bundle *bundle, sw_stored_item *stored, sw_error *error)
{
    sw_writer writer = {0};
    sw_bundle_write(bundle, &writer);
    uint8_t *fitted = writer.failed ? NULL : realloc(writer.bytes, writer.size);
    if (!fitted) {
        free(writer.bytes);
        return sw_fail_memory(error);
    }
    stored->item.bundle = stored->bytes = fitted;
    stored->item.bundle_size = writer.size;
    SW_TRY(sw_bundle_read(fitted, writer.size, &stored->parts, error));
    stored->item.bytes = stored->parts.item;
    stored->item.size = stored->parts.item_size;
    return SW_OK;
}

static sw_status build_mesh(sw_stored_item *stored, sw_error *error)
{
    stored->item.triangles_hash =
        XXH3_64bits(stored->parts.triangles, stored->parts.triangles_size);
    sw_arena scratch = {0};
    sw_triangles triangles;
    sw_status status =
        sw_triangles_decode(stored->parts.triangles, stored->parts.triangles_size,
                            &stored->model->def->geometry, &scratch, &triangles, error);
    if (status == SW_OK) {
        status =
            sw_collision_mesh_create(&triangles.mesh, triangles.replaced, &stored->mesh, error);
    }
    sw_arena_free(&scratch);
    sw_model_attach_mesh(stored->model, stored->mesh);
    return sw_locate(status, error, "collision mesh");
}

sw_status sw_stored_item_decode(const sw_world *world, const sw_bundle *bundle,
                                sw_stored_item *stored, sw_error *error)
{
    sw_item *item = &stored->item;
    void *value;
    SW_TRY(sw_item_decode(bundle->item, bundle->item_size, &stored->arena, &item->kind, &value,
                          error));
    if ((item->kind == SW_ITEM_SETTINGS) != (sw_world_settings(world) == NULL)) {
        return sw_fail(error, SW_MALFORMED, "a world's settings come first, and only once");
    }
    SW_TRY(keep_bytes(bundle, stored, error));
    item->value = value;
    item->name = "";
    if (item->kind == SW_ITEM_SEA) {
        item->name = ((const sw_sea_def *)value)->name;
    } else if (item->kind == SW_ITEM_WATER) {
        sw_basin_def *basin = value;
        sw_world_respell(world, SW_ITEM_SEA, basin->sea);
        sw_world_respell(world, SW_ITEM_WATER, basin->water);
        item->name = basin->name;
    } else if (item->kind == SW_ITEM_MODEL) {
        const sw_model_def *def = value;
        SW_TRY(sw_geometry_check(&def->geometry, error));
        SW_TRY(sw_model_create(def, item->id, sw_world_settings(world), &stored->model, error));
        item->name = def->name;
        item->value = stored->model;
    }
    return bundle->triangles_size > 0 ? build_mesh(stored, error) : SW_OK;
}

void sw_stored_item_destroy(sw_stored_item *stored)
{
    sw_model_destroy(stored->model);
    sw_collision_mesh_destroy(stored->mesh);
    sw_arena_free(&stored->arena);
    free(stored->bytes);
    free(stored);
}

#include "content/world.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "content/items.h"
#include "content/shape/stored.h"
#include "kernel/array.h"
#include "kernel/geometry/collision_mesh.h"
#include "kernel/text.h"
#include "kernel/water/define.h"

enum { MAX_VARIANTS = 1024 }; /* of one model, that differ only in their triangles */

typedef struct stored_item {
    sw_item item;
    sw_bundle parts;
    uint8_t *bytes; /* of the bundle */
    sw_arena arena;
    sw_model *model;
    sw_collision_mesh *mesh;
} stored_item;

typedef struct log_entry {
    const sw_item *item;
    uint64_t hash; /* of the log up to and with this entry */
} log_entry;

struct sw_world {
    log_entry *log;
    size_t log_size, log_capacity;
    void *by_id;   /* a search tree that owns each stored_item */
    void *by_name; /* a search tree of the latest item of each kind and name */
    const sw_settings *settings;
    const sw_terrain *terrain;
    sw_water *water;
    sw_scene scene;
    sw_notes notes;
};

static int compare_ids(const void *a, const void *b)
{
    const sw_content_id left = ((const sw_item *)a)->id;
    const sw_content_id right = ((const sw_item *)b)->id;
    return (left > right) - (left < right);
}

static int compare_names(const void *a, const void *b)
{
    const sw_item *left = a;
    const sw_item *right = b;
    return left->kind != right->kind ? (int)left->kind - (int)right->kind
                                     : strcmp(left->name, right->name);
}

static void destroy_item(void *item)
{
    stored_item *stored = item;
    if (stored->model) {
        sw_model_destroy(stored->model);
    }
    sw_collision_mesh_destroy(stored->mesh);
    sw_arena_free(&stored->arena);
    free(stored->bytes);
    free(stored);
}

static void leave_item(void *item)
{
    (void)item;
}

sw_world *sw_world_create(void)
{
    return calloc(1, sizeof(sw_world));
}

void sw_world_destroy(sw_world *world)
{
    if (!world) {
        return;
    }
    if (world->water) {
        sw_water_destroy(world->water);
    }
    tdestroy(world->by_name, leave_item);
    tdestroy(world->by_id, destroy_item);
    sw_notes_free(&world->notes);
    free(world->scene.bodies);
    free(world->scene.joints);
    free(world->log);
    free(world);
}

sw_content_id sw_item_id(const uint8_t *bytes, size_t size)
{
    const uint64_t hash = XXH3_64bits(bytes, size);
    return hash ? hash : 1;
}

static const sw_item *find_named(const sw_world *world, sw_item_kind kind, const char *name)
{
    const sw_item key = {.kind = kind, .name = name};
    const sw_item *const *found = tfind(&key, &world->by_name, compare_names);
    return found ? *found : NULL;
}

static sw_status keep_bytes(const sw_bundle *bundle, stored_item *stored, sw_error *error)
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

static sw_status build_mesh(stored_item *stored, sw_error *error)
{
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
    if (status != SW_OK) {
        sw_error_locate(error, "collision mesh");
    }
    sw_model_attach_mesh(stored->model, stored->mesh);
    return status;
}

static sw_status decode(const sw_world *world, const sw_bundle *bundle, stored_item *stored,
                        sw_error *error)
{
    sw_item *item = &stored->item;
    void *value;
    SW_TRY(sw_item_decode(bundle->item, bundle->item_size, &stored->arena, &item->kind, &value,
                          error));
    if ((item->kind == SW_ITEM_SETTINGS) != (world->settings == NULL)) {
        return sw_fail(error, SW_MALFORMED, "a world's settings come first, and only once");
    }
    SW_TRY(keep_bytes(bundle, stored, error));
    item->value = value;
    item->name = "";
    if (item->kind == SW_ITEM_SEA) {
        item->name = ((const sw_sea_def *)value)->name;
    } else if (item->kind == SW_ITEM_WATER) {
        item->name = ((const sw_basin_def *)value)->name;
    } else if (item->kind == SW_ITEM_MODEL) {
        const sw_model_def *def = value;
        SW_TRY(sw_geometry_check(&def->geometry, error));
        SW_TRY(sw_model_create(def, item->id, world->settings, &stored->model, error));
        item->name = def->name;
        item->value = stored->model;
    }
    return bundle->triangles_size > 0 ? build_mesh(stored, error) : SW_OK;
}

static sw_status give_to_water(sw_world *world, const sw_item *item, sw_error *error)
{
    switch (item->kind) {
    case SW_ITEM_SETTINGS:
        SW_TRY(sw_water_create(item->value, &world->water, error));
        world->settings = item->value;
        return SW_OK;
    case SW_ITEM_TERRAIN:
        SW_TRY(sw_water_set_terrain(world->water, item->value, error));
        world->terrain = item->value;
        return SW_OK;
    case SW_ITEM_SEA:
        return sw_water_add_sea(world->water, item->value, error);
    case SW_ITEM_WATER:
        return sw_water_add_basin(world->water, item->value, error);
    case SW_ITEM_CHANGE:
        return sw_water_add_change(world->water, item->value, error);
    default:
        return SW_OK;
    }
}

/* Gives an item its effect and its place in the log. Only a change acts again when repeated. */
static sw_status append(sw_world *world, const sw_item *item, bool repeated, sw_error *error)
{
    if (!SW_RESERVE(world->log, world->log_capacity, world->log_size + 1)) {
        return sw_fail_memory(error);
    }
    const sw_item **named = tsearch(item, &world->by_name, compare_names);
    if (!named) {
        return sw_fail_memory(error);
    }
    const sw_status status =
        !repeated || item->kind == SW_ITEM_CHANGE ? give_to_water(world, item, error) : SW_OK;
    if (status != SW_OK) {
        if (*named == item && !repeated) {
            tdelete(item, &world->by_name, compare_names);
        }
        return status;
    }
    *named = item;
    uint8_t id[8];
    sw_store_uint(id, item->id, sizeof id);
    const uint64_t hash =
        XXH3_64bits_withSeed(id, sizeof id, sw_world_hash(world, world->log_size));
    world->log[world->log_size++] = (log_entry){item, hash};
    return SW_OK;
}

/* Whether the world has the bundle's model already, with other triangles or none. */
static bool clashes(const sw_world *world, const sw_bundle *bundle)
{
    const stored_item *known =
        (const stored_item *)sw_world_find_item(world, sw_item_id(bundle->item, bundle->item_size));
    return known && known->model &&
           (known->parts.triangles_size != bundle->triangles_size ||
            memcmp(known->parts.triangles, bundle->triangles, bundle->triangles_size) != 0);
}

static sw_status add_bundle(sw_world *world, const sw_bundle *bundle, sw_error *error)
{
    const sw_content_id id = sw_item_id(bundle->item, bundle->item_size);
    const sw_item *known = sw_world_find_item(world, id);
    if (known) {
        if (known->size != bundle->item_size ||
            memcmp(known->bytes, bundle->item, known->size) != 0) {
            return sw_fail(error, SW_EXISTS, "other content has the same ID");
        }
        return append(world, known, true, error);
    }
    stored_item *stored = calloc(1, sizeof *stored);
    if (!stored) {
        return sw_fail_memory(error);
    }
    stored->item = (sw_item){.id = id};
    sw_status status = decode(world, bundle, stored, error);
    if (status == SW_OK) {
        status = tsearch(stored, &world->by_id, compare_ids)
                     ? append(world, &stored->item, false, error)
                     : sw_fail_memory(error);
    }
    if (status != SW_OK) {
        tdelete(stored, &world->by_id, compare_ids);
        destroy_item(stored);
    }
    return status;
}

/* Mesh files that differ only in detail can compile to the same model. A body names its model by
 * ID, so the newcomer needs its own, in an item that every client can read: `arm_error`, which is
 * only ever reported, goes up by its last bit until the ID is free or has these triangles. */
static sw_status add_as_variant(sw_world *world, sw_bundle bundle, sw_error *error)
{
    sw_model_def def = *sw_world_model(world, sw_item_id(bundle.item, bundle.item_size))->def;
    sw_writer item = {0};
    sw_status status = SW_LIMIT;
    for (int i = 1; i < MAX_VARIANTS && status == SW_LIMIT; i++) {
        def.geometry.reduction.arm_error = nextafterf(def.geometry.reduction.arm_error, INFINITY);
        item.size = 0;
        sw_item_encode(SW_ITEM_MODEL, &def, &item);
        bundle.item = item.bytes;
        bundle.item_size = item.size;
        status = item.failed ? sw_fail_memory(error) : clashes(world, &bundle) ? SW_LIMIT : SW_OK;
    }
    if (status == SW_OK) {
        status = add_bundle(world, &bundle, error);
    } else if (status == SW_LIMIT) {
        sw_error_set(error, status,
                     "\"%s\" has %d versions that differ only in their triangles, which is the "
                     "limit; give this one another name",
                     def.name, MAX_VARIANTS);
    }
    free(item.bytes);
    return status;
}

sw_status sw_world_add(sw_world *world, const uint8_t *bytes, size_t size, sw_error *error)
{
    sw_bundle bundle;
    SW_TRY(sw_bundle_read(bytes, size, &bundle, error));
    return bundle.triangles_size > 0 && clashes(world, &bundle)
               ? add_as_variant(world, bundle, error)
               : add_bundle(world, &bundle, error);
}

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
    return sw_world_add_value(world, SW_ITEM_CHANGE, change, error);
}

sw_status sw_world_commit(sw_world *world, sw_error *error)
{
    if (!world->water) {
        return sw_fail(error, SW_MALFORMED, "the world has no settings");
    }
    return sw_water_commit(world->water, error);
}

void sw_world_settle(sw_world *world, uint64_t tick)
{
    sw_water_settle(world->water, tick);
}

size_t sw_world_item_count(const sw_world *world)
{
    return world->log_size;
}

const sw_item *sw_world_item(const sw_world *world, size_t index)
{
    return world->log[index].item;
}

const sw_item *sw_world_find_item(const sw_world *world, sw_content_id id)
{
    const sw_item *const *found = tfind(&(sw_item){.id = id}, &world->by_id, compare_ids);
    return found ? *found : NULL;
}

uint64_t sw_world_hash(const sw_world *world, size_t count)
{
    return count > 0 ? world->log[count - 1].hash : 0;
}

sw_status sw_world_need(const sw_world *world, sw_item_kind kind, const char *name,
                        const sw_item **item, sw_error *error)
{
    *item = find_named(world, kind, name);
    if (*item) {
        return SW_OK;
    }
    sw_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < world->log_size; i++) {
        if (world->log[i].item->kind == kind) {
            sw_suggestion_offer(&suggestion, world->log[i].item->name);
        }
    }
    if (suggestion.best) {
        return sw_fail(error, SW_NOT_FOUND, "no %s is named \"%s\"; did you mean \"%s\"?",
                       sw_item_kind_name(kind), name, suggestion.best);
    }
    return sw_fail(error, SW_NOT_FOUND, "no %s is named \"%s\"", sw_item_kind_name(kind), name);
}

sw_status sw_world_need_model(const sw_world *world, const char *name, const sw_model **model,
                              sw_error *error)
{
    const sw_item *item;
    SW_TRY(sw_world_need(world, SW_ITEM_MODEL, name, &item, error));
    *model = item->value;
    return SW_OK;
}

sw_status sw_world_export(const sw_world *world, sw_content_kind kind, const char *name,
                          const uint8_t **bytes, size_t *size, sw_error *error)
{
    if (kind < SW_CONTENT_MODEL || kind > SW_CONTENT_WATER) {
        return sw_fail(error, SW_INVALID, "%d is not a kind of content", (int)kind);
    }
    const sw_item *item;
    SW_TRY(sw_world_need(world, (sw_item_kind)kind, name, &item, error));
    *bytes = item->bundle;
    *size = item->bundle_size;
    return SW_OK;
}

const sw_model *sw_world_model(const sw_world *world, sw_content_id id)
{
    const sw_item *item = sw_world_find_item(world, id);
    return item && item->kind == SW_ITEM_MODEL ? item->value : NULL;
}

sw_content_id sw_world_find_model(const sw_world *world, const char *name)
{
    const sw_item *item = find_named(world, SW_ITEM_MODEL, name);
    return item ? item->id : 0;
}

const char *sw_world_model_name(const sw_world *world, sw_content_id model)
{
    const sw_model *found = sw_world_model(world, model);
    return found ? found->def->name : NULL;
}

const sw_settings *sw_world_settings(const sw_world *world)
{
    return world->settings;
}

uint32_t sw_world_tick_rate(const sw_world *world)
{
    return world->settings->tick_rate;
}

const sw_terrain *sw_world_terrain(const sw_world *world)
{
    return world->terrain;
}

const sw_water *sw_world_water(const sw_world *world)
{
    return world->water;
}

const sw_scene *sw_world_scene(const sw_world *world)
{
    return &world->scene;
}

sw_scene *sw_world_edit_scene(sw_world *world)
{
    return &world->scene;
}

sw_notes *sw_world_notes(sw_world *world)
{
    return &world->notes;
}

const char *sw_world_warning(const sw_world *world, size_t index)
{
    return index < world->notes.count ? world->notes.warnings[index] : NULL;
}

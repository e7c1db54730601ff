#include "content/world.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "content/items.h"
#include "content/names.h"
#include "content/script.h"
#include "content/stored_item.h"
#include "kernel/assert.h"
#include "kernel/list.h"
#include "kernel/text.h"
#include "kernel/water/define.h"

enum { MAX_VARIANTS = 1024 }; /* of one model, that differ only in their triangles */

/* The latest item of a kind and name. */
typedef struct name_entry {
    uint64_t key; /* sw_name_key */
    sw_stored_item *latest;
    UT_hash_handle hh;
} name_entry;

typedef struct log_entry {
    const sw_item *item;
    uint64_t hash; /* of the log up to and with this entry */
} log_entry;

struct sw_world {
    SW_LIST_OF(log_entry) log;
    sw_stored_item *by_id;
    name_entry *by_name[SW_ITEM_KIND_END];
    sw_arena name_entries;
    const sw_settings *settings;
    const sw_terrain *terrain;
    sw_water *water;
    sw_scene scene;
    sw_notes notes;
    sw_script script;
};

sw_world *sw_world_create(void)
{
    return calloc(1, sizeof(sw_world));
}

void sw_world_destroy(sw_world *world)
{
    if (!world) {
        return;
    }
    sw_water_destroy(world->water);
    for (int kind = 0; kind < SW_ITEM_KIND_END; kind++) {
        HASH_CLEAR(hh, world->by_name[kind]);
    }
    sw_arena_free(&world->name_entries);
    sw_stored_item *next = world->by_id;
    HASH_CLEAR(hh, world->by_id);
    for (sw_stored_item *stored; (stored = next);) {
        next = stored->hh.next;
        sw_stored_item_destroy(stored);
    }
    sw_notes_free(&world->notes);
    sw_script_free(&world->script);
    sw_world_drop_scene(world);
    free(world->log.at);
    free(world);
}

sw_content_id sw_item_id(const uint8_t *bytes, size_t size)
{
    const uint64_t hash = XXH3_64bits(bytes, size);
    return hash ? hash : 1;
}

static sw_stored_item *find_stored(const sw_world *world, sw_content_id id)
{
    sw_stored_item *stored;
    HASH_FIND(hh, world->by_id, &id, sizeof id, stored);
    return stored;
}

static name_entry *find_entry(const sw_world *world, sw_item_kind kind, uint64_t key)
{
    name_entry *entry;
    HASH_FIND(hh, world->by_name[kind], &key, sizeof key, entry);
    return entry;
}

/* Seas or waters that spell a name differently are not versions of one, so each keeps its own. */
static const sw_item *find_named(const sw_world *world, sw_item_kind kind, const char *name)
{
    const name_entry *entry = find_entry(world, kind, sw_name_key(name));
    const sw_stored_item *latest = entry ? entry->latest : NULL;
    for (const sw_stored_item *each = latest; each; each = each->namesake) {
        if (strcmp(each->item.name, name) == 0) {
            return &each->item;
        }
    }
    return latest && sw_name_compare(latest->item.name, name) == 0 ? &latest->item : NULL;
}

void sw_world_respell(const sw_world *world, sw_item_kind kind, char name[SW_NAME_SIZE])
{
    const sw_item *item = name[0] ? find_named(world, kind, name) : NULL;
    if (item) {
        memcpy(name, item->name, SW_NAME_SIZE);
    }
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

/* The entry for an item's name, which is empty if the name is new; NULL if memory ran out. */
static name_entry *reserve_name(sw_world *world, const sw_item *item)
{
    const uint64_t key = sw_name_key(item->name);
    name_entry *entry = find_entry(world, item->kind, key);
    if (!entry && (entry = sw_arena_alloc(&world->name_entries, 1, sizeof *entry))) {
        entry->key = key;
        HASH_ADD(hh, world->by_name[item->kind], key, sizeof key, entry);
    }
    return entry && entry->hh.tbl ? entry : NULL;
}

/* Gives an item its effect and its place in the log. When repeated, only a change acts again,
 * and a sea or a water that another version has replaced. */
static sw_status append(sw_world *world, sw_stored_item *stored, bool repeated, sw_error *error)
{
    const sw_item *item = &stored->item;
    name_entry *named = reserve_name(world, item);
    if (!named || !SW_LIST_ROOM(world->log, 1)) {
        return sw_fail_memory(error);
    }
    const bool is_water = item->kind == SW_ITEM_SEA || item->kind == SW_ITEM_WATER;
    const bool returns = repeated && is_water && find_named(world, item->kind, item->name) != item;
    if (!repeated || returns || item->kind == SW_ITEM_CHANGE) {
        SW_TRY(give_to_water(world, item, error));
    }
    if (item->kind == SW_ITEM_MODEL) {
        named->latest = stored;
    } else if (is_water && (!repeated || returns)) {
        for (sw_stored_item *each = named->latest; each; each = each->namesake) {
            each->namesake = each->namesake == stored ? stored->namesake : each->namesake;
        }
        stored->namesake = named->latest;
        named->latest = stored;
    }
    const uint64_t hash =
        XXH3_64bits_withSeed(&item->id, sizeof item->id, sw_world_hash(world, world->log.count));
    world->log.at[world->log.count++] = (log_entry){item, hash};
    return SW_OK;
}

/* Whether the world has the bundle's model already, with other triangles or none. */
static bool clashes(const sw_world *world, const sw_bundle *bundle)
{
    const sw_stored_item *known = find_stored(world, sw_item_id(bundle->item, bundle->item_size));
    return known && known->model &&
           (known->parts.triangles_size != bundle->triangles_size ||
            memcmp(known->parts.triangles, bundle->triangles, bundle->triangles_size) != 0);
}

static sw_status add_bundle(sw_world *world, const sw_bundle *bundle, sw_error *error)
{
    const sw_content_id id = sw_item_id(bundle->item, bundle->item_size);
    sw_stored_item *known = find_stored(world, id);
    if (known) {
        if (known->item.size != bundle->item_size ||
            memcmp(known->item.bytes, bundle->item, bundle->item_size) != 0) {
            return sw_fail(error, SW_EXISTS, "other content has the same ID");
        }
        return append(world, known, true, error);
    }
    sw_stored_item *stored = calloc(1, sizeof *stored);
    if (!stored) {
        return sw_fail_memory(error);
    }
    stored->item = (sw_item){.id = id};
    sw_status status = sw_stored_item_decode(world, bundle, stored, error);
    if (status == SW_OK) {
        HASH_ADD(hh, world->by_id, item.id, sizeof id, stored);
        status = stored->hh.tbl ? append(world, stored, false, error) : sw_fail_memory(error);
    }
    if (status != SW_OK) {
        if (stored->hh.tbl) {
            HASH_DEL(world->by_id, stored);
        }
        sw_stored_item_destroy(stored);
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
    return world->log.count;
}

const sw_item *sw_world_item(const sw_world *world, size_t index)
{
    SW_ASSERT(index < world->log.count);
    return world->log.at[index].item;
}

const sw_item *sw_world_find_item(const sw_world *world, sw_content_id id)
{
    const sw_stored_item *stored = find_stored(world, id);
    return stored ? &stored->item : NULL;
}

uint64_t sw_world_hash(const sw_world *world, size_t count)
{
    SW_ASSERT(count <= world->log.count);
    return count > 0 ? world->log.at[count - 1].hash : 0;
}

sw_status sw_world_need(const sw_world *world, sw_item_kind kind, const char *name,
                        const sw_item **item, sw_error *error)
{
    *item = find_named(world, kind, name);
    if (*item) {
        return SW_OK;
    }
    sw_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < world->log.count; i++) {
        if (world->log.at[i].item->kind == kind) {
            sw_suggestion_offer(&suggestion, world->log.at[i].item->name);
        }
    }
    return sw_fail_near(&suggestion, error, SW_NOT_FOUND, "no %s is named \"%s\"",
                        sw_item_kind_name(kind), name);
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

bool sw_world_lend_mesh(sw_world *world, sw_content_id model, const sw_collision_mesh *mesh)
{
    const sw_stored_item *stored = find_stored(world, model);
    if (stored && stored->model && stored->model->mesh != mesh) {
        sw_model_attach_mesh(stored->model, mesh);
    }
    return stored && stored->model;
}

sw_content_id sw_world_find_model(const sw_world *world, const char *name)
{
    const sw_item *item = find_named(world, SW_ITEM_MODEL, name);
    return item ? item->id : 0;
}

sw_water_id sw_water_find(const sw_water *water, const char *name)
{
    sw_water_id found = sw_water_find_exact(water, name);
    for (sw_water_id id = 1; !found && sw_water_name(water, id); id++) {
        found = sw_name_compare(sw_water_name(water, id), name) == 0 ? id : 0;
    }
    return found;
}

const char *sw_world_model_name(const sw_world *world, sw_content_id model)
{
    const sw_model *found = sw_world_model(world, model);
    return found ? found->def->name : NULL;
}

const char *sw_world_model_artwork(const sw_world *world, sw_content_id model)
{
    const sw_model *found = sw_world_model(world, model);
    return found && found->def->artwork[0] ? found->def->artwork : NULL;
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

void sw_world_drop_scene(sw_world *world)
{
    free(world->scene.bodies);
    free(world->scene.joints);
    sw_values_free(&world->scene.values);
    world->scene = (sw_scene){0};
}

sw_scene *sw_world_edit_scene(sw_world *world)
{
    return &world->scene;
}

sw_script *sw_world_script(const sw_world *world)
{
    return (sw_script *)&world->script;
}

sw_notes *sw_world_notes(sw_world *world)
{
    return &world->notes;
}

const char *sw_world_warning(const sw_world *world, size_t index)
{
    return index < world->notes.warnings.count ? world->notes.warnings.at[index] : NULL;
}

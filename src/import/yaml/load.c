/* A world file becomes items in an order that does not depend on the file's. */
#include <stdlib.h>
#include <string.h>

#include "content/file.h"
#include "content/items.h"
#include "content/names.h"
#include "content/schema_traits.h"
#include "content/schema_water.h"
#include "content/script.h"
#include "import/encoding.h"
#include "import/heightmap/heightmap.h"
#include "import/shape/compile.h"
#include "import/yaml/loader.h"

#define LEAST_USUAL_REWIND 0.3 /* seconds: a round trip of 100 ms, and the delay of drawing */

enum { WORLD_FORMAT = 1 };

static sw_status add(sw_loader *loader, const sw_where *where, sw_item_kind kind, const void *value)
{
    return sw_where_blame(where, sw_world_add_value(loader->world, kind, value, loader->error));
}

sw_status sw_loader_check_name(sw_loader *loader, const sw_where *map, const char *key,
                               sw_item_kind kind, char name[SW_NAME_SIZE])
{
    sw_world_respell(loader->world, kind, name);
    const sw_where where = sw_where_key(map, key);
    const sw_item *item;
    const sw_status status =
        name[0] ? sw_world_need(loader->world, kind, name, &item, loader->error) : SW_OK;
    return sw_where_blame(&where, status);
}

static sw_status check_version(sw_loader *loader)
{
    const sw_where version = sw_where_key(&loader->root, "seaway");
    if (version.node->kind == SW_NODE_NULL) {
        return sw_fail_at(&loader->root, SW_INVALID,
                          "not a Seaway world; it needs the line \"seaway: %d\"", WORLD_FORMAT);
    }
    const char *end = "?";
    const double number =
        version.node->kind == SW_NODE_PLAIN ? sw_text_number(version.node->text, &end) : 0.0;
    if (*end) {
        return sw_where_unexpected(&version, "the format version, a number");
    }
    if (number != WORLD_FORMAT) {
        return sw_fail_at(&version, SW_VERSION,
                          "format version %g is unknown; this release reads version %d", number,
                          WORLD_FORMAT);
    }
    return SW_OK;
}

static int compare_regions(const void *a, const void *b)
{
    return strcmp(((const sw_region_def *)a)->name, ((const sw_region_def *)b)->name);
}

static sw_status load_settings(sw_loader *loader)
{
    static const char *const sections[] = {"seaway",  "seas",   "terrain", "water",  "wind",
                                           "weather", "tides",  "levels",  "storms", "models",
                                           "bodies",  "joints", "rules",   "values", NULL};
    sw_settings settings;
    SW_TRY(sw_yaml_read(&loader->root, &sw_settings_schema, sections, &settings));
    if (settings.region_count > 1) {
        qsort(settings.regions, settings.region_count, sizeof *settings.regions, compare_regions);
    }
    if (settings.max_rewind > 0.0 && settings.max_rewind < LEAST_USUAL_REWIND) {
        const sw_where key = sw_where_key(&loader->root, "max_rewind");
        sw_notes_warn(sw_loader_notes_at(loader, &key),
                      "%g s refuses many honest shots, which are as old as the player's round trip "
                      "and up to 0.2 s more",
                      settings.max_rewind);
    }
    return add(loader, &loader->root, SW_ITEM_SETTINGS, &settings);
}

/* Only a program that runs the rules reads their file. */
static sw_status load_rules(sw_loader *loader)
{
    static const sw_field row = {SW_BARE(const char *, PATH)};
    static const sw_schema schema = {sizeof(const char *), &row, 1, NULL};
    const sw_where where = sw_where_key(&loader->root, "rules");
    if (where.node->kind == SW_NODE_NULL) {
        return SW_OK;
    }
    const char *path;
    SW_TRY(sw_yaml_read(&where, &schema, NULL, &path));
    return sw_script_set(sw_world_script(loader->world), path, NULL, 0, loader->error);
}

static sw_status load_terrain(sw_loader *loader)
{
    const sw_where where = sw_where_key(&loader->root, "terrain");
    if (where.node->kind == SW_NODE_NULL) {
        return SW_OK;
    }
    sw_terrain_source source;
    SW_TRY(sw_yaml_read(&where, &sw_terrain_source_schema, NULL, &source));
    sw_terrain terrain;
    const sw_status status = sw_terrain_compile(
        &source, &loader->arena, sw_loader_notes_at(loader, &where), &terrain, loader->error);
    SW_TRY(sw_where_blame(&where, status));
    return add(loader, &where, SW_ITEM_TERRAIN, &terrain);
}

static sw_status load_sea(sw_loader *loader, const sw_where *where, const char *name)
{
    sw_sea_source source;
    SW_TRY(sw_yaml_read(where, &sw_sea_source_schema, NULL, &source));
    sw_wave_def waves[SW_MAX_WAVES];
    sw_sea_def sea = {.waves = waves};
    const double gravity = sw_world_settings(loader->world)->gravity;
    SW_TRY(sw_where_blame(where, sw_sea_compile(&source, gravity, &sea, loader->error)));
    memcpy(sea.name, name, SW_NAME_SIZE);
    return add(loader, where, SW_ITEM_SEA, &sea);
}

typedef struct model_source {
    sw_geometry_source geometry;
    sw_traits traits;
    const char *artwork;
} model_source;

static const sw_field model_fields[] = {
    {SW_FIELD(model_source, geometry, "", INLINE), .schema = &sw_geometry_source_schema},
    {SW_FIELD(model_source, traits, "", INLINE), .schema = &sw_traits_schema},
    {SW_MEMBER(model_source, artwork, TEXT), .max = SW_MAX_ARTWORK_BYTES},
};
static const sw_schema model_schema = {SW_SCHEMA(model_source, model_fields)};

/* A hole names the interior that it leads to. */
static void respell_holes(const sw_traits *traits)
{
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        for (uint32_t j = 0; j < traits->interiors[i].hole_count; j++) {
            char *to = traits->interiors[i].holes[j].to;
            const int32_t found = SW_NAME_FIND(traits->interiors, traits->interior_count, to);
            if (found >= 0) {
                memcpy(to, traits->interiors[found].name, SW_NAME_SIZE);
            }
        }
    }
}

static sw_status load_model(sw_loader *loader, const sw_where *where, const char *name)
{
    model_source source;
    SW_TRY(sw_yaml_read(where, &model_schema, NULL, &source));
    respell_holes(&source.traits);
    sw_model_def def = {.traits = source.traits, .artwork = source.artwork};
    memcpy(def.name, name, SW_NAME_SIZE);
    sw_notes *notes = sw_loader_notes_at(loader, where);
    const size_t first_warning = notes->warnings.count;
    sw_triangles triangles;
    sw_arena scratch = {0}; /* the triangles may take tens of megabytes */
    sw_status status = sw_geometry_compile(&source.geometry, &scratch, notes, &def.geometry,
                                           &triangles, loader->error);
    if (status == SW_OK) {
        status = sw_world_add_model(loader->world, &def, &triangles, loader->error);
    }
    sw_arena_free(&scratch);
    SW_TRY(sw_where_blame(where, status));

    const sw_model *model;
    SW_TRY(sw_world_need_model(loader->world, name, &model, loader->error));
    if (model->float_mode == SW_FLOAT_NONE) {
        sw_notes_warn(notes, "nothing to float by, so it will sink; give it a solid shape in "
                             "`shapes`, a `hull`, or `pontoons`");
    }
    sw_warn_of_model(loader, where, model);
    const sw_model_warnings run = {model->id, first_warning, notes->warnings.count};
    sw_warn_of_ladders(loader, where, model);
    return run.end == run.first || SW_LIST_PUSH(loader->warned, run)
               ? SW_OK
               : sw_fail_memory(loader->error);
}

/* Loads each value of a section that maps names to things. */
static sw_status load_named(sw_loader *loader, const char *section,
                            sw_status (*load)(sw_loader *, const sw_where *, const char *))
{
    const sw_where map = sw_where_key(&loader->root, section);
    SW_TRY(sw_where_expect(&map, SW_NODE_MAP));
    if (map.node->count > SW_MAX_NAMED_CONTENT) {
        return sw_fail_at(&map, SW_LIMIT, "has %u entries, more than the limit of %d",
                          map.node->count, SW_MAX_NAMED_CONTENT);
    }
    for (uint32_t i = 0; i < map.node->count; i++) {
        const sw_where key = sw_where_key_itself(&map, i);
        const sw_where value = sw_where_item(&map, i);
        char name[SW_NAME_SIZE];
        SW_TRY(sw_yaml_read_name(&key, name));
        SW_TRY(load(loader, &value, name));
    }
    return SW_OK;
}

typedef struct water_source {
    sw_basin_def basin;
    sw_lifetime lifetime;
} water_source;

static sw_status check_lifetime(void *value, uint64_t given, sw_error *error)
{
    (void)given;
    const sw_lifetime *lifetime = &((const water_source *)value)->lifetime;
    if (lifetime->until_tick <= lifetime->from_tick) {
        return sw_fail(error, SW_INVALID, "until_tick: must be after from_tick");
    }
    if (!lifetime->present && (lifetime->from_tick > 0 || lifetime->until_tick < SW_MAX_TICK)) {
        return sw_fail(error, SW_INVALID,
                       "present: cannot be false beside from_tick or until_tick");
    }
    return SW_OK;
}

static const sw_field water_fields[] = {
    {SW_FIELD(water_source, basin, "", INLINE), .schema = &sw_basin_schema},
    {SW_FIELD(water_source, lifetime.from_tick, "from_tick", U64), .max = (double)SW_MAX_TICK},
    {SW_FIELD(water_source, lifetime.until_tick, "until_tick", U64), .max = (double)SW_MAX_TICK,
     .fallback = {(double)SW_MAX_TICK}},
    {SW_FIELD(water_source, lifetime.present, "present", BOOL), .fallback = {1}},
};
static const sw_schema water_schema = {SW_SCHEMA(water_source, water_fields),
                                       .check = check_lifetime};

static int compare_water_bytes(const void *a, const void *b)
{
    return strcmp(((const sw_file_water *)a)->name, ((const sw_file_water *)b)->name);
}

static int compare_water_names(const void *a, const void *b)
{
    return sw_name_compare(((const sw_file_water *)a)->name, ((const sw_file_water *)b)->name);
}

/* A current or a dry volume may name a water that is added after it. */
static void respell_waters(water_source *sources, sw_file_water *waters, uint32_t count)
{
    qsort(waters, count, sizeof *waters, compare_water_names);
    for (uint32_t i = 0; i < count; i++) {
        const sw_file_water wanted = {.name = sources[i].basin.water};
        const sw_file_water *found =
            bsearch(&wanted, waters, count, sizeof *waters, compare_water_names);
        if (found) {
            memcpy(sources[i].basin.water, found->name, SW_NAME_SIZE);
        }
    }
}

static sw_status load_waters_and_timeline(sw_loader *loader)
{
    const sw_where list = sw_where_key(&loader->root, "water");
    SW_TRY(sw_where_list(&list, SW_MAX_NAMED_CONTENT));
    const uint32_t count = list.node->count;
    water_source *sources = sw_arena_alloc(&loader->arena, count, sizeof *sources);
    sw_file_water *waters = sw_arena_alloc(&loader->arena, count, sizeof *waters);
    if (!sources || !waters) {
        return sw_fail_memory(loader->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        const sw_where item = sw_where_item(&list, i);
        SW_TRY(sw_yaml_read(&item, &water_schema, NULL, &sources[i]));
        SW_TRY(sw_loader_check_name(loader, &item, "sea", SW_ITEM_SEA, sources[i].basin.sea));
        waters[i] = (sw_file_water){sources[i].basin.name, sources[i].lifetime, i};
    }
    SW_TRY(sw_yaml_check_unique(&list));
    respell_waters(sources, waters, count);
    qsort(waters, count, sizeof *waters, compare_water_bytes);
    for (uint32_t i = 0; i < count; i++) {
        const sw_where item = sw_where_item(&list, waters[i].index);
        SW_TRY(add(loader, &item, SW_ITEM_WATER, &sources[waters[i].index].basin));
        sw_warn_of_water(loader, &item, &sources[waters[i].index].basin);
    }
    for (uint32_t i = 0; i < count; i++) {
        const sw_where item = sw_where_item(&list, i);
        SW_TRY(sw_loader_check_name(loader, &item, "water", SW_ITEM_WATER, sources[i].basin.water));
    }
    return sw_load_timeline(loader, waters, count);
}

static sw_status load_text(sw_loader *loader, const char *text, size_t size, const char *path)
{
    const sw_status status =
        sw_tree_parse(text, size, &loader->arena, &loader->tree, loader->error);
    if (status != SW_OK) {
        return sw_fail(loader->error, status, "%s:%s", path, loader->error->message);
    }
    loader->root = (sw_where){path, &loader->arena, loader->error, .node = &loader->tree};
    SW_TRY(check_version(loader));
    SW_TRY(load_settings(loader));
    SW_TRY(load_rules(loader));
    SW_TRY(load_terrain(loader));
    SW_TRY(load_named(loader, "seas", load_sea));
    SW_TRY(load_waters_and_timeline(loader));
    SW_TRY(load_named(loader, "models", load_model));
    SW_TRY(sw_load_scene(loader));
    SW_TRY(sw_drop_scenery_warnings(loader));
    return sw_where_blame(&loader->root, sw_world_commit(loader->world, loader->error));
}

static sw_status load_bytes(sw_loader *loader, const char *bytes, size_t size, const char *path)
{
    if (size > SW_MAX_WORLD_FILE) {
        return sw_fail(loader->error, SW_LIMIT, "%s: the world is larger than the limit of %u MB",
                       path, SW_MAX_WORLD_FILE >> 20);
    }
    char *text;
    bool guessed;
    SW_TRY(sw_locate(
        sw_text_decode((const uint8_t *)bytes, size, &text, &size, &guessed, loader->error),
        loader->error, "%s:1:1", path));
    if (guessed) {
        sw_notes_warn(sw_world_notes(loader->world), "%s: not UTF-8, so read as Windows-1252",
                      path);
    }
    const sw_status status = load_text(loader, text, sw_text_join_surrogates(text, size), path);
    free(text);
    return status;
}

sw_status sw_world_parse(const char *text, size_t size, const char *path, sw_world **world,
                         sw_error *error)
{
    sw_error unread;
    sw_loader loader = {.world = sw_world_create(), .error = error ? error : &unread};
    const sw_status status = loader.world ? load_bytes(&loader, text, size, path ? path : "world")
                                          : sw_fail_memory(error);
    sw_arena_free(&loader.arena);
    free(loader.warned.at);
    free(loader.changes.at);
    if (status != SW_OK) {
        sw_world_destroy(loader.world);
    }
    *world = status == SW_OK ? loader.world : NULL;
    return status;
}

sw_status sw_world_load(const char *path, sw_world **world, sw_error *error)
{
    uint8_t *bytes;
    size_t size;
    *world = NULL;
    SW_TRY(sw_file_read(path, SW_MAX_WORLD_FILE, &bytes, &size, error));
    const sw_status status = sw_world_parse((const char *)bytes, size, path, world, error);
    free(bytes);
    return status;
}

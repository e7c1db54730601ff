#include <stdlib.h>
#include <string.h>

#include "import/yaml/loader.h"
#include "kernel/bounds.h"
#include "kernel/tables/commands.h"

typedef struct section {
    const char *key;
    sw_change_kind kind;
} section;

static const section sections[] = {{"weather", SW_CHANGE_WEATHER},
                                   {"tides", SW_CHANGE_TIDE},
                                   {"levels", SW_CHANGE_LEVEL},
                                   {"storms", SW_CHANGE_STORM}};

typedef struct sw_file_change {
    sw_change change;
    const char *section;
    uint32_t index; /* within the section, if that is a list */
    size_t order;
} entry;

static sw_status keep(sw_loader *loader, const sw_change *change, const char *key, uint32_t index)
{
    const entry next = {*change, key, index, loader->changes.count};
    return SW_LIST_PUSH(loader->changes, next) ? SW_OK : sw_fail_memory(loader->error);
}

/* A section has the keys of its kind of change. The wind has no timing of its own. */
static sw_status read_change(sw_loader *loader, const sw_where *where, sw_change_kind kind,
                             sw_change *change)
{
    static const char *const wind_key[] = {"wind", NULL};
    sw_field fields[64];
    sw_schema schema = {.size = sizeof *change, .fields = fields};
    for (size_t i = 1; i < sw_change_schema.field_count; i++) {
        const sw_field *field = &sw_change_schema.fields[i];
        if (kind == SW_CHANGE_WIND ? field->kinds == 1U << kind
                                   : sw_field_suits_kind(field, &kind)) {
            fields[schema.field_count] = *field;
            fields[schema.field_count++].kinds = 0;
        }
    }
    SW_TRY(sw_yaml_read(where, &schema, kind == SW_CHANGE_WEATHER ? wind_key : NULL, change));
    change->kind = kind;
    if (kind == SW_CHANGE_TIDE && change->tick == 0 &&
        sw_where_key(where, "over").node->kind == SW_NODE_NULL) {
        change->over = 0.0;
    }
    SW_TRY(sw_loader_check_name(loader, where, "water", SW_ITEM_WATER, change->water));
    return sw_loader_check_name(loader, where, "sea", SW_ITEM_SEA, change->sea);
}

/* The `wind` key of the world, or of a weather entry, whose timing it shares. */
static sw_status read_wind(sw_loader *loader, const sw_where *map, const sw_change *timing,
                           const char *key, uint32_t index)
{
    const sw_where where = sw_where_key(map, "wind");
    if (where.node->kind == SW_NODE_NULL) {
        return SW_OK;
    }
    sw_change wind;
    SW_TRY(read_change(loader, &where, SW_CHANGE_WIND, &wind));
    wind.tick = timing->tick;
    wind.over = timing->over;
    return keep(loader, &wind, key, index);
}

static sw_status read_entry(sw_loader *loader, const sw_where *where, const section *from)
{
    sw_change change;
    SW_TRY(read_change(loader, where, from->kind, &change));
    SW_TRY(read_wind(loader, where, &change, from->key, where->index));
    const bool has_wind = sw_where_key(where, "wind").node->kind != SW_NODE_NULL;
    if (!change.water[0] && (change.sea[0] || !has_wind)) {
        return sw_fail_at(where, SW_INVALID, "needs a value for \"water\"");
    }
    const bool wind_alone = has_wind && !change.sea[0];
    return wind_alone ? SW_OK : keep(loader, &change, from->key, where->index);
}

static sw_status read_section(sw_loader *loader, const section *from)
{
    const sw_where list = sw_where_key(&loader->root, from->key);
    SW_TRY(sw_where_list(&list, SW_MAX_FILE_CHANGES));
    for (uint32_t i = 0; i < list.node->count; i++) {
        const sw_where item = sw_where_item(&list, i);
        SW_TRY(read_entry(loader, &item, from));
    }
    return SW_OK;
}

static sw_status keep_lifetime(sw_loader *loader, const sw_file_water *water)
{
    sw_change change = {.kind = SW_CHANGE_ADD, .tick = water->lifetime.from_tick};
    SW_TRY(sw_name_copy(change.water, water->name, loader->error));
    if (water->lifetime.present) {
        SW_TRY(keep(loader, &change, "water", water->index));
    }
    change.kind = SW_CHANGE_REMOVE;
    change.tick = water->lifetime.until_tick;
    return change.tick < SW_MAX_TICK ? keep(loader, &change, "water", water->index) : SW_OK;
}

static int compare_entries(const void *a, const void *b)
{
    const entry *left = a;
    const entry *right = b;
    if (left->change.tick != right->change.tick) {
        return left->change.tick < right->change.tick ? -1 : 1;
    }
    const int order = strcmp(left->change.water, right->change.water);
    return order ? order : (left->order > right->order) - (left->order < right->order);
}

static sw_status add_entry(sw_loader *loader, const entry *next)
{
    const sw_status status = sw_world_add_change(loader->world, &next->change, loader->error);
    if (status == SW_OK) {
        return SW_OK;
    }
    const sw_where list = sw_where_key(&loader->root, next->section);
    if (list.node->kind != SW_NODE_LIST) {
        return sw_where_blame(&list, status);
    }
    const sw_where item = sw_where_item(&list, next->index);
    const sw_where wind = sw_where_key(&item, "wind");
    return sw_where_blame(next->change.kind == SW_CHANGE_WIND ? &wind : &item, status);
}

sw_status sw_load_timeline(sw_loader *loader, const sw_file_water *waters, size_t water_count)
{
    for (size_t i = 0; i < water_count; i++) {
        SW_TRY(keep_lifetime(loader, &waters[i]));
    }
    SW_TRY(read_wind(loader, &loader->root, &(sw_change){0}, "wind", 0));
    for (size_t i = 0; i < SW_COUNT(sections); i++) {
        SW_TRY(read_section(loader, &sections[i]));
    }
    if (loader->changes.count > 1) {
        qsort(loader->changes.at, loader->changes.count, sizeof *loader->changes.at,
              compare_entries);
    }
    for (size_t i = 0; i < loader->changes.count; i++) {
        SW_TRY(add_entry(loader, &loader->changes.at[i]));
    }
    return SW_OK;
}

#include "content/items.h"

#include <string.h>

#include "content/schema_traits.h"
#include "content/schema_water.h"
#include "content/shape/stored.h"
#include "content/terrain.h"
#include "kernel/assert.h"
#include "kernel/bounds.h"
#include "kernel/labels.h"

enum { ITEM_FORMAT = 1 };

static const sw_field region_fields[] = {
    {SW_MEMBER(sw_region_def, name, NAME), .required = true},
    {SW_MEMBER(sw_region_def, min, F64), SW_WITHIN(SW_MAX_DISTANCE), .required = true},
    {SW_MEMBER(sw_region_def, max, F64), SW_WITHIN(SW_MAX_DISTANCE), .required = true},
};
static const sw_schema region_schema = {SW_SCHEMA(sw_region_def, region_fields)};

static sw_status check_settings(void *value, uint64_t given, sw_error *error)
{
    (void)given;
    const sw_settings *settings = value;
    for (uint32_t i = 0; i < settings->region_count; i++) {
        const sw_region_def *region = &settings->regions[i];
        for (int axis = 0; axis < 3; axis++) {
            if (region->min[axis] >= region->max[axis]) {
                return sw_fail(error, SW_INVALID, "regions[%u].max: must be above min in %c", i,
                               "xyz"[axis]);
            }
        }
        for (uint32_t j = 0; j < i; j++) {
            if (strcmp(settings->regions[j].name, region->name) == 0) {
                return sw_fail(error, SW_INVALID, "regions[%u].name: regions[%u] is also \"%s\"", i,
                               j, region->name);
            }
        }
    }
    return SW_OK;
}

static const sw_field settings_fields[] = {
    {SW_MEMBER(sw_settings, tick_rate, U32), .min = SW_MIN_TICK_RATE, .max = SW_MAX_TICK_RATE,
     .fallback = {60}},
    {SW_MEMBER(sw_settings, gravity, F64), .min = 0.1, .max = 100, .fallback = {9.81},
     .hint = "it is the size of the pull along -y"},
    {SW_MEMBER(sw_settings, notice, F64), .min = 0.1, .max = 60, .fallback = {1}},
    {SW_MEMBER(sw_settings, rewind, F64), .min = 0, .max = 60, .fallback = {1}},
    {SW_MEMBER(sw_settings, region_size, F64), .min = 16, .max = 4096, .fallback = {512}},
    {SW_LIST(sw_settings, regions, region_count, "regions", &region_schema), .max = SW_MAX_REGIONS},
    {SW_MEMBER(sw_settings, sight, F64), .min = 1, .max = SW_MAX_SIGHT, .fallback = {1000}},
    {SW_MEMBER(sw_settings, max_rewind, F64), .min = 0, .max = 60},
};
const sw_schema sw_settings_schema = {SW_SCHEMA(sw_settings, settings_fields),
                                      .check = check_settings};

static const sw_field model_fields[] = {
    {SW_MEMBER(sw_model_def, name, NAME), .required = true},
    {SW_MEMBER(sw_model_def, geometry, STRUCT), .schema = &sw_geometry_schema},
    {SW_MEMBER(sw_model_def, traits, STRUCT), .schema = &sw_traits_schema},
    {SW_MEMBER(sw_model_def, artwork, TEXT), .max = SW_MAX_ARTWORK_BYTES},
};
static const sw_schema model_schema = {SW_SCHEMA(sw_model_def, model_fields)};

/* The water judges a change's numbers, since which of them matter depends on its kind. */
#define ANY_NUMBER SW_WITHIN(1e15)

static const sw_field change_fields[] = {
    {SW_MEMBER(sw_change, kind, ENUM), .choices = sw_change_labels},
    {SW_MEMBER(sw_change, tick, U64), .max = (double)SW_MAX_TICK},
    {SW_MEMBER(sw_change, water, NAME)},
    {SW_MEMBER(sw_change, over, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, sea, NAME)},
    {SW_MEMBER(sw_change, speed, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, direction, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, level, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, amplitude, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, period, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, phase, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, at, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, velocity, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, radius, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, gain, F64), ANY_NUMBER},
    {SW_MEMBER(sw_change, duration, F64), ANY_NUMBER},
};
static const sw_schema change_schema = {SW_SCHEMA(sw_change, change_fields)};

static const struct {
    const char *name;
    const sw_schema *schema;
} kinds[SW_ITEM_KIND_END] = {
    [SW_ITEM_MODEL] = {"model", &model_schema},
    [SW_ITEM_SEA] = {"sea", &sw_sea_schema},
    [SW_ITEM_WATER] = {"water", &sw_basin_schema},
    [SW_ITEM_SETTINGS] = {"settings", &sw_settings_schema},
    [SW_ITEM_TERRAIN] = {"terrain", NULL},
    [SW_ITEM_CHANGE] = {"change", &change_schema},
};

static bool is_kind(unsigned kind)
{
    return kind < SW_ITEM_KIND_END && kinds[kind].name;
}

const char *sw_item_kind_name(sw_item_kind kind)
{
    return is_kind(kind) ? kinds[kind].name : "content";
}

const sw_schema *sw_item_schema(sw_item_kind kind)
{
    return kinds[kind].schema;
}

void sw_item_encode(sw_item_kind kind, const void *value, sw_writer *writer)
{
    SW_ASSERT(is_kind(kind));
    sw_write_uint(writer, kind, 1);
    sw_write_uint(writer, ITEM_FORMAT, 1);
    if (kind == SW_ITEM_TERRAIN) {
        sw_terrain_encode(value, writer);
    } else {
        sw_schema_encode(kinds[kind].schema, value, writer);
    }
}

static sw_status decode_value(sw_item_kind kind, sw_reader *reader, sw_arena *arena, void **value,
                              sw_error *error)
{
    const sw_schema *schema = kinds[kind].schema;
    *value = sw_arena_alloc(arena, 1, schema ? schema->size : sizeof(sw_terrain));
    if (!*value) {
        return sw_fail_memory(error);
    }
    SW_TRY(schema ? sw_schema_decode(schema, reader, arena, *value, error)
                  : sw_terrain_decode(reader, arena, *value, error));
    if (reader->at != reader->size) {
        return sw_fail(error, SW_MALFORMED, "%zu bytes follow its end", reader->size - reader->at);
    }
    return kind == SW_ITEM_SETTINGS ? check_settings(*value, 0, error) : SW_OK;
}

sw_status sw_item_decode(const uint8_t *bytes, size_t size, sw_arena *arena, sw_item_kind *kind,
                         void **value, sw_error *error)
{
    if (size < 2) {
        return sw_fail(error, SW_MALFORMED, "compiled content: the data is cut short");
    }
    if (!is_kind(bytes[0]) || bytes[1] != ITEM_FORMAT) {
        return sw_fail(error, SW_VERSION,
                       "compiled content: kind %u in format %u is unknown to this release",
                       bytes[0], bytes[1]);
    }
    *kind = bytes[0];
    sw_reader reader = {.bytes = bytes, .size = size, .at = 2};
    const sw_status status = decode_value(*kind, &reader, arena, value, error);
    return sw_locate(status, error, "compiled %s", kinds[*kind].name);
}

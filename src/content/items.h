/* Items as bytes: a kind, a format version, then the value by its schema. */
#ifndef SW_CONTENT_ITEMS_H
#define SW_CONTENT_ITEMS_H

#include "content/schema.h"
#include "content/world.h"

extern const sw_schema sw_settings_schema;

const char *sw_item_kind_name(sw_item_kind kind);

/* NULL for the terrain. */
const sw_schema *sw_item_schema(sw_item_kind kind);

/* `value` is an sw_model_def, sw_sea_def, sw_basin_def, sw_settings, sw_terrain or sw_change. */
void sw_item_encode(sw_item_kind kind, const void *value, sw_writer *writer);

sw_status sw_item_decode(const uint8_t *bytes, size_t size, sw_arena *arena, sw_item_kind *kind,
                         void **value, sw_error *error);

#endif

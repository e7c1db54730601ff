/* A world: compiled content, and the water that it describes. */
#ifndef SEAWAY_WORLD_H
#define SEAWAY_WORLD_H

#include <seaway/water.h>

/* The settings, terrain, seas, waters, models and timeline of one world. One that is loaded is the
 * caller's, until it is given to a simulation or a server. */
typedef struct sw_world sw_world;

/* What sw_world_export can give. */
typedef enum sw_content_kind {
    SW_CONTENT_MODEL = 1,
    SW_CONTENT_SEA,
    SW_CONTENT_WATER
} sw_content_kind;

/* Reads and compiles a world file. Free the world with sw_world_destroy. Fails with SW_IO if a file
 * cannot be read. The message for a mistake in it starts with "file:line:column: ".
 *
 * libseaway-client needs its module seaway-import.so for this, and for sw_world_parse. On Windows
 * and in browsers both fail with SW_UNSUPPORTED, and the world comes from the server. */
SW_API sw_status sw_world_load(const char *path, sw_world **world, sw_error *error);

/* As sw_world_load, for `size` bytes of text in memory. `path` names it in errors, and the files
 * that it names are relative to that. */
SW_API sw_status sw_world_parse(const char *text, size_t size, const char *path, sw_world **world,
                                sw_error *error);

/* Frees a world that the caller owns, or does nothing for NULL. */
SW_API void sw_world_destroy(sw_world *world);

/* What loading found odd but could mend, from index 0; NULL after the last. The text lasts as long
 * as the world. */
SW_API const char *sw_world_warning(const sw_world *world, size_t index);

/* The world's water, for the functions of water.h. It lasts as long as the world. */
SW_API const sw_water *sw_world_water(const sw_world *world);

/* Ticks a second. */
SW_API uint32_t sw_world_tick_rate(const sw_world *world);

/* The latest model of that name, or 0. */
SW_API sw_content_id sw_world_find_model(const sw_world *world, const char *name);

/* The name of a model, or NULL. It lasts as long as the world. */
SW_API const char *sw_world_model_name(const sw_world *world, sw_content_id model);

/* What the world file calls the model's `artwork`, such as "res://boats/sloop.glb", or NULL if it
 * states none. It is text from the server: check it before opening a file by it. */
SW_API const char *sw_world_model_artwork(const sw_world *world, sw_content_id model);

/* One model, sea or water in compiled form, for SW_COMMAND_DEFINE to add to a running world. The
 * bytes belong to `world`. Fails with SW_NOT_FOUND if it has none of that name. */
SW_API sw_status sw_world_export(const sw_world *world, sw_content_kind kind, const char *name,
                                 const uint8_t **bytes, size_t *size, sw_error *error);

#endif

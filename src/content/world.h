/* A world is an append-only log of items, each a piece of compiled content whose ID is the hash of
 * its bytes. Loading a file, joining a server and opening a recording all build it the same way:
 * by adding the items in order. */
#ifndef SW_CONTENT_WORLD_H
#define SW_CONTENT_WORLD_H

#include <seaway/command.h>
#include <seaway/world.h>

#include "content/notes.h"
#include "content/triangles.h"
#include "content/values.h"
#include "kernel/body/gear/channels.h"
#include "kernel/body/model.h"
#include "kernel/settings.h"
#include "kernel/water/terrain.h"

/* An item's first byte. Its second is the format version. */
typedef enum sw_item_kind {
    SW_ITEM_MODEL = SW_CONTENT_MODEL,
    SW_ITEM_SEA = SW_CONTENT_SEA,
    SW_ITEM_WATER = SW_CONTENT_WATER,
    SW_ITEM_SETTINGS, /* always the first item */
    SW_ITEM_TERRAIN,
    SW_ITEM_CHANGE, /* an entry on the timeline */
    SW_ITEM_KIND_END
} sw_item_kind;

/* No item is larger: the largest terrain, and its header. */
#define SW_MAX_ITEM_BYTES (8193U * 8193U * 2U + 256U)

typedef struct sw_item {
    sw_item_kind kind;
    sw_content_id id;
    const uint8_t *bytes; /* stays where it is for the world's lifetime */
    size_t size;
    /* What is recorded and exported: the same, or else a bundle of a model and its triangles. */
    const uint8_t *bundle;
    size_t bundle_size;
    uint64_t triangles_hash; /* 0 if the bundle has none */
    const char *name;        /* of a model, sea or water; otherwise "" */
    const void *value; /* decoded: sw_model, sw_sea_def, sw_basin_def, sw_settings, ... by kind */
} sw_item;

typedef struct sw_scene_body {
    sw_spawn spawn;
    uint32_t carrier; /* 1 + the index of the body that carries it, or 0 */
    sw_channel_change channels;
    uint32_t item; /* 1 + the index, in the file's list, of what made it */
} sw_scene_body;

/* What a world file places at the start. It is no item: servers send, and recordings store, the
 * bodies as they are. A joint's `bodies` hold 1 + an index into `bodies`, or 0 for the world. */
typedef struct sw_scene {
    sw_scene_body *bodies;
    uint32_t body_count;
    sw_joint_def *joints;
    uint32_t joint_count;
    sw_values values; /* the world's, and the bodies' with their `item` for an ID */
} sw_scene;

/* Frees the scene, once a simulation has placed it. */
void sw_world_drop_scene(sw_world *world);

/* A world with no items; NULL if memory ran out. Only additions work until it has settings. */
sw_world *sw_world_create(void);

sw_content_id sw_item_id(const uint8_t *bytes, size_t size);

/* Checks an untrusted item or bundle and appends a copy. A failure changes nothing. A model, sea or
 * water takes over its name; the latest may be added again, to no effect but on the log. A model's
 * triangles never change: one that comes back with others is added under a new ID. */
sw_status sw_world_add(sw_world *world, const uint8_t *bytes, size_t size, sw_error *error);

/* Encodes a model, and its triangles if it has any, and adds them. */
sw_status sw_world_add_model(sw_world *world, const sw_model_def *def,
                             const sw_triangles *triangles, sw_error *error);

/* For a world that got its models without triangles: one borrows these, or none if that is NULL.
 * False if there is no such model. */
bool sw_world_lend_mesh(sw_world *world, sw_content_id model, const struct sw_collision_mesh *mesh);

/* Encodes a value, as sw_item_encode does, and adds it. */
sw_status sw_world_add_value(sw_world *world, sw_item_kind kind, const void *value,
                             sw_error *error);

/* The same for a timeline entry. */
sw_status sw_world_add_change(sw_world *world, const sw_change *change, sw_error *error);

/* Call after additions and before queries or steps. */
sw_status sw_world_commit(sw_world *world, sw_error *error);

size_t sw_world_item_count(const sw_world *world);

/* The pointer lasts until the next addition. */
const sw_item *sw_world_item(const sw_world *world, size_t index);

/* The item with that ID, or NULL. */
const sw_item *sw_world_find_item(const sw_world *world, sw_content_id id);

/* A hash of the IDs of the first `count` items, in order. */
uint64_t sw_world_hash(const sw_world *world, size_t count);

/* These last for the world's lifetime. */
const sw_settings *sw_world_settings(const sw_world *world);
const sw_terrain *sw_world_terrain(const sw_world *world);               /* or NULL */
const sw_model *sw_world_model(const sw_world *world, sw_content_id id); /* or NULL */
const sw_scene *sw_world_scene(const sw_world *world);                   /* empty unless loaded */

/* The latest item of that kind and name, or an error that suggests a near one. */
sw_status sw_world_need(const sw_world *world, sw_item_kind kind, const char *name,
                        const sw_item **item, sw_error *error);

/* Rewrites a checked name as the world spells it, if that has such an item. */
void sw_world_respell(const sw_world *world, sw_item_kind kind, char name[SW_NAME_SIZE]);

/* For the loader to fill; the world frees the scene's arrays. */
sw_scene *sw_world_edit_scene(sw_world *world);
sw_notes *sw_world_notes(sw_world *world);

/* The latest model of that name, or an error that suggests a near one. */
sw_status sw_world_need_model(const sw_world *world, const char *name, const sw_model **model,
                              sw_error *error);

/* See sw_water_settle. */
void sw_world_settle(sw_world *world, uint64_t tick);

#endif

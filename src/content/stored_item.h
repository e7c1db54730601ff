/* An item as a world keeps it: its bytes, and all that is decoded from them. */
#ifndef SW_CONTENT_STORED_ITEM_H
#define SW_CONTENT_STORED_ITEM_H

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "content/arena.h"
#include "content/world.h"
#include "kernel/geometry/collision_mesh.h"

typedef struct sw_stored_item {
    sw_item item;
    sw_bundle parts;
    uint8_t *bytes; /* of the bundle */
    sw_arena arena;
    sw_model *model;
    sw_collision_mesh *mesh;
    struct sw_stored_item *namesake; /* an earlier sea or water of that name, in any spelling */
    UT_hash_handle hh;               /* by ID */
} sw_stored_item;

/* Checks and copies a bundle that is to come next in `world`. `stored` is zero but for its ID. */
sw_status sw_stored_item_decode(const sw_world *world, const sw_bundle *bundle,
                                sw_stored_item *stored, sw_error *error);

/* Frees it, even after a failure to decode. */
void sw_stored_item_destroy(sw_stored_item *stored);

#endif

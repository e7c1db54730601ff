#include "sim/collision/detector.h"

#include <pthread.h>
#include <stdlib.h>

#include "kernel/assert.h"
#include "kernel/keymap.h"
#include "sim/collision/bullet.h"

/* A connection takes 25 MB, and few pairs need a question, so threads share them. */
enum { MOST_CONNECTIONS = 4, THREADS_A_CONNECTION = 2 };

/* A convex piece as Bullet has it. */
typedef struct shape {
    int ids[MOST_CONNECTIONS];
    sw_quat rotation; /* in the model */
} shape;

typedef struct connection {
    pthread_mutex_t lock;
    sw_bullet *bullet;
} connection;

struct sw_detector {
    connection connections[MOST_CONNECTIONS];
    uint32_t connection_count;
    SW_LIST_OF(sw_model_pieces *) models;
    SW_LIST_OF(shape) shapes;
    sw_keymap indices; /* in `models`, by content ID */
    size_t items_seen;
};

sw_detector *sw_detector_create(uint32_t threads)
{
    sw_detector *detector = calloc(1, sizeof *detector);
    for (uint32_t i = 0; detector && i * THREADS_A_CONNECTION < threads && i < MOST_CONNECTIONS;
         i++) {
        connection *opened = &detector->connections[detector->connection_count++];
        pthread_mutex_init(&opened->lock, NULL);
        opened->bullet = sw_bullet_open();
        if (!opened->bullet) {
            sw_detector_destroy(detector);
            return NULL;
        }
    }
    return detector;
}

void sw_detector_destroy(sw_detector *detector)
{
    if (!detector) {
        return;
    }
    for (uint32_t i = 0; i < detector->connection_count; i++) {
        sw_bullet_close(detector->connections[i].bullet);
        pthread_mutex_destroy(&detector->connections[i].lock);
    }
    for (size_t i = 0; i < detector->models.count; i++) {
        sw_model_pieces_destroy(detector->models.at[i]);
    }
    free((void *)detector->models.at);
    free(detector->shapes.at);
    free(detector->indices.cells);
    free(detector);
}

static bool add_shape(sw_detector *detector, sw_collider collider, const sw_convex *piece)
{
    shape added = {0};
    for (uint32_t i = 0; i < detector->connection_count; i++) {
        added.ids[i] =
            sw_bullet_add_shape(detector->connections[i].bullet, &collider, piece, &added.rotation);
        if (added.ids[i] < 0) {
            return false;
        }
    }
    return SW_LIST_PUSH(detector->shapes, added);
}

static bool add_model(sw_detector *detector, const sw_model *model)
{
    sw_model_pieces *pieces =
        SW_LIST_ROOM(detector->models, 1) ? sw_model_pieces_create(model) : NULL;
    if (!pieces) {
        return false;
    }
    const uint32_t index = (uint32_t)detector->models.count++;
    detector->models.at[index] = pieces;
    pieces->first_shape = (uint32_t)detector->shapes.count;
    if (!sw_bullet_has_room_for_model(detector->shapes.count * detector->connection_count)) {
        return false;
    }
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (!add_shape(detector, sw_model_piece_collider(model, i), &pieces->at[i])) {
            return false;
        }
    }
    return sw_keymap_put(&detector->indices, model->id, index);
}

bool sw_detector_learn(sw_detector *detector, const sw_world *world)
{
    for (; detector->items_seen < sw_world_item_count(world); detector->items_seen++) {
        const sw_item *item = sw_world_item(world, detector->items_seen);
        if (item->kind == SW_ITEM_MODEL && sw_keymap_get(&detector->indices, item->id) == SW_NONE &&
            !add_model(detector, item->value)) {
            return false;
        }
    }
    return true;
}

const sw_model_pieces *sw_detector_pieces(const sw_detector *detector, const sw_model *model)
{
    const uint32_t index = sw_keymap_get(&detector->indices, model->id);
    SW_ASSERT(index < detector->models.count);
    return detector->models.at[index];
}

/* All connections give the same answers, so any that is free will do. */
static connection *borrow(sw_detector *detector)
{
    connection *last = &detector->connections[detector->connection_count - 1];
    for (connection *offer = detector->connections; offer < last; offer++) {
        if (pthread_mutex_trylock(&offer->lock) == 0) {
            return offer;
        }
    }
    pthread_mutex_lock(&last->lock);
    return last;
}

static bool find_closest(void *user, const uint32_t indices[2], const sw_v3 centres[2],
                         sw_quat rotation, sw_v3 *axis, sw_v3 *witness)
{
    sw_detector *detector = user;
    const shape *first = &detector->shapes.at[indices[0]],
                *second = &detector->shapes.at[indices[1]];
    const sw_frame frames[2] = {{centres[0], sw_quat_mul(rotation, first->rotation)},
                                {centres[1], second->rotation}};
    connection *borrowed = borrow(detector);
    const ptrdiff_t which = borrowed - detector->connections;
    const int ids[2] = {first->ids[which], second->ids[which]};
    const bool found = sw_bullet_nearest(borrowed->bullet, ids, frames, axis, witness);
    pthread_mutex_unlock(&borrowed->lock);
    return found;
}

sw_closest_points sw_detector_closest_points(sw_detector *detector)
{
    return (sw_closest_points){find_closest, detector};
}

#include "sim/collision/detector.h"

#include <pthread.h>
#include <stdlib.h>

#include "sim/collision/bullet.h"
#include "sim/support/keymap.h"

enum { MOST_CONNECTIONS = 4 };

#define POINT_RADIUS 0.001F

typedef struct connection {
    pthread_mutex_t lock;
    sw_bullet *bullet;
} connection;

struct sw_detector {
    connection connections[MOST_CONNECTIONS];
    uint32_t connection_count;
    SW_LIST_OF(sw_model_pieces *) models;
    sw_keymap indices; /* in `models`, by content ID */
    size_t items_seen;
};

sw_detector *sw_detector_create(uint32_t threads)
{
    sw_detector *detector = calloc(1, sizeof *detector);
    for (uint32_t i = 0; detector && i < threads && i < MOST_CONNECTIONS; i++) {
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
        sw_model_pieces *pieces = detector->models.at[i];
        for (uint32_t k = 0; k < pieces->count; k++) {
            sw_convex_free(&pieces->at[k].convex);
        }
        free(pieces);
    }
    free((void *)detector->models.at);
    free(detector->indices.cells);
    free(detector);
}

static bool add_piece(sw_detector *detector, const sw_collider *collider, sw_model_pieces *pieces)
{
    const uint32_t bit = 1U << pieces->count;
    sw_convex_piece *piece = &pieces->at[pieces->count++];
    bool added = sw_convex_build(collider, &piece->convex);
    for (uint32_t i = 0; added && i < detector->connection_count; i++) {
        piece->shape = sw_bullet_add_shape(detector->connections[i].bullet, collider,
                                           &piece->convex, &piece->rotation);
        added = piece->shape >= 0;
    }
    if (collider->sensor) {
        pieces->sensors |= bit;
    } else {
        pieces->sensed |= bit;
        if (piece->convex.kind != SW_CONVEX_POLYHEDRON) {
            pieces->roundness = sw_max(pieces->roundness, piece->convex.radius);
        }
        pieces->thickness = sw_min(pieces->thickness, piece->convex.thickness);
    }
    return added;
}

static bool add_model(sw_detector *detector, const sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    const uint32_t count = geometry->collider_count > 0 ? geometry->collider_count : 1;
    if (!SW_LIST_ROOM(detector->models, 1)) {
        return false;
    }
    sw_model_pieces *pieces = calloc(1, sizeof *pieces + count * sizeof(sw_convex_piece));
    if (!pieces) {
        return false;
    }
    const uint32_t index = (uint32_t)detector->models.count++;
    detector->models.at[index] = pieces;
    pieces->thickness = INFINITY;
    sw_collider point = {
        .kind = SW_COLLIDER_SPHERE, .rotation = {0.0F, 0.0F, 0.0F, 1.0F}, .size = {POINT_RADIUS}};
    sw_v3_storef(sw_v3_load(model->center_of_mass), point.at);
    for (uint32_t i = 0; i < count; i++) {
        if (!add_piece(detector, geometry->collider_count > 0 ? &geometry->colliders[i] : &point,
                       pieces)) {
            return false;
        }
    }
    pieces->blocking = geometry->collider_count > 0 ? pieces->sensed : 0;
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
    return detector->models.at[sw_keymap_get(&detector->indices, model->id)];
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

void sw_detector_nearest(sw_detector *detector, const sw_convex_piece *const pieces[2],
                         sw_frame first, sw_v3 *axis, sw_v3 *witness)
{
    const sw_frame frames[2] = {{sw_frame_to_world(first, pieces[0]->convex.centre),
                                 sw_quat_mul(first.rotation, pieces[0]->rotation)},
                                {pieces[1]->convex.centre, pieces[1]->rotation}};
    connection *borrowed = borrow(detector);
    const bool found = sw_bullet_nearest(
        borrowed->bullet, (const int[]){pieces[0]->shape, pieces[1]->shape}, frames, axis, witness);
    pthread_mutex_unlock(&borrowed->lock);
    if (!found) { /* as for shapes with one centre; any axis gives a true, if poor, separation */
        const sw_v3 between = sw_v3_sub(frames[0].origin, frames[1].origin);
        *axis =
            sw_v3_dot(between, between) > 1.0e-12 ? sw_v3_unit(between) : (sw_v3){0.0, 1.0, 0.0};
        *witness = frames[0].origin;
    }
}

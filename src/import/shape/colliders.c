#include "import/shape/colliders.h"

#include "import/shape/pieces.h"
#include "import/shape/reduce.h"
#include "import/shape/topology.h"
#include "kernel/assert.h"

/* Pieces are cut from meshes no finer than this. */
enum { CUT_TRIANGLES = 768 };

/* The closed meshes that pieces are cut from. */
typedef struct piece_sources {
    sw_mesh meshes[SW_MAX_COLLIDERS];
    uint32_t count;
    uint32_t offered; /* shells, of which those beyond `room` were not taken */
    uint32_t room;
} piece_sources;

static sw_status take_shell(sw_mesh *shell, void *user, sw_error *error)
{
    piece_sources *self = user;
    (void)error;
    if (self->offered < self->room) {
        sw_mesh_replace(&self->meshes[self->count + self->offered], shell);
    }
    self->offered++;
    return SW_OK;
}

/* An artist's own parts make the best pieces, where there is room for them all. */
static sw_status add_shape(piece_sources *self, const sw_shape *shape, uint32_t index,
                           sw_convex_pieces *pieces, sw_error *error)
{
    self->offered = 0;
    SW_TRY(sw_mesh_each_part(&shape->shells.coarse, SW_PART_CONNECTED, take_shell, self, error));
    if (self->offered == 1 || self->offered > self->room) {
        sw_mesh_copy(&self->meshes[self->count], &shape->shells.united);
        self->offered = 1;
    }
    for (uint32_t i = 0; i < self->offered; i++) {
        sw_mesh *mesh = &self->meshes[self->count++];
        bool lossy = false;
        if (mesh->triangle_count > CUT_TRIANGLES) {
            SW_TRY(sw_mesh_reduce(mesh, CUT_TRIANGLES, &lossy, error));
        }
        SW_TRY(sw_pieces_add(pieces, mesh, index, error));
    }
    return SW_OK;
}

static sw_status store_piece(const sw_convex_piece *piece, bool sensor, sw_arena *arena,
                             sw_geometry *geometry, sw_error *error)
{
    sw_mesh hull = {0};
    sw_status status = sw_piece_hull(piece, &hull, error);
    if (status == SW_OK && hull.triangle_count > 0) {
        SW_ASSERT(geometry->collider_count < SW_MAX_COLLIDERS);
        sw_collider *collider = &geometry->colliders[geometry->collider_count++];
        *collider =
            (sw_collider){.kind = SW_COLLIDER_CONVEX, .sensor = sensor, .rotation = {0, 0, 0, 1}};
        status = sw_mesh_store(&hull, arena, &collider->mesh, error);
    }
    sw_mesh_free(&hull);
    return status;
}

static sw_status store_pieces(const sw_convex_pieces *pieces, const sw_shape *shape, uint32_t index,
                              sw_arena *arena, sw_notes *notes, sw_geometry *geometry,
                              sw_error *error)
{
    double volume = 0.0, waste = 0.0;
    for (const sw_convex_piece *piece = pieces->items; piece < pieces->items + pieces->count;
         piece++) {
        if (piece->shape == index) {
            SW_TRY(store_piece(piece, shape->source->sensor, arena, geometry, error));
            volume += piece->volume;
            waste += piece->waste;
        }
    }
    if (shape->source->mesh && waste > 0.5 * volume) {
        sw_notes_warn(notes,
                      shape->collides_as_drawn
                          ? "%s collides as its triangles, except that a dynamic body of it meets "
                            "the ground and bodies over half its size as convex pieces that are "
                            "%.0f%% empty, as a model has at most %d; split it into several "
                            "models if those must pass through its gaps"
                          : "%s senses as convex pieces that are %.0f%% empty, as a model has at "
                            "most %d; split it into several models if its gaps must not sense",
                      shape->source->mesh, 100.0 * waste / volume, SW_MAX_COLLIDERS);
    }
    return SW_OK;
}

static sw_status cut_pieces(piece_sources *self, const sw_shape *shapes, uint32_t count,
                            sw_convex_pieces *pieces, sw_error *error)
{
    SW_ASSERT(count <= SW_MAX_COLLIDERS);
    uint32_t spare = SW_MAX_COLLIDERS - count;
    for (uint32_t i = 0; i < count; i++) {
        if (!shapes[i].is_primitive) {
            self->room = 1 + spare;
            SW_TRY(add_shape(self, &shapes[i], i, pieces, error));
            spare -= self->offered - 1;
        }
    }
    return sw_pieces_refine(pieces, pieces->count + spare, error);
}

sw_status sw_colliders_build(const sw_shape *shapes, uint32_t count, sw_arena *arena,
                             sw_notes *notes, sw_geometry *geometry, uint32_t *replaced,
                             sw_error *error)
{
    *replaced = 0;
    geometry->colliders = sw_arena_alloc(arena, SW_MAX_COLLIDERS, sizeof *geometry->colliders);
    if (!geometry->colliders) {
        return sw_fail_memory(error);
    }
    piece_sources meshes = {0};
    sw_convex_pieces pieces = {0};
    sw_status status = cut_pieces(&meshes, shapes, count, &pieces, error);
    for (uint32_t i = 0; status == SW_OK && i < count; i++) {
        const uint32_t first = geometry->collider_count;
        if (shapes[i].is_primitive) {
            geometry->colliders[geometry->collider_count++] = shapes[i].collider;
        } else {
            status = store_pieces(&pieces, &shapes[i], i, arena, notes, geometry, error);
        }
        if (shapes[i].collides_as_drawn) {
            *replaced |= (1U << geometry->collider_count) - (1U << first);
        }
    }
    for (size_t i = 0; i < SW_COUNT(meshes.meshes); i++) {
        sw_mesh_free(&meshes.meshes[i]);
    }
    return status;
}

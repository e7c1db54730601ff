#include "import/shape/colliders.h"

#include "import/shape/pieces.h"
#include "import/shape/reduce.h"
#include "import/shape/topology.h"
#include "kernel/assert.h"

/* Pieces are cut from meshes no finer than this. */
enum { CUT_TRIANGLES = 768 };

/* Gives the shape up to `room` pieces, each cut from the one of `meshes` at its own index. An
 * artist's own parts make the best pieces, where there is room for them all. */
static sw_status add_shape(sw_shape *shape, uint32_t index, uint32_t room, sw_mesh *meshes,
                           sw_convex_pieces *pieces, sw_error *error)
{
    sw_mesh *first = &meshes[pieces->count];
    uint32_t count = 0;
    sw_part_search each = sw_mesh_parts(&shape->shells.coarse, SW_PART_CONNECTED);
    for (; sw_next_part(&each); count++) {
        if (count < room) {
            sw_mesh_replace(&first[count], &each.part);
        }
    }
    SW_TRY(sw_mesh_status(&shape->shells.coarse, error));
    if (count == 1 || count > room) {
        sw_mesh_copy(first, &shape->shells.united);
        count = 1;
    }
    for (sw_mesh *mesh = first; mesh < first + count; mesh++) {
        bool lossy = false;
        if (mesh->triangle_count > CUT_TRIANGLES) {
            SW_TRY(sw_mesh_reduce(mesh, CUT_TRIANGLES, &lossy, error));
        }
        sw_pieces_add(pieces, mesh, index);
    }
    return SW_OK;
}

static sw_status store_piece(const sw_convex_piece *piece, bool sensor, sw_arena *arena,
                             sw_geometry *geometry, sw_error *error)
{
    sw_mesh hull = sw_piece_hull(piece);
    sw_status status = sw_mesh_status(&hull, error);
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

static sw_status cut_pieces(sw_shape *shapes, uint32_t count, sw_mesh *meshes,
                            sw_convex_pieces *pieces, sw_error *error)
{
    SW_ASSERT(count <= SW_MAX_COLLIDERS);
    uint32_t spare = SW_MAX_COLLIDERS - count;
    for (uint32_t i = 0; i < count; i++) {
        if (!shapes[i].is_primitive) {
            const uint32_t before = pieces->count;
            SW_TRY(add_shape(&shapes[i], i, 1 + spare, meshes, pieces, error));
            spare -= pieces->count - before - 1;
        }
    }
    sw_pieces_refine(pieces, pieces->count + spare);
    return SW_OK;
}

sw_status sw_colliders_build(sw_shape *shapes, uint32_t count, sw_arena *arena, sw_notes *notes,
                             sw_geometry *geometry, uint32_t *replaced, sw_error *error)
{
    *replaced = 0;
    geometry->colliders = sw_arena_alloc(arena, SW_MAX_COLLIDERS, sizeof *geometry->colliders);
    if (!geometry->colliders) {
        return sw_fail_memory(error);
    }
    sw_mesh meshes[SW_MAX_COLLIDERS] = {0};
    sw_convex_pieces pieces = {0};
    sw_status status = cut_pieces(shapes, count, meshes, &pieces, error);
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
    for (size_t i = 0; i < SW_COUNT(meshes); i++) {
        sw_mesh_free(&meshes[i]);
    }
    return status;
}

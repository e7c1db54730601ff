#include "content/shape/hull.h"

#include "content/shape/fit.h"
#include "content/shape/measure.h"
#include "content/shape/primitive.h"
#include "content/shape/reduce.h"
#include "content/shape/unite.h"

/* Whether a primitive is behind every face of another shape. Its exact form is tested, because
 * its mesh would poke through a face that it touches. */
static bool is_within(const sw_shape *inner, const sw_shape *outer)
{
    const sw_mesh *solid = &outer->solid;
    const double tolerance = 1e-6 * sw_extent_diagonal(sw_mesh_extent(solid));
    bool within = inner->is_primitive;
    for (uint32_t t = 0; within && t < solid->triangle_count; t++) {
        const sw_v3 normal = sw_v3_unit(sw_mesh_normal(solid, t));
        within = sw_collider_reach(&inner->collider, normal) <=
                 sw_v3_dot(normal, sw_mesh_corner(solid, t, 0)) + tolerance;
    }
    return within;
}

static void drop_enclosed(sw_shape_set *shapes)
{
    for (uint32_t i = shapes->count; i-- > 0;) {
        for (uint32_t j = 0; j < shapes->count; j++) {
            if (j != i && is_within(shapes->items[i], shapes->items[j])) {
                shapes->items[i] = shapes->items[--shapes->count];
                break;
            }
        }
    }
}

/* Leaves the reduced union in `hull`, and in `original` the best mesh there is of the true one. */
static sw_status unite(const sw_shape_set *shapes, sw_mesh *hull, sw_mesh *original,
                       sw_reduction *reduction, sw_error *error)
{
    bool lossy = false;
    for (uint32_t i = 0; i < shapes->count; i++) {
        sw_mesh_append(hull, &shapes->items[i]->solid);
        sw_mesh_append(original, &shapes->items[i]->original);
        lossy |= shapes->items[i]->reduced;
    }
    SW_TRY(sw_mesh_status(original, error));
    const uint32_t stated = original->triangle_count;
    if (shapes->count > 1) {
        SW_TRY(sw_mesh_reduce(hull, SW_MAX_UNITED_TRIANGLES, &lossy, error));
        SW_TRY(sw_mesh_unite(hull, error));
    }
    const double apart = sw_mesh_solid(original).volume;
    if (fabs(sw_mesh_solid(hull).volume - apart) > 1e-4 * apart) {
        sw_mesh_free(original);
        sw_mesh_append(original, hull);
    }
    SW_TRY(sw_mesh_reduce(hull, SW_MAX_HULL_TRIANGLES, &lossy, error));
    SW_TRY(sw_mesh_status(original, error));
    if (lossy) {
        SW_TRY(sw_hull_fit(hull, original, error));
        *reduction = sw_hull_compare(hull, original);
        reduction->triangles = stated;
    }
    return SW_OK;
}

/* Rounding must not give a symmetric shape an offset or a twist. */
static double without_noise(double value, double scale)
{
    return fabs(value) < 1e-9 * scale ? 0.0 : value;
}

static void set_mass_properties(sw_geometry *geometry, const sw_mesh *mesh)
{
    const sw_solid solid = sw_mesh_solid(mesh);
    const double spread = solid.inertia[0] + solid.inertia[1] + solid.inertia[2];
    geometry->volume = solid.volume;
    sw_v3_store(solid.centroid, geometry->centroid);
    for (int i = 0; i < 3; i++) {
        geometry->centroid[i] = without_noise(geometry->centroid[i], sqrt(spread));
    }
    for (int i = 0; i < 6; i++) {
        geometry->inertia[i] = i < 3 ? solid.inertia[i] : without_noise(solid.inertia[i], spread);
    }
}

static sw_status store_hull(const sw_shape_set *shapes, const sw_mesh *hull, sw_arena *arena,
                            sw_geometry *geometry, sw_error *error)
{
    const sw_shape *first = shapes->items[0];
    geometry->hull_kind = SW_HULL_MESH;
    if (shapes->count == 1 && first->is_primitive && first->collider.kind <= SW_COLLIDER_SPHERE) {
        geometry->primitive = first->collider;
        geometry->hull_kind =
            first->collider.kind == SW_COLLIDER_BOX ? SW_HULL_BOX : SW_HULL_SPHERE;
    }
    return sw_mesh_store(hull, arena, &geometry->hull, error);
}

static void warn_of_loss(sw_reduction reduction, sw_notes *notes)
{
    if (reduction.volume_error > 0.02f) {
        sw_notes_warn(notes,
                      "reducing the hull from %u triangles changes its displacement by up to "
                      "%.1f%% and its righting arm by up to %.3g m; state a simpler `hull`",
                      reduction.triangles, 100.0 * reduction.volume_error, reduction.arm_error);
    }
}

sw_status sw_hull_build(sw_shape_set shapes, bool displaces, sw_arena *arena, sw_notes *notes,
                        sw_geometry *geometry, sw_error *error)
{
    sw_mesh hull = {0}, original = {0};
    sw_reduction reduction = {0};
    sw_status status = SW_OK;
    drop_enclosed(&shapes);
    if (shapes.count == 1 && shapes.items[0]->is_primitive) {
        sw_mesh_append(&hull, &shapes.items[0]->solid);
    } else {
        status = unite(&shapes, &hull, &original, &reduction, error);
    }
    set_mass_properties(geometry, &hull);
    if (status == SW_OK && displaces) {
        geometry->reduction = reduction;
        warn_of_loss(reduction, notes);
        status = store_hull(&shapes, &hull, arena, geometry, error);
    }
    sw_mesh_free(&hull);
    sw_mesh_free(&original);
    return status;
}

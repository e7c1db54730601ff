#include "import/shape/hull.h"

#include "content/shape/measure.h"
#include "import/shape/fit.h"
#include "import/shape/reduce.h"
#include "kernel/assert.h"

/* The support function of a primitive: the greatest of direction . p, for a unit direction. */
static double support(const sw_collider *collider, sw_v3 direction)
{
    const sw_v3 size = sw_v3_loadf(collider->size);
    const sw_v3 d = sw_quat_unrotate(sw_quat_unit(sw_quat_loadf(collider->rotation)), direction);
    double reach = size.x;
    SW_ASSERT(collider->kind != SW_COLLIDER_CONVEX);
    if (collider->kind == SW_COLLIDER_BOX) {
        reach = fabs(d.x) * size.x + fabs(d.y) * size.y + fabs(d.z) * size.z;
    } else if (collider->kind == SW_COLLIDER_CAPSULE) {
        reach = size.x + fabs(d.y) * size.y;
    } else if (collider->kind == SW_COLLIDER_CYLINDER) {
        reach = sqrt(d.x * d.x + d.z * d.z) * size.x + fabs(d.y) * size.y;
    }
    return reach + sw_v3_dot(direction, sw_v3_loadf(collider->at));
}

/* Whether a primitive is behind every face of another shape. Its exact form is tested, because
 * its mesh would poke through a face that it touches. */
static bool is_within(const sw_shape *inner, const sw_shape *outer)
{
    const sw_mesh *solid = &outer->shells.united;
    const double tolerance = 1e-6 * sw_extent_diagonal(sw_mesh_extent(solid));
    bool within = inner->is_primitive;
    for (uint32_t t = 0; within && t < solid->triangle_count; t++) {
        const sw_v3 normal = sw_v3_unit(sw_mesh_normal(solid, t));
        within = support(&inner->collider, normal) <=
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

static sw_status unite(const sw_shape_set *shapes, sw_shells *all, sw_notes *notes, sw_error *error)
{
    for (uint32_t i = 0; i < shapes->count; i++) {
        const sw_shells *each = &shapes->items[i]->shells;
        sw_mesh_append(&all->original, &each->original);
        sw_mesh_append(shapes->count > 1 ? &all->coarse : &all->united, &each->united);
        all->reduced |= each->reduced;
    }
    SW_TRY(sw_mesh_status(&all->original, error));
    return shapes->count > 1 ? sw_shells_unite(all, "the hull", notes, error) : SW_OK;
}

/* Makes the union the hull. Where shells overlap, their full detail is no guide to it. */
static sw_status reduce(sw_shells *all, sw_reduction *reduction, sw_error *error)
{
    const uint32_t stated = all->original.triangle_count;
    const double apart = sw_mesh_solid(&all->original).volume;
    if (fabs(sw_mesh_solid(&all->united).volume - apart) > 1e-4 * apart) {
        sw_mesh_copy(&all->original, &all->united);
        SW_TRY(sw_mesh_status(&all->original, error));
    }
    const uint32_t united = all->original.triangle_count;
    SW_TRY(sw_mesh_reduce(&all->united, SW_MAX_HULL_TRIANGLES, &all->reduced, error));
    if (all->reduced) {
        SW_TRY(sw_hull_fit(&all->united, &all->original, error));
        *reduction = sw_hull_compare(&all->united, &all->original);
        reduction->triangles = stated > SW_MAX_HULL_TRIANGLES ? stated : united;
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
    sw_shells all = {0};
    sw_reduction reduction = {0};
    drop_enclosed(&shapes);
    sw_status status = unite(&shapes, &all, notes, error);
    if (status == SW_OK && (shapes.count > 1 || !shapes.items[0]->is_primitive)) {
        status = reduce(&all, &reduction, error);
    }
    set_mass_properties(geometry, &all.united);
    if (status == SW_OK && displaces) {
        geometry->reduction = reduction;
        warn_of_loss(reduction, notes);
        status = store_hull(&shapes, &all.united, arena, geometry, error);
    }
    sw_shells_free(&all);
    return status;
}

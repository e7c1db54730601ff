#include "content/shape/stored.h"

#include <stdlib.h>

#include "content/shape/measure.h"
#include "content/shape/primitive.h"
#include "kernel/bounds.h"
#include "kernel/sort.h"

#define REACH SW_MAX_PLACED_REACH
#define MAX_VERTICES (3 * SW_MAX_HULL_TRIANGLES)

static const sw_field vertex_fields[] = {{SW_BARE(float[3], F32), SW_WITHIN(REACH)}};
static const sw_schema vertex_schema = {SW_SCHEMA(float[3], vertex_fields)};

static const sw_field triangle_fields[] = {{SW_BARE(uint32_t[3], U32), .max = MAX_VERTICES}};
static const sw_schema triangle_schema = {SW_SCHEMA(uint32_t[3], triangle_fields)};

static const sw_field mesh_fields[] = {
    {SW_LIST(sw_trimesh, vertices, vertex_count, "vertices", &vertex_schema), .max = MAX_VERTICES},
    {SW_LIST(sw_trimesh, triangles, triangle_count, "triangles", &triangle_schema),
     .max = SW_MAX_HULL_TRIANGLES},
};
static const sw_schema mesh_schema = {SW_SCHEMA(sw_trimesh, mesh_fields)};

static const char *const collider_kinds[] = {"box",      "sphere", "capsule",
                                             "cylinder", "convex", NULL};

static const sw_field collider_fields[] = {
    {SW_MEMBER(sw_collider, kind, ENUM), .choices = collider_kinds},
    {SW_MEMBER(sw_collider, size, F32), .max = REACH},
    {SW_MEMBER(sw_collider, at, F32), SW_WITHIN(REACH)},
    {SW_MEMBER(sw_collider, rotation, F32), SW_ROTATION},
    {SW_MEMBER(sw_collider, sensor, BOOL)},
    {SW_MEMBER(sw_collider, mesh, STRUCT), .schema = &mesh_schema},
};
static const sw_schema collider_schema = {SW_SCHEMA(sw_collider, collider_fields)};

static const char *const hull_kinds[] = {"none", "mesh", "box", "sphere", NULL};

static const sw_field geometry_fields[] = {
    {SW_LIST(sw_geometry, colliders, collider_count, "colliders", &collider_schema),
     .max = SW_MAX_COLLIDERS},
    {SW_MEMBER(sw_geometry, hull_kind, ENUM), .choices = hull_kinds},
    {SW_MEMBER(sw_geometry, hull, STRUCT), .schema = &mesh_schema},
    {SW_MEMBER(sw_geometry, primitive, STRUCT), .schema = &collider_schema},
    {SW_MEMBER(sw_geometry, volume, F64), .max = 8.0 * REACH * REACH * REACH},
    {SW_MEMBER(sw_geometry, centroid, F64), SW_WITHIN(REACH)},
    {SW_MEMBER(sw_geometry, inertia, F64), SW_WITHIN(8.0 * REACH * REACH)},
    {SW_FIELD(sw_geometry, reduction.triangles, "reduced_from", U32), .max = UINT32_MAX},
    {SW_FIELD(sw_geometry, reduction.volume_error, "volume_error", F32), .max = 1},
    {SW_FIELD(sw_geometry, reduction.arm_error, "arm_error", F32), .max = 4.0 * REACH},
};

const sw_schema sw_geometry_schema = {SW_SCHEMA(sw_geometry, geometry_fields)};

/* Each edge must be run along as often one way as the other. `sides` has room for all of them. */
static sw_status check_sides(const sw_trimesh *mesh, sw_keyed *sides, size_t count, sw_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t from = mesh->triangles[i / 3][i % 3],
                       to = mesh->triangles[i / 3][(i + 1) % 3];
        if (from >= mesh->vertex_count) {
            return sw_fail(error, SW_MALFORMED, "a triangle names a missing vertex");
        }
        sides[i] =
            from < to ? (sw_keyed){from << 32 | to, 2} : (sw_keyed){to << 32 | from, from == to};
    }
    sw_keyed_sort_using(sides, count, sides + count);
    int balance = 0;
    for (size_t i = 0; i < count; i++) {
        balance += (int)sides[i].index - 1;
        if (balance != 0 && (i + 1 == count || sides[i + 1].key != sides[i].key)) {
            return sw_fail(error, SW_MALFORMED, "a mesh is not closed");
        }
    }
    return SW_OK;
}

static sw_status check_closed(const sw_trimesh *mesh, sw_error *error)
{
    if (mesh->triangle_count < 4) {
        return sw_fail(error, SW_MALFORMED, "a mesh needs at least 4 triangles");
    }
    const size_t count = 3 * (size_t)mesh->triangle_count;
    sw_keyed *sides = calloc(2 * count, sizeof *sides);
    const sw_status status = sides ? check_sides(mesh, sides, count, error) : sw_fail_memory(error);
    free(sides);
    return status;
}

static sw_status check_collider(const sw_collider *collider, sw_error *error)
{
    const sw_quat rotation = sw_quat_loadf(collider->rotation);
    if (fabs(sw_quat_dot(rotation, rotation) - 1.0) > 1e-4) {
        return sw_fail(error, SW_MALFORMED, "a collider's rotation is not of unit length");
    }
    if (collider->kind == SW_COLLIDER_CONVEX) {
        return check_closed(&collider->mesh, error);
    }
    static const int sizes_needed[] = {[SW_COLLIDER_BOX] = 3,
                                       [SW_COLLIDER_SPHERE] = 1,
                                       [SW_COLLIDER_CAPSULE] = 1,
                                       [SW_COLLIDER_CYLINDER] = 2};
    for (int i = 0; i < sizes_needed[collider->kind]; i++) {
        if (collider->size[i] < SW_MIN_SHAPE_SIZE / 4.0) {
            return sw_fail(error, SW_MALFORMED, "a collider has no size");
        }
    }
    if (collider->mesh.vertex_count != 0 || collider->mesh.triangle_count != 0) {
        return sw_fail(error, SW_MALFORMED, "only a convex collider has a mesh");
    }
    return SW_OK;
}

/* Sylvester's criterion. */
static bool is_positive_definite(const double m[6])
{
    const sw_v3 rows[3] = {{m[0], m[3], m[4]}, {m[3], m[1], m[5]}, {m[4], m[5], m[2]}};
    return m[0] > 0.0 && m[0] * m[1] > m[3] * m[3] &&
           sw_v3_dot(rows[0], sw_v3_cross(rows[1], rows[2])) > 0.0;
}

/* Frees the mesh. The margins allow for single-precision vertices far from the origin. */
static sw_status check_describes(const sw_geometry *geometry, sw_mesh *mesh, sw_error *error)
{
    const sw_status status = sw_mesh_status(mesh, error);
    const sw_solid solid = sw_mesh_solid(mesh);
    const double size = sw_extent_diagonal(sw_mesh_extent(mesh));
    sw_mesh_free(mesh);
    if (status == SW_OK &&
        !(fabs(solid.volume - geometry->volume) < 0.05 * geometry->volume &&
          sw_v3_distance(solid.centroid, sw_v3_load(geometry->centroid)) < 0.05 * size)) {
        return sw_fail(error, SW_MALFORMED,
                       "the hull does not have its stated volume and centre; a small shape loses "
                       "them far from the model's origin");
    }
    return status;
}

static sw_status check_hull(const sw_geometry *geometry, sw_error *error)
{
    sw_mesh mesh = {0};
    SW_TRY(check_closed(&geometry->hull, error));
    sw_mesh_append_stored(&mesh, &geometry->hull);
    SW_TRY(check_describes(geometry, &mesh, error));
    if (geometry->hull_kind == SW_HULL_MESH) {
        return SW_OK;
    }
    if (geometry->primitive.kind !=
        (geometry->hull_kind == SW_HULL_BOX ? SW_COLLIDER_BOX : SW_COLLIDER_SPHERE)) {
        return sw_fail(error, SW_MALFORMED, "the hull's primitive is of another kind");
    }
    SW_TRY(check_collider(&geometry->primitive, error));
    mesh = sw_collider_mesh(&geometry->primitive);
    return check_describes(geometry, &mesh, error);
}

sw_status sw_geometry_check(const sw_geometry *geometry, sw_error *error)
{
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        SW_TRY(check_collider(&geometry->colliders[i], error));
    }
    if (geometry->hull_kind != SW_HULL_NONE) {
        SW_TRY(check_hull(geometry, error));
    } else if (geometry->hull.vertex_count != 0 || geometry->hull.triangle_count != 0) {
        return sw_fail(error, SW_MALFORMED, "a model without a hull has a hull's mesh");
    }
    if ((geometry->volume > 0.0 || geometry->collider_count > 0) &&
        !(geometry->volume > 1e-12 && is_positive_definite(geometry->inertia))) {
        return sw_fail(error, SW_MALFORMED, "the volume and inertia are not those of a solid");
    }
    return SW_OK;
}

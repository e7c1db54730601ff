/* The growing double-precision mesh that shapes are compiled through. */
#ifndef SW_CONTENT_SHAPE_MESH_H
#define SW_CONTENT_SHAPE_MESH_H

#include "content/arena.h"
#include "kernel/body/geometry.h"
#include "kernel/error.h"
#include "kernel/list.h"
#include "kernel/vec.h"

/* Starts zeroed. Running out of memory sticks: later additions do nothing, and `failed` passes to
 * what is made from the mesh. Check sw_mesh_status before drawing a conclusion from one. */
typedef struct sw_mesh {
    sw_v3 *vertices;
    uint32_t (*triangles)[3];
    uint32_t vertex_count, triangle_count;
    size_t vertex_capacity, triangle_capacity;
    bool failed;
} sw_mesh;

typedef struct sw_extent {
    sw_v3 min, max;
} sw_extent;

#define SW_EMPTY_EXTENT                                                                            \
    ((sw_extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline sw_extent sw_extent_with(sw_extent extent, sw_v3 point)
{
    return (sw_extent){sw_v3_min(extent.min, point), sw_v3_max(extent.max, point)};
}

static inline sw_v3 sw_extent_centre(sw_extent extent)
{
    return sw_v3_lerp(extent.min, extent.max, 0.5);
}

static inline double sw_extent_diagonal(sw_extent extent)
{
    return sw_v3_distance(extent.min, extent.max);
}

static inline bool sw_extents_meet(sw_extent a, sw_extent b, double margin)
{
    return a.min.x <= b.max.x + margin && b.min.x <= a.max.x + margin &&
           a.min.y <= b.max.y + margin && b.min.y <= a.max.y + margin &&
           a.min.z <= b.max.z + margin && b.min.z <= a.max.z + margin;
}

static inline sw_v3 sw_mesh_corner(const sw_mesh *mesh, size_t triangle, size_t corner)
{
    return mesh->vertices[mesh->triangles[triangle][corner]];
}

/* The outward normal, twice the triangle's area long. */
static inline sw_v3 sw_triangle_normal(sw_v3 a, sw_v3 b, sw_v3 c)
{
    return sw_v3_cross(sw_v3_sub(b, a), sw_v3_sub(c, a));
}

static inline sw_v3 sw_mesh_normal(const sw_mesh *mesh, size_t triangle)
{
    return sw_triangle_normal(sw_mesh_corner(mesh, triangle, 0), sw_mesh_corner(mesh, triangle, 1),
                              sw_mesh_corner(mesh, triangle, 2));
}

/* A dropped triangle keeps its place until sw_mesh_compact. */
static inline void sw_mesh_drop_triangle(sw_mesh *mesh, size_t triangle)
{
    mesh->triangles[triangle][1] = mesh->triangles[triangle][0];
}

static inline bool sw_mesh_is_dropped(const sw_mesh *mesh, size_t triangle)
{
    const uint32_t *corners = mesh->triangles[triangle];
    return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
}

static inline sw_status sw_mesh_status(const sw_mesh *mesh, sw_error *error)
{
    return mesh->failed ? sw_fail_memory(error) : SW_OK;
}

uint32_t sw_mesh_add_vertex(sw_mesh *mesh, sw_v3 vertex);
void sw_mesh_add_triangle(sw_mesh *mesh, uint32_t a, uint32_t b, uint32_t c);
void sw_mesh_append(sw_mesh *mesh, const sw_mesh *other);
void sw_mesh_copy(sw_mesh *mesh, const sw_mesh *other);
void sw_mesh_free(sw_mesh *mesh);

/* Frees `mesh`, and moves `other` into its place. */
void sw_mesh_replace(sw_mesh *mesh, sw_mesh *other);

void sw_mesh_flip_triangle(sw_mesh *mesh, size_t triangle);
void sw_mesh_flip(sw_mesh *mesh);

/* Drops triangles with a repeated vertex and vertices in no triangle. Vertices are renumbered in
 * order of first use. */
void sw_mesh_compact(sw_mesh *mesh);

sw_extent sw_mesh_extent(const sw_mesh *mesh);

/* Rotates about the origin, then moves. */
void sw_mesh_place(sw_mesh *mesh, sw_quat rotation, sw_v3 at);

/* To and from the stored, single-precision form. */
sw_status sw_mesh_store(const sw_mesh *mesh, sw_arena *arena, sw_trimesh *stored, sw_error *error);
void sw_mesh_append_stored(sw_mesh *mesh, const sw_trimesh *stored);

#endif

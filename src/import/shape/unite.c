/* Each triangle is cut wherever another meets it. Every fragment then lies wholly inside or
 * outside, and is kept if it has the solid behind it and nothing in front. */
#include "import/shape/unite.h"

#include <stdlib.h>
#include <string.h>

#include "content/shape/measure.h"
#include "import/shape/fill.h"
#include "import/shape/topology.h"
#include "import/shape/weld.h"

enum { MAX_CUTS = 40000, MAX_RAY_TESTS = 15000000 };

/* A convex polygon, as a run of `corners`. */
typedef struct fragment {
    size_t first, count;
} fragment;

typedef struct cutter {
    const sw_mesh *mesh;
    double tolerance; /* surfaces closer than this coincide */
    sw_extent *extents;
    uint32_t cuts;
    uint64_t ray_tests;
    bool dropped_any;
    sw_mesh surface;

    /* Of the triangle being cut. */
    sw_plane plane;
    SW_LIST_OF(sw_v3) corners;
    SW_LIST_OF(fragment) fragments;
    uint32_t *coplanar; /* earlier triangles in its plane, which keep what they share with it */
    uint32_t coplanar_count;
    sw_mesh overhead; /* the triangles that a ray up from it can meet, on the mesh's vertices */
} cutter;

static bool make_room(cutter *self, size_t corners)
{
    if (!SW_LIST_ROOM(self->corners, corners) || !SW_LIST_ROOM(self->fragments, 1)) {
        self->surface.failed = true;
    }
    return !self->surface.failed;
}

/* Whether the segment from `from`, `length` along `along`, runs through a fragment's inside. */
static bool passes_through(const cutter *self, fragment piece, sw_plane cut, sw_v3 from,
                           sw_v3 along, double length)
{
    const sw_v3 *corners = self->corners.at + piece.first;
    double lowest = 0.0, highest = 0.0, enter = INFINITY, leave = -INFINITY;
    for (size_t i = 0; i < piece.count; i++) {
        const sw_v3 p = corners[i], q = corners[(i + 1) % piece.count];
        const double a = sw_plane_height(cut, p), b = sw_plane_height(cut, q);
        lowest = sw_min(lowest, a);
        highest = sw_max(highest, a);
        if ((a < 0.0) != (b < 0.0)) {
            const double at = sw_v3_dot(sw_v3_sub(sw_v3_lerp(p, q, a / (a - b)), from), along);
            enter = sw_min(enter, at);
            leave = sw_max(leave, at);
        }
    }
    return sw_min(-lowest, highest) > self->tolerance &&
           sw_min(leave, length) - sw_max(enter, 0.0) > self->tolerance;
}

static fragment clip_fragment(cutter *self, fragment piece, sw_plane cut)
{
    const fragment part = {self->corners.count,
                           sw_polygon_clip(self->corners.at + piece.first, piece.count, cut,
                                           self->corners.at + self->corners.count)};
    self->corners.count += part.count;
    return part;
}

static void cut_along(cutter *self, sw_v3 from, sw_v3 to)
{
    const double length = sw_v3_distance(from, to);
    const sw_v3 along = sw_v3_unit(sw_v3_sub(to, from));
    const sw_v3 across = sw_v3_unit(sw_v3_cross(along, self->plane.normal));
    const sw_plane cut = {across, sw_v3_dot(across, from)};
    const sw_plane reverse = {sw_v3_scale(across, -1.0), -cut.offset};
    for (size_t i = self->fragments.count; i-- > 0 && self->cuts <= MAX_CUTS;) {
        const fragment piece = self->fragments.at[i];
        if (passes_through(self, piece, cut, from, along, length) &&
            make_room(self, 2 * piece.count + 2)) {
            self->fragments.at[i] = clip_fragment(self, piece, cut);
            self->fragments.at[self->fragments.count++] = clip_fragment(self, piece, reverse);
            self->cuts++;
        }
    }
}

/* Cuts where another triangle meets the plane, and says whether it lies in it. */
static bool cut_by_triangle(cutter *self, uint32_t other)
{
    sw_v3 corners[3], meets[3];
    double heights[3];
    for (size_t k = 0; k < 3; k++) {
        corners[k] = sw_mesh_corner(self->mesh, other, k);
        heights[k] = sw_plane_height(self->plane, corners[k]);
        heights[k] = fabs(heights[k]) > self->tolerance ? heights[k] : 0.0;
    }
    size_t count = 0;
    for (size_t k = 0; k < 3; k++) {
        const double a = heights[k], b = heights[(k + 1) % 3];
        if (a == 0.0) {
            meets[count++] = corners[k];
        } else if (a * b < 0.0) {
            meets[count++] = sw_v3_lerp(corners[k], corners[(k + 1) % 3], a / (a - b));
        }
    }
    for (size_t k = 1; k < count; k++) {
        cut_along(self, meets[k - 1], meets[k]);
    }
    if (count == 3) {
        cut_along(self, meets[2], meets[0]);
    }
    return count == 3;
}

/* Whether a triangle that faces along `normal` covers a point of its plane. */
static bool covers(const sw_mesh *mesh, uint32_t triangle, sw_v3 point, sw_v3 normal)
{
    for (size_t k = 0; k < 3; k++) {
        const sw_v3 turn = sw_triangle_normal(sw_mesh_corner(mesh, triangle, k),
                                              sw_mesh_corner(mesh, triangle, (k + 1) % 3), point);
        if (sw_v3_dot(turn, normal) <= 0.0) {
            return false;
        }
    }
    return true;
}

static bool is_exposed(const cutter *self, fragment piece)
{
    const sw_v3 normal = self->plane.normal;
    sw_v3 centre = {0};
    for (size_t i = 0; i < piece.count; i++) {
        centre = sw_v3_along(centre, self->corners.at[piece.first + i], 1.0 / (double)piece.count);
    }
    for (uint32_t i = 0; i < self->coplanar_count; i++) {
        if (covers(self->mesh, self->coplanar[i], centre, normal)) {
            return false;
        }
    }
    return sw_mesh_winding(&self->overhead, sw_v3_along(centre, normal, self->tolerance)) <= 0 &&
           sw_mesh_winding(&self->overhead, sw_v3_along(centre, normal, -self->tolerance)) > 0;
}

static void keep_fragment(cutter *self, fragment piece)
{
    const uint32_t first = self->surface.vertex_count;
    for (uint32_t i = 0; i < piece.count; i++) {
        sw_mesh_add_vertex(&self->surface, self->corners.at[piece.first + i]);
        if (i >= 2) {
            sw_mesh_add_triangle(&self->surface, first, first + i - 1, first + i);
        }
    }
}

static void keep_exposed_parts(cutter *self, uint32_t triangle)
{
    const sw_mesh *mesh = self->mesh;
    self->corners.count = self->fragments.count = self->coplanar_count = 0;
    if (!make_room(self, 3)) {
        return;
    }
    for (size_t k = 0; k < 3; k++) {
        self->corners.at[self->corners.count++] = sw_mesh_corner(mesh, triangle, k);
    }
    self->fragments.at[self->fragments.count++] = (fragment){0, 3};
    self->plane.normal = sw_v3_unit(sw_mesh_normal(mesh, triangle));
    self->plane.offset = sw_v3_dot(self->plane.normal, self->corners.at[0]);

    const sw_extent near = self->extents[triangle];
    const sw_extent column = {near.min, {near.max.x, INFINITY, near.max.z}};
    self->overhead.triangle_count = 0;
    for (uint32_t other = 0; other < mesh->triangle_count; other++) {
        if (!sw_extents_meet(column, self->extents[other], 2.0 * self->tolerance)) {
            continue;
        }
        memcpy(self->overhead.triangles[self->overhead.triangle_count++], mesh->triangles[other],
               sizeof mesh->triangles[other]);
        if (other != triangle && sw_extents_meet(near, self->extents[other], self->tolerance) &&
            cut_by_triangle(self, other) && other < triangle) {
            self->coplanar[self->coplanar_count++] = other;
        }
    }
    self->ray_tests += self->fragments.count * self->overhead.triangle_count;
    for (size_t i = 0; i < self->fragments.count; i++) {
        if (is_exposed(self, self->fragments.at[i])) {
            keep_fragment(self, self->fragments.at[i]);
        } else {
            self->dropped_any = true;
        }
    }
}

static sw_status find_surface(cutter *self, sw_arena *scratch, sw_error *error)
{
    const sw_mesh *mesh = self->mesh;
    self->extents = sw_arena_alloc(scratch, mesh->triangle_count, sizeof *self->extents);
    self->coplanar = sw_arena_alloc(scratch, mesh->triangle_count, sizeof *self->coplanar);
    self->overhead.vertices = mesh->vertices;
    self->overhead.triangles =
        sw_arena_alloc(scratch, mesh->triangle_count, sizeof *mesh->triangles);
    if (!self->extents || !self->coplanar || !self->overhead.triangles) {
        return sw_fail_memory(error);
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        self->extents[t] = SW_EMPTY_EXTENT;
        for (size_t k = 0; k < 3; k++) {
            self->extents[t] = sw_extent_with(self->extents[t], sw_mesh_corner(mesh, t, k));
        }
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        keep_exposed_parts(self, t);
        if (self->cuts > MAX_CUTS || self->ray_tests > MAX_RAY_TESTS) {
            return sw_fail(error, SW_LIMIT, "the surface crosses itself too often to be united");
        }
    }
    return sw_mesh_status(&self->surface, error);
}

static sw_status drop_covered(sw_mesh *mesh, sw_error *error)
{
    sw_arena scratch = {0};
    cutter self = {.mesh = mesh, .tolerance = 3e-7 * sw_extent_diagonal(sw_mesh_extent(mesh))};
    const sw_status status = find_surface(&self, &scratch, error);
    if (status == SW_OK && self.dropped_any) {
        sw_mesh_replace(mesh, &self.surface);
        sw_mesh_weld(mesh, NULL);
        sw_mesh_fill_holes(mesh, &(sw_open_edges){0});
    }
    sw_mesh_free(&self.surface);
    free(self.corners.at);
    free(self.fragments.at);
    sw_arena_free(&scratch);
    return status;
}

/* A shell around a cavity may touch it at a point, but not with every corner. */
static bool lies_in(const sw_mesh *cavities, const sw_mesh *shell)
{
    uint32_t v = 0;
    while (v < shell->vertex_count && sw_mesh_winding(cavities, shell->vertices[v]) != 0) {
        v++;
    }
    return v == shell->vertex_count;
}

sw_status sw_mesh_unite(sw_mesh *mesh, sw_error *error)
{
    SW_TRY(drop_covered(mesh, error));
    sw_mesh cavities = {0}, outside = {0};
    for (sw_part_search each = sw_mesh_parts(mesh, SW_PART_CONNECTED); sw_next_part(&each);) {
        /* A shell that faces inwards is the wall of a cavity. */
        if (sw_mesh_solid(&each.part).volume < 0.0) {
            sw_mesh_append(&cavities, &each.part);
        }
    }
    for (sw_part_search each = sw_mesh_parts(mesh, SW_PART_CONNECTED); sw_next_part(&each);) {
        if (sw_mesh_solid(&each.part).volume > 0.0 && !sw_mesh_is_flat(&each.part) &&
            !lies_in(&cavities, &each.part)) {
            sw_mesh_append(&outside, &each.part);
        }
    }
    outside.failed |= cavities.failed;
    sw_mesh_replace(mesh, &outside);
    sw_mesh_free(&cavities);
    SW_TRY(sw_mesh_status(mesh, error));
    if (mesh->triangle_count == 0) {
        return sw_fail(error, SW_INVALID, "the shape is too thin for its size to enclose a volume");
    }
    return SW_OK;
}

/* Quickhull on a 20-bit grid, where every test of which side a point is on is exact in 64 bits.
 * Qhull decides those in floating point: its x86-64 and arm64 builds give different triangles for
 * the same tilted prism, which would give one model two content IDs. */
#include "import/shape/convex.h"

#include <stdlib.h>

#include "content/shape/measure.h"

#define GRID ((double)((1 << 20) - 1))

/* How far out a point must lie to be looked for twice. A lesser share would change the content IDs
 * of sound models. */
#define OVERLOOKED 0.01

typedef struct point {
    int64_t at[3];
    uint32_t next; /* outside the same face */
} point;

typedef struct face {
    uint32_t corners[3];
    int64_t normal[3];
    double length;    /* of the normal */
    uint32_t outside; /* the first point of a list */
    uint32_t farthest;
    double distance; /* of that one */
} face;

typedef struct builder {
    point *points;
    uint32_t point_count;
    SW_LIST_OF(face) faces;
    SW_LIST_OF(face) visible; /* the faces that the newest vertex replaces */
} builder;

static face make_face(const builder *self, uint32_t a, uint32_t b, uint32_t c)
{
    face made = {.corners = {a, b, c}, .outside = SW_NONE};
    const int64_t *p = self->points[a].at, *q = self->points[b].at, *r = self->points[c].at;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        made.normal[i] = (q[j] - p[j]) * (r[k] - p[k]) - (q[k] - p[k]) * (r[j] - p[j]);
    }
    made.length = sw_v3_length(
        (sw_v3){(double)made.normal[0], (double)made.normal[1], (double)made.normal[2]});
    return made;
}

static int64_t height(const builder *self, const face *plane, uint32_t index)
{
    const int64_t *p = self->points[index].at, *origin = self->points[plane->corners[0]].at;
    return plane->normal[0] * (p[0] - origin[0]) + plane->normal[1] * (p[1] - origin[1]) +
           plane->normal[2] * (p[2] - origin[2]);
}

static bool add_face(builder *self, uint32_t a, uint32_t b, uint32_t c)
{
    return SW_LIST_PUSH(self->faces, make_face(self, a, b, c));
}

/* Lists a point with the first face from `first` on that it is outside of. */
static void assign(builder *self, uint32_t index, size_t first)
{
    for (size_t f = first; f < self->faces.count; f++) {
        face *owner = &self->faces.at[f];
        const int64_t above = height(self, owner, index);
        if (above > 0) {
            self->points[index].next = owner->outside;
            owner->outside = index;
            if ((double)above / owner->length > owner->distance) {
                owner->distance = (double)above / owner->length;
                owner->farthest = index;
            }
            return;
        }
    }
}

static void snap_to_grid(builder *self, const sw_mesh *mesh)
{
    const sw_extent extent = sw_mesh_extent(mesh);
    double span[3], offset[3];
    sw_v3_store(sw_v3_sub(extent.max, extent.min), span);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        sw_v3_store(sw_v3_sub(mesh->vertices[v], extent.min), offset);
        for (int i = 0; i < 3; i++) {
            self->points[v].at[i] = span[i] > 0.0 ? (int64_t)(offset[i] / span[i] * GRID + 0.5) : 0;
        }
    }
}

/* Four points far apart, the last below the first three; false if there are none. */
static bool find_tetrahedron(const builder *self, uint32_t found[4])
{
    uint32_t a = 0, b = 0, c = 0, d = 0;
    for (uint32_t v = 0; v < self->point_count; v++) {
        a = self->points[v].at[0] < self->points[a].at[0] ? v : a;
        b = self->points[v].at[0] > self->points[b].at[0] ? v : b;
    }
    face base = make_face(self, a, b, c);
    for (uint32_t v = 0; v < self->point_count; v++) {
        const face other = make_face(self, a, b, v);
        if (other.length > base.length) {
            base = other;
            c = v;
        }
    }
    for (uint32_t v = 0; v < self->point_count; v++) {
        d = llabs(height(self, &base, v)) > llabs(height(self, &base, d)) ? v : d;
    }
    const int64_t above = height(self, &base, d);
    found[0] = above > 0 ? b : a;
    found[1] = above > 0 ? a : b;
    found[2] = c;
    found[3] = d;
    return above != 0;
}

static bool is_visible_side(const builder *self, uint32_t from, uint32_t to)
{
    for (size_t f = 0; f < self->visible.count; f++) {
        const uint32_t *corners = self->visible.at[f].corners;
        for (int k = 0; k < 3; k++) {
            if (corners[k] == from && corners[(k + 1) % 3] == to) {
                return true;
            }
        }
    }
    return false;
}

/* Replaces the faces that a point sees by a cone from it to their horizon. */
static bool add_vertex(builder *self, uint32_t apex)
{
    self->visible.count = 0;
    if (!SW_LIST_ROOM(self->visible, self->faces.count)) {
        return false;
    }
    for (size_t f = self->faces.count; f-- > 0;) {
        if (height(self, &self->faces.at[f], apex) > 0) {
            self->visible.at[self->visible.count++] = self->faces.at[f];
            self->faces.at[f] = self->faces.at[--self->faces.count];
        }
    }
    const size_t first_new = self->faces.count;
    for (size_t i = 0; i < 3 * self->visible.count; i++) {
        const uint32_t *corners = self->visible.at[i / 3].corners;
        const uint32_t from = corners[i % 3], to = corners[(i + 1) % 3];
        if (!is_visible_side(self, to, from) && !add_face(self, from, to, apex)) {
            return false;
        }
    }
    for (size_t f = 0; f < self->visible.count; f++) {
        for (uint32_t v = self->visible.at[f].outside, next; v != SW_NONE; v = next) {
            next = self->points[v].next;
            assign(self, v, first_new);
        }
    }
    return true;
}

/* A point that is listed with a face whose plane it hardly leaves may lie far outside another. */
static uint32_t find_overlooked(const builder *self)
{
    uint32_t found = SW_NONE;
    double farthest = OVERLOOKED * GRID;
    SW_LIST_EACH (const face, owner, self->faces) {
        for (uint32_t v = owner->outside; v != SW_NONE; v = self->points[v].next) {
            SW_LIST_EACH (const face, other, self->faces) {
                const double distance = (double)height(self, other, v) / other->length;
                if (distance > farthest) {
                    farthest = distance;
                    found = v;
                }
            }
        }
    }
    return found;
}

static bool grow(builder *self, uint32_t max_vertices, double slack)
{
    uint32_t t[4];
    if (!find_tetrahedron(self, t)) {
        return true;
    }
    if (!add_face(self, t[0], t[1], t[2]) || !add_face(self, t[1], t[0], t[3]) ||
        !add_face(self, t[2], t[1], t[3]) || !add_face(self, t[0], t[2], t[3])) {
        return false;
    }
    for (uint32_t v = 0; v < self->point_count; v++) {
        assign(self, v, 0);
    }
    while (self->faces.count / 2 + 2 < max_vertices) {
        const face *best = &self->faces.at[0];
        for (size_t f = 1; f < self->faces.count; f++) {
            best = self->faces.at[f].distance > best->distance ? &self->faces.at[f] : best;
        }
        const uint32_t apex =
            best->distance > 2.0 + slack * GRID ? best->farthest : find_overlooked(self);
        if (apex == SW_NONE) {
            break;
        }
        if (!add_vertex(self, apex)) {
            return false;
        }
    }
    return true;
}

sw_mesh sw_convex_hull(const sw_mesh *points, uint32_t max_vertices, double slack)
{
    if (points->vertex_count < 4 || points->failed) {
        return (sw_mesh){.failed = points->failed};
    }
    builder self = {.point_count = points->vertex_count};
    self.points = calloc(self.point_count, sizeof *self.points);
    if (!self.points) {
        return (sw_mesh){.failed = true};
    }
    snap_to_grid(&self, points);
    sw_mesh hull = {.failed = !grow(&self, max_vertices, slack)};
    for (uint32_t v = 0; v < points->vertex_count; v++) {
        sw_mesh_add_vertex(&hull, points->vertices[v]);
    }
    for (size_t f = 0; f < self.faces.count; f++) {
        const uint32_t *corners = self.faces.at[f].corners;
        sw_mesh_add_triangle(&hull, corners[0], corners[1], corners[2]);
    }
    free(self.points);
    free(self.faces.at);
    free(self.visible.at);
    sw_mesh_compact(&hull);
    if (!hull.failed && sw_mesh_is_flat(&hull)) {
        sw_mesh_free(&hull);
    }
    return hull;
}

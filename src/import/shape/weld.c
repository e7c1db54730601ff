#include "import/shape/weld.h"

#include <string.h>
#include <xxhash.h>

#include "import/shape/topology.h"
#include "kernel/sort.h"

/* As shares of the mesh's size. Single precision and six decimals both err by less than the
 * first. A gap wider than the last is a hole. */
#define SEAM_WIDTH 2e-6
#define WIDEST_GAP 1e-3

/* Metres. In a large mesh, a wider gap may be a step or a slot that bodies should feel. */
#define WIDEST_UNSEEN_GAP 0.02

/* These bound the work on a mesh that is all seams. */
enum { MAX_CELL_NEIGHBOURS = 32, MAX_JUNCTIONS_ON_EDGE = 1024, JUNCTION_TESTS = 20000000 };

static void renumber(sw_mesh *mesh, const uint32_t *targets)
{
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            mesh->triangles[t][k] = targets[mesh->triangles[t][k]];
        }
    }
    sw_mesh_compact(mesh);
}

static bool merge_equal(sw_mesh *mesh, sw_arena *scratch)
{
    size_t size = 16;
    while (size < mesh->vertex_count + mesh->vertex_count / (size_t)4) {
        size *= 2;
    }
    uint32_t *slots = sw_arena_alloc(scratch, size, sizeof *slots); /* 1 + a vertex */
    uint32_t *targets = sw_arena_alloc(scratch, mesh->vertex_count, sizeof *targets);
    if (!slots || !targets) {
        return false;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        sw_v3 *point = &mesh->vertices[v];
        *point = sw_v3_add(*point, (sw_v3){0}); /* -0 becomes 0 */
        size_t slot = XXH3_64bits(point, sizeof *point) & (size - 1);
        while (slots[slot] && memcmp(&mesh->vertices[slots[slot] - 1], point, sizeof *point) != 0) {
            slot = (slot + 1) & (size - 1);
        }
        slots[slot] = slots[slot] ? slots[slot] : v + 1;
        targets[v] = slots[slot] - 1;
    }
    renumber(mesh, targets);
    return true;
}

/* Where the surface is open. */
typedef struct seams {
    sw_mesh *mesh;
    sw_extent extent;
    double size;
    const sw_side *sides;
    double *shortest;   /* for each vertex, its shortest open edge, or 0 if it has none */
    sw_keyed *vertices; /* those that have one */
    uint32_t count;
} seams;

static bool is_open(const seams *self, uint32_t side)
{
    return self->sides[side].uses % 2 == 1;
}

static bool find_seams(seams *self, sw_arena *scratch)
{
    sw_mesh *mesh = self->mesh;
    self->sides = sw_mesh_sides(mesh, scratch);
    self->shortest = sw_arena_alloc(scratch, mesh->vertex_count, sizeof *self->shortest);
    self->vertices = sw_arena_alloc(scratch, mesh->vertex_count, sizeof *self->vertices);
    self->count = 0;
    if (!self->sides || !self->shortest || !self->vertices) {
        return false;
    }
    for (uint32_t s = 0; s < 3 * mesh->triangle_count; s++) {
        const uint32_t ends[2] = {sw_side_from(mesh, s), sw_side_to(mesh, s)};
        for (int i = 0; i < 2 && is_open(self, s); i++) {
            const double length =
                sw_max(sw_v3_distance(mesh->vertices[ends[0]], mesh->vertices[ends[1]]), 1e-30);
            double *shortest = &self->shortest[ends[i]];
            if (*shortest == 0.0) {
                self->vertices[self->count++].index = ends[i];
            }
            *shortest = *shortest == 0.0 ? length : sw_min(*shortest, length);
        }
    }
    return true;
}

/* The cell, twice `gap` wide, of a point moved `gap` towards one of the eight corners. */
static uint64_t cell_key(const seams *self, sw_v3 point, double gap, sw_v3 towards)
{
    const sw_v3 cell =
        sw_v3_scale(sw_v3_along(sw_v3_sub(point, self->extent.min), towards, gap), 0.5 / gap);
    return (uint64_t)(cell.x + 2.0) << 40 | (uint64_t)(cell.y + 2.0) << 20 |
           (uint64_t)(cell.z + 2.0);
}

/* A wide gap is closed only between long edges, so that the fine rim of a real hole stays. */
static uint32_t nearest_earlier(const seams *self, const uint32_t *targets, uint32_t vertex,
                                double gap)
{
    const sw_v3 point = self->mesh->vertices[vertex];
    uint32_t nearest = vertex;
    double least = gap;
    for (int corner = 0; corner < 8; corner++) {
        const sw_v3 towards = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        const uint64_t key = cell_key(self, point, gap, towards);
        const size_t first = sw_keyed_find(self->vertices, self->count, key);
        for (size_t i = first;
             i < self->count && i < first + MAX_CELL_NEIGHBOURS && self->vertices[i].key == key;
             i++) {
            const uint32_t other = self->vertices[i].index;
            const double distance = sw_v3_distance(point, self->mesh->vertices[other]);
            const double reach = sw_max(SEAM_WIDTH * self->size,
                                        sw_min(self->shortest[vertex], self->shortest[other]) / 4);
            if (other < vertex && distance < least && distance < reach) {
                nearest = targets[other];
                least = distance;
            }
        }
    }
    return nearest;
}

static bool merge_near(seams *self, double gap, sw_arena *scratch)
{
    sw_mesh *mesh = self->mesh;
    uint32_t *targets = sw_arena_alloc(scratch, mesh->vertex_count, sizeof *targets);
    for (uint32_t i = 0; i < self->count; i++) {
        self->vertices[i].key =
            cell_key(self, mesh->vertices[self->vertices[i].index], gap, (sw_v3){0});
    }
    if (!targets || !sw_keyed_sort(self->vertices, self->count)) {
        return false;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        targets[v] = self->shortest[v] > 0.0 ? nearest_earlier(self, targets, v, gap) : v;
    }
    renumber(mesh, targets);
    return true;
}

/* Distance along a direction that no ordinary edge is square to, in seam widths. */
static uint64_t sweep_key(const seams *self, sw_v3 point)
{
    const double along = sw_v3_dot(sw_v3_sub(point, self->extent.min), (sw_v3){0.79, 0.32, 0.52});
    return (uint64_t)(along / (SEAM_WIDTH * self->size) + 2.0);
}

/* The open vertices that lie on a side, in order along it. */
static size_t find_junctions(const seams *self, uint32_t side, int64_t *tests_left, sw_keyed *found)
{
    const sw_mesh *mesh = self->mesh;
    const sw_v3 from = mesh->vertices[sw_side_from(mesh, side)];
    const sw_v3 to = mesh->vertices[sw_side_to(mesh, side)];
    const uint64_t a = sweep_key(self, from), b = sweep_key(self, to);
    const sw_v3 edge = sw_v3_sub(to, from);
    size_t count = 0;
    for (size_t i = sw_keyed_find(self->vertices, self->count, (a < b ? a : b) - 1);
         i < self->count && self->vertices[i].key <= (a < b ? b : a) + 1 &&
         count < MAX_JUNCTIONS_ON_EDGE && --*tests_left > 0;
         i++) {
        const uint32_t vertex = self->vertices[i].index;
        const sw_v3 point = mesh->vertices[vertex];
        const double t = sw_v3_dot(sw_v3_sub(point, from), edge) / sw_v3_dot(edge, edge);
        /* One very near an end is left to be merged with it. */
        const double clearance = sw_min(WIDEST_GAP * self->size, self->shortest[vertex] / 4);
        if (sw_min(t, 1.0 - t) * sw_v3_length(edge) > clearance &&
            sw_v3_distance(point, sw_v3_along(from, edge, t)) < SEAM_WIDTH * self->size) {
            found[count++] = (sw_keyed){(uint64_t)(t * 0x1p24), vertex};
        }
    }
    self->mesh->failed |= !sw_keyed_sort(found, count);
    return count;
}

/* Replaces a triangle that has junctions on its sides by a fan about its centre. */
static void split_triangle(const seams *self, uint32_t triangle, int64_t *tests_left,
                           sw_keyed *ring)
{
    sw_mesh *mesh = self->mesh;
    size_t count = 0;
    sw_v3 centre = {0};
    for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
        ring[count++].index = sw_side_from(mesh, side);
        centre = sw_v3_along(centre, mesh->vertices[sw_side_from(mesh, side)], 1.0 / 3.0);
        count += is_open(self, side) ? find_junctions(self, side, tests_left, ring + count) : 0;
    }
    if (count > 3) {
        const uint32_t hub = sw_mesh_add_vertex(mesh, centre);
        for (size_t i = 0; i < count; i++) {
            sw_mesh_add_triangle(mesh, hub, ring[i].index, ring[(i + 1) % count].index);
        }
        sw_mesh_drop_triangle(mesh, triangle);
        *tests_left -= 20 * (int64_t)count;
    }
}

static bool split_at_junctions(seams *self, sw_arena *scratch)
{
    sw_keyed *ring = sw_arena_alloc(scratch, 3 * (MAX_JUNCTIONS_ON_EDGE + 1), sizeof *ring);
    for (uint32_t i = 0; i < self->count; i++) {
        self->vertices[i].key = sweep_key(self, self->mesh->vertices[self->vertices[i].index]);
    }
    if (!ring || !sw_keyed_sort(self->vertices, self->count)) {
        return false;
    }
    int64_t tests_left = JUNCTION_TESTS;
    const uint32_t count = self->mesh->triangle_count;
    for (uint32_t t = 0; t < count && tests_left > 0; t++) {
        split_triangle(self, t, &tests_left, ring);
    }
    sw_mesh_compact(self->mesh);
    return true;
}

void sw_mesh_weld(sw_mesh *mesh, sw_mesh *as_drawn)
{
    /* From the narrowest gap to the widest; 0 stands for splitting at junctions. */
    static const double gaps[] = {SEAM_WIDTH, 0.0, WIDEST_GAP / 20.0, WIDEST_GAP};
    sw_arena scratch = {0};
    bool done = !mesh->failed && merge_equal(mesh, &scratch);
    seams self = {.mesh = mesh, .extent = sw_mesh_extent(mesh)};
    self.size = sw_extent_diagonal(self.extent);
    for (size_t i = 0; done && i < SW_COUNT(gaps) && self.size > 1e-30; i++) {
        sw_arena_free(&scratch);
        done = find_seams(&self, &scratch);
        if (self.count == 0) {
            break;
        }
        if (as_drawn && gaps[i] > SEAM_WIDTH && gaps[i] * self.size > WIDEST_UNSEEN_GAP) {
            sw_mesh_copy(as_drawn, mesh);
            as_drawn = NULL;
        }
        done = gaps[i] > 0.0 ? merge_near(&self, gaps[i] * self.size, &scratch)
                             : split_at_junctions(&self, &scratch);
    }
    sw_arena_free(&scratch);
    mesh->failed |= !done;
    if (as_drawn) {
        sw_mesh_copy(as_drawn, mesh);
    }
}

#include "import/shape/fill.h"

#include <stdlib.h>
#include <xxhash.h>

#include "import/shape/topology.h"
#include "kernel/assert.h"

/* The search for the least area takes cubic time, so longer rings are trimmed to this first. */
enum { MAX_SEARCHED = 64 };

/* Twice the area, with a little for long sides, which decides between equal areas. */
static double triangle_cost(const sw_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    const sw_v3 p = mesh->vertices[a], q = mesh->vertices[b], r = mesh->vertices[c];
    const sw_v3 u = sw_v3_sub(q, p), v = sw_v3_sub(r, q), w = sw_v3_sub(p, r);
    return sw_v3_length(sw_v3_cross(u, v)) +
           1e-6 * (sw_v3_dot(u, u) + sw_v3_dot(v, v) + sw_v3_dot(w, w));
}

static double ear_cost(const sw_mesh *mesh, const uint32_t *ring, size_t count, size_t i)
{
    return triangle_cost(mesh, ring[i - 1], ring[i], ring[(i + 1) % count]);
}

/* Cuts off corners no larger than the mean, never two together. Returns how many remain. */
static size_t trim_ears(sw_mesh *mesh, uint32_t *ring, size_t count)
{
    double mean = 0.0;
    for (size_t i = 1; i < count; i++) {
        mean += ear_cost(mesh, ring, count, i) / (double)(count - 1);
    }
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        /* Without the second test, a ring of uneven corners could take quadratic time. */
        if (ear_cost(mesh, ring, count, i) <= mean * 1.001 || (count > 1024 && i % 16 == 1)) {
            sw_mesh_add_triangle(mesh, ring[i - 1], ring[i], ring[(i + 1) % count]);
            if (++i == count) {
                break;
            }
        }
        ring[kept++] = ring[i];
    }
    return kept;
}

typedef struct search {
    double cost[MAX_SEARCHED][MAX_SEARCHED]; /* of spanning the ring from i to j */
    uint8_t apex[MAX_SEARCHED][MAX_SEARCHED];
} search;

static void add_span(sw_mesh *mesh, const search *best, const uint32_t *ring, size_t i, size_t j)
{
    if (j > i + 1) {
        const size_t apex = best->apex[i][j];
        sw_mesh_add_triangle(mesh, ring[i], ring[apex], ring[j]);
        add_span(mesh, best, ring, i, apex);
        add_span(mesh, best, ring, apex, j);
    }
}

/* Barequet and Sharir's dynamic programme ("Filling gaps in the boundary of a polyhedron"). */
void sw_mesh_fill_ring(sw_mesh *mesh, uint32_t *ring, size_t count)
{
    if (mesh->failed || count < 3) {
        return;
    }
    while (count > MAX_SEARCHED) {
        count = trim_ears(mesh, ring, count);
    }
    search best;
    for (size_t j = 1; j < count; j++) {
        best.cost[j - 1][j] = 0.0;
        for (size_t i = j - 1; i-- > 0;) {
            for (size_t k = i + 1; k < j; k++) {
                const double cost = best.cost[i][k] + best.cost[k][j] +
                                    triangle_cost(mesh, ring[i], ring[k], ring[j]);
                if (k == i + 1 || cost < best.cost[i][j]) {
                    best.cost[i][j] = cost;
                    best.apex[i][j] = (uint8_t)k;
                }
            }
        }
    }
    add_span(mesh, &best, ring, 0, count - 1);
}

static uint64_t edge_key(const sw_mesh *mesh, uint32_t from, uint32_t to)
{
    const sw_v3 sum = sw_v3_add(mesh->vertices[from], mesh->vertices[to]);
    return XXH3_64bits(&sum, sizeof sum);
}

void sw_mesh_find_open_edges(sw_mesh *mesh, sw_open_edges *open)
{
    sw_arena scratch = {0};
    const sw_side *sides = sw_mesh_sides(mesh, &scratch);
    for (uint32_t s = 0; !mesh->failed && s < 3 * mesh->triangle_count; s++) {
        if (sides[s].uses == 1) {
            const uint64_t key = edge_key(mesh, sw_side_from(mesh, s), sw_side_to(mesh, s));
            mesh->failed = !sw_sorter_add(open, key, s);
        }
    }
    sw_arena_free(&scratch);
    sw_sorter_sort(open);
}

/* The sides that the mesh lacks, by their first vertex (the key) and their second. */
typedef struct rim {
    sw_keyed *sides;
    uint32_t count;
    uint32_t *taken;  /* for each vertex, how many of its sides have been walked */
    uint32_t *places; /* for each vertex, 1 + its place on the path, or 0 */
    uint32_t *path;
    const sw_open_edges *open;
    sw_holes holes;
} rim;

static bool find_rim(sw_mesh *mesh, sw_arena *scratch, rim *self)
{
    const sw_side *sides = sw_mesh_sides(mesh, scratch);
    self->sides = sw_arena_alloc(scratch, 3 * (size_t)mesh->triangle_count, sizeof *self->sides);
    self->taken = sw_arena_alloc(scratch, mesh->vertex_count, sizeof *self->taken);
    self->places = sw_arena_alloc(scratch, mesh->vertex_count, sizeof *self->places);
    self->path = sw_arena_alloc(scratch, mesh->vertex_count, sizeof *self->path);
    if (!sides || !self->sides || !self->taken || !self->places || !self->path) {
        return false;
    }
    for (uint32_t s = 0; s < 3 * mesh->triangle_count; s++) {
        const uint32_t from = sw_side_from(mesh, s), to = sw_side_to(mesh, s);
        for (int i = 0; i < abs(sides[s].balance); i++) {
            self->sides[self->count++] =
                sides[s].balance > 0 ? (sw_keyed){to, from} : (sw_keyed){from, to};
        }
    }
    return sw_keyed_sort(self->sides, self->count);
}

static uint32_t take_side(rim *self, uint32_t vertex)
{
    const size_t i = sw_keyed_find(self->sides, self->count, vertex) + self->taken[vertex];
    if (i >= self->count || self->sides[i].key != vertex) {
        return SW_NONE;
    }
    self->taken[vertex]++;
    return self->sides[i].index;
}

static void fill_loop(sw_mesh *mesh, rim *self, uint32_t *ring, uint32_t count)
{
    bool is_hole = false;
    for (size_t i = 0; i < count && !is_hole; i++) {
        const uint64_t key = edge_key(mesh, ring[i], ring[(i + 1) % count]);
        const size_t at = sw_keyed_find(self->open->at, self->open->count, key);
        is_hole = at < self->open->count && self->open->at[at].key == key;
    }
    const uint32_t first = mesh->triangle_count;
    sw_mesh_fill_ring(mesh, ring, count);
    if (is_hole) {
        self->holes.count++;
        self->holes.edges += count;
        for (uint32_t t = first; t < mesh->triangle_count; t++) {
            self->holes.area += sw_v3_length(sw_mesh_normal(mesh, t)) / 2.0;
        }
    }
}

/* As many sides leave each vertex as reach it, so a walk can only end where it began. */
static void fill_loops_through(sw_mesh *mesh, rim *self, uint32_t start)
{
    uint32_t length = 0;
    for (uint32_t vertex = start; vertex != SW_NONE; vertex = take_side(self, vertex)) {
        if (self->places[vertex] != 0) {
            const uint32_t first = self->places[vertex] - 1;
            for (uint32_t i = first; i < length; i++) {
                self->places[self->path[i]] = 0;
            }
            fill_loop(mesh, self, self->path + first, length - first);
            length = first;
        }
        SW_ASSERT(length < mesh->vertex_count);
        self->path[length++] = vertex;
        self->places[vertex] = length;
    }
    self->places[start] = 0;
}

sw_holes sw_mesh_fill_holes(sw_mesh *mesh, const sw_open_edges *open)
{
    sw_arena scratch = {0};
    rim self = {.open = open};
    mesh->failed |= !find_rim(mesh, &scratch, &self);
    for (uint32_t i = 0; !mesh->failed && i < self.count; i++) {
        fill_loops_through(mesh, &self, (uint32_t)self.sides[i].key);
    }
    sw_arena_free(&scratch);
    return self.holes;
}

/* Edge collapses by the memoryless error of Lindstrom and Turk ("Fast and memory efficient
 * polygonal simplification", 1998), which keeps the volume. They run in passes over the cheapest
 * edges instead of from a heap, so the time is linear. Handles may close and specks vanish. */
#include "import/shape/reduce.h"

#include <string.h>

#include "content/shape/measure.h"
#include "import/shape/topology.h"
#include "kernel/assert.h"
#include "kernel/dmath.h"
#include "kernel/sort.h"

/* A vertex with more triangles than this is tried once in a pass. */
enum { HIGH_VALENCE = 32 };

/* Over a vertex's triangles, with n twice the area along the normal: the sums of n n^T and of n.
 * Moving the vertex by d sweeps squared volumes that sum to d^T (n n^T) d, and a net volume n . d.
 */
typedef struct star {
    sw_v3 rows[3];
    sw_v3 normal;
} star;

typedef struct placement {
    sw_v3 point;
    double cost; /* 0 if the shape stays the same */
} placement;

/* What a pass refuses. Each is tried only when the one before has stalled. */
typedef enum caution { REFUSE_COSTLY, REFUSE_FOLDS, REFUSE_NOTHING } caution;

typedef struct pass {
    sw_mesh *mesh;
    caution caution;
    uint32_t *starts, *around; /* vertex v has triangles around[starts[v]] to [starts[v + 1] - 1] */
    bool *locked;              /* its list is out of date */
    sw_keyed *edges;           /* sides by rising cost */
    uint32_t edge_count;
    uint32_t remaining;   /* triangles */
    uint64_t typical_key; /* of the dearest edge that is to go */
} pass;

static void add_to_star(star *self, sw_v3 normal)
{
    self->rows[0] = sw_v3_along(self->rows[0], normal, normal.x);
    self->rows[1] = sw_v3_along(self->rows[1], normal, normal.y);
    self->rows[2] = sw_v3_along(self->rows[2], normal, normal.z);
    self->normal = sw_v3_add(self->normal, normal);
}

static sw_v3 multiply(const sw_v3 *rows, sw_v3 v)
{
    return (sw_v3){sw_v3_dot(rows[0], v), sw_v3_dot(rows[1], v), sw_v3_dot(rows[2], v)};
}

static double trace(const star *self)
{
    return self->rows[0].x + self->rows[1].y + self->rows[2].z;
}

static double swept(const star *self, sw_v3 move)
{
    return sw_v3_dot(move, multiply(self->rows, move));
}

static bool slides_freely(const star *self, sw_v3 move)
{
    return swept(self, move) <= 1e-13 * trace(self) * sw_v3_dot(move, move);
}

/* The inverse of both stars' summed matrices, scaled by `scale` first. A slight pull towards the
 * edge's middle settles the directions in which the surface is flat. */
static void invert_sum(const star *a, const star *b, double scale, sw_v3 inverse[3])
{
    static const sw_v3 pull[3] = {{1e-5, 0, 0}, {0, 1e-5, 0}, {0, 0, 1e-5}};
    sw_v3 rows[3];
    for (int i = 0; i < 3; i++) {
        rows[i] = sw_v3_along(pull[i], sw_v3_add(a->rows[i], b->rows[i]), scale);
    }
    const double factor = scale / sw_v3_dot(rows[0], sw_v3_cross(rows[1], rows[2]));
    for (int i = 0; i < 3; i++) {
        inverse[i] = sw_v3_scale(sw_v3_cross(rows[(i + 1) % 3], rows[(i + 2) % 3]), factor);
    }
}

/* Where an edge's ends should meet. `shared` sums the normals that are in both stars. */
static placement place_vertex(sw_v3 from, sw_v3 to, const star *a, const star *b, sw_v3 shared)
{
    const sw_v3 half = sw_v3_scale(sw_v3_sub(to, from), 0.5);
    const double weight = trace(a) + trace(b);
    if (weight < 1e-100 || slides_freely(b, half)) {
        return (placement){from, 0.0};
    }
    if (slides_freely(a, half)) {
        return (placement){to, 0.0};
    }
    sw_v3 inverse[3];
    invert_sum(a, b, 1.0 / weight, inverse);
    sw_v3 offset = multiply(inverse, sw_v3_sub(multiply(b->rows, half), multiply(a->rows, half)));

    const sw_v3 normal = sw_v3_sub(sw_v3_add(a->normal, b->normal), shared);
    if (sw_v3_dot(normal, normal) > 1e-6 * weight) {
        const double lost =
            sw_v3_dot(sw_v3_sub(b->normal, a->normal), half) - sw_v3_dot(normal, offset);
        const sw_v3 cheapest = multiply(inverse, normal);
        offset = sw_v3_along(offset, cheapest, lost / sw_v3_dot(normal, cheapest));
    }
    /* On a crumpled surface, keeping the volume could throw the point far out as a spike. */
    const double reach = sw_v3_dot(half, half) + sqrt(weight) / 4.0;
    if (sw_v3_dot(offset, offset) > reach) {
        offset = sw_v3_scale(offset, sqrt(reach / sw_v3_dot(offset, offset)));
    }
    const double cost = swept(a, sw_v3_add(offset, half)) + swept(b, sw_v3_sub(offset, half));
    return (placement){sw_v3_add(sw_v3_add(from, half), offset), sw_max(cost, 1e-300)};
}

/* Rises with the cost, in steps of a sixteenth. Ties keep the mesh's order, and so the cache. */
static uint64_t cost_key(double cost)
{
    uint64_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return bits >> 48;
}

enum { KEYS_PER_DOUBLING = 16 };

static void index_triangles(pass *self)
{
    const sw_mesh *mesh = self->mesh;
    for (uint32_t s = 0; s < 3 * mesh->triangle_count; s++) {
        self->starts[sw_side_from(mesh, s)]++;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        self->starts[v + 1] += self->starts[v];
    }
    for (uint32_t s = 3 * mesh->triangle_count; s-- > 0;) {
        self->around[--self->starts[sw_side_from(mesh, s)]] = s / 3;
    }
}

static void find_edge_costs(pass *self, star *stars)
{
    const sw_mesh *mesh = self->mesh;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const sw_v3 normal = sw_mesh_normal(mesh, t);
        for (int k = 0; k < 3; k++) {
            add_to_star(&stars[mesh->triangles[t][k]], normal);
        }
    }
    for (uint32_t s = 0; s < 3 * mesh->triangle_count; s++) {
        const uint32_t a = sw_side_from(mesh, s), b = sw_side_to(mesh, s);
        if (a < b) {
            const placement plan = place_vertex(mesh->vertices[a], mesh->vertices[b], &stars[a],
                                                &stars[b], (sw_v3){0});
            SW_ASSERT(self->edge_count < 2 * mesh->triangle_count);
            self->edges[self->edge_count++] = (sw_keyed){cost_key(plan.cost), s};
        }
    }
}

static bool prepare(pass *self, sw_arena *scratch)
{
    const size_t vertices = self->mesh->vertex_count, triangles = self->mesh->triangle_count;
    star *stars = sw_arena_alloc(scratch, vertices, sizeof *stars);
    self->starts = sw_arena_alloc(scratch, vertices + 1, sizeof *self->starts);
    self->around = sw_arena_alloc(scratch, 3 * triangles, sizeof *self->around);
    self->locked = sw_arena_alloc(scratch, vertices, sizeof *self->locked);
    self->edges = sw_arena_alloc(scratch, 2 * triangles, sizeof *self->edges);
    if (!stars || !self->starts || !self->around || !self->locked || !self->edges) {
        return false;
    }
    index_triangles(self);
    find_edge_costs(self, stars);
    return sw_keyed_sort(self->edges, self->edge_count);
}

/* Which corner of a triangle a vertex is, or -1. */
static int corner_of(const sw_mesh *mesh, uint32_t triangle, uint32_t vertex)
{
    const uint32_t *corners = mesh->triangles[triangle];
    if (sw_mesh_is_dropped(mesh, triangle)) {
        return -1;
    }
    return corners[0] == vertex ? 0 : (corners[1] == vertex ? 1 : (corners[2] == vertex ? 2 : -1));
}

/* The star as earlier collapses of this pass have left it. */
static star current_star(const pass *self, uint32_t vertex, uint32_t other, sw_v3 *shared)
{
    star sum = {0};
    *shared = (sw_v3){0};
    for (uint32_t i = self->starts[vertex]; i < self->starts[vertex + 1]; i++) {
        if (!sw_mesh_is_dropped(self->mesh, self->around[i])) {
            const sw_v3 normal = sw_mesh_normal(self->mesh, self->around[i]);
            add_to_star(&sum, normal);
            if (corner_of(self->mesh, self->around[i], other) >= 0) {
                *shared = sw_v3_add(*shared, normal);
            }
        }
    }
    return sum;
}

/* Whether moving a vertex to `point` turns over, or flattens, a triangle that would remain. */
static bool folds(const pass *self, uint32_t vertex, uint32_t other, sw_v3 point)
{
    const sw_mesh *mesh = self->mesh;
    for (uint32_t i = self->starts[vertex]; i < self->starts[vertex + 1]; i++) {
        const uint32_t t = self->around[i];
        const int k = corner_of(mesh, t, vertex);
        if (k < 0 || corner_of(mesh, t, other) >= 0) {
            continue;
        }
        const sw_v3 p = sw_mesh_corner(mesh, t, (size_t)(k + 1) % 3);
        const sw_v3 q = sw_mesh_corner(mesh, t, (size_t)(k + 2) % 3);
        const sw_v3 before = sw_triangle_normal(mesh->vertices[vertex], p, q);
        const sw_v3 after = sw_triangle_normal(point, p, q);
        const double size = sw_v3_length(before);
        const bool has_a_facing = size > 1e-7 * sw_v3_dot(sw_v3_sub(p, q), sw_v3_sub(p, q));
        if (has_a_facing &&
            sw_v3_dot(before, after) <= size * sw_max(0.2 * sw_v3_length(after), 1e-6 * size)) {
            return true;
        }
    }
    return false;
}

/* The triangle at `vertex` whose far side runs from `from` to `to`. */
static uint32_t find_triangle(const pass *self, uint32_t vertex, uint32_t from, uint32_t to)
{
    for (uint32_t i = self->starts[vertex]; i < self->starts[vertex + 1]; i++) {
        const uint32_t *corners = self->mesh->triangles[self->around[i]];
        const int k = corner_of(self->mesh, self->around[i], vertex);
        if (k >= 0 && corners[(k + 1) % 3] == from && corners[(k + 2) % 3] == to) {
            return self->around[i];
        }
    }
    return SW_NONE;
}

/* Moves b's triangles to a. One that lands back to back with another cancels it. */
static void collapse(pass *self, uint32_t a, uint32_t b, sw_v3 point)
{
    sw_mesh *mesh = self->mesh;
    mesh->vertices[a] = point;
    for (uint32_t i = self->starts[b]; i < self->starts[b + 1]; i++) {
        const uint32_t t = self->around[i];
        const int k = corner_of(mesh, t, b);
        if (k < 0) {
            continue;
        }
        uint32_t *corners = mesh->triangles[t];
        const uint32_t opposite =
            find_triangle(self, a, corners[(k + 2) % 3], corners[(k + 1) % 3]);
        corners[k] = a;
        if (opposite != SW_NONE) {
            sw_mesh_drop_triangle(mesh, opposite);
            sw_mesh_drop_triangle(mesh, t);
            self->remaining--;
        }
        self->remaining -= sw_mesh_is_dropped(mesh, t);
    }
    self->locked[a] = self->locked[b] = true;
}

static uint32_t valence(const pass *self, uint32_t vertex)
{
    return self->starts[vertex + 1] - self->starts[vertex];
}

/* False if the collapse is refused. It may cost up to the key `most`. */
static bool try_collapse(pass *self, uint32_t a, uint32_t b, uint64_t most, bool *lossy)
{
    const sw_v3 *vertices = self->mesh->vertices;
    self->locked[a] = valence(self, a) > HIGH_VALENCE;
    self->locked[b] = valence(self, b) > HIGH_VALENCE;
    if (self->locked[a] && self->locked[b] && self->caution != REFUSE_NOTHING) {
        return false;
    }
    sw_v3 shared;
    const star at_a = current_star(self, a, b, &shared), at_b = current_star(self, b, a, &shared);
    const placement plan = place_vertex(vertices[a], vertices[b], &at_a, &at_b, shared);
    /* A knot far smaller than what the pass is removing may fold, or it would never go. */
    const sw_v3 edge = sw_v3_sub(vertices[b], vertices[a]);
    const double bulk = (trace(&at_a) + trace(&at_b)) * sw_v3_dot(edge, edge);
    const bool may_fold =
        self->caution == REFUSE_NOTHING || (most > 0 && cost_key(bulk) < self->typical_key);
    if (cost_key(plan.cost) > most ||
        (!may_fold && (folds(self, a, b, plan.point) || folds(self, b, a, plan.point)))) {
        return false;
    }
    collapse(self, a, b, plan.point);
    *lossy |= plan.cost > 0.0;
    return true;
}

/* Takes every free collapse, and while there are too many triangles, the cheapest others. The
 * last passes take fewer, because they decide the shape. */
static void collapse_cheapest(pass *self, uint32_t limit, bool *lossy)
{
    uint32_t window = self->edge_count / (self->remaining > 8 * limit ? 3 : 10);
    for (uint32_t i = 0; i < self->edge_count; i++) {
        const sw_keyed edge = self->edges[i];
        const bool must = self->remaining > limit && i <= window;
        if (edge.key > 0 && !must) {
            break;
        }
        const uint32_t a = sw_side_from(self->mesh, edge.index);
        const uint32_t b = sw_side_to(self->mesh, edge.index);
        if (sw_mesh_is_dropped(self->mesh, edge.index / 3) || self->locked[a] || self->locked[b]) {
            /* The spokes of one hub must not fill the window. */
            window += (valence(self, a) > HIGH_VALENCE || valence(self, b) > HIGH_VALENCE) &&
                      self->caution != REFUSE_COSTLY && window + 1 < self->edge_count;
            continue;
        }
        self->typical_key = self->edges[window].key;
        uint64_t most = 0;
        if (must && self->caution != REFUSE_COSTLY) {
            most = UINT64_MAX;
        } else if (must && self->typical_key > 0) {
            most = self->typical_key + 2 * KEYS_PER_DOUBLING;
        }
        if (!try_collapse(self, a, b, most, lossy) && window + 1 < self->edge_count) {
            window++;
        }
    }
}

sw_status sw_mesh_reduce(sw_mesh *mesh, uint32_t limit, bool *lossy, sw_error *error)
{
    const double volume = sw_mesh_solid(mesh).volume;
    caution next = REFUSE_COSTLY;
    uint32_t before;
    do {
        before = mesh->triangle_count;
        sw_arena scratch = {0};
        pass self = {.mesh = mesh, .caution = next, .remaining = before};
        if (!mesh->failed && prepare(&self, &scratch)) {
            collapse_cheapest(&self, limit, lossy);
            sw_mesh_compact(mesh);
        } else {
            mesh->failed = true;
        }
        sw_arena_free(&scratch);
        SW_TRY(sw_mesh_status(mesh, error));
        const bool stalled =
            mesh->triangle_count > limit && before - mesh->triangle_count <= before / 100;
        next = !stalled ? REFUSE_COSTLY : (next == REFUSE_COSTLY ? REFUSE_FOLDS : REFUSE_NOTHING);
    } while (mesh->triangle_count > limit || mesh->triangle_count < before);
    return sw_mesh_restore_volume(mesh, volume, error);
}

sw_status sw_mesh_restore_volume(sw_mesh *mesh, double volume, sw_error *error)
{
    const sw_solid solid = sw_mesh_solid(mesh);
    if (!(fabs(solid.volume - volume) < 0.2 * volume)) {
        return sw_fail(error, SW_LIMIT,
                       "the shape has too many separate or thin parts for the limit of 512 "
                       "triangles in a hull; simplify it, or use `convex_around` or `box_around`");
    }
    if (fabs(solid.volume - volume) > 1e-9 * volume) {
        const double scale = sw_pow(volume / solid.volume, 1.0 / 3.0);
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            mesh->vertices[v] = sw_v3_lerp(solid.centroid, mesh->vertices[v], scale);
        }
    }
    return SW_OK;
}

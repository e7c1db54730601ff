/* The build is a list of passes, each of which can stop anywhere and go on later. Each takes linear
 * time whatever the triangles are. */
#include "kernel/geometry/collision_mesh.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "kernel/vec.h"

/* A triangle below either has no normal in single precision. */
#define LEAST_ASPECT 1e-7 /* its height over its longest side */
#define LEAST_AREA 1e-14  /* m^2 */

/* Equal vertices, and then equal triangles, are found by a radix sort of three numbers. */
enum { DIGIT_BITS = 11, WORD_DIGITS = 3, DIGITS = 3 * WORD_DIGITS };

typedef struct key {
    uint32_t at[3];
    uint32_t index;
} key;

/* The sides between the vertex that is being visited and one higher vertex. */
typedef struct edge {
    uint32_t uses;
    uint32_t sides; /* their exclusive or, which gives either of two from the other */
} edge;

struct sw_mesh_builder {
    const sw_trimesh *source;
    sw_collision_mesh *mesh;
    size_t pass;
    bool begun;
    uint32_t at, count; /* of the pass's items */

    key *keys, *spare;
    uint32_t key_count;
    uint32_t places[DIGITS]
                   [1 << DIGIT_BITS]; /* counts, and then where the next with each digit goes */
    uint32_t *firsts;                 /* for each key, the index of the first that equals it */
    uint32_t first;                   /* of those being passed */
    sw_bvh_builder *bvh;
    uint32_t *numbers; /* by old vertex: 1 + the new index */
    float (*old_vertices)[3];
    uint32_t *sides, *next_sides; /* lists, by lower vertex, of 1 + each side */
    edge *edges;
};

static uint32_t digit_of(const key *item, uint32_t digit)
{
    return item->at[digit / WORD_DIGITS] >> digit % WORD_DIGITS * DIGIT_BITS &
           ((1U << DIGIT_BITS) - 1);
}

static void add_key(sw_mesh_builder *b, key item)
{
    item.index = b->key_count++;
    b->keys[item.index] = item;
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        b->places[digit][digit_of(&item, digit)]++;
    }
}

/* One digit after another, so the items count up to DIGITS times the keys. */
static void sort_keys(sw_mesh_builder *b, uint32_t first, uint32_t end)
{
    while (first < end) {
        const uint32_t digit = first / b->key_count, from = first % b->key_count;
        const uint32_t to = end - first < b->key_count - from ? from + end - first : b->key_count;
        uint32_t *places = b->places[digit];
        for (uint32_t value = 0, place = 0; from == 0 && value < 1U << DIGIT_BITS; value++) {
            place += places[value];
            places[value] = place - places[value];
        }
        key *sorted = b->spare;
        for (const key *item = b->keys + from; item < b->keys + to; item++) {
            sorted[places[digit_of(item, digit)]++] = *item;
        }
        if (to == b->key_count) {
            b->spare = b->keys;
            b->keys = sorted;
        }
        first += to - from;
    }
}

static void find_firsts(sw_mesh_builder *b, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        if (i == 0 || memcmp(b->keys[i].at, b->keys[i - 1].at, sizeof b->keys->at) != 0) {
            b->first = b->keys[i].index;
        }
        b->firsts[b->keys[i].index] = b->first;
    }
}

static bool has_area(const sw_collision_mesh *mesh, const uint32_t corners[3])
{
    const sw_v3 a = sw_v3_loadf(mesh->vertices[corners[0]]);
    const sw_v3 u = sw_v3_sub(sw_v3_loadf(mesh->vertices[corners[1]]), a);
    const sw_v3 v = sw_v3_sub(sw_v3_loadf(mesh->vertices[corners[2]]), a);
    const sw_v3 w = sw_v3_sub(u, v);
    const double longest_squared =
        sw_max(sw_v3_dot(u, u), sw_max(sw_v3_dot(v, v), sw_v3_dot(w, w)));
    return sw_v3_length(sw_v3_cross(u, v)) > sw_max(LEAST_ASPECT * longest_squared, 2 * LEAST_AREA);
}

static void take_vertices(sw_mesh_builder *b, uint32_t first, uint32_t end)
{
    for (uint32_t v = first; v < end; v++) {
        for (int axis = 0; axis < 3; axis++) {
            b->mesh->vertices[v][axis] = b->source->vertices[v][axis] + 0.0F; /* -0 becomes 0 */
        }
        key bits = {0};
        memcpy(bits.at, b->mesh->vertices[v], sizeof bits.at);
        add_key(b, bits);
    }
}

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t greater(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static void take_triangles(sw_mesh_builder *b, uint32_t first, uint32_t end)
{
    sw_collision_mesh *mesh = b->mesh;
    for (uint32_t t = first; t < end; t++) {
        const uint32_t *stated = b->source->triangles[t];
        const sw_mesh_triangle triangle = {
            {b->firsts[stated[0]], b->firsts[stated[1]], b->firsts[stated[2]]},
            {SW_NO_VERTEX, SW_NO_VERTEX, SW_NO_VERTEX}};
        const uint32_t *c = triangle.corners;
        if (has_area(mesh, c)) {
            const uint32_t low = lesser(c[0], lesser(c[1], c[2]));
            const uint32_t high = greater(c[0], greater(c[1], c[2]));
            mesh->triangles[b->key_count] = triangle;
            add_key(b, (key){{low, c[0] ^ c[1] ^ c[2] ^ low ^ high, high}, 0});
        }
    }
}

static void drop_repeats(sw_mesh_builder *b, uint32_t first, uint32_t end)
{
    for (uint32_t t = first; t < end; t++) {
        if (b->firsts[t] == t) {
            b->mesh->triangles[b->mesh->triangle_count++] = b->mesh->triangles[t];
        }
    }
}

/* Keeps only the vertices in use, in order of first use, so that a leaf's lie close in memory. */
static void renumber_vertices(sw_mesh_builder *b, uint32_t first, uint32_t end)
{
    sw_collision_mesh *mesh = b->mesh;
    for (uint32_t side = first; side < end; side++) {
        uint32_t *corner = &mesh->triangles[side / 3].corners[side % 3];
        if (b->numbers[*corner] == 0) {
            memcpy(mesh->vertices[mesh->vertex_count], b->old_vertices[*corner],
                   sizeof *mesh->vertices);
            b->numbers[*corner] = ++mesh->vertex_count;
        }
        *corner = b->numbers[*corner] - 1;
    }
}

/* Side 3 t + k runs from corner k of triangle t, at step 0, to its next, at step 1. */
static uint32_t corner_of(const sw_collision_mesh *mesh, uint32_t side, uint32_t step)
{
    return mesh->triangles[side / 3].corners[(side + step) % 3];
}

static void list_sides(sw_mesh_builder *b, uint32_t first, uint32_t end)
{
    for (uint32_t side = first; side < end; side++) {
        const uint32_t lower = lesser(corner_of(b->mesh, side, 0), corner_of(b->mesh, side, 1));
        b->next_sides[side] = b->sides[lower];
        b->sides[lower] = 1 + side;
    }
}

/* Pairs off a list of sides that have the same lower vertex. `edges` starts and ends zeroed. */
static void pair_sides(sw_collision_mesh *mesh, uint32_t first, const uint32_t *next, edge *edges)
{
    for (uint32_t side = first - 1; side != UINT32_MAX; side = next[side] - 1) {
        edge *shared = &edges[greater(corner_of(mesh, side, 0), corner_of(mesh, side, 1))];
        shared->uses++;
        shared->sides ^= side;
    }
    for (uint32_t side = first - 1; side != UINT32_MAX; side = next[side] - 1) {
        edge *shared = &edges[greater(corner_of(mesh, side, 0), corner_of(mesh, side, 1))];
        if (shared->uses == 2) {
            const uint32_t other = shared->sides ^ side;
            mesh->triangles[side / 3].wings[side % 3] = corner_of(mesh, other, 2);
            mesh->triangles[other / 3].wings[other % 3] = corner_of(mesh, side, 2);
        }
        *shared = (edge){0};
    }
}

static void find_wings(sw_mesh_builder *b, uint32_t first, uint32_t end)
{
    for (uint32_t v = first; v < end; v++) {
        pair_sides(b->mesh, b->sides[v], b->next_sides, b->edges);
    }
}

/* Each of these begins a pass: it sets the count, and gives false if memory ran out. */

static bool begin_vertices(sw_mesh_builder *b)
{
    const size_t most = greater(b->source->vertex_count, b->source->triangle_count) + (size_t)1;
    b->mesh->vertices = calloc(b->source->vertex_count + (size_t)1, sizeof *b->mesh->vertices);
    b->keys = calloc(most, sizeof *b->keys);
    b->spare = calloc(most, sizeof *b->spare);
    b->firsts = calloc(most, sizeof *b->firsts);
    b->count = b->source->vertex_count;
    return b->mesh->vertices && b->keys && b->spare && b->firsts;
}

static bool begin_sort(sw_mesh_builder *b)
{
    b->count = DIGITS * b->key_count;
    return true;
}

static bool begin_keys(sw_mesh_builder *b)
{
    b->count = b->key_count;
    return true;
}

static bool begin_triangles(sw_mesh_builder *b)
{
    memset(b->places, 0, sizeof b->places);
    b->key_count = 0;
    b->count = b->source->triangle_count;
    b->mesh->triangles = calloc(b->count + (size_t)1, sizeof *b->mesh->triangles);
    return b->mesh->triangles != NULL;
}

static bool begin_tree(sw_mesh_builder *b)
{
    free(b->keys);
    free(b->spare);
    b->keys = b->spare = NULL;
    b->bvh = sw_bvh_builder_create(b->mesh);
    return b->bvh != NULL;
}

static bool begin_numbers(sw_mesh_builder *b)
{
    sw_bvh_builder_destroy(b->bvh);
    b->bvh = NULL;
    b->old_vertices = b->mesh->vertices;
    b->mesh->vertices = calloc(b->source->vertex_count, sizeof *b->mesh->vertices);
    b->numbers = calloc(b->source->vertex_count, sizeof *b->numbers);
    b->count = 3 * b->mesh->triangle_count;
    return b->mesh->vertices && b->numbers;
}

static bool begin_sides(sw_mesh_builder *b)
{
    sw_collision_mesh *mesh = b->mesh;
    float(*fitted)[3] = realloc(mesh->vertices, (mesh->vertex_count + (size_t)1) * sizeof *fitted);
    mesh->vertices = fitted ? fitted : mesh->vertices;
    b->sides = calloc(mesh->vertex_count + (size_t)1, sizeof *b->sides);
    b->next_sides = calloc(b->count + (size_t)1, sizeof *b->next_sides);
    return b->sides && b->next_sides;
}

static bool begin_wings(sw_mesh_builder *b)
{
    b->count = b->mesh->vertex_count;
    b->edges = calloc(b->count + (size_t)1, sizeof *b->edges);
    return b->edges != NULL;
}

static const struct pass {
    bool (*begin)(sw_mesh_builder *b);
    void (*run)(sw_mesh_builder *b, uint32_t first, uint32_t end); /* NULL for the tree */
    uint32_t cost;                                                 /* of an item, in visits */
} passes[] = {{begin_vertices, take_vertices, 4},
              {begin_sort, sort_keys, 1},
              {begin_keys, find_firsts, 2},
              {begin_triangles, take_triangles, 8},
              {begin_sort, sort_keys, 1},
              {begin_keys, find_firsts, 2},
              {begin_keys, drop_repeats, 1},
              {begin_tree, NULL, 1},
              {begin_numbers, renumber_vertices, 2},
              {begin_sides, list_sides, 1},
              {begin_wings, find_wings, 12}};

enum { PASS_COUNT = sizeof passes / sizeof *passes };

/* Gives whether the pass is over. */
static bool run_pass(sw_mesh_builder *b, const struct pass *pass, size_t *work)
{
    if (!pass->run) {
        return sw_bvh_builder_run(b->bvh, work);
    }
    const size_t afforded = (*work - 1) / pass->cost + 1;
    const uint32_t count = b->count - b->at < afforded ? b->count - b->at : (uint32_t)afforded;
    pass->run(b, b->at, b->at + count);
    b->at += count;
    *work = count < afforded ? *work - (size_t)count * pass->cost : 0;
    return b->at == b->count;
}

sw_status sw_mesh_builder_run(sw_mesh_builder *builder, size_t work, sw_collision_mesh **mesh,
                              sw_error *error)
{
    *mesh = NULL;
    while (work > 0 && builder->pass < PASS_COUNT) {
        const struct pass *pass = &passes[builder->pass];
        if (!pass->run && builder->mesh->triangle_count == 0) {
            return sw_fail(error, SW_INVALID, "none of its triangles has any area");
        }
        if (!builder->begun && !pass->begin(builder)) {
            return sw_fail_memory(error);
        }
        builder->begun = !run_pass(builder, pass, &work);
        if (!builder->begun) {
            builder->pass++;
            builder->at = 0;
        }
    }
    if (builder->pass == PASS_COUNT) {
        *mesh = builder->mesh;
        builder->mesh = NULL;
    }
    return SW_OK;
}

sw_mesh_builder *sw_mesh_builder_create(const sw_trimesh *source, uint32_t replaced)
{
    sw_mesh_builder *builder = calloc(1, sizeof *builder);
    sw_collision_mesh *mesh = builder ? calloc(1, sizeof *mesh) : NULL;
    if (!mesh) {
        free(builder);
        return NULL;
    }
    mesh->replaced = replaced;
    builder->source = source;
    builder->mesh = mesh;
    return builder;
}

void sw_mesh_builder_destroy(sw_mesh_builder *builder)
{
    if (builder) {
        sw_bvh_builder_destroy(builder->bvh);
        sw_collision_mesh_destroy(builder->mesh);
        free(builder->keys);
        free(builder->spare);
        free(builder->firsts);
        free(builder->numbers);
        free(builder->old_vertices);
        free(builder->sides);
        free(builder->next_sides);
        free(builder->edges);
        free(builder);
    }
}

sw_status sw_collision_mesh_create(const sw_trimesh *source, uint32_t replaced,
                                   sw_collision_mesh **mesh, sw_error *error)
{
    *mesh = NULL;
    sw_mesh_builder *builder = sw_mesh_builder_create(source, replaced);
    const sw_status status =
        builder ? sw_mesh_builder_run(builder, SIZE_MAX, mesh, error) : sw_fail_memory(error);
    sw_mesh_builder_destroy(builder);
    return status;
}

void sw_collision_mesh_destroy(sw_collision_mesh *mesh)
{
    if (mesh) {
        free(mesh->vertices);
        free(mesh->triangles);
        free(mesh->nodes);
        free(mesh);
    }
}

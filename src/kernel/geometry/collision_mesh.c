/* Each step takes linear time whatever the triangles are, and gives false if memory ran out. */
#include "kernel/geometry/collision_mesh.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "kernel/sort.h"
#include "kernel/vec.h"

/* A triangle below either has no normal in single precision. */
#define LEAST_ASPECT 1e-7 /* its height over its longest side */
#define LEAST_AREA 1e-14  /* m^2 */

#define NO_SIDE UINT32_MAX

/* Three numbers to sort by. */
typedef struct triple {
    uint32_t at[3];
} triple;

/* Gives each triple the index of the first that equals it. The caller frees them. */
static uint32_t *find_firsts(const triple *triples, uint32_t count)
{
    sw_keyed *order = calloc(2 * (size_t)count + 1, sizeof *order);
    uint32_t *firsts = calloc(count + (size_t)1, sizeof *firsts);
    if (!order || !firsts) {
        free(order);
        free(firsts);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (sw_keyed){triples[i].at[2], i};
    }
    sw_keyed_sort_using(order, count, order + count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *at = triples[order[i].index].at;
        order[i].key = (uint64_t)at[0] << 32 | at[1];
    }
    sw_keyed_sort_using(order, count, order + count);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        const uint32_t index = order[i].index;
        if (i == 0 || order[i].key != order[i - 1].key ||
            triples[index].at[2] != triples[first].at[2]) {
            first = index;
        }
        firsts[index] = first;
    }
    free(order);
    return firsts;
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

/* Copies the vertices, and gives each the index of the first at the same place. */
static uint32_t *weld_vertices(sw_collision_mesh *mesh, const sw_trimesh *source)
{
    triple *bits = calloc(source->vertex_count + (size_t)1, sizeof *bits);
    if (!bits) {
        return NULL;
    }
    for (uint32_t v = 0; v < source->vertex_count; v++) {
        for (int axis = 0; axis < 3; axis++) {
            mesh->vertices[v][axis] = source->vertices[v][axis] + 0.0F; /* -0 becomes 0 */
        }
        memcpy(&bits[v], mesh->vertices[v], sizeof bits[v]);
    }
    mesh->vertex_count = source->vertex_count;
    uint32_t *welded = find_firsts(bits, source->vertex_count);
    free(bits);
    return welded;
}

static bool take_triangles(sw_collision_mesh *mesh, const sw_trimesh *source)
{
    mesh->vertices = calloc(source->vertex_count + (size_t)1, sizeof *mesh->vertices);
    mesh->triangles = calloc(source->triangle_count + (size_t)1, sizeof *mesh->triangles);
    uint32_t *welded = mesh->vertices && mesh->triangles ? weld_vertices(mesh, source) : NULL;
    if (!welded) {
        return false;
    }
    for (uint32_t t = 0; t < source->triangle_count; t++) {
        const uint32_t *stated = source->triangles[t];
        const sw_mesh_triangle triangle = {
            {welded[stated[0]], welded[stated[1]], welded[stated[2]]},
            {SW_NO_VERTEX, SW_NO_VERTEX, SW_NO_VERTEX}};
        if (has_area(mesh, triangle.corners)) {
            mesh->triangles[mesh->triangle_count++] = triangle;
        }
    }
    free(welded);
    return true;
}

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t greater(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static bool drop_repeats(sw_collision_mesh *mesh)
{
    const uint32_t count = mesh->triangle_count;
    triple *sorted = calloc(count + (size_t)1, sizeof *sorted);
    for (uint32_t t = 0; sorted && t < count; t++) {
        const uint32_t *c = mesh->triangles[t].corners;
        const uint32_t low = lesser(c[0], lesser(c[1], c[2]));
        const uint32_t high = greater(c[0], greater(c[1], c[2]));
        sorted[t] = (triple){{low, c[0] ^ c[1] ^ c[2] ^ low ^ high, high}};
    }
    uint32_t *firsts = sorted ? find_firsts(sorted, count) : NULL;
    free(sorted);
    if (!firsts) {
        return false;
    }
    mesh->triangle_count = 0;
    for (uint32_t t = 0; t < count; t++) {
        if (firsts[t] == t) {
            mesh->triangles[mesh->triangle_count++] = mesh->triangles[t];
        }
    }
    free(firsts);
    return true;
}

/* Keeps only the vertices in use, in order of first use, so that a leaf's lie close in memory. */
static bool renumber_vertices(sw_collision_mesh *mesh)
{
    uint32_t *numbers = calloc(mesh->vertex_count, sizeof *numbers); /* 1 + the new index */
    if (!numbers) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            uint32_t *corner = &mesh->triangles[t].corners[k];
            numbers[*corner] = numbers[*corner] ? numbers[*corner] : ++count;
            *corner = numbers[*corner] - 1;
        }
    }
    float(*vertices)[3] = calloc(count + (size_t)1, sizeof *vertices);
    if (vertices) {
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            if (numbers[v]) {
                memcpy(vertices[numbers[v] - 1], mesh->vertices[v], sizeof *vertices);
            }
        }
        free(mesh->vertices);
        mesh->vertices = vertices;
        mesh->vertex_count = count;
    }
    free(numbers);
    return vertices != NULL;
}

/* Side 3 t + k runs from corner k of triangle t, at step 0, to its next, at step 1. */
static uint32_t corner_of(const sw_collision_mesh *mesh, uint32_t side, uint32_t step)
{
    return mesh->triangles[side / 3].corners[(side + step) % 3];
}

/* The sides between the vertex that is being visited and one higher vertex. */
typedef struct edge {
    uint32_t uses;
    uint32_t sides; /* their exclusive or, which gives either of two from the other */
} edge;

/* Pairs off a list of sides that have the same lower vertex. `edges` starts and ends zeroed. */
static void pair_sides(sw_collision_mesh *mesh, uint32_t first, const uint32_t *next, edge *edges)
{
    for (uint32_t side = first; side != NO_SIDE; side = next[side]) {
        edge *shared = &edges[greater(corner_of(mesh, side, 0), corner_of(mesh, side, 1))];
        shared->uses++;
        shared->sides ^= side;
    }
    for (uint32_t side = first; side != NO_SIDE; side = next[side]) {
        edge *shared = &edges[greater(corner_of(mesh, side, 0), corner_of(mesh, side, 1))];
        if (shared->uses == 2) {
            const uint32_t other = shared->sides ^ side;
            mesh->triangles[side / 3].wings[side % 3] = corner_of(mesh, other, 2);
            mesh->triangles[other / 3].wings[other % 3] = corner_of(mesh, side, 2);
        }
        *shared = (edge){0};
    }
}

static bool find_wings(sw_collision_mesh *mesh)
{
    const uint32_t side_count = 3 * mesh->triangle_count;
    uint32_t *firsts = calloc(mesh->vertex_count + (size_t)1, sizeof *firsts);
    uint32_t *next = calloc(side_count + (size_t)1, sizeof *next);
    edge *edges = calloc(mesh->vertex_count + (size_t)1, sizeof *edges);
    const bool has_room = firsts && next && edges;
    if (has_room) {
        memset(firsts, 0xff, mesh->vertex_count * sizeof *firsts); /* NO_SIDE */
        for (uint32_t side = 0; side < side_count; side++) {
            const uint32_t lower = lesser(corner_of(mesh, side, 0), corner_of(mesh, side, 1));
            next[side] = firsts[lower];
            firsts[lower] = side;
        }
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            pair_sides(mesh, firsts[v], next, edges);
        }
    }
    free(firsts);
    free(next);
    free(edges);
    return has_room;
}

static sw_status build(sw_collision_mesh *mesh, const sw_trimesh *source, sw_error *error)
{
    if (!take_triangles(mesh, source) || !drop_repeats(mesh)) {
        return sw_fail_memory(error);
    }
    if (mesh->triangle_count == 0) {
        return sw_fail(error, SW_INVALID, "none of its triangles has any area");
    }
    const bool built = sw_mesh_bvh_build(mesh) && renumber_vertices(mesh) && find_wings(mesh);
    return built ? SW_OK : sw_fail_memory(error);
}

sw_status sw_collision_mesh_create(const sw_trimesh *source, uint32_t replaced,
                                   sw_collision_mesh **mesh, sw_error *error)
{
    *mesh = calloc(1, sizeof **mesh);
    if (!*mesh) {
        return sw_fail_memory(error);
    }
    (*mesh)->replaced = replaced;
    const sw_status status = build(*mesh, source, error);
    if (status != SW_OK) {
        sw_collision_mesh_destroy(*mesh);
        *mesh = NULL;
    }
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

#include "kernel/body/facets.h"

#include <stdlib.h>

#include "kernel/body/lines.h"
#include "kernel/dmath.h"
#include "kernel/error.h"
#include "kernel/sort.h"

typedef struct edge {
    uint16_t from, to;
    double length_squared;
} edge;

static edge longest_edge(const sw_facet_mesh *mesh)
{
    edge longest = {0};
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        for (int i = 0; i < 3; i++) {
            const uint16_t from = mesh->triangles[t][i];
            const uint16_t to = mesh->triangles[t][(i + 1) % 3];
            const sw_v3 span = sw_v3_sub(mesh->vertices[to], mesh->vertices[from]);
            if (sw_v3_dot(span, span) > longest.length_squared) {
                longest = (edge){from, to, sw_v3_dot(span, span)};
            }
        }
    }
    return longest;
}

static void split_edge(sw_facet_mesh *mesh, edge split, uint32_t most)
{
    const uint16_t middle = (uint16_t)mesh->vertex_count++;
    mesh->vertices[middle] = sw_v3_lerp(mesh->vertices[split.from], mesh->vertices[split.to], 0.5);
    const uint32_t count = mesh->triangle_count;
    for (uint32_t t = 0; t < count; t++) {
        for (int i = 0; i < 3 && mesh->triangle_count < most; i++) {
            uint16_t *corners = mesh->triangles[t];
            const int next = (i + 1) % 3;
            if ((corners[i] == split.from && corners[next] == split.to) ||
                (corners[i] == split.to && corners[next] == split.from)) {
                uint16_t *half = mesh->triangles[mesh->triangle_count++];
                memcpy(half, corners, sizeof mesh->triangles[0]);
                half[i] = middle;
                corners[next] = middle;
            }
        }
    }
}

void sw_facet_mesh_refine(sw_facet_mesh *mesh, double longest, uint32_t most)
{
    while (mesh->triangle_count + 2 <= most) {
        const edge next = longest_edge(mesh);
        if (next.length_squared <= longest * longest) {
            return;
        }
        split_edge(mesh, next, most);
    }
}

void sw_facet_mesh_round(sw_facet_mesh *mesh, sw_v3 centre, double volume)
{
    sw_v3 *v = mesh->vertices;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        v[i] = sw_v3_unit(sw_v3_sub(v[i], centre));
    }
    double unit_volume = 0.0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint16_t *corners = mesh->triangles[t];
        unit_volume += sw_v3_dot(v[corners[0]], sw_v3_cross(v[corners[1]], v[corners[2]])) / 6.0;
    }
    const double radius = sw_pow(volume / sw_max(unit_volume, 1.0), 1.0 / 3.0);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        v[i] = sw_v3_along(centre, v[i], radius);
    }
}

#define NARROWEST 0.25 /* of the beam, that a facet is taken to have */

/* A metre of height counts as this many of length, as waves are about that shallow. */
#define FLATNESS 6.0

typedef struct grouping {
    sw_v3 places[SW_MAX_FACETS]; /* of the triangles, in the model's axes, with y stretched */
    sw_keyed order[SW_MAX_FACETS], spare[SW_MAX_FACETS];
    uint16_t triangles[SW_MAX_FACETS][3];
} grouping;

/* Halves the triangles across their widest spread, again and again, down to blocks. */
static void divide(grouping *g, sw_keyed *order, uint32_t count)
{
    if (count <= SW_LANES) {
        return;
    }
    sw_v3 min = g->places[order[0].index];
    sw_v3 max = min;
    for (uint32_t i = 1; i < count; i++) {
        min = sw_v3_min(min, g->places[order[i].index]);
        max = sw_v3_max(max, g->places[order[i].index]);
    }
    const sw_v3 size = sw_v3_sub(max, min);
    const double widest = sw_max(sw_max(size.x, size.y), sw_max(size.z, 1e-12));
    const sw_v3 across = size.y == widest   ? (sw_v3){0, 1, 0}
                         : size.x == widest ? (sw_v3){1, 0, 0}
                                            : (sw_v3){0, 0, 1};
    for (uint32_t i = 0; i < count; i++) {
        const double along = sw_v3_dot(sw_v3_sub(g->places[order[i].index], min), across);
        order[i].key = (uint64_t)(along / widest * UINT16_MAX);
    }
    sw_keyed_sort_using(order, count, g->spare);
    const uint32_t half = (count + SW_LANES) / (2 * SW_LANES) * SW_LANES;
    divide(g, order, half);
    divide(g, order + half, count - half);
}

sw_status sw_facet_mesh_group(sw_facet_mesh *mesh, sw_quat to_model, sw_error *error)
{
    grouping *g = calloc(1, sizeof *g);
    if (!g) {
        return sw_fail_memory(error);
    }
    const sw_v3 *v = mesh->vertices;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint16_t *corners = mesh->triangles[t];
        g->places[t] = sw_quat_rotate(
            to_model, sw_v3_add(sw_v3_add(v[corners[0]], v[corners[1]]), v[corners[2]]));
        g->places[t].y *= FLATNESS;
        g->order[t].index = t;
    }
    divide(g, g->order, mesh->triangle_count);
    memcpy(g->triangles, mesh->triangles, sizeof g->triangles);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        memcpy(mesh->triangles[t], g->triangles[g->order[t].index], sizeof g->triangles[0]);
    }
    free(g);
    return SW_OK;
}

/* A face carries a layer of water as thick as the area of the hull's outline across it, divided by
 * that outline's perimeter. This gives a sphere its exact added mass, and a disc, a strip and a
 * cube theirs within 30%. */
static double entrained_thickness(const float half[3], sw_v3 normal)
{
    const double weights[3] = {normal.x * normal.x, normal.y * normal.y, normal.z * normal.z};
    double thickness = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        const double a = half[(axis + 1) % 3];
        const double b = half[(axis + 2) % 3];
        thickness += weights[axis] * a * b / sw_max(a + b, 1e-9);
    }
    return thickness;
}

/* The narrow ends of a hull carry less water up and down than its middle does. */
static double local_share(const sw_floats *floats, sw_v3 centre, sw_v3 normal)
{
    const sw_lines *lines = floats->lines;
    if (!lines) {
        return 1.0;
    }
    const sw_v3 across = sw_v3_cross(lines->ahead, lines->up);
    const float *half = floats->box_half;
    const double widest =
        2.0 * sw_v3_length((sw_v3){across.x * half[0], across.y * half[1], across.z * half[2]});
    const double share =
        sw_clamp(sw_lines_breadth_share(lines, centre) * lines->beam / widest, NARROWEST, 1.0);
    const double upward = sw_v3_dot(normal, lines->up);
    return 1.0 + lines->slender * upward * upward * (share - 1.0);
}

static void store_levers(sw_facets *block, uint32_t lane, const sw_v3 corners[3], sw_v3 centre,
                         sw_v3 normal)
{
    sw_lane_store(block->lever, lane, sw_v3_cross(centre, normal));
    double spread[6] = {0};
    for (int i = 0; i < 3; i++) {
        const sw_v3 u = sw_v3_cross(sw_v3_sub(corners[i], centre), normal);
        const double products[6] = {u.x * u.x, u.y * u.x, u.y * u.y,
                                    u.z * u.x, u.z * u.y, u.z * u.z};
        for (int k = 0; k < 6; k++) {
            spread[k] += products[k] / 12.0;
        }
        if (i < 2) {
            sw_lane_store(block->corner_levers[i], lane, u);
        }
    }
    for (int k = 0; k < 6; k++) {
        block->lever_spread[k][lane] = (float)spread[k];
    }
}

/* Lanes past the last triangle repeat it, with no area. */
static void store_facet(sw_floats *floats, const sw_facet_mesh *mesh, uint32_t index)
{
    sw_facets *block = &floats->facets[index / SW_LANES];
    const uint32_t lane = index % SW_LANES;
    const bool real = index < mesh->triangle_count;
    sw_v3 corners[3];
    for (int i = 0; i < 3; i++) {
        block->vertices[i][lane] = mesh->triangles[real ? index : mesh->triangle_count - 1][i];
        corners[i] = mesh->vertices[block->vertices[i][lane]];
        sw_lane_store(block->corners[i], lane, corners[i]);
    }
    const sw_v3 centre =
        sw_v3_scale(sw_v3_add(sw_v3_add(corners[0], corners[1]), corners[2]), 1.0 / 3.0);
    const sw_v3 across = sw_triangle_cross(corners);
    const sw_v3 normal = sw_v3_unit(across);
    const double area = real ? 0.5 * sw_v3_length(across) : 0.0;
    sw_lane_store(block->centre, lane, centre);
    sw_lane_store(block->normal, lane, normal);
    block->area[lane] = (float)area;
    block->entrained[lane] = (float)(entrained_thickness(floats->box_half, normal) *
                                     local_share(floats, centre, normal));
    store_levers(block, lane, corners, centre, normal);

    floats->area += (float)area;
    for (int i = 0; i < 3; i++) {
        const sw_v3 side = sw_v3_sub(corners[i], corners[(i + 1) % 3]);
        floats->chord_error += (float)(area * sw_v3_dot(side, side) / 48.0);
    }
    for (int axis = 0; axis < 3; axis++) {
        floats->silhouettes[axis] += 0.5F * (float)area * fabsf(block->normal[axis][lane]);
    }
}

sw_status sw_facets_create(sw_floats *floats, const sw_facet_mesh *mesh, sw_error *error)
{
    floats->facet_blocks = (mesh->triangle_count + SW_LANES - 1) / SW_LANES;
    floats->vertex_blocks = (mesh->vertex_count + SW_LANES - 1) / SW_LANES;
    floats->facets = calloc(floats->facet_blocks, sizeof *floats->facets);
    floats->vertices = calloc(floats->vertex_blocks, sizeof *floats->vertices);
    if (!floats->facets || !floats->vertices) {
        return sw_fail_memory(error);
    }
    for (uint32_t i = 0; i < floats->facet_blocks * SW_LANES; i++) {
        store_facet(floats, mesh, i);
    }
    floats->chord_error /= floats->area + 1e-20F;
    for (uint32_t i = 0; i < floats->vertex_blocks * SW_LANES; i++) {
        sw_lane_store(floats->vertices[i / SW_LANES].at, i % SW_LANES,
                      mesh->vertices[i % mesh->vertex_count]);
    }
    return SW_OK;
}

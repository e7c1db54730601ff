#include "kernel/body/facet_halves.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"

#define SAME_PLACE 1.0e-4  /* of the hull's width */
#define SAME_VOLUME 1.0e-3 /* a bent quad holds more with one diagonal than with the other */

typedef struct cutting {
    sw_facet_mesh half;
    double sides[SW_MAX_FACET_CORNERS]; /* of the whole's vertices; 0 on the plane */
    /* The two of those that each of the half's lies between, which may be one. */
    uint16_t sources[SW_MAX_FACET_CORNERS][2];
} cutting;

static double side_of(const sw_centre_plane *plane, sw_v3 point)
{
    const double side = sw_v3_dot(point, plane->normal) - plane->offset;
    return fabs(side) > plane->tolerance ? side : 0.0;
}

static sw_v3 reflected(const sw_centre_plane *plane, sw_v3 point)
{
    return sw_v3_along(point, plane->normal, -2.0 * side_of(plane, point));
}

static sw_centre_plane plane_across(const sw_facet_mesh *mesh, sw_v3 normal)
{
    double least = INFINITY, most = -INFINITY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        least = sw_min(least, sw_v3_dot(mesh->vertices[i], normal));
        most = sw_max(most, sw_v3_dot(mesh->vertices[i], normal));
    }
    return (sw_centre_plane){normal, 0.5 * (least + most), SAME_PLACE * (most - least)};
}

static bool vertices_are_mirrored(const sw_facet_mesh *mesh, const sw_centre_plane *plane)
{
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const sw_v3 image = reflected(plane, mesh->vertices[i]);
        uint32_t k = 0;
        while (k < mesh->vertex_count &&
               sw_v3_distance(image, mesh->vertices[k]) > 2.0 * plane->tolerance) {
            k++;
        }
        if (k == mesh->vertex_count) {
            return false;
        }
    }
    return true;
}

/* About a point of the plane, so that an open half gives its own. */
static double volume_of(const sw_facet_mesh *mesh, const sw_centre_plane *plane)
{
    double volume = 0.0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        sw_v3 v[3];
        for (int i = 0; i < 3; i++) {
            v[i] =
                sw_v3_along(mesh->vertices[mesh->triangles[t][i]], plane->normal, -plane->offset);
        }
        volume += sw_v3_dot(v[0], sw_v3_cross(v[1], v[2])) / 6.0;
    }
    return volume;
}

/* The half's vertex at `kept`, or where the plane cuts the edge from there to `other`. */
static uint16_t vertex_for(cutting *cut, const sw_facet_mesh *mesh, uint16_t kept, uint16_t other)
{
    uint32_t i = 0;
    while (i < cut->half.vertex_count &&
           (cut->sources[i][0] != kept || cut->sources[i][1] != other)) {
        i++;
    }
    if (i == cut->half.vertex_count) {
        const double share =
            kept == other ? 0.0 : cut->sides[kept] / (cut->sides[kept] - cut->sides[other]);
        cut->half.vertices[cut->half.vertex_count++] =
            sw_v3_lerp(mesh->vertices[kept], mesh->vertices[other], share);
        cut->sources[i][0] = kept;
        cut->sources[i][1] = other;
    }
    return (uint16_t)i;
}

/* Adds the part of a triangle that lies on the plane's positive side. */
static void keep_part(cutting *cut, const sw_facet_mesh *mesh, const uint16_t corners[3])
{
    const double *sides = cut->sides;
    if (!(sides[corners[0]] > 0.0 || sides[corners[1]] > 0.0 || sides[corners[2]] > 0.0)) {
        return;
    }
    uint16_t outline[4];
    uint32_t count = 0;
    for (int i = 0; i < 3; i++) {
        const uint16_t from = corners[i], to = corners[(i + 1) % 3];
        if (sides[from] >= 0.0) {
            outline[count++] = vertex_for(cut, mesh, from, from);
        }
        if (sides[from] * sides[to] < 0.0) {
            outline[count++] = sides[from] > 0.0 ? vertex_for(cut, mesh, from, to)
                                                 : vertex_for(cut, mesh, to, from);
        }
    }
    for (uint32_t i = 2; i < count; i++) {
        memcpy(cut->half.triangles[cut->half.triangle_count++],
               (const uint16_t[]){outline[0], outline[i - 1], outline[i]},
               sizeof cut->half.triangles[0]);
    }
}

sw_status sw_facet_mesh_halve(sw_facet_mesh *mesh, sw_v3 across, sw_centre_plane *plane,
                              bool *halved, sw_error *error)
{
    *plane = plane_across(mesh, across);
    *halved = false;
    if (!vertices_are_mirrored(mesh, plane)) {
        return SW_OK;
    }
    cutting *cut = calloc(1, sizeof *cut);
    if (!cut) {
        return sw_fail_memory(error);
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        cut->sides[i] = side_of(plane, mesh->vertices[i]);
    }
    bool fits = true;
    for (uint32_t t = 0; fits && t < mesh->triangle_count; t++) {
        keep_part(cut, mesh, mesh->triangles[t]);
        fits = cut->half.triangle_count <= SW_MAX_FACETS / 2;
    }
    const double volume = volume_of(mesh, plane);
    *halved = fits && fabs(2.0 * volume_of(&cut->half, plane) - volume) < SAME_VOLUME * volume;
    if (*halved) {
        *mesh = cut->half;
    }
    free(cut);
    return SW_OK;
}

void sw_facet_mesh_mirror(sw_facet_mesh *mesh, const sw_centre_plane *plane)
{
    uint16_t images[SW_MAX_FACET_CORNERS];
    for (uint32_t i = 0, count = mesh->vertex_count; i < count; i++) {
        images[i] = (uint16_t)(side_of(plane, mesh->vertices[i]) == 0.0 ? i : mesh->vertex_count++);
        mesh->vertices[images[i]] = reflected(plane, mesh->vertices[i]);
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        for (int i = 0; i < 3; i++) {
            mesh->triangles[mesh->triangle_count + t][i] = images[mesh->triangles[t][2 - i]];
        }
    }
    mesh->triangle_count *= 2;
}

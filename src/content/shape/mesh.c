#include "content/shape/mesh.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/assert.h"

uint32_t sw_mesh_add_vertex(sw_mesh *mesh, sw_v3 vertex)
{
    if (mesh->failed ||
        !SW_RESERVE(mesh->vertices, mesh->vertex_capacity, mesh->vertex_count + (size_t)1)) {
        mesh->failed = true;
        return 0;
    }
    mesh->vertices[mesh->vertex_count] = vertex;
    return mesh->vertex_count++;
}

void sw_mesh_add_triangle(sw_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    if (mesh->failed ||
        !SW_RESERVE(mesh->triangles, mesh->triangle_capacity, mesh->triangle_count + (size_t)1)) {
        mesh->failed = true;
        return;
    }
    uint32_t *corners = mesh->triangles[mesh->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

void sw_mesh_append(sw_mesh *mesh, const sw_mesh *other)
{
    SW_ASSERT(mesh != other);
    const uint32_t base = mesh->vertex_count;
    mesh->failed |= other->failed;
    for (uint32_t v = 0; v < other->vertex_count; v++) {
        sw_mesh_add_vertex(mesh, other->vertices[v]);
    }
    for (uint32_t t = 0; t < other->triangle_count; t++) {
        const uint32_t *corners = other->triangles[t];
        sw_mesh_add_triangle(mesh, base + corners[0], base + corners[1], base + corners[2]);
    }
}

void sw_mesh_copy(sw_mesh *mesh, const sw_mesh *other)
{
    mesh->vertex_count = mesh->triangle_count = 0;
    sw_mesh_append(mesh, other);
}

void sw_mesh_free(sw_mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (sw_mesh){0};
}

void sw_mesh_replace(sw_mesh *mesh, sw_mesh *other)
{
    other->failed |= mesh->failed;
    sw_mesh_free(mesh);
    *mesh = *other;
    *other = (sw_mesh){0};
}

void sw_mesh_flip_triangle(sw_mesh *mesh, size_t triangle)
{
    uint32_t *corners = mesh->triangles[triangle];
    const uint32_t second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
}

void sw_mesh_flip(sw_mesh *mesh)
{
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        sw_mesh_flip_triangle(mesh, t);
    }
}

void sw_mesh_compact(sw_mesh *mesh)
{
    const size_t room = mesh->vertex_count + (size_t)1;
    uint32_t *numbers = calloc(room, sizeof *numbers); /* 1 + the new index */
    sw_v3 *vertices = malloc(room * sizeof *vertices);
    if (!numbers || !vertices) {
        free(numbers);
        free(vertices);
        mesh->failed = true;
        return;
    }
    uint32_t vertex_count = 0, triangle_count = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *old = mesh->triangles[t];
        if (sw_mesh_is_dropped(mesh, t)) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            SW_ASSERT(old[k] < mesh->vertex_count);
            if (numbers[old[k]] == 0) {
                vertices[vertex_count] = mesh->vertices[old[k]];
                numbers[old[k]] = ++vertex_count;
            }
            mesh->triangles[triangle_count][k] = numbers[old[k]] - 1;
        }
        triangle_count++;
    }
    free(numbers);
    free(mesh->vertices);
    mesh->vertices = vertices;
    mesh->vertex_capacity = room;
    mesh->vertex_count = vertex_count;
    mesh->triangle_count = triangle_count;
}

sw_extent sw_mesh_extent(const sw_mesh *mesh)
{
    sw_extent extent = SW_EMPTY_EXTENT;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        extent = sw_extent_with(extent, mesh->vertices[v]);
    }
    return extent;
}

void sw_mesh_place(sw_mesh *mesh, sw_quat rotation, sw_v3 at)
{
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        mesh->vertices[v] = sw_v3_add(sw_quat_rotate(rotation, mesh->vertices[v]), at);
    }
}

sw_status sw_mesh_store(const sw_mesh *mesh, sw_arena *arena, sw_trimesh *stored, sw_error *error)
{
    stored->vertices = sw_arena_alloc(arena, mesh->vertex_count, sizeof *stored->vertices);
    stored->triangles = sw_arena_alloc(arena, mesh->triangle_count, sizeof *stored->triangles);
    if (mesh->failed || !stored->vertices || !stored->triangles) {
        return sw_fail_memory(error);
    }
    stored->vertex_count = mesh->vertex_count;
    stored->triangle_count = mesh->triangle_count;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        sw_v3_storef(mesh->vertices[v], stored->vertices[v]);
    }
    memcpy(stored->triangles, mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
    return SW_OK;
}

void sw_mesh_append_stored(sw_mesh *mesh, const sw_trimesh *stored)
{
    const uint32_t base = mesh->vertex_count;
    for (uint32_t v = 0; v < stored->vertex_count; v++) {
        sw_mesh_add_vertex(mesh, sw_v3_loadf(stored->vertices[v]));
    }
    for (uint32_t t = 0; t < stored->triangle_count; t++) {
        const uint32_t *corners = stored->triangles[t];
        sw_mesh_add_triangle(mesh, base + corners[0], base + corners[1], base + corners[2]);
    }
}

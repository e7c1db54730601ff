/* Finding the triangles near a shape. */
#include "kernel/assert.h"
#include "kernel/geometry/triangle.h"
#include "kernel/water/relief.h"

void sw_collide_plane(sw_surface_query *query, sw_v3 origin, sw_v3 normal)
{
    sw_feature own;
    const sw_v3 lowest = sw_support_feature(query->placed, sw_v3_negate(normal), &own);
    query->clearance = sw_min(query->clearance, sw_v3_dot(sw_v3_sub(lowest, origin), normal));
    for (uint32_t i = 0; i < own.count; i++) {
        const double gap = sw_v3_dot(sw_v3_sub(own.points[i], origin), normal);
        if (gap <= query->reach) {
            sw_manifold_set_add(query->manifolds,
                                &(sw_manifold){normal, 1, {{own.points[i], gap}}});
        }
    }
}

/* A tilted shape fills little of its box, and one of its own faces often rules a triangle out. */
static bool is_outside_a_face(sw_surface_query *query, const sw_v3 corners[3])
{
    const sw_convex *shape = query->placed.shape;
    if (shape->face_count == 0 || shape->face_count > 12) {
        return false;
    }
    sw_v3 local[3];
    for (int i = 0; i < 3; i++) {
        local[i] = sw_transform_to_local(query->placed.transform, corners[i]);
    }
    for (const sw_face *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        const double height =
            sw_min(sw_min(sw_v3_dot(local[0], face->normal), sw_v3_dot(local[1], face->normal)),
                   sw_v3_dot(local[2], face->normal)) -
            face->offset;
        if (height > sw_max(query->clearance, query->reach)) {
            return true;
        }
    }
    return false;
}

static bool is_near(sw_surface_query *query, const sw_v3 corners[3])
{
    return sw_triangles_wanted(query, sw_v3_min(sw_v3_min(corners[0], corners[1]), corners[2]),
                               sw_v3_max(sw_v3_max(corners[0], corners[1]), corners[2])) &&
           !is_outside_a_face(query, corners);
}

static void add_mesh_triangle(sw_surface_query *query, const sw_collision_mesh *mesh,
                              const sw_mesh_triangle *stored)
{
    sw_triangle triangle;
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = sw_v3_loadf(mesh->vertices[stored->corners[i]]);
    }
    if (!is_near(query, triangle.corners)) {
        return;
    }
    triangle.one_sided = false;
    for (int i = 0; i < 3; i++) {
        triangle.has_wing[i] = stored->wings[i] != SW_NO_VERTEX;
        triangle.wings[i] = triangle.has_wing[i] ? sw_v3_loadf(mesh->vertices[stored->wings[i]])
                                                 : triangle.corners[i];
    }
    sw_triangles_add(query, &triangle);
}

static double square_distance(const sw_mesh_node *node, sw_v3 point)
{
    const sw_v3 nearest =
        sw_v3_min(sw_v3_max(point, sw_v3_loadf(node->min)), sw_v3_loadf(node->max));
    const sw_v3 offset = sw_v3_sub(nearest, point);
    return sw_v3_dot(offset, offset);
}

/* The nearer child goes first, so that the clearance falls early and rules more out. */
void sw_collide_mesh(sw_surface_query *query, const sw_collision_mesh *mesh)
{
    uint32_t stack[SW_MAX_BVH_DEPTH + 2] = {0};
    sw_triangles_begin(query);
    for (uint32_t depth = mesh->node_count > 0; depth > 0;) {
        const sw_mesh_node *node = &mesh->nodes[stack[--depth]];
        if (!sw_triangles_wanted(query, sw_v3_loadf(node->min), sw_v3_loadf(node->max))) {
            continue;
        }
        for (uint32_t i = 0; i < node->count; i++) {
            add_mesh_triangle(query, mesh, &mesh->triangles[node->first + i]);
        }
        if (node->count == 0) {
            const sw_mesh_node *children = &mesh->nodes[node->first];
            const bool second_nearer = square_distance(&children[1], query->centre) <
                                       square_distance(&children[0], query->centre);
            SW_ASSERT(depth <= SW_MAX_BVH_DEPTH);
            stack[depth++] = node->first + !second_nearer;
            stack[depth++] = node->first + second_nearer;
        }
    }
    sw_triangles_end(query);
}

static void add_cell(sw_surface_query *query, const sw_relief *relief, int64_t column, int64_t row)
{
    /* For each half of the cell, its corners and then its wings, as steps of column and row. */
    static const int8_t halves[2][6][2] = {{{0, 0}, {0, 1}, {1, 0}, {-1, 1}, {1, 1}, {1, -1}},
                                           {{1, 1}, {1, 0}, {0, 1}, {2, 0}, {0, 0}, {0, 2}}};
    for (int half = 0; half < 2; half++) {
        const int8_t(*steps)[2] = halves[half];
        sw_triangle triangle = {.has_wing = {true, true, true}, .one_sided = true};
        for (int i = 0; i < 3; i++) {
            triangle.corners[i] = sw_relief_point(relief, column + steps[i][0], row + steps[i][1]);
        }
        if (!is_near(query, triangle.corners)) {
            continue;
        }
        for (int i = 0; i < 3; i++) {
            triangle.wings[i] =
                sw_relief_point(relief, column + steps[3 + i][0], row + steps[3 + i][1]);
        }
        sw_triangles_add(query, &triangle);
    }
}

void sw_collide_terrain(sw_surface_query *query, const sw_terrain *terrain)
{
    sw_triangles_begin(query);
    float normal[3];
    const sw_v3 under = {query->centre.x,
                         sw_terrain_height(terrain, query->centre.x, query->centre.z, normal),
                         query->centre.z};
    if (query->centre.y < under.y) {
        sw_collide_plane(query, under, sw_v3_unit(sw_v3_loadf(normal)));
        return;
    }
    const sw_relief relief = sw_relief_of(terrain);
    const double look = sw_max(query->clearance, query->reach);
    const int64_t columns[2] = {sw_relief_cell_at(&relief, 0, query->min.x - look),
                                sw_relief_cell_at(&relief, 0, query->max.x + look)};
    const int64_t last_row = sw_relief_cell_at(&relief, 1, query->max.z + look);
    for (int64_t row = sw_relief_cell_at(&relief, 1, query->min.z - look); row <= last_row; row++) {
        double before = sw_max(sw_relief_height(&relief, columns[0], row),
                               sw_relief_height(&relief, columns[0], row + 1));
        for (int64_t column = columns[0]; column <= columns[1]; column++) {
            const double after = sw_max(sw_relief_height(&relief, column + 1, row),
                                        sw_relief_height(&relief, column + 1, row + 1));
            if (sw_max(before, after) >= query->min.y - look) {
                add_cell(query, &relief, column, row);
            }
            before = after;
        }
    }
    sw_triangles_end(query);
}

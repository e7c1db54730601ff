#include "kernel/geometry/convex.h"

#include <stdlib.h>

#include "kernel/sort.h"

#define MOST_INSET 0.01        /* metres */
#define LEAST_THICKNESS 1.0e-4 /* metres */
#define FLATNESS 2.0e-5  /* of a shape's extent: how far a face's corners may lie off its plane */
#define SHARP_COSINE 0.5 /* between the normals of faces that meet at a sharp edge */

static const uint32_t box_triangles[6][3] = {{0, 4, 6}, {1, 3, 7}, {0, 1, 5},
                                             {2, 6, 7}, {0, 2, 3}, {4, 5, 7}};

/* Triangles that lie in the planes of a polyhedron's faces. */
typedef struct triangle_list {
    const uint32_t (*at)[3];
    uint32_t count;
} triangle_list;

static void place_vertices(const sw_collider *collider, sw_frame frame, sw_convex *convex)
{
    const float *half = collider->size;
    sw_v3 sum = {0};
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        const sw_v3 corner = {i & 1 ? half[0] : -half[0], i & 2 ? half[1] : -half[1],
                              i & 4 ? half[2] : -half[2]};
        convex->vertices[i].at = sw_frame_to_world(
            frame,
            collider->kind == SW_COLLIDER_BOX ? corner : sw_v3_loadf(collider->mesh.vertices[i]));
        sum = sw_v3_add(sum, convex->vertices[i].at);
    }
    convex->centre = sw_v3_scale(sum, 1.0 / convex->vertex_count);
    convex->min = convex->max = convex->centre;
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        convex->min = sw_v3_min(convex->min, convex->vertices[i].at);
        convex->max = sw_v3_max(convex->max, convex->vertices[i].at);
        convex->extent =
            sw_max(convex->extent, sw_v3_distance(convex->vertices[i].at, convex->centre));
    }
}

/* Twice the triangle's area long. */
static sw_v3 triangle_normal(const sw_convex *convex, const uint32_t corners[3])
{
    const sw_v3 first = convex->vertices[corners[0]].at;
    return sw_v3_cross(sw_v3_sub(convex->vertices[corners[1]].at, first),
                       sw_v3_sub(convex->vertices[corners[2]].at, first));
}

static bool lies_on(const sw_convex *convex, const sw_face *face, uint32_t vertex)
{
    return sw_v3_dot(face->normal, convex->vertices[vertex].at) >=
           face->offset - FLATNESS * convex->extent;
}

static bool is_covered(const sw_convex *convex, const uint32_t corners[3])
{
    for (const sw_face *face = convex->faces; face < convex->faces + convex->face_count; face++) {
        if (lies_on(convex, face, corners[0]) && lies_on(convex, face, corners[1]) &&
            lies_on(convex, face, corners[2])) {
            return true;
        }
    }
    return false;
}

/* The corner that follows `from` around a face: the one that has all the others to its left. */
static uint32_t next_corner(const sw_convex *convex, const sw_face *face, uint32_t from)
{
    const sw_v3 start = convex->vertices[from].at;
    const double straight = 1.0e-12 * convex->extent * convex->extent;
    uint32_t next = from;
    sw_v3 edge = {0};
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        const sw_v3 offer = sw_v3_sub(convex->vertices[i].at, start);
        const double turn = sw_v3_dot(sw_v3_cross(edge, offer), face->normal);
        const bool further = turn <= straight && sw_v3_dot(offer, offer) > sw_v3_dot(edge, edge);
        if (lies_on(convex, face, i) && (turn < -straight || further)) {
            next = i;
            edge = offer;
        }
    }
    return next;
}

/* Gift wrapping (Jarvis, 1973). A face with too many corners keeps an even choice of them. */
static void wrap_face(const sw_convex *convex, sw_face *face, uint16_t *ring)
{
    uint32_t start = 0;
    double furthest = -1.0;
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        const double distance = sw_v3_distance(convex->vertices[i].at, convex->centre);
        if (lies_on(convex, face, i) && distance > furthest) {
            furthest = distance;
            start = i;
        }
    }
    uint32_t count = 0;
    for (uint32_t at = start; count < convex->vertex_count && (count == 0 || at != start);
         at = next_corner(convex, face, at)) {
        ring[count++] = (uint16_t)at;
    }
    face->count = count < SW_MAX_FACE_CORNERS ? (uint16_t)count : SW_MAX_FACE_CORNERS;
    for (uint32_t i = 0; i < face->count; i++) {
        face->corners[i] = ring[i * count / face->count];
    }
}

static void add_face(sw_convex *convex, sw_v3 normal, uint16_t *ring)
{
    sw_face *face = &convex->faces[convex->face_count];
    *face = (sw_face){.normal = normal, .offset = -INFINITY, .sharp = true};
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        face->offset = sw_max(face->offset, sw_v3_dot(normal, convex->vertices[i].at));
    }
    wrap_face(convex, face, ring);
    convex->face_count += face->count >= 3;
}

/* Triangles in one plane become one face. The largest go first, as their normals are the truest. */
static bool find_faces(sw_convex *convex, triangle_list triangles)
{
    sw_keyed *order = calloc(triangles.count, sizeof *order);
    uint16_t *ring = calloc(convex->vertex_count, sizeof *ring);
    for (uint32_t i = 0; order && i < triangles.count; i++) {
        const double area = sw_v3_length(triangle_normal(convex, triangles.at[i]));
        const double share = area / (4.0 * convex->extent * convex->extent + 1.0e-30);
        order[i] = (sw_keyed){(uint64_t)((1.0 - sw_min(share, 1.0)) * 0x1p48), i};
    }
    const bool sorted = order && ring && sw_keyed_sort(order, triangles.count);
    for (uint32_t i = 0; sorted && i < triangles.count; i++) {
        const uint32_t *corners = triangles.at[order[i].index];
        const sw_v3 normal = triangle_normal(convex, corners);
        if (sw_v3_dot(normal, normal) > 0.0 && !is_covered(convex, corners)) {
            add_face(convex, sw_v3_unit(normal), ring);
        }
    }
    free(order);
    free(ring);
    return sorted;
}

static bool link_faces(sw_convex *convex)
{
    uint32_t total = 0;
    for (uint32_t f = 0; f < convex->face_count; f++) {
        for (uint32_t i = 0; i < convex->faces[f].count; i++, total++) {
            convex->vertices[convex->faces[f].corners[i]].face_count++;
        }
    }
    convex->vertex_faces = calloc(total + 1, sizeof *convex->vertex_faces);
    if (!convex->vertex_faces) {
        return false;
    }
    for (uint32_t v = 0, first = 0; v < convex->vertex_count; v++) {
        convex->vertices[v].first_face = first;
        first += convex->vertices[v].face_count;
        convex->vertices[v].face_count = 0;
    }
    for (uint32_t f = 0; f < convex->face_count; f++) {
        for (uint32_t i = 0; i < convex->faces[f].count; i++) {
            sw_vertex *vertex = &convex->vertices[convex->faces[f].corners[i]];
            convex->vertex_faces[vertex->first_face + vertex->face_count++] = (uint16_t)f;
        }
    }
    return true;
}

/* Marks the faces around a vertex that are not sharp, and moves it by as near to the inset from
 * each as least squares allow. */
static void finish_vertex(sw_convex *convex, sw_vertex *vertex)
{
    if (vertex->face_count == 0) {
        vertex->inner = convex->centre; /* it is no corner, so it shapes nothing */
        return;
    }
    const uint16_t *around = convex->vertex_faces + vertex->first_face;
    sw_v3 rows[3] = {{1.0e-3, 0.0, 0.0}, {0.0, 1.0e-3, 0.0}, {0.0, 0.0, 1.0e-3}};
    sw_v3 sum = {0};
    for (uint32_t i = 0; i < vertex->face_count; i++) {
        sw_face *face = &convex->faces[around[i]];
        for (uint32_t j = 0; j < vertex->face_count; j++) {
            face->sharp &=
                i == j || sw_v3_dot(face->normal, convex->faces[around[j]].normal) < SHARP_COSINE;
        }
        rows[0] = sw_v3_along(rows[0], face->normal, face->normal.x);
        rows[1] = sw_v3_along(rows[1], face->normal, face->normal.y);
        rows[2] = sw_v3_along(rows[2], face->normal, face->normal.z);
        sum = sw_v3_along(sum, face->normal, convex->inset);
    }
    const sw_v3 across = sw_v3_cross(rows[1], rows[2]);
    const sw_v3 move =
        sw_v3_scale((sw_v3){sw_v3_dot(across, sum), sw_v3_dot(sw_v3_cross(rows[2], rows[0]), sum),
                            sw_v3_dot(sw_v3_cross(rows[0], rows[1]), sum)},
                    1.0 / sw_v3_dot(rows[0], across));
    const double share = sw_min(3.0 * convex->inset / (sw_v3_length(move) + 1.0e-30), 1.0);
    vertex->inner = sw_v3_along(vertex->at, move, -share);
}

static void set_thickness(sw_convex *convex, double thickness)
{
    convex->thickness = sw_max(thickness, LEAST_THICKNESS);
    convex->inset = sw_min(0.25 * convex->thickness, MOST_INSET);
}

static bool build_polyhedron(const sw_collider *collider, sw_frame frame, sw_convex *convex)
{
    const bool box = collider->kind == SW_COLLIDER_BOX;
    const triangle_list triangles =
        box ? (triangle_list){box_triangles, 6}
            : (triangle_list){(const uint32_t(*)[3])collider->mesh.triangles,
                              collider->mesh.triangle_count};
    convex->vertex_count = box ? 8 : collider->mesh.vertex_count;
    convex->vertices = calloc(convex->vertex_count, sizeof *convex->vertices);
    convex->faces = calloc(triangles.count, sizeof *convex->faces);
    if (!convex->vertices || !convex->faces) {
        return false;
    }
    place_vertices(collider, frame, convex);
    if (!find_faces(convex, triangles) || !link_faces(convex)) {
        return false;
    }
    double thickness = convex->extent;
    for (const sw_face *face = convex->faces; face < convex->faces + convex->face_count; face++) {
        thickness = sw_min(thickness, face->offset - sw_v3_dot(face->normal, convex->centre));
    }
    set_thickness(convex, thickness);
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        finish_vertex(convex, &convex->vertices[i]);
    }
    return true;
}

bool sw_convex_build(const sw_collider *collider, sw_convex *convex)
{
    const sw_frame frame = {sw_v3_loadf(collider->at),
                            sw_quat_unit(sw_quat_loadf(collider->rotation))};
    *convex = (sw_convex){.kind = SW_CONVEX_POLYHEDRON};
    if (collider->kind == SW_COLLIDER_BOX || collider->kind == SW_COLLIDER_CONVEX) {
        return build_polyhedron(collider, frame, convex);
    }
    const double radius = collider->size[0];
    const double half = collider->kind == SW_COLLIDER_SPHERE ? 0.0 : collider->size[1];
    const bool cylinder = collider->kind == SW_COLLIDER_CYLINDER;
    convex->kind = cylinder ? SW_CONVEX_CYLINDER : SW_CONVEX_ROUND;
    convex->centre = frame.origin;
    convex->axis = sw_quat_rotate(frame.rotation, (sw_v3){0.0, 1.0, 0.0});
    convex->half_length = half;
    convex->radius = radius;
    convex->extent = cylinder ? sqrt(half * half + radius * radius) : half + radius;
    const sw_v3 end = sw_v3_scale(sw_v3_max(convex->axis, sw_v3_negate(convex->axis)), half);
    const sw_v3 corner = sw_v3_add(end, (sw_v3){radius, radius, radius});
    convex->min = sw_v3_sub(convex->centre, corner);
    convex->max = sw_v3_add(convex->centre, corner);
    set_thickness(convex, cylinder ? sw_min(half, radius) : radius);
    convex->inset = cylinder ? convex->inset : radius;
    return true;
}

void sw_convex_free(sw_convex *convex)
{
    free(convex->vertices);
    free(convex->faces);
    free(convex->vertex_faces);
}

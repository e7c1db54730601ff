#include "content/shape/primitive.h"

#include "content/shape/measure.h"
#include "kernel/dmath.h"

/* The fewest with which each shape floats within 0.5% of its true draft, whichever way up. */
enum { SPHERE_FREQUENCY = 3, CYLINDER_SIDES = 24, CAPSULE_SIDES = 16, CAP_RINGS = 3 };

static void add_box(sw_mesh *mesh, sw_v3 half)
{
    static const uint32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int i = 0; i < 8; i++) {
        sw_mesh_add_vertex(mesh, (sw_v3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                                         i & 4 ? half.z : -half.z});
    }
    for (int f = 0; f < 6; f++) {
        sw_mesh_add_triangle(mesh, faces[f][0], faces[f][1], faces[f][2]);
        sw_mesh_add_triangle(mesh, faces[f][0], faces[f][2], faces[f][3]);
    }
}

/* The vertex on the unit sphere at step (i, j) across a face; neighbouring faces share theirs. */
static uint32_t geodesic_vertex(sw_mesh *mesh, const sw_v3 face[3], int i, int j)
{
    const int steps[3] = {SPHERE_FREQUENCY - i - j, i, j};
    const double edge_turns = sw_atan2_turns(2.0, 1.0);
    sw_v3 point = {0};
    for (int k = 0; k < 3; k++) {
        point = sw_v3_along(point, face[k], sw_sin_turns(edge_turns * steps[k] / SPHERE_FREQUENCY));
    }
    point = sw_v3_unit(point);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (sw_v3_distance(mesh->vertices[v], point) < 1e-6) {
            return v;
        }
    }
    return sw_mesh_add_vertex(mesh, point);
}

static void add_geodesic_face(sw_mesh *mesh, const sw_v3 face[3])
{
    for (int i = 0; i < SPHERE_FREQUENCY; i++) {
        for (int j = 0; i + j < SPHERE_FREQUENCY; j++) {
            const uint32_t a = geodesic_vertex(mesh, face, i, j);
            const uint32_t b = geodesic_vertex(mesh, face, i + 1, j);
            const uint32_t c = geodesic_vertex(mesh, face, i, j + 1);
            sw_mesh_add_triangle(mesh, a, b, c);
            if (i + j + 1 < SPHERE_FREQUENCY) {
                sw_mesh_add_triangle(mesh, b, geodesic_vertex(mesh, face, i + 1, j + 1), c);
            }
        }
    }
}

/* A subdivided icosahedron, mirrored in all three axes. */
static void add_sphere(sw_mesh *mesh, double radius)
{
    static const uint8_t faces[20][3] = {
        {0, 11, 5},  {0, 5, 1},  {0, 1, 7},  {0, 7, 10}, {0, 10, 11}, {1, 5, 9}, {5, 11, 4},
        {11, 10, 2}, {10, 7, 6}, {7, 1, 8},  {3, 9, 4},  {3, 4, 2},   {3, 2, 6}, {3, 6, 8},
        {3, 8, 9},   {4, 9, 5},  {2, 4, 11}, {6, 2, 10}, {8, 6, 7},   {9, 8, 1}};
    const double g = (1.0 + sqrt(5.0)) / 2.0;
    const sw_v3 corners[12] = {{-1, g, 0}, {1, g, 0}, {-1, -g, 0}, {1, -g, 0},
                               {0, -1, g}, {0, 1, g}, {0, -1, -g}, {0, 1, -g},
                               {g, 0, -1}, {g, 0, 1}, {-g, 0, -1}, {-g, 0, 1}};
    for (int f = 0; f < 20; f++) {
        const sw_v3 face[3] = {corners[faces[f][0]], corners[faces[f][1]], corners[faces[f][2]]};
        add_geodesic_face(mesh, face);
    }
    const double scale = radius * sw_pow(4.0 / 3.0 * SW_PI / sw_mesh_solid(mesh).volume, 1.0 / 3.0);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        mesh->vertices[v] = sw_v3_scale(mesh->vertices[v], scale);
    }
}

typedef struct ring {
    double radius, y;
} ring;

/* A solid of revolution about y, from a pole at -top through the rings to one at +top. Each ring
 * is a polygon of its circle's area. */
static void add_revolved(sw_mesh *mesh, const ring *rings, uint32_t ring_count, uint32_t sides,
                         double top)
{
    const double widen = sqrt(SW_TAU / sides / sw_sin_turns(1.0 / sides));
    for (uint32_t r = 0; r < ring_count; r++) {
        const double radius = rings[r].radius * widen;
        for (uint32_t s = 0; s < sides; s++) {
            const double turns = (s + 0.5) / sides;
            sw_mesh_add_vertex(mesh, (sw_v3){radius * sw_cos_turns(turns), rings[r].y,
                                             radius * sw_sin_turns(turns)});
        }
    }
    const uint32_t south = sw_mesh_add_vertex(mesh, (sw_v3){0.0, -top, 0.0});
    const uint32_t north = sw_mesh_add_vertex(mesh, (sw_v3){0.0, top, 0.0});
    const uint32_t last = (ring_count - 1) * sides;
    for (uint32_t s = 0; s < sides; s++) {
        const uint32_t next = (s + 1) % sides;
        sw_mesh_add_triangle(mesh, south, s, next);
        for (uint32_t low = 0; low < last; low += sides) {
            sw_mesh_add_triangle(mesh, low + s, low + sides + s, low + sides + next);
            sw_mesh_add_triangle(mesh, low + s, low + sides + next, low + next);
        }
        sw_mesh_add_triangle(mesh, north, last + next, last + s);
    }
}

/* The volume of a unit cap whose rings above the rim, and whose pole, lie `swell` from its centre.
 */
static double shape_cap(double swell, ring cap[CAP_RINGS + 1])
{
    double volume = 0.0;
    cap[0] = (ring){1.0, 0.0};
    for (int r = 1; r <= CAP_RINGS; r++) {
        const double turns = 0.25 * r / CAP_RINGS;
        cap[r] = (ring){swell * sw_cos_turns(turns), swell * sw_sin_turns(turns)};
        const double a = cap[r - 1].radius, b = cap[r].radius;
        volume += SW_PI / 3.0 * (cap[r].y - cap[r - 1].y) * (a * a + a * b + b * b);
    }
    return volume;
}

static void add_capsule(sw_mesh *mesh, double radius, double half_straight)
{
    ring cap[CAP_RINGS + 1], rings[2 * CAP_RINGS];
    double swell = 1.0;
    for (int step = 0; step < 30; step++) {
        swell += (2.0 / 3.0 * SW_PI - shape_cap(swell, cap)) / SW_TAU;
    }
    for (int r = 0; r < CAP_RINGS; r++) {
        const double y = half_straight + radius * cap[r].y;
        rings[CAP_RINGS + r] = (ring){radius * cap[r].radius, y};
        rings[CAP_RINGS - 1 - r] = (ring){radius * cap[r].radius, -y};
    }
    add_revolved(mesh, rings, 2 * CAP_RINGS, CAPSULE_SIDES,
                 half_straight + radius * cap[CAP_RINGS].y);
}

sw_mesh sw_collider_mesh(const sw_collider *collider)
{
    sw_mesh mesh = {0};
    const sw_v3 size = sw_v3_loadf(collider->size);
    switch (collider->kind) {
    case SW_COLLIDER_BOX:
        add_box(&mesh, size);
        break;
    case SW_COLLIDER_SPHERE:
        add_sphere(&mesh, size.x);
        break;
    case SW_COLLIDER_CAPSULE:
        add_capsule(&mesh, size.x, size.y);
        break;
    case SW_COLLIDER_CYLINDER:
        add_revolved(&mesh, (ring[]){{size.x, -size.y}, {size.x, size.y}}, 2, CYLINDER_SIDES,
                     size.y);
        break;
    case SW_COLLIDER_CONVEX:
        sw_mesh_append_stored(&mesh, &collider->mesh);
        break;
    }
    sw_mesh_place(&mesh, sw_quat_unit(sw_quat_loadf(collider->rotation)),
                  sw_v3_loadf(collider->at));
    return mesh;
}

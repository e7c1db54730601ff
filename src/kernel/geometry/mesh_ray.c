#include "kernel/geometry/mesh_ray.h"

/* Metres around each box, so that rounding cannot hide a triangle that lies in its face. */
#define BOX_MARGIN 1e-6

typedef struct search {
    const sw_collision_mesh *mesh;
    sw_v3 origin, direction;
    bool counting; /* every crossing, so the nearest so far does not shorten the ray */
    uint32_t crossings;
    double distance;
    sw_v3 normal;
} search;

/* The ray passes through a triangle if it goes the same way round all three edges. An edge gives
 * its two triangles exactly opposite signs. */
double sw_ray_triangle(sw_v3 origin, sw_v3 direction, const sw_v3 corners[3])
{
    const sw_v3 normal = sw_triangle_cross(corners);
    const double slope = sw_v3_dot(normal, direction);
    bool through = slope != 0.0;
    for (int edge = 0; through && edge < 3; edge++) {
        const sw_v3 turn = sw_v3_cross(sw_v3_sub(corners[edge], origin),
                                       sw_v3_sub(corners[(edge + 1) % 3], origin));
        through = sw_v3_dot(turn, direction) * slope >= 0.0;
    }
    const double distance =
        through ? sw_v3_dot(normal, sw_v3_sub(corners[0], origin)) / slope : -1.0;
    return distance >= 0.0 ? distance : INFINITY;
}

/* Where the ray enters a node's box; infinite for a miss. */
static double distance_to_node(const search *self, const sw_mesh_node *node)
{
    const double origin[3] = {self->origin.x, self->origin.y, self->origin.z};
    const double direction[3] = {self->direction.x, self->direction.y, self->direction.z};
    double in = 0.0, out = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double low = node->min[axis] - BOX_MARGIN - origin[axis];
        const double high = node->max[axis] + BOX_MARGIN - origin[axis];
        if (direction[axis] != 0.0) {
            const double a = low / direction[axis], b = high / direction[axis];
            in = sw_max(in, sw_min(a, b));
            out = sw_min(out, sw_max(a, b));
        } else if (low > 0.0 || high < 0.0) {
            return INFINITY;
        }
    }
    return in <= out ? in : INFINITY;
}

static void test_triangle(search *self, const sw_mesh_triangle *triangle)
{
    sw_v3 corners[3];
    for (int k = 0; k < 3; k++) {
        corners[k] = sw_v3_loadf(self->mesh->vertices[triangle->corners[k]]);
    }
    const double distance = sw_ray_triangle(self->origin, self->direction, corners);
    self->crossings += distance < INFINITY;
    if (!self->counting && distance < self->distance) {
        self->distance = distance;
        self->normal = sw_triangle_cross(corners);
    }
}

/* The nearer child goes first, as a hit there may rule out the other. */
static void visit(search *self, const sw_mesh_node *node)
{
    if (node->count > 0) {
        for (uint32_t t = node->first; t < node->first + node->count; t++) {
            test_triangle(self, &self->mesh->triangles[t]);
        }
        return;
    }
    const sw_mesh_node *children = &self->mesh->nodes[node->first];
    const double distances[2] = {distance_to_node(self, &children[0]),
                                 distance_to_node(self, &children[1])};
    const int nearer = distances[1] < distances[0];
    for (int i = 0; i < 2; i++) {
        if (distances[nearer ^ i] < self->distance) {
            visit(self, &children[nearer ^ i]);
        }
    }
}

double sw_ray_mesh(const sw_collision_mesh *mesh, sw_v3 origin, sw_v3 direction, sw_v3 *normal)
{
    search self = {mesh, origin, direction, .distance = INFINITY};
    visit(&self, mesh->nodes);
    *normal = self.normal;
    return self.distance;
}

uint32_t sw_ray_mesh_crossings(const sw_collision_mesh *mesh, sw_v3 origin, sw_v3 direction)
{
    search self = {mesh, origin, direction, .counting = true, .distance = INFINITY};
    visit(&self, mesh->nodes);
    return self.crossings;
}

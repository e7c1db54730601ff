/* Finding the surfaces near an upright capsule. */
#include "kernel/assert.h"
#include "kernel/geometry/collision_mesh.h"
#include "kernel/person/surfaces.h"
#include "kernel/water/relief.h"

#define CYLINDER_ERROR 0.003 /* metres by which the prism that stands for one may fall short */

/* An exit upwards counts as this much shorter, since one sideways may end in the next solid. */
#define UPWARD_EXIT 0.25

void sw_surfaces_begin(sw_surfaces *set, sw_upright capsule, double beside, double below,
                       double above)
{
    const double r = capsule.radius;
    set->capsule = capsule;
    set->min = sw_v3_sub(capsule.foot, (sw_v3){r + beside, r + below, r + beside});
    set->max = sw_v3_add(capsule.foot, (sw_v3){r + beside, capsule.length + r + above, r + beside});
    set->widest = INFINITY;
    set->buried = 0.0;
    set->count = 0;
}

/* Keeps the nearer part of a set that is full. */
static void thin_out(sw_surfaces *set)
{
    double gaps[SW_MAX_SURFACES], sum = 0.0;
    for (uint32_t i = 0; i < set->count; i++) {
        sw_gap found;
        sw_surface_gap(&set->at[i], set->capsule, INFINITY, &found);
        sum += gaps[i] = found.gap;
    }
    set->widest = sum / set->count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->count && kept < SW_MAX_SURFACES * 7 / 8; i++) {
        if (gaps[i] <= set->widest) {
            set->at[kept++] = set->at[i];
        }
    }
    set->count = kept;
}

void sw_surfaces_add(sw_surfaces *set, const sw_surface *surface)
{
    if (set->count == SW_MAX_SURFACES) {
        thin_out(set);
    }
    sw_gap unused;
    if (isinf(set->widest) || sw_surface_gap(surface, set->capsule, set->widest, &unused)) {
        set->at[set->count++] = *surface;
    }
}

static bool boxes_meet(sw_v3 min, sw_v3 max, sw_v3 other_min, sw_v3 other_max)
{
    return min.x <= other_max.x && max.x >= other_min.x && min.y <= other_max.y &&
           max.y >= other_min.y && min.z <= other_max.z && max.z >= other_min.z;
}

static sw_v3 magnitudes(sw_v3 v)
{
    return (sw_v3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

/* A model or a collider, with the set's box as it lies in that one's frame. */
typedef struct space {
    sw_surfaces *set;
    sw_transform transform;
    sw_v3 min, max;
    int owner;
} space;

static space space_of(sw_surfaces *set, const sw_transform *transform, int owner)
{
    const sw_v3 centre = sw_transform_to_local(transform, sw_v3_lerp(set->min, set->max, 0.5));
    const sw_v3 half = sw_v3_scale(sw_v3_sub(set->max, set->min), 0.5);
    const sw_v3 reach = {sw_v3_dot(magnitudes(transform->x), half),
                         sw_v3_dot(magnitudes(transform->y), half),
                         sw_v3_dot(magnitudes(transform->z), half)};
    return (space){set, *transform, sw_v3_sub(centre, reach), sw_v3_add(centre, reach), owner};
}

static void add_triangle(const space *in, sw_v3 a, sw_v3 b, sw_v3 c)
{
    if (!boxes_meet(sw_v3_min(sw_v3_min(a, b), c), sw_v3_max(sw_v3_max(a, b), c), in->min,
                    in->max)) {
        return;
    }
    const sw_v3 normal = sw_v3_cross(sw_v3_sub(b, a), sw_v3_sub(c, a));
    const sw_v3 half = sw_v3_scale(sw_v3_sub(in->max, in->min), 0.5);
    if (fabs(sw_v3_dot(normal, sw_v3_sub(sw_v3_add(in->min, half), a))) >=
        sw_v3_dot(magnitudes(normal), half)) {
        return;
    }
    const sw_transform *t = &in->transform;
    sw_surfaces_add(
        in->set, &(sw_surface){.corners = {sw_transform_to_world(t, a), sw_transform_to_world(t, b),
                                           sw_transform_to_world(t, c)},
                               .normal = sw_transform_rotate(t, sw_v3_unit(normal)),
                               .owner = in->owner});
}

static void add_quad(const space *in, sw_v3 a, sw_v3 b, sw_v3 c, sw_v3 d)
{
    add_triangle(in, a, b, c);
    add_triangle(in, a, c, d);
}

/* Tells from a convex solid's planes whether the capsule's foot or middle is in it. */
typedef struct burial {
    sw_v3 foot, middle; /* in the solid's frame */
    sw_v3 up;
    bool foot_out, middle_out;
    sw_v3 exit;
    double depth, cost;
} burial;

static burial burial_in(const space *in)
{
    const sw_upright *capsule = &in->set->capsule;
    const sw_v3 up = sw_transform_unrotate(&in->transform, (sw_v3){0.0, 1.0, 0.0});
    const sw_v3 foot = sw_transform_to_local(&in->transform, capsule->foot);
    return (burial){.foot = foot,
                    .middle = sw_v3_along(foot, up, 0.5 * capsule->length),
                    .up = up,
                    .cost = INFINITY};
}

static void add_plane(const space *in, burial *test, sw_v3 normal, double offset)
{
    const double height = sw_v3_dot(test->foot, normal) - offset;
    const double rise = sw_v3_dot(test->up, normal);
    const double depth =
        in->set->capsule.radius - height - sw_min(rise, 0.0) * in->set->capsule.length;
    const double cost = rise > 0.5 ? UPWARD_EXIT * depth : depth;
    test->foot_out |= height >= 0.0;
    test->middle_out |= sw_v3_dot(test->middle, normal) >= offset;
    if (cost < test->cost) {
        test->cost = cost;
        test->depth = depth;
        test->exit = normal;
    }
}

static void note_burial(sw_surfaces *set, sw_v3 exit, double depth)
{
    if (set->buried == 0.0 || exit.y > set->exit.y) {
        set->exit = exit;
        set->buried = depth;
    }
}

static bool is_buried(const space *in, const burial *test)
{
    if (test->foot_out && test->middle_out) {
        return false;
    }
    note_burial(in->set, sw_transform_rotate(&in->transform, test->exit), test->depth);
    return true;
}

static void add_box(const space *in, sw_v3 half)
{
    static const sw_v3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double sizes[3] = {half.x, half.y, half.z};
    if (!boxes_meet(sw_v3_negate(half), half, in->min, in->max)) {
        return;
    }
    burial test = burial_in(in);
    for (int face = 0; face < 6; face++) {
        add_plane(in, &test, sw_v3_scale(axes[face / 2], face % 2 ? -1.0 : 1.0), sizes[face / 2]);
    }
    for (int face = is_buried(in, &test) ? 6 : 0; face < 6; face++) {
        const int i = face / 2, j = (i + 1) % 3, k = (i + 2) % 3;
        const sw_v3 centre = sw_v3_scale(axes[i], face % 2 ? -sizes[i] : sizes[i]);
        const sw_v3 u = sw_v3_scale(axes[j], sizes[j]), v = sw_v3_scale(axes[k], sizes[k]);
        const sw_v3 near = sw_v3_sub(centre, u), far = sw_v3_add(centre, u);
        add_quad(in, sw_v3_sub(near, v), sw_v3_sub(far, v), sw_v3_add(far, v), sw_v3_add(near, v));
    }
}

static void add_cylinder(const space *in, double radius, double half)
{
    const sw_v3 corner = {radius, half, radius};
    if (!boxes_meet(sw_v3_negate(corner), corner, in->min, in->max)) {
        return;
    }
    burial test = burial_in(in);
    const sw_v3 outward = sw_v3_unit((sw_v3){test.middle.x, 0.0, test.middle.z});
    const sw_v3 foot_outward = sw_v3_unit((sw_v3){test.foot.x, 0.0, test.foot.z});
    add_plane(in, &test, (sw_v3){0.0, 1.0, 0.0}, half);
    add_plane(in, &test, (sw_v3){0.0, -1.0, 0.0}, half);
    add_plane(in, &test, sw_v3_dot(outward, outward) > 0.0 ? outward : (sw_v3){1, 0, 0}, radius);
    test.foot_out |= sw_v3_dot(test.foot, foot_outward) >= radius;
    if (is_buried(in, &test)) {
        return;
    }
    const int sides = (int)sw_clamp(ceil(SW_PI * sqrt(0.5 * radius / CYLINDER_ERROR)), 6.0, 128.0);
    const double cosine = sw_cos_turns(1.0 / sides), sine = sw_sin_turns(1.0 / sides);
    sw_v3 a = {radius, half, 0.0};
    for (int side = 1; side <= sides; side++) {
        const sw_v3 b = side == sides
                            ? (sw_v3){radius, half, 0.0}
                            : (sw_v3){a.x * cosine - a.z * sine, half, a.x * sine + a.z * cosine};
        const sw_v3 low_a = {a.x, -half, a.z}, low_b = {b.x, -half, b.z};
        add_quad(in, a, b, low_b, low_a);
        add_triangle(in, (sw_v3){0.0, half, 0.0}, b, a);
        add_triangle(in, (sw_v3){0.0, -half, 0.0}, low_a, low_b);
        a = b;
    }
}

static void add_convex(const space *in, const sw_trimesh *mesh)
{
    burial test = burial_in(in);
    for (uint32_t i = 0; i < mesh->triangle_count && !(test.foot_out && test.middle_out); i++) {
        const uint32_t *at = mesh->triangles[i];
        const sw_v3 corners[3] = {sw_v3_loadf(mesh->vertices[at[0]]),
                                  sw_v3_loadf(mesh->vertices[at[1]]),
                                  sw_v3_loadf(mesh->vertices[at[2]])};
        const sw_v3 normal = sw_v3_unit(sw_triangle_cross(corners));
        if (sw_v3_dot(normal, normal) > 0.0) {
            add_plane(in, &test, normal, sw_v3_dot(normal, corners[0]));
        }
    }
    for (uint32_t i = is_buried(in, &test) ? UINT32_MAX : 0; i < mesh->triangle_count; i++) {
        const uint32_t *at = mesh->triangles[i];
        add_triangle(in, sw_v3_loadf(mesh->vertices[at[0]]), sw_v3_loadf(mesh->vertices[at[1]]),
                     sw_v3_loadf(mesh->vertices[at[2]]));
    }
}

static void add_round(const space *in, double radius, double half)
{
    const sw_v3 corner = {radius, half + radius, radius};
    if (boxes_meet(sw_v3_negate(corner), corner, in->min, in->max)) {
        const sw_v3 top = sw_transform_to_world(&in->transform, (sw_v3){0.0, half, 0.0});
        const sw_v3 bottom = sw_transform_to_world(&in->transform, (sw_v3){0.0, -half, 0.0});
        sw_surfaces_add(in->set, &(sw_surface){.corners = {bottom, top, top},
                                               .normal = in->transform.x,
                                               .radius = radius,
                                               .owner = in->owner});
    }
}

static void add_collider(const space *model, const sw_collider *collider)
{
    const sw_transform *outer = &model->transform;
    const sw_transform inner = sw_transform_of(
        (sw_frame){sw_v3_loadf(collider->at), sw_quat_unit(sw_quat_loadf(collider->rotation))});
    const sw_transform placed = {
        sw_transform_to_world(outer, inner.origin), sw_transform_rotate(outer, inner.x),
        sw_transform_rotate(outer, inner.y), sw_transform_rotate(outer, inner.z)};
    const space in = space_of(model->set, &placed, model->owner);
    const float *size = collider->size;
    switch (collider->kind) {
    case SW_COLLIDER_BOX:
        add_box(&in, sw_v3_loadf(size));
        break;
    case SW_COLLIDER_SPHERE:
    case SW_COLLIDER_CAPSULE:
        add_round(&in, size[0], collider->kind == SW_COLLIDER_CAPSULE ? size[1] : 0.0);
        break;
    case SW_COLLIDER_CYLINDER:
        add_cylinder(&in, size[0], size[1]);
        break;
    case SW_COLLIDER_CONVEX:
        add_convex(&in, &collider->mesh);
        break;
    }
}

static void add_mesh(const space *in, const sw_collision_mesh *mesh)
{
    uint32_t stack[SW_MAX_BVH_DEPTH + 2];
    stack[0] = 0;
    for (uint32_t depth = mesh->node_count > 0; depth > 0;) {
        const sw_mesh_node *node = &mesh->nodes[stack[--depth]];
        if (!boxes_meet(sw_v3_loadf(node->min), sw_v3_loadf(node->max), in->min, in->max)) {
            continue;
        }
        for (uint32_t i = 0; i < node->count; i++) {
            const uint32_t *at = mesh->triangles[node->first + i].corners;
            add_triangle(in, sw_v3_loadf(mesh->vertices[at[0]]), sw_v3_loadf(mesh->vertices[at[1]]),
                         sw_v3_loadf(mesh->vertices[at[2]]));
        }
        if (node->count == 0) {
            SW_ASSERT(depth <= SW_MAX_BVH_DEPTH);
            stack[depth++] = node->first;
            stack[depth++] = node->first + 1;
        }
    }
}

void sw_surfaces_add_model(sw_surfaces *set, const sw_model *model, const sw_transform *transform,
                           int owner)
{
    const space in = space_of(set, transform, owner);
    const sw_geometry *geometry = &model->def->geometry;
    const uint32_t replaced = model->mesh ? model->mesh->replaced : 0;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        const sw_bounds *bounds = &model->collider_bounds[i];
        if (!(replaced >> i & 1) && !geometry->colliders[i].sensor &&
            boxes_meet(sw_v3_loadf(bounds->min), sw_v3_loadf(bounds->max), in.min, in.max)) {
            add_collider(&in, &geometry->colliders[i]);
        }
    }
    if (model->mesh) {
        add_mesh(&in, model->mesh);
    }
}

static void add_terrain(const space *world, const sw_terrain *terrain)
{
    const sw_relief relief = sw_relief_of(terrain);
    const int64_t first = sw_relief_cell_at(&relief, 0, world->min.x);
    const int64_t last = sw_relief_cell_at(&relief, 0, world->max.x);
    const int64_t last_row = sw_relief_cell_at(&relief, 1, world->max.z);
    for (int64_t row = sw_relief_cell_at(&relief, 1, world->min.z); row <= last_row; row++) {
        sw_v3 near = sw_relief_point(&relief, first, row);
        sw_v3 far = sw_relief_point(&relief, first, row + 1);
        for (int64_t column = first; column <= last; column++) {
            const sw_v3 next_near = sw_relief_point(&relief, column + 1, row);
            const sw_v3 next_far = sw_relief_point(&relief, column + 1, row + 1);
            add_quad(world, far, next_far, next_near, near);
            near = next_near;
            far = next_far;
        }
    }
}

/* Whether the foot is under ground of that height. */
static bool is_sunk(sw_surfaces *set, double height)
{
    const sw_upright *capsule = &set->capsule;
    if (capsule->foot.y < height) {
        note_burial(set, (sw_v3){0.0, 1.0, 0.0}, height + capsule->radius - capsule->foot.y);
    }
    return capsule->foot.y < height;
}

void sw_surfaces_add_ground(sw_surfaces *set, const sw_terrain *terrain, double bed)
{
    const space world = {
        set, {.x.x = 1.0, .y.y = 1.0, .z.z = 1.0}, set->min, set->max, SW_GROUND_OWNER};
    const sw_v3 foot = set->capsule.foot;
    if (terrain && set->min.y <= terrain->max[1]) {
        const double height = sw_terrain_height(terrain, foot.x, foot.z, NULL);
        const double head = foot.y + set->capsule.length + set->capsule.radius;
        if (head + SW_CAVE_DEPTH >= height && !is_sunk(set, height)) {
            add_terrain(&world, terrain);
        }
    }
    if (bed >= set->min.y && !is_sunk(set, bed)) {
        const double size = 2.0 * (set->max.x - set->min.x);
        add_triangle(&world, (sw_v3){foot.x - size, bed, foot.z - size},
                     (sw_v3){foot.x, bed, foot.z + size},
                     (sw_v3){foot.x + size, bed, foot.z - size});
    }
}

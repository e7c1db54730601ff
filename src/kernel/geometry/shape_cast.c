/* The gap between two convex solids is a convex function of how far one has travelled, so Newton's
 * method approaches the first touch without passing it (van den Bergen, 2004). */
#include "kernel/geometry/shape_cast.h"

#include "kernel/geometry/collision_mesh.h"
#include "kernel/geometry/trace.h"

#define TOUCH 1.0e-6      /* metres: solids this near have touched */
#define BOX_MARGIN 1.0e-4 /* metres around a box that stands for what it holds */
enum { MOST_ADVANCES = 48 };

static const sw_shape_hit miss = {.travel = INFINITY};
static const sw_transform unmoved = {.x.x = 1.0, .y.y = 1.0, .z.z = 1.0};

typedef struct search {
    const sw_shape_cast *cast;
    sw_shape_hit best;
} search;

static bool is_before(const sw_shape_hit *a, const sw_shape_hit *b)
{
    return a->travel < b->travel || (a->travel == b->travel && a->gap < b->gap);
}

/* As sw_gjk_solids, with the commonest case in closed form. */
static double find_gap(const sw_solid *shape, const sw_solid *target, sw_v3 *axis, sw_v3 *nearest)
{
    if (target->kind != SW_CORE_BOX || sw_v3_dot(shape->half, shape->half) > 0.0) {
        return sw_gjk_solids(shape, target, axis, nearest);
    }
    const sw_v3 centre = sw_transform_to_local(&target->transform, shape->transform.origin);
    const sw_v3 held = sw_v3_min(sw_v3_max(centre, sw_v3_negate(target->half)), target->half);
    *nearest = sw_transform_to_world(&target->transform, held);
    *axis = sw_v3_unit(sw_transform_rotate(&target->transform, sw_v3_sub(centre, held)));
    return sw_v3_distance(centre, held);
}

/* A miss, unless it comes no later than the best so far. */
static sw_shape_hit first_touch(const search *self, const sw_solid *target)
{
    const sw_shape_cast *cast = self->cast;
    const double limit = sw_min(cast->length, self->best.travel);
    sw_solid shape = cast->shape;
    sw_shape_hit hit = {0};
    for (int advance = 0;; advance++) {
        const double apart = find_gap(&shape, target, &hit.normal, &hit.point);
        hit.gap = sw_max(apart - target->radius, 0.0);
        if (hit.gap <= shape.radius + TOUCH || advance == MOST_ADVANCES) {
            hit.point = sw_v3_along(hit.point, hit.normal, apart - hit.gap);
            hit.normal = hit.gap > 0.0 || advance > 0 ? hit.normal : (sw_v3){0};
            return hit;
        }
        const double closing = -sw_v3_dot(hit.normal, cast->direction);
        if (hit.gap - shape.radius > closing * (limit - hit.travel)) {
            return miss;
        }
        hit.travel += (hit.gap - shape.radius) / closing;
        shape.transform.origin =
            sw_v3_along(cast->shape.transform.origin, cast->direction, hit.travel);
    }
}

static void offer(search *self, const sw_solid *target)
{
    const sw_shape_hit hit = first_touch(self, target);
    self->best = is_before(&hit, &self->best) ? hit : self->best;
}

/* Nothing within the box is touched before this. */
static sw_shape_hit bound(const search *self, sw_v3 min, sw_v3 max)
{
    sw_solid box = {SW_CORE_BOX, unmoved, sw_v3_scale(sw_v3_sub(max, min), 0.5),
                    .radius = BOX_MARGIN};
    box.transform.origin = sw_v3_lerp(min, max, 0.5);
    return first_touch(self, &box);
}

static void offer_triangle(search *self, const sw_v3 corners[3])
{
    const sw_shape_hit earliest =
        bound(self, sw_v3_min(sw_v3_min(corners[0], corners[1]), corners[2]),
              sw_v3_max(sw_v3_max(corners[0], corners[1]), corners[2]));
    if (is_before(&earliest, &self->best)) {
        offer(self, &(sw_solid){SW_CORE_TRIANGLE, .corners = corners});
    }
}

static void offer_indexed(search *self, float (*vertices)[3], const uint32_t indices[3])
{
    offer_triangle(self,
                   (sw_v3[]){sw_v3_loadf(vertices[indices[0]]), sw_v3_loadf(vertices[indices[1]]),
                             sw_v3_loadf(vertices[indices[2]])});
}

/* The nearer child goes first, as a touch there may rule out the other. */
static void visit_mesh(search *self, const sw_collision_mesh *mesh, const sw_mesh_node *node)
{
    if (node->count > 0) {
        for (uint32_t t = node->first; t < node->first + node->count; t++) {
            offer_indexed(self, mesh->vertices, mesh->triangles[t].corners);
        }
        return;
    }
    const sw_mesh_node *children = &mesh->nodes[node->first];
    sw_shape_hit earliest[2];
    for (int i = 0; i < 2; i++) {
        earliest[i] = bound(self, sw_v3_loadf(children[i].min), sw_v3_loadf(children[i].max));
    }
    const int nearer = is_before(&earliest[1], &earliest[0]);
    for (int i = 0; i < 2; i++) {
        if (is_before(&earliest[nearer ^ i], &self->best)) {
            visit_mesh(self, mesh, &children[nearer ^ i]);
        }
    }
}

sw_shape_hit sw_shape_cast_model(const sw_shape_cast *cast, const sw_model *model)
{
    search self = {cast, miss};
    if (isinf(bound(&self, sw_v3_loadf(model->outer.min), sw_v3_loadf(model->outer.max)).travel)) {
        return miss;
    }
    if (sw_model_holds(model, cast->shape.transform.origin)) {
        return (sw_shape_hit){.point = cast->shape.transform.origin};
    }
    const sw_geometry *geometry = &model->def->geometry;
    if (!model->mesh && sw_model_is_traced_as_hull(model)) {
        for (uint32_t i = 0; i < geometry->hull.triangle_count; i++) {
            offer_indexed(&self, geometry->hull.vertices, geometry->hull.triangles[i]);
        }
        return self.best;
    }
    const uint32_t replaced = model->mesh ? model->mesh->replaced : 0;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        if (!geometry->colliders[i].sensor && !(replaced >> i & 1)) {
            const sw_solid solid = sw_solid_of_collider(&geometry->colliders[i]);
            offer(&self, &solid);
        }
    }
    if (model->mesh) {
        visit_mesh(&self, model->mesh, model->mesh->nodes);
    }
    return self.best;
}

/* The grid, with a border of one long cell that carries its edge heights out past the cast. */
typedef struct ground {
    const sw_relief *relief;
    sw_rect border;
} ground;

/* The cells between two grid lines along each axis. The border lies beyond line 0 and the last. */
typedef struct patch {
    int32_t first[2], last[2];
} patch;

static double grid_line(const ground *land, int axis, int32_t line)
{
    const sw_relief *relief = land->relief;
    return line < 0                    ? land->border.min[axis]
           : line > relief->last[axis] ? land->border.max[axis]
                                       : relief->origin[axis] + line / relief->per_metre[axis];
}

static sw_v3 grid_point(const ground *land, int32_t column, int32_t row)
{
    const sw_relief *relief = land->relief;
    const uint16_t *sample =
        sw_relief_sample(relief, (uint32_t)sw_clamp(column, 0.0, relief->last[0]),
                         (uint32_t)sw_clamp(row, 0.0, relief->last[1]));
    return (sw_v3){grid_line(land, 0, column), sw_relief_y(relief, *sample),
                   grid_line(land, 1, row)};
}

static sw_shape_hit bound_patch(const search *self, const ground *land, patch part)
{
    const sw_rect rect = {{grid_line(land, 0, part.first[0]), grid_line(land, 1, part.first[1])},
                          {grid_line(land, 0, part.last[0]), grid_line(land, 1, part.last[1])}};
    const sw_range heights = sw_relief_range(land->relief, rect);
    return bound(self, (sw_v3){rect.min[0], heights.low, rect.min[1]},
                 (sw_v3){rect.max[0], heights.high, rect.max[1]});
}

static void visit_ground(search *self, const ground *land, patch part)
{
    const int axis = part.last[1] - part.first[1] > part.last[0] - part.first[0];
    const int32_t cells = part.last[axis] - part.first[axis];
    if (cells == 1) {
        const sw_v3 strip[4] = {grid_point(land, part.first[0], part.first[1]),
                                grid_point(land, part.last[0], part.first[1]),
                                grid_point(land, part.first[0], part.last[1]),
                                grid_point(land, part.last[0], part.last[1])};
        offer_triangle(self, strip);
        offer_triangle(self, strip + 1);
        return;
    }
    patch halves[2] = {part, part};
    halves[0].last[axis] = halves[1].first[axis] = part.first[axis] + cells / 2;
    const sw_shape_hit earliest[2] = {bound_patch(self, land, halves[0]),
                                      bound_patch(self, land, halves[1])};
    const int nearer = is_before(&earliest[1], &earliest[0]);
    for (int i = 0; i < 2; i++) {
        if (is_before(&earliest[nearer ^ i], &self->best)) {
            visit_ground(self, land, halves[nearer ^ i]);
        }
    }
}

sw_shape_hit sw_shape_cast_terrain(const sw_shape_cast *cast, const sw_relief *relief)
{
    const sw_v3 from = cast->shape.transform.origin;
    const double start[2] = {from.x, from.z};
    const double reach = cast->length + sw_v3_length(cast->shape.half) + cast->shape.radius;
    ground land = {.relief = relief};
    patch all;
    for (int axis = 0; axis < 2; axis++) {
        const int32_t cells = (int32_t)relief->cells[axis];
        land.border.min[axis] = sw_min(start[axis] - reach, grid_line(&land, axis, 0)) - 1.0;
        land.border.max[axis] = sw_max(start[axis] + reach, grid_line(&land, axis, cells)) + 1.0;
        all.first[axis] = -1;
        all.last[axis] = cells + 1;
    }
    search self = {cast, miss};
    visit_ground(&self, &land, all);
    return self.best;
}

#include "kernel/geometry/trace.h"

#include "kernel/bounds.h"
#include "kernel/geometry/mesh_ray.h"

#define PAST_A_SURFACE 1e-5   /* metres */
#define MAX_INNER_SURFACES 64 /* that a ray passes on its way out of a model */

/* Lies along no likely edge or face. */
static const sw_v3 skew = {2.0 / 11.0, 9.0 / 11.0, 6.0 / 11.0};

/* The stretch of a ray's line that lies within a convex shape. It is empty if in > out. */
typedef struct span {
    sw_trace_hit in, out;
} span;

static const span whole_line = {.in.distance = -INFINITY, .out.distance = INFINITY};
static const span no_span = {.in.distance = INFINITY, .out.distance = -INFINITY};

static bool is_empty(const span *s)
{
    return s->in.distance > s->out.distance;
}

static sw_v3 point_at(sw_trace_ray ray, double distance)
{
    return sw_v3_along(ray.origin, ray.direction, distance);
}

/* Keeps the part where normal . point <= offset. */
static void clip(span *s, sw_trace_ray ray, sw_v3 normal, double offset)
{
    const double slope = sw_v3_dot(normal, ray.direction);
    const double gap = offset - sw_v3_dot(normal, ray.origin);
    if (slope == 0.0) {
        *s = gap < 0.0 ? no_span : *s;
        return;
    }
    const sw_trace_hit crossing = {gap / slope, normal};
    if (slope < 0.0 && crossing.distance > s->in.distance) {
        s->in = crossing;
    } else if (slope > 0.0 && crossing.distance < s->out.distance) {
        s->out = crossing;
    }
}

static span span_of_box(sw_trace_ray ray, sw_v3 min, sw_v3 max)
{
    static const sw_v3 axes[3] = {{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};
    span s = whole_line;
    for (int i = 0; i < 3; i++) {
        clip(&s, ray, axes[i], sw_v3_dot(axes[i], max));
        clip(&s, ray, sw_v3_scale(axes[i], -1.0), -sw_v3_dot(axes[i], min));
    }
    return s;
}

/* Within `radius` of the origin. The direction may have any length, so that a ray flattened along
 * y gives an endless cylinder. */
static span span_of_ball(sw_trace_ray ray, double radius)
{
    const double speed = sw_v3_dot(ray.direction, ray.direction);
    if (speed < 1.0e-24) {
        return sw_v3_length(ray.origin) <= radius ? whole_line : no_span;
    }
    const double middle = -sw_v3_dot(ray.origin, ray.direction) / speed;
    const sw_v3 nearest = point_at(ray, middle);
    const double inside = radius * radius - sw_v3_dot(nearest, nearest);
    if (inside < 0.0) {
        return no_span;
    }
    const double half = sqrt(inside / speed);
    return (span){{middle - half, point_at(ray, middle - half)},
                  {middle + half, point_at(ray, middle + half)}};
}

static span span_of_cylinder(sw_trace_ray ray, double radius, double half_height)
{
    sw_trace_ray flat = ray;
    flat.origin.y = 0.0;
    flat.direction.y = 0.0;
    span s = span_of_ball(flat, radius);
    clip(&s, ray, (sw_v3){0.0, 1.0, 0.0}, half_height);
    clip(&s, ray, (sw_v3){0.0, -1.0, 0.0}, half_height);
    return s;
}

static span span_of_capsule(sw_trace_ray ray, double radius, double half_height)
{
    span s = span_of_cylinder(ray, radius, half_height);
    s = is_empty(&s) ? no_span : s;
    for (int end = -1; end <= 1; end += 2) {
        sw_trace_ray moved = ray;
        moved.origin.y += end * half_height;
        const span cap = span_of_ball(moved, radius);
        s.in = cap.in.distance < s.in.distance ? cap.in : s.in;
        s.out = cap.out.distance > s.out.distance ? cap.out : s.out;
    }
    return s;
}

/* Fills in a triangle's corners, and gives its normal, of any length. */
static sw_v3 load_triangle(const sw_trimesh *mesh, uint32_t index, sw_v3 corners[3])
{
    for (int i = 0; i < 3; i++) {
        corners[i] = sw_v3_loadf(mesh->vertices[mesh->triangles[index][i]]);
    }
    return sw_triangle_cross(corners);
}

static span span_of_convex(sw_trace_ray ray, const sw_trimesh *mesh)
{
    span s = mesh->triangle_count > 0 ? whole_line : no_span;
    for (uint32_t i = 0; i < mesh->triangle_count && !is_empty(&s); i++) {
        sw_v3 corners[3];
        const sw_v3 normal = load_triangle(mesh, i, corners);
        clip(&s, ray, normal, sw_v3_dot(normal, corners[0]));
    }
    return s;
}

static span span_of_shape(const sw_collider *collider, sw_trace_ray ray)
{
    const sw_v3 size = sw_v3_loadf(collider->size);
    switch (collider->kind) {
    case SW_COLLIDER_BOX:
        return span_of_box(ray, sw_v3_scale(size, -1.0), size);
    case SW_COLLIDER_SPHERE:
        return span_of_ball(ray, size.x);
    case SW_COLLIDER_CAPSULE:
        return span_of_capsule(ray, size.x, size.y);
    case SW_COLLIDER_CYLINDER:
        return span_of_cylinder(ray, size.x, size.y);
    default:
        return span_of_convex(ray, &collider->mesh);
    }
}

static span span_of_collider(const sw_collider *collider, sw_trace_ray ray)
{
    const sw_frame frame = {sw_v3_loadf(collider->at), sw_quat_loadf(collider->rotation)};
    span s = span_of_shape(collider, sw_trace_ray_to_local(frame, ray));
    s.in.normal = sw_quat_rotate(frame.rotation, s.in.normal);
    s.out.normal = sw_quat_rotate(frame.rotation, s.out.normal);
    return s;
}

/* The first crossing of the union of the solid colliders that no triangles replace. */
static sw_trace_hit trace_colliders(const sw_model *model, sw_trace_ray ray)
{
    const sw_geometry *geometry = &model->def->geometry;
    const uint32_t replaced = model->mesh ? model->mesh->replaced : 0;
    span spans[SW_MAX_COLLIDERS];
    uint32_t count = 0;
    sw_trace_hit entry = {.distance = INFINITY};
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        const span s = geometry->colliders[i].sensor || replaced >> i & 1
                           ? no_span
                           : span_of_collider(&geometry->colliders[i], ray);
        if (!is_empty(&s) && s.out.distance >= 0.0) {
            spans[count++] = s;
            entry = s.in.distance < entry.distance ? s.in : entry;
        }
    }
    if (entry.distance >= 0.0) {
        return entry;
    }
    sw_trace_hit exit = {0};
    for (uint32_t pass = 0; pass < count; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            if (spans[i].in.distance <= exit.distance && spans[i].out.distance >= exit.distance) {
                exit = spans[i].out;
            }
        }
    }
    return exit;
}

sw_trace_hit sw_trace_hull(const sw_trimesh *hull, sw_trace_ray ray)
{
    sw_trace_hit first = {.distance = INFINITY};
    for (uint32_t i = 0; i < hull->triangle_count; i++) {
        sw_v3 corners[3];
        const sw_v3 normal = load_triangle(hull, i, corners);
        const double distance = sw_ray_triangle(ray.origin, ray.direction, corners);
        first = distance < first.distance ? (sw_trace_hit){distance, normal} : first;
    }
    return first;
}

bool sw_model_is_traced_as_hull(const sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        if (geometry->colliders[i].kind == SW_COLLIDER_CONVEX && !geometry->colliders[i].sensor) {
            return geometry->hull_kind == SW_HULL_MESH;
        }
    }
    return !model->solid;
}

static sw_trace_hit trace_solid(const sw_model *model, sw_trace_ray ray)
{
    return sw_model_is_traced_as_hull(model) ? sw_trace_hull(&model->def->geometry.hull, ray)
                                             : trace_colliders(model, ray);
}

/* A ray from inside first crosses outwards. */
static bool is_outwards(sw_trace_hit crossing, sw_v3 direction)
{
    return isfinite(crossing.distance) && sw_v3_dot(crossing.normal, direction) > 0.0;
}

/* Triangles may be open and wound either way, so they hold only a point that they hem in along
 * all six half axes: not one in an open boat or under a pier. An odd number of crossings then
 * tells solid from hollow, but for where parts overlap, which the hull knows. */
static bool triangles_hold(const sw_model *model, sw_v3 point)
{
    static const sw_v3 near_axes[3] = {
        {0.00131, 1.0, 0.00173}, {1.0, 0.00157, 0.00113}, {0.00179, 0.00127, 1.0}};
    int odd = 0;
    for (int i = 0; i < 6; i++) {
        const sw_v3 direction = sw_v3_scale(near_axes[i / 2], i % 2 ? -1.0 : 1.0);
        const uint32_t crossings = sw_ray_mesh_crossings(model->mesh, point, direction);
        if (crossings == 0) {
            return false;
        }
        odd += (int)(crossings % 2);
    }
    return odd > 3 ||
           is_outwards(sw_trace_hull(&model->def->geometry.hull, (sw_trace_ray){point, skew}),
                       skew);
}

bool sw_model_holds(const sw_model *model, sw_v3 point)
{
    const sw_trace_ray ray = {point, skew};
    if (!model->mesh) {
        return is_outwards(trace_solid(model, ray), skew);
    }
    return is_outwards(trace_colliders(model, ray), skew) || triangles_hold(model, point);
}

/* The nearest triangle or remaining collider, with its normal to either side. */
static sw_trace_hit next_surface(const sw_model *model, sw_trace_ray ray)
{
    const sw_trace_hit collider = trace_colliders(model, ray);
    sw_trace_hit triangle;
    triangle.distance = sw_ray_mesh(model->mesh, ray.origin, ray.direction, &triangle.normal);
    return triangle.distance < collider.distance ? triangle : collider;
}

/* From the first surface that a ray meets within a model, past those where its parts overlap. */
static sw_trace_hit find_way_out(const sw_model *model, sw_trace_ray ray, sw_trace_hit crossing)
{
    for (int i = 0; i < MAX_INNER_SURFACES; i++) {
        const double past = crossing.distance + PAST_A_SURFACE;
        const sw_trace_ray rest = {point_at(ray, past), ray.direction};
        const sw_trace_hit next = next_surface(model, rest);
        if (!isfinite(next.distance) || !sw_model_holds(model, rest.origin)) {
            break;
        }
        crossing = (sw_trace_hit){past + next.distance, next.normal};
    }
    return crossing;
}

static sw_trace_hit trace_with_triangles(const sw_model *model, sw_trace_ray ray)
{
    sw_trace_hit crossing = next_surface(model, ray);
    const bool inside = isfinite(crossing.distance) && sw_model_holds(model, ray.origin);
    if (inside) {
        crossing = find_way_out(model, ray, crossing);
    }
    if (is_outwards(crossing, ray.direction) != inside) {
        crossing.normal = sw_v3_scale(crossing.normal, -1.0);
    }
    return crossing;
}

sw_trace_hit sw_trace_model(const sw_model *model, sw_trace_ray ray)
{
    sw_trace_hit crossing =
        model->mesh ? trace_with_triangles(model, ray) : trace_solid(model, ray);
    crossing.normal = sw_v3_unit(crossing.normal);
    return crossing;
}

double sw_trace_interior(const sw_model *model, sw_trace_ray ray)
{
    const sw_traits *traits = &model->def->traits;
    double run = -1.0;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        const sw_interior *room = &traits->interiors[i];
        const span s = span_of_box(ray, sw_v3_loadf(room->min), sw_v3_loadf(room->max));
        if (s.in.distance <= 0.0 && s.out.distance >= 0.0) {
            run = sw_max(run, s.out.distance);
        }
    }
    return run;
}

/* `outer` covers the triangles and interiors too. */
float sw_model_reach(const sw_model *model)
{
    const sw_v3 far =
        sw_v3_max(sw_v3_negate(sw_v3_loadf(model->outer.min)), sw_v3_loadf(model->outer.max));
    return 1.001f * (float)sw_v3_length(far);
}

/* A sphere swept through a scene, and a shape's overlap with one of its bodies. */
#include "kernel/geometry/scene_query.h"
#include "kernel/geometry/shape_cast.h"
#include "kernel/water/store.h"

#define SETTLED 1.0e-4 /* metres that a better point of contact with the water could still gain */
enum { MOST_REFINEMENTS = 8 };

/* The water has no triangles, so rays are cast from points of the sphere. Each that hits is a true
 * touch. The first of all is made by the point whose spoke is the surface's normal there. */
typedef struct skim {
    const sw_query_scene *scene;
    sw_trace_ray ray;
    double length, radius;
    sw_hit best;
    sw_v3 spoke; /* from the centre to the point that made it */
} skim;

static bool try_spoke(skim *self, sw_v3 spoke)
{
    const sw_v3 start = sw_v3_along(self->ray.origin, spoke, self->radius);
    sw_hit hit = sw_scene_cast_at_water(self->scene, self->ray.origin, start);
    hit.distance = 0.0;
    if (hit.kind == SW_HIT_NOTHING && self->length > 0.0) {
        hit = sw_scene_cast_at_water(self->scene, start,
                                     sw_v3_along(start, self->ray.direction, self->length));
    }
    const bool sooner = hit.kind == SW_HIT_WATER &&
                        (self->best.kind == SW_HIT_NOTHING || hit.distance < self->length);
    if (sooner) {
        self->best = hit;
        self->length = hit.distance;
        self->spoke = spoke;
    }
    return sooner;
}

/* The lowest point, or from below the highest, and a ring as far round as waves are steep. */
static sw_hit sweep_water(const sw_query_scene *scene, sw_trace_ray ray, double length,
                          double radius)
{
    static const sw_v3 spokes[] = {{0.0, 1.0, 0.0},    {0.36, 1.0, 0.0},   {-0.36, 1.0, 0.0},
                                   {0.18, 1.0, 0.31},  {-0.18, 1.0, 0.31}, {0.18, 1.0, -0.31},
                                   {-0.18, 1.0, -0.31}};
    double centre[3];
    sw_v3_store(ray.origin, centre);
    sw_sample sample;
    sw_water_points(scene->water, scene->time, 0, centre, 1, &sample);
    const double side = sample.flags & SW_SAMPLE_WET ? 1.0 : -1.0;
    skim self = {scene, ray, length, radius, .best.kind = SW_HIT_NOTHING};
    for (size_t i = 0; i < SW_COUNT(spokes); i++) {
        try_spoke(&self, sw_v3_scale(sw_v3_unit(spokes[i]), side));
    }
    double share = 1.0;
    for (int i = 0; i < MOST_REFINEMENTS && self.best.distance > 0.0; i++) {
        const sw_v3 wanted = sw_v3_scale(sw_v3_loadf(self.best.normal), side);
        const sw_v3 turn = sw_v3_sub(wanted, self.spoke);
        if (radius * sw_v3_dot(turn, turn) < SETTLED) {
            break;
        }
        share *= try_spoke(&self, sw_v3_unit(sw_v3_along(self.spoke, turn, share))) ? 1.0 : 0.5;
    }
    return self.best;
}

static sw_hit describe(sw_hit_kind kind, sw_body_id body, sw_frame frame, const sw_shape_hit *touch)
{
    sw_hit hit = {.kind = kind, .body = body, .distance = touch->travel};
    sw_v3_store(sw_frame_to_world(frame, touch->point), hit.position);
    sw_v3_storef(sw_quat_rotate(frame.rotation, touch->normal), hit.normal);
    return hit;
}

static sw_shape_cast sphere_along(sw_trace_ray ray, double length, double radius)
{
    const sw_transform start = sw_transform_of((sw_frame){ray.origin, {.w = 1.0}});
    return (sw_shape_cast){{SW_CORE_BOX, start, .radius = radius}, ray.direction, length};
}

sw_hit sw_scene_sweep(const sw_query_scene *scene, sw_v3 from, sw_v3 to, double radius,
                      sw_body_id ignore)
{
    const sw_trace_ray ray = {from, sw_v3_unit(sw_v3_sub(to, from))};
    const double length = sw_v3_distance(to, from);
    sw_hit hit = {.kind = SW_HIT_NOTHING, .distance = length};
    if (scene->terrain) {
        const sw_shape_cast cast = sphere_along(ray, length, radius);
        const sw_shape_hit touch = sw_shape_cast_terrain(&cast, &scene->water->relief);
        if (isfinite(touch.travel)) {
            hit = describe(SW_HIT_TERRAIN, 0, (sw_frame){.rotation.w = 1.0}, &touch);
        }
    }
    /* Each body is given the whole length, so that its answer does not depend on their order. */
    sw_posed_body body;
    for (size_t cursor = 0;
         scene->next_body(scene->user, ray, hit.distance, radius, &cursor, &body);) {
        const sw_shape_cast cast =
            sphere_along(sw_trace_ray_to_local(body.frame, ray), length, radius);
        const sw_shape_hit touch = sw_shape_cast_model(&cast, body.model);
        if (body.id != ignore &&
            sw_scene_is_sooner(touch.travel, body.id, hit.distance, hit.body)) {
            hit = describe(SW_HIT_BODY, body.id, body.frame, &touch);
        }
    }
    const sw_hit water = sweep_water(scene, ray, hit.distance, radius);
    if (water.kind == SW_HIT_WATER &&
        (hit.kind == SW_HIT_NOTHING || water.distance < hit.distance)) {
        return water;
    }
    hit.distance = hit.kind == SW_HIT_NOTHING ? 0.0 : hit.distance;
    return hit;
}

bool sw_scene_overlap(const sw_posed_body *body, sw_frame frame, sw_v3 half, double radius,
                      sw_hit *hit)
{
    const sw_frame local = {sw_frame_to_local(body->frame, frame.origin),
                            sw_quat_mul(sw_quat_inverse(body->frame.rotation), frame.rotation)};
    const sw_shape_cast cast = {
        .shape = {SW_CORE_BOX, sw_transform_of(local), half, .radius = radius}};
    const sw_shape_hit touch = sw_shape_cast_model(&cast, body->model);
    *hit = describe(SW_HIT_BODY, body->id, body->frame, &touch);
    hit->distance = touch.gap;
    return isfinite(touch.travel);
}

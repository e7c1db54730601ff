#include "kernel/geometry/scene_query.h"

#include "kernel/body/flood/level.h"

/* A ray is cast on from this far beyond an interior, and through at most this many of them. */
#define INTERIOR_STEP 1.0e-3 /* metres */
#define MAX_INTERIORS_CROSSED 64

/* How far the ray runs within an interior that it starts in, and whose that is; negative if none.
 */
static double run_in_interior(const sw_query_scene *scene, sw_trace_ray ray, sw_posed_body *owner)
{
    double longest = -1.0;
    sw_posed_body body;
    for (size_t cursor = 0; scene->next_body(scene->user, ray, 0.0, 0.0, &cursor, &body);) {
        const double run = sw_trace_interior(body.model, sw_trace_ray_to_local(body.frame, ray));
        if (run > longest ||
            (run >= 0.0 && run == longest && SW_SLOT_OF(body.id) < SW_SLOT_OF(owner->id))) {
            longest = run;
            *owner = body;
        }
    }
    return longest;
}

sw_hit sw_scene_cast_at_water(const sw_query_scene *scene, sw_v3 from, sw_v3 to)
{
    const sw_trace_ray ray = {from, sw_v3_unit(sw_v3_sub(to, from))};
    const double length = sw_v3_distance(to, from);
    double segment[6];
    sw_v3_store(to, segment + 3);
    double start = 0.0;
    for (int crossed = 0; start <= length; crossed++) {
        sw_hit hit;
        sw_v3_store(sw_v3_along(ray.origin, ray.direction, start), segment);
        sw_water_raycast(scene->water, scene->time, 0, segment, 1, &hit);
        hit.distance += start;
        if (hit.kind != SW_HIT_WATER || crossed == MAX_INTERIORS_CROSSED) {
            return hit;
        }
        sw_posed_body owner = {0};
        const double run =
            run_in_interior(scene, (sw_trace_ray){sw_v3_load(hit.position), ray.direction}, &owner);
        if (run < 0.0) {
            return hit;
        }
        start = hit.distance + run + INTERIOR_STEP;
    }
    return (sw_hit){.kind = SW_HIT_NOTHING};
}

sw_hit sw_scene_raycast(const sw_query_scene *scene, sw_v3 from, sw_v3 to, sw_body_id ignore)
{
    const sw_trace_ray ray = {from, sw_v3_unit(sw_v3_sub(to, from))};
    const double length = sw_v3_distance(to, from);
    sw_hit hit = sw_scene_cast_at_water(scene, from, to);
    double nearest = hit.kind != SW_HIT_NOTHING ? hit.distance : length;
    sw_posed_body body;
    for (size_t cursor = 0;
         length > 0.0 && scene->next_body(scene->user, ray, nearest, 0.0, &cursor, &body);) {
        const sw_trace_hit crossing =
            sw_trace_model(body.model, sw_trace_ray_to_local(body.frame, ray));
        if (body.id != ignore &&
            sw_scene_is_sooner(crossing.distance, body.id, nearest, hit.body)) {
            nearest = crossing.distance;
            hit = (sw_hit){.kind = SW_HIT_BODY, .body = body.id, .distance = nearest};
            sw_v3_store(sw_v3_along(from, ray.direction, nearest), hit.position);
            sw_v3_storef(sw_quat_rotate(body.frame.rotation, crossing.normal), hit.normal);
        }
    }
    return hit;
}

static bool is_under_floodwater(const sw_posed_body *body, sw_v3 point)
{
    double local[3];
    sw_v3_store(sw_frame_to_local(body->frame, point), local);
    const int32_t interior = sw_model_interior_at(body->model, local);
    if (!body->extension || interior == SW_OUTSIDE) {
        return false;
    }
    const sw_v3 up = sw_quat_unrotate(body->frame.rotation, (sw_v3){0, 1, 0});
    const double fill = sw_flood_fill(&body->extension->flood, (uint32_t)interior);
    return fill > 0.0 &&
           point.y - body->frame.origin.y <=
               sw_interior_level(&body->model->def->traits.interiors[interior], up, fill).height;
}

/* Water comes first, since a cave's pool lies under the terrain. */
static void test_water_and_ground(const sw_query_scene *scene, sw_hit *hit)
{
    const double *point = hit->position;
    sw_sample sample;
    sw_water_points(scene->water, scene->time, 0, point, 1, &sample);
    float normal[3];
    if (sample.flags & SW_SAMPLE_WET) {
        hit->kind = SW_HIT_WATER;
        hit->water = sample.water;
        hit->flags = sample.flags;
        sw_v3_storef(sw_v3_loadf(sample.normal), hit->normal);
    } else if (scene->terrain &&
               point[1] < sw_terrain_height(scene->terrain, point[0], point[2], normal)) {
        hit->kind = SW_HIT_TERRAIN;
        sw_v3_storef(sw_v3_loadf(normal), hit->normal);
    }
}

sw_hit sw_scene_test_point(const sw_query_scene *scene, sw_v3 point, sw_body_id ignore)
{
    const sw_trace_ray at = {point, {0.0, 1.0, 0.0}};
    sw_hit hit = {.kind = SW_HIT_NOTHING, .position = {point.x, point.y, point.z}};
    sw_posed_body body = {0};
    if (run_in_interior(scene, at, &body) >= 0.0) {
        hit.kind = SW_HIT_INTERIOR;
        hit.body = body.id;
        hit.flags = is_under_floodwater(&body, point) ? SW_SAMPLE_WET : 0;
        return hit;
    }
    for (size_t cursor = 0; scene->next_body(scene->user, at, 0.0, 0.0, &cursor, &body);) {
        if (body.id != ignore && (hit.body == 0 || SW_SLOT_OF(body.id) < SW_SLOT_OF(hit.body)) &&
            sw_model_holds(body.model, sw_frame_to_local(body.frame, point))) {
            hit.kind = SW_HIT_BODY;
            hit.body = body.id;
        }
    }
    if (hit.body == 0) {
        test_water_and_ground(scene, &hit);
    }
    return hit;
}

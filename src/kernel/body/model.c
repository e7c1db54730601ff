#include "kernel/body/model.h"

#include <stdlib.h>

#include "kernel/body/floats.h"
#include "kernel/body/flood/holes.h"
#include "kernel/body/gear/gear.h"
#include "kernel/body/inertia.h"
#include "kernel/body/proportions.h"
#include "kernel/dmath.h"
#include "kernel/error.h"
#include "kernel/geometry/collision_mesh.h"
#include "kernel/vec.h"

#define DEFAULT_DENSITY 0.5  /* relative to fresh water */
#define SWIMMER_DENSITY 0.85 /* head above water, and deep enough to start swimming */

/* A box in the model's frame, and a sphere about `centre`, around all that is added. */
typedef struct envelope {
    sw_v3 min, max;
    sw_v3 centre;
    double radius;
} envelope;

static void envelop_ball(envelope *around, sw_v3 at, double radius)
{
    const sw_v3 reach = {radius, radius, radius};
    around->min = sw_v3_min(around->min, sw_v3_sub(at, reach));
    around->max = sw_v3_max(around->max, sw_v3_add(at, reach));
    around->radius = sw_max(around->radius, sw_v3_distance(at, around->centre) + radius);
}

static void envelop_local(envelope *around, const sw_collider *collider, sw_v3 at, double radius)
{
    const sw_v3 turned = sw_quat_rotate(sw_quat_loadf(collider->rotation), at);
    envelop_ball(around, sw_v3_add(sw_v3_loadf(collider->at), turned), radius);
}

static void envelop_collider(envelope *around, const sw_collider *collider)
{
    const float *size = collider->size;
    switch (collider->kind) {
    case SW_COLLIDER_SPHERE:
        envelop_local(around, collider, (sw_v3){0}, size[0]);
        break;
    case SW_COLLIDER_CAPSULE:
        envelop_local(around, collider, (sw_v3){0, size[1], 0}, size[0]);
        envelop_local(around, collider, (sw_v3){0, -size[1], 0}, size[0]);
        break;
    case SW_COLLIDER_BOX:
    case SW_COLLIDER_CYLINDER:
        for (int corner = 0; corner < 8; corner++) {
            const float z = size[collider->kind == SW_COLLIDER_BOX ? 2 : 0];
            const sw_v3 at = {corner & 1 ? size[0] : -size[0], corner & 2 ? size[1] : -size[1],
                              corner & 4 ? z : -z};
            envelop_local(around, collider, at, 0.0);
        }
        break;
    case SW_COLLIDER_CONVEX:
        for (uint32_t i = 0; i < collider->mesh.vertex_count; i++) {
            envelop_local(around, collider, sw_v3_loadf(collider->mesh.vertices[i]), 0.0);
        }
        break;
    }
}

sw_bounds sw_collider_bounds(const sw_collider *collider)
{
    envelope around = {.min = {INFINITY, INFINITY, INFINITY},
                       .max = {-INFINITY, -INFINITY, -INFINITY}};
    envelop_collider(&around, collider);
    sw_bounds bounds = {.radius = (float)around.radius};
    sw_v3_storef(around.min, bounds.min);
    sw_v3_storef(around.max, bounds.max);
    return bounds;
}

static void find_bounds(sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    envelope around = {.min = {INFINITY, INFINITY, INFINITY},
                       .max = {-INFINITY, -INFINITY, -INFINITY},
                       .centre = sw_v3_load(model->center_of_mass)};
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        envelop_collider(&around, &geometry->colliders[i]);
    }
    if (geometry->hull_kind == SW_HULL_SPHERE) {
        envelop_ball(&around, sw_v3_loadf(geometry->primitive.at), geometry->primitive.size[0]);
    } else if (model->float_mode == SW_FLOAT_HULL || geometry->collider_count == 0) {
        for (uint32_t i = 0; i < geometry->hull.vertex_count; i++) {
            envelop_ball(&around, sw_v3_loadf(geometry->hull.vertices[i]), 0.0);
        }
    }
    for (uint32_t i = 0; i < model->pontoon_count; i++) {
        envelop_ball(&around, sw_v3_loadf(model->pontoons[i].at), model->pontoons[i].radius);
    }
    if (around.min.x > around.max.x) {
        envelop_ball(&around, around.centre, 0.0);
    }
    sw_v3_storef(around.min, model->min);
    sw_v3_storef(around.max, model->max);
    model->radius = (float)around.radius;
}

static void find_outer_bounds(sw_model *model)
{
    const sw_traits *traits = &model->def->traits;
    envelope around = {sw_v3_loadf(model->min), sw_v3_loadf(model->max),
                       sw_v3_load(model->center_of_mass), model->radius};
    for (uint32_t i = 0; i < 8 * traits->interior_count; i++) {
        const sw_interior *box = &traits->interiors[i / 8];
        envelop_ball(&around,
                     (sw_v3){(i & 1 ? box->max : box->min)[0], (i & 2 ? box->max : box->min)[1],
                             (i & 4 ? box->max : box->min)[2]},
                     0.0);
    }
    for (uint32_t i = 0; i < traits->ladder_count; i++) {
        const sw_ladder *ladder = &traits->ladders[i];
        envelop_ball(&around, sw_v3_loadf(ladder->bottom), 0.5 * ladder->width);
        envelop_ball(&around, sw_v3_loadf(ladder->top), 0.5 * ladder->width);
    }
    for (uint32_t i = 0; model->mesh && i < model->mesh->vertex_count; i++) {
        envelop_ball(&around, sw_v3_loadf(model->mesh->vertices[i]), 0.0);
    }
    sw_v3_storef(around.min, model->outer.min);
    sw_v3_storef(around.max, model->outer.max);
    model->outer.radius = (float)around.radius;
}

void sw_model_attach_mesh(sw_model *model, const sw_collision_mesh *mesh)
{
    model->mesh = mesh;
    find_outer_bounds(model);
}

static sw_float_mode choose_float_mode(const sw_model_def *def)
{
    const sw_traits *traits = &def->traits;
    sw_float_mode mode = traits->float_mode;
    if (mode == SW_FLOAT_AUTO) {
        mode = traits->column || traits->swimmer ? SW_FLOAT_COLUMN : SW_FLOAT_HULL;
        if (traits->pontoon_count > 0 || traits->pontoon_preset != SW_PRESET_NONE) {
            mode = SW_FLOAT_PONTOONS;
        }
    }
    return mode == SW_FLOAT_HULL && def->geometry.hull_kind == SW_HULL_NONE ? SW_FLOAT_NONE : mode;
}

/* A preset's pontoons hold the volume of the shapes: one at their centroid, or four around it. */
static void place_preset(sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    const bool raft = model->def->traits.pontoon_preset == SW_PRESET_RAFT;
    const uint32_t count = raft ? 4 : 1;
    const double inset = raft ? 0.35 : 0.0;
    const double radius = sw_pow(geometry->volume / count * 3.0 / (4.0 * SW_PI), 1.0 / 3.0);
    find_bounds(model);
    for (uint32_t i = 0; i < count; i++) {
        const sw_v3 offset = {(i & 1 ? -inset : inset) * (model->max[0] - model->min[0]), 0.0,
                              (i & 2 ? -inset : inset) * (model->max[2] - model->min[2])};
        sw_pontoon *pontoon = &model->preset_pontoons[i];
        *pontoon = (sw_pontoon){.radius = (float)radius, .coefficient = 1.0F};
        sw_v3_storef(sw_v3_add(sw_v3_load(geometry->centroid), offset), pontoon->at);
    }
    model->pontoons = model->preset_pontoons;
    model->pontoon_count = count;
}

static sw_status choose_floats(sw_model *model, sw_error *error)
{
    const sw_traits *traits = &model->def->traits;
    model->float_mode = choose_float_mode(model->def);
    model->volume = model->def->geometry.volume;
    const bool preset =
        model->float_mode == SW_FLOAT_PONTOONS && traits->pontoon_preset != SW_PRESET_NONE;
    if ((preset || model->float_mode == SW_FLOAT_COLUMN) && !(model->volume >= 1e-12)) {
        const char *column_key = traits->swimmer ? "swimmer" : traits->column ? "column" : "float";
        return sw_fail(error, SW_INVALID,
                       "%s: needs \"shapes\" or a \"hull\" to take its size from",
                       preset ? "pontoon_preset" : column_key);
    }
    if (preset) {
        place_preset(model);
    } else if (model->float_mode == SW_FLOAT_PONTOONS) {
        model->pontoons = traits->pontoons;
        model->pontoon_count = traits->pontoon_count;
        model->volume = 0.0;
        for (uint32_t i = 0; i < model->pontoon_count; i++) {
            const double radius = model->pontoons[i].radius;
            model->volume += 4.0 / 3.0 * SW_PI * radius * radius * radius;
        }
    }
    return SW_OK;
}

static void find_mass(sw_model *model)
{
    const sw_traits *traits = &model->def->traits;
    const double usual = traits->swimmer ? SWIMMER_DENSITY : DEFAULT_DENSITY;
    const double density = isnan(traits->density) ? usual : traits->density;
    const double solid =
        model->def->geometry.volume > 0.0 ? model->def->geometry.volume : model->volume;
    model->mass = traits->mass;
    if (isnan(traits->mass)) {
        const double mass = solid > 0.0 ? density * SW_FRESH_WATER * solid : 1.0;
        model->mass = sw_clamp(mass, SW_MIN_MASS, SW_MAX_MASS);
    }
    /* A capsule holds far more than a person does, so a swimmer's mass alone would float it too
     * high to swim. */
    const bool real_water = !isnan(traits->mass) && isnan(traits->density) && !traits->swimmer;
    if (!real_water && model->volume > 0.0) {
        model->water_density = model->mass / (density * model->volume);
    }
}

static sw_status bound_colliders(sw_model *model, sw_error *error)
{
    const sw_geometry *geometry = &model->def->geometry;
    model->collider_bounds = calloc(geometry->collider_count + 1, sizeof(sw_bounds));
    if (!model->collider_bounds) {
        return sw_fail_memory(error);
    }
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        model->collider_bounds[i] = sw_collider_bounds(&geometry->colliders[i]);
    }
    return SW_OK;
}

static void fit_capsule(sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    const sw_traits *traits = &model->def->traits;
    model->walks =
        model->solid && traits->swimmer && traits->swimmer->walks && traits->walk_speed > 0.0F;
    if (!model->walks) {
        return;
    }
    sw_v3 min = {INFINITY, INFINITY, INFINITY}, max = sw_v3_negate(min);
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        if (!geometry->colliders[i].sensor) {
            min = sw_v3_min(min, sw_v3_loadf(model->collider_bounds[i].min));
            max = sw_v3_max(max, sw_v3_loadf(model->collider_bounds[i].max));
        }
    }
    const sw_v3 size = sw_v3_sub(max, min), middle = sw_v3_lerp(min, max, 0.5);
    const double radius = sw_max(0.5 * sw_min(sw_max(size.x, size.z), size.y), 1.0e-3);
    model->capsule = (sw_capsule){{(float)middle.x, (float)(min.y + radius), (float)middle.z},
                                  (float)radius,
                                  (float)sw_max(size.y - 2.0 * radius, 0.0),
                                  (float)sw_cos_turns(traits->swimmer->max_slope / 360.0)};
}

static sw_status derive(sw_model *model, const sw_settings *settings, sw_error *error)
{
    const sw_geometry *geometry = &model->def->geometry;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        model->solid |= !geometry->colliders[i].sensor;
        model->has_sensor |= geometry->colliders[i].sensor;
    }
    model->has_interior = model->def->traits.interior_count > 0;
    model->has_gear = sw_traits_have_gear(&model->def->traits);
    SW_TRY(bound_colliders(model, error));
    fit_capsule(model);
    SW_TRY(choose_floats(model, error));
    find_mass(model);
    sw_model_find_inertia(model);
    find_bounds(model);
    find_outer_bounds(model);
    if (!(model->radius <= SW_MAX_MODEL_SIZE)) {
        return sw_fail(error, SW_LIMIT,
                       "the model reaches %g m from its centre of mass; the limit is %g m",
                       model->radius, SW_MAX_MODEL_SIZE);
    }
    SW_TRY(sw_model_place_holes(model, error));
    SW_TRY(sw_model_check_proportions(model, error));
    return sw_floats_create(model, settings, error);
}

sw_status sw_model_create(const sw_model_def *def, sw_content_id id, const sw_settings *settings,
                          sw_model **model, sw_error *error)
{
    *model = NULL;
    SW_TRY(sw_traits_check(&def->traits, error));
    sw_model *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->id = id;
    made->def = def;
    const sw_status status = derive(made, settings, error);
    if (status != SW_OK) {
        sw_model_destroy(made);
        return status;
    }
    *model = made;
    return SW_OK;
}

void sw_model_destroy(sw_model *model)
{
    if (model) {
        sw_floats_destroy(model->floats);
        free(model->holes);
        free(model->collider_bounds);
        free(model);
    }
}

int32_t sw_model_interior_at(const sw_model *model, const double point[3])
{
    const sw_traits *traits = &model->def->traits;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        const sw_interior *box = &traits->interiors[i];
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            inside = inside && point[axis] >= box->min[axis] && point[axis] <= box->max[axis];
        }
        if (inside) {
            return (int32_t)i;
        }
    }
    return SW_OUTSIDE;
}

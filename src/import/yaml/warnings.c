/* Warnings for what is valid, but far more often a mistake than meant. */
#include "import/encoding.h"
#include "import/yaml/loader.h"
#include "kernel/body/flood/state.h"
#include "kernel/body/proportions.h"
#include "kernel/geometry/trace.h"
#include "kernel/sort.h"
#include "kernel/vec.h"

#define LIGHTEST_LIQUID 50.0 /* kg/m^3 */
#define MOST_STRETCH 1.1     /* of a rope's length, at the start */
#define ROPE_LEEWAY 0.1      /* metres besides */

sw_notes *sw_loader_notes_at(sw_loader *loader, const sw_where *where)
{
    sw_notes *notes = sw_world_notes(loader->world);
    sw_where_describe(where, notes->place, sizeof notes->place);
    return notes;
}

static bool runs_uphill(const sw_basin_def *river)
{
    const sw_path_point *first = &river->path[0];
    const sw_path_point *last = &river->path[river->path_count - 1];
    return last->at[1] > first->at[1] && first->speed > 0.0 && last->speed > 0.0;
}

void sw_warn_of_water(sw_loader *loader, const sw_where *where, const sw_basin_def *basin)
{
    for (int axis = 0; basin->kind == SW_BASIN_DRY && axis < 3; axis++) {
        const bool first = loader->caves_min[axis] == loader->caves_max[axis];
        loader->caves_min[axis] =
            fmin(basin->min[axis], first ? INFINITY : loader->caves_min[axis]);
        loader->caves_max[axis] =
            fmax(basin->max[axis], first ? -INFINITY : loader->caves_max[axis]);
    }
    if (basin->density < LIGHTEST_LIQUID) {
        const sw_where density = sw_where_key(where, "density");
        sw_notes_warn(sw_loader_notes_at(loader, &density),
                      "%g kg/m3 floats almost nothing; fresh water is 1000, and sea water 1025",
                      basin->density);
    }
    if (basin->kind == SW_BASIN_RIVER && runs_uphill(basin)) {
        const sw_where path = sw_where_key(where, "path");
        sw_notes_warn(sw_loader_notes_at(loader, &path),
                      "flows uphill; list the points going downstream");
    }
}

static void warn_of_place(sw_loader *loader, const sw_where *where, const sw_model *model,
                          const char *key, uint32_t index, double outside)
{
    const double diagonal = sw_model_diagonal(model);
    if (outside > diagonal) {
        const sw_where list = sw_where_key(where, key), item = sw_where_item(&list, index);
        sw_notes_warn(sw_loader_notes_at(loader, &item),
                      "reaches %.4g m outside a model that is %.3g m across; places are in metres, "
                      "in the model's frame",
                      outside, diagonal);
    }
}

/* Whether the hull walls a point in, and has a floor under it that its weight would sink, but
 * nothing above it. */
static bool is_in_open_well(const sw_model *model, sw_v3 point, double bottom)
{
    static const sw_v3 sides[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    const sw_trimesh *hull = &model->def->geometry.hull;
    for (size_t i = 0; i < SW_COUNT(sides); i++) {
        if (isinf(sw_trace_hull(hull, (sw_trace_ray){point, sides[i]}).distance)) {
            return false;
        }
    }
    const double drop = sw_trace_hull(hull, (sw_trace_ray){point, {0, -1, 0}}).distance;
    const sw_v3 size = sw_model_size(model);
    return isfinite(drop) &&
           isinf(sw_trace_hull(hull, (sw_trace_ray){point, {0, 1, 0}}).distance) &&
           model->mass > SW_FRESH_WATER * size.x * size.z * (point.y - drop - bottom);
}

/* It looks in three places along the middle, as a thwart may be in the way. */
static bool floats_swamped(const sw_model *model)
{
    const sw_trimesh *hull = &model->def->geometry.hull;
    if (model->float_mode != SW_FLOAT_HULL || model->water_density > 0.0) {
        return false;
    }
    sw_v3 min = {INFINITY, INFINITY, INFINITY}, max = sw_v3_negate(min);
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        min = sw_v3_min(min, sw_v3_loadf(hull->vertices[i]));
        max = sw_v3_max(max, sw_v3_loadf(hull->vertices[i]));
    }
    bool swamped = false;
    for (int i = 0; i < 3 && !swamped; i++) {
        sw_v3 point = sw_v3_lerp(min, max, 0.5);
        point.x += 0.13 * (i - 1) * (max.x - min.x);
        swamped = is_in_open_well(model, point, min.y);
    }
    return swamped;
}

void sw_warn_of_model(sw_loader *loader, const sw_where *where, const sw_model *model)
{
    const sw_traits *traits = &model->def->traits;
    if (floats_swamped(model)) {
        sw_notes_warn(sw_loader_notes_at(loader, where),
                      "is open above, so water presses on its inside too and it floats as if "
                      "swamped; give it a `hull` that closes over its top");
    }
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        warn_of_place(loader, where, model, "propellers", i,
                      sw_model_clearance(model, traits->propellers[i].at));
    }
    for (uint32_t i = 0; i < traits->foil_count; i++) {
        warn_of_place(loader, where, model, "foils", i,
                      sw_model_clearance(model, traits->foils[i].at));
    }
    for (uint32_t i = 0; i < traits->sail_count; i++) {
        warn_of_place(loader, where, model, "sails", i,
                      sw_model_clearance(model, traits->sails[i].at));
    }
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        warn_of_place(loader, where, model, "interiors", i,
                      sw_model_overhang(model, &traits->interiors[i]));
    }
}

/* An axis and an angle in degrees would normalise to a quaternion that barely turns. */
static void warn_of_rotation(sw_loader *loader, const sw_where *body)
{
    const sw_where rotation = sw_where_key(body, "rotation");
    const char *end;
    if (rotation.node->kind == SW_NODE_LIST &&
        fabs(sw_text_number(rotation.node->children[3].text, &end)) > 1.5) {
        sw_notes_warn(sw_loader_notes_at(loader, &rotation),
                      "is far from unit length, and was normalised; it is a quaternion "
                      "[x, y, z, w], not an axis and an angle");
    }
}

void sw_warn_of_body(sw_loader *loader, const sw_where *where, const sw_spawn *spawn)
{
    warn_of_rotation(loader, where);

    const sw_terrain *terrain = sw_world_terrain(loader->world);
    const double *at = spawn->position;
    const sw_model *model;
    if (!terrain || spawn->motion != SW_MOTION_DYNAMIC ||
        sw_where_key(where, "carrier").node->kind != SW_NODE_NULL ||
        sw_world_need_model(loader->world, spawn->model, &model, NULL) != SW_OK) {
        return;
    }
    bool in_caves = true;
    for (int axis = 0; axis < 3; axis++) {
        in_caves &= at[axis] >= loader->caves_min[axis] && at[axis] < loader->caves_max[axis];
    }
    const double ground = sw_terrain_height(terrain, at[0], at[2], NULL);
    const double reach = sw_v3_length(sw_v3_load(model->center_of_mass)) + model->radius;
    if (!in_caves && at[1] + reach < ground) {
        sw_notes_warn(sw_loader_notes_at(loader, where),
                      "starts under the ground, which is at y = %.4g there, so it will fall out of "
                      "the world",
                      ground);
    }
}

void sw_warn_of_joint(sw_loader *loader, const sw_where *where, const sw_joint_def *def)
{
    if (def->limits[0] > 0.0F || def->limits[1] < 0.0F) {
        const sw_where limits = sw_where_key(where, "limits");
        sw_notes_warn(sw_loader_notes_at(loader, &limits),
                      "the hinge starts outside them, and will be forced round by %g degrees; its "
                      "angle is 0 as the bodies lie at the start",
                      sw_max(def->limits[0], -def->limits[1]));
    }
    if (def->kind != SW_JOINT_ROPE || def->length == 0.0F) {
        return;
    }
    const double span = sw_joint_def_span(sw_world_scene(loader->world), def);
    if (span > MOST_STRETCH * def->length + ROPE_LEEWAY) {
        const sw_where length = sw_where_key(where, "length");
        sw_notes_warn(sw_loader_notes_at(loader, &length),
                      "is %g m, but the rope's ends start %.4g m apart, so it will haul them "
                      "together or break; leave this out for a rope that just reaches",
                      def->length, span);
    }
}

sw_status sw_drop_scenery_warnings(sw_loader *loader)
{
    const sw_scene *scene = sw_world_scene(loader->world);
    const size_t count = loader->warned.count > 0 ? scene->body_count : 0;
    sw_keyed *uses = sw_arena_alloc(&loader->arena, 2 * count, sizeof *uses);
    if (!uses) {
        return sw_fail_memory(loader->error);
    }
    for (size_t i = 0; i < count; i++) {
        const sw_spawn *spawn = &scene->bodies[i].spawn;
        const bool fixed =
            spawn->motion == SW_MOTION_STATIC || spawn->motion == SW_MOTION_KINEMATIC;
        uses[i] = (sw_keyed){sw_world_find_model(loader->world, spawn->model), fixed};
    }
    sw_keyed_sort_using(uses, count, uses + count);
    for (size_t i = loader->warned.count; i-- > 0;) {
        const sw_model_warnings *run = &loader->warned.at[i];
        size_t bodies = 0, fixed = 0;
        for (size_t at = sw_keyed_find(uses, count, run->model);
             at < count && uses[at].key == run->model; at++) {
            bodies++;
            fixed += uses[at].index;
        }
        if (bodies > 0 && fixed == bodies) {
            sw_notes_drop(sw_world_notes(loader->world), run->first, run->end);
        }
    }
    return SW_OK;
}

#include "kernel/body/floats.h"

#include <stdlib.h>

#include "kernel/body/facet_halves.h"
#include "kernel/body/lines.h"
#include "kernel/dmath.h"
#include "kernel/error.h"

#define WIDEST_PLANE 2.001 /* metres: a larger body takes more than one sample */
#define FINEST_GRID 1.5    /* metres between nodes */
#define FEWEST_CELLS 2.9   /* along any hull */
#define NARROW_CELLS 10.0  /* along a hull that is narrower than that */
#define MAX_CELLS_ALONG 16
#define EDGES_ALONG 3.2   /* at least this many span a hull */
#define EDGE_IN_CELLS 1.5 /* the longest edge of a facet: a cell's diagonal */

/* The mean of a curved surface over a square exceeds its middle by curvature times side^2 / 24. */
static void set_sampled_width(sw_float_constants *constants, double width)
{
    constants->footprint = (float)(width * width / 24.0);
    constants->shortest = (float)width;
}

static sw_status create_balls(const sw_model *model, const sw_pontoon *pontoons, uint32_t count,
                              sw_error *error)
{
    sw_floats *floats = model->floats;
    floats->balls = calloc(count, sizeof *floats->balls);
    if (!floats->balls) {
        return sw_fail_memory(error);
    }
    floats->ball_count = count;
    sw_v3 min = {0};
    sw_v3 max = {0};
    double largest = 0.0;
    double spread = 0.0;
    for (uint32_t i = 0; i < count; i++) {
        const sw_v3 at = sw_model_to_principal(model, sw_v3_loadf(pontoons[i].at));
        const float radius = pontoons[i].radius;
        floats->balls[i] = (sw_ball){
            .radius = radius,
            .coefficient = pontoons[i].coefficient,
            .entrained = 0.5F * radius,
        };
        sw_v3_storef(at, floats->balls[i].at);
        min = sw_v3_min(min, at);
        max = sw_v3_max(max, at);
        largest = sw_max(largest, radius);
        spread += sw_v3_dot(at, at) / count;
    }
    const double span = sw_max(sw_max(max.x - min.x, max.y - min.y), max.z - min.z);
    floats->method = span <= WIDEST_PLANE ? SW_METHOD_BALLS : SW_METHOD_WIDE_BALLS;
    floats->constants.girth = (float)largest;
    floats->constants.footprint = (float)(largest * largest / 8.0);
    floats->constants.shortest = (float)(2.0 * largest);
    if (floats->method == SW_METHOD_BALLS) {
        floats->constants.footprint += (float)(spread / 4.0);
        floats->constants.shortest = (float)sw_max(span, 2.0 * largest);
    } else {
        floats->constants.reach = (float)largest;
    }
    return SW_OK;
}

static void measure_box(sw_floats *floats, const sw_facet_mesh *mesh)
{
    sw_v3 min = mesh->vertices[0];
    sw_v3 max = min;
    for (uint32_t i = 1; i < mesh->vertex_count; i++) {
        min = sw_v3_min(min, mesh->vertices[i]);
        max = sw_v3_max(max, mesh->vertices[i]);
    }
    sw_v3_storef(sw_v3_lerp(min, max, 0.5), floats->box_centre);
    sw_v3_storef(sw_v3_scale(sw_v3_sub(max, min), 0.5), floats->box_half);

    const float *half = floats->box_half;
    for (int axis = 0; axis < 3; axis++) {
        int rank = 0;
        for (int other = 0; other < 3; other++) {
            rank += half[other] > half[axis] || (half[other] == half[axis] && other < axis);
        }
        floats->axes_by_length[rank] = axis;
    }
}

/* Returns the distance between nodes. With half of SW_MAX_GRID_NODES, a ship's forces would be over
 * 2% from those of dense sampling. */
static double plan_grid(sw_floats *floats, double length, double width)
{
    const double wanted = sw_clamp(0.7 * width, length / NARROW_CELLS, length / FEWEST_CELLS);
    const double finest = sw_min(FINEST_GRID, wanted);
    const double spacing =
        sw_max(sw_max(finest, length / MAX_CELLS_ALONG), sqrt(length * width / SW_MAX_GRID_NODES));
    const double along = sw_clamp(ceil(length / spacing), 2.0, MAX_CELLS_ALONG);
    const double across = sw_clamp(ceil(width / spacing), 2.0, floor(SW_MAX_GRID_NODES / along));
    floats->cells[0] = (uint32_t)along;
    floats->cells[1] = (uint32_t)across;
    return sw_max(length / along, width / across);
}

/* Gives the longest edge that a facet may have. */
static double plan_sampling(const sw_model *model)
{
    sw_floats *floats = model->floats;
    const double length = 2.0 * floats->box_half[floats->axes_by_length[0]];
    const double width = 2.0 * floats->box_half[floats->axes_by_length[1]];
    floats->constants.girth = (float)(0.5 * width);
    if (length <= WIDEST_PLANE) {
        floats->method = SW_METHOD_PLANE;
        set_sampled_width(&floats->constants, sqrt(0.5 * (length * length + width * width)));
        return INFINITY;
    }
    const double spacing = plan_grid(floats, length, width);
    floats->method = SW_METHOD_GRID;
    floats->constants.shortest = (float)(2.0 * spacing);
    return sw_min(EDGE_IN_CELLS * spacing, length / EDGES_ALONG);
}

static sw_status cut_facets(const sw_model *model, sw_facet_mesh *mesh, sw_error *error)
{
    const sw_floats *floats = model->floats;
    const double longest = plan_sampling(model);
    if (floats->method == SW_METHOD_GRID && model->def->geometry.hull_kind == SW_HULL_SPHERE) {
        sw_facet_mesh_refine(mesh, 0.0, SW_MAX_FACETS);
        sw_facet_mesh_round(mesh, sw_v3_loadf(floats->centroid), model->volume);
        return SW_OK;
    }
    sw_centre_plane plane;
    bool halved = false;
    if (floats->lines) {
        const sw_v3 across = sw_v3_unit(sw_v3_cross(floats->lines->ahead, floats->lines->up));
        SW_TRY(sw_facet_mesh_halve(mesh, across, &plane, &halved, error));
    }
    sw_facet_mesh_refine(mesh, longest, halved ? SW_MAX_FACETS / 2 : SW_MAX_FACETS);
    if (halved) {
        sw_facet_mesh_mirror(mesh, &plane);
    }
    return SW_OK;
}

static sw_status create_hull(const sw_model *model, const sw_settings *settings, sw_error *error)
{
    const sw_geometry *geometry = &model->def->geometry;
    const float radius = geometry->primitive.size[0];
    if (geometry->hull_kind == SW_HULL_SPHERE && 2.0 * radius <= WIDEST_PLANE) {
        sw_pontoon ball = {.radius = radius, .coefficient = 1.0F};
        memcpy(ball.at, geometry->primitive.at, sizeof ball.at);
        return create_balls(model, &ball, 1, error);
    }
    sw_facet_mesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh) {
        return sw_fail_memory(error);
    }
    mesh->vertex_count = geometry->hull.vertex_count;
    mesh->triangle_count = geometry->hull.triangle_count;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->vertices[i] = sw_model_to_principal(model, sw_v3_loadf(geometry->hull.vertices[i]));
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        mesh->triangles[i / 3][i % 3] = (uint16_t)geometry->hull.triangles[i / 3][i % 3];
    }
    measure_box(model->floats, mesh);
    sw_status status = sw_lines_create(model, mesh, settings->gravity, error);
    if (status == SW_OK) {
        status = cut_facets(model, mesh, error);
    }
    if (status == SW_OK) {
        status = sw_facet_mesh_group(mesh, sw_quat_loadf(model->principal_axes), error);
    }
    if (status == SW_OK) {
        status = sw_facets_create(model->floats, mesh, error);
    }
    free(mesh);
    return status;
}

static void create_column(const sw_model *model, const sw_settings *settings)
{
    const sw_column *stated = model->def->traits.column;
    sw_float_constants *constants = &model->floats->constants;
    const float height =
        stated && !isnan(stated->height) ? stated->height : model->max[1] - model->min[1];
    const double drag = stated ? stated->drag : SW_COLUMN_DRAG;
    model->floats->method = SW_METHOD_COLUMN;
    constants->column_bottom = (float)(model->min[1] - model->center_of_mass[1]);
    constants->column_height = (float)sw_max(height, 1e-4);
    constants->column_drag = (float)(sw_exp(drag / settings->tick_rate) - 1.0);
    memset(constants->precession, 0, sizeof constants->precession);
    set_sampled_width(constants,
                      sw_max(model->max[0] - model->min[0], model->max[2] - model->min[2]));
}

/* Half its thickness, though a thin plate need not be followed through its own. */
static float find_stride(const sw_model *model)
{
    float thickness = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        thickness = fminf(thickness, model->max[axis] - model->min[axis]);
    }
    return fmaxf(0.5F * thickness, 0.25F * model->radius);
}

static sw_float_constants common_constants(const sw_model *model)
{
    sw_float_constants constants = {
        .radius = model->radius,
        .mass = (float)model->mass,
        .water_density = (float)model->water_density,
        .damping = model->def->traits.damping,
        .drag = model->def->traits.drag,
        .volume = (float)sw_max(model->volume, 1e-12),
        .column_height = 1.0F,
        .stride = find_stride(model),
    };
    memcpy(constants.axes, model->principal_axes, sizeof constants.axes);
    sw_v3_storef(sw_v3_load(model->center_of_mass), constants.center_of_mass);
    const float *moments = model->moments;
    for (int i = 0; i < 3; i++) {
        constants.moments[i] = moments[i];
        constants.precession[i] =
            (float)sw_clamp((moments[(i + 1) % 3] - moments[(i + 2) % 3]) / moments[i], -1.0, 1.0);
    }
    return constants;
}

static float find_clearance(const sw_model *model)
{
    const sw_traits *traits = &model->def->traits;
    double clearance = model->radius;
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        const sw_propeller *propeller = &traits->propellers[i];
        const sw_v3 at = sw_model_to_principal(model, sw_v3_loadf(propeller->at));
        clearance = sw_max(clearance, sw_v3_length(at) + propeller->radius);
    }
    for (uint32_t i = 0; i < traits->foil_count; i++) {
        const sw_v3 at = sw_model_to_principal(model, sw_v3_loadf(traits->foils[i].at));
        clearance = sw_max(clearance, sw_v3_length(at) + 0.5 * sw_foil_span(&traits->foils[i]));
    }
    return (float)clearance;
}

sw_status sw_floats_create(sw_model *model, const sw_settings *settings, sw_error *error)
{
    sw_floats *floats = model->floats = calloc(1, sizeof *floats);
    if (!floats) {
        return sw_fail_memory(error);
    }
    const sw_traits *traits = &model->def->traits;
    const sw_v3 centroid = sw_model_to_principal(model, sw_v3_load(model->def->geometry.centroid));
    sw_v3_storef(centroid, floats->centroid);
    floats->constants = common_constants(model);
    floats->constants.reach = (float)sw_v3_length(centroid);
    floats->has_parts = traits->propeller_count + traits->foil_count + traits->sail_count > 0;
    floats->clearance = find_clearance(model);
    SW_TRY(sw_panels_create(model, &floats->panels, error));
    switch (model->float_mode) {
    case SW_FLOAT_HULL:
        return create_hull(model, settings, error);
    case SW_FLOAT_PONTOONS:
        return create_balls(model, model->pontoons, model->pontoon_count, error);
    case SW_FLOAT_COLUMN:
        create_column(model, settings);
        return SW_OK;
    default:
        return SW_OK;
    }
}

void sw_floats_destroy(sw_floats *floats)
{
    if (floats) {
        free(floats->panels.blocks);
        free(floats->balls);
        free(floats->lines);
        free(floats->facets);
        free(floats->vertices);
        free(floats);
    }
}

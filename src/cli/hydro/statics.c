/* How a model lies in still water. */
#include "cli/hydro/hydro.h"
#include "content/shape/measure.h"
#include "import/shape/fit.h"
#include "kernel/dmath.h"

/* What a model floats by: a mesh, or balls. */
typedef struct float_shape {
    sw_mesh mesh;
    const sw_pontoon *balls;
    uint32_t ball_count;
    sw_pontoon sphere;
    sw_v3 axis; /* the long one */
    sw_v3 center_of_mass;
    double size;
    double displaced;
} float_shape;

static const sw_v3 upright = {0, 1, 0};

static sw_immersion immerse(const float_shape *self, sw_plane plane)
{
    sw_immersion wet = sw_mesh_immerse(&self->mesh, plane);
    for (const sw_pontoon *ball = self->balls; ball < self->balls + self->ball_count; ball++) {
        const sw_v3 centre = sw_v3_loadf(ball->at);
        const double radius = ball->radius;
        const double depth = sw_clamp(radius - sw_plane_height(plane, centre), 0.0, 2.0 * radius);
        const double volume = ball->coefficient * SW_PI * depth * depth * (radius - depth / 3.0);
        wet.volume += volume;
        wet.moment = sw_v3_along(wet.moment, centre, volume);
    }
    return wet;
}

static void span_along(const float_shape *self, sw_v3 direction, double span[2])
{
    sw_mesh_span(&self->mesh, direction, span);
    for (const sw_pontoon *ball = self->balls; ball < self->balls + self->ball_count; ball++) {
        const double centre = sw_v3_dot(direction, sw_v3_loadf(ball->at));
        span[0] = sw_min(span[0], centre - ball->radius);
        span[1] = sw_max(span[1], centre + ball->radius);
    }
}

static sw_plane waterplane(const float_shape *self, sw_v3 up)
{
    if (self->ball_count == 0) {
        return sw_mesh_waterplane(&self->mesh, up, self->displaced);
    }
    double span[2];
    span_along(self, up, span);
    sw_plane plane = {up, 0.0};
    for (int step = 0; step < 50; step++) {
        plane.offset = (span[0] + span[1]) / 2.0;
        span[immerse(self, plane).volume > self->displaced] = plane.offset;
    }
    return plane;
}

/* Where buoyancy acts, seen from the centre of mass. */
typedef struct lever {
    sw_plane waterplane;
    double ahead;
    double abeam; /* towards the side that positive heel lowers: starboard, with the bow at +x */
} lever;

/* Angles are in radians. */
static lever lever_at(const float_shape *self, double heel, double trim)
{
    const sw_v3 side = sw_v3_cross(self->axis, upright);
    const sw_v3 heeled = sw_v3_along(sw_v3_scale(upright, cos(heel)), side, -sin(heel));
    const sw_v3 up = sw_v3_along(sw_v3_scale(heeled, cos(trim)), self->axis, -sin(trim));
    const sw_v3 abeam = sw_v3_cross(self->axis, heeled);
    const sw_plane plane = waterplane(self, up);
    const sw_immersion wet = immerse(self, plane);
    const sw_v3 offset =
        sw_v3_sub(sw_v3_scale(wet.moment, 1.0 / sw_max(wet.volume, 1e-300)), self->center_of_mass);
    return (lever){plane, sw_v3_dot(offset, sw_v3_cross(up, abeam)), sw_v3_dot(offset, abeam)};
}

/* Follows the trimming moment from level to where it first changes sign. */
static double free_trim(const float_shape *self, double heel)
{
    const double ahead = lever_at(self, heel, 0.0).ahead;
    if (fabs(ahead) < 1e-5 * self->size) {
        return 0.0;
    }
    double near = 0.0, far = copysign(0.01, -ahead);
    while (fabs(far) < SW_PI && lever_at(self, heel, far).ahead * ahead > 0.0) {
        near = far;
        far += copysign(sw_min(fabs(far), 0.1), far);
    }
    for (int step = 0; step < 20; step++) {
        const double middle = (near + far) / 2.0;
        *(lever_at(self, heel, middle).ahead * ahead > 0.0 ? &near : &far) = middle;
    }
    return (near + far) / 2.0;
}

static double arm_at(const float_shape *self, double degrees)
{
    const double heel = degrees * SW_PI / 180.0;
    return lever_at(self, heel, free_trim(self, heel)).abeam;
}

static double find_rest(const float_shape *self, const cli_statics *statics)
{
    const bool balanced = fabs(statics->arms[0]) <= statics->margin * 0.1;
    if (balanced && statics->gm >= -statics->margin) {
        return 0.0;
    }
    const double way = balanced || statics->arms[0] < 0.0 ? 1.0 : -1.0;
    double near = 0.0, far = CLI_HEEL_STEP;
    while (far < 180.0 && way * arm_at(self, way * far) < 0.0) {
        near = far;
        far += CLI_HEEL_STEP;
    }
    for (int step = 0; step < 12; step++) {
        const double middle = (near + far) / 2.0;
        *(way * arm_at(self, way * middle) < 0.0 ? &near : &far) = middle;
    }
    return way * far;
}

static void find_stability(const float_shape *self, bool level, cli_statics *statics)
{
    const double nudge = 1e-4;
    const double trim = level ? 0.0 : free_trim(self, 0.0);
    const sw_plane plane = lever_at(self, 0.0, trim).waterplane;
    statics->trim = trim * 180.0 / SW_PI;
    statics->gm =
        (lever_at(self, nudge, trim).abeam - lever_at(self, -nudge, trim).abeam) / (2.0 * nudge);
    if (!statics->sinks) {
        double span[2];
        span_along(self, plane.normal, span);
        statics->draft = plane.offset - span[0];
        if (plane.normal.y > 0.1) {
            statics->waterline = self->center_of_mass.y -
                                 sw_plane_height(plane, self->center_of_mass) / plane.normal.y;
        }
    }
    for (int i = 0; i < CLI_HEELS; i++) {
        statics->arms[i] = arm_at(self, i * CLI_HEEL_STEP);
    }
    statics->rest_heel = find_rest(self, statics);
}

static sw_status load_shape(const sw_model *model, float_shape *self, sw_error *error)
{
    const sw_geometry *geometry = &model->def->geometry;
    self->center_of_mass = sw_v3_load(model->center_of_mass);
    if (model->float_mode == SW_FLOAT_PONTOONS) {
        self->balls = model->pontoons;
        self->ball_count = model->pontoon_count;
    } else if (geometry->hull_kind == SW_HULL_SPHERE) {
        self->sphere = (sw_pontoon){.radius = geometry->primitive.size[0], .coefficient = 1.0F};
        sw_v3_storef(sw_v3_loadf(geometry->primitive.at), self->sphere.at);
        self->balls = &self->sphere;
        self->ball_count = 1;
    } else {
        sw_mesh_append_stored(&self->mesh, &geometry->hull);
    }
    double x[2], z[2];
    span_along(self, (sw_v3){1, 0, 0}, x);
    span_along(self, (sw_v3){0, 0, 1}, z);
    self->axis = sw_long_axis(x[1] - x[0], z[1] - z[0]);
    self->size = sw_min(x[1] - x[0], z[1] - z[0]);
    return sw_mesh_status(&self->mesh, error);
}

static sw_status check_waterline(double waterline, const double span[2], sw_error *error)
{
    if (waterline <= span[0] || waterline > span[1] + 1e-6 * (span[1] - span[0])) {
        return sw_fail(error, SW_INVALID,
                       "--waterline %g misses the model, which floats by what lies between y = %g "
                       "and %g",
                       waterline, span[0], span[1]);
    }
    return SW_OK;
}

static void load_to(cli_statics *statics, double volume)
{
    statics->sinks = volume > statics->capacity * (1.0 + 1e-6);
    statics->displaced = sw_min(volume, statics->capacity);
}

static sw_status solve_shape(float_shape *self, double volume, double waterline,
                             cli_statics *statics, sw_error *error)
{
    double span[2];
    span_along(self, upright, span);
    SW_TRY(check_waterline(waterline, span, error));
    statics->capacity = immerse(self, (sw_plane){upright, span[1] + 1.0}).volume;
    statics->long_axis = self->axis.x > 0.0 ? 'x' : 'z';
    statics->margin = 1e-3 * self->size;
    load_to(statics,
            isnan(waterline) ? volume : immerse(self, (sw_plane){upright, waterline}).volume);
    self->displaced = statics->displaced;
    if (self->displaced > 0.0) {
        find_stability(self, !isnan(waterline), statics);
    }
    return SW_OK;
}

/* A column's lift follows its wet height, and it feels no torque. */
static sw_status solve_column(const sw_model *model, double volume, double waterline,
                              cli_statics *statics, sw_error *error)
{
    const sw_column *stated = model->def->traits.column;
    const bool has_height = stated && !isnan(stated->height);
    const double span[2] = {model->min[1],
                            has_height ? model->min[1] + stated->height : model->max[1]};
    SW_TRY(check_waterline(waterline, span, error));
    const double area = model->volume / (span[1] - span[0]);
    statics->capacity = model->volume;
    load_to(statics, isnan(waterline) ? volume : area * (waterline - span[0]));
    if (!statics->sinks) {
        statics->draft = statics->displaced / area;
        statics->waterline = span[0] + statics->draft;
    }
    return SW_OK;
}

sw_status cli_statics_solve(const sw_model *model, double water_density, double waterline,
                            cli_statics *statics, sw_error *error)
{
    const double volume =
        model->mass / (model->water_density > 0.0 ? model->water_density : water_density);
    *statics = (cli_statics){.sinks = true, .waterline = NAN, .draft = NAN, .gm = NAN};
    if (model->float_mode == SW_FLOAT_NONE) {
        return SW_OK;
    }
    if (model->float_mode == SW_FLOAT_COLUMN) {
        return solve_column(model, volume, waterline, statics, error);
    }
    float_shape self = {0};
    sw_status status = load_shape(model, &self, error);
    if (status == SW_OK) {
        status = solve_shape(&self, volume, waterline, statics, error);
    }
    sw_mesh_free(&self.mesh);
    return status;
}

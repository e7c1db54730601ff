#include "cli/hydro/hydro.h"
#include "cli/cli.h"
#include "cli/output.h"
#include "content/world.h"
#include "kernel/vec.h"

typedef struct request {
    const char *world, *model;
    double waterline, density;
    const char *plot;
    bool json;
} request;

#define IN(member) SW_OPTION_IN(request, member)

static const sw_option options[] = {
    {.argument = "WORLD", IN(world)},
    {.argument = "MODEL",
     IN(model),
     .missing = "give a world file and the name of one of its models"},
    {"waterline", "Y", "Load the model until it floats level at this y of its own", IN(waterline),
     -1e5, 1e5},
    {"density", "KG/M3", "Of the water (default 1000; the sea is 1025)", IN(density), 10.0, 1e5},
    {"plot", "FILE", "Also draw the righting curve as a PNG", IN(plot)},
    {"json", NULL, "Print one JSON object", IN(json)},
    {0},
};

/* Degrees of heel or trim that earn a warning. */
#define NOTABLE_HEEL 2.0
#define NOTABLE_TRIM 10.0
/* And a width of this many lengths. */
#define NOTABLE_BEAM 1.25

static double density_felt(const request *r, const sw_model *model)
{
    return model->water_density > 0.0 ? model->water_density : r->density;
}

static void warn(const request *r, const sw_model *model, const cli_statics *statics)
{
    const char *name = model->def->name;
    const double heel = fabs(statics->rest_heel);
    if (statics->sinks) {
        fprintf(stderr,
                "warning: %s will sink: it weighs %.7g kg, and fully under it is held up by %.7g "
                "kg; lower its mass or density, or give it more to float by\n",
                name, model->mass, statics->capacity * density_felt(r, model));
    } else if (statics->gm < -statics->margin) {
        fprintf(stderr,
                "warning: %s will capsize%s: GM is %.3g m, so it is unstable upright and rolls to "
                "%.0f degrees; lower its center_of_mass or widen it\n",
                name, heel < 60.0 ? " or loll" : "", statics->gm, heel);
    } else if (heel >= NOTABLE_HEEL) {
        fprintf(stderr,
                "warning: %s will %s %.0f degrees, as its center_of_mass is off to one side\n",
                name, heel < 60.0 ? "list by" : "capsize, rolling to", heel);
    }
    if (!statics->sinks && fabs(statics->trim) >= NOTABLE_TRIM) {
        fprintf(stderr, "warning: %s will trim by %.0f degrees; move its center_of_mass to %c%c\n",
                name, fabs(statics->trim), statics->trim > 0.0 ? '-' : '+', statics->long_axis);
    }
}

static bool is_driven_along_x(const sw_traits *traits)
{
    bool driven = traits->sail_count > 0;
    SW_EACH (const sw_propeller, propeller, traits->propellers, traits->propeller_count) {
        driven |= fabsf(propeller->direction[0]) > fabsf(propeller->direction[2]);
    }
    return driven;
}

/* Artwork seldom has the bow, or the origin, that gear copied from another boat expects. */
static void warn_of_gear(const sw_model *model, const cli_statics *statics)
{
    const sw_traits *traits = &model->def->traits;
    const sw_v3 size = sw_model_size(model);
    if (is_driven_along_x(traits) && size.z > NOTABLE_BEAM * size.x) {
        fprintf(stderr,
                "warning: %s will go sideways: its bow is +x, but it is %.3g m long and %.3g m "
                "wide; change its shapes' `rotation` by a quarter turn about y\n",
                model->def->name, size.x, size.z);
    }
    if (isnan(statics->waterline) || fabs(statics->rest_heel) >= NOTABLE_HEEL) {
        return;
    }
    const int along = statics->long_axis == 'z' ? 2 : 0;
    const double slope = tan(statics->trim * M_PI / 180.0);
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        const sw_propeller *propeller = &traits->propellers[i];
        const double surface =
            statics->waterline + slope * (propeller->at[along] - model->center_of_mass[along]);
        if (propeller->at[1] > surface) {
            fprintf(stderr,
                    "warning: %s has propellers[%u] %.3g m above the water, where it gives little "
                    "or no thrust; lower its `at` to under y = %.3g\n",
                    model->def->name, i, propeller->at[1] - surface, surface);
        }
    }
}

static void warn_of_fill(const sw_model *model)
{
    const sw_traits *traits = &model->def->traits;
    double volume = 0.0;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        volume += traits->interiors[i].fill * sw_interior_capacity(&traits->interiors[i]);
    }
    if (volume > 0.0) {
        fprintf(
            stderr,
            "warning: %s is shown dry: these figures leave out the %.4g m3 of water that `fill` "
            "puts in its interiors, and its free surface; `seaway simulate` has both\n",
            model->def->name, volume);
    }
}

static void print_json(const sw_model *model, const cli_statics *statics)
{
    json_t *curve = json_array();
    for (int i = 0; i < CLI_HEELS && !isnan(statics->gm); i += CLI_REPORTED_HEELS) {
        json_array_append_new(curve, json_pack("{si so}", "heel", i * CLI_HEEL_STEP, "arm",
                                               sw_json_number(statics->arms[i])));
    }
    const sw_geometry *geometry = &model->def->geometry;
    const sw_reduction *lost = &geometry->reduction;
    json_t *reduction = lost->triangles == 0
                            ? json_null()
                            : json_pack("{si sf sf}", "from", (int)lost->triangles, "volume_error",
                                        lost->volume_error, "arm_error", lost->arm_error);
    cli_print_json(json_pack(
        "{sf sf so so sf sf sf so so sb si so s[fff] s[fff]}", "volume", statics->capacity, "mass",
        model->mass, "waterline", sw_json_number(statics->waterline), "draft",
        sw_json_number(statics->draft), "displaced", statics->displaced, "trim", statics->trim,
        "heel", statics->rest_heel, "gm", sw_json_number(statics->gm), "gz", curve, "sinks",
        statics->sinks, "triangles", (int)geometry->hull.triangle_count, "reduction", reduction,
        "min", model->min[0], model->min[1], model->min[2], "max", model->max[0], model->max[1],
        model->max[2]));
}

static void print_means(const sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    const sw_reduction *lost = &geometry->reduction;
    printf("%s floats by ", model->def->name);
    if (model->float_mode == SW_FLOAT_PONTOONS) {
        printf("%u pontoon%s\n", model->pontoon_count, model->pontoon_count == 1 ? "" : "s");
    } else if (model->float_mode != SW_FLOAT_HULL) {
        puts(model->float_mode == SW_FLOAT_NONE ? "nothing" : "a column, which feels no torque");
    } else if (geometry->hull_kind != SW_HULL_MESH) {
        puts(geometry->hull_kind == SW_HULL_BOX ? "a box" : "a sphere");
    } else {
        printf("a hull of %u triangles\n", geometry->hull.triangle_count);
    }
    if (model->float_mode == SW_FLOAT_HULL && lost->triangles > 0) {
        printf("  reduced from    %u, with errors up to %.2g%% in displacement and %.2g m in "
               "righting arm\n",
               lost->triangles, 100.0 * lost->volume_error, lost->arm_error);
    }
}

static double tidy(double metres)
{
    return fabs(metres) < 5e-4 ? 0.0 : metres;
}

static void print_table(const request *r, const sw_model *model, const cli_statics *statics)
{
    const double *centre = model->center_of_mass;
    print_means(model);
    const sw_v3 size = sw_model_size(model);
    printf("  size            %.3f m long (x), %.3f high (y), %.3f wide (z)\n", size.x, size.y,
           size.z);
    printf("  bounds          [%.3f, %.3f, %.3f] to [%.3f, %.3f, %.3f]\n", tidy(model->min[0]),
           tidy(model->min[1]), tidy(model->min[2]), tidy(model->max[0]), tidy(model->max[1]),
           tidy(model->max[2]));
    printf("  volume          %.6g m3\n", statics->capacity);
    printf("  mass            %.7g kg, centred at [%.3f, %.3f, %.3f]\n", model->mass,
           tidy(centre[0]), tidy(centre[1]), tidy(centre[2]));
    printf("  displacement    %.6g m3, %.1f%% of its volume, carrying %.7g kg\n",
           statics->displaced, 100.0 * statics->displaced / sw_max(statics->capacity, 1e-300),
           statics->displaced * density_felt(r, model));
    if (!isnan(statics->draft)) {
        printf("  draft           %.3f m, to its lowest point\n", statics->draft);
    }
    if (!isnan(statics->waterline)) {
        printf("  waterline       y = %.3f at the centre of mass\n", tidy(statics->waterline));
    }
    if (!isnan(statics->gm)) {
        printf("  trim            %.2f degrees\n", tidy(statics->trim));
        printf("  GM              %.3f m\n", tidy(statics->gm));
        cli_curve_print(statics);
    }
}

static sw_status report(void *values, const sw_world *world, sw_error *error)
{
    const request *r = values;
    const sw_model *model;
    cli_statics statics;
    SW_TRY(sw_world_need_model(world, r->model, &model, error));
    SW_TRY(cli_statics_solve(model, r->density, r->waterline, &statics, error));
    if (r->plot && isnan(statics.gm)) {
        return sw_fail(error, SW_INVALID,
                       "--plot: %s has no righting curve, as it has no hull or pontoons to turn it",
                       r->model);
    }
    if (r->json) {
        print_json(model, &statics);
    } else {
        print_table(r, model, &statics);
    }
    fflush(stdout);
    warn(r, model, &statics);
    warn_of_gear(model, &statics);
    warn_of_fill(model);
    return r->plot ? cli_curve_draw(&statics, r->model, r->plot, error) : SW_OK;
}

int cli_hydro(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = options,
        .args_doc = "WORLD MODEL",
        .doc = "Show how a model floats in still water: draft, displacement, GM and the righting "
               "curve. Warn if it will sink or capsize."};
    request r = {.waterline = NAN, .density = 1000.0};
    sw_options_parse(&line, argc, argv, &r);
    return cli_with_world(r.world, &r, report);
}

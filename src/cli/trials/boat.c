#include "cli/trials/boat.h"

#include <stdio.h>
#include <string.h>

#include "cli/trials/run.h"
#include "content/shape/measure.h"
#include "kernel/body/state.h"
#include "kernel/bounds.h"
#include "kernel/water/define.h"

#define TICKS_PER_UNIT_TIME 100.0 /* a ship gains nothing from more */
#define LEAST_UNIT_TICKS 10.0
#define CAPSIZED_AT_REST 60.0 /* degrees */
#define FRESH_WATER 1000.0

sw_status cli_calm_create(const cli_calm *calm, sw_world **world, sw_error *error)
{
    char text[512];
    snprintf(text, sizeof text,
             "seaway: 1\ntick_rate: %u\ngravity: %.17g\n"
             "water: [{name: calm, kind: ocean, density: %.17g}]\n"
             "weather: [{tick: 0, over: %.17g, wind: {speed: %.17g, direction: 180}}]\n",
             calm->tick_rate, calm->gravity, calm->density, calm->wind_rise, calm->wind);
    return sw_world_parse(text, strlen(text), "the water for trials", world, error);
}

/* The density of a world's first ocean, else of its first water, else of fresh water. */
static double density_of(const sw_world *world)
{
    const sw_basin_def *first = NULL, *basin;
    for (sw_water_id id = 1; (basin = sw_water_basin(sw_world_water(world), id)); id++) {
        if (basin->kind == SW_BASIN_OCEAN) {
            return basin->density;
        }
        if (!first && basin->kind <= SW_BASIN_RIVER) {
            first = basin;
        }
    }
    return first ? first->density : FRESH_WATER;
}

/* A model is compiled for one tick rate, so the calm world gets its own copy. */
static sw_status copy_model(const sw_world *world, const char *name, cli_boat *boat,
                            sw_error *error)
{
    const sw_item *item;
    SW_TRY(sw_world_need(world, SW_ITEM_MODEL, name, &item, error));
    const sw_model *model = item->value;
    const sw_settings *settings = sw_world_settings(world);
    const double unit_time = sqrt((model->max[0] - model->min[0]) / settings->gravity);
    const double rate =
        sw_clamp(ceil(TICKS_PER_UNIT_TIME / unit_time), SW_MIN_TICK_RATE, settings->tick_rate);
    const cli_calm calm = {
        .tick_rate = (uint32_t)rate, .gravity = settings->gravity, .density = boat->density};
    SW_TRY(cli_calm_create(&calm, &boat->world, error));
    SW_TRY(sw_world_add(boat->world, item->bytes, item->size, error));
    SW_TRY(sw_world_commit(boat->world, error));
    return sw_world_need_model(boat->world, name, &boat->model, error);
}

static void set_scales(cli_boat *boat, double length)
{
    const sw_settings *settings = sw_world_settings(boat->world);
    boat->length = length;
    boat->unit_speed = sqrt(settings->gravity * length);
    boat->unit_time =
        sw_max(sqrt(length / settings->gravity), LEAST_UNIT_TICKS / settings->tick_rate);
}

/* Of the hull under y = 0; not positive if none of it is. */
static double wet_length(const sw_trimesh *hull, const sw_body_state *state)
{
    const sw_quat rotation = sw_quat_loadf(state->rotation);
    double stern = INFINITY, bow = -INFINITY;
    for (uint32_t i = 0; i < hull->triangle_count; i++) {
        sw_v3 corners[3], wet[4];
        for (int k = 0; k < 3; k++) {
            corners[k] =
                sw_quat_rotate(rotation, sw_v3_loadf(hull->vertices[hull->triangles[i][k]]));
        }
        const size_t count =
            sw_polygon_clip(corners, 3, (sw_plane){{0, 1, 0}, -state->position[1]}, wet);
        for (size_t k = 0; k < count; k++) {
            stern = sw_min(stern, wet[k].x);
            bow = sw_max(bow, wet[k].x);
        }
    }
    return bow - stern;
}

/* Starts from the hydrostatics, and lets the step find its own rest from there. */
static cli_fault bring_to_rest(cli_boat *boat)
{
    const cli_statics *statics = &boat->statics;
    if (statics->sinks) {
        return CLI_FAULT_SINKS;
    }
    if (sw_max(fabs(statics->rest_heel), fabs(statics->trim)) >= CAPSIZED_AT_REST) {
        return CLI_FAULT_UNSTABLE;
    }
    const sw_model *model = boat->model;
    boat->rest_height = model->center_of_mass[1] - statics->waterline;
    boat->rested = sw_state_default(model->id);
    boat->rested.position[1] = -statics->waterline;
    cli_run run = cli_run_start(boat);
    if (statics->long_axis == 'z') {
        cli_run_orient(&run, 0.0, statics->rest_heel, statics->trim);
    } else {
        cli_run_orient(&run, 0.0, -statics->trim, statics->rest_heel);
    }
    const cli_fault fault = cli_run_relax(&run, NAN);
    if (fault != CLI_FAULT_NONE) {
        return fault == CLI_FAULT_CAPSIZES ? CLI_FAULT_UNSTABLE
                                           : (fault == CLI_FAULT_DIVES ? CLI_FAULT_SINKS : fault);
    }
    cli_run_orient(&run, 0.0, run.now.trim, run.now.heel);
    boat->rested = run.state;
    boat->rested.position[0] -= run.now.x;
    boat->rested.position[2] -= run.now.z;
    boat->rest_height += run.now.rise;
    boat->rest_heel = run.now.heel;
    const double length = wet_length(&model->def->geometry.hull, &boat->rested);
    if (model->float_mode == SW_FLOAT_HULL && length > 0.0) {
        set_scales(boat, length);
    }
    return CLI_FAULT_NONE;
}

/* Puts the rudder over each way for a moment, which finds any gear that steers, and its sense. */
static double measure_steering(const cli_boat *boat)
{
    cli_run runs[2];
    for (int i = 0; i < 2; i++) {
        runs[i] = cli_run_start(boat);
        cli_run_set_surge(&runs[i], CLI_STEERING_FROUDE * boat->unit_speed);
        cli_run_control(&runs[i], CLI_THROTTLE, 1.0);
        cli_run_control(&runs[i], CLI_RUDDER, i == 0 ? 1.0 : -1.0);
        cli_run_settle_gear(&runs[i]);
    }
    double rate = 0.0, strongest = 0.0;
    while (runs[0].now.time < boat->unit_time && cli_run_step(&runs[0]) == CLI_FAULT_NONE &&
           cli_run_step(&runs[1]) == CLI_FAULT_NONE) {
        const double next = (runs[0].now.yaw_rate - runs[1].now.yaw_rate) / 2.0 * CLI_DEGREE;
        strongest = sw_max(strongest, fabs(next - rate) / runs[0].dt);
        rate = next;
    }
    return copysign(strongest, runs[0].now.heading - runs[1].now.heading);
}

sw_status cli_boat_open(const sw_world *world, const char *model, double density, cli_boat *boat,
                        sw_error *error)
{
    *boat = (cli_boat){.density = isnan(density) ? density_of(world) : density, .sail = 1.0};
    sw_status status = copy_model(world, model, boat, error);
    if (status == SW_OK) {
        status = cli_statics_solve(boat->model, boat->density, NAN, &boat->statics, error);
    }
    if (status != SW_OK) {
        cli_boat_close(boat);
        return status;
    }
    set_scales(boat, boat->model->max[0] - boat->model->min[0]);
    boat->bindings = cli_bindings_of(boat->model);
    boat->fault = bring_to_rest(boat);
    if (boat->fault == CLI_FAULT_NONE) {
        boat->steering = measure_steering(boat);
    }
    return SW_OK;
}

void cli_boat_close(cli_boat *boat)
{
    sw_world_destroy(boat->world);
    boat->world = NULL;
}

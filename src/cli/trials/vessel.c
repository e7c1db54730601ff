#include "cli/trials/vessel.h"

#include "cli/trials/calm.h"
#include "cli/trials/run.h"
#include "content/shape/measure.h"
#include "kernel/body/state.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

#define TICKS_PER_UNIT_TIME 100.0 /* a ship gains nothing from more */
#define LEAST_UNIT_TICKS 10.0
#define CAPSIZED_AT_REST 60.0 /* degrees */

/* A model is compiled for one tick rate, so the calm world gets its own copy. */
static sw_status copy_model(const sw_world *world, const char *name, cli_vessel *vessel,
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
        .tick_rate = (uint32_t)rate, .gravity = settings->gravity, .density = vessel->density};
    SW_TRY(cli_calm_create(&calm, &vessel->world, error));
    SW_TRY(sw_world_add(vessel->world, item->bytes, item->size, error));
    SW_TRY(sw_world_commit(vessel->world, error));
    return sw_world_need_model(vessel->world, name, &vessel->model, error);
}

static void set_scales(cli_vessel *vessel, double length)
{
    const sw_settings *settings = sw_world_settings(vessel->world);
    vessel->length = length;
    vessel->unit_speed = sqrt(settings->gravity * length);
    vessel->unit_time =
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
static cli_fault bring_to_rest(cli_vessel *vessel)
{
    const cli_statics *statics = &vessel->statics;
    if (statics->sinks) {
        return CLI_FAULT_SINKS;
    }
    if (sw_max(fabs(statics->rest_heel), fabs(statics->trim)) >= CAPSIZED_AT_REST) {
        return CLI_FAULT_UNSTABLE;
    }
    const sw_model *model = vessel->model;
    vessel->rest_height = model->center_of_mass[1] - statics->waterline;
    vessel->rested = sw_state_default(model->id);
    vessel->rested.position[1] = -statics->waterline;
    cli_run run = cli_run_start(vessel);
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
    vessel->rested = run.state;
    vessel->rested.position[0] -= run.now.x;
    vessel->rested.position[2] -= run.now.z;
    vessel->rest_height += run.now.rise;
    vessel->rest_heel = run.now.heel;
    const double length = wet_length(&model->def->geometry.hull, &vessel->rested);
    if (model->float_mode == SW_FLOAT_HULL && length > 0.0) {
        set_scales(vessel, length);
    }
    return CLI_FAULT_NONE;
}

/* Puts the rudder over each way for a moment, which finds any gear that steers, and its sense. */
static double measure_steering(const cli_vessel *vessel)
{
    cli_run runs[2];
    for (int i = 0; i < 2; i++) {
        runs[i] = cli_run_start(vessel);
        cli_run_set_surge(&runs[i], CLI_STEERING_FROUDE * vessel->unit_speed);
        cli_run_control(&runs[i], CLI_THROTTLE, 1.0);
        cli_run_control(&runs[i], CLI_RUDDER, i == 0 ? 1.0 : -1.0);
        cli_run_settle_gear(&runs[i]);
    }
    double rate = 0.0, strongest = 0.0;
    while (runs[0].now.time < vessel->unit_time && cli_run_step(&runs[0]) == CLI_FAULT_NONE &&
           cli_run_step(&runs[1]) == CLI_FAULT_NONE) {
        const double next = (runs[0].now.yaw_rate - runs[1].now.yaw_rate) / 2.0 * CLI_DEGREE;
        strongest = sw_max(strongest, fabs(next - rate) / runs[0].dt);
        rate = next;
    }
    return copysign(strongest, runs[0].now.heading - runs[1].now.heading);
}

sw_status cli_vessel_open(const sw_world *world, const char *model, double density,
                          cli_vessel *vessel, sw_error *error)
{
    *vessel =
        (cli_vessel){.density = isnan(density) ? cli_calm_density_of(world) : density, .sail = 1.0};
    sw_status status = copy_model(world, model, vessel, error);
    if (status == SW_OK) {
        status = cli_statics_solve(vessel->model, vessel->density, NAN, &vessel->statics, error);
    }
    if (status != SW_OK) {
        cli_vessel_close(vessel);
        return status;
    }
    set_scales(vessel, vessel->model->max[0] - vessel->model->min[0]);
    vessel->bindings = cli_bindings_of(vessel->model);
    vessel->fault = bring_to_rest(vessel);
    if (vessel->fault == CLI_FAULT_NONE) {
        vessel->steering = measure_steering(vessel);
    }
    return SW_OK;
}

void cli_vessel_close(cli_vessel *vessel)
{
    sw_world_destroy(vessel->world);
    vessel->world = NULL;
}

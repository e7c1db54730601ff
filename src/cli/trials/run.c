#include "cli/trials/run.h"

#include <string.h>

#define SPAN_UNIT_TIMES 2.0
/* As a share of the speed, so as not to leap a hump in the resistance. */
#define LONGEST_SKIP 0.25

enum { PROGRESS_TICKS = 256, MOST_SKIPS = 16 };

static double rudder_sense(const cli_boat *boat)
{
    return boat->steering < 0.0 ? -1.0 : 1.0;
}

static void take_reading(cli_run *run)
{
    const sw_quat rotation = sw_quat_loadf(run->state.rotation);
    const sw_v3 bow = sw_quat_rotate(rotation, (sw_v3){1, 0, 0});
    const sw_v3 up = sw_quat_unrotate(rotation, (sw_v3){0, 1, 0});
    const sw_v3 ahead = sw_v3_unit((sw_v3){bow.x, 0, bow.z});
    const sw_v3 centre = sw_body_centre(run->boat->model, &run->state);
    const sw_v3 velocity = sw_v3_loadf(run->state.velocity);
    cli_reading *now = &run->now;
    now->x = centre.x;
    now->z = centre.z;
    now->rise = centre.y - run->boat->rest_height;
    now->heading += remainder(atan2(bow.z, bow.x) / CLI_DEGREE - now->heading, 360.0);
    now->trim = asin(sw_clamp(bow.y, -1.0, 1.0)) / CLI_DEGREE;
    now->heel = atan2(-up.z, up.y) / CLI_DEGREE;
    now->speed = hypot(velocity.x, velocity.z);
    now->surge = sw_v3_dot(velocity, ahead);
    now->sway = velocity.z * ahead.x - velocity.x * ahead.z;
    now->x_speed = velocity.x;
    now->rudder = rudder_sense(run->boat) * run->rudder;
    now->tow = run->tow;
}

cli_run cli_run_start(const cli_boat *boat)
{
    const sw_settings *settings = sw_world_settings(boat->world);
    cli_run run = {.boat = boat,
                   .step = {.water = sw_world_water(boat->world), .settings = settings},
                   .dt = 1.0 / settings->tick_rate,
                   .state = boat->rested,
                   .gear = sw_gear_default(&boat->model->def->traits)};
    for (cli_role role = 0; role < CLI_ROLE_COUNT; role++) {
        cli_run_control(&run, role, 0.0);
    }
    cli_run_settle_gear(&run);
    take_reading(&run);
    return run;
}

cli_fault cli_run_step(cli_run *run)
{
    const cli_boat *boat = run->boat;
    const sw_body_state from = run->state;
    const sw_load load = {.force = {(float)run->tow}, .in_air = true};
    sw_step_report report;
    /* Each step starts with dry interiors, so a hole spoils no trial. */
    const sw_extension extension = {.gear = run->gear};
    sw_extension next = extension;
    const bool has_gear = boat->model->has_gear;
    const sw_step_job job = {.model = boat->model,
                             .from = &from,
                             .load = &load,
                             .to = &run->state,
                             .report = &report,
                             .extension = has_gear ? &extension : NULL,
                             .next_extension = has_gear ? &next : NULL};
    sw_step_bodies(&run->step, &job, 1);
    run->gear = next.gear;
    if (++run->step.tick % PROGRESS_TICKS == 0 && boat->on_progress) {
        boat->on_progress(boat->context);
    }

    const double heading = run->now.heading;
    take_reading(run);
    run->now.time += run->dt;
    run->now.distance += run->now.speed * run->dt;
    run->now.yaw_rate = (run->now.heading - heading) / run->dt;
    if (report.events & 1U << SW_EVENT_LOST) {
        return CLI_FAULT_LOST;
    }
    if (fabs(run->now.heel) > 90.0 || fabs(run->now.trim) > 80.0) {
        return CLI_FAULT_CAPSIZES;
    }
    return run->now.rise < -2.0 * boat->model->radius ? CLI_FAULT_DIVES : CLI_FAULT_NONE;
}

cli_manoeuvre cli_manoeuvre_begin(const cli_run *run, cli_track *track)
{
    const cli_reading start = cli_reading_from(&run->now, &run->now);
    const double deadline = run->now.time + CLI_PATIENCE * run->boat->unit_time;
    return (cli_manoeuvre){*run, run->now, start, start, deadline, track};
}

cli_fault cli_manoeuvre_step(cli_manoeuvre *self)
{
    self->before = self->now;
    cli_track_add(self->track, &self->before);
    const cli_fault fault = cli_run_step(&self->run);
    self->now = cli_reading_from(&self->origin, &self->run.now);
    return fault;
}

double cli_run_control(cli_run *run, cli_role role, double value)
{
    const double stepped = round(sw_clamp(value, -1.0, 1.0) * SW_AXIS_FULL) / SW_AXIS_FULL;
    cli_bindings_set(&run->boat->bindings, &run->boat->model->def->traits, role, stepped,
                     &run->state.controls, &run->gear);
    run->rudder = role == CLI_RUDDER ? stepped : run->rudder;
    return stepped;
}

void cli_run_settle_gear(cli_run *run)
{
    sw_gear_settle(&run->gear, &run->boat->model->def->traits, &run->state.controls);
}

void cli_run_settle_steering(cli_run *run)
{
    sw_gear settled = run->gear;
    sw_gear_settle(&settled, &run->boat->model->def->traits, &run->state.controls);
    memcpy(run->gear.propeller_angles, settled.propeller_angles, sizeof settled.propeller_angles);
    memcpy(run->gear.foil_angles, settled.foil_angles, sizeof settled.foil_angles);
}

double cli_run_steer(cli_run *run, double rudder)
{
    const double sense = rudder_sense(run->boat);
    return sense * cli_run_control(run, CLI_RUDDER, sense * rudder);
}

static sw_quat turn_about(sw_v3 axis, double degrees)
{
    const sw_v3 part = sw_v3_scale(axis, sin(degrees * CLI_DEGREE / 2.0));
    return (sw_quat){part.x, part.y, part.z, cos(degrees * CLI_DEGREE / 2.0)};
}

void cli_run_orient(cli_run *run, double heading, double trim, double heel)
{
    const sw_model *model = run->boat->model;
    const sw_v3 centre = sw_body_centre(model, &run->state);
    const sw_quat tilt =
        sw_quat_mul(turn_about((sw_v3){0, 0, 1}, trim), turn_about((sw_v3){1, 0, 0}, heel));
    sw_quat_storef(sw_quat_mul(turn_about((sw_v3){0, -1, 0}, heading), tilt), run->state.rotation);
    const sw_v3 moved = sw_v3_sub(sw_body_centre(model, &run->state), centre);
    sw_v3_store(sw_v3_sub(sw_v3_load(run->state.position), moved), run->state.position);
    run->now.heading = heading;
    take_reading(run);
}

void cli_run_set_surge(cli_run *run, double surge)
{
    const double gain = surge - run->now.surge, heading = run->now.heading * CLI_DEGREE;
    run->state.velocity[0] += (float)(gain * cos(heading));
    run->state.velocity[2] += (float)(gain * sin(heading));
    take_reading(run);
}

void cli_run_restrain(cli_run *run)
{
    run->state.velocity[2] = run->state.spin[0] = run->state.spin[1] = 0.0F;
    cli_run_orient(run, 0.0, run->now.trim, run->boat->rest_heel);
}

/* The share of a damped motion that is left after one tick. */
static double undamped_share(const cli_run *run)
{
    return 1.0 - 2.0 * run->dt / run->boat->unit_time;
}

void cli_run_damp_pitching(cli_run *run)
{
    run->state.velocity[1] *= (float)undamped_share(run);
    run->state.spin[2] *= (float)undamped_share(run);
}

cli_fault cli_run_settle(cli_run *run, const cli_settling *settling, cli_reading *mean)
{
    const double unit_time = run->boat->unit_time;
    const double deadline = run->now.time + settling->patience * unit_time;
    const cli_steady fresh = {.span = (size_t)ceil(SPAN_UNIT_TIMES * unit_time / run->dt),
                              .absolute = settling->absolute,
                              .relative = settling->relative};
    cli_steady steady = fresh;
    int skips = settling->skip_ahead ? MOST_SKIPS : 0;
    while (run->now.time < deadline) {
        cli_fault fault =
            settling->drive ? settling->drive(run, settling->context) : CLI_FAULT_NONE;
        if (fault != CLI_FAULT_NONE || (fault = cli_run_step(run)) != CLI_FAULT_NONE) {
            return fault;
        }
        if (!cli_steady_add(&steady, &run->now)) {
            continue;
        }
        if (cli_steady_reached(&steady)) {
            *mean = *cli_steady_mean(&steady);
            return CLI_FAULT_NONE;
        }
        const double to_come = cli_steady_surge_to_come(&steady);
        if (skips > 0 && to_come != 0.0) {
            const double most = LONGEST_SKIP * fabs(run->now.surge);
            cli_run_set_surge(run, run->now.surge + sw_clamp(to_come, -most, most));
            steady = fresh;
            skips--;
        }
    }
    return CLI_FAULT_NEVER_SETTLES;
}

static void scale_motion(cli_run *run, double share)
{
    sw_v3_storef(sw_v3_scale(sw_v3_loadf(run->state.velocity), share), run->state.velocity);
    sw_v3_storef(sw_v3_scale(sw_v3_loadf(run->state.spin), share), run->state.spin);
}

static cli_fault damp(cli_run *run, void *context)
{
    const double heel = *(const double *)context;
    scale_motion(run, undamped_share(run));
    if (!isnan(heel)) {
        run->state.spin[0] = 0.0F;
        cli_run_orient(run, 0.0, run->now.trim, heel);
    }
    return CLI_FAULT_NONE;
}

cli_fault cli_run_relax(cli_run *run, double heel)
{
    const cli_settling settling = {
        .drive = damp,
        .context = &heel,
        .absolute = {.heel = 0.005, .trim = 0.005, .rise = 1e-5 * run->boat->length},
        .patience = CLI_PATIENCE};
    cli_reading mean;
    const cli_fault fault = cli_run_settle(run, &settling, &mean);
    damp(run, &heel);
    scale_motion(run, 0.0);
    take_reading(run);
    return fault;
}

#include "cli/trials/trials.h"

/* The run starts at no more than this Froude number, and gathers the rest at a share of g. */
#define STARTING_FROUDE 0.2
#define GATHERING 0.1

typedef struct carriage {
    double speed;  /* that it is to reach */
    double target; /* on the way there */
    double pull;   /* the integral term, in newtons */
} carriage;

/* A critically damped PI law. Once the speed is steady, its force is the resistance. */
static cli_fault pull(cli_run *run, void *context)
{
    carriage *self = context;
    const double mass = run->boat->model->mass;
    const double frequency = sw_min(5.0 / run->boat->unit_time, 0.25 / run->dt);
    cli_run_restrain(run);
    cli_run_damp_pitching(run);
    self->target =
        sw_min(self->target + GATHERING * run->step.settings->gravity * run->dt, self->speed);
    const double error = self->target - run->now.surge;
    self->pull += mass * frequency * frequency * error * run->dt;
    run->tow = self->pull + 2.0 * mass * frequency * error;
    return CLI_FAULT_NONE;
}

cli_tow cli_trial_tow(const cli_boat *boat, double speed)
{
    cli_tow tow = {boat->fault, speed, speed / boat->unit_speed, NAN, NAN, NAN, NAN};
    if (tow.fault != CLI_FAULT_NONE) {
        return tow;
    }
    cli_run run = cli_run_start(boat);
    carriage self = {.speed = speed, .target = sw_min(speed, STARTING_FROUDE * boat->unit_speed)};
    cli_run_set_surge(&run, self.target);
    const double weight = boat->model->mass * run.step.settings->gravity;
    const cli_settling settling = {
        .drive = pull,
        .context = &self,
        .absolute = {.tow = 1e-6 * weight * tow.froude, .surge = 1e-4 * speed, .trim = 0.01},
        .relative = 1e-3,
        .patience = CLI_PATIENCE};
    cli_reading mean;
    tow.fault = cli_run_settle(&run, &settling, &mean);
    if (tow.fault == CLI_FAULT_NONE) {
        tow.resistance = mean.tow;
        tow.power = mean.tow * speed;
        tow.trim = mean.trim;
        tow.sinkage = -mean.rise;
    }
    return tow;
}

#include "cli/trials/trials.h"

#define USUAL_RELEASE 10.0
#define STILL 1e-3 /* of the release, and of that in each unit time */

double cli_roll_usual_release(const cli_boat *boat)
{
    const cli_statics *statics = &boat->statics;
    if (statics->long_axis != 'x') {
        return USUAL_RELEASE;
    }
    if (statics->gm < -statics->margin) {
        /* It lolls, and must not swing over to the other side. */
        return sw_min(USUAL_RELEASE, fabs(boat->rest_heel) / 4.0);
    }
    for (int i = 1; i * CLI_HEEL_STEP < 2.0 * USUAL_RELEASE; i++) {
        if (statics->arms[i - 1] > 0.0 && statics->arms[i] < 0.0) {
            return i * CLI_HEEL_STEP / 2.0;
        }
    }
    return USUAL_RELEASE;
}

static cli_fault swing(const cli_run *run, cli_decay *decay, cli_track *track)
{
    const cli_boat *boat = run->boat;
    const double still = STILL * fabs(decay->release);
    cli_manoeuvre m = cli_manoeuvre_begin(run, track);
    for (bool swinging = true; swinging && m.run.now.time < m.deadline;) {
        const cli_fault fault = cli_manoeuvre_step(&m);
        if (fault != CLI_FAULT_NONE) {
            return fault;
        }
        const double heel = m.now.heel - boat->rest_heel;
        const double rate = (m.now.heel - m.before.heel) / run->dt;
        swinging = cli_decay_add(decay, heel) &&
                   (decay->highest.size > STILL || hypot(heel, rate * boat->unit_time) > still);
    }
    if (decay->swings > 0) {
        return CLI_FAULT_NONE;
    }
    const bool came_back = fabs(m.now.heel - boat->rest_heel) < fabs(decay->release) / 2.0;
    return came_back ? CLI_FAULT_NEVER_SWINGS : CLI_FAULT_NO_RIGHTING;
}

cli_roll cli_trial_roll(const cli_boat *boat, double release, cli_track *track)
{
    const cli_statics *statics = &boat->statics;
    cli_roll roll = {boat->fault, release, NAN, NAN, NAN};
    if (roll.fault != CLI_FAULT_NONE) {
        return roll;
    }
    if (isnan(statics->gm) || (statics->long_axis == 'x' && fabs(statics->gm) < statics->margin &&
                               fabs(statics->arms[CLI_HEELS / 8]) < statics->margin)) {
        roll.fault = CLI_FAULT_NO_RIGHTING;
        return roll;
    }
    cli_run run = cli_run_start(boat);
    cli_decay decay = cli_decay_begin(release, run.dt);
    roll.fault = cli_run_relax(&run, boat->rest_heel + release);
    if (roll.fault == CLI_FAULT_NONE) {
        roll.fault = swing(&run, &decay, track);
    }
    if (roll.fault == CLI_FAULT_NONE) {
        roll.period = cli_decay_period(&decay);
        roll.damping_ratio = cli_decay_damping_ratio(&decay);
        roll.cycles = decay.swings / 2.0;
    }
    return roll;
}

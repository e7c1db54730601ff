#include "cli/trials/plan.h"

/* Tows rise by a tenth of the top speed, or by this Froude number for a boat that has none. */
#define FROUDE_STEP 0.05

enum { USUAL_TOWS = 12 };

const char *const cli_trial_names[CLI_TRIAL_COUNT] = {
    "resistance", "speed", "acceleration", "stop", "turning", "zigzag", "roll", "polar"};

static const double speed_shares[CLI_SPEED_SHARES] = {0.5, 0.75, 0.95};
static const double zigzag_angles[CLI_ZIGZAGS] = {10, 20};
static const double wind_angles[CLI_WIND_ANGLES] = {30, 35,  40,  45,  50,  60,  75,
                                                    90, 105, 120, 135, 150, 165, 180};

static const cli_approach *approach_of(cli_results *results)
{
    if (!results->approach.run.boat) {
        results->approach = cli_trial_speed(results->boat, results->plan->throttle);
    }
    return &results->approach;
}

static void run_tows(cli_results *results)
{
    const cli_plan *plan = results->plan;
    double step = FROUDE_STEP * results->boat->unit_speed;
    if (plan->tow_count == 0 && approach_of(results)->fault == CLI_FAULT_NONE) {
        step = results->approach.speed / 10.0;
    }
    results->tow_count = plan->tow_count > 0 ? plan->tow_count : USUAL_TOWS;
    for (size_t i = 0; i < results->tow_count; i++) {
        const double speed = plan->tow_count > 0 ? plan->tow_speeds[i] : step * (double)(i + 1);
        results->tows[i] = cli_trial_tow(results->boat, speed);
        results->share_done = (double)(i + 1) / (double)results->tow_count;
    }
}

sw_status cli_plan_run(cli_results *results, cli_trial trial, sw_error *error)
{
    const cli_plan *plan = results->plan;
    const cli_boat *boat = results->boat;
    results->share_done = 0.0;
    if (trial == CLI_TRIAL_RESISTANCE) {
        run_tows(results);
    } else if (trial == CLI_TRIAL_STOP) {
        results->stop = cli_trial_stop(approach_of(results), &results->stop_track);
    } else if (trial == CLI_TRIAL_ROLL) {
        results->roll = cli_trial_roll(boat, cli_roll_usual_release(boat), &results->roll_track);
    }
    for (int i = 0; trial == CLI_TRIAL_SPEED && i < CLI_THROTTLES; i++) {
        results->speeds[i] = cli_trial_speed(boat, (i + 1.0) / CLI_THROTTLES);
        results->share_done = (i + 1.0) / CLI_THROTTLES;
    }
    for (int i = 0; trial == CLI_TRIAL_ACCELERATION && i < CLI_SPEED_SHARES; i++) {
        cli_track *track = i == CLI_SPEED_SHARES - 1 ? &results->acceleration_track : NULL;
        results->accelerations[i] =
            cli_trial_acceleration(approach_of(results), speed_shares[i], track);
    }
    for (int i = 0; trial == CLI_TRIAL_TURNING && i < CLI_SIDES; i++) {
        const double rudder = i == 0 ? -plan->rudder : plan->rudder;
        results->turns[i] = cli_trial_turn(approach_of(results), rudder, &results->turn_tracks[i]);
    }
    for (int i = 0; trial == CLI_TRIAL_ZIGZAG && i < CLI_ZIGZAGS; i++) {
        results->zigzags[i] =
            cli_trial_zigzag(approach_of(results), zigzag_angles[i], &results->zigzag_tracks[i]);
    }
    for (int i = 0; trial == CLI_TRIAL_POLAR && i < CLI_WIND_ANGLES; i++) {
        SW_TRY(cli_trial_sail(boat, plan->wind, wind_angles[i], NAN, &results->polar[i], error));
        results->share_done = (i + 1.0) / CLI_WIND_ANGLES;
    }
    return SW_OK;
}

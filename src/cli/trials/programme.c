#include "cli/trials/programme.h"

/* Tows rise by a tenth of the top speed, or by this Froude number for a vessel that has none. */
#define FROUDE_STEP 0.05

enum { USUAL_TOWS = 12 };

const char *const cli_trial_names[CLI_TRIAL_COUNT] = {
    "resistance", "speed", "acceleration", "stop", "turning", "zigzag", "roll", "polar"};

static const double speed_shares[CLI_SPEED_SHARES] = {0.5, 0.75, 0.95};
static const double zigzag_angles[CLI_ZIGZAGS] = {10, 20};
static const double wind_angles[CLI_WIND_ANGLES] = {30, 35,  40,  45,  50,  60,  75,
                                                    90, 105, 120, 135, 150, 165, 180};

static const cli_approach *need_approach(const cli_programme *programme, const cli_vessel *vessel,
                                         cli_results *results)
{
    if (!results->approach.run.vessel) {
        results->approach = cli_trial_speed(vessel, programme->throttle);
    }
    return &results->approach;
}

static void run_tows(const cli_programme *programme, const cli_vessel *vessel, cli_results *results)
{
    double step = FROUDE_STEP * vessel->unit_speed;
    if (programme->tow_count == 0 &&
        need_approach(programme, vessel, results)->fault == CLI_FAULT_NONE) {
        step = results->approach.speed / 10.0;
    }
    results->tow_count = programme->tow_count > 0 ? programme->tow_count : USUAL_TOWS;
    for (size_t i = 0; i < results->tow_count; i++) {
        results->tows[i] = cli_trial_tow(vessel, programme->tow_count > 0 ? programme->tow_speeds[i]
                                                                          : step * (double)(i + 1));
        results->share_done = (double)(i + 1) / (double)results->tow_count;
    }
}

static void run_manoeuvre(const cli_programme *programme, cli_trial trial,
                          const cli_approach *approach, cli_results *results)
{
    for (int i = 0; trial == CLI_TRIAL_ACCELERATION && i < CLI_SPEED_SHARES; i++) {
        cli_track *track = i == CLI_SPEED_SHARES - 1 ? &results->acceleration_track : NULL;
        results->accelerations[i] = cli_trial_acceleration(approach, speed_shares[i], track);
    }
    if (trial == CLI_TRIAL_STOP) {
        results->stop = cli_trial_stop(approach, &results->stop_track);
    }
    for (int i = 0; trial == CLI_TRIAL_TURNING && i < CLI_SIDES; i++) {
        const double rudder = i == 0 ? -programme->rudder : programme->rudder;
        results->turns[i] = cli_trial_turn(approach, rudder, &results->turn_tracks[i]);
    }
    for (int i = 0; trial == CLI_TRIAL_ZIGZAG && i < CLI_ZIGZAGS; i++) {
        results->zigzags[i] =
            cli_trial_zigzag(approach, zigzag_angles[i], &results->zigzag_tracks[i]);
    }
}

sw_status cli_programme_run(const cli_programme *programme, cli_trial trial,
                            const cli_vessel *vessel, cli_results *results, sw_error *error)
{
    results->share_done = 0.0;
    switch (trial) {
    case CLI_TRIAL_RESISTANCE:
        run_tows(programme, vessel, results);
        break;
    case CLI_TRIAL_SPEED:
        for (int i = 0; i < CLI_THROTTLES; i++) {
            results->speeds[i] = cli_trial_speed(vessel, (i + 1.0) / CLI_THROTTLES);
            results->share_done = (i + 1.0) / CLI_THROTTLES;
        }
        break;
    case CLI_TRIAL_ROLL:
        results->roll =
            cli_trial_roll(vessel, cli_roll_usual_release(vessel), &results->roll_track);
        break;
    case CLI_TRIAL_POLAR:
        for (int i = 0; i < CLI_WIND_ANGLES; i++) {
            SW_TRY(cli_trial_sail(vessel, programme->wind, wind_angles[i], NAN, &results->polar[i],
                                  error));
            results->share_done = (i + 1.0) / CLI_WIND_ANGLES;
        }
        break;
    default:
        run_manoeuvre(programme, trial, need_approach(programme, vessel, results), results);
    }
    return SW_OK;
}

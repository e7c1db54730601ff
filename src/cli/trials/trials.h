/* The trials, a file each. In every result, what was not measured is NaN, and `fault` says why. A
 * `track` is NULL, or an empty track to fill. */
#ifndef SW_CLI_TRIALS_TRIALS_H
#define SW_CLI_TRIALS_TRIALS_H

#include "cli/trials/run.h"

/* Resistance: the boat is towed along +x by its centre of mass, free only to sink and trim. */
typedef struct cli_tow {
    cli_fault fault;
    double speed, froude;
    double resistance; /* N */
    double power;      /* effective: W */
    double trim;       /* degrees of the model's x axis above the horizontal */
    double sinkage;    /* of the centre of mass, from rest */
} cli_tow;

cli_tow cli_trial_tow(const cli_boat *boat, double speed);

/* The steady speed on a straight course at one throttle. Manoeuvres start from it. */
typedef struct cli_approach {
    cli_fault fault;
    double throttle; /* as near to the one asked for as the axis goes */
    double speed, froude;
    double trim;     /* degrees, bow up */
    double pitching; /* degrees either way about that, if it porpoises */
    cli_run run;     /* under way at that speed; it borrows the boat */
} cli_approach;

/* From rest, so a boat that cannot climb its hump stays under it. */
cli_approach cli_trial_speed(const cli_boat *boat, double throttle);

/* Why a manoeuvre with the rudder cannot start from this approach, if it cannot. */
cli_fault cli_approach_steering_fault(const cli_approach *approach);

/* Acceleration from rest on a straight course. */
typedef struct cli_acceleration {
    cli_fault fault;
    double share, speed; /* of the approach's speed, and in m/s */
    double time, distance, distance_lengths;
} cli_acceleration;

/* At the approach's throttle, until it has `share` of that speed. */
cli_acceleration cli_trial_acceleration(const cli_approach *approach, double share,
                                        cli_track *track);

/* The crash stop: full astern with the rudder amidships, until the boat has no headway. */
typedef struct cli_stop {
    cli_fault fault;
    double approach_speed;
    double time;
    double track_reach, track_reach_lengths; /* along its path */
    double head_reach;                       /* along the course of the approach */
    double lateral_deviation;                /* to starboard of that */
} cli_stop;

cli_stop cli_trial_stop(const cli_approach *approach, cli_track *track);

/* The turning circle. Distances are from where the rudder went over, and are positive to either
 * side. */
typedef struct cli_turn {
    cli_fault fault;
    double rudder; /* degrees, positive to starboard */
    double approach_speed;
    double advance, advance_lengths;   /* along the first course, once it has turned 90 degrees */
    double transfer, transfer_lengths; /* across that course, at the same moment */
    double tactical_diameter, tactical_diameter_lengths; /* across it, at 180 degrees */
    double time_to_90, time_to_180;
    double steady_diameter, steady_diameter_lengths;
    double steady_speed;
    double speed_loss; /* as a share of the approach speed */
    double heel;       /* degrees from rest in the steady turn, positive outward */
} cli_turn;

/* `rudder` runs from -1, hard to port, to 1. */
cli_turn cli_trial_turn(const cli_approach *approach, double rudder, cli_track *track);

/* The measuring, apart from the run. Begin, then pass each two successive readings as
 * cli_reading_from gives them, then the mean of the steady turn. */
cli_turn cli_turn_begin(double rudder, double approach_speed);
void cli_turn_measure(cli_turn *turn, double length, const cli_reading *before,
                      const cli_reading *now);
void cli_turn_measure_steady(cli_turn *turn, double length, double rest_heel,
                             const cli_reading *mean);

/* The zig-zag: the rudder goes over by an angle, and is reversed whenever the heading has changed
 * by that angle to the same side. */
typedef struct cli_zigzag {
    cli_fault fault;
    double angle;  /* degrees, positive if it starts to starboard */
    double rudder; /* degrees used: less than `angle` if the gear stops short of that */
    double approach_speed;
    double initial_time, initial_lengths;     /* until the first reversal */
    double first_overshoot, second_overshoot; /* degrees past `angle` after each reversal */
    double period;                            /* from the first reversal to the third */
    int reversals;
} cli_zigzag;

cli_zigzag cli_trial_zigzag(const cli_approach *approach, double angle, cli_track *track);

/* The measuring, apart from the run. Begin, then pass each two successive readings as
 * cli_reading_from gives them. It returns the side for the rudder, 1 or -1, or 0 at the end. */
cli_zigzag cli_zigzag_begin(double angle);
double cli_zigzag_measure(cli_zigzag *zigzag, double length, const cli_reading *before,
                          const cli_reading *now);

/* Roll decay: the boat is held heeled to starboard with no way on, and let go. */
typedef struct cli_roll {
    cli_fault fault;
    double release; /* degrees from rest */
    double period;
    double damping_ratio;
    double cycles; /* over which those two were measured */
} cli_roll;

/* A negative `release` heels it to port. */
cli_roll cli_trial_roll(const cli_boat *boat, double release, cli_track *track);

/* 10 degrees, or less for a boat that might not come back from that. */
double cli_roll_usual_release(const cli_boat *boat);

/* Sailing: the steady speed on a heading that the rudder holds, in a steady wind. */
typedef struct cli_sailing {
    cli_fault fault;
    double wind;
    double angle; /* degrees from the bow to the true wind, positive with the wind to port */
    double sheet;
    double speed;
    double vmg;    /* the speed made good to windward, leeway included; negative downwind */
    double heel;   /* degrees, positive to leeward */
    double leeway; /* degrees from the heading to the track, positive to leeward */
    double rudder; /* degrees, positive when it bears away: weather helm */
} cli_sailing;

/* One point of a polar. `sheet` runs from 0 to 1, or is NaN for the fastest that holds the course.
 * The status is that of making the wind; what befalls the boat is in `sailing->fault`. */
sw_status cli_trial_sail(const cli_boat *boat, double wind, double angle, double sheet,
                         cli_sailing *sailing, sw_error *error);

#endif

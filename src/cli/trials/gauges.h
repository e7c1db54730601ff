/* What the instruments show at one moment, and what is worked out from a series of such readings.
 */
#ifndef SW_CLI_TRIALS_GAUGES_H
#define SW_CLI_TRIALS_GAUGES_H

#include <stdbool.h>
#include <stddef.h>

#include "kernel/dmath.h"

#define CLI_DEGREE (SW_PI / 180.0)

enum { CLI_READING_VALUES = 15, CLI_TRACK_CAPACITY = 512 };

/* In SI units and degrees. Places and speeds are those of the centre of mass, seen from above. */
typedef union cli_reading {
    struct {
        double time;
        double x, z;
        double distance; /* along the track */
        double heading;  /* from +x towards +z, so to starboard; it counts whole turns */
        double yaw_rate;
        double speed;
        double surge, sway; /* ahead, and to starboard */
        double x_speed;
        double heel;   /* starboard down */
        double trim;   /* bow up */
        double rise;   /* since it lay at rest */
        double rudder; /* from -1 to 1, positive for a turn to starboard */
        double tow;    /* the force that pulls it along +x */
    };
    double values[CLI_READING_VALUES];
} cli_reading;

_Static_assert(offsetof(cli_reading, tow) == (CLI_READING_VALUES - 1) * sizeof(double),
               "the two forms of a reading must match");

/* The reading `share` of the way from `a` to `b`. */
cli_reading cli_reading_between(const cli_reading *a, const cli_reading *b, double share);

/* A reading with its time, distance, place and heading measured from those of `origin`. */
cli_reading cli_reading_from(const cli_reading *origin, const cli_reading *reading);

/* Evenly spaced readings of a run of any length. A zeroed track is empty. */
typedef struct cli_track {
    cli_reading readings[CLI_TRACK_CAPACITY];
    size_t count;
    size_t offered;
    unsigned halvings;
} cli_track;

/* A full track drops every other reading, and from then on keeps half as many. `track` may be
 * NULL. */
void cli_track_add(cli_track *track, const cli_reading *reading);

enum { CLI_STEADY_SPANS = 16 };

/* Tells when readings have become steady. Set the first three members, and zero the rest. */
typedef struct cli_steady {
    size_t span;          /* readings in each mean */
    cli_reading absolute; /* how far each value may be from its final one; 0 if it is not watched */
    double relative;      /* and this share of the value, on top of that */
    cli_reading means[CLI_STEADY_SPANS], sum;
    size_t count, summed, doublings;
} cli_steady;

/* True if the reading completes a span. Only then do the answers below change. */
bool cli_steady_add(cli_steady *steady, const cli_reading *reading);

bool cli_steady_reached(const cli_steady *steady);

/* The mean over the latest span, of which there must be one. */
const cli_reading *cli_steady_mean(const cli_steady *steady);

/* What the surge has yet to gain, if it is closing slowly and evenly on a limit; otherwise 0. */
double cli_steady_surge_to_come(const cli_steady *steady);

typedef struct cli_decay_peak {
    double time, size;
} cli_decay_peak;

/* The period and damping of a free oscillation, from the peaks of its first swings. */
typedef struct cli_decay {
    double dt;
    double release;
    double earlier[2]; /* the last two values, the latest second */
    long samples;
    cli_decay_peak highest; /* so far, of the swing under way */
    cli_decay_peak last;    /* of the last whole swing */
    int swings;             /* from one side to the other */
} cli_decay;

/* Values are from the rest position, and `dt` apart. It is let go at `release`, without speed. */
cli_decay cli_decay_begin(double release, double dt);

/* False once it has enough: five cycles, or swings too small to tell. */
bool cli_decay_add(cli_decay *decay, double value);

/* Both are NaN until it has swung past its rest and back. */
double cli_decay_period(const cli_decay *decay);
double cli_decay_damping_ratio(const cli_decay *decay);

#endif

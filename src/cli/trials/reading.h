/* What the instruments show at one moment, and a history of that for plotting. */
#ifndef SW_CLI_TRIALS_READING_H
#define SW_CLI_TRIALS_READING_H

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

#endif

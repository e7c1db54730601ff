/* What the instruments show at one moment, and a history of that for plotting. */
#include <math.h>

#include "cli/trials/gauges.h"

cli_reading cli_reading_between(const cli_reading *a, const cli_reading *b, double share)
{
    cli_reading between;
    for (int i = 0; i < CLI_READING_VALUES; i++) {
        between.values[i] = a->values[i] + (b->values[i] - a->values[i]) * share;
    }
    return between;
}

cli_reading cli_reading_from(const cli_reading *origin, const cli_reading *reading)
{
    const double cosine = cos(origin->heading * CLI_DEGREE);
    const double sine = sin(origin->heading * CLI_DEGREE);
    const double x = reading->x - origin->x, z = reading->z - origin->z;
    cli_reading relative = *reading;
    relative.time -= origin->time;
    relative.distance -= origin->distance;
    relative.heading -= origin->heading;
    relative.x = x * cosine + z * sine;
    relative.z = z * cosine - x * sine;
    return relative;
}

void cli_track_add(cli_track *track, const cli_reading *reading)
{
    if (!track || track->offered++ % ((size_t)1 << track->halvings) != 0) {
        return;
    }
    if (track->count == CLI_TRACK_CAPACITY) {
        track->count /= 2;
        track->halvings++;
        for (size_t i = 1; i < track->count; i++) {
            track->readings[i] = track->readings[2 * i];
        }
    }
    track->readings[track->count++] = *reading;
}

/* The period and damping of a free oscillation, from the peaks of its first swings. */
#include <math.h>

#include "cli/trials/gauges.h"

enum { MOST_SWINGS = 10 };

/* As shares of the release: the last peak that is wanted, and the least that can be trusted. */
#define SMALL_PEAK 0.1
#define LEAST_PEAK 0.002

cli_decay cli_decay_begin(double release, double dt)
{
    return (cli_decay){.dt = dt, .release = release, .earlier = {release, release}};
}

/* The top of the parabola through three values, of which the middle one is the greatest. */
static cli_decay_peak fit_peak(double time, double dt, double before, double middle, double after)
{
    const double bend = before - 2.0 * middle + after;
    const double shift = bend < 0.0 ? (before - after) / (2.0 * bend) : 0.0;
    return (cli_decay_peak){time + shift * dt, middle - (before - after) * shift / 4.0};
}

bool cli_decay_add(cli_decay *decay, double value)
{
    /* Scaled so that the swing under way is positive, and the release is 1. */
    const double scale = (decay->swings % 2 == 0 ? -1.0 : 1.0) / decay->release;
    const double before = scale * decay->earlier[0], middle = scale * decay->earlier[1];
    const double after = scale * value;
    if (middle > decay->highest.size && middle >= before && middle >= after) {
        decay->highest =
            fit_peak((double)decay->samples * decay->dt, decay->dt, before, middle, after);
    }
    decay->earlier[0] = decay->earlier[1];
    decay->earlier[1] = value;
    decay->samples++;
    if (after >= 0.0 || decay->highest.size == 0.0) {
        return true;
    }
    if (decay->highest.size < LEAST_PEAK) {
        return false;
    }
    decay->last = decay->highest;
    decay->highest = (cli_decay_peak){0};
    return ++decay->swings < MOST_SWINGS && decay->last.size > SMALL_PEAK;
}

double cli_decay_period(const cli_decay *decay)
{
    return decay->swings > 0 ? 2.0 * decay->last.time / decay->swings : NAN;
}

/* From the logarithmic decrement. */
double cli_decay_damping_ratio(const cli_decay *decay)
{
    if (decay->swings == 0) {
        return NAN;
    }
    const double decrement = -log(decay->last.size) / decay->swings;
    return decrement / hypot(SW_PI, decrement);
}

/* Tells when readings have become steady. It compares their means over spans of time, which grow
 * with the run, so that a lasting oscillation averages out and a slow drift shows. */
#include "cli/trials/gauges.h"
#include "kernel/vec.h"

enum { CHANGES = 3 };

/* A drift that does not slacken is taken to shrink by this ratio from span to span. */
#define SLOWEST_RATIO 0.99

/* Means that still go up and down after this many doublings of the span are those of a lasting
 * oscillation. They close in only slowly, so they get a wider tolerance. */
enum { LASTING_DOUBLINGS = 2 };
#define LASTING_WIDENING 10.0

bool cli_steady_add(cli_steady *steady, const cli_reading *reading)
{
    if (steady->count == CLI_STEADY_SPANS) {
        steady->count /= 2;
        steady->span *= 2;
        steady->doublings++;
        for (size_t i = 0; i < steady->count; i++) {
            steady->means[i] =
                cli_reading_between(&steady->means[2 * i], &steady->means[2 * i + 1], 0.5);
        }
    }
    for (int i = 0; i < CLI_READING_VALUES; i++) {
        steady->sum.values[i] += reading->values[i];
    }
    if (++steady->summed < steady->span) {
        return false;
    }
    const cli_reading zero = {0};
    steady->means[steady->count++] =
        cli_reading_between(&zero, &steady->sum, 1.0 / (double)steady->span);
    steady->sum = zero;
    steady->summed = 0;
    return true;
}

const cli_reading *cli_steady_mean(const cli_steady *steady)
{
    return &steady->means[steady->count - 1];
}

/* The latest changes in one value's mean, oldest first. */
static void find_changes(const cli_steady *steady, size_t value, double changes[CHANGES])
{
    const cli_reading *means = cli_steady_mean(steady) - CHANGES;
    for (int i = 0; i < CHANGES; i++) {
        changes[i] = means[i + 1].values[value] - means[i].values[value];
    }
}

/* 0 unless both changes go the same way. */
static double ratio_of(double earlier, double later)
{
    return earlier * later > 0.0 ? later / earlier : 0.0;
}

/* The greater of the latest changes and the sum of those to come, as a geometric series. */
static double uncertainty(const double changes[CHANGES])
{
    const double ratio = sw_min(
        sw_max(ratio_of(changes[0], changes[1]), ratio_of(changes[1], changes[2])), SLOWEST_RATIO);
    const double to_come = fabs(changes[2]) * sw_max(ratio / (1.0 - ratio), 1.0);
    return sw_max(to_come, sw_max(fabs(changes[0]), fabs(changes[1])));
}

bool cli_steady_reached(const cli_steady *steady)
{
    if (steady->count <= CHANGES) {
        return false;
    }
    for (size_t i = 0; i < CLI_READING_VALUES; i++) {
        double changes[CHANGES];
        find_changes(steady, i, changes);
        const double allowed = steady->absolute.values[i] +
                               steady->relative * fabs(cli_steady_mean(steady)->values[i]);
        const bool lasting = steady->doublings >= LASTING_DOUBLINGS &&
                             (changes[0] * changes[1] < 0.0 || changes[1] * changes[2] < 0.0);
        if (steady->absolute.values[i] > 0.0 &&
            !(uncertainty(changes) <= allowed * (lasting ? LASTING_WIDENING : 1.0))) {
            return false;
        }
    }
    return true;
}

/* Aitken's extrapolation, from the end of the latest span. */
double cli_steady_surge_to_come(const cli_steady *steady)
{
    if (steady->count <= CHANGES) {
        return 0.0;
    }
    double changes[CHANGES];
    find_changes(steady, offsetof(cli_reading, surge) / sizeof(double), changes);
    const double before = ratio_of(changes[0], changes[1]);
    const double ratio = ratio_of(changes[1], changes[2]);
    if (ratio < 0.7 || ratio >= 1.0 || fabs(ratio - before) > 0.25 * (1.0 - ratio)) {
        return 0.0;
    }
    return changes[2] * (ratio / (1.0 - ratio) - 0.5);
}

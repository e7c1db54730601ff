/* The box is taken as a unit cube that rises by a <= b <= c along its axes x, y and z. Under a
 * height h, the wet share of the column at (x, y) is (h - a x - b y) / c, held between 0 and 1.
 * Between the kinks of that, volume and moments are cubics at most, which Gauss's two-point rule
 * integrates exactly. The closed forms would divide by a and b, which are 0 when the box is
 * upright.
 */
#include "kernel/body/flood/level.h"

#define GAUSS_OFFSET 0.28867513459481287 /* 1 / sqrt(12) */
#define VOLUME_TOLERANCE 1.0e-9
#define MAX_ITERATIONS 48

typedef struct wet_part {
    double volume;
    double growth; /* of the volume with the height */
    double moments[3];
} wet_part;

/* Where a line that rises by `rise` from 0 to 1 reaches `height`. */
static double crossing(double height, double rise)
{
    return height <= 0.0 ? 0.0 : height >= rise ? 1.0 : height / rise;
}

/* Adds the slice at x, in which the surface is `height` above the lowest point. */
static void add_slice(wet_part *sum, const double rises[3], double x, double height, double weight)
{
    const double full = crossing(height - rises[2], rises[1]);
    const double partly = crossing(height, rises[1]) - full;
    double area = full;
    double along = 0.5 * full * full;
    double upward = 0.5 * full;
    for (int side = -1; side <= 1; side += 2) {
        const double y = full + partly * (0.5 + side * GAUSS_OFFSET);
        const double depth = (height - rises[1] * y) / rises[2];
        area += 0.5 * partly * depth;
        along += 0.5 * partly * depth * y;
        upward += 0.25 * partly * depth * depth;
    }
    sum->volume += weight * area;
    sum->growth += weight * partly / rises[2];
    sum->moments[0] += weight * area * x;
    sum->moments[1] += weight * along;
    sum->moments[2] += weight * upward;
}

static wet_part wet_under(const double rises[3], double height)
{
    const double kinks[4] = {rises[1] + rises[2], rises[2], rises[1], 0.0};
    wet_part sum = {0};
    double start = 0.0;
    for (int piece = 0; piece < 4; piece++) {
        const double length = crossing(height - kinks[piece], rises[0]) - start;
        for (int side = -1; length > 0.0 && side <= 1; side += 2) {
            const double x = start + length * (0.5 + side * GAUSS_OFFSET);
            add_slice(&sum, rises, x, height - rises[0] * x, 0.5 * length);
        }
        start += length;
    }
    return sum;
}

/* The first guess is exact while the surface meets only walls. Otherwise it lies between the answer
 * and the middle, from where Newton's method cannot overshoot. */
static double find_height(const double rises[3], double fill, wet_part *wet)
{
    double height = fill * rises[2] + 0.5 * (rises[0] + rises[1]);
    const double tolerance = VOLUME_TOLERANCE * sw_min(fill, 1.0 - fill) + 1e-15;
    *wet = wet_under(rises, height);
    for (int i = 0; i < MAX_ITERATIONS && fabs(wet->volume - fill) > tolerance && wet->growth > 0.0;
         i++) {
        height -= (wet->volume - fill) / wet->growth;
        *wet = wet_under(rises, height);
    }
    return height;
}

sw_level sw_interior_level(const sw_interior *box, sw_v3 up, double fill)
{
    double slopes[3], unsorted[3], rises[3];
    int ranks[3];
    sw_level level = {0};
    sw_v3_store(up, slopes);
    for (int axis = 0; axis < 3; axis++) {
        unsorted[axis] = fabs(slopes[axis]) * ((double)box->max[axis] - box->min[axis]);
        level.bottom += slopes[axis] * (slopes[axis] < 0.0 ? box->max : box->min)[axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        ranks[axis] = 0;
        for (int other = 0; other < 3; other++) {
            ranks[axis] += unsorted[other] < unsorted[axis] ||
                           (unsorted[other] == unsorted[axis] && other < axis);
        }
    }
    rises[0] = sw_min(sw_min(unsorted[0], unsorted[1]), unsorted[2]);
    rises[1] =
        sw_clamp(unsorted[2], sw_min(unsorted[0], unsorted[1]), sw_max(unsorted[0], unsorted[1]));
    rises[2] = sw_max(sw_max(unsorted[0], unsorted[1]), unsorted[2]);
    level.top = level.bottom + rises[0] + rises[1] + rises[2];
    level.height = fill > 0.0 ? level.top : level.bottom;

    wet_part wet = {0};
    if (fill > 0.0 && fill < 1.0) {
        level.height = level.bottom + find_height(rises, fill, &wet);
        level.surface_area = wet.growth * sw_interior_capacity(box);
    } else if (rises[1] == 0.0) {
        level.surface_area = sw_interior_capacity(box) / rises[2];
    }
    double centroid[3];
    for (int axis = 0; axis < 3; axis++) {
        const double share = wet.volume > 0.0 ? wet.moments[ranks[axis]] / wet.volume : 0.5;
        const double reach = share * ((double)box->max[axis] - box->min[axis]);
        centroid[axis] = slopes[axis] < 0.0 ? box->max[axis] - reach : box->min[axis] + reach;
    }
    level.centroid = sw_v3_load(centroid);
    return level;
}

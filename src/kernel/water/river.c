#include "kernel/water/river.h"

/* Each segment answers for the point on it that is nearest. Inside a bend the nearest segment
 * changes abruptly, so those whose squared distance, in half widths, is within this of the least
 * share the answer. That keeps level and flow continuous round a bend of any sharpness. */
#define SHARING 0.125
#define SHARING_REACH 1.07 /* sqrt(1 + SHARING), rounded up */

/* So that rounding cannot put a path's own end points outside it. */
#define EDGE_SLACK 1.0e-6

sw_rect sw_river_rect(const sw_river *river, uint32_t segment)
{
    const sw_station *a = &river->stations[segment];
    const sw_station *b = a + 1;
    const double reach = SHARING_REACH * sw_max(a->half_width, b->half_width);
    return sw_rect_join(sw_rect_around(a->at[0], a->at[1], reach),
                        sw_rect_around(b->at[0], b->at[1], reach));
}

sw_range sw_river_levels(const sw_river *river, uint32_t segment, double *slope)
{
    const sw_station *a = &river->stations[segment];
    const sw_station *b = a + 1;
    *slope = fabs(b->level - a->level) / (b->along - a->along);
    const double overshoot = *slope * SHARING_REACH * sw_max(a->half_width, b->half_width);
    return (sw_range){sw_min(a->level, b->level) - overshoot,
                      sw_max(a->level, b->level) + overshoot};
}

static double bank_band(const sw_river *river, double half_width)
{
    return isnan(river->blend) ? 0.5 * half_width : sw_min(river->blend, half_width);
}

sw_range sw_river_bands(const sw_river *river, uint32_t first, uint32_t last)
{
    const sw_reach *reach = &river->reaches[river->stations[first].reach];
    sw_range bands = {sw_min(reach->entry, reach->exit), 0.0};
    for (uint32_t i = first; i <= last + 1; i++) {
        const double band = bank_band(river, river->stations[i].half_width);
        bands = (sw_range){sw_min(bands.low, band), sw_max(bands.high, band)};
    }
    return bands;
}

typedef struct foot {
    double t;      /* along the segment's line */
    double within; /* t, held to the segment */
    double half_width;
    double square; /* of the distance, in half widths */
} foot;

static inline foot foot_on(const sw_station *a, double x, double z)
{
    const sw_station *b = a + 1;
    const double dx = b->at[0] - a->at[0];
    const double dz = b->at[1] - a->at[1];
    foot f = {.t = ((x - a->at[0]) * dx + (z - a->at[1]) * dz) / (dx * dx + dz * dz)};
    f.within = sw_clamp(f.t, 0.0, 1.0);
    f.half_width = sw_lerp(a->half_width, b->half_width, f.within);
    const double off_x = x - a->at[0] - f.within * dx;
    const double off_z = z - a->at[1] - f.within * dz;
    f.square = (off_x * off_x + off_z * off_z) / (f.half_width * f.half_width);
    return f;
}

/* Weighted sums over the segments that share an answer. */
typedef struct tally {
    double weight, level, along, depth, half_width;
    double slope[2], flow[2];
} tally;

static inline void add_segment(tally *sum, const sw_station *a, foot f, double weight)
{
    const sw_station *b = a + 1;
    const double speed = sw_lerp(a->speed, b->speed, f.within);
    const double grade = (b->level - a->level) / (b->along - a->along);
    sum->weight += weight;
    sum->level += weight * sw_lerp(a->level, b->level, f.t);
    sum->along += weight * sw_lerp(a->along, b->along, f.t);
    sum->depth += weight * sw_lerp(a->depth, b->depth, f.within);
    sum->half_width += weight * f.half_width;
    for (int axis = 0; axis < 2; axis++) {
        const double tangent = sw_lerp(a->tangent[axis], b->tangent[axis], f.within);
        sum->slope[axis] += weight * grade * tangent;
        sum->flow[axis] += weight * speed * tangent;
    }
}

sw_river_point sw_river_at(const sw_river *river, uint32_t first, uint32_t last, double x, double z)
{
    const sw_station *begin = river->stations + first;
    const sw_station *end = river->stations + last + 1;
    double least = INFINITY;
    for (const sw_station *a = begin; a < end; a++) {
        least = sw_min(least, foot_on(a, x, z).square);
    }
    tally sum = {0};
    for (const sw_station *a = begin; a < end; a++) {
        const foot f = foot_on(a, x, z);
        const double share = 1.0 - (f.square - least) / SHARING;
        if (share > 0.0) {
            add_segment(&sum, a, f, share * share);
        }
    }
    const double scale = 1.0 / sum.weight;
    const sw_reach *reach = &river->reaches[begin->reach];
    const double along = sum.along * scale;
    const double half_width = sum.half_width * scale;
    const double blend = bank_band(river, half_width);
    const double inset = (1.0 - sqrt(least)) * half_width;
    return (sw_river_point){
        .inside = inset >= 0.0 && along >= -EDGE_SLACK && along <= reach->length + EDGE_SLACK,
        .level = sum.level * scale,
        .depth = sum.depth * scale,
        .blend = blend,
        .weight = sw_ease_over(inset, blend) * sw_ease_over(sw_max(along, 0.0), reach->entry) *
                  sw_ease_over(sw_max(reach->length - along, 0.0), reach->exit),
        .slope = {sum.slope[0] * scale, sum.slope[1] * scale},
        .flow = {sum.flow[0] * scale, sum.flow[1] * scale}};
}

/* From the points of a path to stations along a smooth curve through them. */
#include <stdlib.h>

#include "kernel/water/river.h"

/* Two points in a row that are closer than this, seen from above, are the lip and foot of a fall.
 */
#define FALL_RUN 0.01

#define MAX_SPAN_SEGMENTS 64
#define SEGMENT_TURN 0.15  /* radians, about */
#define SEGMENT_WIDTHS 4.0 /* longer segments would have loose rectangles */
#define SEGMENT_SAG 0.02   /* metres that the level may stray from its curve, about */

static double run_between(const sw_path_point *a, const sw_path_point *b)
{
    const double dx = b->at[0] - a->at[0];
    const double dz = b->at[2] - a->at[2];
    return sqrt(dx * dx + dz * dz);
}

static bool is_fall(const sw_path_point *lip)
{
    return run_between(lip, lip + 1) < FALL_RUN;
}

static sw_status check_path(const sw_basin_def *def, sw_error *error)
{
    if (def->path_count < 2) {
        return sw_fail(error, SW_INVALID, "path: needs at least 2 points");
    }
    for (uint32_t i = 0; i < def->path_count; i++) {
        if (i > 0 && is_fall(&def->path[i - 1]) &&
            (i == 1 || i + 1 == def->path_count || is_fall(&def->path[i - 2]))) {
            return sw_fail(error, SW_INVALID,
                           "path[%u]: lies at the same x and z as the point before it, which "
                           "makes a waterfall; that needs a stretch of river on each side",
                           i);
        }
    }
    return SW_OK;
}

/* The direction of the path at a point: half way between those of the spans that meet there. A
 * fall is stepped over, so that its lip and its foot face the same way. */
static sw_v3 heading_at(const sw_basin_def *def, uint32_t index)
{
    const sw_path_point *path = def->path;
    const uint32_t in = index - (index > 0 && is_fall(&path[index - 1]));
    const uint32_t out = index + (index + 1 < def->path_count && is_fall(&path[index]));
    sw_v3 before = sw_v3_sub(sw_v3_load(path[in].at), sw_v3_load(path[in - (in > 0)].at));
    sw_v3 after =
        sw_v3_sub(sw_v3_load(path[out + (out + 1 < def->path_count)].at), sw_v3_load(path[out].at));
    before.y = after.y = 0.0;
    const sw_v3 sum = sw_v3_add(sw_v3_unit(before), sw_v3_unit(after));
    return sw_v3_unit(sw_v3_length(sum) > 1.0e-6 ? sum : (sw_v3){-before.z, 0.0, before.x});
}

static double grade_after(const sw_path_point *a)
{
    return (a[1].at[1] - a->at[1]) / run_between(a, a + 1);
}

/* The level's slope at a point: the harmonic mean of its neighbours', with which a cubic never
 * overshoots (Fritsch and Butland, 1984), so water never runs uphill between two points. */
static double grade_at(const sw_basin_def *def, uint32_t index)
{
    const sw_path_point *point = &def->path[index];
    if (index == 0 || is_fall(point - 1)) {
        return grade_after(point);
    }
    if (index + 1 == def->path_count || is_fall(point)) {
        return grade_after(point - 1);
    }
    const double before = grade_after(point - 1);
    const double after = grade_after(point);
    return before * after > 0.0 ? 2.0 * before * after / (before + after) : 0.0;
}

/* A cubic Hermite curve from one point of the path to the next. */
typedef struct span {
    const sw_path_point *from, *to;
    sw_v3 chord;
    sw_v3 bend[2]; /* the tangents at its ends, less the chord */
} span;

static span span_from(const sw_basin_def *def, uint32_t index)
{
    span s = {.from = &def->path[index], .to = &def->path[index + 1]};
    const double run = run_between(s.from, s.to);
    s.chord = sw_v3_sub(sw_v3_load(s.to->at), sw_v3_load(s.from->at));
    for (uint32_t end = 0; end < 2; end++) {
        sw_v3 tangent = heading_at(def, index + end);
        tangent.y = grade_at(def, index + end);
        s.bend[end] = sw_v3_sub(sw_v3_scale(tangent, run), s.chord);
    }
    return s;
}

static uint32_t count_segments(const span *s)
{
    const double run = run_between(s->from, s->to);
    double turning = 0.0;
    double sag = 0.0;
    for (int end = 0; end < 2; end++) {
        const sw_v3 bend = s->bend[end];
        turning += sqrt(bend.x * bend.x + bend.z * bend.z) / run;
        sag += 0.25 * fabs(bend.y);
    }
    const double width = 0.5 * (s->from->width + s->to->width);
    const double wanted = sw_max(sw_max(1.5 * turning / SEGMENT_TURN, sqrt(sag / SEGMENT_SAG)),
                                 run / (SEGMENT_WIDTHS * width));
    return (uint32_t)sw_clamp(ceil(wanted), 1.0, MAX_SPAN_SEGMENTS);
}

static sw_station station_at(const span *s, double t)
{
    const double u = 1.0 - t;
    sw_v3 at = sw_v3_along(sw_v3_load(s->from->at), s->chord, t);
    at = sw_v3_along(sw_v3_along(at, s->bend[0], t * u * u), s->bend[1], -t * t * u);
    sw_v3 tangent = sw_v3_along(s->chord, s->bend[0], u * (1.0 - 3.0 * t));
    tangent = sw_v3_along(tangent, s->bend[1], t * (3.0 * t - 2.0));
    tangent = sw_v3_unit((sw_v3){tangent.x, 0.0, tangent.z});
    return (sw_station){.at = {at.x, at.z},
                        .level = at.y,
                        .tangent = {(float)tangent.x, (float)tangent.z},
                        .half_width = (float)(0.5 * sw_lerp(s->from->width, s->to->width, t)),
                        .depth = (float)sw_lerp(s->from->depth, s->to->depth, t),
                        .speed = (float)sw_lerp(s->from->speed, s->to->speed, t)};
}

/* Gives the area that the new segment covers. */
static double extend(sw_river *river, sw_station station)
{
    const sw_station *last = &river->stations[river->count - 1];
    const double dx = station.at[0] - last->at[0];
    const double dz = station.at[1] - last->at[1];
    const double length = sqrt(dx * dx + dz * dz);
    if (length < 1.0e-6) {
        return 0.0;
    }
    station.along = last->along + length;
    station.reach = last->reach;
    river->stations[river->count++] = station;
    return length * (station.half_width + last->half_width);
}

static double end_band(const sw_river *river, const sw_station *end, double length)
{
    return sw_min(isnan(river->blend) ? 2.0 * end->half_width : river->blend, 0.25 * length);
}

static double lay_stations(const sw_basin_def *def, sw_river *river)
{
    double area = 0.0;
    uint32_t reach = 0;
    const sw_station *start = river->stations;
    for (uint32_t i = 0; i + 1 < def->path_count; i++) {
        if (is_fall(&def->path[i])) {
            reach++;
            continue;
        }
        const span s = span_from(def, i);
        if (i == 0 || is_fall(&def->path[i - 1])) {
            start = &river->stations[river->count];
            river->stations[river->count] = station_at(&s, 0.0);
            river->stations[river->count++].reach = reach;
        }
        const uint32_t segments = count_segments(&s);
        for (uint32_t n = 1; n <= segments; n++) {
            area += extend(river, station_at(&s, (double)n / segments));
        }
        const sw_station *end = &river->stations[river->count - 1];
        river->reaches[reach] = (sw_reach){end->along, end_band(river, start, end->along),
                                           end_band(river, end, end->along)};
    }
    return area;
}

sw_status sw_river_build(const sw_basin_def *def, sw_river *river, double *area, sw_error *error)
{
    SW_TRY(check_path(def, error));
    size_t stations = 1;
    size_t reaches = 1;
    for (uint32_t i = 0; i + 1 < def->path_count; i++) {
        if (is_fall(&def->path[i])) {
            stations++;
            reaches++;
        } else {
            const span s = span_from(def, i);
            stations += count_segments(&s);
        }
    }
    sw_river built = {.stations = calloc(stations, sizeof(sw_station)),
                      .reaches = calloc(reaches, sizeof(sw_reach)),
                      .blend = def->blend};
    if (!built.stations || !built.reaches) {
        sw_river_free(&built);
        return sw_fail_memory(error);
    }
    *area = lay_stations(def, &built);
    *river = built;
    return SW_OK;
}

void sw_river_free(sw_river *river)
{
    free(river->stations);
    free(river->reaches);
}

/* Segments against the moving surface.
 *
 * The segment is halved until a short part is near only a few waters. Each one's own surface,
 * continued past its edges, has known bounds on slope and curvature, and a stretch of the ray is
 * passed over only when those prove that it holds no crossing. A crossing counts if the surface
 * really shows there. Where two waters blend, their shared surface is searched too. */
#include "kernel/water/envelope.h"
#include "kernel/water/ray.h"

#define GRAZE 5.0e-4      /* metres: a shallower crossing may be missed */
#define ON_SURFACE 1.2e-3 /* metres: no hit is further than this from the surface */
#define WALL_RUN 1.0e-3   /* metres: how closely a wall is found */
#define LEAF_RUN 8.0
#define MAX_NEAR 32
#define MAX_SEGMENTS 64 /* of one reach, in a part that can still be halved */

typedef struct near_water {
    sw_stretch stretch;
    sw_envelope envelope;
} near_water;

typedef struct gathering {
    const sw_sampler *sampler;
    sw_water_id only;
    uint32_t most_segments;
    uint32_t count;
    near_water waters[MAX_NEAR];
} gathering;

/* One surface to search, and bounds on it along the ray, per metre of run. */
typedef struct search {
    const sw_ray *ray;
    sw_sampler *sampler;
    sw_water_id only;
    const near_water *own;
    const near_water *other; /* the one that `own` blends with, or NULL */
    double slope;
    double curvature;
    double crease; /* the slope of the terms whose curvature is unbounded */
    double band;   /* the narrowest in which the two blend */
} search;

typedef struct sample {
    double t;
    double gap;            /* of the ray above the surface; NaN where a blend has neither water */
    const sw_basin *owner; /* of the surface; between two owners there may be a wall */
} sample;

const sw_sheet *sw_ray_surface_at(sw_sampler *sampler, sw_v3 point, sw_water_id only,
                                  sw_water_column *column)
{
    sw_sampler_clear(sampler);
    sw_sampler_column(sampler, point.x, point.z, only, column);
    for (uint32_t i = 0; i < column->count; i++) {
        sw_sampler_want_sheet(sampler, column, &column->sheets[i], 0.0f);
    }
    sw_sampler_solve(sampler);
    for (uint32_t i = column->count; i-- > 0;) {
        const sw_sheet *sheet = &column->sheets[i];
        if (sw_sheet_shows(sheet) && fabs(sheet->height - point.y) <= ON_SURFACE) {
            return sheet;
        }
    }
    return NULL;
}

static sample sample_at(const search *s, double t)
{
    const sw_v3 point = sw_ray_at(s->ray, t);
    sw_water_column column;
    sw_sheet *sheet;
    sw_sampler_clear(s->sampler);
    if (s->other) {
        sw_sampler_column(s->sampler, point.x, point.z, 0, &column);
        sheet = sw_column_find(&column, s->other->stretch.basin);
        sheet = sheet ? sheet : sw_column_find(&column, s->own->stretch.basin);
    } else {
        sw_sampler_continued(s->sampler, point.x, point.z, &s->own->stretch, &column);
        sheet = column.sheets;
    }
    if (!sheet) {
        return (sample){t, NAN, NULL};
    }
    sheet = sw_sheet_outermost(sheet);
    sw_sampler_want_sheet(s->sampler, &column, sheet, 0.0f);
    sw_sampler_solve(s->sampler);
    return (sample){t, point.y - sheet->height, sheet->basin};
}

/* Between two samples on one side: whether the bounds keep the surface from crossing the ray. */
static bool is_clear(const search *s, sample a, sample b, double run)
{
    const double climb = fabs(s->ray->delta.y) * (b.t - a.t);
    if (fabs(a.gap) + fabs(b.gap) + 2.0 * GRAZE >= s->slope * run + climb) {
        return true;
    }
    const double room_a = fabs(a.gap) + GRAZE - s->crease * run;
    const double room_b = fabs(b.gap) + GRAZE - s->crease * run;
    return room_a >= 0.0 && room_b >= 0.0 &&
           sqrt(room_a) + sqrt(room_b) >= run * sqrt(0.5 * s->curvature);
}

/* Between samples on either side of a surface that is all but straight there. */
static double pin_down(const search *s, sample a, sample b)
{
    sample best = fabs(a.gap) <= fabs(b.gap) ? a : b;
    for (int i = 0; i < 4 && fabs(best.gap) > 1.0e-6; i++) {
        best = sample_at(s, sw_lerp(a.t, b.t, a.gap / (a.gap - b.gap)));
        *(best.gap * a.gap > 0.0 ? &a : &b) = best;
    }
    sw_water_column column;
    return sw_ray_surface_at(s->sampler, sw_ray_at(s->ray, best.t), s->only, &column)
               ? best.t
               : (double)INFINITY;
}

typedef enum verdict { CLEAR, CROSSES, UNSURE } verdict;

static verdict judge(const search *s, sample a, sample b)
{
    const double run = s->ray->run * (b.t - a.t);
    const double middle = 0.5 * (a.t + b.t);
    const bool tiny = run < 1.0e-5 || middle <= a.t || middle >= b.t;
    if (a.owner != b.owner && !tiny && run > WALL_RUN) {
        return UNSURE;
    }
    if (!a.owner || !b.owner) {
        return tiny || a.owner != b.owner || run < 0.25 * s->band ? CLEAR : UNSURE;
    }
    if (a.gap * b.gap > 0.0) {
        return tiny || is_clear(s, a, b, run) ? CLEAR : UNSURE;
    }
    const double deviation = sw_min(s->slope, s->crease + 0.125 * s->curvature * run) * run;
    return tiny || deviation <= GRAZE ? CROSSES : UNSURE;
}

static double first_crossing(const search *s, sample a, sample b)
{
    const verdict found = judge(s, a, b);
    if (found != UNSURE) {
        return found == CROSSES ? pin_down(s, a, b) : (double)INFINITY;
    }
    const sample middle = sample_at(s, 0.5 * (a.t + b.t));
    const double first = first_crossing(s, a, middle);
    return isinf(first) ? first_crossing(s, middle, b) : first;
}

/* Widens a search's bounds to take in one water. The shift compresses the waves by at most
 * 1 / (1 - steepness), and a gain that varies multiplies waves as high as the bound. */
static void add_bounds(search *s, const sw_envelope *e, const sw_rect *rect)
{
    const sw_relief *relief = &s->sampler->water->relief;
    const double squeeze = 1.0 / (1.0 - e->sums.steepness);
    const double slope = e->sums.slope * squeeze;
    double deepening = e->level_slope;
    if (relief->samples && e->bound > 0.0 &&
        (e->levels.low - sw_relief_range(relief, *rect).high) * e->per_depth < e->gain) {
        deepening += sw_relief_steepest(relief, *rect);
    }
    /* Inside a bend a river's level falls over a shorter way than in midstream. */
    const double crease =
        8.0 * e->level_slope + e->sums.height * (e->gain_slope + 1.5 * e->per_depth * deepening);
    s->crease += crease;
    s->slope += e->gain * slope + crease;
    s->curvature += e->gain * (e->sums.curvature + slope * e->sums.bending) * squeeze * squeeze;
}

static sw_range heights_of(const near_water *own, const near_water *other)
{
    const sw_envelope *a = &own->envelope;
    const sw_envelope *b = other ? &other->envelope : a;
    /* A flooded mouth has the river's waves on the other's level. */
    const bool flooded = own->stretch.basin->has_path && (a->may_flood || b->may_flood);
    const double upper_bound = flooded ? sw_max(a->bound, b->bound) : b->bound;
    return (sw_range){sw_min(a->levels.low - a->bound, b->levels.low - b->bound),
                      sw_max(a->levels.high + a->bound, b->levels.high + upper_bound)};
}

/* The narrowest and the widest band in which a water blends into those that it outranks. */
static sw_range bands_of(const sw_stretch *stretch)
{
    const sw_basin *basin = stretch->basin;
    return basin->has_path ? sw_river_bands(&basin->river, stretch->first, stretch->last)
                           : (sw_range){basin->blend, basin->blend};
}

static bool may_blend(const near_water *winner, const near_water *loser)
{
    const sw_range a = winner->envelope.levels;
    const sw_range b = loser->envelope.levels;
    const double apart = sw_max(sw_max(a.low - b.high, b.low - a.high), 0.0);
    return winner != loser && !sw_basin_outranks(loser->stretch.basin, winner->stretch.basin) &&
           apart < bands_of(&winner->stretch).high;
}

static double search_surface(search s, sw_range part)
{
    const sw_range heights = heights_of(s.own, s.other);
    if (!sw_ray_clip_y(s.ray, heights.low, heights.high, &part)) {
        return INFINITY;
    }
    const sw_rect rect = sw_ray_rect(s.ray, part);
    add_bounds(&s, &s.own->envelope, &rect);
    if (s.other) {
        /* A share eases across the band, and has a crease where two edges meet. */
        s.band = sw_max(bands_of(&s.own->stretch).low, 0.01);
        const double fall = (heights.high - heights.low) / s.band;
        add_bounds(&s, &s.other->envelope, &rect);
        s.curvature += (24.0 * fall + 6.0 * s.slope) / s.band;
        s.crease += fall;
        s.slope += 4.0 * fall;
    }
    return first_crossing(&s, sample_at(&s, part.low), sample_at(&s, part.high));
}

static bool follows(const sw_stretch *stretch, const sw_piece *piece)
{
    return stretch->basin->id != piece->basin ? stretch->basin->id > piece->basin
                                              : stretch->first > piece->segment;
}

/* What is gathered, its order and whether it is too much depend only on the waters present, and
 * never on the grid, so that defining another water later changes no bit of a hit. */
static bool gather(const sw_piece *piece, void *user)
{
    gathering *near = user;
    const sw_basin *basin = &near->sampler->water->basins.at[piece->basin - 1];
    if (!sw_basin_holds_water(basin) || (near->only && near->only != basin->id) ||
        !sw_basin_is_present(basin, near->sampler->time.tick)) {
        return true;
    }
    for (uint32_t i = 0; i < near->count; i++) {
        sw_stretch *stretch = &near->waters[i].stretch;
        if (sw_stretch_includes(stretch, piece)) {
            stretch->first = piece->segment < stretch->first ? piece->segment : stretch->first;
            stretch->last = piece->segment > stretch->last ? piece->segment : stretch->last;
            return stretch->last - stretch->first < near->most_segments;
        }
    }
    if (near->count == MAX_NEAR) {
        return false;
    }
    uint32_t place = near->count++;
    for (; place > 0 && follows(&near->waters[place - 1].stretch, piece); place--) {
        near->waters[place].stretch = near->waters[place - 1].stretch;
    }
    near->waters[place].stretch = (sw_stretch){basin, piece->segment, piece->segment};
    return true;
}

/* Narrows a part to where it comes within the heights of the waters gathered, or between them. */
static bool clip_to_waters(const sw_ray *ray, const gathering *near, sw_range *part)
{
    sw_range all = {INFINITY, -INFINITY};
    for (const near_water *own = near->waters; own < near->waters + near->count; own++) {
        for (const near_water *other = near->waters; other < near->waters + near->count; other++) {
            if (own != other && !may_blend(own, other)) {
                continue;
            }
            const sw_range heights = heights_of(own, other);
            sw_range within = *part;
            if (sw_ray_clip_y(ray, heights.low, heights.high, &within)) {
                all = (sw_range){sw_min(all.low, within.low), sw_max(all.high, within.high)};
            }
        }
    }
    *part = all;
    return all.low <= all.high;
}

static double search_waters(const sw_ray *ray, sw_sampler *sampler, const gathering *near,
                            sw_range part)
{
    double first = INFINITY;
    for (const near_water *own = near->waters; own < near->waters + near->count; own++) {
        for (const near_water *other = near->waters; other < near->waters + near->count; other++) {
            if (own == other || may_blend(own, other)) {
                const search s = {.ray = ray,
                                  .sampler = sampler,
                                  .only = near->only,
                                  .own = own,
                                  .other = own == other ? NULL : other};
                first = sw_min(first, search_surface(s, part));
                part.high = sw_min(part.high, first);
            }
        }
    }
    return first;
}

/* Searches a part if it is short and simple enough, and otherwise narrows it and gives NaN. It is
 * not inlined, which keeps the gathering out of the recursion's stack frames. */
__attribute__((noinline)) static double try_part(const sw_ray *ray, sw_sampler *sampler,
                                                 sw_water_id only, sw_range *part)
{
    const double run = ray->run * (part->high - part->low);
    const sw_rect rect = sw_ray_rect(ray, *part);
    gathering near;
    near.sampler = sampler;
    near.only = only;
    near.most_segments = run > LEAF_RUN ? MAX_SEGMENTS : UINT32_MAX;
    near.count = 0;
    if (!sw_water_visit(sampler->water, &rect, gather, &near) && run > LEAF_RUN / 64.0) {
        return NAN;
    }
    for (near_water *water = near.waters; water < near.waters + near.count; water++) {
        const sw_stretch *stretch = &water->stretch;
        water->envelope = sw_envelope_of(sampler->water, sampler->time, stretch->basin,
                                         stretch->first, stretch->last, &rect);
    }
    if (!clip_to_waters(ray, &near, part)) {
        return INFINITY;
    }
    return run > LEAF_RUN ? (double)NAN : search_waters(ray, sampler, &near, *part);
}

double sw_ray_water(const sw_ray *ray, sw_sampler *sampler, sw_water_id only, sw_range part)
{
    const double found = try_part(ray, sampler, only, &part);
    if (!isnan(found)) {
        return found;
    }
    const double middle = 0.5 * (part.low + part.high);
    const double first = sw_ray_water(ray, sampler, only, (sw_range){part.low, middle});
    return isinf(first) ? sw_ray_water(ray, sampler, only, (sw_range){middle, part.high}) : first;
}

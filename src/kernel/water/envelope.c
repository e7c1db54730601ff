#include "kernel/water/envelope.h"

#include "kernel/water/probe.h"

/* The steepest that a storm's gain falls off, per radius and unit of extra gain. */
#define STORM_STEEPEST 4.0

static void add_storms(const sw_storms *storms, sw_time time, const sw_rect *rect,
                       sw_envelope *envelope)
{
    sw_disc discs[SW_MAX_STORMS_AT_ONCE];
    const uint32_t count = sw_storms_at(storms, time, discs);
    for (const sw_disc *disc = discs; disc < discs + count; disc++) {
        bool near = true;
        for (int axis = 0; axis < 2; axis++) {
            const double centre =
                disc->centre.cell[axis] * SW_CELL_SIZE + disc->centre.offset[axis];
            near &= centre + disc->radius >= rect->min[axis] &&
                    centre - disc->radius <= rect->max[axis];
        }
        if (near) {
            envelope->gain = sw_max(envelope->gain, 1.0 + disc->extra);
            envelope->gain_slope =
                sw_max(envelope->gain_slope, STORM_STEEPEST * disc->extra / disc->radius);
        }
    }
}

sw_envelope sw_envelope_of(const sw_water *water, sw_time time, const sw_basin *basin,
                           uint32_t first, uint32_t last, const sw_rect *rect)
{
    sw_basin_state changed;
    const sw_basin_state *state = &basin->rest;
    if (basin->history) {
        changed = sw_basin_state_at(water, basin, time);
        state = &changed;
    }
    sw_envelope envelope = {.levels = {basin->level, basin->level},
                            .sums = state->mix.sums,
                            .per_depth = state->per_depth,
                            .gain = 1.0,
                            .may_flood = state->tidal > 0.0f || state->rise != 0.0};
    for (uint32_t i = first; basin->has_path && i <= last; i++) {
        double slope;
        const sw_range levels = sw_river_levels(&basin->river, i, &slope);
        envelope.levels.low = i > first ? sw_min(envelope.levels.low, levels.low) : levels.low;
        envelope.levels.high = i > first ? sw_max(envelope.levels.high, levels.high) : levels.high;
        envelope.level_slope = sw_max(envelope.level_slope, slope);
    }
    envelope.levels.low += state->rise;
    envelope.levels.high += state->rise;
    if (basin->history && basin->history->storms.count > 0) {
        add_storms(&basin->history->storms, time, rect, &envelope);
    }
    envelope.bound = envelope.gain * sw_mix_bound(&state->mix);
    return envelope;
}

typedef struct ceiling_search {
    const sw_water *water;
    sw_time time;
    sw_rect rect;
    double ceiling;
    /* A flooded mouth has the river's waves on another water's level. */
    double highest_level, river_bound;
    bool may_flood;
} ceiling_search;

static bool raise_ceiling(const sw_piece *piece, void *user)
{
    ceiling_search *search = user;
    const sw_basin *basin = &search->water->basins.at[piece->basin - 1];
    if (sw_basin_holds_water(basin) && sw_basin_is_present(basin, search->time.tick)) {
        const sw_envelope envelope = sw_envelope_of(search->water, search->time, basin,
                                                    piece->segment, piece->segment, &search->rect);
        search->ceiling = sw_max(search->ceiling, envelope.levels.high + envelope.bound);
        search->highest_level = sw_max(search->highest_level, envelope.levels.high);
        search->river_bound = sw_max(search->river_bound, basin->has_path ? envelope.bound : 0.0);
        search->may_flood |= envelope.may_flood;
    }
    return true;
}

double sw_water_ceiling(const sw_water *water, sw_time time, double x, double z, double radius)
{
    ceiling_search search = {.water = water,
                             .time = time,
                             .rect = sw_rect_around(x, z, radius),
                             .ceiling = -INFINITY,
                             .highest_level = -INFINITY};
    sw_water_visit(water, &search.rect, raise_ceiling, &search);
    return search.may_flood ? sw_max(search.ceiling, search.highest_level + search.river_bound)
                            : search.ceiling;
}

double sw_ground_ceiling(const sw_water *water, double x, double z, double radius)
{
    return water->relief.samples
               ? sw_relief_range(&water->relief, sw_rect_around(x, z, radius)).high
               : -(double)INFINITY;
}

bool sw_water_states_a_bed(const sw_water *water)
{
    return water->beds.low <= water->beds.high;
}

typedef struct bed_search {
    const sw_water *water;
    double y, radius;
} bed_search;

static bool is_clear_of_bed(const sw_piece *piece, void *user)
{
    const bed_search *search = user;
    return fabs(search->water->basins.at[piece->basin - 1].bed - search->y) > search->radius;
}

bool sw_water_bed_is_near(const sw_water *water, const double point[3], double radius)
{
    if (point[1] - radius > water->beds.high || point[1] + radius < water->beds.low) {
        return false;
    }
    const sw_rect rect = sw_rect_around(point[0], point[2], radius);
    return !sw_water_visit(water, &rect, is_clear_of_bed, &(bed_search){water, point[1], radius});
}

#include "import/heightmap/levels.h"

#include <stdlib.h>
#include <string.h>

#include "content/terrain.h"
#include "import/heightmap/voids.h"

sw_status sw_levels_allocate(const sw_heightmap_file *file, uint64_t columns, uint64_t rows,
                             sw_sample_type type, unsigned bits, sw_terrain *terrain,
                             sw_error *error)
{
    SW_TRY(sw_terrain_allocate(columns, rows, file->arena, terrain, error));
    file->levels->full_scale = type == SW_SAMPLES_UNSIGNED ? ldexp(1.0, (int)bits) - 1.0 : 0.0;
    file->levels->at = calloc((size_t)(columns * rows), sizeof(float));
    return file->levels->at ? SW_OK : sw_fail_memory(error);
}

static double half_value(uint32_t half)
{
    const uint32_t exponent = half >> 10 & 31, fraction = half & 1023;
    if (exponent == 31) {
        return NAN;
    }
    const double size = exponent ? (double)(1024 + fraction) * (1U << (exponent - 1)) : fraction;
    return (half & 0x8000 ? -size : size) * 0x1p-24;
}

double sw_sample_value(uint64_t pattern, sw_sample_type type, unsigned bits)
{
    if (type != SW_SAMPLES_FLOAT) {
        const bool negative = type == SW_SAMPLES_SIGNED && pattern >> (bits - 1);
        return negative ? -(double)(~pattern & UINT64_MAX >> (64 - bits)) - 1.0 : (double)pattern;
    }
    if (bits == 16) {
        return half_value((uint32_t)pattern);
    }
    if (bits == 32) {
        float single;
        memcpy(&single, &pattern, sizeof single);
        return single;
    }
    double value;
    memcpy(&value, &pattern, sizeof value);
    return value;
}

float sw_sample_level(uint64_t pattern, sw_sample_type type, unsigned bits)
{
    const double value = sw_sample_value(pattern, type, bits);
    return type == SW_SAMPLES_UNSIGNED || fabs(value) < SW_LEVEL_NO_DATA ? (float)value : NAN;
}

static size_t sample_count(const sw_terrain *terrain)
{
    return (size_t)terrain->columns * terrain->rows;
}

static sw_status lift_samples(sw_levels *levels, const sw_terrain *terrain, sw_error *error)
{
    levels->full_scale = terrain->full_scale;
    levels->at = calloc(sample_count(terrain), sizeof(float));
    if (!levels->at) {
        return sw_fail_memory(error);
    }
    for (size_t i = 0; i < sample_count(terrain); i++) {
        levels->at[i] = terrain->samples[i];
    }
    return SW_OK;
}

typedef struct survey {
    double lowest, highest;
    size_t voids;
} survey;

/* Also empties the cells that the key `no_data` names. */
static survey survey_levels(float *levels, size_t count, float no_data)
{
    survey found = {INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < count; i++) {
        if (isnan(levels[i]) || levels[i] == no_data) {
            levels[i] = NAN;
            found.voids++;
        } else {
            found.lowest = levels[i] < found.lowest ? levels[i] : found.lowest;
            found.highest = levels[i] > found.highest ? levels[i] : found.highest;
        }
    }
    return found;
}

static survey survey_samples(const sw_terrain *terrain)
{
    uint16_t range[2];
    sw_terrain_sample_range(terrain, range);
    return (survey){range[0], range[1], 0};
}

static void warn_of_levels(const sw_heightmap_file *file, const survey *found)
{
    static const double usual_marks[] = {-9999, -32767, -32768, -99999, -999999};
    const sw_terrain_source *source = file->source;
    for (size_t i = 0; i < SW_COUNT(usual_marks) && isnan(source->no_data); i++) {
        if (found->lowest == usual_marks[i]) {
            sw_notes_warn(file->notes,
                          "%s goes down to %g, which often marks a cell with no data; if it does "
                          "here, state `no_data: %g`",
                          source->heightmap, found->lowest, found->lowest);
        }
    }
    if (source->metres) {
        return;
    }
    const double full_scale = file->levels->full_scale;
    if (!isnan(source->range[0])) {
        if (found->lowest < (float)fmin(source->range[0], source->range[1]) ||
            found->highest > (float)fmax(source->range[0], source->range[1])) {
            sw_notes_warn(file->notes, "%s runs from %g to %g, and is cut off at `range`",
                          source->heightmap, found->lowest, found->highest);
        }
    } else if (full_scale == 0 && found->lowest == found->highest) {
        sw_notes_warn(file->notes,
                      "every sample of %s is %g, so all of it lies at min.y; state `range` or "
                      "`metres: true` if it is meant to be flat",
                      source->heightmap, found->lowest);
    } else if (full_scale > UINT8_MAX && found->highest > 0 && found->highest < full_scale / 16) {
        sw_notes_warn(file->notes,
                      "%s reaches only %g of its full scale of %.0f, so it is nearly flat; state "
                      "`metres: true`, or `range: [%g, %g]`",
                      source->heightmap, found->highest, full_scale, found->lowest, found->highest);
    }
}

/* Gives the levels that lie at min.y and at max.y, and moves those if the levels are metres. */
static void choose_range(const sw_heightmap_file *file, const survey *found, sw_terrain *terrain,
                         double range[2])
{
    const sw_levels *levels = file->levels;
    if (file->source->metres) {
        range[0] = levels->scale < 0 ? found->highest : found->lowest;
        range[1] = levels->scale < 0 ? found->lowest : found->highest;
        terrain->min[1] = range[0] * levels->scale + levels->offset;
        terrain->max[1] = range[1] * levels->scale + levels->offset;
    } else if (!isnan(file->source->range[0])) {
        memcpy(range, file->source->range, sizeof file->source->range);
    } else {
        range[0] = levels->full_scale > 0 ? 0.0 : found->lowest;
        range[1] = levels->full_scale > 0 ? levels->full_scale : found->highest;
    }
}

static double ratio(double part, double whole)
{
    return whole != 0.0 ? part / whole : 0.0;
}

/* Levels that are still NaN go to `void_height`, which the terrain grows to hold. Where integer
 * levels fit the terrain's samples they become those, so an image has one content ID in every
 * format. */
static void quantise(const sw_levels *levels, const double range[2], double void_height,
                     sw_terrain *terrain)
{
    const double bottom = terrain->min[1], span = terrain->max[1] - bottom;
    terrain->min[1] = void_height < bottom ? void_height : bottom;
    terrain->max[1] = void_height > terrain->max[1] ? void_height : terrain->max[1];
    const double grown = terrain->max[1] - terrain->min[1];

    const bool fits = range[0] == 0 && range[1] == levels->full_scale && range[1] > 0 &&
                      range[1] <= UINT16_MAX && isnan(void_height);
    terrain->full_scale = !fits ? UINT16_MAX : (uint32_t)range[1];
    const double top = terrain->full_scale;
    const double first = top * ratio(bottom - terrain->min[1], grown);
    const double steps = grown > 0 ? top * (span / grown) : top;
    const double empty = top * ratio(void_height - terrain->min[1], grown);
    for (size_t i = 0; i < sample_count(terrain); i++) {
        const double share = ratio(levels->at[i] - range[0], range[1] - range[0]);
        const double within = share > 1.0 ? 1.0 : (share > 0.0 ? share : 0.0);
        const double sample = isnan(levels->at[i]) ? empty : first + within * steps;
        terrain->samples[i] = (uint16_t)rint(sample);
    }
}

sw_status sw_levels_finish(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error)
{
    const sw_terrain_source *source = file->source;
    if (!file->levels->at) {
        if (!source->metres && isnan(source->range[0]) && isnan(source->no_data)) {
            const survey found = survey_samples(terrain);
            file->levels->full_scale = terrain->full_scale;
            warn_of_levels(file, &found);
            return SW_OK;
        }
        SW_TRY(lift_samples(file->levels, terrain, error));
    }
    const size_t count = sample_count(terrain);
    const survey found = survey_levels(file->levels->at, count, (float)source->no_data);
    if (found.voids == count) {
        return sw_fail(error, SW_INVALID, "none of its %u x %u cells has data", terrain->columns,
                       terrain->rows);
    }
    warn_of_levels(file, &found);
    double range[2];
    choose_range(file, &found, terrain, range);
    SW_TRY(sw_locate(sw_terrain_check_corners(terrain->min, terrain->max, error), error,
                     "its samples, from %g to %g, are not metres", found.lowest, found.highest));
    if (found.voids > 0 && isnan(source->no_data_height)) {
        if (source->fill_stated && !source->fill) {
            return sw_fail(error, SW_INVALID,
                           "%zu of its %zu cells have no data, and `fill` is false", found.voids,
                           count);
        }
        SW_TRY(sw_voids_fill(file->levels->at, terrain->columns, terrain->rows, error));
        if (!source->fill_stated) {
            sw_notes_warn(file->notes,
                          "%s has no data in %zu of its %zu cells, which are filled from those "
                          "around them; state `fill: true` to keep that, or `no_data_height` if "
                          "they are sea",
                          source->heightmap, found.voids, count);
        }
    }
    quantise(file->levels, range, found.voids > 0 ? source->no_data_height : NAN, terrain);
    return SW_OK;
}

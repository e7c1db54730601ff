#include "sim/store/regions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "content/names.h"
#include "kernel/bounds.h"
#include "kernel/text.h"
#include "kernel/vec.h"

/* Metres past a border that a body must be to cross it; less in a region too small for that. */
#define HYSTERESIS 4.0
#define HYSTERESIS_SHARE 0.125

/* A cell's ID holds its column and row, each offset to be positive, under a marker bit. */
#define CELL_BITS 24
#define CELL_OFFSET (1L << (CELL_BITS - 1))
#define CELL_MARKER (1ULL << 2 * CELL_BITS)

static sw_region_id cell_id(long column, long row)
{
    return CELL_MARKER | (uint64_t)(column + CELL_OFFSET) << CELL_BITS |
           (uint64_t)(row + CELL_OFFSET);
}

static long cell_index(uint64_t bits)
{
    return (long)(bits & ((1U << CELL_BITS) - 1)) - CELL_OFFSET;
}

static long cell_of(const sw_settings *settings, double coordinate)
{
    const double index = floor(coordinate / settings->region_size);
    return (long)sw_clamp(index, -CELL_OFFSET, CELL_OFFSET - 1);
}

static void find_box(const sw_settings *settings, sw_region_id region, sw_region_def *box)
{
    if (region < CELL_MARKER) {
        *box = settings->regions[region - 1];
        return;
    }
    box->min[0] = (double)cell_index(region >> CELL_BITS) * settings->region_size;
    box->min[1] = -SW_MAX_DISTANCE;
    box->min[2] = (double)cell_index(region) * settings->region_size;
    box->max[0] = box->min[0] + settings->region_size;
    box->max[1] = SW_MAX_DISTANCE;
    box->max[2] = box->min[2] + settings->region_size;
}

/* Whether the box holds the point once it is grown by `grow` (-1, 0 or 1) times the hysteresis. */
static bool holds(const sw_region_def *box, const double point[3], double grow)
{
    for (int i = 0; i < 3; i++) {
        const double margin =
            grow * sw_min(HYSTERESIS, HYSTERESIS_SHARE * (box->max[i] - box->min[i]));
        if (point[i] < box->min[i] - margin || point[i] > box->max[i] + margin) {
            return false;
        }
    }
    return true;
}

static bool is_smaller(const sw_region_def *a, const sw_region_def *b)
{
    const sw_v3 p = sw_v3_sub(sw_v3_load(a->max), sw_v3_load(a->min));
    const sw_v3 q = sw_v3_sub(sw_v3_load(b->max), sw_v3_load(b->min));
    const double difference = p.x * p.y * p.z - q.x * q.y * q.z;
    return difference < 0.0 || (difference == 0.0 && strcmp(a->name, b->name) < 0);
}

/* The smallest of `best` (0 or a cell for none) and the named boxes that hold the point. */
static sw_region_id smallest_box(const sw_settings *settings, sw_region_id best,
                                 const double point[3], double grow)
{
    for (uint32_t i = 0; i < settings->region_count; i++) {
        const sw_region_def *box = &settings->regions[i];
        if (holds(box, point, grow) &&
            (best >= CELL_MARKER || is_smaller(box, &settings->regions[best - 1]))) {
            best = i + 1;
        }
    }
    return best;
}

sw_region_id sw_region_at(const sw_settings *settings, const double point[3])
{
    const sw_region_id cell = cell_id(cell_of(settings, point[0]), cell_of(settings, point[2]));
    return smallest_box(settings, cell, point, 0.0);
}

sw_region_id sw_region_follow(const sw_settings *settings, sw_region_id current,
                              const double point[3])
{
    sw_region_def box;
    find_box(settings, current, &box);
    return holds(&box, point, 1.0) ? smallest_box(settings, current, point, -1.0)
                                   : sw_region_at(settings, point);
}

bool sw_region_exists(const sw_settings *settings, sw_region_id region)
{
    if (region < CELL_MARKER) {
        return region >= 1 && region <= settings->region_count;
    }
    const long low = cell_of(settings, -SW_MAX_DISTANCE);
    const long high = cell_of(settings, SW_MAX_DISTANCE);
    const long column = cell_index(region >> CELL_BITS);
    const long row = cell_index(region);
    return region < 2 * CELL_MARKER && column >= low && column <= high && row >= low && row <= high;
}

sw_region_def sw_region_box(const sw_settings *settings, sw_region_id region)
{
    sw_region_def box = {0};
    find_box(settings, region, &box);
    return box;
}

sw_region_def sw_region_describe(const sw_settings *settings, sw_region_id region)
{
    sw_region_def box = sw_region_box(settings, region);
    if (region >= CELL_MARKER) {
        snprintf(box.name, sizeof box.name, SW_CELL_PREFIX "%ld,%ld",
                 cell_index(region >> CELL_BITS), cell_index(region));
    }
    return box;
}

/* The cell that has just this name, or 0. */
static sw_region_id parse_cell(const sw_settings *settings, const char *name)
{
    const char *comma = strchr(name, ',');
    if (strncmp(name, SW_CELL_PREFIX, strlen(SW_CELL_PREFIX)) != 0 || !comma) {
        return 0;
    }
    const long column = strtol(name + strlen(SW_CELL_PREFIX), NULL, 10) % CELL_OFFSET;
    const sw_region_id cell = cell_id(column, strtol(comma + 1, NULL, 10) % CELL_OFFSET);
    const sw_region_def box = sw_region_describe(settings, cell);
    return sw_region_exists(settings, cell) && strcmp(box.name, name) == 0 ? cell : 0;
}

sw_status sw_region_find(const sw_settings *settings, const char *name, sw_region_id *region,
                         sw_error *error)
{
    const int32_t index = SW_NAME_FIND(settings->regions, settings->region_count, name);
    *region = index >= 0 ? (sw_region_id)index + 1 : parse_cell(settings, name);
    if (*region != 0) {
        return SW_OK;
    }
    sw_suggestion near = {.word = name};
    for (uint32_t i = 0; i < settings->region_count; i++) {
        sw_suggestion_offer(&near, settings->regions[i].name);
    }
    return sw_fail_near(&near, error, SW_NOT_FOUND,
                        "no region is named \"%s\", in `regions` or as a cell such as \"grid:0,0\"",
                        name);
}

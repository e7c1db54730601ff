/* Summing the waves of a sampler's columns, and choosing among their sheets. */
#include "kernel/water/sampler.h"

#include "kernel/assert.h"
#include "kernel/list.h"

static inline uint32_t rooms_around(const sw_water_column *column, double y)
{
    uint32_t rooms = 0;
    for (uint32_t i = 0; i < column->room_count; i++) {
        rooms |= (uint32_t)(y >= column->rooms[i]->min[1] && y <= column->rooms[i]->max[1]) << i;
    }
    return rooms;
}

/* Whether nothing stands between a point and a sheet. In a dry volume only its own waters count;
 * one that names a water keeps out just that one. */
static inline bool can_reach(const sw_water_column *column, const sw_sheet *sheet, double y,
                             uint32_t rooms)
{
    for (uint32_t i = 0; rooms >> i && !(rooms & sheet->rooms); i++) {
        const char *named = column->rooms[i]->water;
        if ((rooms >> i & 1) && (!named[0] || strcmp(named, sheet->basin->def->name) == 0)) {
            return false;
        }
    }
    return y < sheet->roof || sw_sheet_shows(sheet);
}

void sw_sampler_want_sheet(sw_sampler *sampler, const sw_water_column *column, sw_sheet *sheet,
                           float shortest)
{
    for (; sheet; sheet = sheet->under) {
        if (!sheet->job && sheet->state->mix.count > 0) {
            SW_ASSERT(sampler->job_count < SW_SAMPLER_SHEETS);
            sw_wave_job *job = sheet->job = &sampler->jobs[sampler->job_count++];
            job->mix = &sheet->state->mix;
            job->spot = column->spot;
            job->shortest = shortest;
        }
    }
}

void sw_sampler_want(sw_sampler *sampler, const sw_water_column *column, double y, double reach,
                     float shortest)
{
    const uint32_t rooms = rooms_around(column, y);
    sw_sheet *end = column->sheets + column->count;
    /* A sheet that cannot rise to the point, nor to another below it, cannot be the answer. */
    double floor = -INFINITY;
    for (const sw_sheet *sheet = column->sheets; column->count > 1 && sheet < end; sheet++) {
        if (sheet->bed <= y && can_reach(column, sheet, y, rooms)) {
            floor = sw_max(floor, sw_min(sheet->level - sheet->bound, y));
        }
    }
    for (sw_sheet *sheet = column->sheets; sheet < end; sheet++) {
        if (sheet->level + sheet->bound >= floor && sheet->bed <= y + reach &&
            can_reach(column, sheet, y, rooms)) {
            sw_sampler_want_sheet(sampler, column, sheet, shortest);
        }
    }
}

void sw_sampler_solve(sw_sampler *sampler)
{
    if (sampler->job_count == 0) {
        return;
    }
    SW_SIMD_FOR(sampler->water->isa, sw_waves_invert)
    (sampler->time, sampler->jobs, sampler->job_count);
    SW_EACH (sw_sheet, sheet, sampler->sheets, sampler->sheet_count) {
        const double own = sw_sheet_own_height(sheet);
        sheet->height = sheet->under ? sw_lerp(sheet->under->height, own, sheet->share) : own;
    }
}

sw_sheet *sw_column_pick(const sw_water_column *column, double y, double reach)
{
    const uint32_t rooms = rooms_around(column, y);
    sw_sheet *below = NULL;
    sw_sheet *above = NULL;
    for (uint32_t i = column->count; i-- > 0;) {
        sw_sheet *sheet = &column->sheets[i];
        if (!can_reach(column, sheet, y, rooms)) {
            continue;
        }
        if (sheet->bed > y) {
            above = sheet->bed <= y + reach && (!above || sheet->bed < above->bed) ? sheet : above;
        } else if (y <= sheet->height) {
            return sheet;
        } else if (!below || sheet->height > below->height) {
            below = sheet;
        }
    }
    return below ? below : above;
}

sw_sheet *sw_column_find(const sw_water_column *column, const sw_basin *basin)
{
    for (uint32_t i = 0; i < column->count; i++) {
        if (column->sheets[i].basin == basin) {
            return &column->sheets[i];
        }
    }
    return NULL;
}

double sw_sheet_bed(const sw_sheet *sheet)
{
    return sheet->under ? sw_min(sheet->bed, sw_sheet_bed(sheet->under)) : sheet->bed;
}

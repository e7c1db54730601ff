/* The slope and motion of the water at points in solved sheets. */
#include "kernel/water/reading.h"

/* Metres between the columns from which the slope of a blend's shares is taken. */
#define NUDGE 1.0e-4

static void blend_towards(float *values, const float *others, int count, float share)
{
    for (int i = 0; i < count; i++) {
        values[i] = others[i] + (values[i] - others[i]) * share;
    }
}

static bool is_partly_flooded(const sw_sheet *sheet)
{
    return sheet->flood_share > 0.0 && sheet->flood_share < 1.0;
}

/* The slope that the surface gets from the change in a sheet's shares, along x and z. It is not
 * inlined, which keeps its sampler out of the recursion's stack frames. */
__attribute__((noinline)) static void add_share_slope(const sw_sampler *sampler,
                                                      const sw_water_column *column,
                                                      const sw_sheet *sheet, float slope[2])
{
    sw_sampler nearby;
    sw_sampler_start(&nearby, sampler->water, sampler->time);
    for (int axis = 0; axis < 2; axis++) {
        sw_water_column beside;
        sw_sampler_column(&nearby, column->x + (axis == 0 ? NUDGE : 0.0),
                          column->z + (axis == 1 ? NUDGE : 0.0), column->only, &beside);
        const sw_sheet *same = sw_column_find(&beside, sheet->basin);
        if (same && same->under && sheet->under) {
            const double gap = sw_sheet_own_height(sheet) - sheet->under->height;
            slope[axis] += (float)(gap * (same->share - sheet->share) / NUDGE);
        }
        if (same && same->flood_share > 0.0 && is_partly_flooded(sheet)) {
            const double gap = sheet->share * sheet->flood / sheet->flood_share;
            slope[axis] += (float)(gap * (same->flood_share - sheet->flood_share) / NUDGE);
        }
    }
}

/* `waves` holds the motions of the sheet's jobs, outermost first. */
static void read_blend(const sw_sampler *sampler, const sw_water_column *column,
                       const sw_sheet *sheet, const sw_wave_motion **waves, sw_probe_answer *answer)
{
    sw_sheet_read(sheet, sheet->job ? sheet->job->lift : 0.0f, sheet->job ? (*waves)++ : NULL,
                  answer);
    if (!sheet->under) {
        if (is_partly_flooded(sheet)) {
            add_share_slope(sampler, column, sheet, answer->slope);
        }
        return;
    }
    sw_probe_answer under;
    const float share = (float)sheet->share;
    read_blend(sampler, column, sheet->under, waves, &under);
    blend_towards(&answer->density, &under.density, 1, share);
    blend_towards(answer->slope, under.slope, 2, share);
    blend_towards(&answer->curvature, &under.curvature, 1, share);
    blend_towards(answer->velocity, under.velocity, 3, share);
    blend_towards(answer->acceleration, under.acceleration, 3, share);
    blend_towards(&answer->head, &under.head, 1, share);
    add_share_slope(sampler, column, sheet, answer->slope);
}

void sw_sampler_read(const sw_sampler *sampler, const sw_reading *readings, size_t count,
                     sw_probe_answer *answers)
{
    const sw_wave_job *jobs[SW_SAMPLER_SHEETS];
    float depths[SW_SAMPLER_SHEETS];
    sw_wave_motion motions[SW_SAMPLER_SHEETS];
    size_t job_count = 0;
    for (const sw_reading *reading = readings; reading < readings + count; reading++) {
        for (const sw_sheet *sheet = reading->sheet; sheet; sheet = sheet->under) {
            if (sheet->job) {
                depths[job_count] = (float)sw_max(reading->sheet->height - reading->y, 0.0);
                jobs[job_count++] = sheet->job;
            }
        }
    }
    if (job_count > 0) {
        SW_SIMD_FOR(sampler->water->isa, sw_waves_move)
        (sampler->time, jobs, depths, job_count, motions);
    }
    const sw_wave_motion *waves = motions;
    for (size_t i = 0; i < count; i++) {
        const sw_sheet *sheet = readings[i].sheet;
        sw_probe_answer *answer = &answers[i];
        if (sheet) {
            read_blend(sampler, readings[i].column, sheet, &waves, answer);
            sw_sheet_finish(sheet, readings[i].y, answer);
        } else {
            *answer = (sw_probe_answer){.bed = readings[i].column->ground};
        }
    }
}

/* The slope and motion of the water at a point in one solved sheet. */
#ifndef SW_KERNEL_WATER_READING_H
#define SW_KERNEL_WATER_READING_H

#include "kernel/water/sampler.h"

/* What the sheet alone gives. In still water `lift` is 0 and `waves` is NULL. */
SW_INLINE void sw_sheet_read(const sw_sheet *sheet, float lift, const sw_wave_motion *waves,
                             sw_probe_answer *answer)
{
    static const sw_wave_motion still = {0};
    const sw_gain gain = waves ? sheet->gain : (sw_gain){0};
    const float *flow = sheet->flow;
    const float climb = sw_sheet_climb(sheet);
    waves = waves ? waves : &still;
    answer->density = sheet->basin->density;
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): each job has motion */
    answer->slope[0] = sheet->slope[0] + (gain.lift * waves->slope[0] + gain.slope[0] * lift);
    answer->slope[1] = sheet->slope[1] + (gain.lift * waves->slope[1] + gain.slope[1] * lift);
    answer->curvature = gain.lift * waves->curvature;
    answer->velocity[0] = flow[0] + gain.shore * waves->velocity[0];
    answer->velocity[1] = climb + gain.lift * waves->velocity[1];
    answer->velocity[2] = flow[1] + gain.shore * waves->velocity[2];
    answer->acceleration[0] = gain.shore * waves->acceleration[0];
    answer->acceleration[1] = gain.lift * waves->acceleration[1];
    answer->acceleration[2] = gain.shore * waves->acceleration[2];
    answer->head = gain.lift * waves->head;
}

/* Sets the rest, for a point at `y`. */
SW_INLINE void sw_sheet_finish(const sw_sheet *sheet, double y, sw_probe_answer *answer)
{
    answer->water = sheet->basin->id;
    answer->level = sheet->level;
    answer->uneven = sheet->basin->has_path || sheet->under || sheet->in_current;
    answer->bed = sheet->under ? sw_sheet_bed(sheet) : sheet->bed;
    answer->elevation = (float)(sheet->height - sheet->level);
    /* At the surface the two agree exactly. A branch here would be mispredicted half the time. */
    const float heads[2] = {answer->elevation, answer->head};
    answer->head = heads[y < sheet->height];
}

#endif

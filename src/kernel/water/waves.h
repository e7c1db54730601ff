/* Sums of Gerstner waves.
 *
 * The point that rests at u is carried to u - sum(q a d sin t) and lifted by sum(a cos t). Every
 * loop adds a point's waves in one order, so its answer cannot depend on its batch. */
#ifndef SW_KERNEL_WATER_WAVES_H
#define SW_KERNEL_WATER_WAVES_H

#include "kernel/water/probe.h"
#include "kernel/water/sea.h"

/* A column, as a cell and the offset from that cell's centre. */
typedef struct sw_spot {
    int32_t cell[2];
    float offset[2];
} sw_spot;

/* For a coordinate within the world. A tie goes to the even cell, as GLSL's roundEven does. */
static inline double sw_cell_of(double coordinate)
{
    const double rounder = 0x1.8p52;
    return (coordinate * (1.0 / SW_CELL_SIZE) + rounder) - rounder;
}

static inline float sw_offset_in(double cell, double coordinate)
{
    return (float)(coordinate - cell * SW_CELL_SIZE);
}

static inline sw_spot sw_spot_at(double x, double z)
{
    const double cell_x = sw_cell_of(x), cell_z = sw_cell_of(z);
    return (sw_spot){{(int32_t)cell_x, (int32_t)cell_z},
                     {sw_offset_in(cell_x, x), sw_offset_in(cell_z, z)}};
}

typedef struct sw_wave_job {
    const sw_mix *mix;
    sw_spot spot;
    float shortest; /* see sw_probe */
    float shift[2]; /* how far the surface point is carried, along x and z */
    float lift;
} sw_wave_job;

/* Where the surface point of an inverted job rests. */
static inline sw_spot sw_wave_job_rest(const sw_wave_job *job)
{
    return (sw_spot){{job->spot.cell[0], job->spot.cell[1]},
                     {job->spot.offset[0] - job->shift[0], job->spot.offset[1] - job->shift[1]}};
}

typedef struct sw_wave_motion {
    float slope[2];
    float curvature;
    float velocity[3];
    float acceleration[3];
    float head;
} sw_wave_motion;

/* Sets `shift` and `lift` for the surface point that rests at each spot. */
SW_SIMD_DECLARE(void, sw_waves_displace, (sw_time time, sw_wave_job *jobs, size_t count));

/* Sets them for the surface point that is carried to each spot. */
SW_SIMD_DECLARE(void, sw_waves_invert, (sw_time time, sw_wave_job *jobs, size_t count));

/* For inverted jobs: the surface's slope, and the water's motion that far below it. */
SW_SIMD_DECLARE(void, sw_waves_move,
                (sw_time time, const sw_wave_job *const *jobs, const float *depths, size_t count,
                 sw_wave_motion *motions));

#define SW_MAX_WAVE_COLUMNS 1024

/* Columns that have one mix and one level. */
typedef struct sw_wave_columns {
    sw_time time;
    const sw_mix *mix;
    float shortest;
    double level;
    const double *xz;
    size_t count;
} sw_wave_columns;

/* The level plus what sw_waves_invert gives as the lift. */
SW_SIMD_DECLARE(void, sw_waves_heights, (const sw_wave_columns *columns, double *heights));

/* As sw_waves_invert and then sw_waves_move at the points' `ys`, for enough columns that runs pay.
 * It gives false, and does nothing, if no wave is long enough to count. */
SW_SIMD_DECLARE(bool, sw_waves_sample,
                (const sw_wave_columns *columns, const double *ys, float *lifts,
                 sw_wave_motion *motions));

/* How far a point lies below the surface; 0 above it. */
static inline float sw_depth_under(double level, float lift, double y)
{
    const float depth = (float)(level + (double)lift - y);
    return depth > 0.0f ? depth : 0.0f;
}

/* The particle that rests that far below the job's spot, while a flow carries it through the waves.
 * Its velocity leaves that flow out. */
SW_SIMD_DECLARE(void, sw_waves_orbit,
                (sw_time time, const sw_wave_job *job, float depth, const float flow[2],
                 sw_particle *particle));

#endif

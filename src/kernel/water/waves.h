/* Sums of Gerstner waves.
 *
 * The point that rests at u is carried to u - sum(q a d sin t) and lifted by sum(a cos t). Lanes
 * run across waves, never across points, so a point's answer cannot depend on its batch. */
#ifndef SW_KERNEL_WATER_WAVES_H
#define SW_KERNEL_WATER_WAVES_H

#include "kernel/water/probe.h"
#include "kernel/water/sea.h"

/* A column, as a cell and the offset from that cell's centre. */
typedef struct sw_spot {
    int32_t cell[2];
    float offset[2];
} sw_spot;

/* For a column within the world. A tie goes to the even cell, as GLSL's roundEven does. */
static inline sw_spot sw_spot_at(double x, double z)
{
    const double rounder = 0x1.8p52;
    const double cell_x = (x * (1.0 / SW_CELL_SIZE) + rounder) - rounder;
    const double cell_z = (z * (1.0 / SW_CELL_SIZE) + rounder) - rounder;
    return (sw_spot){{(int32_t)cell_x, (int32_t)cell_z},
                     {(float)(x - cell_x * SW_CELL_SIZE), (float)(z - cell_z * SW_CELL_SIZE)}};
}

typedef struct sw_wave_job {
    const sw_mix *mix;
    sw_spot spot;
    float shortest; /* see sw_probe */
    float shift[2]; /* how far the surface point is carried, along x and z */
    float lift;
} sw_wave_job;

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

/* The particle that rests that far below the job's spot, while a flow carries it through the waves.
 * Its velocity leaves that flow out. */
SW_SIMD_DECLARE(void, sw_waves_orbit,
                (sw_time time, const sw_wave_job *job, float depth, const float flow[2],
                 sw_particle *particle));

#endif

/* The paths of the water's particles, named by where they rest. */
#include "kernel/water/sampler.h"

static void add_scaled(float sum[3], const float v[3], sw_gain gain, float share)
{
    sum[0] += share * gain.shore * v[0];
    sum[1] += share * gain.lift * v[1];
    sum[2] += share * gain.shore * v[2];
}

/* Adds the motion of one sheet of a blend. */
static void add_sheet(const sw_sampler *sampler, const sw_water_column *column,
                      const sw_sheet *sheet, const sw_probe *probe, double depth,
                      const float slip[2], float share, sw_particle *sum)
{
    sum->velocity[0] += share * sheet->flow[0];
    sum->velocity[1] += share * sw_sheet_climb(sheet);
    sum->velocity[2] += share * sheet->flow[1];
    if (sheet->state->mix.count == 0) {
        return;
    }
    const sw_wave_job job = {
        .mix = &sheet->state->mix, .spot = column->spot, .shortest = sw_probe_shortest(probe)};
    const float flow[2] = {sheet->flow[0] + slip[0], sheet->flow[1] + slip[1]};
    sw_particle own;
    SW_SIMD_FOR(sampler->water->isa, sw_waves_orbit)
    (sampler->time, &job, (float)depth, flow, &own);
    add_scaled(sum->offset, own.offset, sheet->gain, share);
    add_scaled(sum->velocity, own.velocity, sheet->gain, share);
    add_scaled(sum->acceleration, own.acceleration, sheet->gain, share);
}

void sw_water_particles(const sw_water *water, sw_time time, const sw_probe *probes, size_t count,
                        const float slip[2], sw_particle *particles)
{
    sw_sampler sampler;
    sw_sampler_start(&sampler, water, time);
    for (size_t i = 0; i < count; i++) {
        const sw_probe *probe = &probes[i];
        sw_water_column column;
        sw_sampler_clear(&sampler);
        sw_sampler_column(&sampler, probe->point[0], probe->point[2], probe->only, &column);
        const sw_sheet *sheet = sw_column_pick(&column, probe->point[1], probe->reach);
        const double depth = sheet ? sw_max(sheet->level - probe->point[1], 0.0) : 0.0;
        particles[i] = (sw_particle){0};
        for (float left = 1.0f; sheet; sheet = sheet->under) {
            const float share = left * (float)sheet->share;
            add_sheet(&sampler, &column, sheet, probe, depth, slip, share, &particles[i]);
            left -= share;
        }
    }
}

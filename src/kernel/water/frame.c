/* Queries that invert no waves: still levels, bounds and the forward displacement. */
#include "kernel/water/frame.h"

#include "kernel/water/sampler.h"

bool sw_water_frame_at(const sw_water *water, sw_time time, sw_water_id id, sw_water_frame *frame)
{
    const sw_basin *basin = sw_water_basin(water, id)
                                ? sw_water_version_at(water, water->basins.at[id - 1].id, time.tick)
                                : NULL;
    if (!basin || !sw_basin_holds_water(basin) || !sw_basin_is_present(basin, time.tick)) {
        return false;
    }
    const sw_basin_state state = sw_basin_state_at(water, basin, time);
    frame->level = basin->level + state.rise;
    frame->rise = state.rise;
    frame->mix = state.mix;
    frame->per_depth = state.per_depth;
    frame->disc_count =
        basin->history ? sw_storms_at(&basin->history->storms, time, frame->discs) : 0;
    return true;
}

static sw_sheet *top_sheet(sw_sampler *sampler, const double xz[2], sw_water_id only,
                           sw_water_column *column)
{
    sw_sampler_clear(sampler);
    sw_sampler_column(sampler, xz[0], xz[1], only, column);
    return sw_column_pick(column, INFINITY, 0.0);
}

sw_still_water sw_water_probe_still(const sw_water *water, sw_time time, const sw_probe *probe)
{
    sw_sampler sampler;
    sw_water_column column;
    sw_sampler_start(&sampler, water, time);
    sw_sampler_column(&sampler, probe->point[0], probe->point[2], probe->only, &column);
    const sw_sheet *sheet = sw_column_pick(&column, probe->point[1], probe->reach);
    return sheet ? (sw_still_water){sheet->basin->id, sheet->level} : (sw_still_water){0};
}

void sw_water_wave_bounds(const sw_water *water, sw_time time, sw_water_id only, const double *xz,
                          size_t count, float *bounds)
{
    sw_sampler sampler;
    sw_sampler_start(&sampler, water, time);
    for (size_t i = 0; i < count; i++) {
        sw_water_column column;
        const sw_sheet *top = top_sheet(&sampler, xz + 2 * i, only, &column);
        bounds[i] = top ? top->bound : 0.0f;
    }
}

/* The y of a surface point of `from` that the job's waves carried to (x, z). */
static double carried_height(sw_sampler *sampler, const sw_sheet *from, sw_water_id only, double x,
                             double z, const sw_wave_job *job)
{
    sw_spot spot = job->spot;
    spot.offset[0] += job->shift[0];
    spot.offset[1] += job->shift[1];
    sw_water_column column;
    sw_sampler_column(sampler, x, z, only, &column);
    sw_sheet *sheet = sw_column_find(&column, from->basin);
    if (sheet && !sheet->under && !sheet->over) {
        return sw_sampler_lifted(sampler, sheet, &spot, job->lift);
    }
    /* In a blend, other seas than the one that carried it have a part in the surface there. */
    for (const sw_sheet *other = from->under; other && !sheet; other = other->under) {
        sheet = sw_column_find(&column, other->basin);
    }
    if (sheet) {
        sheet = sw_sheet_outermost(sheet);
        sw_sampler_want_sheet(sampler, &column, sheet, 0.0f);
        sw_sampler_solve(sampler);
        return sheet->height;
    }
    if (from->basin->has_path) {
        return sw_sampler_lifted(sampler, from, &spot, job->lift);
    }
    sw_sampler_continued(sampler, x, z, &(sw_stretch){from->basin, 0, 0}, &column);
    return sw_sampler_lifted(sampler, column.sheets, &spot, job->lift);
}

void sw_water_displace(const sw_water *water, sw_time time, sw_water_id only, const double *xz,
                       size_t count, double *xyz)
{
    sw_sampler sampler;
    sw_sampler_start(&sampler, water, time);
    for (size_t i = 0; i < count; i++) {
        sw_water_column column;
        const sw_sheet *top = top_sheet(&sampler, xz + 2 * i, only, &column);
        sw_v3 carried = top ? (sw_v3){column.x, top->level, column.z} : (sw_v3){NAN, NAN, NAN};
        if (top && (top->state->mix.count > 0 || top->under)) {
            sw_wave_job job = {.mix = &top->state->mix, .spot = column.spot};
            SW_SIMD_FOR(water->isa, sw_waves_displace)(time, &job, 1);
            carried.x += (double)job.shift[0];
            carried.z += (double)job.shift[1];
            carried.y = carried_height(&sampler, top, only, carried.x, carried.z, &job);
        }
        sw_v3_store(carried, xyz + 3 * i);
    }
}

/* How much of an upright capsule is under water. The surface is taken as level across it. */
#include "kernel/water/sampler.h"

typedef struct capsule {
    double centre;
    double radius;
    double half_height; /* with its cap */
} capsule;

/* The volume between the centre and a world y, over pi times the radius squared; negative below. */
static double volume_to(const capsule *c, double y)
{
    const double offset = sw_min(fabs(y - c->centre), c->half_height);
    const double cap = sw_max(offset - (c->half_height - c->radius), 0.0);
    const double missing = cap > 0.0 ? cap * cap * cap / (3.0 * c->radius * c->radius) : 0.0;
    return copysign(offset - missing, y - c->centre);
}

static double nearer_above(double nearest, double y, double candidate)
{
    return candidate > y && candidate < nearest ? candidate : nearest;
}

/* The next y up the column at which wet may turn to dry, or dry to wet. */
static double next_boundary(const sw_water_column *column, double y, double top)
{
    for (const sw_sheet *sheet = column->sheets; sheet < column->sheets + column->count; sheet++) {
        top = nearer_above(top, y, sheet->bed);
        top = nearer_above(top, y, sheet->height);
        top = nearer_above(top, y, sheet->roof);
    }
    for (uint32_t i = 0; i < column->room_count; i++) {
        top = nearer_above(top, y, column->rooms[i]->min[1]);
        top = nearer_above(top, y, column->rooms[i]->max[1]);
    }
    return top;
}

static bool is_wet(const sw_water_column *column, double y)
{
    const sw_sheet *sheet = sw_column_pick(column, y, 0.0);
    return sheet && y <= sheet->height;
}

static float wet_share(const sw_water_column *column, const capsule *c)
{
    const double top = c->centre + c->half_height;
    double y = c->centre - c->half_height;
    if (!(y < top)) {
        return is_wet(column, c->centre) ? 1.0f : 0.0f;
    }
    const double whole = volume_to(c, top) - volume_to(c, y);
    double wet = 0.0;
    while (y < top) {
        const double next = next_boundary(column, y, top);
        wet += is_wet(column, 0.5 * (y + next)) ? volume_to(c, next) - volume_to(c, y) : 0.0;
        y = next;
    }
    return (float)sw_clamp(wet / whole, 0.0, 1.0);
}

void sw_water_immersions(const sw_water *water, sw_time time, sw_water_id only, const double *xyz,
                         size_t count, float radius, float height, float *shares)
{
    capsule c = {.radius = sw_clamp(radius, 0.0, SW_MAX_DISTANCE)};
    c.half_height = sw_clamp(0.5 * height, c.radius, SW_MAX_DISTANCE);
    sw_sampler sampler;
    sw_water_column columns[SW_SAMPLER_COLUMNS];
    sw_sampler_start(&sampler, water, time);
    for (size_t done = 0, size = 0; done < count; done += size) {
        sw_sampler_clear(&sampler);
        for (size = 0;
             done + size < count && size < SW_SAMPLER_COLUMNS && sw_sampler_has_room(&sampler);
             size++) {
            const double *at = xyz + 3 * (done + size);
            sw_water_column *column = &columns[size];
            sw_sampler_column(&sampler, fabs(at[1]) <= SW_MAX_DISTANCE ? at[0] : (double)NAN, at[2],
                              only, column);
            for (uint32_t i = 0; i < column->count; i++) {
                sw_sampler_want_sheet(&sampler, column, &column->sheets[i], 0.0f);
            }
        }
        sw_sampler_solve(&sampler);
        for (size_t i = 0; i < size; i++) {
            c.centre = xyz[3 * (done + i) + 1];
            shares[done + i] = wet_share(&columns[i], &c);
        }
    }
}

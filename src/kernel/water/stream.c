/* The water's steady flow, differentiated along itself. */
#include "kernel/water/sampler.h"

/* Seconds up and down the flow. That smooths over the joins of a river's straight segments. */
#define HALF_SPAN 0.125

#define NUDGE 1.0e-3 /* metres between the columns from which a blend's slope is taken */

typedef struct steady {
    const sw_basin *basin; /* NULL where there is no water */
    const sw_basin *under;
    double level;
    sw_v3 flow;
    double slope[2];
    bool blended; /* `slope` is not the whole of its level's */
} steady;

static sw_v3 flow_of(const sw_sheet *sheet)
{
    const sw_v3 own = {sheet->flow[0], sw_sheet_climb(sheet), sheet->flow[1]};
    return sheet->under ? sw_v3_lerp(flow_of(sheet->under), own, sheet->share) : own;
}

static steady steady_at(sw_sampler *sampler, const sw_probe *probe, sw_v3 offset)
{
    const sw_v3 at = sw_v3_add(sw_v3_load(probe->point), offset);
    sw_water_column column;
    sw_sampler_clear(sampler);
    sw_sampler_column(sampler, at.x, at.z, probe->only, &column);
    const sw_sheet *sheet = sw_column_pick(&column, at.y, probe->reach);
    if (!sheet) {
        return (steady){0};
    }
    return (steady){
        .basin = sheet->basin,
        .under = sheet->under ? sheet->under->basin : NULL,
        .level = sheet->level,
        .flow = flow_of(sheet),
        .slope = {sheet->slope[0], sheet->slope[1]},
        .blended = sheet->under || (sheet->flood_share > 0.0 && sheet->flood_share < 1.0),
    };
}

/* Whether two nearby columns have one surface, with no edge or fall between them. */
static bool are_joined(const steady *a, const steady *b, double run)
{
    return b->basin && (a->basin == b->basin || a->under == b->basin || a->basin == b->under) &&
           fabs(a->level - b->level) <= run;
}

static sw_v3 find_acceleration(sw_sampler *sampler, const sw_probe *probe, const steady *here)
{
    const double run = sw_v3_length(here->flow) * HALF_SPAN;
    sw_v3 change = {0};
    double seconds = 0.0;
    for (int way = -1; way <= 1 && run > 0.0; way += 2) {
        const steady there = steady_at(sampler, probe, sw_v3_scale(here->flow, way * HALF_SPAN));
        if (are_joined(here, &there, run)) {
            change = sw_v3_along(change, sw_v3_sub(there.flow, here->flow), way);
            seconds += HALF_SPAN;
        }
    }
    return seconds > 0.0 ? sw_v3_scale(change, 1.0 / seconds) : change;
}

sw_stream sw_water_stream(const sw_water *water, sw_time time, const sw_probe *probe)
{
    sw_sampler sampler;
    sw_sampler_start(&sampler, water, time);
    const steady here = steady_at(&sampler, probe, (sw_v3){0});
    sw_stream stream = {.grade = {(float)here.slope[0], (float)here.slope[1]}};
    sw_v3_storef(find_acceleration(&sampler, probe, &here), stream.acceleration);
    for (int axis = 0; here.blended && axis < 2; axis++) {
        const steady beside = steady_at(
            &sampler, probe, (sw_v3){axis == 0 ? NUDGE : 0.0, 0.0, axis == 1 ? NUDGE : 0.0});
        if (are_joined(&here, &beside, 10.0 * NUDGE)) {
            stream.grade[axis] = (float)((beside.level - here.level) / NUDGE);
        }
    }
    return stream;
}

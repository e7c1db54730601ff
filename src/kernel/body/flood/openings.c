#include "kernel/body/flood/openings.h"

#include "kernel/body/flood/holes.h"
#include "kernel/body/flood/shelter.h"
#include "kernel/body/model.h"

#define PROBES_AT_ONCE 16
/* Metres under the bed at which a grounded hull's hole still takes water. */
#define BED_REACH 0.5F

typedef struct search {
    const sw_step *step;
    const sw_step_job *job;
    const sw_compartment *compartments;
    sw_frame frame;
    sw_v3 up;
    sw_openings *openings;
} search;

/* It starts with no water outside. */
static sw_opening *add(const search *site, int32_t inner, int32_t outer, sw_v3 at)
{
    const size_t index = site->openings->count++;
    const double height = sw_v3_dot(site->up, at);
    site->openings->inlets[index] = (sw_inlet){0};
    sw_v3_storef(at, site->openings->inlets[index].at);
    site->openings->ways[index] =
        (sw_opening){.inner = inner, .outer = outer, .height = height, .outside_level = height};
    return &site->openings->ways[index];
}

/* Every wave counts, however short: one that is too short to move the hull still wets a hole. */
static void probe_some(const search *site, const size_t *indices, size_t count)
{
    sw_probe probes[PROBES_AT_ONCE] = {0};
    sw_probe_answer answers[PROBES_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        const sw_v3 at = sw_v3_loadf(site->openings->inlets[indices[i]].at);
        probes[i] = (sw_probe){.reach = BED_REACH, .only = site->job->from->water};
        sw_v3_store(sw_frame_to_world(site->frame, at), probes[i].point);
    }
    sw_water_probe(site->step->water, (sw_time){site->step->tick, 0}, probes, count, answers);
    sw_shelter_answers(site->job, answers, count);
    for (size_t i = 0; i < count; i++) {
        const sw_probe_answer *answer = &answers[i];
        if (answer->water == 0 || answer->level + answer->elevation <= probes[i].point[1]) {
            continue;
        }
        sw_inlet *inlet = &site->openings->inlets[indices[i]];
        inlet->density = answer->density;
        sw_v3_storef(sw_v3_loadf(answer->velocity), inlet->velocity);
        site->openings->ways[indices[i]].outside_level +=
            sw_max(answer->level + answer->head - probes[i].point[1], 0.0);
    }
}

/* Finds the water outside the openings from `first` on, but for those above `ceiling`. */
static void probe_from(const search *site, size_t first, double ceiling)
{
    size_t indices[PROBES_AT_ONCE];
    size_t count = 0;
    for (size_t i = first; i < site->openings->count; i++) {
        const sw_opening *way = &site->openings->ways[i];
        if (way->outer == SW_OUTSIDE && way->height <= ceiling) {
            indices[count++] = i;
        }
        if (count == PROBES_AT_ONCE || (count > 0 && i + 1 == site->openings->count)) {
            probe_some(site, indices, count);
            count = 0;
        }
    }
}

/* A height that no water reaches around the body. */
static double find_ceiling(const search *site)
{
    const sw_step_job *job = site->job;
    if (job->load && job->load->sheltered) {
        return INFINITY;
    }
    const sw_v3 centre = sw_body_centre(job->model, job->from);
    return sw_water_ceiling(site->step->water, (sw_time){site->step->tick, 0}, centre.x, centre.z,
                            job->model->outer.radius) -
           site->frame.origin.y;
}

static void add_holes(const search *site)
{
    sw_hole holes[SW_MAX_HOLES];
    const uint32_t count =
        sw_flood_list_holes(&site->job->extension->flood, site->job->model, holes);
    for (const sw_hole *hole = holes; hole < holes + count; hole++) {
        add(site, hole->interior, hole->to, sw_v3_loadf(hole->at))->area = hole->area;
    }
}

/* The edge of the box's top, in stretches. Those at the corners reach along both sides. */
static void add_gunwale(const search *site, int32_t index, const sw_interior *box)
{
    const sw_v3 size = sw_interior_size(box);
    const sw_v3 corners[4] = {{box->min[0], box->max[1], box->min[2]},
                              {box->max[0], box->max[1], box->min[2]},
                              {box->max[0], box->max[1], box->max[2]},
                              {box->min[0], box->max[1], box->max[2]}};
    for (int side = 0; side < 4; side++) {
        for (int i = 0; i < SW_GUNWALE_SAMPLES; i++) {
            const double length = i == 0 ? 0.5 * (size.x + size.z) : side % 2 ? size.z : size.x;
            sw_opening *way = add(
                site, index, SW_OUTSIDE,
                sw_v3_lerp(corners[side], corners[(side + 1) % 4], (double)i / SW_GUNWALE_SAMPLES));
            way->width = length / SW_GUNWALE_SAMPLES;
            way->area = size.x * size.z * way->width / (2.0 * (size.x + size.z));
        }
    }
}

/* The middle of the floor, unless stated. */
static sw_v3 pump_place(const sw_pump *pump, const sw_interior *box)
{
    sw_v3 floor = sw_v3_lerp(sw_v3_loadf(box->min), sw_v3_loadf(box->max), 0.5);
    floor.y = box->min[1];
    return isnan(pump->at[0]) ? floor : sw_v3_loadf(pump->at);
}

static double pump_setting(const search *site, const sw_pump *pump)
{
    const sw_inputs inputs = sw_step_job_inputs(site->job);
    return sw_control_setting(&inputs, pump->control);
}

/* The m3/s at the intake. An unstated one also takes what leaks in during the step, so that a pump
 * that keeps up with a leak leaves its interior dry. */
static double supply(const search *site, const sw_pump *pump, const sw_opening *way, bool fills)
{
    if (fills) {
        return way->outside_level > way->height ? INFINITY : 0.0;
    }
    const sw_compartment *vessel = &site->compartments[way->inner];
    const double above = sw_max(vessel->level - way->height, 0.0) * vessel->surface_area;
    return isnan(pump->at[0]) ? INFINITY : above * site->step->settings->tick_rate;
}

/* `setting` is from -1, which empties at the full rate, to 1, which fills. */
static void add_pump(const search *site, int32_t index, const sw_pump *pump, double setting,
                     double ceiling)
{
    if (setting == 0.0) {
        return;
    }
    const bool fills = setting > 0.0;
    const sw_interior *box = &site->job->model->def->traits.interiors[index];
    sw_opening *way = add(site, index, SW_OUTSIDE, pump_place(pump, box));
    if (fills || !isnan(pump->max_head)) {
        probe_from(site, site->openings->count - 1, ceiling);
    }
    const double inwards = fills ? 1.0 : -1.0;
    const double lift = inwards * (site->compartments[index].level - way->outside_level);
    const double share =
        isnan(pump->max_head) ? 1.0 : sw_clamp(1.0 - lift / pump->max_head, 0.0, 1.0);
    way->pumped =
        inwards * sw_min(fabs(setting) * pump->rate * share, supply(site, pump, way, fills));
}

void sw_openings_find(const sw_step *step, const sw_step_job *job,
                      const sw_compartment *compartments, sw_openings *openings)
{
    const sw_traits *traits = &job->model->def->traits;
    const search site = {step,    job, compartments, sw_frame_of(job->from), sw_body_up(job->from),
                         openings};
    const double ceiling = find_ceiling(&site);
    openings->count = 0;
    add_holes(&site);
    for (int32_t i = 0; i < (int32_t)traits->interior_count; i++) {
        if (traits->interiors[i].open) {
            add_gunwale(&site, i, &traits->interiors[i]);
        }
    }
    probe_from(&site, 0, ceiling);
    for (int32_t i = 0; i < (int32_t)traits->interior_count; i++) {
        const sw_interior *box = &traits->interiors[i];
        for (uint32_t k = 0; k < box->pump_count; k++) {
            const sw_pump *pump = &box->pumps[k];
            add_pump(&site, i, pump, -sw_max(pump_setting(&site, pump), 0.0), ceiling);
        }
        if (box->ballast) {
            add_pump(&site, i, box->ballast, pump_setting(&site, box->ballast), ceiling);
        }
    }
}

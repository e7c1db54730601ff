#include "sim/body_events.h"

#include "kernel/body/flood/detail.h"
#include "kernel/water/probe.h"

/* A body is reported once, and not again until it has clearly recovered. */
#define RIGHTED 0.7071 /* the cosine of its tilt */
#define REFLOATED 0.95 /* its submerged share */

/* A body that is meant to be neutral is not sinking. */
#define HEAVIER 1.001

static bool takes_ballast(const sw_interior *box, const sw_step_job *job)
{
    const sw_inputs inputs = sw_step_job_inputs(job);
    return box->ballast && sw_control_setting(&inputs, box->ballast->control) > 0.0;
}

static void report_flooding(sw_events *events, sw_body_id id, const sw_step_job *job)
{
    const sw_traits *traits = &job->model->def->traits;
    const sw_flood *next = &job->next_extension->flood;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        if (job->extension->flood.water[i] == 0 && next->water[i] != 0 &&
            !takes_ballast(&traits->interiors[i], job)) {
            const sw_event_detail detail = {.size = sizeof detail, .interior = i};
            sw_event event = {.kind = SW_EVENT_FLOODING,
                              .water = job->report->flotation.water,
                              .body = id,
                              .detail = &detail};
            sw_v3_store(sw_floodwater_centre(job->model, job->to, next, i), event.position);
            sw_events_add(events, event);
        }
    }
}

/* Kilograms of water that it displaces when wholly under. */
static double displacement(const sw_step *step, const sw_step_job *job)
{
    const sw_model *model = job->model;
    if (model->water_density > 0.0) {
        return model->water_density * model->volume;
    }
    sw_probe probe = {.reach = model->radius, .only = job->report->flotation.water};
    sw_probe_answer answer;
    sw_v3_store(sw_body_centre(model, job->from), probe.point);
    sw_water_probe(step->water, (sw_time){step->tick, 0}, &probe, 1, &answer);
    return answer.water != 0 ? answer.density * model->volume : INFINITY;
}

/* Ballast can be blown, so it does not count. A flooded boat may also be dragged down by cargo,
 * which its own mass does not show; depth tells of that, unless it is built to dive. */
static bool has_sunk(const sw_step *step, const sw_step_job *job)
{
    if (job->report->flotation.submerged < 1.0F || job->report->flotation.water == 0) {
        return false;
    }
    const sw_traits *traits = &job->model->def->traits;
    sw_extension unwanted = job->extension ? *job->next_extension : (sw_extension){0};
    bool dives = false;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        if (traits->interiors[i].ballast) {
            unwanted.flood.water[i] = 0;
            dives = true;
        }
    }
    const double floodwater = sw_floodwater_mass(job->model, &unwanted);
    const double depth = job->report->flotation.waterline - sw_body_centre(job->model, job->to).y;
    return (floodwater > 0.0 && !dives && depth > 2.0 * job->model->radius) ||
           sw_body_mass(job->model, job->to) * job->to->gravity_scale + floodwater >
               HEAVIER * displacement(step, job);
}

static void report_at_centre(sw_events *events, sw_event_kind kind, sw_body_id id,
                             const sw_step_job *job)
{
    sw_event event = {.kind = kind, .water = job->report->flotation.water, .body = id};
    sw_v3_store(sw_body_centre(job->model, job->to), event.position);
    sw_events_add(events, event);
}

static void report_capsizing_and_sinking(sw_events *events, const sw_step *step, sw_body_id id,
                                         sw_body_meta *meta, const sw_step_job *job)
{
    const double upright = sw_body_up(job->to).y;
    if (meta->capsized) {
        meta->capsized = upright < RIGHTED;
    } else if (upright < 0.0 && job->to->wet) {
        meta->capsized = true;
        report_at_centre(events, SW_EVENT_CAPSIZED, id, job);
    }
    if (meta->sunk) {
        meta->sunk = job->report->flotation.submerged > REFLOATED;
    } else if (has_sunk(step, job)) {
        meta->sunk = true;
        report_at_centre(events, SW_EVENT_SUNK, id, job);
    }
}

static void report_vessels(sw_events *events, const sw_step *step, sw_bodies *bodies)
{
    for (size_t i = 0; i < bodies->vessels.count; i++) {
        const uint32_t slot = bodies->vessels.at[i].index;
        const sw_step_job job = sw_bodies_job(bodies, slot);
        if (!job.model->has_interior || sw_step_is_lost(job.report)) {
            continue;
        }
        if (job.extension) {
            report_flooding(events, bodies->slots[slot].id, &job);
        }
        if (job.from->motion == SW_MOTION_DYNAMIC && job.from->carrier == 0) {
            report_capsizing_and_sinking(events, step, bodies->slots[slot].id, &bodies->meta[slot],
                                         &job);
        }
    }
}

uint32_t sw_report_body_events(sw_events *events, const sw_step *step, sw_bodies *bodies)
{
    uint32_t lost = 0;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        for (uint32_t kinds = bodies->reports[slot].events; kinds != 0; kinds &= kinds - 1) {
            const sw_step_job job = sw_bodies_job(bodies, slot);
            const sw_event_kind kind = (sw_event_kind)__builtin_ctz(kinds);
            sw_events_add(events, sw_step_event(step, &job, bodies->slots[slot].id, kind));
            lost += kind == SW_EVENT_LOST;
        }
    }
    report_vessels(events, step, bodies);
    return lost;
}

void sw_report_unfloatable(sw_events *events, const sw_bodies *bodies)
{
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        const sw_model *model = bodies->slots[slot].model;
        if (model && model->float_mode == SW_FLOAT_NONE &&
            bodies->states[slot].motion == SW_MOTION_DYNAMIC &&
            sw_keymap_get(&events->unfloatable, model->id) == SW_NONE &&
            sw_keymap_put(&events->unfloatable, model->id, slot)) {
            sw_events_add_body(events, SW_EVENT_CANNOT_FLOAT, bodies, slot, 0);
        }
    }
}

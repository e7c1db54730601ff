#include "sim/casualties.h"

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

static void report_flooding(sw_sim *sim, sw_body_id id, const sw_step_job *job)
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
            sw_sim_report(sim, event);
        }
    }
}

/* The mass of the water that it displaces when wholly under. */
static double displacement(const sw_sim *sim, const sw_step_job *job)
{
    const sw_model *model = job->model;
    if (model->water_density > 0.0) {
        return model->water_density * model->volume;
    }
    sw_probe probe = {.reach = model->radius, .only = job->report->flotation.water};
    sw_probe_answer answer;
    sw_v3_store(sw_body_centre(model, job->from), probe.point);
    sw_water_probe(sw_world_water(sim->world), (sw_time){sim->tick, 0}, &probe, 1, &answer);
    return answer.water != 0 ? answer.density * model->volume : INFINITY;
}

/* Ballast can be blown, so it does not count. A flooded boat may also be dragged down by cargo,
 * which its own mass does not show; depth tells of that, unless it is built to dive. */
static bool has_sunk(const sw_sim *sim, const sw_step_job *job)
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
               HEAVIER * displacement(sim, job);
}

static void report_whole(sw_sim *sim, sw_event_kind kind, sw_body_id id, const sw_step_job *job)
{
    sw_event event = {.kind = kind, .water = job->report->flotation.water, .body = id};
    sw_v3_store(sw_body_centre(job->model, job->to), event.position);
    sw_sim_report(sim, event);
}

static void report_fate(sw_sim *sim, uint32_t slot, const sw_step_job *job)
{
    sw_body_ledger *ledger = &sim->bodies.ledgers[slot];
    const sw_body_id id = sim->bodies.slots[slot].id;
    const double upright = sw_body_up(job->to).y;
    if (ledger->capsized) {
        ledger->capsized = upright < RIGHTED;
    } else if (upright < 0.0 && job->to->wet) {
        ledger->capsized = true;
        report_whole(sim, SW_EVENT_CAPSIZED, id, job);
    }
    if (ledger->sunk) {
        ledger->sunk = job->report->flotation.submerged > REFLOATED;
    } else if (has_sunk(sim, job)) {
        ledger->sunk = true;
        report_whole(sim, SW_EVENT_SUNK, id, job);
    }
}

void sw_casualties_report(sw_sim *sim)
{
    const sw_bodies *bodies = &sim->bodies;
    for (size_t i = 0; i < bodies->vessels.count; i++) {
        const uint32_t slot = bodies->vessels.at[i].index;
        const sw_step_job job = sw_bodies_job(bodies, slot);
        if (!job.model->has_interior || job.report->events & 1U << SW_EVENT_LOST) {
            continue;
        }
        if (job.extension) {
            report_flooding(sim, bodies->slots[slot].id, &job);
        }
        if (job.from->motion == SW_MOTION_DYNAMIC && job.from->carrier == 0) {
            report_fate(sim, slot, &job);
        }
    }
}

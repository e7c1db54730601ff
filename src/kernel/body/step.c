#include "kernel/body/step.h"

#include <string.h>

#include "kernel/body/batch.h"
#include "kernel/bounds.h"
#include "kernel/water/define.h"

#define FOR_THIS_ISA(step, name) SW_SIMD_FOR(sw_water_isa((step)->water), name)

void sw_step_bodies(const sw_step *step, const sw_step_job *jobs, size_t count)
{
    FOR_THIS_ISA(step, sw_batch_step)(step, jobs, count, NULL);
}

sw_event sw_step_event(const sw_step *step, const sw_step_job *job, sw_body_id id,
                       sw_event_kind kind)
{
    const sw_step_report *report = job->report;
    sw_event event = {
        .kind = kind,
        .water = report->flotation.water,
        .tick = step->tick + 1,
        .body = id,
        .speed = report->event_speed,
        .radius = report->event_radius,
    };
    const sw_v3 centre =
        sw_v3_add(sw_body_centre(job->model, job->from), sw_v3_loadf(report->landing));
    sw_v3_store(kind == SW_EVENT_LOST ? sw_v3_load(job->from->position) : centre, event.position);
    if (kind != SW_EVENT_LOST && !isnan(report->flotation.waterline)) {
        event.position[1] = report->flotation.waterline;
    }
    return event;
}

sw_flotation sw_step_flotation(const sw_step *step, const sw_model *model,
                               const sw_body_state *state)
{
    sw_body_state next;
    sw_step_report report;
    const sw_load held = {.tethered = true};
    const sw_step_job job = {
        .model = model, .from = state, .load = &held, .to = &next, .report = &report};
    sw_step_bodies(step, &job, 1);
    return report.flotation;
}

void sw_step_with_inertia(const sw_step *step, const sw_step_job *jobs, size_t count,
                          sw_inertia *const *inertias)
{
    FOR_THIS_ISA(step, sw_batch_step)(step, jobs, count, inertias);
}

/* It keeps its direction: a rod's spin about its length must not become tumbling. */
static void store_limited(sw_v3 v, double most, float out[3])
{
    const double square = sw_v3_dot(v, v);
    const double scale = square > most * most ? most / sqrt(square) : 1.0;
    const double parts[3] = {v.x * scale, v.y * scale, v.z * scale};
    for (int i = 0; i < 3; i++) {
        out[i] = fabs(parts[i]) >= SW_STANDSTILL ? (float)parts[i] : 0.0F;
    }
}

void sw_step_replace_motion(const sw_step_job *job, sw_frame frame, sw_twist velocity)
{
    sw_body_state moved = *job->to;
    store_limited(velocity.linear, SW_MAX_SPEED, moved.velocity);
    if (!job->model->def->traits.swimmer) {
        store_limited(velocity.angular, SW_MAX_SPIN, moved.spin);
        sw_quat_storef(frame.rotation, moved.rotation);
    }
    const sw_v3 at =
        sw_v3_sub(frame.origin, sw_quat_rotate(sw_quat_loadf(moved.rotation),
                                               sw_v3_load(job->model->center_of_mass)));
    if (sw_v3_within(at, SW_MAX_DISTANCE)) {
        sw_v3_store(at, moved.position);
        *job->to = moved;
    } else {
        *job->to = *job->from;
        job->report->events = 1U << SW_EVENT_LOST;
    }
}

const char *sw_force_kind_name(sw_force_kind kind)
{
    static const char *const names[SW_FORCE_KIND_COUNT] = {
        "gravity", "pressure", "drag",     "damping", "added_mass",  "slamming", "propeller",
        "foil",    "sail",     "swimming", "windage", "wave_making", "lift",     "floodwater",
    };
    return (unsigned)kind < SW_FORCE_KIND_COUNT ? names[kind] : "unknown";
}

void sw_step_explain(const sw_step *step, const sw_step_job *job,
                     sw_load forces[SW_FORCE_KIND_COUNT])
{
    memset(forces, 0, SW_FORCE_KIND_COUNT * sizeof *forces);
    if (job->from->motion == SW_MOTION_DYNAMIC && job->from->carrier == 0) {
        FOR_THIS_ISA(step, sw_batch_explain)(step, job, forces);
    }
}

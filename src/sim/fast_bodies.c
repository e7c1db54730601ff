#include "sim/fast_bodies.h"

#include <string.h>

#include "kernel/geometry/trace.h"

#define SAME_PLACE 0.01 /* metres */

void sw_fast_bodies_tether(sw_bodies *bodies, const sw_joints *joints)
{
    for (size_t i = 0; i < 2 * joints->count; i++) {
        const sw_joint_state *joint = &joints->at[i / 2];
        const uint32_t slot = sw_bodies_find(bodies, joint->bodies[i % 2]);
        if (joint->force > 0.0F && slot != SW_NONE) {
            sw_bodies_load(bodies, slot)->tethered = true;
        }
    }
}

static bool took_substeps(const sw_step_job *job)
{
    return job->report->fast && !(job->load && job->load->tethered);
}

/* From where it starts to where the kernel left it. */
static sw_v3 mean_velocity(const sw_step *step, const sw_step_job *job, const sw_body_state *end)
{
    return sw_v3_scale(
        sw_v3_sub(sw_body_centre(job->model, end), sw_body_centre(job->model, job->from)),
        step->settings->tick_rate);
}

/* The spin of `state`, were the body turned as in `pose`. A rod's spin about its length at the end
 * of the tick must not be taken for tumbling at the start. */
static void carry_spin(const sw_body_state *state, const sw_body_state *pose, float spin[3])
{
    const sw_v3 own = sw_v3_loadf(state->spin);
    const sw_quat from = sw_quat_loadf(state->rotation), to = sw_quat_loadf(pose->rotation);
    const bool same = from.x == to.x && from.y == to.y && from.z == to.z && from.w == to.w;
    const sw_v3 turned = same ? own : sw_quat_rotate(to, sw_quat_unrotate(from, own));
    sw_v3_storef(sw_v3_within(turned, SW_MAX_SPIN) ? turned : sw_v3_limited(turned, SW_MAX_SPIN),
                 spin);
}

/* One that starts in the air shows the speed of its flight, until it has been cast. */
void sw_fast_bodies_add(sw_fast_bodies *fast, const sw_step *step, sw_bodies *bodies, uint32_t slot)
{
    const sw_step_job job = sw_bodies_job(bodies, slot);
    sw_step_report *report = job.report;
    if (!took_substeps(&job)) {
        sw_bodies_disturb(bodies, slot); /* clients know nothing of the tether */
        return;
    }
    fast->any = true;
    const sw_v3 mean = mean_velocity(step, &job, job.to);
    const sw_v3 flying = report->flight > 0.0F
                             ? sw_v3_scale(sw_v3_loadf(report->landing),
                                           step->settings->tick_rate / (double)report->flight)
                             : mean;
    report->flight = sw_v3_dot(flying, flying) > sw_v3_dot(mean, mean) ? report->flight : 0.0F;
    sw_v3_storef(report->flight > 0.0F ? flying : mean, job.to->velocity);
    carry_spin(job.to, job.from, job.to->spin);
}

static bool ray_meets_body(const sw_bodies *bodies, uint32_t slot, sw_trace_ray ray, double length)
{
    const sw_frame frame = sw_frame_of(&bodies->states[slot]);
    return sw_trace_model(bodies->slots[slot].model, sw_trace_ray_to_local(frame, ray)).distance <=
           length;
}

static bool ray_meets_terrain(const sw_step *step, sw_trace_ray ray, double length)
{
    double segment[6];
    sw_hit hit;
    sw_v3_store(ray.origin, segment);
    sw_v3_store(sw_v3_along(ray.origin, ray.direction, length), segment + 3);
    sw_water_raycast(step->water, (sw_time){step->tick, 0}, 0, segment, 1, &hit);
    return hit.kind == SW_HIT_TERRAIN;
}

/* Whether something stands in its way before the water. The broad phase has searched around it. */
static bool hits_in_flight(const sw_step *step, const sw_broad_phase *broad, uint32_t slot,
                           const sw_step_job *job)
{
    const sw_v3 flight = sw_v3_loadf(job->report->landing);
    const sw_trace_ray ray = {sw_body_centre(job->model, job->from), sw_v3_unit(flight)};
    const double length = sw_v3_length(flight) + job->model->radius;
    for (size_t i = 0; i < broad->found.count; i++) {
        const uint32_t other = broad->found.at[i].index;
        if (sw_broad_phase_can_push(broad, (sw_pair){slot, other}) &&
            ray_meets_body(broad->bodies, other, ray, length)) {
            return true;
        }
    }
    return broad->terrain && ray_meets_terrain(step, ray, length);
}

/* What is above the water is struck at the speed of the flight, and the rest at the mean speed. */
bool sw_fast_bodies_cast(const sw_fast_bodies *fast, const sw_step *step, sw_broad_phase *broad)
{
    const sw_bodies *bodies = broad->bodies;
    for (size_t i = 0; fast->any && i < bodies->uncarried.count; i++) {
        const uint32_t slot = bodies->uncarried.at[i].index;
        const sw_step_job job = sw_bodies_job(bodies, slot);
        if (!took_substeps(&job) || bodies->meta[slot].walking || job.report->flight == 0.0F) {
            continue;
        }
        if (!sw_broad_phase_search(broad, slot, 0.0)) {
            return false;
        }
        if (!hits_in_flight(step, broad, slot, &job)) {
            job.report->flight = 0.0F;
            sw_v3_storef(mean_velocity(step, &job, job.to), job.to->velocity);
        }
    }
    return true;
}

/* It has yet to lose the difference between its mean velocity and its last, as far as the blow has
 * left it on its way. */
static void finish_braking(const sw_step_job *job, sw_v3 mean, sw_v3 last)
{
    const sw_v3 solved = sw_v3_loadf(job->to->velocity);
    const double on_its_way =
        sw_clamp(sw_v3_dot(solved, mean) / (sw_v3_dot(mean, mean) + 1e-12), 0.0, 1.0);
    const sw_v3 braked = sw_v3_along(solved, sw_v3_sub(last, mean), on_its_way);
    if (sw_v3_dot(braked, braked) < sw_v3_dot(solved, solved)) {
        sw_v3_storef(braked, job->to->velocity);
    }
}

/* Such bodies are few, so the step is taken again rather than kept. */
static void restore_velocity(const sw_step *step, const sw_step_job *job, bool touching)
{
    sw_body_state alone;
    sw_step_report report;
    sw_step_job again = *job;
    again.to = &alone;
    again.report = &report;
    sw_step_bodies(step, &again, 1);
    if (touching) {
        finish_braking(job, mean_velocity(step, job, &alone), sw_v3_loadf(alone.velocity));
    } else if (sw_v3_distance(sw_body_centre(job->model, job->to),
                              sw_body_centre(job->model, &alone)) < SAME_PLACE) {
        /* The pose is the kernel's, or one that the solver has checked in its place. */
        memcpy(job->to->velocity, alone.velocity, sizeof alone.velocity);
        carry_spin(&alone, job->to, job->to->spin);
    } else {
        *job->to = alone;
    }
}

/* One that was stopped in the air never came to the water. */
static void keep_dry(const sw_step_job *job)
{
    job->to->wet = false;
    job->to->mode = SW_MODE_LAND;
    *job->report = (sw_step_report){.flotation.waterline = NAN};
}

void sw_fast_bodies_finish(sw_fast_bodies *fast, const sw_step *step, const sw_bodies *bodies)
{
    for (size_t i = 0; fast->any && i < bodies->uncarried.count; i++) {
        const uint32_t slot = bodies->uncarried.at[i].index;
        const sw_step_job job = sw_bodies_job(bodies, slot);
        if (!took_substeps(&job) || bodies->meta[slot].walking || sw_step_is_lost(job.report)) {
            continue;
        }
        if (bodies->slots[slot].touching && job.report->flight > 0.0F) {
            keep_dry(&job);
        } else {
            restore_velocity(step, &job, bodies->slots[slot].touching);
        }
    }
    fast->any = false;
}

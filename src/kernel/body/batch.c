/* The step, eight bodies at a time: find the water, sum the forces, solve, move, report. */
#include "kernel/body/batch.h"

#include "kernel/body/flood/shelter.h"
#include "kernel/body/flood/step.h"
#include "kernel/body/group.h"
#include "kernel/body/parts.h"
#include "kernel/body/swimmer.h"

#define SPLASH_SPEED 1.5F /* m/s into the surface */
#define WAKE_SPEED 0.5F   /* m/s along it */

static const float every_kind[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
_Static_assert(sizeof every_kind == SW_FORCE_KIND_COUNT * sizeof(float), "one gain for each kind");

void SW_SIMD(sw_group_add_forces)(sw_group *group, int lane, const sw_part_force *forces,
                                  size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const sw_f8 scale = group->inverse_mass * group->gains[forces[i].kind];
        const sw_i8 own = sw_i8_lane(lane);
        const sw_vec8 none = {0};
        sw_system_add_along(
            &group->system,
            sw_vec8_select(own, sw_vec8_splat(sw_v3_loadf(forces[i].direction)), none),
            sw_vec8_select(own, sw_vec8_splat(sw_v3_loadf(forces[i].lever)), none),
            sw_f8_where(own, scale * forces[i].impulse),
            sw_f8_where(own, scale * forces[i].inertia));
        group->acted_on[lane] = -1;
    }
}

/* Pontoons and columns add their own. */
static void drive_hulls(sw_group *group, sw_i8 hulls)
{
    const sw_f8 displaced = group->plane.density * group->model.volume * group->submerged *
                            group->gains[SW_FORCE_PRESSURE];
    sw_system_add_impulse(&group->system, 0,
                          sw_vec8_scale(group->plane.drive, sw_f8_where(hulls, displaced)));
}

static void add_parts(sw_group *group, int lane)
{
    const sw_step_job *job = &group->jobs[lane];
    const bool near_water =
        group->method[lane] != SW_METHOD_NONE ||
        (job->model->float_mode == SW_FLOAT_NONE && !sw_step_job_is_sheltered(job));
    sw_part_force forces[SW_MAX_PART_FORCES];
    const size_t count = sw_parts_act(group->step, job, near_water, forces);
    SW_SIMD(sw_group_add_forces)(group, lane, forces, count);
}

static void add_floodwater(sw_group *group, int lane)
{
    sw_flood_load load;
    if (!sw_flood_step(group->step, &group->jobs[lane], &load) || !group->dynamic[lane]) {
        return;
    }
    const double scale = (double)group->inverse_mass[lane] * group->gains[SW_FORCE_FLOODWATER];
    for (int row = 0; row < SW_FREEDOMS; row++) {
        group->system.impulse[row][lane] += (float)(scale * load.impulse[row]);
        for (int column = 0; column <= row; column++) {
            group->system.matrix[SW_ENTRY(row, column)][lane] +=
                (float)(scale * load.inertia[row][column]);
        }
    }
    group->acted_on[lane] = -1;
}

static void add_lashed_mass(sw_group *group, int lane)
{
    const sw_load *load = group->jobs[lane].load;
    const sw_v3 arm = sw_v3_scale(sw_v3_loadf(load->lashed_moment), 1.0 / load->lashed_mass);
    sw_system_add_at(&group->system, sw_frame8_to_body(&group->frame, sw_vec8_splat(arm)),
                     (sw_vec8){0},
                     sw_f8_where(sw_i8_lane(lane), group->inverse_mass * load->lashed_mass));
    group->acted_on[lane] = -1;
}

/* The parts act as they stand at the start of the step. */
static void work_gear(const sw_step *step, const sw_step_job *job)
{
    const sw_inputs inputs = sw_step_job_inputs(job);
    job->next_extension->gear = job->model->has_gear && job->from->motion != SW_MOTION_DISABLED
                                    ? sw_gear_step(&inputs, 1.0 / step->settings->tick_rate)
                                    : job->extension->gear;
}

static void add_all_but_hulls(sw_group *group)
{
    const sw_i8 method = group->method;
    const sw_i8 balls = (method == SW_METHOD_BALLS) | (method == SW_METHOD_WIDE_BALLS);
    drive_hulls(group, sw_group_hulls(group));
    if (sw_i8_any(balls)) {
        SW_SIMD(sw_group_float_balls)(group, balls);
    }
    if (sw_i8_any(method == SW_METHOD_COLUMN)) {
        SW_SIMD(sw_group_float_columns)(group, method == SW_METHOD_COLUMN);
    }
    if (sw_i8_any(group->wet_area != 0.0F)) {
        SW_SIMD(sw_group_add_friction)(group);
    }
    if (group->wind[0] != 0.0F || group->wind[2] != 0.0F || group->loaded) {
        SW_SIMD(sw_group_add_windage)(group);
    }
    for (int lane = 0; lane < group->count; lane++) {
        if (group->jobs[lane].model->floats->has_parts && group->dynamic[lane]) {
            add_parts(group, lane);
        }
        if (group->jobs[lane].load && group->jobs[lane].load->lashed_mass > 0.0F &&
            group->dynamic[lane]) {
            add_lashed_mass(group, lane);
        }
        if (group->jobs[lane].extension) {
            add_floodwater(group, lane);
            if (group->jobs[lane].next_extension) {
                work_gear(group->step, &group->jobs[lane]);
                group->jobs[lane].next_extension->person = group->jobs[lane].extension->person;
            }
        }
    }
}

/* Fills each `system` with every force but gravity and the load. */
static void sum_forces(sw_group *groups, size_t count, const float *gains)
{
    for (sw_group *group = groups; group < groups + count; group++) {
        group->gains = gains;
        sw_system_clear(&group->system);
        group->wet_area = group->submerged = group->form_factor = group->streamlined = (sw_f8){0};
        group->skin_length = group->model.radius;
    }
    SW_SIMD(sw_groups_find_water)(groups, count);
    for (sw_group *group = groups; group < groups + count; group++) {
        group->acted_on = group->method != SW_METHOD_NONE;
    }
    SW_SIMD(sw_groups_float_hulls)(groups, count);
    for (sw_group *group = groups; group < groups + count; group++) {
        add_all_but_hulls(group);
    }
}

/* Adds gravity and the load to `system`, and solves it. */
static void solve(sw_group *group, sw_factors *factors, sw_f8 change[SW_FREEDOMS])
{
    const sw_vec8 moments = group->model.moments;
    const sw_f8 one = sw_f8_splat(1.0F);
    const sw_f8 own[SW_FREEDOMS] = {one, one, one, moments.x, moments.y, moments.z};
    sw_system_add_impulse(&group->system, 0, sw_frame8_to_body(&group->frame, group->world_push));
    sw_system_add_impulse(&group->system, 3, group->twist);
    sw_system_solve(&group->system, own, factors, change);
}

/* A body in free fall skips the trip through its own frame, so that it falls exactly straight. */
static void accelerate(sw_group *group, const sw_f8 change[SW_FREEDOMS])
{
    const sw_vec8 solved =
        sw_frame8_to_world(&group->frame, (sw_vec8){change[0], change[1], change[2]});
    const sw_vec8 push = sw_vec8_select(group->acted_on, solved, group->world_push);
    const sw_vec8 twist =
        sw_frame8_to_world(&group->frame, (sw_vec8){change[3], change[4], change[5]});
    group->world_velocity = sw_vec8_select(group->dynamic, sw_vec8_add(group->world_velocity, push),
                                           group->world_velocity);
    group->world_spin =
        sw_vec8_select(group->dynamic, sw_vec8_add(group->world_spin, twist), group->world_spin);
}

/* Events follow from the state and the tick alone, so a client derives the same ones. */
static void report(const sw_group *group, unsigned lost)
{
    const sw_vec8 motion = sw_vec8_sub(group->velocity, group->plane.flow);
    const sw_f8 speed = sw_vec8_length(motion);
    const sw_f8 descent = sw_vec8_dot(motion, group->plane.gradient);
    const sw_f8 submerged = sw_f8_within(group->submerged, 0.0F, 1.0F);
    const sw_i8 wet = submerged > 0.0F;
    const sw_i8 gliding = speed * speed - descent * descent > WAKE_SPEED * WAKE_SPEED;
    const sw_i8 splash = wet & (descent > SPLASH_SPEED) & (1 << SW_EVENT_SPLASH);
    const sw_i8 wake = wet & (submerged < 1.0F) & gliding & (group->wake_tick << SW_EVENT_WAKE);
    const sw_i8 if_was_dry = (wet & (1 << SW_EVENT_ENTER)) | splash | wake;
    const sw_i8 if_was_wet = (~wet & (1 << SW_EVENT_EXIT)) | wake;

    for (int lane = 0; lane < group->count; lane++) {
        const sw_step_job *job = &group->jobs[lane];
        const bool moves = job->from->motion <= SW_MOTION_KINEMATIC;
        const int32_t events = job->from->wet ? if_was_wet[lane] : if_was_dry[lane];
        *job->report = (sw_step_report){
            .flotation = group->flotations[lane],
            .events = moves ? (uint32_t)events : 0,
            .event_speed = speed[lane],
            .event_radius = group->model.radius[lane],
        };
        job->report->flotation.submerged = submerged[lane];
        if (job->report->flotation.water == SW_FLOODWATER) {
            job->report->flotation.water = 0;
        }
        if (lost >> lane & 1) {
            *job->report =
                (sw_step_report){.flotation.waterline = NAN, .events = 1U << SW_EVENT_LOST};
        } else if (moves) {
            job->to->wet = wet[lane] != 0;
            job->to->mode = group->modes[lane];
            if (job->model->def->traits.swimmer && group->dynamic[lane]) {
                sw_swimmer_stand(job->to);
            }
        }
    }
}

SW_INLINE void prefetch_results(const sw_group *group)
{
    for (int lane = 0; lane < group->count; lane++) {
        sw_prefetch_state(group->jobs[lane].to);
        __builtin_prefetch(group->jobs[lane].report);
    }
}

/* Leaving out the rows of its turning keeps a swimmer upright, whatever pushes it. */
static void invert_root(const sw_group *group, const sw_factors *factors,
                        sw_f8 columns[SW_FREEDOMS][SW_LANES])
{
    sw_i8 turns = {0};
    for (int lane = 0; lane < group->count; lane++) {
        turns[lane] = group->jobs[lane].model->def->traits.swimmer ? 0 : -1;
    }
    sw_f8 scales[SW_FREEDOMS];
    for (int row = 0; row < SW_FREEDOMS; row++) {
        const sw_f8 scale = sw_f8_sqrt(factors->inverse_pivots[row] * group->inverse_mass);
        scales[row] = row < 3 ? scale : sw_f8_where(turns, scale);
    }
    SW_UNROLLED
    for (int k = 0; k < SW_FREEDOMS; k++) {
        sw_f8 solved[SW_FREEDOMS];
        SW_UNROLLED
        for (int row = 0; row < SW_FREEDOMS; row++) {
            solved[row] = sw_f8_splat(row == k ? 1.0F : 0.0F);
            for (int before = k; before < row; before++) {
                solved[row] -= factors->lower[SW_ENTRY(row, before)] * solved[before];
            }
            columns[k][row] = solved[row] * scales[row];
        }
        columns[k][6] = columns[k][7] = (sw_f8){0};
        sw_f8_transpose(columns[k]);
    }
}

/* Fills those of `inertias` that are not NULL. */
static void give_inertias(const sw_group *group, const sw_factors *factors,
                          sw_inertia *const *inertias)
{
    int lane = 0;
    while (lane < group->count && !inertias[lane]) {
        lane++;
    }
    if (lane == group->count) {
        return;
    }
    sw_f8 columns[SW_FREEDOMS][SW_LANES];
    invert_root(group, factors, columns);
    for (; lane < group->count; lane++) {
        const sw_step_job *job = &group->jobs[lane];
        sw_inertia *inertia = inertias[lane];
        if (!inertia) {
            continue;
        }
        for (int k = 0; k < SW_FREEDOMS; k++) {
            sw_f8_store(columns[k][lane], inertia->inverse_root[k]);
        }
        memcpy(inertia->axes, job->model->principal_axes, sizeof inertia->axes);
        inertia->mass = (float)sw_body_mass(job->model, job->from);
        sw_vec8_get(&group->model.moments, lane, inertia->moments);
        sw_vec8_get(&group->world_spin, lane, inertia->coasting_spin);
    }
}

static void apply_forces(sw_group *group, sw_inertia *const *inertias)
{
    sw_factors factors;
    sw_f8 change[SW_FREEDOMS];
    solve(group, &factors, change);
    if (inertias) {
        give_inertias(group, &factors, inertias);
    }
    accelerate(group, change);
}

void SW_SIMD(sw_group_accelerate)(sw_group *group, sw_inertia *const *inertias)
{
    sum_forces(group, 1, every_kind);
    apply_forces(group, inertias);
}

void SW_SIMD(sw_group_finish)(const sw_group *group)
{
    report(group, SW_SIMD(sw_group_move)(group));
}

/* Steps again, in substeps, the bodies for which one step was too long. */
static void substep_fast_bodies(const sw_group *group, sw_inertia *const *inertias)
{
    const sw_i8 fast = sw_group_fast(group);
    for (int lane = 0; sw_i8_any(fast) && lane < group->count; lane++) {
        const sw_step_job *job = &group->jobs[lane];
        const double longest = fast[lane] ? SW_SIMD(sw_group_longest_step)(group, lane) : INFINITY;
        if (longest < group->dt && !sw_step_is_lost(job->report)) {
            job->report->fast = true;
            if (!job->load || !job->load->tethered) {
                SW_SIMD(sw_step_in_substeps)
                (group->step, job, longest, inertias ? inertias[lane] : NULL);
            }
        }
    }
}

void SW_SIMD(sw_batch_step)(const sw_step *step, const sw_step_job *jobs, size_t count,
                            sw_inertia *const *inertias)
{
    enum { AT_ONCE = SW_GROUPS_AT_ONCE * SW_LANES };
    sw_group groups[SW_GROUPS_AT_ONCE];
    for (size_t i = 0; i < SW_GROUPS_AT_ONCE && i * SW_LANES < count; i++) {
        SW_SIMD(sw_group_start)(&groups[i], step);
    }
    for (size_t first = 0; first < count; first += AT_ONCE) {
        size_t size = 0;
        for (size_t at = first; at < count && size < SW_GROUPS_AT_ONCE; at += SW_LANES) {
            SW_SIMD(sw_group_load)(&groups[size], jobs + at, count - at);
            size++;
        }
        sum_forces(groups, size, every_kind);
        /* A solve is one long chain, so the processor has time to fetch memory, and for another. */
        for (size_t i = 0; i < size; i++) {
            prefetch_results(&groups[i]);
            apply_forces(&groups[i], inertias ? inertias + first + i * SW_LANES : NULL);
        }
        for (size_t i = 0, at = first; i < size; i++, at += SW_LANES) {
            for (size_t next = at + AT_ONCE; next < count && next < at + AT_ONCE + SW_LANES;
                 next++) {
                sw_prefetch_state(jobs[next].from);
            }
            SW_SIMD(sw_group_finish)(&groups[i]);
            substep_fast_bodies(&groups[i], inertias ? inertias + at : NULL);
        }
    }
}

/* Each kind is summed alone, and its implicit part charged with the change that all of them make.
 */
void SW_SIMD(sw_batch_explain)(const sw_step *step, const sw_step_job *job,
                               sw_load forces[SW_FORCE_KIND_COUNT])
{
    sw_group group;
    sw_factors factors;
    sw_f8 change[SW_FREEDOMS];
    SW_SIMD(sw_group_start)(&group, step);
    SW_SIMD(sw_group_load)(&group, job, 1);
    sum_forces(&group, 1, every_kind);
    solve(&group, &factors, change);
    const sw_f8 newtons = 1.0F / (group.inverse_mass * group.dt);
    const sw_vec8 weight = sw_vec8_scale(group.world_push, newtons);
    sw_vec8_get(&weight, 0, forces[SW_FORCE_GRAVITY].force);
    for (int kind = SW_FORCE_GRAVITY + 1; kind < SW_FORCE_KIND_COUNT; kind++) {
        float gains[SW_FORCE_KIND_COUNT] = {0};
        gains[kind] = 1.0F;
        sum_forces(&group, 1, gains);
        sw_f8 net[SW_FREEDOMS];
        sw_system_multiply(&group.system, change, net);
        for (int i = 0; i < SW_FREEDOMS; i++) {
            net[i] = (group.system.impulse[i] - net[i]) * newtons;
        }
        const sw_vec8 force = sw_frame8_to_world(&group.frame, (sw_vec8){net[0], net[1], net[2]});
        const sw_vec8 torque = sw_frame8_to_world(&group.frame, (sw_vec8){net[3], net[4], net[5]});
        sw_vec8_get(&force, 0, forces[kind].force);
        sw_vec8_get(&torque, 0, forces[kind].torque);
    }
}

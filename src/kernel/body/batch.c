/* The step, eight bodies at a time: find the water, sum the forces, solve, move, report. */
#include "kernel/body/batch.h"

#include "kernel/body/fluid.h"
#include "kernel/body/group.h"
#include "kernel/body/parts.h"
#include "kernel/body/swimmer.h"

#define SPLASH_SPEED 1.5F /* m/s into the surface */
#define WAKE_SPEED 0.5F   /* m/s along it */
/* A diagonal inertia may fall short of the full one by this much and a stiff step still settle. */
#define SAFE_SHORTFALL 1.2F
#define UPRIGHT_MOMENT 1.0e4F /* per kilogram: contacts cannot tip a swimmer */

static const float every_kind[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
_Static_assert(sizeof every_kind == SW_FORCE_KIND_COUNT * sizeof(float), "one gain for each kind");

/* Faces resist only along their normals; this is what slows a sliding plate or a spinning log. */
static void add_skin_friction(sw_group *group)
{
    const sw_group_constants *model = &group->model;
    const sw_f8 wetted = group->patch.density * group->wet_area * group->dt;
    const sw_f8 drag = 0.5F * group->gains[SW_FORCE_DRAG] * model->drag;
    const sw_vec8 motion = sw_vec8_sub(group->velocity, group->patch.flow);
    const sw_f8 sliding = wetted * drag * SW_SKIN_FRICTION * sw_vec8_length(motion);
    const sw_f8 turning = wetted * model->girth * model->girth *
                          (drag * SW_SPIN_FRICTION * sw_vec8_length(group->spin) * model->girth +
                           SW_SPIN_DAMPING * group->gains[SW_FORCE_DAMPING] * model->damping *
                               sw_f8_sqrt(group->gravity * model->girth));
    sw_system_resist(&group->system, 0, motion, (sw_vec8){sliding, sliding, sliding});
    sw_system_resist(&group->system, 3, group->spin, (sw_vec8){turning, turning, turning});
}

static void add_parts(sw_group *group, int lane)
{
    const sw_step_job *job = &group->jobs[lane];
    const bool near_water =
        group->method[lane] != SW_METHOD_NONE || job->model->float_mode == SW_FLOAT_NONE;
    sw_part_force forces[SW_MAX_PART_FORCES];
    const size_t count = sw_parts_act(group->step, job->model, job->from, near_water, forces);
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

/* Fills `system` with every force but gravity and the load. */
static void sum_forces(sw_group *group, const float *gains)
{
    group->gains = gains;
    sw_system_clear(&group->system);
    group->wet_area = group->submerged = (sw_f8){0};
    SW_SIMD(sw_group_find_water)(group);
    group->acted_on = group->method != SW_METHOD_NONE;

    const sw_i8 method = group->method;
    const sw_i8 balls = (method == SW_METHOD_BALLS) | (method == SW_METHOD_WIDE_BALLS);
    for (int lane = 0; lane < group->count; lane++) {
        if (method[lane] == SW_METHOD_PATCH || method[lane] == SW_METHOD_GRID) {
            SW_SIMD(sw_group_float_hull)(group, lane);
        }
    }
    if (sw_i8_any(balls)) {
        SW_SIMD(sw_group_float_balls)(group, balls);
    }
    if (sw_i8_any(method == SW_METHOD_COLUMN)) {
        SW_SIMD(sw_group_float_columns)(group, method == SW_METHOD_COLUMN);
    }
    if (sw_i8_any(group->wet_area != 0.0F)) {
        add_skin_friction(group);
    }
    for (int lane = 0; lane < group->count; lane++) {
        if (group->jobs[lane].model->floats->has_parts && group->dynamic[lane]) {
            add_parts(group, lane);
        }
    }
}

/* Adds gravity and the load to `system`, and gives the inertia that it leaves out. */
SW_INLINE void complete_system(sw_group *group, sw_f8 own[SW_FREEDOMS])
{
    const sw_vec8 moments = group->model.moments;
    sw_system_add_impulse(&group->system, 0, sw_frame8_to_body(&group->frame, group->world_push));
    sw_system_add_impulse(&group->system, 3, group->twist);
    own[0] = own[1] = own[2] = sw_f8_splat(1.0F);
    own[3] = moments.x;
    own[4] = moments.y;
    own[5] = moments.z;
}

static void solve(sw_group *group, sw_f8 own[SW_FREEDOMS], sw_f8 change[SW_FREEDOMS])
{
    complete_system(group, own);
    sw_system_solve(&group->system, own, change);
}

/* A body in free fall skips the trip through its own frame, so that it falls exactly straight. */
static void accelerate(const sw_group *group, const sw_f8 change[SW_FREEDOMS], sw_vec8 *velocity,
                       sw_vec8 *spin)
{
    const sw_vec8 solved =
        sw_frame8_to_world(&group->frame, (sw_vec8){change[0], change[1], change[2]});
    const sw_vec8 push = sw_vec8_select(group->acted_on, solved, group->world_push);
    const sw_vec8 twist =
        sw_frame8_to_world(&group->frame, (sw_vec8){change[3], change[4], change[5]});
    *velocity = sw_vec8_select(group->dynamic, sw_vec8_add(group->world_velocity, push),
                               group->world_velocity);
    *spin =
        sw_vec8_select(group->dynamic, sw_vec8_add(group->world_spin, twist), group->world_spin);
}

/* Events follow from the state and the tick alone, so a client derives the same ones. */
static void report(const sw_group *group, unsigned lost)
{
    const sw_vec8 motion = sw_vec8_sub(group->velocity, group->patch.flow);
    const sw_f8 speed = sw_vec8_length(motion);
    const sw_f8 descent = sw_vec8_dot(motion, group->patch.gradient);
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

/* The diagonal of the full inertia, with the largest of its three masses for all of them. Where
 * the terms left out would have resisted this step's change, it is raised to stay stable. */
static void reduce_inertia(const sw_group *group, const sw_f8 own[SW_FREEDOMS],
                           sw_f8 inertia[SW_FREEDOMS], sw_f8 change[SW_FREEDOMS])
{
    for (int i = 0; i < SW_FREEDOMS; i++) {
        inertia[i] = own[i] + group->system.matrix[SW_ENTRY(i, i)];
    }
    inertia[0] = inertia[1] = inertia[2] = sw_f8_max(sw_f8_max(inertia[0], inertia[1]), inertia[2]);
    for (int i = 0; i < SW_FREEDOMS; i++) {
        change[i] = group->system.impulse[i] / inertia[i];
    }
    sw_f8 resisted[SW_FREEDOMS];
    sw_system_multiply(&group->system, change, resisted);
    sw_f8 full = {0};
    sw_f8 reduced = sw_f8_splat(1e-30F);
    for (int i = 0; i < SW_FREEDOMS; i++) {
        full += change[i] * (resisted[i] + own[i] * change[i]);
        reduced += change[i] * group->system.impulse[i];
    }
    const sw_f8 raise = sw_f8_at_least(full / (SAFE_SHORTFALL * reduced), 1.0F);
    for (int i = 0; i < SW_FREEDOMS; i++) {
        inertia[i] *= raise;
        change[i] /= raise;
    }
}

/* From a complete system, fills those of `bodies` that are not NULL. */
static void weigh(const sw_group *group, const sw_f8 own[SW_FREEDOMS],
                  sw_solver_body *const *bodies)
{
    int lane = 0;
    while (lane < group->count && !bodies[lane]) {
        lane++;
    }
    if (lane == group->count) {
        return;
    }
    sw_f8 inertia[SW_FREEDOMS];
    sw_f8 change[SW_FREEDOMS];
    sw_vec8 velocity, spin;
    reduce_inertia(group, own, inertia, change);
    accelerate(group, change, &velocity, &spin);
    for (; lane < group->count; lane++) {
        const sw_step_job *job = &group->jobs[lane];
        sw_solver_body *body = bodies[lane];
        if (!body) {
            continue;
        }
        const bool upright = job->model->def->traits.swimmer != NULL;
        const float mass = (float)sw_body_mass(job->model, job->from);
        body->mass = mass * inertia[0][lane];
        for (int i = 0; i < 3; i++) {
            body->moments[i] = mass * (upright ? UPRIGHT_MOMENT : inertia[3 + i][lane]);
        }
        sw_vec8_get(&velocity, lane, body->velocity);
        sw_vec8_get(&spin, lane, body->spin);
    }
}

void SW_SIMD(sw_batch_step)(const sw_step *step, const sw_step_job *jobs, size_t count,
                            sw_solver_body *const *bodies)
{
    sw_group group;
    SW_SIMD(sw_group_start)(&group, step);
    for (size_t first = 0; first < count; first += SW_LANES) {
        sw_f8 own[SW_FREEDOMS];
        sw_f8 change[SW_FREEDOMS];
        SW_SIMD(sw_group_load)(&group, jobs + first, count - first);
        prefetch_results(&group);
        sum_forces(&group, every_kind);
        solve(&group, own, change);
        if (bodies) {
            weigh(&group, own, bodies + first);
        }
        accelerate(&group, change, &group.world_velocity, &group.world_spin);
        report(&group, SW_SIMD(sw_group_move)(&group));
    }
}

bool SW_SIMD(sw_batch_move)(const sw_step *step, const sw_step_job *job, const float velocity[3],
                            const float spin[3])
{
    sw_group group;
    SW_SIMD(sw_group_start)(&group, step);
    SW_SIMD(sw_group_load)(&group, job, 1);
    sw_vec8_set(&group.world_velocity, 0, velocity);
    sw_vec8_set(&group.world_spin, 0, spin);
    return SW_SIMD(sw_group_move)(&group) == 0;
}

/* Each kind is summed alone, and its implicit part charged with the change that all of them make.
 */
void SW_SIMD(sw_batch_explain)(const sw_step *step, const sw_step_job *job,
                               sw_load forces[SW_FORCE_KIND_COUNT])
{
    sw_group group;
    sw_f8 own[SW_FREEDOMS];
    sw_f8 change[SW_FREEDOMS];
    SW_SIMD(sw_group_start)(&group, step);
    SW_SIMD(sw_group_load)(&group, job, 1);
    sum_forces(&group, every_kind);
    solve(&group, own, change);
    const sw_f8 newtons = 1.0F / (group.inverse_mass * group.dt);
    const sw_vec8 weight = sw_vec8_scale(group.world_push, newtons);
    sw_vec8_get(&weight, 0, forces[SW_FORCE_GRAVITY].force);
    for (int kind = SW_FORCE_GRAVITY + 1; kind < SW_FORCE_KIND_COUNT; kind++) {
        float gains[SW_FORCE_KIND_COUNT] = {0};
        gains[kind] = 1.0F;
        sum_forces(&group, gains);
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

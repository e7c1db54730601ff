/* From states into a group's lanes, and back out a step later. */
#include "kernel/body/group.h"
#include "kernel/bounds.h"

#define CONSTANT_COUNT (sizeof(sw_float_constants) / sizeof(float))
_Static_assert(CONSTANT_COUNT % SW_LANES == 0 &&
                   sizeof(sw_group_constants) == CONSTANT_COUNT * sizeof(sw_f8),
               "the two forms of the constants must match");

/* Idle lanes repeat the first body. */
static const sw_step_job *job_in(const sw_group *group, int lane)
{
    return &group->jobs[lane < group->count ? lane : 0];
}

static void load_constants(sw_group *group)
{
    for (size_t first = 0; first < CONSTANT_COUNT; first += SW_LANES) {
        sw_f8 rows[SW_LANES];
        SW_UNROLLED
        for (int lane = 0; lane < SW_LANES; lane++) {
            const sw_float_constants *constants = &job_in(group, lane)->model->floats->constants;
            memcpy(&rows[lane], (const char *)constants + first * sizeof(float), sizeof rows[0]);
        }
        sw_f8_transpose(rows);
        memcpy((char *)&group->model + first * sizeof(sw_f8), rows, sizeof rows);
    }
}

typedef struct outside {
    sw_vec8 force, torque;
    sw_f8 gravity_scale;
} outside;

static void load_lane(sw_group *group, int lane, outside *loads)
{
    const sw_step_job *job = job_in(group, lane);
    const sw_body_state *state = job->from;
    sw_vec8_set(&group->rotation.v, lane, state->rotation);
    group->rotation.w[lane] = state->rotation[3];
    sw_vec8_set(&group->world_velocity, lane, state->velocity);
    sw_vec8_set(&group->world_spin, lane, state->spin);
    group->inverse_mass[lane] = (float)sw_body_mass(job->model, state);
    group->dynamic[lane] = state->motion == SW_MOTION_DYNAMIC ? -1 : 0;
    group->was_wet[lane] = -state->wet;
    group->modes[lane] = SW_MODE_LAND;
    loads->gravity_scale[lane] = state->gravity_scale;
    if (job->load) {
        sw_vec8_set(&loads->force, lane, job->load->force);
        sw_vec8_set(&loads->torque, lane, job->load->torque);
    }
}

SW_INLINE sw_vec8 euler_rates(const sw_group *group, sw_vec8 spin)
{
    const sw_vec8 products = {spin.y * spin.z, spin.z * spin.x, spin.x * spin.y};
    return sw_vec8_mul(group->model.precession, products);
}

/* Euler's equations by the midpoint rule, held to the energy that the spin began with. */
static void precess(sw_group *group)
{
    const sw_f8 dt = sw_f8_where(group->dynamic, sw_f8_splat(group->dt));
    const sw_vec8 before = group->spin;
    const sw_vec8 middle = sw_vec8_along(before, euler_rates(group, before), 0.5F * dt);
    const sw_vec8 after = sw_vec8_along(before, euler_rates(group, middle), dt);
    const sw_f8 allowed = sw_vec8_dot(before, sw_vec8_mul(before, group->model.moments));
    const sw_f8 energy = sw_vec8_dot(after, sw_vec8_mul(after, group->model.moments));
    const sw_f8 scale =
        sw_f8_select(energy > allowed, sw_f8_sqrt(allowed / energy), sw_f8_splat(1.0F));
    group->spin = sw_vec8_scale(after, scale);
    group->world_spin = sw_vec8_add(
        group->world_spin, sw_frame8_to_world(&group->frame, sw_vec8_sub(group->spin, before)));
}

static void apply_loads(sw_group *group, const outside *loads)
{
    const sw_f8 per_newton = group->inverse_mass * group->dt;
    const sw_f8 fall_speed = loads->gravity_scale * (group->gravity * group->dt);
    const sw_vec8 twist =
        sw_vec8_scale(sw_frame8_to_body(&group->frame, loads->torque), per_newton);
    const sw_vec8 *moments = &group->model.moments;
    group->world_push = sw_vec8_scale(loads->force, per_newton);
    group->world_push.y -= fall_speed;
    group->twist = (sw_vec8){twist.x / moments->x, twist.y / moments->y, twist.z / moments->z};
    group->fall = sw_f8_at_least(fall_speed * group->dt, 0.0F);
}

void SW_SIMD(sw_group_load)(sw_group *group, const sw_step *step, const sw_step_job *jobs,
                            int count)
{
    group->step = step;
    group->jobs = jobs;
    group->count = count;
    group->dt = 1.0F / (float)step->settings->tick_rate;
    group->gravity = (float)step->settings->gravity;
    outside loads = {0};
    for (int lane = 0; lane < SW_LANES; lane++) {
        load_lane(group, lane, &loads);
    }
    load_constants(group);

    group->inverse_mass = 1.0F / group->inverse_mass;
    group->frame = sw_frame8_of(sw_quat8_mul(group->rotation, group->model.axes));
    group->world_centre = sw_quat8_rotate(group->rotation, group->model.center_of_mass);
    group->velocity = sw_frame8_to_body(&group->frame, group->world_velocity);
    group->spin = sw_frame8_to_body(&group->frame, group->world_spin);
    precess(group);
    apply_loads(group, &loads);
}

/* NaN stays NaN. */
SW_INLINE sw_vec8 limited(sw_vec8 v, float limit)
{
    const sw_f8 high = sw_f8_splat(limit);
    return (sw_vec8){sw_f8_min(high, sw_f8_max(-high, v.x)), sw_f8_min(high, sw_f8_max(-high, v.y)),
                     sw_f8_min(high, sw_f8_max(-high, v.z))};
}

SW_INLINE sw_quat8 turned(sw_quat8 rotation, sw_vec8 spin, float dt)
{
    const sw_vec8 half = sw_vec8_scale(spin, sw_f8_splat(0.5F * dt));
    const sw_f8 square = sw_vec8_dot(half, half);
    /* Pade's approximant of the tangent, as a sine and a cosine that share a factor. */
    const sw_quat8 turn = {sw_vec8_scale(half, 1.0F - square * (1.0F / 15.0F)),
                           1.0F - square * 0.4F};
    const sw_quat8 q = sw_quat8_mul(turn, rotation);
    const sw_f8 scale = 1.0F / sw_f8_sqrt(sw_vec8_dot(q.v, q.v) + q.w * q.w);
    const sw_i8 still = square == 0.0F;
    return (sw_quat8){sw_vec8_select(still, rotation.v, sw_vec8_scale(q.v, scale)),
                      sw_f8_select(still, rotation.w, q.w * scale)};
}

unsigned SW_SIMD(sw_group_move)(const sw_group *group)
{
    const sw_vec8 velocity = limited(group->world_velocity, (float)SW_MAX_SPEED);
    const sw_vec8 spin = limited(group->world_spin, (float)SW_MAX_SPIN);
    const sw_quat8 rotation = turned(group->rotation, spin, group->dt);
    const sw_vec8 swing =
        sw_vec8_sub(group->world_centre, sw_quat8_rotate(rotation, group->model.center_of_mass));
    const double dt = 1.0 / group->step->settings->tick_rate;

    unsigned lost = 0;
    for (int lane = 0; lane < group->count; lane++) {
        const sw_body_state *from = group->jobs[lane].from;
        sw_body_state *to = group->jobs[lane].to;
        *to = *from;
        if (from->motion > SW_MOTION_KINEMATIC) {
            continue;
        }
        /* Whatever is not finite reaches the position, through the velocity or the swing. */
        const sw_v3 at =
            sw_v3_add(sw_v3_load(from->position),
                      sw_v3_along(sw_vec8_lane(&swing, lane), sw_vec8_lane(&velocity, lane), dt));
        if (!(fabs(at.x) <= SW_MAX_DISTANCE && fabs(at.y) <= SW_MAX_DISTANCE &&
              fabs(at.z) <= SW_MAX_DISTANCE)) {
            lost |= 1U << lane;
            continue;
        }
        sw_v3_store(at, to->position);
        sw_vec8_get(&rotation.v, lane, to->rotation);
        to->rotation[3] = rotation.w[lane];
        sw_vec8_get(&velocity, lane, to->velocity);
        sw_vec8_get(&spin, lane, to->spin);
    }
    return lost;
}

/* From states into a group's lanes, and back out a step later. */
#include "kernel/body/group.h"
#include "kernel/bounds.h"

#define WAKES_PER_SECOND 4

#define CONSTANT_COUNT (sizeof(sw_float_constants) / sizeof(float))
_Static_assert(CONSTANT_COUNT % SW_LANES == 0 &&
                   sizeof(sw_group_constants) == CONSTANT_COUNT * sizeof(sw_f8),
               "the two forms of the constants must match");

/* Rotation, velocity and the first of spin move between a state and the lanes as one vector. */
#define MOTION_OFFSET offsetof(sw_body_state, rotation)
_Static_assert(offsetof(sw_body_state, spin) == MOTION_OFFSET + 7 * sizeof(float),
               "a state's motion must be contiguous");

/* Idle lanes repeat the first body. */
SW_INLINE const sw_step_job *job_in(const sw_group *group, int lane)
{
    return &group->jobs[lane < group->count ? lane : 0];
}

/* In a run of one model they are already there. */
static void load_constants(sw_group *group)
{
    bool same = true;
    SW_UNROLLED
    for (int lane = 0; lane < SW_LANES; lane++) {
        same &= group->models[lane] == job_in(group, lane)->model;
        group->models[lane] = job_in(group, lane)->model;
    }
    for (size_t first = 0; !same && first < CONSTANT_COUNT; first += SW_LANES) {
        sw_f8 rows[SW_LANES];
        SW_UNROLLED
        for (int lane = 0; lane < SW_LANES; lane++) {
            const sw_float_constants *constants = &group->models[lane]->floats->constants;
            memcpy(&rows[lane], (const char *)constants + first * sizeof(float), sizeof rows[0]);
        }
        sw_f8_transpose(rows);
        SW_UNROLLED
        for (size_t i = 0; i < SW_LANES; i++) {
            memcpy((char *)&group->model + (first + i) * sizeof(sw_f8), &rows[i], sizeof(sw_f8));
        }
    }
}

#define EACH_LANE(states, member)                                                                  \
    {                                                                                              \
        (states)[0]->member, (states)[1]->member, (states)[2]->member, (states)[3]->member,        \
            (states)[4]->member, (states)[5]->member, (states)[6]->member, (states)[7]->member     \
    }

/* Returns the gravity scales. */
static sw_f8 load_states(sw_group *group)
{
    const sw_body_state *states[SW_LANES];
    sw_f8 rows[SW_LANES];
    SW_UNROLLED
    for (int lane = 0; lane < SW_LANES; lane++) {
        states[lane] = job_in(group, lane)->from;
        memcpy(&rows[lane], (const char *)states[lane] + MOTION_OFFSET, sizeof rows[0]);
    }
    sw_f8_transpose(rows);
    group->rotation = (sw_quat8){{rows[0], rows[1], rows[2]}, rows[3]};
    group->world_velocity = (sw_vec8){rows[4], rows[5], rows[6]};
    group->world_spin = (sw_vec8){rows[7], EACH_LANE(states, spin[1]), EACH_LANE(states, spin[2])};

    const sw_f8 mass = EACH_LANE(states, mass);
    group->inverse_mass = 1.0F / sw_f8_select(mass > 0.0F, mass, group->model.mass);
    group->dynamic = (sw_i8)EACH_LANE(states, motion) == SW_MOTION_DYNAMIC;
    group->was_wet = (sw_i8)EACH_LANE(states, wet) != 0;
    memset(group->modes, SW_MODE_LAND, sizeof group->modes);
    return (sw_f8)EACH_LANE(states, gravity_scale);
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

static void apply_load(sw_group *group, int lane)
{
    const sw_load *load = group->jobs[lane].load;
    const sw_f8 per_newton = group->inverse_mass * group->dt;
    const sw_vec8 push =
        sw_vec8_along(group->world_push, sw_vec8_splat(sw_v3_loadf(load->force)), per_newton);
    const sw_vec8 torque =
        sw_frame8_to_body(&group->frame, sw_vec8_splat(sw_v3_loadf(load->torque)));
    const sw_vec8 twist = sw_vec8_scale(torque, per_newton);
    const sw_i8 own = sw_i8_lane(lane);
    group->world_push = sw_vec8_select(own, push, group->world_push);
    group->twist = sw_vec8_select(own, twist, group->twist);
}

void SW_SIMD(sw_group_start)(sw_group *group, const sw_step *step)
{
    group->step = step;
    group->dt = 1.0F / (float)step->settings->tick_rate;
    group->gravity = (float)step->settings->gravity;
    group->time = (sw_time){step->tick, 0};
    group->thinnest_layer = group->gravity * group->dt * group->dt;
    group->last_step = 1.0F;
    sw_water_wind(step->water, group->time, group->wind);
    group->wake_tick = step->tick % (step->settings->tick_rate / WAKES_PER_SECOND) == 0;
    memset((void *)group->models, 0, sizeof group->models);
}

void SW_SIMD(sw_group_load)(sw_group *group, const sw_step_job *jobs, size_t count)
{
    group->jobs = jobs;
    group->count = count < SW_LANES ? (int)count : SW_LANES;
    load_constants(group);
    const sw_f8 fall_speed = load_states(group) * (group->gravity * group->dt);
    group->frame = sw_frame8_of(sw_quat8_mul(group->rotation, group->model.axes));
    group->world_centre = sw_quat8_rotate(group->rotation, group->model.center_of_mass);
    group->velocity = sw_frame8_to_body(&group->frame, group->world_velocity);
    group->spin = sw_frame8_to_body(&group->frame, group->world_spin);
    precess(group);

    group->fall = sw_f8_at_least(fall_speed * group->dt, 0.0F);
    group->world_push = (sw_vec8){.y = -fall_speed};
    group->twist = (sw_vec8){0};
    group->loaded = false;
    for (int lane = 0; lane < group->count; lane++) {
        if (jobs[lane].load) {
            apply_load(group, lane);
            group->loaded = true;
        }
    }
}

/* NaN stays NaN. Motion that is dying away stops well short of the subnormal numbers, which are
 * slow, and which a game may have told the processor to drop. */
SW_INLINE sw_f8 limit(sw_f8 v, float most)
{
    const sw_f8 high = sw_f8_splat(most);
    return sw_f8_where(~(sw_f8_abs(v) < SW_STANDSTILL), sw_f8_min(high, sw_f8_max(-high, v)));
}

SW_INLINE sw_vec8 limited(sw_vec8 v, float most)
{
    return (sw_vec8){limit(v.x, most), limit(v.y, most), limit(v.z, most)};
}

/* It keeps its direction: a rod's spin about its length must not become tumbling. */
SW_INLINE sw_vec8 limited_spin(sw_vec8 spin)
{
    const sw_f8 most = sw_f8_splat((float)SW_MAX_SPIN);
    const sw_f8 greatest =
        sw_f8_max(sw_f8_max(sw_f8_abs(spin.x), sw_f8_abs(spin.y)), sw_f8_abs(spin.z));
    if (sw_i8_any(greatest > most)) {
        spin = sw_vec8_scale(spin, most / sw_f8_max(greatest, most));
    }
    return limited(spin, (float)SW_MAX_SPIN);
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
    const sw_vec8 spin = limited_spin(group->world_spin);
    const sw_quat8 rotation = turned(group->rotation, spin, group->dt);
    const sw_vec8 swing =
        sw_vec8_sub(group->world_centre, sw_quat8_rotate(rotation, group->model.center_of_mass));
    const double dt = 1.0 / group->step->settings->tick_rate;

    float swings[3][SW_LANES], speeds[3][SW_LANES];
    double shifts[3][SW_LANES];
    sw_vec8_store(swing, swings);
    sw_vec8_store(velocity, speeds);
    SW_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        for (int lane = 0; lane < SW_LANES; lane++) {
            shifts[axis][lane] = (double)swings[axis][lane] + (double)speeds[axis][lane] * dt;
        }
    }
    sw_f8 rows[SW_LANES] = {rotation.v.x, rotation.v.y, rotation.v.z, rotation.w,
                            velocity.x,   velocity.y,   velocity.z,   spin.x};
    sw_f8_transpose(rows);

    unsigned lost = 0;
    for (int lane = 0; lane < group->count; lane++) {
        const sw_body_state *from = group->jobs[lane].from;
        sw_body_state *to = group->jobs[lane].to;
        *to = *from;
        if (from->motion > SW_MOTION_KINEMATIC) {
            continue;
        }
        /* Whatever is not finite reaches the position, through the velocity or the swing. */
        const sw_v3 at = sw_v3_add(sw_v3_load(from->position),
                                   (sw_v3){shifts[0][lane], shifts[1][lane], shifts[2][lane]});
        if (!(fabs(at.x) <= SW_MAX_DISTANCE && fabs(at.y) <= SW_MAX_DISTANCE &&
              fabs(at.z) <= SW_MAX_DISTANCE)) {
            lost |= 1U << lane;
            continue;
        }
        sw_v3_store(at, to->position);
        memcpy((char *)to + MOTION_OFFSET, &rows[lane], sizeof rows[0]);
        to->spin[1] = spin.y[lane];
        to->spin[2] = spin.z[lane];
    }
    return lost;
}

/* Up to eight bodies on their way through a step, one in each lane. Nothing passes between lanes,
 * and work meant for one lane adds exactly zero to the others, so a body's bits never depend on its
 * company. Vectors are in the principal frame unless their name says world. */
#ifndef SW_KERNEL_BODY_GROUP_H
#define SW_KERNEL_BODY_GROUP_H

#include "kernel/body/floats.h"
#include "kernel/body/fluid.h"
#include "kernel/body/orbit.h"
#include "kernel/body/parts.h"
#include "kernel/body/system.h"
#include "kernel/water/probe.h"

/* Groups that are stepped side by side, so that their samples and hulls make long runs. */
#define SW_GROUPS_AT_ONCE 4

/* sw_float_constants, member for member. */
typedef struct sw_group_constants {
    sw_quat8 axes;
    sw_vec8 center_of_mass;
    sw_f8 radius;
    sw_vec8 moments;
    sw_vec8 precession;
    sw_f8 damping, drag;
    sw_f8 volume;
    sw_f8 girth;
    sw_f8 footprint;
    sw_f8 shortest;
    sw_f8 column_bottom, column_height;
    sw_f8 column_drag;
    sw_f8 reach;
    sw_f8 mass, water_density;
    sw_f8 stride;
    sw_f8 unused[5];
} sw_group_constants;

/* The water around one point of each body. */
typedef struct sw_water_plane {
    sw_f8 density; /* per kilogram of the body; 0 where there is no water */
    sw_f8 depth;
    sw_vec8 gradient; /* of depth */
    sw_f8 gravity;    /* as the water feels it: pressure is density * gravity * depth */
    /* A body's velocity is that of the middle of the step before, so the flow is taken then too.
     * Otherwise a body that rides a wave would seem to slip, by more at slower tick rates. */
    sw_vec8 flow;
    sw_vec8 kick; /* how much the flow changes in a step */
    /* What a step adds, beside the pressure, to the velocity of the water that a body displaces:
     * see sw_fluid_drive. */
    sw_vec8 drive;
} sw_water_plane;

typedef struct sw_group {
    const sw_step *step;
    const sw_step_job *jobs;
    int count;
    const float *gains; /* by sw_force_kind: all 1, but for singling out a kind */
    sw_time time;
    float dt, gravity;
    /* Buoyancy is a spring, and a step is stable on a spring while its mass exceeds a quarter of
     * stiffness times dt^2. A layer of water this thick supplies that mass to the smallest body. */
    float thinnest_layer;
    float last_step; /* the length of the step before, in steps of this one */
    float wind[3];   /* in world axes */
    bool wake_tick;
    bool loaded; /* some job has a load */

    const sw_model *models[SW_LANES];
    sw_group_constants model;
    sw_i8 dynamic, was_wet;
    sw_i8 method; /* SW_METHOD_NONE for a body that is well clear of the water */
    sw_f8 inverse_mass;
    sw_f8 fall; /* how far gravity alone moves it in a step */
    sw_quat8 rotation;
    sw_frame8 frame;
    sw_vec8 world_centre; /* of mass, from the model's origin */
    sw_vec8 world_velocity, world_spin;
    sw_vec8 velocity, spin;
    sw_vec8 world_push, twist; /* the impulses of gravity and the load, per kilogram */

    sw_water_plane plane;
    sw_system system;
    sw_i8 acted_on; /* by more than gravity and the load */
    sw_f8 wet_area;
    sw_f8 skin_length, form_factor; /* for friction */
    sw_f8 streamlined;              /* the share of the flow that a hull's lines describe */
    sw_f8 submerged;
    sw_flotation flotations[SW_LANES];
    double beds[SW_LANES];
    sw_orbit orbits[SW_LANES]; /* of pontoons with a sample each, NaN until needed */
    uint8_t modes[SW_LANES];
} sw_group;

/* motion.c */
void SW_SIMD(sw_group_start)(sw_group *group, const sw_step *step);

/* Takes up to eight of the jobs. */
void SW_SIMD(sw_group_load)(sw_group *group, const sw_step_job *jobs, size_t count);

/* Moves the bodies at `world_velocity` and `world_spin`, and writes each job's `to`. Returns a bit
 * for each lane that was lost. */
unsigned SW_SIMD(sw_group_move)(const sw_group *group);

/* batch.c: sums the forces on loaded bodies, and gives them the velocities that result. Fills those
 * of `inertias` that are not NULL, if that is not. */
void SW_SIMD(sw_group_accelerate)(sw_group *group, sw_inertia *const *inertias);

/* Moves them, and writes each job's `to` and `report`. */
void SW_SIMD(sw_group_finish)(const sw_group *group);

/* step_length.c: the longest step, in seconds, that would have been true to an accelerated body's
 * path. */
double SW_SIMD(sw_group_longest_step)(const sw_group *group, int lane);

/* substeps.c: takes one job through the tick in as many steps as it needs, from `longest` on. */
void SW_SIMD(sw_step_in_substeps)(const sw_step *step, const sw_step_job *job, double longest,
                                  sw_inertia *inertia);

/* water_plane.c: decides `method`, then samples the water at each centre of mass. */
void SW_SIMD(sw_groups_find_water)(sw_group *groups, size_t count);

/* Samples the water at a point of each chosen body. Other lanes get no water. */
void SW_SIMD(sw_group_sample)(sw_group *group, sw_i8 chosen, const sw_vec8 *points,
                              sw_water_plane *plane);

/* Each adds to `system`, `wet_area` and `submerged`. Hulls must come first. */
void SW_SIMD(sw_groups_float_hulls)(sw_group *groups, size_t count);
void SW_SIMD(sw_group_float_balls)(sw_group *group, sw_i8 chosen);
void SW_SIMD(sw_group_float_columns)(sw_group *group, sw_i8 chosen);

/* windage.c: adds to `system`, once the water's forces are in. */
void SW_SIMD(sw_group_add_windage)(sw_group *group);

/* batch.c: adds forces on one body. */
void SW_SIMD(sw_group_add_forces)(sw_group *group, int lane, const sw_part_force *forces,
                                  size_t count);

/* friction.c */
void SW_SIMD(sw_group_add_friction)(sw_group *group);

SW_INLINE sw_i8 sw_group_hulls(const sw_group *group)
{
    return (group->method == SW_METHOD_PLANE) | (group->method == SW_METHOD_GRID);
}

/* The density of that water as each body takes it, per kilogram of the body. */
SW_INLINE sw_f8 sw_group_density(const sw_group *group, sw_f8 density)
{
    const sw_f8 fixed = group->model.water_density;
    return sw_f8_select((fixed > 0.0F) & (density > 0.0F), fixed, density) * group->inverse_mass;
}

/* The square of how far accelerated bodies would go through the water in a step: at the speed that
 * they had or have now, whichever is more. */
SW_INLINE sw_f8 sw_group_travel_squared(const sw_group *group)
{
    const sw_vec8 before = sw_vec8_sub(group->velocity, group->plane.flow);
    const sw_vec8 after =
        sw_vec8_sub(group->world_velocity, sw_frame8_to_world(&group->frame, group->plane.flow));
    return sw_f8_max(sw_vec8_dot(before, before), sw_vec8_dot(after, after)) *
           (group->dt * group->dt);
}

/* The bodies that may need substeps: those that go their stride in a step, or a quarter of it at
 * the speed of a hard blow. */
SW_INLINE sw_i8 sw_group_fast(const sw_group *group)
{
    const sw_f8 travel = sw_group_travel_squared(group);
    const sw_f8 stride = group->model.stride * group->model.stride;
    const float blow = SW_HARD_BLOW * group->dt;
    return group->dynamic &
           ((travel > stride) | ((16.0F * travel > stride) & (travel > blow * blow)));
}

SW_INLINE void sw_prefetch_state(const sw_body_state *state)
{
    __builtin_prefetch(state);
    __builtin_prefetch(state->spin + 2);
    __builtin_prefetch(&state->wet);
}

SW_INLINE sw_v3 sw_group_centre(const sw_group *group, int lane)
{
    return sw_v3_add(sw_v3_load(group->jobs[lane].from->position),
                     sw_vec8_lane(&group->world_centre, lane));
}

#endif

/* From how a hull lies in the water to the forces on its facets under one plane. hull.c has one
 * hull in every lane, and hull_run.c a hull of its own in each. */
#ifndef SW_KERNEL_BODY_HULL_POSE_H
#define SW_KERNEL_BODY_HULL_POSE_H

#include "kernel/body/facet_forces.h"
#include "kernel/body/hull_run.h"
#include "kernel/body/step.h"

/* As in sw_group and its sw_water_plane. */
typedef union hull_pose {
    struct {
        sw_vec8 velocity, spin, up;
        sw_vec8 gradient, flow, kick;
        sw_f8 depth, gravity, density;
        sw_f8 fall, descent; /* its speed downwards */
        sw_i8 was_wet;
    };
    sw_f8 all[SW_HULL_POSE_NUMBERS];
} hull_pose;

_Static_assert(offsetof(hull_pose, was_wet) + sizeof(sw_i8) == sizeof(hull_pose),
               "the two forms of a pose must match");

/* sw_stance, in lanes. */
typedef struct stances {
    sw_f8 middle, half_height, centroid, thickness;
} stances;

SW_INLINE stances stances_of(const sw_floats *floats, sw_vec8 upward)
{
    const sw_f8 up[3] = {upward.x, upward.y, upward.z};
    stances result = {0};
    sw_f8 outline = sw_f8_splat(1e-20F);
    SW_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        result.middle += up[axis] * floats->box_centre[axis];
        result.half_height += sw_f8_abs(up[axis]) * floats->box_half[axis];
        result.centroid += up[axis] * floats->centroid[axis];
        outline += up[axis] * up[axis] * floats->silhouettes[axis];
    }
    result.thickness = floats->constants.volume / outline;
    return result;
}

/* How many steps back lies the pose that the hull last slammed in. If it was wet then, it cannot
 * have been more than its `draft` higher, though it may since have left a run of substeps. */
SW_INLINE sw_f8 look_back(const sw_hull_step *step, const hull_pose *pose, sw_f8 draft, sw_f8 need)
{
    const sw_f8 last = sw_f8_splat(step->last_step);
    if (!sw_i8_any(need != 1.0F)) {
        return last;
    }
    const sw_f8 sink = pose->descent * step->dt;
    const sw_f8 most = 0.99F * draft;
    const sw_i8 too_far = pose->was_wet & sw_i8_wide(need != 1.0F) & sw_i8_wide(most > 0.0F) &
                          sw_i8_wide(sink * last > most);
    return sw_f8_select(too_far, need * last + (1.0F - need) * most / sink, last);
}

SW_INLINE hull describe(const sw_hull_step *step, const sw_floats *floats, const hull_pose *pose,
                        const stances *lie)
{
    const sw_float_constants *model = &floats->constants;
    const float *gains = step->gains;
    const float dt = step->dt;
    const sw_f8 remoteness = sw_fluid_remoteness(pose->depth - lie->middle, lie->half_height);
    const sw_f8 layer = sw_fluid_inertia_share(remoteness);
    const sw_f8 bottom_depth =
        sw_f8_at_least(pose->depth - lie->centroid + 0.5F * lie->thickness, 0.0F);
    const float drag = 0.5F * dt * gains[SW_FORCE_DRAG] * model->drag;
    const float waves = SW_WAVE_DAMPING * dt * gains[SW_FORCE_DAMPING] * model->damping;
    const sw_f8 need = sw_fluid_slam_need(pose->descent, pose->density * model->volume,
                                          lie->thickness, step->thinnest_layer);
    return (hull){
        .velocity = pose->velocity,
        .spin = pose->spin,
        .up = pose->up,
        .fall = pose->fall,
        .slack = sw_f8_where(pose->was_wet, pose->fall),
        .last_step = look_back(step, pose, pose->depth - lie->middle + lie->half_height, need),
        .need = need,
        .pressure = pose->gravity * dt * gains[SW_FORCE_PRESSURE],
        .added = layer * gains[SW_FORCE_ADDED_MASS],
        .slam = layer * gains[SW_FORCE_SLAMMING],
        .thinnest = sw_f8_splat(step->thinnest_layer),
        .waves = (1.0F - remoteness) * (waves * sqrtf(step->gravity)),
        .draft = sw_f8_min(bottom_depth, lie->thickness),
        .windward = sw_f8_splat(SW_DRAG_WINDWARD * drag),
        .leeward = sw_f8_splat(SW_DRAG_LEEWARD * drag),
        .suction = bottom_depth * (0.5F * step->gravity * dt),
        .stir = sw_fluid_stir(sw_f8_splat(model->damping)),
        .remoteness = remoteness,
        .heaving = pose->up,
    };
}

/* Facets of which this is true get no force at all, so skipping them changes no bit. */
SW_INLINE bool out_of_reach(const hull *body, const wetting *water)
{
    const sw_f8 sink = sw_f8_at_least(largest(water->sinks) + body->fall, 0.0F);
    return !sw_i8_any(largest(water->heads) + sink > 0.0F);
}

/* The entrained water turns with the hull: this is how its velocity changes in a step. */
SW_INLINE sw_vec8 turning_kick(const hull *body, sw_vec8 flow, float dt)
{
    const sw_vec8 turn = sw_vec8_scale(body->spin, sw_f8_splat(dt));
    const sw_vec8 once = sw_vec8_cross(turn, sw_vec8_sub(body->velocity, flow));
    return sw_vec8_scale(sw_vec8_along(once, sw_vec8_cross(turn, once), sw_f8_splat(0.5F)),
                         1.0F / (1.0F + 0.25F * sw_vec8_dot(turn, turn)));
}

/* The depth of a hull's points, and how much deeper a step takes them. */
typedef struct plane {
    sw_f8 depth, sink;
    sw_vec8 gradient, sink_gradient;
} plane;

SW_INLINE sw_f8 deepest_vertex(const sw_floats *floats, const plane *level)
{
    sw_f8 deepest = sw_f8_splat(-INFINITY);
    for (uint32_t block = 0; block < floats->vertex_blocks; block++) {
        for (int index = 0; index < SW_READS_OF_EIGHT; index++) {
            const sw_vec8 at = sw_vec8_stored(floats->vertices[block].at, index);
            deepest = sw_f8_max(deepest, level->depth + sw_vec8_dot(level->gradient, at));
        }
    }
#ifdef SW_FOR_RUNS
    return deepest;
#else
    return sw_f8_largest(deepest);
#endif
}

/* Also finishes `body`. */
SW_INLINE plane find_plane(hull *body, const sw_floats *floats, const hull_pose *pose, float dt)
{
    plane level;
    level.gradient = pose->gradient;
    level.sink = sw_vec8_dot(pose->gradient, sw_vec8_sub(body->velocity, pose->flow)) * dt;
    level.sink_gradient = sw_vec8_scale(sw_vec8_cross(pose->gradient, body->spin), sw_f8_splat(dt));
    /* Far below, more depth adds nothing but rounding. */
    level.depth = sw_f8_min(pose->depth, 4.0F * floats->constants.radius + sw_f8_abs(level.sink));
    body->turning = turning_kick(body, pose->flow, dt);
    if (sw_i8_any(~pose->was_wet)) {
        body->gap = sw_f8_where(~pose->was_wet, -deepest_vertex(floats, &level));
    }
    return level;
}

SW_INLINE void add_under_plane(sums *sum, const hull *body, const course *way, facet_view facets,
                               const hull_pose *pose, const plane *level)
{
    wetting water;
    water.flow = pose->flow;
    water.kick = pose->kick;
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        const sw_vec8 corner = VECTOR(facets, corners[i]);
        water.heads[i] = level->depth + sw_vec8_dot(level->gradient, corner);
        water.sinks[i] = level->sink + sw_vec8_dot(level->sink_gradient, corner);
    }
    if (!out_of_reach(body, &water)) {
        add_facets(sum, body, way, facets, &water, false);
    }
}

SW_INLINE void clear(sums *sum)
{
    SW_UNROLLED
    for (int i = 0; i < SUM_COUNT; i++) {
        sum->all[i] = (sw_f8){0};
    }
}

#endif

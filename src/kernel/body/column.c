/* The upright column: pressure on its wet height, and drag towards the flow. */
#include "kernel/body/group.h"
#include "kernel/body/swimmer.h"

/* Sets a swimmer's mode, and adds its stroke. Returns its immersion. */
static float swim(sw_group *group, int lane, const sw_vec8 *world_flow, sw_vec8 *world_strokes)
{
    const sw_step_job *job = &group->jobs[lane];
    const sw_swimmer_water water = {
        .depth = group->plane.depth[lane] - group->model.column_bottom[lane],
        .bed_depth = group->flotations[lane].waterline - group->beds[lane],
        .flow = sw_vec8_lane(world_flow, lane),
        .lift = group->plane.density[lane] * group->model.volume[lane] * group->plane.gravity[lane],
        .drag = group->model.column_drag[lane],
    };
    const sw_stroke stroke = sw_swimmer_stroke(group->step, job->model, job->from, &water);
    group->modes[lane] = (uint8_t)stroke.mode;
    sw_vec8_set(world_strokes, lane, stroke.impulse);
    return stroke.immersion;
}

void SW_SIMD(sw_group_float_columns)(sw_group *group, sw_i8 chosen)
{
    const float *gains = group->gains;
    const sw_water_plane *water = &group->plane;
    const sw_vec8 up = group->frame.y;
    const sw_i8 afloat = chosen & (water->density > 0.0F);
    const sw_f8 per_metre = sw_f8_where(afloat, 1.0F / group->model.column_height);
    const sw_vec8 flow = sw_vec8_add(water->flow, water->kick);
    const sw_vec8 world_flow = sw_frame8_to_world(&group->frame, flow);
    sw_f8 heights_under = (water->depth - group->model.column_bottom) * per_metre;
    sw_vec8 strokes = {0};
    for (int lane = 0; lane < group->count; lane++) {
        if (afloat[lane] && group->jobs[lane].model->def->traits.swimmer) {
            heights_under[lane] = swim(group, lane, &world_flow, &strokes);
        }
    }
    const sw_f8 share = sw_f8_within(heights_under, 0.0F, 1.0F);
    const sw_vec8 motion = sw_vec8_sub(group->velocity, flow);
    const sw_f8 drag = share * group->model.column_drag;

    /* With no added mass to steady it, a light column needs the lift of the end of the step. That
     * is linear in the change of speed for as long as the column ends up partly wet. */
    const sw_f8 full_lift = water->density * group->model.volume * water->gravity * group->dt;
    const sw_f8 per_speed = per_metre * group->dt;
    const sw_f8 coasting = heights_under + sw_vec8_dot(water->gradient, motion) * per_speed;
    const sw_f8 others = group->world_push.y + strokes.y - drag * sw_vec8_dot(motion, up);
    const sw_f8 rise = (full_lift * coasting + others) / (1.0F + drag + full_lift * per_speed);
    const sw_f8 ending = coasting - rise * per_speed;
    const sw_i8 partly = (ending > 0.0F) & (ending < 1.0F);
    const sw_f8 lift = sw_f8_where(afloat, full_lift * gains[SW_FORCE_PRESSURE]);
    sw_system_add_along(&group->system, up, (sw_vec8){0},
                        lift * sw_f8_select(partly, coasting, sw_f8_within(ending, 0.0F, 1.0F)),
                        sw_f8_where(partly, lift * per_speed));

    const sw_vec8 level_push =
        sw_vec8_along(water->drive, sw_vec8_add(water->gradient, up), -water->gravity * group->dt);
    sw_system_add_impulse(&group->system, 0,
                          sw_vec8_scale(level_push, share * water->density * group->model.volume *
                                                        gains[SW_FORCE_PRESSURE]));

    const sw_f8 resistance = drag * gains[SW_FORCE_DRAG];
    sw_system_resist(&group->system, 0, motion, (sw_vec8){resistance, resistance, resistance});
    sw_system_resist(&group->system, 3, group->spin,
                     sw_vec8_scale(group->model.moments, resistance));
    sw_system_add_impulse(&group->system, 0,
                          sw_vec8_scale(sw_frame8_to_body(&group->frame, strokes),
                                        sw_f8_splat(gains[SW_FORCE_SWIMMING])));
    group->submerged += share;
}

/* The air's drag on what is above the water, by the rule and the coefficients of the water's. */
#include "kernel/body/clip.h"
#include "kernel/body/group.h"

#define CALM 0.5F         /* m/s of wind, under which the air fades away */
#define WIND_HEIGHT 10.0F /* metres above the water at which the wind has its stated speed */

/* The air around one body, and the plane of the water under it. */
typedef struct air {
    sw_vec8 wind, velocity, spin;
    sw_f8 swirl;  /* the speed that its spin gives a typical panel */
    sw_f8 height; /* of its centre of mass */
    sw_vec8 up;   /* the gradient of height */
} air;

/* The depth of the centre of mass, or -infinity if no water is near. */
static float find_depth(const sw_group *group, int lane)
{
    const sw_step_job *job = &group->jobs[lane];
    if (job->model->floats->method != SW_METHOD_NONE) {
        return group->plane.density[lane] > 0.0F ? group->plane.depth[lane] : -INFINITY;
    }
    sw_probe probe = {.only = job->from->water};
    sw_probe_answer water;
    sw_v3_store(sw_group_centre(group, lane), probe.point);
    if (probe.point[1] - job->model->radius >
        sw_water_ceiling(group->step->water, group->time, probe.point[0], probe.point[2], 0.0)) {
        return -INFINITY;
    }
    sw_water_probe(group->step->water, group->time, &probe, 1, &water);
    return water.water != 0 ? (float)(water.level - probe.point[1]) + water.elevation : -INFINITY;
}

/* Near the sea the wind grows as the eighth root of height. */
SW_INLINE sw_f8 wind_share(const sw_f8 heights[3])
{
    const sw_f8 high = sw_f8_max(sw_f8_max(heights[0], heights[1]), heights[2]);
    const sw_f8 low = sw_f8_min(sw_f8_min(heights[0], heights[1]), heights[2]);
    const sw_f8 middle = (high + sw_f8_at_least(low, 0.0F)) * (0.5F / WIND_HEIGHT);
    return sw_f8_sqrt(sw_f8_sqrt(sw_f8_sqrt(sw_f8_within(middle, 0.0F, 1.0F))));
}

SW_INLINE void add_block(sw_f8 sums[SW_LANES], const air *around, const sw_panel_block *block)
{
    sw_f8 heights[3];
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        heights[i] = around->height + sw_vec8_dot(around->up, sw_vec8_load(block->corners[i]));
    }
    const sw_clip clip = sw_clip_of(heights);
    const sw_integral dry = sw_clip_area(&clip);
    const sw_vec8 shift =
        sw_vec8_along(sw_vec8_scale(sw_vec8_load(block->corner_levers[0]), dry.moments[0]),
                      sw_vec8_load(block->corner_levers[1]), dry.moments[1]);
    const sw_vec8 lever =
        sw_vec8_along(sw_vec8_load(block->lever), shift, 1.0F / sw_f8_at_least(dry.total, 1e-5F));
    const sw_vec8 normal = sw_vec8_load(block->normal);
    const sw_vec8 apparent =
        sw_vec8_sub(sw_vec8_scale(around->wind, wind_share(heights)), around->velocity);
    const sw_f8 push = sw_f8_load(block->area) * dry.total *
                       (sw_vec8_length(apparent) + around->swirl) *
                       (sw_vec8_dot(normal, apparent) - sw_vec8_dot(lever, around->spin));
    const sw_f8 axis[SW_FREEDOMS] = {normal.x, normal.y, normal.z, lever.x, lever.y, lever.z};
    SW_UNROLLED
    for (int i = 0; i < SW_FREEDOMS; i++) {
        sums[i] += push * axis[i];
    }
}

/* Each of these gives the force and torque, per unit of pressure at unit speed, in the first lanes.
 */
static sw_f8 push_afloat(const sw_panels *panels, const air *around)
{
    sw_f8 sums[SW_LANES] = {0};
    for (uint32_t first = 0; first < panels->count; first += SW_LANES) {
        add_block(sums, around, &panels->blocks[first / SW_LANES]);
    }
    return sw_f8_sum_each(sums);
}

static sw_f8 push_in_the_open(const sw_panels *panels, const air *around)
{
    const sw_vec8 apparent = sw_vec8_sub(around->wind, around->velocity);
    const float motion[SW_FREEDOMS] = {apparent.x[0],      apparent.y[0],      apparent.z[0],
                                       -around->spin.x[0], -around->spin.y[0], -around->spin.z[0]};
    sw_f8 push = {0};
    for (int row = 0; row < SW_FREEDOMS; row++) {
        for (int column = 0; column < SW_FREEDOMS; column++) {
            push[row] += panels->resistance[row][column] * motion[column];
        }
    }
    return push * (sw_vec8_length(apparent) + around->swirl);
}

/* The whole body's resistance is made implicit. That bounds its dry part's, so a step never takes
 * it past the wind's speed. */
static void blow_on(sw_group *group, int lane, const sw_vec8 *wind, float pressure)
{
    const sw_model *model = group->jobs[lane].model;
    const sw_panels *panels = &model->floats->panels;
    const float depth = find_depth(group, lane);
    if (depth > model->radius) {
        return;
    }
    /* One sample's slope does not hold along a large body. */
    const bool sloped =
        group->method[lane] == SW_METHOD_PLANE || group->method[lane] == SW_METHOD_BALLS;
    air around = {
        .wind = sw_vec8_spread(wind, lane),
        .velocity = sw_vec8_spread(&group->velocity, lane),
        .spin = sw_vec8_spread(&group->spin, lane),
        .height = sw_f8_splat(-depth),
        .up = sloped
                  ? sw_vec8_scale(sw_vec8_spread(&group->plane.gradient, lane), sw_f8_splat(-1.0F))
                  : sw_vec8_spread(&group->frame.y, lane),
    };
    around.swirl = sw_vec8_length(around.spin) * (0.5F * model->radius);
    const bool afloat = model->floats->method == SW_METHOD_NONE ? depth > -model->radius
                                                                : group->submerged[lane] > 0.0F;
    const sw_f8 push = afloat ? push_afloat(panels, &around) : push_in_the_open(panels, &around);
    const sw_f8 speed = sw_f8_max(sw_vec8_length(sw_vec8_sub(around.wind, around.velocity)),
                                  afloat ? sw_vec8_length(around.velocity) : (sw_f8){0});
    const float scale = pressure * group->inverse_mass[lane];
    const float stiffness = scale * (speed[0] + around.swirl[0]);
    for (int row = 0; row < SW_FREEDOMS; row++) {
        group->system.impulse[row][lane] += scale * push[row];
        for (int column = 0; column <= row; column++) {
            group->system.matrix[SW_ENTRY(row, column)][lane] +=
                stiffness * panels->resistance[row][column];
        }
    }
    group->acted_on[lane] = -1;
}

void SW_SIMD(sw_group_add_windage)(sw_group *group)
{
    const sw_v3 wind = sw_v3_loadf(group->wind);
    const float faded = fminf((float)sw_v3_length(wind) / CALM, 1.0F);
    const sw_vec8 own_wind = sw_frame8_to_body(&group->frame, sw_vec8_splat(wind));
    for (int lane = 0; lane < group->count; lane++) {
        const sw_load *load = group->jobs[lane].load;
        const float presence = load && load->in_air ? 1.0F : faded;
        if (presence > 0.0F && group->dynamic[lane] && !(load && load->sheltered)) {
            const float pressure = 0.25F * (SW_DRAG_WINDWARD + SW_DRAG_LEEWARD) *
                                   (float)SW_AIR_DENSITY * presence * group->dt *
                                   group->gains[SW_FORCE_WINDAGE];
            blow_on(group, lane, &own_wind, pressure);
        }
    }
}

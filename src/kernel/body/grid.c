#include "kernel/body/grid.h"

/* Water lower than the highest under a hull by more than this, in metres and per metre of hull, is
 * beyond a fall rather than down a slope. */
#define STEP_DOWN 0.5
#define STEEPEST_SLOPE 0.125

typedef struct survey {
    sw_v3 centre;  /* of mass, in the world */
    sw_v3 rows[3]; /* of the rotation into the world */
    double length;
    uint32_t count;
    sw_probe probes[SW_MAX_GRID_NODES];
    sw_probe_answer answers[SW_MAX_GRID_NODES];
} survey;

static sw_v3 to_world(const survey *site, sw_v3 v)
{
    return (sw_v3){sw_v3_dot(site->rows[0], v), sw_v3_dot(site->rows[1], v),
                   sw_v3_dot(site->rows[2], v)};
}

static sw_v3 to_body(const survey *site, sw_v3 v)
{
    return sw_v3_along(sw_v3_along(sw_v3_scale(site->rows[0], v.x), site->rows[1], v.y),
                       site->rows[2], v.z);
}

/* The level direction of the hull's longest axis, or of the next if that one stands upright. */
static sw_v3 heading(const survey *site, const sw_floats *floats)
{
    sw_v3 level = {0};
    for (int i = 0; i < 2 && sw_v3_dot(level, level) < 0.1; i++) {
        const int axis = floats->axes_by_length[i];
        level = to_world(site, (sw_v3){axis == 0, axis == 1, axis == 2});
        level.y = 0.0;
    }
    return sw_v3_unit(level);
}

static void lay_out(sw_surface_grid *grid, survey *site, const sw_step_job *job, double bottom)
{
    const sw_floats *floats = job->model->floats;
    const float *half = floats->box_half;
    const sw_v3 box_centre = sw_v3_loadf(floats->box_centre);
    const sw_v3 along = heading(site, floats);
    const sw_v3 directions[2] = {along, {-along.z, 0.0, along.x}};
    sw_v3 first = sw_v3_add(site->centre, to_world(site, box_centre));
    sw_v3 strides[2];
    for (int axis = 0; axis < 2; axis++) {
        const sw_v3 d = to_body(site, directions[axis]);
        const double reach = fabs(d.x) * half[0] + fabs(d.y) * half[1] + fabs(d.z) * half[2];
        const double spacing = sw_max(2.0 * reach / floats->cells[axis], 1e-6);
        const double middle = 0.5 * (floats->cells[axis] - 1);
        grid->cells[axis] = floats->cells[axis];
        grid->axes[axis] = sw_vec8_splat(sw_v3_scale(d, 1.0 / spacing));
        grid->origin[axis] = (float)(middle - sw_v3_dot(d, box_centre) / spacing);
        strides[axis] = sw_v3_scale(directions[axis], spacing);
        first = sw_v3_along(first, strides[axis], -middle);
    }
    first.y = site->centre.y + bottom;
    site->length = 2.0 * half[floats->axes_by_length[0]];
    site->count = 0;
    for (uint32_t row = 0; row < floats->cells[1]; row++) {
        for (uint32_t column = 0; column < floats->cells[0]; column++) {
            const sw_v3 at = sw_v3_along(sw_v3_along(first, strides[1], row), strides[0], column);
            site->probes[site->count++] = (sw_probe){
                .point = {at.x, at.y, at.z},
                .reach = (float)fabs(bottom) + half[floats->axes_by_length[2]],
                .shortest = floats->constants.shortest,
                .only = job->from->water,
            };
        }
    }
}

/* The node whose water is highest, or NULL if none has any. */
static const sw_probe_answer *highest_water(const survey *site)
{
    const sw_probe_answer *highest = NULL;
    for (uint32_t i = 0; i < site->count; i++) {
        const sw_probe_answer *answer = &site->answers[i];
        if (answer->water != 0 && (!highest || answer->level > highest->level)) {
            highest = answer;
        }
    }
    return highest;
}

/* Pressure is the parabola in depth that is 0 at the surface and has the sample's value and slope
 * at the sample. Far below the surface it is just the tangent. */
static void fill_node(sw_surface_grid *grid, const survey *site, const sw_group *group, int lane,
                      uint32_t node)
{
    const sw_probe_answer *answer = &site->answers[node];
    const sw_v3 arm = sw_v3_sub(sw_v3_load(site->probes[node].point), site->centre);
    const sw_floats *floats = group->jobs[lane].model->floats;
    /* Only short waves curve the surface within a cell, and they do not reach far down. */
    const double still_depth = answer->level - site->probes[node].point[1];
    const double detail = sw_clamp(1.0 - still_depth / floats->constants.shortest, 0.0, 1.0);
    const double chord = -detail * answer->curvature * floats->chord_error;
    const double height = answer->level - site->centre.y + answer->elevation + chord;
    const double depth = height - arm.y;
    const sw_v3 acceleration = sw_v3_loadf(answer->acceleration);
    const double stretch = sw_max(acceleration.y / sw_max(group->gravity, 1e-9), -0.9);
    const double excess = depth > 0.0 ? answer->head - answer->elevation - stretch * depth : 0.0;
    const double per_depth = 1.0 / sw_max(depth, 0.5 * fabs(arm.y) + 1e-3);

    const sw_v3 flow = sw_v3_along(sw_v3_loadf(answer->velocity), acceleration, -0.5 * group->dt);
    const sw_v3 own = sw_v3_add(sw_vec8_lane(&group->world_velocity, lane),
                                sw_v3_cross(sw_vec8_lane(&group->world_spin, lane), arm));
    const sw_v3 gradient = {answer->slope[0], -1.0, answer->slope[1]};
    const double nearness = sw_clamp(2.0 - depth / site->length, 0.0, 1.0);
    const double bend = -excess * per_depth * per_depth * nearness;
    grid->surface[node] = (sw_f8){
        (float)height,
        (float)((1.0 + stretch) * height + excess + bend * arm.y * arm.y),
        (float)-(1.0 + stretch + 2.0 * bend * arm.y),
        (float)bend,
        (float)(sw_v3_dot(gradient, sw_v3_sub(own, flow)) * group->dt),
        (float)(0.5 * detail * gradient.x),
        (float)(0.5 * detail * gradient.z),
        (float)(0.5 * detail * (gradient.x * arm.x + gradient.z * arm.z)),
    };
    const sw_v3 u = to_body(site, flow);
    const sw_v3 a = to_body(site, acceleration);
    grid->motion[node] =
        (sw_f8){(float)u.x, (float)u.y, (float)u.z, (float)a.x, (float)a.y, (float)a.z, 1.0F};
}

/* Past the edge of the water the surface is carried on level, so that the pressure on the hull's
 * sides still balances; a node there is marked as giving no lift. */
static void fill_nodes(sw_surface_grid *grid, const survey *site, const sw_group *group, int lane,
                       double lowest_level)
{
    sw_f8 mean_surface = {0};
    sw_f8 mean_motion = {0};
    uint64_t uncovered = 0;
    for (uint32_t node = 0; node < site->count; node++) {
        if (site->answers[node].water == 0 || site->answers[node].level < lowest_level) {
            uncovered |= 1ULL << node;
            continue;
        }
        fill_node(grid, site, group, lane, node);
        mean_surface += grid->surface[node];
        mean_motion += grid->motion[node];
    }
    const float covered = mean_motion[SW_NODE_COVER];
    mean_surface /= covered;
    mean_motion /= covered;
    mean_motion[SW_NODE_COVER] = 0.0F;
    mean_surface[SW_NODE_TILT_X] = mean_surface[SW_NODE_TILT_Z] = mean_surface[SW_NODE_TILT] = 0.0F;
    for (uint32_t node = 0; uncovered != 0; node++, uncovered >>= 1) {
        if (uncovered & 1) {
            grid->surface[node] = mean_surface;
            grid->motion[node] = mean_motion;
        }
    }
    grid->mean_height = mean_surface[SW_NODE_HEIGHT];
    for (int i = 0; i < 3; i++) {
        grid->mean_flow[i] = mean_motion[SW_NODE_FLOW + i];
    }
}

bool SW_SIMD(sw_grid_sample)(sw_surface_grid *grid, sw_group *group, int lane, float bottom)
{
    survey site;
    site.centre = sw_group_centre(group, lane);
    site.rows[0] = sw_vec8_lane(&group->frame.x, lane);
    site.rows[1] = sw_vec8_lane(&group->frame.y, lane);
    site.rows[2] = sw_vec8_lane(&group->frame.z, lane);
    grid->world_x = sw_vec8_spread(&group->frame.x, lane);
    grid->world_z = sw_vec8_spread(&group->frame.z, lane);
    lay_out(grid, &site, &group->jobs[lane], bottom);
    sw_water_probe(group->step->water, (sw_time){group->step->tick, 0}, site.probes, site.count,
                   site.answers);
    const sw_probe_answer *highest = highest_water(&site);
    if (!highest) {
        return false;
    }
    fill_nodes(grid, &site, group, lane, highest->level - STEP_DOWN - STEEPEST_SLOPE * site.length);
    grid->density = sw_group_density(group, sw_f8_splat(highest->density))[lane];
    if (group->flotations[lane].water == 0) {
        group->flotations[lane].water = highest->water;
        group->flotations[lane].waterline = site.centre.y + grid->mean_height;
    }
    return true;
}

#include "kernel/body/grid.h"

#include "kernel/body/flood/shelter.h"
#include "kernel/body/fluid.h"
#include "kernel/body/orbit.h"
#include "kernel/list.h"

/* Water lower than the highest under a hull by more than this, in metres and per metre of hull, is
 * beyond a fall rather than down a slope. */
#define STEP_DOWN 0.5
#define STEEPEST_SLOPE 0.125

#define SAME_LEVEL 0.05 /* metres within which two waters count as one surface */

typedef struct grid_layout {
    sw_v3 centre;  /* of mass, in the world */
    sw_v3 rows[3]; /* of the rotation into the world */
    double length;
    sw_v3 corners[4]; /* of the grid's outer cells */
    uint32_t count;
    sw_probe probes[SW_MAX_GRID_NODES];
    sw_probe_answer answers[SW_MAX_GRID_NODES];

    /* For a hull that is wholly under. */
    float remoteness;
    double mean_depth;       /* of its centre of mass */
    double centroid;         /* its height above that */
    sw_v3 mean_acceleration; /* of the water that it displaces */
} grid_layout;

static sw_v3 to_world(const grid_layout *site, sw_v3 v)
{
    return (sw_v3){sw_v3_dot(site->rows[0], v), sw_v3_dot(site->rows[1], v),
                   sw_v3_dot(site->rows[2], v)};
}

static sw_v3 to_body(const grid_layout *site, sw_v3 v)
{
    return sw_v3_along(sw_v3_along(sw_v3_scale(site->rows[0], v.x), site->rows[1], v.y),
                       site->rows[2], v.z);
}

/* The level direction of the hull's longest axis, or of the next if that one stands upright. */
static sw_v3 heading(const grid_layout *site, const sw_floats *floats)
{
    sw_v3 level = {0};
    for (int i = 0; i < 2 && sw_v3_dot(level, level) < 0.1; i++) {
        const int axis = floats->axes_by_length[i];
        level = to_world(site, (sw_v3){axis == 0, axis == 1, axis == 2});
        level.y = 0.0;
    }
    return sw_v3_unit(level);
}

static void lay_out(sw_surface_grid *grid, grid_layout *site, const sw_step_job *job, double bottom)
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
    for (int i = 0; i < 4; i++) {
        site->corners[i] =
            sw_v3_along(sw_v3_along(first, strides[0], (i & 1 ? floats->cells[0] : 0) - 0.5),
                        strides[1], (i & 2 ? floats->cells[1] : 0) - 0.5);
    }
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
static const sw_probe_answer *highest_water(const grid_layout *site)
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

static double lowest_level(const grid_layout *site, const sw_probe_answer *highest)
{
    return highest->level - STEP_DOWN - STEEPEST_SLOPE * site->length;
}

static bool is_one_surface(const grid_layout *site, const sw_probe_answer *highest,
                           sw_water_id water, double level)
{
    return water == highest->water ? level >= lowest_level(site, highest)
                                   : water != 0 && fabs(level - highest->level) <= SAME_LEVEL;
}

/* Whether the nodes and the grid's corners all find one surface. */
static bool is_open_water(const grid_layout *site, const sw_group *group,
                          const sw_probe_answer *highest)
{
    bool open = highest != NULL;
    for (uint32_t i = 0; open && i < site->count; i++) {
        open = is_one_surface(site, highest, site->answers[i].water, site->answers[i].level);
    }
    sw_probe probe = site->probes[0];
    for (int i = 0; open && i < 4; i++) {
        sw_v3_store(site->corners[i], probe.point);
        const sw_still_water found = sw_water_probe_still(group->step->water, group->time, &probe);
        open = is_one_surface(site, highest, found.water, found.level);
    }
    return open;
}

static void drop_bare_nodes(grid_layout *site, const sw_cover *cover)
{
    for (sw_probe_answer *node = site->answers; node < site->answers + site->count; node++) {
        node->water = sw_cover_admits(cover, node->water, node->level) ? node->water : 0;
    }
}

/* Keeps the nodes of the waters that the hull dips into, and gives the highest. Water that lies
 * between all the nodes gets one of its own. */
static const sw_probe_answer *survey_edge(sw_cover *cover, grid_layout *site, const sw_group *group,
                                          int lane)
{
    cover->water = group->step->water;
    cover->time = group->time;
    cover->probe = site->probes[0];
    cover->centre = site->centre;
    memcpy(cover->rows, site->rows, sizeof cover->rows);
    cover->lowest_level = -INFINITY;
    double wave_height = 0.0;
    for (const sw_probe_answer *node = site->answers; node < site->answers + site->count; node++) {
        wave_height = sw_max(wave_height, node->water != 0 ? fabsf(node->elevation) : 0.0);
    }
    sw_cover_find_waters(cover, group->jobs[lane].model->floats, wave_height);
    drop_bare_nodes(site, cover);
    if (!highest_water(site) && cover->water_count > 0) {
        site->probes[0].point[0] = cover->deepest.x;
        site->probes[0].point[2] = cover->deepest.z;
        sw_water_probe(cover->water, cover->time, site->probes, 1, site->answers);
    }
    const sw_probe_answer *highest = highest_water(site);
    if (highest) {
        cover->lowest_level = lowest_level(site, highest);
        drop_bare_nodes(site, cover);
    }
    return highest_water(site);
}

/* The share of the hull's volume that each node with water stands for, as sw_surface_grid_read
 * blends them: by the divergence theorem, from the prism between each facet and the centroid's
 * level. */
static void share_volume(const sw_surface_grid *grid, const grid_layout *site,
                         const sw_floats *floats, float shares[SW_MAX_GRID_NODES])
{
    const sw_vec8 up = sw_vec8_splat(site->rows[1]);
    memset(shares, 0, SW_MAX_GRID_NODES * sizeof *shares);
    SW_EACH (const sw_facets, facets, floats->facets, floats->facet_blocks) {
        const sw_vec8 centre = sw_vec8_load(facets->centre);
        const sw_f8 prism = sw_f8_load(facets->area) *
                            sw_vec8_dot(sw_vec8_load(facets->normal), up) *
                            (sw_vec8_dot(centre, up) - (float)site->centroid);
        sw_f8 within[2];
        const sw_i8 first = sw_surface_grid_locate(grid, centre, within);
        for (int corner = 0; corner < 4; corner++) {
            const sw_f8 part = prism * (corner & 1 ? within[0] : 1.0F - within[0]) *
                               (corner & 2 ? within[1] : 1.0F - within[1]);
            const int offset = (corner & 1) + (corner & 2 ? (int)grid->cells[0] : 0);
            for (int lane = 0; lane < SW_LANES; lane++) {
                shares[first[lane] + offset] += part[lane];
            }
        }
    }
    float total = 0.0F;
    for (uint32_t node = 0; node < site->count; node++) {
        shares[node] = site->answers[node].water != 0 ? shares[node] : 0.0F;
        total += shares[node];
    }
    const float scale = 1.0F / fmaxf(total, 0.25F * floats->constants.volume);
    for (uint32_t node = 0; node < site->count; node++) {
        shares[node] *= scale;
    }
}

/* Gives a hull that is well under the waves the motion of their particles. */
static void follow_orbits(const sw_surface_grid *grid, grid_layout *site, const sw_group *group,
                          int lane, const sw_stance *lie)
{
    double heights = 0.0, wet = 0.0;
    bool waves = false;
    for (const sw_probe_answer *node = site->answers; node < site->answers + site->count; node++) {
        heights += node->water != 0 ? node->level + node->elevation - site->centre.y : 0.0;
        wet += node->water != 0;
        waves |= sw_orbit_has_waves(node);
    }
    site->mean_depth = heights / wet;
    site->centroid = lie->centroid;
    site->mean_acceleration = (sw_v3){0};
    site->remoteness = sw_fluid_remoteness(sw_f8_splat((float)site->mean_depth - lie->middle),
                                           sw_f8_splat(lie->half_height))[0];
    if (site->remoteness == 0.0F || !waves) {
        return;
    }
    sw_probe points[SW_MAX_GRID_NODES];
    sw_particle particles[SW_MAX_GRID_NODES];
    float shares[SW_MAX_GRID_NODES];
    share_volume(grid, site, group->jobs[lane].model->floats, shares);
    for (uint32_t node = 0; node < site->count; node++) {
        points[node] = site->probes[node];
        points[node].point[1] = site->centre.y + lie->centroid;
    }
    sw_orbit_find(group->step->water, group->time, sw_vec8_lane(&group->world_velocity, lane),
                  points, shares, site->count, particles);
    for (uint32_t node = 0; node < site->count; node++) {
        sw_orbit_blend(&site->answers[node], &particles[node], site->remoteness);
        site->mean_acceleration = sw_v3_along(
            site->mean_acceleration, sw_v3_loadf(particles[node].acceleration), shares[node]);
    }
}

/* Far below, the pressure is the one that gives the displaced water its acceleration. */
static void submerge_node(sw_f8 *node, const grid_layout *site, sw_v3 arm, double stretch,
                          double gravity)
{
    const sw_v3 mean = site->mean_acceleration;
    sw_f8 deep = *node;
    deep[SW_NODE_HEAD] = (float)(site->mean_depth + stretch * site->centroid -
                                 (mean.x * arm.x + mean.z * arm.z) / sw_max(gravity, 1e-9));
    deep[SW_NODE_SLOPE] = (float)-(1.0 + stretch);
    deep[SW_NODE_BEND] = deep[SW_NODE_TILT_X] = deep[SW_NODE_TILT_Z] = deep[SW_NODE_TILT] = 0.0F;
    *node = *node * (1.0F - site->remoteness) + deep * site->remoteness;
}

/* Pressure is the parabola in depth that is 0 at the surface and has the sample's value and slope
 * at the sample. Far below the surface it is just the tangent. */
static void fill_node(sw_surface_grid *grid, const grid_layout *site, const sw_group *group,
                      int lane, uint32_t node, const sw_stream *stream)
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
    const sw_v3 acceleration =
        sw_v3_add(sw_v3_loadf(answer->acceleration), sw_v3_loadf(stream->acceleration));
    const double stretch = sw_max(answer->acceleration[1] / sw_max(group->gravity, 1e-9), -0.9);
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
    if (site->remoteness > 0.0F) {
        submerge_node(&grid->surface[node], site, arm, stretch, group->gravity);
    }
    const sw_v3 u = to_body(site, flow);
    const sw_v3 a = to_body(site, acceleration);
    grid->motion[node] =
        (sw_f8){(float)u.x, (float)u.y, (float)u.z, (float)a.x, (float)a.y, (float)a.z};
}

/* The node with water that is nearest to one without. */
static uint32_t nearest_wet_node(const sw_surface_grid *grid, const grid_layout *site,
                                 uint32_t node)
{
    const uint32_t columns = grid->cells[0];
    uint32_t nearest = node;
    int least = INT32_MAX;
    for (uint32_t other = 0; other < site->count; other++) {
        const int along = (int)(other % columns) - (int)(node % columns);
        const int across = (int)(other / columns) - (int)(node / columns);
        const int distance = 2 * along * along + across * across;
        if (site->answers[other].water != 0 && distance < least) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

/* Past the edge of the water its surface is carried on, so that the pressure on the hull's sides
 * still balances. */
static void fill_nodes(sw_surface_grid *grid, const grid_layout *site, sw_group *group, int lane)
{
    sw_v3 drive = {0}, normal = {0};
    sw_f8 mean_surface = {0};
    sw_f8 mean_motion = {0};
    uint32_t wet = 0;
    for (uint32_t node = 0; node < site->count; node++) {
        if (site->answers[node].water != 0) {
            sw_stream stream = {0};
            if (site->answers[node].uneven) {
                stream = sw_water_stream(group->step->water, group->time, &site->probes[node]);
                drive = sw_v3_add(drive,
                                  sw_fluid_drive(&stream, group->gravity, 1.0 - site->remoteness));
            }
            fill_node(grid, site, group, lane, node, &stream);
            const float *slope = site->answers[node].slope;
            normal = sw_v3_add(normal, (sw_v3){-slope[0], 1.0, -slope[1]});
            mean_surface += grid->surface[node];
            mean_motion += grid->motion[node];
            wet++;
        }
    }
    mean_surface /= (float)wet;
    mean_motion /= (float)wet;
    for (uint32_t node = 0; wet < site->count && node < site->count; node++) {
        if (site->answers[node].water == 0) {
            const uint32_t nearest = nearest_wet_node(grid, site, node);
            grid->surface[node] = grid->surface[nearest];
            grid->motion[node] = grid->motion[nearest];
        }
    }
    float mean_drive[3];
    sw_v3_storef(to_body(site, sw_v3_scale(drive, (double)group->dt / wet)), mean_drive);
    sw_vec8_set(&group->plane.drive, lane, mean_drive);
    grid->mean_normal = to_body(site, sw_v3_unit(normal));
    grid->mean_height = mean_surface[SW_NODE_HEIGHT];
    for (int i = 0; i < 3; i++) {
        grid->mean_flow[i] = mean_motion[SW_NODE_FLOW + i];
    }
}

/* A hull under way meets the waves' flow sooner than a drifting one would, and the water that it
 * carries follows the change that it meets. */
static void add_encounter(sw_surface_grid *grid, const sw_group *group, int lane)
{
    const sw_v3 motion =
        sw_v3_sub(sw_vec8_lane(&group->velocity, lane), sw_v3_loadf(grid->mean_flow));
    const float cells_a_second = (float)sw_v3_dot(sw_vec8_lane(&grid->axes[0], 0), motion);
    const uint32_t columns = grid->cells[0];
    for (sw_f8 *row = grid->motion; row < grid->motion + columns * grid->cells[1]; row += columns) {
        for (uint32_t i = 0; i < columns; i++) {
            const uint32_t before = i - (i > 0), after = i + (i + 1 < columns);
            const sw_f8 change =
                (row[after] - row[before]) * (cells_a_second / (float)(after - before));
            row[i] += __builtin_shufflevector(change, (sw_f8){0}, 8, 8, 8, 0, 1, 2, 8, 8);
        }
    }
}

bool SW_SIMD(sw_surface_grid_sample)(sw_surface_grid *grid, sw_group *group, int lane,
                                     const sw_stance *lie)
{
    grid_layout site;
    site.centre = sw_group_centre(group, lane);
    site.rows[0] = sw_vec8_lane(&group->frame.x, lane);
    site.rows[1] = sw_vec8_lane(&group->frame.y, lane);
    site.rows[2] = sw_vec8_lane(&group->frame.z, lane);
    grid->world_x = sw_vec8_spread(&group->frame.x, lane);
    grid->world_z = sw_vec8_spread(&group->frame.z, lane);
    lay_out(grid, &site, &group->jobs[lane], lie->centroid - 0.4F * lie->thickness);
    sw_water_probe(group->step->water, group->time, site.probes, site.count, site.answers);
    sw_shelter_answers(&group->jobs[lane], site.answers, site.count);
    const sw_probe_answer *highest = highest_water(&site);
    const sw_load *load = group->jobs[lane].load;
    grid->at_edge = !(load && load->sheltered) && !is_open_water(&site, group, highest);
    if (grid->at_edge) {
        highest = survey_edge(&grid->cover, &site, group, lane);
    }
    if (!highest) {
        return false;
    }
    follow_orbits(grid, &site, group, lane, lie);
    fill_nodes(grid, &site, group, lane);
    add_encounter(grid, group, lane);
    grid->density = sw_group_density(group, sw_f8_splat(highest->density))[lane];
    if (group->flotations[lane].water == 0) {
        group->flotations[lane].water = highest->water;
        group->flotations[lane].waterline = site.centre.y + grid->mean_height;
    }
    return true;
}

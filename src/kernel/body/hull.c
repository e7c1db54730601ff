/* One hull: finds the water at its facets, and sums their forces and those of its lines. */
#include "kernel/body/grid.h"
#include "kernel/body/hull_pose.h"
#include "kernel/body/way.h"

#define RUNNING_TRIM 0.22 /* the sine of a trim past which a hull begins to plough */
#define SKIM 0.04         /* of its length, over which a planing hull's new water is measured */

SW_INLINE hull_pose poses_of(const sw_group *group)
{
    return (hull_pose){.velocity = group->velocity,
                       .spin = group->spin,
                       .up = group->frame.y,
                       .gradient = group->plane.gradient,
                       .flow = group->plane.flow,
                       .kick = group->plane.kick,
                       .depth = group->plane.depth,
                       .gravity = group->plane.gravity,
                       .density = group->plane.density,
                       .fall = group->fall,
                       .descent = -group->world_velocity.y,
                       .was_wet = group->was_wet};
}

/* One body's, in every lane. */
SW_INLINE hull_pose pose_of(const sw_group *group, int lane)
{
    return (hull_pose){.velocity = sw_vec8_spread(&group->velocity, lane),
                       .spin = sw_vec8_spread(&group->spin, lane),
                       .up = sw_vec8_spread(&group->frame.y, lane),
                       .gradient = sw_vec8_spread(&group->plane.gradient, lane),
                       .flow = sw_vec8_spread(&group->plane.flow, lane),
                       .kick = sw_vec8_spread(&group->plane.kick, lane),
                       .depth = sw_f8_splat(group->plane.depth[lane]),
                       .gravity = sw_f8_splat(group->plane.gravity[lane]),
                       .density = sw_f8_splat(group->plane.density[lane]),
                       .fall = sw_f8_splat(group->fall[lane]),
                       .descent = sw_f8_splat(-group->world_velocity.y[lane]),
                       .was_wet = (sw_i8){0} + group->was_wet[lane]};
}

SW_INLINE sw_hull_step step_of(const sw_group *group)
{
    return (sw_hull_step){group->gains, group->dt, group->gravity, group->thinnest_layer,
                          group->last_step};
}

SW_INLINE void sum_under_plane(sums *sum, hull *body, const course *way, const sw_group *group,
                               int lane)
{
    const sw_floats *floats = group->jobs[lane].model->floats;
    const hull_pose pose = pose_of(group, lane);
    const plane level = find_plane(body, floats, &pose, group->dt);
    for (uint32_t block = 0; block < floats->facet_blocks; block++) {
        add_under_plane(sum, body, way, (facet_view){&floats->facets[block], 0}, &pose, &level);
    }
}

typedef struct vertex_water {
    float depths[SW_MAX_FACET_CORNERS], heads[SW_MAX_FACET_CORNERS], sinks[SW_MAX_FACET_CORNERS];
} vertex_water;

/* Returns the depths of the deepest. */
static sw_f8 wet_vertices(vertex_water *vertices, const hull *body, const sw_floats *floats,
                          const sw_surface_grid *grid)
{
    sw_f8 deepest = sw_f8_splat(-INFINITY);
    for (uint32_t block = 0; block < floats->vertex_blocks; block++) {
        const sw_facet_vertices *points = &floats->vertices[block];
        const sw_vec8 at = sw_vec8_load(points->at);
        sw_f8 node[SW_LANES];
        sw_surface_grid_read(grid, grid->surface, at, node);
        const sw_f8 bulge = node[SW_NODE_TILT_X] * sw_vec8_dot(grid->world_x, at) +
                            node[SW_NODE_TILT_Z] * sw_vec8_dot(grid->world_z, at) -
                            node[SW_NODE_TILT];
        const sw_f8 y = sw_vec8_dot(body->up, at) - bulge;
        const sw_f8 depth = node[SW_NODE_HEIGHT] - y;
        const sw_f8 head = node[SW_NODE_HEAD] + y * (node[SW_NODE_SLOPE] + y * node[SW_NODE_BEND]);
        /* Far from its sample the parabola would turn back and change sign. */
        const sw_f8 least = 0.1F * depth;
        sw_f8_store(depth, &vertices->depths[block * SW_LANES]);
        sw_f8_store(sw_f8_select(depth > 0.0F, sw_f8_max(head, least), sw_f8_min(head, least)),
                    &vertices->heads[block * SW_LANES]);
        sw_f8_store(node[SW_NODE_SINK], &vertices->sinks[block * SW_LANES]);
        deepest = sw_f8_max(deepest, depth);
    }
    return deepest;
}

SW_INLINE sw_f8 gather(const float *values, const uint16_t at[SW_LANES])
{
    return (sw_f8){values[at[0]], values[at[1]], values[at[2]], values[at[3]],
                   values[at[4]], values[at[5]], values[at[6]], values[at[7]]};
}

static void find_cover(wetting *water, const sw_facets *facets, sw_cover *cover)
{
    float heads[3][SW_LANES];
    sw_facet_cover found;
    memcpy(heads, water->heads, sizeof heads);
    sw_cover_facets(cover, facets, heads, &found);
    water->cover = sw_f8_load(found.share);
    memcpy(&water->bare, found.bare, sizeof water->bare);
}

SW_INLINE void sum_under_grid(sums *sum, hull *body, const course *way, const sw_floats *floats,
                              sw_surface_grid *grid, float dt)
{
    vertex_water vertices;
    body->gap = -sw_f8_largest(wet_vertices(&vertices, body, floats, grid));
    body->turning = turning_kick(body, sw_vec8_splat(sw_v3_loadf(grid->mean_flow)), dt);
    for (uint32_t block = 0; block < floats->facet_blocks; block++) {
        const sw_facets *facets = &floats->facets[block];
        wetting water;
        SW_UNROLLED
        for (int i = 0; i < 3; i++) {
            water.heads[i] = gather(vertices.heads, facets->vertices[i]);
            water.sinks[i] = gather(vertices.sinks, facets->vertices[i]);
        }
        if (out_of_reach(body, &water)) {
            continue;
        }
        sw_f8 depths = {0};
        sw_f8 heads = sw_f8_splat(1e-20F);
        SW_UNROLLED
        for (int i = 0; i < 3; i++) {
            depths += sw_f8_at_least(gather(vertices.depths, facets->vertices[i]), 0.0F);
            heads += sw_f8_at_least(water.heads[i], 0.0F);
        }
        sw_f8 node[SW_LANES];
        sw_surface_grid_read(grid, grid->motion, sw_vec8_load(facets->centre), node);
        const sw_f8 *flow = &node[SW_NODE_FLOW];
        const sw_f8 *acceleration = &node[SW_NODE_ACCELERATION];
        water.flow = (sw_vec8){flow[0], flow[1], flow[2]};
        water.kick = sw_vec8_scale((sw_vec8){acceleration[0], acceleration[1], acceleration[2]},
                                   sw_f8_splat(dt));
        water.cover = sw_f8_splat(1.0F);
        water.bare = (sw_vec8){0};
        if (grid->at_edge) {
            find_cover(&water, facets, &grid->cover);
        }
        water.depth_per_head = depths / heads;
        add_facets(sum, body, way, (facet_view){facets, 0}, &water, true);
    }
}

/* `flow` is the water's, on the whole. */
static sw_way get_under_way(hull *body, course *made, const sw_group *group, int lane, sw_v3 flow)
{
    const sw_lines *lines = group->jobs[lane].model->floats->lines;
    const sw_v3 up = sw_vec8_lane(&group->frame.y, lane);
    const sw_v3 motion = sw_v3_sub(sw_vec8_lane(&group->velocity, lane), flow);
    const sw_way way = sw_way_of(lines, motion, sw_vec8_lane(&group->spin, lane), up,
                                 body->remoteness[0], group->gravity);
    if (way.share > 0.0) {
        const sw_v3 level = sw_v3_unit(sw_v3_along(lines->ahead, up, -sw_v3_dot(lines->ahead, up)));
        const sw_v3 normal = sw_vec8_lane(&body->heaving, 0);
        const double long_waves = 1.0 + way.share * way.strips * (SW_LONG_BODY_WAVES - 1.0);
        const double roll_waves = (1.0 + way.share * (lines->roll_waves - 1.0)) / long_waves;
        body->waves *= (float)long_waves;
        made->rolling = sw_vec8_splat(sw_v3_scale(level, sqrt(1.0 - sqrt(roll_waves))));
        made->yawing = sw_vec8_splat(sw_v3_scale(up, sqrt(way.share)));
        body->heaving = sw_vec8_splat(sw_v3_along(
            normal, lines->ahead, -way.share * way.strips * sw_v3_dot(normal, lines->ahead)));
        const float long_body = (float)(1.0 + way.share * (SW_LONG_BODY_DRAG - 1.0));
        body->windward *= long_body;
        body->leeward *= long_body;
        const double trim = sw_v3_dot(lines->ahead, normal) * (1.0 - way.remoteness);
        const double gliding = sw_clamp(2.0 - fabs(trim) / RUNNING_TRIM, 0.0, 1.0);
        made->share = sw_f8_splat((float)(way.share * gliding));
        made->steady = made->share * (float)(1.0 - way.adrift);
        made->axis = sw_vec8_splat(
            sw_v3_unit(sw_v3_along(lines->ahead, normal, -trim * (1.0 - way.adrift))));
    }
    if (way.planing > 0.0) {
        const double sign = copysign(1.0, way.speed);
        made->planes = true;
        const sw_v3 skimming = sw_v3_along(motion, up, -sw_v3_dot(motion, up));
        const double glimpse = SKIM * lines->drafts[1].length;
        made->skim = sw_vec8_splat(sw_v3_scale(sw_v3_unit(skimming), glimpse));
        const float glimpses = (float)(sw_v3_length(skimming) / glimpse) * group->dt;
        made->bow = sw_vec8_splat(sw_v3_scale(lines->ahead, sign));
        made->skimming =
            sw_f8_splat((float)(0.5 * SW_PLANING_DAMPING * way.planing * fabs(way.speed)) *
                        group->dt * group->gains[SW_FORCE_LIFT]);
        made->planing = sw_f8_splat((float)way.planing);
        made->planing_lift =
            made->planing * (SW_SURFACE_INERTIA * glimpses * group->gains[SW_FORCE_LIFT]);
        made->transom = sw_f8_splat((float)(sign * way.transom));
        made->relief = sw_f8_splat((float)way.relief);
    }
    return way;
}

static void find_rises(const sw_lines *lines, const sw_surface_grid *grid, float rises[SW_LANES])
{
    const float *ends = lines->drafts[1].tail;
    const sw_f8 along = ends[0] + (sw_f8){0, 1, 2, 3, 4, 5, 6, 7} * ((ends[1] - ends[0]) / 7.0F);
    sw_f8 node[SW_LANES];
    sw_surface_grid_read(grid, grid->motion, sw_vec8_scale(sw_vec8_splat(lines->ahead), along),
                         node);
    const sw_f8 *flow = &node[SW_NODE_FLOW];
    const sw_vec8 beyond = sw_vec8_sub((sw_vec8){flow[0], flow[1], flow[2]},
                                       sw_vec8_splat(sw_v3_loadf(grid->mean_flow)));
    sw_f8_store(sw_vec8_dot(beyond, sw_vec8_splat(lines->up)), rises);
}

/* `grid` may be NULL. */
static void add_way(sw_group *group, int lane, const sw_way *way, const sw_surface_grid *grid)
{
    const double mass = 1.0 / group->inverse_mass[lane];
    sw_afloat afloat = {sw_clamp(group->submerged[lane], 0.0, 1.0),
                        group->plane.density[lane] * mass,
                        group->gravity,
                        group->dt,
                        mass,
                        {0}};
    if (grid) {
        find_rises(group->jobs[lane].model->floats->lines, grid, afloat.rises);
    }
    sw_part_force forces[SW_MAX_WAY_FORCES];
    sw_skin skin;
    const size_t count = sw_way_forces(group->jobs[lane].model, way, &afloat, &skin, forces);
    SW_SIMD(sw_group_add_forces)(group, lane, forces, count);
    group->skin_length[lane] = (float)skin.length;
    group->form_factor[lane] = (float)skin.form_factor;
    group->streamlined[lane] = (float)way->share;
}

enum { TOTAL_VOLUME = SW_MATRIX_SIZE + SW_FREEDOMS, TOTAL_AREA };

SW_INLINE sw_f8 share_submerged(const sw_floats *floats, sw_f8 area, sw_f8 volume)
{
    return sw_f8_select(area >= 0.99999F * floats->area, sw_f8_splat(1.0F),
                        volume / floats->constants.volume);
}

/* Adds up the lanes of each sum, and gives the totals to one lane of the group. */
static void collect(sw_group *group, int lane, sums *sum, float density)
{
    float totals[SUM_COUNT];
    SW_UNROLLED
    for (int first = 0; first < SUM_COUNT; first += SW_LANES) {
        sw_f8_store(sw_f8_sum_each(&sum->all[first]), &totals[first]);
    }
    SW_UNROLLED
    for (int i = 0; i < SW_MATRIX_SIZE; i++) {
        group->system.matrix[i][lane] = totals[i] * density;
    }
    SW_UNROLLED
    for (int i = 0; i < SW_FREEDOMS; i++) {
        group->system.impulse[i][lane] = totals[SW_MATRIX_SIZE + i] * density;
    }
    const float area = totals[TOTAL_AREA];
    group->wet_area[lane] = area;
    group->submerged[lane] = share_submerged(group->jobs[lane].model->floats, sw_f8_splat(area),
                                             sw_f8_splat(totals[TOTAL_VOLUME]))[0];
}

/* `grid` is NULL for a hull that takes one sample. */
static void float_with_lines(sw_group *group, int lane, hull body, sw_surface_grid *grid)
{
    course made = {0};
    const sw_way way =
        get_under_way(&body, &made, group, lane, sw_vec8_lane(&group->plane.flow, lane));
    sums sum;
    clear(&sum);
    if (grid) {
        sum_under_grid(&sum, &body, &made, group->jobs[lane].model->floats, grid, group->dt);
    } else {
        sum_under_plane(&sum, &body, &made, group, lane);
    }
    sw_system_add_along(&sum.of.system, made.axis, (sw_vec8){0}, sum.of.surge, sum.of.surging);
    collect(group, lane, &sum, group->plane.density[lane]);
    if (way.share > 0.0 && group->wet_area[lane] > 0.0F) {
        add_way(group, lane, &way, grid);
    }
}

/* Out of line, or every crate would pay for its frame. */
__attribute__((noinline)) static void float_large(sw_group *group, int lane)
{
    const sw_floats *floats = group->jobs[lane].model->floats;
    const stances lie = stances_of(floats, sw_vec8_spread(&group->frame.y, lane));
    const sw_stance stance = {lie.middle[0], lie.half_height[0], lie.centroid[0], lie.thickness[0]};
    sw_surface_grid grid;
    if (!SW_SIMD(sw_surface_grid_sample)(&grid, group, lane, &stance)) {
        return;
    }
    group->plane.density[lane] = grid.density;
    group->plane.depth[lane] = grid.mean_height;
    sw_vec8_set(&group->plane.flow, lane, grid.mean_flow);
    const sw_hull_step step = step_of(group);
    hull_pose pose = pose_of(group, lane);
    pose.gravity = sw_f8_splat(group->gravity);
    hull body = describe(&step, floats, &pose, &lie);
    body.heaving = sw_vec8_splat(grid.mean_normal);
    if (floats->lines) {
        float_with_lines(group, lane, body, &grid);
        return;
    }
    sums sum;
    clear(&sum);
    sum_under_grid(&sum, &body, NULL, floats, &grid, group->dt);
    collect(group, lane, &sum, grid.density);
}

SW_INLINE hull describe_small(const sw_group *group, int lane)
{
    const sw_floats *floats = group->jobs[lane].model->floats;
    const sw_hull_step step = step_of(group);
    const hull_pose pose = pose_of(group, lane);
    const stances lie = stances_of(floats, pose.up);
    return describe(&step, floats, &pose, &lie);
}

static void float_single(sw_group *group, int lane)
{
    const sw_floats *floats = group->jobs[lane].model->floats;
    if (floats->method == SW_METHOD_GRID) {
        float_large(group, lane);
    } else if (!(group->plane.density[lane] > 0.0F)) {
        return;
    } else if (floats->lines) {
        float_with_lines(group, lane, describe_small(group, lane), NULL);
    } else {
        hull body = describe_small(group, lane);
        sums sum;
        clear(&sum);
        sum_under_plane(&sum, &body, NULL, group, lane);
        collect(group, lane, &sum, group->plane.density[lane]);
    }
}

/* The lanes that make a run of the middle one's model, if there are enough. */
static sw_i8 find_run(const sw_group *group)
{
    const sw_model *model = group->models[SW_LANES / 2];
    if (model->floats->method != SW_METHOD_PLANE || model->floats->lines) {
        return (sw_i8){0};
    }
    sw_i8 alike;
    SW_UNROLLED
    for (int lane = 0; lane < SW_LANES; lane++) {
        alike[lane] = group->models[lane] == model ? -1 : 0;
    }
    alike &= sw_i8_wide(group->method == SW_METHOD_PLANE) & sw_i8_wide(group->plane.density > 0.0F);
    return sw_run_pays((size_t)__builtin_popcount(sw_i8_bits(alike))) ? alike : (sw_i8){0};
}

static void collect_run(sw_group *group, sw_i8 run, const sw_floats *floats,
                        const sw_hull_lanes *lanes)
{
    const sw_f8 density = group->plane.density;
    SW_UNROLLED
    for (int i = 0; i < SW_MATRIX_SIZE; i++) {
        group->system.matrix[i] = sw_f8_where(run, sw_f8_load(lanes->totals[i]) * density);
    }
    SW_UNROLLED
    for (int i = 0; i < SW_FREEDOMS; i++) {
        group->system.impulse[i] =
            sw_f8_where(run, sw_f8_load(lanes->totals[SW_MATRIX_SIZE + i]) * density);
    }
    const sw_f8 area = sw_f8_load(lanes->totals[TOTAL_AREA]);
    group->wet_area = sw_f8_where(run, area);
    group->submerged =
        sw_f8_where(run, share_submerged(floats, area, sw_f8_load(lanes->totals[TOTAL_VOLUME])));
}

/* Floats the run that starts in the first group, and gives how many groups it spans. */
static size_t float_run(sw_group *groups, const sw_i8 *runs, size_t count)
{
    const sw_model *model = groups->models[SW_LANES / 2];
    sw_hull_lanes lanes[SW_RUN_LANES / SW_LANES];
    size_t size = 0;
    for (; size < count && size < SW_RUN_LANES / SW_LANES && sw_i8_any(runs[size]) &&
           groups[size].models[SW_LANES / 2] == model;
         size++) {
        const hull_pose poses = poses_of(&groups[size]);
        SW_UNROLLED
        for (int i = 0; i < SW_HULL_POSE_NUMBERS; i++) {
            sw_f8_store(poses.all[i], lanes[size].pose[i]);
        }
    }
    const sw_hull_step step = step_of(groups);
    SW_SIMD(sw_hull_run)(&step, model->floats, lanes, size);
    for (size_t i = 0; i < size; i++) {
        collect_run(&groups[i], runs[i], model->floats, &lanes[i]);
    }
    return size;
}

void SW_SIMD(sw_groups_float_hulls)(sw_group *groups, size_t count)
{
    sw_i8 runs[SW_GROUPS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        runs[i] = find_run(&groups[i]);
    }
    for (size_t i = 0; i < count;) {
        i += sw_i8_any(runs[i]) ? float_run(&groups[i], &runs[i], count - i) : 1;
    }
    for (size_t i = 0; i < count; i++) {
        for (uint32_t left = sw_i8_bits(sw_group_hulls(&groups[i]) & ~runs[i]); left;
             left &= left - 1) {
            float_single(&groups[i], __builtin_ctz(left));
        }
    }
}

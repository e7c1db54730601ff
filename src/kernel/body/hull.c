/* One hull: finds the water at its facets, and sums their forces and those of its lines. */
#include "kernel/body/facet_forces.h"
#include "kernel/body/grid.h"
#include "kernel/body/way.h"

#define RUNNING_TRIM 0.22 /* the sine of a trim past which a hull begins to plough */
#define SKIM 0.04         /* of its length, over which a planing hull's new water is measured */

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

SW_INLINE void sum_under_plane(sums *sum, hull *body, const course *way, const sw_group *group,
                               int lane)
{
    const sw_floats *floats = group->jobs[lane].model->floats;
    const sw_f8 dt = sw_f8_splat(group->dt);
    const sw_vec8 gradient = sw_vec8_spread(&group->plane.gradient, lane);
    wetting water;
    water.flow = sw_vec8_spread(&group->plane.flow, lane);
    water.kick = sw_vec8_spread(&group->plane.kick, lane);
    body->turning = turning_kick(body, water.flow, group->dt);
    const sw_f8 sink = sw_vec8_dot(gradient, sw_vec8_sub(body->velocity, water.flow)) * dt;
    const sw_vec8 sink_gradient = sw_vec8_scale(sw_vec8_cross(gradient, body->spin), dt);
    /* Far below, more depth adds nothing but rounding. */
    const sw_f8 depth = sw_f8_min(sw_f8_splat(group->plane.depth[lane]),
                                  4.0F * group->model.radius[lane] + sw_f8_abs(sink));
    if (!group->was_wet[lane]) {
        sw_f8 deepest = sw_f8_splat(-INFINITY);
        for (uint32_t block = 0; block < floats->vertex_blocks; block++) {
            const sw_facet_vertices *points = &floats->vertices[block];
            deepest = sw_f8_max(deepest, depth + sw_vec8_dot(gradient, sw_vec8_load(points->at)));
        }
        body->gap = -sw_f8_largest(deepest);
    }
    for (uint32_t block = 0; block < floats->facet_blocks; block++) {
        const sw_facets *facets = &floats->facets[block];
        SW_UNROLLED
        for (int i = 0; i < 3; i++) {
            const sw_vec8 corner = sw_vec8_load(facets->corners[i]);
            water.heads[i] = depth + sw_vec8_dot(gradient, corner);
            water.sinks[i] = sink + sw_vec8_dot(sink_gradient, corner);
        }
        if (!out_of_reach(body, &water)) {
            add_facets(sum, body, way, facets, &water, false);
        }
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
        add_facets(sum, body, way, facets, &water, true);
    }
}

SW_INLINE sw_stance stance_of(const sw_group *group, int lane)
{
    const sw_floats *floats = group->jobs[lane].model->floats;
    float up[3];
    sw_vec8_get(&group->frame.y, lane, up);
    sw_stance result = {0};
    float outline = 1e-20F;
    SW_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        result.middle += up[axis] * floats->box_centre[axis];
        result.half_height += fabsf(up[axis]) * floats->box_half[axis];
        result.centroid += up[axis] * floats->centroid[axis];
        outline += up[axis] * up[axis] * floats->silhouettes[axis];
    }
    result.thickness = floats->constants.volume / outline;
    return result;
}

/* How many steps back lies the pose that the hull last slammed in. If it was wet then, it cannot
 * have been more than its `draft` higher, though it may since have left a run of substeps. */
SW_INLINE float look_back(const sw_group *group, int lane, float draft, float need)
{
    if (need == 1.0F) {
        return group->last_step;
    }
    const float sink = -group->world_velocity.y[lane] * group->dt;
    const float most = 0.99F * draft;
    const bool too_far = group->was_wet[lane] && most > 0.0F && sink * group->last_step > most;
    return too_far ? need * group->last_step + (1.0F - need) * most / sink : group->last_step;
}

/* `depth` is that of the centre of mass, and `gravity` turns head into pressure. */
SW_INLINE hull describe(const sw_group *group, int lane, const sw_stance *lie, float depth,
                        float gravity)
{
    const float *gains = group->gains;
    const float dt = group->dt;
    const sw_f8 remoteness =
        sw_fluid_remoteness(sw_f8_splat(depth - lie->middle), sw_f8_splat(lie->half_height));
    const sw_f8 layer = sw_fluid_inertia_share(remoteness);
    const sw_f8 bottom_depth =
        sw_f8_at_least(sw_f8_splat(depth - lie->centroid + 0.5F * lie->thickness), 0.0F);
    const float drag = 0.5F * dt * gains[SW_FORCE_DRAG] * group->model.drag[lane];
    const float waves = SW_WAVE_DAMPING * dt * gains[SW_FORCE_DAMPING] * group->model.damping[lane];
    const float lightness = group->plane.density[lane] * group->model.volume[lane];
    const sw_f8 need =
        sw_fluid_slam_need(sw_f8_splat(-group->world_velocity.y[lane]), sw_f8_splat(lightness),
                           sw_f8_splat(lie->thickness), group->thinnest_layer);
    return (hull){
        .velocity = sw_vec8_spread(&group->velocity, lane),
        .spin = sw_vec8_spread(&group->spin, lane),
        .up = sw_vec8_spread(&group->frame.y, lane),
        .fall = sw_f8_splat(group->fall[lane]),
        .slack = sw_f8_splat(group->was_wet[lane] ? group->fall[lane] : 0.0F),
        .last_step =
            sw_f8_splat(look_back(group, lane, depth - lie->middle + lie->half_height, need[0])),
        .need = need,
        .pressure = sw_f8_splat(gravity * dt * gains[SW_FORCE_PRESSURE]),
        .added = layer * gains[SW_FORCE_ADDED_MASS],
        .slam = layer * gains[SW_FORCE_SLAMMING],
        .thinnest = sw_f8_splat(group->thinnest_layer),
        .waves = (1.0F - remoteness) * (waves * sqrtf(group->gravity)),
        .draft = sw_f8_min(bottom_depth, sw_f8_splat(lie->thickness)),
        .windward = sw_f8_splat(SW_DRAG_WINDWARD * drag),
        .leeward = sw_f8_splat(SW_DRAG_LEEWARD * drag),
        .suction = bottom_depth * (0.5F * group->gravity * dt),
        .stir = sw_fluid_stir(sw_f8_splat(group->model.damping[lane])),
        .remoteness = remoteness[0],
        .heaving = sw_vec8_spread(&group->frame.y, lane),
    };
}

/* `flow` is the water's, on the whole. */
static sw_way get_under_way(hull *body, course *made, const sw_group *group, int lane, sw_v3 flow)
{
    const sw_lines *lines = group->jobs[lane].model->floats->lines;
    const sw_v3 up = sw_vec8_lane(&group->frame.y, lane);
    const sw_v3 motion = sw_v3_sub(sw_vec8_lane(&group->velocity, lane), flow);
    const sw_way way = sw_way_of(lines, motion, sw_vec8_lane(&group->spin, lane), up,
                                 body->remoteness, group->gravity);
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
    const sw_floats *floats = group->jobs[lane].model->floats;
    const float volume = totals[SW_MATRIX_SIZE + SW_FREEDOMS];
    const float area = totals[SW_MATRIX_SIZE + SW_FREEDOMS + 1];
    group->wet_area[lane] = area;
    group->submerged[lane] =
        area >= 0.99999F * floats->area ? 1.0F : volume / floats->constants.volume;
}

SW_INLINE void clear(sums *sum)
{
    SW_UNROLLED
    for (int i = 0; i < SUM_COUNT; i++) {
        sum->all[i] = (sw_f8){0};
    }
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
    const sw_stance lie = stance_of(group, lane);
    sw_surface_grid grid;
    if (!SW_SIMD(sw_surface_grid_sample)(&grid, group, lane, &lie)) {
        return;
    }
    group->plane.density[lane] = grid.density;
    group->plane.depth[lane] = grid.mean_height;
    sw_vec8_set(&group->plane.flow, lane, grid.mean_flow);
    hull body = describe(group, lane, &lie, grid.mean_height, group->gravity);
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
    const sw_stance lie = stance_of(group, lane);
    return describe(group, lane, &lie, group->plane.depth[lane], group->plane.gravity[lane]);
}

void SW_SIMD(sw_group_float_hull)(sw_group *group, int lane)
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

/* The water's forces on one hull, summed over its facets eight at a time. */
#include "kernel/body/clip.h"
#include "kernel/body/fluid.h"
#include "kernel/body/grid.h"
#include "kernel/body/way.h"

/* What is the same for every facet, in every lane. Coefficients are per unit of density. */
typedef struct hull {
    sw_vec8 velocity, spin, up;
    sw_vec8 turning; /* from turning_kick */
    sw_f8 fall, slack, last_step;
    sw_f8 need;        /* by sw_fluid_slam_need */
    sw_f8 gap;         /* from its lowest point to the water */
    sw_f8 pressure;    /* impulse per metre of head */
    sw_f8 added, slam; /* shares of the entrained layer */
    sw_f8 thinnest;    /* that it may be */
    sw_f8 waves, draft;
    sw_f8 windward, leeward, suction;
    /* Level axes to roll and pitch about, each as long as the root of the waves that it makes. */
    sw_vec8 rocking[2];
    sw_vec8 heaving; /* the way up, as a hull under way feels it */
    sw_f8 rocking_rates[2];
    sw_vec8 travel; /* the part of its velocity that its lines answer for */
    float remoteness;
    bool planes;
    sw_vec8 skim;   /* how far it planes in a step */
    sw_vec8 bow;    /* the way that it is going, along its length */
    sw_f8 skimming; /* the damping that planing adds to that of the waves */
    sw_f8 planing, planing_lift, transom, relief;
} hull;

/* The water at eight facets. */
typedef struct wetting {
    sw_f8 heads[3];     /* pressure at the corners, in metres of water; negative above it */
    sw_f8 sinks[3];     /* how much deeper a step takes them */
    sw_vec8 flow, kick; /* as in sw_patch */
    sw_f8 cover;        /* the share of each that has water under it */
    sw_vec8 bare;       /* the centre of the rest */
    sw_f8 depth_per_head;
} wetting;

enum { SUM_COUNT = 32 };

typedef union sums {
    struct {
        sw_system system;
        sw_f8 volume, area;
        sw_f8 waves[3]; /* their impulses in heave, and about the axes of rocking */
    } of;
    sw_f8 all[SUM_COUNT];
} sums;

SW_INLINE sw_f8 largest(const sw_f8 v[3])
{
    return sw_f8_max(sw_f8_max(v[0], v[1]), v[2]);
}

SW_INLINE sw_vec8 lever_of(const sw_facets *facets, const sw_integral *integral)
{
    const sw_vec8 first = sw_vec8_load(facets->corner_levers[0]);
    const sw_vec8 second = sw_vec8_load(facets->corner_levers[1]);
    return sw_vec8_along(sw_vec8_scale(first, integral->moments[0]), second, integral->moments[1]);
}

SW_INLINE void add_pressure(sums *sum, const hull *body, const sw_facets *facets,
                            const wetting *water, sw_integral head, bool gridded)
{
    const sw_f8 area = sw_f8_load(facets->area);
    const sw_vec8 normal = sw_vec8_load(facets->normal);
    const sw_vec8 lever =
        sw_vec8_along(lever_of(facets, &head), sw_vec8_load(facets->lever), head.total);
    sw_f8 push = -body->pressure * area;
    if (body->planes) {
        const sw_f8 ahead = sw_f8_at_least(
            sw_vec8_dot(sw_vec8_load(facets->centre), body->bow) - body->transom, 0.0F);
        push *= 1.0F - body->planing * body->relief / (body->relief + ahead);
    }
    const sw_f8 lifted = -sw_vec8_dot(normal, body->up) * area * head.total;
    sw_system_add_impulse(&sum->of.system, 0, sw_vec8_scale(normal, push * head.total));
    sw_system_add_impulse(&sum->of.system, 3, sw_vec8_scale(lever, push));
    sum->of.volume += gridded ? lifted * water->cover * water->depth_per_head : lifted;
    if (gridded && sw_i8_any(water->cover < 1.0F)) {
        const sw_vec8 lost =
            sw_vec8_scale(body->up, body->pressure * lifted * (water->cover - 1.0F));
        sw_system_add_impulse(&sum->of.system, 0, lost);
        sw_system_add_impulse(&sum->of.system, 3, sw_vec8_cross(water->bare, lost));
    }
}

/* A spin also moves a facet's points about its middle. */
SW_INLINE void add_spread(sw_system *system, const sw_facets *facets, sw_vec8 spin, sw_f8 slowing,
                          sw_f8 inertia)
{
    sw_f8 s[6];
    SW_UNROLLED
    for (int row = 0; row < 3; row++) {
        SW_UNROLLED
        for (int column = 0; column <= row; column++) {
            s[SW_ENTRY(row, column)] = sw_f8_load(facets->lever_spread[SW_ENTRY(row, column)]);
            system->matrix[SW_ENTRY(3 + row, 3 + column)] += inertia * s[SW_ENTRY(row, column)];
        }
    }
    system->impulse[3] -= slowing * sw_vec8_dot((sw_vec8){s[0], s[1], s[3]}, spin);
    system->impulse[4] -= slowing * sw_vec8_dot((sw_vec8){s[1], s[2], s[4]}, spin);
    system->impulse[5] -= slowing * sw_vec8_dot((sw_vec8){s[3], s[4], s[5]}, spin);
}

/* Drag, as pressure per unit of speed along the normal, over a step. A face that leaves the water
 * behind sucks no harder than the pressure on it. */
SW_INLINE sw_f8 drag_of(const hull *body, sw_f8 speed, sw_f8 advance)
{
    const sw_f8 suction =
        sw_f8_min(body->leeward * speed, body->suction / (sw_f8_abs(advance) + 1e-9F));
    return sw_f8_select(advance > 0.0F, body->windward * speed, suction);
}

/* Only heave, pitch and roll make the waves that damp them. */
SW_INLINE void add_wave_damping(sums *sum, const hull *body, sw_vec8 normal, sw_vec8 lever,
                                sw_vec8 motion, sw_f8 damping)
{
    const sw_f8 shares[3] = {sw_vec8_dot(normal, body->up), sw_vec8_dot(lever, body->rocking[0]),
                             sw_vec8_dot(lever, body->rocking[1])};
    const sw_f8 impulse =
        damping * (shares[0] * sw_vec8_dot(motion, body->heaving) +
                   shares[1] * body->rocking_rates[0] + shares[2] * body->rocking_rates[1]);
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        sum->of.waves[i] -= impulse * shares[i];
    }
}

/* A planing bottom meets new water along its waterline as a falling one does, though that line
 * stays where it is on the hull (Wagner, 1932). */
SW_INLINE void add_planing(sums *sum, const hull *body, const sw_facets *facets,
                           const wetting *water, sw_vec8 motion, sw_f8 layer, sw_f8 wet_area)
{
    const sw_vec8 normal = sw_vec8_load(facets->normal);
    const sw_f8 down = sw_f8_at_least(-sw_vec8_dot(normal, body->up), 0.0F);
    const sw_f8 sink = sw_f8_at_least(sw_vec8_dot(normal, body->skim), 0.0F) * down /
                       sw_f8_at_least(down * down, 0.25F);
    const sw_f8 *heads = water->heads;
    const sw_clip clips[2] = {
        sw_clip_of((const sw_f8[]){heads[0] + 0.5F * sink, heads[1] + 0.5F * sink,
                                   heads[2] + 0.5F * sink}),
        sw_clip_of((const sw_f8[]){heads[0] - 0.5F * sink, heads[1] - 0.5F * sink,
                                   heads[2] - 0.5F * sink})};
    const sw_integral after = sw_clip_area(&clips[0]), before = sw_clip_area(&clips[1]);
    const sw_integral strip = {
        sw_f8_at_least(after.total - before.total, 0.0F),
        {after.moments[0] - before.moments[0], after.moments[1] - before.moments[1]}};
    const sw_vec8 lever = sw_vec8_along(sw_vec8_load(facets->lever), lever_of(facets, &strip),
                                        1.0F / sw_f8_at_least(strip.total, 1e-4F));
    const sw_f8 advance = sw_vec8_dot(normal, motion) + sw_vec8_dot(lever, body->spin);
    /* A face too steep to plane, such as a bow that has dug in, just ploughs. */
    const sw_f8 steep = sw_f8_at_least(sw_vec8_dot(normal, body->bow), 0.0F);
    const sw_f8 ploughing = body->planing * body->windward * wet_area * steep * steep * advance;
    const sw_f8 met =
        sw_f8_where(advance > 0.0F, body->planing_lift * layer * strip.total + ploughing);
    sw_system_add_along(&sum->of.system, normal, lever, -met * advance, met);
}

/* How much of each facet is wet. */
typedef struct wet_parts {
    sw_integral head;
    sw_f8 before, now, soon; /* shares of its area: a step ago, and at most in the coming one */
    sw_vec8 lever;           /* of the last of those */
} wet_parts;

SW_INLINE wet_parts clip_facets(const hull *body, const sw_facets *facets, const wetting *water)
{
    sw_f8 ahead[3];
    sw_f8 behind[3];
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        ahead[i] = water->heads[i] + sw_f8_at_least(water->sinks[i] + body->fall, 0.0F);
        behind[i] = water->heads[i] - sw_f8_at_least(water->sinks[i], 0.0F) * body->last_step;
    }
    if (!sw_i8_any(sw_f8_min(sw_f8_min(behind[0], behind[1]), behind[2]) <= 0.0F)) {
        const sw_f8 all = sw_f8_splat(1.0F);
        return (wet_parts){sw_whole_depth(water->heads), all, all, all,
                           sw_vec8_load(facets->lever)};
    }
    const sw_clip wet = sw_clip_of(water->heads);
    const sw_clip was_wet = sw_clip_of(behind);
    const sw_clip will_be_wet = sw_clip_of(ahead);
    const sw_integral swept = sw_clip_area(&will_be_wet);
    return (wet_parts){sw_clip_depth(&wet, water->heads), sw_clip_share(&was_wet),
                       sw_clip_share(&wet), swept.total,
                       sw_vec8_along(sw_vec8_load(facets->lever), lever_of(facets, &swept),
                                     1.0F / sw_f8_at_least(swept.total, 1e-5F))};
}

SW_INLINE void add_facets(sums *sum, const hull *body, const sw_facets *facets,
                          const wetting *water, bool gridded)
{
    const wet_parts wet = clip_facets(body, facets, water);
    add_pressure(sum, body, facets, water, wet.head, gridded);

    const sw_f8 now = wet.now;
    const sw_vec8 normal = sw_vec8_load(facets->normal);
    const sw_vec8 lever = wet.lever;
    const sw_vec8 motion = sw_vec8_sub(body->velocity, water->flow);
    const sw_f8 advance = sw_vec8_dot(normal, motion) + sw_vec8_dot(lever, body->spin);
    const sw_f8 crossing = advance - sw_vec8_dot(normal, body->travel);
    const sw_f8 speed =
        sw_vec8_length(sw_vec8_add(sw_vec8_sub(motion, body->travel),
                                   sw_vec8_cross(body->spin, sw_vec8_load(facets->centre))));

    /* Water that a facet has just met, or is about to, takes its share of the momentum. */
    const sw_f8 early =
        body->need * sw_fluid_slam_share(body->gap, largest(water->sinks), body->slack);
    const sw_f8 met = now - wet.before + early * (wet.soon - now);

    const sw_f8 area = gridded ? sw_f8_load(facets->area) * water->cover : sw_f8_load(facets->area);
    const sw_f8 entrained = sw_f8_max(sw_f8_load(facets->entrained), body->thinnest);
    const sw_f8 layer = entrained * area;
    const sw_f8 wet_area = area * now;
    const sw_f8 dragging = wet_area * drag_of(body, speed, crossing);
    const sw_f8 damping =
        wet_area * (body->waves * sw_f8_sqrt(entrained + body->draft) + body->skimming);
    const sw_f8 slamming = body->slam * layer * met;
    const sw_f8 inertia = dragging + damping + body->added * layer * wet.soon;
    const sw_f8 carried = inertia * sw_vec8_dot(normal, water->kick) +
                          body->added * layer * now * sw_vec8_dot(normal, body->turning);
    sw_system_add_along(&sum->of.system, normal, lever,
                        carried - dragging * crossing - slamming * advance, inertia);
    add_spread(&sum->of.system, facets, body->spin, dragging + damping + slamming, inertia);
    add_wave_damping(sum, body, normal, lever, motion, damping);
    if (body->planes) {
        add_planing(sum, body, facets, water, motion, layer, wet_area);
    }
    sum->of.area += wet_area;
}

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

static void sum_under_patch(sums *sum, hull *body, const sw_group *group, int lane)
{
    const sw_floats *floats = group->jobs[lane].model->floats;
    const sw_f8 dt = sw_f8_splat(group->dt);
    const sw_vec8 gradient = sw_vec8_spread(&group->patch.gradient, lane);
    wetting water = {.flow = sw_vec8_spread(&group->patch.flow, lane),
                     .kick = sw_vec8_spread(&group->patch.kick, lane)};
    body->turning = turning_kick(body, water.flow, group->dt);
    const sw_f8 sink = sw_vec8_dot(gradient, sw_vec8_sub(body->velocity, water.flow)) * dt;
    const sw_vec8 sink_gradient = sw_vec8_scale(sw_vec8_cross(gradient, body->spin), dt);
    /* Far below, more depth adds nothing but rounding. */
    const sw_f8 depth = sw_f8_min(sw_f8_splat(group->patch.depth[lane]),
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
            add_facets(sum, body, facets, &water, false);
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
        sw_grid_read(grid, grid->surface, at, node);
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

static void sum_under_grid(sums *sum, hull *body, const sw_floats *floats, sw_surface_grid *grid,
                           float dt)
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
        sw_grid_read(grid, grid->motion, sw_vec8_load(facets->centre), node);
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
        add_facets(sum, body, facets, &water, true);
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
    const sw_f8 need =
        sw_fluid_slam_need(sw_f8_splat(-group->world_velocity.y[lane]),
                           sw_f8_splat(group->patch.density[lane] * group->model.volume[lane]),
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
        .remoteness = remoteness[0],
        .heaving = sw_vec8_spread(&group->frame.y, lane),
        .rocking = {sw_vec8_spread(&group->frame.x, lane), sw_vec8_spread(&group->frame.z, lane)},
    };
}

/* `flow` is the water's, on the whole. */
static sw_way get_under_way(hull *body, const sw_group *group, int lane, sw_v3 flow)
{
    const sw_lines *lines = group->jobs[lane].model->floats->lines;
    const sw_v3 up = sw_vec8_lane(&group->frame.y, lane);
    const sw_v3 motion = sw_v3_sub(sw_vec8_lane(&group->velocity, lane), flow);
    const sw_way way = sw_way_of(lines, motion, sw_vec8_lane(&group->spin, lane), up,
                                 body->remoteness, group->gravity);
    if (way.share > 0.0) {
        const sw_v3 across = sw_v3_unit(sw_v3_cross(lines->ahead, up));
        const double roll_waves = 1.0 + way.share * (lines->roll_waves - 1.0);
        body->rocking[0] = sw_vec8_splat(sw_v3_scale(sw_v3_cross(up, across), sqrt(roll_waves)));
        body->rocking[1] = sw_vec8_splat(across);
        body->heaving = sw_vec8_splat(
            sw_v3_along(up, lines->ahead, -way.share * way.strips * sw_v3_dot(up, lines->ahead)));
        const float long_body = (float)(1.0 + way.share * (SW_LONG_BODY_DRAG - 1.0));
        body->windward *= long_body;
        body->leeward *= long_body;
        body->travel = sw_vec8_splat(sw_v3_scale(lines->ahead, way.share * way.speed));
    }
    if (way.planing > 0.0) {
        const double sign = copysign(1.0, way.speed);
        body->planes = true;
        body->skim =
            sw_vec8_splat(sw_v3_scale(sw_v3_along(motion, up, -sw_v3_dot(motion, up)), group->dt));
        body->bow = sw_vec8_splat(sw_v3_scale(lines->ahead, sign));
        body->skimming =
            sw_f8_splat((float)(0.5 * SW_PLANING_DAMPING * way.planing * fabs(way.speed)) *
                        group->dt * group->gains[SW_FORCE_LIFT]);
        body->planing = sw_f8_splat((float)way.planing);
        body->planing_lift = body->planing * (SW_SURFACE_INERTIA * group->gains[SW_FORCE_LIFT]);
        body->transom = sw_f8_splat((float)(sign * way.transom));
        body->relief = sw_f8_splat((float)way.relief);
    }
    return way;
}

static void find_rises(const sw_lines *lines, const sw_surface_grid *grid, float rises[SW_LANES])
{
    const float *ends = lines->drafts[1].tail;
    const sw_f8 along = ends[0] + (sw_f8){0, 1, 2, 3, 4, 5, 6, 7} * ((ends[1] - ends[0]) / 7.0F);
    sw_f8 node[SW_LANES];
    sw_grid_read(grid, grid->motion, sw_vec8_scale(sw_vec8_splat(lines->ahead), along), node);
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
                        group->patch.density[lane] * mass,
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
static void collect(sw_group *group, int lane, const hull *body, sums *sum, float density)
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
    const float *waves = &totals[SW_MATRIX_SIZE + SW_FREEDOMS + 2];
    const sw_vec8 push = sw_vec8_scale(body->heaving, sw_f8_splat(waves[0]));
    const sw_vec8 twist = sw_vec8_along(sw_vec8_scale(body->rocking[0], sw_f8_splat(waves[1])),
                                        body->rocking[1], sw_f8_splat(waves[2]));
    const float damping[SW_FREEDOMS] = {push.x[0],  push.y[0],  push.z[0],
                                        twist.x[0], twist.y[0], twist.z[0]};
    SW_UNROLLED
    for (int i = 0; i < SW_FREEDOMS; i++) {
        group->system.impulse[i][lane] = (totals[SW_MATRIX_SIZE + i] + damping[i]) * density;
    }
    const sw_floats *floats = group->jobs[lane].model->floats;
    const float volume = totals[SW_MATRIX_SIZE + SW_FREEDOMS];
    const float area = totals[SW_MATRIX_SIZE + SW_FREEDOMS + 1];
    group->wet_area[lane] = area;
    group->submerged[lane] =
        area >= 0.99999F * floats->area ? 1.0F : volume / floats->constants.volume;
}

void SW_SIMD(sw_group_float_hull)(sw_group *group, int lane)
{
    const sw_floats *floats = group->jobs[lane].model->floats;
    const sw_stance lie = stance_of(group, lane);
    sums sum;
    SW_UNROLLED
    for (int i = 0; i < SUM_COUNT; i++) {
        sum.all[i] = (sw_f8){0};
    }
    sw_surface_grid grid;
    const bool gridded = floats->method == SW_METHOD_GRID;
    if (gridded) {
        if (!SW_SIMD(sw_grid_sample)(&grid, group, lane, &lie)) {
            return;
        }
        group->patch.density[lane] = grid.density;
        group->patch.depth[lane] = grid.mean_height;
        sw_vec8_set(&group->patch.flow, lane, grid.mean_flow);
    } else if (!(group->patch.density[lane] > 0.0F)) {
        return;
    }
    hull body = describe(group, lane, &lie, gridded ? grid.mean_height : group->patch.depth[lane],
                         gridded ? group->gravity : group->patch.gravity[lane]);
    sw_way way;
    way.share = 0.0;
    if (floats->lines) {
        way = get_under_way(&body, group, lane, sw_vec8_lane(&group->patch.flow, lane));
    }
    for (int i = 0; i < 2; i++) {
        body.rocking_rates[i] = sw_vec8_dot(body.rocking[i], body.spin);
    }
    if (gridded) {
        sum_under_grid(&sum, &body, floats, &grid, group->dt);
    } else {
        sum_under_patch(&sum, &body, group, lane);
    }
    collect(group, lane, &body, &sum, group->patch.density[lane]);
    if (way.share > 0.0 && group->wet_area[lane] > 0.0F) {
        add_way(group, lane, &way, gridded ? &grid : NULL);
    }
}

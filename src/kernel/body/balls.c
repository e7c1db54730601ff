/* Pontoons, and small hulls that are one sphere: the sums of hull.c in closed form, for a sphere
 * of each body at a time. */
#include "kernel/body/fluid.h"
#include "kernel/body/group.h"
#include "kernel/bounds.h"
#include "kernel/dmath.h"

#define PI_F ((float)SW_PI)
/* Heave damping over density, disc and the root of gravity times radius. */
#define HALF_SUNK_WAVES 0.19F
#define MEAN_ADVANCE 0.75F /* a sphere's speed along its normals, as drag weighs them */

typedef struct balls {
    sw_vec8 at;
    sw_f8 radius, coefficient, entrained;
    sw_i8 present;
} balls;

/* The wet area of a cap, weighted by the square of its normal along one horizontal axis, and along
 * the vertical. */
typedef struct facing {
    sw_f8 horizontal, vertical;
} facing;

static balls load_balls(const sw_group *group, sw_i8 chosen, uint32_t index)
{
    static const sw_ball absent = {.radius = 1.0F};
    sw_f8 rows[SW_LANES];
    SW_UNROLLED
    for (int lane = 0; lane < SW_LANES; lane++) {
        const sw_floats *floats = chosen[lane] ? group->jobs[lane].model->floats : NULL;
        memcpy(&rows[lane], floats && index < floats->ball_count ? &floats->balls[index] : &absent,
               sizeof rows[0]);
    }
    sw_f8_transpose(rows);
    return (balls){{rows[0], rows[1], rows[2]},
                   rows[3],
                   rows[4],
                   sw_f8_at_least(rows[5], group->thinnest_layer),
                   rows[5] > 0.0F};
}

/* The water at each sphere: from its own sample, or else from its body's plane. */
static sw_water_plane water_at(sw_group *group, const balls *ball)
{
    sw_water_plane water = group->plane;
    water.depth += sw_vec8_dot(water.gradient, ball->at);
    const sw_i8 wide = ball->present & (group->method == SW_METHOD_WIDE_BALLS);
    if (sw_i8_any(wide)) {
        sw_water_plane own;
        SW_SIMD(sw_group_sample)(group, wide, &ball->at, &own);
        water = (sw_water_plane){
            .density = sw_f8_select(wide, own.density, water.density),
            .depth = sw_f8_select(wide, own.depth, water.depth),
            .gradient = sw_vec8_select(wide, own.gradient, water.gradient),
            .gravity = sw_f8_select(wide, own.gravity, water.gravity),
            .flow = sw_vec8_select(wide, own.flow, water.flow),
            .kick = sw_vec8_select(wide, own.kick, water.kick),
            .drive = sw_vec8_select(wide, own.drive, water.drive),
        };
    }
    return water;
}

/* The height of the wet cap, in radii. */
SW_INLINE sw_f8 cap_height(sw_f8 depth, sw_f8 inverse_radius)
{
    return sw_f8_within(1.0F + depth * inverse_radius, 0.0F, 2.0F);
}

SW_INLINE facing cap_facing(sw_f8 height, sw_f8 disc)
{
    const sw_f8 horizontal = disc * height * height * (1.0F - height * (1.0F / 3.0F));
    return (facing){horizontal, 2.0F * (disc * height - horizontal)};
}

/* The share of a slow sphere's suction that is lost because the water cannot close behind it. As on
 * a hull's faces, the suction is at most the pressure there. */
SW_INLINE sw_f8 venting(sw_f8 pressure, sw_f8 speed)
{
    const sw_f8 suction = (SW_DRAG_LEEWARD * MEAN_ADVANCE) * speed * speed;
    return sw_i8_any(suction > pressure)
               ? sw_f8_at_least(suction - pressure, 0.0F) / (suction + 1e-20F)
               : (sw_f8){0};
}

/* The front of a cap faces down as well as ahead, so drag on it alone is also lift. `coupling` is
 * the resistance that joins the two, and never exceeds what the front has along them. */
SW_INLINE void add_planing(sw_group *group, sw_vec8 at, sw_vec8 motion, sw_vec8 kick,
                           sw_f8 coupling)
{
    const sw_vec8 up = group->frame.y;
    const sw_vec8 ahead = sw_vec8_scale(sw_vec8_along(motion, up, -sw_vec8_dot(motion, up)),
                                        1.0F / (sw_vec8_length(motion) + 1e-9F));
    for (int sign = -1; sign <= 1; sign += 2) {
        const sw_vec8 diagonal = sw_vec8_along(ahead, up, sw_f8_splat((float)sign));
        const sw_f8 inertia = coupling * (-0.5F * (float)sign);
        sw_system_add_along(&group->system, diagonal, sw_vec8_cross(at, diagonal),
                            inertia * sw_vec8_dot(sw_vec8_sub(kick, motion), diagonal), inertia);
    }
}

/* From 1 for a sphere that bobs so gently that the water closes round it, to 0 for one that
 * splashes, is much lighter than the water, or is too small for a step to follow. */
SW_INLINE sw_f8 smoothness(const sw_group *group, sw_f8 inverse_radius, sw_f8 speed,
                           sw_f8 lightness)
{
    const sw_f8 froude_squared = speed * speed * inverse_radius / (group->gravity + 1e-9F);
    const sw_f8 roughness = sw_f8_max(sw_f8_max(froude_squared * 0.35F, lightness * 0.2F),
                                      group->thinnest_layer * inverse_radius * 10.0F);
    return sw_f8_within(2.0F - 2.0F * roughness, 0.0F, 1.0F);
}

/* The waves of a heaving sphere go as the square of the force that waves would put on it (Haskind,
 * 1957). That fades fast once its top is washed, and presses against its bottom. */
SW_INLINE sw_f8 radiation(sw_f8 height, sw_f8 waterline)
{
    const sw_f8 square = waterline * waterline;
    return HALF_SUNK_WAVES *
           sw_f8_select(height > 1.0F, square * square, waterline * sw_f8_sqrt(waterline));
}

/* The share of its layer that a sphere has to set moving in a step. A splash takes its energy away.
 * Smooth flow costs half as much, and gives that back as the sphere rises (Lamb, 1932). */
SW_INLINE sw_f8 slammed(sw_f8 before, sw_f8 now, sw_f8 swept, sw_f8 early, sw_f8 smooth)
{
    const sw_f8 splashing = sw_f8_at_least(now - before, 0.0F) + early * (swept - now);
    return splashing + smooth * (0.5F * (now - before) - splashing);
}

/* Adds the forces on one sphere of each body, and returns the volume that it displaces. */
SW_INLINE sw_f8 float_ball(sw_group *group, const balls *ball, const sw_water_plane *water,
                           sw_f8 gap)
{
    const float *gains = group->gains;
    const float dt = group->dt;
    const sw_vec8 up = group->frame.y;
    const sw_vec8 motion = sw_vec8_sub(
        sw_vec8_add(group->velocity, sw_vec8_cross(group->spin, ball->at)), water->flow);
    const sw_f8 sink = sw_vec8_dot(water->gradient, motion) * dt;
    const sw_f8 inverse_radius = 1.0F / ball->radius;
    const sw_f8 disc =
        sw_f8_where(ball->present & (water->density > 0.0F), PI_F * ball->radius * ball->radius);
    const sw_f8 height = cap_height(water->depth, inverse_radius);
    const sw_f8 waterline = height * (2.0F - height); /* its radius squared, in radii */
    const facing now = cap_facing(height, disc);
    const facing before =
        cap_facing(cap_height(water->depth - sink * group->last_step, inverse_radius), disc);
    const facing swept = cap_facing(
        cap_height(water->depth + sw_f8_at_least(sink + group->fall, 0.0F), inverse_radius), disc);
    const sw_f8 volume = now.horizontal * ball->radius;

    const sw_f8 density = water->density * ball->coefficient;
    const sw_f8 lightness = density * group->model.volume;
    const sw_f8 remoteness = sw_fluid_remoteness(water->depth, ball->radius);
    const sw_f8 layer = density * ball->entrained * sw_fluid_inertia_share(remoteness);
    const sw_f8 added = layer * gains[SW_FORCE_ADDED_MASS];
    const sw_f8 slam = layer * gains[SW_FORCE_SLAMMING];
    const sw_f8 early = sw_fluid_slam_need(-group->world_velocity.y, lightness, ball->radius,
                                           group->thinnest_layer) *
                        sw_fluid_slam_share(gap, sink, sw_f8_where(group->was_wet, group->fall));
    const sw_f8 speed = sw_vec8_length(motion);
    const sw_f8 smooth = smoothness(group, inverse_radius, speed, lightness);
    const sw_f8 vented =
        venting(group->gravity * sw_f8_at_least(water->depth + ball->radius, 0.0F), speed);
    const sw_f8 leeward = SW_DRAG_LEEWARD * (1.0F - vented);
    const sw_f8 rush = density * dt * gains[SW_FORCE_DRAG] * group->model.drag *
                       sw_f8_max(speed, sw_fluid_stir(group->model.damping));
    const sw_f8 drag = 0.25F * (SW_DRAG_WINDWARD + leeward) * rush;

    /* The flow under a bobbing sphere does not separate, so it has no drag up and down. */
    const sw_f8 waves = density * dt * disc * gains[SW_FORCE_DAMPING] * group->model.damping *
                        sw_f8_sqrt(group->gravity * ball->radius) * radiation(height, waterline);
    const sw_f8 attached = smooth * sw_f8_within(4.0F * waterline, 0.0F, 1.0F);
    const sw_f8 level_drag = drag * now.horizontal;
    const sw_f8 rising_drag = drag * (1.0F - attached) * now.vertical + waves;

    /* The horizontal figures act in every direction, and the vertical's excess along `up`. */
    const sw_f8 slowing = level_drag + slam * slammed(before.horizontal, now.horizontal,
                                                      swept.horizontal, early, smooth);
    const sw_f8 slowing_excess =
        rising_drag + slam * slammed(before.vertical, now.vertical, swept.vertical, early, smooth) -
        slowing;
    const sw_f8 displaced = density * volume * gains[SW_FORCE_PRESSURE];
    const sw_vec8 pressure = sw_vec8_along(water->drive, water->gradient, -water->gravity * dt);
    const sw_f8 inertia = added * swept.horizontal + level_drag;
    const sw_f8 inertia_excess = added * swept.vertical + rising_drag - inertia;

    const sw_vec8 impulse = sw_vec8_along(sw_vec8_scale(water->kick, inertia), motion, -slowing);
    sw_system_add_at(&group->system, ball->at, sw_vec8_along(impulse, pressure, displaced),
                     inertia);
    sw_system_add_along(&group->system, up, sw_vec8_cross(ball->at, up),
                        inertia_excess * sw_vec8_dot(water->kick, up) -
                            slowing_excess * sw_vec8_dot(motion, up),
                        inertia_excess);
    if (sw_i8_any(disc * height * vented > 0.0F)) {
        const sw_f8 coupling = ((SW_DRAG_WINDWARD - leeward) * rush * vented * (1.0F - attached)) *
                               (disc * (1.0F / (3.0F * PI_F)) * waterline * sw_f8_sqrt(waterline));
        add_planing(group, ball->at, motion, water->kick, coupling);
    }
    group->wet_area += 2.0F * disc * height;
    return volume;
}

/* From the lowest sphere of each dry body to the water. */
static sw_f8 find_gap(const sw_group *group, sw_i8 chosen, uint32_t most)
{
    const sw_i8 dry = chosen & ~group->was_wet;
    sw_f8 deepest = sw_f8_splat(-INFINITY);
    for (uint32_t i = 0; i < most && sw_i8_any(dry); i++) {
        const balls ball = load_balls(group, dry, i);
        const sw_f8 depth =
            group->plane.depth + sw_vec8_dot(group->plane.gradient, ball.at) + ball.radius;
        deepest = sw_f8_select(ball.present, sw_f8_max(deepest, depth), deepest);
    }
    return sw_f8_where(dry, -deepest);
}

void SW_SIMD(sw_group_float_balls)(sw_group *group, sw_i8 chosen)
{
    uint32_t most = 0;
    for (int lane = 0; lane < group->count; lane++) {
        const uint32_t count = chosen[lane] ? group->jobs[lane].model->floats->ball_count : 0;
        most = count > most ? count : most;
    }
    const sw_f8 gap = find_gap(group, chosen, most);
    sw_f8 volume = {0};
    sw_i8 all_under = chosen;
    sw_u8 wet[SW_MAX_PONTOONS / 32] = {0};
    for (uint32_t i = 0; i < most; i++) {
        const balls ball = load_balls(group, chosen, i);
        const sw_water_plane water = water_at(group, &ball);
        const sw_f8 displaced = float_ball(group, &ball, &water, gap);
        volume += displaced;
        all_under &= ~ball.present | ((displaced > 0.0F) & (water.depth >= ball.radius));
        wet[i / 32] |= (sw_u8)(displaced > 0.0F) & (1U << i % 32);
    }
    group->submerged += sw_f8_select(all_under, sw_f8_splat(1.0F), volume / group->model.volume);
    for (int lane = 0; lane < group->count; lane++) {
        if (chosen[lane] && group->jobs[lane].model->float_mode == SW_FLOAT_PONTOONS) {
            group->flotations[lane].wet_pontoons = wet[0][lane] | (uint64_t)wet[1][lane] << 32;
        }
    }
}

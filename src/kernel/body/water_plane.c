/* Fitting a plane to the water around a point, from one sample. */
#include "kernel/body/flood/shelter.h"
#include "kernel/body/fluid.h"
#include "kernel/body/group.h"
#include "kernel/body/orbit.h"

typedef struct samples {
    sw_probe *probes;
    sw_probe_answer *answers;
    int lanes[SW_LANES];
    size_t count;
} samples;

/* The answers in lanes, in world axes. */
typedef struct readings {
    sw_f8 density, depth, curvature;
    sw_f8 slope_x, slope_z;
    sw_vec8 flow, acceleration;
} readings;

SW_INLINE sw_probe probe_at(const sw_group *group, int lane, sw_v3 point)
{
    return (sw_probe){
        .point = {point.x, point.y, point.z},
        .reach = group->model.reach[lane],
        .shortest = group->model.shortest[lane],
        .only = group->jobs[lane].from->water,
    };
}

SW_INLINE void ask(samples *taken, const sw_group *group, int lane, sw_v3 point)
{
    taken->lanes[taken->count] = lane;
    taken->probes[taken->count++] = probe_at(group, lane, point);
}

static void answer_probes(const sw_group *group, const sw_probe *probes, size_t count,
                          sw_probe_answer *answers)
{
    if (count > 0) {
        sw_water_probe(group->step->water, group->time, probes, count, answers);
    }
}

_Static_assert(offsetof(sw_probe_answer, acceleration) ==
                   offsetof(sw_probe_answer, slope) + 6 * sizeof(float),
               "an answer's slope, curvature and motion must be contiguous");

SW_INLINE readings read_answers(const samples *taken)
{
    sw_f8 rows[SW_LANES];
    readings water;
    water.density = water.depth = water.acceleration.z = (sw_f8){0};
    SW_UNROLLED
    for (int lane = 0; lane < SW_LANES; lane++) {
        rows[lane] = (sw_f8){0};
    }
    for (size_t i = 0; i < taken->count; i++) {
        const sw_probe_answer *answer = &taken->answers[i];
        const int lane = taken->lanes[i];
        if (answer->water == 0) {
            continue;
        }
        water.density[lane] = answer->density;
        water.depth[lane] = (float)(answer->level - taken->probes[i].point[1]) + answer->elevation;
        water.acceleration.z[lane] = answer->acceleration[2];
        memcpy(&rows[lane], (const char *)answer + offsetof(sw_probe_answer, slope),
               sizeof rows[0]);
    }
    sw_f8_transpose(rows);
    water.slope_x = rows[0];
    water.slope_z = rows[1];
    water.curvature = rows[2];
    water.flow = (sw_vec8){rows[3], rows[4], rows[5]};
    water.acceleration.x = rows[6];
    water.acceleration.y = rows[7];
    return water;
}

/* Pontoons that take a sample each are taken to lie level, since their rocking is no change of
 * depth.
 */
static sw_orbit find_shared_orbit(const sw_group *group, int lane)
{
    const sw_floats *floats = group->jobs[lane].model->floats;
    sw_probe points[SW_MAX_PONTOONS];
    sw_particle particles[SW_MAX_PONTOONS];
    float shares[SW_MAX_PONTOONS];
    float total = 1e-20F;
    for (uint32_t i = 0; i < floats->ball_count; i++) {
        const sw_ball *ball = &floats->balls[i];
        const sw_vec8 arm = sw_frame8_to_world(&group->frame, sw_vec8_splat(sw_v3_loadf(ball->at)));
        points[i] = probe_at(group, lane,
                             sw_v3_add(sw_group_centre(group, lane), sw_vec8_lane(&arm, lane)));
        points[i].point[1] = sw_group_centre(group, lane).y;
        shares[i] = ball->coefficient * ball->radius * ball->radius * ball->radius;
        total += shares[i];
    }
    for (uint32_t i = 0; i < floats->ball_count; i++) {
        shares[i] /= total;
    }
    return sw_orbit_find(group->step->water, group->time,
                         sw_vec8_lane(&group->world_velocity, lane), points, shares,
                         floats->ball_count, particles);
}

/* Gives the answers far under waves the motion of their particles. A grid finds its own. */
static void follow_orbits(sw_group *group, samples *taken, sw_f8 remoteness)
{
    for (size_t i = 0; i < taken->count; i++) {
        const int lane = taken->lanes[i];
        if (remoteness[lane] == 0.0F || !sw_orbit_has_waves(&taken->answers[i]) ||
            group->method[lane] == SW_METHOD_GRID) {
            continue;
        }
        sw_particle particle;
        if (group->method[lane] == SW_METHOD_WIDE_BALLS) {
            if (isnan(group->orbits[lane].offset.x)) {
                group->orbits[lane] = find_shared_orbit(group, lane);
            }
            sw_probe point = taken->probes[i];
            point.point[1] = sw_group_centre(group, lane).y;
            particle =
                sw_orbit_particle(group->step->water, group->time, &point, &group->orbits[lane]);
        } else {
            sw_orbit_find(group->step->water, group->time,
                          sw_vec8_lane(&group->world_velocity, lane), &taken->probes[i],
                          &(float){1.0F}, 1, &particle);
        }
        sw_orbit_blend(&taken->answers[i], &particle, remoteness[lane]);
    }
}

static void add_streams(const sw_group *group, const samples *taken, sw_f8 nearness,
                        sw_water_plane *plane)
{
    plane->drive = (sw_vec8){0};
    for (size_t i = 0; i < taken->count; i++) {
        const int lane = taken->lanes[i];
        if (!taken->answers[i].uneven || group->method[lane] == SW_METHOD_GRID) {
            continue;
        }
        const sw_stream stream =
            sw_water_stream(group->step->water, group->time, &taken->probes[i]);
        const sw_i8 own = sw_i8_lane(lane);
        const sw_vec8 drive = sw_frame8_to_body(
            &group->frame, sw_vec8_splat(sw_fluid_drive(&stream, group->gravity, nearness[lane])));
        const sw_vec8 acceleration =
            sw_frame8_to_body(&group->frame, sw_vec8_splat(sw_v3_loadf(stream.acceleration)));
        const sw_f8 dt = sw_f8_splat(group->dt);
        plane->drive = sw_vec8_select(own, sw_vec8_scale(drive, dt), plane->drive);
        plane->kick =
            sw_vec8_select(own, sw_vec8_along(plane->kick, acceleration, dt), plane->kick);
    }
}

/* The plane is one of equal pressure. Near the surface that is the surface itself; far below, it
 * lies across gravity less the water's acceleration. */
static void fit(sw_group *group, samples *taken, sw_water_plane *plane)
{
    for (size_t i = 0; group->loaded && i < taken->count; i++) {
        sw_shelter_answers(&group->jobs[taken->lanes[i]], &taken->answers[i], 1);
    }
    readings water = read_answers(taken);
    const sw_f8 remoteness = sw_fluid_remoteness(water.depth, group->model.radius);
    if (sw_i8_any(remoteness > 0.0F)) {
        follow_orbits(group, taken, remoteness);
        water = read_answers(taken);
    }
    const sw_f8 nearness = 1.0F - remoteness;
    plane->density = sw_group_density(group, water.density);
    plane->depth = water.depth + water.curvature * group->model.footprint;
    plane->gravity = sw_f8_at_least(group->gravity + water.acceleration.y, 0.1F * group->gravity);
    const sw_f8 tilt = remoteness / (plane->gravity + 1e-9F);
    const sw_vec8 gradient = {nearness * water.slope_x - tilt * water.acceleration.x,
                              sw_f8_splat(-1.0F),
                              nearness * water.slope_z - tilt * water.acceleration.z};
    plane->gradient = sw_frame8_to_body(&group->frame, gradient);
    plane->kick =
        sw_vec8_scale(sw_frame8_to_body(&group->frame, water.acceleration), sw_f8_splat(group->dt));
    add_streams(group, taken, nearness, plane);
    plane->flow = sw_vec8_along(sw_frame8_to_body(&group->frame, water.flow), plane->kick,
                                sw_f8_splat(-0.5F));
}

void SW_SIMD(sw_group_sample)(sw_group *group, sw_i8 chosen, const sw_vec8 *points,
                              sw_water_plane *plane)
{
    const sw_vec8 arms = sw_frame8_to_world(&group->frame, *points);
    sw_probe probes[SW_LANES];
    sw_probe_answer answers[SW_LANES];
    samples taken = {.probes = probes, .answers = answers};
    for (int lane = 0; lane < group->count; lane++) {
        if (chosen[lane]) {
            ask(&taken, group, lane,
                sw_v3_add(sw_group_centre(group, lane), sw_vec8_lane(&arms, lane)));
        }
    }
    answer_probes(group, probes, taken.count, answers);
    fit(group, &taken, plane);
}

static bool may_get_wet(const sw_group *group, int lane, sw_v3 centre)
{
    const sw_body_state *state = group->jobs[lane].from;
    if (state->motion == SW_MOTION_DISABLED || sw_step_job_is_sheltered(&group->jobs[lane])) {
        return false;
    }
    if (state->wet || (group->jobs[lane].load && group->jobs[lane].load->sheltered)) {
        return true;
    }
    const double radius = group->jobs[lane].model->floats->clearance;
    const double drop = group->fall[lane] + sw_max(-state->velocity[1], 0.0) * group->dt;
    return centre.y - radius - drop <=
           sw_water_ceiling(group->step->water, group->time, centre.x, centre.z, radius);
}

static void ask_at_centres(sw_group *group, samples *taken)
{
    group->method = (sw_i8){0};
    for (int lane = 0; lane < group->count; lane++) {
        const sw_float_method method = group->jobs[lane].model->floats->method;
        const sw_v3 centre = sw_group_centre(group, lane);
        group->flotations[lane] = (sw_flotation){.waterline = NAN};
        group->orbits[lane].offset.x = NAN;
        if (method != SW_METHOD_NONE && may_get_wet(group, lane, centre)) {
            group->method[lane] = (int32_t)method;
            ask(taken, group, lane, centre);
        }
    }
}

static void fit_at_centres(sw_group *group, samples *taken)
{
    fit(group, taken, &group->plane);
    for (size_t i = 0; i < taken->count; i++) {
        const sw_probe_answer *answer = &taken->answers[i];
        if (answer->water != 0) {
            group->flotations[taken->lanes[i]].waterline = answer->level + answer->elevation;
            group->flotations[taken->lanes[i]].water = answer->water;
            group->beds[taken->lanes[i]] = answer->bed;
        }
    }
}

void SW_SIMD(sw_groups_find_water)(sw_group *groups, size_t count)
{
    sw_probe probes[SW_GROUPS_AT_ONCE * SW_LANES];
    sw_probe_answer answers[SW_GROUPS_AT_ONCE * SW_LANES];
    samples taken[SW_GROUPS_AT_ONCE];
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        taken[i] = (samples){.probes = probes + total, .answers = answers + total};
        ask_at_centres(&groups[i], &taken[i]);
        total += taken[i].count;
    }
    answer_probes(groups, probes, total, answers);
    for (size_t i = 0; i < count; i++) {
        fit_at_centres(&groups[i], &taken[i]);
    }
}

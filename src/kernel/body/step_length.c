/* How long a step a fast body can take, judged from one that it has tried. */
#include "kernel/body/group.h"
#include "kernel/body/lines.h"

/* In one step, of a body's stride: */
#define LEAST_TRAVEL 0.125 /* braking never holds it to less */
#define MOST_PLUNGE 0.25   /* it may pass this far through the surface */
#define FIRST_PLUNGE 0.03  /* or this far as it arrives */
#define MOST_BEND 0.02     /* and the water may turn it this far from its path while it does */

#define MOST_LOSS 0.05 /* of its speed through the water, in one step */

#define MOST_SKIM 0.15 /* of its length, for a planing hull, whose lift is a stiff spring */

/* A plane fitted to the surface holds for this many metres, or for a larger body's radius. */
#define PLANE_REACH 0.5
#define MOST_LOOKS 64

/* The step that was tried, in world axes. */
typedef struct trial {
    double dt, stride;
    double speed;  /* through the water */
    sw_v3 change;  /* of its velocity through the water */
    double below;  /* from its centre of mass to its lowest point */
    double above;  /* and to its highest */
    double depth;  /* of its centre of mass */
    double plunge; /* how fast that grows */
    double reach;  /* of the plane */
} trial;

static void measure_height(const sw_step_job *job, trial *tried)
{
    const sw_model *model = job->model;
    const sw_v3 up = sw_body_up(job->from);
    const sw_v3 min = sw_v3_loadf(model->min), max = sw_v3_loadf(model->max);
    const sw_v3 size = sw_v3_sub(max, min);
    const double half = 0.5 * (fabs(up.x) * size.x + fabs(up.y) * size.y + fabs(up.z) * size.z);
    const double middle =
        sw_v3_dot(up, sw_v3_sub(sw_v3_lerp(min, max, 0.5), sw_v3_load(model->center_of_mass)));
    tried->below = sw_min(half - middle, model->radius);
    tried->above = sw_min(half + middle, model->radius);
}

static trial trial_of(const sw_group *group, int lane)
{
    const sw_water_plane *water = &group->plane;
    const sw_vec8 before = sw_vec8_sub(group->velocity, water->flow);
    const sw_vec8 after = sw_vec8_sub(sw_frame8_to_body(&group->frame, group->world_velocity),
                                      sw_vec8_add(water->flow, water->kick));
    const sw_vec8 change = sw_frame8_to_world(&group->frame, sw_vec8_sub(after, before));
    const double plunges[2] = {sw_vec8_dot(water->gradient, before)[lane],
                               sw_vec8_dot(water->gradient, after)[lane]};
    trial tried = {
        .dt = group->dt,
        .stride = group->model.stride[lane],
        .speed = sqrt((double)sw_group_travel_squared(group)[lane]) / group->dt,
        .change = sw_vec8_lane(&change, lane),
        .depth = water->depth[lane],
        .plunge = plunges[fabs(plunges[1]) > fabs(plunges[0])],
        .reach = sw_max(PLANE_REACH, group->model.radius[lane]),
    };
    measure_height(&group->jobs[lane], &tried);
    return tried;
}

/* For a body in the air: until the last point of its path that is known to be clear of the water.
 * That finds the faces of waves and the sides of pools, which are not under it yet. */
static double clear_time(const sw_group *group, int lane, const trial *tried)
{
    const sw_v3 centre = sw_group_centre(group, lane);
    const sw_v3 path = sw_v3_scale(sw_vec8_lane(&group->world_velocity, lane), tried->dt);
    const double run = sqrt(path.x * path.x + path.z * path.z);
    if (run <= tried->reach ||
        centre.y - tried->below + sw_min(path.y, 0.0) >
            sw_water_ceiling(group->step->water, group->time, centre.x + 0.5 * path.x,
                             centre.z + 0.5 * path.z, 0.5 * run + tried->reach)) {
        return INFINITY;
    }
    sw_probe probes[MOST_LOOKS];
    sw_probe_answer answers[MOST_LOOKS];
    const size_t count = (size_t)sw_min(ceil(run / tried->reach), MOST_LOOKS);
    for (size_t i = 0; i < count; i++) {
        probes[i] = (sw_probe){.reach = (float)tried->above,
                               .shortest = group->model.shortest[lane],
                               .only = group->jobs[lane].from->water};
        sw_v3_store(sw_v3_along(centre, path, (double)(i + 1) / (double)count), probes[i].point);
    }
    sw_water_probe(group->step->water, group->time, probes, count, answers);
    for (size_t i = 0; i < count; i++) {
        if (answers[i].water != 0 &&
            answers[i].level + answers[i].elevation > probes[i].point[1] - tried->below) {
            return tried->dt * sw_max((double)i / (double)count, tried->reach / run);
        }
    }
    return INFINITY;
}

/* Until it reaches the surface from either side, or passes a little further through it. */
static double crossing_time(const trial *tried)
{
    const double over = -(tried->depth + tried->below), under = tried->depth - tried->above;
    const double ahead = tried->plunge > 0.0 ? over : under;
    const double behind = tried->plunge > 0.0 ? under : over;
    if (behind > 0.0) {
        return INFINITY;
    }
    return (ahead > 0.0 ? ahead + FIRST_PLUNGE * tried->stride : MOST_PLUNGE * tried->stride) /
           (fabs(tried->plunge) + 1e-9);
}

/* For a body that the water acts on. */
static double braking_time(const trial *tried)
{
    const double slowing = MOST_LOSS * tried->speed / (sw_v3_length(tried->change) + 1e-9);
    if (tried->depth > tried->above) {
        return tried->dt * slowing;
    }
    const double turning =
        sqrt(MOST_BEND * tried->stride / (fabs(tried->change.y) * tried->dt + 1e-12));
    return sw_min(tried->dt * sw_min(slowing, turning), tried->reach / tried->speed);
}

static double skimming_time(const sw_lines *lines, const trial *tried)
{
    const bool planes = lines && lines->flatness > 0.0 && tried->depth < tried->above;
    return planes ? MOST_SKIM * lines->drafts[1].length / tried->speed : INFINITY;
}

double SW_SIMD(sw_group_longest_step)(const sw_group *group, int lane)
{
    const sw_step_job *job = &group->jobs[lane];
    if (job->model->floats->method == SW_METHOD_NONE || sw_step_job_is_sheltered(job)) {
        return INFINITY;
    }
    const trial tried = trial_of(group, lane);
    if (!(tried.speed * tried.dt > LEAST_TRAVEL * tried.stride && tried.speed < INFINITY)) {
        return INFINITY;
    }
    const double longest =
        sw_max(group->submerged[lane] > 0.0F
                   ? sw_min(braking_time(&tried), skimming_time(job->model->floats->lines, &tried))
                   : clear_time(group, lane, &tried),
               LEAST_TRAVEL * tried.stride / tried.speed);
    return group->plane.density[lane] > 0.0F ? sw_min(longest, crossing_time(&tried)) : longest;
}

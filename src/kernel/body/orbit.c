#include "kernel/body/orbit.h"

/* Each step shrinks the error by the waves' steepness at that depth. */
#define MOST_STEPS 16
#define CLOSE_ENOUGH 1.0e-4 /* metres */

/* A body that drifts at up to this many m/s keeps to the orbits that it passes through, and so to
 * its depth. A faster one meets the waves too often, or too seldom, to follow them. */
#define MOST_SLIP 0.5

_Static_assert(SW_MAX_ORBIT_POINTS >= SW_MAX_GRID_NODES, "a grid must fit");
_Static_assert(SW_MAX_ORBIT_POINTS >= SW_MAX_PONTOONS, "and so must pontoons");

static sw_probe at_rest(const sw_probe *point, sw_v3 offset)
{
    sw_probe rest = *point;
    sw_v3_store(sw_v3_sub(sw_v3_load(point->point), offset), rest.point);
    rest.reach += (float)fabs(offset.y);
    return rest;
}

sw_orbit sw_orbit_find(const sw_water *water, sw_time time, sw_v3 velocity, const sw_probe *points,
                       const float *shares, size_t count, sw_particle *particles)
{
    sw_orbit orbit = {0};
    for (int step = 0; step < MOST_STEPS; step++) {
        sw_probe rests[SW_MAX_ORBIT_POINTS];
        for (size_t i = 0; i < count; i++) {
            rests[i] = at_rest(&points[i], orbit.offset);
        }
        sw_water_particles(water, time, rests, count, orbit.slip, particles);
        sw_v3 offset = {0};
        sw_v3 slip = velocity;
        for (size_t i = 0; i < count; i++) {
            offset = sw_v3_along(offset, sw_v3_loadf(particles[i].offset), shares[i]);
            slip = sw_v3_along(slip, sw_v3_loadf(particles[i].velocity), -shares[i]);
        }
        const double kept = MOST_SLIP / sw_max(sqrt(slip.x * slip.x + slip.z * slip.z), MOST_SLIP);
        const double change = sw_v3_distance(offset, orbit.offset);
        orbit = (sw_orbit){offset, {(float)(slip.x * kept), (float)(slip.z * kept)}};
        if (change < CLOSE_ENOUGH) {
            break;
        }
    }
    return orbit;
}

sw_particle sw_orbit_particle(const sw_water *water, sw_time time, const sw_probe *point,
                              const sw_orbit *orbit)
{
    const sw_probe rest = at_rest(point, orbit->offset);
    sw_particle particle;
    sw_water_particles(water, time, &rest, 1, orbit->slip, &particle);
    return particle;
}

void sw_orbit_blend(sw_probe_answer *answer, const sw_particle *particle, float share)
{
    for (int i = 0; i < 3; i++) {
        answer->velocity[i] += share * (particle->velocity[i] - answer->velocity[i]);
        answer->acceleration[i] += share * (particle->acceleration[i] - answer->acceleration[i]);
    }
}

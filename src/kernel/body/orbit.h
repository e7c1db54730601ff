/* The water's motion around a body that lies well under the surface.
 *
 * A probe's acceleration has a mean of second order along any path, which would carry a neutral
 * body to the surface in a minute or two. A particle's has none. So such a body feels the particles
 * that rest where it would rest if it had been moving with them. */
#ifndef SW_KERNEL_BODY_ORBIT_H
#define SW_KERNEL_BODY_ORBIT_H

#include "kernel/body/floats.h"
#include "kernel/water/probe.h"

#define SW_MAX_ORBIT_POINTS 64

typedef struct sw_orbit {
    sw_v3 offset;  /* by which the waves have carried the body */
    float slip[2]; /* its own drift through the water, along x and z */
} sw_orbit;

/* Finds the particles for the points of a body with that velocity. Each point stands for a share of
 * its volume. */
sw_orbit sw_orbit_find(const sw_water *water, sw_time time, sw_v3 velocity, const sw_probe *points,
                       const float *shares, size_t count, sw_particle *particles);

/* The particle for one point of a body on that orbit. */
sw_particle sw_orbit_particle(const sw_water *water, sw_time time, const sw_probe *point,
                              const sw_orbit *orbit);

/* Moves an answer's velocity and acceleration that share of the way to a particle's. */
void sw_orbit_blend(sw_probe_answer *answer, const sw_particle *particle, float share);

static inline bool sw_orbit_has_waves(const sw_probe_answer *answer)
{
    return answer->water != 0 &&
           (answer->acceleration[0] != 0.0F || answer->acceleration[1] != 0.0F ||
            answer->acceleration[2] != 0.0F);
}

#endif

/* The evaluator as the simulation reads it. */
#ifndef SW_KERNEL_WATER_PROBE_H
#define SW_KERNEL_WATER_PROBE_H

#include <seaway/water.h>

typedef struct sw_probe {
    double point[3];
    /* The water is the one that holds the point or lies nearest below it; failing that, one whose
     * bed is at most this far above it. */
    float reach;
    /* Waves shorter than this are left out, and those up to twice as long fade in smoothly, so
     * that they cannot alias. With 0 the surface is exactly that of the public queries. */
    float shortest;
    sw_water_id only;
} sw_probe;

typedef struct sw_probe_answer {
    sw_water_id water; /* 0 if there is none; the rest is then unset */
    float density;
    double level; /* world y of the surface without waves */
    double bed;
    float elevation;       /* of the surface above `level` */
    float slope[2];        /* of the surface, along x and z */
    float curvature;       /* the Laplacian of the surface, to first order */
    float velocity[3];     /* of the water at the point, or at the surface for a point above it */
    float acceleration[3]; /* likewise */
    float head;            /* the waves' share of the pressure at the point, in metres of water */
    bool uneven;           /* its level or steady flow varies here: see sw_water_stream */
} sw_probe_answer;

/* Each probe stands alone: its answer has the same bits in any batch. */
void sw_water_probe(const sw_water *water, sw_time time, const sw_probe *probes, size_t count,
                    sw_probe_answer *answers);

typedef struct sw_still_water {
    sw_water_id water; /* 0 if there is none */
    double level;
} sw_still_water;

/* The water that a probe would find if there were no waves. It is several times cheaper. */
sw_still_water sw_water_probe_still(const sw_water *water, sw_time time, const sw_probe *probe);

/* The steady part of the water's motion, which rivers, currents and blends give it. */
typedef struct sw_stream {
    float acceleration[3]; /* of water that follows the flow */
    float grade[2];        /* the slope of the level, along x and z */
} sw_stream;

/* All zero unless the probe's answer is `uneven`. */
sw_stream sw_water_stream(const sw_water *water, sw_time time, const sw_probe *probe);

/* A particle of water on its orbit. The three vectors are exact derivatives of one path, which
 * those of a probe are only to first order in the waves' steepness. */
typedef struct sw_particle {
    float offset[3]; /* from where it would be without waves */
    float velocity[3];
    float acceleration[3]; /* by the waves */
} sw_particle;

/* The particles that would be at the probes' points without waves; zero where there is no water.
 * They meet the waves as if they moved at `slip`, along x and z, through the steady flow. */
void sw_water_particles(const sw_water *water, sw_time time, const sw_probe *probes, size_t count,
                        const float slip[2], sw_particle *particles);

/* A world y that no surface reaches within `radius` of the column; -infinity if there is no water
 * there. It evaluates no waves. */
double sw_water_ceiling(const sw_water *water, sw_time time, double x, double z, double radius);

/* A world y that the ground does not reach within `radius` of the column; -infinity if the world
 * has no terrain. */
double sw_ground_ceiling(const sw_water *water, double x, double z, double radius);

bool sw_water_states_a_bed(const sw_water *water);

/* Whether some water within `radius` of the point states a `bed` within `radius` of its height. */
bool sw_water_bed_is_near(const sw_water *water, const double point[3], double radius);

/* The world y of the highest stated `bed` that is solid under a point; -infinity if none is. It is
 * solid even while a tide has left it dry. */
double sw_water_bed_under(const sw_water *water, uint64_t tick, const double point[3]);

#endif

/* Seeded throws of bodies at targets, and the worlds that hold them. */
#ifndef SW_TESTS_SIM_THROW_WORLDS_H
#define SW_TESTS_SIM_THROW_WORLDS_H

#include <inttypes.h>
#include <stdio.h>

#include "kernel/body/model.h"
#include "tests/sim/slab.h"

#define TARGET_HALF 12.0 /* every target reaches this far from its middle, along its x and z */

enum { MAX_THROWS_IN_A_WORLD = 256, MAX_SHAPE_POINTS = 32, TARGET_COUNT = 9 };

typedef enum target_kind { TARGET_BOX, TARGET_MESH, TARGET_TERRAIN, TARGET_BED } target_kind;

typedef struct target {
    const char *name;
    target_kind kind;
    bool dynamic;
    slab mesh;
    double slope; /* that its surface nowhere exceeds */
} target;

extern const target targets[TARGET_COUNT];

typedef enum shape_kind { SHAPE_BOX, SHAPE_ROD, SHAPE_BALL, SHAPE_HULL } shape_kind;

/* The convex hull of some points, grown by a radius. */
typedef struct thrown_shape {
    shape_kind kind;
    sw_v3 points[MAX_SHAPE_POINTS];
    int point_count;
    double radius;
    double reach; /* from its origin */
} thrown_shape;

/* One body, or two alike that are joined, and the place of their own target. */
typedef struct throw_def {
    uint64_t seed;
    sw_frame target;
    thrown_shape shape;
    double mass, friction, restitution;
    int body_count;
    sw_frame poses[2];
    sw_v3 velocity, spins[2];
    const char *joint; /* its kind, or NULL. It ties a body alone to the world. */
    sw_v3 joint_at, joint_to;
    double rope_length;
} throw_def;

/* Writes the file that the target's worlds need into the scratch folder, and returns its name. A
 * target that needs none gives NULL. */
const char *write_target_file(const target *aim);

/* The seed also picks the throw's place, so any MAX_THROWS_IN_A_WORLD in a row lie far apart. */
throw_def make_throw(const target *aim, int tick_rate, uint64_t seed);

/* A world file without its first line. The bodies of seed N are "target-N", "a-N" and "b-N". */
void write_throw_world(FILE *yaml, const target *aim, int tick_rate, const throw_def *throws,
                       int count);

#endif

/* The narrow phase: the manifolds between two bodies, or a body and the ground, and for how long
 * they will do. */
#ifndef SW_KERNEL_GEOMETRY_NARROW_PHASE_H
#define SW_KERNEL_GEOMETRY_NARROW_PHASE_H

#include "kernel/geometry/collide.h"
#include "kernel/geometry/collision_mesh.h"
#include "kernel/geometry/pieces.h"
#include "kernel/water/probe.h"
#include "kernel/water/terrain.h"

#define SW_MAX_HINTS 24 /* for one pair of bodies */

/* Metres by which shapes of this half thickness, together, may come to overlap unseen. It is too
 * little for either to get past the middle of the other. */
static inline double sw_allowed_overlap(double thickness)
{
    return sw_clamp(0.4 * thickness, 0.001, 0.05);
}

/* A closest-point query for two convex pieces, which the server takes from Bullet. It gives a rough
 * axis between them and a point between them, or false if it finds none. `shapes` count on from
 * each model's `first_shape`. All is in the second's model frame, against which the first's is
 * turned by `rotation`. The ground, meshes and pairs of round pieces need no such query. */
typedef struct sw_closest_points {
    bool (*find)(void *user, const uint32_t shapes[2], const sw_v3 centres[2], sw_quat rotation,
                 sw_v3 *axis, sw_v3 *witness);
    void *user;
} sw_closest_points;

typedef struct sw_shape_pair {
    sw_closest_points closest; /* with no `find`, the kernel's own */
    const sw_model *models[2]; /* the second is NULL for the ground */
    const sw_model_pieces *pieces[2];
    uint32_t masks[2];             /* the pieces that take part */
    const sw_collision_mesh *mesh; /* of the second, if that takes part */
    const sw_water *water;         /* whose beds, at `tick`, are ground */
    const sw_terrain *terrain;     /* and so is this, unless it is NULL */
    uint64_t tick;
    double margin; /* the gap within which points are kept, even at rest */
    bool sensing;  /* no solver will keep the shapes apart */
} sw_shape_pair;

typedef struct sw_pair_motion {
    sw_frame frames[2]; /* each centre of mass, with its model's axes */
    sw_twist twists[2];
    double duration;
    double slack; /* metres by which outside forces may add to that motion */
} sw_pair_motion;

/* The cached separating axis of two pieces, which spares a closest-point query. */
typedef struct sw_piece_hint {
    sw_axis_hint axis;
    uint16_t pieces[2];
} sw_piece_hint;

typedef struct sw_hints {
    sw_piece_hint at[SW_MAX_HINTS];
    uint32_t count;
} sw_hints;

typedef struct sw_proximity {
    sw_manifold_set manifolds; /* in `space` */
    sw_transform space;
    double separation;      /* no more than the true one */
    double allowed_overlap; /* for the pieces that have manifolds */
    /* Until then, nothing overlaps by more than is allowed while the manifolds' points stay out. */
    double safe_time;
    sw_hints hints;
} sw_proximity;

void sw_narrow_phase(const sw_shape_pair *pair, const sw_pair_motion *motion,
                     const sw_piece_hint *hints, uint32_t hint_count, sw_proximity *found);

/* How fast a pair is closing along a normal, which is linear in the point. */
typedef struct sw_closing {
    double at_centre; /* of the first body */
    sw_v3 gradient;
} sw_closing;

static inline sw_closing sw_closing_along(const sw_pair_motion *motion, sw_v3 normal)
{
    const sw_twist *twists = motion->twists;
    const sw_v3 between = sw_v3_sub(motion->frames[0].origin, motion->frames[1].origin);
    return (sw_closing){
        sw_v3_dot(sw_v3_sub(sw_twist_at(twists[1], between), twists[0].linear), normal),
        sw_v3_cross(normal, sw_v3_sub(twists[1].angular, twists[0].angular))};
}

static inline double sw_closing_speed(const sw_pair_motion *motion, sw_v3 normal, sw_v3 point)
{
    const sw_closing closing = sw_closing_along(motion, normal);
    return closing.at_centre +
           sw_v3_dot(closing.gradient, sw_v3_sub(point, motion->frames[0].origin));
}

#endif

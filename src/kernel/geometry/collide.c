#include "kernel/geometry/collide.h"

/* Metres. A face's normal is preferred to another axis that does no more than this much better. */
#define FACE_PREFERENCE 5.0e-4 /* metres by which another axis must beat a face's */
#define AGREEMENT 0.002        /* between a manifold's least gap and the separation, to trust it */
#define DEEP 0.02              /* an overlap at which every face is tried */
#define FLAT_COSINE 0.96       /* faces lie flat together within this */
#define FLAT_OVERLAP 0.01      /* and while they overlap by no more than this */
#define SQUARE_ON 0.002        /* the cosine within which a direction is square to an axis */
#define CREEP 1.0e-5           /* a travel too short to be worth another axis */

typedef struct axis {
    sw_v3 normal; /* from the second shape to the first */
    double separation;
    uint16_t face, side;
} axis;

static axis free_axis(const sw_convex_pair *pair, sw_v3 normal)
{
    const sw_v3 between = sw_v3_sub(sw_support_point(pair->shapes[0], sw_v3_negate(normal)),
                                    sw_support_point(pair->shapes[1], normal));
    return (axis){normal, sw_v3_dot(between, normal), SW_NO_FACE, 0};
}

static axis face_axis(const sw_convex_pair *pair, uint16_t side, uint32_t face)
{
    const sw_placed owner = pair->shapes[side];
    const sw_face *plane = &owner.shape->faces[face];
    const sw_v3 outward = sw_transform_rotate(owner.transform, plane->normal);
    const sw_v3 lowest = sw_support_point(pair->shapes[!side], sw_v3_negate(outward));
    return (axis){side == 1 ? outward : sw_v3_negate(outward),
                  sw_v3_dot(sw_v3_sub(lowest, owner.transform->origin), outward) - plane->offset,
                  (uint16_t)face, side};
}

static void prefer(axis *best, axis offer)
{
    const double bias = (offer.face != SW_NO_FACE) - (best->face != SW_NO_FACE);
    if (offer.separation + FACE_PREFERENCE * bias > best->separation) {
        *best = offer;
    }
}

static void try_direction(const sw_convex_pair *pair, sw_v3 direction, axis *best)
{
    if (sw_v3_dot(direction, direction) > 1.0e-8) {
        prefer(best, free_axis(pair, sw_v3_unit(direction)));
    }
}

/* The axis of a sphere, capsule or cylinder. */
static void find_core(sw_placed placed, sw_v3 core[2])
{
    const sw_v3 along = sw_transform_rotate(placed.transform, placed.shape->axis);
    core[0] = sw_v3_along(sw_placed_centre(placed), along, -placed.shape->half_length);
    core[1] = sw_v3_along(sw_placed_centre(placed), along, placed.shape->half_length);
}

/* From the rim of a face to the core of a curved shape, by the shortest way. */
static sw_v3 rim_to_core(const sw_feature *face, sw_placed curved)
{
    sw_v3 core[2], nearest[2], shortest = {0};
    double least = INFINITY;
    find_core(curved, core);
    for (uint32_t i = 0, last = face->count - 1; i < face->count; last = i++) {
        sw_segments_nearest(core, (const sw_v3[]){face->points[last], face->points[i]}, nearest);
        const sw_v3 way = sw_v3_sub(nearest[0], nearest[1]);
        shortest = sw_v3_dot(way, way) < least ? way : shortest;
        least = sw_min(sw_v3_dot(way, way), least);
    }
    return shortest;
}

/* A rough axis that is a degree off misses by metres at the far end of a quay. The true one is
 * square to the faces or edges that it nearly is square to. */
static axis refine(const sw_convex_pair *pair, axis rough)
{
    axis best = rough;
    sw_v3 edges[2];
    for (uint16_t side = 0; side < 2; side++) {
        const sw_v3 outward = side == 1 ? rough.normal : sw_v3_negate(rough.normal);
        sw_feature feature;
        sw_support_feature(pair->shapes[side], outward, &feature);
        if (feature.face != SW_NO_FACE) {
            prefer(&best, face_axis(pair, side, feature.face));
        } else if (feature.count > 2) {
            try_direction(pair, sw_v3_scale(feature.normal, side == 1 ? 1.0 : -1.0), &best);
        }
        if (pair->shapes[!side].shape->kind != SW_CONVEX_POLYHEDRON) {
            const sw_v3 way = rim_to_core(&feature, pair->shapes[!side]);
            try_direction(pair, side == 1 ? way : sw_v3_negate(way), &best);
        }
        const sw_v3 edge = edges[side] = sw_support_edge(pair->shapes[side], outward);
        if (sw_v3_dot(edge, edge) > 0.0) {
            try_direction(pair, sw_v3_along(rough.normal, edge, -sw_v3_dot(rough.normal, edge)),
                          &best);
        }
    }
    const sw_v3 across = sw_v3_cross(edges[0], edges[1]);
    try_direction(pair, sw_v3_scale(across, copysign(1.0, sw_v3_dot(across, rough.normal))), &best);
    return best;
}

static void try_every_face(const sw_convex_pair *pair, axis *best)
{
    for (uint16_t side = 2; side-- > 0;) {
        for (uint32_t face = 0; face < pair->shapes[side].shape->face_count; face++) {
            prefer(best, face_axis(pair, side, face));
        }
    }
}

/* A closest-point query may miss the flat side of a disc altogether. */
static void try_caps(const sw_convex_pair *pair, axis *best)
{
    const sw_v3 between =
        sw_v3_sub(sw_placed_centre(pair->shapes[0]), sw_placed_centre(pair->shapes[1]));
    for (int side = 0; side < 2; side++) {
        const sw_placed placed = pair->shapes[side];
        if (placed.shape->kind == SW_CONVEX_CYLINDER) {
            const sw_v3 along = sw_transform_rotate(placed.transform, placed.shape->axis);
            try_direction(pair, sw_v3_scale(along, copysign(1.0, sw_v3_dot(along, between))), best);
        }
    }
}

/* How the features along an axis overlap. */
typedef struct overlap {
    double least_gap;
    double facing; /* the cosine between them, if both are faces */
    uint16_t faces[2];
} overlap;

static overlap collide_on(const sw_convex_pair *pair, axis chosen, sw_collision *found)
{
    found->separation = chosen.separation;
    found->hint = (sw_axis_hint){
        .separation = (float)chosen.separation, .face = chosen.face, .side = chosen.side};
    sw_v3_storef(chosen.normal, found->hint.normal);
    found->manifold.normal = chosen.normal;
    found->manifold.count = 0;
    if (chosen.separation > pair->reach) {
        return (overlap){.least_gap = INFINITY};
    }
    sw_feature features[2];
    for (uint16_t side = 0; side < 2; side++) {
        if (chosen.face != SW_NO_FACE && chosen.side == side) {
            sw_face_feature(pair->shapes[side], chosen.face, &features[side]);
        } else {
            sw_support_feature(pair->shapes[side],
                               side == 1 ? chosen.normal : sw_v3_negate(chosen.normal),
                               &features[side]);
        }
    }
    const bool faces = features[0].count > 2 && features[1].count > 2;
    return (overlap){
        sw_manifold_clip(&features[0], &features[1], chosen.normal, pair->reach, &found->manifold),
        faces ? -sw_v3_dot(features[0].normal, features[1].normal) : 0.0,
        {features[0].face, features[1].face}};
}

/* Whether the shapes stay apart along an axis, and close along it much less than by `closing`. */
static bool lets_pass(const sw_convex_pair *pair, axis offer, double closing)
{
    const double approach = sw_max(-sw_v3_dot(offer.normal, pair->travel), 0.0);
    return offer.separation - approach >= -SW_SEAM_DEPTH && approach < 0.5 * closing;
}

/* A face that the whole manifold lies on or outside, and that lets the shapes pass. */
static bool find_passing_face(const sw_convex_pair *pair, const sw_manifold *manifold,
                              uint16_t side, axis *passing)
{
    const sw_placed owner = pair->shapes[side];
    const double closing = -sw_v3_dot(manifold->normal, pair->travel);
    sw_v3 points[SW_MANIFOLD_POINTS];
    for (uint32_t i = 0; i < manifold->count; i++) {
        const sw_contact_point *point = &manifold->points[i];
        points[i] = sw_transform_to_local(
            owner.transform, sw_v3_along(point->at, manifold->normal, side == 1 ? -point->gap : 0));
    }
    for (uint32_t face = 0; face < owner.shape->face_count; face++) {
        const sw_face *plane = &owner.shape->faces[face];
        uint32_t outside = 0;
        while (outside < manifold->count &&
               sw_v3_dot(plane->normal, points[outside]) - plane->offset >= -SW_SEAM_DEPTH) {
            outside++;
        }
        if (outside == manifold->count) {
            *passing = face_axis(pair, side, face);
            if (lets_pass(pair, *passing, closing)) {
                return true;
            }
        }
    }
    return false;
}

/* Whether a manifold is too wide to lie along the rim of a face. */
static bool is_broad(const sw_manifold *manifold)
{
    if (manifold->count < 3) {
        return false;
    }
    const sw_contact_point *points = manifold->points;
    const sw_v3 sides[2] = {sw_v3_sub(points[1].at, points[0].at),
                            sw_v3_sub(points[2].at, points[0].at)};
    const sw_v3 area = sw_v3_cross(sides[0], sides[1]);
    return sw_v3_dot(area, area) >
           16.0 * SW_SEAM_DEPTH * SW_SEAM_DEPTH *
               (sw_v3_dot(sides[0], sides[0]) + sw_v3_dot(sides[1], sides[1]));
}

/* A manifold stands for a whole plane, so it would stop a shape that is only passing a corner or
 * sliding over a seam. Those take an axis along which they stay apart. */
static void avoid_ghost_collision(const sw_convex_pair *pair, sw_collision *found)
{
    const sw_manifold *manifold = &found->manifold;
    const double closing = -sw_v3_dot(manifold->normal, pair->travel);
    if (manifold->count == 0 || closing < sw_max(manifold->points[0].gap - SW_CLOSED_GAP, CREEP) ||
        found->separation < -SW_SEAM_DEPTH || is_broad(manifold)) {
        return;
    }
    const double speed = sw_v3_length(pair->travel);
    axis passing;
    if (closing < 0.02 * speed) {
        return; /* it is sliding along this very plane */
    }
    bool passes = find_passing_face(pair, manifold, 1, &passing) ||
                  find_passing_face(pair, manifold, 0, &passing);
    if (!passes && found->hint.face == SW_NO_FACE && closing < 0.999 * speed) {
        passing = free_axis(pair, sw_v3_unit(sw_v3_along(manifold->normal, pair->travel,
                                                         closing / (speed * speed))));
        passes = passing.separation >= -0.25 * SW_SEAM_DEPTH;
    }
    if (passes) {
        collide_on(pair, passing, found);
    }
}

/* A point beside the line along which a curved side touches would give its spin a lever. */
static sw_v3 onto_curved_side(sw_placed placed, sw_v3 outward, sw_v3 point)
{
    if (placed.shape->kind == SW_CONVEX_POLYHEDRON) {
        return point;
    }
    sw_feature side;
    sw_v3 nearest[2] = {point};
    sw_support_feature(placed, outward, &side);
    if (side.count <= 2) {
        sw_segments_nearest(side.points, (const sw_v3[]){point, point}, nearest);
    }
    return nearest[0];
}

/* A face's normal is still preferred for a curved shape that is just past its rim, and clipping
 * then finds no point. It meets the rim instead. */
static bool meets_rim(const sw_convex_pair *pair, axis *chosen)
{
    const sw_placed curved = pair->shapes[!chosen->side];
    if (chosen->face == SW_NO_FACE || curved.shape->kind == SW_CONVEX_POLYHEDRON) {
        return false;
    }
    sw_feature face;
    sw_face_feature(pair->shapes[chosen->side], chosen->face, &face);
    const sw_v3 way = rim_to_core(&face, curved);
    chosen->face = SW_NO_FACE;
    try_direction(pair, chosen->side == 1 ? way : sw_v3_negate(way), chosen);
    return true;
}

/* Corners and curved sides meet at a point that clipping may miss. */
static void collide_at(const sw_convex_pair *pair, axis chosen, sw_v3 witness, sw_collision *found)
{
    overlap clipped = collide_on(pair, chosen, found);
    if (chosen.separation <= pair->reach && isinf(clipped.least_gap) && meets_rim(pair, &chosen)) {
        clipped = collide_on(pair, chosen, found);
    }
    if (chosen.separation <= pair->reach && chosen.face == SW_NO_FACE &&
        clipped.least_gap > chosen.separation + 0.1 * AGREEMENT) {
        const sw_v3 lowest = sw_support_point(pair->shapes[0], sw_v3_negate(chosen.normal));
        witness = onto_curved_side(pair->shapes[1], chosen.normal, witness);
        witness = onto_curved_side(pair->shapes[0], sw_v3_negate(chosen.normal), witness);
        const double rise = sw_v3_dot(sw_v3_sub(lowest, witness), chosen.normal);
        sw_manifold_add(
            &found->manifold,
            (sw_contact_point){sw_v3_along(witness, chosen.normal, rise), chosen.separation});
    }
    avoid_ghost_collision(pair, found);
}

void sw_collide_along(const sw_convex_pair *pair, sw_v3 direction, sw_v3 witness,
                      sw_collision *found)
{
    axis best = free_axis(pair, direction);
    prefer(&best, free_axis(pair, sw_v3_negate(direction)));
    try_caps(pair, &best);
    if (best.separation <= pair->reach) {
        best = refine(pair, best);
    }
    if (best.separation <
        -sw_min(DEEP, pair->shapes[0].shape->thickness + pair->shapes[1].shape->thickness)) {
        try_every_face(pair, &best);
    }
    collide_at(pair, best, witness, found);
}

/* Spheres, capsules and the sides of cylinders lie apart along the shortest way between their
 * cores. False where the end of a cylinder is nearest. */
static bool collide_curved(const sw_convex_pair *pair, sw_collision *found)
{
    sw_v3 cores[2][2];
    find_core(pair->shapes[0], cores[0]);
    find_core(pair->shapes[1], cores[1]);
    sw_v3 nearest[2];
    sw_segments_nearest(cores[0], cores[1], nearest);
    sw_v3 direction = sw_v3_sub(nearest[0], nearest[1]);
    const double distance = sw_v3_length(direction);
    for (int side = 0; side < 2; side++) {
        const sw_convex *shape = pair->shapes[side].shape;
        const sw_v3 along = sw_transform_rotate(pair->shapes[side].transform, shape->axis);
        if (shape->kind == SW_CONVEX_CYLINDER &&
            (distance < shape->radius + 0.9 * pair->shapes[!side].shape->radius ||
             fabs(sw_v3_dot(direction, along)) > SQUARE_ON * distance)) {
            return false;
        }
    }
    if (distance < 1.0e-8) {
        direction = sw_v3_across(
            sw_transform_rotate(pair->shapes[1].transform, pair->shapes[1].shape->axis));
    }
    collide_at(pair, free_axis(pair, sw_v3_unit(direction)), nearest[0], found);
    return true;
}

/* The separation along a face bounds the distance from below, and the least gap from above. */
static bool face_still_holds(const sw_convex_pair *pair, const sw_axis_hint *hint,
                             sw_collision *found)
{
    const axis last = face_axis(pair, hint->side, hint->face);
    overlap clipped = collide_on(pair, last, found);
    if (last.separation > pair->reach) {
        return true;
    }
    if (clipped.least_gap < sw_min(hint->separation - AGREEMENT, -FLAT_OVERLAP)) {
        return false;
    }
    if (clipped.least_gap > last.separation + AGREEMENT) {
        const uint16_t other = clipped.faces[!hint->side];
        if (clipped.facing <= FLAT_COSINE || other == SW_NO_FACE) {
            return false;
        }
        /* A tilted crate stands on the floor's face, and not the floor on the crate's. */
        axis chosen = face_axis(pair, !hint->side, other);
        if (chosen.separation > last.separation + AGREEMENT) {
            clipped = collide_on(pair, chosen, found);
        } else {
            chosen = last;
        }
        if (chosen.separation > pair->reach) {
            return true;
        }
        if (!isfinite(clipped.least_gap) ||
            !pair->shapes[chosen.side].shape->faces[chosen.face].sharp) {
            return false;
        }
    }
    found->hint.separation = (float)clipped.least_gap;
    found->separation = clipped.least_gap;
    avoid_ghost_collision(pair, found);
    return true;
}

/* Polyhedra so far sunk that one holds the other's centre leave by a face. */
static bool collide_deeply(const sw_convex_pair *pair, sw_collision *found)
{
    const sw_convex *first = pair->shapes[0].shape, *second = pair->shapes[1].shape;
    const sw_v3 centre = sw_placed_centre(pair->shapes[0]);
    if (first->face_count == 0 || second->face_count == 0 ||
        sw_v3_distance(centre, sw_placed_centre(pair->shapes[1])) >
            sw_min(first->thickness, second->thickness)) {
        return false;
    }
    axis best = face_axis(pair, 1, 0);
    try_every_face(pair, &best);
    collide_on(pair, best, found);
    return true;
}

bool sw_collide_known(const sw_convex_pair *pair, const sw_axis_hint *hint, sw_collision *found)
{
    if (pair->shapes[0].shape->kind != SW_CONVEX_POLYHEDRON &&
        pair->shapes[1].shape->kind != SW_CONVEX_POLYHEDRON && collide_curved(pair, found)) {
        return true;
    }
    if (!hint) {
        return collide_deeply(pair, found);
    }
    if (hint->face < pair->shapes[hint->side].shape->face_count) {
        return face_still_holds(pair, hint, found);
    }
    const axis last = free_axis(pair, sw_v3_unit(sw_v3_loadf(hint->normal)));
    if (last.separation > pair->reach) {
        collide_on(pair, last, found);
    }
    return last.separation > pair->reach;
}

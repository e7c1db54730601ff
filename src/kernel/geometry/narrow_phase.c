/* All is worked out in the second body's model frame, where that body stands still. Safe times are
 * those of conservative advancement (Mirtich, 1996). */
#include "kernel/geometry/narrow_phase.h"

#include "kernel/geometry/surface.h"

#define FURTHEST_LOOK 0.5 /* metres around a piece in which triangles are measured */

static const sw_transform unmoved = {
    .x = {1.0, 0.0, 0.0}, .y = {0.0, 1.0, 0.0}, .z = {0.0, 0.0, 1.0}};

typedef struct search {
    const sw_shape_pair *pair;
    const sw_pair_motion *motion;
    const sw_piece_hint *hints;
    uint32_t hint_count;
    sw_proximity *found;
    /* The first body. */
    sw_frame frame;
    sw_transform transform;
    sw_v3 centre_of_mass;
    sw_twist twist;
    double spin;
    double swerve; /* a speed that bounds how the second body's turning bends its path */
} search;

/* One of the first body's pieces. */
typedef struct moving_piece {
    uint32_t index;
    sw_placed placed;
    sw_v3 centre, velocity;
    double swerve;  /* a speed that bounds its centre's departure from a straight line */
    double turning; /* and one that bounds how turning about that moves its surface */
    double speed;   /* which bounds all its motion */
} moving_piece;

/* From the frame of a centre of mass, which is at `arm` in the model. */
static inline sw_transform model_transform(sw_frame centre, sw_v3 arm)
{
    sw_transform transform = sw_transform_of(centre);
    if (arm.x != 0.0 || arm.y != 0.0 || arm.z != 0.0) {
        transform.origin = sw_v3_sub(transform.origin, sw_transform_rotate(&transform, arm));
    }
    return transform;
}

static void place_first_body(search *s)
{
    const sw_frame *frames = s->motion->frames;
    const sw_twist *twists = s->motion->twists;
    sw_transform *axes = &s->found->space;
    const sw_model *const *models = s->pair->models;
    *axes =
        model_transform(frames[1], models[1] ? sw_v3_load(models[1]->center_of_mass) : (sw_v3){0});
    s->centre_of_mass = sw_transform_to_local(axes, frames[0].origin);
    s->frame.rotation = sw_quat_mul(sw_quat_inverse(frames[1].rotation), frames[0].rotation);
    s->transform = model_transform((sw_frame){s->centre_of_mass, s->frame.rotation},
                                   sw_v3_load(models[0]->center_of_mass));
    s->frame.origin = s->transform.origin;

    const sw_v3 between = sw_v3_sub(frames[0].origin, frames[1].origin);
    const sw_v3 carried = sw_v3_cross(twists[1].angular, between);
    const sw_v3 passing = sw_v3_sub(twists[0].linear, twists[1].linear);
    s->twist =
        (sw_twist){sw_transform_unrotate(axes, sw_v3_sub(passing, carried)),
                   sw_transform_unrotate(axes, sw_v3_sub(twists[0].angular, twists[1].angular))};
    s->spin = sw_v3_length(s->twist.angular);
    const double turn = sw_v3_length(twists[1].angular) * s->motion->duration;
    s->swerve =
        turn > 0.0 ? sw_min(turn, 2.0) * sw_v3_length(sw_v3_along(passing, carried, -0.5)) : 0.0;
}

static moving_piece place_piece(const search *s, uint32_t index)
{
    const sw_convex *shape = &s->pair->pieces[0]->at[index];
    moving_piece piece = {.index = index, .placed = {shape, &s->transform}};
    piece.centre = sw_placed_centre(piece.placed);
    const sw_v3 swing = sw_v3_cross(s->twist.angular, sw_v3_sub(piece.centre, s->centre_of_mass));
    piece.velocity = sw_v3_add(s->twist.linear, swing);
    piece.swerve =
        s->swerve + sw_v3_length(swing) * sw_min(0.5 * s->spin * s->motion->duration, 2.0);
    piece.turning = s->spin * shape->extent;
    if (shape->kind != SW_CONVEX_POLYHEDRON) { /* spinning about its axis moves no surface */
        const sw_v3 axis = sw_transform_rotate(&s->transform, shape->axis);
        piece.turning = sw_v3_length(sw_v3_cross(s->twist.angular, axis)) *
                        (shape->kind == SW_CONVEX_ROUND ? shape->half_length : shape->extent);
    }
    piece.speed = sw_v3_length(piece.velocity) + piece.swerve + piece.turning;
    return piece;
}

static double reach_of(const search *s, const moving_piece *piece, double allowed)
{
    return s->pair->margin + sw_min(piece->speed * s->motion->duration + s->motion->slack, allowed);
}

static sw_v3 travel_of(const search *s, const moving_piece *piece)
{
    return sw_v3_scale(piece->velocity, s->pair->sensing ? 0.0 : s->motion->duration);
}

static void limit_time(const search *s, double distance, double speed)
{
    if (distance < s->found->safe_time * speed) {
        s->found->safe_time = distance / speed;
    }
}

/* A plane with the piece `separation` in front of it, and the other shape behind. */
typedef struct separating_plane {
    sw_v3 normal;
    double separation;
    bool held; /* by a manifold, so that only turning can take the piece through it */
} separating_plane;

static double approach_speed(const search *s, const moving_piece *piece,
                             const separating_plane *plane)
{
    const double tilting = sw_v3_length(sw_v3_cross(s->twist.angular, plane->normal));
    const double bending =
        piece->swerve + sw_min(piece->turning, tilting * piece->placed.shape->extent);
    return plane->held ? bending : bending - sw_v3_dot(piece->velocity, plane->normal);
}

static void note_plane(const search *s, const moving_piece *piece, const separating_plane *plane,
                       double reach, double allowed)
{
    sw_proximity *found = s->found;
    const double leeway = plane->held ? allowed : plane->separation > reach ? 0.0 : 0.5 * allowed;
    found->separation = sw_min(found->separation, plane->separation);
    found->allowed_overlap =
        plane->held ? sw_min(found->allowed_overlap, allowed) : found->allowed_overlap;
    limit_time(s, sw_max(plane->separation, 0.0) + leeway, approach_speed(s, piece, plane));
}

/* Whether a sphere around the moving piece stays clear of a box around the other. */
static bool stays_far(const search *s, const moving_piece *piece, const sw_convex *other,
                      double reach)
{
    const sw_v3 offset =
        sw_v3_sub(piece->centre, sw_v3_min(sw_v3_max(piece->centre, other->min), other->max));
    const double distance = sw_v3_length(offset);
    const double separation = distance - piece->placed.shape->extent;
    if (separation <= reach ||
        separation <=
            (piece->swerve - sw_v3_dot(piece->velocity, offset) / distance) * s->motion->duration) {
        return false;
    }
    s->found->separation = sw_min(s->found->separation, separation);
    return true;
}

static const sw_axis_hint *find_hint(const search *s, uint32_t first, uint32_t second)
{
    for (const sw_piece_hint *hint = s->hints; hint < s->hints + s->hint_count; hint++) {
        if (hint->pieces[0] == first && hint->pieces[1] == second) {
            return &hint->axis;
        }
    }
    return NULL;
}

static void collide_along_closest(const search *s, const sw_convex_pair *pair,
                                  const uint32_t pieces[2], sw_collision *collision)
{
    const sw_closest_points *closest = &s->pair->closest;
    const uint32_t shapes[2] = {s->pair->pieces[0]->first_shape + pieces[0],
                                s->pair->pieces[1]->first_shape + pieces[1]};
    const sw_v3 centres[2] = {sw_frame_to_world(s->frame, pair->shapes[0].shape->centre),
                              pair->shapes[1].shape->centre};
    sw_v3 axis, witness;
    if (closest->find
            ? !closest->find(closest->user, shapes, centres, s->frame.rotation, &axis, &witness)
            : !sw_gjk_shapes(pair->shapes, &axis, &witness)) {
        /* As for shapes with one centre. Any axis gives a true, if poor, separation. */
        const sw_v3 between = sw_v3_sub(centres[0], centres[1]);
        axis = sw_v3_dot(between, between) > 1.0e-12 ? sw_v3_unit(between) : (sw_v3){0.0, 1.0, 0.0};
        witness = centres[0];
    }
    sw_collide_along(pair, axis, witness, collision);
}

static void collide_pieces(const search *s, const moving_piece *piece, uint32_t index)
{
    const sw_convex *other = &s->pair->pieces[1]->at[index];
    const double allowed = sw_allowed_overlap(piece->placed.shape->thickness + other->thickness);
    const sw_convex_pair pair = {
        {piece->placed, {other, &unmoved}}, reach_of(s, piece, allowed), travel_of(s, piece)};
    if (stays_far(s, piece, other, pair.reach)) {
        return;
    }
    sw_collision collision;
    if (!sw_collide_known(&pair, find_hint(s, piece->index, index), &collision)) {
        collide_along_closest(s, &pair, (const uint32_t[]){piece->index, index}, &collision);
    }
    sw_hints *hints = &s->found->hints;
    if (hints->count < SW_MAX_HINTS) {
        hints->at[hints->count++] =
            (sw_piece_hint){collision.hint, {(uint16_t)piece->index, (uint16_t)index}};
    }
    sw_manifold_set_add(&s->found->manifolds, &collision.manifold);
    const separating_plane plane = {collision.manifold.normal, collision.separation,
                                    collision.manifold.count > 0 && !s->pair->sensing};
    note_plane(s, piece, &plane, pair.reach, allowed);
}

static void prepare_query(const search *s, const moving_piece *piece, sw_surface_query *query)
{
    query->placed = piece->placed;
    query->reach = reach_of(s, piece, sw_allowed_overlap(piece->placed.shape->thickness));
    query->travel = travel_of(s, piece);
    query->clearance = query->reach + sw_min(piece->speed * s->motion->duration, FURTHEST_LOOK);
    query->manifolds = &s->found->manifolds;
}

/* Against the mesh, or else the terrain. A triangle that is out of reach may lie in any direction.
 */
static void collide_triangles(const search *s, const moving_piece *piece, const sw_terrain *terrain)
{
    const double allowed = sw_allowed_overlap(piece->placed.shape->thickness);
    sw_surface_query query;
    prepare_query(s, piece, &query);
    if (terrain) {
        sw_collide_terrain(&query, terrain);
    } else {
        sw_collide_mesh(&query, s->pair->mesh);
    }
    const bool near = query.clearance <= query.reach;
    s->found->separation = sw_min(s->found->separation, query.clearance);
    s->found->allowed_overlap =
        near ? sw_min(s->found->allowed_overlap, allowed) : s->found->allowed_overlap;
    limit_time(s, near ? query.reach + 0.5 * allowed : query.clearance, piece->speed);
}

static void collide_bed(const search *s, const moving_piece *piece, double bed)
{
    static const sw_v3 up = {0.0, 1.0, 0.0};
    sw_surface_query query;
    prepare_query(s, piece, &query);
    query.clearance = INFINITY;
    sw_collide_plane(&query, (sw_v3){piece->centre.x, bed, piece->centre.z}, up);
    const separating_plane plane = {up, query.clearance, query.clearance <= query.reach};
    note_plane(s, piece, &plane, query.reach, sw_allowed_overlap(piece->placed.shape->thickness));
}

/* What the first body can rest on. */
typedef struct ground {
    const sw_terrain *terrain;
    double bed;
} ground;

static double top_of(const search *s)
{
    double top = -INFINITY;
    for (uint32_t left = s->pair->masks[0]; left != 0; left &= left - 1) {
        const sw_placed placed = {&s->pair->pieces[0]->at[__builtin_ctz(left)], &s->transform};
        top = sw_max(top, sw_support_point(placed, (sw_v3){0.0, 1.0, 0.0}).y);
    }
    return top;
}

/* A bed counts if the body's middle is over it now, or will be by the end of its motion. */
static ground find_ground(const search *s)
{
    const sw_model *model = s->pair->models[0];
    const sw_water *water = s->pair->water;
    const sw_v3 middle = sw_transform_to_world(
        &s->transform, sw_v3_lerp(sw_v3_loadf(model->min), sw_v3_loadf(model->max), 0.5));
    const sw_v3 later = sw_v3_along(middle, s->twist.linear, s->motion->duration);
    ground found = {s->pair->terrain,
                    sw_max(sw_water_bed_under(water, s->pair->tick,
                                              (const double[]){middle.x, middle.y, middle.z}),
                           sw_water_bed_under(water, s->pair->tick,
                                              (const double[]){later.x, middle.y, later.z}))};
    if (found.terrain) {
        const double height = sw_terrain_height(found.terrain, middle.x, middle.z, NULL);
        found.terrain =
            middle.y < height && top_of(s) + SW_CAVE_DEPTH < height ? NULL : found.terrain;
    }
    return found;
}

void sw_narrow_phase(const sw_shape_pair *pair, const sw_pair_motion *motion,
                     const sw_piece_hint *hints, uint32_t hint_count, sw_proximity *found)
{
    found->manifolds.count = found->manifolds.cut = found->hints.count = 0;
    found->separation = found->safe_time = INFINITY;
    found->allowed_overlap = sw_allowed_overlap(INFINITY);
    search s;
    s.pair = pair;
    s.motion = motion;
    s.hints = hints;
    s.hint_count = hint_count;
    s.found = found;
    place_first_body(&s);
    const ground under = pair->models[1] ? (ground){NULL, -INFINITY} : find_ground(&s);
    for (uint32_t left = pair->masks[0]; left != 0; left &= left - 1) {
        const moving_piece piece = place_piece(&s, (uint32_t)__builtin_ctz(left));
        for (uint32_t others = pair->masks[1]; others != 0; others &= others - 1) {
            collide_pieces(&s, &piece, (uint32_t)__builtin_ctz(others));
        }
        if (pair->mesh || under.terrain) {
            collide_triangles(&s, &piece, under.terrain);
        }
        if (isfinite(under.bed)) {
            collide_bed(&s, &piece, under.bed);
        }
    }
}

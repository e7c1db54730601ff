/* Nothing passes into or through the ground or a solid body.
 *
 * A pair is watched from the first tick at which it does not overlap. From then on the centre of
 * each convex piece of one must have had a way from where it was to where it is that misses the
 * other. Only that first finding uses the simulation's own collision detection. */
#include "kernel/geometry/mesh_ray.h"
#include "kernel/island/box.h"
#include "kernel/island/graph.h"
#include "tests/sessions/checks/checks.h"

#define GROUND MOST_SLOTS
#define CLEAR (-0.003) /* the least gap of a pair that does not overlap */
#define PRESSED 0.05   /* and the greatest of one that may be pressing */

enum { MOST_MODELS = 64 };

typedef struct watched {
    sw_contact_body body; /* what the narrow phase needs of it */
    sw_body_state state;
    bool solid, walks;
    double bed;
} watched;

static watched before[MOST_SLOTS], now[MOST_SLOTS];
static bool armed[MOST_SLOTS][MOST_SLOTS + 1], freeing[MOST_SLOTS];
static struct {
    const sw_model *model;
    sw_model_pieces *pieces;
} models[MOST_MODELS];

void forget_passages(void)
{
    for (size_t i = 0; i < MOST_MODELS && models[i].model; i++) {
        sw_model_pieces_destroy(models[i].pieces);
        models[i].model = NULL;
    }
    memset(now, 0, sizeof now);
}

bool is_being_freed(uint32_t slot)
{
    return freeing[slot];
}

static const sw_model_pieces *pieces_of(const sw_model *model)
{
    for (size_t i = 0; i < MOST_MODELS; i++) {
        if (!models[i].model) {
            models[i].model = model;
            models[i].pieces = sw_model_pieces_create(model);
        }
        if (models[i].model == model) {
            return models[i].pieces;
        }
    }
    fail(INVALID, "the checks have room for %d models", MOST_MODELS);
}

/* `second` may be GROUND. */
static double gap_between(const game *g, uint32_t first, uint32_t second, double within)
{
    const sw_world *world = sw_sim_world(g->rig.sim);
    const sw_graph graph = {.step = {sw_world_water(world), .tick = sw_sim_tick(g->rig.sim)},
                            .terrain = sw_world_terrain(world)};
    const sw_contact_body *a = &now[first].body, *b = second == GROUND ? NULL : &now[second].body;
    if (b && !sw_comes_first(a, b)) {
        a = b;
        b = &now[first].body;
    }
    sw_shape_pair shapes = sw_graph_shapes(&graph, a, b);
    shapes.margin = within;
    const sw_pair_motion still = {.frames = {a->frame, b ? b->frame : (sw_frame){.rotation.w = 1}}};
    sw_proximity found;
    sw_narrow_phase(&shapes, &still, NULL, 0, &found);
    double gap = found.separation < 0.0 ? found.separation : INFINITY;
    for (uint32_t i = 0; i < found.manifolds.count; i++) {
        gap = sw_min(gap, found.manifolds.groups[i].gap);
    }
    return gap;
}

/* The share of a segment that lies behind a plane narrows `span`. */
static void clip(double span[2], double from, double to)
{
    if (from > 0.0 && to > 0.0) {
        span[0] = INFINITY;
    } else if (from > 0.0) {
        span[0] = sw_max(span[0], from / (from - to));
    } else if (to > 0.0) {
        span[1] = sw_min(span[1], from / (from - to));
    }
}

/* Whether a segment comes deeper than `depth` into a piece. */
static bool enters(const sw_convex *piece, sw_v3 from, sw_v3 to, double depth)
{
    double span[2] = {0.0, 1.0};
    for (const sw_face *face = piece->faces; face < piece->faces + piece->face_count; face++) {
        clip(span, sw_v3_dot(face->normal, from) - face->offset + depth,
             sw_v3_dot(face->normal, to) - face->offset + depth);
    }
    for (int end = -1; end <= 1 && piece->kind == SW_CONVEX_CYLINDER; end += 2) {
        const double cap = end * sw_v3_dot(piece->axis, piece->centre) + piece->half_length - depth;
        clip(span, end * sw_v3_dot(piece->axis, from) - cap,
             end * sw_v3_dot(piece->axis, to) - cap);
    }
    if (span[0] > span[1] || piece->kind == SW_CONVEX_POLYHEDRON) {
        return span[0] <= span[1];
    }
    sw_v3 nearest[2];
    sw_segments_nearest((sw_v3[]){sw_v3_lerp(from, to, span[0]), sw_v3_lerp(from, to, span[1])},
                        (sw_v3[]){sw_v3_along(piece->centre, piece->axis, -piece->half_length),
                                  sw_v3_along(piece->centre, piece->axis, piece->half_length)},
                        nearest);
    return sw_v3_distance(nearest[0], nearest[1]) < piece->radius - depth;
}

/* The way of one piece's centre, in the frame of the body that should stop it. */
typedef struct way {
    const sw_convex *piece;
    const sw_model_pieces *pieces;
    uint32_t mask;
    const sw_collision_mesh *mesh;
} way;

static bool is_blocked(const way *w, sw_v3 from, sw_v3 to)
{
    for (uint32_t left = w->mask; left != 0; left &= left - 1) {
        const sw_convex *other = &w->pieces->at[__builtin_ctz(left)];
        const double unseen = 1.25 * sw_allowed_overlap(w->piece->thickness + other->thickness);
        if (enters(other, from, to, sw_max(unseen - w->piece->thickness, 0.0))) {
            return true;
        }
    }
    sw_v3 normal;
    return w->mesh && sw_v3_distance(from, to) > 0.0 &&
           sw_ray_mesh(w->mesh, from, sw_v3_sub(to, from), &normal) <= 1.0;
}

/* It may have gone round a corner, by as much as its travel allows. */
static bool has_way_round(const way *w, sw_v3 from, sw_v3 to, double travel)
{
    for (int i = 0; i < 3 * 27; i++) {
        const int turn = i % 27, x = turn % 3 - 1, y = turn / 3 % 3 - 1, z = turn / 9 - 1;
        const sw_v3 by = sw_v3_along(sw_v3_lerp(from, to, 0.5), sw_v3_unit((sw_v3){x, y, z}),
                                     ldexp(travel, -1 - i / 27));
        if (!is_blocked(w, from, by) && !is_blocked(w, by, to)) {
            return true;
        }
    }
    return false;
}

/* How far any point within `radius` of it may have gone in the tick. */
static double travel_of(const game *g, uint32_t slot, double radius)
{
    return sw_max(sw_twist_top_speed(sw_twist_of(&before[slot].state), radius),
                  sw_twist_top_speed(sw_twist_of(&now[slot].state), radius)) /
           g->tick_rate;
}

static bool has_passed(const game *g, uint32_t slot, uint32_t other)
{
    const sw_contact_body *body = &now[slot].body, *wall = &now[other].body;
    const sw_collision_mesh *mesh = sw_shows_triangles(wall, body) ? wall->model->mesh : NULL;
    const uint32_t hollow = sw_shows_triangles(body, wall) ? body->model->mesh->replaced : 0;
    way w = {NULL, wall->pieces, wall->pieces->blocking & ~(mesh ? mesh->replaced : 0), mesh};
    for (uint32_t left = body->pieces->blocking & ~hollow; left != 0; left &= left - 1) {
        w.piece = &body->pieces->at[__builtin_ctz(left)];
        const sw_v3 from =
            sw_frame_to_local(sw_frame_of(&before[other].state),
                              sw_frame_to_world(sw_frame_of(&before[slot].state), w.piece->centre));
        const sw_v3 to =
            sw_frame_to_local(sw_frame_of(&now[other].state),
                              sw_frame_to_world(sw_frame_of(&now[slot].state), w.piece->centre));
        const double travel =
            travel_of(g, slot, body->model->radius) + travel_of(g, other, wall->model->radius);
        if (is_blocked(&w, from, to) &&
            !has_way_round(&w, from, to, sw_max(travel, sw_v3_distance(from, to)))) {
            return true;
        }
    }
    return false;
}

static bool are_near(const game *g, uint32_t a, uint32_t b)
{
    const double radii[2] = {now[a].body.model->radius, now[b].body.model->radius};
    return sw_v3_distance(now[a].body.frame.origin, now[b].body.frame.origin) <
           radii[0] + radii[1] + PRESSED + travel_of(g, a, 0.0) + travel_of(g, b, 0.0);
}

/* With `rigidly`, by a joint that keeps them from colliding; else by any, and `b` to anything. */
static bool are_joined(const game *g, uint32_t a, uint32_t b, bool rigidly)
{
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(g->rig.sim, &cursor, &joint);) {
        for (int end = 0; end < 2; end++) {
            if (joint.bodies[end] == now[a].body.id &&
                (!rigidly ||
                 (joint.bodies[!end] == now[b].body.id && joint.kind != SW_JOINT_ROPE))) {
                return true;
            }
        }
    }
    return false;
}

/* Whether something other than `pusher` may have kept it from giving way. */
static bool is_held(const game *g, uint32_t slot, uint32_t pusher)
{
    bool held = are_joined(g, slot, slot, false) || gap_between(g, slot, GROUND, PRESSED) < PRESSED;
    for (uint32_t other = 0; other < sw_sim_table(g->rig.sim).slot_count && !held; other++) {
        held = other != slot && other != pusher && now[other].solid && are_near(g, slot, other) &&
               gap_between(g, slot, other, PRESSED) < PRESSED;
    }
    return held;
}

/* The manual lets a kinematic body through what it squeezes, and any body through a person whom it
 * squeezes. */
static bool is_squeezed(const game *g, uint32_t slot, uint32_t pusher)
{
    const sw_motion motion = now[pusher].state.motion;
    return now[slot].body.dynamic &&
           (motion == SW_MOTION_KINEMATIC || (now[slot].walks && motion == SW_MOTION_DYNAMIC)) &&
           is_held(g, slot, pusher);
}

static bool should_collide(const game *g, uint32_t a, uint32_t b)
{
    const sw_model *first = now[a].body.model, *second = now[b].body.model;
    const double ratio = sw_body_mass(first, &now[a].state) / sw_body_mass(second, &now[b].state);
    const bool too_light = (now[a].walks && now[b].body.dynamic && ratio > 10.0) ||
                           (now[b].walks && now[a].body.dynamic && ratio < 0.1);
    return (now[a].body.dynamic || now[b].body.dynamic) && sw_layers_meet(first, second) &&
           !too_light && !are_joined(g, a, b, true);
}

static const char *name_of(const game *g, uint32_t slot)
{
    const char *name = sw_sim_table(g->rig.sim).slots[slot].name;
    return name[0] ? name : "a body with no name";
}

static void watch_pair(const game *g, uint32_t a, uint32_t b, bool moved)
{
    const bool near = are_near(g, a, b);
    if (!near || !should_collide(g, a, b)) {
        armed[a][b] = !near;
        return;
    }
    armed[a][b] &= !moved;
    if (armed[a][b] &&
        (now[a].walks || now[b].walks || !now[a].body.dynamic || !now[b].body.dynamic) &&
        (is_squeezed(g, a, b) || is_squeezed(g, b, a))) {
        armed[a][b] = false;
    }
    if (armed[a][b]) {
        result->effort.pair_ticks++;
        if (has_passed(g, a, b) || has_passed(g, b, a)) {
            fail(PASSED_THROUGH, "%s and %s have passed into each other", name_of(g, a),
                 name_of(g, b));
        }
    } else {
        freeing[a] = freeing[b] = true;
        armed[a][b] = gap_between(g, a, b, 0.0) > CLEAR;
    }
}

static double bed_under(const game *g, sw_v3 at, double from_height)
{
    return sw_water_bed_under(sw_world_water(sw_sim_world(g->rig.sim)), sw_sim_tick(g->rig.sim),
                              (double[]){at.x, from_height, at.z});
}

static sw_v3 middle_of(const watched *w)
{
    const sw_model *model = w->body.model;
    return sw_frame_to_world(sw_frame_of(&w->state),
                             sw_v3_lerp(sw_v3_loadf(model->min), sw_v3_loadf(model->max), 0.5));
}

/* A bed has no sides, so it is the ground only while a body stays over it. Caves have no roofs. */
static void watch_ground(const game *g, uint32_t slot, bool moved)
{
    const sw_terrain *terrain = sw_world_terrain(sw_sim_world(g->rig.sim));
    const sw_v3 middle = middle_of(&now[slot]);
    const double bed = bed_under(g, middle, moved ? middle.y : middle_of(&before[slot]).y);
    now[slot].bed = bed_under(g, middle, middle.y);
    const bool watched_now = armed[slot][GROUND] && !moved;
    const bool same_bed = !moved && bed == before[slot].bed;
    bool under = false;
    const sw_model_pieces *pieces = now[slot].body.pieces;
    for (uint32_t left = pieces->blocking; left != 0; left &= left - 1) {
        const sw_convex *piece = &pieces->at[__builtin_ctz(left)];
        const sw_v3 at = sw_frame_to_world(sw_frame_of(&now[slot].state), piece->centre);
        const double height = terrain ? sw_terrain_height(terrain, at.x, at.z, NULL) : -INFINITY;
        under |= at.y < height;
        if (watched_now && at.y < sw_max(height, same_bed ? bed : -INFINITY) - 0.002) {
            fail(PASSED_THROUGH, "%s has passed into the %s", name_of(g, slot),
                 at.y < height ? "terrain" : "bed");
        }
    }
    result->effort.pair_ticks += watched_now && (terrain || isfinite(bed));
    if (!watched_now || now[slot].bed != before[slot].bed) {
        freeing[slot] = true;
        armed[slot][GROUND] = !under && gap_between(g, slot, GROUND, 0.0) > CLEAR;
    }
}

/* Gives whether it came to its pose other than by moving. A person goes where its deck is put. */
static bool look_at(const game *g, uint32_t slot, bool any_placed)
{
    const sw_body_table table = sw_sim_table(g->rig.sim);
    const sw_slot *body = &table.slots[slot];
    const sw_body_state *state = &table.states[slot];
    before[slot] = now[slot];
    now[slot] = (watched){0};
    freeing[slot] = false;
    if (body->id == 0) {
        return true;
    }
    now[slot] = (watched){.body = {.id = body->id,
                                   .model = body->model,
                                   .pieces = pieces_of(body->model),
                                   .dynamic = state->motion == SW_MOTION_DYNAMIC,
                                   .frame = sw_centre_frame(body->model, state)},
                          .state = *state,
                          .solid = body->model->solid && state->carrier == 0 &&
                                   state->motion != SW_MOTION_DISABLED,
                          .walks = body->model->walks};
    return !before[slot].solid || before[slot].body.id != body->id ||
           before[slot].body.model != body->model || before[slot].state.motion != state->motion ||
           body->teleported_tick == sw_sim_tick(g->rig.sim) || g->placed[slot] ||
           (any_placed && body->model->walks);
}

void check_passages(const game *g)
{
    const uint32_t count = sw_sim_table(g->rig.sim).slot_count;
    const bool any_placed = memchr(g->placed, true, sizeof g->placed) != NULL;
    bool moved[MOST_SLOTS];
    for (uint32_t slot = 0; slot < count; slot++) {
        moved[slot] = look_at(g, slot, any_placed);
    }
    for (uint32_t a = 0; a < count; a++) {
        if (now[a].solid && now[a].body.dynamic) {
            watch_ground(g, a, moved[a]);
        }
        for (uint32_t b = a + 1; b < count && now[a].solid; b++) {
            if (now[b].solid) {
                watch_pair(g, a, b, moved[a] || moved[b]);
            }
        }
    }
}

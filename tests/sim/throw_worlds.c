#include "tests/sim/throw_worlds.h"

#include "kernel/random.h"
#include "tests/sim/scene.h"

#define SPACING 64.0     /* between the places of throws, which lie in a square */
#define TERRAIN_TOP 1.0  /* its lowest is 0 */
#define WATER_DEPTH 0.05 /* over the bed: too little to slow what is thrown */
#define TOP_SPEED 100.0

enum { PLACES_IN_A_ROW = 16, TERRAIN_SAMPLES = 513 };

static double bowl(double x, double z)
{
    return 0.03 * (x * x + z * z);
}

const target targets[TARGET_COUNT] = {
    {.name = "a static deck", .kind = TARGET_BOX},
    {.name = "a dynamic deck", .kind = TARGET_BOX, .dynamic = true},
    {.name = "a coarse mesh deck", .kind = TARGET_MESH, .mesh = {TARGET_HALF, 1, NULL}},
    {.name = "a fine mesh deck", .kind = TARGET_MESH, .mesh = {TARGET_HALF, 80, NULL}},
    {.name = "a dynamic mesh deck",
     .kind = TARGET_MESH,
     .dynamic = true,
     .mesh = {TARGET_HALF, 12, NULL}},
    {.name = "a coarse bowl", .kind = TARGET_MESH, .mesh = {TARGET_HALF, 6, bowl}, .slope = 1.1},
    {.name = "a fine bowl", .kind = TARGET_MESH, .mesh = {TARGET_HALF, 60, bowl}, .slope = 1.1},
    {.name = "rough terrain", .kind = TARGET_TERRAIN},
    {.name = "a water's bed", .kind = TARGET_BED},
};

static double rough(double u, double v)
{
    sw_random random = {(uint64_t)(u * 4096.0) * 4099 + (uint64_t)(v * 4096.0)};
    return sw_random_between(&random, 0.0, 1.0);
}

const char *write_target_file(const target *aim)
{
    if (aim->kind == TARGET_MESH) {
        write_slab("target.obj", &aim->mesh);
        return "target.obj";
    }
    if (aim->kind == TARGET_TERRAIN) {
        write_heightmap("target.r16", TERRAIN_SAMPLES, rough);
        return "target.r16";
    }
    return NULL;
}

static bool one_in(sw_random *random, uint32_t count)
{
    return sw_random_below(random, count) == 0;
}

static double log_between(sw_random *random, double low, double high)
{
    return exp(sw_random_between(random, log(low), log(high)));
}

static sw_v3 random_direction(sw_random *random)
{
    const double y = sw_random_between(random, -1.0, 1.0);
    const double heading = sw_random_between(random, 0.0, 2.0 * M_PI);
    return (sw_v3){sqrt(1.0 - y * y) * cos(heading), y, sqrt(1.0 - y * y) * sin(heading)};
}

static sw_quat random_rotation(sw_random *random)
{
    const sw_v3 axis = random_direction(random);
    const double half = sw_random_between(random, 0.0, M_PI / 2.0);
    return (sw_quat){axis.x * sin(half), axis.y * sin(half), axis.z * sin(half), cos(half)};
}

/* From 2 cm to `longest` each way, so that there are grains, needles, plates and blocks. */
static thrown_shape random_shape(sw_random *random, double longest)
{
    thrown_shape shape = {.kind = (shape_kind)sw_random_below(random, 4)};
    double half[3];
    for (int i = 0; i < 3; i++) {
        half[i] = log_between(random, 0.01, longest / 2.0);
    }
    switch (shape.kind) {
    case SHAPE_BOX:
        for (int i = 0; i < 8; i++) {
            shape.points[shape.point_count++] = (sw_v3){
                i & 1 ? -half[0] : half[0], i & 2 ? -half[1] : half[1], i & 4 ? -half[2] : half[2]};
        }
        break;
    case SHAPE_ROD:
        shape.radius = log_between(random, 0.01, 0.08);
        shape.points[0].y = sw_random_between(random, 0.1, 0.7 * longest);
        shape.points[1].y = -shape.points[0].y;
        shape.point_count = 2;
        break;
    case SHAPE_BALL:
        shape.radius = half[0];
        shape.point_count = 1;
        break;
    case SHAPE_HULL: /* On an ellipsoid. The first four lie near a tetrahedron, so it is solid. */
        shape.point_count = 4 + (int)sw_random_below(random, MAX_SHAPE_POINTS - 3);
        for (int i = 0; i < shape.point_count; i++) {
            const sw_v3 corner = {i & 1 ? -1.0 : 1.0, i & 2 ? -1.0 : 1.0, i % 3 ? -1.0 : 1.0};
            const sw_v3 way =
                sw_v3_unit(sw_v3_along(random_direction(random), corner, i < 4 ? 2.0 : 0.0));
            shape.points[i] = (sw_v3){way.x * half[0], way.y * half[1], way.z * half[2]};
        }
        break;
    }
    for (int i = 0; i < shape.point_count; i++) {
        shape.reach = fmax(shape.reach, sw_v3_length(shape.points[i]) + shape.radius);
    }
    return shape;
}

/* The least height over the target's point (x, z) at which a body is dry and clear of it. */
static double clear_height(const target *aim, sw_v3 at, double reach)
{
    const double clearance = reach * hypot(1.0, aim->slope) + 0.002;
    switch (aim->kind) {
    case TARGET_MESH:
        return slab_height(&aim->mesh, at.x, at.z) + clearance;
    case TARGET_TERRAIN:
        return TERRAIN_TOP + clearance;
    case TARGET_BED:
        return WATER_DEPTH + clearance;
    default:
        return clearance;
    }
}

static bool is_a_body(const target *aim)
{
    return aim->kind == TARGET_BOX || aim->kind == TARGET_MESH;
}

static sw_frame place_target(const target *aim, uint64_t seed, sw_random *random)
{
    const uint64_t column = seed % PLACES_IN_A_ROW;
    const uint64_t row = seed / PLACES_IN_A_ROW % PLACES_IN_A_ROW;
    sw_frame frame = {{SPACING * ((double)column + 0.5), 0.0, SPACING * ((double)row + 0.5)},
                      {0.0, 0.0, 0.0, 1.0}};
    if (is_a_body(aim) && one_in(random, 3)) { /* a wall, a ramp or a ceiling */
        frame.rotation = random_rotation(random);
    }
    return frame;
}

/* Sets where the bodies start and how they move: up to two ticks from striking, at any angle. */
static void launch(throw_def *made, const target *aim, int tick_rate, sw_random *random)
{
    const double reach = made->shape.reach;
    const double speed = one_in(random, 4) ? TOP_SPEED : sw_random_between(random, 1.0, TOP_SPEED);
    sw_v3 way = one_in(random, 8) ? (sw_v3){0.0, 1.0, 0.0} : random_direction(random);
    way = sw_v3_unit((sw_v3){way.x, -fabs(way.y) - 0.1, way.z});
    const double run_up = fmin(4.0, sw_random_between(random, 0.0, 2.0) * speed / tick_rate);
    sw_v3 first = {0.0, 0.0, 0.0};
    first.x = sw_random_between(random, -2.0, 2.0) - way.x * run_up;
    first.z = sw_random_between(random, -2.0, 2.0) - way.z * run_up;
    const double apart = 2.0 * reach + sw_random_between(random, 0.01, 0.3);
    const sw_v3 offsets[2] = {{0.0, 0.0, 0.0}, sw_v3_scale(random_direction(random), apart)};
    for (int i = 0; i < made->body_count; i++) {
        const double least = clear_height(aim, sw_v3_add(first, offsets[i]), reach) - offsets[i].y;
        first.y = fmax(first.y, least - way.y * run_up);
    }
    made->velocity = sw_quat_rotate(made->target.rotation, sw_v3_scale(way, speed));
    for (int i = 0; i < made->body_count; i++) {
        made->poses[i].origin = sw_frame_to_world(made->target, sw_v3_add(first, offsets[i]));
        made->poses[i].rotation =
            one_in(random, 6) ? made->target.rotation : random_rotation(random);
        /* No point of it is spun faster than 50 m/s. */
        const double spin = one_in(random, 3) ? 0.0 : log_between(random, 1.0, 100.0);
        made->spins[i] = sw_v3_scale(random_direction(random), fmin(spin, 50.0 / reach));
    }
}

static void join(throw_def *made, sw_random *random)
{
    static const char *const kinds[] = {"fixed", "ball", "hinge", "rope"};
    const sw_v3 first = made->poses[0].origin;
    made->joint = made->body_count == 2 ? kinds[sw_random_below(random, 4)] : "rope";
    if (strcmp(made->joint, "rope") != 0) {
        made->joint_at = sw_v3_lerp(first, made->poses[1].origin, 0.5);
        return;
    }
    const sw_v3 overhead = sw_quat_rotate(made->target.rotation, (sw_v3){0.0, 1.0, 0.0});
    made->joint_at = sw_frame_to_world(made->poses[0], made->shape.points[0]);
    made->joint_to = made->body_count == 2 ? made->poses[1].origin : sw_v3_add(first, overhead);
    made->rope_length = sw_v3_distance(made->joint_at, made->joint_to) +
                        sw_random_between(random, 0.001, made->body_count == 2 ? 1.0 : 6.0);
}

throw_def make_throw(const target *aim, int tick_rate, uint64_t seed)
{
    sw_random random = {seed};
    throw_def made = {.seed = seed};
    made.target = place_target(aim, seed, &random);
    made.body_count = one_in(&random, 6) ? 2 : 1;
    made.shape = random_shape(&random, made.body_count == 2 ? 1.0 : 2.0);
    made.mass = log_between(&random, 0.1, 500.0);
    made.friction = one_in(&random, 5) ? 0.0 : sw_random_between(&random, 0.1, 1.0);
    made.restitution = one_in(&random, 2) ? 0.0 : sw_random_between(&random, 0.0, 1.0);
    launch(&made, aim, tick_rate, &random);
    if (made.body_count == 2 || one_in(&random, 12)) {
        join(&made, &random);
    }
    return made;
}

static void write_vector(FILE *yaml, const char *before, sw_v3 v)
{
    fprintf(yaml, "%s[%.9g, %.9g, %.9g]", before, v.x, v.y, v.z);
}

static void write_pose(FILE *yaml, sw_frame pose)
{
    const sw_quat q = pose.rotation;
    write_vector(yaml, ", at: ", pose.origin);
    fprintf(yaml, ", rotation: [%.9g, %.9g, %.9g, %.9g]", q.x, q.y, q.z, q.w);
}

static void write_model(FILE *yaml, const throw_def *made)
{
    const thrown_shape *shape = &made->shape;
    fprintf(yaml, "  m-%" PRIu64 ": {shapes: [{", made->seed);
    switch (shape->kind) {
    case SHAPE_BOX:
        write_vector(yaml, "box: ", sw_v3_scale(shape->points[0], 2.0));
        break;
    case SHAPE_ROD:
        fprintf(yaml, "capsule: {radius: %.9g, height: %.9g}", shape->radius, 2.0 * shape->reach);
        break;
    case SHAPE_BALL:
        fprintf(yaml, "sphere: %.9g", shape->radius);
        break;
    case SHAPE_HULL:
        for (int i = 0; i < shape->point_count; i++) {
            write_vector(yaml, i == 0 ? "convex: [" : ", ", shape->points[i]);
        }
        fputs("]", yaml);
        break;
    }
    fprintf(yaml, "}], mass: %.4g, friction: %.3f, restitution: %.3f}\n", made->mass,
            made->friction, made->restitution);
}

static void write_bodies(FILE *yaml, const target *aim, const throw_def *made)
{
    if (is_a_body(aim)) {
        fprintf(yaml, "- {name: target-%" PRIu64 ", model: target, %s", made->seed,
                aim->dynamic ? "gravity_scale: 0" : "motion: static");
        write_pose(yaml, made->target);
        fputs("}\n", yaml);
    }
    for (int i = 0; i < made->body_count; i++) {
        fprintf(yaml, "- {name: %c-%" PRIu64 ", model: m-%" PRIu64, 'a' + i, made->seed,
                made->seed);
        write_pose(yaml, made->poses[i]);
        write_vector(yaml, ", velocity: ", made->velocity);
        write_vector(yaml, ", spin: ", made->spins[i]);
        fputs("}\n", yaml);
    }
}

static void write_joint(FILE *yaml, const throw_def *made)
{
    fprintf(yaml, "- {kind: %s, between: [a-%" PRIu64, made->joint, made->seed);
    if (made->body_count == 2) {
        fprintf(yaml, ", b-%" PRIu64, made->seed);
    }
    write_vector(yaml, "], at: ", made->joint_at);
    if (made->rope_length > 0.0) {
        write_vector(yaml, ", to: ", made->joint_to);
        fprintf(yaml, ", length: %.9g", made->rope_length);
    }
    fputs("}\n", yaml);
}

/* Ends within `models`. */
static void write_target(FILE *yaml, const target *aim)
{
    const double side = 2.0 * TARGET_HALF;
    const double world_side = SPACING * PLACES_IN_A_ROW;
    if (aim->kind == TARGET_TERRAIN) {
        fprintf(yaml, "terrain: {heightmap: target.r16, min: [0, 0, 0], max: [%g, %g, %g]}\n",
                world_side, TERRAIN_TOP, world_side);
    } else if (aim->kind == TARGET_BED) {
        fprintf(yaml, "water: [{name: ocean, kind: ocean, level: %g, bed: 0}]\n", WATER_DEPTH);
    }
    fputs("models:\n", yaml);
    if (aim->kind == TARGET_BOX) {
        fprintf(yaml, "  target: {shapes: [{box: [%g, %g, %g], at: [0, %g, 0]}]", side,
                SLAB_THICKNESS, side, -SLAB_THICKNESS / 2.0);
    } else if (aim->kind == TARGET_MESH) {
        fputs("  target: {shapes: [{mesh: target.obj}]", yaml);
    }
    if (is_a_body(aim)) {
        fputs(", mass: 15000, restitution: 0.5}\n", yaml);
    }
}

void write_throw_world(FILE *yaml, const target *aim, int tick_rate, const throw_def *throws,
                       int count)
{
    fprintf(yaml, "tick_rate: %d\n", tick_rate);
    write_target(yaml, aim);
    for (int i = 0; i < count; i++) {
        write_model(yaml, &throws[i]);
    }
    fputs("bodies:\n", yaml);
    for (int i = 0; i < count; i++) {
        write_bodies(yaml, aim, &throws[i]);
    }
    fputs("joints:\n", yaml);
    for (int i = 0; i < count; i++) {
        if (throws[i].joint) {
            write_joint(yaml, &throws[i]);
        }
    }
}

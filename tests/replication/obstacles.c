/* A player's boat against piers, the ground and its ropes. */
#include <stdio.h>
#include <stdlib.h>

#include "client/replica/replica.h"
#include "tests/replication/course.h"
#include "tests/support/vectors.h"

typedef enum hazard { PIER, BASIN, MOVING_PIER, MOVING_BASIN, BEACH, ROPE, HAZARD_COUNT } hazard;

typedef struct approach {
    hazard hazard;
    bool vee, waves, fast, glancing;
    sw_v3 anchor;
    double rope;
    helmsman h;
} approach;

static const sw_v3 stern = {-2.5, 0.3, 0.0};

static void start(approach *a, uint64_t seed)
{
    const double run = a->fast ? 22.0 : 2.5;
    const double half_turn = a->glancing && a->hazard != ROPE ? 55.0 * SW_PI / 360.0 : 0.0;
    const double shore = a->hazard == BEACH ? 25.0 : 27.0;
    const sw_v3 at = {shore - run * (a->glancing ? 0.57 : 1.0), 0.3, a->glancing ? 0.5 * run : 0.0};
    char scenery[256] = "";
    if (a->hazard < BEACH) {
        const bool moving = a->hazard >= MOVING_PIER;
        snprintf(scenery, sizeof scenery, a->hazard % 2 ? ", " COURSE_BASIN : ", " COURSE_PIER,
                 moving ? "kinematic" : "static");
    }
    a->anchor = (sw_v3){at.x - 8.0, 0.3, at.z - (a->glancing ? 12.0 : 0.0)};
    a->rope = sw_v3_distance(a->anchor, at) + run - 2.0;
    char rope[256];
    snprintf(rope, sizeof rope,
             "joints: [{kind: rope, between: [boat], local_at: [-2.5, 0.3, 0], to: [%g, 0.3, %g], "
             "length: %g}]\n",
             a->anchor.x, a->anchor.z, a->rope);
    witness *w = course_create(
        test_scratch_path(""), a->waves, seed,
        "bodies: [{name: boat, model: %s, at: [%g, 0.3, %g], rotation: [0, %g, 0, %g]}%s]\n%s",
        a->vee ? "vee" : "box", at.x, at.z, sin(half_turn), cos(half_turn), scenery,
        a->hazard == BEACH  ? COURSE_BEACH
        : a->hazard == ROPE ? rope
                            : "");
    a->h = helm_take(w, "boat", 300.0);
    helm_hold(&a->h, (sw_controls){0}, 1.0);
}

/* How far a pose lies past the hazard, with the pier in that pose. */
static double depth_of(const approach *a, sw_frame boat, sw_frame pier)
{
    if (a->hazard == ROPE) {
        return sw_v3_distance(sw_frame_to_world(boat, stern), a->anchor) - a->rope;
    }
    if (a->hazard == BEACH) {
        const sw_v3 down = sw_v3_unit((sw_v3){1.0, -8.0, 0.0});
        return course_reach(a->vee, boat, down) - 30.0 * down.x;
    }
    return course_reach(a->vee, boat, (sw_v3){1, 0, 0}) - pier.origin.x -
           (a->hazard % 2 ? 30.0 : -5.0);
}

static void set_moving(witness *w, const char *name, float speed)
{
    sw_command command = sw_command_default(SW_COMMAND_PLACE);
    command.body = witness_find(w, name);
    command.as.place.set = SW_PLACE_VELOCITY;
    command.as.place.velocity[0] = speed;
    witness_command(w, &command);
}

/* Each hazard meets every pair of conditions in five runs. SEAWAY_FULL_SIZE=1 tries all sixteen. */
static const int conditions[16] = {0, 7, 11, 13, 14, 1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 15};

TEST_LOOP(a_boat_that_is_driven_at_a_hazard_is_never_drawn_far_past_it,
          (getenv("SEAWAY_FULL_SIZE") ? 16 : 5) * HAZARD_COUNT)
{
    const int bits = conditions[_i / HAZARD_COUNT];
    approach a = {(hazard)(_i % HAZARD_COUNT), bits & 1, bits & 2, bits & 4, bits & 8, .rope = 0.0};
    start(&a, 100U + (unsigned)_i);
    if (a.hazard == MOVING_PIER || a.hazard == MOVING_BASIN) {
        set_moving(a.h.w, "pier", !a.fast ? -0.5F : a.vee == a.waves ? 1.0F : -1.0F);
    }
    const sw_controls controls = {{a.fast ? SW_AXIS_FULL : 20}};
    double deepest = -INFINITY, fastest = 0.0;
    course_hindsight log = {0};
    for (int tick = 0, left = 120; left > 0; tick++, left -= deepest > -0.03) {
        REQUIRE(tick < 1500, "it never came nearer than %g m", -deepest);
        const sw_drawn_body drawn = helm_steer(&a.h, controls);
        const sw_frame boat = course_drawn(&a.h, "boat");
        deepest =
            fmax(deepest, depth_of(&a, boat, a.hazard < BEACH ? course_drawn(&a.h, "pier") : boat));
        fastest = fmax(fastest, sw_v3_length(sw_v3_loadf(drawn.body.state.velocity)));
        course_look_back(&log, &a.h, drawn);
    }
    ck_assert_double_lt(deepest, 0.1);
    ck_assert_double_lt(log.worst, 0.05);
    ck_assert_double_gt(fastest, a.fast ? 4.0 : 0.5);
    witness_destroy(a.h.w);
}

/* The server's word comes too late for each of these, so the boat is drawn ahead of the truth as it
 * comes to the pier. */
TEST_LOOP(a_fading_correction_does_not_carry_the_hull_into_the_pier, 4)
{
    approach a = {_i & 1 ? BASIN : PIER, .fast = true};
    start(&a, 30);
    const sw_controls full = {{SW_AXIS_FULL}};
    while (helm_steer(&a.h, full).position[0] < (_i & 2 ? 26.8 : 26.5)) {
    }
    witness_push(a.h.w, a.h.body, -9000, 0, 0);
    double deepest = -INFINITY, fading = 0.0;
    for (int tick = 0; tick < 90; tick++) {
        const sw_drawn_body drawn = helm_steer(&a.h, full);
        const double depth = depth_of(&a, course_drawn(&a.h, "boat"), course_drawn(&a.h, "pier"));
        deepest = fmax(deepest, depth);
        fading =
            fmax(fading, depth > -0.05 ? drawn.position[0] - drawn.body.state.position[0] : 0.0);
    }
    ck_assert_double_gt(fading, 0.2);
    ck_assert_double_lt(deepest, 0.03);
    witness_destroy(a.h.w);
}

TEST_LOOP(a_boat_keeps_the_servers_bits_past_a_pier_and_through_what_does_not_block_it, 3)
{
    static const char *const walls[] = {"shapes: [{box: [60, 8, 2], at: [0, 0, 2.2]}]",
                                        "shapes: [{box: [2, 8, 20]}], layers: 3, mask: 3",
                                        "shapes: [{box: [2, 8, 20], sensor: true}], mass: 1"};
    helmsman h =
        helm_take(course_create(test_scratch_path(""), false, 31,
                                "  wall: {%s}\nbodies: [{name: boat, model: box, at: [0, 0.3, 0]}, "
                                "{model: wall, motion: static, at: [6, 0, 0]}]\n",
                                walls[_i]),
                  "boat", 100.0);
    helm_hold(&h, (sw_controls){{80}}, 0.5);
    course_hindsight log = {0};
    sw_drawn_body drawn;
    for (int tick = 0; tick < 200; tick++) {
        drawn = helm_steer(&h, (sw_controls){{80}});
        course_look_back(&log, &h, drawn);
        ASSERT_NEAR(drawn.position[0], drawn.body.state.position[0], 0.12);
    }
    ck_assert_double_gt(drawn.position[0], 10.0);
    ck_assert_double_eq(log.worst, 0.0);
    witness_destroy(h.w);
}

TEST(a_boat_settles_on_a_solid_bed_in_the_troughs)
{
    sw_world *world = test_world("seas: {swell: {waves: [{length: 40, amplitude: 0.4}]}}\n"
                                 "water: [{name: sea, kind: ocean, sea: swell, bed: -0.6}]\n"
                                 "models: {box: {shapes: [{box: [5, 1, 2.2]}], mass: 6000}}\n"
                                 "bodies: [{name: boat, model: box, at: [0, 0.3, 0]}]\n");
    helmsman h = helm_take(witness_create_on(world, (rig_def){.seed = 32, .network = NETWORK_POOR}),
                           "boat", 100.0);
    helm_hold(&h, (sw_controls){0}, 1.0);
    course_hindsight log = {0};
    double deepest = -INFINITY;
    for (int tick = 0; tick < 400; tick++) {
        course_look_back(&log, &h, helm_steer(&h, (sw_controls){0}));
        deepest =
            fmax(deepest, course_reach(false, course_drawn(&h, "boat"), (sw_v3){0, -1, 0}) - 0.6);
    }
    ASSERT_NEAR(deepest, 0.0, 0.03);
    ck_assert_double_lt(log.worst, 0.02);
    witness_destroy(h.w);
}

TEST_LOOP(a_winch_hauls_a_boat_back_to_a_bollard_against_its_engine, 2)
{
    helmsman h =
        helm_take(course_create(test_scratch_path(""), true, 33,
                                "bodies: [{name: boat, model: box, at: [0, 0.3, 0]}, {name: post, "
                                "model: drum, motion: static, at: [-20, 1, 0]}]\n"
                                "joints: [{kind: rope, between: [boat, post], local_at: [-2.5, "
                                "0.3, 0], length: 19%s}]\n",
                                _i ? ", stiffness: 8000" : ""),
                  "boat", 100.0);
    const sw_controls half = {{60}};
    helm_hold(&h, half, 3.0);
    sw_drawn_joint rope;
    ck_assert(sw_replica_next_joint(h.replica, &(size_t){0}, &rope));
    sw_command winch = sw_command_default(SW_COMMAND_WINCH);
    winch.as.winch = (sw_winch){.joint = rope.id, .length = 14, .speed = 1.5F};
    witness_command(h.w, &winch);
    helm_hold(&h, half, 0.5);
    course_hindsight log = {0};
    for (int tick = 0; tick < 360; tick++) {
        course_look_back(&log, &h, helm_steer(&h, half));
    }
    ck_assert(sw_replica_next_joint(h.replica, &(size_t){0}, &rope));
    ASSERT_NEAR(rope.length, 14.0, 0.01);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(rope.ends[0]), sw_v3_load(rope.ends[1])),
                14.0 + (_i ? 9000.0 * 60 / SW_AXIS_FULL / 8000 : 0.0), _i ? 0.35 : 0.03);
    ck_assert_double_lt(log.worst, 0.05);
    witness_destroy(h.w);
}

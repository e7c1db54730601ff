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
                 moving ? "kinematic" : "static", 0.0);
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

TEST_LOOP(a_boat_that_is_driven_at_a_hazard_is_never_drawn_far_past_it, 16 * HAZARD_COUNT)
{
    approach a = {(hazard)(_i / 16), _i & 1, _i & 2, _i & 4, _i & 8, .rope = 0.0};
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
    if (getenv("V"))
        printf("%d h%d vee%d w%d f%d g%d deep %.3f fast %.1f err %.3f\n", _i, a.hazard, a.vee,
               a.waves, a.fast, a.glancing, deepest, fastest, log.worst),
            fflush(stdout);
    if (getenv("V") && a.hazard == BEACH && a.vee) {
        sw_frame f =
            sw_frame_of(&witness_body(a.h.w, a.h.body, sw_sim_tick(a.h.w->rig->sim))->state);
        printf("server %.3f at %.2f %.2f q %.2f %.2f\n", depth_of(&a, f, f), f.origin.x, f.origin.y,
               f.rotation.x, f.rotation.z);
        const sw_model_pieces *p = a.h.replica->steered[0].island->members[0].pieces;
        for (uint32_t k = 0; k < p->count; k++)
            printf("piece %u v %u min %.2f %.2f\n", k, p->at[k].vertex_count, p->at[k].min.x,
                   p->at[k].min.y);
        fflush(stdout);
    }
    ck_assert_double_lt(deepest, 0.1);
    ck_assert_double_gt(fastest, a.fast ? 4.0 : 0.5);
    witness_destroy(a.h.w);
}

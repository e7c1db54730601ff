#include "kernel/body/model.h"
#include "kernel/random.h"
#include "tests/sim/scene.h"

static sw_hit shoot(const sw_sim *sim, sw_time time, sw_v3 from, sw_v3 to, sw_body_id ignore)
{
    double ends[2][3];
    sw_v3_store(from, ends[0]);
    sw_v3_store(to, ends[1]);
    sw_hit hit;
    ASSERT_OK(sw_sim_raycast(sim, time, ends[0], ends[1], ignore, &hit, &error));
    return hit;
}

static sw_hit_kind what_holds(const sw_sim *sim, sw_time time, sw_v3 at)
{
    double point[3];
    sw_v3_store(at, point);
    sw_hit hit;
    ASSERT_OK(sw_sim_test_point(sim, time, point, 0, &hit, &error));
    return hit.kind;
}

#define WAVE                                                                                       \
    "seas: {w1: {waves: [{length: 20, amplitude: 1, choppiness: 0}]}}\n"                           \
    "water: [{name: ocean, kind: ocean, sea: w1}]\n"

TEST(shot_that_misses_a_buoy_now_hits_it_at_the_shooters_tick)
{
    sw_sim *sim = sim_of(WAVE "models: {buoy: {shapes: [{sphere: 0.4}], density: 0.3}}\n"
                              "bodies: [{name: buoy, model: buoy, at: [0, 1.1, 0]}]");
    run_ticks(sim, 30);
    const sw_v3 then = position_of(sim, "buoy");
    const sw_v3 from = {then.x, then.y + 0.2, -30.0};
    const sw_v3 to = {then.x, then.y + 0.2, 30.0};
    run_ticks(sim, 40);
    ck_assert_int_eq(shoot(sim, (sw_time){70, 0}, from, to, 0).kind, SW_HIT_NOTHING);
    const sw_hit hit = shoot(sim, (sw_time){30, 0}, from, to, 0);
    ck_assert_uint_eq(hit.body, id_of(sim, "buoy"));
    ASSERT_NEAR(hit.distance, 30.0 + then.z - sqrt(0.16 - 0.04), 1.0e-4);
    ASSERT_NEAR(hit.normal[1], 0.5, 1.0e-3);
    ck_assert_int_eq(shoot(sim, (sw_time){30, 0}, from, to, hit.body).kind, SW_HIT_NOTHING);
    sw_sim_destroy(sim);
}

TEST(shot_that_a_crest_blocked_then_is_blocked)
{
    sw_sim *sim = sim_of(WAVE "models: {" CRATE "}\n"
                              "bodies: [{model: crate, at: [3.5, 0.8, 0], motion: static}]");
    run_ticks(sim, 60);
    const sw_v3 from = {-3.0, 0.9, 0.0};
    const sw_v3 to = {9.0, 0.9, 0.0};
    ck_assert_int_eq(shoot(sim, (sw_time){60, 0}, from, to, 0).kind, SW_HIT_BODY);
    const sw_hit hit = shoot(sim, (sw_time){0, 0}, from, to, 0);
    ck_assert_int_eq(hit.kind, SW_HIT_WATER);
    ASSERT_NEAR(hit.position[0], -acos(0.9) * 10.0 / M_PI, 0.02);
    sw_sim_destroy(sim);
}

TEST(fractions_blend_poses_except_across_a_teleport_and_the_removed_are_kept)
{
    sw_sim *sim = sim_of("models: {" CRATE "}\nbodies: [{name: a, model: crate, at: [10, 0, 0],"
                         " motion: kinematic, velocity: [6, 0, 0]}]");
    const sw_body_id first = id_of(sim, "a");
    run_ticks(sim, 10);
    sw_command command = command_for(sim, SW_COMMAND_PLACE, "a");
    command.as.place = (sw_place){.position = {50.0}, .set = SW_PLACE_POSITION, .teleport = true};
    carry_out(sim, &command);
    command.kind = SW_COMMAND_REMOVE;
    carry_out(sim, &command);
    command = spawn_command("crate", "b", (sw_v3){70.0, 0.0, 0.0});
    const sw_body_id second = carry_out(sim, &command);
    const struct {
        sw_time time;
        sw_body_id body;
        double x;
    } past[] = {{{4, 16384}, first, 10.425},
                {{10, 32768}, first, 11.0},
                {{11, 32768}, first, 50.1},
                {{12, 0}, 0, 0.0},
                {{13, 0}, second, 70.0}};
    for (size_t i = 0; i < 5; i++) {
        const sw_hit hit = shoot(sim, past[i].time, (sw_v3){0}, (sw_v3){99.0, 0.0, 0.0}, 0);
        ck_assert_uint_eq(hit.body, past[i].body);
        sw_past_body body = {0};
        ck_assert(sw_sim_past_body_in(sim, past[i].time, 0, &body) == (past[i].body != 0));
        ASSERT_NEAR(body.position[0], past[i].x, 1.0e-6);
        ASSERT_NEAR(hit.body != 0 ? hit.distance + 0.5 : 0.0, past[i].x, 1.0e-6);
    }
    sw_sim_destroy(sim);
}

TEST(times_outside_the_window_and_bad_points_are_refused)
{
    sw_sim *sim = sim_of(CALM "rewind: 0.5");
    run_ticks(sim, 100);
    const double up[3] = {0.0, 1.0, 0.0};
    const double down[3] = {0.0, -1.0, 0.0};
    const double nowhere[3] = {NAN, 0.0, 0.0};
    sw_hit hit;
    ASSERT_OK(sw_sim_raycast(sim, (sw_time){70, 0}, up, down, 0, &hit, &error));
    const sw_time outside[] = {{69, 65535}, {100, 1}, {101, 0}};
    for (size_t i = 0; i < 3; i++) {
        ASSERT_FAILS(sw_sim_raycast(sim, outside[i], up, down, 0, &hit, &error), SW_OUT_OF_WINDOW,
                     "from 70 to 100");
        ASSERT_FAILS(sw_sim_test_point(sim, outside[i], up, 0, &hit, &error), SW_OUT_OF_WINDOW,
                     "70");
    }
    ASSERT_FAILS(sw_sim_raycast(sim, (sw_time){99, 0}, up, nowhere, 0, &hit, &error), SW_INVALID,
                 "finite");
    sw_sim_destroy(sim);
}

TEST(interior_is_dry_where_the_hull_was_then)
{
    sw_sim *sim = sim_of(CALM "models: {sub: {shapes: [{box: [6, 4, 4]}], density: 0.9,"
                              " interiors: [{min: [-2, -1.5, -1], max: [2, 1.5, 1]}]}}\n"
                              "bodies: [{model: sub, at: [0, -1, 0], motion: kinematic,"
                              " velocity: [12, 0, 0]}]");
    run_ticks(sim, 60);
    const sw_time then = {0, 0};
    ck_assert_int_eq(what_holds(sim, then, (sw_v3){0.0, -1.0, 0.0}), SW_HIT_INTERIOR);
    ck_assert_int_eq(what_holds(sim, then, (sw_v3){2.5, -1.0, 0.0}), SW_HIT_BODY);
    ck_assert_int_eq(what_holds(sim, then, (sw_v3){0.0, 1.5, 0.0}), SW_HIT_NOTHING);
    ck_assert_int_eq(what_holds(sim, (sw_time){60, 0}, (sw_v3){0.0, -1.0, 0.0}), SW_HIT_WATER);
    /* From the cabin down through the level of the sea, to the bottom of the hull. */
    const sw_hit hit = shoot(sim, then, (sw_v3){0.0, 0.3, 0.0}, (sw_v3){0.0, -9.0, 0.0}, 0);
    ck_assert_int_eq(hit.kind, SW_HIT_BODY);
    ASSERT_NEAR(hit.position[1], -3.0, 1.0e-6);
    sw_sim_destroy(sim);
}

/* Signed distances, or bounds on them, as an independent account of each shape. */
static double to_capsule(sw_v3 p)
{
    return hypot(hypot(p.x, p.z), sw_max(fabs(p.y) - 0.5, 0.0)) - 0.5;
}

static double to_cylinder(sw_v3 p)
{
    return sw_max(hypot(p.x, p.z) - 0.5, fabs(p.y) - 1.0);
}

static double to_octahedron(sw_v3 p)
{
    return (fabs(p.x) + fabs(p.y) + fabs(p.z) - 1.0) / sqrt(3.0);
}

static double to_box_and_ball(sw_v3 p)
{
    const double box = sw_max(sw_max(fabs(p.x) - 1.0, fabs(p.y) - 0.25), fabs(p.z) - 0.5);
    return sw_min(box, sw_v3_distance(p, (sw_v3){0.5, 0.5, 0.0}) - 0.5);
}

static const struct {
    const char *shapes;
    double (*distance)(sw_v3 p);
} targets[] = {
    {"{capsule: {radius: 0.5, height: 2}}, {sphere: 2, sensor: true}", to_capsule},
    {"{cylinder: {radius: 0.5, height: 2}}", to_cylinder},
    {"{convex: [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]]}",
     to_octahedron},
    {"{box: [2, 0.5, 1]}, {sphere: 0.5, at: [0.5, 0.5, 0]}", to_box_and_ball},
};

static sw_v3 random_point(sw_random *random)
{
    const double x = sw_random_between(random, -1.2, 1.2);
    const double y = sw_random_between(random, -1.2, 1.2);
    return (sw_v3){x, y, sw_random_between(random, -1.2, 1.2)};
}

TEST_LOOP(rays_and_points_agree_with_each_shapes_distance_function, 4)
{
    sw_sim *sim = sim_of("models: {m: {shapes: [%s], mass: 1}}\nbodies: [{name: a, model: m,"
                         " at: [900000, 5, 0], rotation: [0.1, 0.5, -0.3, 0.8]}]",
                         targets[_i].shapes);
    const sw_body_state state = state_of(sim, "a");
    const sw_frame frame = sw_frame_of(&state);
    sw_random random = {(uint64_t)_i};
    int hits = 0;
    for (int ray = 0; ray < 1000; ray++) {
        const sw_v3 from = random_point(&random);
        const sw_v3 to = random_point(&random);
        const double start = targets[_i].distance(from);
        const sw_v3 origin = sw_frame_to_world(frame, from);
        REQUIRE(fabs(start) < 2.0e-4 ||
                    (what_holds(sim, (sw_time){0}, origin) == SW_HIT_BODY) == (start < 0.0),
                "point %d is on the wrong side", ray);
        const sw_hit hit = shoot(sim, (sw_time){0}, origin, sw_frame_to_world(frame, to), 0);
        const sw_v3 end = hit.body != 0 ? sw_frame_to_local(frame, sw_v3_load(hit.position)) : to;
        ASSERT_NEAR(hit.body != 0 ? targets[_i].distance(end) : 0.0, 0.0, 2.0e-4);
        for (int i = 0; i < 50 && fabs(start) > 2.0e-4; i++) {
            const double on_the_way = targets[_i].distance(sw_v3_lerp(from, end, i / 50.0));
            REQUIRE(on_the_way * copysign(1.0, start) > -2.0e-4, "ray %d missed a crossing", ray);
        }
        hits += hit.body != 0;
    }
    ck_assert_int_gt(hits, 200);
    sw_sim_destroy(sim);
}

TEST(a_hit_gives_its_point_in_the_frame_that_the_body_had_then)
{
    sw_sim *sim = sim_of("models: {" CRATE "}\nbodies: [{name: a, model: crate, at: [10, 0, 0],"
                         " rotation: [0, 1, 0, 1], velocity: [0, 6, 0], motion: kinematic}]");
    run_ticks(sim, 30);
    const sw_time then = {2, 0};
    sw_hit hit;
    sw_hit_detail detail;
    ASSERT_OK(sw_sim_raycast(sim, then, (double[]){0, 0, 0.25}, (double[]){20, 0, 0.25}, 0, &hit,
                             &error));
    ck_assert(hit.body == id_of(sim, "a") && !hit.detail);
    ASSERT_OK(sw_sim_hit_detail(sim, then, &hit, &detail, sizeof detail, &error));
    ck_assert(hit.detail == &detail && detail.size == sizeof detail);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(detail.local_point), (sw_v3){-0.25, -0.2, -0.5}), 0.0,
                1e-3);
    hit.body++;
    ASSERT_FAILS(sw_sim_hit_detail(sim, then, &hit, &detail, sizeof detail, &error), SW_NOT_FOUND,
                 "at tick 2");
    sw_sim_destroy(sim);
}

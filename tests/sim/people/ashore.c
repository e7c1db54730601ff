/* A person on ground that does not move. */
#include "tests/sim/people/orders.h"
#include "tests/sim/slab.h"

static const sw_v3 east = {1, 0, 0}, up = {0, 1, 0}, still = {0, 0, 0};

/* The man stands at the origin, by a static thing with those keys. */
static sw_sim *yard(int tick_rate, const char *thing)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {" SAILOR ", " FLOOR ", thing: {%s}}\n"
                         "bodies: [" FLOOR_BODY
                         ", {name: thing, model: thing, motion: static}, " MAN_AT("0, 0.9, 0") "]",
                         tick_rate, thing);
    run_seconds(sim, 0.2);
    return sim;
}

#define NOTHING "shapes: [{box: 1, at: [-20, 0, -20]}]"

TEST_LOOP(person_walks_and_runs_at_its_speeds_and_stops_dead, 2 * TICK_RATE_COUNT)
{
    sw_sim *sim = yard(tick_rates[_i / 2], NOTHING);
    const double speed = _i % 2 ? 5.0 : 1.5;
    order(sim, east, _i % 2);
    run_seconds(sim, 2.0);
    ASSERT_WITHIN(0.01, sole_of(sim), (sw_v3){2.0 * speed - speed * speed / 30.0, 0, 0});
    ASSERT_WITHIN(1e-6, velocity_of(sim, "man"), (sw_v3){speed, 0, 0});
    go(sim, still, 1.0);
    const sw_body_state stopped = state_of(sim, "man");
    ASSERT_NEAR(stopped.position[0], 2.0 * speed, 0.01);
    run_seconds(sim, 1.0);
    const sw_body_state later = state_of(sim, "man");
    ck_assert_mem_eq(&stopped, &later, sizeof later);
    ck_assert_int_eq(detail_of(sim, "man").footing, SW_FOOTING_GROUND);
    sw_sim_destroy(sim);
}

TEST_LOOP(jump_reaches_its_height_once_even_if_asked_for_within_one_tick, 2 * TICK_RATE_COUNT)
{
    sw_sim *sim = yard(tick_rates[_i / 2], NOTHING);
    order(sim, up, 0);
    if (_i % 2) {
        order(sim, still, 0);
    }
    double highest = 0.0;
    int aloft = 0;
    for (int i = ticks_in(sim, 2.0); i > 0; i--) {
        run_ticks(sim, 1);
        highest = sw_max(highest, sole_of(sim).y);
        aloft += sole_of(sim).y > 0.001;
    }
    ASSERT_NEAR(highest, 0.6, 0.004);
    ASSERT_NEAR((double)aloft / ticks_in(sim, 1.0), sqrt(8 * 0.6 / GRAVITY), 0.06);
    sw_sim_destroy(sim);
}

static const struct {
    const char *shapes;
    double stops_at; /* or 0 if it gets over */
} obstacles[] = {
    {"shapes: [{box: [1, 0.34, 9], at: [2.5, 0.17, 0]}]", 0},
    {"shapes: [{box: [1, 0.38, 9], at: [2.5, 0.19, 0]}]", 1.7},
    {"shapes: [{box: [0.002, 3, 9], at: [2.001, 1.5, 0]}]", 1.7},
    {"shapes: [{capsule: {radius: 0.02, height: 9}, at: [2.02, 1, 0],"
     " rotation: [0.7071, 0, 0, 0.7071]}]",
     1.7},
    {"shapes: [{cylinder: {radius: 0.15, height: 9}, at: [2, 0.15, 0],"
     " rotation: [0.7071, 0, 0, 0.7071]}]",
     0},
    {"shapes: [{box: [1, 1, 9], at: [2.5, 1.9, 0]}]", 1.7},
    {"shapes: [{box: [1, 1, 9], at: [2.5, 2.31, 0]}]", 0},
    {"shapes: [{convex: [[2, 0, -4], [2, 0, 4], [2.1, 0.2, -4], [2.1, 0.2, 4], [3, 0.2, -4],"
     " [3, 0.2, 4], [3, 0, -4], [3, 0, 4]]}]",
     0},
    /* Slopes of 45 and 60 degrees. The second meets the foot 0.3 tan 30 m before its own. */
    {"shapes: [{convex: [[2, 0, -4], [2, 0, 4], [3, 1, -4], [3, 1, 4], [4, 0, -4], [4, 0, 4]]}]",
     0},
    {"shapes: [{convex: [[2, 0, -4], [2, 0, 4], [3, 1.732, -4], [3, 1.732, 4], [4, 0, -4],"
     " [4, 0, 4]]}]",
     1.8268},
};

TEST_LOOP(person_gets_over_what_is_low_or_gentle_and_is_stopped_by_the_rest, SW_COUNT(obstacles))
{
    for (int run = 0; run < 2 * TICK_RATE_COUNT; run++) {
        sw_sim *sim = yard(tick_rates[run / 2], obstacles[_i].shapes);
        const double speed = run % 2 ? 5.0 : 1.5, stop = obstacles[_i].stops_at;
        order(sim, east, run % 2);
        run_seconds(sim, 4.0);
        ASSERT_WITHIN(0.01, sole_of(sim),
                      (sw_v3){stop > 0 ? stop : 4.0 * speed - speed * speed / 30.0, 0, 0});
        sw_sim_destroy(sim);
    }
}

TEST_LOOP(person_slides_along_a_wall_of_boxes_without_catching, TICK_RATE_COUNT)
{
    sw_sim *sim =
        yard(tick_rates[_i], "shapes: [{box: 2, at: [0, 1, 1.3]}, {box: 2, at: [2, 1, 1.3]},"
                             " {box: 2, at: [4, 1, 1.3]}, {box: 2, at: [6, 1, 1.3]}]");
    go(sim, (sw_v3){1, 0, 1}, 1.0);
    for (int i = ticks_in(sim, 4.0); i > 0; i--) {
        run_ticks(sim, 1);
        ASSERT_WITHIN(0.02, velocity_of(sim, "man"), (sw_v3){1.5 * sqrt(0.5), 0, 0});
    }
    sw_sim_destroy(sim);
}

TEST(ceiling_cuts_a_jump_short)
{
    sw_sim *sim = yard(60, "shapes: [{box: [9, 0.01, 9], at: [0, 2.005, 0]}]");
    order(sim, up, 0);
    double highest = 0.0;
    for (int i = 0; i < 60; i++) {
        run_ticks(sim, 1);
        highest = sw_max(highest, sole_of(sim).y);
    }
    ASSERT_NEAR(highest, 0.2, 0.001);
    ASSERT_WITHIN(1e-3, sole_of(sim), still);
    sw_sim_destroy(sim);
}

TEST_LOOP(person_that_is_shot_at_a_sheet_stays_before_it, TICK_RATE_COUNT)
{
    sw_sim *sim = yard(tick_rates[_i], "shapes: [{box: [0.002, 60, 9], at: [9.001, 0, 0]}]");
    sw_command blow = command_for(sim, SW_COMMAND_IMPULSE, "man");
    sw_v3_storef((sw_v3){80 * 600.0, 80 * 2.0, 0}, blow.as.push.linear);
    carry_out(sim, &blow);
    run_seconds(sim, 2.0);
    ASSERT_WITHIN(0.01, sole_of(sim), (sw_v3){8.7, 0, 0});
    sw_sim_destroy(sim);
}

TEST_LOOP(impulse_slides_a_person_as_far_as_its_traction_allows, TICK_RATE_COUNT)
{
    sw_sim *sim = yard(tick_rates[_i], NOTHING);
    sw_command blow = command_for(sim, SW_COMMAND_IMPULSE, "man");
    blow.as.push.linear[2] = 80 * 6;
    carry_out(sim, &blow);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(sole_of(sim).z, 36 / 30.0, 3.1 / tick_rates[_i]);
    sw_sim_destroy(sim);
}

static double ramp(double u, double v)
{
    return 0.5 * u + 0.0 * v;
}

static double bumps(double x, double z)
{
    return 0.1 * sin(2 * x) * cos(3 * z);
}

TEST_LOOP(person_keeps_its_pace_over_terrain_a_bed_and_a_fine_mesh, 3)
{
    static const char *const grounds[] = {
        "terrain: {heightmap: ramp.r16, min: [-16, -8, -16], max: [16, 24, 16]}\nbodies: [",
        "water: [{name: pool, kind: ocean, level: -0.5, bed: -0.501}]\nbodies: [",
        "bodies: [{model: mesh, motion: static}, "};
    write_heightmap("ramp.r16", 65, ramp);
    write_slab("bumps.obj", &(slab){.half = 2.0, .cells = _i == 2 ? 100 : 1, .top = bumps});
    sw_sim *sim =
        sim_of("models: {" SAILOR ", mesh: {shapes: [{mesh: bumps.obj}], hull: {box: 1}}}\n"
               "%s" MAN_AT("-1.5, 1, 0") "]",
               grounds[_i]);
    run_seconds(sim, 1.0);
    const double start = sole_of(sim).x;
    order(sim, east, 0);
    for (int i = 0; i < 120; i++) {
        run_ticks(sim, 1);
        ck_assert_int_eq(detail_of(sim, "man").footing, SW_FOOTING_GROUND);
    }
    const sw_v3 sole = sole_of(sim);
    const double heights[] = {0.5 * sole.x + 0.3 * (sqrt(1.25) - 1), -0.501, bumps(sole.x, 0)};
    ASSERT_NEAR(sole.x - start, 3.0 - 0.075, 0.005);
    ASSERT_NEAR(sole.y, heights[_i], 0.01);
    sw_sim_destroy(sim);
}

TEST_LOOP(person_climbs_a_ladder_hangs_on_it_and_comes_down_again, TICK_RATE_COUNT)
{
    sw_sim *sim =
        yard(tick_rates[_i], "shapes: [{box: [4, 4, 4], at: [3, 2, 0]}], ladders:"
                             " [{bottom: [0.9, 0, 0], top: [0.9, 4, 0], side: [-1, 0, 0]}]");
    go(sim, east, 1.0);
    const double low = sole_of(sim).y;
    run_seconds(sim, 1.0);
    go(sim, still, 1.0);
    ASSERT_NEAR(sole_of(sim).y - low, 1.2, 1e-3);
    ck_assert_int_eq(detail_of(sim, "man").footing, SW_FOOTING_LADDER);
    go(sim, east, 2.5);
    go(sim, still, 0.5);
    ASSERT_NEAR(sole_of(sim).y, 4.0, 1e-3);
    ck_assert(sole_of(sim).x > 1.0);
    order(sim, (sw_v3){-1, -1, 0}, 0);
    for (int i = ticks_in(sim, 6.0); i > 0; i--) {
        run_ticks(sim, 1);
        ck_assert(velocity_of(sim, "man").y > -1.5);
    }
    ASSERT_NEAR(sole_of(sim).y, 0.0, 1e-3);
    sw_sim_destroy(sim);
}

TEST_LOOP(person_that_starts_in_a_solid_comes_out_on_top_at_rest, 3)
{
    static const char *const things[] = {
        "shapes: [{box: [2, 1.2, 2], at: [0.9, 0.6, 0]}, {box: [2, 1.2, 2], at: [-1.1, 0.6, 0]}]",
        "shapes: [{cylinder: {radius: 3, height: 2.4}}]",
        "shapes: [{convex: [[-3, 1.2, -3], [3, 1.2, -3], [0, 1.2, 4], [0, -3, 0]]}]"};
    sw_sim *sim = yard(60, things[_i]);
    for (int i = 0; i < 60; i++) {
        run_ticks(sim, 1);
        ck_assert(sole_of(sim).y < 1.21);
    }
    ASSERT_WITHIN(0.01, sole_of(sim), (sw_v3){0, 1.2, 0});
    sw_sim_destroy(sim);
}

TEST(person_faces_and_jumps_by_its_channels)
{
    sw_sim *sim =
        sim_of("models: {" FLOOR ", sailor: {shapes: [{capsule: {radius: 0.3, height: 1.8}}],"
               " channels: [{name: look, kind: angle}, {name: hop, kind: button}],"
               " swimmer: {facing: look, jump: hop}}}\n"
               "bodies: [" FLOOR_BODY ", " MAN_AT("0, 0.9, 0") "]");
    go(sim, up, 0.3);
    ASSERT_NEAR(sole_of(sim).y, 0, 1e-4);
    sw_command command = command_for(sim, SW_COMMAND_CHANNELS, "man");
    command.as.channels = (sw_channel_values){2, {SW_CHANNEL_TURN * 3 / 8, 2}};
    carry_out(sim, &command);
    run_ticks(sim, 20);
    ASSERT_NEAR(sole_of(sim).y, 0.6, 0.01);
    ASSERT_WITHIN(1e-5, sw_quat_rotate(sw_quat_loadf(state_of(sim, "man").rotation), east),
                  (sw_v3){-sqrt(0.5), 0, -sqrt(0.5)});
    sw_sim_destroy(sim);
}

TEST_LOOP(model_that_does_not_walk_is_left_to_the_game, 2)
{
    sw_sim *sim =
        sim_of("models: {" FLOOR ", sailor: {shapes: [{capsule: {radius: 0.3, height: 1.8}}],"
               " friction: 0, %s}}\nbodies: [" FLOOR_BODY ", {name: man, model: sailor,"
               " at: [0, 0.9, 0], velocity: [0, 0, 2], controls: {move_x: 1}}]",
               _i ? "swimmer: {walks: false}" : "swimmer: {}, walk_speed: 0");
    run_seconds(sim, 1.0);
    ASSERT_WITHIN(0.01, sole_of(sim), (sw_v3){0, 0, 2});
    sw_sim_destroy(sim);
}

static double beach(double u, double v)
{
    return u + 0.0 * v;
}

TEST_LOOP(person_goes_through_each_mode_once_between_a_beach_and_a_sea, TICK_RATE_COUNT)
{
    write_heightmap("beach.r16", 33, beach);
    sw_sim *sim = sim_of("tick_rate: %d\n" SWELL "models: {" SAILOR "}\n"
                         "terrain: {heightmap: beach.r16, min: [-64, -8, -64], max: [64, 8, 64]}\n"
                         "bodies: [" MAN_AT("6, 1.7, 0") "]",
                         tick_rates[_i]);
    char modes[64] = "0";
    for (int leg = 0; leg < 2; leg++) {
        order(sim, (sw_v3){leg ? 1 : -1, 0, 0}, 0);
        for (int i = ticks_in(sim, 90); leg ? sole_of(sim).x < 6 : sole_of(sim).x > -30; i--) {
            REQUIRE(i > 0, "it is stuck at x = %g", sole_of(sim).x);
            run_ticks(sim, 1);
            const char mode = (char)('0' + state_of(sim, "man").mode);
            const size_t count = strlen(modes);
            modes[count] = mode != modes[count - 1] && count < 60 ? mode : '\0';
        }
    }
    ck_assert_str_eq(modes, "01210");
    sw_sim_destroy(sim);
}

TEST_LOOP(person_who_stands_in_the_surf_keeps_its_mode, 4)
{
    static const double places[] = {1, -1, -5, -9};
    write_heightmap("beach.r16", 33, beach);
    sw_sim *sim =
        sim_of(SWELL "models: {" SAILOR "}\n"
                     "terrain: {heightmap: beach.r16, min: [-64, -8, -64], max: [64, 8, 64]}\n"
                     "bodies: [" MAN_AT("%g, %g, 0") "]",
               places[_i], places[_i] / 8 + 0.91);
    run_seconds(sim, 1.0);
    for (int i = 0; i < 1800; i++) {
        run_ticks(sim, 1);
        ck_assert_int_eq(state_of(sim, "man").mode, _i ? SW_MODE_WADING : SW_MODE_LAND);
    }
    sw_sim_destroy(sim);
}

TEST_LOOP(swimmer_climbs_a_quay_that_is_within_reach_when_it_asks_to, 2 * TICK_RATE_COUNT)
{
    const double height = _i % 2 ? 1.1 : 0.9;
    sw_sim *sim =
        sim_of("tick_rate: %d\n" CALM "models: {" SAILOR ", quay: {shapes: [{box: 20}]}}\n"
               "bodies: [{model: quay, at: [12, %g, 0], motion: static}, " MAN_AT("0, -0.6, 0") "]",
               tick_rates[_i / 2], height - 10);
    go(sim, east, 3.0);
    ASSERT_NEAR(sole_of(sim).x, 1.7, 1e-3);
    go(sim, (sw_v3){1, 1, 0}, 4.0);
    ck_assert_int_eq(state_of(sim, "man").mode, _i % 2 ? SW_MODE_SWIMMING : SW_MODE_LAND);
    ck_assert(_i % 2 || fabs(sole_of(sim).y - height) < 1e-3);
    sw_sim_destroy(sim);
}

TEST(person_who_walks_off_a_quay_and_keeps_going_comes_up)
{
    sw_sim *sim = sim_of(CALM "models: {" SAILOR ", quay: {shapes: [{box: 6}]}}\n"
                              "bodies: [{model: quay, motion: static}, " MAN_AT("2, 3.9, 0") "]");
    go(sim, east, 8.0);
    ASSERT_NEAR(sole_of(sim).y, -1.46, 0.05);
    sw_sim_destroy(sim);
}

TEST(ladder_is_climbed_whichever_end_is_called_its_top)
{
    sw_sim *sim = yard(60, "shapes: [{box: [4, 4, 4], at: [3, 2, 0]}], ladders:"
                           " [{bottom: [1, 4, 0], top: [1, 0, 0], side: [-1, 0, 0]}]");
    go(sim, east, 5.0);
    ASSERT_NEAR(sole_of(sim).y, 4.0, 1e-3);
    sw_sim_destroy(sim);
}

/* A slab from x = 2 to 22, whose top is 0.9 m above the water. */
static sw_sim *by_a_slab(double thickness, double x, double y)
{
    return sim_of(CALM "models: {" SAILOR ", slab: {shapes: [{box: [20, %g, 20]}]}}\n"
                       "bodies: [{model: slab, at: [12, %g, 0], motion: static},"
                       " " MAN_AT("%g, %g, 0") "]",
                  thickness, 0.9 - 0.5 * thickness, x, y);
}

TEST_LOOP(swimmer_under_a_hull_has_no_ledge, 3)
{
    static const double places[] = {12, 2.1, 21.3};
    sw_sim *sim = by_a_slab(1.1, places[_i], -1.4);
    order(sim, (sw_v3){0.5, 1, 0}, 0);
    for (int i = 0; i < 120; i++) {
        run_ticks(sim, 1);
        ck_assert_int_eq(detail_of(sim, "man").footing, SW_FOOTING_NONE);
    }
    sw_sim_destroy(sim);
}

TEST(swimmer_climbs_onto_a_plank_pier_and_not_in_under_it)
{
    sw_sim *sim = by_a_slab(0.05, 1.8, -0.6);
    go(sim, (sw_v3){1, 1, 0}, 4.5);
    ASSERT_NEAR(sole_of(sim).y, 0.9, 1e-3);
    sw_sim_destroy(sim);
}

TEST(climber_who_turns_away_from_a_ledge_lets_go)
{
    sw_sim *sim = by_a_slab(5, 1.7, -0.6);
    go(sim, (sw_v3){1, 1, 0}, 0.5);
    ck_assert_int_eq(detail_of(sim, "man").footing, SW_FOOTING_LEDGE);
    go(sim, (sw_v3){-1, 1, 0}, 0.1);
    ck_assert_int_eq(detail_of(sim, "man").footing, SW_FOOTING_NONE);
    sw_sim_destroy(sim);
}

/* Swimmers and riders. */
#include "kernel/body/rider.h"
#include "kernel/body/swimmer.h"
#include "tests/body/tank.h"

#define PERSON "shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}"

/* The height of the capsule's centre at an immersion that cuts its straight part. */
static double height_at(double immersion)
{
    return 0.9 - (immersion * 1.6 + 0.1);
}

static void wish(sw_body_state *state, sw_v3 direction)
{
    state->controls.axes[SW_AXIS_MOVE_X] = (int8_t)(direction.x * SW_AXIS_FULL);
    state->controls.axes[SW_AXIS_MOVE_Y] = (int8_t)(direction.y * SW_AXIS_FULL);
    state->controls.axes[SW_AXIS_MOVE_Z] = (int8_t)(direction.z * SW_AXIS_FULL);
}

TEST_LOOP(immersion_swinging_about_a_threshold_changes_mode_once, 2)
{
    tank t = tank_open(CALM, PERSON);
    t.state.mode = _i ? SW_MODE_SWIMMING : SW_MODE_WADING;
    int changes = 0;
    for (int i = 0; i < 3600; i++) {
        const uint8_t before = t.state.mode;
        const double immersion = (_i ? 0.6 : 0.8) + 0.09 * sin(i / 20.0);
        t.state.position[1] = height_at(immersion);
        tank_step(&t);
        changes += t.state.mode != before;
        ASSERT_NEAR(t.report.flotation.submerged, immersion, 1e-4);
    }
    ck_assert_int_eq(changes, 1);
    ck_assert_int_eq(t.state.mode, _i ? SW_MODE_WADING : SW_MODE_SWIMMING);
    tank_close(&t);
}

TEST_LOOP(swimmer_reaches_its_speed_through_the_flow_at_its_acceleration, 5)
{
    /* The least that `move_y` can ask for keeps it level. */
    static const sw_v3 directions[] = {
        {1, -0.01, 0}, {-1, -0.01, 0}, {0, -1, 0}, {0, 1, 0}, {1, -1, 1}};
    const sw_v3 flow = {1, 0, -0.5};
    tank t = tank_open("water: [{name: sea, kind: ocean, current: [1, -0.5]}]\n", PERSON);
    t.state.position[1] = -20;
    sw_v3_storef(flow, t.state.velocity);
    wish(&t.state, directions[_i]);
    const sw_v3 heading = sw_v3_unit(sw_controls_wish(&t.state.controls));
    tank_run(&t, 0.25);
    ASSERT_NEAR(sw_v3_distance(sw_v3_loadf(t.state.velocity), sw_v3_along(flow, heading, 1)), 0,
                0.01);
    tank_run(&t, 1);
    ASSERT_NEAR(sw_v3_distance(sw_v3_loadf(t.state.velocity), sw_v3_along(flow, heading, 1.5)), 0,
                0.001);
    tank_close(&t);
}

TEST_LOOP(swimmer_who_only_swims_ahead_floats_up_or_if_heavy_keeps_its_depth, 2)
{
    tank t = tank_open(CALM, _i ? PERSON ", density: 1.1" : PERSON);
    t.state.position[1] = -3;
    wish(&t.state, (sw_v3){1, 0, 0});
    tank_run(&t, 10);
    ASSERT_NEAR(t.state.position[1], _i ? -3 : height_at(0.85), 0.01);
    ASSERT_NEAR(t.state.velocity[0], 1.5, 0.001);
    tank_close(&t);
}

TEST(swimmer_who_heads_up_in_a_sea_stays_swimming_at_the_surface)
{
    tank t = tank_open(TWO_METRE_SEA, PERSON);
    t.state.position[1] = -5;
    wish(&t.state, (sw_v3){0, 1, 0});
    for (int i = 0; i < 3600; i++) {
        if (i == 1800) {
            wish(&t.state, (sw_v3){1, 0, 0});
        }
        tank_step(&t);
        ck_assert(t.state.mode == SW_MODE_SWIMMING);
        ck_assert(i < 600 || t.report.flotation.submerged < 0.99F);
    }
    tank_close(&t);
}

TEST_LOOP(water_too_shallow_or_too_fast_is_left_to_the_land_controller, 2)
{
    tank t = tank_open(_i ? "water: [{name: sea, kind: ocean, current: [0, 5]}]\n"
                          : "water: [{name: sea, kind: ocean, bed: -1}]\n",
                       PERSON);
    t.state.position[1] = height_at(0.85);
    wish(&t.state, (sw_v3){1, 0, 0});
    tank_run(&t, 1);
    ck_assert_int_eq(t.state.mode, SW_MODE_WADING);
    ASSERT_NEAR(t.state.velocity[0], 0, 0);
    tank_close(&t);
}

TEST(wading_slows_a_runner_by_how_deep_it_is)
{
    tank t = tank_open("tick_rate: 240\n" CALM, PERSON);
    for (int tenths = 0; tenths <= 4; tenths += 2) {
        t.state.velocity[0] = 4;
        for (int i = 0; i < 240; i++) {
            t.state.position[1] = tenths ? height_at(tenths / 10.0) : 1.0;
            t.state.velocity[1] = 0;
            tank_step(&t);
        }
        ck_assert_int_eq(t.state.mode, tenths ? SW_MODE_WADING : SW_MODE_LAND);
        ASSERT_NEAR(t.state.velocity[0], 4 * exp(-2 * tenths / 10.0), 0.01);
    }
    tank_close(&t);
}

TEST(contacts_cannot_tip_a_swimmer)
{
    tank t = tank_open(CALM, PERSON);
    tank_turn(&t, (sw_v3){1, 0, 0}, 30);
    const sw_body_state from = t.state;
    const sw_step_job job = {.model = t.model, .from = &from, .to = &t.state, .report = &t.report};
    sw_step_bodies(&t.step, &job, 1);
    sw_step_replace_motion(&job, (sw_frame){{0, 0, 0}, {0.6, 0, 0, 0.8}},
                           (sw_twist){{1, 0, 0}, {5, 5, 5}});
    ck_assert(tank_tilt(&t) == 0 && tank_spin(&t) == 0 && t.state.velocity[0] == 1);
    ck_assert_int_eq(t.state.mode, SW_MODE_WADING);
    tank_close(&t);
}

/* A barge with a dry hold, and a person on it. */
typedef struct crew {
    tank deck, rider;
} crew;

static crew board(double mass, sw_v3 at)
{
    sw_world *world = test_world(CALM "models: {person: {" PERSON "}, barge: {mass: %g, "
                                      "shapes: [{box: [8, 1, 4]}], "
                                      "interiors: [{min: [0, -0.5, -2], max: [4, 2, 2]}]}}",
                                 mass);
    crew c = {tank_in(world, "barge"), tank_in(world, "person")};
    sw_v3_store(at, c.rider.state.position);
    sw_rider_board(&c.rider.state, 1, &c.deck.state);
    return c;
}

static void sail(crew *c, double seconds)
{
    for (int i = tank_ticks(&c->deck, seconds); i > 0; i--, c->deck.step.tick++) {
        const sw_body_state from[2] = {c->deck.state, c->rider.state};
        sw_load load = {0};
        const sw_step_job deck = {.model = c->deck.model,
                                  .from = &from[0],
                                  .load = &load,
                                  .to = &c->deck.state,
                                  .report = &c->deck.report};
        const sw_step_job rider = {.model = c->rider.model,
                                   .from = &from[1],
                                   .to = &c->rider.state,
                                   .report = &c->rider.report};
        const sw_ride ride = {2, rider, deck, &load};
        sw_rides_weigh(&c->deck.step, &ride, 1);
        sw_step_bodies(&c->deck.step, &deck, 1);
        sw_rides_step(&c->deck.step, &ride, 1);
    }
}

static sw_v3 on_deck(const crew *c)
{
    return sw_quat_unrotate(
        sw_quat_loadf(c->deck.state.rotation),
        sw_v3_sub(sw_v3_load(c->rider.state.position), sw_v3_load(c->deck.state.position)));
}

TEST(rider_weighs_on_the_deck_where_it_stands)
{
    crew c = board(4000, (sw_v3){0, 1.4, 1.5});
    sail(&c, 20);
    ASSERT_NEAR(0.5 - c.deck.state.position[1], 0.1275, 1e-4);
    const double righting = 1000 * 8 * 64 / 12.0 - 4080 * (0.5 - 0.1275 / 2) - 80 * 1.4;
    ASSERT_NEAR(-tank_axis(&c.deck, (sw_v3){0, 0, 1}).y, 80 * 1.5 / righting, 1e-5);
    tank_close(&c.deck);
}

TEST(idle_rider_keeps_its_place_on_a_turning_deck_and_leaves_with_its_velocity)
{
    const sw_v3 place = {3, 1.4, -1};
    crew c = board(4000, place);
    c.deck.state.motion = SW_MOTION_KINEMATIC;
    c.deck.state.position[0] = 900e3;
    c.deck.state.spin[1] = (float)(10 * SW_PI / 180);
    for (int second = 0; second < 60; second++) {
        sw_v3_storef(tank_axis(&c.deck, (sw_v3){10, 0, 0}), c.deck.state.velocity);
        sail(&c, 1);
    }
    ASSERT_NEAR(sw_v3_distance(on_deck(&c), place), 0, 1e-5);
    const sw_v3 before = sw_v3_load(c.rider.state.position);
    sail(&c, 1 / 60.0);
    const sw_v3 moved = sw_v3_sub(sw_v3_load(c.rider.state.position), before);
    ASSERT_NEAR(sw_v3_distance(sw_v3_loadf(c.rider.state.velocity), sw_v3_scale(moved, 60)), 0,
                0.002);
    tank_close(&c.deck);
}

TEST(rider_walks_in_the_decks_frame_as_far_as_its_edge)
{
    crew c = board(4000, (sw_v3){0, 1.4, 0});
    tank_turn(&c.deck, (sw_v3){0, 1, 0}, 90);
    wish(&c.rider.state, (sw_v3){1, 0, 0});
    sail(&c, 2);
    ASSERT_NEAR(sw_v3_distance(on_deck(&c), (sw_v3){3, 1.4, 0}), 0, 1e-4);
    sail(&c, 2);
    ASSERT_NEAR(on_deck(&c).x, 4, 1e-4);
    tank_close(&c.deck);
}

TEST(interior_keeps_a_rider_dry_below_the_waterline)
{
    crew c = board(24000, (sw_v3){1, 0.5, 0});
    sail(&c, 10);
    ck_assert(c.rider.state.position[1] - 0.9 < -0.5);
    ck_assert(!c.rider.state.wet && c.rider.report.flotation.submerged == 0);
    wish(&c.rider.state, (sw_v3){-1, 0, 0});
    sail(&c, 2);
    ck_assert(c.rider.state.wet && c.rider.state.mode == SW_MODE_WADING);
    tank_close(&c.deck);
}

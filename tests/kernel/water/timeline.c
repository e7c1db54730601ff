#include <stdio.h>

#include "tests/kernel/water/support.h"

#define FOUR_SEAS                                                                                  \
    "seas: {sea: " STEEP ", a: " G2 ", b: " SWELL ", c: {beaufort: 6}}\nwater: [" OCEAN "]\n"

static double ease(double t)
{
    return t * t * (3.0 - 2.0 * t);
}

static sw_status weather(sw_world *world, uint64_t tick, const char *sea, double over,
                         sw_error *error)
{
    sw_change change = change_of(SW_CHANGE_WEATHER, tick, "ocean");
    snprintf(change.sea, sizeof change.sea, "%s", sea);
    change.over = over;
    return apply_change(world, &change, error);
}

TEST_LOOP(a_blend_into_a_turned_wave_is_gentle_everywhere, 2)
{
    sw_world *world = test_world(
        "seas: {sea: " W1
        ", turned: {waves: [{length: 20, amplitude: 1, direction: 90, choppiness: 0}]}}\n"
        "water: [" OCEAN "]\nweather: [{tick: 60, water: ocean, sea: turned, over: 60}]");
    const double x = _i * 50003.0;
    for (uint64_t tick = 0; tick < 3800; tick++) {
        ASSERT_NEAR(height_at(world, tick + 1, x, 5), height_at(world, tick, x, 5), 0.031);
    }
    ASSERT_NEAR(height_at(world, 3660, x, 5), sin(61.0 * sqrt(9.81 * M_PI / 10.0)), 1e-4);
    sw_world_destroy(world);
}

TEST(a_blend_that_interrupts_another_starts_from_where_that_was)
{
    static reference sea;
    sw_world *world = test_world(FOUR_SEAS "weather: [{tick: 100, water: ocean, sea: a, over: 10}, "
                                           "{tick: 300, water: ocean, sea: b, over: 5}]");
    for (uint64_t tick = 300; tick <= 600; tick += 20) {
        const double first = ease(200.0 / 600.0);
        const double second = ease((double)(tick - 300) / 300.0);
        reference_start(&sea, 0, 0);
        reference_add(&sea, find_sea(world, "sea"), (1.0 - first) * (1.0 - second), at_tick(tick));
        reference_add(&sea, find_sea(world, "a"), first * (1.0 - second), at_tick(tick));
        reference_add(&sea, find_sea(world, "b"), second, at_tick(tick));
        for (int x = 0; x < 100; x += 3) {
            ASSERT_NEAR(height_at(world, tick, x, 7),
                        reference_height(&sea, x, 7, (double[]){x, 7}), 1e-3);
        }
    }
    sw_world_destroy(world);
}

TEST(a_fourth_sea_is_refused_and_changes_nothing)
{
    sw_world *world = test_world(
        FOUR_SEAS
        "weather: [{tick: 200, water: ocean, sea: a}, {tick: 300, water: ocean, sea: b}]");
    const double before = height_at(world, 400, 1, 2);
    ASSERT_FAILS(weather(world, 350, "c", 10, &error), SW_LIMIT, "more than 3 seas");
    ASSERT_FAILS(weather(world, 100, "c", 10, &error), SW_LIMIT, "at tick 300");
    ck_assert(height_at(world, 400, 1, 2) == before);
    ASSERT_OK(weather(world, 350, "a", 10, &error));
    ASSERT_OK(weather(world, 360, "c", 0, &error));
    ASSERT_OK(weather(world, 500, "", 1, &error));
    ASSERT_NEAR(height_at(world, 560, 1, 2), 0.0, 0.0);
    sw_world_destroy(world);
}

TEST(a_late_joiner_has_the_bits_that_an_old_client_had)
{
    sw_world *veteran = test_world(FOUR_SEAS "weather: [{tick: 900, water: ocean, sea: b}]");
    const sw_sample before = column_at(veteran, 499, 3, 4);
    ASSERT_OK(weather(veteran, 500, "a", 10, &error));
    sw_world *joiner = sw_world_create();
    for (size_t i = 0; i < sw_world_item_count(veteran); i++) {
        const sw_item *item = sw_world_item(veteran, i);
        ASSERT_OK(sw_world_add(joiner, item->bytes, item->size, &error));
    }
    ASSERT_OK(sw_world_commit(joiner, &error));
    const sw_sample after[] = {column_at(veteran, 499, 3, 4), column_at(joiner, 499, 3, 4)};
    ck_assert(memcmp(&before, &after[0], sizeof before) == 0);
    ck_assert(memcmp(&before, &after[1], sizeof before) == 0);
    ck_assert(height_at(veteran, 1000, 3, 4) == height_at(joiner, 1000, 3, 4));
    sw_world_destroy(veteran);
    sw_world_destroy(joiner);
}

TEST(the_wind_blends_as_a_vector)
{
    sw_world *world = test_world(
        "wind: {speed: 10}\nweather: [{tick: 60, wind: {speed: 4, direction: 90}, over: 2}]");
    static const float wanted[3][3] = {{10, 0, 0}, {5, 0, 2}, {0, 0, 4}};
    for (uint64_t i = 0; i < 3; i++) {
        float wind[3];
        sw_water_wind(sw_world_water(world), at_tick(60 + 60 * i), wind);
        ck_assert_mem_eq(wind, wanted[i], sizeof wind);
    }
    sw_world_destroy(world);
}

TEST(a_tide_and_a_level_change_add_up)
{
    sw_world *world = test_world("water: [{name: lock, kind: ocean, level: 5}]\n"
                                 "tides: [{water: lock, amplitude: 2, period: 100, phase: 90}]\n"
                                 "levels: [{tick: 6000, water: lock, level: 9, over: 100}]");
    ASSERT_NEAR(height_at(world, 1500, 0, 0), 3.0, 1e-9);
    ASSERT_NEAR(height_at(world, 9000, 0, 0), 7.0, 1e-9);
    ASSERT_NEAR(column_at(world, 9000, 0, 0).velocity[1], 1.5 * 4.0 / 100.0, 1e-6);
    ASSERT_NEAR(height_at(world, 6000 * 1000000ULL + 4500, 0, 0), 11.0, 1e-6);
    sw_world_destroy(world);
}

TEST(a_storm_is_a_travelling_disc_of_higher_waves)
{
    sw_world *world = test_world("seas: {sea: " SWELL "}\nwater: [" OCEAN "]\n"
                                 "storms: [{tick: 600, water: ocean, at: [900000, 0], velocity: "
                                 "[0, 10], radius: 200, gain: 3, duration: 100, over: 10}]");
    sw_world *calm = ocean_world(SWELL);
    static const struct {
        uint64_t tick;
        double z, gain;
    } cases[] = {{600, 0, 1},           {900, 50, 2},   {3600, 590, 3}, {3600, 299, 1},
                 {3600, 658.113883, 2}, {6300, 950, 2}, {6600, 1000, 1}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        ASSERT_NEAR(height_at(world, cases[i].tick, 900000, cases[i].z),
                    cases[i].gain * height_at(calm, cases[i].tick, 900000, cases[i].z), 1e-5);
    }
    sw_world_destroy(calm);
    sw_world_destroy(world);
}

static sw_status storm(sw_world *world, uint64_t tick, double x, double speed, sw_error *error)
{
    sw_change change = change_of(SW_CHANGE_STORM, tick, "ocean");
    change.at[0] = x;
    change.velocity[0] = speed;
    change.radius = 100;
    return apply_change(world, &change, error);
}

TEST(a_fifth_storm_over_one_place_is_refused)
{
    sw_world *world = ocean_world(W1);
    for (int i = 0; i < 4; i++) {
        ASSERT_OK(storm(world, 0, i, 0, &error));
    }
    ASSERT_FAILS(storm(world, 100, 50, 0, &error), SW_LIMIT, "more than 4 storms");
    ASSERT_FAILS(storm(world, 100, 5000, -10, &error), SW_LIMIT, "more than 4 storms");
    ASSERT_OK(storm(world, 36000, 50, 0, &error));
    for (int i = 4; i < SW_MAX_STORMS_AT_ONCE; i++) {
        ASSERT_OK(storm(world, 0, 5000.0 * i, -10, &error));
    }
    ASSERT_FAILS(storm(world, 0, -9000, 0, &error), SW_LIMIT, "more than 32 storms");
    sw_world_destroy(world);
}

TEST(a_water_comes_and_goes)
{
    sw_world *world =
        test_world("water: [{name: flood, kind: ocean, level: 2, from_tick: 10, until_tick: 20}]");
    const sw_change again = change_of(SW_CHANGE_ADD, 30, "flood");
    ASSERT_OK(apply_change(world, &again, &error));
    for (uint64_t tick = 0; tick < 40; tick++) {
        REQUIRE((height_at(world, tick, 0, 0) == 2.0) == (tick / 10 % 2 == 1), "tick %d",
                (int)tick);
    }
    sw_world_destroy(world);
}

TEST(answers_beyond_the_settled_tick_are_provisional)
{
    sw_world *world = ocean_world(W1);
    sw_world_settle(world, 100);
    ck_assert_uint_eq(column_at(world, 100, 0, 0).flags, 0);
    ck_assert_uint_eq(column_at(world, 101, 0, 0).flags, SW_SAMPLE_PROVISIONAL);
    sw_hit hit;
    sw_water_raycast(sw_world_water(world), at_tick(101), 0, (double[]){0, 9, 0, 1, 9, 0}, 1, &hit);
    ck_assert_uint_eq(hit.flags, SW_SAMPLE_PROVISIONAL);
    sw_world_destroy(world);
}

TEST(any_entry_of_a_long_timeline_is_found)
{
    sw_world *world = test_world("water: [{name: lock, kind: ocean}]");
    for (uint64_t i = 0; i < 5000; i++) {
        const uint64_t shuffled = i * 1237 % 5000;
        sw_change change = change_of(SW_CHANGE_LEVEL, 100 * shuffled, "lock");
        change.level = (double)shuffled;
        change.over = 1;
        ASSERT_OK(apply_change(world, &change, &error));
    }
    for (uint64_t i = 1; i < 5000; i++) {
        ASSERT_NEAR(height_at(world, 100 * i + 30, 0, 0), (double)i - 0.5, 1e-9);
    }
    sw_world_destroy(world);
}

TEST(every_number_of_a_live_change_is_checked)
{
    static const struct {
        sw_change_kind kind;
        const char *key;
        size_t offset;
    } numbers[] = {
#define NUMBER(kind, key) {SW_CHANGE_##kind, #key ": ", offsetof(sw_change, key)}
        NUMBER(WEATHER, over),   NUMBER(WIND, speed),  NUMBER(WIND, direction),
        NUMBER(TIDE, amplitude), NUMBER(TIDE, period), NUMBER(TIDE, phase),
        NUMBER(LEVEL, level),    NUMBER(STORM, at),    NUMBER(STORM, velocity),
        NUMBER(STORM, radius),   NUMBER(STORM, gain),  NUMBER(STORM, duration)};
    sw_world *world = ocean_world(W1);
    sw_water *water = (sw_water *)sw_world_water(world);
    for (size_t i = 0; i < 3 * SW_COUNT(numbers); i++) {
        sw_change change = change_of(numbers[i / 3].kind, 5, "ocean");
        change.radius = 10;
        memcpy((char *)&change + numbers[i / 3].offset, &(double[]){NAN, INFINITY, -1e12}[i % 3],
               sizeof(double));
        ASSERT_FAILS(sw_water_add_change(water, &change, &error), SW_INVALID, numbers[i / 3].key);
    }
    sw_change change = change_of(SW_CHANGE_LEVEL, 5, "ocaen");
    ASSERT_FAILS(sw_water_add_change(water, &change, &error), SW_NOT_FOUND,
                 "did you mean \"ocean\"");
    change.tick = UINT64_MAX;
    ASSERT_FAILS(sw_water_add_change(water, &change, &error), SW_LIMIT, "tick");
    ASSERT_NEAR(height_at(world, 600, 0, 0), 0.273075, 1e-4);
    sw_world_destroy(world);
}

#include <seaway/ripples.h>

#include "kernel/random.h"
#include "tests/support/test.h"

static sw_ripples *create(sw_ripples_def def)
{
    sw_ripples *ripples = NULL;
    ASSERT_OK(sw_ripples_create(&def, &ripples, &error));
    return ripples;
}

static sw_ripples_def small_window(void)
{
    sw_ripples_def def = sw_ripples_def_default();
    def.side = 129;
    return def;
}

static sw_event splash_at(double x, double z)
{
    return (sw_event){
        .kind = SW_EVENT_SPLASH, .water = 1, .position = {x, 0, z}, .speed = 5, .radius = 1};
}

static void splash(sw_ripples *ripples, double x, double z)
{
    const sw_event event = splash_at(x, z);
    sw_ripples_feed(ripples, &event, 1);
}

static void run(sw_ripples *ripples, int steps)
{
    for (int i = 0; i < steps; i++) {
        sw_ripples_step(ripples);
    }
}

static sw_sample sample_at(const sw_ripples *ripples, double x, double z)
{
    sw_sample sample = {.water = 1, .normal = {0, 1, 0}};
    sw_ripples_add_to_present(ripples, (double[]){x, z}, 1, &sample);
    return sample;
}

static double peak(const sw_ripples *ripples)
{
    sw_ripples_field field;
    sw_ripples_read(ripples, &field);
    double highest = 0;
    for (size_t i = 0; i < (size_t)field.side * field.stride; i++) {
        REQUIRE(isfinite(field.heights[i]), "sample %zu is not finite", i);
        highest = fmax(highest, fabsf(field.heights[i]));
    }
    return highest;
}

/* How far from the origin the deepest trough lies, along a unit direction. */
static double trough_distance(const sw_ripples *ripples, double x, double z)
{
    double distance = 0;
    double lowest = 0;
    for (int cm = 0; cm < 2500; cm++) {
        const double height = sample_at(ripples, x * cm / 100, z * cm / 100).height;
        if (height < lowest) {
            lowest = height;
            distance = cm / 100.0;
        }
    }
    return distance;
}

TEST(a_splash_spreads_as_a_round_ring_at_the_stated_speed)
{
    sw_ripples *ripples = create(sw_ripples_def_default());
    splash(ripples, 0, 0);
    run(ripples, 120);
    const double early = trough_distance(ripples, 1, 0);
    run(ripples, 240);
    const double late = trough_distance(ripples, 1, 0);
    ASSERT_NEAR((late - early) / 4, 2.0, 0.1);
    ASSERT_NEAR(trough_distance(ripples, -sqrt(0.5), sqrt(0.5)), late, 0.3);
    sw_ripples_destroy(ripples);
}

TEST(ripples_fade_below_a_twentieth_in_15_seconds_and_end_flat)
{
    sw_ripples_def def = small_window();
    def.speed = 0.001f; /* so that neither spreading nor the rim helps */
    sw_ripples *still = create(def);
    sw_ripples *spreading = create(small_window());
    splash(still, 0, 0);
    splash(spreading, 0, 0);
    const double start = peak(spreading);
    ASSERT_NEAR(start, 0.2, 1e-6);
    run(spreading, 15 * 60);
    ck_assert_double_lt(peak(spreading), 0.05 * start);

    /* Released at rest, a critically damped height follows (1 + s t) exp(-s t). */
    run(still, 15 * 60);
    ASSERT_NEAR(peak(still) / start, (1 + 5 * log(2)) / 32, 0.005);

    run(spreading, 150 * 60);
    ck_assert_double_lt(peak(spreading), 1e-9);
    sw_ripples_destroy(still);
    sw_ripples_destroy(spreading);
}

TEST(the_edge_absorbs_what_reaches_it)
{
    sw_ripples_def def = small_window();
    def.half_life = INFINITY;
    sw_ripples *ripples = create(def);
    splash(ripples, 0, 0);
    run(ripples, 5 * 60);
    const double arriving = peak(ripples);
    run(ripples, 9 * 60);
    ck_assert_double_lt(peak(ripples), 0.05 * arriving);
    sw_ripples_destroy(ripples);
}

TEST_LOOP(ripples_stay_in_place_through_a_scroll, 4)
{
    const double far = 900000;
    sw_ripples *fixed = create(small_window());
    sw_ripples *moved = create(small_window());
    sw_ripples *both[] = {fixed, moved};
    for (int i = 0; i < 2; i++) {
        sw_ripples_scroll(both[i], far, -far);
        splash(both[i], far, -far);
        run(both[i], 30);
    }
    sw_ripples_scroll(moved, far + (_i & 1 ? 3.1 : -2.2), -far + (_i & 2 ? 1.3 : -3.4));
    run(fixed, 30);
    run(moved, 30);
    ck_assert_double_gt(peak(moved), 0.01);
    for (int i = -40; i <= 40; i++) {
        const double x = far + 0.1 * i;
        const double z = -far + 0.07 * i;
        ASSERT_NEAR(sample_at(moved, x, z).height, sample_at(fixed, x, z).height, 1e-7);
    }
    sw_ripples_scroll(moved, far + 40, -far);
    ck_assert_double_eq(peak(moved), 0);
    sw_ripples_destroy(fixed);
    sw_ripples_destroy(moved);
}

TEST(the_fastest_ripples_allowed_stay_bounded_under_wild_events)
{
    sw_ripples_def def = small_window();
    def.side = 40;
    def.speed = 10.49f;
    sw_ripples *ripples = create(def);
    sw_random random = {8};
    const float wild[] = {NAN, INFINITY, -1, 0, 1e30f, 3};
    for (int step = 0; step < 3000; step++) {
        sw_event event =
            splash_at(sw_random_between(&random, -6, 6), sw_random_between(&random, -6, 6));
        event.speed = wild[sw_random_below(&random, 6)];
        event.radius = wild[sw_random_below(&random, 6)];
        sw_ripples_feed(ripples, &event, 1);
        sw_ripples_scroll(ripples, wild[step % 6], sw_random_between(&random, -1, 1));
        sw_ripples_step(ripples);
        REQUIRE(peak(ripples) < 5, "%g m high at step %d", peak(ripples), step);
    }
    sw_ripples_destroy(ripples);
}

TEST(events_beyond_the_limit_are_counted)
{
    sw_ripples_def def = small_window();
    def.max_events = 2;
    sw_ripples *ripples = create(def);
    for (int i = 0; i < 5; i++) {
        splash(ripples, 5 * i - 10, 0);
    }
    ck_assert_double_lt(sample_at(ripples, -5, 0).height, 0);
    ck_assert_double_eq(sample_at(ripples, 0, 0).height, 0);
    sw_ripples_step(ripples);
    splash(ripples, 0, 0);
    sw_ripples_field field;
    sw_ripples_read(ripples, &field);
    ck_assert_uint_eq(field.overflowed, 3);
    ck_assert_double_lt(sample_at(ripples, 0, 0).height, 0);
    sw_ripples_destroy(ripples);
}

TEST(only_splashes_and_wakes_of_the_chosen_water_in_the_window_ripple)
{
    sw_ripples_def def = small_window();
    def.water = 1;
    sw_ripples *ripples = create(def);
    sw_event events[] = {splash_at(0, 0), splash_at(0, 0), splash_at(17, 0), splash_at(NAN, 0)};
    events[0].kind = SW_EVENT_EXIT;
    events[1].water = 2;
    sw_ripples_feed(ripples, events, 4);
    ck_assert_double_eq(peak(ripples), 0);
    events[0].kind = SW_EVENT_WAKE;
    sw_ripples_feed(ripples, events, 1);
    ck_assert_double_gt(peak(ripples), 0);

    sw_sample other = {.water = 2, .height = 7};
    sw_ripples_add_to_present(ripples, (double[]){0, 0}, 1, &other);
    ck_assert_double_eq(other.height, 7);
    sw_ripples_destroy(ripples);
}

TEST(a_sample_gains_the_slope_of_the_ripples)
{
    sw_ripples *ripples = create(small_window());
    splash(ripples, 0, 0);
    const double x = 0.6;
    const double z = -0.35;
    const double here = sample_at(ripples, x, z).height;
    sw_sample tilted = {.water = 1, .height = 3, .normal = {0.6f, 0.8f, 0}};
    sw_ripples_add_to_present(ripples, (double[]){x, z}, 1, &tilted);
    ASSERT_NEAR(tilted.height, 3 + here, 1e-9);
    ASSERT_NEAR(-tilted.normal[0] / tilted.normal[1],
                -0.75 + (sample_at(ripples, x + 0.01, z).height - here) / 0.01, 1e-4);
    ASSERT_NEAR(-tilted.normal[2] / tilted.normal[1],
                (sample_at(ripples, x, z + 0.01).height - here) / 0.01, 1e-4);
    sw_ripples_destroy(ripples);
}

TEST(a_bad_definition_is_refused_with_the_reason)
{
    sw_ripples *ripples;
    sw_ripples_def def = sw_ripples_def_default();
    def.speed = 11;
    ASSERT_FAILS(sw_ripples_create(&def, &ripples, &error), SW_INVALID, "above 10.5 m/s");
    def.spacing = NAN;
    ASSERT_FAILS(sw_ripples_create(&def, &ripples, &error), SW_INVALID, "spacing");
    def.side = 2050;
    ASSERT_FAILS(sw_ripples_create(&def, &ripples, &error), SW_LIMIT, "side");
    def.size += 4;
    ASSERT_FAILS(sw_ripples_create(&def, &ripples, &error), SW_VERSION, "_default");
}

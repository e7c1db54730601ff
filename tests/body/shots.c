/* Fast bodies that meet the water. */
#include "tests/body/tank.h"

static const int rates[] = {20, 30, 60, 120, 240};
enum { RATE_COUNT = sizeof rates / sizeof rates[0] };

#define LEAD "shapes: [{sphere: 0.009}], density: 11.3"
#define IRON "shapes: [{sphere: 0.075}], density: 7.2"

static tank fire(int rate, const char *water, const char *model, sw_v3 from, sw_v3 velocity)
{
    tank t = tank_in(test_world("tick_rate: %d\n%smodels: {it: {%s}}", rate, water, model), "it");
    sw_v3_store(from, t.state.position);
    sw_v3_storef(velocity, t.state.velocity);
    return t;
}

/* Its drag is k v^2. With no suction behind it, a sphere has two thirds of the coefficient of its
 * front, and the friction of four times its outline. */
#define LEAD_K (3 * (0.65 * 2 / 3 + 4 * 0.005) / (8 * 0.009 * (11.3 + 0.5)))

static double lead_run(double seconds)
{
    return log(1 + LEAD_K * 300 * seconds) / LEAD_K;
}

TEST_LOOP(shot_slows_from_the_moment_that_it_arrives, 4 * RATE_COUNT)
{
    static const double heights[] = {-0.02, 0.02, 3, 11};
    const double height = heights[_i / RATE_COUNT];
    tank t = fire(rates[_i % RATE_COUNT], CALM, LEAD, (sw_v3){0, height, 0}, (sw_v3){0, -300, 0});
    tank_run(&t, 0.1);
    const double expected = lead_run(0.1 - fmax(height, 0) / 300);
    tank_figure("%d Hz, from %g m: %.3f m deep, for %.3f", rates[_i % RATE_COUNT], height,
                -t.state.position[1], expected);
    ASSERT_NEAR(-t.state.position[1], expected, 0.07 * expected);
    tank_close(&t);
}

TEST_LOOP(every_kind_of_body_plunges_alike_at_any_tick_rate, 6)
{
    static const char *const models[] = {
        "shapes: [{box: 0.1}], density: 8",
        "shapes: [{box: [1, 0.5, 1]}], density: 0.5",
        "shapes: [{box: [3, 1, 1]}], density: 2",
        "shapes: [{box: [0.5, 0.1, 0.5]}], density: 3, pontoon_preset: raft",
        "shapes: [{box: [4, 0.3, 3]}], density: 3, pontoon_preset: raft",
        "shapes: [{box: 0.1}], density: 3, column: {drag: 40}"};
    double least = INFINITY, most = 0;
    for (int i = 0; i < 3 * RATE_COUNT; i++) {
        const int start = i / RATE_COUNT;
        const double height = 1 + 0.9 * start;
        tank t = fire(rates[i % RATE_COUNT], CALM, models[_i], (sw_v3){0, height, 0},
                      (sw_v3){0, -100, 0});
        tank_run(&t, 0.2);
        /* Set back by the time that it spent in the air. */
        const double depth = -t.state.position[1] - t.state.velocity[1] * height / 100;
        least = fmin(least, depth);
        most = fmax(most, depth);
        tank_close(&t);
    }
    tank_figure("%s: %.3f to %.3f m deep", models[_i], least, most);
    ASSERT_NEAR(least / most, 1, 0.03);
}

static tank skim(int rate, const char *model, double degrees)
{
    const double angle = degrees * SW_PI / 180;
    return fire(rate, CALM, model, (sw_v3){0, 0.2, 0},
                (sw_v3){150 * cos(angle), -150 * sin(angle), 0});
}

/* By Birkhoff's rule iron ricochets at under 18 / sqrt(7.2) = 6.7 degrees. */
TEST_LOOP(iron_ball_ricochets_only_at_a_low_angle, 6 * RATE_COUNT)
{
    static const double angles[] = {1, 2, 3, 4, 8, 30};
    const double angle = angles[_i / RATE_COUNT];
    tank t = skim(rates[_i % RATE_COUNT], IRON, angle);
    tank_run(&t, 0.2);
    tank_figure("%d Hz, %g degrees: y = %.3f m, at %.1f and %.2f m/s", rates[_i % RATE_COUNT],
                angle, t.state.position[1], t.state.velocity[0], t.state.velocity[1]);
    ck_assert_int_eq(t.state.position[1] > 0.075, angle < 6.7);
    ck_assert(angle > 2 || tank_speed(&t) > 100);
    tank_close(&t);
}

TEST_LOOP(ricochet_within_a_tick_splashes_where_it_strikes, 2)
{
    tank t =
        skim(20, _i ? "shapes: [{box: 0.1}], density: 7.2, center_of_mass: [0, 0, 0]" : IRON, 0);
    t.state.position[1] = 0.075 + 0.05;
    t.state.velocity[1] = -6;
    tank_turn(&t, (sw_v3){0, 0, 1}, _i ? 15 : 0);
    sw_body_state to;
    const sw_step_job job = {.model = t.model, .from = &t.state, .to = &to, .report = &t.report};
    sw_step_bodies(&t.step, &job, 1);
    const uint32_t expected = 1U << SW_EVENT_ENTER | 1U << SW_EVENT_SPLASH;
    ck_assert_uint_eq(t.report.events & expected, expected);
    ck_assert_int_eq(!(t.report.events & 1U << SW_EVENT_EXIT), to.wet);
    const sw_event splash = sw_step_event(&t.step, &job, 1, SW_EVENT_SPLASH);
    const double lowest = _i ? 0.05 * (cos(SW_PI / 12) + sin(SW_PI / 12)) : 0.075;
    ASSERT_NEAR(splash.position[0], (0.125 - lowest) * 150 / 6, 0.5);
    ASSERT_NEAR(splash.position[1], 0, 1e-6);
    ASSERT_NEAR(splash.speed, 150, 2);
    tank_close(&t);
}

TEST_LOOP(level_shot_is_stopped_by_water_that_rises_in_its_way, 2 * RATE_COUNT)
{
    static const char *const waters[] = {
        "water: [{name: tank, kind: pool, level: 3, outline: [[7, -5], [12, -5], [12, 5], [7, "
        "5]]}]\n",
        SEA("waves: [{length: 28, amplitude: 2, phase: 180, choppiness: 0}]")};
    tank t = fire(rates[_i % RATE_COUNT], waters[_i / RATE_COUNT], LEAD, (sw_v3){0, 0, 0},
                  (sw_v3){300, 0, 0});
    tank_run(&t, 0.1);
    ASSERT_NEAR(t.state.position[0], 7 + lead_run(0.1 - 7.0 / 300), 0.6);
    tank_close(&t);
}

TEST_LOOP(shot_from_below_keeps_the_speed_with_which_it_leaves, RATE_COUNT)
{
    tank t = fire(rates[_i], CALM, LEAD, (sw_v3){0, -0.5, 0}, (sw_v3){0, 300, 0});
    tank_run(&t, 0.1);
    ASSERT_NEAR(t.state.velocity[1] / (300 * exp(-LEAD_K * 0.5)), 1, 0.06);
    tank_close(&t);
}

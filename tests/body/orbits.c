/* Bodies that move with the water's particles. */
#include "tests/body/tank.h"

#define SWELL(keys) SEA("waves: [{period: 8, amplitude: 1, " keys "}]")

static const char *const neutral[] = {
    "shapes: [{sphere: 0.5}], density: 1",
    "shapes: [{box: [20, 3, 3]}], mass: 180000, center_of_mass: [0, -0.3, 0]",
    "shapes: [{box: [1, 0.5, 0.8]}], density: 1",
    "shapes: [{sphere: 2}], density: 1",
    ("shapes: [{capsule: {radius: 1.5, height: 20}, rotation: [0, 0, 0.7071, 0.7071]}], density: 1,"
     " center_of_mass: [0, -0.3, 0]"),
    "shapes: [{box: 1}], density: 1, float: column",
    "shapes: [{box: [1, 0.3, 1]}], density: 1, pontoon_preset: raft",
    "shapes: [{box: [8, 0.5, 3]}], density: 1, pontoon_preset: raft",
};
enum { NEUTRAL_COUNT = sizeof neutral / sizeof neutral[0] };

/* Let go under a crest, it circles 0.28 m about a depth of 20.28 m. */
TEST_LOOP(neutral_body_holds_its_depth_under_a_swell, NEUTRAL_COUNT)
{
    tank t = tank_open(SWELL("choppiness: 1"), "%s", neutral[_i]);
    t.state.position[1] = -20;
    double low = 0, high = -INFINITY;
    for (int i = tank_ticks(&t, 120); i > 0; i--) {
        tank_step(&t);
        low = fmin(low, t.state.position[1]);
        high = fmax(high, t.state.position[1]);
    }
    tank_figure("%s: from %.3f to %.3f m", neutral[_i], low, high);
    REQUIRE(low > -20.7 && high < -19.9 && high - low > 0.5, "from %g to %g m", low, high);
    tank_close(&t);
}

static double mean_height(tank *t, double seconds)
{
    double sum = 0;
    for (int i = tank_ticks(t, seconds); i > 0; i--) {
        tank_step(t);
        sum += t->state.position[1];
    }
    return sum / tank_ticks(t, seconds);
}

/* The sea gets up slowly, so that the body starts with the water's own motion. */
TEST_LOOP(neutral_body_holds_its_depth_in_any_sea, 4 * NEUTRAL_COUNT)
{
    static const char *const seas[] = {"waves: [{period: 8, amplitude: 1, direction: 50}]",
                                       "height: 2, period: 8, direction: 30, seed: 7",
                                       "depth: 30, waves: [{period: 8, amplitude: 1}]",
                                       "waves: [{period: 8, amplitude: 1}]"};
    const int sea = _i / NEUTRAL_COUNT;
    const int current = sea == 3;
    tank t = tank_in(test_world("tick_rate: 20\nseas: {swell: {%s}}\n"
                                "water: [{name: sea, kind: ocean, current: [%d, 0]}]\n"
                                "weather: [{water: sea, sea: swell, over: 48}]\nmodels: {it: {%s}}",
                                seas[sea], current, neutral[_i % NEUTRAL_COUNT]),
                     "it");
    t.state.position[1] = -15;
    t.state.velocity[0] = (float)current;
    tank_run(&t, 48);
    const double first = mean_height(&t, 24);
    tank_run(&t, 72);
    const double rise = mean_height(&t, 24) - first;
    tank_figure("sea %d, %s: rises %.3f m", _i / NEUTRAL_COUNT, neutral[_i % NEUTRAL_COUNT], rise);
    ASSERT_NEAR(rise, 0, 0.3);
    tank_close(&t);
}

/* Gerstner's orbits are closed circles. */
TEST_LOOP(small_float_circles_with_the_water, 4)
{
    static const char *const models[] = {"shapes: [{sphere: 0.2}]",
                                         "shapes: [{box: [0.5, 0.2, 0.5]}]",
                                         "shapes: [{box: 0.3}], float: column",
                                         "shapes: [{box: [0.6, 0.1, 0.6]}], pontoon_preset: raft"};
    tank t =
        tank_open(SEA("waves: [{length: 40, amplitude: 0.6, choppiness: 1}]"), "%s", models[_i]);
    const double period = sqrt(SW_TAU * 40 / GRAVITY);
    t.state.position[1] = 0.6;
    tank_run(&t, 6 * period);
    const double start = t.state.position[0];
    double low = INFINITY, high = -INFINITY;
    for (int i = tank_ticks(&t, 12 * period); i > 0; i--) {
        tank_step(&t);
        low = fmin(low, t.state.position[0]);
        high = fmax(high, t.state.position[0]);
    }
    const double reach = (high - low) / 2;
    const double drift = (t.state.position[0] - start) / (12 * period);
    tank_figure("%s: drifts at %.4f m/s, and swings %.3f m", models[_i], drift, reach);
    ASSERT_NEAR(drift, 0, 0.01);
    ASSERT_NEAR(reach, 0.6, 0.05);
    tank_close(&t);
}

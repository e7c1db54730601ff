/* Bodies in rivers and currents. */
#include "tests/body/tank.h"

TEST(boat_crosses_a_flooded_mouth_on_the_level)
{
    tank t = tank_open("water: [{name: sea, kind: ocean}, {name: mouth, kind: river, path: ["
                       "{at: [0, 0, 0], width: 12}, {at: [100, 0, 0], width: 12}]}]\n"
                       "tides: [{water: sea, amplitude: 1.5}]\n",
                       "shapes: [{box: [6, 1, 2]}], mass: 3000, "
                       "propellers: [{at: [-2.8, -0.6, 0], thrust: 600}]");
    sw_v3_store((sw_v3){30, 1.75, -15}, t.state.position);
    tank_turn(&t, (sw_v3){0, 1, 0}, -90);
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    for (int i = tank_ticks(&t, 60); i > 0; i--) {
        tank_step(&t);
        ASSERT_NEAR(t.state.position[1], 1.75, 0.02);
    }
    ck_assert(t.state.position[2] > 9);
    tank_close(&t);
}

#define AT(x, z) "{at: [" #x ", 0, " #z "], width: 10, speed: 2}, "

/* Level, with a half circle of radius 30 m about the origin. */
#define BEND                                                                                       \
    "path: [" AT(-40, -30) AT(-20, -30) AT(0, -30) AT(11.48, -27.72) AT(21.21, -21.21)             \
        AT(27.72, -11.48) AT(30, 0) AT(27.72, 11.48) AT(21.21, 21.21) AT(11.48, 27.72) AT(0, 30)   \
            AT(-20, 30) AT(-60, 30) "]"

static const char *const drifters[] = {
    "shapes: [{sphere: 0.5}], density: 0.95",
    "shapes: [{box: [4, 0.5, 3]}], density: 0.4",
    "shapes: [{box: [1, 0.5, 1]}]",
    "shapes: [{box: [10, 1, 3]}], density: 0.3",
    "shapes: [{box: 0.5}], column: {drag: 0.1}",
    "shapes: [{box: [1, 0.3, 1]}], pontoon_preset: raft",
    "shapes: [{box: [4, 0.3, 3]}], pontoon_preset: raft",
};
enum { DRIFTER_COUNT = sizeof drifters / sizeof drifters[0] };

TEST_LOOP(body_goes_round_a_bend_with_the_water, 3 * DRIFTER_COUNT)
{
    static const char *const waters[] = {
        "water: [{name: river, kind: river, " BEND "}]\n",
        "tick_rate: 20\nwater: [{name: river, kind: river, " BEND "}]\n",
        "water: [{name: sea, kind: ocean}, {name: rip, kind: current, blend: 0.5, " BEND "}]\n"};
    tank t = tank_open(waters[_i / DRIFTER_COUNT], "%s", drifters[_i % DRIFTER_COUNT]);
    sw_v3_store((sw_v3){-10, 0, -30}, t.state.position);
    t.state.velocity[0] = 2;
    double worst = 0;
    for (int i = tank_ticks(&t, 60); i > 0; i--) {
        tank_step(&t);
        const double *at = t.state.position;
        worst = fmax(worst, fabs(hypot(fmax(at[0], 0), at[2]) - 30));
    }
    tank_figure("%s: strays %.2f m from midstream", drifters[_i % DRIFTER_COUNT], worst);
    /* A boat as long as the stream is wide swings its ends out of it. */
    ASSERT_NEAR(worst, 0, t.model->radius > 5 ? 2 : 1);
    ASSERT_NEAR(t.state.position[2], 30, 2);
    ASSERT_NEAR(t.state.position[1], 0, 0.5);
    tank_close(&t);
}

TEST_LOOP(body_goes_down_a_slope_at_the_stated_speed, 3 * DRIFTER_COUNT)
{
    static const double slopes[] = {0.002, 0.02, 0.1};
    const double slope = slopes[_i / DRIFTER_COUNT];
    tank t = tank_in(test_world("water: [{name: river, kind: river, path: ["
                                "{at: [-20, %g, 0], width: 20, speed: 2}, "
                                "{at: [200, %g, 0], width: 20, speed: 2}]}]\nmodels: {it: {%s}}",
                                20 * slope, -200 * slope, drifters[_i % DRIFTER_COUNT]),
                     "it");
    t.state.velocity[0] = 2;
    tank_turn(&t, (sw_v3){0, 0, 1}, -atan(slope) * 180 / SW_PI);
    tank_run(&t, 60);
    tank_figure("%s: %.3f m/s on a slope of %g", drifters[_i % DRIFTER_COUNT], t.state.velocity[0],
                slope);
    /* Little resists a boat along its length, so a thousandth of its weight down the slope shows.
     */
    ASSERT_NEAR(t.state.velocity[0], 2, t.model->radius > 5 ? 0.2 : 0.05);
    ASSERT_NEAR(t.state.position[1], -slope * t.state.position[0], 0.5);
    tank_close(&t);
}

/* Its speed rises in step with the distance, from 1 m/s, so it grows as e^(0.03 t). */
TEST_LOOP(neutral_body_speeds_up_with_a_river, 2)
{
    tank t = tank_open("water: [{name: river, kind: river, path: ["
                       "{at: [-20, 4, 0], width: 20, depth: 20, speed: 0.4}, "
                       "{at: [100, -8, 0], width: 20, depth: 20, speed: 4}]}]\n",
                       "shapes: [{box: %d}], density: 1", _i ? 3 : 1);
    sw_v3_store((sw_v3){0, -8, 0}, t.state.position);
    sw_v3_storef((sw_v3){1, -0.1, 0}, t.state.velocity);
    tank_run(&t, 30);
    ASSERT_NEAR(t.state.velocity[0], exp(0.9), 0.01);
    ASSERT_NEAR(t.state.position[1], -8 - 0.1 * t.state.position[0], 0.05);
    tank_close(&t);
}

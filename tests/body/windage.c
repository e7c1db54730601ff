/* The wind on hulls, and on bodies in the air. */
#include "tests/body/tank.h"

#define WIND "wind: {speed: 10}\n"
#define ABEAM "wind: {speed: 10, direction: 90}\n"

/* On a square metre at 10 m/s, with a cube's coefficient. */
#define PRESSURE (0.5 * 1.225 * 0.95 * 100)

TEST_LOOP(dry_body_feels_the_wind_on_its_outline, 6)
{
    static const struct {
        const char *keys;
        double area;
    } models[] = {
        {"shapes: [{box: [1, 2, 3]}]", 6},
        {"shapes: [{box: [1, 2, 3]}], float: column", 6},
        {"shapes: [{box: [1, 2, 3]}], float: none", 6},
        {"shapes: [{box: [1, 2, 3]}], pontoon_preset: raft", 6},
        {"shapes: [{sphere: 2}]", 4 * SW_PI * 2 / 3},
        {"pontoons: [{at: [0, 0, 2], radius: 1}, {at: [0, 0, -2], radius: 1}]", 2 * SW_PI * 2 / 3},
    };
    tank t = tank_open(WIND CALM, "%s", models[_i].keys);
    t.state.position[1] = 50;
    t.state.gravity_scale = 0;
    const sw_load wind = tank_force(&t, SW_FORCE_WINDAGE);
    ASSERT_NEAR(wind.force[0] / (PRESSURE * models[_i].area), 1, 1e-3);
    ASSERT_NEAR(hypotf(wind.force[1], wind.force[2]), 0, 1e-2);
    ASSERT_NEAR(sw_v3_length(sw_v3_loadf(wind.torque)), 0, 1e-2);
    t.state.position[1] = -5;
    ck_assert(tank_force(&t, SW_FORCE_WINDAGE).force[0] == 0);
    tank_close(&t);
}

/* The square of the wind's profile, from the water up. */
static double exposed_height(double height)
{
    return height * pow(height / 10, 0.25) / 1.25;
}

TEST_LOOP(wind_pushes_a_hull_by_its_freeboard, 3)
{
    static const double boxes[][4] = {{1.5, 1, 1, 0.3}, {6, 1, 2, 0.25}, {60, 10, 12, 0.4}};
    const double *box = boxes[_i];
    tank t = tank_open(ABEAM CALM, "shapes: [{box: [%g, %g, %g]}], density: %g", box[0], box[1],
                       box[2], box[3]);
    const double freeboard = box[1] * (1 - box[3]);
    t.state.position[1] = freeboard - box[1] / 2;
    const sw_load wind = tank_force(&t, SW_FORCE_WINDAGE);
    ASSERT_NEAR(wind.force[2] / (PRESSURE * box[0] * exposed_height(freeboard)), 1, 0.06);
    ASSERT_NEAR(wind.torque[0] / wind.force[2], (box[1] - freeboard) / 2, 0.06 * freeboard);
    tank_close(&t);
}

TEST_LOOP(deckhouse_aft_turns_the_bow_into_the_wind, 2)
{
    tank t =
        tank_open(ABEAM CALM,
                  "shapes: [{box: [20, 2, 5]}, {box: [4, 4, 3], at: [-7, 3, 0]}], mass: 190000,"
                  " center_of_mass: [0, -0.5, 0]%s",
                  _i ? ", hull: {box: [20, 2, 5]}" : "");
    t.state.position[1] = -0.9;
    const sw_load wind = tank_force(&t, SW_FORCE_WINDAGE);
    const double house = PRESSURE * 4 * (exposed_height(4.1) - exposed_height(0.1));
    ASSERT_NEAR(wind.force[2] / (house + PRESSURE * 20 * exposed_height(0.1)), 1, 0.06);
    ASSERT_NEAR(wind.torque[1] / (7 * house), 1, 0.06);
    tank_close(&t);
}

/* The US Coast Guard gives 3.15% of the wind for a skiff, and 3.7% for a raft. */
TEST_LOOP(skiff_and_raft_make_leeway, 9)
{
    static const char *const models[] = {
        "shapes: [{box: [4, 0.5, 1.5]}], mass: 600", "shapes: [{box: [3, 0.4, 3]}], mass: 800",
        "shapes: [{box: [3, 0.4, 3]}], mass: 800, pontoon_preset: raft"};
    const double wind = 5 << _i / 3;
    tank t = tank_in(test_world("wind: {speed: %g, direction: 90}\n" CALM "models: {it: {%s}}",
                                wind, models[_i % 3]),
                     "it");
    t.state.position[1] = 0.13;
    tank_run(&t, 40);
    const double start = t.state.position[2];
    tank_run(&t, 20);
    const double leeway = (t.state.position[2] - start) / 20 / wind;
    tank_figure("%s: leeway of %.2f%% at %g m/s", models[_i % 3], 100 * leeway, wind);
    ASSERT_NEAR(leeway, 0.04, 0.02);
    tank_close(&t);
}

/* Against a drag of k v^2, the speed through the air falls as 1 / (1 / v + k t). */
TEST_LOOP(lightest_body_nears_the_wind_and_never_passes_it, 3)
{
    static const int rates[] = {20, 60, 240};
    tank t = tank_in(test_world("tick_rate: %d\nwind: {speed: 30}\n"
                                "models: {it: {shapes: [{box: 1}], mass: 0.01}}",
                                rates[_i]),
                     "it");
    t.state.gravity_scale = 0;
    for (int i = 1; i <= rates[_i]; i++) {
        tank_step(&t);
        ASSERT_NEAR(30 - t.state.velocity[0], 1 / (1.0 / 30 + PRESSURE * i / rates[_i]), 1e-4);
    }
    tank_close(&t);
}

TEST(tumbling_plate_only_loses_energy_to_the_air_that_it_is_in)
{
    tank t = tank_open("tick_rate: 20\nwind: {speed: 1}\n",
                       "shapes: [{box: [2, 0.02, 1]}], mass: 0.1, center_of_mass: [0.4, 0, 0]");
    t.state.gravity_scale = 0;
    sw_v3_storef((sw_v3){40, -20, 5}, t.state.velocity);
    sw_v3_storef((sw_v3){9, 3, -12}, t.state.spin);
    const float *moments = t.model->moments;
    double last = INFINITY;
    for (int i = 0; i < 100; i++) {
        tank_step(&t);
        const sw_quat axes =
            sw_quat_mul(sw_quat_loadf(t.state.rotation), sw_quat_loadf(t.model->principal_axes));
        const sw_v3 w = sw_quat_unrotate(axes, sw_v3_loadf(t.state.spin));
        const double speed = sw_v3_distance(sw_v3_loadf(t.state.velocity), (sw_v3){1, 0, 0});
        const double energy = speed * speed + moments[0] * w.x * w.x + moments[1] * w.y * w.y +
                              moments[2] * w.z * w.z;
        REQUIRE(energy < last, "from %g to %g in tick %d", last, energy, i);
        last = energy;
    }
    tank_close(&t);
}

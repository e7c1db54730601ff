/* DTMB 5415, the US Navy's model destroyer, loaded as in Ariffin (2017). */
#include "tests/body/tank.h"

#define SHIP "shapes: [{mesh: '%s', up: z}], mass: 8635000, center_of_mass: [71.67, 7.555, 0]"

TEST(destroyer_comes_to_rest_at_its_hydrostatic_draft)
{
    const char *mesh = test_data_path("hulls/dtmb5415.stl");
    if (!mesh) {
        return;
    }
    tank t =
        tank_open("tick_rate: 20\nwater: [{name: sea, kind: ocean, density: 1025}]\n", SHIP, mesh);
    t.state.position[1] = -3;
    tank_turn(&t, (sw_v3){1, 0, 0}, 5);
    tank_run(&t, 480);
    const sw_v3 up = sw_quat_unrotate(sw_quat_loadf(t.state.rotation), (sw_v3){0, 1, 0});
    const sw_immersion under = tank_displaced(&t);
    const sw_v3 lever =
        sw_v3_sub(sw_v3_scale(under.moment, 1 / under.volume), sw_v3_load(t.model->center_of_mass));
    tank_figure("waterline %.3f m at the centre of mass, trim %.2f degrees",
                (-t.state.position[1] - up.x * 71.67) / up.y, tank_tilt(&t));
    ASSERT_NEAR((under.volume - 8635000 / 1025.0) / under.waterplane_area, 0, 0.001);
    ASSERT_NEAR(sw_v3_length(sw_v3_cross(lever, up)), 0, 0.002);
    ASSERT_NEAR(tank_tilt(&t), 0, 0.5);
    /* The drop gives it a little way, which a fine hull keeps. */
    const sw_v3 ahead = tank_axis(&t, (sw_v3){1, 0, 0}), velocity = sw_v3_loadf(t.state.velocity);
    ASSERT_NEAR(sw_v3_length(sw_v3_cross(velocity, ahead)), 0, 0.01);
    ASSERT_NEAR(sw_v3_dot(velocity, ahead), 0, 0.1);
    tank_close(&t);
}

TEST_LOOP(destroyer_rides_out_a_six_metre_sea, 2)
{
    const char *mesh = test_data_path("hulls/dtmb5415.stl");
    if (!mesh) {
        return;
    }
    tank t = tank_in(
        test_world("tick_rate: %d\n"
                   "seas: {gale: {spectrum: jonswap, height: 6, period: 11, direction: %d}}\n"
                   "water: [{name: sea, kind: ocean, density: 1025, sea: gale}]\n"
                   "models: {it: {" SHIP "}}",
                   _i ? 60 : 20, _i ? 90 : 180, mesh),
        "it");
    t.state.position[1] = -6.15;
    double heel = 0;
    double heave = 0;
    for (int i = tank_ticks(&t, 600); i > 0; i--) {
        tank_step(&t);
        heel = fmax(heel, tank_tilt(&t));
        heave = fmax(heave, fabs(sw_body_centre(t.model, &t.state).y - (7.555 - 6.15)));
    }
    tank_figure("greatest tilt %.1f degrees, heave %.2f m", heel, heave);
    REQUIRE(heel > 2 && heel < 40 && heave > 1 && heave < 7, "tilt %g, heave %g", heel, heave);
    tank_close(&t);
}

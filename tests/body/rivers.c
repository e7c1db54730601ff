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

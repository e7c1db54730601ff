#include <stdio.h>

#include "tests/body/tank.h"

TEST(turned_box_has_the_moments_and_axes_of_the_box)
{
    tank t = tank_open("", "shapes: [{box: [1, 2, 4], rotation: [0.3, -0.2, 0.5, 0.8]}]");
    const sw_quat box = sw_quat_unit((sw_quat){0.3, -0.2, 0.5, 0.8});
    for (int i = 0; i < 3; i++) {
        const sw_v3 axis =
            sw_quat_unrotate(box, sw_quat_rotate(sw_quat_loadf(t.model->principal_axes),
                                                 (sw_v3){i == 0, i == 1, i == 2}));
        ASSERT_NEAR(fabs(axis.x) + fabs(axis.y) + fabs(axis.z), 1, 1e-3);
        ASSERT_NEAR(t.model->moments[i],
                    (20 * axis.x * axis.x + 17 * axis.y * axis.y + 5 * axis.z * axis.z) / 12, 1e-5);
    }
    ASSERT_NEAR(t.model->mass, 4000, 0.01);
    ASSERT_NEAR(t.model->radius, sqrt(21) / 2, 1e-5);
    tank_close(&t);
}

TEST(stated_gyration_replaces_the_solids)
{
    tank t = tank_open("", "shapes: [{box: 1}], gyration: [1, 2, 3]");
    ck_assert(t.model->moments[0] == 1 && t.model->moments[1] == 4 && t.model->moments[2] == 9);
    tank_close(&t);
}

TEST_LOOP(model_with_nothing_to_float_by_falls_through_the_water, 3)
{
    static const char *const keys[] = {"mass: 5", "shapes: [{box: 1, sensor: true}]",
                                       "shapes: [{box: 1}], float: none"};
    tank t = tank_open(CALM, "%s", keys[_i]);
    ck_assert_int_eq(t.model->float_mode, SW_FLOAT_NONE);
    tank_run(&t, 1);
    ASSERT_NEAR(t.state.velocity[1], -GRAVITY, 1e-4);
    tank_close(&t);
}

static const char *const mistakes[][2] = {
    {"float: pontoons", "float: needs \"pontoons\""},
    {"pontoon_preset: raft", "pontoon_preset: needs \"shapes\""},
    {"column: {drag: 1}", "column: needs \"shapes\""},
    {"pontoon_preset: raft, pontoons: [{radius: 1}]", "not both"},
    {"column: {}, pontoons: [{radius: 1}]", "choose one with \"float\""},
    {"shapes: [{box: 1}], swimmer: {start: 0.5}", "stop (0.6) must be less than start (0.5)"},
    {"shapes: [{box: 1}], swimmer: {}, float: hull", "only as a column"},
    {"shapes: [{box: 1}], swimmer: {facing: rudder}", "swimmer.facing: expected none or a name"},
    {"shapes: [{box: 1}], channels: [{name: up}], swimmer: {jump: up}", "the kind \"button\""},
    {"ladders: [{bottom: [0, 1, 0], top: [0, 1, 0], side: [1, 0, 0]}]", "ladders[0]: its top and"},
    {"ladders: [{bottom: [0, 0, 0], top: [0, 1, 0], side: [0, 1, 0]}]", "runs along the ladder"},
    {"interiors: [{min: [0, 0, 0], max: [1, 0, 1]}]", "interiors[0]: min must be less"},
    {"sails: [{at: [0, 0, 0], area: 1, angles: [50, 10]}]", "sails[0]: give the smaller"},
};

TEST_LOOP(keys_that_contradict_each_other_are_explained, sizeof mistakes / sizeof mistakes[0])
{
    char text[256];
    snprintf(text, sizeof text, "seaway: 1\nmodels: {it: {%s}}", mistakes[_i][0]);
    sw_world *world = NULL;
    ASSERT_FAILS(sw_world_parse(text, strlen(text), "w.yaml", &world, &error), SW_INVALID,
                 mistakes[_i][1]);
}
